//! A conversation of a ChatGPT export: a tree of edits and retries, of which one branch was on screen.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{RawMessage, ThreadInfo, first_of, speaking_role};

// Citations and widgets are delimited by characters from the Unicode private use area.
const MARKER_START: char = '\u{e200}';
const MARKER_END: char = '\u{e201}';
const MARKER_SEPARATOR: char = '\u{e202}';
/// Older exports cite a source as `【3†title】`, and some have lost the characters around `citeturn0search1`.
static OLD_CITATION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\u{200b}?(?:【[^【】†\n]{1,60}†[^【】\n]{0,300}】|【oaicite:[0-9]+】|&#8203;|:contentReference\[oaicite:[0-9]+\]\{index=[0-9]+\}|(?:file)?cite(?:turn[0-9]+[a-z]+[0-9]+)+)\u{200b}?";
    Regex::new(pattern).expect("a valid pattern")
});

pub(super) fn is_conversation(row: &Value) -> bool {
    let has = |key| row.get(key).is_some();
    !has("content")
        && (row["mapping"].is_object() || has("current_node") || has("title") && has("create_time"))
}

pub(super) fn thread(row: &Value) -> ThreadInfo {
    ThreadInfo {
        id: first_of([&row["conversation_id"], &row["id"]]),
        title: row["title"].clone(),
        ..ThreadInfo::default()
    }
}

pub(super) fn speech(row: &Value) -> Vec<RawMessage> {
    let mut time = &row["create_time"];
    let spoken = branch(row).into_iter().filter_map(|id| {
        let message = &row["mapping"][id]["message"];
        if message["create_time"]
            .as_f64()
            .is_some_and(|seconds| seconds > 0.0)
        {
            time = &message["create_time"];
        }
        let is_shown = message["recipient"]
            .as_str()
            .is_none_or(|recipient| recipient == "all")
            && message["metadata"]["is_visually_hidden_from_conversation"] != true;
        if !is_shown {
            return None;
        }
        let role = speaking_role(&message["author"]["role"])?;
        let text = without_markers(&text(&message["content"])?);
        Some(RawMessage::new(id.into(), role, text, time.clone()))
    });
    spoken.collect()
}

/// The nodes from the root to the current one or, if none is named, to the latest leaf.
fn branch(row: &Value) -> Vec<&str> {
    let Some(nodes) = row["mapping"].as_object() else {
        return Vec::new();
    };
    let latest_leaf = || {
        let parents: HashSet<_> = nodes
            .values()
            .filter_map(|node| node["parent"].as_str())
            .collect();
        let time = |id: &str| nodes[id]["message"]["create_time"].as_f64().unwrap_or(0.0);
        nodes
            .keys()
            .map(String::as_str)
            .filter(|id| !parents.contains(id))
            .max_by(|a, b| time(a).total_cmp(&time(b)))
    };
    let leaf = row["current_node"]
        .as_str()
        .filter(|id| nodes.contains_key(*id))
        .or_else(latest_leaf);
    let mut seen = HashSet::new();
    let ancestors = std::iter::successors(leaf, |id| nodes.get(*id)?["parent"].as_str());
    let mut branch: Vec<_> = ancestors.take_while(|id| seen.insert(*id)).collect();
    branch.reverse();
    branch
}

fn text(content: &Value) -> Option<String> {
    match content["content_type"].as_str().unwrap_or("text") {
        "text" | "multimodal_text" => {
            let parts = content["parts"].as_array()?.iter().filter_map(|part| {
                if part["content_type"] == "audio_transcription" {
                    part["text"].as_str()
                } else {
                    part.as_str()
                }
            });
            Some(parts.collect::<Vec<_>>().join("\n"))
        }
        "code" => content["text"].as_str().map(str::to_owned),
        _ => None,
    }
}

/// The text as it was displayed, with each marker replaced by its visible name, if it has one.
fn without_markers(text: &str) -> String {
    let mut pieces = text.split(MARKER_START);
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (marker, rest) = piece.split_once(MARKER_END).unwrap_or(("", piece));
        let mut parts = marker.split(MARKER_SEPARATOR);
        match (parts.next(), parts.next()) {
            (Some("entity"), Some(entity)) => {
                let fields: Value = serde_json::from_str(entity).unwrap_or_default();
                shown.push_str(fields[1].as_str().unwrap_or(entity));
            }
            (Some("url" | "link_title"), Some(title)) => shown.push_str(title),
            _ => {}
        }
        shown.push_str(rest);
    }
    shown.retain(|char| !('\u{e200}'..='\u{e206}').contains(&char));
    OLD_CITATION.replace_all(&shown, "").into_owned()
}
