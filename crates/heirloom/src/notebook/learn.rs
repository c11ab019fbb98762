//! Applies edits in the files to the store: lines added, reworded, moved and removed since the last sync.
//!
//! Every step is idempotent, so a sync can be interrupted anywhere.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use percent_encoding::percent_decode_str;

use super::book::{Notebook, list_of};
use super::known::{StoredFacts, says, stored};
use super::sync::SyncRun;
use crate::facts;
use crate::model::Ruling;
use crate::pages::line::{Entry, LineKey, id_of, key_of, plain};
use crate::pages::page::Section;
use crate::store::SpaceDb;
use crate::{
    Decision, ErrorCode, Id, Memory, NotebookPass, Origin, Remember, Result, Selection, Settle,
};

const SOURCE: &str = "notebook";
/// Who "I" is in a line that came through git without a name.
pub(super) const TEAMMATE: &str = "teammate";
/// Losing more entries than this, and more than half, looks like an accident.
const MANY_REMOVALS: usize = 20;
/// Undoing one replacement can trigger another, so this bounds the loop.
const MOST_ROUNDS: usize = 100;
const MOST_HITS: u32 = 1_000;

/// Whether the fact began as a line in a notebook.
pub(super) fn was_written(memory: &Memory) -> bool {
    memory.source.as_deref() == Some(SOURCE)
}

/// A fact to be stored for a new or reworded line.
struct NewFact {
    memory: Memory,
    replaces: Option<Id>,
    /// It came with a key, from another copy of the notebook.
    is_copy: bool,
}

