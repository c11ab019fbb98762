//! The repositories that agents have worked in, so that one is known again after it has moved or changed its remote.

use std::path::{Path, PathBuf};

use heirloom::{Result, Time};
use serde::{Deserialize, Serialize};

use super::git::Repository;
use super::{Project, real_path};
use crate::{files, now};

const KEPT_FOLDERS: usize = 500;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Registry {
    clones: Vec<KnownClone>,
    renames: Vec<Rename>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct KnownClone {
    project: Project,
    marks: Vec<String>,
    /// Its work trees, then those that are gone and the places where it used to be.
    folders: Vec<PathBuf>,
}

/// Records that a clone's space has changed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Rename {
    pub from: String,
    pub to: String,
    pub time: Time,
}

impl Registry {
    fn file() -> Result<PathBuf> {
        Ok(files::folder()?.join("projects.json"))
    }

    /// A damaged file is treated as empty, since it is rebuilt as the user works.
    pub fn load() -> Self {
        let read = Self::file().and_then(|file| files::read_json(&file));
        read.ok().flatten().unwrap_or_default()
    }

    /// Notes the repository that a folder is in, as it is now.
    pub fn visit(folder: &Path) -> Result<()> {
        let folder = real_path(folder);
        let Some(repository) = Repository::of(&folder) else {
            return Ok(());
        };
        let mut clone = KnownClone {
            project: Project::of(&folder),
            marks: repository.marks(),
            folders: repository.work_trees(),
        };
        let mut registry = Self::load();
        let known = registry
            .clones
            .iter()
            .position(|known| known.is_same_as(&clone));
        if let Some(known) = known.map(|at| registry.clones.remove(at)) {
            let earlier = known
                .folders
                .iter()
                .filter(|folder| !clone.folders.contains(folder));
            clone.folders.extend(earlier.cloned().collect::<Vec<_>>());
            clone.folders.truncate(KEPT_FOLDERS);
            if clone == known {
                return Ok(());
            }
            let from = known.project.space();
            let to = clone.project.space();
            if from != to {
                registry.renames.push(Rename {
                    from,
                    to,
                    time: now(),
                });
            }
        }
        registry.clones.push(clone);
        files::write_json(&Self::file()?, &registry)
    }

    /// The project that a deleted folder belonged to.
    pub fn project_of(&self, folder: &Path) -> Option<Project> {
        let depth = |clone: &KnownClone| {
            let around = clone
                .folders
                .iter()
                .filter(|known| folder.starts_with(known));
            around.map(|known| known.components().count()).max()
        };
        let found = self
            .clones
            .iter()
            .filter_map(|clone| Some((depth(clone)?, clone)));
        found
            .max_by_key(|(depth, _)| *depth)
            .map(|(_, clone)| clone.project.clone())
    }

    /// The top folders of all clones.
    pub fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.clones.iter().filter_map(|clone| clone.folders.first())
    }

    /// Every folder that a clone with this remote has been in.
    pub fn folders_with(&self, remote: &str) -> impl Iterator<Item = &PathBuf> {
        let clones = self
            .clones
            .iter()
            .filter(move |clone| clone.project.remote.as_deref() == Some(remote));
        clones.flat_map(|clone| &clone.folders)
    }

    /// The renames that lead to a space, directly or through others, the latest first.
    pub fn renames_to(&self, space: &str) -> Vec<&Rename> {
        let mut found: Vec<&Rename> = Vec::new();
        for rename in self.renames.iter().rev() {
            if rename.to == space || found.iter().any(|later| later.from == rename.to) {
                found.push(rename);
            }
        }
        found
    }

    /// The spaces that clones of this project were renamed to.
    pub fn successors(&self, space: &str) -> impl Iterator<Item = &String> {
        self.renames
            .iter()
            .filter(move |rename| rename.from == space)
            .map(|rename| &rename.to)
    }

    /// Whether a clone that is still there has this space.
    pub fn is_in_use(&self, space: &str) -> bool {
        self.clones
            .iter()
            .filter(|clone| clone.project.space() == space)
            .any(|clone| {
                clone
                    .folders
                    .first()
                    .is_some_and(|root| root.exists() && Project::of(root).space() == space)
            })
    }
}

impl KnownClone {
    /// A copy has the marks of its original, which is then still in its place.
    fn is_same_as(&self, seen: &Self) -> bool {
        let has_marks = |marks: &[String]| marks.iter().any(|mark| self.marks.contains(mark));
        let Some(root) = self.folders.first() else {
            return false;
        };
        if Some(root) == seen.folders.first() {
            return has_marks(&seen.marks) || self.project == seen.project;
        }
        has_marks(&seen.marks)
            && !Repository::of(root).is_some_and(|there| has_marks(&there.marks()))
    }
}
