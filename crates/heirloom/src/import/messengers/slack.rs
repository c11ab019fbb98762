//! Slack's export: `users.json`, and for each channel a folder with a file for each day.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::{Fields, Post, field, first_text};

/// The subtypes that someone wrote. The others are notices, such as that a member has joined.
const WRITTEN: &[&str] = &[
    "bot_message",
    "file_share",
    "me_message",
    "thread_broadcast",
    "reply_broadcast",
];
/// A mention or a link, with its label.
static MARKUP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>").expect("a valid pattern"));

pub(super) fn is_message(fields: &Fields) -> bool {
    let has = |name| fields.contains_key(name);
    let is_stamp = |stamp: &str| {
        stamp
            .split_once('.')
            .is_some_and(|(_, sequence)| sequence.len() == 6)
            && stamp.parse::<f64>().is_ok()
    };
    field(fields, "ts").as_str().is_some_and(is_stamp)
        && has("type")
        && (has("user") || has("bot_id") || has("subtype"))
}

/// The members' names, by id.
#[derive(Default)]
pub(super) struct Members(HashMap<String, String>);

impl Members {
    /// Returns false unless the record is an entry of `users.json`.
    pub fn learn_member(&mut self, member: &Fields) -> bool {
        let (Some(id), Some(profile)) = (field(member, "id").as_str(), member.get("profile"))
        else {
            return false;
        };
        if !profile.is_object()
            || !member.contains_key("name")
            || member.contains_key("text")
            || member.contains_key("content")
        {
            return false;
        }
        let name = first_text([
            &profile["real_name"],
            field(member, "real_name"),
            field(member, "name"),
        ]);
        self.0.insert(id.to_owned(), name.unwrap_or(id).to_owned());
        true
    }

    pub fn post(&self, message: &Fields, path: &str) -> Result<Option<Post>, String> {
        if field(message, "subtype")
            .as_str()
            .is_some_and(|kind| !WRITTEN.contains(&kind))
        {
            return Ok(None);
        }
        let text = match field(message, "text") {
            Value::Null => "",
            text => text
                .as_str()
                .ok_or(r#"field "text": it must be a string"#)?,
        };
        let user = field(message, "user");
        let profile = field(message, "user_profile");
        let speaker = user
            .as_str()
            .and_then(|id| self.0.get(id).map(String::as_str))
            .or(first_text([
                &profile["real_name"],
                &profile["name"],
                field(message, "username"),
                user,
                field(message, "bot_id"),
            ]));
        let channel = field(message, "channel")
            .as_str()
            .or(path.rsplit('/').nth(1))
            .unwrap_or("slack");
        let thread = match field(message, "thread_ts").as_str() {
            Some(start) => format!("{channel}/{start}"),
            None => channel.to_owned(),
        };
        Ok(Some(Post {
            id: field(message, "ts").clone(),
            thread: thread.into(),
            title: channel.into(),
            speaker: Some(speaker.unwrap_or("Unknown sender").to_owned()),
            time: field(message, "ts").clone(),
            text: self.as_shown(text),
        }))
    }

    fn as_shown(&self, text: &str) -> String {
        let shown = MARKUP.replace_all(text, |markup: &Captures| {
            let target = &markup[2];
            let label = markup.get(3).map(|label| label.as_str());
            match (&markup[1], label.filter(|label| !label.is_empty())) {
                ("", _) if !target.contains(':') => markup[0].to_owned(),
                ("", Some(label)) if !target.ends_with(label) => format!("{label} ({target})"),
                ("", label) => label.unwrap_or(target).to_owned(),
                ("#", label) => format!("#{}", label.unwrap_or(target)),
                (_, label) => {
                    let name = self.0.get(target).map(String::as_str).or(label);
                    format!("@{}", name.unwrap_or(target).trim_start_matches('@'))
                }
            }
        });
        shown
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&")
    }
}
