//! Splits an English sentence into words, and looks each one up.

use super::grammar::{CONTRACTIONS, FUSED};
use super::lexicon::{self, Form, LexiconEntry, Tag};
use super::{nouns, quantities};
use crate::rules::claim::{Marks, TermKind};

/// Before these, "this" means "the".
#[rustfmt::skip]
const SURROUNDINGS: &[&str] = &[
    "repo", "project", "codebase", "app", "team", "company", "workspace", "house", "machine",
];
const LONGEST_PHRASE: usize = 5;

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub start: usize,
    pub end: usize,
    /// In lower case.
    pub text: String,
    /// The normal form: singular, in its canonical spelling.
    pub word: String,
    pub entry: LexiconEntry,
    pub is_capital: bool,
    pub is_plural: bool,
    pub is_quoted: bool,
}

impl Token {
    pub fn is(&self, tag: Tag) -> bool {
        self.entry.tag == tag
    }

    pub fn is_any(&self, tags: &[Tag]) -> bool {
        tags.contains(&self.entry.tag)
    }

    pub fn is_kind(&self, kind: TermKind) -> bool {
        self.is(Tag::Content) && self.entry.kind == kind
    }

    pub fn is_time(&self) -> bool {
        self.is(Tag::Content)
            && matches!(
                self.entry.kind,
                TermKind::Clock | TermKind::Day | TermKind::Frequency
            )
    }

    pub fn is_auxiliary(&self) -> bool {
        self.is_any(&[Tag::Be, Tag::Have, Tag::Do, Tag::May, Tag::Will, Tag::Would])
    }

    pub fn is_determiner(&self) -> bool {
        self.is_any(&[
            Tag::The,
            Tag::A,
            Tag::My,
            Tag::Our,
            Tag::Their,
            Tag::Possessive,
        ])
    }

    pub fn form(&self) -> Option<Form> {
        self.entry.verb.map(|(_, form)| form)
    }

    pub fn verb(&self) -> &str {
        self.entry.verb.map_or("", |(verb, _)| verb)
    }

    /// Makes it a typed value.
    pub fn set(&mut self, word: String, kind: TermKind, class: &'static str) {
        self.word = word;
        self.entry = LexiconEntry {
            kind,
            class,
            is_listed: true,
            ..LexiconEntry::default()
        };
    }
}

/// The number of adverbs that the tokens start with.
pub(super) fn count_adverbs(tokens: &[Token]) -> usize {
    let is_adverb = |token: &&Token| token.is(Tag::Adverb);
    tokens.iter().take_while(is_adverb).count()
}

pub(super) fn tokens(sentence: &str) -> Vec<Token> {
    let mut tokens = split(sentence);
    join_phrases(&mut tokens);
    let is_shouted = tokens.len() > 2 && !sentence.chars().any(char::is_lowercase);
    let mut is_first = true;
    for token in &mut tokens {
        token.is_capital &= !is_shouted;
        look_up(token, is_first);
        is_first = token.is_any(&[Tag::Colon, Tag::Break]) || token.text.ends_with(':');
    }
    disambiguate(&mut tokens);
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
            entry: LexiconEntry::default(),
            is_capital,
            is_plural: false,
            is_quoted,
        });
    };
    let mut start = 0;
    while let Some(first) = sentence[start..].chars().next() {
        let rest = &sentence[start..];
        let is_in_word = sentence[..start].ends_with(char::is_alphanumeric);
        let quoted = if is_in_word {
            None
        } else {
            quoted_length(rest)
        };
        let length = quoted.unwrap_or_else(|| word_length(rest));
        let end = start + length.max(first.len_utf8());
        if quoted.is_some() {
            let text = rest[..length].trim_matches(|c: char| !c.is_alphanumeric());
            push(start, end, text.to_lowercase(), true);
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
    CONTRACTIONS
        .iter()
        .find_map(|&(ending, word)| Some((text.strip_suffix(ending)?, word)))
}

fn quoted_length(text: &str) -> Option<usize> {
    let open = text.chars().next()?;
    let close = match open {
        '"' | '`' | '\'' => open,
        '“' => '”',
        '‘' => '’',
        '«' => '»',
        _ => return None,
    };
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
            tokens[at].text = phrase[..length].into();
            tokens[at].end = tokens[last].end;
            tokens.drain(at + 1..=last);
        }
    }
}

