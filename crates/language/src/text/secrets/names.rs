//! Words and identifiers that name a secret.

use std::borrow::Cow;
use std::ops::Range;

use super::{is_listed, is_unspaced, is_word_char, line_before, window};

/// Longer identifiers are not names.
const MAX_NAME_BYTES: usize = 96;

/// What a name says about its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NameKind {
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

impl NameKind {
    pub fn is_password(self) -> bool {
        matches!(
            self,
            Self::Password | Self::Passphrase | Self::MaybePassword
        )
    }
}

pub(super) struct SecretName {
    pub span: Range<usize>,
    pub kind: NameKind,
}

/// Names of several words, by their first word.
#[rustfmt::skip]
const PHRASES: &[(&str, &str, NameKind)] = &[
    ("mot", " de passe", NameKind::Password), ("palavra", " passe", NameKind::Password), ("kata", " sandi", NameKind::Password),
    ("parola", " d'ordine", NameKind::Password), ("mật", " khẩu", NameKind::Password), ("mat", " khau", NameKind::Password),
    ("kata", " laluan", NameKind::Password), ("كلمة", " المرور", NameKind::Password), ("كلمة", " السر", NameKind::Password),
    ("رمز", " عبور", NameKind::Password), ("pass", " phrase", NameKind::Passphrase), ("seed", " phrase", NameKind::Passphrase),
    ("recovery", " phrase", NameKind::Passphrase), ("seed", " words", NameKind::Passphrase),
    ("κωδικός", " πρόσβασης", NameKind::Password), ("log", " in", NameKind::MaybePassword), ("sign", " in", NameKind::MaybePassword),
    ("identified", " by", NameKind::Password), ("pin", " code", NameKind::Pin), ("pin", " number", NameKind::Pin),
];

/// Names in scripts where a word is not set off by spaces.
#[rustfmt::skip]
const UNSPACED: &[(&str, NameKind)] = &[
    ("密码", NameKind::Password), ("密碼", NameKind::Password), ("口令", NameKind::Password), ("パスワード", NameKind::Password),
    ("비밀번호", NameKind::Password), ("패스워드", NameKind::Password), ("비번", NameKind::Password), ("암호", NameKind::MaybePassword),
    ("รหัสผ่าน", NameKind::Password), ("助记词", NameKind::Passphrase), ("パスフレーズ", NameKind::Passphrase),
    ("密钥", NameKind::Token), ("秘钥", NameKind::Token), ("私钥", NameKind::Token), ("密鑰", NameKind::Token), ("金鑰", NameKind::Token),
    ("令牌", NameKind::Token), ("凭证", NameKind::Token), ("授权码", NameKind::Token), ("トークン", NameKind::Token),
    ("秘密鍵", NameKind::Token), ("シークレット", NameKind::Token), ("토큰", NameKind::Token), ("시크릿", NameKind::Token),
    ("キー", NameKind::MaybeKey), ("키", NameKind::MaybeKey), ("暗証番号", NameKind::Pin), ("验证码", NameKind::Pin),
];

/// Endings of words that are written together, as in `PGPASSWORD` and `Datenbankpasswort`.
#[rustfmt::skip]
const ENDINGS: &[(&str, NameKind)] = &[
    ("password", NameKind::Password), ("passwd", NameKind::Password), ("passwort", NameKind::Password),
    ("kennwort", NameKind::Password), ("wachtwoord", NameKind::Password), ("lösenord", NameKind::Password),
    ("passphrase", NameKind::Passphrase), ("apikey", NameKind::Credential), ("accesskey", NameKind::Credential),
    ("secretkey", NameKind::Credential), ("privatekey", NameKind::Credential), ("authkey", NameKind::Credential),
    ("authtoken", NameKind::Credential), ("secret", NameKind::Token), ("token", NameKind::Token), ("schlüssel", NameKind::MaybeKey),
];

/// Before "key", "token" or "secret", these make the name of a credential.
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

/// Before "pass", these show that it does not mean a password.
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
pub(super) fn names_public_value(identifier: &str) -> bool {
    parts(identifier).any(|part| is_attribute(part) || is_listed(PUBLIC_QUALIFIERS, part))
}

/// The name that starts with this word.
pub(super) fn at_word(text: &str, word: Range<usize>) -> Option<SecretName> {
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
        let kind = NameKind::MaybeKey;
        return Some(SecretName { span: word, kind });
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
            return Some(SecretName { span, kind });
        }
    }
    let previous_word = || {
        let before = line_before(text, word.start, 24).strip_suffix([' ', '.'])?;
        before.rsplit(|char| !is_word_char(char)).next()
    };
    let kind = of_identifier(identifier, previous_word)?;
    Some(SecretName { span: word, kind })
}

