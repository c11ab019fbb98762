//! Values that are secret because of what they are called.

use std::ops::Range;

use super::{is_placeholder, run_end, window};

/// How much of a value is read to judge it.
const JUDGED_BYTES: usize = 256;

/// What a name promises about its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Anything, even a plain word.
    Password,
    /// Something made by a machine. These names have other meanings too.
    Key,
    /// A few digits.
    Pin,
    /// A scheme, then credentials.
    Authorization,
}

/// Names count by their ending, in any case and with any joints: `DB_PASSWORD`, `x-api-key`, `clientSecret`.
#[rustfmt::skip]
const ENDINGS: &[(&str, Kind)] = &[
    ("password", Kind::Password), ("passwd", Kind::Password), ("passphrase", Kind::Password),
    ("passcode", Kind::Password), ("passwort", Kind::Password), ("_pass", Kind::Password), ("_pwd", Kind::Password),
    ("secret", Kind::Key), ("token", Kind::Key), ("apikey", Kind::Key), ("accesskey", Kind::Key),
    ("secretkey", Kind::Key), ("privatekey", Kind::Key), ("accountkey", Kind::Key), ("encryptionkey", Kind::Key),
    ("signingkey", Kind::Key), ("masterkey", Kind::Key), ("authkey", Kind::Key), ("appkey", Kind::Key),
    ("licensekey", Kind::Key), ("subscriptionkey", Kind::Key), ("secretkeybase", Kind::Key),
    ("credential", Kind::Key), ("credentials", Kind::Key), ("cookie", Kind::Key),
    ("authorization", Kind::Authorization),
];

const CJK_NAMES: &[(&str, Kind)] = &[
    ("密码", Kind::Password),
    ("密碼", Kind::Password),
    ("口令", Kind::Password),
    ("パスワード", Kind::Password),
    ("密钥", Kind::Key),
    ("秘钥", Kind::Key),
    ("私钥", Kind::Key),
    ("令牌", Kind::Key),
];

/// What is said of a password, or stands in its place in code.
#[rustfmt::skip]
const NOT_VALUES: &[&str] = &[
    "null", "none", "nil", "true", "false", "yes", "no", "str", "string", "text", "bytes", "int", "bool", "boolean",
    "any", "optional", "password", "secret", "pass", "pwd", "wrong", "incorrect", "invalid", "correct", "right",
    "weak", "strong", "secure", "insecure", "safe", "unsafe", "long", "short", "empty", "blank", "old", "new", "fine",
    "ok", "okay", "good", "bad", "easy", "hard", "simple", "complex", "different", "unique", "private", "unknown",
    "gone", "lost", "stolen", "broken", "forgotten", "hidden", "set", "unset", "reset", "here", "there", "below",
    "above", "valid", "mandatory", "temporary", "random", "terrible", "what", "it", "this", "that", "mine", "now",
];

fn kind_of(name: &str) -> Option<Kind> {
    if name.len() < 5 {
        let short = [
            ("pin", Kind::Pin),
            ("cvv", Kind::Pin),
            ("cvc", Kind::Pin),
            ("pwd", Kind::Key),
        ];
        return short
            .iter()
            .find(|(short, _)| name.eq_ignore_ascii_case(short))
            .map(|pair| pair.1);
    }
    let last = name.as_bytes().last()?.to_ascii_lowercase();
    let ends_in = |ending: &str| {
        let keeps_joints = ending.starts_with('_');
        let mut letters = name
            .bytes()
            .rev()
            .filter(|byte| keeps_joints || !matches!(byte, b'_' | b'-' | b' '));
        ending.bytes().rev().all(|wanted| {
            letters
                .next()
                .is_some_and(|byte| byte.to_ascii_lowercase() == wanted)
        })
    };
    let listed = ENDINGS
        .iter()
        .find(|(ending, _)| ending.as_bytes()[ending.len() - 1] == last && ends_in(ending));
    listed
        .map(|pair| pair.1)
        .or_else(|| name.ends_with("_KEY").then_some(Kind::Key))
}

/// Whether a JSON field is secret as a whole.
pub(super) fn is_secret_field(key: &str, value: &str) -> bool {
    let kind = kind_of(key).or_else(|| {
        CJK_NAMES
            .iter()
            .find(|(name, _)| key.ends_with(name))
            .map(|pair| pair.1)
    });
    kind.is_some_and(|kind| is_literal_secret(kind, value))
}

