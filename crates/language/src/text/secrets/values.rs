//! What a value looks like: random, a password, a word, code or a placeholder.

use super::names::{self, NameKind};
use super::{MASK, is_listed, run_end, window};

/// Words that describe a password, or that stand in its place in code.
#[rustfmt::skip]
const ORDINARY_WORDS: &[&str] = &[
    "above", "again", "always", "any", "auto", "awful", "bad", "below", "blank", "bool", "boolean", "broken", "bytes",
    "char", "complex", "correct", "default", "different", "down", "easy", "empty", "error", "example", "fail",
    "false", "fine", "forgotten", "gone", "good", "hard", "here", "hidden", "include", "incorrect", "inherit",
    "insecure", "int", "integer", "invalid", "known", "long", "lost", "mandatory", "mine", "n/a", "necessary", "never",
    "new", "nil", "none", "nothing", "now", "null", "number", "object", "off", "okay", "old", "omit", "optional",
    "private", "public", "random", "read", "reset", "right", "rubbish", "safe", "same", "secure", "set", "short",
    "simple", "something", "stolen", "str", "string", "strong", "tbd", "temporary", "text", "there", "todo", "true",
    "undefined", "unique", "unknown", "unsafe", "unset", "valid", "value", "varchar", "weak", "what", "whatever",
    "write", "wrong", "yes", "absent", "back", "dead", "bogus", "common", "compulsory", "current", "due", "enough", "essential",
    "important", "irrelevant", "present", "ready", "stale", "static", "yours", "erforderlich", "falsch", "vergessen",
    "obligatoire", "requis", "obligatoria", "obligatorio", "requerida", "incorrecta", "obbligatoria", "verplicht",
];

/// Words that sentences have, and passphrases seldom do.
#[rustfmt::skip]
const FUNCTION_WORDS: &[&str] = &[
    "a", "an", "and", "are", "at", "be", "but", "by", "can", "for", "from", "has", "have", "i", "if", "in", "is", "it",
    "must", "my", "no", "not", "of", "on", "or", "please", "should", "so", "that", "the", "this", "to", "too", "very",
    "was", "with", "you", "your",
];

/// Algorithms and products that are written with a number.
#[rustfmt::skip]
const TECHNICAL_TERMS: &[&str] = &[
    "aes", "android", "argon", "arm", "auth", "base", "bcrypt", "blake", "chacha", "debian", "ec", "ed", "es", "fido",
    "fips", "gpt", "hmac", "hs", "http", "int", "ios", "ipad", "iphone", "ipv", "iso", "java", "macos", "md", "mysql",
    "nist", "oauth", "office", "pbkdf", "pkcs", "postgres", "python", "rfc", "rs", "rsa", "saml", "scram", "secp",
    "sha", "sqlite", "ssh", "tls", "ubuntu", "uint", "utf", "uuid", "v", "win", "windows", "wpa", "x",
];

/// Words of identifiers that are too short to be told from chance, or have no vowel.
#[rustfmt::skip]
const SHORT_WORDS: &[&str] = &[
    "by", "cfg", "cmd", "ctx", "db", "dns", "html", "http", "https", "id", "in", "is", "jwt", "msg", "of", "on", "or",
    "pkcs", "pwd", "sql", "src", "ssh", "ssl", "str", "tcp", "tls", "to", "xml",
];

/// Templates, format strings, references to a store of secrets, and rules of validation.
#[rustfmt::skip]
const PLACEHOLDER_STARTS: &[&str] = &[
    "$(", "{{", "#{", "%s", "%(", "<%", "<|", "$env:", "vault:", "required|", "json:",
];

#[rustfmt::skip]
const PLACEHOLDER_PARTS: &[&str] = &[
    "${", "your_", "your-", "_here", "-here", "xxxx", "****", "...", "…", "placeholder", "redacted", "changeme",
];

/// Prefixes of public ids and fingerprints, which look as random as a key.
#[rustfmt::skip]
const ID_PREFIXES: &[&str] = &[
    "SHA256:", "acct_", "call_", "ch_", "cus_", "evt_", "msg_", "org_", "pi_", "pk_", "req_", "resp_", "run_",
    "sha256-", "sha512-", "sub_", "toolu_", "user_",
];

