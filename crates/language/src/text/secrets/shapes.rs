//! Credentials that can be told by their shape alone.

use std::ops::Range;

use super::{is_placeholder, is_word_byte, run_end, window};

/// How issuers start their tokens, and the fewest characters that follow.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    ("sk-", 20), ("sk_live_", 16), ("sk_test_", 16), ("rk_live_", 16), ("rk_test_", 16), ("whsec_", 20), ("sk_", 32),
    ("ghp_", 20), ("gho_", 20), ("ghu_", 20), ("ghs_", 20), ("ghr_", 20), ("github_pat_", 20), ("glpat-", 16),
    ("xoxb-", 12), ("xoxp-", 12), ("xoxa-", 12), ("xoxr-", 12), ("xoxs-", 12), ("xapp-", 12), ("AIza", 30),
    ("GOCSPX-", 20), ("hf_", 30), ("npm_", 30), ("pypi-", 40), ("gsk_", 30), ("xai-", 30), ("pplx-", 30), ("r8_", 30),
    ("dop_v1_", 30), ("shpat_", 30), ("shpss_", 30), ("lin_api_", 30), ("ntn_", 30), ("secret_", 40), ("sbp_", 30),
    ("sb_secret_", 20), ("dckr_pat_", 20), ("tskey-", 20), ("tvly-", 20), ("m0-", 30), ("nvapi-", 30), ("ATATT", 40),
    ("AGE-SECRET-KEY-", 40), ("heirloom_", 48),
];

/// The secret that starts at this word, or that the word introduces.
pub(super) fn at_word(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    match text.as_bytes().get(word.end) {
        _ if name.len() >= 16 && is_token(name) => Some(word),
        Some(b' ') if name.ends_with("-----BEGIN") => {
            private_key(text, word.end - "-----BEGIN".len())
        }
        Some(b' ') if name.eq_ignore_ascii_case("bearer") => bearer_token(text, word.end + 1),
        Some(b'.') if name.starts_with("eyJ") && name.len() >= 10 => dotted_token(text, word, 2),
        Some(b'.') if matches!(name, "SG" | "ya29" | "hvs") => dotted_token(text, word, 1),
        Some(b':') if text[word.end..].starts_with("://") => in_url(text, word.end + 3),
        _ if name.as_bytes()[0].is_ascii_digit() => {
            telegram_token(text, &word).or_else(|| card(text, word.start))
        }
        _ => None,
    }
}

fn is_token(word: &str) -> bool {
    let is_aws_id = word.len() == 20
        && (word.starts_with("AKIA") || word.starts_with("ASIA"))
        && word
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let follows = |&(prefix, least): &(&str, usize)| {
        word.strip_prefix(prefix)
            .is_some_and(|rest| rest.len() >= least && !is_phrase(rest))
    };
    is_aws_id || PREFIXES.iter().any(follows)
}

