//! What keyword search knows of English: function words and inflection.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// How many stems a thread keeps. The stemmer takes longer than all else that is done to a word.
const KNOWN_STEMS: usize = 4_096;

#[rustfmt::skip]
static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| HashSet::from([
    "a", "about", "above", "after", "again", "against", "all", "also", "am", "an", "and", "any", "are", "arent", "as",
    "at", "be", "because", "been", "before", "being", "below", "between", "both", "but", "by", "can", "cannot",
    "cant", "could", "couldnt", "did", "didnt", "do", "does", "doesnt", "doing", "dont", "down", "during", "each",
    "few", "for", "from", "further", "had", "hadnt", "has", "hasnt", "have", "havent", "having", "he", "her", "here",
    "hers", "herself", "him", "himself", "his", "how", "i", "if", "im", "in", "into", "is", "isnt", "it", "its",
    "itself", "ive", "just", "me", "might", "more", "most", "must", "my", "myself", "no", "nor", "not", "of", "off",
    "on", "once", "only", "onto", "or", "other", "our", "ours", "ourselves", "out", "over", "own", "same", "shall",
    "she", "should", "shouldnt", "so", "some", "such", "than", "that", "thats", "the", "their", "theirs", "them",
    "themselves", "then", "there", "these", "they", "theyre", "this", "those", "through", "to", "too", "under",
    "until", "up", "upon", "us", "very", "was", "wasnt", "we", "were", "werent", "what", "whats", "when", "where",
    "whether", "which", "while", "who", "whom", "whose", "why", "will", "with", "wont", "would", "wouldnt", "you",
    "your", "youre", "yours", "yourself", "yourselves", "youve",
]));

/// Forms that no stemmer can trace, sorted, each with its base. Those that are often another word ("rose") are left out.
#[rustfmt::skip]
const IRREGULAR: &[(&str, &str)] = &[
    ("analyses", "analysis"), ("arisen", "arise"), ("arose", "arise"), ("ate", "eat"), ("awoke", "awake"),
    ("awoken", "awake"), ("beaten", "beat"), ("became", "become"), ("began", "begin"), ("begun", "begin"),
    ("bent", "bend"), ("bitten", "bite"), ("bled", "bleed"), ("blew", "blow"), ("blown", "blow"), ("bought", "buy"),
    ("bred", "breed"), ("broke", "break"), ("broken", "break"), ("brought", "bring"), ("built", "build"),
    ("burnt", "burn"), ("buses", "bus"), ("cacti", "cactus"), ("calves", "calf"), ("came", "come"),
    ("caught", "catch"), ("children", "child"), ("chose", "choose"), ("chosen", "choose"), ("clung", "cling"),
    ("crept", "creep"), ("crises", "crisis"), ("criteria", "criterion"), ("dealt", "deal"), ("drank", "drink"),
    ("drawn", "draw"), ("dreamt", "dream"), ("drew", "draw"), ("driven", "drive"), ("drove", "drive"),
    ("drunk", "drink"), ("dug", "dig"), ("eaten", "eat"), ("fallen", "fall"), ("fed", "feed"), ("feet", "foot"),
    ("fell", "fall"), ("felt", "feel"), ("fled", "flee"), ("flew", "fly"), ("flown", "fly"), ("forbade", "forbid"),
    ("forbidden", "forbid"), ("forgave", "forgive"), ("forgiven", "forgive"), ("forgot", "forget"),
    ("forgotten", "forget"), ("fought", "fight"), ("found", "find"), ("froze", "freeze"), ("frozen", "freeze"),
    ("fungi", "fungus"), ("gave", "give"), ("geese", "goose"), ("given", "give"), ("goes", "go"), ("gone", "go"),
    ("got", "get"), ("gotten", "get"), ("grandchildren", "grandchild"), ("grew", "grow"), ("grown", "grow"),
    ("halves", "half"), ("heard", "hear"), ("held", "hold"), ("hid", "hide"), ("hidden", "hide"), ("hung", "hang"),
    ("indices", "index"), ("kept", "keep"), ("knelt", "kneel"), ("knew", "know"), ("knives", "knife"),
    ("known", "know"), ("laid", "lay"), ("leapt", "leap"), ("learnt", "learn"), ("led", "lead"), ("left", "leave"),
    ("lent", "lend"), ("lit", "light"), ("loaves", "loaf"), ("lost", "lose"), ("made", "make"),
    ("matrices", "matrix"), ("meant", "mean"), ("men", "man"), ("met", "meet"), ("mice", "mouse"),
    ("mistaken", "mistake"), ("mistook", "mistake"), ("overcame", "overcome"), ("paid", "pay"), ("quizzes", "quiz"),
    ("ran", "run"), ("rang", "ring"), ("rebuilt", "rebuild"), ("rewritten", "rewrite"), ("rewrote", "rewrite"),
    ("ridden", "ride"), ("risen", "rise"), ("rode", "ride"), ("rung", "ring"), ("said", "say"), ("sang", "sing"),
    ("sank", "sink"), ("sat", "sit"), ("saw", "see"), ("scarves", "scarf"), ("seen", "see"), ("sent", "send"),
    ("sewn", "sew"), ("shaken", "shake"), ("shelves", "shelf"), ("shone", "shine"), ("shook", "shake"),
    ("shot", "shoot"), ("shown", "show"), ("shrank", "shrink"), ("shrunk", "shrink"), ("slept", "sleep"),
    ("slid", "slide"), ("sold", "sell"), ("sought", "seek"), ("spent", "spend"), ("spilt", "spill"),
    ("spoke", "speak"), ("spoken", "speak"), ("spun", "spin"), ("stole", "steal"), ("stolen", "steal"),
    ("stood", "stand"), ("struck", "strike"), ("stuck", "stick"), ("stung", "sting"), ("sung", "sing"),
    ("sunk", "sink"), ("swam", "swim"), ("swept", "sweep"), ("swore", "swear"), ("sworn", "swear"), ("swum", "swim"),
    ("swung", "swing"), ("taken", "take"), ("taught", "teach"), ("teeth", "tooth"), ("thieves", "thief"),
    ("thought", "think"), ("thoughts", "think"), ("threw", "throw"), ("thrown", "throw"), ("told", "tell"),
    ("took", "take"), ("tore", "tear"), ("torn", "tear"), ("undergone", "undergo"), ("understood", "understand"),
    ("underwent", "undergo"), ("vertices", "vertex"), ("went", "go"), ("wept", "weep"), ("withdrawn", "withdraw"),
    ("withdrew", "withdraw"), ("wives", "wife"), ("woke", "wake"), ("woken", "wake"), ("wolves", "wolf"),
    ("women", "woman"), ("won", "win"), ("wore", "wear"), ("worn", "wear"), ("wove", "weave"), ("woven", "weave"),
    ("written", "write"), ("wrote", "write"),
];

