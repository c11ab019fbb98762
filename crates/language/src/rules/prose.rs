//! Separates a user's own prose from pasted text, and splits it into sentences.

use crate::text;

#[rustfmt::skip]
const LOG_LEVELS: &[&str] = &[
    "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "TRACE", "FATAL", "Traceback", "error", "warning",
];
/// The number of bytes of a message that are read, and the length of the longest sentence that is parsed.
const LONGEST_MESSAGE: usize = 16_000;
const LONGEST_SENTENCE: usize = 1_200;

/// A line that starts with one of these begins an email or a transcript.
#[rustfmt::skip]
const LETTER_OPENINGS: [&str; 12] = [
    "from:", "subject:", "to:", "dear ", "-----", "begin forwarded", "user:", "assistant:", "system:", "发件人", "主题：",
    "尊敬的",
];
/// Before a colon, these announce pasted text.
#[rustfmt::skip]
const PASTE_NOUNS: &[&str] = &[
    "email", "e-mail", "mail", "message", "text", "letter", "draft", "essay", "article", "page", "post", "review",
    "paragraph", "sentence", "transcript", "log", "logs", "output", "error", "code", "story", "poem", "bio",
    "following", "wrote", "writes", "said", "says", "sent", "reads", "quote", "example",
];
/// The same in other languages, as parts of words. Most mean "translate" or "correct".
#[rustfmt::skip]
const PASTE_STEMS: &[&str] = &[
    "邮件", "文章", "如下", "这段", "这句", "翻译", "日志", "说", "写道", "übersetz", "korrigier", "schreibt", "schrieb", "traduc",
    "tradui", "traduz", "corrige", "corrija", "correggi", "vertaal", "przetłumacz", "çevir", "terjemah", "перевед", "訳して",
    "翻訳", "번역",
];

/// The text without code, markup, logs, quoted lines and whatever is announced as pasted.
pub(super) fn own_words(text: &str) -> String {
    let text = &text[..text.floor_char_boundary(LONGEST_MESSAGE)];
    let mut prose = String::with_capacity(text.len());
    let mut closing: Option<String> = None;
    for line in text.lines() {
        let trimmed = line.trim();
        if let Some(end) = &closing {
            if trimmed.contains(end.as_str()) {
                closing = None;
            }
            continue;
        }
        let starts = |opening: &str| {
            trimmed
                .get(..opening.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(opening))
        };
        // People do not type headings, so a document begins here: a plan, a review or a page.
        let is_heading =
            trimmed.starts_with('#') && trimmed.trim_start_matches('#').starts_with(' ');
        if is_heading
            || LETTER_OPENINGS.into_iter().any(starts)
            || trimmed.starts_with("On ") && trimmed.ends_with("wrote:")
        {
            break;
        }
        let (own, block) = before_block(line);
        closing = block;
        let announced = announcement(own);
        if !is_machine_line(own) {
            let end = announced.unwrap_or(own.len());
            push_without_captions(&mut prose, strip_bullet(&own[..end]));
        }
        if announced.is_some() && closing.is_none() && !text.contains("```") {
            break;
        }
    }
    prose
}

/// Returns the line up to an opening fence or tag, and the text that will close that block.
fn before_block(line: &str) -> (&str, Option<String>) {
    let fence = ["```", "~~~", "\"\"\""]
        .into_iter()
        .find_map(|fence| Some((line.find(fence)?, fence.len(), fence.to_owned())));
    let tag = || {
        // Between backticks a tag is only being talked about.
        let at = line
            .find('<')
            .filter(|&at| line[..at].matches('`').count().is_multiple_of(2))?;
        if !line[at..].contains('>') {
            return None;
        }
        let name = line[at + 1..].split([' ', '>']).next()?;
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        is_name.then(|| (at, 1, format!("</{name}>")))
    };
    match fence.or_else(tag) {
        Some((at, length, end)) if line[at + length..].contains(&end) => (&line[..at], None),
        Some((at, _, end)) => (&line[..at], Some(end)),
        None => (line, None),
    }
}

/// Where a colon introduces pasted text.
fn announcement(line: &str) -> Option<usize> {
    line.match_indices([':', '：'])
        .map(|(at, _)| at)
        .find(|&at| {
            let head = line[..at]
                .rsplit(['.', '!', '?', '。'])
                .next()
                .unwrap_or_default()
                .to_lowercase();
            let names_paste = head
                .split(' ')
                .rev()
                .take(5)
                .any(|word| PASTE_NOUNS.contains(&word))
                && !head.starts_with("my ")
                && head.contains(' ');
            !line[at..]
                .chars()
                .nth(1)
                .is_some_and(|next| next.is_ascii_alphanumeric() || next == '/')
                && !head.contains('[')
                && (names_paste || PASTE_STEMS.iter().any(|stem| head.contains(stem)))
        })
}

fn is_machine_line(line: &str) -> bool {
    let trimmed = line.trim();
    let first = trimmed.split([' ', ':']).next().unwrap_or_default();
    let symbols = trimmed
        .bytes()
        .filter(|byte| b"{}=|\\;".contains(byte))
        .count();
    let has_timestamp = first.len() >= 10
        && first
            .bytes()
            .take(10)
            .all(|byte| byte.is_ascii_digit() || b"-/[".contains(&byte));
    let is_log_level = LOG_LEVELS.contains(&first.trim_matches(['[', ']']))
        && !first.starts_with(char::is_lowercase);
    line.starts_with("    ")
        || line.starts_with('\t') && symbols > 0
        || trimmed.starts_with(['>', '{', '}', '|', '#'])
        || trimmed.starts_with("//")
        || trimmed.starts_with("$ ")
        || trimmed.ends_with(['{', ';'])
        || symbols * 12 > trimmed.len()
        || trimmed.contains("**:")
        || trimmed.contains(":**")
        || has_timestamp
        || is_log_level
        || matches!(first, "error" | "warning") && trimmed.contains(':')
}

fn strip_bullet(line: &str) -> &str {
    let line = line.trim();
    let numbered = line
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .strip_prefix(". ");
    ["- ", "* ", "• "]
        .into_iter()
        .find_map(|bullet| line.strip_prefix(bullet))
        .or(numbered)
        .unwrap_or(line)
}

/// Leaves out "[photo: ...]" and the like, but not what stands for a masked secret.
fn push_without_captions(prose: &mut String, mut line: &str) {
    while let Some((before, rest)) = line.split_once('[')
        && let Some((inside, after)) = rest.split_once(']')
    {
        let is_caption = inside.contains(": ");
        if is_caption {
            prose.extend([before, "\n"]);
        } else {
            prose.extend([before, "[", inside, "]"]);
        }
        line = after;
    }
    prose.extend([line, "\n"]);
}

/// The sentences that are short enough to parse.
pub(super) fn sentences(prose: &str) -> impl Iterator<Item = &str> {
    text::sentences(prose)
        .into_iter()
        .filter(|span| (2..=LONGEST_SENTENCE).contains(&span.len()))
        .map(|span| &prose[span])
}
