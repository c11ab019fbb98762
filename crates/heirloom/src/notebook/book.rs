//! A notebook's pages, and the state saved by the last sync.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::folder::{Folder, Sheet};
use crate::pages::line::LineKey;
use crate::pages::page::{Page, Section};
use crate::{ErrorCode, Id, Memory, NotebookMode, Result, Time};

pub(super) const SETTINGS: &str = ".notebook.json";
pub(super) const STATE: &str = ".heirloom/state.json";
const MEMORY: &str = "memory.md";
const OPENCLAW_MEMORY: &str = "MEMORY.md";
const OVERFLOW: &str = "overflow.md";

/// What all copies of a notebook share.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct NotebookSettings {
    pub mode: NotebookMode,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

impl NotebookSettings {
    pub fn is_work(&self) -> bool {
        self.mode == NotebookMode::Work
    }

    /// Whether a memory may be written into this notebook.
    pub fn admits(&self, memory: &Memory) -> bool {
        let is_others =
            self.agent.is_some() && memory.agent.is_some() && self.agent != memory.agent;
        let is_passing = memory.thread_only || memory.expires_at.is_some();
        !(is_others || is_passing || self.withholds(memory))
    }

    /// Whether a work notebook must omit this memory, because it is not about the project and was not told to the
    /// notebook.
    pub fn withholds(&self, memory: &Memory) -> bool {
        let is_for_notebook =
            memory.tags.iter().any(|tag| tag == super::NOTEBOOK_TAG) && !memory.is_private();
        self.is_work()
            && !is_for_notebook
            && !super::learn::was_written(memory)
            && memory.shared_text().is_none()
    }
}

/// The base of the three-way merge. It is kept in the folder and out of git, so a new clone starts without one.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SyncState {
    /// Ties this copy to one space of one store.
    pub token: Option<Id>,
    /// False until the first sync has finished.
    #[serde(rename = "is_kept")]
    pub has_synced: bool,
    /// The keys of each file's entries.
    pub listed: BTreeMap<String, BTreeSet<LineKey>>,
    /// Entries that an interrupted sync was removing. Their presence or absence is not taken as a user's edit.
    pub in_flight: BTreeSet<LineKey>,
    /// The concept pages and the diary's days.
    pub pages: BTreeSet<String>,
    pub tiers: BTreeMap<LineKey, Option<Section>>,
    /// When a user last chose each entry's tier.
    pub placed: BTreeMap<LineKey, Time>,
    /// Entries that someone took out of Core.
    pub not_core: BTreeSet<LineKey>,
    /// Current facts that have already been listed in Short-term.
    pub passed: BTreeSet<LineKey>,
    /// The quotes already written to each concept page, so that a deleted one is not added again.
    pub quoted: BTreeMap<String, BTreeSet<String>>,
    /// The number of the last memory that the diary has seen.
    pub diary_through: i64,
    pub slept_at: Option<Time>,
}

pub(super) struct Notebook {
    pub memory: Sheet,
    pub overflow: Sheet,
    pub concepts: Vec<Sheet>,
    pub diary: Vec<Sheet>,
}

impl Notebook {
    pub fn read(folder: &Folder, state: &SyncState) -> Result<Self> {
        let names = folder.list("")?;
        let has = |name: &str| names.iter().any(|(found, _)| found == name);
        let is_openclaw = has(OPENCLAW_MEMORY) && !has(MEMORY);
        let memory_file = if is_openclaw { OPENCLAW_MEMORY } else { MEMORY };
        let mut book = Self {
            memory: folder.sheet(memory_file, Section::TIERS, is_openclaw)?,
            overflow: folder.sheet(OVERFLOW, &[Section::Overflow], false)?,
            concepts: folder.sheets("concepts", Section::OF_CONCEPT)?,
            diary: folder.sheets("events", &[])?,
        };
        for (sheet, names) in [
            (&book.memory, &[MEMORY, OPENCLAW_MEMORY][..]),
            (&book.overflow, &[OVERFLOW][..]),
        ] {
            let had_entries =
                |name: &&str| state.listed.get(*name).is_some_and(|keys| !keys.is_empty());
            if sheet.page.is_blank() && names.iter().any(had_entries) {
                let what = "is empty or missing, so nothing was synced";
                let hint = "put it back, or have `heirloom notebook init` write it again";
                let error = folder.fault(ErrorCode::Conflict, &sheet.path, what);
                return Err(error.with_hint(hint));
            }
        }
        if book.memory.page.is_blank() {
            book.memory.page = Page::new("Memory", Section::TIERS);
        }
        Ok(book)
    }