/// Whether a literal is a secret, given the kind of name that it is assigned to.
pub(super) fn is_secret(kind: NameKind, value: &str) -> bool {
    let value = window(value, 0, 256);
    if is_placeholder(value) || is_location(value) {
        return false;
    }
    let has_spaces = value.contains(char::is_whitespace);
    match kind {
        NameKind::Password | NameKind::Passphrase if has_spaces => {
            value.starts_with(char::is_alphanumeric) && !is_message(value)
        }
        NameKind::Password | NameKind::Passphrase => {
            is_password_like(value)
                || value.len() >= 3
                    && value.contains(char::is_alphanumeric)
                    && !value.starts_with([')', ','])
                    && !is_listed(ORDINARY_WORDS, value)
                    && !is_reference(value)
        }
        NameKind::Credential if has_spaces => {
            let is_plain =
                |word: &str| word.chars().all(char::is_lowercase) && !is_ordinary_word(word);
            value.split(' ').all(is_plain) && value.len() >= 12
        }
        _ if has_spaces => false,
        NameKind::MaybePassword => {
            is_password_like(value) && !is_identifier(value) && value.len() >= 6
        }
        NameKind::Credential => {
            is_token_like(value)
                || value.len() >= 8
                    && value.is_ascii()
                    && !is_reference(value)
                    && !is_ordinary_word(value)
                    && !is_quantity(value)
        }
        NameKind::Token => is_token_like(value),
        NameKind::MaybeKey => is_random(value) || is_hex(value) && !value.contains('-'),
        NameKind::Pin => is_pin(value),
    }
}

/// Whether a value only stands for a secret: a mask, a variable or a blank to fill in.
pub(super) fn is_placeholder(value: &str) -> bool {
    let lowercase = value.to_ascii_lowercase();
    let brackets = [('<', '>'), ('{', '}'), ('%', '%'), ('[', ']')];
    let is_variable = |name: &str| {
        let is_constant = name
            .chars()
            .all(|char| char.is_ascii_uppercase() || char.is_ascii_digit() || char == '_');
        name.len() == 1
            || is_constant && name.contains('_')
            || name
                .chars()
                .all(|char| char.is_ascii_alphabetic() || "_.".contains(char))
                && (is_constant || is_mostly_words(name))
    };
    value.contains(MASK)
        || PLACEHOLDER_STARTS
            .iter()
            .any(|start| lowercase.starts_with(start))
        || PLACEHOLDER_PARTS
            .iter()
            .any(|hint| lowercase.contains(hint))
        || value
            .strip_prefix(['$', ':', '@', '!', '*'])
            .is_some_and(is_variable)
        || brackets
            .iter()
            .any(|&(open, close)| value.starts_with(open) && value.ends_with(close))
        || value
            .chars()
            .all(|char| matches!(char, '*' | 'x' | 'X' | '.' | '•' | '?' | '-' | '_' | ' '))
}

/// A path, a file name, a URL or an email address.
pub(super) fn is_location(value: &str) -> bool {
    let is_user_and_password = value
        .split_once('/')
        .is_some_and(|(_, rest)| !rest.contains('/') && !is_identifier(rest));
    let is_path = ["/", "./", "../", "~/", "arn:"]
        .iter()
        .any(|start| value.starts_with(start))
        || value.contains(":\\")
        || value.contains('/')
            && !is_user_and_password
            && is_mostly_words(value)
            && !value.contains(['!', '#', '$', '%', '^', '&', '*', '+']);
    let has_extension = value.rsplit_once('.').is_some_and(|(stem, extension)| {
        (2..=5).contains(&extension.len())
            && extension.chars().all(|char| char.is_ascii_lowercase())
            && stem
                .chars()
                .all(|char| char.is_alphanumeric() || "._-/@+".contains(char))
    });
    let is_base64 = || {
        is_random(value)
            && !value.contains(['.', '-', '_'])
            && !value
                .split('/')
                .take(3)
                .any(|part| part.len() > 2 && is_identifier(part))
    };
    value.contains("://") || has_extension || is_path && !is_base64() && !value.contains('+')
}

/// Whether it looks randomly generated. Hexadecimal strings do not count.
pub(super) fn is_random(value: &str) -> bool {
    let letters = value.bytes().filter(u8::is_ascii_alphabetic).count();
    value.len() >= 16
        && letters * 4 >= value.len()
        && value
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-.~%:|".contains(&byte))
        && !value.trim_end_matches('=').contains('=')
        && !is_hex(value)
        && (has_few_words(value) || value.split(SEPARATORS).any(is_jumbled))
}

const SEPARATORS: [char; 5] = ['-', '_', '.', ':', '/'];

fn has_few_words(value: &str) -> bool {
    let most = if value.contains(char::is_numeric) {
        0.7
    } else {
        0.5
    };
    value
        .split(SEPARATORS)
        .any(|part| part.len() >= 10 && !is_mostly_words(part))
        && share_in_words(value) < most
}

/// Its case and digits change more often than in any name, although some runs may be pronounceable by chance.
fn is_jumbled(part: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = part
        .as_bytes()
        .windows(2)
        .filter(|pair| class(&pair[0]) != class(&pair[1]));
    let digit_runs = part
        .split(|char: char| !char.is_ascii_digit())
        .filter(|run| !run.is_empty());
    part.len() >= 24
        && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && digit_runs.count() >= 2
        && 2 * changes.count() >= part.len()
}

