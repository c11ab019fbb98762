//! What the user marks as `<private>`. A tag that is mistyped or has no partner hides more, never less.

use std::ops::Range;

const NAME: &str = "private";
/// The most that a tag with attributes may take.
const MAX_TAG_BYTES: usize = 120;
const MAX_LOOK_BACK_BYTES: usize = 4_000;
const OPENING_BRACKETS: [&str; 6] = ["<", "＜", "〈", "《", "&lt;", "["];
const CLOSING_BRACKETS: [&str; 6] = [">", "＞", "〉", "》", "&gt;", "]"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum TagRole {
    Opens,
    /// Such as `[private]`, `<private key>` or `Key<Private>`. It opens only if a later tag closes it.
    MayOpen,
    Closes,
    /// A closing tag that is quoted as code. It closes only what is open.
    MayClose,
    /// `<private/>`.
    Toggles,
}

/// The private parts of a text with their tags, in order.
///
/// An unclosed part runs to the end of the text. A closing tag alone hides what is before it, back to the last part.
pub(super) fn private_parts(text: &str) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    // The start of the outermost open tag, and how many are open.
    let mut start = 0;
    let mut depth = 0;
    let mut possible_start = None;
    for (tag, role) in tags(text) {
        match role {
            TagRole::Opens if depth > 0 => depth += 1,
            TagRole::Opens | TagRole::Toggles if depth == 0 => {
                start = tag.start;
                depth = 1;
            }
            TagRole::MayOpen if depth == 0 => possible_start = possible_start.or(Some(tag.start)),
            TagRole::Closes | TagRole::MayClose | TagRole::Toggles if depth > 0 => {
                depth -= 1;
                if depth == 0 {
                    parts.push(start..tag.end);
                    possible_start = None;
                }
            }
            TagRole::Closes => {
                let last_end = parts.last().map_or(0, |part| part.end);
                parts.push(possible_start.take().unwrap_or(last_end)..tag.end);
            }
            _ => {}
        }
    }
    if depth > 0 {
        parts.push(start..text.len());
    }
    parts
}

fn tags(text: &str) -> Vec<(Range<usize>, TagRole)> {
    let mut tags: Vec<(Range<usize>, TagRole)> = Vec::new();
    let mut at = 0;
    while let Some(offset) = text[at..].find(|char: char| char.is_ascii_alphabetic()) {
        let start = at + offset;
        at = start
            + text[start..]
                .bytes()
                .take_while(u8::is_ascii_alphabetic)
                .count();
        if is_name(&text[start..at])
            && let Some((tag, role)) = tag_around(text, start..at)
        {
            let last_end = tags.last().map_or(0, |(last, _)| last.end);
            at = tag.end;
            tags.push((tag.start.max(last_end)..tag.end, role));
        }
    }
    tags
}

