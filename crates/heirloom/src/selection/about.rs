//! Finding the facts and sentences that hold some words.

use std::collections::{BTreeSet, HashMap};

use heirloom_language::dialogue::{self, Words};
use heirloom_language::spans::{self, Span};
use heirloom_language::text::{self, required_terms};

use super::{Cover, Coverage, Intent, Part, Selection};
use crate::lineage::facts_of;
use crate::store::{Item, SpaceDb, View};
use crate::{Hit, Kind, Memory, Origin, Result, Time, limits};

/// An item that has the words. `spans` is `None` if the whole item matches.
pub(super) struct Match {
    pub member: usize,
    pub item: Item,
    pub spans: Option<Vec<Span>>,
}

/// The items in view with a passage that holds every one of the words.
pub(super) fn items_holding(db: SpaceDb<'_>, words: &str, view: &View) -> Result<Vec<i64>> {
    let terms = required_terms(words);
    let mut counts = HashMap::<i64, usize>::new();
    let postings = db.postings(&Vec::from_iter(terms.iter().map(String::as_str)))?;
    for posting in postings.values().flatten() {
        *counts.entry(posting.passage).or_default() += 1;
    }
    counts.retain(|_, count| *count == terms.len());
    let passages = db.passages(&Vec::from_iter(counts.into_keys()))?;
    let nums = Vec::from_iter(BTreeSet::from_iter(
        passages.iter().map(|passage| passage.item),
    ));
    let mut found = Vec::new();
    for nums in nums.chunks(limits::PAGE) {
        found.extend(db.visible_items(nums, view)?.iter().map(|item| item.num));
    }
    found.sort_unstable();
    Ok(found)
}

/// How many of the terms a text holds.
pub(super) fn count_held(terms: &BTreeSet<String>, text: &str) -> usize {
    let held = text::terms(text).into_iter().map(|term| term.text);
    held.filter(|term| terms.contains(term))
        .collect::<BTreeSet<_>>()
        .len()
}

impl Coverage<'_, '_> {
    /// Covers what holds the words, and notes what else they may mean.
    pub(super) fn add_about(
        &mut self,
        selection: &Selection,
        similar: &[Hit],
        now: Time,
    ) -> Result<()> {
        let words = selection.about.as_deref().unwrap_or_default();
        let view = View::everything(now, &selection.filter);
        let mut matches = self.matches(0, words, &view)?;
        let mut elsewhere = Vec::new();
        let mut projects = Vec::new();
        for (at, member) in self.group.members.iter().enumerate().skip(1) {
            let is_project = member.homes.contains(&0);
            if member.is_within_reach && (is_project || self.group.members[0].homes.contains(&at)) {
                elsewhere.extend(self.matches(at, words, &view)?);
                if is_project {
                    projects.push(at);
                }
            }
        }
        // A personal subject is also looked for in the person's projects.
        let is_personal = dialogue::is_about_oneself(&Words::of(words))
            || matches
                .iter()
                .any(|found| found.item.memory.kind == Kind::Fact)
            || elsewhere.iter().any(|found| found.item.memory.is_private());
        let mut searched = vec![0];
        if is_personal {
            matches.extend(elsewhere.extract_if(.., |found| projects.contains(&found.member)));
            searched.extend(projects);
        }
        for found in &matches {
            let part = Part {
                reason: Cover::Selected,
                spans: found.spans.clone(),
            };
            self.add(found.member, found.item.num, part);
        }
        self.suggest(words, &view, &searched, matches, elsewhere, similar)?;
        self.searched = searched;
        self.take_suggestions(&selection.related)
    }

    pub(super) fn matches(&self, member: usize, words: &str, view: &View) -> Result<Vec<Match>> {
        let (db, terms) = (self.group.members[member].db, required_terms(words));
        let mut matches = Vec::new();
        for nums in items_holding(db, words, view)?.chunks(limits::PAGE) {
            let items = db.items(nums)?;
            let messages: Vec<&Memory> = items.iter().map(|item| &item.memory).collect();
            let mut facts = facts_of(&self.group.homes_of(member), &messages)?;
            for item in items {
                let facts = facts.remove(&item.memory.id).unwrap_or_default();
                let spans = self.can_divide(&item.memory).then(|| {
                    let others = facts.iter().map(|(_, fact)| &fact.memory);
                    spans_holding(&item.memory, &terms, others)
                });
                // The words may be in a label of a digest, or in what a fact was translated from.
                if !(item.memory.is_digest() && spans.as_ref().is_some_and(Vec::is_empty)) {
                    matches.push(Match {
                        member,
                        item,
                        spans: spans.filter(|it| !it.is_empty()),
                    });
                }
            }
        }
        Ok(matches)
    }

    /// Whether a part of the memory can be covered. A told or promoted fact can be partly erased, but not partly hidden.
    pub(super) fn can_divide(&self, memory: &Memory) -> bool {
        let is_whole_text = memory.fact.as_ref().is_some_and(|fact| {
            matches!(fact.origin, Origin::Told | Origin::Promoted)
                && fact.original.is_none()
                && fact.edge.is_none()
        });
        let was_derived = memory.named_by(crate::model::MOVED_TAG).is_some();
        memory.is_divisible() || self.intent == Intent::Erase && is_whole_text && !was_derived
    }
}

/// Returns the sentences that have all of the terms. If a passage has them all but none of its sentences does, returns
/// its sentences that have any. Where a sentence's clauses are facts, only the clause with the terms is taken.
fn spans_holding<'m>(
    memory: &Memory,
    terms: &BTreeSet<String>,
    facts: impl Iterator<Item = &'m Memory>,
) -> Vec<Span> {
    let held = |span: &Span| count_held(terms, &memory.text[span.clone()]);
    let sentences: Vec<(usize, Span)> = memory
        .sentences()
        .into_iter()
        .map(|span| (held(&span), span))
        .collect();
    let mut found = Vec::new();
    for passage in text::passages(&memory.text)
        .iter()
        .filter(|it| held(it) == terms.len())
    {
        let first = sentences.partition_point(|(_, span)| span.end <= passage.start);
        let inside = sentences[first..]
            .iter()
            .take_while(|(_, span)| span.start < passage.end);
        let least = if inside.clone().any(|(count, _)| *count == terms.len()) {
            terms.len()
        } else {
            1
        };
        found.extend(
            inside
                .filter(|(count, _)| *count >= least)
                .map(|(_, span)| span.clone()),
        );
    }
    let stated = facts.filter(|fact| !fact.is_withdrawn());
    let stated = stated.flat_map(|fact| spans::locate(&memory.text, fact.as_said()));
    let (matching, kept): (Vec<Span>, Vec<Span>) = stated.partition(|span| held(span) > 0);
    for sentence in &mut found {
        let mut inside = matching
            .iter()
            .filter(|it| sentence.start <= it.start && it.end <= sentence.end);
        if let Some(clause) = inside.find(|it| {
            spans::without(sentence.clone(), std::slice::from_ref(*it))
                .iter()
                .all(|rest| held(rest) == 0)
        }) {
            *sentence = clause.clone();
        }
    }
    let parts = spans::merged(found)
        .into_iter()
        .flat_map(|span| spans::without(span, &kept));
    parts.filter(|span| held(span) > 0).collect()
}
