//! A query, taken apart: whom and what days it names, and the keywords that are left.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use heirloom_language::query_cues::{self, Cues};
use heirloom_language::text::{self, DateMention, Term, day_number};
use heirloom_language::traits::pairs;
use jiff::ToSpan;

use super::language::QueryLanguage;
use crate::store::SpaceDb;
use crate::{Result, Time};

/// Of a longer query only the two ends are read, which is where a pasted text has its question.
const END_BYTES: usize = 1_500;
const MOST_KEYWORDS: usize = 96;
/// Other forms are looked up for so many keywords, with one query each.
const MOST_INFLECTED: usize = 24;
const MOST_DATES: usize = 4;
/// What a word counts for if it only frames the question.
const FRAMING_EMPHASIS: f32 = 0.3;
/// Speakers that are called by their role are not named by a query that uses the word.
const ROLES: &[&str] = &[
    "agent",
    "ai",
    "assistant",
    "bot",
    "human",
    "system",
    "tool",
    "user",
    "助手",
    "用户",
];

pub(super) struct Query {
    pub text: String,
    /// The text as the speakers that it names would put it, with "I" for their names.
    pub nameless: String,
    /// In the order that they are named.
    pub speakers: Vec<Speaker>,
    pub keywords: Vec<Keyword>,
    /// The hash of each two keywords that follow each other, and their places in `keywords`.
    pub pairs: Vec<(u16, usize, usize)>,
    pub dates: Vec<NamedDays>,
    pub cues: Cues,
    /// Whether it is in another language than English.
    pub is_foreign: bool,
    has_only_stop_words: bool,
}

pub(super) struct Speaker {
    pub name: String,
    /// The term by which the query names them.
    pub term: String,
    spans: Vec<Range<usize>>,
}

pub(super) struct Keyword {
    pub term: String,
    /// The space's terms for other forms of the word, in a language other than English.
    pub other_forms: BTreeSet<String>,
    /// From 0 to 1.
    pub emphasis: f32,
    pub spelling: Spelling,
    span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Spelling {
    Word,
    /// With a capital, inside a sentence.
    Name,
    /// As no ordinary word is: a path, a version, a ticket, a name in code.
    Identifier,
    /// Two characters of a script without spaces.
    CharacterPair,
}

pub(super) struct NamedDays(DateMention);

impl Query {
    pub fn read(db: SpaceDb<'_>, query: &str, now: Time) -> Result<Self> {
        let text = ends(&text::wrapper::clean(query));
        let terms = text::terms(&text);
        let names = db.speakers_with(
            &terms
                .iter()
                .map(|term| term.text.as_str())
                .collect::<Vec<_>>(),
        )?;
        let speakers = named_speakers(&text, &terms, names);
        let name_spans: Vec<Range<usize>> = speakers
            .iter()
            .flat_map(|speaker| speaker.spans.clone())
            .collect();
        let mut topic = terms.clone();
        topic.retain(|term| !overlaps(&name_spans, &term.span));
        let is_only_names = topic.is_empty();
        let mut topic = if is_only_names { terms } else { topic };
        let language = QueryLanguage::read(db, &text)?;
        let is_stop_word = |term: &Term| {
            language.is_stop_word(&text[term.span.clone()])
                && spelling(&text, term.span.clone()) == Spelling::Word
        };
        let has_only_stop_words = topic.iter().all(is_stop_word);
        if !has_only_stop_words {
            topic.retain(|term| !is_stop_word(term));
        }
        let dates: Vec<DateMention> = text::dates(&text, now)
            .into_iter()
            .take(MOST_DATES)
            .collect();
        let mut keywords = keywords(&text, &topic);
        for (index, keyword) in keywords.iter_mut().enumerate() {
            if keyword.spelling == Spelling::Name && language.capitalises_nouns() {
                keyword.spelling = Spelling::Word;
            }
            if keyword.spelling != Spelling::Identifier && index < MOST_INFLECTED {
                keyword.other_forms = language.forms_of(db, &text[keyword.span.clone()])?;
                keyword.other_forms.remove(&keyword.term);
            }
        }
        let place = |term: &Term| {
            keywords
                .iter()
                .position(|keyword| keyword.term == term.text)
        };
        let pairs: BTreeSet<_> = pairs(&topic)
            .filter_map(|(hash, a, b)| Some((hash, place(a)?, place(b)?)))
            .collect();
        Ok(Self {
            nameless: if is_only_names {
                text.clone()
            } else {
                in_first_person(&text, name_spans)
            },
            cues: Cues::of(&text),
            is_foreign: language.is_foreign,
            has_only_stop_words,
            pairs: pairs.into_iter().collect(),
            dates: dates.into_iter().map(NamedDays).collect(),
            keywords,
            speakers,
            text,
        })
    }

