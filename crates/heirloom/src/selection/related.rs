//! Suggests memories that lack the words of `about` but may have the same subject: those with the name behind a
//! description, the turns that continue the subject, and those with a similar vector.

use std::collections::BTreeSet;

use heirloom_language::echo::{Pronoun, Wording, names_for, pronoun_in};
use heirloom_language::spans::{self, Span};
use heirloom_language::text::required_terms;

use super::about::Match;
use super::{Cover, Coverage, Intent, Part, Selection};
use crate::store::{Item, View};
use crate::{Error, Hit, Id, Kind, Memory, Method, Recall, Result, Role, Space};

const MOST_NAMES: usize = 8;
/// How many of the latest matches are followed through their conversations, and for how many messages.
const FOLLOWED_MATCHES: usize = 100;
const FOLLOWED_MESSAGES: usize = 12;
const LEAST_COSINE: f32 = 0.35;

/// A part of an item that may have the same subject.
pub(super) struct Suggestion {
    pub member: usize,
    pub num: i64,
    pub id: Id,
    pub spans: Option<Vec<Span>>,
    /// It names the subject, or calls it "he" or "she".
    is_clear: bool,
}

impl Suggestion {
    fn new(member: usize, item: &Item, spans: Option<Vec<Span>>, is_clear: bool) -> Self {
        Self {
            member,
            num: item.num,
            id: item.memory.id,
            spans,
            is_clear,
        }
    }

    fn part(&self) -> Part {
        Part {
            reason: Cover::Related,
            spans: self.spans.clone(),
        }
    }
}

impl Space {
    /// The memories that are near `about` in meaning. The model runs outside any transaction, so this comes first.
    pub(crate) fn similar_to(&self, selection: &Selection) -> Result<Vec<Hit>> {
        let (Some(words), Some(_)) = (&selection.about, self.embedder()) else {
            return Ok(Vec::new());
        };
        let request = Recall {
            method: Method::Vector,
            filter: selection.filter.clone(),
            history: true,
            peek: true,
            ..Recall::new(words)
        };
        let mut hits = self.recall(&request)?.hits;
        hits.retain(|hit| hit.cosine.is_some_and(|cosine| cosine >= LEAST_COSINE));
        Ok(hits)
    }
}

impl Coverage<'_, '_> {
    /// Collects the suggestions. `elsewhere` has the matches in the linked spaces that were not `searched`.
    pub(super) fn suggest(
        &mut self,
        words: &str,
        view: &View,
        searched: &[usize],
        mut matches: Vec<Match>,
        elsewhere: Vec<Match>,
        similar: &[Hit],
    ) -> Result<()> {
        let terms = required_terms(words);
        let stated = matches
            .iter()
            .map(|found| &found.item.memory)
            .filter(|it| it.role == Role::User);
        let names: BTreeSet<String> = stated
            .flat_map(|memory| names_for(&terms, memory.as_said()))
            .collect();
        for name in names
            .iter()
            .filter(|it| !required_terms(it).is_empty())
            .take(MOST_NAMES)
        {
            for member in searched {
                for found in self.matches(*member, name, view)? {
                    self.suggestions.push(Suggestion::new(
                        *member,
                        &found.item,
                        found.spans.clone(),
                        true,
                    ));
                    matches.push(found);
                }
            }
        }
        matches.retain(|found| {
            found.item.memory.kind == Kind::Episode && found.item.memory.role == Role::User
        });
        matches.sort_by_key(|found| std::cmp::Reverse(found.item.memory.time.unix_micros()));
        for found in matches.iter().take(FOLLOWED_MATCHES) {
            self.suggest_what_follows(found, view)?;
        }
        for found in elsewhere {
            self.suggestions.push(Suggestion::new(
                found.member,
                &found.item,
                found.spans,
                false,
            ));
        }
        for hit in similar {
            for item in self.group.own().items_with_ids(&[hit.id])? {
                let passage = match item.memory.text.find(&hit.text) {
                    Some(start) if item.memory.is_divisible() => {
                        let span = start..start + hit.text.len();
                        Some(vec![span])
                    }
                    _ => None,
                };
                self.suggestions
                    .push(Suggestion::new(0, &item, passage, false));
            }
        }
        Ok(())
    }

