//! Matches a fact against the texts that may repeat it.

use std::cell::OnceCell;
use std::collections::HashMap;

use heirloom_language::echo::Wording;
use heirloom_language::spans::{self, Span};

use crate::store::{Item, SpaceDb, Tie};
use crate::{Id, Kind, Memory, Result};

/// How many later facts with the same word are checked, in case an echo repeats one of them instead.
const LATER_FACTS: usize = 32;

pub(crate) struct Statement<'a> {
    /// The space that the fact is in.
    pub db: SpaceDb<'a>,
    pub fact: Item,
    pub words: Wording,
    /// The facts said after it that an echo may belong to instead. They are read when first needed.
    later: Option<Vec<LaterFact>>,
}

struct LaterFact {
    memory: Memory,
    words: OnceCell<Wording>,
    is_replacement: bool,
}

impl<'a> Statement<'a> {
    pub fn new(db: SpaceDb<'a>, fact: Item) -> Self {
        Self {
            db,
            words: fact.memory.words(),
            fact,
            later: None,
        }
    }

    /// Whether a sentence of `message` echoes it. `is_reply` says that the message answers the one that stated it.
    pub fn is_echoed_by(
        &mut self,
        message: &Memory,
        sentence: &Wording,
        is_reply: bool,
    ) -> Result<bool> {
        if is_reply {
            return Ok(self.words.is_echoed_in_reply(sentence));
        }
        let said = message.time.unix_micros();
        if said < self.fact.memory.time.unix_micros() || !self.words.is_repeated_by(sentence) {
            return Ok(false);
        }
        if self.later.is_none() {
            self.later = Some(self.later_facts()?);
        }
        // After a move back to Leith, "you live in Leith" repeats the last statement and not the first.
        let explains = |later: &LaterFact| {
            let words = later.words.get_or_init(|| later.memory.words());
            self.words.is_explained_by(words, sentence)
                || later.is_replacement && words.is_repeated_by(sentence)
        };
        let mut later = self.later.iter().flatten();
        Ok(!later.any(|later| later.memory.time.unix_micros() <= said && explains(later)))
    }

    fn later_facts(&self) -> Result<Vec<LaterFact>> {
        let own = &self.fact.memory;
        let original = |memory: &Memory| {
            memory
                .fact
                .as_ref()
                .and_then(|it| it.merged_into)
                .unwrap_or(memory.id)
        };
        let replacement = own.fact.as_ref().and_then(|fact| fact.replaced_by);
        let mut facts = match self.words.keys().into_iter().max_by_key(|key| key.len()) {
            Some(key) => self.db.latest_facts_with(key, LATER_FACTS)?,
            None => Vec::new(),
        };
        facts.retain(|other| {
            other.memory.time.unix_micros() > own.time.unix_micros()
                && original(&other.memory) != original(own)
        });
        facts.extend(self.db.items_with_ids(replacement.as_slice())?);
        let later = facts.into_iter().map(|Item { memory, .. }| LaterFact {
            is_replacement: Some(memory.id) == replacement,
            words: OnceCell::new(),
            memory,
        });
        Ok(later.collect())
    }
}

/// The facts that came from each of these messages, with the index in `homes` of the space that has them.
///
/// The first of `homes` is the messages' own space.
pub(crate) fn facts_of(
    homes: &[SpaceDb<'_>],
    messages: &[&Memory],
) -> Result<HashMap<Id, Vec<(usize, Item)>>> {
    let messages: HashMap<Id, &Memory> = messages
        .iter()
        .filter(|it| it.kind == Kind::Episode)
        .map(|it| (it.id, *it))
        .collect();
    let ids: Vec<Id> = messages.keys().copied().collect();
    let mut found = HashMap::<Id, Vec<(usize, Item)>>::new();
    if ids.is_empty() {
        return Ok(found);
    }
    for (home, db) in homes.iter().enumerate() {
        let mut facts = db.items_made_from(&ids)?;
        if home == 0 {
            facts.extend(db.items_tied_to(Tie::Source, &ids)?);
        }
        facts.sort_by_key(|fact| fact.num);
        facts.dedup_by_key(|fact| fact.num);
        for fact in facts.into_iter().filter(|it| it.memory.kind == Kind::Fact) {
            let mut sources = fact.memory.origins();
            sources.extend(fact.memory.stated_in().filter(|id| !sources.contains(id)));
            for message in sources.iter().filter_map(|id| messages.get(id)) {
                if fact.memory.came_from(message) {
                    found
                        .entry(message.id)
                        .or_default()
                        .push((home, fact.clone()));
                }
            }
        }
    }
    Ok(found)
}

/// Where a digest quotes this span of a message.
pub(crate) fn quoted_spans(digest: &Memory, message: &Memory, span: Span) -> Vec<Span> {
    let sentences = digest.sentences();
    let quotations = spans::quotations(&digest.text, &message.text[span]);
    let within = |quotation: Span| {
        let touched = sentences
            .iter()
            .filter(move |it| it.start < quotation.end && quotation.start < it.end);
        touched.map(move |it| it.start.max(quotation.start)..it.end.min(quotation.end))
    };
    quotations.into_iter().flat_map(within).collect()
}
