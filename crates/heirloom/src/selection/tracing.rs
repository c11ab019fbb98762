//! Extends a coverage from the selected memories to the other forms of their statements.

use std::collections::HashMap;

use heirloom_language::echo::Wording;
use heirloom_language::spans::{self, Span};
use heirloom_language::text::required_terms;

use super::about::count_held;
use super::{Cover, Coverage, Part, Selection};
use crate::lineage::{facts_of, quoted_spans};
use crate::store::{Item, Tie};
use crate::{Id, Kind, Memory, Result};

impl Coverage<'_, '_> {
    pub(super) fn trace(&mut self, selection: &Selection) -> Result<()> {
        self.add_facts_of_messages()?;
        if let Some(words) = &selection.about
            && selection.filter.is_empty()
        {
            self.add_repeats(words)?;
        }
        self.add_sentences_of_facts()?;
        self.add_earlier_versions()?;
        // One sentence may have given two facts.
        self.add_facts_of_messages()?;
        self.add_echoes()?;
        self.add_quotations()?;
        self.cover_emptied_items()
    }

    /// Covers the facts that the covered words of messages state.
    fn add_facts_of_messages(&mut self) -> Result<()> {
        for (member, nums) in self.pages(|_| true) {
            let page = self.load(member, &nums)?;
            let messages: Vec<&Memory> = page.iter().map(|(item, _)| &item.memory).collect();
            let mut facts = facts_of(&self.group.homes_of(member), &messages)?;
            for (message, part) in &page {
                for (home, fact) in facts.remove(&message.memory.id).unwrap_or_default() {
                    let home = self.group.members[member].homes[home];
                    if self.part(home, fact.num).is_some()
                        || !loses_words(&fact.memory, &message.memory, part)
                    {
                        continue;
                    }
                    if self.group.members[home].is_within_reach {
                        self.add(home, fact.num, Part::whole(Cover::Derived));
                    } else {
                        self.beyond.entry(home).or_default();
                    }
                }
            }
        }
        Ok(())
    }

    /// Covers the earlier versions of edited messages, as far as they have the covered words.
    fn add_earlier_versions(&mut self) -> Result<()> {
        for (member, nums) in self.pages(|_| true) {
            for (Item { memory, .. }, part) in self.load(member, &nums)? {
                let message = match memory.edited_into() {
                    Some(message) if part.spans.is_some() => message,
                    None if memory.edits().next().is_some() => memory.id,
                    _ => continue,
                };
                for version in self.group.members[member].db.items_made_from(&[message])? {
                    if version.memory.edited_into().is_none() {
                        continue;
                    }
                    let locate = |span: &Span| {
                        spans::locate(&version.memory.text, &memory.text[span.clone()])
                    };
                    let covered = match &part.spans {
                        Some(spans) => {
                            Part::of(Cover::Derived, spans.iter().flat_map(locate).collect())
                        }
                        None => Part::whole(Cover::Derived),
                    };
                    self.add(member, version.num, covered);
                }
            }
        }
        Ok(())
    }

    /// Covers the original and all repeats of each covered fact that has the words.
    fn add_repeats(&mut self, words: &str) -> Result<()> {
        let terms = required_terms(words);
        for (member, nums) in self.pages(|part| part.spans.is_none()) {
            let db = self.group.members[member].db;
            let mut originals = Vec::new();
            for (Item { memory, .. }, part) in self.load(member, &nums)? {
                let is_meant =
                    part.is_selected() || count_held(&terms, memory.as_said()) == terms.len();
                if is_meant && let Some(fact) = &memory.fact {
                    originals.push(fact.merged_into.unwrap_or(memory.id));
                }
            }
            originals.sort_unstable();
            originals.dedup();
            for fact in db
                .items_with_ids(&originals)?
                .into_iter()
                .chain(db.items_tied_to(Tie::MergedInto, &originals)?)
            {
                if self.part(member, fact.num).is_none() {
                    self.add(member, fact.num, Part::whole(Cover::Repeat));
                }
            }
        }
        Ok(())
    }

    /// The messages that these facts of a member came from, each with its own member.
    pub(super) fn messages_of(
        &self,
        home: usize,
        facts: &[&Memory],
    ) -> Result<HashMap<Id, Vec<(usize, Item)>>> {
        let named = |fact: &&Memory| fact.origins().into_iter().chain(fact.stated_in());
        let mut found = HashMap::<Id, Vec<(usize, Item)>>::new();
        for member in self.group.sources_of(home) {
            let ids: Vec<Id> = if member == home {
                facts.iter().flat_map(named).collect()
            } else {
                facts.iter().flat_map(|fact| fact.origins()).collect()
            };
            if ids.is_empty() {
                continue;
            }
            let messages = self.group.members[member].db.items_with_ids(&ids)?;
            let messages: HashMap<Id, Item> = messages
                .into_iter()
                .map(|item| (item.memory.id, item))
                .collect();
            for fact in facts {
                let ids = std::collections::BTreeSet::from_iter(named(fact));
                let own = ids
                    .iter()
                    .filter_map(|id| messages.get(id))
                    .filter(|it| fact.came_from(&it.memory));
                found
                    .entry(fact.id)
                    .or_default()
                    .extend(own.map(|message| (member, message.clone())));
            }
        }
        Ok(found)
    }

