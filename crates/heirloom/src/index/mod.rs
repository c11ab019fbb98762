//! What recall searches: passages, their terms and their vectors. All of it derives from the items.
//!
//! Removal finds an item's postings by splitting its text again, so a release that changes how text is split into
//! terms must rebuild the index in a migration.

mod passages;
mod postings;
mod vectors;

use std::collections::BTreeMap;

pub(crate) use passages::Passage;
use postings::Posting;
pub(crate) use vectors::Model;

use crate::Result;
use crate::store::{Item, SpaceDb};
use crate::text;

/// Counters for BM25.
pub(crate) const PASSAGE_COUNT: &str = "indexed passages";
pub(crate) const TERM_COUNT: &str = "indexed terms";

/// Makes new items findable by keyword.
pub(crate) fn add(db: SpaceDb<'_>, items: &[Item]) -> Result<()> {
    let passages = db.insert_passages(items)?;
    let (postings, terms) = postings_of(items, &passages);
    db.append_postings(&postings)?;
    db.add_to_counter(PASSAGE_COUNT, passages.len() as i64)?;
    db.add_to_counter(TERM_COUNT, terms).map(drop)
}

/// Leaves nothing of these items in the index. They are in the order that they were stored.
pub(crate) fn remove(db: SpaceDb<'_>, items: &[Item]) -> Result<()> {
    let passages = db.passages_of(&items.iter().map(|item| item.num).collect::<Vec<_>>())?;
    let (postings, terms) = postings_of(items, &passages);
    db.remove_postings(&postings)?;
    db.delete_vectors(&passages.iter().map(|passage| passage.num).collect::<Vec<_>>())?;
    db.delete_passages(items)?;
    db.add_to_counter(PASSAGE_COUNT, -(passages.len() as i64))?;
    db.add_to_counter(TERM_COUNT, -terms).map(drop)
}

/// Each term's postings, and the number of terms in all.
fn postings_of(items: &[Item], passages: &[Passage]) -> (BTreeMap<String, Vec<Posting>>, i64) {
    let (mut postings, mut total) = (BTreeMap::<String, Vec<Posting>>::new(), 0);
    for passage in passages {
        let terms = text::terms(passage.text_in(items));
        let length = terms.len() as u32;
        total += i64::from(length);
        for term in terms {
            let list = postings.entry(term.text).or_default();
            match list.last_mut() {
                Some(last) if last.passage == passage.num => last.count += 1,
                _ => list.push(Posting { passage: passage.num, count: 1, length }),
            }
        }
    }
    (postings, total)
}
