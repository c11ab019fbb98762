//! Transcripts of agent hosts: reading the newest part of one, and deciding where an import puts their messages.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde_json::{Map, Value};

pub use super::chats::MID_TURN;
use super::chats::PromptContent;
use super::compressed::{Unpacker, ZSTD_START};
use super::json::parse_object;
pub use super::relay::relay;
pub use super::source::Source;
use super::stream::InputParser;
use super::{Fault, ImportOptions, Record, Sink, USER_SPACE, message};
use crate::{Message, Result, Time};

/// Says whether what happened in a folder at a time may be captured.
pub type Allowed<'a> = &'a dyn Fn(Option<&Path>, Option<Time>) -> bool;

/// The messages in a part of a transcript.
#[derive(Debug, Default)]
pub struct TranscriptPart {
    /// Those that an import would store.
    pub messages: Vec<Message>,
    /// Those of turns that the user took back.
    pub rewound: Vec<Message>,
}

/// Opens a transcript for reading by line, and unpacks it if it is compressed.
pub fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let mut file = BufReader::new(File::open(path)?);
    if file.fill_buf()?.starts_with(ZSTD_START) {
        return Ok(Box::new(BufReader::new(Unpacker::default().zstd(file))));
    }
    Ok(Box::new(file))
}

/// Reads whole lines of a Claude Code or Codex transcript.
pub fn read_speech(lines: &[u8], allowed: Allowed, options: &ImportOptions) -> TranscriptPart {
    let mut collector = PartCollector {
        speech: TranscriptPart::default(),
        allowed,
    };
    // Bytes in memory cannot fail to be read, and this sink never fails.
    let _ = InputParser::new(&mut collector, options).stream(lines);
    collector.speech
}

/// What the user wrote in a prompt, as an import of the transcript reads it. Nothing if the host wrote all of it.
pub fn users_words(prompt: &str) -> Option<String> {
    PromptContent::read(prompt).users_words()
}

/// Parses an object that a host wrote, in which a text may end in half an emoji.
pub fn parse_row(json: &[u8]) -> Result<Value, String> {
    parse_object(json)
        .map(Value::Object)
        .map_err(|error| error.cause)
}

struct PartCollector<'a> {
    speech: TranscriptPart,
    allowed: Allowed<'a>,
}

impl Sink for PartCollector<'_> {
    fn start_file(&mut self, _name: Option<&str>) -> Result<()> {
        Ok(())
    }

    fn record(&mut self, Record { fields, .. }: Record) -> Result<()> {
        if Spoken::of(&fields).is_some_and(|spoken| (self.allowed)(spoken.folder, spoken.time)) {
            self.speech.messages.extend(message(fields).ok().flatten());
        }
        Ok(())
    }

    fn rewound(&mut self, record: Record) {
        self.speech
            .rewound
            .extend(message(record.fields).ok().flatten());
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
    /// The URL of the repository there, if the host noted it.
    pub remote: Option<&'a str>,
    /// When.
    pub time: Option<Time>,
    /// Whether the user said it.
    pub is_users: bool,
    /// In OpenClaw, where its turn came from.
    pub chat: Option<ChatOrigin<'a>>,
    /// In mem0, the user whose memory it is.
    pub user: Option<&'a str>,
}

/// Where a turn with OpenClaw came from.
#[derive(Debug, Clone, Copy)]
pub struct ChatOrigin<'a> {
    /// The session's key.
    pub session: &'a str,
    /// The messenger, or the web chat.
    pub channel: Option<&'a str>,
    /// The account on that channel.
    pub sender: Option<&'a str>,
}

impl<'a> Spoken<'a> {
    /// Returns `None` for a record that is not from a transcript, including any line of an export.
    pub(crate) fn of(fields: &'a Map<String, Value>) -> Option<Self> {
        let text = |key| fields.get(key).and_then(Value::as_str);
        let origin = |chat: &'a Value| {
            Some(ChatOrigin {
                session: chat["session"].as_str()?,
                channel: chat["channel"].as_str(),
                sender: chat["sender"].as_str(),
            })
        };
        let source = text("source")?;
        let user = text(USER_SPACE);
        let agent = match source.strip_suffix("-transcript") {
            Some(agent) if fields.contains_key("cwd") => agent,
            None if user.is_some() => source,
            _ => return None,
        };
        Some(Self {
            agent,
            user,
            thread: text("thread").unwrap_or_default(),
            folder: text("cwd").map(Path::new),
            remote: text("git_remote"),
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

/// Chooses the destination of each message of a transcript. It is called in order.
pub type Sorter<'a> = &'a mut dyn FnMut(Spoken) -> Destination;
