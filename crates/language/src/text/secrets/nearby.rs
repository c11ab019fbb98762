//! A value near a name, in a sentence or in code of any syntax.
//!
//! The more a value looks like a secret, the less has to link it to the name.

use std::ops::Range;

use super::assignments::operator_after;
use super::literals::{self, Literal};
use super::names::{self, NameKind, SecretName};
use super::values::{self, is_code, is_hex, is_password_like, is_random, is_strong_password};
use super::{
    MASK, is_listed, is_unspaced, is_word_char, leading_run, line_after, line_before, run_end,
    window,
};

const MAX_DISTANCE_BYTES: usize = 160;
const MAX_DISTANCE_WORDS: usize = 9;

/// "Is" and "was" in the languages whose names for a password are known.
#[rustfmt::skip]
const COPULAS: &[&str] = &[
    "is", "was", "are", "be", "s", "by", "ist", "lautet", "war", "est", "était", "es", "era", "é", "è", "är", "er", "je",
    "jest", "este", "adalah", "là", "это", "будет", "був", "είναι", "هي", "هو", "היא", "הוא", "-", "—", "–", "→", "->",
];
const UNSPACED_COPULAS: &[char] = &[
    '是', '为', '為', '成', '了', 'は', 'を', '는', '은', '를', 'อ',
];
/// Words that may stand between a copula and the value.
#[rustfmt::skip]
const ADVERBS: &[&str] = &["now", "still", "just", "currently", "actually", "jetzt", "ahora", "agora", "теперь"];
/// As in "changed the password to".
const DIRECTIONS: &[&str] = &[
    "to", "auf", "zu", "en", "par", "a", "por", "para", "in", "naar", "na", "на",
];
/// Fields that hold the value of something named before them.
#[rustfmt::skip]
const VALUE_FIELDS: &[&str] = &["value", "default", "parametervalue", "string", "val", "--value", "--body"];
/// The value fields that have no other meaning.
const CERTAIN_VALUE_FIELDS: &[&str] = &["value", "default", "parametervalue"];
/// Words that link a value to a name after it, as in "… is the password".
#[rustfmt::skip]
const BACKWARD_LINKS: &[&str] = &[
    "is", "was", "as", "for", "into", "ist", "als", "est", "comme", "es", "como", "é", "è", "это",
];
const DETERMINERS: &[&str] = &[
    "the", "my", "our", "wifi", "wi-fi", "his", "her", "their", "admin", "root", "guest",
];

/// How the words between a name and a value connect them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Connector {
    None,
    /// Nothing but punctuation stands between them.
    Adjacent,
    /// "Is", or a colon.
    Stated,
    /// "To".
    Directed,
}

/// What has been read between a name and the next value.
struct Gap<'a> {
    words: usize,
    last_word: &'a str,
    link: Connector,
    /// How many brackets have opened since the name.
    depth: i32,
}

/// The first value after a name that is likely enough to be its secret.
pub(super) fn after(text: &str, name: &SecretName) -> Option<Range<usize>> {
    if text[name.span.end..].starts_with(['@', '/']) && !is_pair_of_names(text, name) {
        // A host, a version or the rest of a path follows.
        return None;
    }
    let operator = operator_after(text, name);
    let mut at = match operator {
        Some((_, start)) => start,
        None => name.span.end + usize::from(text[name.span.end..].starts_with(['"', '\'', '`'])),
    };
    let is_assigned = operator.is_some();
    let mut gap = Gap {
        words: 0,
        last_word: "",
        link: Connector::Adjacent,
        depth: 0,
    };
    while at < name.span.end + MAX_DISTANCE_BYTES && gap.words <= MAX_DISTANCE_WORDS {
        let rest = &text[at..];
        let char = rest.chars().next()?;
        if rest.starts_with(MASK) {
            return None;
        }
        let follows_word = text[..at].ends_with(is_word_char);
        if !follows_word && let Some(value) = literals::quoted(text, at) {
            if is_secret(text, name, &gap, &value, is_assigned) {
                return Some(value.span(text));
            }
            if value.text.contains(MASK) || names::is_attribute(value.text) {
                return None;
            }
            gap.read_word(value.text);
            at = value.next;
        } else if is_word_char(char) || "!@#$%^&*+/".contains(char) {
            let value = literals::bare(text, at);
            let is_inside = text[..at].ends_with(['.', '$'])
                || name.kind.is_password() && starts_with_user(value.text);
            if !is_inside && is_secret(text, name, &gap, &value, is_assigned) {
                return Some(value.span(text));
            }
            let near = window(text, at, 256);
            let word = leading_run(near, is_word_char);
            let is_type = is_assigned && word.starts_with(char::is_uppercase);
            if names::is_attribute(word) && !is_type && !is_call(text, at + word.len()) {
                return None;
            }
            if values::is_location(value.text) && !is_code(value.text)
                || values::is_public_id(value.text)
            {
                gap.read_word(value.text);
                at = value.next;
            } else if word.is_empty() {
                at += 1;
            } else {
                gap.read_word(word);
                at += word.len();
            }
        } else {
            at += char.len_utf8();
            if !gap.read_mark(char, text, at, is_assigned) {
                return None;
            }
        }
    }
    None
}

