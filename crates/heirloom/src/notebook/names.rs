//! Where a concept's page goes: its category, and a file name that is safe on every system.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use crate::pages::line::key_of;
use crate::{Id, NotebookMode};

const LONGEST_NAME_CHARACTERS: usize = 48;
const MISC: &str = "misc";
pub(super) const PEOPLE: &str = "people";

#[rustfmt::skip]
const PERSONS: &[&str] = &[
    "sister", "brother", "mother", "father", "mom", "mum", "dad", "son", "daughter", "wife", "husband", "partner",
    "friend", "colleague", "boss", "manager", "married", "knows", "reports", "mentor", "neighbour", "neighbor",
    "cousin", "aunt", "uncle", "grandmother", "grandfather",
];

/// Each category with the words that suggest it, in a relation that leads to the thing or in its name.
#[rustfmt::skip]
const PERSONAL: &[(&str, &[&str])] = &[
    (PEOPLE, PERSONS),
    ("pets", &["pet", "dog", "cat", "horse", "rabbit", "parrot"]),
    ("places", &["lives", "born", "from", "located", "moved", "city", "town"]),
    ("organisations", &["works", "employer", "member", "company", "club"]),
    ("projects", &["project", "builds", "building", "maintains"]),
    ("health", &["allergic", "allergy", "takes", "diagnosed", "medicine", "clinic"]),
    ("fitness", &["trains", "runs", "gym", "marathon"]),
    ("food", &["eats", "drinks", "cooks", "food", "dish", "restaurant"]),
    ("travel", &["visited", "visits", "trip", "travels", "flight"]),
    ("home", &["house", "flat", "apartment", "rents", "kitchen"]),
    ("garden", &["grows", "garden", "plants", "allotment"]),
    ("vehicles", &["drives", "rides", "car", "bike", "boat"]),
    ("money", &["bank", "banks", "owes", "invests", "budget"]),
    ("career", &["job", "occupation", "role", "profession"]),
    ("education", &["studies", "studied", "school", "university", "course"]),
    ("languages", &["speaks", "language"]),
    ("hobbies", &["hobby", "collects", "plays"]),
    ("sports", &["supports", "sport", "team"]),
    ("music", &["listens", "band", "album", "song"]),
    ("books", &["reads", "book", "novel", "author"]),
    ("films", &["watches", "film", "movie", "series"]),
    ("games", &["game", "games"]),
    ("art", &["paints", "art", "gallery", "museum"]),
    ("technology", &["uses", "phone", "laptop", "app", "editor"]),
    ("possessions", &["owns", "bought"]),
    ("events", &["attends", "attended", "wedding", "festival", "birthday"]),
    ("goals", &["goal", "wants", "plans"]),
    ("routines", &["habit", "routine"]),
    ("ideas", &["believes", "idea"]),
    (MISC, &[]),
];

#[rustfmt::skip]
const WORK: &[(&str, &[&str])] = &[
    (PEOPLE, PERSONS),
    ("teams", &["team", "member", "squad"]),
    ("organisations", &["works", "employer", "vendor", "company"]),
    ("customers", &["customer", "client"]),
    ("projects", &["project", "builds", "maintains", "leads", "owns"]),
    ("services", &["service", "calls", "depends", "api"]),
    ("components", &["component", "module", "library", "crate", "package"]),
    ("data", &["database", "table", "schema", "stores", "queue"]),
    ("infrastructure", &["runs", "hosted", "deploys", "deployed", "cluster", "server"]),
    ("tools", &["uses", "tool", "editor"]),
    ("decisions", &["decided", "chose", "decision"]),
    ("conventions", &["convention", "style", "standard"]),
    ("processes", &["process", "review", "workflow"]),
    ("releases", &["release", "version", "milestone"]),
    ("incidents", &["incident", "outage", "bug"]),
    ("places", &["lives", "located", "office"]),
    (MISC, &[]),
];

pub(super) fn category(mode: NotebookMode, clues: &[String]) -> &'static str {
    let categories = if mode == NotebookMode::Work {
        WORK
    } else {
        PERSONAL
    };
    let words: HashSet<String> = clues
        .iter()
        .flat_map(|clue| clue.split(|char: char| !char.is_alphabetic()))
        .map(str::to_lowercase)
        .collect();
    let fits = |(name, cues): &&(&str, &[&str])| {
        words.contains(*name) || cues.iter().any(|cue| words.contains(*cue))
    };
    categories.iter().find(fits).map_or(MISC, |(name, _)| name)
}

/// Normalizes a name, so that a page's title and its file name compare equal.
pub(super) fn folded(name: &str) -> String {
    name.nfc()
        .collect::<String>()
        .to_lowercase()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join("-")
}

/// Returns an unused path, and adds it in lower case to `taken`. An invalid file name gets a suffix.
pub(super) fn free_path(category: &str, name: &str, taken: &mut HashSet<String>) -> String {
    let whole = folded(name);
    let words: Vec<&str> = whole
        .split(|char: char| !char.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words
        .join("-")
        .chars()
        .take(LONGEST_NAME_CHARACTERS)
        .collect();
    let plain = (stem == whole && !stem.is_empty() && !is_device(&stem)).then(|| stem.clone());
    let suffixed = (0_u32..).map(|attempt| {
        let suffix = key_of(Id::derive(&[name, &attempt.to_string()]));
        format!("{stem}-{}", &suffix[..6])
            .trim_start_matches('-')
            .to_owned()
    });
    let mut paths = plain
        .into_iter()
        .chain(suffixed)
        .map(|stem| format!("concepts/{category}/{stem}.md"));
    paths
        .find(|path| taken.insert(path.clone()))
        .unwrap_or_default()
}

/// Windows reserves these names, with any extension.
fn is_device(stem: &str) -> bool {
    let number = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&stem)
        || number.is_some_and(|number| {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        })
}
