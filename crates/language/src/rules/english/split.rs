//! Cuts a sentence into clauses, and finds each one's verb.

use super::lexicon::{Form, Tag};
use super::tokens::Token;
use crate::rules::claim::{Marks, TermKind};
use crate::rules::meanings;

/// After "and", these are verbs and not items of a list.
#[rustfmt::skip]
const HABIT_VERBS: &[&str] = &["like", "use", "speak", "prefer", "have", "drink", "eat", "hate"];
/// Verbs whose third person looks like a plural noun.
const PLURAL_OBJECT_VERBS: &[&str] = &["like", "prefer", "eat", "drink", "play", "take", "use"];
const LONGEST_SUBJECT: usize = 10;

pub(super) struct Segment<'a> {
    pub tokens: &'a [Token],
    /// It starts at its verb, and has the subject of the piece before.
    pub continues: bool,
    pub after_but: bool,
}

pub(super) fn segments(tokens: &[Token]) -> Vec<Segment<'_>> {
    let is_separator =
        |token: &Token| token.is_any(&[Tag::Comma, Tag::Break, Tag::Colon, Tag::And, Tag::But]);
    let mut segments = Vec::new();
    let mut start = 0;
    let mut at = 1;
    let mut continues = false;
    let mut after_but = false;
    while at < tokens.len() {
        let next = at
            + tokens[at..]
                .iter()
                .take_while(|token| is_separator(token))
                .count();
        let current = &tokens[start..at];
        let separator = &tokens[at..next];
        let rest = &tokens[next..];
        let is_run_on = separator.is_empty()
            && matches!(rest, [modal, you, ..] if modal.is_any(&[Tag::May, Tag::Would]) && you.is(Tag::You));
        let cut = if is_run_on {
            Some(false)
        } else if separator.is_empty() || rest.is_empty() {
            None
        } else {
            cut(current, separator, rest, continues)
        };
        if let Some(next_continues) = cut {
            segments.push(Segment {
                tokens: current,
                continues,
                after_but,
            });
            start = next;
            continues = next_continues;
            after_but = separator.iter().any(|token| token.text == "but");
        }
        at = next + 1;
    }
    segments.push(Segment {
        tokens: &tokens[start..],
        continues,
        after_but,
    });
    segments
}

