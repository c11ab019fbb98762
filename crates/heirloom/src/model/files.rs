//! Values that describe indexed files and notebooks.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::spelled_as_in_json;

/// Why a file was not indexed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SkipReason {
    /// It is not text, PDF or EPUB.
    Binary,
    /// It could not be opened, or is damaged or locked with a password.
    Unreadable,
    /// It is text, but neither UTF-8 nor UTF-16 with a byte order mark.
    Encoding,
    /// It is past the limit on size.
    Oversized,
    /// It is a symbolic link, which could lead out of the folder.
    Link,
}

spelled_as_in_json!(SkipReason: "reason");

/// Who a notebook is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NotebookMode {
    /// One person and their agent.
    #[default]
    Personal,
    /// A team that shares it through git.
    Work,
}

spelled_as_in_json!(NotebookMode: "mode");

/// Where a note is, as `path:3-9` or `path, page 2`.
pub(crate) fn note_location(metadata: &Map<String, Value>) -> Option<String> {
    let path = metadata.get("path")?.as_str()?;
    let numbered = |name: &str| Some(format!("{path}, {name} {}", metadata.get(name)?.as_u64()?));
    let lines = || {
        metadata
            .get("lines")
            .map(|lines| format!("{path}:{}-{}", lines[0], lines[1]))
    };
    numbered("page")
        .or_else(|| numbered("chapter"))
        .or_else(lines)
}