pub(super) fn in_unspaced_script(text: &str, at: usize) -> Option<SecretName> {
    let rest = &text[at..];
    if !rest.starts_with(is_unspaced) {
        return None;
    }
    let &(name, kind) = UNSPACED.iter().find(|(name, _)| rest.starts_with(name))?;
    let span = at..at + name.len();
    Some(SecretName { span, kind })
}

/// What the key of a JSON field or the heading of a column names, going by its last word.
pub(super) fn of_field(key: &str) -> Option<NameKind> {
    if key.len() > MAX_NAME_BYTES {
        return None;
    }
    key.char_indices().find_map(|(at, char)| {
        let name = if !is_word_char(char) {
            in_unspaced_script(key, at)?
        } else if key[..at].ends_with(is_word_char) {
            return None;
        } else {
            at_word(key, at..super::run_end(key, at, is_word_char))?
        };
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
) -> Option<NameKind> {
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
            head = if is_attribute(&part) {
                None
            } else {
                head.and_then(weaken)
            };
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

fn qualify(kind: NameKind, word: &str, qualifier: &str, is_compound: bool) -> Option<NameKind> {
    match kind {
        NameKind::Pin if word == "code" => is_listed(PIN_QUALIFIERS, qualifier).then_some(kind),
        NameKind::Password if is_compound && is_listed(ACTIONS, qualifier) => {
            Some(NameKind::MaybePassword)
        }
        NameKind::MaybePassword if is_compound && matches!(word, "pwd" | "pw") => {
            Some(NameKind::Password)
        }
        NameKind::MaybePassword if word == "pass" && is_listed(OTHER_PASSES, qualifier) => None,
        NameKind::MaybePassword if word == "pass" && is_compound => Some(NameKind::Password),
        NameKind::Token | NameKind::MaybeKey if is_listed(PUBLIC_QUALIFIERS, qualifier) => None,
        NameKind::Token | NameKind::MaybeKey
            if matches!(word, "key" | "token" | "secret")
                && is_listed(CREDENTIAL_QUALIFIERS, qualifier) =>
        {
            Some(NameKind::Credential)
        }
        _ => Some(kind),
    }
}

/// The less certain kind of a name that an unknown word follows, as in `PASSWORD_REPLICA`.
fn weaken(kind: NameKind) -> Option<NameKind> {
    match kind {
        NameKind::Password | NameKind::Passphrase => Some(NameKind::MaybePassword),
        NameKind::Pin => None,
        _ => Some(NameKind::MaybeKey),
    }
}

#[rustfmt::skip]
fn of_word(lowercase: &str) -> Option<NameKind> {
    Some(match lowercase {
        "passcode" | "passw" | "pswd" | "psw" | "pword" | "psk" | "requirepass" | "masterauth" | "storepass"
        | "keypass" | "rootpw" | "bindpw" | "dbpass" | "sshpass" | "mdp" | "motdepasse" | "contraseña"
        | "contrasena" | "contrasenya" | "senha" | "hasło" | "haslo" | "hasła" | "heslo" | "geslo" | "lozinka"
        | "jelszó" | "jelszavam" | "salasana" | "salasanani" | "lösenordet" | "passord" | "passordet"
        | "adgangskode" | "adgangskoden" | "kodeord" | "şifre" | "şifrem" | "şifresi" | "sifre" | "parol"
        | "parolă" | "пароль" | "пароля" | "паролем" | "парола" | "лозинка" | "סיסמה" | "הסיסמה" | "סיסמא"
        | "पासवर्ड" | "পাসওয়ার্ড" | "گذرواژه" | "پسورد" | "الباسورد" | "nenosiri" => NameKind::Password,
        "pass" | "pwd" | "pw" | "passwords" | "passe" | "clave" | "parola" | "sandi" | "κωδικός" | "رمز"
        | "credential" | "credentials" | "creds" | "login" | "zugangsdaten" | "identifiants"
        | "credenciales" => NameKind::MaybePassword,
        "authorization" | "bearer" | "secrets" | "токен" | "секрет" | "jeton" | "secreto" | "segredo" => NameKind::Token,
        "key" | "keys" | "mnemonic" | "tokens" | "auth" | "pat" | "jwt" | "salt" | "pepper" | "sig" | "signature" | "cookie"
        | "sessionid" | "jsessionid" | "phpsessid" | "sid" | "appid" | "appkey" | "totp" | "iv" | "hmac" | "clé" | "chave"
        | "chiave" | "llave" | "sleutel" | "klucz" | "ключ" | "anahtar" | "anahtarı" | "مفتاح" => NameKind::MaybeKey,
        "pin" | "cvv" | "cvc" | "otp" | "puk" | "code" | "пин" | "geheimzahl" => NameKind::Pin,
        _ if lowercase.len() < 5 => return None,
        _ => return ENDINGS.iter().find(|(ending, _)| lowercase.ends_with(ending)).map(|pair| pair.1),
    })
}
