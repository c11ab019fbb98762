//! Parses one English clause into its subject, verb, terms and marks.

use super::boundaries::{context_length, find_subject, tail_start};
use super::idioms::idioms;
use super::lexicon::{Form, Tag};
use super::predicate::{add_marks, verb_group};
use super::tokens::{Token, count_adverbs};
use super::verbs::REPORTING;
use crate::rules::claim::{ClaimTerm, Marks, TermKind, Voice};
use crate::rules::clause::{Clause, INSTEAD, Possessor, Tense, WITHIN};
use crate::rules::meanings;

const HEARSAY_WORDS: &[&str] = &["according", "apparently", "supposedly", "allegedly"];
/// Prepositions of an opening phrase that frames the whole clause.
const FRAMING_LINKS: &[&str] = &["in", "at", "on", "to", "as"];
/// Words that change the meaning, but appear in no claim.
#[rustfmt::skip]
const UNCLAIMED_WORDS: &[&str] = &["up", "down", "out", "off", "away", "only", "all", "or", "here"];
const FORMER_WORDS: &[&str] = &["old", "previous", "former", "original", "ex"];
const ADDITIONAL_WORDS: &[&str] = &["another", "second", "extra", "side"];
/// Verbs that are usually followed by a name.
const NAME_TAKING_VERBS: &[&str] = &["live", "move", "work", "relocate", "study", "call", "base"];
const BEFORE_NAME: &[&str] = &["in", "at", "to", "for", "me"];
#[rustfmt::skip]
const PRESENT_ADVERBS: &[&str] = &["now", "currently", "lately", "recently", "nowadays", "these_days"];

pub(super) enum Parsed {
    Clause(Box<Clause>, Subject),
    /// A wish, a condition or reported speech, which may govern the clauses after it.
    Hypothetical,
    Nothing,
}

/// The subject's byte range in the sentence.
pub(super) type Subject = std::ops::Range<usize>;

/// A clause's tokens, by grammatical role.
struct Constituents<'a> {
    context: &'a [Token],
    subject: &'a [Token],
    verbs: &'a [Token],
}

pub(super) fn parse(sentence: &str, tokens: &[Token]) -> Parsed {
    let (context, body) = tokens.split_at(context_length(tokens));
    let mut clause = Clause::default();
    let Some(verb) = find_subject(&mut clause, context, body) else {
        return Parsed::Nothing;
    };
    let (subject, predicate) = body.split_at(verb);
    let context_terms = terms(context, &mut clause.marks, "in");
    let Some(length) = verb_group(&mut clause, predicate) else {
        return Parsed::Hypothetical;
    };
    let (verbs, rest) = predicate.split_at(length);
    let (rest, tail) = rest.split_at(tail_start(rest));
    let has_if = |tokens: &[Token]| tokens.iter().any(|token| token.is(Tag::If));
    let tail_follows_comma = tail.first().is_some_and(|first| first.is(Tag::Comma));
    let is_conditional = has_if(context) || has_if(rest) || tail_follows_comma && has_if(tail);
    let is_attributed = rest
        .windows(2)
        .any(|pair| pair[0].is(Tag::Comma) && matches!(pair[1].text.as_str(), "said" | "says"));
    let is_reported = REPORTING.contains(&clause.verb.as_str())
        || is_attributed
        || context
            .iter()
            .chain(rest)
            .any(|token| HEARSAY_WORDS.contains(&token.text.as_str()));
    if clause.voice != Voice::Order && (is_conditional || is_reported) {
        return Parsed::Hypothetical;
    }
    // In "they moved the exam" it does not matter who did.
    let is_anyone = matches!(subject, [they] if they.text == "they")
        && (meanings::is_change(&clause.verb) || clause.verb == "cancel")
        && rest
            .first()
            .is_some_and(|first| first.is_any(&[Tag::The, Tag::My, Tag::Our]));
    if clause.verb.is_empty()
        || !is_anyone
            && subject
                .iter()
                .any(|token| token.is_any(&[Tag::You, Tag::It, Tag::Their]))
    {
        return Parsed::Nothing;
    }
    read_subject(&mut clause, subject);
    clause.terms = terms(rest, &mut clause.marks, "");
    let is_cue = |token: &Token| token.entry.marks.has(Marks::CUED) || token.text == "remember";
    if context.iter().any(is_cue) {
        clause.marks.add(Marks::CUED);
    } else {
        clause.marks.remove(Marks::CUED);
    }
    read_object(&mut clause, rest);
    for mut term in context_terms {
        if !term.is_time() && FRAMING_LINKS.contains(&term.link.as_str()) {
            term.link = WITHIN.into();
        }
        clause.terms.push(term);
    }
    idioms(&mut clause, rest);
    let stands_in = |token: &Token| token.is_any(&[Tag::It, Tag::You, Tag::Interrogative]);
    if clause.object().next().is_none() && rest.iter().chain(tail.first()).any(stands_in) {
        clause.marks.add(Marks::UNNAMED);
    }
    let layout = Constituents {
        context,
        subject,
        verbs,
    };
    // Words that the claims leave out must not make two statements look the same.
    let is_left_out = |token: &Token| {
        token.is_any(&[Tag::It, Tag::You, Tag::Their])
            || UNCLAIMED_WORDS.contains(&token.text.as_str())
    };
    clause.says_more |=
        !tail.is_empty() || clause.marks.has(Marks::RULE) || predicate.iter().any(is_left_out);
    set_text(&mut clause, sentence, tokens, &layout);
    Parsed::Clause(Box::new(clause), subject_span(subject))
}

