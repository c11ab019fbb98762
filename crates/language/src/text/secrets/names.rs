//! Words and identifiers that name a secret.

use std::borrow::Cow;
use std::ops::Range;

use super::{is_listed, is_unspaced, is_word_char, line_before, window};

/// Longer identifiers are not names.
const MAX_NAME_BYTES: usize = 96;

/// What a name says about its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Anything, even a plain word.
    Password,
    /// A password, or several words.
    Passphrase,
    /// A word that often means a password, such as "pass" or "clave". The value must look like one.
    MaybePassword,
    /// A name that only a credential has, such as `client_secret`.
    Credential,
    /// "Token" or "secret", which have other meanings. The value must not be a word or an identifier.
    Token,
    /// "Key" or "session", which mostly mean something else. The value must be random.
    MaybeKey,
    /// A few digits.
    Pin,
}

impl Kind {
    pub fn is_password(self) -> bool {
        matches!(
            self,
            Self::Password | Self::Passphrase | Self::MaybePassword
        )
    }
}

pub(super) struct Name {
    pub span: Range<usize>,
    pub kind: Kind,
}

/// Names of several words, by their first word.
#[rustfmt::skip]
const PHRASES: &[(&str, &str, Kind)] = &[
    ("mot", " de passe", Kind::Password), ("palavra", " passe", Kind::Password), ("kata", " sandi", Kind::Password),
    ("parola", " d'ordine", Kind::Password), ("mật", " khẩu", Kind::Password), ("mat", " khau", Kind::Password),
    ("kata", " laluan", Kind::Password), ("كلمة", " المرور", Kind::Password), ("كلمة", " السر", Kind::Password),
    ("رمز", " عبور", Kind::Password), ("pass", " phrase", Kind::Passphrase), ("seed", " phrase", Kind::Passphrase),
    ("recovery", " phrase", Kind::Passphrase), ("seed", " words", Kind::Passphrase),
    ("κωδικός", " πρόσβασης", Kind::Password), ("log", " in", Kind::MaybePassword), ("sign", " in", Kind::MaybePassword),
    ("identified", " by", Kind::Password), ("pin", " code", Kind::Pin), ("pin", " number", Kind::Pin),
];

/// Names in scripts where a word is not set off by spaces.
#[rustfmt::skip]
const UNSPACED: &[(&str, Kind)] = &[
    ("密码", Kind::Password), ("密碼", Kind::Password), ("口令", Kind::Password), ("パスワード", Kind::Password),
    ("비밀번호", Kind::Password), ("패스워드", Kind::Password), ("비번", Kind::Password), ("암호", Kind::MaybePassword),
    ("รหัสผ่าน", Kind::Password), ("助记词", Kind::Passphrase), ("パスフレーズ", Kind::Passphrase),
    ("密钥", Kind::Token), ("秘钥", Kind::Token), ("私钥", Kind::Token), ("密鑰", Kind::Token), ("金鑰", Kind::Token),
    ("令牌", Kind::Token), ("凭证", Kind::Token), ("授权码", Kind::Token), ("トークン", Kind::Token),
    ("秘密鍵", Kind::Token), ("シークレット", Kind::Token), ("토큰", Kind::Token), ("시크릿", Kind::Token),
    ("キー", Kind::MaybeKey), ("키", Kind::MaybeKey), ("暗証番号", Kind::Pin), ("验证码", Kind::Pin),
];

/// Endings of words that are written together, as in `PGPASSWORD` and `Datenbankpasswort`.
#[rustfmt::skip]
const ENDINGS: &[(&str, Kind)] = &[
    ("password", Kind::Password), ("passwd", Kind::Password), ("passwort", Kind::Password),
    ("kennwort", Kind::Password), ("wachtwoord", Kind::Password), ("lösenord", Kind::Password),
    ("passphrase", Kind::Passphrase), ("apikey", Kind::Credential), ("accesskey", Kind::Credential),
    ("secretkey", Kind::Credential), ("privatekey", Kind::Credential), ("authkey", Kind::Credential),
    ("authtoken", Kind::Credential), ("secret", Kind::Token), ("token", Kind::Token), ("schlüssel", Kind::MaybeKey),
];