/// The secret that follows this word, if the word names one.
pub(super) fn after_name(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    if matches!(name, "-u" | "--user") {
        return after_user_flag(text, word.end);
    }
    let before = &text.as_bytes()[..word.start];
    if name.len() > 2 && name.starts_with("-p") && is_in_mysql_command(before) {
        return Some(
            word.start + 2
                ..text[word.start..]
                    .find(char::is_whitespace)
                    .map_or(text.len(), |at| word.start + at),
        );
    }
    let follows = |first: &str| {
        before[before.len().saturating_sub(first.len())..].eq_ignore_ascii_case(first.as_bytes())
    };
    let is_spaced_key =
        name.eq_ignore_ascii_case("key") && ["api ", "secret ", "access "].into_iter().any(follows);
    let kind = if is_spaced_key {
        Kind::Key
    } else {
        kind_of(name)?
    };
    let rest = &text[word.end..];
    if name.starts_with("--") && rest.starts_with(' ') {
        return value(text, word.end + 1, kind, |value, _| {
            !value.starts_with('-') && !is_ordinary(value)
        });
    }
    assigned(text, word.end, name, kind)
        .or_else(|| told_in_cjk(text, word.end, kind))
        .or_else(|| told(text, word, kind))
}

/// The secret that follows a Chinese or Japanese name at this byte.
pub(super) fn after_cjk_name(text: &str, at: usize) -> Option<Range<usize>> {
    let &(name, kind) = CJK_NAMES
        .iter()
        .find(|(name, _)| text[at..].starts_with(name))?;
    let end = at + name.len();
    assigned(text, end, name, kind)
        .or_else(|| told_in_cjk(text, end, kind))
        .or_else(|| {
            value(text, skip_blanks(text, end), kind, |value, _| {
                value.len() >= 6 && looks_made_up(value)
            })
        })
}

/// MySQL's clients take the password joined to `-p`, which to other programs means other things.
fn is_in_mysql_command(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(200)..];
    let command = near
        .rsplit(|byte| b"\n;|&".contains(byte))
        .next()
        .unwrap_or_default();
    let is_client =
        |word: &[u8]| [&b"mysql"[..], b"mysqldump", b"mysqladmin", b"mariadb"].contains(&word);
    command.ends_with(b" ") && command.split(|byte| b" /`".contains(byte)).any(is_client)
}

/// `curl -u user:password`.
fn after_user_flag(text: &str, end: usize) -> Option<Range<usize>> {
    let argument = window(text, end, JUDGED_BYTES)
        .strip_prefix(' ')?
        .split_whitespace()
        .next()?;
    let (user, password) = argument.trim_end_matches(['"', '\'']).split_once(':')?;
    let start = skip_blanks(text, end) + user.len() + 1;
    let is_secret =
        looks_made_up(password) && !is_placeholder(password) && !password.starts_with('/');
    let is_group_id = password.bytes().all(|byte| byte.is_ascii_digit());
    (is_secret && !is_group_id && text[start..].starts_with(password))
        .then_some(start..start + password.len())
}

/// `NAME=value`, `"name": "value"` and their like.
fn assigned(text: &str, end: usize, name: &str, kind: Kind) -> Option<Range<usize>> {
    let closers = ["\\\"", "\"]", "']", "\"", "'", "**", "`"];
    let closed = end
        + closers
            .iter()
            .find(|closer| text[end..].starts_with(**closer))
            .map_or(0, |closer| closer.len());
    let sign_at = skip_blanks(text, closed);
    let sign = ["==", "::", "=>", ":=", ":**", "=", ":", "："]
        .into_iter()
        .find(|sign| text[sign_at..].starts_with(sign))?;
    if matches!(sign, "==" | "::") {
        return None;
    }
    let start = skip_blanks(text, sign_at + sign.len());
    if kind == Kind::Authorization {
        return credentials(text, start);
    }
    let is_tight = sign == "=" && start == end + 1;
    let is_variable = is_tight && !name.bytes().any(|byte| byte.is_ascii_lowercase());
    value(text, start, kind, |value, after| {
        let ends_line = after
            .trim_start_matches([' ', '\r'])
            .chars()
            .next()
            .is_none_or(|next| next == '\n');
        let is_word = value.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_ordinary(value);
        is_variable
            || !is_code(value)
                && (looks_made_up(value)
                    || is_word
                        && (is_tight && !after.starts_with([',', ')'])
                            || !sign.contains('=') && ends_line))
    })
}

