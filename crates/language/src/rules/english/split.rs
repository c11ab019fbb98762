//! Cuts a sentence into clauses, and finds each one's verb.

use super::lexicon::{Form, Part};
use super::tokens::Token;
use crate::rules::claim::{Kind, Marks};
use crate::rules::meanings::listed;

const LONGEST_SUBJECT: usize = 10;

pub(super) struct Piece<'a> {
    pub tokens: &'a [Token],
    /// It starts at its verb, and has the subject of the piece before.
    pub continues: bool,
    pub after_but: bool,
}

pub(super) fn pieces(tokens: &[Token]) -> Vec<Piece<'_>> {
    let is_joint = |token: &Token| {
        token.is_any(&[Part::Comma, Part::Break, Part::Colon, Part::And, Part::But])
    };
    let mut pieces = Vec::new();
    let (mut start, mut at, mut continues, mut after_but) = (0, 1, false, false);
    while at < tokens.len() {
        let next = at
            + tokens[at..]
                .iter()
                .take_while(|token| is_joint(token))
                .count();
        let (current, joint, rest) = (&tokens[start..at], &tokens[at..next], &tokens[next..]);
        let is_run_on = joint.is_empty()
            && matches!(rest, [modal, you, ..] if modal.is_any(&[Part::May, Part::Unreal]) && you.is(Part::You));
        let cut = if is_run_on {
            Some(false)
        } else if joint.is_empty() || rest.is_empty() {
            None
        } else {
            cut(current, joint, rest, continues)
        };
        if let Some(next_continues) = cut {
            pieces.push(Piece {
                tokens: current,
                continues,
                after_but,
            });
            start = next;
            continues = next_continues;
            after_but = joint.iter().any(|token| token.text == "but");
        }
        at = next + 1;
    }
    pieces.push(Piece {
        tokens: &tokens[start..],
        continues,
        after_but,
    });
    pieces
}

