//! Transcripts of agent hosts: reading the newest part of one, and deciding where an import puts their messages.

use std::path::Path;

use serde_json::{Map, Value};

pub use super::relay::relay;
use crate::import::{self, Fault, Record, Sink};
use crate::{Message, Result, Time};

/// Says whether what happened in a folder at a time may be captured.
pub type Allowed<'a> = &'a dyn Fn(Option<&Path>, Option<Time>) -> bool;

/// The speech in whole lines of a Claude Code or Codex transcript, as an import would store it.
pub fn read_speech(lines: &[u8], allowed: Allowed) -> Vec<Message> {
    let mut speech = Speech {
        messages: Vec::new(),
        allowed,
    };
    // Bytes in memory cannot fail to be read, and this sink never fails.
    let _ = import::read_stream(lines, &mut speech);
    speech.messages
}

/// What the user wrote in a prompt, as an import of the transcript reads it. Nothing if the host wrote all of it.
pub fn users_words(prompt: &str) -> Option<String> {
    import::typed_in_claude_code(import::typed_in_codex(prompt))
}

struct Speech<'a> {
    messages: Vec<Message>,
    allowed: Allowed<'a>,
}

impl Sink for Speech<'_> {
    fn start_file(&mut self, _name: Option<&str>) -> Result<()> {
        Ok(())
    }

    fn record(&mut self, Record { fields, .. }: Record) -> Result<()> {
        if Spoken::of(&fields).is_some_and(|spoken| (self.allowed)(spoken.folder, spoken.time)) {
            self.messages.extend(import::message(fields).ok().flatten());
        }
        Ok(())
    }

    fn fault(&mut self, _fault: Fault) {}

    fn warn(&mut self, _warning: Fault) {}
}

/// Where and when a message of a transcript was said.
#[derive(Debug, Clone, Copy)]
pub struct Spoken<'a> {
    /// The host, such as `codex`.
    pub agent: &'a str,
    /// The conversation.
    pub thread: &'a str,
    /// The agent's working folder.
    pub folder: Option<&'a Path>,
    /// When.
    pub time: Option<Time>,
    /// Whether the user said it.
    pub is_users: bool,
    /// In OpenClaw, where its turn came from.
    pub chat: Option<Origin<'a>>,
}

/// Where a turn with OpenClaw came from.
#[derive(Debug, Clone, Copy)]
pub struct Origin<'a> {
    /// The session's key.
    pub session: &'a str,
    /// The messenger, or the web chat.
    pub channel: Option<&'a str>,
    /// The account on that channel.
    pub sender: Option<&'a str>,
}

impl<'a> Spoken<'a> {
    /// Nothing for a record that is not from a transcript. A line of an export is not, whatever its source was.
    pub(crate) fn of(fields: &'a Map<String, Value>) -> Option<Self> {
        let text = |key| fields.get(key).and_then(Value::as_str);
        let origin = |chat: &'a Value| {
            let (channel, sender) = (chat["channel"].as_str(), chat["sender"].as_str());
            Some(Origin {
                session: chat["session"].as_str()?,
                channel,
                sender,
            })
        };
        Some(Self {
            agent: text("source")?
                .strip_suffix("-transcript")
                .filter(|_| fields.contains_key("cwd"))?,
            thread: text("thread").unwrap_or_default(),
            folder: text("cwd").map(Path::new),
            time: text("time").and_then(|time| time.parse().ok()),
            is_users: text("role") == Some("user"),
            chat: fields.get("chat").and_then(origin),
        })
    }
}

/// Where an import puts a message of a transcript.
#[derive(Debug, Clone, PartialEq)]
pub enum Destination {
    /// In the space that is importing.
    Here,
    /// In the space of this name.
    Space(String),
    /// In the space of a chat's audience, labelled as the plugin labels it.
    Chat {
        /// The space's name.
        space: String,
        /// Who "I" is, in a group.
        speaker: Option<String>,
        /// Labels to filter by.
        tags: Vec<String>,
    },
    /// It is skipped.
    Nowhere,
}

impl Destination {
    /// Asks the sorter about a record, and labels the record as it says.
    pub(crate) fn of(fields: &mut Map<String, Value>, sorter: Sorter) -> Self {
        let destination = Spoken::of(fields).map_or(Self::Here, sorter);
        if let Self::Chat { speaker, tags, .. } = &destination {
            fields.extend([
                ("speaker".into(), speaker.clone().into()),
                ("tags".into(), tags.clone().into()),
            ]);
        }
        destination
    }

    /// The space's name, unless it is the importing one or none.
    pub fn space(&self) -> Option<&str> {
        match self {
            Self::Space(space) | Self::Chat { space, .. } => Some(space),
            Self::Here | Self::Nowhere => None,
        }
    }
}

/// Is asked about each message of a transcript, in order.
pub type Sorter<'a> = &'a mut dyn FnMut(Spoken) -> Destination;

/// What an import reads.
pub enum Source<'a> {
    /// A stream of records.
    Stream(&'a mut dyn std::io::Read),
    /// A file, folder or archive.
    Path(&'a Path),
}

impl Source<'_> {
    pub(crate) fn read(self, sink: &mut dyn Sink) -> Result<()> {
        match self {
            Self::Stream(input) => import::read_stream(input, sink),
            Self::Path(path) => import::read_path(path, sink),
        }
    }
}
