//! Secrets that are arguments of a command or a function, and are recognized by their position.

use std::ops::Range;

use super::literals::{self, Literal};
use super::names::{self, NameKind};
use super::values::{self, is_password_like, is_random};
use super::{is_listed, line_after, line_before, window};

const MAX_COMMAND_BYTES: usize = 400;
/// Commands and flags that read a secret from standard input.
#[rustfmt::skip]
const SECRET_READERS: &[&str] = &[
    "sudo -S", "chpasswd", "-stdin", "--with-token", "--passphrase-fd", "secret create", "secret put", "kinit",
];

/// Where a command takes its password.
#[derive(Clone, Copy)]
enum SecretPosition {
    /// After this flag, with or without a space.
    Flag(&'static str),
    /// Joined to `-p`. After a space comes something else.
    JoinedToP,
    /// After the user's name and this character.
    AfterUser(char),
    /// In a positional argument, after this many others.
    Argument(usize),
    /// In what is piped to the next command.
    Pipe,
}

#[rustfmt::skip]
fn secret_position(command: &str, rest: &str) -> Option<SecretPosition> {
    let has = |word: &str| line_after(rest, 0, 40).split(' ').take(4).any(|argument| argument == word);
    Some(match command {
        "mysql" | "mysqldump" | "mysqladmin" | "mysqlimport" | "mysqlsh" | "mariadb" | "mariadb-dump" | "7z" | "7za"
        | "rar" | "unrar" => SecretPosition::JoinedToP,
        "sshpass" | "mongo" | "mongosh" | "mongodump" | "mongorestore" | "mongoexport" | "mongoimport" | "cqlsh"
        | "cypher-shell" | "twine" | "useradd" => SecretPosition::Flag("-p"),
        "docker" | "podman" | "az" | "oc" | "cf" | "helm" | "skopeo" | "oras" if has("login") => SecretPosition::Flag("-p"),
        "sqlcmd" | "bcp" | "zip" | "unzip" | "mosquitto_pub" | "mosquitto_sub" | "ipmitool" => SecretPosition::Flag("-P"),
        "ssh-keygen" => SecretPosition::Flag("-N"),
        "redis-cli" | "valkey-cli" => SecretPosition::Flag("-a"),
        "ldapsearch" | "ldapadd" | "ldapmodify" | "ldapdelete" | "ldapwhoami" => SecretPosition::Flag("-w"),
        "security" if has("add-generic-password") => SecretPosition::Flag("-w"),
        "plink" | "pscp" | "putty" => SecretPosition::Flag("-pw"),
        "openssl" if has("enc") => SecretPosition::Flag("-k"),
        "snmpwalk" | "snmpget" => SecretPosition::Flag("-c"),
        "-u" | "--user" | "--proxy-user" | "--auth" => SecretPosition::AfterUser(':'),
        "lftp" if has("-u") => SecretPosition::AfterUser(','),
        "xfreerdp" | "wfreerdp" => SecretPosition::Flag("/p:"),
        "sudo" if has("-S") => SecretPosition::Flag("<<<"),
        "-U" => SecretPosition::AfterUser('%'),
        "sqlplus" | "expdp" | "impdp" => SecretPosition::AfterUser('/'),
        "htpasswd" | "rabbitmqctl" | "mosquitto_passwd" => SecretPosition::Argument(2),
        "net" if has("user") || has("use") => SecretPosition::Argument(2),
        "wpa_passphrase" | "snmp-server" => SecretPosition::Argument(1),
        "ConvertTo-SecureString" | "AUTH" => SecretPosition::Argument(0),
        "enable" if has("secret") => SecretPosition::Argument(1),
        "echo" | "printf" => SecretPosition::Pipe,
        _ => return None,
    })
}

pub(super) fn at_word(text: &str, word: &Range<usize>) -> Vec<Range<usize>> {
    let name = &text[word.clone()];
    let rest = &text[word.end..];
    if name == "kind" && rest.starts_with(": Secret") {
        return kubernetes_data(text, word.end);
    }
    let secret = if name.starts_with("-u")
        && rest.starts_with(':')
        && line_before(text, word.start, 80).contains("curl ")
    {
        in_command(text, word.start + 2, SecretPosition::AfterUser(':'))
    } else if rest.starts_with(' ')
        && let Some(position) = secret_position(name, rest)
    {
        in_command(text, word.end, position)
    } else if ["(", "=(", " = (", ": ("]
        .iter()
        .any(|open| rest.starts_with(open))
        && takes_credentials(name)
    {
        in_call(text, word.end)
    } else if rest.starts_with('(') && name.starts_with(char::is_uppercase) {
        in_constructor(text, word)
    } else {
        None
    };
    secret.into_iter().collect()
}

fn in_command(text: &str, start: usize, position: SecretPosition) -> Option<Range<usize>> {
    let count = match position {
        SecretPosition::AfterUser(_) => 2,
        SecretPosition::Argument(_) => 8,
        SecretPosition::Pipe => 6,
        SecretPosition::Flag(_) | SecretPosition::JoinedToP => 24,
    };
    let arguments = arguments(text, start, count);
    let is_password = |value: &Literal| values::is_secret(NameKind::Password, value.text);
    let value = match position {
        SecretPosition::Flag(flag) => {
            let index = arguments
                .iter()
                .position(|argument| argument.text.starts_with(flag))?;
            let argument = &arguments[index];
            let mut at = argument.start + flag.len();
            if text[at..].starts_with([' ', '=']) {
                at += 1;
            }
            Some(literals::at(text, at)).filter(|value| {
                is_password(value)
                    && !value.text.starts_with('-')
                    && !values::is_function_word(value.text)
            })
        }
        SecretPosition::JoinedToP => {
            let flag = arguments
                .iter()
                .find(|argument| argument.text.starts_with("-p"))?;
            Some(literals::at(text, flag.start + 2)).filter(is_password)
        }
        SecretPosition::AfterUser(separator) => {
            let argument = arguments.iter().find(|argument| argument.text != "-u")?;
            let (user, password) = argument.text.split_once(separator)?;
            if password.is_empty() && values::is_token_like(user) && user.len() >= 16 {
                return Some(argument.start..argument.start + user.len());
            }
            let password = match separator {
                '/' => password
                    .rsplit_once('@')
                    .map_or(password, |(password, _)| password),
                _ => password,
            };
            let is_file = values::is_identifier(password) && user.ends_with(char::is_numeric);
            let is_group = is_file
                || password == user
                || password.parse::<u16>().is_ok()
                || password.starts_with('/');
            let start = argument.start + user.len() + 1;
            let is_secret =
                !is_group && !user.contains('$') && values::is_secret(NameKind::Password, password);
            return is_secret.then_some(start..start + password.len());
        }
        SecretPosition::Argument(skipped) => arguments
            .into_iter()
            .filter(|argument| !argument.text.starts_with('-'))
            .skip(skipped)
            .take(4)
            .find(|value| is_password_like(value.text) && !values::is_identifier(value.text)),
        SecretPosition::Pipe => return piped(text, start, arguments),
    }?;
    Some(value.span(text))
}

/// `echo value | sudo -S`.
fn piped(text: &str, start: usize, arguments: Vec<Literal>) -> Option<Range<usize>> {
    let (_, reader) = line_after(text, start, MAX_COMMAND_BYTES).split_once("| ")?;
    if !SECRET_READERS.iter().any(|name| reader.contains(name)) {
        return None;
    }
    let value = arguments
        .into_iter()
        .rfind(|argument| !argument.text.starts_with('-'))?;
    let user = match value.text.split_once(':') {
        Some((user, _)) if reader.contains("chpasswd") => user.len() + 1,
        _ => 0,
    };
    values::is_secret(NameKind::Password, &value.text[user..])
        .then(|| value.start + user..value.span(text).end)
}

/// At most `count` arguments of the command, which may continue on the next line after a backslash.
fn arguments(text: &str, start: usize, count: usize) -> Vec<Literal<'_>> {
    let mut arguments = Vec::new();
    let mut at = start;
    while at < start + MAX_COMMAND_BYTES
        && arguments.len() < count
        && let Some(char) = text[at..].chars().next()
        && !matches!(char, '\n' | '|' | ';' | '&' | '`')
    {
        if text[at..].starts_with("\\\n") {
            at += 2;
            continue;
        }
        let argument = literals::at(text, at);
        at = argument.next.max(at + char.len_utf8());
        if !argument.text.is_empty() {
            arguments.push(argument);
        }
    }
    arguments
}