/// What follows `Authorization:`. The scheme stays.
fn credentials(text: &str, start: usize) -> Option<Range<usize>> {
    let start = run_end(text, start, |byte| b"\\\"'".contains(&byte));
    let scheme_end = run_end(text, start, |byte| byte.is_ascii_alphabetic());
    let schemes = ["bearer", "basic", "token", "bot", "apikey", "negotiate"];
    let has_scheme = schemes
        .iter()
        .any(|scheme| text[start..scheme_end].eq_ignore_ascii_case(scheme));
    let start = if has_scheme {
        skip_blanks(text, scheme_end)
    } else {
        start
    };
    let kind = if has_scheme {
        Kind::Password
    } else {
        Kind::Key
    };
    value(text, start, kind, |value, _| {
        looks_made_up(value) && !is_code(value)
    })
}

/// "My password for the router is hunter2".
fn told(text: &str, name: Range<usize>, kind: Kind) -> Option<Range<usize>> {
    let clause = window(text, name.end, 80);
    let before = text[text.floor_char_boundary(name.start.saturating_sub(24))..name.start]
        .to_ascii_lowercase();
    let has_word = |wanted: &[&str]| before.split_whitespace().any(|word| wanted.contains(&word));
    let is_own = has_word(&["my", "our", "wifi", "wi-fi"]);
    let is_qualified = [
        " for ", " to ", " of ", " on ", " at ", " code ", " number ",
    ]
    .iter()
    .any(|word| clause.starts_with(word));
    let verbs = [
        " is now ",
        " is still ",
        " is: ",
        " is ",
        " was ",
        "'s ",
        " has been changed to ",
    ];
    let verb = verbs
        .iter()
        .filter_map(|verb| Some((clause.find(verb)?, *verb)))
        .min_by_key(|(at, verb)| (*at, *verb == "'s "));
    let length = match verb {
        Some((0, verb)) => verb.len(),
        _ if clause.starts_with(" to ")
            && has_word(&["set", "reset", "change", "changed", "updated"]) =>
        {
            4
        }
        Some((at, verb))
            if is_qualified
                && !clause[..at].contains([',', '\n'])
                && !clause[..at].contains(". ") =>
        {
            at + verb.len()
        }
        // "Log in with password hunter2".
        _ if kind == Kind::Password && clause.starts_with(' ') => {
            let is_mixed = |value: &str| {
                value.bytes().any(|byte| byte.is_ascii_digit())
                    && value.starts_with(|char: char| char.is_ascii_alphabetic())
            };
            let is_bare = clause[1..].starts_with(|char: char| char.is_ascii_alphabetic());
            return value(text, name.end + 1, kind, |value, _| {
                value.len() >= 7 && is_mixed(value) && looks_made_up(value)
            })
            .filter(|_| is_bare);
        }
        _ => return None,
    };
    value(
        text,
        skip_blanks(text, name.end + length),
        kind,
        |value, after| {
            let ends_clause = after.chars().next().is_none_or(|next| next != ' ');
            looks_made_up(value) && !is_code(value) || is_own && ends_clause && !is_ordinary(value)
        },
    )
}

fn told_in_cjk(text: &str, end: usize, kind: Kind) -> Option<Range<usize>> {
    let verbs = [
        "是",
        "为",
        "為",
        "就是",
        "は",
        "改成了",
        "改成",
        "改为",
        "设为",
        "设成",
        "设置为",
        "设置成",
        "换成了",
        "换成",
    ];
    let at = skip_blanks(text, end);
    let verb = verbs.iter().find(|verb| text[at..].starts_with(**verb))?;
    let rest = text[at + verb.len()..].trim_start_matches([' ', ':', '：']);
    value(text, text.len() - rest.len(), kind, |value, _| {
        value.len() >= 4 && !is_ordinary(value)
    })
}

/// The secret at `start`. One without quotes must also pass `is_secret`, which sees it and the text after it.
fn value(
    text: &str,
    start: usize,
    kind: Kind,
    is_secret: impl Fn(&str, &str) -> bool,
) -> Option<Range<usize>> {
    if let Some(inside) = quoted(text, start) {
        return is_literal_secret(kind, &text[inside.clone()]).then_some(inside);
    }
    let in_query = text[..start].ends_with('=') && kind != Kind::Password;
    // Letters with accents belong to a password; Chinese text after it does not.
    let belongs = |char: char| match char {
        '"' | '\'' | '`' | '\\' => false,
        '&' => !in_query,
        _ => char.is_ascii_graphic() || char.len_utf8() == 2 && char.is_alphabetic(),
    };
    let run_of = |text: &str| text.find(|char| !belongs(char)).unwrap_or(text.len());
    let head = window(text, start, JUDGED_BYTES);
    let run = &head[..run_of(head)];
    let bare = without_punctuation(run);
    if is_placeholder(run)
        || !is_literal_secret(kind, bare)
        || !is_secret(bare, &text[start + bare.len()..])
    {
        return None;
    }
    let end = start + run_of(&text[start..]);
    Some(start..start + without_punctuation(&text[start..end]).len())
}

