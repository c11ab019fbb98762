//! Learning from notes and transcripts.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use super::NotebookReport;
use super::folder::Folder;
use crate::encoding::NOT_UTF8;
use crate::pages::line::bullet;
use crate::pages::page::heading;
use crate::{Error, ErrorCode, Message, Remember, Result, Role, SkipReason, Space, limits};

const PROCESSED: &str = "inbox/processed";
const LARGEST_NOTE_BYTES: u64 = 4 << 20;
const IMPORTED: [&str; 4] = ["json", "jsonl", "ndjson", "zip"];
const USERS: [&str; 4] = ["user", "human", "me", "you"];
const ASSISTANTS: [&str; 7] = [
    "assistant",
    "ai",
    "agent",
    "bot",
    "claude",
    "chatgpt",
    "codex",
];
const LONGEST_LABEL: usize = 30;

impl Space {
    /// Learns a note or a transcript as if it were in a notebook's inbox, and leaves it where it is.
    /// Returns how many memories were new.
    pub fn learn_file(&self, path: &Path) -> Result<u64> {
        let refuse = |what: &dyn std::fmt::Display| {
            Error::new(
                ErrorCode::InvalidInput,
                format!("cannot learn {}: {what}", path.display()),
            )
        };
        let found = fs::metadata(path).map_err(|cause| refuse(&cause))?;
        if !found.is_file() {
            return Err(refuse(&"it is not a file"));
        }
        if IMPORTED.contains(
            &path
                .extension()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase()
                .as_str(),
        ) {
            let imported = self.import_path(path, |_| ())?;
            let broken = imported
                .errors
                .first()
                .map(|first| refuse(&format!("line {}: {}", first.line, first.cause)));
            return broken.map_or(Ok(imported.stored), Err);
        }
        if found.len() > LARGEST_NOTE_BYTES {
            return Err(refuse(&"it is larger than 4 MiB"));
        }
        let bytes = fs::read(path)?;
        let text = match crate::folders::decode(&bytes) {
            Ok(text) if !text.starts_with("%PDF-") => text,
            Err(SkipReason::Encoding) if !bytes.starts_with(b"%PDF-") => {
                return Err(refuse(&NOT_UTF8));
            }
            _ => {
                return Err(
                    refuse(&"it is not text").with_hint("`heirloom index` reads PDF and EPUB")
                );
            }
        };
        // The same file again adds nothing, and another of the same name is not mistaken for it.
        let changed = found
            .modified()?
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_micros();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.learn_note(&format!("inbox/{name}@{changed}"), &text)
    }

    fn learn_note(&self, thread: &str, text: &str) -> Result<u64> {
        let text = &crate::folders::without_colours(text).replace('\u{a0}', " ");
        // Before it is split, since a private part or a key may span paragraphs.
        let text = heirloom_language::text::mask_secrets(
            &heirloom_language::text::wrapper::strip_uncaptured(text),
        )
        .into_owned();
        let (intent, lines) = intent_and_rest(&text);
        let wish = intent.unwrap_or_default().to_lowercase();
        let (mut messages, mut stored) = (Vec::new(), 0);
        for (at, mut message) in messages_in(&lines).into_iter().enumerate() {
            let asked =
                labelled(&message.text).filter(|(label, _)| label.eq_ignore_ascii_case("remember"));
            let fact = asked.map(|(_, rest)| rest).or(wish
                .starts_with("remember")
                .then_some(message.text.as_str()));
            if wish.starts_with("reference") {
                message.role = Role::Tool;
            } else if let Some(fact) =
                fact.filter(|fact| message.role == Role::User && !fact.is_empty())
            {
                let told = self.remember(&Remember {
                    speaker: message.speaker.clone(),
                    ..Remember::new(fact)
                })?;
                stored += u64::from(told.outcome != crate::Outcome::Duplicate);
                continue;
            }
            message
                .metadata
                .extend(intent.map(|intent| ("intent".to_owned(), intent.into())));
            messages.push(Message {
                id: Some(at.to_string()),
                thread: Some(thread.into()),
                ..message
            });
        }
        messages
            .chunks(limits::BATCH)
            .try_fold(stored, |stored, batch| {
                Ok(stored + self.record(batch)?.stored)
            })
    }
}