/// Whether a clause ends at `separator`, and if so whether the next one continues it.
fn cut(current: &[Token], separator: &[Token], rest: &[Token], continues: bool) -> Option<bool> {
    let is_pause = separator.iter().any(|token| !token.is(Tag::And));
    let body = &current[lead_length(current)..];
    if is_question(rest) && (is_pause || rest[0].is(Tag::Interrogative) || rest[0].is(Tag::May)) {
        return Some(false);
    }
    let verb = if continues {
        Some(0)
    } else {
        find_verb(body).or_else(|| body.first()?.form().map(|_| 0))
    };
    let Some(verb) = verb.filter(|verb| *verb < body.len()) else {
        // "Thanks Mel, I ..." opens with an address; "Last week, I ..." and "My wife and I" do not.
        let is_address = !body.is_empty()
            && is_pause
            && !body[0].is_determiner()
            && !separator[0].is(Tag::Colon);
        let opens_with_context = body.first().is_some_and(|first| {
            first.is_any(&[Tag::Preposition, Tag::When, Tag::If, Tag::Because])
        });
        return (is_address && !opens_with_context).then_some(false);
    };
    if body[0].is_any(&[Tag::When, Tag::If, Tag::Because]) {
        return None;
    }
    let is_aside = separator[0].text == "(" || separator[0].text == ")" && separator.len() == 1;
    if separator
        .iter()
        .any(|token| token.is_any(&[Tag::Break, Tag::Colon]))
        && !is_aside
    {
        let is_range = rest[0].is_time() || rest[0].is_kind(TermKind::Amount);
        return (!is_range).then_some(false);
    }
    let next = &rest[lead_length(rest)..];
    let first = next.first()?;
    let has_subject = first.is_any(&[Tag::I, Tag::We])
        || find_verb(next).is_some_and(|verb| {
            next[..verb]
                .iter()
                .all(|token| !token.is_any(&[Tag::Comma, Tag::Preposition]))
                && (next[verb].is_auxiliary()
                    || next[verb].form().is_some_and(|form| form != Form::Plain)
                        && verb + 1 < next.len())
        });
    // Neither side of an "or" is asserted alone.
    if separator
        .iter()
        .all(|token| matches!(token.text.as_str(), "or" | "nor"))
    {
        return None;
    }
    if has_subject && !is_aside
        || first.is_any(&[Tag::If, Tag::When])
            && separator.iter().any(|token| !token.is(Tag::Comma))
    {
        return Some(false);
    }
    let own_verb = body[verb..].iter().find(|token| !token.is(Tag::Adverb))?;
    let has_infinitive = body
        .windows(2)
        .any(|pair| pair[0].text == "to" && pair[1].form() == Some(Form::Plain));
    let takes_more = next.get(1).is_some_and(|token| {
        !token.is_any(&[Tag::Comma, Tag::And, Tag::Adverb, Tag::I, Tag::We]) && token.text != "of"
    });
    // In "I'll rest and then move on" the second verb is still under "will".
    let is_governed = own_verb.is_any(&[Tag::Will, Tag::May, Tag::Would, Tag::Do])
        || body
            .iter()
            .any(|token| token.is_any(&[Tag::Will, Tag::Would]));
    let has_definite_object = body.get(verb + 1).is_some_and(|object| object.is(Tag::The));
    let is_second_habit = own_verb.form() == Some(Form::Plain)
        && first.entry.class.is_empty()
        && !has_definite_object
        && HABIT_VERBS.contains(&first.verb());
    let agrees = takes_more
        && match first.form() {
            Some(Form::Past) => own_verb.form() == Some(Form::Past) || next[1].is_determiner(),
            Some(Form::Plain) => {
                !has_infinitive
                    && own_verb.form() != Some(Form::Third)
                    && (!next[1].is_kind(TermKind::Word) || is_second_habit)
            }
            Some(Form::Third) => own_verb.form() == Some(Form::Third) || own_verb.text == "is",
            _ => false,
        };
    let is_verb =
        first.is_auxiliary() && first.text != "be" && !(is_governed && first.is(Tag::Have))
            || !is_governed && first.entry.kind != TermKind::Name && agrees;
    // In "my app, which is slow and has bugs" the second verb is not the speaker's.
    let is_relative = body[verb..].iter().any(|token| token.is(Tag::Because));
    if is_verb
        && !is_relative
        && !separator.last()?.is(Tag::Comma)
        && separator.iter().all(|token| token.text != "or")
    {
        return Some(verb > 0 || continues);
    }
    separator
        .iter()
        .any(|token| token.is(Tag::But))
        .then_some(false)
}

pub(super) fn is_question(tokens: &[Token]) -> bool {
    let asked = [Tag::I, Tag::We, Tag::You, Tag::It, Tag::My, Tag::Our];
    let start = tokens
        .iter()
        .take_while(|token| token.is_any(&[Tag::Interjection, Tag::But, Tag::And, Tag::Comma]))
        .count();
    match &tokens[start..] {
        [first, ..] if first.is(Tag::Interrogative) => true,
        [first, second, ..]
            if matches!(first.text.as_str(), "when" | "where" | "which" | "who") =>
        {
            second.is_auxiliary() && first.text != "which" && first.text != "who"
        }
        [first, second, ..] if first.is_auxiliary() => {
            second.is_any(&asked) || second.is(Tag::The) && !first.is(Tag::Have)
        }
        [first, ..] => first.text == "any",
        [] => false,
    }
}

/// How many tokens come before the subject: asides, adverbs and times.
pub(super) fn lead_length(tokens: &[Token]) -> usize {
    let is_lead = |at: usize| {
        let token: &Token = &tokens[at];
        let next = tokens.get(at + 1);
        let opens_subject = token.is_time()
            && next.is_some_and(|next| {
                next.is_any(&[Tag::Possessive, Tag::Be])
                    || next.is_kind(TermKind::Word) && token.entry.class != "past"
            });
        let follows_cue = token.text == "that"
            && at > 0
            && tokens[at - 1]
                .entry
                .marks
                .has(Marks::CUED.and(Marks::HEDGED));
        let is_remember = token.text == "remember"
            && next.is_some_and(|next| next.is_any(&[Tag::I, Tag::We, Tag::My, Tag::Our]));
        token.is_any(&[
            Tag::Interjection,
            Tag::Adverb,
            Tag::Comma,
            Tag::Colon,
            Tag::Break,
            Tag::And,
            Tag::But,
        ]) || token.is_time() && !opens_subject
            || token.is(Tag::Preposition) && next.is_some_and(Token::is_time)
            || follows_cue
            || is_remember
    };
    (0..tokens.len()).take_while(|&at| is_lead(at)).count()
}

