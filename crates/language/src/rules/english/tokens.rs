//! Splits an English sentence into words, and looks each one up.

use super::grammar::{CONTRACTIONS, FUSED};
use super::lexicon::{self, Entry, Form, Part};
use super::{nouns, quantities};
use crate::rules::claim::{Kind, Marks};
use crate::rules::meanings::listed;

const LONGEST_PHRASE: usize = 5;

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub start: usize,
    pub end: usize,
    /// In lower case.
    pub text: String,
    /// The normal form: singular, in its canonical spelling.
    pub word: String,
    pub entry: Entry,
    pub is_capital: bool,
    pub is_plural: bool,
    pub is_quoted: bool,
}

impl Token {
    pub fn is(&self, part: Part) -> bool {
        self.entry.part == part
    }

    pub fn is_any(&self, parts: &[Part]) -> bool {
        parts.contains(&self.entry.part)
    }

    pub fn is_kind(&self, kind: Kind) -> bool {
        self.is(Part::Content) && self.entry.kind == kind
    }

    pub fn is_time(&self) -> bool {
        self.is(Part::Content) && matches!(self.entry.kind, Kind::Clock | Kind::Day | Kind::Often)
    }

    pub fn is_auxiliary(&self) -> bool {
        self.is_any(&[
            Part::Be,
            Part::Have,
            Part::Do,
            Part::May,
            Part::Will,
            Part::Unreal,
        ])
    }

    pub fn is_determiner(&self) -> bool {
        self.is_any(&[
            Part::The,
            Part::A,
            Part::My,
            Part::Our,
            Part::Their,
            Part::Possessive,
        ])
    }

    pub fn form(&self) -> Option<Form> {
        self.entry.verb.map(|(_, form)| form)
    }

    pub fn verb(&self) -> &str {
        self.entry.verb.map_or("", |(verb, _)| verb)
    }

    /// Makes it a typed value.
    pub fn set(&mut self, word: String, kind: Kind, sort: &'static str) {
        self.word = word;
        self.entry = Entry {
            kind,
            sort,
            is_listed: true,
            ..Entry::default()
        };
    }
}

pub(super) fn tokens(sentence: &str) -> Vec<Token> {
    let mut tokens = split(sentence);
    join_phrases(&mut tokens);
    let is_shouted = tokens.len() > 2 && !sentence.chars().any(char::is_lowercase);
    let mut is_first = true;
    for token in &mut tokens {
        token.is_capital &= !is_shouted;
        look_up(token, is_first);
        is_first = token.is_any(&[Part::Colon, Part::Break]) || token.text.ends_with(':');
    }
    settle_ambiguities(&mut tokens);
    quantities::mark(&mut tokens);
    tokens
}

fn split(sentence: &str) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(sentence.len() / 4);
    let mut push = |start: usize, end: usize, text: String, is_quoted: bool| {
        let is_capital = sentence[start..end].chars().take(2).any(char::is_uppercase);
        tokens.push(Token {
            start,
            end,
            text,
            word: String::new(),
            entry: Entry::default(),
            is_capital,
            is_plural: false,
            is_quoted,
        });
    };
    let mut start = 0;
    while let Some(first) = sentence[start..].chars().next() {
        let rest = &sentence[start..];
        let quoted =
            quoted_length(rest).filter(|_| !sentence[..start].ends_with(char::is_alphanumeric));
        let length = quoted.unwrap_or_else(|| word_length(rest));
        let end = start + length.max(first.len_utf8());
        if quoted.is_some() {
            push(
                start,
                end,
                rest[..length]
                    .trim_matches(|c: char| !c.is_alphanumeric())
                    .to_lowercase(),
                true,
            );
        } else if length > 0 {
            let text = rest[..length].to_lowercase();
            let text = if text.is_ascii() {
                text
            } else {
                text.replace('’', "'")
            };
            match contraction(&text) {
                Some((head, tail)) => {
                    push(start, end, head.into(), false);
                    push(end, end, tail.into(), false);
                }
                None => push(start, end, text, false),
            }
        } else if ",:;-–—()&".contains(first) {
            push(start, end, first.into(), false);
        }
        start = end;
    }
    tokens
}