/// Before "key", "token" or "secret", these leave no doubt.
#[rustfmt::skip]
const CREDENTIAL_QUALIFIERS: &[&str] = &[
    "access", "account", "admin", "api", "app", "auth", "bearer", "bot", "client", "consumer", "cookie", "deploy",
    "encryption", "hmac", "jwt", "licence", "license", "master", "nextauth", "oauth", "private", "refresh", "secret",
    "session", "shared", "signing", "subscription", "webhook", "wifi",
];

/// Before "key", "token" or "secret", these say that it is not confidential.
#[rustfmt::skip]
const PUBLIC_QUALIFIERS: &[&str] = &[
    "bos", "cache", "composite", "continuation", "cursor", "dedup", "design", "eos", "existing", "foreign", "host",
    "idempotency", "index", "issue", "lookup", "next", "object", "pad", "page", "partition", "per", "project", "pub",
    "public", "publishable", "pull", "routing", "row", "shard", "site", "sort", "unexpected", "unique",
];

/// Before "password", these make the name of an action, a message or a switch.
#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    "allow", "ask", "change", "empty", "enter", "forgot", "forgotten", "has", "hide", "incorrect", "invalid", "is",
    "missing", "no", "require", "reset", "show", "toggle", "use", "validate", "weak", "wrong",
];

/// Before "pass", these make it no password.
#[rustfmt::skip]
const OTHER_PASSES: &[&str] = &[
    "all", "backward", "boarding", "by", "current", "did", "first", "forward", "high", "is", "last", "low", "multi",
    "must", "next", "num", "one", "proxy", "render", "season", "second", "should", "single", "test", "tests", "two",
];

/// Before "code", these make it a PIN.
#[rustfmt::skip]
const PIN_QUALIFIERS: &[&str] = &[
    "2fa", "access", "alarm", "backup", "door", "garage", "gate", "lock", "lockbox", "mfa", "recovery", "safe",
    "security", "unlock", "verification",
];

/// After a name, these still mean the secret itself.
#[rustfmt::skip]
const VARIANTS: &[&str] = &[
    "admin", "b", "backup", "base", "confirmation", "data", "default", "dev", "development", "hex", "live", "local",
    "new", "old", "plain", "prod", "production", "raw", "root", "stage", "staging", "str", "string", "test", "v",
    "value",
];

/// After a name, these mean something about the secret, or something else that looks random.
#[rustfmt::skip]
const ATTRIBUTES: &[&str] = &[
    "address", "algorithm", "arn", "authentication", "branch", "budget", "button", "checksum", "column", "commit",
    "contract", "cost", "count", "digest", "dir", "encoder", "endpoint", "env", "error", "expiration", "expires", "expiry",
    "field", "file", "fingerprint", "form", "format", "hash", "hashing", "hint", "id", "ids", "input", "label", "len",
    "length", "limit", "manager", "max", "message", "method", "min", "mode", "model", "name", "page", "path",
    "pattern", "placeholder", "policy", "prefix", "prompt", "provider", "public", "ref", "regex", "revision", "rule",
    "rules", "screen", "sha", "size", "stdin", "strength", "ticket", "timeout", "title", "ttl", "type", "uri", "url",
    "usage", "uuid", "validator", "var", "version",
];

pub(super) fn is_attribute(word: &str) -> bool {
    is_listed(ATTRIBUTES, word)
}

/// Whether a part of an identifier says that its value is an id, a checksum or the like.
pub(super) fn says_it_is_public(identifier: &str) -> bool {
    parts(identifier).any(|part| is_attribute(part) || is_listed(PUBLIC_QUALIFIERS, part))
}

