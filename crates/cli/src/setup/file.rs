//! A host's settings file, which is edited in memory and replaced atomically.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use heirloom::{Error, ErrorCode, Result};
use heirloom_agents::files;
use heirloom_agents::project::fingerprint;
use serde_json::Value;

use super::json::{JsonText, Steps};

const BYTE_ORDER_MARK: &str = "\u{feff}";
const MOST_LINKS: usize = 40;
const THE_FILE: &str = "the file";
const THE_FOLDER: &str = "the folder";

pub struct SettingsFile {
    pub path: PathBuf,
    original: Option<String>,
    /// The text as edited so far, without a byte order mark.
    pub text: String,
    /// A description of each edit.
    pub changes: Vec<String>,
    /// The things that setup created and a user could also have created, such as an empty list. Only these are removed
    /// again.
    made: Option<BTreeSet<String>>,
}

impl SettingsFile {
    pub fn read(path: PathBuf) -> Result<Self> {
        let original = read_if_there(&path)?;
        let text = original
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches(BYTE_ORDER_MARK)
            .to_owned();
        let made = files::read_json(&receipt(&path)?).ok().flatten();
        Ok(Self {
            path,
            original,
            text,
            changes: Vec::new(),
            made,
        })
    }

    pub fn unusable(&self, cause: impl Display) -> Error {
        unusable(&self.path, cause)
    }

    pub fn json(&self) -> Result<JsonText> {
        JsonText::parse(&self.text).map_err(|cause| self.unusable(cause))
    }

    pub fn edit_json(
        &mut self,
        edit: impl FnOnce(&mut JsonEdit) -> Result<(), String>,
    ) -> Result<()> {
        let mut editing = JsonEdit {
            json: self.json()?,
            file: self,
        };
        let edited = edit(&mut editing);
        let text = editing.json.text().to_owned();
        self.text = text;
        edited.map_err(|cause| self.unusable(cause))
    }

    pub fn note_made(&mut self, what: &str) {
        self.made.get_or_insert_default().insert(what.to_owned());
    }

    pub fn has_made(&self, what: &str) -> bool {
        self.made.as_ref().is_some_and(|made| made.contains(what))
    }

    /// If the record of what setup created is lost, anything that looks like setup's work may be removed.
    pub fn may_remove(&self, what: &str) -> bool {
        self.made.is_none() || self.has_made(what)
    }

    pub fn save_installed(&mut self) -> Result<()> {
        if self.changes.is_empty() {
            return Ok(());
        }
        if self.original.is_none() {
            self.note_made(THE_FILE);
        }
        if self.path.parent().is_some_and(|folder| !folder.exists()) {
            self.note_made(THE_FOLDER);
        }
        files::write_json(&receipt(&self.path)?, self.made.get_or_insert_default())?;
        self.replace()
    }

    pub fn save_removed(&mut self) -> Result<()> {
        let is_bare = matches!(self.text.trim(), "" | "{}");
        if self.changes.is_empty() {
        } else if is_bare && self.has_made(THE_FILE) {
            fs::remove_file(target_of(&self.path)).map_err(|cause| self.unusable(cause))?;
            if self.has_made(THE_FOLDER)
                && let Some(folder) = self.path.parent()
            {
                // This fails if the folder is not empty, which is intended.
                let _ = fs::remove_dir(folder);
            }
        } else {
            self.replace()?;
        }
        let _ = fs::remove_file(receipt(&self.path)?);
        Ok(())
    }

    /// A link stays a link, and the file keeps its mode.
    fn replace(&self) -> Result<()> {
        if read_if_there(&self.path)? != self.original {
            let message = format!(
                "{} was changed by another program meanwhile",
                self.path.display()
            );
            return Err(Error::new(ErrorCode::Conflict, message).with_hint("run this again"));
        }
        let target = target_of(&self.path);
        let has_mark = self
            .original
            .as_deref()
            .is_some_and(|text| text.starts_with(BYTE_ORDER_MARK));
        let write = || {
            let mut new = files::new_file_beside(&target)?;
            write!(
                new,
                "{}{}",
                if has_mark { BYTE_ORDER_MARK } else { "" },
                self.text
            )?;
            if let Ok(old) = fs::metadata(&target) {
                new.as_file().set_permissions(old.permissions())?;
            }
            new.as_file().sync_all()?;
            new.persist(&target)
                .map(drop)
                .map_err(|failed| failed.error)
        };
        write().map_err(|cause| {
            Error::new(
                ErrorCode::Io,
                format!("cannot write {}: {cause}", target.display()),
            )
        })
    }
}

/// JSON edits that record the objects and lists that they create.
pub struct JsonEdit<'a> {
    pub json: JsonText,
    pub file: &'a mut SettingsFile,
}

impl JsonEdit<'_> {
    pub fn set(&mut self, path: Steps, value: &Value) -> Result<(), String> {
        self.make_parents(path)?;
        self.json.set(path, value)
    }

    pub fn push(&mut self, array: Steps, value: &Value) -> Result<(), String> {
        self.make_parents(array)?;
        self.make(array, Value::Array(Vec::new()))?;
        self.json.push(array, value)
    }

    /// Removes an entry, and any parents that were created only to contain it.
    pub fn remove(&mut self, path: Steps) {
        self.json.remove(path);
        for parent in (1..path.len()).rev().map(|length| &path[..length]) {
            let is_empty = self
                .json
                .get(parent)
                .is_some_and(|value| matches!(&*value.to_string(), "[]" | "{}"));
            if is_empty && self.file.may_remove(&parent.join(".")) {
                self.json.remove(parent);
            }
        }
    }

    fn make_parents(&mut self, path: Steps) -> Result<(), String> {
        (1..path.len())
            .try_for_each(|length| self.make(&path[..length], Value::Object(Default::default())))
    }

    fn make(&mut self, path: Steps, empty: Value) -> Result<(), String> {
        if self.json.get(path).is_some() {
            return Ok(());
        }
        self.file.note_made(&path.join("."));
        self.json.set(path, &empty)
    }
}

fn receipt(path: &Path) -> Result<PathBuf> {
    Ok(files::folder()?
        .join("setup")
        .join(fingerprint(path.as_os_str().as_encoded_bytes())))
}

fn read_if_there(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|cause| unusable(path, cause)),
    }
}

/// Also follows a link to a file that does not exist yet.
fn target_of(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow)
        .take(MOST_LINKS)
        .last()
        .unwrap_or_default()
}

fn unusable(path: &Path, cause: impl Display) -> Error {
    Error::new(
        ErrorCode::InvalidInput,
        format!("cannot use {}: {cause}", path.display()),
    )
    .with_hint("fix the file and run this again")
}