fn contraction(text: &str) -> Option<(&str, &'static str)> {
    if let Some(&(_, head, tail)) = FUSED.iter().find(|(fused, ..)| *fused == text) {
        return Some((head, tail));
    }
    text.contains('\'').then(|| {
        CONTRACTIONS
            .iter()
            .find_map(|&(ending, word)| Some((text.strip_suffix(ending)?, word)))
    })?
}

fn quoted_length(text: &str) -> Option<usize> {
    let open = text.chars().next()?;
    let close = [
        ('"', '"'),
        ('“', '”'),
        ('`', '`'),
        ('\'', '\''),
        ('‘', '’'),
        ('«', '»'),
    ]
    .iter()
    .find(|pair| pair.0 == open)?
    .1;
    let inside = &text[open.len_utf8()..];
    let closes = |(at, _): &(usize, &str)| {
        !inside[at + close.len_utf8()..].starts_with(char::is_alphanumeric)
    };
    inside
        .match_indices(close)
        .find(closes)
        .map(|(at, _)| open.len_utf8() + at + close.len_utf8())
}

/// The length of the first word. It may contain punctuation, as addresses, times and prices do.
fn word_length(text: &str) -> usize {
    let mut length = 0;
    let mut previous = ' ';
    for (at, char) in text.char_indices() {
        let next = || text[at + char.len_utf8()..].chars().next().unwrap_or(' ');
        let belongs = match char {
            _ if char.is_alphanumeric() => true,
            ',' => previous.is_ascii_digit() && next().is_ascii_digit(),
            '$' | '€' | '£' | '¥' | '%' | '°' | '+' | '#' => {
                at > 0 || next().is_alphanumeric()
            }
            '@' if at == 0 => next().is_alphanumeric(),
            '/' | '~' => next().is_alphanumeric() || "/.".contains(next()),
            '.' => next().is_alphanumeric() && previous != '.',
            '-' | ':' | '@' | '_' | '\'' | '’' | '=' => {
                at > 0 && (next().is_alphanumeric() || next() == '/')
            }
            _ => false,
        };
        if !belongs {
            break;
        }
        length = at + char.len_utf8();
        previous = char;
    }
    length
}

fn join_phrases(tokens: &mut Vec<Token>) {
    let mut phrase = String::new();
    for at in 0.. {
        let Some(first) = tokens.get(at) else { break };
        if !lexicon::entry(&first.text).is_some_and(|entry| entry.opens_phrase) {
            continue;
        }
        phrase.clone_from(&first.text);
        let mut longest = None;
        for (more, next) in tokens[at + 1..].iter().take(LONGEST_PHRASE - 1).enumerate() {
            phrase.extend(["_", &next.text]);
            if lexicon::entry(&phrase).is_some() {
                longest = Some((at + 1 + more, phrase.len()));
            }
        }
        if let Some((last, length)) = longest {
            (tokens[at].text, tokens[at].end) = (phrase[..length].into(), tokens[last].end);
            tokens.drain(at + 1..=last);
        }
    }
}

