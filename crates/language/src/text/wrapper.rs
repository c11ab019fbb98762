//! The wrapper around injected memories, and what capture leaves out.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::private::private_parts;
use super::{mask_json, mask_secrets, strip_invisible};

/// The element that injected memories sit in.
pub const TAG: &str = "heirloom-memory";

/// The wrappers of injected memories: our own, and that of a system we replace.
const INJECTED: [&str; 2] = [TAG, "evermemos_context"];

/// Prefixes of the tag names that Heirloom or a host uses to frame text for a model. Only letters are compared.
#[rustfmt::skip]
const FRAMING_TAGS: &[&str] = &[
    "heirloom", "evermemos", "ethos", "systemreminder", "userpromptsubmithook", "sessionstarthook", "relevantmemories",
    "functionresults", "toolresult", "imstart", "imend", "endoftext", "eotid", "startheaderid", "startofturn",
    "endofturn",
];
/// Stands for the `<` of such a tag.
const INERT_BRACKET: char = '‹';
/// Stands for a line break in a block of code, where a space would change the meaning.
const LINE_BREAK: &str = " ⏎ ";
/// Removing one part can join the halves of a tag, so the rest is read again.
const MAX_PASSES: usize = 8;

/// The text on one line, as it was typed, but unable to close the wrapper, open another or hide anything.
pub fn escape(text: &str) -> String {
    let line = one_line(&strip_invisible(text));
    let escape_char = |(at, char): (usize, char)| {
        let is_bracket = matches!(char, '<' | '＜' | '﹤' | '〈' | '\u{2329}' | '⟨');
        if is_bracket && is_framing_tag(&line[at + char.len_utf8()..]) {
            INERT_BRACKET
        } else {
            char
        }
    };
    line.char_indices().map(escape_char).collect()
}

fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    let mut is_in_code = false;
    for row in text.split(is_line_break) {
        let is_fence = row.trim_start().starts_with("```") && row.matches("```").count() == 1;
        if row.trim().is_empty() {
            continue;
        }
        if !line.is_empty() {
            line.push_str(if is_in_code { LINE_BREAK } else { " " });
        }
        if is_in_code {
            line.push_str(row.trim_end());
        } else {
            push_prose(&mut line, row.trim());
        }
        is_in_code ^= is_fence;
    }
    line
}

fn is_line_break(char: char) -> bool {
    matches!(
        char,
        '\n' | '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}'
    )
}

/// Runs of white space become one space, except between backticks.
fn push_prose(line: &mut String, row: &str) {
    let mut is_in_code = false;
    for char in row.chars() {
        is_in_code ^= char == '`';
        if is_in_code || !char.is_whitespace() {
            line.push(char);
        } else if !line.ends_with(' ') {
            line.push(' ');
        }
    }
}

/// Whether the text after a `<` would be read as a framing tag, in any case, spacing or look-alike letters.
fn is_framing_tag(after_bracket: &str) -> bool {
    let name: Vec<char> = after_bracket
        .chars()
        .take(64)
        .take_while(|&char| char != '<')
        .nfkd()
        .take_while(|&char| char != '>')
        .filter(|char| char.is_alphabetic())
        .flat_map(char::to_lowercase)
        .collect();
    FRAMING_TAGS.iter().any(|tag| {
        let pairs = || tag.chars().zip(&name);
        name.len() >= tag.len()
            && pairs().all(|(wanted, &char)| char == wanted || !char.is_ascii())
            && pairs().any(|(wanted, &char)| char == wanted)
    })
}

/// The text as it may be stored or sent on: without what is never captured, and with secrets masked.
pub fn clean(text: &str) -> String {
    mask_secrets(&strip_uncaptured(text)).into_owned()
}

/// Cleans every string in the value, and masks the whole of one whose key names a secret.
///
/// A program's data comes back as it was given, so invisible characters stay unless something else has to go.
pub fn clean_json(value: &mut Value) {
    let mut visible = value.clone();
    strip_invisible_json(&mut visible);
    let mut cleaned = visible.clone();
    edit_strings(&mut cleaned, &|text| strip_uncaptured(text).into_owned());
    mask_json(&mut cleaned);
    if cleaned != visible {
        *value = cleaned;
    }
}

