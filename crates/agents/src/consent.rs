//! When and where nothing is captured. Hooks obey it, and so do imports of transcripts.

use std::path::{Path, PathBuf};

use heirloom::{Error, ErrorCode, Result, Time};
use serde::{Deserialize, Serialize};

use crate::project::real_path;
use crate::{Project, files, now};

/// It is kept apart from the settings, so that it holds while they are broken.
#[derive(Default, Serialize, Deserialize)]
pub struct Consent {
    /// Real paths.
    pub excluded: Vec<PathBuf>,
    /// Past ones stay, since the host's transcripts hold what was said in them.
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

    pub fn is_unlimited(&self) -> bool {
        self.excluded.is_empty() && self.pauses.is_empty()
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