    /// Suggests the rest of the message and the next turns, for as long as they refer to the match.
    fn suggest_what_follows(&mut self, found: &Match, view: &View) -> Result<()> {
        let Match {
            member,
            item,
            spans,
        } = found;
        let matched = Part {
            reason: Cover::Selected,
            spans: spans.clone(),
        };
        let subject = Wording::of(&matched.text_in(&item.memory.text));
        let start = matched
            .spans_in(&item.memory.text)
            .first()
            .map_or(0, |span| span.end);
        let rest = item
            .memory
            .sentences()
            .into_iter()
            .filter(|span| span.start >= start);
        for span in rest {
            let Some(is_clear) = refers_to_subject(&item.memory, &span, &subject) else {
                break;
            };
            self.suggestions
                .push(Suggestion::new(*member, item, Some(vec![span]), is_clear));
        }
        let Some(thread) = &item.memory.thread else {
            return Ok(());
        };
        let db = self.group.members[*member].db;
        let mut next = db.visible_items(
            &db.messages_after(thread, item.num, FOLLOWED_MESSAGES)?,
            view,
        )?;
        next.sort_by_key(|next| next.num);
        // Whether the next reply answers nothing but the subject.
        let mut is_answer = item
            .memory
            .without(&matched.spans_in(&item.memory.text))
            .text
            .is_empty();
        for next in next {
            let sentences = next.memory.sentences().into_iter();
            let references: Vec<(Span, bool)> = sentences
                .filter_map(|span| {
                    Some((
                        span.clone(),
                        refers_to_subject(&next.memory, &span, &subject)?,
                    ))
                })
                .collect();
            if references.is_empty() {
                if next.memory.role == Role::User {
                    break;
                }
                // An answer is about its question, whatever its words.
                if is_answer && !Wording::of(&next.memory.text).is_empty() {
                    self.suggestions
                        .push(Suggestion::new(*member, &next, None, false));
                }
            }
            if next.memory.role == Role::User {
                is_answer = references.len() == next.memory.sentences().len();
            }
            for (span, is_clear) in references {
                self.suggestions
                    .push(Suggestion::new(*member, &next, Some(vec![span]), is_clear));
            }
        }
        Ok(())
    }

    /// Covers the suggestions that the caller named. Hiding can be undone, so it also covers the clear ones.
    pub(super) fn take_suggestions(&mut self, named: &[String]) -> Result<()> {
        let mut taken = BTreeSet::new();
        for name in named {
            let range = Id::range_of_prefix(name).map(|(first, last)| first..=last);
            let ids = self.suggestions.iter().map(|it| it.id);
            let mut ids: BTreeSet<Id> = ids
                .filter(|id| range.as_ref().is_some_and(|it| it.contains(id)))
                .collect();
            if ids.len() != 1 {
                let error = Error::invalid(
                    "related",
                    format_args!("has {name}, which is not one of the related memories"),
                );
                return Err(error.with_hint("take the ids from a dry run with the same words"));
            }
            taken.append(&mut ids);
        }
        for suggestion in std::mem::take(&mut self.suggestions) {
            if taken.contains(&suggestion.id) || suggestion.is_clear && self.intent == Intent::Hide
            {
                self.add(suggestion.member, suggestion.num, suggestion.part());
            } else {
                self.suggestions.push(suggestion);
            }
        }
        Ok(())
    }

    /// The suggested words that are not covered, by item.
    pub(super) fn offered(&self) -> Result<Vec<(usize, Item, Part)>> {
        let mut suggested = Coverage::new(self.group, self.intent);
        for suggestion in self
            .suggestions
            .iter()
            .filter(|it| !self.is_whole(it.member, it.num))
        {
            suggested.add(suggestion.member, suggestion.num, suggestion.part());
        }
        let mut offered = Vec::new();
        for (member, nums) in suggested.pages(|_| true) {
            for (item, part) in suggested.load(member, &nums)? {
                let text = &item.memory.text;
                let covered = self
                    .part(member, item.num)
                    .map(|it| it.spans_in(text))
                    .unwrap_or_default();
                let mut left: Vec<Span> = part
                    .spans_in(text)
                    .into_iter()
                    .flat_map(|it| spans::without(it, &covered))
                    .collect();
                left.retain(|span| text[span.clone()].contains(char::is_alphanumeric));
                if left.is_empty() {
                    continue;
                }
                let part = if item.memory.without(&left).text.is_empty() {
                    Part::whole(Cover::Related)
                } else {
                    Part::of(Cover::Related, left)
                };
                offered.push((member, item, part));
            }
        }
        Ok(offered)
    }
}

/// Returns `None` if the sentence does not refer to the subject, and otherwise whether the reference is clear.
fn refers_to_subject(memory: &Memory, sentence: &Span, subject: &Wording) -> Option<bool> {
    let sentence = &memory.text[sentence.clone()];
    match pronoun_in(sentence) {
        Some(pronoun) => Some(pronoun == Pronoun::Personal),
        None => subject
            .is_echoed_in_reply(&Wording::of(sentence))
            .then_some(false),
    }
}