/// `new Acme("…")` with a random string. A service's client is made from its key.
fn in_constructor(text: &str, name: &Range<usize>) -> Option<Range<usize>> {
    let value = literals::quoted(text, name.end + 1)?;
    let is_key = text[..name.start].ends_with("new ")
        && !names::names_public_value(window(&text[name.clone()], 0, 64))
        && value.text.len() >= 24
        && is_random(value.text)
        && !values::is_public_id(value.text)
        && !values::is_location(value.text);
    is_key.then(|| value.span(text))
}

/// Functions that take a password or a key without naming it.
fn takes_credentials(function: &str) -> bool {
    #[rustfmt::skip]
    const LAST_WORDS: &[&str] = &[
        "auth", "authenticate", "authentication", "begin", "bind", "client", "connect", "connection", "credential",
        "credentials", "decode", "encode", "fernet", "hmac", "login", "pdo", "mysqli", "sequelize", "sign", "verify",
    ];
    let last_word = names::parts(window(function, 0, 64)).last();
    last_word.is_some_and(|word| is_listed(LAST_WORDS, word))
}

/// A string argument that looks like a password and is not the first argument, or a random one given to a client.
fn in_call(text: &str, start: usize) -> Option<Range<usize>> {
    let end = start + window(text, start, MAX_COMMAND_BYTES).len();
    let mut is_first = true;
    let mut at = start;
    while at < end {
        if let Some(value) = literals::quoted(text, at) {
            let is_named = text[..at].trim_end_matches(' ').ends_with(['=', ':']);
            let is_password = values::is_strong_password(value.text)
                || values::is_token_like(value.text) && !value.text.contains([':', '=', '{', '\\']);
            if !is_named && !is_first && is_password && !values::is_location(value.text) {
                return Some(value.span(text));
            }
            let takes_key = ["Fernet", "Client", "client"]
                .iter()
                .any(|name| text[..start].ends_with(name));
            if !is_named && takes_key && is_random(value.text) {
                return Some(value.span(text));
            }
            at = value.next;
            continue;
        }
        let char = text[at..].chars().next()?;
        match char {
            ')' | ';' => return None,
            // An inner call is read by itself.
            '(' if at > start + 3 && takes_credentials(line_before(text, at, 24)) => return None,
            ',' => is_first = false,
            _ => {}
        }
        at += char.len_utf8();
    }
    None
}

/// Every value under `data:` or `stringData:` in a Kubernetes secret.
fn kubernetes_data(text: &str, start: usize) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let mut data_indent = None;
    let mut at = start;
    for line in window(text, start, 16 << 10).split_inclusive('\n') {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if content.starts_with("---") || content.contains("kind: Secret") {
            break;
        }
        if matches!(content.trim_end(), "data:" | "stringData:") {
            data_indent = Some(indent);
        } else if data_indent.is_some_and(|data| indent <= data) {
            data_indent = None;
        } else if data_indent.is_some()
            && let Some(colon) = line.find(": ")
        {
            let value = literals::at(text, at + colon + 2);
            if value.text.len() >= 4 && !values::is_placeholder(value.text) {
                secrets.push(value.span(text));
            }
        }
        at += line.len();
    }
    secrets
}
