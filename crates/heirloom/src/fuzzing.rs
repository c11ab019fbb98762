//! Invariants of the parsers for any input. Each function panics if its invariant is violated.
//!
//! `fuzz/` and the tests call these. They are not part of the stable interface.

use std::hint::black_box;
use std::ops::Range;
use std::path::Path;

use heirloom_language::conduct::{self, Instructions, ToolCall};
use heirloom_language::reader::{self, Reader, Said};
use heirloom_language::rules::{self, Utterance};
use heirloom_language::{spans, text};

use crate::import::{self, ChatMessages, Fault, ImportOptions, Record, Sink};
use crate::transcript::Source;
use crate::{Result, Role, Time};

pub use crate::folders::fuzzing::document;
pub use crate::notebook::fuzzing::notebook;

/// The first of March 2026, and the two ends of the calendar.
const MOMENTS: [i64; 3] = [1_772_366_400_000_000, i64::MIN, i64::MAX];

/// A sink which checks that everything reported is on one of so many lines.
struct Lines(u64);

impl Sink for Lines {
    fn start_file(&mut self, _name: Option<&str>) -> Result<()> {
        Ok(())
    }

    fn record(&mut self, record: Record) -> Result<()> {
        assert!(
            (1..=self.0).contains(&record.line),
            "a record on line {}",
            record.line
        );
        drop(import::message(record.fields));
        Ok(())
    }

    fn fault(&mut self, fault: Fault) {
        assert!(fault.line <= self.0 && !fault.cause.is_empty(), "{fault:?}");
    }

    fn warn(&mut self, warning: Fault) {
        self.fault(warning);
    }
}

/// Reading a stream never fails, and what it reports is on one of its lines.
pub fn import(bytes: &[u8]) {
    let lines = if bytes.starts_with(import::ZSTD_START) {
        u64::MAX
    } else {
        bytes.iter().filter(|byte| b"\r\n".contains(byte)).count() as u64 + 1
    };
    import::read_stream(bytes, &mut Lines(lines)).expect("bytes in memory can be read");
}

/// A damaged file or archive is reported, and does not end the import.
pub fn import_file(path: &Path) {
    let read = Source::Path(path).read(&ImportOptions::default(), &mut Lines(u64::MAX));
    read.expect("the file exists");
}

/// Each message of an SDK's conversation comes from one of its items, and none is a system prompt.
pub fn chat(bytes: &[u8]) {
    let Ok(messages) = serde_json::from_slice::<Vec<serde_json::Value>>(bytes) else {
        return;
    };
    let items = messages.len();
    let chat = ChatMessages {
        messages,
        ..ChatMessages::default()
    };
    for (position, message) in chat.read().unwrap_or_default() {
        assert!(
            position < items && message.role != Role::System,
            "{message:?}"
        );
    }
}

/// Any first line can be matched, as a rule, against the rest as a command, a path, an edit and instructions.
pub fn conduct(input: &str) {
    let (rule, rest) = input.split_once('\n').unwrap_or((input, input));
    let (path, added) = rest.split_once('\n').unwrap_or((rest, rest));
    let calls = [
        ToolCall::Command(rest.to_owned()),
        ToolCall::Edit {
            path: path.to_owned(),
            added: added.to_owned(),
        },
    ];
    for call in calls {
        black_box(call.parse().is_governed_by(rule));
        assert!(
            !call.parse().is_governed_by(""),
            "an empty rule governs {call:?}"
        );
    }
    let instructions = Instructions::of(rest);
    black_box([
        instructions.repeat(rule),
        instructions.contradict(rule),
        conduct::say_the_same(rule, rest),
        conduct::may_become_rule(rule),
        conduct::reads_as_rule(rule),
        conduct::holds_in_general(rule),
    ]);
}

/// Wherever the first line is found in the rest, it can be cut out.
pub fn spans(input: &str) {
    let (statement, message) = input.split_once('\n').unwrap_or((input, input));
    check_apart(message, spans::sentences(message).into_iter());
    for find in [spans::verbatim, spans::locate, spans::quotations] {
        let found = spans::merged(find(message, statement));
        check_apart(message, found.iter().cloned());
        let cut = spans::Cut::new(message, &found);
        for kept in spans::sentences(message)
            .iter()
            .filter_map(|span| cut.follow(span))
        {
            assert!(
                cut.text.get(kept.clone()).is_some(),
                "{kept:?} is not in {:?}",
                cut.text
            );
        }
    }
}

/// Dates lie in the text and run forwards, and a time reads back as it is written.
pub fn dates(input: &str) {
    for said in MOMENTS.map(Time::from_unix_micros) {
        let dates = text::dates(input, said);
        assert!(
            dates.iter().all(|date| date.first <= date.last),
            "{dates:?}"
        );
        check_apart(input, dates.into_iter().map(|date| date.span));
    }
    check_apart(
        input,
        text::durations(input)
            .into_iter()
            .map(|duration| duration.span),
    );
    if let Ok(time) = input.parse::<Time>() {
        assert_eq!(time.to_string().parse().ok(), Some(time));
    }
}

/// Terms lie in the text, and passages leave out nothing but blanks.
pub fn terms(input: &str) {
    for term in text::terms(input) {
        assert!(
            !term.text.is_empty() && input.get(term.span.clone()).is_some(),
            "{term:?}"
        );
    }
    let passages = text::passages(input);
    check_apart(input, passages.iter().cloned());
    let kept: String = passages
        .into_iter()
        .flat_map(|passage| input[passage].split_whitespace())
        .collect();
    assert_eq!(kept, input.split_whitespace().collect::<String>());
}

/// Masking twice equals masking once, so an import does not change an export.
pub fn secrets(input: &str) {
    let masked = text::mask_secrets(input);
    assert_eq!(text::mask_secrets(&masked), masked);
    let stripped = text::wrapper::strip_uncaptured(input);
    assert_eq!(text::wrapper::strip_uncaptured(&stripped), stripped);
}

/// Any two statements can be compared, and their scores are between 0 and 1.
pub fn rules(input: &str) {
    let mut statements = Vec::new();
    for (line, moment) in input.splitn(MOMENTS.len(), '\n').zip(MOMENTS) {
        let utterance = Utterance {
            text: line,
            speaker: Some("Ines"),
            time: Time::from_unix_micros(moment),
        };
        let said = Said {
            utterance,
            previous: Some(input),
            is_at_work: input.len().is_multiple_of(2),
        };
        statements.extend(
            Reader::WORDS
                .find_facts(&[said])
                .expect("it runs no model")
                .concat(),
        );
        statements.push(reader::interpret(&utterance));
    }
    for statement in &statements {
        assert!(
            [statement.confidence, statement.importance]
                .iter()
                .all(|score| score.is_finite() && *score >= 0.0)
        );
        drop(rules::keys(statement));
        statements
            .iter()
            .for_each(|later| _ = rules::compare(statement, later));
    }
}

fn check_apart(input: &str, spans: impl Iterator<Item = Range<usize>>) {
    spans.fold(0, |free, span| {
        assert!(
            span.start >= free && input.get(span.clone()).is_some(),
            "{span:?} overlaps, or is not in the text"
        );
        span.end
    });
}
