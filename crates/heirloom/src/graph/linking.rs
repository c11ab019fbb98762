//! Links facts to the entities that they mention, so that spreading activation also reaches facts without an edge.

use heirloom_language::names::{Phrases, UNNAMED_SPEAKER};
use heirloom_language::text;

use crate::store::{Item, Name, SpaceDb};
use crate::{Kind, Result};

/// The counters that hold the last fact and the last name that were linked.
const FACTS_LINKED: &str = "linked_facts";
const NAMES_LINKED: &str = "linked_names";
/// An entity keeps only its latest links, which bounds what spreading reads.
const LINKS_PER_NAME: usize = 8;
/// A new name is searched for in this many of the latest passages that contain its rarest word.
const PASSAGES_SEARCHED: usize = 64;

/// Links up to `limit` new names or facts. Returns how many links it made, or `None` if nothing was left to do.
pub(crate) fn link(db: SpaceDb<'_>, limit: usize) -> Result<Option<u64>> {
    let facts_done = db.counter(FACTS_LINKED)?;
    let names_done = db.counter(NAMES_LINKED)?;
    let names = db.names_after(names_done, limit)?;
    let items = if let Some(last) = names.last() {
        db.add_to_counter(NAMES_LINKED, last.num - names_done)?;
        if facts_done == 0 {
            Vec::new()
        } else {
            earlier_mentions(db, &names, facts_done)?
        }
    } else {
        let facts = db.fact_numbers_after(facts_done, limit)?;
        let Some(last) = facts.last() else {
            return Ok(None);
        };
        db.add_to_counter(FACTS_LINKED, last - facts_done)?;
        facts
    };
    let facts = db
        .items(&items)?
        .into_iter()
        .filter(|item| item.memory.kind == Kind::Fact && !item.memory.is_merged());
    facts
        .map(|fact| link_fact(db, &fact))
        .sum::<Result<u64>>()
        .map(Some)
}

/// The items up to number `through` that may mention one of these names.
fn earlier_mentions(db: SpaceDb<'_>, names: &[Name], through: i64) -> Result<Vec<i64>> {
    let mut passages = Vec::new();
    for name in names {
        let terms = text::terms(&name.name);
        let terms: Vec<&str> = terms.iter().map(|term| term.text.as_str()).collect();
        let lists = db.postings(&terms)?;
        let rarest = lists
            .iter()
            .min_by_key(|(term, list)| (list.len(), *term))
            .into_iter()
            .flat_map(|(_, list)| list);
        let latest = rarest.rev().take(PASSAGES_SEARCHED);
        passages.extend(latest.map(|posting| posting.passage));
    }
    Ok(db
        .passages(&passages)?
        .iter()
        .map(|passage| passage.item)
        .filter(|item| *item <= through)
        .collect())
}

fn link_fact(db: SpaceDb<'_>, fact: &Item) -> Result<u64> {
    let phrases = Phrases::of(&fact.memory.text);
    let mut names = db.names_with_keys(&phrases.keys())?;
    let mentioned =
        phrases.names(|key| key != UNNAMED_SPEAKER && names.iter().any(|name| name.key == key));
    let edges = db.edge_rows(&[fact.num])?;
    names.retain(|name| {
        mentioned.contains(&&*name.key) && !edges.iter().any(|edge| edge.roots.contains(&name.root))
    });
    let mut made = 0;
    for name in names {
        let mut linked: Vec<i64> = db
            .mentions_of(&[name.num])?
            .into_iter()
            .map(|(_, item)| item)
            .collect();
        let Err(at) = linked.binary_search(&fact.num) else {
            continue;
        };
        linked.insert(at, fact.num);
        let oldest_kept = linked[linked.len().saturating_sub(LINKS_PER_NAME)];
        if fact.num >= oldest_kept {
            db.insert_mention(name.num, fact.num)?;
            db.delete_mentions_before(name.num, oldest_kept)?;
            made += 1;
        }
    }
    Ok(made)
}