pub(super) fn is_public_id(value: &str) -> bool {
    ID_PREFIXES.iter().any(|prefix| value.starts_with(prefix))
}

/// A long hexadecimal number or a UUID. Keys look like this, and so do commits, checksums and ids.
pub(super) fn is_hex(value: &str) -> bool {
    let digits = value.strip_prefix("0x").unwrap_or(value);
    digits.len() >= 20
        && digits
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && digits.contains(|char: char| char.is_ascii_alphabetic())
        && digits.contains(|char: char| char.is_ascii_digit())
}

/// Whether it is random, or mixes letters and digits without being an identifier.
pub(super) fn is_token_like(value: &str) -> bool {
    is_random(value)
        || is_hex(value)
        || value.len() >= 6
            && value.is_ascii()
            && !value.contains(['<', '['])
            && !value.trim_start_matches(char::is_numeric).starts_with('*')
            && value.contains(|char: char| char.is_ascii_digit())
            && value.contains(|char: char| char.is_ascii_alphabetic())
            && is_password_like(value)
            && !is_identifier(value)
}

/// Not a word, a quantity or a technical term: it has digits or symbols, or is random.
pub(super) fn is_password_like(value: &str) -> bool {
    let inner = value
        .trim_end_matches(['!', '*'])
        .trim_start_matches(['*', '&', '#', '@']);
    let has_digit_or_symbol =
        inner.contains(|char: char| char.is_ascii_digit() || "!@#$%^&*+".contains(char));
    value.len() >= 4
        && (has_digit_or_symbol || is_random(value))
        && value.contains(char::is_alphanumeric)
        && !value.contains(char::is_whitespace)
        && !is_placeholder(value)
        && !is_location(value)
        && !is_quantity(value)
        && !is_technical_term(value)
}

/// Whether it mixes enough character classes to count as a password with little context.
pub(super) fn is_strong_password(value: &str) -> bool {
    let has_symbol = value.contains(|char| "!@#$%^&*+?".contains(char));
    let classes: [fn(char) -> bool; 3] = [char::is_lowercase, char::is_uppercase, char::is_numeric];
    let count = classes
        .into_iter()
        .filter(|&class| value.contains(class))
        .count();
    let is_mixed = if has_symbol {
        count >= 2
    } else {
        count == 3 && !is_identifier(value)
    };
    value.len() >= 8 && is_mixed && is_password_like(value) && !is_code(value)
}

pub(super) fn is_pin(value: &str) -> bool {
    (3..=8).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_digit())
}

/// A word that describes a password, such as "expired".
pub(super) fn is_ordinary_word(word: &str) -> bool {
    let endings = [
        "ed", "ing", "ive", "able", "ible", "ly", "less", "ous", "ful", "ical", "ial", "text",
        "where",
    ];
    let is_plain = word
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
    is_listed(ORDINARY_WORDS, word)
        || is_function_word(word)
        || !word.is_ascii() && word.chars().all(char::is_alphabetic)
        || is_plain && endings.iter().any(|ending| word.ends_with(ending))
}

pub(super) fn is_function_word(word: &str) -> bool {
    is_listed(FUNCTION_WORDS, word)
}

/// An expression or a type.
pub(super) fn is_code(value: &str) -> bool {
    let value = value
        .trim_start_matches(['&', '*', '!', '$', '@'])
        .replacen("!(", "(", 1)
        .replacen("![", "[", 1);
    let end = run_end(&value, 0, |char| {
        char.is_ascii_alphanumeric() || "_.:?".contains(char)
    });
    let (path, rest) = value.split_at(end);
    let is_member = path.contains("::")
        || path.contains(['.', ':'])
            && !path.starts_with(char::is_numeric)
            && is_mostly_words(path);
    match rest.chars().next() {
        None => {
            // "John.Doe1985" is no field of an object.
            let digits = path.len() - path.trim_end_matches(char::is_numeric).len();
            is_member && (digits < 2 || path.contains(['_', ':']))
        }
        Some('(' | '[' | '<' | '{') => {
            let closer = rest.rfind([')', ']', '>', '}']);
            let is_closed =
                closer.is_some_and(|at| !rest[at + 1..].starts_with(char::is_alphanumeric));
            let arguments = &rest[1..];
            let is_call = is_mostly_words(path)
                && is_mostly_words(arguments)
                && !arguments.contains(['!', '#', '@']);
            is_closed || is_member || is_call || arguments.ends_with(['(', '{', '['])
        }
        Some(_) => rest.starts_with("->"),
    }
}

