//! Recognises the JSON exports of messengers, in which each message names the person who sent it.

mod messenger;
mod slack;
mod telegram;

use serde_json::{Map, Value, json};

use super::chats::Translation;
use super::{ImportOptions, Record};

type Fields = Map<String, Value>;

/// One message, with its id and time as the messenger wrote them.
pub(super) struct Post {
    pub id: Value,
    pub thread: Value,
    pub title: Value,
    /// `None` if the export says that it is the user.
    pub speaker: Option<String>,
    pub time: Value,
    pub text: String,
}

impl Post {
    pub fn into_record(self, messenger: &str, line: u64) -> Record {
        let fields = [
            ("id", self.id),
            ("thread", self.thread),
            ("title", self.title),
            ("speaker", json!(self.speaker)),
            ("time", self.time),
            ("text", json!(self.text.trim().replace('\0', ""))),
            ("source", json!(format!("{messenger}-export"))),
        ];
        let fields = fields.map(|(name, value)| (name.to_owned(), value));
        Record {
            line,
            fields: Map::from_iter(fields),
        }
    }
}

#[derive(Default)]
pub(super) struct Messengers {
    slack: slack::Members,
}

impl Messengers {
    /// `None` for a record of no messenger. `headers` are the objects around it, the outermost first.
    pub fn translate(
        &mut self,
        Record { line, fields }: &Record,
        headers: &[&Fields],
        path: &str,
        options: &ImportOptions,
    ) -> Option<Translation> {
        let (name, post) = if fields.contains_key("role") {
            return None;
        } else if telegram::is_message(fields) {
            ("telegram", telegram::post(fields, headers, options))
        } else if messenger::is_message(fields) {
            ("messenger", messenger::post(fields, headers))
        } else if slack::is_message(fields) {
            ("slack", self.slack.post(fields, path))
        } else if self.slack.learn_member(fields) {
            ("slack", Ok(None))
        } else {
            return None;
        };
        Some(match post {
            Ok(post) => {
                let said = post.filter(|post| !post.text.trim().is_empty());
                let record = said.map(|post| post.into_record(name, *line));
                Translation::said(Vec::from_iter(record))
            }
            Err(cause) => Translation::Unusable(cause),
        })
    }
}

fn field<'a>(fields: &'a Fields, name: &str) -> &'a Value {
    fields.get(name).unwrap_or(&Value::Null)
}

/// The first of the values that is a string and not empty.
fn first_text<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<&'a str> {
    values
        .into_iter()
        .filter_map(Value::as_str)
        .find(|text| !text.is_empty())
}