/// Words joined into a name, as in `sk-learn-pipeline-for-2-classes`.
fn is_phrase(text: &str) -> bool {
    text.split(['-', '_']).all(|part| {
        part.len() < 16 && part.bytes().all(|byte| byte.is_ascii_lowercase())
            || part.len() < 5 && part.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// A PEM block, or as much of one as was pasted.
fn private_key(text: &str, start: usize) -> Option<Range<usize>> {
    let label = window(text, start + 5, 60).split_once("-----")?.0;
    if !label.contains("PRIVATE KEY") {
        return None;
    }
    let body = start + label.len() + 10;
    let next_marker = text[body..].find("-----").map(|at| body + at);
    if let Some(footer) = next_marker.filter(|&at| text[at..].starts_with("-----END")) {
        let length = window(text, footer + 5, 60)
            .find("-----")
            .map_or(8, |at| at + 10);
        return Some(start..footer + length);
    }
    let mut end = body;
    loop {
        let line = run_end(text, end, |byte| byte.is_ascii_whitespace());
        let line_end = run_end(text, line, |byte| {
            byte.is_ascii_alphanumeric() || b"+/=\\".contains(&byte)
        });
        if line_end - line < 16 {
            return (end > body).then_some(start..end);
        }
        end = line_end;
    }
}

fn bearer_token(text: &str, start: usize) -> Option<Range<usize>> {
    let end = run_end(text, start, |byte| {
        is_word_byte(byte) || b".~+/=".contains(&byte)
    });
    let token = text[start..end].trim_end_matches('.');
    (token.len() >= 16 && token.bytes().any(|byte| byte.is_ascii_digit()))
        .then_some(start..start + token.len())
}

/// A JSON Web Token or the like: a known start, then at least so many more parts.
fn dotted_token(text: &str, word: Range<usize>, least_parts: usize) -> Option<Range<usize>> {
    let (mut end, mut parts) = (word.end, 0);
    while parts < 4
        && text[end..].starts_with('.')
        && text
            .as_bytes()
            .get(end + 1)
            .copied()
            .is_some_and(is_word_byte)
    {
        end = run_end(text, end + 1, is_word_byte);
        parts += 1;
    }
    (parts >= least_parts && end - word.start >= 30).then_some(word.start..end)
}

/// The password in `user:password@host`, or the secret path of a webhook.
fn in_url(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = window(text, start, 512);
    for webhook in ["hooks.slack.com/services/", "discord.com/api/webhooks/"] {
        if rest.starts_with(webhook) {
            let path = start + webhook.len();
            let end = run_end(text, path, |byte| is_word_byte(byte) || byte == b'/');
            return (end - path >= 20).then_some(path..end);
        }
    }
    let authority = rest
        .split(|char: char| char.is_whitespace() || matches!(char, '/' | '"' | ',' | '，'))
        .next()?;
    let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    let password_start = start + user.len() + 1;
    (!is_placeholder(password)).then_some(password_start..password_start + password.len())
}

fn telegram_token(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    if !(8..=11).contains(&word.len()) || !text[word.end..].starts_with(":AA") {
        return None;
    }
    let end = run_end(text, word.end + 1, is_word_byte);
    (end - word.end > 30).then_some(word.start..end)
}

/// A payment card number, in one piece or in groups of at least three digits.
fn card(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    if matches!(bytes[..start], [.., b'0'..=b'9', b'.'] | [.., b'/']) {
        return None;
    }
    let mut digits = Vec::new();
    let mut at = start;
    loop {
        let end = run_end(text, at, |byte| byte.is_ascii_digit());
        if end - at < if digits.len() < 12 { 4 } else { 3 } || digits.len() + end - at > 19 {
            return None;
        }
        digits.extend(bytes[at..end].iter().map(|byte| byte - b'0'));
        let goes_on = matches!(bytes[end..], [b'.' | b'-', b'0'..=b'9', ..] | [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]);
        if !goes_on && is_card_number(&digits) {
            return Some(start..end);
        }
        if !matches!(bytes.get(end), Some(b' ' | b'-')) {
            return None;
        }
        at = end + 1;
    }
}

fn is_card_number(digits: &[u8]) -> bool {
    let is_issued = matches!(
        (digits, digits.len()),
        (
            [4, ..] | [5, 1..=5, ..] | [2, 2..=7, ..] | [3, 5, ..] | [6, 0 | 2 | 4 | 5, ..],
            16
        ) | ([3, 4 | 7, ..], 15)
            | ([3, 0 | 6 | 8, ..], 14)
            | ([6, 2, ..], 19)
    );
    let luhn = |(place, &digit): (usize, &u8)| {
        u32::from(if place % 2 == 0 {
            digit
        } else {
            digit * 2 % 10 + digit / 5
        })
    };
    is_issued && digits.iter().rev().enumerate().map(luhn).sum::<u32>() % 10 == 0
}
