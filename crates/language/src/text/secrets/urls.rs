//! Secrets in URLs and in the addresses of databases. Those in a query are found by their names.

use std::ops::Range;

use super::names::NameKind;
use super::values::{self, is_hex, is_password_like, is_random};
use super::{is_unspaced, is_word_char, leading_run, run_end, window};

const MAX_URL_BYTES: usize = 512;

/// The part of a URL after one of these is itself a credential.
#[rustfmt::skip]
const SECRET_PATHS: &[&str] = &[
    "hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/", "/api/webhooks/",
    "webhook.office.com/webhookb2/", "hooks.zapier.com/hooks/catch/", "/bot/v2/hook/", "maker.ifttt.com/use/",
    "/with/key/", "infura.io/v3/", "alchemy.com/v2/", "/reset-password/", "/password-reset/", "/reset_password/",
    "/magic-link/",
];

pub(super) fn at_word(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let rest = &text[word.end..];
    if rest.starts_with("://") {
        let start = word.end + 3;
        return in_user_info(text, start).or_else(|| in_path(text, start));
    }
    if &text[word.clone()] == "thin" && rest.starts_with(':') {
        return before_host(text, word.end + 1, '/');
    }
    if !rest.starts_with(':') {
        return None;
    }
    let address = address_at(text, word.end);
    if address.contains("@tcp(") || address.contains("@unix(") {
        return before_host(text, word.start, ':');
    }
    in_password_file(text, word.end)
}

fn address_at(text: &str, start: usize) -> &str {
    let near = window(text, start, MAX_URL_BYTES);
    let ends = |char: char| char.is_whitespace() || is_unspaced(char) || "\"'`<>".contains(char);
    leading_run(near, |char| !ends(char))
}

/// The password in `user:password@host`, which people often leave unescaped, or a token in the user's place.
fn in_user_info(text: &str, start: usize) -> Option<Range<usize>> {
    let address = address_at(text, start);
    let address = address.split("://").next()?;
    let first_at = address.find('@')?;
    let host_end = run_end(address, first_at, |char| !matches!(char, '/' | '?' | ','));
    let user_info = &address[..address[..host_end].rfind('@')?];
    let (user, password) = user_info.split_once(':').unwrap_or((user_info, ""));
    if user.contains(['/', '?', '[']) {
        return None;
    }
    if (is_random(user) || is_hex(user)) && !is_password_like(password) {
        return Some(start..start + user.len());
    }
    let port = password
        .split_once(['/', '?', ',', ';'])
        .map(|(port, _)| port);
    if port.is_some_and(|port| port.parse::<u16>().is_ok() || values::is_placeholder(port)) {
        return None;
    }
    let is_secret = !values::is_placeholder(password) && !values::is_reference(password);
    is_secret.then(|| start + user.len() + 1..start + user_info.len())
}

fn in_path(text: &str, start: usize) -> Option<Range<usize>> {
    let address = address_at(text, start);
    let path = SECRET_PATHS
        .iter()
        .find_map(|path| Some(address.find(path)? + path.len()))?;
    let end = run_end(address, path, |char| {
        is_word_char(char) || "/@".contains(char)
    });
    let is_secret = end - path >= 20
        && address[path..end]
            .contains(|char: char| char.is_ascii_digit() || char.is_ascii_uppercase());
    is_secret.then_some(start + path..start + end)
}

/// `user:password@tcp(host)` as Go writes it, or Oracle's `user/password@host`.
fn before_host(text: &str, start: usize, separator: char) -> Option<Range<usize>> {
    let (user_info, _) = address_at(text, start).rsplit_once('@')?;
    let (user, password) = user_info.split_once(separator)?;
    values::is_secret(NameKind::Password, password)
        .then(|| start + user.len() + 1..start + user_info.len())
}

/// A line of `.pgpass`, from the end of its host: `:port:database:user:password`.
fn in_password_file(text: &str, start: usize) -> Option<Range<usize>> {
    let line = address_at(text, start);
    let fields: Vec<&str> = line.splitn(5, ':').collect();
    let ["", port, database, user, password] = fields[..] else {
        return None;
    };
    let is_name = |field: &str| {
        field == "*" || field.starts_with(char::is_alphabetic) && values::is_mostly_words(field)
    };
    let is_port =
        port == "*" || port.len() == 4 && port.contains("43") && port.parse::<u16>().is_ok();
    let is_entry = is_port
        && is_name(database)
        && is_name(user)
        && values::is_secret(NameKind::Password, password);
    is_entry.then(|| start + line.len() - password.len()..start + line.len())
}
