//! Learning from notes and transcripts.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use super::NotebookReport;
use super::folder::Folder;
use super::speakers::{labelled, messages_in, request_in};
use crate::encoding::NOT_UTF8;
use crate::{Error, ErrorCode, Message, Remember, Result, Role, SkipReason, Space, limits};

const PROCESSED: &str = "inbox/processed";
const LARGEST_NOTE_BYTES: u64 = 4 << 20;
const IMPORTED: [&str; 4] = ["json", "jsonl", "ndjson", "zip"];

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
        let import = || {
            let imported = self.import_path(path, |_| ())?;
            match imported.errors.first() {
                Some(first) => Err(refuse(&format!("line {}: {}", first.line, first.cause))),
                None => Ok(imported.stored),
            }
        };
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        if IMPORTED.contains(&extension.as_str()) {
            return import();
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
                return Err(refuse(&"it is not text, or has NUL characters")
                    .with_hint("`heirloom index` reads PDF and EPUB"));
            }
        };
        if crate::import::is_table(&text, &extension) {
            return import();
        }
        // Reading the same file again must add nothing, while a different file with the same name must count as new.
        let changed = found
            .modified()?
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_micros();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.learn_note(&format!("inbox/{name}@{changed}"), &text)
    }

    fn learn_note(&self, thread: &str, text: &str) -> Result<u64> {
        let text = &crate::folders::without_colours(&crate::folders::without_pictures(text))
            .replace('\u{a0}', " ");
        // Mask before splitting, since a private part or a key may span paragraphs.
        let text = heirloom_language::text::wrapper::clean(text);
        let (intent, lines) = intent_and_rest(&text);
        let wish = intent.unwrap_or_default().to_lowercase();
        let mut messages = Vec::new();
        let mut stored = 0;
        for (at, mut message) in messages_in(&lines).into_iter().enumerate() {
            let fact = match request_in(&message.text) {
                None if wish.starts_with("remember") => Some(message.text.as_str()),
                asked => asked,
            };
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
        for batch in messages.chunks(limits::BATCH) {
            stored += self.record(batch)?.stored;
        }
        Ok(stored)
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
    let aside = folder.path(PROCESSED)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    fs::create_dir_all(&aside)?;
    let mut target = aside.join(&*name);
    let mut copies = 1;
    while target.symlink_metadata().is_ok() {
        copies += 1;
        target = aside.join(format!("{copies}-{name}"));
    }
    Ok(fs::rename(path, target)?)
}

/// The intent is the first line, or a line of the front matter.
fn intent_and_rest(text: &str) -> (Option<&str>, Vec<&str>) {
    let mut lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .skip_while(|line| line.is_empty())
        .collect();
    let mut searched = 1;
    if let ["---", rest @ ..] = lines.as_slice()
        && let Some(end) = rest.iter().position(|line| *line == "---")
    {
        searched = end + 2;
    }
    for at in 0..searched.min(lines.len()) {
        if let Some((label, intent)) = labelled(lines[at])
            && label.eq_ignore_ascii_case("intent")
        {
            lines.remove(at);
            return (Some(intent), lines);
        }
    }
    (None, lines)
}
