//! The notebook: a folder of Markdown that people read and edit, synced with a space.
//!
//! A sync is a three-way merge of the files, the store, and the keys that each file had after the last sync. Facts
//! never change, so a line that differs from its fact was reworded. A key that has disappeared was removed.
//!
//! Notebooks are not in `operations` or in exports, so no request to a server can name a folder.

mod book;
mod concepts;
mod diary;
mod folder;
pub(crate) mod fuzzing;
mod inbox;
mod known;
mod learn;
mod names;
mod speakers;
mod sync;
mod tiers;

use std::path::{Path, PathBuf};

use book::{NotebookSettings, SETTINGS, STATE, SyncState};
use folder::Folder;
use serde::{Deserialize, Serialize};

use crate::{Engine, Error, ErrorCode, Id, NotebookMode, Result, Space, limits};

use crate::store::NotebookRow;

/// The tag of a fact that was told to a notebook. A work notebook shows it unless it is private.
pub const NOTEBOOK_TAG: &str = "notebook";

/// The default name of the personal space.
const PERSONAL_SPACE: &str = "default";

/// How much a sync does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NotebookPass {
    /// Only the pages, for a caller with a deadline.
    Quick,
    /// The pages and the inbox. Whatever else the folder holds is indexed.
    Full,
    /// As `Full`, and accepts the removal of most entries as intended.
    Forced,
    /// As `Full`, and also promotes, demotes, merges, reviews Core and reports on the concept pages.
    Sleep,
}

/// What a sync did. Paths are from the notebook's folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NotebookReport {
    /// The notebook.
    pub folder: String,
    /// The space that it is in step with.
    pub space: String,
    /// How many lines became facts, or brought one back.
    pub added: u64,
    /// How many lines replaced their facts.
    pub reworded: u64,
    /// How many lines someone had moved to another tier.
    pub moved: u64,
    /// How many facts were forgotten because their lines were removed.
    pub forgotten: u64,
    /// How many entries moved to a higher tier.
    pub promoted: u64,
    /// How many entries moved to a lower tier.
    pub demoted: u64,
    /// How many entries were removed because they repeated another.
    pub merged: u64,
    /// The files that were learned from the inbox.
    pub processed: Vec<String>,
    /// The files that were changed.
    pub written: Vec<String>,
    /// Concept pages whose facts have all faded.
    pub stale: Vec<String>,
    /// Concept pages with no fact, to which no other links.
    pub orphaned: Vec<String>,
    /// Concept pages that are about the same thing as another.
    pub doubled: Vec<String>,
    /// What could not be done, and why.
    pub warnings: Vec<String>,
}

impl NotebookMode {
    /// The mode of the notebook in a folder, if there is one.
    pub fn of_folder(folder: &Path) -> Result<Option<Self>> {
        let Ok(folder) = Folder::at(folder) else {
            return Ok(None);
        };
        Ok(folder
            .json::<NotebookSettings>(SETTINGS)?
            .map(|settings| settings.mode))
    }
}

impl Engine {
    /// The space that the notebook in a folder is kept in step with, if it is one of this store's.
    pub fn space_of_notebook(&self, folder: &Path) -> Result<Option<Space>> {
        let state = Folder::at(folder)
            .and_then(|folder| folder.json::<SyncState>(STATE))
            .ok()
            .flatten();
        let Some(token) = state.and_then(|state| state.token) else {
            return Ok(None);
        };
        let name = self
            .space(PERSONAL_SPACE)?
            .store()
            .read(|db| db.space_of_notebook(token))?;
        name.map(|name| self.space(&name)).transpose()
    }
}

impl Space {
    /// Makes a folder this space's notebook, with all that is in it, and syncs it. It forgets nothing: on a notebook
    /// that has lost lines or files, it writes them again.
    ///
    /// A personal notebook with an `agent` leaves out what was said to other agents.
    pub fn init_notebook(
        &self,
        folder: &Path,
        mode: NotebookMode,
        agent: Option<&str>,
    ) -> Result<NotebookReport> {
        limits::name("agent", agent)?;
        if mode == NotebookMode::Work && agent.is_some() {
            return Err(Error::invalid("agent", "is only for a personal notebook"));
        }
        self.check_mode(mode)?;
        std::fs::create_dir_all(folder).map_err(|cause| {
            Error::new(
                ErrorCode::Io,
                format!("cannot make {}: {cause}", folder.display()),
            )
        })?;
        let folder = Folder::at(folder)?;
        let _lock = folder.lock()?;
        let old: Option<NotebookSettings> = folder.json(SETTINGS)?;
        if let Some(old) = old.as_ref().filter(|old| old.mode != mode) {
            let what = format!("is a {} notebook", old.mode);
            let fault = folder.fault(ErrorCode::Conflict, "", what);
            return Err(fault.with_hint("a notebook keeps its mode, so use another folder"));
        }
        let settings = NotebookSettings {
            mode,
            agent: agent.map(Into::into).or(old.and_then(|old| old.agent)),
        };
        folder.write_json(SETTINGS, &settings)?;
        folder.ensure_line(".foldignore", "inbox/")?;
        if settings.is_work() {
            folder.ensure_line(".gitignore", "/inbox/")?;
            for pages in [
                "/memory.md",
                "/overflow.md",
                "/concepts/**/*.md",
                "/events/**/*.md",
            ] {
                folder.ensure_line(".gitattributes", &format!("{pages} merge=union"))?;
            }
        }
        self.adopt(&folder, mode)?;
        sync::sync(self, &folder, &settings, NotebookPass::Full)
    }