/// A file that cannot be learned stays where it is, with a warning.
pub(super) fn process(
    space: &Space,
    folder: &Folder,
    within: &str,
    report: &mut NotebookReport,
) -> Result<()> {
    for (name, is_folder) in folder.list(within)? {
        let name = format!("{within}/{name}");
        if is_folder {
            if name != PROCESSED {
                process(space, folder, &name, report)?;
            }
            continue;
        }
        let path = folder.path(&name)?;
        let stamp = || {
            fs::metadata(&path)
                .ok()
                .map(|found| (found.len(), found.modified().ok()))
        };
        let before = stamp();
        match space.learn_file(&path) {
            Err(error) => report.warnings.push(error.to_string()),
            Ok(_) if stamp() != before => report
                .warnings
                .push(format!("{name} is still being written")),
            Ok(_) => {
                move_aside(folder, &path)?;
                report.processed.push(name);
            }
        }
    }
    Ok(())
}

fn move_aside(folder: &Folder, path: &Path) -> Result<()> {
    let (aside, name) = (
        folder.path(PROCESSED)?,
        path.file_name().unwrap_or_default().to_string_lossy(),
    );
    fs::create_dir_all(&aside)?;
    let (mut target, mut copies) = (aside.join(&*name), 1);
    while target.symlink_metadata().is_ok() {
        copies += 1;
        target = aside.join(format!("{copies}-{name}"));
    }
    Ok(fs::rename(path, target)?)
}

/// "Dana: hello", also in bold.
fn labelled(line: &str) -> Option<(&str, &str)> {
    let (label, rest) = line.split_once([':', '：'])?;
    let label = label.trim().trim_matches(['*', '_']);
    let is_name = label.len() <= LONGEST_LABEL
        && label
            .chars()
            .all(|char| char.is_alphabetic() || char == ' ');
    (is_name && !label.is_empty() && !rest.starts_with("//"))
        .then(|| (label, rest.trim_start_matches(['*', '_']).trim()))
}

/// The intent is the first line, or a line of the front matter.
fn intent_and_rest(text: &str) -> (Option<&str>, Vec<&str>) {
    let mut lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .skip_while(|line| line.is_empty())
        .collect();
    let front = lines
        .iter()
        .skip(1)
        .position(|line| *line == "---")
        .filter(|_| lines[0] == "---");
    let intent = lines
        .iter()
        .take(front.map_or(1, |inside| inside + 2))
        .enumerate()
        .find_map(|(at, line)| {
            labelled(line)
                .filter(|(label, _)| label.eq_ignore_ascii_case("intent"))
                .map(|(_, intent)| (at, intent))
        });
    if let Some((at, _)) = intent {
        lines.remove(at);
    }
    (intent.map(|(_, intent)| intent), lines)
}

/// One message for each paragraph, bullet or turn. A turn's speaker lasts until the next one.
fn messages_in(lines: &[&str]) -> Vec<Message> {
    let mut counts = HashMap::<&str, usize>::new();
    lines
        .iter()
        .filter_map(|line| labelled(line))
        .for_each(|(label, _)| *counts.entry(label).or_default() += 1);
    counts.retain(|label, count| *count > 1 && !label.eq_ignore_ascii_case("remember"));
    let (mut messages, mut voice) = (Vec::<Message>::new(), Message::default());
    let (mut is_open, mut is_code) = (false, false);
    for &line in lines {
        let mut words = &line[bullet(line).map_or(0, str::len)..];
        let mut begins = !is_open || words.len() < line.len() || heading(line).is_some();
        if let Some((label, rest)) = labelled(words).filter(|_| !is_code) {
            let lower = label.to_lowercase();
            let is_named = counts.len() > 1 && counts.contains_key(label);
            let turn = match lower.as_str() {
                role if ASSISTANTS.contains(&role) => Some((Role::Assistant, None)),
                role if USERS.contains(&role) => Some((Role::User, None)),
                _ => is_named.then(|| (Role::User, Some(label.to_owned()))),
            };
            begins |= turn.is_some() || lower == "remember";
            if let Some(turn) = turn {
                ((voice.role, voice.speaker), words) = (turn, rest);
            }
        }
        match messages.last_mut().filter(|_| is_code || !begins) {
            Some(last) => last.text = format!("{}\n{line}", last.text).trim_end().to_owned(),
            None => messages.push(Message {
                text: words.into(),
                ..voice.clone()
            }),
        }
        is_code ^= line.starts_with("```");
        is_open = !line.is_empty() && heading(line).is_none();
    }
    messages.retain(|message| message.text.contains(char::is_alphanumeric));
    messages
}
