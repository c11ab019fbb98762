//! Working out where facts stand, after some have come, gone or been ruled on.
//!
//! A fact is merged into the first earlier one that it repeats and that was still open. Otherwise it is replaced by
//! the first later one that retires it. Two open facts about which the rules are unsure are in dispute.
//! Facts are visited in the order in which they were said, and only as far as a change reaches.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use heirloom_language::rules::Verdict;

use super::entry::{Entries, Entry};
use crate::store::{Position, SpaceDb, Tie};
use crate::{Id, Learned, Result, Status};

const LISTED_SOURCES: usize = 20;
/// A fact is put in dispute with at most so many before it and so many after it, the nearest in time.
const NEAREST_DISPUTANTS: usize = 8;

/// Brings up to date these facts, which are new or changed, and all that depends on them.
pub(crate) fn settle(db: SpaceDb<'_>, changed: &[Id]) -> Result<Learned> {
    let mut ledger = Ledger::new(db);
    ledger.announce(changed)?;
    ledger.finish()
}

pub(super) struct Ledger<'a> {
    entries: Entries<'a>,
    queue: BTreeMap<(Position, i64), Id>,
    /// Queued facts that have yet to be shown to those said before them.
    news: HashSet<Id>,
    /// Later facts that may retire a fact, and may be too far from it to be found by key.
    leads: HashMap<Id, Vec<Id>>,
    /// The visited facts, as they were.
    before: HashMap<Id, Rc<Entry>>,
    /// Facts whose repeats have changed.
    pub originals: BTreeSet<Id>,
    /// Messages whose facts have changed.
    pub sources: BTreeSet<Id>,
}

impl<'a> Ledger<'a> {
    pub fn new(db: SpaceDb<'a>) -> Self {
        Self {
            entries: Entries::new(db),
            queue: BTreeMap::new(),
            news: HashSet::new(),
            leads: HashMap::new(),
            before: HashMap::new(),
            originals: BTreeSet::new(),
            sources: BTreeSet::new(),
        }
    }

    pub fn announce(&mut self, changed: &[Id]) -> Result<()> {
        let db = self.entries.db;
        self.news.extend(changed);
        self.enqueue(changed)?;
        self.enqueue(&db.facts_tied_to(Tie::ReplacedBy, changed)?)?;
        self.enqueue(&db.facts_tied_to(Tie::MergedInto, changed)?)
    }

    pub fn finish(mut self) -> Result<Learned> {
        while let Some((_, id)) = self.queue.pop_first() {
            self.visit(id)?;
        }
        self.count_repeats()?;
        self.mark_sources()?;
        self.tally()
    }

    fn enqueue(&mut self, ids: &[Id]) -> Result<()> {
        self.queue.extend(
            self.entries
                .all(ids)?
                .iter()
                .map(|entry| (entry.order(), entry.id())),
        );
        Ok(())
    }

    fn visit(&mut self, id: Id) -> Result<()> {
        let Some(entry) = self.entries.get(id)? else {
            return Ok(());
        };
        let leads = self.leads.remove(&id).unwrap_or_default();
        let near = self.entries.around(&entry, &leads)?;
        let (earlier, later) =
            near.split_at(near.partition_point(|other| other.order() < entry.order()));
        let is_news = self.news.remove(&id);
        if is_news && self.reopen(earlier, &entry)? {
            // They come first, since whether this one repeats any of them depends on where they end.
            self.queue.insert(entry.order(), id);
            self.leads.insert(id, leads);
            self.enqueue_repeats(&entry, later)?;
            return Ok(());
        }
        let (merged_into, replacement) = match self.original_of(&entry, earlier)? {
            Some(original) => (Some(original), self.replacement_of(original)?),
            None => (None, self.first_to_retire(&entry, later)?),
        };
        let mut next = Entry::clone(&entry);
        next.fact_mut().merged_into = merged_into;
        next.fact_mut().replaced_by = replacement.as_ref().map(|by| by.id());
        next.fact_mut().disputed_with = self.disputes(&next, earlier, later)?;
        set_status(&mut next, replacement.as_deref());
        let is_retied = (merged_into, next.fact().replaced_by)
            != (entry.fact().merged_into, entry.fact().replaced_by);
        if is_retied {
            self.retie(&entry, &next, replacement.as_deref())?;
        }
        // Nothing is merged into a repeat, and `retie` has queued what was.
        if (is_retied || is_news) && merged_into.is_none() {
            self.enqueue_repeats(&entry, later)?;
        }
        self.tell_disputants(&entry, &next)?;
        self.save(&entry, next)
    }

