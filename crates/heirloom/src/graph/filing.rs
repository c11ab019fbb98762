//! Updates edges and entities when facts are stored or erased.

use std::collections::HashSet;

use heirloom_language::names;
use heirloom_language::rules::Relation;

use super::aliases;
use crate::store::{EdgeRow, SpaceDb};
use crate::{Result, limits};

/// A fact with more edges than this is probably a pasted list.
const EDGES_PER_FACT: usize = 32;

/// Stores the edges of these facts, which are given by item number. Existing edges keep their numbers.
pub(crate) fn file(db: SpaceDb<'_>, facts: &[(i64, &[Relation])]) -> Result<()> {
    let items: Vec<i64> = facts.iter().map(|(item, _)| *item).collect();
    let mut stale = db.edge_rows(&items)?;
    for &(item, relations) in facts {
        for words in relations.iter().filter_map(words).take(EDGES_PER_FACT) {
            if let Some(at) = stale
                .iter()
                .position(|edge| edge.item == item && edge.words == words)
            {
                stale.swap_remove(at);
                continue;
            }
            let subject = aliases::find_or_insert(db, &words[0])?;
            let object = aliases::find_or_insert(db, &words[2])?;
            db.insert_edge(item, &subject, &object, &words)?;
        }
    }
    remove(db, &stale)
}

/// Removes erased items from the graph.
pub(crate) fn unfile(db: SpaceDb<'_>, items: &[i64]) -> Result<()> {
    db.delete_mentions_by(items)?;
    remove(db, &db.edge_rows(items)?)
}

/// A relation may come from an edited export or from a model, so it is checked like any input.
fn words(relation: &Relation) -> Option<[String; 3]> {
    let checked = |name: &str| limits::entity_name("name", name).ok();
    let subject = checked(&relation.subject)?;
    let object = checked(&relation.object)?;
    let predicate = checked(&names::predicate_key(&relation.predicate))?;
    (names::key(&subject) != names::key(&object)).then_some([subject, predicate, object])
}

fn remove(db: SpaceDb<'_>, edges: &[EdgeRow]) -> Result<()> {
    if edges.is_empty() {
        return Ok(());
    }
    db.delete_edges(edges)?;
    let roots: HashSet<i64> = edges.iter().flat_map(|edge| edge.roots).collect();
    let names = edges.iter().flat_map(|edge| edge.names).collect();
    aliases::drop_orphans(db, &Vec::from_iter(roots), &names)
}
