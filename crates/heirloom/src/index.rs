//! What recall searches: passages, their terms and their vectors. All of it derives from the items.
//!
//! Removal finds an item's postings by splitting its text again, so a release that changes how text is split into
//! terms must rebuild the index in a migration.

use std::collections::BTreeMap;

use heirloom_language::traits::Traits;

use crate::store::index::{Passage, Posting};

use crate::store::{Item, SpaceDb};
use crate::{Kind, Result, cores};
use heirloom_language::text::{self, Term};

/// Counters for BM25.
pub(crate) const PASSAGE_COUNT: &str = "indexed passages";
pub(crate) const TERM_COUNT: &str = "indexed terms";
/// With fewer passages than this, starting another thread takes longer than the work.
const PASSAGES_PER_THREAD: usize = 32;

/// Makes new items findable by keyword.
pub(crate) fn add(db: SpaceDb<'_>, items: &[Item]) -> Result<()> {
    add_in_place_of(db, items, &[])
}

/// Indexes the new texts of items, which keep their places in their threads.
pub(crate) fn replace(db: SpaceDb<'_>, old: &[Item], new: &[Item]) -> Result<()> {
    let former = remove_passages(db, old)?;
    add_in_place_of(db, new, &former)
}

fn add_in_place_of(db: SpaceDb<'_>, items: &[Item], former: &[Passage]) -> Result<()> {
    db.insert_lineage(items)?;
    let passages = db.number_passages(items, former)?;
    let read = cores::map(&passages, PASSAGES_PER_THREAD, |passage| {
        let text = passage.text_in(items);
        let terms = text::terms(text);
        let traits = passage
            .item_in(items)
            .map(|item| Traits::of(text, &terms, item.memory.time));
        (traits, with_other_words(terms, passage, items))
    });
    let (mut postings, mut traits) = (Postings::default(), Vec::new());
    for (passage, (own_traits, terms)) in passages.iter().zip(read) {
        traits.extend(own_traits);
        postings.add(passage.num, terms);
    }
    for first_holder in db.append_postings(&postings.lists)? {
        let new_terms = &mut traits[(first_holder - passages[0].num) as usize].new_terms;
        *new_terms = new_terms.saturating_add(1);
    }
    db.insert_passages(&passages, &traits)?;
    db.count_speakers(items, 1)?;
    db.add_to_counter(PASSAGE_COUNT, passages.len() as i64)?;
    db.add_to_counter(TERM_COUNT, postings.terms).map(drop)
}

/// Removes these items from the index. They must be in storage order.
pub(crate) fn remove(db: SpaceDb<'_>, items: &[Item]) -> Result<()> {
    remove_passages(db, items)?;
    db.delete_empty_threads(items)
}

fn remove_passages(db: SpaceDb<'_>, items: &[Item]) -> Result<Vec<Passage>> {
    let nums: Vec<i64> = items.iter().map(|item| item.num).collect();
    db.delete_lineage(&nums)?;
    let passages = db.passages_of(&nums)?;
    let postings = Postings::of(&passages, items);
    db.remove_postings(&postings.lists)?;
    db.count_speakers(items, -1)?;
    db.delete_vectors(
        &passages
            .iter()
            .map(|passage| passage.num)
            .collect::<Vec<_>>(),
    )?;
    db.delete_passages(items)?;
    db.add_to_counter(PASSAGE_COUNT, -(passages.len() as i64))?;
    db.add_to_counter(TERM_COUNT, -postings.terms)?;
    Ok(passages)
}

/// Makes notes findable by another title. They keep their passages and vectors.
pub(crate) fn retitle(db: SpaceDb<'_>, old: &[Item], new: &[Item]) -> Result<()> {
    if old.is_empty() {
        return Ok(());
    }
    let passages = db.passages_of(&old.iter().map(|item| item.num).collect::<Vec<_>>())?;
    let (before, after) = (Postings::of(&passages, old), Postings::of(&passages, new));
    db.remove_postings(&before.lists)?;
    db.insert_postings(&after.lists)?;
    db.add_to_counter(TERM_COUNT, after.terms - before.terms)
        .map(drop)
}

/// A translated fact is still found by the words that it was said in, and a note by its file's title.
fn with_other_words(mut terms: Vec<Term>, passage: &Passage, items: &[Item]) -> Vec<Term> {
    let other_words = passage
        .item_in(items)
        .and_then(|Item { memory, .. }| match &memory.fact {
            Some(fact) => fact.original.as_deref(),
            None if memory.kind == Kind::Note && memory.metadata.contains_key("path") => {
                memory.metadata.get("title")?.as_str()
            }
            None => None,
        });
    terms.extend(other_words.into_iter().flat_map(text::terms));
    terms
}

#[derive(Default)]
struct Postings {
    lists: BTreeMap<String, Vec<Posting>>,
    /// How many terms the passages have in all.
    terms: i64,
}

impl Postings {
    fn of(passages: &[Passage], items: &[Item]) -> Self {
        let mut postings = Self::default();
        for passage in passages {
            let terms = text::terms(passage.text_in(items));
            postings.add(passage.num, with_other_words(terms, passage, items));
        }
        postings
    }

    fn add(&mut self, passage: i64, terms: Vec<Term>) {
        let length = terms.len() as u32;
        self.terms += i64::from(length);
        for term in terms {
            let list = self.lists.entry(term.text).or_default();
            match list.last_mut() {
                Some(last) if last.passage == passage => last.count += 1,
                _ => list.push(Posting {
                    passage,
                    count: 1,
                    length,
                }),
            }
        }
    }
}
