//! Function words, and the words that are too common to tell one statement from another.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::text;

static FUNCTION_WORDS: LazyLock<HashSet<String>> =
    LazyLock::new(|| terms_of(include_str!("function_words.txt")));
static COMMON_ENGLISH: LazyLock<HashSet<String>> =
    LazyLock::new(|| terms_of(include_str!("common_english.txt")));
/// Words that are not names even with a capital: dates, and common words of other languages, such as German nouns.
static COMMON_OTHER: LazyLock<HashSet<String>> =
    LazyLock::new(|| terms_of(include_str!("common_other.txt")));

/// Pronouns and particles. A pair of characters with one of them is not a word.
const CHINESE_PARTICLES: &str =
    "的了是在我你您他她它们这那吗呢吧啊和与也都就把被很个有不对要会每给";

const SECOND_PERSON: &[&str] = &[
    "you", "your", "du", "dein", "deine", "deinen", "deiner", "tu", "ton", "ta", "tes", "vous",
    "votre", "vos", "tú", "tus", "tienes", "eres", "usted", "tuo", "tua", "você", "seu", "sua",
    "je", "jij", "jouw", "ты", "вы", "вас", "тебя", "ваш", "ваша", "твой", "твоя", "你", "您",
];
/// Forms of "be" and "have", articles and possessives.
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "s", "re", "ve", "is", "are", "was", "were", "have", "had", "now", "still", "a", "an", "the", "my", "our",
    "ist", "war", "bist", "hast", "mein", "meine", "meinem", "meiner", "est", "était", "as", "avez", "êtes", "mon",
    "ma", "es", "era", "se", "si", "mi", "è", "é", "mio", "mia", "meu", "minha", "mijn", "мой", "моя", "моего",
    "мою", "это", "的", "有", "是",
];
#[rustfmt::skip]
const NAMING: &[&str] = &[
    "called", "named", "name", "heißt", "heisst", "namens", "appelle", "llama", "chiama", "chama", "heet", "зовут",
];
/// These extend a description, as in "ex-wife" and "dentist Dr Okoro".
#[rustfmt::skip]
const ROLES: &[&str] = &[
    "boyfriend", "girlfriend", "husband", "wife", "partner", "friend", "dr", "mr", "mrs", "ms", "freund",
    "freundin", "mann", "frau", "mari", "femme", "copain", "copine", "novio", "novia", "marido", "esposa",
];

fn terms_of(list: &str) -> HashSet<String> {
    text::terms(list)
        .into_iter()
        .map(|term| term.text)
        .collect()
}

pub(super) fn is_function_word(term: &str) -> bool {
    let is_particle =
        |char: char| CHINESE_PARTICLES.contains(char) || ('ぁ'..='ん').contains(&char);
    FUNCTION_WORDS.contains(term) || !term.is_ascii() && term.contains(is_particle)
}

/// `is_name` says that it was written with a capital inside a sentence.
pub(super) fn is_distinctive(term: &str, is_name: bool) -> bool {
    let letters = term.chars().count();
    if let Ok(number) = term.parse::<u64>() {
        return number > 100 && !(1900..2100).contains(&number);
    }
    if COMMON_OTHER.contains(term) || letters < 2 {
        return false;
    }
    // Unspaced scripts are indexed as pairs of letters. A pair is a word in Chinese, but not in Thai.
    let is_long_enough =
        letters > 2 || term.contains(|char: char| text::is_dense(char) || char.is_ascii_digit());
    is_name || is_long_enough && !COMMON_ENGLISH.contains(term) && !is_thai_pair(term)
}

fn is_thai_pair(term: &str) -> bool {
    term.starts_with(|char: char| ('\u{e00}'..='\u{eff}').contains(&char))
}

pub(super) fn is_second_person(word: &str) -> bool {
    SECOND_PERSON.contains(&word)
}

pub(super) fn is_link(word: &str) -> bool {
    LINKS.contains(&word)
}

pub(super) fn announces_name(word: &str) -> bool {
    NAMING.contains(&word)
}

pub(super) fn is_role(word: &str) -> bool {
    ROLES.contains(&word)
}