fn look_up(token: &mut Token, is_first: bool) {
    if token.is_quoted {
        let class = lexicon::entry(&token.text).filter(|entry| entry.kind == TermKind::Name);
        let class = class.map_or("", |entry| entry.class);
        return token.set(token.text.clone(), TermKind::Name, class);
    }
    let mark = match token.text.as_str() {
        "," => Some(Tag::Comma),
        ":" => Some(Tag::Colon),
        ";" | "-" | "–" | "—" | "(" | ")" => Some(Tag::Break),
        "'s" => Some(Tag::Possessive),
        _ => None,
    };
    if let Some(tag) = mark {
        token.entry.tag = tag;
        return;
    }
    let is_named =
        token.is_capital && !is_first && token.text != "i" && !token.text.starts_with("i_");
    let known = lexicon::entry(&token.text).filter(|entry| {
        entry.is_listed
            || entry.needs_capital && token.is_capital
            || entry.needs_capital && entry.tag != Tag::Content
    });
    let singular = match known {
        Some(_) => None,
        None => lexicon::singular(&token.text),
    };
    let of_singular = singular
        .as_deref()
        .and_then(lexicon::entry)
        .filter(|entry| entry.tag == Tag::Content && entry.is_listed && !entry.needs_capital);
    token.entry = known.or(of_singular).copied().unwrap_or_default();
    token.is_plural = singular.is_some() || matches!(token.text.as_str(), "children" | "people");
    if token.entry.needs_capital && !is_named && (token.entry.is_listed || !token.is_capital) {
        token.entry.kind = TermKind::Word;
        token.entry.class = "";
        token.entry.canonical = "";
    }
    if known.is_none_or(|entry| entry.verb.is_none()) {
        token.entry.verb = lexicon::inflected(&token.text);
    }
    token.word = match token.entry.canonical {
        "" => singular.unwrap_or_else(|| token.text.clone()),
        canonical => canonical.to_lowercase(),
    };
    if token.word != token.text
        && let Some(entry) = lexicon::entry(&token.word)
            .filter(|entry| entry.kind == TermKind::Name && !entry.needs_capital && known.is_some())
    {
        token.entry = *entry;
    }
    let is_ordinary = matches!(
        token.entry.kind,
        TermKind::Word | TermKind::Quality | TermKind::Choice | TermKind::State
    ) && token.entry.class != "street";
    if is_named && token.entry.needs_capital && token.entry.kind == TermKind::Day {
        token.entry.tag = Tag::Content;
    } else if is_named
        && is_ordinary
        && (token.is(Tag::Content) || matches!(token.text.as_str(), "will" | "us"))
        && !(token.entry.kind == TermKind::Choice
            || matches!(token.entry.class, "holder" | "kin" | "health"))
    {
        token.set(token.text.clone(), TermKind::Name, "");
        token.is_plural = false;
    } else if !token.entry.is_listed && token.entry.kind == TermKind::Word {
        guess(token);
    }
}

/// Guesses an unknown word's kind from its form.
fn guess(token: &mut Token) {
    let ends_like_adverb =
        token.text.ends_with("ly") && token.text.chars().all(char::is_alphabetic);
    if ends_like_adverb && (token.text.len() > 7 || token.text.len() > 4 && !token.is_capital) {
        token.entry.tag = Tag::Adverb;
    } else if token.text.len() > 6
        && nouns::QUALITY_ENDINGS
            .iter()
            .any(|ending| token.text.ends_with(ending))
    {
        token.entry.kind = TermKind::Quality;
    } else if token.is_capital && token.entry.verb.is_none() && !token.text.ends_with("ing") {
        token.entry.kind = TermKind::Name;
    }
}