/// Whether a word in lower case is a function word, or a contraction of one.
pub fn is_stop_word(word: &str) -> bool {
    match word.split_once(['\'', '’']) {
        Some((_, "t")) | Some(("let", "s")) => true,
        Some((head, tail)) => is_clitic(tail) && STOP_WORDS.contains(head),
        None => STOP_WORDS.contains(word),
    }
}

/// Whether this, after an apostrophe, is a possessive or a shortened verb.
pub(super) fn is_clitic(tail: &str) -> bool {
    matches!(tail, "s" | "d" | "m" | "ll" | "re" | "ve")
}

/// The stem of a word in lower case. Anything but plain Latin letters is left as it is.
pub(super) fn stem(word: String) -> String {
    if word.len() > 64 || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word;
    }
    thread_local! {
        static KNOWN: RefCell<HashMap<String, String>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        if known.len() == KNOWN_STEMS {
            known.clear();
        }
        known
            .entry(word)
            .or_insert_with_key(|word| find_stem(word))
            .clone()
    })
}

fn find_stem(word: &str) -> String {
    let base = IRREGULAR
        .binary_search_by_key(&word, |pair| pair.0)
        .map_or(word, |at| IRREGULAR[at].1);
    Stemmer::create(Algorithm::English).stem(base).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_irregular_forms_are_sorted() {
        assert!(IRREGULAR.is_sorted());
    }

    #[test]
    fn only_function_words_are_stop_words() {
        for word in ["the", "don't", "i’m", "we'll"] {
            assert!(is_stop_word(word), "{word}");
        }
        for word in [
            "fire", "bill", "system", "move", "call", "name", "may", "dana's",
        ] {
            assert!(!is_stop_word(word), "{word}");
        }
    }
}
