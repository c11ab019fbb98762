//! The tables as one dictionary, built on first use.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{grammar, nouns, verbs};
use crate::rules::claim::{Kind, Marks};
use crate::rules::places;

/// A word's part of speech, as far as the parser cares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Part {
    /// A noun, a verb, an adjective or a value.
    #[default]
    Content,
    I,
    We,
    My,
    Our,
    Me,
    You,
    /// A word that points at something said elsewhere.
    Pointer,
    Their,
    The,
    A,
    Be,
    Have,
    Do,
    May,
    Will,
    Unreal,
    And,
    But,
    If,
    When,
    Because,
    Asks,
    Link,
    Aside,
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
pub(super) struct Entry {
    pub part: Part,
    /// The word that it means; empty for itself.
    pub means: &'static str,
    pub kind: Kind,
    pub sort: &'static str,
    pub marks: Marks,
    pub verb: Option<(&'static str, Form)>,
    /// Its kind and sort hold only with a capital.
    pub needs_capital: bool,
    pub opens_phrase: bool,
    pub is_listed: bool,
    pub is_feeling: bool,
    pub is_vague: bool,
    /// As a unit of measure: its name and what it measures.
    pub unit: Option<(&'static str, &'static str)>,
}

type Words = HashMap<std::borrow::Cow<'static, str>, Entry>;

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let mut words = Words::with_capacity(3000);
    add_grammar(&mut words);
    add_verbs(&mut words);
    add_nouns(&mut words);
    words
});

pub(super) fn entry(word: &str) -> Option<&'static Entry> {
    WORDS.get(word)
}

/// Calls `set` with each word of a table, and the word that it means.
fn add(words: &mut Words, table: &'static str, set: impl Fn(&mut Entry, &'static str)) {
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

fn add_class(words: &mut Words, table: &'static str, kind: Kind, sort: &'static str) {
    add(words, table, |entry, means| {
        entry.kind = kind;
        entry.sort = sort;
        entry.means = means;
    });
}

fn add_grammar(words: &mut Words) {
    for &(part, table) in grammar::PARTS {
        add(words, table, |entry, means| {
            entry.part = part;
            entry.means = means;
        });
    }
    for &(marks, table) in grammar::MARKS {
        add(words, table, |entry, _| {
            entry.part = Part::Adverb;
            entry.marks = marks;
        });
    }
    for &(measure, table) in grammar::UNITS {
        add(words, table, |entry, name| {
            entry.unit = Some((name, measure))
        });
    }
    for &(sort, table) in grammar::DAYS {
        add_class(words, table, Kind::Day, sort);
    }
    for table in [grammar::NUMBERS, grammar::TENS] {
        add(words, table, |entry, _| entry.kind = Kind::Amount);
    }
    add_class(words, grammar::MONTHS, Kind::Day, "date");
    add_class(words, grammar::WEEKDAYS, Kind::Day, "weekday");
    add_class(words, grammar::RATES, Kind::Often, "rate");
}

fn add_verbs(words: &mut Words) {
    for table in [
        verbs::TALK,
        verbs::STEPS,
        verbs::REPORTING,
        grammar::MAKE_BELIEVE,
        verbs::REGULAR,
    ] {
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

fn add_nouns(words: &mut Words) {
    add(words, nouns::QUALITIES, |entry, means| {
        entry.kind = Kind::Quality;
        entry.means = means;
    });
    add(words, nouns::FEELINGS, |entry, _| {
        entry.kind = Kind::Quality;
        entry.is_feeling = true;
    });
    add(words, nouns::VAGUE, |entry, _| entry.is_vague = true);
    add(words, nouns::NOT_ADVERBS, |_, _| {});
    add(words, nouns::SPELLINGS, |entry, means| entry.means = means);
    let classes = [
        (Kind::Word, nouns::ROLES),
        (Kind::State, nouns::STATES),
        (Kind::Choice, nouns::CHOICES),
        (Kind::Name, nouns::NAMES),
    ];
    for (kind, tables) in classes {
        tables
            .iter()
            .for_each(|&(sort, table)| add_class(words, table, kind, sort));
    }
    for (place, level, _) in places::all() {
        add_class(words, place, Kind::Name, level);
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
        found
            .or_else(|| plain(stem.get(..stem.len() - 1).filter(|_| is_doubled)?))
            .map(|(verb, _)| (verb, form))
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
