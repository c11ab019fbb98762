//! Which parts of a text are forms of a statement that is forgotten or does not hold.

use std::collections::{BTreeMap, HashMap, hash_map};

use heirloom_language::echo::Wording;
use heirloom_language::spans::{self, Span};

use super::{Marked, Statement, facts_of, quoted_spans};
use crate::store::{Item, SpaceDb};
use crate::{Action, Id, Memory, Result, Status, Time};

/// The most facts of one space that the sentences of one read are compared with. Those that share most words go first.
const MOST_CANDIDATES: usize = 256;

/// A memory as it is stored, and the part of it that is to be shown.
pub(crate) struct Excerpt {
    pub memory: Memory,
    pub span: Span,
}

impl Excerpt {
    pub fn whole(memory: Memory) -> Self {
        Self {
            span: 0..memory.text.len(),
            memory,
        }
    }

    /// The first occurrence of `text` in the memory, or the whole memory if there is none.
    pub fn with_text(memory: Memory, text: &str) -> Self {
        match memory.text.find(text) {
            Some(start) => Self {
                span: start..start + text.len(),
                memory,
            },
            None => Self::whole(memory),
        }
    }
}

/// A span of a text that is forgotten, or that states a fact which is not current.
#[derive(Debug, Clone)]
pub(crate) struct Mark {
    pub span: Span,
    /// `None` if it is forgotten.
    pub status: Option<Status>,
    /// The fact that it is a form of, if that is in the same space.
    pub fact: Option<Memory>,
}

/// Marks each excerpt as of `moment`. From other spaces it takes only the status of facts, never their text.
pub(crate) fn marks(db: SpaceDb<'_>, moment: Time, excerpts: Vec<Excerpt>) -> Result<Vec<Marked>> {
    let mut marks: Vec<Vec<Mark>> = excerpts
        .iter()
        .map(|it| forgotten_parts(&it.memory))
        .collect();
    if excerpts.iter().any(|it| it.memory.is_divisible()) {
        let marker = Marker {
            homes: db.with_homes()?,
            moment,
        };
        let mut lapsing = false;
        for home in &marker.homes {
            lapsing = lapsing || home.has_lapsing_facts()?;
        }
        if lapsing {
            marker.mark_statements(&excerpts, &mut marks)?;
            marker.mark_echoes(&excerpts, &mut marks)?;
        }
        marker.mark_quotations(&excerpts, &mut marks)?;
    }
    let marked = excerpts.into_iter().zip(marks);
    Ok(marked
        .map(|(excerpt, marks)| Marked::new(excerpt, marks))
        .collect())
}

fn forgotten_parts(memory: &Memory) -> Vec<Mark> {
    let mark = |span| Mark {
        span,
        status: None,
        fact: None,
    };
    memory.hidden_spans().into_iter().map(mark).collect()
}

struct Marker<'a> {
    /// The space that is read, and then those that its facts go to.
    homes: Vec<SpaceDb<'a>>,
    moment: Time,
}

