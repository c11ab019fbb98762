//! A value that is given to a name directly: `NAME=value`, `"name": "value"`, `--name value` or `<name>value`.

use std::ops::Range;

use super::literals::{self, Literal};
use super::names::{self, NameKind, SecretName};
use super::values::{self, is_code, is_ordinary_word, is_password_like, is_reference};
use super::{is_listed, leading_run, line_after, line_before, run_end, skip_blanks};

/// What may stand between a name and its assignment operator.
#[rustfmt::skip]
const CLOSERS: &[&str] = &["\\\"", "\"]", "']", "\"", "'", "**", "`", "[]", "&quot;", " { get; set; }"];
/// Assignment operators, the longer ones first.
#[rustfmt::skip]
const OPERATORS: &[&str] = &["=>", ":=", ":**", ":-", "?=", "<-", "%3D", "%3d", "=", ":", "：", "＝"];
#[rustfmt::skip]
const AUTHORIZATION_SCHEMES: &[&str] = &["apikey", "basic", "bearer", "bot", "key", "negotiate", "ntlm", "ssws", "token"];

pub(super) fn find(text: &str, name: &SecretName) -> Option<Range<usize>> {
    if let Some(words) = passphrase(text, name) {
        return Some(words);
    }
    match operator_after(text, name) {
        Some((operator, start)) => assigned(text, name, operator, start),
        None => in_element(text, name).or_else(|| after_space(text, name)),
    }
}

/// `ACME_PROD=value` with a random value. Whatever its name, such a variable is rarely anything but a key.
pub(super) fn random_in_variable(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    let is_variable = name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    if !is_variable || !text[word.end..].starts_with('=') || names::names_public_value(name) {
        return None;
    }
    let value = literals::at(text, word.end + 1);
    let is_key = value.text.len() >= 24
        && values::is_random(value.text)
        && !values::is_public_id(value.text)
        && values::is_secret(NameKind::MaybeKey, value.text);
    is_key.then(|| value.span(text))
}

/// The assignment operator that follows the name, and where the value starts.
pub(super) fn operator_after(text: &str, name: &SecretName) -> Option<(&'static str, usize)> {
    let starts_at = |at: usize, options: &[&'static str]| {
        options
            .iter()
            .copied()
            .find(|option| text[at..].starts_with(option))
    };
    let end = name.span.end;
    let operator_at = skip_blanks(text, end + starts_at(end, CLOSERS).map_or(0, str::len));
    if starts_at(operator_at, &["==", "::", "://"]).is_some() {
        return None;
    }
    let operator = starts_at(operator_at, OPERATORS)?;
    Some((operator, skip_blanks(text, operator_at + operator.len())))
}

fn assigned(text: &str, name: &SecretName, operator: &str, start: usize) -> Option<Range<usize>> {
    let identifier = &text[name.span.clone()];
    if identifier.to_ascii_lowercase().ends_with("authorization") {
        return authorization(text, start);
    }
    if text[..name.span.start].ends_with('/') && identifier == "passwd" {
        // A message about a file, such as /etc/passwd.
        return None;
    }
    let value = literals::at(text, start);
    let is_tight = operator == "=" && start == name.span.end + 1;
    let is_constant = identifier.contains('_') && !identifier.contains(char::is_lowercase);
    let is_variable = is_tight && !identifier.contains(char::is_lowercase);
    let before = line_before(text, name.span.start, 40);
    // These names are less ambiguous in settings and code than in a sentence.
    let is_setting = is_variable || value.is_quoted || before.trim().is_empty();
    let kind = match identifier.to_ascii_lowercase().as_str() {
        "pass" | "pwd" | "pw" if is_setting && value.text.len() >= 6 => NameKind::Password,
        "secret" if is_variable || value.is_quoted && !value.text.contains('-') => {
            NameKind::Credential
        }
        "key" if before.ends_with("PRAGMA ") => NameKind::Password,
        _ if name.kind == NameKind::Credential && is_constant && value.text.len() >= 6 => {
            NameKind::Password
        }
        _ => name.kind,
    };
    if is_variable && text[start..].starts_with('`') {
        // The shell runs it as a command.
        return None;
    }
    if !values::is_secret(kind, value.text) {
        return None;
    }
    let is_secret = if value.is_quoted {
        true
    } else if is_code(value.text)
        || is_reference(value.text)
        || text[..value.start].ends_with(['"', '\'']) && value.text.len() < 16
    {
        false
    } else {
        let is_word = !is_password_like(value.text) && name.kind != NameKind::Pin;
        is_variable || !is_word || is_word_a_value(text, name, &value, operator)
    };
    is_secret.then(|| value.span(text))
}

/// Whether a plain word is a literal value, as in a settings file. In code it is a variable or a type.
fn is_word_a_value(text: &str, name: &SecretName, value: &Literal, operator: &str) -> bool {
    let is_tight = operator == "=" && value.start == name.span.end + 1;
    let after = line_after(text, value.next, 40).trim_end();
    let before = line_before(text, name.span.start, 80);
    let in_call = before.matches('(').count() > before.matches(')').count();
    let is_declared = before.ends_with("self.")
        || before.ends_with("this.")
        || before.ends_with('$')
        || before.ends_with(", ") && !is_tight
        || before
            .split(' ')
            .any(|word| matches!(word, "let" | "const" | "var" | "val" | "pub"));
    let is_variable =
        value.text.contains('_') || value.text.chars().skip(1).any(char::is_uppercase);
    // In code, a field is indented.
    let is_note = operator == ":" && before.is_empty();
    if is_ordinary_word(value.text) || in_call || is_declared || is_variable && !is_note {
        return false;
    }
    if is_tight {
        return !after.starts_with([',', ')']);
    }
    after.is_empty() || after.starts_with(" #") || after.starts_with("\\n")
}

