//! The visibility rule that every read applies.

use super::value::{Any, Param, ToParam};
use crate::{Filter, Time};

/// What a read may see. Every read of items for a caller goes through one.
#[derive(Debug, Clone)]
pub(crate) struct View {
    /// The time at which expiry and validity are evaluated.
    pub moment: Time,
    /// Excludes what began after `moment`.
    pub looks_back: bool,
    /// Includes replaced and expired memories.
    pub history: bool,
    /// Includes forgotten memories, and facts that were merged into others.
    pub forgotten: bool,
    /// Includes only memories that are wholly or partly forgotten.
    pub only_forgotten: bool,
    /// Set when building context, to the current thread if there is one. Excludes items that are local to other
    /// threads.
    pub volunteered_in: Option<Option<String>>,
    pub filter: Filter,
}

impl View {
    /// A view of the memories that are current now, or were at `as_of`.
    pub fn new(now: Time, as_of: Option<Time>, filter: &Filter) -> Self {
        Self {
            moment: as_of.unwrap_or(now),
            looks_back: as_of.is_some(),
            history: false,
            forgotten: false,
            only_forgotten: false,
            volunteered_in: None,
            filter: filter.clone(),
        }
    }

    /// All that is stored and meets the filter.
    pub fn everything(now: Time, filter: &Filter) -> Self {
        Self {
            history: true,
            forgotten: true,
            ..Self::new(now, None, filter)
        }
    }

    /// Whether the view may exclude most of the space, in which case a search should start from the visible items.
    pub fn is_narrow(&self) -> bool {
        self.looks_back || !self.filter.is_empty()
    }

    /// The rule as SQL over `items`.
    pub(crate) fn condition(&self) -> Condition<'_> {
        let mut condition = Condition {
            sql: "items.space = $1".to_owned(),
            params: Vec::new(),
        };
        let moment = || Param::Int(self.moment.unix_micros());
        if !self.forgotten {
            condition.sql += " AND items.forgotten_at IS NULL AND items.merged = 0";
            // A system prompt is the host's, and no memory.
            if self.filter.roles.is_empty() {
                condition.sql += " AND items.role <> 'system'";
            }
        }
        if self.only_forgotten {
            condition.sql += " AND (items.forgotten_at IS NOT NULL OR items.hidden IS NOT NULL)";
        }
        if !self.history {
            condition.and(
                "(items.expires_at IS NULL OR items.expires_at > ?)",
                moment(),
            );
            // An outdated message stays findable, marked. A replaced fact is history.
            condition.and(
                "(items.kind <> 'fact' OR items.status <> 'replaced' OR items.valid_to > ?)",
                moment(),
            );
        }
        if self.looks_back {
            condition.and("(items.said_at <= ? OR items.valid_from <= ?)", moment());
        }
        if let Some(thread) = &self.volunteered_in {
            condition.and(
                "(items.thread_only = 0 OR items.thread = ?)",
                thread.to_param(),
            );
        }
        condition.narrow(&self.filter);
        condition
    }
}

/// A `WHERE` clause for a `SpaceDb`, with its parameters.
pub(crate) struct Condition<'a> {
    pub sql: String,
    params: Vec<Param<'a>>,
}

impl<'a> Condition<'a> {
    /// Adds a clause in which each `?` stands for `param`.
    pub fn and(&mut self, clause: &str, param: Param<'a>) {
        let placeholder = self.bind(param);
        self.sql = format!("{} AND {}", self.sql, clause.replace('?', &placeholder));
    }

    /// Adds a parameter, and returns its placeholder.
    pub fn bind(&mut self, param: Param<'a>) -> String {
        self.params.push(param);
        format!("${}", self.params.len() + 1)
    }

    pub fn params(&self) -> Vec<&dyn ToParam> {
        self.params
            .iter()
            .map(|param| param as &dyn ToParam)
            .collect()
    }

    /// A fact that was found in a message has none of its own, so the message's counts too.
    fn narrow_by_metadata(&mut self, filter: &'a Filter) {
        for (key, spellings) in filter.metadata_spellings() {
            let key = self.bind(Param::Text(key.into()));
            let spellings = spellings.into_iter().map(|it| Param::Text(it.into()));
            let spellings = self.bind(Param::List(spellings.collect()));
            // PostgreSQL refuses to look into JSON that has an escaped NUL.
            let matches = |table: &str| {
                let json = format!(r"replace({table}.metadata, '\u0000', '\u0001')");
                format!("CAST({json}::json -> (text({key})) AS TEXT) = ANY({spellings})")
            };
            self.sql += &format!(
                " AND ({} OR items.kind = 'fact' AND EXISTS (
                     SELECT 1 FROM facts CROSS JOIN items said WHERE facts.space = $1 AND facts.id = items.id
                     AND said.space = $1 AND said.id = facts.source AND {}))",
                matches("items"),
                matches("said"),
            );
        }
    }

    fn narrow(&mut self, filter: &'a Filter) {
        match filter.kinds.as_slice() {
            [] => {}
            // Equality lets the index give the order too.
            [kind] => self.and("items.kind = ?", kind.to_param()),
            kinds => self.and("items.kind = ANY(?)", Any(kinds).into_param()),
        }
        if !filter.roles.is_empty() {
            self.and("items.role = ANY(?)", Any(&filter.roles).into_param());
        }
        self.narrow_by_metadata(filter);
        // One speaker may have said nearly everything, so `|| ''` hides their index where there is a better one.
        let is_narrower =
            filter.thread.is_some() || !filter.kinds.is_empty() || !filter.tags.is_empty();
        let by_speaker = if is_narrower {
            "items.speaker || '' = ?"
        } else {
            "items.speaker = ?"
        };
        let names = [
            ("items.agent = ?", &filter.agent),
            ("items.thread = ?", &filter.thread),
            (by_speaker, &filter.speaker),
            ("items.author = ?", &filter.author),
        ];
        for (clause, name) in names.into_iter().filter(|(_, name)| name.is_some()) {
            self.and(clause, name.to_param());
        }
        for tag in &filter.tags {
            self.and(
                "items.num IN (SELECT item FROM tags WHERE tags.space = $1 AND tag = ?)",
                tag.to_param(),
            );
        }
        for (clause, time) in [
            ("items.said_at >= ?", filter.since),
            ("items.said_at <= ?", filter.until),
        ] {
            if let Some(time) = time {
                self.and(clause, Param::Int(time.unix_micros()));
            }
        }
    }
}
