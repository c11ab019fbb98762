//! Keeps what the user marked as `<private>` out of what an agent stores later in the conversation.

use std::path::PathBuf;
use std::time::Duration;

use heirloom::{Error, Result};
use heirloom_language::text::PrivateWords;

use crate::files;
use crate::project::fingerprint;

const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The text of a tool's write, masked.
pub fn storable_by_tool(text: &str, private: &PrivateWords) -> Result<String> {
    let text = heirloom::clean_text(text);
    refuse_echo(&text, private).map(|()| text)
}

/// A fact without some of its words could say something else, so the whole write is refused.
pub fn refuse_echo(text: &str, private: &PrivateWords) -> Result<()> {
    if private.occur_in(text) {
        return Err(
            Error::invalid("text", "repeats words that the user marked as <private>")
                .with_hint("store only what the user said openly"),
        );
    }
    Ok(())
}

/// The private words of a conversation whose host runs no hooks, after it has taken in these messages of the user's.
pub(crate) fn of_conversation(id: &str, said: impl IntoIterator<Item = String>) -> PrivateWords {
    let file = files::folder()
        .ok()
        .map(|folder| folder.join("private").join(fingerprint(id.as_bytes())));
    let known = file
        .as_ref()
        .and_then(|file| files::read_json(file).ok().flatten());
    let mut private: PrivateWords = known.unwrap_or_default();
    let count = private.hashes().count();
    for message in said {
        private.read(&message);
    }
    if let Some(file) = file
        && private.hashes().count() > count
    {
        crate::faults::log_error(save(file, &private));
    }
    private
}

fn save(file: PathBuf, private: &PrivateWords) -> Result<()> {
    files::write_json(&file, private)?;
    for other in files::listed(&file.with_file_name("")) {
        if files::is_older_than(&other, LIFETIME) {
            let _ = std::fs::remove_file(other);
        }
    }
    Ok(())
}
