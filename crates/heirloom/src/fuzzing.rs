//! Invariants of the parsers for any input. Each function panics if its invariant is violated.
//!
//! `fuzz/` and the tests call these. They are not part of the stable interface.

use std::ops::Range;

use heirloom_language::reader::{self, Reader, Said};
use heirloom_language::rules::{self, Utterance};
use heirloom_language::text;

use crate::import::{self, Fault, Record, Sink};
use crate::{Result, Time};

pub use crate::notebook::fuzzing::notebook;

/// The first of March 2026, and the two ends of the calendar.
const MOMENTS: [i64; 3] = [1_772_366_400_000_000, i64::MIN, i64::MAX];

/// Reading a file never fails, and what it reports is on one of the file's lines.
pub fn import(bytes: &[u8]) {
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
    let breaks = bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
    import::read_stream(bytes, &mut Lines(breaks as u64 + 1)).expect("bytes in memory can be read");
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