    /// Whether it is about nothing, as "ok, go ahead" is.
    pub fn is_filler(&self) -> bool {
        let names_nothing = self.speakers.is_empty() && self.dates.is_empty();
        let mut terms = self.keywords.iter().map(|keyword| &keyword.term);
        let says_nothing =
            self.has_only_stop_words || terms.all(|term| query_cues::is_filler(term));
        names_nothing && !self.asks() && says_nothing
    }

    pub fn asks(&self) -> bool {
        self.text.contains(['?', '？'])
    }
}

impl NamedDays {
    /// The days, in the numbers of `day_number`. A date without a year is taken in the year nearest to `day`.
    pub fn near(&self, day: i32) -> RangeInclusive<i32> {
        let DateMention {
            first,
            last,
            relative,
            year_stated,
            ..
        } = self.0;
        let middle = day_number(first).midpoint(day_number(last));
        let years = if relative || year_stated {
            0
        } else {
            (f64::from(day - middle) / 365.25).round() as i32
        };
        let moved = |date: jiff::civil::Date| {
            day_number(date.saturating_add(years.clamp(-9_999, 9_999).years()))
        };
        moved(first)..=moved(last)
    }
}

/// Whether a text names someone who speaks in the space.
pub(crate) fn names_a_speaker(db: SpaceDb<'_>, text: &str) -> Result<bool> {
    let text = ends(text);
    let terms = text::terms(&text);
    let words: Vec<&str> = terms.iter().map(|term| term.text.as_str()).collect();
    Ok(!named_speakers(&text, &terms, db.speakers_with(&words)?).is_empty())
}

fn ends(query: &str) -> String {
    if query.len() <= 2 * END_BYTES {
        return query.to_owned();
    }
    let (head, tail) = (
        query.floor_char_boundary(END_BYTES),
        query.ceil_char_boundary(query.len() - END_BYTES),
    );
    format!("{}\n{}", &query[..head], &query[tail..])
}

fn overlaps(spans: &[Range<usize>], span: &Range<usize>) -> bool {
    spans
        .iter()
        .any(|other| other.start < span.end && span.start < other.end)
}

fn keywords(text: &str, terms: &[Term]) -> Vec<Keyword> {
    let framing = query_cues::framing_spans(text);
    let mut keywords = Vec::<Keyword>::new();
    // From both ends inwards, so that the limit cuts the middle.
    for term in terms
        .iter()
        .zip(terms.iter().rev())
        .flat_map(|(early, late)| [early, late])
    {
        if keywords.len() < MOST_KEYWORDS
            && keywords.iter().all(|keyword| keyword.term != term.text)
        {
            // Japanese writes its particles and endings in hiragana, and few other words.
            let is_grammar = term.text.chars().all(|char| matches!(char, 'ぁ'..='ゖ'));
            let is_framing =
                query_cues::is_framing(&term.text) || overlaps(&framing, &term.span) || is_grammar;
            keywords.push(Keyword {
                term: term.text.clone(),
                other_forms: BTreeSet::new(),
                span: term.span.clone(),
                emphasis: if is_framing { FRAMING_EMPHASIS } else { 1.0 },
                spelling: spelling(text, term.span.clone()),
            });
        }
    }
    keywords
}

fn spelling(text: &str, span: Range<usize>) -> Spelling {
    let (before, word) = (&text[..span.start], &text[span]);
    let is_inside = before
        .strip_suffix(' ')
        .is_some_and(|before| before.ends_with(char::is_lowercase));
    match word {
        _ if is_identifier(word) => Spelling::Identifier,
        _ if is_inside && word.len() > 2 && word.starts_with(char::is_uppercase) => Spelling::Name,
        _ if word.chars().filter(|&c| text::is_dense(c)).count() == 2 => Spelling::CharacterPair,
        _ => Spelling::Word,
    }
}

fn is_identifier(spelling: &str) -> bool {
    let has = |test: fn(&u8) -> bool| spelling.as_bytes().iter().any(test);
    let has_hump = spelling
        .as_bytes()
        .windows(2)
        .any(|two| two[0].is_ascii_lowercase() && two[1].is_ascii_uppercase());
    let is_code = has(u8::is_ascii_digit) && (has(u8::is_ascii_uppercase) || spelling.len() >= 7);
    spelling.len() >= 5 && (has_hump || is_code || spelling.contains(['_', '/', '.', '@', ':']))
}

/// Of speakers who share a word of their names, those with the most words in the query are meant.
fn named_speakers(text: &str, terms: &[Term], names: BTreeSet<String>) -> Vec<Speaker> {
    let names = names
        .into_iter()
        .filter(|name| !ROLES.contains(&name.to_lowercase().as_str()));
    let found: Vec<Speaker> = names
        .filter_map(|name| mentions(text, terms, name))
        .collect();
    let length = |speaker: &Speaker| speaker.spans.iter().map(Range::len).sum::<usize>();
    let is_outdone = |speaker: &Speaker| {
        found.iter().any(|other| {
            length(other) > length(speaker)
                && speaker
                    .spans
                    .iter()
                    .all(|span| overlaps(&other.spans, span))
        })
    };
    let meant: Vec<bool> = found.iter().map(|speaker| !is_outdone(speaker)).collect();
    let mut speakers: Vec<Speaker> = found
        .into_iter()
        .zip(meant)
        .filter_map(|(s, meant)| meant.then_some(s))
        .collect();
    speakers.sort_by_key(|speaker| speaker.spans[0].start);
    speakers
}

fn mentions(text: &str, terms: &[Term], name: String) -> Option<Speaker> {
    let spans: Vec<Range<usize>> = if name.chars().all(text::is_dense) {
        // The whole name, or the given name that follows a family name of one character.
        let given = name
            .char_indices()
            .nth(1)
            .map(|(at, _)| &name[at..])
            .filter(|given| given.chars().count() > 1);
        let spelling = match given {
            Some(given) if !text.contains(&name) => given,
            _ => &name,
        };
        text.match_indices(spelling)
            .map(|(at, found)| at..at + found.len())
            .collect()
    } else {
        let parts: Vec<String> = text::terms(&name)
            .iter()
            .map(|part| name[part.span.clone()].to_lowercase())
            .collect();
        // Someone who capitalises names does not mean Mark by "mark".
        let minds_case =
            name.starts_with(char::is_uppercase) && text.starts_with(char::is_uppercase);
        let is_name = |word: &str| {
            let word = word.split(['\'', '’']).next().unwrap_or(word);
            word.len() > 1
                && parts.contains(&word.to_lowercase())
                && !(minds_case && word.starts_with(char::is_lowercase))
        };
        terms
            .iter()
            .map(|term| term.span.clone())
            .filter(|span| is_name(&text[span.clone()]))
            .collect()
    };
    let first = spans.first()?;
    let inside = terms
        .iter()
        .filter(|term| first.start <= term.span.start && term.span.end <= first.end);
    let term = inside.max_by_key(|term| term.span.len())?.text.clone();
    Some(Speaker { name, term, spans })
}

fn in_first_person(text: &str, mut names: Vec<Range<usize>>) -> String {
    names.sort_by_key(|span| span.start);
    let (mut nameless, mut from) = (String::new(), 0);
    for (index, span) in names.iter().enumerate() {
        if span.start < from {
            continue;
        }
        nameless += &text[from..span.start];
        from = span.end;
        let goes_on = names
            .get(index + 1)
            .is_some_and(|next| text.get(span.end..next.start) == Some(" "));
        if goes_on {
            from += 1;
        } else if let Some(clitic) = ["'s", "’s"]
            .iter()
            .find(|clitic| text[from..].starts_with(**clitic))
        {
            from += clitic.len();
            nameless += "my";
        } else {
            nameless += if text[span.clone()].starts_with(text::is_dense) {
                "我"
            } else {
                "I"
            };
        }
    }
    nameless + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Vec<String>, String) {
        let names = ["Ines Roig", "Ines Vale", "Mark", "User", "王小雨"]
            .map(String::from)
            .into();
        let speakers = named_speakers(text, &text::terms(text), names);
        let nameless = in_first_person(
            text,
            speakers
                .iter()
                .flat_map(|speaker| speaker.spans.clone())
                .collect(),
        );
        (
            speakers.into_iter().map(|speaker| speaker.name).collect(),
            nameless,
        )
    }

    #[test]
    fn named_speakers_become_the_first_person() {
        assert_eq!(
            read("Where is Ines Vale's boat?"),
            (vec!["Ines Vale".into()], "Where is my boat?".into())
        );
        assert_eq!(
            read("did mark call ines").0,
            ["Mark", "Ines Roig", "Ines Vale"]
        );
        assert_eq!(
            read("小雨住在哪里"),
            (vec!["王小雨".into()], "我住在哪里".into())
        );
    }

    #[test]
    fn ordinary_words_name_nobody() {
        assert!(
            read("Please mark the User table, it is marked 小心")
                .0
                .is_empty()
        );
    }
}
