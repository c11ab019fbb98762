//! Recording a turn with an agent, learning from it, and finding what of it a team may see.

use serde_json::Map;

use super::record::{Fate, Occurrences};
use crate::agents::{Turn, digest, personal, proposal};
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Filter, Id, Kind, Memory, Message, Origin, Result, Role, Space, Time, facts, limits};

/// A turn's own messages and a little of any backlog.
const EXTRACTED_IN_PASSING: usize = 32;
/// How many numbers one call of `news` looks at.
const NEWS_SPAN: i64 = 500;

impl Space {
    /// Records a turn, finds its facts and updates its digest, in one transaction. Doing it again adds nothing.
    #[doc(hidden)]
    pub fn record_turn(&self, turn: &Turn) -> Result<()> {
        limits::name("thread", Some(&turn.thread))?;
        self.write(|db| {
            let mut stored = Vec::new();
            for message in &turn.messages {
                stored.extend(self.store_under_free_id(db, message)?);
            }
            self.extract(db, EXTRACTED_IN_PASSING)?;
            for said in db
                .items_with_ids(&stored)?
                .iter()
                .filter(|item| item.memory.role == Role::User)
            {
                self.learn_accepted_proposal(db, said)?;
                self.learn_standing_wishes(db, &said.memory)?;
            }
            turn.activity.as_ref().map_or(Ok(()), |activity| {
                self.update_digest(db, &turn.thread, activity)
            })
        })
    }

    /// Hosts number turns, not messages, and a user can add to a turn that is under way.
    fn store_under_free_id(&self, db: SpaceDb<'_>, message: &Message) -> Result<Option<Id>> {
        let mut attempt = message.clone();
        for number in 2.. {
            match self
                .store_messages(
                    db,
                    vec![self.prepare(attempt.clone(), &mut Occurrences::default())?],
                )?
                .pop()
            {
                Some(Fate::Stored(id)) => return Ok(Some(id)),
                Some(Fate::Clash(_)) if message.id.is_some() => {
                    attempt.id = message.id.as_ref().map(|id| format!("{id}#{number}"))
                }
                _ => break,
            }
        }
        Ok(None)
    }

    fn learn_accepted_proposal(&self, db: SpaceDb<'_>, reply: &Item) -> Result<()> {
        let filter = Filter {
            kinds: vec![Kind::Episode],
            thread: reply.memory.thread.clone(),
            ..Filter::default()
        };
        let place = Some((reply.memory.time.unix_micros(), reply.num));
        let before = db
            .newest_items(&View::new(self.now(), None, &filter), place, 1)?
            .pop()
            .map(|item| item.memory);
        let Some(offer) = before.filter(|before| before.role == Role::Assistant) else {
            return Ok(());
        };
        let Some(text) = proposal::accepted(&offer.text, &reply.memory.text) else {
            return Ok(());
        };
        let mut fact = self.fact_from(&reply.memory, "accepted", text);
        fact.tags = vec![proposal::TAG.to_owned()];
        fact.metadata = Map::from_iter([(proposal::TAG.to_owned(), offer.id.to_string().into())]);
        let mut statement = facts::interpret(&fact);
        // The words are the assistant's, so they say nothing lasting about the user.
        (
            statement.category,
            statement.enduring,
            statement.thread_only,
        ) = (crate::Category::Decision, false, false);
        fact.state(&statement, Origin::Accepted, Some(reply.memory.id));
        self.insert_facts(db, vec![(fact, statement)]).map(drop)
    }

    /// What is said to hold in every project is a fact, even where the language rules see none.
    fn learn_standing_wishes(&self, db: SpaceDb<'_>, said: &Memory) -> Result<()> {
        for (number, wish) in personal::said_of_everywhere(&said.text)
            .filter(|wish| wish.len() < 400)
            .take(4)
            .enumerate()
        {
            let is_found = |item: &Item| {
                wish.to_lowercase()
                    .contains(item.memory.text.to_lowercase().trim_end_matches('.'))
            };
            if !db
                .items_tied_to(Tie::Source, &[said.id])?
                .iter()
                .any(is_found)
            {
                let mut fact = self.fact_from(said, &format!("wish {number}"), wish.to_owned());
                let statement = facts::interpret(&fact);
                fact.state(&statement, Origin::Extracted, Some(said.id));
                self.insert_facts(db, vec![(fact, statement)])?;
            }
        }
        Ok(())
    }

    fn fact_from(&self, source: &Memory, label: &str, text: String) -> Memory {
        source.derived_fact(
            Id::derive(&[label, &source.id.to_string()]),
            text,
            self.now(),
        )
    }

    /// What a team may see of the memories that were stored after a position and said since a time.
    ///
    /// Each comes with its position. The number beside them is where to go on, and at the end it is `after`.
    #[doc(hidden)]
    pub fn news(
        &self,
        after: i64,
        since: Time,
        with_messages: bool,
    ) -> Result<(Vec<(i64, Memory)>, i64)> {
        let may_share = |memory: &Memory| match memory.kind {
            // A copy would outlive its thread or its time.
            Kind::Fact if memory.thread_only || memory.expires_at.is_some() => false,
            Kind::Fact => with_messages || personal::may_share(memory),
            // Without files or commands, a digest is only a quotation of messages.
            Kind::Note => {
                memory.tags.iter().any(|tag| tag == digest::TAG)
                    && (with_messages || !digest::is_only_talk(memory))
            }
            _ => with_messages && memory.kind == Kind::Episode,
        };
        self.read(|db| {
            let last = db.counter("items")?;
            // The space was erased, and has begun again.
            let after = if after > last { 0 } else { after };
            let end = last.min(after + NEWS_SPAN);
            let view = View::new(
                self.now(),
                None,
                &Filter {
                    since: Some(since),
                    ..Filter::default()
                },
            );
            let mut items = db.visible_items(&Vec::from_iter(after + 1..=end), &view)?;
            items.retain(|item| may_share(&item.memory));
            items.sort_by_key(|item| item.num);
            Ok((
                items
                    .into_iter()
                    .map(|item| (item.num, item.memory))
                    .collect(),
                end,
            ))
        })
    }
}