    /// Queues the earlier facts that this one may retire, and says whether there were any.
    fn reopen(&mut self, earlier: &[Rc<Entry>], news: &Entry) -> Result<bool> {
        if !news.can_retire() {
            return Ok(false);
        }
        let mut any = false;
        for old in earlier
            .iter()
            .filter(|old| old.fact().merged_into.is_none())
        {
            let was_open = self
                .replacement_of(old.id())?
                .is_none_or(|by| by.order() > news.order());
            if was_open && self.entries.verdict(old, news)?.retires() {
                self.leads.entry(old.id()).or_default().push(news.id());
                self.queue.insert(old.order(), old.id());
                any = true;
            }
        }
        Ok(any)
    }

    fn replacement_of(&mut self, id: Id) -> Result<Option<Rc<Entry>>> {
        self.entries
            .get(id)?
            .and_then(|entry| entry.fact().replaced_by)
            .map_or(Ok(None), |by| self.entries.get(by))
    }

    fn original_of(&mut self, entry: &Entry, earlier: &[Rc<Entry>]) -> Result<Option<Id>> {
        if !entry.counts() {
            // Repeats that were forgotten with their fact stay with it, to be restored or erased with it.
            let Some(id) = entry.fact().merged_into else {
                return Ok(None);
            };
            return Ok(self
                .entries
                .get(id)?
                .is_none_or(|original| !original.counts())
                .then_some(id));
        }
        for old in earlier
            .iter()
            .filter(|old| old.counts() && old.fact().merged_into.is_none())
        {
            if !matches!(self.entries.verdict(old, entry)?, Verdict::Duplicate(_)) {
                continue;
            }
            // A repeat of only a part must not go down with the whole.
            let shares_its_fate = match self.replacement_of(old.id())? {
                Some(by) => {
                    by.order() > entry.order() && self.entries.verdict(entry, &by)?.retires()
                }
                None => true,
            };
            if shares_its_fate {
                return Ok(Some(old.id()));
            }
        }
        Ok(None)
    }

    fn first_to_retire(&mut self, entry: &Entry, later: &[Rc<Entry>]) -> Result<Option<Rc<Entry>>> {
        for new in later.iter().filter(|new| new.can_retire()) {
            if self.entries.verdict(entry, new)?.retires() {
                return Ok(Some(new.clone()));
            }
        }
        Ok(None)
    }

    fn disputes(
        &mut self,
        entry: &Entry,
        earlier: &[Rc<Entry>],
        later: &[Rc<Entry>],
    ) -> Result<Vec<Id>> {
        if !entry.is_open() {
            return Ok(Vec::new());
        }
        let mut ids = self.first_disputants(entry, earlier.iter().rev())?;
        ids.extend(self.first_disputants(entry, later.iter())?);
        ids.sort_unstable();
        Ok(ids)
    }