/// A lone token may be half of a contraction such as "I'm", so only its own text counts.
fn subject_span(subject: &[Token]) -> Subject {
    match subject {
        [] => 0..0,
        [only] => only.start..only.end.min(only.start + only.text.len()),
        [first, .., last] => first.start..last.end,
    }
}

fn read_subject(clause: &mut Clause, subject: &[Token]) {
    let Some(first) = subject.first() else { return };
    let is_user = |token: &Token| token.text == "user";
    let user = subject.iter().take(2).position(is_user).filter(|&at| {
        subject
            .get(at + 1)
            .is_none_or(|next| next.is(Tag::Possessive))
            && (at == 0 || first.is(Tag::The))
    });
    if subject.len() > 1 && subject.last().is_some_and(|last| last.is(Tag::I)) {
        clause.voice = Voice::Group;
        clause.says_more = true;
        return;
    }
    let has_tag = |tags: &[Tag]| subject.iter().any(|token| token.is_any(tags));
    clause.voice = if user.is_some() || has_tag(&[Tag::I, Tag::My]) {
        Voice::Own
    } else if has_tag(&[Tag::We, Tag::Our]) {
        Voice::Group
    } else {
        Voice::Plain
    };
    let after_user = user.map_or(0, |at| at + 1);
    clause.subject = terms(&subject[after_user..], &mut clause.marks, "");
    let is_former = |term: &ClaimTerm| FORMER_WORDS.contains(&term.word.as_str());
    if clause.subject.iter().any(is_former) && clause.tense == Tense::Present || first.is(Tag::A) {
        clause.marks.add(Marks::ALSO);
    }
    let is_current = |term: &ClaimTerm| matches!(term.word.as_str(), "new" | "current" | "updated");
    if clause.subject.iter().any(is_current) && clause.subject.len() > 1 {
        clause.marks.add(Marks::NOW);
        clause.subject.retain(|term| !is_current(term));
    }
    let is_near_day =
        |term: &ClaimTerm| matches!(term.word.as_str(), "today" | "tonight" | "tomorrow");
    if clause.subject.iter().any(is_near_day) {
        clause.marks.add(Marks::TEMPORARY);
    }
}

/// The content words, each with the preposition that governs it.
fn terms(tokens: &[Token], marks: &mut Marks, first_link: &str) -> Vec<ClaimTerm> {
    let mut terms: Vec<ClaimTerm> = Vec::new();
    let mut link = first_link;
    let mut follows_link = false;
    let is_after_verb = first_link.is_empty();
    for (at, token) in tokens.iter().enumerate() {
        match token.entry.tag {
            Tag::Preposition
                if token.word == "of"
                    && terms.last().is_some_and(|last| {
                        last.kind == TermKind::Amount || last.kind == TermKind::Day
                    }) =>
            {
                follows_link = true
            }
            Tag::Preposition if token.word == "of" && !link.is_empty() => {}
            Tag::Preposition => {
                link = &token.word;
                follows_link = true;
            }
            Tag::When | Tag::If => {
                link = "when";
                follows_link = true;
            }
            Tag::Adverb if token.text == "not" && terms.iter().any(|term| !term.is_time()) => {
                link = INSTEAD
            }
            Tag::Adverb
                if token.text == "no"
                    && (!terms.is_empty()
                        || tokens.get(at + 1).is_some_and(|next| next.is(Tag::Comma))) => {}
            Tag::Adverb | Tag::Interjection
                if is_after_verb
                    && (!token.entry.is_listed
                        || matches!(token.text.as_str(), "well" | "often" | "a_lot")
                            && marks.has(Marks::NOT)) =>
            {
                terms.push(ClaimTerm {
                    link: "how".into(),
                    span: (token.start, token.end),
                    ..ClaimTerm::new(&token.word, TermKind::Quality, "")
                });
            }
            Tag::Adverb => add_marks(marks, token),
            Tag::Content => {
                let keeps_link = !token.is_time()
                    || follows_link
                    || terms.last().is_some_and(ClaimTerm::is_time);
                let link = if keeps_link { link } else { "" };
                let is_activity =
                    token.form() == Some(Form::Ing) && token.entry.kind == TermKind::Word;
                let word = if is_activity {
                    token.verb()
                } else {
                    &token.word
                };
                // "In an Airbnb" names a sort of place, not a place.
                let is_common = token.entry.kind == TermKind::Name
                    && token.entry.class.is_empty()
                    && matches!(link, "in" | "at")
                    && at > 0
                    && tokens[at - 1].is(Tag::A);
                let kind = if is_common {
                    TermKind::Word
                } else {
                    token.entry.kind
                };
                terms.push(ClaimTerm {
                    link: link.into(),
                    span: (token.start, token.end),
                    ..ClaimTerm::new(word, kind, token.entry.class)
                });
                follows_link = false;
            }
            _ => {}
        }
    }
    terms
}