    /// Covers the words that the covered facts were taken from.
    fn add_sentences_of_facts(&mut self) -> Result<()> {
        for (home, nums) in self.pages(|part| part.reason != Cover::Derived) {
            let mut page = self.load(home, &nums)?;
            page.retain(|(item, _)| item.memory.kind == Kind::Fact);
            let facts: Vec<&Memory> = page.iter().map(|(item, _)| &item.memory).collect();
            let mut messages = self.messages_of(home, &facts)?;
            for (Item { memory: fact, .. }, part) in &page {
                for (member, message) in messages.remove(&fact.id).unwrap_or_default() {
                    if !self.group.members[member].is_within_reach {
                        self.beyond
                            .entry(member)
                            .or_default()
                            .insert(message.memory.id);
                        continue;
                    }
                    let statement = part.text_in(fact.as_said());
                    self.add_question(member, &message, fact)?;
                    if !self.is_whole(member, message.num) {
                        let found = spans::locate(&message.memory.text, &statement);
                        let own = self.without_other_facts(member, &message, found)?;
                        self.add(member, message.num, Part::of(Cover::Source, own));
                    }
                }
            }
        }
        Ok(())
    }

    /// Removes from `found` the clauses that state facts which are not covered.
    fn without_other_facts(
        &self,
        member: usize,
        message: &Item,
        found: Vec<Span>,
    ) -> Result<Vec<Span>> {
        let clauses = self.spans_of_other_facts(member, &message.memory)?;
        let own = |span: Span| {
            let is_inside =
                |it: &&Span| span.start <= it.start && it.end <= span.end && **it != span;
            spans::without(
                span.clone(),
                &Vec::from_iter(clauses.iter().filter(is_inside).cloned()),
            )
        };
        Ok(found.into_iter().flat_map(own).collect())
    }

    /// Where a message states the facts that are not covered.
    pub(super) fn spans_of_other_facts(
        &self,
        member: usize,
        message: &Memory,
    ) -> Result<Vec<Span>> {
        let facts = facts_of(&self.group.homes_of(member), &[message])?
            .into_values()
            .flatten();
        let others = facts.filter(|(home, fact)| {
            self.part(self.group.members[member].homes[*home], fact.num)
                .is_none()
                && !fact.memory.is_withdrawn()
        });
        Ok(others
            .flat_map(|(_, fact)| spans::locate(&message.text, fact.memory.as_said()))
            .collect())
    }

    /// The fact of a short answer also quotes the question.
    fn add_question(&mut self, member: usize, answer: &Item, fact: &Memory) -> Result<()> {
        let Some(question) = fact.fact.as_ref().and_then(|fact| fact.question.as_ref()) else {
            return Ok(());
        };
        if let Some(Item { num, memory }) = self.group.members[member].db.message_before(answer)? {
            self.add(
                member,
                num,
                Part::of(Cover::Source, spans::verbatim(&memory.text, question)),
            );
        }
        Ok(())
    }

    /// Covers what digests quote of the covered words.
    fn add_quotations(&mut self) -> Result<()> {
        for (member, nums) in self.pages(|_| true) {
            let page = self.load(member, &nums)?;
            let messages: HashMap<Id, &(Item, Part)> =
                page.iter().map(|it| (it.0.memory.id, it)).collect();
            let ids: Vec<Id> = messages.keys().copied().collect();
            for digest in self.group.members[member].db.items_made_from(&ids)? {
                let sources = digest.memory.digest_parts().unwrap_or_default().sources;
                for (item, part) in sources.iter().filter_map(|id| messages.get(id)) {
                    let message = &item.memory;
                    let covered = part.spans_in(&message.text).into_iter();
                    let quoted =
                        covered.flat_map(|span| quoted_spans(&digest.memory, message, span));
                    self.add(
                        member,
                        digest.num,
                        Part::of(Cover::Derived, quoted.collect()),
                    );
                }
            }
        }
        Ok(())
    }
}

/// Whether a fact would still say what its message no longer does, once this part of the message is gone.
fn loses_words(fact: &Memory, message: &Memory, part: &Part) -> bool {
    let Some(removed) = &part.spans else {
        return true;
    };
    let verbatim = spans::verbatim(&message.text, fact.as_said());
    if !verbatim.is_empty() {
        let is_removed = |span: &Span| {
            let shared = removed.iter().filter(|it| spans::overlap(it, span));
            let mut shared =
                shared.map(|it| &message.text[it.start.max(span.start)..it.end.min(span.end)]);
            shared.any(|text| !Wording::of(text).is_empty() || text.len() == span.len())
        };
        if verbatim.iter().any(is_removed) {
            return true;
        }
    }
    let (words, before) = (fact.words(), message.words());
    let after = Wording::of(&message.without(removed).text);
    let is_lost = |term: &&str| before.has(term) && !after.has(term);
    if words.distinctive().any(|term| is_lost(&term)) {
        return true;
    }
    if !verbatim.is_empty() {
        return false;
    }
    // A translation shares no word with its message, so it may come from any part of it.
    let is_translation = words.shared_with(&before) == 0;
    let loses_half = 2 * words.terms().filter(is_lost).count() >= words.len();
    is_translation || loses_half
}