/// As in "login/password".
fn is_pair_of_names(text: &str, name: &SecretName) -> bool {
    let rest = window(text, name.span.end + 1, 16);
    names::occurs_in(leading_run(rest, is_word_char))
}

/// As in "ines:secret" or "admin/secret".
fn starts_with_user(value: &str) -> bool {
    let end = run_end(value, 0, |char| char.is_ascii_lowercase());
    end >= 2
        && value[end..].starts_with([':', '/'])
        && values::is_mostly_words(&value[..end])
        && !values::is_random(value)
}

fn is_call(text: &str, end: usize) -> bool {
    text[end..].starts_with(['(', '.', ')']) && !text[end..].starts_with(". ")
}

impl<'a> Gap<'a> {
    fn read_word(&mut self, word: &'a str) {
        let lowercase = word.to_lowercase();
        let word_is = |list: &[&str]| list.contains(&lowercase.as_str());
        if word_is(COPULAS) || word_is(VALUE_FIELDS) {
            self.link = Connector::Stated;
        } else if !(self.link == Connector::Stated && word_is(ADVERBS)) {
            self.link = if word_is(DIRECTIONS) {
                Connector::Directed
            } else {
                Connector::None
            };
            self.words += 1;
        }
        self.last_word = word;
    }

    /// Reads a punctuation mark or another non-word character, which ends at `next`. Returns whether to keep searching.
    fn read_mark(&mut self, mark: char, text: &str, next: usize, is_assigned: bool) -> bool {
        let rest = &text[next..];
        match mark {
            '\n' => return self.continues_on_next_line(text, next),
            '.' | '?' => return !rest.starts_with(' ') || text[..next].ends_with("??"),
            '。' | '？' | '！' | ';' => return false,
            '(' | '[' | '{' => self.depth += 1,
            ')' | ']' | '}' => self.depth -= 1,
            ',' if is_assigned && self.depth <= 0 => return false,
            ',' | '，' | '、'
                if self.words > 0 || !text[..next - mark.len_utf8()].ends_with(['"', '\'']) =>
            {
                self.link = Connector::None;
            }
            '=' if is_listed(VALUE_FIELDS, self.last_word) || self.words == 0 => {}
            // After a type, as in `key: &str = "…"`. Otherwise another name is being assigned.
            '=' => {
                let is_spaced = rest.starts_with(' ');
                self.link = Connector::Stated;
                return is_spaced && self.words <= 3;
            }
            ':' if rest.starts_with(':') || text[..next].ends_with("::") => {}
            ':' if text[..next - 1].ends_with(['"', '\''])
                && !is_listed(VALUE_FIELDS, self.last_word) =>
            {
                // The next key of an object. A prompt such as "Password for 'host':" has more words.
                self.link = Connector::Stated;
                return self.words > 1 && self.depth == 0;
            }
            ':' | '：' | '—' | '–' | '→' if !is_assigned => self.link = Connector::Stated,
            _ if UNSPACED_COPULAS.contains(&mark) => self.link = Connector::Stated,
            _ if is_unspaced(mark) && mark.is_alphabetic() => {
                self.link = Connector::None;
                self.words = self.words.max(1);
            }
            _ => {}
        }
        true
    }

    /// Whether the next line can hold the value: it has a value field, a code fence, or a single word.
    fn continues_on_next_line(&mut self, text: &str, next: usize) -> bool {
        let line = line_after(text, next, 512).trim();
        let first_word = line.trim_start_matches(['"', '<', '-', ' ']);
        let first_word = leading_run(first_word, is_word_char);
        let stands_alone = !line.contains([' ', '('])
            && !line
                .trim_end_matches(['=', '"', ';', ','])
                .contains([':', '=']);
        let previous = line_before(text, next - 1, 8).trim_end();
        let is_announced =
            previous.ends_with([':', '：', '=', '|', '-', '>', '(', '`']) || previous.is_empty();
        if !is_announced {
            self.link = Connector::None;
            self.words = self.words.max(1);
        }
        stands_alone || line.starts_with("```") || is_listed(VALUE_FIELDS, first_word)
    }
}