/// Sets the clause's owner and marks from the object's articles and form.
fn read_object(clause: &mut Clause, rest: &[Token]) {
    let rest = &rest[count_adverbs(rest)..];
    let length = rest
        .iter()
        .skip(1)
        .position(|token| token.is(Tag::Preposition) || token.is_time())
        .map_or(rest.len(), |at| at + 1);
    let Some(first) = rest.first() else { return };
    clause.definite = first.is_any(&[Tag::The, Tag::My, Tag::Our])
        || rest.get(1).is_some_and(|next| next.is(Tag::Possessive));
    clause.owner = match first.entry.tag {
        Tag::My => Possessor::Speaker,
        Tag::Our => Possessor::Group,
        Tag::Their => Possessor::Subject,
        _ => Possessor::Unstated,
    };
    if first.is(Tag::A) {
        clause.marks.add(Marks::INDEFINITE);
    }
    if rest[..length].iter().any(|token| token.is(Tag::And)) {
        clause.marks.add(Marks::LIST);
    }
    if rest[..length]
        .iter()
        .any(|token| ADDITIONAL_WORDS.contains(&token.text.as_str()))
    {
        clause.marks.add(Marks::ALSO);
    }
    if clause.definite
        && clause.verb == "be"
        && clause
            .terms
            .first()
            .is_some_and(|term| matches!(term.word.as_str(), "new" | "current"))
    {
        clause.terms.remove(0);
        clause.marks.add(Marks::NOW);
    }
    // Without capitals to go by, a bare unknown word after a link is taken for a name.
    if !rest.iter().any(|token| token.is_capital)
        && NAME_TAKING_VERBS.contains(&clause.verb.as_str())
    {
        let is_bare = |pair: &&[Token]| {
            BEFORE_NAME.contains(&pair[0].text.as_str())
                && pair[1].is_kind(TermKind::Word)
                && !pair[1].entry.is_listed
                && !pair[1].is_plural
                && pair[1].form().is_none()
        };
        for pair in rest
            .windows(2)
            .filter(is_bare)
            .filter(|pair| !matches!(pair[1].text.as_str(), "home" | "school" | "sea"))
        {
            clause
                .terms
                .iter_mut()
                .filter(|term| term.span.0 == pair[1].start)
                .for_each(|term| term.kind = TermKind::Name);
        }
    }
}

/// Sets the clause's text to the speaker's words, without opening and closing asides.
fn set_text(clause: &mut Clause, sentence: &str, tokens: &[Token], layout: &Constituents) {
    let is_aside = |token: &Token| {
        let is_opener = token.is(Tag::Adverb)
            && !token.entry.marks.has(
                Marks::NOT
                    .and(Marks::STANDING)
                    .and(Marks::HEDGED)
                    .and(Marks::TEMPORARY),
            )
            && !PRESENT_ADVERBS.contains(&token.text.as_str());
        is_opener
            || !token.is_any(&[
                Tag::Content,
                Tag::Preposition,
                Tag::When,
                Tag::If,
                Tag::Because,
                Tag::Adverb,
            ])
            || token.text == "remember"
    };
    let first = layout
        .context
        .iter()
        .take_while(|token| is_aside(token))
        .count();
    let last = tokens[first..].iter().rfind(|token| {
        !token.is_any(&[
            Tag::Comma,
            Tag::Colon,
            Tag::And,
            Tag::But,
            Tag::Interjection,
        ]) && (!token.is(Tag::Break) || token.text == ")")
            || token.text == "well"
    });
    let start = tokens[first].start;
    let text = &sentence[start..last.map_or(start, |last| last.end)];
    let prefix = match layout.verbs.first() {
        Some(verb)
            if layout.subject.is_empty() && clause.voice == Voice::Own && verb.start == start =>
        {
            if verb.text == "been" {
                "I've "
            } else {
                "I "
            }
        }
        _ => "",
    };
    clause.text = [prefix, text].concat();
    if !prefix.is_empty()
        && let Some(initial) = clause.text.get_mut(prefix.len()..prefix.len() + 1)
    {
        initial.make_ascii_lowercase();
    }
    let needs_capital =
        prefix.is_empty() && !tokens[first].is(Tag::Content) || clause.voice == Voice::Order;
    if needs_capital && let Some(initial) = clause.text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    let shift = |at: usize| (at + prefix.len()).saturating_sub(start);
    for term in clause.subject.iter_mut().chain(&mut clause.terms) {
        term.span = (shift(term.span.0), shift(term.span.1));
    }
}
