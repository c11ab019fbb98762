//! One sync: reads the files, updates the store from them, and then updates the files from the store.

use std::collections::HashSet;

use super::book::{Notebook, NotebookSettings, STATE, SyncState};
use super::folder::Folder;
use super::known::StoredFacts;
use super::{NotebookPass, NotebookReport, inbox};
use crate::{ErrorCode, Result, Space, limits};

/// How many times a sync is attempted if files keep changing during it.
const ATTEMPTS: usize = 3;

/// The inputs and the state of one attempt at a sync.
pub(super) struct SyncRun<'a> {
    pub space: &'a Space,
    pub folder: &'a Folder,
    pub settings: &'a NotebookSettings,
    pub pass: NotebookPass,
    pub state: SyncState,
    pub known: StoredFacts,
    /// The emotions that `soul.md` names.
    pub favoured: HashSet<String>,
    pub report: &'a mut NotebookReport,
}

/// The caller holds the folder's lock, and has made sure that its state is this space's.
pub(super) fn sync(
    space: &Space,
    folder: &Folder,
    settings: &NotebookSettings,
    pass: NotebookPass,
) -> Result<NotebookReport> {
    let mut report = NotebookReport {
        folder: folder.name(),
        space: space.name().into(),
        ..NotebookReport::default()
    };
    if pass != NotebookPass::Quick {
        inbox::process(space, folder, "inbox", &mut report)?;
        space.extract_all()?;
    }
    for _ in 0..ATTEMPTS {
        let state: SyncState = folder.json(STATE)?.unwrap_or_default();
        let book = Notebook::read(folder, &state)?;
        book.check_for_emptied_pages(folder, &state)?;
        // In a work notebook, pages come and go with every pull.
        let warning = if settings.is_work() {
            None
        } else {
            missing(&book.missing_pages(&state))
        };
        let run = SyncRun {
            space,
            folder,
            settings,
            pass,
            state,
            known: StoredFacts::read(space)?,
            favoured: favoured(folder, settings),
            report: &mut report,
        };
        if run.merge(book)? {
            report.warnings.extend(warning);
            if pass != NotebookPass::Quick {
                space.index_folder(&folder.root, |_, _| ())?;
            }
            return Ok(report);
        }
    }
    Err(folder
        .fault(ErrorCode::Busy, "", "keeps changing, and was left as it is")
        .with_hint("sync again"))
}

fn missing(pages: &[&str]) -> Option<String> {
    let which = match pages {
        [] => return None,
        [only] => format!("{only} was"),
        [first, more @ ..] => format!("{first} and {} more were", more.len()),
    };
    Some(format!(
        "{which} missing; nothing was forgotten, and `heirloom notebook init` writes the diary again"
    ))
}

/// Engram keeps `soul.md` beside the notebook, and OpenClaw in it.
fn favoured(folder: &Folder, settings: &NotebookSettings) -> HashSet<String> {
    let places = folder
        .root
        .ancestors()
        .take(2)
        .flat_map(|place| [place.join("soul.md"), place.join("SOUL.md")]);
    let soul = places
        .filter(|path| !settings.is_work() && path.is_file())
        .find_map(|path| std::fs::read(path).ok());
    let soul = soul
        .and_then(|bytes| crate::folders::decode(&bytes).ok())
        .unwrap_or_default()
        .to_lowercase();
    let is_emotion = |word: &&str| crate::model::EMOTIONS.contains(word);
    soul.split(|char: char| !char.is_alphabetic())
        .filter(is_emotion)
        .map(str::to_owned)
        .collect()
}

impl SyncRun<'_> {
    /// Returns false if a file changed during the merge. Changes already made to the store are kept.
    fn merge(mut self, mut book: Notebook) -> Result<bool> {
        let mut before = self.state.clone();
        self.learn(&mut book)?;
        while self
            .space
            .change(|db| crate::graph::link(db, limits::PAGE))?
            .is_some()
        {}
        let on_disk = book.listed();
        self.drop_outdated(&mut book);
        self.arrange_tiers(&mut book);
        self.write_concepts(&mut book)?;
        self.write_diary(&mut book)?;

        // If the sync is interrupted, the lines that it removed must not be mistaken for a user's edits.
        let listed = book.listed();
        for (path, keys) in on_disk {
            let has_left = |key: &String| !listed.get(&path).is_some_and(|now| now.contains(key));
            before.in_flight.extend(keys.into_iter().filter(has_left));
        }
        self.folder.write_json(STATE, &before)?;
        // A line is written to its new file before it leaves the old one.
        let sheets = [&book.overflow, &book.memory]
            .into_iter()
            .chain(&book.concepts)
            .chain(&book.diary);
        for sheet in sheets.filter(|sheet| sheet.is_changed()) {
            if !self.folder.save(sheet)? {
                return Ok(false);
            }
            self.report.written.push(sheet.path.clone());
        }

        let tiers = book.tier_of_each();
        self.state.placed.retain(|key, _| tiers.contains_key(key));
        self.state
            .not_core
            .retain(|key| self.known.standing(key).is_some());
        let slept_at = if self.pass == NotebookPass::Sleep {
            Some(self.space.now())
        } else {
            self.state.slept_at
        };
        let pages = book.pages();
        let state = SyncState {
            has_synced: true,
            listed,
            pages,
            in_flight: Default::default(),
            tiers,
            slept_at,
            ..self.state
        };
        self.folder.write_json(STATE, &state)?;
        Ok(true)
    }
}
