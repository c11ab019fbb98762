//! Chooses the files to read in a folder or archive. It uses only names, so settings and credentials are never opened.

use super::Fault;
use super::stream::Sink;
use super::tables::is_log_name;

const JSON_ENDINGS: [&str; 3] = [".json", ".jsonl", ".ndjson"];
/// Files that show a folder to be an agent's own, even if it has no transcript yet.
const HOST_FILES: [&str; 5] = [
    "auth.json",
    "settings.json",
    "openclaw.json",
    "history.jsonl",
    "auth-profiles.json",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileKind {
    /// Named as a chat program names its conversations.
    Chats,
    Json,
    Csv,
    Archive,
    Other,
}

/// Returns the indexes in `paths` of the files to read, ordered by name. Paths are relative, with forward slashes.
///
/// Exports and agents' folders contain much unrelated JSON. Other JSON files are therefore read only if there are no
/// chats and the user named this exact folder or archive (`is_named`).
pub(super) fn choose(paths: &[String], is_named: bool, sink: &mut dyn Sink) -> Vec<usize> {
    if let Some(chosen) = slack_export(paths) {
        return chosen;
    }
    let is_hosts =
        |path: &String| kind(path) == FileKind::Chats || HOST_FILES.contains(&file_name(path));
    let takes_any_json = is_named && !paths.iter().any(is_hosts);
    let takes_csv = takes_any_json && !paths.iter().any(|path| kind(path) == FileKind::Json);
    let is_chosen = |at: &usize| match kind(&paths[*at]) {
        FileKind::Chats | FileKind::Archive => true,
        FileKind::Json => takes_any_json,
        FileKind::Csv => takes_csv,
        FileKind::Other => false,
    };
    let mut chosen: Vec<usize> = (0..paths.len()).filter(is_chosen).collect();
    chosen.sort_by_key(|&at| &paths[at]);
    let passed_over: Vec<_> = paths
        .iter()
        .filter(|path| kind(path) == FileKind::Json && !takes_any_json)
        .collect();
    if is_named && let Some(example) = passed_over.iter().min() {
        let count = passed_over.len();
        sink.warn(Fault::of_file(format!(
            "only chats were read, and not the other JSON files ({count}, such as {example:?})"
        )));
    }
    chosen
}

/// If these files are a Slack export, returns its member list followed by its channels' daily files.
fn slack_export(paths: &[String]) -> Option<Vec<usize>> {
    let named = |name| {
        paths
            .iter()
            .position(|path| file_name(path) == name && kind(path) == FileKind::Json)
    };
    let members = named("channels.json").and(named("users.json"))?;
    let is_day = |at: &usize| {
        let day = file_name(&paths[*at]).strip_suffix(".json");
        kind(&paths[*at]) == FileKind::Json
            && day.is_some_and(|day| day.parse::<jiff::civil::Date>().is_ok())
    };
    let mut days: Vec<usize> = (0..paths.len()).filter(is_day).collect();
    days.sort_by_key(|&at| &paths[at]);
    (!days.is_empty()).then(|| [vec![members], days].concat())
}

/// Whether a file or folder of this name is never looked into.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != "." || matches!(name, "__MACOSX" | "node_modules")
}

pub(super) fn is_archive(path: &str) -> bool {
    kind(path) == FileKind::Archive
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn kind(path: &str) -> FileKind {
    let name = file_name(path).to_ascii_lowercase();
    let starts_with_uuid = name.get(..36).is_some_and(|start| {
        start
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    });
    let is_session = starts_with_uuid
        || name.starts_with("rollout-")
        || path.rsplit('/').nth(1) == Some("sessions");
    let is_messenger =
        name.starts_with("message_") && name.ends_with(".json") && path.contains("messages/");
    let is_transcript = is_session
        && (name.trim_end_matches(".zst").ends_with(".jsonl") || name.contains(".jsonl.reset."));
    match name {
        _ if path.split('/').any(is_hidden) || name.contains(".trajectory.") => FileKind::Other,
        _ if is_transcript || name == "openclaw-agent.sqlite" => FileKind::Chats,
        _ if name.starts_with("conversations") && name.ends_with(".json") => FileKind::Chats,
        _ if is_messenger || is_log_name(&name) => FileKind::Chats,
        _ if name.ends_with(".csv") || name.ends_with(".tsv") => FileKind::Csv,
        _ if name.ends_with(".zip") => FileKind::Archive,
        _ if JSON_ENDINGS.iter().any(|ending| name.ends_with(ending)) => FileKind::Json,
        _ => FileKind::Other,
    }
}