fn is_secret(text: &str, name: &SecretName, gap: &Gap, value: &Literal, is_assigned: bool) -> bool {
    let candidate = value.text;
    let identifier = &text[name.span.clone()];
    let is_field = !value.is_quoted && candidate.trim_end_matches('=').contains('=')
        || text[value.next..].starts_with(':') && value.is_quoted;
    if candidate.len() < 3
        || is_field
        || values::is_placeholder(candidate)
        || values::is_location(candidate)
        || !value.is_quoted && (is_code(candidate) || candidate.contains(['|', '>']))
    {
        return false;
    }
    let is_value_field = is_listed(CERTAIN_VALUE_FIELDS, gap.last_word)
        && (value.is_quoted || line_before(text, value.start, 2).contains([':', '=']));
    if is_value_field && values::is_secret(name.kind, candidate) {
        return true;
    }
    let is_linked = matches!(gap.link, Connector::Adjacent | Connector::Stated);
    if name.kind == NameKind::Pin {
        let is_long_enough = candidate.len() >= 4 || identifier.starts_with(['c', 'C']);
        return values::is_pin(candidate)
            && is_long_enough
            && gap.link != Connector::None
            && gap.words <= 4;
    }
    if is_random(candidate) {
        let is_close = is_linked || name.kind != NameKind::MaybeKey || gap.words <= 5;
        return is_close && !values::is_public_id(candidate);
    }
    if is_hex(candidate) {
        let is_weak_name = matches!(name.kind, NameKind::MaybeKey | NameKind::MaybePassword);
        if is_weak_name {
            let is_compound = names::parts(identifier).nth(1).is_some();
            let is_list = identifier.ends_with("keys");
            return gap.words == 0
                && !is_list
                && !candidate.contains('-')
                && (is_compound || gap.link == Connector::Stated || identifier == "login");
        }
        return is_linked || gap.link == Connector::Directed || value.is_quoted && gap.words <= 3;
    }
    let is_argument =
        gap.depth > 0 && gap.link != Connector::Stated || candidate.starts_with(['&', '_']);
    if !value.is_quoted && (is_argument || values::is_reference(candidate)) {
        return false;
    }
    if name.kind.is_password() {
        return is_password(text, name, gap, value, is_assigned);
    }
    let is_close =
        gap.link == Connector::Stated && gap.words <= 4 || gap.link == Connector::Adjacent;
    name.kind != NameKind::MaybeKey
        && is_close
        && candidate.len() >= 8
        && values::is_token_like(candidate)
        && (name.kind == NameKind::Credential
            || !values::is_mostly_words(candidate)
            || is_strong_password(candidate))
}

fn is_password(
    text: &str,
    name: &SecretName,
    gap: &Gap,
    value: &Literal,
    is_assigned: bool,
) -> bool {
    let candidate = value.text;
    let identifier = &text[name.span.clone()];
    let before_value = line_before(text, value.start, 4);
    let follows_user =
        before_value.ends_with(" / ") || gap.words > 0 && before_value.ends_with([':', '/']);
    if values::is_reference(candidate)
        || is_assigned && !value.is_quoted && gap.words > 0 && !follows_user
    {
        return false;
    }
    let is_strong = is_strong_password(candidate);
    let is_number = candidate.bytes().all(|byte| byte.is_ascii_digit());
    let is_mixed = is_password_like(candidate) && !is_number && candidate.len() >= 6;
    let is_unusual = is_mixed && !values::is_identifier(candidate);
    if follows_user && is_unusual && gap.words <= 3 {
        return true;
    }
    if name.kind == NameKind::MaybePassword {
        // A login is as often the name of a user.
        let is_stated = gap.link == Connector::Stated && !identifier.to_lowercase().contains("log");
        // "pw hunter22", or "log in with hunter22".
        let is_last = !text[value.next..].starts_with(' ');
        let is_abbreviation = is_listed(&["pw", "pwd"], identifier);
        let is_given = is_abbreviation && gap.link == Connector::Adjacent
            || name.span.len() > 4
                && identifier.ends_with("in")
                && gap.last_word == "with"
                && gap.words == 3;
        return is_strong && gap.words <= 4
            || is_unusual && is_given && is_last
            || is_unusual
                && is_stated
                && (gap.words == 0
                    || value.is_quoted
                    || gap.words == 1 && is_listed(COPULAS, gap.last_word));
    }
    let after = &text[value.next..];
    let ends_clause = !after.starts_with(' ') && !after.starts_with(['个', '位', '文', '자']);
    let is_direct = gap.words == 0;
    match gap.link {
        Connector::Stated if is_password_like(candidate) => !is_number || is_direct || ends_clause,
        Connector::Stated if value.is_quoted => {
            is_direct
                && !values::is_ordinary_word(candidate)
                && values::is_secret(name.kind, candidate)
        }
        Connector::Stated => is_stated_word(text, name, gap, value),
        Connector::Adjacent if value.is_quoted => {
            // `setPassword("word")` or `define("DB_PASSWORD", "word")`.
            let is_setter = gap.depth > 0 || names::parts(identifier).nth(1).is_some();
            let is_word = candidate.starts_with(char::is_lowercase)
                && values::is_secret(name.kind, candidate);
            is_unusual || is_setter && after.starts_with(')') && (is_mixed || is_word)
        }
        Connector::Adjacent => {
            let is_spaced =
                text[..value.start].ends_with(|char: char| !char.is_ascii_graphic() || char == '|');
            is_spaced && (is_mixed || is_number && candidate.len() >= 6 && ends_clause)
        }
        Connector::Directed if is_number => candidate.len() >= 6 && gap.words == 1,
        // Such as a commit's short hash.
        Connector::Directed if candidate.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
            gap.words == 1
        }
        Connector::Directed => {
            let before = line_before(text, name.span.start, 40).to_lowercase();
            is_unusual
                || is_mixed
                    && ["set", "chang", "updat"]
                        .iter()
                        .any(|verb| before.contains(verb))
        }
        Connector::None if value.is_quoted => is_strong || is_unusual && is_in_call(text, value),
        Connector::None => {
            // "Password for wifi …".
            let follows_owner =
                gap.words == 2 && !is_listed(&["user", "account", "the", "my"], gap.last_word);
            is_strong || is_unusual && follows_owner && after.is_empty()
        }
    }
}

