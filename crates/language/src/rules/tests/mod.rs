mod changes;
mod statements;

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

/// All that the reader would be asked about.
fn candidates(utterance: &Utterance) -> Vec<Statement> {
    let sentences = sentences(utterance).into_iter();
    sentences.flat_map(|sentence| sentence.statements).collect()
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