    /// Applies a notebook's edits to the space, and the space's changes to the notebook. This also sets up a fresh
    /// clone of a work notebook. Call [`Space::work`] afterwards to embed the new memories.
    pub fn sync_notebook(&self, folder: &Path, pass: NotebookPass) -> Result<NotebookReport> {
        let folder = Folder::at(folder)?;
        let settings: NotebookSettings = folder.json(SETTINGS)?.ok_or_else(|| {
            folder
                .fault(ErrorCode::NotFound, "", "is not a notebook")
                .with_hint("run `heirloom notebook init` on it")
        })?;
        self.check_mode(settings.mode)?;
        let _lock = folder.lock()?;
        let token = folder
            .json::<SyncState>(STATE)?
            .and_then(|state| state.token);
        let rows = self.read(|db| db.notebooks())?;
        match rows.into_iter().find(|row| Some(row.token) == token) {
            Some(row) if row.path == folder.name() => {}
            Some(row) => self.write(|db| {
                db.save_notebook(&NotebookRow {
                    path: folder.name(),
                    ..row
                })
            })?,
            None if token.is_none() && settings.is_work() => self.adopt(&folder, settings.mode)?,
            None => {
                let what = format!("is not a notebook of space `{}` in this store", self.name());
                let fault = folder.fault(ErrorCode::Conflict, "", what);
                return Err(fault.with_hint(
                    "name its space, or attach it to this one with `heirloom notebook init`",
                ));
            }
        }
        sync::sync(self, &folder, &settings, pass)
    }

    /// Syncs each notebook that the space knows. One that fails does not stop the others.
    pub fn sync_notebooks(&self, pass: NotebookPass) -> Result<Vec<Result<NotebookReport>>> {
        Ok(self
            .notebooks()?
            .iter()
            .map(|folder| self.sync_notebook(folder, pass))
            .collect())
    }

    /// The folders of the notebooks that the space knows.
    pub fn notebooks(&self) -> Result<Vec<PathBuf>> {
        let mut folders: Vec<PathBuf> = self
            .read(|db| db.notebooks())?
            .into_iter()
            .map(|row| row.path.into())
            .collect();
        folders.sort();
        folders.dedup();
        Ok(folders)
    }

    /// Stops syncing a notebook, whose folder need not exist. Its files and facts stay. Returns false if it was not
    /// registered.
    pub fn remove_notebook(&self, folder: &Path) -> Result<bool> {
        let root = folder
            .canonicalize()
            .or_else(|_| std::path::absolute(folder))?;
        self.change(|db| db.delete_notebook(&root.to_string_lossy()))
    }

    /// Starts with an empty sync state, so that no line counts as removed.
    fn adopt(&self, folder: &Folder, mode: NotebookMode) -> Result<()> {
        std::fs::create_dir_all(folder.path("inbox")?)?;
        let mut random = [0; 16];
        getrandom::fill(&mut random)
            .map_err(|cause| Error::new(ErrorCode::Internal, cause.to_string()))?;
        let token = Id::derive(&[&format!("{random:?}")]);
        self.write(|db| {
            db.save_notebook(&NotebookRow {
                token,
                path: folder.name(),
                mode,
            })
        })?;
        let state = SyncState {
            token: Some(token),
            ..SyncState::default()
        };
        folder.write_json(STATE, &state)
    }

    /// A space cannot have both a personal and a work notebook.
    fn check_mode(&self, mode: NotebookMode) -> Result<()> {
        let other = self
            .read(|db| db.notebooks())?
            .into_iter()
            .find(|row| row.mode != mode);
        let reason = match other {
            Some(other) => format!("has the {} notebook {}", other.mode, other.path),
            None if mode == NotebookMode::Work && is_personal(self.name()) => {
                "is personal".to_owned()
            }
            None => return Ok(()),
        };
        let message = format!(
            "space `{}` {reason}, so it cannot have a {mode} notebook",
            self.name()
        );
        Err(Error::new(ErrorCode::Conflict, message).with_hint("choose another space with --space"))
    }
}

/// Among OpenClaw's spaces, all but a group's are personal.
fn is_personal(space: &str) -> bool {
    let chat = space
        .strip_prefix("openclaw:")
        .map(|rest| rest.split_once(':').map_or("", |(_, chat)| chat));
    space == PERSONAL_SPACE || chat.is_some_and(|chat| !chat.starts_with("group:"))
}
