//! Secrets that are known by their shape alone.

use std::ops::Range;

use super::values::{self, is_hex, is_random};
use super::{leading_run, run_end, window};

/// How far into a word a token may start.
const MAX_OFFSET: usize = 40;
const MIN_TOKEN_BYTES: usize = 16;
/// The identifiers of password hashes in the modular crypt format.
#[rustfmt::skip]
const HASH_SCHEMES: &[&str] = &[
    "1", "2a", "2b", "2y", "5", "6", "y", "apr1", "argon2i", "argon2id", "scrypt", "pbkdf2-sha256",
];

/// How the tokens of well-known services start, and the fewest characters that follow.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    // Model services
    ("sk-", 20), ("sk_", 32), ("hf_", 30), ("api_org_", 30), ("gsk_", 30), ("xai-", 30), ("pplx-", 30), ("r8_", 30),
    ("nvapi-", 30), ("tvly-", 20), ("m0-", 30), ("pcsk_", 30), ("lsv2_", 30), ("jina_", 30), ("csk-", 30), ("fw_", 22),
    ("ABSK", 60),
    // Source hosts and registries
    ("ghp_", 20), ("gho_", 20), ("ghu_", 20), ("ghs_", 20), ("ghr_", 20), ("github_pat_", 20), ("glpat-", 16),
    ("glcbt-", 20), ("gldt-", 20), ("glffct-", 20), ("glft-", 20), ("glimt-", 20), ("glagent-", 20), ("gloas-", 20),
    ("glptt-", 20), ("glrt-", 20), ("glsoat-", 20), ("GR1348941", 20), ("ATATT", 40), ("ATBB", 24), ("npm_", 30),
    ("pypi-", 40), ("rubygems_", 40), ("CLOJARS_", 40), ("dckr_pat_", 20), ("dckr_oat_", 20), ("AKCp", 60),
    ("sgp_", 40), ("squ_", 40), ("sqp_", 40), ("sqa_", 40), ("CCIPAT_", 30), ("bkua_", 30),
    // Clouds and databases
    ("AIza", 30), ("GOCSPX-", 20), ("ya29.", 25), ("LTAI", 16), ("AKID", 30), ("AQVN", 35), ("dop_v1_", 30),
    ("doo_v1_", 30), ("dor_v1_", 30), ("dapi", 32), ("fo1_", 40), ("fm2_", 60), ("HRKU-", 30), ("nfp_", 30),
    ("pscale_tkn_", 30), ("pscale_pw_", 30), ("pscale_oauth_", 30), ("sbp_", 30), ("sb_secret_", 20), ("npg_", 12),
    ("AVNS_", 16), ("pul-", 40), ("pnu_", 36), ("tk-us-", 40), ("tskey-", 20), ("sha256~", 40), ("ico-", 32),
    // Secret managers
    ("hvs.", 24), ("hvb.", 24), ("dp.pt.", 30), ("dp.st.", 30), ("ops_eyJ", 60), ("AGE-SECRET-KEY-", 40),
    ("heirloom_", 48),
    // Payments and shops
    ("sk_live_", 10), ("sk_test_", 10), ("sk_prod_", 10), ("rk_live_", 10), ("rk_test_", 10), ("rk_prod_", 10),
    ("whsec_", 20), ("sq0atp-", 20), ("sq0csp-", 20), ("shpat_", 30), ("shpca_", 30), ("shppa_", 30), ("shpss_", 30),
    ("shippo_live_", 30), ("shippo_test_", 30), ("EZAK", 50), ("EZTK", 50), ("FLWSECK", 30), ("duffel_", 40),
    ("access-production-", 36), ("access-sandbox-", 36),
    // Messaging, monitoring and others
    ("xoxb-", 12), ("xoxp-", 12), ("xoxa-", 12), ("xoxr-", 12), ("xoxs-", 12), ("xoxe-", 12), ("xoxc-", 12),
    ("xoxd-", 12), ("xapp-", 12), ("SG.", 30), ("xkeysib-", 40), ("EAAA", 56), ("EAAC", 90), ("EAAM", 90),
    ("glc_", 32), ("glsa_", 32), ("eyJrIjoi", 60), ("NRAK-", 24), ("NRII-", 24), ("sntrys_", 40), ("sntryu_", 40),
    ("dt0c01.", 60), ("phx_", 30), ("PMAK-", 40), ("lin_api_", 30), ("ntn_", 30), ("secret_", 40), ("figd_", 30),
    ("fio-u-", 40), ("rdme_", 40), ("tfp_", 40), ("p8e-", 32), ("pat-na1-", 30), ("pat-eu1-", 30), ("sk.eyJ", 40),
];