/// Whether a clause ends at `joint`, and if so whether the next one continues it.
fn cut(current: &[Token], joint: &[Token], rest: &[Token], continues: bool) -> Option<bool> {
    let is_pause = joint.iter().any(|token| !token.is(Part::And));
    let body = &current[lead_length(current)..];
    if is_question(rest) && (is_pause || rest[0].is(Part::Asks) || rest[0].is(Part::May)) {
        return Some(false);
    }
    let verb = if continues {
        Some(0)
    } else {
        find_verb(body).or_else(|| body.first()?.form().map(|_| 0))
    };
    let Some(verb) = verb.filter(|verb| *verb < body.len()) else {
        // "Thanks Mel, I ..." opens with an address; "Last week, I ..." and "My wife and I" do not.
        let is_address =
            !body.is_empty() && is_pause && !body[0].is_determiner() && !joint[0].is(Part::Colon);
        let opens_with_context = body
            .first()
            .is_some_and(|first| first.is_any(&[Part::Link, Part::When, Part::If, Part::Because]));
        return (is_address && !opens_with_context).then_some(false);
    };
    if body[0].is_any(&[Part::When, Part::If, Part::Because]) {
        return None;
    }
    let is_aside = joint[0].text == "(" || joint[0].text == ")" && joint.len() == 1;
    if joint
        .iter()
        .any(|token| token.is_any(&[Part::Break, Part::Colon]))
        && !is_aside
    {
        let is_range = rest[0].is_time() || rest[0].is_kind(Kind::Amount);
        return (!is_range).then_some(false);
    }
    let next = &rest[lead_length(rest)..];
    let first = next.first()?;
    let has_subject = first.is_any(&[Part::I, Part::We])
        || find_verb(next).is_some_and(|verb| {
            next[..verb]
                .iter()
                .all(|token| !token.is_any(&[Part::Comma, Part::Link]))
                && (next[verb].is_auxiliary()
                    || next[verb].form().is_some_and(|form| form != Form::Plain)
                        && verb + 1 < next.len())
        });
    // Neither side of an "or" is asserted alone.
    if joint.iter().all(|token| listed("or nor", &token.text)) {
        return None;
    }
    if has_subject && !is_aside
        || first.is_any(&[Part::If, Part::When]) && joint.iter().any(|token| !token.is(Part::Comma))
    {
        return Some(false);
    }
    let own_verb = body[verb..].iter().find(|token| !token.is(Part::Adverb))?;
    let has_infinitive = body
        .windows(2)
        .any(|pair| pair[0].text == "to" && pair[1].form() == Some(Form::Plain));
    let takes_more = next.get(1).is_some_and(|token| {
        !token.is_any(&[Part::Comma, Part::And, Part::Adverb, Part::I, Part::We])
            && token.text != "of"
    });
    // In "I'll rest and then move on" the second verb is still under "will".
    let is_governed = own_verb.is_any(&[Part::Will, Part::May, Part::Unreal, Part::Do])
        || body
            .iter()
            .any(|token| token.is_any(&[Part::Will, Part::Unreal]));
    let is_verb = first.is_auxiliary()
        && first.text != "be"
        && !(is_governed && first.is(Part::Have))
        || !is_governed
            && first.entry.kind != Kind::Name
            && takes_more
            && match first.form() {
                Some(Form::Past) => own_verb.form() == Some(Form::Past) || next[1].is_determiner(),
                Some(Form::Plain) => {
                    !has_infinitive
                        && own_verb.form() != Some(Form::Third)
                        && (!next[1].is_kind(Kind::Word)
                            || own_verb.form() == Some(Form::Plain)
                                && first.entry.sort.is_empty()
                                && !body
                                    .get(verb + 1)
                                    .is_some_and(|object| object.is(Part::The))
                                && listed(
                                    "like use speak prefer have drink eat hate",
                                    first.verb(),
                                ))
                }
                Some(Form::Third) => own_verb.form() == Some(Form::Third) || own_verb.text == "is",
                _ => false,
            };
    // In "my app, which is slow and has bugs" the second verb is not the speaker's.
    let is_relative = body[verb..].iter().any(|token| token.is(Part::Because));
    if is_verb
        && !is_relative
        && !joint.last()?.is(Part::Comma)
        && joint.iter().all(|token| token.text != "or")
    {
        return Some(verb > 0 || continues);
    }
    joint
        .iter()
        .any(|token| token.is(Part::But))
        .then_some(false)
}

pub(super) fn is_question(tokens: &[Token]) -> bool {
    let asked = [
        Part::I,
        Part::We,
        Part::You,
        Part::Pointer,
        Part::My,
        Part::Our,
    ];
    let start = tokens
        .iter()
        .take_while(|token| token.is_any(&[Part::Aside, Part::But, Part::And, Part::Comma]))
        .count();
    match &tokens[start..] {
        [first, ..] if first.is(Part::Asks) => true,
        [first, second, ..] if listed("when where which who", &first.text) => {
            second.is_auxiliary() && first.text != "which" && first.text != "who"
        }
        [first, second, ..] if first.is_auxiliary() => {
            second.is_any(&asked) || second.is(Part::The) && !first.is(Part::Have)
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
                next.is_any(&[Part::Possessive, Part::Be])
                    || next.is_kind(Kind::Word) && token.entry.sort != "past"
            });
        let follows_cue = token.text == "that"
            && at > 0
            && tokens[at - 1]
                .entry
                .marks
                .has(Marks::CUED.and(Marks::HEDGED));
        let is_remember = token.text == "remember"
            && next.is_some_and(|next| next.is_any(&[Part::I, Part::We, Part::My, Part::Our]));
        token.is_any(&[
            Part::Aside,
            Part::Adverb,
            Part::Comma,
            Part::Colon,
            Part::Break,
            Part::And,
            Part::But,
        ]) || token.is_time() && !opens_subject
            || token.is(Part::Link) && next.is_some_and(Token::is_time)
            || follows_cue
            || is_remember
    };
    (0..tokens.len()).take_while(|&at| is_lead(at)).count()
}

