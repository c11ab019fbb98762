//! Who sees what: the space of a project, and the personal space that is read beside it.

mod git;
mod registry;

use std::path::{Path, PathBuf};

use heirloom::{Engine, ErrorCode, List, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::git::Repository;
pub(crate) use self::registry::Registry;

/// What the name of a project's space starts with.
pub const PREFIX: &str = "project:";
/// A space's name may have 200 bytes.
const LONGEST_NAME: usize = 160;

/// The names of the spaces for a folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spaces {
    /// Where what is said goes: the project's space, or the one that was asked for.
    pub main: String,
    /// The space that plain `remember` and `recall` use. There is none beside a space that was asked for.
    pub personal: Option<String>,
}

impl Spaces {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.main].into_iter().chain(&self.personal)
    }
}

/// The space that the user's settings name.
#[derive(Debug, Clone)]
pub struct SpaceChoice {
    pub name: String,
    /// Agents use it alone. Otherwise it is the personal space, beside each project's.
    pub is_only: bool,
}

impl SpaceChoice {
    pub fn spaces(&self, folder: &Path) -> Spaces {
        if self.is_only {
            return Spaces {
                main: self.name.clone(),
                personal: None,
            };
        }
        Spaces {
            main: Project::of(folder).space(),
            personal: Some(self.name.clone()),
        }
    }
}

/// A repository with all its work trees and clones or, outside one, a folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Project {
    /// The real path of the main work tree, or of the folder.
    pub root: PathBuf,
    /// The remote as `host/path`.
    pub remote: Option<String>,
}

impl Project {
    /// The project that a folder is in. The folder need not exist any longer.
    pub fn of(folder: &Path) -> Self {
        let folder = real_path(folder);
        if !folder.exists()
            && let Some(known) = Registry::load().project_of(&folder)
        {
            return known;
        }
        git::repository_of(&folder).unwrap_or(Self {
            root: folder,
            remote: None,
        })
    }

    /// The same for a transcript, whose own record of the remote counts if the folder is gone.
    pub(crate) fn of_transcript(folder: &Path, remote: Option<&str>) -> Self {
        let mut project = Self::of(folder);
        if !project.root.exists() && project.remote.is_none() {
            project.remote = remote.and_then(git::normalise);
        }
        project
    }

    /// Notes the repository that a folder is in, so that it is known again when it has moved or a work tree is gone.
    pub fn visit(folder: &Path) -> Result<()> {
        Registry::visit(folder)
    }

    pub fn space(&self) -> String {
        match &self.remote {
            Some(remote) => space_name(remote, remote.as_bytes()),
            None => self.space_by_path(),
        }
    }

    /// Takes along what the project knew under an earlier name, unless another clone still has that name.
    pub fn adopt_earlier_spaces(&self, engine: &Engine) -> Result<()> {
        let name = self.space();
        let registry = Registry::load();
        let renamed = registry
            .renames_to(&name)
            .into_iter()
            .map(|rename| rename.from.clone());
        for earlier in renamed.chain([self.space_by_path()]) {
            if earlier == name || is_empty(engine, &earlier)? || registry.is_in_use(&earlier) {
                continue;
            }
            let space = engine.space(&earlier)?;
            match space.rename(&name) {
                // A folder may have held another project before, so only a known rename is merged.
                Err(error) if error.code == ErrorCode::Conflict => {
                    if registry.successors(&earlier).next().is_some() {
                        space.merge_into(&name)?;
                    }
                }
                renamed => renamed?,
            }
        }
        Ok(())
    }

    /// The spaces that it reads beside its own: its upstream's, and those of clones whose remote was once the same.
    pub fn related_spaces(&self) -> Vec<String> {
        let name = self.space();
        let registry = Registry::load();
        let upstream = Repository::of(&self.root).and_then(|repository| repository.upstream());
        let mut related =
            Vec::from_iter(upstream.map(|remote| space_name(&remote, remote.as_bytes())));
        related.extend(
            registry
                .renames_to(&name)
                .iter()
                .map(|rename| rename.from.clone()),
        );
        related.extend(registry.successors(&name).cloned());
        related.retain(|other| *other != name);
        related.sort();
        related.dedup();
        related
    }

    /// The space that the project has as long as it has no remote.
    fn space_by_path(&self) -> String {
        space_name(
            &self.root.to_string_lossy(),
            self.root.as_os_str().as_encoded_bytes(),
        )
    }
}

pub fn is_empty(engine: &Engine, space: &str) -> Result<bool> {
    let mut one = List::default();
    one.limit = 1;
    one.all = true;
    Ok(engine.space(space)?.list(&one)?.memories.is_empty())
}

/// Readable where it can be, and never the same for two identities.
fn space_name(spelling: &str, identity: &[u8]) -> String {
    let readable = spelling.replace(char::is_control, "?");
    let readable = readable[..readable.floor_char_boundary(LONGEST_NAME)].trim_end();
    if readable.as_bytes() == identity {
        format!("{PREFIX}{readable}")
    } else {
        format!("{PREFIX}{readable}#{}", fingerprint(identity))
    }
}

/// Sixteen hexadecimal digits that stand for some bytes.
pub fn fingerprint(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// The path with links resolved, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = |start: &Path| {
        let rest = path.strip_prefix(start).ok()?;
        Some(
            start
                .canonicalize()
                .ok()?
                .components()
                .chain(rest.components())
                .collect(),
        )
    };
    path.ancestors().find_map(resolved).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_that_cannot_be_spelled_out_still_differ() {
        let long = "/深".repeat(200);
        let paths = [
            format!("{long}/a"),
            format!("{long}/b"),
            "/a\n".into(),
            "/a?".into(),
            "/a ".into(),
            "/a".into(),
        ];
        let names: std::collections::HashSet<String> = paths
            .iter()
            .map(|path| {
                Project {
                    root: path.into(),
                    remote: None,
                }
                .space()
            })
            .collect();
        assert_eq!(names.len(), paths.len());
        assert!(
            names
                .iter()
                .all(|name| name.len() <= 200 && name.trim() == name && !name.contains('\n'))
        );
    }
}
