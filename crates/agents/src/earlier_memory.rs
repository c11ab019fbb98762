//! Importing what Claude Code's own memory, and the plugin claude-mem, have noted about each project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use heirloom::{Engine, Error, ErrorCode, Message, Result, Role, Time};
use rusqlite::{Connection, OpenFlags};

use crate::environment::host_folder;
use crate::hosts::claude_code;
use crate::project::Registry;
use crate::turn::storable;
use crate::{Consent, SpaceChoice, files};

const SOURCE: &str = "claude-mem";
const BATCH: usize = 1000;
/// claude-mem's tables, and the columns of each that hold prose. Not every version has all of them.
const TABLES: [(&str, &[&str]); 2] = [
    (
        "observations",
        &["title", "subtitle", "narrative", "text", "facts"],
    ),
    (
        "session_summaries",
        &["request", "learned", "completed", "next_steps"],
    ),
];

/// What there is to import.
pub struct EarlierMemory {
    claude_folder: PathBuf,
    claude_mem: PathBuf,
}

/// How many notes each space got.
pub type Counts = BTreeMap<String, u64>;

impl EarlierMemory {
    pub fn find() -> Result<Self> {
        Ok(Self {
            claude_folder: claude_code::folder()?,
            claude_mem: host_folder("CLAUDE_MEM_DATA_DIR", ".claude-mem")?.join("claude-mem.db"),
        })
    }

    /// What was found, in words.
    pub fn names(&self) -> Vec<&'static str> {
        let projects = files::listed(&self.claude_folder.join("projects"));
        let has_notes = projects
            .iter()
            .any(|project| project.join("memory").is_dir());
        let names = [
            ("Claude Code's own memory", has_notes),
            ("claude-mem's notes", self.claude_mem.is_file()),
        ];
        names
            .into_iter()
            .filter(|(_, is_there)| *is_there)
            .map(|(name, _)| name)
            .collect()
    }

    /// Both sources identify a project only loosely, so they are matched against `folders` and the projects that hooks
    /// have seen.
    pub fn import(
        &self,
        engine: &Engine,
        choice: &SpaceChoice,
        folders: impl Iterator<Item = PathBuf>,
    ) -> Result<Counts> {
        let consent = Consent::load()?;
        let mut roots: BTreeSet<PathBuf> = folders
            .map(|folder| crate::Project::of(&folder).root)
            .collect();
        roots.extend(Registry::load().roots().chain(&consent.excluded).cloned());
        let mut counts = Counts::new();
        for root in roots.iter().filter(|root| !consent.excludes(root)) {
            let notes = claude_code::memory_folder(&self.claude_folder, root);
            if notes.is_dir() {
                let name = choice.spaces(root).main;
                let indexed = engine.space(&name)?.index_folder(&notes, |_, _| {})?;
                *counts.entry(name).or_default() += indexed.added;
            }
        }
        if !self.claude_mem.is_file() {
            return Ok(counts);
        }
        let unreadable = |cause| {
            Error::new(
                ErrorCode::InvalidInput,
                format!("cannot read {}: {cause}", self.claude_mem.display()),
            )
        };
        for (project, mut notes) in read_claude_mem(&self.claude_mem).map_err(unreadable)? {
            let named: Vec<&PathBuf> = roots
                .iter()
                .filter(|root| root.ends_with(&project))
                .collect();
            if named.iter().any(|root| consent.excludes(root)) {
                continue;
            }
            let mut spaces: BTreeSet<String> =
                named.iter().map(|root| choice.spaces(root).main).collect();
            // Notes that may be of either of two projects wait in a space of their own.
            let name = match spaces.pop_first() {
                Some(only) if spaces.is_empty() => only,
                _ => format!("{SOURCE}:{project}"),
            };
            notes.retain(|note| consent.allows(None, note.time));
            for batch in notes.chunks(BATCH) {
                let stored = engine.space(&name)?.record(batch)?.stored;
                *counts.entry(name.clone()).or_default() += stored;
            }
        }
        Ok(counts)
    }
}

/// By the name of the project's folder. A model wrote them, so they are the assistant's words.
fn read_claude_mem(file: &Path) -> rusqlite::Result<BTreeMap<String, Vec<Message>>> {
    let database = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut notes = BTreeMap::<String, Vec<Message>>::new();
    for (table, columns) in TABLES {
        let mut query = database.prepare(&format!("SELECT * FROM {table} ORDER BY id"))?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let texts = columns
                .iter()
                .filter_map(|column| row.get::<_, String>(*column).ok());
            // `facts` is a list in JSON.
            let mut lines: Vec<String> = texts
                .flat_map(|text| serde_json::from_str(&text).unwrap_or(vec![text]))
                .collect();
            lines.retain(|line| !line.trim().is_empty());
            let mut note = Message::new(storable(&lines.join("\n")));
            note.id = Some(format!("{SOURCE}/{table}/{}", row.get::<_, i64>("id")?));
            note.role = Role::Assistant;
            note.source = Some(SOURCE.into());
            let millis = row.get::<_, i64>("created_at_epoch").ok();
            note.time = millis.map(|millis| Time::from_unix_micros(millis.saturating_mul(1000)));
            notes.entry(row.get("project")?).or_default().push(note);
        }
    }
    Ok(notes)
}
