//! What a selection covers: which items, in which spaces, and which spans of their texts.

use std::collections::{BTreeMap, BTreeSet};

use heirloom_language::spans::{self, Span};

use super::related::Suggestion;
use super::{Cover, Selection, SpaceGroup};
use crate::store::{Item, SpaceDb};
use crate::{Hit, Id, Kind, Result, Space, limits};

/// Stands between two runs of covered words.
pub(super) const GAP: &str = " … ";

/// What is to be done with the covered words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intent {
    /// Forgetting or restoring. It can be undone, so it also covers what `about` clearly means.
    Hide,
    Erase,
}

/// The covered part of one item.
#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub reason: Cover,
    /// `None` if the whole item is covered.
    pub spans: Option<Vec<Span>>,
}

impl Part {
    pub fn whole(reason: Cover) -> Self {
        Self {
            reason,
            spans: None,
        }
    }

    pub fn of(reason: Cover, spans: Vec<Span>) -> Self {
        Self {
            reason,
            spans: Some(spans),
        }
    }

    /// Whether the caller selected it, as opposed to another form of its statement.
    pub fn is_selected(&self) -> bool {
        matches!(self.reason, Cover::Selected | Cover::Related)
    }

    pub fn spans_in(&self, text: &str) -> Vec<Span> {
        let whole = 0..text.len();
        self.spans.clone().unwrap_or_else(|| vec![whole])
    }

    /// The covered words.
    pub fn text_in(&self, text: &str) -> String {
        let parts: Vec<&str> = self
            .spans_in(text)
            .into_iter()
            .map(|span| text[span].trim())
            .collect();
        parts.join(GAP)
    }
}

/// The items and spans that a selection covers. A `member` is an index into `group.members`.
pub(crate) struct Coverage<'c, 'a> {
    pub group: &'c SpaceGroup<'a>,
    pub(super) intent: Intent,
    /// Whether statements were selected, and not just some messages that make them.
    pub is_of_statements: bool,
    /// For each member of the group, its covered items by number.
    parts: Vec<BTreeMap<i64, Part>>,
    /// The members that have forms but that the caller may not change, each with the ids of its source messages.
    pub(super) beyond: BTreeMap<usize, BTreeSet<Id>>,
    /// The members in which `about` was looked for.
    pub searched: Vec<usize>,
    /// What `about` may also mean.
    pub(super) suggestions: Vec<Suggestion>,
}

impl<'c, 'a> Coverage<'c, 'a> {
    pub(super) fn new(group: &'c SpaceGroup<'a>, intent: Intent) -> Self {
        Self {
            group,
            intent,
            is_of_statements: false,
            parts: vec![BTreeMap::new(); group.members.len()],
            beyond: BTreeMap::new(),
            searched: Vec::new(),
            suggestions: Vec::new(),
        }
    }

    /// An item keeps the first reason for which it was covered.
    pub(super) fn add(&mut self, member: usize, num: i64, part: Part) {
        if part.spans.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let known = self.parts[member]
            .entry(num)
            .or_insert_with(|| Part::of(part.reason, Vec::new()));
        known.spans = match (known.spans.take(), part.spans) {
            (Some(old), Some(new)) => Some(spans::merged([old, new].concat())),
            _ => None,
        };
    }

    pub fn part(&self, member: usize, num: i64) -> Option<&Part> {
        self.parts[member].get(&num)
    }

    pub(super) fn is_whole(&self, member: usize, num: i64) -> bool {
        self.part(member, num)
            .is_some_and(|part| part.spans.is_none())
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(BTreeMap::len).sum()
    }

    /// The numbers of a member's covered items that are `wanted`.
    pub fn numbers(&self, member: usize, wanted: impl Fn(&Part) -> bool) -> Vec<i64> {
        let parts = self.parts[member].iter();
        parts
            .filter(|(_, part)| wanted(part))
            .map(|(num, _)| *num)
            .collect()
    }

    /// The same for all members, a page at a time, each page with its member.
    pub fn pages(&self, wanted: impl Fn(&Part) -> bool) -> Vec<(usize, Vec<i64>)> {
        let mut pages = Vec::new();
        for member in 0..self.parts.len() {
            let nums = self.numbers(member, &wanted);
            pages.extend(
                nums.chunks(limits::PAGE)
                    .map(|page| (member, page.to_vec())),
            );
        }
        pages
    }

    /// The items of one page, each with its part.
    pub fn load(&self, member: usize, nums: &[i64]) -> Result<Vec<(Item, Part)>> {
        let items = self.group.members[member].db.items(nums)?.into_iter();
        let with_part = |item: Item| {
            let part = self.parts[member][&item.num].clone();
            (item, part)
        };
        Ok(items.map(with_part).collect())
    }

    /// An item that would have no word left is covered whole.
    pub(super) fn cover_emptied_items(&mut self) -> Result<()> {
        for (member, nums) in self.pages(|part| part.spans.is_some()) {
            for (item, part) in self.load(member, &nums)? {
                if item
                    .memory
                    .without(&part.spans_in(&item.memory.text))
                    .text
                    .is_empty()
                {
                    self.add(member, item.num, Part::whole(part.reason));
                }
            }
        }
        Ok(())
    }
}

impl Space {
    /// Every form of what is selected. `similar` is what [`Space::similar_to`] found before the transaction began.
    pub(crate) fn cover<'c, 'a>(
        &self,
        group: &'c SpaceGroup<'a>,
        selection: &Selection,
        similar: &[Hit],
        intent: Intent,
    ) -> Result<Coverage<'c, 'a>> {
        let mut coverage = Coverage::new(group, intent);
        if selection.about.is_some() {
            coverage.is_of_statements = true;
            coverage.add_about(selection, similar, self.now())?;
        } else {
            for (num, reason) in self.selected(group.own(), selection)? {
                let part = selected_part(group.own(), num, reason, &selection.sentences)?;
                coverage.add(0, num, part);
            }
        }
        if !selection.ids.is_empty() {
            for (member, nums) in coverage.pages(Part::is_selected) {
                let items = coverage.load(member, &nums)?;
                coverage.is_of_statements |=
                    items.iter().any(|(item, _)| item.memory.kind == Kind::Fact);
            }
        }
        // Selecting a whole space does not reach into linked ones.
        if !selection.all {
            coverage.trace(selection)?;
        }
        Ok(coverage)
    }
}

/// Returns the named sentences of an item, or the whole item if it has none of them.
fn selected_part(db: SpaceDb<'_>, num: i64, reason: Cover, sentences: &[String]) -> Result<Part> {
    if !sentences.is_empty()
        && let Some(Item { memory, .. }) = db.items(&[num])?.pop()
        && memory.is_divisible()
    {
        let named: BTreeSet<&str> = sentences.iter().map(String::as_str).collect();
        let mut spans = memory.sentences();
        spans.retain(|span| named.contains(&memory.text[span.clone()]));
        if !spans.is_empty() {
            return Ok(Part::of(reason, spans));
        }
    }
    Ok(Part::whole(reason))
}