    /// Refuses an empty page. It points to a crash or a full disk, since pages are normally deleted and not emptied.
    pub fn check_for_emptied_pages(&self, folder: &Folder, state: &SyncState) -> Result<()> {
        let is_emptied =
            |sheet: &&Sheet| sheet.page.is_blank() && state.pages.contains(&sheet.path);
        let Some(sheet) = self.concepts.iter().chain(&self.diary).find(is_emptied) else {
            return Ok(());
        };
        let what = "is empty, so nothing was synced";
        let hint = "put it back, delete it, or have `heirloom notebook init` write it again";
        let error = folder.fault(ErrorCode::Conflict, &sheet.path, what);
        Err(error.with_hint(hint))
    }

    /// Returns the pages that were deleted since the last sync, not counting moves and renames.
    pub fn missing_pages<'a>(&self, state: &'a SyncState) -> Vec<&'a str> {
        let pages = self.pages();
        let name = |path: &str| path.rsplit('/').next().map(str::to_owned);
        let new: Vec<&Sheet> = self
            .concepts
            .iter()
            .filter(|sheet| !state.pages.contains(&sheet.path))
            .collect();
        let is_now = |path: &str, sheet: &Sheet| {
            let had = |key: &str| {
                state
                    .listed
                    .get(path)
                    .is_some_and(|keys| keys.contains(key))
            };
            name(&sheet.path) == name(path) || sheet.page.keys().any(had)
        };
        let gone = state
            .pages
            .iter()
            .filter(|path| !pages.contains(*path))
            .map(String::as_str);
        gone.filter(|path| !new.iter().any(|sheet| is_now(path, sheet)))
            .collect()
    }

    pub fn pages(&self) -> BTreeSet<String> {
        let sheets = self.concepts.iter().chain(&self.diary);
        sheets
            .filter(|sheet| !sheet.page.is_blank())
            .map(|sheet| sheet.path.clone())
            .collect()
    }

    /// All sheets, starting with the tiers.
    pub fn sheets(&self) -> impl Iterator<Item = &Sheet> {
        self.tiers().chain(&self.concepts).chain(&self.diary)
    }

    pub fn sheets_mut(&mut self) -> impl Iterator<Item = &mut Sheet> {
        [&mut self.memory, &mut self.overflow]
            .into_iter()
            .chain(&mut self.concepts)
            .chain(&mut self.diary)
    }

    pub fn tiers(&self) -> impl Iterator<Item = &Sheet> {
        [&self.memory, &self.overflow].into_iter()
    }

    pub fn tier_of_each(&self) -> BTreeMap<LineKey, Option<Section>> {
        let entries = [&self.overflow, &self.memory]
            .into_iter()
            .flat_map(|sheet| sheet.page.entries());
        entries
            .filter_map(|(section, entry)| Some((entry.key()?.to_owned(), section)))
            .collect()
    }

    pub fn listed(&self) -> BTreeMap<String, BTreeSet<LineKey>> {
        let keys = |sheet: &Sheet| BTreeSet::from_iter(sheet.page.keys().map(str::to_owned));
        self.sheets()
            .map(|sheet| (sheet.path.clone(), keys(sheet)))
            .filter(|(_, keys)| !keys.is_empty())
            .collect()
    }
}

/// The list that a file belongs to. A fact has at most one line per list, and the two tier files form one list.
pub(super) fn list_of(path: &str) -> &str {
    if path.contains('/') { path } else { MEMORY }
}