/// Removes invisible characters from every string, for a value that is given to a model.
pub fn strip_invisible_json(value: &mut Value) {
    edit_strings(value, &|text| strip_invisible(text).into_owned());
}

fn edit_strings(value: &mut Value, edit: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = edit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| edit_strings(item, edit)),
        Value::Object(fields) => fields
            .values_mut()
            .for_each(|field| edit_strings(field, edit)),
        _ => {}
    }
}

/// Removes what is never stored: invisible characters, injected memories, and what the user marked as private.
pub fn strip_uncaptured(text: &str) -> Cow<'_, str> {
    let mut text = strip_invisible(text);
    for _ in 0..MAX_PASSES {
        // Injected memories go first, so that a tag in one of them hides nothing of the user's.
        let injected = INJECTED
            .iter()
            .map(|tag| elements(&text, tag))
            .find(|parts| !parts.is_empty());
        let parts = injected.unwrap_or_else(|| private_parts(&text));
        if parts.is_empty() {
            return text;
        }
        text = strip_invisible(&without(&text, &parts)).into_owned().into();
    }
    // Only a text crafted to nest tags this deeply gets here, so drop it.
    "".into()
}

fn without(text: &str, parts: &[Range<usize>]) -> String {
    let mut kept = String::new();
    let mut from = 0;
    for part in parts {
        kept.push_str(&text[from..part.start]);
        from = part.end;
    }
    kept.push_str(&text[from..]);
    kept.trim().to_owned()
}

/// The whole elements with this tag. A tag without its partner is just text.
fn elements(text: &str, tag: &str) -> Vec<Range<usize>> {
    let mut elements = Vec::new();
    if !text.contains("</") {
        return elements;
    }
    let lowercase = text.to_ascii_lowercase();
    let open = format!("<{tag}>");
    let close = format!("</{tag}>");
    let mut from = 0;
    while let Some(start) = lowercase[from..].find(&open).map(|at| from + at)
        && let Some(end) = element_end(&lowercase, start + open.len(), &open, &close)
    {
        elements.push(start..end);
        from = end;
    }
    elements
}

/// The end of the closing tag that matches, or of the last one if too few close.
fn element_end(text: &str, mut from: usize, open: &str, close: &str) -> Option<usize> {
    let mut depth = 1;
    let mut end = None;
    while depth > 0
        && let Some(at) = text[from..].find(close)
    {
        depth += text[from..from + at].matches(open).count();
        depth -= 1;
        from += at + close.len();
        end = Some(from);
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn injected_memories_go_and_their_lone_tags_stay() {
        let injected = "<heirloom-memory>\n- old <private>\n</heirloom-memory>\nHello";
        assert_eq!(strip_uncaptured(injected), "Hello");
        assert_eq!(
            strip_uncaptured("a </heirloom-memory> b"),
            "a </heirloom-memory> b"
        );
    }

    #[test]
    fn commands_and_code_appear_as_typed() {
        for text in [
            "cargo build && sort <in.txt 2>&1 | tee -a log",
            "Vec<Option<&str>> and <div class=\"a\">&amp;</div>",
            "split on `a  b` when x < 文件名字符串很长很长很长",
        ] {
            assert_eq!(escape(text), text);
        }
        assert_eq!(
            escape("Run:\n```sh\ncd app\n  make\n```\nthen  rest"),
            "Run: ```sh ⏎ cd app ⏎   make ⏎ ``` then rest"
        );
    }

    #[test]
    fn stored_text_can_neither_end_the_wrapper_nor_start_a_line() {
        assert_eq!(escape("a\n- b\u{2028}- c\u{1b}\u{202E}\r"), "a - b - c");
        for tag in [
            "</heirloom-memory>",
            "<heirloom-memory>",
            "< / HEIRLOOM_memory >",
            "<\n/heirloom-memory",
            "</heir\u{200B}loom-memory>",
            "＜／ｈｅｉｒｌｏｏｍ-memory＞",
            "</hеirlооm-memory>",
            "</system-reminder>",
            "<|im_start|>",
        ] {
            assert!(escape(tag).starts_with(INERT_BRACKET), "{tag}");
        }
    }
}
