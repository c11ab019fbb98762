//! Facts and working items that are told outright.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::model::{USUAL_IMPORTANCE, spelled_as_in_json};
use crate::space::intake;
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Action, Error, Filter, Id, Kind, Memory, Origin, Result, Space, Time, limits};

/// A hundred years.
const LONGEST_TTL_SECONDS: u64 = 3_155_760_000;

/// Something to remember, as a fact or as a working item.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Remember {
    /// A short statement.
    pub text: String,
    /// When it was said. Without it, now.
    pub at: Option<Time>,
    /// It expires this long after it was said.
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 3_155_760_000_u64))]
    pub ttl_seconds: Option<u64>,
    /// It never fades.
    #[serde(default)]
    pub pin: bool,
    /// A scratch memory of `thread` instead of a fact. It expires, and newer ones push it out.
    #[serde(default)]
    pub working: bool,
    /// From 0 to 1.
    #[cfg_attr(feature = "openapi", schema(minimum = 0, maximum = 1))]
    pub importance: Option<f64>,
    /// The conversation.
    pub thread: Option<String>,
    /// Who "I" is.
    pub speaker: Option<String>,
    /// The agent that took part.
    pub agent: Option<String>,
    /// Labels to filter by.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Anything else. It is kept and returned, not searched.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub metadata: Map<String, Value>,
}

impl Remember {
    /// A fact, said now.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

/// What became of a statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It was new.
    Stored,
    /// The space already held it.
    Duplicate,
    /// It changed or ended an earlier fact.
    Replaced,
    /// It may contradict another fact. Both hold until someone settles it.
    Review,
}

spelled_as_in_json!(Outcome: "outcome");

