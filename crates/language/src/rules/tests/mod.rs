mod changes;
mod facts;

use super::*;

const MARCH: &str = "2025-03-03T10:00:00Z";
/// A Monday.
const JUNE: &str = "2025-06-09T10:00:00Z";

fn said<'a>(text: &'a str, time: &str) -> Utterance<'a> {
    Utterance {
        text,
        speaker: None,
        time: time.parse().unwrap(),
    }
}

fn told(text: &str, time: &str) -> Statement {
    interpret(&said(text, time))
}

fn told_by(speaker: &str, text: &str, time: &str) -> Statement {
    interpret(&Utterance {
        speaker: Some(speaker),
        ..said(text, time)
    })
}