/// What follows `Authorization:`. The scheme stays.
fn authorization(text: &str, start: usize) -> Option<Range<usize>> {
    let near = line_after(text, start, 24);
    let opened = run_end(near, 0, |char| "\\\"'`".contains(char));
    let scheme_end = run_end(near, opened, |char| char.is_ascii_alphabetic());
    let has_scheme = is_listed(AUTHORIZATION_SCHEMES, &near[opened..scheme_end])
        && near[scheme_end..].starts_with(' ');
    let value_start = if has_scheme { scheme_end + 1 } else { opened };
    let value = literals::bare(text, start + value_start);
    let is_base64 =
        value.text.len() >= 8 && !values::is_mostly_words(value.text) || value.text.ends_with('=');
    let is_secret = values::is_token_like(value.text)
        || has_scheme
            && (is_base64 || is_password_like(value.text))
            && !values::is_placeholder(value.text);
    (is_secret && !is_code(value.text)).then(|| value.span(text))
}

/// `<password>value</password>`, or `<entry name="password">value</entry>`.
fn in_element(text: &str, name: &SecretName) -> Option<Range<usize>> {
    let rest = line_after(text, name.span.end, 512);
    let content = rest
        .strip_prefix('>')
        .or_else(|| rest.strip_prefix("\">"))?;
    let start = name.span.end + rest.len() - content.len();
    if let Some(data) = literals::quoted(text, start) {
        return values::is_secret(name.kind, data.text).then(|| data.span(text));
    }
    let (value, _) = content.split_once("</")?;
    let is_label = rest.starts_with('"') && !is_password_like(value) || value.contains('<');
    (!is_label && values::is_secret(name.kind, value)).then_some(start..start + value.len())
}

/// `--password value`, `ENV PASSWORD value` or `PASSWORD 'value'`, where even a plain word is the secret.
fn after_space(text: &str, name: &SecretName) -> Option<Range<usize>> {
    let start = skip_blanks(text, name.span.end);
    if start == name.span.end {
        return None;
    }
    let identifier = &text[name.span.clone()];
    let value = literals::at(text, start);
    let before = line_before(text, name.span.start, 80);
    let mut words_before = before.split_whitespace().rev();
    let last = words_before.next();
    let second_last = words_before.next();
    let is_flag = identifier.starts_with('-') && !identifier.ends_with("keys");
    let is_setting = matches!(last, Some("ENV" | "setx" | "setenv"))
        || identifier == "IDENTIFIED BY"
        || second_last == Some("login") && before.contains("machine ")
        || matches!(
            identifier,
            "requirepass" | "masterauth" | "rootpw" | "bindpw"
        ) && last.is_none();
    let is_secret = if value.is_quoted {
        let is_keyword = !identifier.contains(char::is_lowercase)
            || matches!(last, Some("with" | "encrypted"))
            || last == Some("the")
                && name.kind == NameKind::Password
                && value.text.starts_with(char::is_lowercase)
            || identifier.starts_with("identified");
        (is_flag || is_setting || is_keyword) && !text[start..].starts_with(['`', '*'])
    } else {
        let is_metavariable = value.text.chars().all(|char| char.is_ascii_uppercase());
        let is_mentioned =
            last.is_some_and(values::is_function_word) && !is_password_like(value.text);
        (is_flag || is_setting)
            && !is_mentioned
            && !value.text.starts_with('-')
            && !is_metavariable
            && !is_ordinary_word(value.text)
    };
    (is_secret && values::is_secret(name.kind, value.text)).then(|| value.span(text))
}

/// Several plain words after "passphrase is" or "seed phrase:".
fn passphrase(text: &str, name: &SecretName) -> Option<Range<usize>> {
    // A mnemonic is a secret only if it is as long as a wallet's seed phrase.
    let is_mnemonic = text[name.span.clone()]
        .to_ascii_lowercase()
        .ends_with("mnemonic");
    if name.kind != NameKind::Passphrase && !is_mnemonic {
        return None;
    }
    let start = match operator_after(text, name) {
        Some((_, start)) => start,
        None if text[name.span.end..].starts_with(" is ") => name.span.end + 4,
        None => return None,
    };
    let start = start + usize::from(is_mnemonic && text[start..].starts_with(['"', '\'']));
    let line = line_after(text, start, 300);
    let phrase = leading_run(line, |char| char.is_ascii_lowercase() || char == ' ').trim_end();
    let words: Vec<&str> = phrase.split(' ').collect();
    let is_sentence = words.iter().any(|word| values::is_function_word(word))
        || is_ordinary_word(words[0]) && words.len() < 4;
    let is_seed_phrase = words.len() >= 12 && !words.contains(&"the");
    let is_passphrase = words.len() >= 3 && !is_sentence && !is_mnemonic;
    (is_seed_phrase || is_passphrase).then_some(start..start + phrase.len())
}