/// Whether a plain word is the password, as in "my password is lighthouse". This is tried only in English and in
/// unspaced scripts, since elsewhere such a word cannot be told from "expired" or "wrong".
fn is_stated_word(text: &str, name: &SecretName, gap: &Gap, value: &Literal) -> bool {
    let word = value.text;
    let is_word = word.len() >= 4
        && word
            .chars()
            .all(|char| char.is_ascii_alphabetic() || char == '-');
    if !is_word || values::is_ordinary_word(word) || !values::is_secret(name.kind, word) {
        return false;
    }
    let after = &text[value.next..];
    let ends_clause = after.starts_with(" and ")
        || !after.starts_with(|char: char| char == ' ' || char.is_alphabetic());
    // Latin letters stand out in such a script.
    let stands_out = text[name.span.clone()].starts_with(is_unspaced) && gap.words == 0;
    let mut words_before = line_before(text, name.span.start, 24).split(' ');
    let is_english = words_before.any(|word| is_listed(DETERMINERS, word))
        && is_listed(&["is", "was", "s"], gap.last_word);
    ends_clause && (stands_out || is_english && gap.words <= 3)
}

fn is_in_call(text: &str, value: &Literal) -> bool {
    let before = line_before(text, value.start, 80);
    before.rfind('(') > before.rfind(')')
}

/// The list item after the secret that ends at `end`, if it also looks like a secret.
pub(super) fn next_in_list(text: &str, kind: NameKind, end: usize) -> Option<Range<usize>> {
    let rest = window(text, end, 40);
    let item = rest
        .trim_start_matches(['"', '\''])
        .strip_prefix(',')?
        .trim_start();
    let value = literals::at(text, end + rest.len() - item.len());
    let is_secret =
        is_random(value.text) || kind.is_password() && values::is_token_like(value.text);
    let is_field =
        value.text.trim_end_matches('=').contains('=') || text[value.next..].starts_with(':');
    (is_secret && !is_field && !is_code(value.text)).then(|| value.span(text))
}

/// "… is the password", or "use … as the key".
pub(super) fn before(text: &str, name: &SecretName) -> Option<Range<usize>> {
    let line = line_before(text, name.span.start, 200);
    let mut words = line.trim_end().rsplit(' ');
    let link = words
        .by_ref()
        .take(4)
        .find(|word| is_listed(BACKWARD_LINKS, word))?;
    let word = words.next()?;
    let start = name.span.start - line.len() + line.rfind(word)?;
    let value = literals::at(text, start);
    let next_word = line_after(text, name.span.end, 24).trim_start();
    let is_attribute = names::is_attribute(leading_run(next_word, is_word_char));
    let is_secret = match name.kind {
        NameKind::Pin => false,
        NameKind::Password | NameKind::Passphrase => {
            values::is_token_like(value.text) && !is_hex(value.text)
                || is_strong_password(value.text)
        }
        NameKind::Credential => is_random(value.text) || is_hex(value.text),
        _ => is_random(value.text),
    };
    (is_secret && (!is_attribute || link == "into") && !values::is_location(value.text))
        .then(|| value.span(text))
}