/// Words and small numbers joined into a name, such as `color-blue-500`, `user_id2` or `addressLine1`.
pub(super) fn is_identifier(value: &str) -> bool {
    let is_part = |part: &str| {
        let word = part.trim_end_matches(|char: char| char.is_ascii_digit());
        let max_digits = if word.is_empty() { 4 } else { 1 };
        part.len() - word.len() <= max_digits && word.chars().all(char::is_alphabetic)
            || is_technical_term(part)
    };
    value.split(['_', '-', '.', ':', '/']).all(is_part) && is_mostly_words(value)
}

/// The name of a variable or a setting that holds a secret, or the word for one.
pub(super) fn is_reference(value: &str) -> bool {
    let is_constant = value.contains('_') && !value.contains(char::is_lowercase);
    // Such as `X509Credentials`. "Password123" is a password.
    let is_type = value.ends_with(char::is_alphabetic)
        && value
            .chars()
            .all(|char| char.is_alphanumeric() || char == '_')
        && names::parts(value).nth(1).is_some()
        && is_mostly_words(value);
    (is_type || is_identifier(value))
        && (is_constant || names::occurs_in(value) && !is_weak_secret(value))
}

/// Whether it is a weak secret that looks like a name, such as "mysupersecret" or "my-own-secret-key".
fn is_weak_secret(value: &str) -> bool {
    let is_one_part = names::parts(value).nth(1).is_none();
    is_one_part && value.is_ascii() && value.ends_with("secret") || value.matches('-').count() >= 3
}

/// A label or a sentence, as in a file of translations.
fn is_message(value: &str) -> bool {
    value.ends_with(['.', '?', ':', ' '])
        || value.contains(['{', '|'])
        || names::occurs_in(value)
        || value.split(' ').any(is_function_word) && !value.ends_with(char::is_numeric)
}

/// A price, a measure, a version, a date, a colour or a ticket's number.
fn is_quantity(value: &str) -> bool {
    let number = value.trim_start_matches(['$', '€', '£', '#', '~', '<', '>', '=', '+', '-']);
    let end = run_end(number, 0, |char| {
        char.is_ascii_digit() || ".,:/-+%TZ".contains(char)
    });
    let (digits, unit) = number.split_at(end);
    let is_number = digits.starts_with(|char: char| char.is_ascii_digit());
    let is_only_digits = value.bytes().all(|byte| byte.is_ascii_digit());
    let is_measure = digits.len() <= 4
        && unit
            .chars()
            .all(|char| char.is_lowercase() || "-/".contains(char))
        || unit.len() <= 2 && unit.chars().all(char::is_alphabetic) && digits.len() <= 5;
    let is_ticket = value.split_once('-').is_some_and(|(project, number)| {
        project.bytes().all(|byte| byte.is_ascii_uppercase()) && number.parse::<u16>().is_ok()
    });
    let hex_digits = value.strip_prefix("0x").or_else(|| value.strip_prefix('#'));
    let is_constant = hex_digits.is_some_and(|digits| u64::from_str_radix(digits, 16).is_ok());
    is_number && !is_only_digits && (unit.is_empty() || is_measure) || is_ticket || is_constant
}

fn is_technical_term(value: &str) -> bool {
    let stem_length = run_end(value, 0, |char| char.is_ascii_alphabetic());
    let (stem, rest) = value.split_at(stem_length);
    let is_version = rest.len() <= 16
        && rest
            .chars()
            .all(|char| char.is_ascii_alphanumeric() || "-._".contains(char))
        && (stem.len() > 2 || rest.bytes().filter(u8::is_ascii_alphabetic).count() <= 1);
    is_listed(TECHNICAL_TERMS, stem) && is_version
        || is_listed(&["1password", "k8s", "i18n"], value)
}

/// Whether most of the letters form words.
pub(super) fn is_mostly_words(value: &str) -> bool {
    share_in_words(value) >= 0.7
}

fn share_in_words(value: &str) -> f32 {
    let mut letters = 0;
    let mut in_words = 0;
    for piece in value.split(|char: char| !char.is_alphanumeric()) {
        for part in names::parts(piece) {
            letters += part.len();
            // A short abbreviation counts when it stands alone, as in `db_url`.
            if piece.len() <= 4 || is_pronounceable(part) {
                in_words += part.len();
            }
        }
    }
    if letters == 0 {
        1.0
    } else {
        in_words as f32 / letters as f32
    }
}

fn is_pronounceable(word: &str) -> bool {
    let is_vowel = |char: char| "aeiouyAEIOUY".contains(char);
    let vowels = word.matches(is_vowel).count();
    // "H" is mostly the second half of one sound, as in "passphrase".
    let is_cluster = |consonants: &str| consonants.bytes().filter(|&byte| byte != b'h').count() > 4;
    !word.is_ascii()
        || word.len() >= 3 && vowels * 6 >= word.len() && !word.split(is_vowel).any(is_cluster)
        || is_listed(SHORT_WORDS, word) && !word.ends_with(char::is_uppercase)
}