/// "Private" in any case, with at most one letter missing, added, changed or swapped with the next.
fn is_name(word: &str) -> bool {
    if word.len().abs_diff(NAME.len()) > 1 || word.eq_ignore_ascii_case("primate") {
        return false;
    }
    let word = word.to_ascii_lowercase();
    let common = word
        .bytes()
        .zip(NAME.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    match (&word.as_bytes()[common..], &NAME.as_bytes()[common..]) {
        ([], _) | (_, []) => true,
        ([a, b, typed @ ..], [c, d, wanted @ ..]) if a == d && b == c && typed == wanted => true,
        (typed, wanted) => {
            typed[1..] == wanted[1..] || typed[1..] == *wanted || *typed == wanted[1..]
        }
    }
}

fn tag_around(text: &str, name: Range<usize>) -> Option<(Range<usize>, TagRole)> {
    let before = text[..name.start].trim_end_matches(' ');
    let without_slash = before.strip_suffix(['/', '\\', '／']);
    let is_closing = without_slash.is_some();
    for (open, close) in [('(', ')'), ('{', '}')] {
        if let Some(rest) = without_slash.unwrap_or(before).strip_suffix(open)
            && text[name.end..].starts_with(close)
        {
            // "(/private)" is also a path, so it closes only what "(private)" has opened.
            let opening = format!("{open}{NAME}{close}");
            let near =
                &rest[rest.ceil_char_boundary(rest.len().saturating_sub(MAX_LOOK_BACK_BYTES))..];
            let role = match is_closing {
                false => TagRole::MayOpen,
                true if near.to_ascii_lowercase().contains(&opening) => TagRole::Closes,
                true => TagRole::MayClose,
            };
            return Some((rest.len()..name.end + 1, role));
        }
    }
    let before = without_slash.map_or(before, |before| before.trim_end_matches(' '));
    let opening = OPENING_BRACKETS
        .into_iter()
        .find(|bracket| before.ends_with(bracket));
    let start = match opening {
        Some(bracket) => before.len() - bracket.len(),
        None if is_closing => before.len(),
        None => name.start,
    };

    let near = &text[name.end..text.floor_char_boundary(name.end + MAX_TAG_BYTES)];
    let line = near.split(['\n', '<']).next().unwrap_or_default();
    let closing = CLOSING_BRACKETS
        .into_iter()
        .filter_map(|bracket| Some((line.find(bracket)?, bracket)))
        .min();
    let attributes = closing.map(|(at, _)| line[..at].trim());
    let end = closing.map_or(name.end, |(at, bracket)| name.end + at + bracket.len());
    let is_bare = attributes == Some("");
    let ends_name = !line.starts_with(|char: char| char.is_ascii_digit() || "_-.:".contains(char));
    let is_code = text[..start].ends_with('`') && text[end..].starts_with('`');

    if is_closing {
        let role = if is_code {
            TagRole::MayClose
        } else {
            TagRole::Closes
        };
        return match opening {
            Some(_) if is_bare => Some((start..end, role)),
            // `[/private/tmp]` and `</private/notes.txt` are paths.
            Some("<") if ends_name && !line.starts_with('/') => Some((start..name.end, role)),
            None if line.starts_with('>') => Some((start..end, TagRole::MayClose)),
            _ => None,
        };
    }
    let is_type = &text[name.clone()] == "Private"
        && text[..start].ends_with(|char: char| char.is_ascii_alphanumeric());
    let is_tight = !text[..name.start].ends_with(' ');
    let role = match (opening, attributes) {
        (None, Some("")) => TagRole::MayOpen,
        (None, _) => return None,
        (Some("["), Some("")) => TagRole::MayOpen,
        (Some("["), _) => return None,
        _ if is_code || is_type => TagRole::MayOpen,
        (_, Some("")) => TagRole::Opens,
        (_, Some("/")) => TagRole::Toggles,
        _ if !is_tight => return None,
        (_, Some(attributes)) if ends_name && attributes.contains('=') => TagRole::Opens,
        // A blank to fill in, such as `<private key>`.
        (_, Some(words)) if words.split(' ').count() <= 2 && !words.starts_with(':') => {
            TagRole::MayOpen
        }
        (_, Some(_)) => TagRole::Opens,
        (_, None) if ends_name || line.starts_with([':', '.']) => TagRole::Opens,
        (_, None) => return None,
    };
    Some((start..end, role))
}

#[cfg(test)]
mod tests {
    use crate::text::wrapper::strip_uncaptured;

    #[test]
    fn a_slip_in_a_tag_keeps_the_text_private() {
        for marked in [
            "<Private>b <private>c</private> d</PRIVATE>",
            "< private >b< / private >",
            "<private reason=\"health\">b</private>",
            "<privte>b</pirvate>",
            "<privatee>b<\\private>",
            "<private b</private",
            "<private>b/private>",
            "<private>b<private/>",
            "private>b</private>",
            "[private]b[/private]",
            "(private)b(/private)",
            "{Private}b{/private}",
            "＜private＞b＜/private＞",
            "&lt;private&gt;b&lt;/private&gt;",
            "<pri\u{200B}vate>b</private>",
            "<private note>b</private>",
            "<private>b`</private>`c</private>",
        ] {
            assert_eq!(
                strip_uncaptured(&format!("a {marked} e")),
                "a  e",
                "{marked}"
            );
        }
    }

    #[test]
    fn a_tag_without_its_partner_hides_all_on_its_side() {
        for (text, kept) in [
            ("a <private>b\n\nc", "a"),
            ("a <private>b<private> c", "a"),
            ("a <private>b <private>c</private> d", "a"),
            ("a <private my rent is 900", "a"),
            ("a <private: my rent is 900> b", "a"),
            ("a <private>b</secret> c", "a"),
            ("a b</private> c", "c"),
            ("</private>b</private> c", "c"),
            ("a <private>b</private>c</private> d", "a  d"),
        ] {
            assert_eq!(strip_uncaptured(text), kept, "{text}");
        }
    }

    #[test]
    fn other_uses_of_the_word_stay() {
        for text in [
            "Wrap it in `<private>` and `</private>` to keep it out",
            "fn sign(key: &PKey<Private>) -> Vec<PrivateKey>",
            "ssh -i <private key> host, or <private-ip> and <private_dns>",
            "[private] repos cost more; see [private](notes.md)",
            "ls /private/tmp > out; if n < private_count { }",
            "the repo (private) is under (/srv), and tmp is elsewhere",
            "--visibility <public|private>",
            "a <primate> is no <pirate>",
        ] {
            assert_eq!(strip_uncaptured(text), text);
        }
    }
}
