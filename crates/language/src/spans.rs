//! Ranges of bytes in a text: finding sentences and quotations, and cutting them out.

use std::ops::Range;

use crate::echo::Wording;
use crate::text::{Term, is_dense, trimmed};

/// A range of bytes in a text.
pub type Span = Range<usize>;

/// A quotation of fewer words counts only as a whole sentence.
const LEAST_QUOTED_WORDS: usize = 3;

/// The sentences of a text. A line break ends one even inside a quotation, which a stray mark can make very long.
pub fn sentences(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for sentence in crate::text::sentences(text) {
        let mut start = sentence.start;
        for line in text[sentence].split_inclusive('\n') {
            found.push(trimmed(text, start..start + line.len()));
            start += line.len();
        }
    }
    found.retain(|span| !span.is_empty());
    found
}

/// The span from the first of the terms to the last.
pub(crate) fn extent(terms: &[Term]) -> Option<Span> {
    let start = terms.iter().map(|term| term.span.start).min()?;
    let end = terms.iter().map(|term| term.span.end).max()?;
    Some(start..end)
}

/// Every run of letters and digits, in lower case. In Chinese, Japanese and Korean each character is one.
pub fn tokens(text: &str) -> Vec<(String, Span)> {
    let mut tokens: Vec<(String, Span)> = Vec::new();
    let mut is_open = false;
    for (at, char) in text.char_indices() {
        let end = at + char.len_utf8();
        match tokens.last_mut() {
            _ if !char.is_alphanumeric() => {}
            Some((token, span)) if is_open && !is_dense(char) => {
                token.extend(char.to_lowercase());
                span.end = end;
            }
            _ => tokens.push((char.to_lowercase().collect(), at..end)),
        }
        is_open = char.is_alphanumeric() && !is_dense(char);
    }
    tokens
}

/// The text's words in lower case, without punctuation, and joined by single spaces.
pub fn normalized(text: &str) -> String {
    let words: Vec<String> = tokens(text).into_iter().map(|(word, _)| word).collect();
    words.join(" ")
}

/// Where a text has the words of `quote` in a row.
fn occurrences(text: &str, quote: &str) -> Vec<Span> {
    let words = tokens(text);
    let wanted = tokens(quote);
    if wanted.is_empty() {
        return Vec::new();
    }
    words
        .windows(wanted.len())
        .filter(|window| window.iter().zip(&wanted).all(|(a, b)| a.0 == b.0))
        .map(|window| window[0].1.start..window[window.len() - 1].1.end)
        .collect()
}

/// Where a message has a statement word for word, or the sentences of it that the statement quotes.
pub fn verbatim(message: &str, statement: &str) -> Vec<Span> {
    let all = sentences(message);
    let widened = |span| widen(message, &all, span);
    let mut found: Vec<Span> = occurrences(message, statement)
        .into_iter()
        .map(widened)
        .collect();
    if found.is_empty() {
        let statement = format!(" {} ", normalized(statement));
        let is_quoted =
            |span: &Span| statement.contains(&format!(" {} ", normalized(&message[span.clone()])));
        return all.into_iter().filter(is_quoted).collect();
    }
    // The same words inside a longer sentence may say something else.
    let is_sentence = |span: &Span| {
        all.binary_search_by_key(&span.start, |it| it.start)
            .is_ok_and(|at| all[at].end == span.end)
    };
    if found.iter().any(is_sentence) {
        found.retain(is_sentence);
    } else {
        found.truncate(1);
    }
    found
}

/// Where a message says a statement that was derived from it, even in other words.
pub fn locate(message: &str, statement: &str) -> Vec<Span> {
    let found = verbatim(message, statement);
    if !found.is_empty() {
        return found;
    }
    let wanted = Wording::of(statement);
    let all = sentences(message);
    let shared = |span: &Span| wanted.shared_with(&Wording::of(&message[span.clone()]));
    let best = all
        .iter()
        .rev()
        .map(|span| (shared(span), span))
        .max_by_key(|(count, _)| *count);
    let Some((count @ 1.., sentence)) = best else {
        return merged(vec![trimmed(message, 0..message.len())]);
    };
    if count < wanted.len() {
        return vec![sentence.clone()];
    }
    // The sentence may hold another statement, before or after this one.
    let mut terms = crate::text::terms(&message[sentence.clone()]);
    terms.retain(|term| wanted.has(&term.text));
    let within = extent(&terms).unwrap_or_default();
    let span = sentence.start + within.start..sentence.start + within.end;
    vec![widen(message, &all, span)]
}

/// Extends a span over the rest of its sentence, on each side where that rest has no content of its own.
fn widen(text: &str, sentences: &[Span], mut span: Span) -> Span {
    let around = |at: usize| sentences.get(sentences.partition_point(|it| it.end <= at));
    if let Some(first) = around(span.start)
        && first.start < span.start
        && Wording::of(&text[first.start..span.start]).is_empty()
    {
        span.start = first.start;
    }
    if let Some(last) = around(span.end - 1)
        && span.end < last.end
        && Wording::of(&text[span.end..last.end]).is_empty()
    {
        span.end = last.end;
    }
    span
}

