//! Finds where a clause's opening phrase, subject and trailing remark begin and end.

use super::grammar::ADDRESSES;
use super::lexicon::{Form, Tag};
use super::split::{find_verb, lead_length};
use super::tokens::Token;
use super::verbs::STANDING;
use crate::rules::claim::{Marks, TermKind, Voice};
use crate::rules::clause::Clause;

const RECENT_PAST_ADVERBS: &[&str] = &["just", "already", "finally", "recently"];

/// The number of tokens before the subject: opening words, and a phrase such as "in this repo,".
pub(super) fn context_length(tokens: &[Token]) -> usize {
    let lead = lead_length(tokens);
    if !tokens
        .get(lead)
        .is_some_and(|first| first.is_any(&[Tag::Preposition, Tag::When, Tag::If, Tag::Because]))
    {
        return lead;
    }
    let comma = tokens[lead..].iter().position(|token| token.is(Tag::Comma));
    let pronoun = tokens[lead..]
        .iter()
        .skip(2)
        .position(|token| token.is_any(&[Tag::I, Tag::We]))
        .map(|at| at + 2);
    comma
        .or(pronoun)
        .map_or(lead, |end| lead + end + lead_length(&tokens[lead + end..]))
}

/// The number of tokens in the subject. It is 0 for an imperative, or for a note that omits "I".
pub(super) fn find_subject(
    clause: &mut Clause,
    context: &[Token],
    body: &[Token],
) -> Option<usize> {
    let first = body.first()?;
    let next = body.get(1)?;
    let is_standing = context
        .iter()
        .any(|token| token.entry.marks.has(Marks::STANDING));
    let found = find_verb(body);
    let has_auxiliary = found.is_some_and(|verb| {
        body[verb..]
            .iter()
            .find(|token| !token.is(Tag::Adverb))
            .is_some_and(Token::is_auxiliary)
    });
    let is_plain = first.form() == Some(Form::Plain)
        || first.form().is_some() && first.verb() == first.text
        || first.text == "be";
    let opens_with_verb = found.is_none()
        || !has_auxiliary && (is_standing || STANDING.contains(&first.text.as_str()))
        || next.is_determiner() && !next.is(Tag::Possessive)
        || next.is(Tag::Me);
    let is_unknown_order = is_standing
        && found.is_none()
        && first.is_kind(TermKind::Word)
        && first.form().is_none()
        && !first.is_plural
        && !first.entry.is_listed;
    // "Set", "put" and "cut" have the same past form, so they count as past only with "just" or a past date.
    let is_dated = context
        .iter()
        .any(|token| RECENT_PAST_ADVERBS.contains(&token.text.as_str()))
        || body
            .iter()
            .any(|token| token.entry.class == "past" || token.text == "ago");
    let may_be_order = first.verb() == first.text
        && !matches!(first.text.as_str(), "quit" | "hurt" | "hit" | "cost")
        && !is_dated;
    let is_about_past = first.form() == Some(Form::Past) && !is_standing && !may_be_order;
    if first.text == "do" && next.text == "not"
        || is_plain && opens_with_verb && !is_about_past && !next.is(Tag::Colon)
        || is_unknown_order
    {
        clause.voice = Voice::Order;
        return Some(0);
    }
    let drops_subject = matches!(first.form(), Some(Form::Past | Form::Third)) && opens_with_verb
        || first.text == "been";
    if drops_subject {
        return Some(0);
    }
    found.or_else(|| body.iter().take(5).position(|token| token.is(Tag::Colon)))
}

/// Where "because ..." or ", still unpacking" begins.
pub(super) fn tail_start(rest: &[Token]) -> usize {
    let opens_aside = |at: usize| {
        let next = rest[at + 1..].iter().find(|token| !token.is(Tag::Adverb));
        let is_listing = rest[..at].iter().any(|token| token.text.ends_with("ing"))
            || rest
                .get(at + 2)
                .is_some_and(|after| after.is_any(&[Tag::Comma, Tag::And]));
        rest[at].is(Tag::Comma)
            && !is_listing
            && next.is_some_and(|next| {
                next.is_kind(TermKind::Word) && next.text.ends_with("ing") && !next.entry.is_vague
            })
    };
    let opens_tail = |at: usize| {
        rest[at].is_any(&[Tag::Because, Tag::Interrogative])
            || opens_aside(at)
            || rest[at].is(Tag::Comma) && is_afterthought(&rest[..at], &rest[at + 1..])
    };
    (0..rest.len())
        .find(|&at| opens_tail(at))
        .unwrap_or(rest.len())
}

/// Whether the words after a comma are a form of address ("…, mate") or the start of an unfinished clause.
fn is_afterthought(before: &[Token], after: &[Token]) -> bool {
    let is_list = before.iter().any(|token| token.is(Tag::Comma));
    // "A dog, Fig" and "Portland, Oregon" name the preceding noun. A time or a plural cannot be named that way.
    let cannot_be_named =
        |last: &Token| last.is_time() || last.is(Tag::Adverb) || last.is_plural && !last.is_capital;
    let is_address = |token: &Token| ADDRESSES.contains(&token.text.as_str());
    match after {
        [only] if is_address(only) => true,
        [my, only] if my.is(Tag::My) && is_address(only) => true,
        [name] => {
            name.is_kind(TermKind::Name)
                && name.entry.class.is_empty()
                && !is_list
                && before
                    .last()
                    .is_some_and(|last| cannot_be_named(last) || last.form() == Some(Form::Ing))
        }
        [and, next, ..] if and.is(Tag::And) => {
            !is_list && next.is_any(&[Tag::Preposition, Tag::When, Tag::The])
        }
        [verb, next, ..] => !is_list && verb.form() == Some(Form::Plain) && next.is(Tag::A),
        [] => false,
    }
}