fn without_punctuation(run: &str) -> &str {
    run.trim_end_matches(['.', ',', ';', ':', '?', ')', '}'])
}

/// What stands between quotes that open at `start` and close on the same line.
fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let quotes = [
        ("\\\"", "\\\""),
        ("\"", "\""),
        ("'", "'"),
        ("`", "`"),
        ("“", "”"),
        ("‘", "’"),
        ("「", "」"),
        ("**", "**"),
    ];
    let (open, close) = quotes
        .into_iter()
        .find(|(open, _)| text[start..].starts_with(open))?;
    let start = start + open.len();
    let line = window(text, start, 16 * JUDGED_BYTES);
    let (length, _) = line
        .match_indices(close)
        .find(|(at, _)| !line[..*at].ends_with('\\'))?;
    (!line[..length].contains('\n')).then_some(start..start + length)
}

fn is_literal_secret(kind: Kind, value: &str) -> bool {
    let is_path = ["/", "./", "~/", "http"]
        .iter()
        .any(|start| value.starts_with(start))
        && !value.contains(['+', '=']);
    let has_digit = value.bytes().any(|byte| byte.is_ascii_digit());
    !is_placeholder(value)
        && match kind {
            Kind::Password => {
                value.len() >= 3 && !value.starts_with([' ', ')', ',']) && !is_listed(value)
            }
            Kind::Pin => {
                (3..=8).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_digit())
            }
            Kind::Key => {
                let is_random = value.len() >= 6 && has_digit && looks_made_up(value)
                    || value.len() >= 16 && !is_name(value);
                is_random
                    && !is_path
                    && value.is_ascii()
                    && !value.contains(' ')
                    && value.parse::<u32>().is_err()
            }
            Kind::Authorization => value
                .split_whitespace()
                .any(|part| part.len() >= 6 && looks_made_up(part)),
        }
}

fn is_listed(word: &str) -> bool {
    NOT_VALUES
        .iter()
        .any(|listed| word.eq_ignore_ascii_case(listed))
}

/// A word that describes a password, such as "expired".
fn is_ordinary(word: &str) -> bool {
    let is_plain = word
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
    is_listed(word)
        || is_plain
            && ["ed", "ing", "ive", "able", "ible", "ly"]
                .iter()
                .any(|ending| word.ends_with(ending))
}

/// Words of one case, joined as in an identifier.
fn is_name(value: &str) -> bool {
    let is_in_case = |is_letter: fn(&u8) -> bool| {
        value
            .bytes()
            .all(|byte| is_letter(&byte) || b"_.-".contains(&byte))
    };
    value.contains(['_', '.', '-'])
        && (is_in_case(u8::is_ascii_lowercase) || is_in_case(u8::is_ascii_uppercase))
}

/// Not a word or a small number: it has digits, symbols or capitals in odd places.
fn looks_made_up(value: &str) -> bool {
    let is_measure = value.split_once('-').is_some_and(|(count, unit)| {
        count.len() <= 3
            && count.parse::<u16>().is_ok()
            && unit.bytes().all(|byte| byte.is_ascii_alphanumeric())
    });
    let algorithms = [
        "base64", "sha256", "sha-256", "sha512", "argon2", "argon2id", "pbkdf2", "aes-256", "utf-8",
    ];
    let is_algorithm = algorithms
        .iter()
        .any(|name| window(value, 0, name.len()).eq_ignore_ascii_case(name));
    let inner_capitals = value
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_odd = value
        .trim_end_matches('!')
        .bytes()
        .any(|byte| byte.is_ascii_digit() || b"!@#$%^&*+=".contains(&byte));
    value.len() >= 4 && !is_measure && !is_algorithm && (is_odd || inner_capitals.count() >= 3)
}

/// An expression or a type, and so no literal.
fn is_code(value: &str) -> bool {
    let value = value.trim_start_matches(['&', '*']);
    let head = &value[..run_end(value, 0, |byte| {
        byte.is_ascii_alphabetic() || b"_.:".contains(&byte)
    })];
    let is_type = matches!(value, "str" | "String");
    is_type
        || value[head.len()..].starts_with(['(', '[', '<'])
        || head.len() == value.len() && head.contains(['.', '_'])
}

fn skip_blanks(text: &str, start: usize) -> usize {
    run_end(text, start, |byte| byte == b' ' || byte == b'\t')
}