/// The answer to [`Remember`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Remembered {
    /// The memory that holds the statement.
    pub id: Id,
    /// What became of it.
    pub outcome: Outcome,
    /// The earlier facts that it changed or ended.
    #[serde(default)]
    pub replaced: Vec<Id>,
    /// A fact that was said later, and has already changed or ended it.
    pub replaced_by: Option<Id>,
    /// The facts that it may contradict.
    #[serde(default)]
    pub disputed_with: Vec<Id>,
    /// What the caller should know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Remembered {
    fn new(id: Id, outcome: Outcome) -> Self {
        Self {
            id,
            outcome,
            replaced: Vec::new(),
            replaced_by: None,
            disputed_with: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl Space {
    /// Stores a fact or a working item. It is durable and found by keyword when this returns.
    ///
    /// What a fact does to those already known is decided at once.
    pub fn remember(&self, request: &Remember) -> Result<Remembered> {
        let mut memory = self.told(request)?;
        let is_from_the_future = intake::is_from_the_future(&memory, self.now());
        if is_from_the_future {
            intake::date_as_recorded(&mut memory, self.now());
        }
        let mut stored = self.store_told(memory, request)?;
        if self.reader().has_model() && !request.working && stored.outcome != Outcome::Duplicate {
            // The fact is durable by now. If the model fails or the store is busy, its jobs do this later.
            stored = self.read_and_compare(stored.id).unwrap_or(stored);
        }
        if is_from_the_future {
            stored.warnings.push(intake::FUTURE.to_owned());
        }
        Ok(stored)
    }

    fn read_and_compare(&self, id: Id) -> Result<Remembered> {
        let items = self.read(|db| db.items_with_ids(&[id]))?;
        let nums: Vec<i64> = items.iter().map(|item| item.num).collect();
        self.extract_now(&nums)?;
        let _ = self.compare(&nums)?;
        self.read(|db| outcome_of(db, id))
    }

    fn store_told(&self, mut memory: Memory, request: &Remember) -> Result<Remembered> {
        self.write(|db| {
            self.attribute_all(db, [&mut memory])?;
            let view = View::new(self.now(), None, &Filter::default());
            // Otherwise a repeat is stored too: an older change may yet arrive, and fall between the two.
            let adds_nothing = |twin: &Item| {
                let is_passing = twin.memory.expires_at.is_some();
                twin.memory.person() == memory.person()
                    && (is_passing || twin.memory.time == memory.time)
            };
            if let Some(twin) = db
                .items_worded(memory.wording(), &view)?
                .into_iter()
                .rfind(adds_nothing)
            {
                return self.repeat(db, twin, &memory, request);
            }
            if request.working {
                let id = self.told_id(db, &memory)?;
                self.insert(
                    db,
                    vec![Memory {
                        id,
                        ..memory.clone()
                    }],
                )?;
                self.displace_working_items(db, memory.thread)?;
                return Ok(Remembered::new(id, Outcome::Stored));
            }
            let id = self.tell(db, memory.clone(), request)?;
            let told = outcome_of(db, id)?;
            if told.id != id
                && let Some(original) = db.items_with_ids(&[told.id])?.pop()
            {
                self.repeat(db, original, &memory, request)?;
            }
            Ok(told)
        })
    }

    /// Stores a fact that `told` made, and gives its id.
    pub(crate) fn tell(
        &self,
        db: SpaceDb<'_>,
        mut memory: Memory,
        request: &Remember,
    ) -> Result<Id> {
        self.attribute_all(db, [&mut memory])?;
        let (id, statement) = (self.told_id(db, &memory)?, super::interpret(&memory));
        memory.state(&statement, Origin::Told, None);
        memory.id = id;
        memory.importance = request.importance.unwrap_or(memory.importance);
        self.insert_facts(db, vec![(memory, statement)])?;
        Ok(id)
    }

    /// Not from the text: an id outlives erasure, and saying a thing again must store it.
    pub(crate) fn told_id(&self, db: SpaceDb<'_>, memory: &Memory) -> Result<Id> {
        let number = db.add_to_counter("told", 1)?;
        Ok(Id::derive(&[
            "told",
            self.name(),
            &memory.recorded_at.to_string(),
            &number.to_string(),
        ]))
    }

    pub(crate) fn told(&self, request: &Remember) -> Result<Memory> {
        let (now, request) = (self.now(), request.clone());
        let said_at = request.at.unwrap_or(now);
        request.ttl_seconds.map_or(Ok(()), |ttl| {
            limits::within("ttl_seconds", ttl, 1..=LONGEST_TTL_SECONDS)
        })?;
        let ttl = request.ttl_seconds.or(request
            .working
            .then(|| self.options().working_ttl.as_secs()));
        let kind = if request.working {
            Kind::Working
        } else {
            Kind::Fact
        };
        let mut memory = Memory {
            thread: request.thread,
            speaker: request.speaker,
            agent: request.agent,
            tags: request.tags,
            metadata: request.metadata,
            importance: request.importance.unwrap_or(USUAL_IMPORTANCE),
            pinned: request.pin,
            thread_only: request.working,
            expires_at: ttl.map(|ttl| {
                said_at
                    .plus_seconds(ttl.min(LONGEST_TTL_SECONDS) as i64)
                    .with_offset_minutes(0)
            }),
            author: self.author.clone(),
            ..Memory::new(
                Id::UNSET,
                kind,
                request.text.trim().to_owned(),
                said_at,
                now,
            )
        };
        intake::clean(&mut memory)?;
        if memory.text.is_empty() {
            return Err(Error::invalid("text", "is empty").with_hint("say what to remember"));
        }
        if request.working && memory.thread.is_none() {
            return Err(Error::invalid("thread", "is missing")
                .with_hint("name the thread that the working item is for"));
        }
        Ok(memory)
    }

    /// Saying a thing again can pin it, rate it or make it last longer, and never weakens it unasked.
    fn repeat(
        &self,
        db: SpaceDb<'_>,
        mut twin: Item,
        again: &Memory,
        request: &Remember,
    ) -> Result<Remembered> {
        if again.pinned && !twin.memory.pinned {
            twin.memory.pinned = true;
            self.note(&mut twin.memory, Action::Pinned);
        }
        twin.memory.importance = request.importance.unwrap_or(twin.memory.importance);
        let old_end = twin.memory.expires_at;
        twin.memory.expires_at = old_end.zip(again.expires_at).map(|(old, new)| old.max(new));
        db.update_item(&twin)?;
        if twin.memory.expires_at != old_end {
            super::settle(db, &[twin.memory.id])?;
        }
        Ok(Remembered::new(twin.memory.id, Outcome::Duplicate))
    }

    /// The oldest items past the thread's cap expire.
    pub(crate) fn displace_working_items(
        &self,
        db: SpaceDb<'_>,
        thread: Option<String>,
    ) -> Result<()> {
        let now = self.now();
        let view = View::new(
            now,
            None,
            &Filter {
                kinds: vec![Kind::Working],
                thread,
                ..Filter::default()
            },
        );
        let cap = self.options().working_cap;
        for mut item in db
            .newest_items(&view, None, cap.saturating_add(limits::PAGE))?
            .into_iter()
            .skip(cap)
        {
            item.memory.expires_at = Some(now);
            self.note(&mut item.memory, Action::Displaced);
            db.update_item(&item)?;
        }
        Ok(())
    }
}

/// What became of a fact that was just stored.
pub(crate) fn outcome_of(db: SpaceDb<'_>, id: Id) -> Result<Remembered> {
    let fact = db
        .items_with_ids(&[id])?
        .pop()
        .and_then(|item| item.memory.fact)
        .unwrap_or_default();
    let retired = db
        .items_tied_to(Tie::ReplacedBy, &[id])?
        .into_iter()
        .map(|item| item.memory);
    let replaced: Vec<Id> = retired
        .filter(|old| !old.is_merged() && old.forgotten_at.is_none())
        .map(|old| old.id)
        .collect();
    let outcome = match fact.merged_into {
        _ if !replaced.is_empty() => Outcome::Replaced,
        Some(_) => Outcome::Duplicate,
        None if fact.disputed_with.is_empty() => Outcome::Stored,
        None => Outcome::Review,
    };
    let id = fact.merged_into.unwrap_or(id);
    Ok(Remembered {
        id,
        outcome,
        replaced,
        replaced_by: fact.replaced_by,
        disputed_with: fact.disputed_with,
        warnings: Vec::new(),
    })
}