fn look_up(token: &mut Token, is_first: bool) {
    if token.is_quoted {
        let class = lexicon::entry(&token.text).filter(|entry| entry.kind == Kind::Name);
        return token.set(
            token.text.clone(),
            Kind::Name,
            class.map_or("", |entry| entry.sort),
        );
    }
    let mark = match token.text.as_str() {
        "," => Some(Part::Comma),
        ":" => Some(Part::Colon),
        ";" | "-" | "–" | "—" | "(" | ")" => Some(Part::Break),
        "'s" => Some(Part::Possessive),
        _ => None,
    };
    if let Some(part) = mark {
        token.entry.part = part;
        return;
    }
    let is_named =
        token.is_capital && !is_first && token.text != "i" && !token.text.starts_with("i_");
    let known = lexicon::entry(&token.text).filter(|entry| {
        entry.is_listed
            || entry.needs_capital && token.is_capital
            || entry.needs_capital && entry.part != Part::Content
    });
    let singular = known
        .is_none()
        .then(|| lexicon::singular(&token.text))
        .flatten();
    let of_singular = singular
        .as_deref()
        .and_then(lexicon::entry)
        .filter(|entry| entry.part == Part::Content && entry.is_listed && !entry.needs_capital);
    token.entry = known.or(of_singular).copied().unwrap_or_default();
    token.is_plural = singular.is_some() || listed("children people", &token.text);
    if token.entry.needs_capital && !is_named && (token.entry.is_listed || !token.is_capital) {
        token.entry.kind = Kind::Word;
        token.entry.sort = "";
        token.entry.means = "";
    }
    if known.is_none_or(|entry| entry.verb.is_none()) {
        token.entry.verb = lexicon::inflected(&token.text);
    }
    token.word = match token.entry.means {
        "" => singular.unwrap_or_else(|| token.text.clone()),
        means => means.to_lowercase(),
    };
    if token.word != token.text
        && let Some(entry) = lexicon::entry(&token.word)
            .filter(|entry| entry.kind == Kind::Name && !entry.needs_capital && known.is_some())
    {
        token.entry = *entry;
    }
    let is_ordinary = matches!(
        token.entry.kind,
        Kind::Word | Kind::Quality | Kind::Choice | Kind::State
    ) && token.entry.sort != "street";
    if is_named && token.entry.needs_capital && token.entry.kind == Kind::Day {
        token.entry.part = Part::Content;
    } else if is_named
        && is_ordinary
        && (token.is(Part::Content) || listed("will us", &token.text))
        && !(token.entry.kind == Kind::Choice || listed("holder kin health", token.entry.sort))
    {
        token.set(token.text.clone(), Kind::Name, "");
        token.is_plural = false;
    } else if !token.entry.is_listed && token.entry.kind == Kind::Word {
        guess(token);
    }
}

/// Guesses an unknown word's kind from its form.
fn guess(token: &mut Token) {
    let ends_like_adverb =
        token.text.ends_with("ly") && token.text.chars().all(char::is_alphabetic);
    if ends_like_adverb && (token.text.len() > 7 || token.text.len() > 4 && !token.is_capital) {
        token.entry.part = Part::Adverb;
    } else if token.text.len() > 6
        && nouns::QUALITY_ENDINGS
            .iter()
            .any(|ending| token.text.ends_with(ending))
    {
        token.entry.kind = Kind::Quality;
    } else if token.is_capital && token.entry.verb.is_none() && !token.text.ends_with("ing") {
        token.entry.kind = Kind::Name;
    }
}