/// The name that starts with this word.
pub(super) fn at_word(text: &str, word: Range<usize>) -> Option<Name> {
    let identifier = &text[word.clone()];
    if identifier.len() > MAX_NAME_BYTES {
        return None;
    }
    if identifier == "PASS"
        && !text[word.end..].starts_with(['=', '"'])
        && !text[word.end..].starts_with(" =")
    {
        // The result of a test.
        return None;
    }
    if text[..word.start].ends_with("://") && text[word.end..].starts_with(':') {
        // The user in a URL.
        return None;
    }
    let first_word = lowercase(identifier);
    if matches!(&*first_word, "session" | "session_id" | "code")
        && text[word.end..].starts_with('=')
    {
        let kind = Kind::MaybeKey;
        return Some(Name { span: word, kind });
    }
    for &(first, rest, kind) in PHRASES {
        if first != first_word {
            continue;
        }
        let end = word.end + rest.len();
        if window(text, word.end, rest.len()).to_lowercase() == rest
            && text.is_char_boundary(end)
            && !text[end..].starts_with(is_word_char)
        {
            let span = word.start..end;
            return Some(Name { span, kind });
        }
    }
    let previous_word = || {
        let before = line_before(text, word.start, 24).strip_suffix([' ', '.'])?;
        before.rsplit(|char| !is_word_char(char)).next()
    };
    let kind = of_identifier(identifier, previous_word)?;
    Some(Name { span: word, kind })
}

pub(super) fn in_unspaced_script(text: &str, at: usize) -> Option<Name> {
    let rest = &text[at..];
    if !rest.starts_with(is_unspaced) {
        return None;
    }
    let &(name, kind) = UNSPACED.iter().find(|(name, _)| rest.starts_with(name))?;
    let span = at..at + name.len();
    Some(Name { span, kind })
}

/// What the key of a JSON field or the heading of a column names, going by its last word.
pub(super) fn of_field(key: &str) -> Option<Kind> {
    if key.len() > MAX_NAME_BYTES {
        return None;
    }
    let mut starts = key.char_indices().map(|(at, _)| at);
    starts.find_map(|at| {
        let name = if key[at..].starts_with(is_word_char) {
            if key[..at].ends_with(is_word_char) {
                return None;
            }
            at_word(key, at..super::run_end(key, at, is_word_char))
        } else {
            in_unspaced_script(key, at)
        }?;
        (name.span.end == key.len()).then_some(name.kind)
    })
}

/// Whether some word of the text names a secret.
pub(super) fn occurs_in(text: &str) -> bool {
    let has_name = |part: &str| of_word(&part.to_lowercase()).is_some();
    let lowercase = text.to_lowercase();
    parts(text).any(has_name)
        || UNSPACED.iter().any(|(name, _)| text.contains(name))
        || PHRASES
            .iter()
            .any(|(first, rest, _)| lowercase.contains(&[*first, rest].concat()))
}

/// The words of an identifier, split at punctuation, digits and changes of case.
pub(super) fn parts(identifier: &str) -> impl Iterator<Item = &str> {
    let is_letter = |char: char| is_word_char(char) && !matches!(char, '_' | '-' | '0'..='9');
    let mut rest = identifier;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|char| !is_letter(char));
        let bytes = rest.as_bytes();
        let starts_word = |at: usize| {
            at > 0
                && bytes[at].is_ascii_uppercase()
                && (bytes[at - 1].is_ascii_lowercase()
                    || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        };
        let end = rest
            .char_indices()
            .find(|&(at, char)| !is_letter(char) || starts_word(at));
        let (part, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        rest = after;
        (!part.is_empty()).then_some(part)
    })
}

/// `previous_word` qualifies a name of one part, as in "API key".
fn of_identifier<'a>(
    identifier: &'a str,
    previous_word: impl Fn() -> Option<&'a str>,
) -> Option<Kind> {
    let mut head = None;
    let mut qualifier = None;
    for (index, part) in parts(identifier).enumerate() {
        let original = part;
        let part = lowercase(original);
        if let Some(kind) = of_word(&part) {
            let qualifier = qualifier.or_else(&previous_word).unwrap_or_default();
            let named = qualify(kind, &part, qualifier, index > 0);
            // In `password_key` or `secret_code` the last part decides nothing by itself.
            if named.is_some() || part != "code" {
                head = named;
            }
        } else if head.is_some() && !VARIANTS.contains(&&*part) {
            head = head.filter(|_| !is_attribute(&part)).and_then(weaken);
        }
        qualifier = Some(original);
    }
    head
}

