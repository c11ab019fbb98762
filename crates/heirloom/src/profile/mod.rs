//! A short digest of what is known of one person, for the start of a conversation.

mod layout;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::fading::FADED;
use crate::store::View;
use crate::{Category, Filter, Memory, Result, Space, Status, Time, limits};

const DAY_SECONDS: i64 = 24 * 60 * 60;
/// A plan is shown from so many days before its date.
const NOTICE_DAYS: i64 = 14;
/// How many facts of each sort are considered.
const CANDIDATES: usize = 200;
const LISTED_PEOPLE: usize = 20;

/// A request for a person's profile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Profile {
    /// Whose. Without a name it is the space's owner, else the token's holder, else the only or the unnamed speaker.
    pub speaker: Option<String>,
    /// Its size in tokens, at four characters each.
    #[cfg_attr(feature = "openapi", schema(maximum = 100_000, default = 400))]
    pub budget: usize,
    /// The conversation that it is for. Only there is what was said "for now" shown.
    pub thread: Option<String>,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            speaker: None,
            budget: 400,
            thread: None,
        }
    }
}

/// A person's profile.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ProfileBlock {
    /// The block to put in front of a model. It is empty when there is nothing to say.
    pub text: String,
    /// The facts that it shows, in its order.
    pub facts: Vec<Memory>,
    /// How many more were considered, and did not fit the budget.
    pub left_out: u64,
    /// Whose it is, if they have a name.
    pub speaker: Option<String>,
    /// Up to twenty other people who have facts in the space.
    pub others: Vec<String>,
}

/// The parts of a profile, in the order in which they get room.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Health,
    Instructions,
    Plans,
    Lasting,
    Recent,
}

impl Space {
    /// A person's standing instructions, near plans and strongest current facts. Reading it reinforces nothing.
    pub fn profile(&self, request: &Profile) -> Result<ProfileBlock> {
        limits::check_budget(request.budget)?;
        limits::name("speaker", request.speaker.as_deref())?;
        limits::name("thread", request.thread.as_deref())?;
        let now = self.now();
        let view = View {
            volunteered_in: Some(request.thread.clone()),
            ..View::new(now, None, &Filter::default())
        };
        let dates = now.plus_seconds(-DAY_SECONDS)..now.plus_seconds(NOTICE_DAYS * DAY_SECONDS);
        let (person, mut others, items) = self.read(|db| {
            let people = db.people(LISTED_PEOPLE)?;
            let person = self.asker(db, request.speaker.as_deref())?;
            let items = db.profile_candidates(&person, dates.clone(), &view, CANDIDATES)?;
            Ok((person, people, items))
        })?;
        others.retain(|other| !other.is_empty() && *other != person);
        let memories = items
            .into_iter()
            .rev()
            .map(|item| self.shown(item.memory, now));
        let mut facts: Vec<_> = memories
            .filter_map(|memory| Some((part_of(&memory, &dates)?, memory)))
            .collect();
        facts.sort_by(by_claim);
        let speaker = Some(person).filter(|name| !name.is_empty());
        Ok(ProfileBlock {
            others,
            ..layout::pack(speaker, facts, request.budget)
        })
    }
}

/// Those of these facts that a profile has however much time passes, in its order.
pub(crate) fn lasting<'a, T>(facts: impl Iterator<Item = (T, &'a Memory)>) -> Vec<T> {
    let placed = facts.filter_map(|(name, memory)| {
        let part =
            part_of(memory, &(memory.time..memory.time)).filter(|part| *part != Part::Recent)?;
        Some(((part, memory.clone()), name))
    });
    let mut facts: Vec<_> = placed.collect();
    facts.sort_by(|(a, _), (b, _)| by_claim(a, b));
    facts.into_iter().map(|(_, name)| name).collect()
}

fn by_claim(a: &(Part, Memory), b: &(Part, Memory)) -> std::cmp::Ordering {
    a.0.cmp(&b.0)
        .then(claim(b).total_cmp(&claim(a)))
        .then(b.1.time.cmp(&a.1.time))
}

/// Where a fact belongs, if anywhere. `dates` are those of the plans that are near.
fn part_of(memory: &Memory, dates: &Range<Time>) -> Option<Part> {
    if !matches!(memory.status, Status::Current | Status::Disputed) {
        return None;
    }
    let fact = memory.fact.as_ref()?;
    Some(match (fact.category, fact.due) {
        (Category::Health, None) if fact.enduring => Part::Health,
        (Category::Instruction, _) if fact.enduring && memory.is_own_rule() => Part::Instructions,
        (_, Some(due)) if dates.contains(&due) => Part::Plans,
        _ if fact.enduring || memory.pinned => Part::Lasting,
        (_, Some(_)) => return None,
        _ => memory
            .strength
            .filter(|strength| *strength >= FADED)
            .map(|_| Part::Recent)?,
    })
}

/// Within its part, the fact with the highest claim comes first.
fn claim((part, memory): &(Part, Memory)) -> f64 {
    let Some(fact) = &memory.fact else { return 0.0 };
    match (part, fact.due) {
        (Part::Plans, Some(due)) => -due.unix_micros() as f64,
        _ if memory.pinned => f64::MAX,
        _ => memory.strength.unwrap_or(0.0) * (0.5 + memory.importance) * fact.confidence,
    }
}
