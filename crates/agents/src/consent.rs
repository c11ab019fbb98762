//! When and where nothing is captured. Hooks obey it, and so do imports of transcripts.

use std::path::{Path, PathBuf};

use heirloom::{Error, ErrorCode, Result, Time};
use serde::{Deserialize, Serialize};

use crate::project::{Registry, real_path};
use crate::{Project, files, now};

/// How far below an excluded folder its repositories are looked for.
const SEARCHED_LEVELS: usize = 3;

/// Pauses and excluded folders. They are stored apart from the settings, so that they apply even if those are broken.
#[derive(Default, Serialize, Deserialize)]
pub struct Consent {
    /// Real paths.
    pub excluded: Vec<PathBuf>,
    /// Past pauses are kept, so that a later import of the host's transcripts skips them.
    pauses: Vec<Pause>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pause {
    pub from: Time,
    pub until: Option<Time>,
}

impl Pause {
    fn covers(&self, time: Time) -> bool {
        let end = self.until.map_or(i64::MAX, Time::unix_micros);
        (self.from.unix_micros()..end).contains(&time.unix_micros())
    }
}

impl Consent {
    fn file() -> Result<PathBuf> {
        Ok(files::folder()?.join("consent.json"))
    }

    /// A file that cannot be read is an error, and so nothing is captured.
    pub fn load() -> Result<Self> {
        let Ok(file) = Self::file() else {
            return Ok(Self::default());
        };
        let hint = "nothing is captured until it is fixed, or deleted with its pauses and excluded folders";
        Ok(files::read_json(&file)
            .map_err(|error| error.with_hint(hint))?
            .unwrap_or_default())
    }

    /// A model may store a fact unasked, so its tools obey a pause as the hooks do.
    pub fn check(folder: Option<&Path>) -> Result<()> {
        if Self::load()?.allows(folder, Some(now())) {
            return Ok(());
        }
        let message = "the user has paused memory, or excluded this folder";
        Err(Error::new(ErrorCode::Forbidden, message)
            .with_hint("they can still store it themselves, with `heirloom remember`"))
    }

    pub fn save(&self) -> Result<()> {
        files::write_json_durably(&Self::file()?, self)
    }

    pub fn allows(&self, folder: Option<&Path>, time: Option<Time>) -> bool {
        time.and_then(|time| self.pause_at(time)).is_none()
            && !folder.is_some_and(|folder| self.excludes(folder))
    }

    /// Excluding a repository also excludes its work trees, wherever they are.
    pub fn excludes(&self, folder: &Path) -> bool {
        let is_inside = |path: &Path| {
            self.excluded
                .iter()
                .any(|excluded| path.starts_with(excluded))
        };
        !self.excluded.is_empty()
            && (is_inside(&real_path(folder)) || is_inside(&Project::of(folder).root))
    }

    /// Whether a transcript is from a work tree that is gone, of a repository that is excluded.
    pub(crate) fn excludes_gone(&self, folder: &Path, project: &Project) -> bool {
        let Some(remote) = &project.remote else {
            return false;
        };
        if self.excluded.is_empty() || folder.exists() {
            return false;
        }
        let has_remote = |folder: &PathBuf| Project::of(folder).remote.as_ref() == Some(remote);
        Registry::load()
            .folders_with(remote)
            .any(|known| self.excludes(known))
            || self
                .excluded
                .iter()
                .flat_map(|excluded| repositories_in(excluded))
                .any(|found| has_remote(&found))
    }

    /// Excludes a folder, and notes the repositories in it while their work trees can still be found.
    pub fn exclude(&mut self, folder: PathBuf) -> Result<()> {
        repositories_in(&folder)
            .iter()
            .try_for_each(|found| Project::visit(found))?;
        self.excluded.push(folder);
        Ok(())
    }

    pub fn pause_at(&self, time: Time) -> Option<Pause> {
        self.pauses
            .iter()
            .copied()
            .rfind(|pause| pause.covers(time))
    }

    pub fn pause(&mut self, from: Time, until: Option<Time>) {
        self.resume(from);
        self.pauses.push(Pause { from, until });
    }

    pub fn resume(&mut self, now: Time) {
        self.pauses
            .iter_mut()
            .filter(|pause| pause.covers(now))
            .for_each(|pause| pause.until = Some(now));
    }
}

/// The repositories whose main folder is this one, or not far below it.
fn repositories_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut level = vec![folder.to_owned()];
    for _ in 0..SEARCHED_LEVELS {
        found.extend(level.extract_if(.., |folder| folder.join(".git").exists()));
        level = level
            .iter()
            .flat_map(|folder| files::listed(folder))
            .filter(|path| path.is_dir())
            .collect();
    }
    found
}