/// Where the verb of a clause that starts with its subject begins.
pub(super) fn find_verb(tokens: &[Token]) -> Option<usize> {
    let first = tokens.first()?;
    if first.is_any(&[Tag::I, Tag::We])
        || first.is_any(&[Tag::You, Tag::It])
            && tokens
                .get(1)
                .is_some_and(|next| !next.is_kind(TermKind::Word) || next.form().is_some())
    {
        return (tokens.len() > 1).then_some(1);
    }
    if !(first.is(Tag::Content) || first.is_determiner() || first.is_any(&[Tag::It, Tag::You])) {
        return None;
    }
    let mut best: Option<(u8, usize)> = None;
    for (at, token) in tokens.iter().enumerate().take(LONGEST_SUBJECT + 1).skip(1) {
        let previous = tokens[..at].iter().rfind(|token| !token.is(Tag::Adverb))?;
        if token.is(Tag::I) && previous.is(Tag::And) && best.is_none() {
            return (tokens.len() > at + 1).then_some(at + 1);
        }
        let sets_off_name = token.is(Tag::Comma)
            && tokens[..at].iter().any(Token::is_determiner)
            && (previous.is_kind(TermKind::Name)
                || tokens
                    .get(at + 1)
                    .is_some_and(|next| next.is_kind(TermKind::Name)));
        let can_be_subject = token.is_any(&[Tag::Content, Tag::Preposition, Tag::Adverb, Tag::And])
            || token.is_determiner()
            || sets_off_name;
        let strength = match () {
            () if token.is_auxiliary()
                && !previous.is_any(&[Tag::Preposition, Tag::And])
                && !previous.is_determiner() =>
            {
                4
            }
            () if !can_be_subject => break,
            () if previous.is_any(&[Tag::Content, Tag::Comma]) => {
                verb_strength(previous, token, tokens.get(at + 1), at == 1)
            }
            () => 0,
        };
        if strength > best.map_or(0, |(best, _)| best) {
            best = Some((strength, at));
        }
        if strength >= 4 {
            break;
        }
    }
    let (_, verb) = best?;
    let preceding = tokens[..verb].iter().rev();
    let adverbs = preceding.take_while(|token| token.is(Tag::Adverb));
    Some(verb - adverbs.count())
}

/// How surely a word after a noun is the verb: 0 not at all, 4 beyond doubt.
fn verb_strength(previous: &Token, token: &Token, next: Option<&Token>, is_second: bool) -> u8 {
    if !token.is(Tag::Content)
        || token.entry.kind == TermKind::Name
        || token.is_time()
        || next.is_some_and(|next| next.text == "of" || next.is_auxiliary())
    {
        return 0;
    }
    let is_person = previous.is_kind(TermKind::Name) || meanings::is_role(previous.entry.class);
    let has_object = next.is_some_and(|next| {
        next.is_determiner() && !next.is(Tag::Possessive)
            || next.is_any(&[Tag::I, Tag::We, Tag::Me, Tag::It, Tag::Because])
            || next.is_kind(TermKind::Name)
    });
    let has_value = next.is_some_and(|next| {
        next.is(Tag::Preposition) || next.is_time() || next.is_kind(TermKind::Amount)
    });
    let is_imperative_object =
        is_second && previous.form() == Some(Form::Plain) && !previous.is_plural;
    match token.form() {
        Some(Form::Third | Form::Past) if is_person && !previous.is_plural || has_object => 4,
        Some(_) if token.verb() == "get" && next.is_some_and(|next| next.text.ends_with("ed")) => 4,
        Some(Form::Third) if is_imperative_object && !has_value => 0,
        Some(Form::Third) if previous.is_plural => 1,
        Some(Form::Third | Form::Past) => 2 + u8::from(has_value),
        Some(Form::Plain) if previous.is_plural => 3 + u8::from(has_object || is_person),
        Some(Form::Plain) if previous.is_kind(TermKind::Name) && has_value && !is_second => 1,
        None if previous.is_plural
            && !token.entry.is_listed
            && !token.is_plural
            && !PLURAL_OBJECT_VERBS.contains(&previous.verb()) =>
        {
            u8::from(has_value)
        }
        None if !token.entry.is_listed
            && !is_imperative_object
            && (token.is_plural || token.text.ends_with("ed")) =>
        {
            u8::from(has_object || has_value || is_person && next.is_some())
        }
        _ => 0,
    }
}
