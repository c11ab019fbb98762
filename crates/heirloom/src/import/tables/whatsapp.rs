//! The text file that WhatsApp's "Export chat" writes, on Android or iOS.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::dates::{self, NumericDate};
use crate::import::messengers::Post;
use crate::import::stream::InputParser;
use crate::import::{DateOrder, Fault};
use crate::{Result, Time};

/// `[25/03/2026, 09:30:00] ` or `3/25/26, 9:30 AM - `, in the phone's locale.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"[0-9]{1,4}[./-] ?[0-9]{1,2}[./-] ?[0-9]{1,4}";
    let clock = r"[^0-9\]\n]{0,8}[0-9]{1,2}[:.][0-9]{2}(?:[:.][0-9]{2})?[^0-9\]\n]{0,16}?";
    let pattern = format!(
        r"(?m)^[\u{{200e}}\u{{feff}} ]*(?:\[({date})\.?,?\s({clock})\]\s|({date})\.?,?\s({clock})\s[-–]\s)"
    );
    Regex::new(&pattern).expect("a valid pattern")
});
/// iOS puts this invisible mark before what the app wrote.
const NOTICE_MARK: char = '\u{200e}';
const PLACEHOLDERS: &[&str] = &[
    "null",
    "This message was deleted",
    "You deleted this message",
];
const EDITED: &str = "<This message was edited>";

struct LogEntry<'a> {
    start: usize,
    date: &'a str,
    clock: &'a str,
    body: &'a str,
}

pub(in crate::import) fn is_log_name(name: &str) -> bool {
    name.ends_with(".txt") && (name.contains("whatsapp") || name == "_chat.txt")
}

pub(super) fn is_log(start: &str) -> bool {
    let opening = start.lines().filter(|line| !line.trim().is_empty()).take(3);
    let mut dated = opening
        .filter(|line| !line.contains('{') && line.contains(|char: char| char.is_ascii_digit()));
    dated.any(|line| STAMP.is_match(line))
}

/// Distinguishes a chat from a diary, which may also have dated lines.
pub(super) fn has_several_speakers(text: &str) -> bool {
    let speakers: Vec<_> = entries(text)
        .take(100)
        .filter_map(|entry| Some(entry.speech()?.0))
        .collect();
    speakers.iter().any(|speaker| *speaker != speakers[0])
}

fn entries(text: &str) -> impl Iterator<Item = LogEntry<'_>> {
    let mut stamps = STAMP.captures_iter(text).peekable();
    std::iter::from_fn(move || {
        let stamp = stamps.next()?;
        let end = stamps
            .peek()
            .map_or(text.len(), |next| next.get_match().start());
        Some(LogEntry {
            start: stamp.get_match().start(),
            date: stamp.get(1).or(stamp.get(3))?.as_str(),
            clock: stamp.get(2).or(stamp.get(4))?.as_str(),
            body: &text[stamp.get_match().end()..end],
        })
    })
}

impl InputParser<'_> {
    pub(super) fn whatsapp(&mut self, text: &str) -> Result<()> {
        let numeric_dates = || entries(text).filter_map(|entry| NumericDate::read(entry.date));
        let Some(order) = self
            .options
            .date_order
            .or_else(|| dates::order_of(numeric_dates()))
        else {
            let date = entries(text).next().map_or("", |entry| entry.date);
            self.sink.fault(Fault::of_file(dates::unclear(date)));
            return Ok(());
        };
        let chat = chat_name(&self.path);
        let mut line = 1;
        let mut counted = 0;
        for entry in entries(text) {
            line += text[counted..entry.start].matches('\n').count() as u64;
            counted = entry.start;
            let Some((speaker, words)) = entry.speech() else {
                continue;
            };
            match entry.clock_time(order) {
                Ok(clock) => {
                    let post = Post {
                        id: Value::Null,
                        thread: chat.as_str().into(),
                        title: Value::Null,
                        speaker: Some(speaker),
                        time: self.options.on_users_clock(clock).to_string().into(),
                        text: Vec::from_iter(words.lines().map(str::trim_end)).join("\n"),
                    };
                    self.message(post.into_record("whatsapp", line))?;
                }
                Err(cause) => self.sink.fault(Fault { line, cause }),
            }
        }
        Ok(())
    }
}

impl LogEntry<'_> {
    /// The speaker and their words. Notices and placeholders for media have none.
    fn speech(&self) -> Option<(String, &str)> {
        let (speaker, words) = self.body.split_once(": ")?;
        let words = words.trim();
        let words = words
            .trim_end_matches(EDITED)
            .trim_end_matches([NOTICE_MARK, ' ']);
        // Such as <Media omitted>, in any language.
        let is_placeholder = |line: &str| {
            line.starts_with('<') && line.ends_with('>') || line.ends_with("(file attached)")
        };
        let words = match words.split_once('\n').unwrap_or((words, "")) {
            (first, caption) if is_placeholder(first) => caption,
            _ => words,
        };
        let is_notice = speaker.contains(['\n', '"', '“']) || words.starts_with(NOTICE_MARK);
        if is_notice || words.is_empty() || PLACEHOLDERS.contains(&words) {
            return None;
        }
        let speaker = speaker.replace(['\u{a0}', '\u{202f}'], " ");
        let speaker = speaker.replace(['\u{200e}', '\u{202a}', '\u{202c}'], "");
        Some((speaker.trim_start_matches('~').trim().to_owned(), words))
    }

    fn clock_time(&self, order: DateOrder) -> Result<Time, String> {
        let date =
            NumericDate::read(self.date).map_or(self.date.to_owned(), |date| date.rewritten(order));
        // Some locales write "kl. 9.30" or "p. m.".
        let clock: String = self.clock.split_whitespace().collect();
        let clock =
            clock.trim_start_matches(|char: char| char.is_ascii_alphabetic() || char == '.');
        let digits = clock
            .rfind(|char: char| char.is_ascii_digit())
            .map_or(0, |last| last + 1);
        let (clock, half_of_day) = clock.split_at(digits);
        let text = format!("{date} {} {half_of_day}", clock.replace('.', ":"));
        text.parse::<Time>().map_err(|error| error.to_string())
    }
}

/// iOS names the archive after the chat, and Android the file. A second download gets a number.
fn chat_name(path: &str) -> String {
    let name = path
        .rsplit('/')
        .find(|name| *name != "_chat.txt")
        .unwrap_or_default();
    let name = name.trim_end_matches(".txt").trim_end_matches(".zip");
    match name
        .strip_suffix(')')
        .and_then(|name| name.rsplit_once('('))
    {
        Some((name, number)) if number.parse::<u8>().is_ok() => name.trim_end().to_owned(),
        _ if name.is_empty() => "WhatsApp".to_owned(),
        _ => name.to_owned(),
    }
}
