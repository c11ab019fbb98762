//! Adds facts to the ledger and the graph, and removes them. Every fact passes through here.

use std::collections::{HashMap, HashSet};

use heirloom_language::reader::Reader;
use heirloom_language::rules::Statement;

use super::entry::{Entries, keys};
use super::ledger::Ledger;
use crate::model::{Analysis, Ruling};
use crate::space::intake::built_in_finder;
use crate::store::{CLOSED, Item, Position, SpaceDb, Tie};
use crate::{Action, Id, Learned, Memory, Origin, Result, Space, Status};

/// A stored item of kind fact, with what it says.
pub(crate) struct Stated {
    pub item: Item,
    pub statement: Statement,
    pub rulings: Vec<(Id, Ruling)>,
}

impl Space {
    /// Stores new facts, whose memories are clean and describe their statements.
    pub(crate) fn insert_facts(
        &self,
        db: SpaceDb<'_>,
        mut facts: Vec<(Memory, Statement)>,
    ) -> Result<Learned> {
        crate::lineage::admit_facts(db, &mut facts)?;
        if facts.is_empty() {
            return Ok(Learned::default());
        }
        let (memories, statements): (Vec<_>, Vec<_>) = facts.into_iter().unzip();
        let items = self.insert_unread(db, memories)?;
        // Facts that did not come from the reader were classified from their words only, since no model runs in a
        // transaction.
        let is_extracted = |item: &&Item| {
            item.memory
                .fact
                .as_ref()
                .is_some_and(|fact| fact.origin == Origin::Extracted)
        };
        let (extracted, others): (Vec<&Item>, Vec<&Item>) = items.iter().partition(is_extracted);
        for (items, reader) in [(extracted, self.reader()), (others, Reader::WORDS)] {
            let finder = built_in_finder(reader.version());
            let nums: Vec<i64> = items.iter().map(|item| item.num).collect();
            db.mark_read(&nums, finder.name, finder.version)?;
        }
        self.queue_comparison(db, items.iter())?;
        self.queue_extraction(db)?;
        let stated = items
            .into_iter()
            .zip(statements)
            .map(|(item, statement)| Stated {
                item,
                statement,
                rulings: Vec::new(),
            });
        self.file_facts(db, stated.collect())
    }

    /// Every fact passes through here with its statement: told, derived, restored, or read again by newer rules.
    pub(crate) fn file_facts(&self, db: SpaceDb<'_>, mut facts: Vec<Stated>) -> Result<Learned> {
        if facts.is_empty() {
            return Ok(Learned::default());
        }
        let ids: Vec<Id> = facts.iter().map(|fact| fact.item.memory.id).collect();
        let source_of = |item: &Item| item.memory.fact.as_ref().and_then(|fact| fact.source());
        let sources: Vec<Id> = facts
            .iter()
            .filter_map(|fact| source_of(&fact.item))
            .collect();
        let sources = db.items_with_ids(&sources)?;
        let places: HashMap<Id, i64> = sources
            .iter()
            .map(|item| (item.memory.id, item.num))
            .collect();
        let mut ledger = Ledger::new(db);
        // An outdated message may be gaining a fact that holds.
        let outdated = sources
            .iter()
            .filter(|item| item.memory.status == Status::Replaced);
        ledger.sources.extend(outdated.map(|item| item.memory.id));
        db.delete_facts(&ids)?;
        for Stated {
            item,
            statement,
            rulings,
        } in &mut facts
        {
            untie(db, item, &mut ledger)?;
            db.save_profile_fact(item)?;
            db.save_fact_topics(item)?;
            let place = source_of(item)
                .and_then(|source| places.get(&source).copied())
                .unwrap_or(item.num);
            let position = Position {
                said_at: item.memory.time.unix_micros(),
                place,
            };
            db.insert_fact(
                item,
                position,
                &Analysis::new(&item.memory, statement, std::mem::take(rulings)),
                &keys(&item.memory, statement),
            )?;
        }
        let relations: Vec<_> = facts
            .iter()
            .map(|fact| (fact.item.num, &fact.statement.relations[..]))
            .collect();
        crate::graph::file(db, &relations)?;
        ledger.announce(&ids)?;
        ledger.finish()
    }
}