/// Resolves ambiguous words from their neighbours.
fn disambiguate(tokens: &mut [Token]) {
    for at in 0..tokens.len() {
        let (before, rest) = tokens.split_at_mut(at);
        let Some((token, after)) = rest.split_first_mut() else {
            break;
        };
        let previous = before.last();
        let next = after.first();
        let follows = |tags: &[Tag]| previous.is_some_and(|previous| previous.is_any(tags));
        let precedes = |tags: &[Tag]| next.is_some_and(|next| next.is_any(tags));
        let is_before_verb = follows(&[Tag::I, Tag::We, Tag::Adverb, Tag::Do, Tag::You])
            || previous.is_some_and(|previous| {
                previous.is_plural
                    && before
                        .iter()
                        .all(|token| !token.is_auxiliary() && !token.is(Tag::I))
            });
        match token.text.as_str() {
            "'s" if follows(&[Tag::It, Tag::Interrogative])
                || next.is_some_and(|next| {
                    matches!(next.text.as_str(), "now" | "not" | "no_longer")
                })
                || precedes(&[Tag::A, Tag::The, Tag::My, Tag::Our])
                    && before.len() < 4
                    && !before.iter().any(|token| token.is(Tag::I)) =>
            {
                token.text = "is".into();
                token.entry.tag = Tag::Be;
            }
            "cause"
                if before.iter().rev().take(2).any(Token::is_determiner)
                    && !precedes(&[Tag::I, Tag::We]) =>
            {
                token.entry.tag = Tag::Content
            }
            "like" | "own" if is_before_verb => token.entry.tag = Tag::Content,
            "called" | "named" | "starting"
                if before
                    .iter()
                    .rfind(|token| !token.is(Tag::Adverb))
                    .is_some_and(|last| last.is_any(&[Tag::I, Tag::We, Tag::Be])) =>
            {
                token.entry.tag = Tag::Content;
                token.entry.verb = lexicon::inflected(&token.text);
            }
            "too" | "so"
                if next.is_some_and(|next| {
                    next.is_kind(TermKind::Quality)
                        || next.is_kind(TermKind::State)
                        || matches!(next.text.as_str(), "much" | "many")
                }) =>
            {
                token.entry.tag = Tag::Adverb;
                token.entry.marks = Marks::NONE;
            }
            "on" | "off" | "up" | "down"
                if follows(&[Tag::Be, Tag::Adverb])
                    && before.iter().any(|token| token.is(Tag::Be))
                    && !precedes(&[
                        Tag::Content,
                        Tag::The,
                        Tag::A,
                        Tag::My,
                        Tag::Our,
                        Tag::It,
                        Tag::Their,
                    ])
                    && next.is_none_or(|next| next.text != "to")
                    && !(next.is_some_and(|next| next.text == "for")
                        && before.iter().any(|token| token.is_any(&[Tag::I, Tag::We]))) =>
            {
                let state = match token.text.as_str() {
                    "on" => "enabled",
                    "off" => "disabled",
                    "up" => "online",
                    _ => "offline",
                };
                let class = lexicon::entry(state).map_or("", |entry| entry.class);
                token.set(state.into(), TermKind::State, class);
            }
            "since" | "as" | "after" | "before" | "until" | "like"
                if precedes(&[Tag::I, Tag::We, Tag::You])
                    || next.is_some_and(|next| {
                        matches!(next.text.as_str(), "it" | "he" | "she" | "they")
                    }) =>
            {
                token.entry.tag = if matches!(token.text.as_str(), "since" | "as" | "like") {
                    Tag::Because
                } else {
                    Tag::When
                };
            }
            "about" | "around"
                if next.is_some_and(|next| {
                    next.text
                        .starts_with(|c: char| c.is_ascii_digit() || "$€£".contains(c))
                }) =>
            {
                token.entry.tag = Tag::Adverb;
            }
            _ if token.is_kind(TermKind::Quality)
                && !token.entry.is_feeling
                && follows(&[Tag::The])
                && !precedes(&[Tag::Content, Tag::Comma, Tag::And]) =>
            {
                token.entry.kind = TermKind::Word
            }
            // "Lucas lives" is not the plural of "Luca", as "Signups are" is of "signup".
            _ if token.is_kind(TermKind::Name)
                && token.is_plural
                && next.is_some_and(|next| {
                    next.is_any(&[Tag::Possessive, Tag::Adverb])
                        || matches!(next.text.as_str(), "is" | "was" | "has" | "does")
                        || matches!(next.form(), Some(Form::Third | Form::Past))
                }) =>
            {
                token.word = token.text.clone();
                token.is_plural = false;
            }
            "this" if next.is_some_and(|next| SURROUNDINGS.contains(&next.word.as_str())) => {
                token.entry.tag = Tag::The;
            }
            "that"
                if follows(&[Tag::Content])
                    && next.is_some_and(|next| {
                        !next.is(Tag::Content)
                            || next.form().is_some_and(|form| form != Form::Plain)
                    })
                    && !precedes(&[Tag::Comma, Tag::Preposition, Tag::Break]) =>
            {
                token.entry.tag = Tag::Because;
            }
            _ => {}
        }
    }
}