/// The secret that starts in this word.
pub(super) fn at_word(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    let next = text.as_bytes().get(word.end);
    if name.ends_with("-----BEGIN") {
        return private_key(text, word.end - "-----BEGIN".len());
    }
    if next == Some(&b'$') && text[..word.start].ends_with('$') {
        return password_hash(text, word);
    }
    if next == Some(&b':')
        && let Some(token) = telegram_token(text, word)
    {
        return Some(token);
    }
    if name.len() < MIN_TOKEN_BYTES && !matches!(next, Some(b'.' | b'~')) {
        return None;
    }
    if name.len() < MIN_TOKEN_BYTES && !text[word.end + 1..].starts_with(is_token_char) {
        return None;
    }
    let offsets = 0..name.len().saturating_sub(MIN_TOKEN_BYTES).min(MAX_OFFSET) + 1;
    let mut offsets = offsets.filter(|&offset| name.is_char_boundary(offset));
    offsets
        .find_map(|offset| prefixed(text, word.start + offset, offset > 0))
        .or_else(|| unprefixed(text, word))
}

fn is_token_char(char: char) -> bool {
    char.is_ascii_alphanumeric() || matches!(char, '_' | '-')
}

fn prefixed(text: &str, start: usize, is_inside_word: bool) -> Option<Range<usize>> {
    let head = window(text, start, 128);
    if head.starts_with("eyJ") {
        return web_token(text, start);
    }
    if ["AKIA", "ASIA", "ABIA", "ACCA"]
        .iter()
        .any(|prefix| head.starts_with(prefix))
    {
        let id = leading_run(head, |char| {
            char.is_ascii_uppercase() || char.is_ascii_digit()
        });
        let is_id = id.len() == 20
            && (id.starts_with("AKIA") || !values::is_mostly_words(id))
            && !text[..start].ends_with(|char: char| char.is_ascii_uppercase());
        return is_id.then_some(start..start + id.len());
    }
    let first = *head.as_bytes().first()?;
    let (prefix, _) = PREFIXES.iter().find(|&&(prefix, least)| {
        if prefix.as_bytes()[0] != first || !head.starts_with(prefix) {
            return false;
        }
        // "task-…" and base64 contain short prefixes by chance.
        let is_distinctive = prefix.len() >= 4 && prefix.ends_with(['_', '-']);
        if is_inside_word && !is_distinctive && !text[..start].ends_with(['_', '-']) {
            return false;
        }
        let is_dotted = prefix.ends_with('.');
        let end = run_end(head, prefix.len(), |char| {
            is_token_char(char) || is_dotted && char == '.'
        });
        end - prefix.len() >= least && !is_phrase(&head[prefix.len()..end])
    })?;
    Some(start..token_end(text, start + prefix.len()))
}

/// A token may have dots, and the signs of base64, between its random parts.
fn token_end(text: &str, start: usize) -> usize {
    let mut end = run_end(text, start, is_token_char);
    while text[end..].starts_with(['.', '+', '/']) {
        let part_end = run_end(text, end + 1, is_token_char);
        let part = window(&text[..part_end], end + 1, 64);
        if part_end - start > 16 && (part.len() < 8 || values::is_identifier(part)) {
            break;
        }
        end = part_end;
    }
    let padding = window(text, end, 2);
    end + run_end(padding, 0, |char| char == '=')
}

