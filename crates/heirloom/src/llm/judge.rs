//! The LLM's verdict on pairs of facts that the rules left in doubt. The user can overturn it.

use serde::Deserialize;
use serde_json::json;

use super::jobs::Task;
use super::{ask::ask, prompts};
use crate::model::Ruling;
use crate::store::{Item, Queue, SpaceDb};
use crate::{Chat, Id, Memory, Result, Space};

/// A fact in dispute with more than these needs a person.
const MOST_OPPONENTS: usize = 5;

pub(super) struct Judge;

#[derive(Deserialize)]
struct Reply {
    verdict: String,
}

impl Task for Judge {
    const QUEUE: Queue = Queue {
        kind: "judge",
        model: 0,
    };
    const FAILURE_WARNING: &'static str = "some doubtful pairs stay in review";
    const ONLY_DISPUTED: bool = true;
    /// The fact, and the earlier ones that it is in dispute with.
    type Question = (Memory, Vec<Memory>);
    type Answer = Vec<(Id, Ruling)>;

    fn mark(&self) -> String {
        "llm judge".into()
    }

    fn question(&self, db: SpaceDb<'_>, later: &Item) -> Result<Option<Self::Question>> {
        let order = |item: &Item| (item.memory.time.unix_micros(), item.num);
        let opponents = db.items_with_ids(disputed_with(&later.memory))?.into_iter();
        // Only the user may replace a pinned fact.
        let earlier = opponents.filter(|other| order(other) < order(later) && !other.memory.pinned);
        let earlier: Vec<Memory> = earlier.map(|item| item.memory).collect();
        Ok((1..=MOST_OPPONENTS)
            .contains(&earlier.len())
            .then(|| (later.memory.clone(), earlier)))
    }

    fn ask(&self, chat: &dyn Chat, (later, opponents): &Self::Question) -> Result<Self::Answer> {
        let dated = |memory: &Memory| json!({ "date": memory.time.date().to_string(), "text": memory.as_said() });
        let mut rulings = Vec::new();
        for earlier in opponents {
            let input = json!({ "earlier": dated(earlier), "later": dated(later) });
            let reply: Reply = ask(chat, prompts::JUDGE, &input)?;
            match reply.verdict.trim().to_lowercase().as_str() {
                "replaces" => rulings.push((earlier.id, Ruling::JudgedToReplace)),
                "both" => rulings.push((earlier.id, Ruling::JudgedToHold)),
                _ => {}
            }
        }
        Ok(rulings)
    }

    fn apply(
        &self,
        space: &Space,
        db: SpaceDb<'_>,
        later: Item,
        rulings: Self::Answer,
    ) -> Result<()> {
        // The user may have settled a pair meanwhile.
        let mut open = rulings
            .into_iter()
            .filter(|(earlier, _)| disputed_with(&later.memory).contains(earlier));
        open.try_for_each(|(earlier, ruling)| space.rule(db, earlier, later.memory.id, ruling))
    }
}

fn disputed_with(memory: &Memory) -> &[Id] {
    memory.fact.as_ref().map_or(&[], |fact| &fact.disputed_with)
}
