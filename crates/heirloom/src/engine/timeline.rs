//! A space over time: its conversations, and how it grew.

use std::collections::BTreeMap;

use heirloom_language::dialogue::shortened;
use serde::{Deserialize, Serialize};

use super::list::{cursor_at, read_cursor};
use crate::store::{SpaceDb, View};
use crate::{Filter, Kind, Memory, Result, Space, Time, limits, lineage};

const MOST_THREADS: usize = 200;
const OPENING_CHARACTERS: usize = 200;
const TITLE_CHARACTERS: usize = 100;

/// A request for a page of conversations, the last active first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Threads {
    /// Which messages count. Its `kinds` are ignored.
    pub filter: Filter,
    /// The most to return.
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 200))]
    pub limit: usize,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

impl Default for Threads {
    fn default() -> Self {
        Self {
            filter: Filter::default(),
            limit: 50,
            cursor: None,
        }
    }
}

/// A page of conversations.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ThreadList {
    /// The last active first.
    pub threads: Vec<ThreadSummary>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

/// One conversation. Only the messages that a read can find count.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ThreadSummary {
    /// Its name.
    pub thread: String,
    /// The title that its host or its file gave it, or else the start of `opening`.
    #[serde(default)]
    pub title: String,
    /// How many messages it has.
    pub messages: u64,
    /// When the last was said.
    pub last_time: Time,
    /// The first 200 characters of the user's first message or, if they wrote none, of the first of all.
    pub opening: String,
    /// The agent that took part in that message.
    pub agent: Option<String>,
}

/// How the memories that a read can find spread over time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Growth {
    /// The days on which any was said, the earliest first.
    pub days: Vec<GrowthDay>,
}

/// What was said on one day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct GrowthDay {
    /// The day on the speaker's calendar, such as `2026-03-01`.
    pub day: String,
    /// How many memories, by kind.
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, u64>))]
    pub kinds: BTreeMap<Kind, u64>,
}

impl Space {
    /// A page of conversations.
    pub fn threads(&self, request: &Threads) -> Result<ThreadList> {
        limits::within("limit", request.limit, 1..=MOST_THREADS)?;
        request.filter.check()?;
        let after = request.cursor.as_deref().map(read_cursor).transpose()?;
        let mut filter = request.filter.clone();
        filter.kinds.clear();
        let view = View::new(self.now(), None, &filter);
        self.read(|db| {
            let mut rows = db.latest_threads(&view, after, request.limit + 1)?;
            let mut next = None;
            if rows.len() > request.limit {
                rows.truncate(request.limit);
                next = rows.last().map(|row| cursor_at(row.last_time, row.opening));
            }
            let openings = db.items(&rows.iter().map(|row| row.opening).collect::<Vec<_>>())?;
            let mut threads = Vec::new();
            for row in rows {
                let Some(opening) = openings.iter().find(|item| item.num == row.opening) else {
                    continue;
                };
                let opening = opening.memory.clone().without_hidden();
                threads.push(ThreadSummary {
                    title: self.title(db, &opening)?,
                    thread: row.thread,
                    messages: row.messages,
                    last_time: row.last_time,
                    opening: opening.text.chars().take(OPENING_CHARACTERS).collect(),
                    agent: opening.agent,
                });
            }
            Ok(ThreadList { threads, next })
        })
    }

    /// A coding agent's title is in the digest, and that of an imported chat in the metadata of its messages.
    fn title(&self, db: SpaceDb<'_>, opening: &Memory) -> Result<String> {
        let filter = Filter {
            thread: opening.thread.clone(),
            ..Filter::digests()
        };
        let view = View::new(self.now(), None, &filter);
        let digests = lineage::shown_memories(db, self.now(), db.newest_items(&view, None, 1)?)?;
        let of_host = digests.first().and_then(Memory::digest_title);
        let of_file = opening.metadata.get("title").and_then(|it| it.as_str());
        let title = of_host.or(of_file).filter(|title| !title.trim().is_empty());
        Ok(shortened(title.unwrap_or(&opening.text), TITLE_CHARACTERS))
    }

    /// How many memories were said on each day.
    pub fn growth(&self) -> Result<Growth> {
        let mut days = BTreeMap::<_, BTreeMap<Kind, u64>>::new();
        let view = View::new(self.now(), None, &Filter::default());
        for (day, kind, count) in self.read(|db| db.count_by_day(&view))? {
            days.entry(day.date()).or_default().insert(kind, count);
        }
        Ok(Growth {
            days: days
                .into_iter()
                .map(|(day, kinds)| GrowthDay {
                    day: day.to_string(),
                    kinds,
                })
                .collect(),
        })
    }
}