impl SyncRun<'_> {
    pub fn learn(&mut self, book: &mut Notebook) -> Result<()> {
        let drafts = self.drafts(book)?;
        if !drafts.is_empty() {
            for draft in &drafts {
                match draft.replaces {
                    Some(_) => self.report.reworded += 1,
                    None => self.report.added += 1,
                }
            }
            self.space.write(|db| self.store(db, drafts))?;
            self.known = StoredFacts::read(self.space)?;
        }
        self.restore_returned(book)?;
        self.forget_removed(book)?;
        self.follow_moves(book)
    }

    /// Finds the new and reworded entries, and gives each the key of its new fact.
    fn drafts(&self, book: &mut Notebook) -> Result<Vec<NewFact>> {
        let unchanged = self.unchanged_lines(book);
        let mut by_text: HashMap<String, LineKey> = self
            .known
            .originals()
            .map(|(key, fact)| (plain(fact.as_said()), key.clone()))
            .collect();
        let mut drafts = Vec::new();
        let mut copies = HashMap::<LineKey, String>::new();
        let speaker = self.only_speaker()?;
        for sheet in book.sheets_mut() {
            let list = list_of(&sheet.path).to_owned();
            for (_, entry) in sheet.page.entries_mut() {
                let key = entry.key().map(str::to_owned);
                let text = entry.text();
                let old = key.as_ref().and_then(|key| self.known.get(key));
                let is_settled = |key: &LineKey| {
                    self.known.erased.contains(key) || copies.get(key) == Some(&text)
                };
                if key.as_ref().is_some_and(is_settled) || old.is_some_and(|old| says(old, &text)) {
                    continue;
                }
                if let Some(key) = key
                    .clone()
                    .filter(|key| old.is_none() && !copies.contains_key(key))
                {
                    if let Some(draft) = self.copy(entry, &key) {
                        by_text.entry(stored(&text)).or_insert_with(|| key.clone());
                        copies.insert(key, text);
                        drafts.push(draft);
                    }
                    continue;
                }
                // If the line was copied and then changed, the original fact is not replaced.
                let replaced = key.filter(|key| {
                    old.is_some() && !unchanged.contains(&(list.clone(), key.clone()))
                });
                let replaced = replaced.and_then(|key| self.known.get(&self.known.original(&key)));
                let key = match by_text.get(&stored(&text)) {
                    Some(key) => key.clone(),
                    None => {
                        let Some(draft) = self.written(entry, replaced, &speaker, drafts.len())
                        else {
                            continue;
                        };
                        let key = key_of(draft.memory.id);
                        by_text.insert(stored(&text), key.clone());
                        drafts.push(draft);
                        key
                    }
                };
                entry.unlink();
                entry.set("id", key);
            }
        }
        Ok(drafts)
    }

    fn unchanged_lines(&self, book: &Notebook) -> HashSet<(String, LineKey)> {
        let lines = book
            .sheets()
            .flat_map(|sheet| sheet.page.entries().map(move |(_, entry)| (sheet, entry)));
        let unchanged = lines.filter_map(|(sheet, entry)| {
            let key = entry.key()?;
            says(self.known.get(key)?, &entry.text())
                .then(|| (list_of(&sheet.path).to_owned(), key.to_owned()))
        });
        unchanged.collect()
    }

    /// In a personal notebook "I" is whoever the profile is about.
    fn only_speaker(&self) -> Result<Option<String>> {
        let mut people = self.space.read(|db| db.people(2))?;
        Ok(people
            .pop()
            .filter(|only| people.is_empty() && !only.is_empty() && !self.settings.is_work()))
    }

    /// Returns `None` for a line that cannot be stored, such as one that is entirely private.
    fn fact(&self, entry: &Entry, request: Remember, id: Id) -> Option<Memory> {
        let memory = self
            .space
            .told(&Remember {
                text: entry.text(),
                ..request
            })
            .ok()?;
        Some(Memory {
            id,
            source: Some(SOURCE.into()),
            recalls: entry.hits().min(MOST_HITS),
            ..memory
        })
    }

    fn written(
        &self,
        entry: &Entry,
        old: Option<&Memory>,
        speaker: &Option<String>,
        place: usize,
    ) -> Option<NewFact> {
        let now = self.space.now();
        let request = match old.cloned() {
            Some(Memory {
                time,
                pinned,
                speaker,
                agent,
                tags,
                metadata,
                ..
            }) => Remember {
                at: Some(now.max(time)),
                pin: pinned,
                speaker,
                agent,
                tags,
                metadata,
                ..Remember::default()
            },
            None => Remember {
                speaker: speaker.clone(),
                agent: self.settings.agent.clone(),
                ..Remember::default()
            },
        };
        // The id is not derived from the text, because ids remain after erasure.
        let count = self.known.order.len() + self.known.erased.len() + place;
        let id = Id::derive(&[SOURCE, &format!("{:?} {now} {count}", self.state.token)]);
        Some(NewFact {
            memory: self.fact(entry, request, id)?,
            replaces: old.map(|old| old.id),
            is_copy: false,
        })
    }

    fn copy(&self, entry: &Entry, key: &str) -> Option<NewFact> {
        let old = entry
            .get("was")
            .and_then(|was| self.known.get(&self.known.original(was)));
        let at = entry
            .get("at")
            .and_then(|at| at.parse().ok())
            .unwrap_or(self.space.now());
        let named = entry
            .get("by")
            .map(|by| percent_decode_str(by).decode_utf8_lossy().into_owned());
        let is_teammates = self.settings.is_work() && speaks_of_self(&entry.text());
        let request = Remember {
            at: Some(old.map_or(at, |old| old.time.max(at))),
            speaker: named.or(is_teammates.then(|| TEAMMATE.into())),
            ..Remember::default()
        };
        Some(NewFact {
            memory: self.fact(entry, request, id_of(key)?)?,
            replaces: old.map(|old| old.id),
            is_copy: true,
        })
    }

    fn store(&self, db: SpaceDb<'_>, drafts: Vec<NewFact>) -> Result<()> {
        let is_copy: HashMap<Id, bool> = drafts
            .iter()
            .map(|draft| (draft.memory.id, draft.is_copy))
            .collect();
        let ids: Vec<Id> = drafts.iter().map(|draft| draft.memory.id).collect();
        let changes: Vec<(Id, Id)> = drafts
            .iter()
            .filter_map(|draft| Some((draft.replaces?, draft.memory.id)))
            .collect();
        let stated = drafts.into_iter().map(|NewFact { mut memory, .. }| {
            let statement = facts::interpret(&memory);
            memory.state(&statement, Origin::Told, None);
            (memory, statement)
        });
        self.space.insert_facts(db, stated.collect())?;
        for (old, new) in changes {
            self.space.rule(db, old, new, Ruling::LaterReplaces)?;
        }
        // Lines that arrive together must not replace each other, and a newly written line must stay current.
        for _ in 0..MOST_ROUNDS {
            let replaced = db.items_with_ids(&ids)?.into_iter().filter_map(|item| {
                let id = item.memory.id;
                let by = item.memory.fact?.replaced_by?;
                (!is_copy[&id] || is_copy.contains_key(&by)).then_some((id, by))
            });
            let pairs: Vec<(Id, Id)> = replaced.collect();
            if pairs.is_empty() {
                break;
            }
            for (one, other) in pairs {
                self.space.rule(db, one, other, Ruling::BothHold)?;
            }
        }
        Ok(())
    }

    /// Putting a line back, by an editor's undo or by git, undoes its removal.
    fn restore_returned(&mut self, book: &Notebook) -> Result<()> {
        let was_listed = |key: &str| self.state.listed.values().any(|keys| keys.contains(key));
        let returned = book
            .tiers()
            .flat_map(|sheet| sheet.page.keys())
            .filter(|key| {
                self.state.has_synced
                    && self.known.forgotten.contains(*key)
                    && !self.state.in_flight.contains(*key)
                    && !was_listed(key)
            });
        let ids: Vec<Id> = returned
            .filter_map(|key| Some(self.known.get(key)?.id))
            .collect();
        if !ids.is_empty() {
            self.report.added += ids.len() as u64;
            self.space.restore_in_store(&Selection::ids(ids))?;
            self.known = StoredFacts::read(self.space)?;
        }
        Ok(())
    }

    fn forget_removed(&mut self, book: &Notebook) -> Result<()> {
        let removed = self.removed(book);
        let listed: HashSet<&LineKey> = self.state.listed.values().flatten().collect();
        let listed = listed.len();
        if removed.len() > MANY_REMOVALS.max(listed / 2) && self.pass != NotebookPass::Forced {
            let what = format!(
                "has lost {} of its {listed} entries, so nothing was forgotten",
                removed.len()
            );
            let fault = self.folder.fault(ErrorCode::Conflict, "", what);
            return Err(fault.with_hint(
                "if you intended that, sync with --force; `heirloom notebook init` writes them again",
            ));
        }
        if removed.is_empty() {
            return Ok(());
        }
        self.report.forgotten += removed.len() as u64;
        let ids: Vec<Id> = removed
            .iter()
            .filter_map(|key| Some(self.known.get(key)?.id))
            .collect();
        for ids in ids.chunks(crate::limits::BATCH) {
            self.space.forget_in_store(&Selection::ids(ids))?;
        }
        // A fact that a removed line had replaced stays replaced, unless its own line is back.
        let present: HashSet<&str> = book.sheets().flat_map(|sheet| sheet.page.keys()).collect();
        for key in &removed {
            let mut waiting = vec![key];
            while let Some(key) = waiting.pop() {
                for old in self.known.predecessors(key) {
                    match self.known.get(old) {
                        Some(fact) if present.contains(old.as_str()) => {
                            drop(self.space.settle(&Settle::new(fact.id, Decision::Keep))?)
                        }
                        _ => waiting.push(old),
                    }
                }
            }
        }
        self.known = StoredFacts::read(self.space)?;
        Ok(())
    }

    /// Returns the current facts whose lines were removed from one list and not added to another. Deleted pages do not
    /// count.
    fn removed(&self, book: &Notebook) -> BTreeSet<LineKey> {
        let mut before = BTreeMap::<&str, HashSet<LineKey>>::new();
        let mut now = BTreeMap::<&str, HashSet<LineKey>>::new();
        for (path, keys) in &self.state.listed {
            let keys = keys.iter().filter(|key| {
                !self.state.in_flight.contains(*key) && self.known.standing(key).is_some()
            });
            before
                .entry(list_of(path))
                .or_default()
                .extend(keys.map(|key| self.known.original(key)));
        }
        for sheet in book.sheets().filter(|sheet| !sheet.page.is_blank()) {
            now.entry(list_of(&sheet.path))
                .or_default()
                .extend(sheet.page.keys().map(|key| self.known.original(key)));
        }
        let has_arrived = |key: &LineKey| {
            now.iter().any(|(list, keys)| {
                keys.contains(key) && !before.get(list).is_some_and(|old| old.contains(key))
            })
        };
        let gone = now
            .iter()
            .filter_map(|(list, keys)| Some(before.get(list)?.difference(keys)))
            .flatten();
        gone.filter(|key| !has_arrived(key)).cloned().collect()
    }

    /// Moving a line into Core pins its fact, and moving it out unpins it.
    fn follow_moves(&mut self, book: &Notebook) -> Result<()> {
        let mut pins = Vec::new();
        let mut unpins = Vec::new();
        let now = self.space.now();
        for (key, tier) in book.tier_of_each() {
            let before = self.state.tiers.get(&key).copied();
            let is_core = tier == Some(Section::Core);
            let standing = self.known.standing(&key);
            let fact = match (standing, self.known.successor(&key)) {
                (Some(fact), _) => fact,
                (None, Some(successor)) if is_core => successor,
                _ => continue,
            };
            if before == Some(tier) && standing.is_some() {
                continue;
            }
            self.report.moved += u64::from(before.is_some_and(|before| before != tier));
            if is_core {
                self.state.not_core.remove(&key);
                let is_enduring = fact.fact.as_ref().is_some_and(|fact| fact.enduring);
                if !fact.pinned && !is_enduring {
                    pins.push(fact.id);
                }
            } else if before == Some(Some(Section::Core)) {
                self.state.not_core.insert(key.clone());
                if fact.pinned {
                    unpins.push(fact.id);
                }
            }
            self.state.placed.insert(key, now);
        }
        for ids in pins.chunks(crate::limits::BATCH) {
            self.space.pin(&Selection::ids(ids))?;
        }
        for ids in unpins.chunks(crate::limits::BATCH) {
            self.space.unpin(&Selection::ids(ids))?;
        }
        if !pins.is_empty() || !unpins.is_empty() {
            self.known = StoredFacts::read(self.space)?;
        }
        Ok(())
    }
}

fn speaks_of_self(text: &str) -> bool {
    let mut words = text.split(|char: char| !char.is_alphanumeric() && char != '/');
    words.any(|word| ["I", "my", "My", "me", "mine"].contains(&word))
        || text.replace("我们", "").contains('我')
}
