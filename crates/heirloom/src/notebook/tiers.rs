//! From the store to `memory.md`: which facts have a line, and in which tier.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::book::{Notebook, list_of};
use super::known::{has_faded, uses};
use super::learn::{TEAMMATE, was_written};
use super::sync::SyncRun;
use crate::pages::line::{Entry, LineKey, key_of, plain};
use crate::pages::page::Section::{
    self, Archive, Conscious, Core, Overflow, ShortTerm, Subconscious,
};
use crate::pages::page::{Line, Page};
use crate::{Category, Memory, NotebookPass, Time};

const CORE_SIZE: usize = 20;
const TIER_SIZE: usize = 36;
const HITS_TO_RISE: u32 = 3;
const HITS_FOR_CONSCIOUS: u32 = 10;
/// The extra hits for an emotion that `soul.md` names.
const FAVOUR: u32 = 2;
/// How long a user's choice of tier is protected from fading.
const PLACED_SECONDS: i64 = 30 * 24 * 60 * 60;
const NOT_IN_A_WORD: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'<').add(b'>');

/// The section and weight of each listed fact.
type Places = BTreeMap<LineKey, (Option<Section>, u32)>;

impl SyncRun<'_> {
    /// Removes the entries of outdated facts, and duplicate lines, from every page.
    pub fn drop_outdated(&mut self, book: &mut Notebook) {
        let mut listed: HashSet<LineKey> = book
            .tier_of_each()
            .keys()
            .map(|key| self.known.original(key))
            .collect();
        for (tier, entry) in book.memory.page.entries_mut() {
            let is_high = !matches!(tier, Some(ShortTerm | Archive));
            if is_high
                && self.is_outdated(entry)
                && let Some(successor) = entry.key().and_then(|key| self.known.successor(key))
                && self.settings.admits(successor)
                && listed.insert(key_of(successor.id))
            {
                *entry = self.entry_for(successor);
            }
        }
        let mut seen = HashSet::new();
        for sheet in book.sheets_mut() {
            let list = list_of(&sheet.path).to_owned();
            sheet.page.take_entries(|entry| {
                entry.key().is_some_and(|key| {
                    self.is_outdated(entry)
                        || !seen.insert((list.clone(), key.to_owned(), entry.text()))
                })
            });
        }
    }

    fn is_outdated(&self, entry: &Entry) -> bool {
        // Lines that were written earlier may no longer be allowed in a work notebook.
        let is_withheld = |fact: &Memory| !fact.is_unclassed() && self.settings.withholds(fact);
        let is_over =
            |key: &str| self.known.is_over(key) || self.known.get(key).is_some_and(is_withheld);
        entry.key().is_some_and(is_over) && !self.has_unstored_text(entry)
    }

    /// Whether the line has a private part or a secret. The store has no copy, so only a user or an erasure may remove
    /// it.
    fn has_unstored_text(&self, entry: &Entry) -> bool {
        entry
            .key()
            .and_then(|key| self.known.get(key))
            .is_some_and(|fact| plain(fact.as_said()) != entry.text())
    }

    pub fn arrange_tiers(&mut self, book: &mut Notebook) {
        let is_sleep = self.pass == NotebookPass::Sleep;
        if is_sleep {
            self.merge_repeats(book);
        }
        for (_, entry) in book
            .memory
            .page
            .entries_mut()
            .chain(book.overflow.page.entries_mut())
        {
            self.annotate(entry, is_sleep || !self.settings.is_work());
        }
        let mut places = self.places(book);
        if is_sleep || book.memory.as_read.is_blank() {
            self.review_core(book, &mut places);
        }
        if is_sleep {
            self.promote_and_demote(book, &mut places);
        }
        self.fill_short_term(book, &mut places);
        self.trim(book, &mut places, Conscious, Subconscious);
        self.trim(book, &mut places, Subconscious, Archive);
        let listed = self.originals_in(&places);
        let unlisted = self
            .known
            .originals()
            .filter(|(key, fact)| !listed.contains(*key) && self.settings.admits(fact));
        self.state.passed = unlisted.map(|(key, _)| key.clone()).collect();
    }

    fn entry_for(&self, fact: &Memory) -> Entry {
        let mut entry = Entry::new(fact.as_said());
        entry.set("id", key_of(fact.id));
        self.annotate(&mut entry, true);
        entry
    }

    /// Completes an entry's comment. A work notebook also has what a clone needs to rebuild the fact.
    fn annotate(&self, entry: &mut Entry, recount: bool) {
        let Some(key) = entry.key().map(str::to_owned) else {
            return;
        };
        let Some(fact) = self.known.standing(&key) else {
            return;
        };
        if recount || entry.get("hits").is_none() {
            entry.set("hits", entry.hits().max(uses(fact)));
        }
        if !self.settings.is_work() {
            if entry.emotion().is_none() {
                entry.add_emotion(emotion(fact));
            }
        } else if entry.get("at").is_none() {
            let fact = self.known.get(&key).unwrap_or(fact);
            let second =
                Time::from_unix_micros(fact.time.unix_micros().div_euclid(1_000_000) * 1_000_000);
            entry.set("at", second.with_offset_minutes(fact.time.offset_minutes()));
            if let Some(person) = fact.person().filter(|person| *person != TEAMMATE) {
                entry.set("by", utf8_percent_encode(person, NOT_IN_A_WORD));
            }
            if let Some(old) = self.known.predecessors(&key).last() {
                entry.set("was", old);
            }
        }
    }

    fn weight(&self, entry: &Entry) -> u32 {
        let is_favoured = entry
            .emotion()
            .is_some_and(|emotion| self.favoured.contains(&emotion.to_lowercase()));
        entry
            .hits()
            .saturating_add(if is_favoured { FAVOUR } else { 0 })
    }

    fn places(&self, book: &Notebook) -> Places {
        let entries = book
            .overflow
            .page
            .entries()
            .chain(book.memory.page.entries());
        let standing = entries.filter_map(|(tier, entry)| {
            let key = entry
                .key()
                .filter(|key| self.known.standing(key).is_some())?;
            Some((key.to_owned(), (tier, self.weight(entry))))
        });
        standing.collect()
    }

    fn originals_in(&self, places: &Places) -> HashSet<LineKey> {
        places.keys().map(|key| self.known.original(key)).collect()
    }

    /// Returns the eligible facts that have no line, oldest first.
    fn unlisted(&self, places: &Places) -> Vec<LineKey> {
        let listed = self.originals_in(places);
        let mut facts: Vec<_> = self
            .known
            .originals()
            .filter(|(key, fact)| !listed.contains(*key) && self.settings.admits(fact))
            .collect();
        facts.sort_by_key(|(_, fact)| fact.time.unix_micros());
        facts.into_iter().map(|(key, _)| key.clone()).collect()
    }

    /// Returns the facts that have a line, and then those that could have one.
    fn eligible(&self, places: &Places) -> Vec<LineKey> {
        let listed = places.keys().cloned();
        listed.chain(self.unlisted(places)).collect()
    }

    fn weight_of(&self, key: &str, places: &Places) -> u32 {
        let if_it_had_a_line = || {
            self.known
                .standing(key)
                .map_or(0, |fact| self.weight(&self.entry_for(fact)))
        };
        places
            .get(key)
            .map_or_else(if_it_had_a_line, |(_, weight)| *weight)
    }

    /// Moves or writes a fact's line. Overflow keeps only a work notebook's lines and lines that a user wrote.
    fn place(&self, book: &mut Notebook, places: &mut Places, key: &str, tier: Section) {
        let Some(fact) = self.known.standing(key) else {
            return;
        };
        let entries = match places.remove(key) {
            Some(_) => [&mut book.memory, &mut book.overflow]
                .into_iter()
                .flat_map(|sheet| sheet.page.take_entries(|entry| entry.key() == Some(key)))
                .collect(),
            None => vec![self.entry_for(fact)],
        };
        for mut entry in entries {
            let is_ours = !was_written(fact) && !self.has_unstored_text(&entry);
            if tier == Overflow && is_ours && !self.settings.is_work() {
                continue;
            }
            if tier == Overflow && book.overflow.page.is_blank() {
                book.overflow.page = Page::new("Entries that left Short-term", &[]);
            }
            places.insert(key.to_owned(), (Some(tier), self.weight(&entry)));
            entry.unindent();
            let sheet = if tier == Overflow {
                &mut book.overflow
            } else {
                &mut book.memory
            };
            sheet.page.add(Some(tier), Line::Entry(entry));
        }
    }

    /// Adds new facts at the bottom and evicts from the top. Lines that a user has just added are evicted last.
    fn fill_short_term(&mut self, book: &mut Notebook, places: &mut Places) {
        let mut new = self.unlisted(places);
        new.retain(|key| self.settings.is_work() || !self.state.passed.contains(key));
        let (faded, new): (Vec<_>, Vec<_>) = new
            .into_iter()
            .partition(|key| self.known.standing(key).is_some_and(has_faded));
        for key in &faded {
            self.place(book, places, key, Overflow);
        }
        let (old, just_put): (Vec<_>, Vec<_>) = keys_in(book, places, ShortTerm)
            .into_iter()
            .partition(|key| self.state.tiers.get(key) == Some(&Some(ShortTerm)));
        let queue = [old, new, just_put].concat();
        let (leaving, staying) = queue.split_at(queue.len().saturating_sub(TIER_SIZE));
        for key in leaving {
            let rises = self.weight_of(key, places) >= HITS_TO_RISE;
            self.report.promoted += u64::from(rises);
            let tier = if rises { Subconscious } else { Overflow };
            self.place(book, places, key, tier);
        }
        for key in staying {
            if !places.contains_key(key) {
                self.place(book, places, key, ShortTerm);
            }
        }
    }

    /// Among duplicates, keeps the line in the highest tier. Ties go by key, so that all clones keep the same one.
    fn merge_repeats(&mut self, book: &mut Notebook) {
        let mut lines: Vec<_> = self.places(book).into_iter().collect();
        lines.sort_by_key(|(_, (tier, _))| tier.map(|tier| tier as u8));
        let mut originals = HashSet::new();
        let repeats: HashSet<LineKey> = lines
            .into_iter()
            .map(|(key, _)| key)
            .filter(|key| !originals.insert(self.known.original(key)))
            .collect();
        for sheet in [&mut book.memory, &mut book.overflow] {
            let goes = |entry: &Entry| {
                entry.key().is_some_and(|key| repeats.contains(key))
                    && !self.has_unstored_text(entry)
            };
            let merged = sheet.page.take_entries(goes).len();
            self.report.merged += merged as u64;
        }
    }

    /// Fills Core with the profile's lasting facts, in the profile's order, up to its capacity.
    fn review_core(&mut self, book: &mut Notebook, places: &mut Places) {
        let mut keys = self.eligible(places);
        keys.retain(|key| {
            !self.state.not_core.contains(key)
                || self.known.standing(key).is_some_and(|fact| fact.pinned)
        });
        let lasting = crate::profile::lasting(
            keys.iter()
                .filter_map(|key| Some((key, self.known.standing(key)?))),
        );
        let mut core = keys_in(book, places, Core);
        let is_unfounded = |key: &mut LineKey| {
            !lasting.contains(&&*key) && !self.known.standing(key).is_some_and(|fact| fact.pinned)
        };
        let unfounded: Vec<LineKey> = core.extract_if(.., is_unfounded).collect();
        for key in unfounded {
            self.report.demoted += 1;
            self.place(book, places, &key, Conscious);
        }
        let room = CORE_SIZE.saturating_sub(core.len());
        for key in lasting
            .into_iter()
            .filter(|key| !core.contains(key))
            .take(room)
        {
            self.report.promoted += 1;
            self.place(book, places, key, Core);
        }
        if core.len() > CORE_SIZE {
            self.report.warnings.push(format!(
                "Core has {} entries, and is meant for about {CORE_SIZE}",
                core.len()
            ));
        }
    }

    /// Only new use promotes an entry, so that two clones do not undo each other's changes.
    fn promote_and_demote(&mut self, book: &mut Notebook, places: &mut Places) {
        let recently = self.space.now().plus_seconds(-PLACED_SECONDS);
        self.state.placed.retain(|_, at| *at > recently);
        for key in self.eligible(places) {
            let Some(fact) = self.known.standing(&key) else {
                continue;
            };
            let Some(tier) = places.get(&key).map_or(Some(Overflow), |(tier, _)| *tier) else {
                continue;
            };
            let last_use = fact
                .last_recalled_at
                .max(fact.fact.as_ref().and_then(|fact| fact.repeated_at));
            let weight = if last_use > self.state.slept_at {
                self.weight_of(&key, places)
            } else {
                0
            };
            let sinks = !self.state.placed.contains_key(&key);
            let target = match (tier, has_faded(fact)) {
                (Conscious | Subconscious, true) if sinks => Archive,
                (ShortTerm, true) if sinks => Overflow,
                (Core | Conscious, _) | (_, true) => continue,
                _ if weight >= HITS_FOR_CONSCIOUS => Conscious,
                (Archive | Overflow, _) if weight >= HITS_TO_RISE => Subconscious,
                _ => continue,
            };
            let rises = matches!(target, Conscious | Subconscious);
            self.report.promoted += u64::from(rises);
            self.report.demoted += u64::from(!rises);
            self.place(book, places, &key, target);
        }
    }

    /// Evicts the entries with the fewest hits first, and the lines that a user has just added last.
    fn trim(&mut self, book: &mut Notebook, places: &mut Places, tier: Section, below: Section) {
        let mut keys = keys_in(book, places, tier);
        keys.reverse();
        let just_put = |key: &LineKey| {
            self.state.placed.contains_key(key) && self.state.tiers.get(key) != Some(&Some(tier))
        };
        keys.sort_by_key(|key| Reverse((just_put(key), self.weight_of(key, places))));
        for key in keys.iter().skip(TIER_SIZE) {
            self.report.demoted += 1;
            self.place(book, places, key, below);
        }
    }
}

/// Returns a tier's keys, from top to bottom.
fn keys_in(book: &Notebook, places: &Places, tier: Section) -> Vec<LineKey> {
    let mut seen = BTreeSet::new();
    let is_there = |key: &&str| places.get(*key).is_some_and(|(own, _)| *own == Some(tier));
    book.memory
        .page
        .keys()
        .filter(is_there)
        .filter(|key| seen.insert(*key))
        .map(str::to_owned)
        .collect()
}

/// The fact's emotion, or a default for its category.
fn emotion(memory: &Memory) -> &str {
    let Some(fact) = &memory.fact else {
        return "calm";
    };
    match (&fact.emotion, fact.category) {
        (Some(felt), _) if crate::model::EMOTIONS.contains(&felt.name.as_str()) => &felt.name,
        (_, Category::Health) => "warning",
        (_, Category::Instruction | Category::Decision | Category::Plan) => "focus",
        _ => "calm",
    }
}
