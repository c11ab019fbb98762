//! The part of a long passage that bears on a prompt.

use std::collections::HashSet;

use heirloom_language::text;

/// Only the start of a longer prompt is read.
const PROMPT_BYTES: usize = 3_000;

/// The terms of a prompt.
pub(super) struct Topic(HashSet<String>);

impl Topic {
    pub fn of(prompt: &str) -> Self {
        Self(
            text::terms(&prompt[..prompt.floor_char_boundary(PROMPT_BYTES)])
                .into_iter()
                .map(|term| term.text)
                .collect(),
        )
    }

    /// The passage, or those `most` characters of it that hold the most terms. "…" marks each cut.
    pub fn excerpt(&self, passage: &str, most: usize) -> String {
        if passage.chars().count() <= most {
            return passage.trim().to_owned();
        }
        let mut terms = text::terms(passage);
        terms.retain(|term| self.0.contains(&term.text));
        let span_from =
            |start: usize| start..start + prefix(&passage[start..], most.saturating_sub(2)).len();
        let held = |span: &std::ops::Range<usize>| {
            let inside = terms
                .iter()
                .filter(|term| span.start <= term.span.start && term.span.end <= span.end);
            inside.map(|term| &term.text).collect::<HashSet<_>>().len()
        };
        let starts = passage
            .char_indices()
            .map(|(at, _)| at)
            .filter(|&at| starts_sentence(passage, at));
        // Of equals the last, since an answer follows the words that lead to it.
        let span = starts
            .map(span_from)
            .max_by_key(held)
            .filter(|span| held(span) > 0)
            .unwrap_or_else(|| span_from(0));
        let mark = |is_cut: bool| if is_cut { "…" } else { "" };
        format!(
            "{}{}{}",
            mark(span.start > 0),
            passage[span.clone()].trim(),
            mark(span.end < passage.len())
        )
    }
}

fn starts_sentence(passage: &str, at: usize) -> bool {
    let before = &passage[..at];
    at == 0
        || before.ends_with(['\n', '。', '！', '？'])
        || [". ", "! ", "? "].iter().any(|end| before.ends_with(end))
}

/// At most so many characters, ending with a word if one ends near there.
fn prefix(text: &str, characters: usize) -> &str {
    let Some((end, _)) = text.char_indices().nth(characters) else {
        return text;
    };
    &text[..text[..end]
        .rfind(char::is_whitespace)
        .filter(|space| end - space < 30)
        .unwrap_or(end)]
}
