//! Digests of imported conversations, as their hooks would have made them.

use std::collections::HashMap;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use heirloom::{ImportOptions, Kind, List, Result, Role, Space, transcript};
use heirloom_language::text::PrivateWords;
use serde::Deserialize;

use super::Activity;
use crate::{Consent, hosts, repeats};

/// A conversation that an import has stored.
pub(crate) struct ImportedThread<'a> {
    pub space: Space,
    pub thread: &'a str,
    pub folder: &'a Path,
}

/// Learns the repeated requests of conversations and makes their digests, unless they have one that is up to date.
///
/// `paths` are what was imported. A pipe or an archive cannot be read again, so its digests have no files or commands.
pub(crate) fn digest_imported(
    threads: &[ImportedThread<'_>],
    paths: &[PathBuf],
    consent: &Consent,
) -> Result<()> {
    let mut due = Vec::new();
    for imported in threads {
        if needs_digest(&imported.space, imported.thread)? {
            due.push(imported);
        }
    }
    if due.is_empty() {
        return Ok(());
    }
    let read_activities = || {
        let transcripts = Transcripts::find(paths);
        Vec::from_iter(due.iter().map(|it| transcripts.activity(it, consent)))
    };
    let activities = std::thread::scope(|scope| -> Result<_> {
        let reader = std::thread::Builder::new().spawn_scoped(scope, read_activities)?;
        for imported in &due {
            repeats::learn_from_thread(&imported.space, imported.thread)?;
        }
        Ok(reader.join().expect("reading a transcript does not panic"))
    })?;
    for (imported, activity) in due.iter().zip(activities) {
        super::update(&imported.space, imported.thread, &activity)?;
    }
    Ok(())
}

/// The files that an import has read, by the conversation that each one records.
struct Transcripts(HashMap<String, Transcript>);

struct Transcript {
    file: PathBuf,
    /// Few transcripts have the tag, and only those are searched for private words.
    has_private_tag: bool,
}

/// The fields in which a row of Claude Code's or Codex's names its conversation.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    r#type: String,
    session_id: Option<String>,
    is_sidechain: bool,
    payload: Payload,
}

#[derive(Default, Deserialize)]
struct Payload {
    id: Option<String>,
}

impl Transcripts {
    /// Finds the transcripts among these files and folders. The import has reported those that cannot be read.
    fn find(paths: &[PathBuf]) -> Self {
        let mut files = hosts::transcripts_in(paths);
        files.extend(paths.iter().filter(|path| path.is_file()).cloned());
        let identified = files.into_iter().filter_map(|file| identify(file).ok()?);
        Self(identified.collect())
    }

    fn activity(&self, imported: &ImportedThread<'_>, consent: &Consent) -> Activity {
        let transcript = self.0.get(imported.thread);
        let read = transcript.and_then(|it| it.activity(imported.folder, consent).ok());
        read.unwrap_or_default()
    }
}

/// The conversation that a file records. There is none for a subagent's file, or one that is no transcript.
fn identify(file: PathBuf) -> io::Result<Option<(String, Transcript)>> {
    let mut thread = None;
    let mut has_private_tag = false;
    for line in transcript::open(&file)?
        .split(b'\n')
        .map_while(io::Result::ok)
    {
        let mut tags = line.split(|byte| *byte == b'<').skip(1);
        has_private_tag |= tags.any(|tag| {
            tag.get(..3)
                .is_some_and(|name| name.eq_ignore_ascii_case(b"pri"))
        });
        let row: Row = serde_json::from_slice(&line).unwrap_or_default();
        // A fork's own id is in Codex's first row, and in Claude Code's last.
        if row.r#type == "session_meta" {
            thread = thread.or(row.payload.id);
        } else if !row.is_sidechain && matches!(row.r#type.as_str(), "user" | "assistant") {
            thread = row.session_id.or(thread);
        }
    }
    let transcript = Transcript {
        file,
        has_private_tag,
    };
    Ok(thread.map(|thread| (thread, transcript)))
}

impl Transcript {
    fn activity(&self, folder: &Path, consent: &Consent) -> io::Result<Activity> {
        let is_allowed = |folder: Option<&Path>, time| consent.allows(folder, time);
        let mut activity = Activity::read(transcript::open(&self.file)?, folder, &is_allowed);
        if self.has_private_tag {
            activity.strip_echoes(&self.private_words()?);
        }
        Ok(activity)
    }

    fn private_words(&self) -> io::Result<PrivateWords> {
        let rows = std::fs::read(&self.file)?;
        let speech = transcript::read_speech(&rows, &|_, _| true, &ImportOptions::local());
        let mut private = PrivateWords::default();
        for said in &speech.messages {
            if said.role == Role::User {
                private.read(&said.text);
            }
        }
        Ok(private)
    }
}

fn needs_digest(space: &Space, thread: &str) -> Result<bool> {
    let mut request = List::default();
    request.filter.kinds = vec![Kind::Episode];
    request.filter.thread = Some(thread.to_owned());
    request.limit = 1;
    let Some(last) = space.list(&request)?.memories.pop() else {
        return Ok(false);
    };
    let digest = space.digest(thread)?;
    Ok(digest.is_none_or(|digest| digest.time.unix_micros() < last.time.unix_micros()))
}