/// Words joined into a name, as in `sk-learn-pipeline-for-2-classes`, or a placeholder.
fn is_phrase(text: &str) -> bool {
    let is_blank = text.contains("xxxxxxxx") || text.contains("XXXXXXXX");
    is_blank
        || values::is_identifier(text) && text.split(['-', '_', '.']).all(|part| part.len() < 20)
}

/// Tokens that are marked in their middle or at their end, or only by their layout.
fn unprefixed(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let near = window(text, word.start, 200);
    let token = leading_run(near, |char| is_token_char(char) || ".~".contains(char));
    let token = token.trim_end_matches('.');
    let is_key = |digits: &str| digits.len() == 32 && is_hex(digits);
    let lengths: Vec<usize> = token.split('.').map(str::len).collect();
    let is_twilio = token.strip_prefix("SK").is_some_and(is_key);
    let is_mailgun = token.strip_prefix("key-").is_some_and(is_key);
    let is_mailchimp = token
        .split_once("-us")
        .is_some_and(|(key, region)| is_key(key) && region.parse::<u8>().is_ok());
    let is_azure = token.get(4..6) == Some("Q~") && (37..=40).contains(&token.len());
    let is_terraform = token.contains(".atlasv1.") && token.len() >= 60;
    let is_airtable = token.starts_with("pat") && lengths == [17, 64];
    let is_discord = token.starts_with(['M', 'N', 'O'])
        && matches!(lengths[..], [24..=28, 6, 27..=40])
        && is_random(token);
    let is_resend = token.starts_with("re_") && token.len() == 36 && is_random(token);
    let is_token = is_twilio
        || is_mailgun
        || is_mailchimp
        || is_azure
        || is_terraform
        || is_airtable
        || is_discord
        || is_resend;
    is_token.then_some(word.start..word.start + token.len())
}

/// A JSON Web Token: a header, then at least two more parts.
fn web_token(text: &str, start: usize) -> Option<Range<usize>> {
    let header = window(text, start, 2048);
    let mut end = start + run_end(header, 0, is_token_char);
    let mut parts = 1;
    while parts < 5 && text[end..].starts_with('.') && text[end + 1..].starts_with(is_token_char) {
        end = run_end(text, end + 1, is_token_char);
        parts += 1;
    }
    let has_payload = parts >= 3 || parts == 2 && text[start..end].contains(".eyJ");
    (has_payload && end - start >= 30).then_some(start..end)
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
        let line = run_end(text, end, |char| char.is_ascii_whitespace());
        let line_end = run_end(text, line, |char| {
            char.is_ascii_alphanumeric() || "+/=\\".contains(char)
        });
        if line_end - line < 16 {
            return (end > body).then_some(start..end);
        }
        end = line_end;
    }
}

/// As in `/etc/shadow` and `.htpasswd`. A weak password can be recovered from its hash.
fn password_hash(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    if !HASH_SCHEMES.contains(&&text[word.clone()]) {
        return None;
    }
    let near = window(text, word.end, 256);
    let is_hash_char = |char: char| char.is_ascii_alphanumeric() || "$./+=,".contains(char);
    let hash = leading_run(near, is_hash_char).trim_end_matches(['.', ',']);
    let has_digest = hash
        .rsplit('$')
        .next()
        .is_some_and(|digest| digest.len() >= 20);
    has_digest.then_some(word.start - 1..word.end + hash.len())
}

fn telegram_token(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let id = text[word.clone()].trim_start_matches("bot");
    let is_id = (8..=12).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_digit());
    if !is_id || !text[word.end..].starts_with(":AA") {
        return None;
    }
    let end = run_end(text, word.end + 1, is_token_char);
    (end - word.end > 30).then_some(word.end - id.len()..end)
}