/// Where a summary quotes the sentences of `quote`, whole or cut short with "…".
pub fn quotations(summary: &str, quote: &str) -> Vec<Span> {
    let all = sentences(summary);
    let mut found = Vec::new();
    for sentence in sentences(quote) {
        let sentence = &quote[sentence];
        let is_long = tokens(sentence).len() >= LEAST_QUOTED_WORDS;
        for span in occurrences(summary, sentence) {
            let span = widen(summary, &all, span);
            let starts_sentence = summary[..span.start].ends_with(": ")
                || all.iter().any(|it| it.start == span.start);
            let is_sentence = starts_sentence
                && all.iter().any(|it| it.end == span.end)
                && normalized(&summary[span.clone()]) == normalized(sentence);
            if is_long || is_sentence {
                found.push(span);
            }
        }
        let wanted = normalized(sentence);
        for last in all.iter().filter(|it| summary[..it.end].ends_with('…')) {
            let words = tokens(&summary[last.clone()]);
            let opens_quote =
                |start: &usize| wanted.starts_with(&normalized(&summary[*start..last.end]));
            let start = words
                .iter()
                .map(|(_, span)| last.start + span.start)
                .find(opens_quote);
            found.extend(start.map(|start| start..last.end));
        }
    }
    merged(found)
}

/// Sorts the spans, joins those that overlap or touch, and drops empty ones.
pub fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.start);
    let mut joined: Vec<Span> = Vec::new();
    for span in spans.into_iter().filter(|span| !span.is_empty()) {
        match joined.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => joined.push(span),
        }
    }
    joined
}

pub fn overlap(one: &Span, other: &Span) -> bool {
    one.start < other.end && other.start < one.end
}

/// The parts of `span` that none of `holes` covers.
pub fn without(span: Span, holes: &[Span]) -> Vec<Span> {
    let mut parts = Vec::new();
    let mut start = span.start;
    for hole in merged(holes.to_vec())
        .iter()
        .filter(|hole| overlap(hole, &span))
    {
        parts.push(start..hole.start.max(start));
        start = hole.end.min(span.end);
    }
    parts.push(start..span.end);
    parts.retain(|part| !part.is_empty());
    parts
}

/// A text with some spans taken out.
pub struct Cut {
    /// What is left. It is empty if no word is.
    pub text: String,
    /// Each remaining piece: its span in the old text, and its start in the new one.
    pieces: Vec<(Span, usize)>,
}

impl Cut {
    /// Removes the spans. "…" marks where a part of a sentence was, but not where a whole one was.
    pub fn new(text: &str, spans: &[Span]) -> Self {
        let all = sentences(text);
        let starts_sentence = |at| all.binary_search_by_key(&at, |it| it.start).is_ok();
        let ends_sentence = |at| all.binary_search_by_key(&at, |it| it.end).is_ok();
        let mut cut = Self {
            text: String::new(),
            pieces: Vec::new(),
        };
        let mut last_end = 0;
        for piece in without(0..text.len(), spans) {
            let piece = trimmed(text, piece);
            if !has_words(&text[piece.clone()]) {
                continue;
            }
            let was_cut_short = last_end > 0 && !ends_sentence(last_end);
            if was_cut_short {
                cut.text += " …";
            }
            if last_end > 0 {
                let was_new_line = text[last_end..piece.start].contains('\n');
                cut.text += if was_new_line { "\n" } else { " " };
            }
            if !was_cut_short && !starts_sentence(piece.start) {
                cut.text += "… ";
            }
            last_end = piece.end;
            cut.pieces.push((piece.clone(), cut.text.len()));
            cut.text += &text[piece];
        }
        if last_end > 0 && !ends_sentence(last_end) {
            cut.text += " …";
        }
        cut
    }

    /// Maps a span of the old text to what remains of it in the new one.
    pub fn follow(&self, span: &Span) -> Option<Span> {
        let mut parts = self
            .pieces
            .iter()
            .filter(|(old, _)| overlap(old, span))
            .map(|(old, new)| {
                new + span.start.max(old.start) - old.start..new + span.end.min(old.end) - old.start
            });
        let first = parts.next()?;
        Some(first.start..parts.next_back().map_or(first.end, |last| last.end))
    }
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric) || text.contains("```")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str, spans: Vec<Span>) -> Vec<&str> {
        spans.into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn a_statement_is_found_as_a_sentence_a_clause_or_a_paraphrase() {
        let message = "Hi. Btw I keep bees, and my sister rows for Leith. Book the hall!";
        let found = |statement| texts(message, locate(message, statement));
        assert_eq!(found("book the hall"), ["Book the hall!"]);
        assert_eq!(found("I keep bees"), ["Btw I keep bees"]);
        assert_eq!(
            found("The sister is rowing for Leith"),
            ["sister rows for Leith."]
        );
        assert_eq!(found("Which room? Book the hall!"), ["Book the hall!"]);
        assert_eq!(found("Ich bin Imker"), [message]);
    }

    #[test]
    fn a_cut_leaves_the_rest_and_knows_where_it_went() {
        let text = "One is here. Two is here, three too.\nFour is here.";
        let cut = |part: &str| {
            let start = text.find(part).unwrap();
            Cut::new(text, std::slice::from_ref(&(start..start + part.len())))
        };
        assert_eq!(
            cut("Two is here, three too.").text,
            "One is here.\nFour is here."
        );
        assert_eq!(
            cut(", three too.").text,
            "One is here. Two is here …\nFour is here."
        );
        assert_eq!(cut(text).text, "");
        let shorter = cut("One is here.");
        assert_eq!(&shorter.text[shorter.follow(&(37..41)).unwrap()], "Four");
        assert_eq!(shorter.follow(&(0..3)), None);
    }

    #[test]
    fn a_quotation_is_found_when_it_was_cut_short() {
        let summary =
            "Asked: Mend the sluice. The gauge at Tarn reads…\nOutcome: Done. It is done now.";
        let found = |quote| texts(summary, quotations(summary, quote));
        assert_eq!(
            found("The gauge at Tarn\u{a0}reads four feet."),
            ["The gauge at Tarn reads…"]
        );
        assert_eq!(found("Done."), ["Done."]);
    }
}