    fn first_disputants<'e>(
        &mut self,
        entry: &Entry,
        others: impl Iterator<Item = &'e Rc<Entry>>,
    ) -> Result<Vec<Id>> {
        let mut ids = Vec::new();
        for other in others.filter(|other| other.is_open()) {
            if matches!(
                self.entries.verdict_between(entry, other)?,
                Verdict::Unsure(_)
            ) {
                ids.push(other.id());
            }
            if ids.len() == NEAREST_DISPUTANTS {
                break;
            }
        }
        Ok(ids)
    }

    fn retie(&mut self, was: &Entry, now: &Entry, replacement: Option<&Entry>) -> Result<()> {
        let (db, fact) = (self.entries.db, now.fact());
        let open_until = match fact.merged_into {
            Some(_) => now.position.said_at,
            None => replacement.map_or(i64::MAX, |by| by.position.said_at),
        };
        db.update_ties(now.id(), fact.replaced_by, fact.merged_into, open_until)?;
        if was.fact().merged_into != fact.merged_into {
            self.originals
                .extend(was.fact().merged_into.iter().chain(&fact.merged_into));
        }
        self.enqueue(&db.facts_tied_to(Tie::MergedInto, &[now.id()])?)
    }

    fn enqueue_repeats(&mut self, entry: &Entry, later: &[Rc<Entry>]) -> Result<()> {
        for new in later {
            if !self.queue.contains_key(&new.order())
                && matches!(self.entries.verdict(entry, new)?, Verdict::Duplicate(_))
            {
                self.queue.insert(new.order(), new.id());
            }
        }
        Ok(())
    }

    /// A dispute is noted on both sides.
    fn tell_disputants(&mut self, was: &Entry, now: &Entry) -> Result<()> {
        let disputants = &now.fact().disputed_with;
        for other in self
            .entries
            .all(&[was.fact().disputed_with.as_slice(), disputants].concat())?
        {
            if other.fact().disputed_with.contains(&now.id()) == disputants.contains(&other.id()) {
                continue;
            }
            let mut next = Entry::clone(&other);
            let ids = &mut next.fact_mut().disputed_with;
            ids.retain(|id| *id != now.id());
            if disputants.contains(&other.id()) {
                ids.push(now.id());
            }
            ids.sort_unstable();
            let replacement = self.replacement_of(other.id())?;
            set_status(&mut next, replacement.as_deref());
            self.save(&other, next)?;
        }
        Ok(())
    }

    fn save(&mut self, was: &Rc<Entry>, now: Entry) -> Result<()> {
        if was.memory() == now.memory() {
            return Ok(());
        }
        if [was.memory().status, now.memory().status].contains(&Status::Replaced) {
            self.sources.extend(now.fact().source());
        }
        self.before.entry(was.id()).or_insert_with(|| was.clone());
        self.entries.save(now)
    }

    fn count_repeats(&mut self) -> Result<()> {
        for entry in self
            .entries
            .all(&Vec::from_iter(std::mem::take(&mut self.originals)))?
        {
            let (repeats, others) = self.entries.db.repeats_of(entry.id(), LISTED_SOURCES)?;
            let mut sources: Vec<Id> = entry.fact().source().into_iter().chain(others).collect();
            sources.dedup();
            sources.truncate(LISTED_SOURCES);
            let mut next = Entry::clone(&entry);
            next.fact_mut().repeats = repeats;
            next.fact_mut().sources = sources;
            next.fact_mut().repeated_at = self.entries.db.last_repeat_of(entry.id())?;
            self.save(&entry, next)?;
        }
        Ok(())
    }

    /// A message that says no more than its facts is outdated from when the last of them was replaced.
    fn mark_sources(&mut self) -> Result<()> {
        let (db, ids) = (
            self.entries.db,
            Vec::from_iter(std::mem::take(&mut self.sources)),
        );
        if ids.is_empty() {
            return Ok(());
        }
        let mut ends = HashMap::<_, Vec<_>>::new();
        let mut statements = HashMap::<_, Vec<_>>::new();
        for entry in self.entries.all(&db.facts_tied_to(Tie::Source, &ids)?)? {
            let end = match entry.memory().status {
                Status::Replaced => entry.memory().valid_to,
                _ => None,
            };
            ends.entry(entry.fact().source()).or_default().push(end);
            statements
                .entry(entry.fact().source())
                .or_default()
                .push(entry.memory().as_said().to_owned());
        }
        for mut item in db.items_with_ids(&ids)? {
            let ends = ends.get(&Some(item.memory.id)).filter(|ends| {
                ends.iter().all(Option::is_some)
                    && item.memory.says_only(&statements[&Some(item.memory.id)])
            });
            let end = ends.and_then(|ends| ends.iter().flatten().max().copied());
            let status = if end.is_some() {
                Status::Replaced
            } else {
                Status::Current
            };
            if item.memory.status != status || item.memory.valid_to != end {
                item.memory.status = status;
                item.memory.valid_to = end;
                db.update_item(&item)?;
            }
        }
        Ok(())
    }

    fn tally(&mut self) -> Result<Learned> {
        let mut tally = Learned::default();
        for now in self
            .entries
            .all(&Vec::from_iter(self.before.keys().copied()))?
        {
            let was = &self.before[&now.id()];
            let became =
                |status| u64::from(now.memory().status == status && was.memory().status != status);
            if now.fact().merged_into.is_some() {
                tally.merged += u64::from(was.fact().merged_into.is_none());
            } else {
                tally.replaced += became(Status::Replaced);
                tally.disputed += became(Status::Disputed);
            }
        }
        Ok(tally)
    }
}

fn set_status(entry: &mut Entry, replacement: Option<&Entry>) {
    let (said, end) = (entry.memory().time, entry.stated_end());
    let (status, valid_to) = match replacement {
        // "I moved last week" ends the old fact last week, though never before it was said.
        Some(by) => (
            Status::Replaced,
            Some(
                by.memory()
                    .valid_from
                    .max(said)
                    .with_offset_minutes(said.offset_minutes()),
            ),
        ),
        None if entry.fact().ended_at.is_some() => (Status::Replaced, end),
        None if entry.analysis.told_as_over => (Status::Past, end),
        None if entry.fact().disputed_with.is_empty() => (Status::Current, end),
        None => (Status::Disputed, end),
    };
    entry.item.memory.status = status;
    entry.item.memory.valid_to = valid_to;
}