/// Resolves ambiguous words from their neighbours.
fn settle_ambiguities(tokens: &mut [Token]) {
    for at in 0..tokens.len() {
        let (before, rest) = tokens.split_at_mut(at);
        let Some((token, after)) = rest.split_first_mut() else {
            break;
        };
        let (previous, next) = (before.last(), after.first());
        let follows = |parts: &[Part]| previous.is_some_and(|previous| previous.is_any(parts));
        let precedes = |parts: &[Part]| next.is_some_and(|next| next.is_any(parts));
        let is_before_verb = follows(&[Part::I, Part::We, Part::Adverb, Part::Do, Part::You])
            || previous.is_some_and(|previous| {
                previous.is_plural
                    && before
                        .iter()
                        .all(|token| !token.is_auxiliary() && !token.is(Part::I))
            });
        match token.text.as_str() {
            "'s" if follows(&[Part::Pointer, Part::Asks])
                || next.is_some_and(|next| listed("now not no_longer", &next.text))
                || precedes(&[Part::A, Part::The, Part::My, Part::Our])
                    && before.len() < 4
                    && !before.iter().any(|token| token.is(Part::I)) =>
            {
                token.text = "is".into();
                token.entry.part = Part::Be;
            }
            "cause"
                if before.iter().rev().take(2).any(Token::is_determiner)
                    && !precedes(&[Part::I, Part::We]) =>
            {
                token.entry.part = Part::Content
            }
            "like" | "own" if is_before_verb => token.entry.part = Part::Content,
            "called" | "named" | "starting"
                if before
                    .iter()
                    .rfind(|token| !token.is(Part::Adverb))
                    .is_some_and(|last| last.is_any(&[Part::I, Part::We, Part::Be])) =>
            {
                token.entry.part = Part::Content;
                token.entry.verb = lexicon::inflected(&token.text);
            }
            "too" | "so"
                if next.is_some_and(|next| {
                    next.is_kind(Kind::Quality)
                        || next.is_kind(Kind::State)
                        || listed("much many", &next.text)
                }) =>
            {
                token.entry.part = Part::Adverb;
                token.entry.marks = Marks::NONE;
            }
            "on" | "off" | "up" | "down"
                if follows(&[Part::Be, Part::Adverb])
                    && before.iter().any(|token| token.is(Part::Be))
                    && !precedes(&[
                        Part::Content,
                        Part::The,
                        Part::A,
                        Part::My,
                        Part::Our,
                        Part::Pointer,
                        Part::Their,
                    ])
                    && next.is_none_or(|next| next.text != "to")
                    && !(next.is_some_and(|next| next.text == "for")
                        && before
                            .iter()
                            .any(|token| token.is_any(&[Part::I, Part::We]))) =>
            {
                let state = match token.text.as_str() {
                    "on" => "enabled",
                    "off" => "disabled",
                    "up" => "online",
                    _ => "offline",
                };
                token.set(
                    state.into(),
                    Kind::State,
                    lexicon::entry(state).map_or("", |entry| entry.sort),
                );
            }
            "since" | "as" | "after" | "before" | "until" | "like"
                if precedes(&[Part::I, Part::We, Part::You])
                    || next.is_some_and(|next| listed("it he she they", &next.text)) =>
            {
                token.entry.part = if listed("since as like", &token.text) {
                    Part::Because
                } else {
                    Part::When
                };
            }
            "about" | "around"
                if next.is_some_and(|next| {
                    next.text
                        .starts_with(|c: char| c.is_ascii_digit() || "$€£".contains(c))
                }) =>
            {
                token.entry.part = Part::Adverb;
            }
            _ if token.is_kind(Kind::Quality)
                && !token.entry.is_feeling
                && follows(&[Part::The])
                && !precedes(&[Part::Content, Part::Comma, Part::And]) =>
            {
                token.entry.kind = Kind::Word
            }
            // "Lucas lives" is not the plural of "Luca", as "Signups are" is of "signup".
            _ if token.is_kind(Kind::Name)
                && token.is_plural
                && next.is_some_and(|next| {
                    next.is_any(&[Part::Possessive, Part::Adverb])
                        || listed("is was has does", &next.text)
                        || matches!(next.form(), Some(Form::Third | Form::Past))
                }) =>
            {
                token.word = token.text.clone();
                token.is_plural = false;
            }
            "this"
                if next.is_some_and(|next| {
                    listed(
                        "repo project codebase app team company workspace house machine",
                        &next.word,
                    )
                }) =>
            {
                token.entry.part = Part::The;
            }
            "that"
                if follows(&[Part::Content])
                    && next.is_some_and(|next| {
                        !next.is(Part::Content)
                            || next.form().is_some_and(|form| form != Form::Plain)
                    })
                    && !precedes(&[Part::Comma, Part::Link, Part::Break]) =>
            {
                token.entry.part = Part::Because;
            }
            _ => {}
        }
    }
}