impl Marker<'_> {
    /// Returns the mark for the forms of a fact, with an empty span, or `None` if the fact is current.
    fn mark_of(&self, home: usize, fact: &Memory) -> Result<Option<Mark>> {
        if fact.is_withdrawn() {
            return Ok(None);
        }
        // If a token forgot the fact, the forms in its spaces are hidden already, and the others must stay.
        let last = fact
            .events
            .iter()
            .rfind(|it| it.action == Action::Forgotten);
        let is_beyond_reach = home > 0 && last.is_some_and(|event| event.by.is_some());
        if fact.was_forgotten() && !is_beyond_reach {
            return Ok(Some(Mark {
                span: 0..0,
                status: None,
                fact: None,
            }));
        }
        let mut fact = fact.clone().seen_at(self.moment);
        // Only the first of several repeats is put in dispute.
        if fact.status == Status::Current
            && let Some(original) = fact.fact.as_ref().and_then(|it| it.merged_into)
            && let Some(original) = self.homes[home].items_with_ids(&[original])?.pop()
        {
            fact = original.memory.seen_at(self.moment);
        }
        if fact.status == Status::Current {
            return Ok(None);
        }
        Ok(Some(Mark {
            span: 0..0,
            status: Some(fact.status),
            fact: (home == 0).then_some(fact),
        }))
    }

    fn mark_statements(&self, excerpts: &[Excerpt], marks: &mut [Vec<Mark>]) -> Result<()> {
        let messages: Vec<&Memory> = excerpts.iter().map(|it| &it.memory).collect();
        let facts = facts_of(&self.homes, &messages)?;
        for (message, marks) in messages.into_iter().zip(marks) {
            let (mut lapsed, mut holding) = (Vec::new(), Vec::new());
            for (home, Item { memory: fact, .. }) in facts.get(&message.id).into_iter().flatten() {
                match self.mark_of(*home, fact)? {
                    Some(mark) => lapsed.push((fact, mark)),
                    None if fact.is_withdrawn() => {}
                    None => holding.push(fact),
                }
            }
            if lapsed.is_empty() {
                continue;
            }
            let verbatim = |fact: &&Memory| spans::verbatim(&message.text, fact.as_said());
            let holding: Vec<Span> = holding.iter().flat_map(verbatim).collect();
            for (fact, mark) in lapsed {
                let found = spans::locate(&message.text, fact.as_said());
                let inside = |span: &Span| {
                    holding
                        .iter()
                        .filter(|it| span.start <= it.start && it.end <= span.end && *it != span)
                        .cloned()
                        .collect::<Vec<_>>()
                };
                let parts = found
                    .into_iter()
                    .flat_map(|span| spans::without(span.clone(), &inside(&span)));
                marks.extend(parts.map(|span| Mark {
                    span,
                    ..mark.clone()
                }));
            }
        }
        Ok(())
    }

    fn mark_echoes(&self, excerpts: &[Excerpt], marks: &mut [Vec<Mark>]) -> Result<()> {
        let sentences: Vec<Vec<(Span, Wording)>> = excerpts.iter().map(possible_echoes).collect();
        let words = || {
            sentences
                .iter()
                .flatten()
                .flat_map(|(_, words)| words.terms())
        };
        if words().next().is_none() {
            return Ok(());
        }
        let mut prompts = HashMap::new();
        for (home, db) in self.homes.iter().enumerate() {
            for fact in db.items(&most_frequent(db.lapsing_facts_with(words())?))? {
                let Some(mark) = self.mark_of(home, &fact.memory)? else {
                    continue;
                };
                let mut statement = Statement::new(*db, fact);
                for ((excerpt, sentences), marks) in
                    excerpts.iter().zip(&sentences).zip(&mut *marks)
                {
                    if sentences.is_empty() {
                        continue;
                    }
                    let is_reply =
                        self.is_reply(&excerpt.memory, &statement.fact.memory, &mut prompts)?;
                    for (span, words) in sentences {
                        if statement.is_echoed_by(&excerpt.memory, words, is_reply)? {
                            marks.push(Mark {
                                span: span.clone(),
                                ..mark.clone()
                            });
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether `message` replies to the message that stated `fact`. `replies` caches the replies by source.
    fn is_reply(
        &self,
        message: &Memory,
        fact: &Memory,
        replies: &mut HashMap<Id, Vec<Id>>,
    ) -> Result<bool> {
        let (Some(source), Some(thread)) = (fact.stated_in(), &fact.thread) else {
            return Ok(false);
        };
        if message.thread.as_ref() != Some(thread) {
            return Ok(false);
        }
        if let hash_map::Entry::Vacant(slot) = replies.entry(source) {
            let db = self.homes[0];
            let nums = match db.items_with_ids(&[source])?.pop() {
                Some(source) => db.replies_to(thread, source.num)?,
                None => Vec::new(),
            };
            slot.insert(db.items(&nums)?.iter().map(|it| it.memory.id).collect());
        }
        Ok(replies[&source].contains(&message.id))
    }

    /// A digest's sentence has the marks of the one that it quotes.
    fn mark_quotations(&self, excerpts: &[Excerpt], all_marks: &mut [Vec<Mark>]) -> Result<()> {
        let sources = |excerpt: &Excerpt| excerpt.memory.digest_parts().unwrap_or_default().sources;
        let ids: Vec<Id> = excerpts.iter().flat_map(sources).collect();
        if ids.is_empty() {
            return Ok(());
        }
        let mut quoted = self.homes[0].items_with_ids(&ids)?;
        quoted.retain(|item| !item.memory.is_digest());
        let quoted = quoted
            .into_iter()
            .map(|item| Excerpt::whole(item.memory))
            .collect();
        let quoted = marks(self.homes[0], self.moment, quoted)?;
        for (excerpt, marks) in excerpts.iter().zip(all_marks) {
            let own = sources(excerpt);
            for message in quoted.iter().filter(|it| own.contains(&it.memory().id)) {
                for mark in message.marks() {
                    let found = quoted_spans(&excerpt.memory, message.memory(), mark.span.clone());
                    marks.extend(found.into_iter().map(|span| Mark {
                        span,
                        ..mark.clone()
                    }));
                }
            }
        }
        Ok(())
    }
}

fn possible_echoes(Excerpt { memory, span }: &Excerpt) -> Vec<(Span, Wording)> {
    if !memory.can_echo() {
        return Vec::new();
    }
    let sentences = memory
        .sentences()
        .into_iter()
        .filter(|it| spans::overlap(it, span));
    sentences
        .map(|it| (it.clone(), Wording::of(&memory.text[it])))
        .collect()
}

/// Returns the fact numbers that occur most often in the list. Later facts win ties.
fn most_frequent(facts: Vec<i64>) -> Vec<i64> {
    let mut counts = BTreeMap::<i64, usize>::new();
    for num in facts {
        *counts.entry(num).or_default() += 1;
    }
    let mut facts: Vec<(usize, i64)> = counts
        .into_iter()
        .map(|(num, count)| (count, num))
        .collect();
    facts.sort_unstable();
    facts
        .into_iter()
        .rev()
        .take(MOST_CANDIDATES)
        .map(|(_, num)| num)
        .collect()
}
