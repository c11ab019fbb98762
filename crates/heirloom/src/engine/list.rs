//! Reading memories without searching.

use serde::{Deserialize, Serialize};

use crate::store::View;
use crate::{Error, Filter, Kind, Memory, Result, Space, Status, Time, limits, lineage};

/// A request for a page of memories, the last said first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct List {
    /// Which memories.
    pub filter: Filter,
    /// Also those that were forgotten or replaced, or have expired.
    pub all: bool,
    /// Only those that were forgotten.
    pub forgotten: bool,
    /// The most to return.
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 1000))]
    pub limit: usize,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

impl Default for List {
    fn default() -> Self {
        Self {
            filter: Filter::default(),
            all: false,
            forgotten: false,
            limit: 50,
            cursor: None,
        }
    }
}

/// A page of memories.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Page {
    /// The last said first.
    pub memories: Vec<Memory>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

/// A request for a page of facts, the last said first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Facts {
    /// Which facts. Its `kinds` are ignored.
    pub filter: Filter,
    /// Also those that no longer hold.
    pub all: bool,
    /// Answers as things stood at this time.
    pub as_of: Option<Time>,
    /// The most to return. A page may be shorter without being the last.
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 1000))]
    pub limit: usize,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

impl Default for Facts {
    fn default() -> Self {
        Self {
            filter: Filter::default(),
            all: false,
            as_of: None,
            limit: limits::PAGE,
            cursor: None,
        }
    }
}

/// A page of facts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct FactList {
    /// The last said first.
    pub facts: Vec<Memory>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

impl Space {
    /// A page of memories.
    pub fn list(&self, request: &List) -> Result<Page> {
        let view = match request.all || request.forgotten {
            true => View {
                only_forgotten: request.forgotten,
                ..View::everything(self.now(), &request.filter)
            },
            false => View::new(self.now(), None, &request.filter),
        };
        self.page(&view, request.cursor.as_deref(), request.limit)
    }

    /// A page of facts: those that hold, unless all are asked for.
    pub fn facts(&self, request: &Facts) -> Result<FactList> {
        let filter = Filter {
            kinds: vec![Kind::Fact],
            ..request.filter.clone()
        };
        let view = View {
            history: request.all,
            ..View::new(self.now(), request.as_of, &filter)
        };
        let Page {
            memories: mut facts,
            next,
        } = self.page(&view, request.cursor.as_deref(), request.limit)?;
        facts.retain(|fact| request.all || fact.status != Status::Past);
        Ok(FactList { facts, next })
    }

    fn page(&self, view: &View, cursor: Option<&str>, limit: usize) -> Result<Page> {
        limits::within("limit", limit, 1..=limits::PAGE)?;
        view.filter.check()?;
        let after = cursor.map(read_cursor).transpose()?;
        self.read(|db| {
            let mut items = db.newest_items(view, after, limit + 1)?;
            let mut next = None;
            if items.len() > limit {
                items.truncate(limit);
                next = items
                    .last()
                    .map(|last| cursor_at(last.memory.time, last.num));
            }
            let memories = match view.forgotten {
                true => items.into_iter().map(|item| item.memory).collect(),
                false => lineage::shown_memories(db, view.moment, items)?,
            };
            let memories = memories
                .into_iter()
                .map(|memory| self.shown(memory, view.moment))
                .collect();
            Ok(Page { memories, next })
        })
    }
}

pub(super) fn cursor_at(time: Time, num: i64) -> String {
    format!("{}_{num}", time.unix_micros())
}

pub(super) fn read_cursor(cursor: &str) -> Result<(i64, i64)> {
    let parts = cursor
        .split_once('_')
        .and_then(|(time, num)| time.parse().ok().zip(num.parse().ok()));
    parts.ok_or_else(|| {
        Error::invalid("cursor", "is malformed").with_hint("pass the `next` of the page before")
    })
}