fn lowercase(word: &str) -> Cow<'_, str> {
    if word
        .bytes()
        .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
    {
        word.into()
    } else {
        word.to_lowercase().into()
    }
}

fn qualify(kind: Kind, word: &str, qualifier: &str, is_compound: bool) -> Option<Kind> {
    match kind {
        Kind::Pin if word == "code" => is_listed(PIN_QUALIFIERS, qualifier).then_some(kind),
        Kind::Password if is_compound && is_listed(ACTIONS, qualifier) => Some(Kind::MaybePassword),
        Kind::MaybePassword if is_compound && matches!(word, "pwd" | "pw") => Some(Kind::Password),
        Kind::MaybePassword if word == "pass" && is_listed(OTHER_PASSES, qualifier) => None,
        Kind::MaybePassword if word == "pass" && is_compound => Some(Kind::Password),
        Kind::Token | Kind::MaybeKey if is_listed(PUBLIC_QUALIFIERS, qualifier) => None,
        Kind::Token | Kind::MaybeKey
            if matches!(word, "key" | "token" | "secret")
                && is_listed(CREDENTIAL_QUALIFIERS, qualifier) =>
        {
            Some(Kind::Credential)
        }
        _ => Some(kind),
    }
}

/// What is left of a name that an unknown word follows, as in `PASSWORD_REPLICA`.
fn weaken(kind: Kind) -> Option<Kind> {
    match kind {
        Kind::Password | Kind::Passphrase => Some(Kind::MaybePassword),
        Kind::Pin => None,
        _ => Some(Kind::MaybeKey),
    }
}

#[rustfmt::skip]
fn of_word(lowercase: &str) -> Option<Kind> {
    Some(match lowercase {
        "passcode" | "passw" | "pswd" | "psw" | "pword" | "psk" | "requirepass" | "masterauth" | "storepass"
        | "keypass" | "rootpw" | "bindpw" | "dbpass" | "sshpass" | "mdp" | "motdepasse" | "contraseña"
        | "contrasena" | "contrasenya" | "senha" | "hasło" | "haslo" | "hasła" | "heslo" | "geslo" | "lozinka"
        | "jelszó" | "jelszavam" | "salasana" | "salasanani" | "lösenordet" | "passord" | "passordet"
        | "adgangskode" | "adgangskoden" | "kodeord" | "şifre" | "şifrem" | "şifresi" | "sifre" | "parol"
        | "parolă" | "пароль" | "пароля" | "паролем" | "парола" | "лозинка" | "סיסמה" | "הסיסמה" | "סיסמא"
        | "पासवर्ड" | "পাসওয়ার্ড" | "گذرواژه" | "پسورد" | "الباسورد" | "nenosiri" => Kind::Password,
        "pass" | "pwd" | "pw" | "passwords" | "passe" | "clave" | "parola" | "sandi" | "κωδικός" | "رمز"
        | "credential" | "credentials" | "creds" | "login" | "zugangsdaten" | "identifiants"
        | "credenciales" => Kind::MaybePassword,
        "authorization" | "bearer" | "secrets" | "токен" | "секрет" | "jeton" | "secreto" | "segredo" => Kind::Token,
        "key" | "keys" | "mnemonic" | "tokens" | "auth" | "pat" | "jwt" | "salt" | "pepper" | "sig" | "signature" | "cookie"
        | "sessionid" | "jsessionid" | "phpsessid" | "sid" | "appid" | "appkey" | "totp" | "iv" | "hmac" | "clé" | "chave"
        | "chiave" | "llave" | "sleutel" | "klucz" | "ключ" | "anahtar" | "anahtarı" | "مفتاح" => Kind::MaybeKey,
        "pin" | "cvv" | "cvc" | "otp" | "puk" | "code" | "пин" | "geheimzahl" => Kind::Pin,
        _ if lowercase.len() < 5 => return None,
        _ => return ENDINGS.iter().find(|(ending, _)| lowercase.ends_with(ending)).map(|pair| pair.1),
    })
}