/// Where the verb of a clause that starts with its subject begins.
pub(super) fn find_verb(tokens: &[Token]) -> Option<usize> {
    let first = tokens.first()?;
    if first.is_any(&[Part::I, Part::We])
        || first.is_any(&[Part::You, Part::Pointer])
            && tokens
                .get(1)
                .is_some_and(|next| !next.is_kind(Kind::Word) || next.form().is_some())
    {
        return (tokens.len() > 1).then_some(1);
    }
    if !(first.is(Part::Content)
        || first.is_determiner()
        || first.is_any(&[Part::Pointer, Part::You]))
    {
        return None;
    }
    let mut best: Option<(u8, usize)> = None;
    for (at, token) in tokens.iter().enumerate().take(LONGEST_SUBJECT + 1).skip(1) {
        let previous = tokens[..at].iter().rfind(|token| !token.is(Part::Adverb))?;
        if token.is(Part::I) && previous.is(Part::And) && best.is_none() {
            return (tokens.len() > at + 1).then_some(at + 1);
        }
        let sets_off_name = token.is(Part::Comma)
            && tokens[..at].iter().any(Token::is_determiner)
            && (previous.is_kind(Kind::Name)
                || tokens
                    .get(at + 1)
                    .is_some_and(|next| next.is_kind(Kind::Name)));
        let can_be_subject = token.is_any(&[Part::Content, Part::Link, Part::Adverb, Part::And])
            || token.is_determiner()
            || sets_off_name;
        let strength = match () {
            () if token.is_auxiliary()
                && !previous.is_any(&[Part::Link, Part::And])
                && !previous.is_determiner() =>
            {
                4
            }
            () if !can_be_subject => break,
            () if previous.is_any(&[Part::Content, Part::Comma]) => {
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
    Some(
        verb - tokens[..verb]
            .iter()
            .rev()
            .take_while(|token| token.is(Part::Adverb))
            .count(),
    )
}

/// How surely a word after a noun is the verb: 0 not at all, 4 beyond doubt.
fn verb_strength(previous: &Token, token: &Token, next: Option<&Token>, is_second: bool) -> u8 {
    if !token.is(Part::Content)
        || token.entry.kind == Kind::Name
        || token.is_time()
        || next.is_some_and(|next| next.text == "of" || next.is_auxiliary())
    {
        return 0;
    }
    let is_person = previous.is_kind(Kind::Name) || listed("kin holder many", previous.entry.sort);
    let has_object = next.is_some_and(|next| {
        next.is_determiner() && !next.is(Part::Possessive)
            || next.is_any(&[Part::I, Part::We, Part::Me, Part::Pointer, Part::Because])
            || next.is_kind(Kind::Name)
    });
    let has_value = next
        .is_some_and(|next| next.is(Part::Link) || next.is_time() || next.is_kind(Kind::Amount));
    let is_imperative_object =
        is_second && previous.form() == Some(Form::Plain) && !previous.is_plural;
    match token.form() {
        Some(Form::Third | Form::Past) if is_person && !previous.is_plural || has_object => 4,
        Some(_) if token.verb() == "get" && next.is_some_and(|next| next.text.ends_with("ed")) => 4,
        Some(Form::Third) if is_imperative_object && !has_value => 0,
        Some(Form::Third) if previous.is_plural => 1,
        Some(Form::Third | Form::Past) => 2 + u8::from(has_value),
        Some(Form::Plain) if previous.is_plural => 3 + u8::from(has_object || is_person),
        Some(Form::Plain) if previous.is_kind(Kind::Name) && has_value && !is_second => 1,
        None if previous.is_plural
            && !token.entry.is_listed
            && !token.is_plural
            && !listed("like prefer eat drink play take use", previous.verb()) =>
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
