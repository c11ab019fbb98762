//! Moving memories to another space.

use std::collections::{HashMap, HashSet};

use super::export::{Line, lines_of};
use super::{Changed, Selection};
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Error, ErrorCode, Filter, Id, Kind, Origin, Result, Space, limits};

/// The number of the last item that was looked at for being personal.
const SORTED: &str = "sorted for the personal space";
/// The tag of a fact that left its message behind, and the key of its metadata that names the message.
pub(super) const MOVED: &str = "moved";

impl Space {
    /// Moves memories, with what was derived from them, in one transaction. No import brings them back here.
    pub fn move_to(&self, selection: &Selection, name: &str) -> Result<Changed> {
        selection.check()?;
        if selection.dry_run {
            return Err(Error::invalid("dry_run", "is not available for a move"));
        }
        self.store().write(|db| {
            let from = self.lock_with(db, name)?;
            self.move_items(
                from,
                db.created_space(name, self.now())?,
                &self.select(from, selection)?.nums(),
            )
        })
    }

    /// Moves the facts that were derived since the last call, and are true of the user everywhere.
    pub fn move_personal_facts(&self, name: &str) -> Result<Changed> {
        if name == self.name() || self.read(|db| Ok(db.counter(SORTED)? == db.counter("items")?))? {
            return Ok(Changed::default());
        }
        self.store().write(|db| {
            let from = self.lock_with(db, name)?;
            let (sorted, last) = (from.counter(SORTED)?, from.counter("items")?);
            from.add_to_counter(SORTED, last - sorted)?;
            let mut personal = Vec::new();
            for nums in from.numbers_of_facts_after(sorted)?.chunks(limits::PAGE) {
                personal.extend(personal_among(from, from.items(nums)?)?);
            }
            if personal.is_empty() {
                return Ok(Changed::default());
            }
            personal.sort_unstable();
            personal.dedup();
            self.move_items(from, db.created_space(name, self.now())?, &personal)
        })
    }

    /// The numbers of the facts that came from these messages, and left them behind.
    pub(super) fn moved_here(&self, db: SpaceDb<'_>, messages: &[Id]) -> Result<Vec<i64>> {
        let messages: HashSet<String> = messages.iter().map(Id::to_string).collect();
        let source =
            |item: &Item| Some(messages.contains(item.memory.metadata.get(MOVED)?.as_str()?));
        let filter = Filter {
            kinds: vec![Kind::Fact],
            tags: vec![MOVED.into()],
            ..Filter::default()
        };
        let mut moved = Vec::new();
        for nums in db
            .visible_numbers(&View::everything(self.now(), &filter))?
            .chunks(limits::PAGE)
        {
            moved.extend(
                db.items(nums)?
                    .iter()
                    .filter(|item| source(item) == Some(true))
                    .map(|item| item.num),
            );
        }
        Ok(moved)
    }

    fn move_items(&self, from: SpaceDb<'_>, into: SpaceDb<'_>, nums: &[i64]) -> Result<Changed> {
        let mut lines = Vec::new();
        for nums in nums.chunks(limits::PAGE) {
            lines.extend(lines_of(from, nums)?);
        }
        let ids: Vec<Id> = lines.iter().map(Line::id).collect();
        let moving: HashSet<Id> = ids.iter().copied().collect();
        let there: HashMap<Id, Id> = into
            .items_with_ids(&ids)?
            .iter()
            .map(|item| (item.memory.id, item.memory.wording()))
            .collect();
        for line in &mut lines {
            let Line::Memory(line) = line else { continue };
            let memory = &mut line.memory;
            if there
                .get(&memory.id)
                .is_some_and(|wording| *wording != memory.wording())
            {
                let message = format!(
                    "the other space has a different memory with the id {}",
                    memory.id
                );
                return Err(Error::new(ErrorCode::Conflict, message)
                    .with_hint("erase one of the two first"));
            }
            // A fact that leaves its message behind stands by itself.
            if let Some(fact) = memory
                .fact
                .as_mut()
                .filter(|fact| fact.source().is_some_and(|id| !moving.contains(&id)))
            {
                memory
                    .metadata
                    .insert(MOVED.into(), fact.source().map(|id| id.to_string()).into());
                memory.tags.retain(|tag| tag != MOVED);
                memory.tags.push(MOVED.into());
                (fact.origin, fact.sources, memory.reference) = (Origin::Told, Vec::new(), None);
            }
            // What was moved away from there left these, and may now come back.
            into.delete_tombstones(
                &line
                    .aliases
                    .iter()
                    .map(|alias| alias.id)
                    .chain([memory.id])
                    .collect::<Vec<_>>(),
            )?;
        }
        self.store_lines(into, lines)?;
        nums.chunks(limits::PAGE)
            .try_for_each(|nums| self.erase_items(from, nums))?;
        Ok(Changed {
            ids,
            ..Changed::default()
        })
    }
}

/// The numbers of those facts that are personal, and of their repeats.
fn personal_among(db: SpaceDb<'_>, mut facts: Vec<Item>) -> Result<Vec<i64>> {
    let source = |item: &Item| {
        item.memory
            .fact
            .as_ref()
            .filter(|fact| fact.origin != Origin::Accepted)?
            .source()
    };
    facts.retain(|item| item.memory.kind == Kind::Fact && source(item).is_some());
    let sources = db.items_with_ids(&facts.iter().filter_map(source).collect::<Vec<_>>())?;
    let said: HashMap<Id, &str> = sources
        .iter()
        .map(|item| (item.memory.id, item.memory.text.as_str()))
        .collect();
    facts.retain(|item| {
        item.memory
            .is_personal(source(item).and_then(|id| said.get(&id)).unwrap_or(&""))
    });
    let repeats = db.items_tied_to(
        Tie::MergedInto,
        &facts.iter().map(|item| item.memory.id).collect::<Vec<_>>(),
    )?;
    Ok(facts.iter().chain(&repeats).map(|item| item.num).collect())
}
