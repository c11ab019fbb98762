//! The tables as one dictionary, built on first use.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{grammar, nouns, verbs};
use crate::rules::claim::{Marks, TermKind};
use crate::rules::places;

/// A word's part of speech. Most are named after a typical word, and `grammar.rs` lists the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tag {
    /// A noun, a verb, an adjective or a value.
    #[default]
    Content,
    I,
    We,
    My,
    Our,
    Me,
    You,
    /// A pronoun that refers to something said elsewhere.
    It,
    Their,
    The,
    A,
    Be,
    Have,
    Do,
    May,
    Will,
    Would,
    And,
    But,
    If,
    When,
    Because,
    Interrogative,
    Preposition,
    Interjection,
    Adverb,
    Possessive,
    Comma,
    Colon,
    /// A dash, a semicolon or a bracket.
    Break,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    Third,
    Past,
    Participle,
    Ing,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LexiconEntry {
    pub tag: Tag,
    /// Its canonical spelling, or empty if that is the word itself.
    pub canonical: &'static str,
    pub kind: TermKind,
    pub class: &'static str,
    pub marks: Marks,
    pub verb: Option<(&'static str, Form)>,
    /// Its kind and class hold only with a capital.
    pub needs_capital: bool,
    pub opens_phrase: bool,
    pub is_listed: bool,
    pub is_feeling: bool,
    pub is_vague: bool,
    /// As a unit of measure: its name and what it measures.
    pub unit: Option<(&'static str, &'static str)>,
}

type Lexicon = HashMap<std::borrow::Cow<'static, str>, LexiconEntry>;

static WORDS: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut words = Lexicon::with_capacity(3000);
    add_grammar(&mut words);
    add_verbs(&mut words);
    add_nouns(&mut words);
    words
});

pub(super) fn entry(word: &str) -> Option<&'static LexiconEntry> {
    WORDS.get(word)
}

/// Calls `set` with each word of a table, and the word that it means.
fn add(words: &mut Lexicon, table: &'static str, set: impl Fn(&mut LexiconEntry, &'static str)) {
    for group in table.split_whitespace() {
        let meaning = group.split('=').next().unwrap_or(group);
        for word in group.split('=') {
            let needs_capital = word.starts_with(char::is_uppercase);
            let key = if needs_capital {
                word.to_lowercase().into()
            } else {
                word.into()
            };
            let entry = words.entry(key).or_default();
            entry.needs_capital |= needs_capital;
            entry.is_listed |= !needs_capital;
            set(entry, meaning);
            if let Some((first, _)) = word.split_once('_') {
                words.entry(first.into()).or_default().opens_phrase = true;
            }
        }
    }
}

fn add_class(words: &mut Lexicon, table: &'static str, kind: TermKind, class: &'static str) {
    add(words, table, |entry, canonical| {
        entry.kind = kind;
        entry.class = class;
        entry.canonical = canonical;
    });
}

fn add_grammar(words: &mut Lexicon) {
    for &(tag, table) in grammar::TAGS {
        add(words, table, |entry, canonical| {
            entry.tag = tag;
            entry.canonical = canonical;
        });
    }
    for &(marks, table) in grammar::MARKS {
        add(words, table, |entry, _| {
            entry.tag = Tag::Adverb;
            entry.marks = marks;
        });
    }
    for &(measure, table) in grammar::UNITS {
        add(words, table, |entry, name| {
            entry.unit = Some((name, measure))
        });
    }
    for &(class, table) in grammar::DAYS {
        add_class(words, table, TermKind::Day, class);
    }
    for table in [grammar::NUMBERS, grammar::TENS] {
        add(words, table, |entry, _| entry.kind = TermKind::Amount);
    }
    add_class(words, grammar::MONTHS, TermKind::Day, "date");
    add_class(words, grammar::WEEKDAYS, TermKind::Day, "weekday");
    add_class(words, grammar::RATES, TermKind::Frequency, "rate");
}

fn add_verbs(words: &mut Lexicon) {
    let regular = [verbs::TALK, verbs::STEPS, verbs::REGULAR];
    for table in [verbs::REPORTING, grammar::MAKE_BELIEVE, &regular].concat() {
        add(words, table, |entry, verb| {
            entry.verb = Some((verb, Form::Plain))
        });
    }
    for forms in verbs::IRREGULAR.split_whitespace() {
        let plain = forms.split(':').next().unwrap_or(forms);
        for (word, form) in forms
            .split(':')
            .zip([Form::Plain, Form::Past, Form::Participle])
        {
            add(words, word, |entry, _| entry.verb = Some((plain, form)));
        }
    }
}

fn add_nouns(words: &mut Lexicon) {
    add(words, nouns::QUALITIES, |entry, canonical| {
        entry.kind = TermKind::Quality;
        entry.canonical = canonical;
    });
    add(words, nouns::FEELINGS, |entry, _| {
        entry.kind = TermKind::Quality;
        entry.is_feeling = true;
    });
    add(words, nouns::VAGUE, |entry, _| entry.is_vague = true);
    add(words, nouns::NOT_ADVERBS, |_, _| {});
    add(words, nouns::SPELLINGS, |entry, canonical| {
        entry.canonical = canonical
    });
    let classes = [
        (TermKind::Word, nouns::ROLES),
        (TermKind::State, nouns::STATES),
        (TermKind::Choice, nouns::CHOICES),
        (TermKind::Name, nouns::NAMES),
    ];
    for (kind, tables) in classes {
        for &(class, table) in tables {
            add_class(words, table, kind, class);
        }
    }
    for (place, level, _) in places::all() {
        add_class(words, place, TermKind::Name, level);
    }
}

/// The plain form of a verb that we know, and which form `word` is.
pub(super) fn inflected(word: &str) -> Option<(&'static str, Form)> {
    const ENDINGS: [(&str, &str, Form); 8] = [
        ("ies", "y", Form::Third),
        ("s", "", Form::Third),
        ("es", "", Form::Third),
        ("ied", "y", Form::Past),
        ("ed", "e", Form::Past),
        ("ed", "", Form::Past),
        ("ing", "e", Form::Ing),
        ("ing", "", Form::Ing),
    ];
    ENDINGS.iter().find_map(|&(ending, restored, form)| {
        let stem = word.strip_suffix(ending).filter(|stem| stem.len() > 1)?;
        let is_doubled =
            matches!(stem.as_bytes(), [.., one, other] if one == other && one.is_ascii());
        let plain = |stem: &str| {
            entry(stem)?
                .verb
                .filter(|(verb, form)| *form == Form::Plain || *verb == stem || stem == "found")
        };
        let found = if restored.is_empty() {
            plain(stem)
        } else {
            plain(&[stem, restored].concat())
        };
        let (verb, _) = match found {
            None if is_doubled => plain(&stem[..stem.len() - 1])?,
            found => found?,
        };
        Some((verb, form))
    })
}

/// A noun's singular. It need not be right, only the same for both numbers.
pub(super) fn singular(word: &str) -> Option<String> {
    let stem = word
        .strip_suffix('s')
        .filter(|stem| stem.len() > 2 && !stem.ends_with(['s', 'u', 'i']))?;
    Some(match (stem.strip_suffix("ie"), stem.strip_suffix('e')) {
        _ if entry(stem).is_some_and(|entry| entry.is_listed) => stem.into(),
        (Some(start), _) if start.len() > 1 => format!("{start}y"),
        (_, Some(start))
            if ["ss", "x", "ch", "sh", "ato"]
                .iter()
                .any(|end| start.ends_with(end)) =>
        {
            start.into()
        }
        _ => stem.into(),
    })
}