/// Clears a fact's links so that they are recomputed, since the facts that they point to may not be in this space.
fn untie(db: SpaceDb<'_>, item: &mut Item, ledger: &mut Ledger<'_>) -> Result<()> {
    let memory = &mut item.memory;
    let Some(fact) = memory.fact.as_mut() else {
        return Ok(());
    };
    if fact.repeats > 0 || fact.sources.len() > usize::from(fact.source().is_some()) {
        ledger.originals.insert(memory.id);
    }
    if fact.replaced_by.is_none() && fact.merged_into.is_none() {
        return Ok(());
    }
    ledger.originals.extend(fact.merged_into);
    ledger.sources.extend(fact.source());
    // A forgotten repeat stays with its original.
    if memory.forgotten_at.is_none() {
        fact.merged_into = None;
    }
    fact.replaced_by = None;
    memory.status = Status::Current;
    memory.valid_to = None;
    db.update_item(item)
}

/// Removes deleted items from the profile, the topics and the graph.
pub(crate) fn unfile_items(db: SpaceDb<'_>, nums: &[i64]) -> Result<()> {
    db.delete_extractions(nums)?;
    db.delete_profile_facts(nums)?;
    db.delete_fact_topics(nums)?;
    crate::graph::unfile(db, nums)
}

/// Removes deleted facts from the ledger, with all references to them from other facts.
pub(crate) fn unlink_facts(db: SpaceDb<'_>, erased: &[Item]) -> Result<()> {
    let facts: Vec<_> = erased
        .iter()
        .filter_map(|item| Some((item.memory.id, item.memory.fact.as_deref()?)))
        .collect();
    let ids: Vec<Id> = facts.iter().map(|(id, _)| *id).collect();
    if ids.is_empty() {
        return Ok(());
    }
    let analyses = db.analyses(&ids)?;
    db.delete_facts(&ids)?;
    let mut touched = [
        db.facts_tied_to(Tie::ReplacedBy, &ids)?,
        db.facts_tied_to(Tie::MergedInto, &ids)?,
    ]
    .concat();
    touched.extend(
        analyses
            .values()
            .flat_map(|(_, analysis)| &analysis.rulings)
            .map(|(other, _)| *other),
    );
    touched.extend(facts.iter().flat_map(|(_, fact)| &fact.disputed_with));
    drop_mentions(db, &touched, &ids.iter().copied().collect())?;

    let mut ledger = Ledger::new(db);
    ledger
        .originals
        .extend(facts.iter().filter_map(|(_, fact)| fact.merged_into));
    ledger
        .sources
        .extend(facts.iter().filter_map(|(_, fact)| fact.source()));
    let survivors = db.items_with_ids(&Vec::from_iter(ledger.sources.iter().copied()))?;
    db.mark_read(
        &survivors.iter().map(|item| item.num).collect::<Vec<_>>(),
        CLOSED,
        1,
    )?;
    // What replaced an erased fact may now replace the one before it.
    touched.extend(facts.iter().filter_map(|(_, fact)| fact.replaced_by));
    ledger.announce(&touched)?;
    ledger.finish().map(drop)
}

/// The ledger works out all other mentions afresh.
fn drop_mentions(db: SpaceDb<'_>, ids: &[Id], erased: &HashSet<Id>) -> Result<()> {
    let mut entries = Entries::new(db);
    for entry in entries.all(ids)? {
        let mut next = super::Entry::clone(&entry);
        next.analysis
            .rulings
            .retain(|(other, _)| !erased.contains(other));
        if next.analysis != entry.analysis {
            db.update_analysis(next.id(), &next.analysis)?;
            if next
                .analysis
                .rulings
                .iter()
                .all(|(_, ruling)| ruling.is_learned())
            {
                next.item
                    .memory
                    .events
                    .retain(|event| !matches!(event.action, Action::Reviewed | Action::Judged));
            }
        }
        if next
            .fact_mut()
            .merged_into
            .take_if(|original| erased.contains(original))
            .is_some()
        {
            next.fact_mut().replaced_by = None;
            db.update_ties(next.id(), None, None, i64::MAX)?;
        }
        if next.memory() != entry.memory() {
            entries.save(next)?;
        }
    }
    Ok(())
}
