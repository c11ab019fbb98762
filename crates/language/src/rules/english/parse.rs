//! Parses one English clause into its subject, verb, terms and marks.

use super::boundaries::{context_length, find_subject, tail_start};
use super::idioms::idioms;
use super::lexicon::{Form, Part};
use super::predicate::{add_marks, verb_group};
use super::tokens::Token;
use super::verbs::REPORTING;
use crate::rules::claim::{Kind, Marks, Term, Voice};
use crate::rules::clause::{Clause, INSTEAD, Owner, Tense, WITHIN};
use crate::rules::meanings::{self, listed};

pub(super) enum Parsed {
    Clause(Box<Clause>, Subject),
    /// A wish, a condition or reported speech, which may govern the clauses after it.
    Unreal,
    Nothing,
}

/// The subject's byte range in the sentence.
pub(super) type Subject = std::ops::Range<usize>;

/// A clause's tokens, by grammatical role.
struct Layout<'a> {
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
        return Parsed::Unreal;
    };
    let (verbs, rest) = predicate.split_at(length);
    let (rest, tail) = rest.split_at(tail_start(rest));
    let is_conditional = context
        .iter()
        .chain(rest)
        .chain(tail.iter().filter(|_| tail[0].is(Part::Comma)))
        .any(|token| token.is(Part::If));
    let is_attributed = rest
        .windows(2)
        .any(|pair| pair[0].is(Part::Comma) && listed("said says", &pair[1].text));
    let is_reported = listed(REPORTING, &clause.verb)
        || is_attributed
        || context
            .iter()
            .chain(rest)
            .any(|token| listed("according apparently supposedly allegedly", &token.text));
    if clause.voice != Voice::Order && (is_conditional || is_reported) {
        return Parsed::Unreal;
    }
    // In "they moved the exam" it does not matter who did.
    let is_anyone = matches!(subject, [they] if they.text == "they")
        && (meanings::is_change(&clause.verb) || clause.verb == "cancel")
        && rest
            .first()
            .is_some_and(|first| first.is_any(&[Part::The, Part::My, Part::Our]));
    if clause.verb.is_empty()
        || !is_anyone
            && subject
                .iter()
                .any(|token| token.is_any(&[Part::You, Part::Pointer, Part::Their]))
    {
        return Parsed::Nothing;
    }
    read_subject(&mut clause, subject);
    clause.terms = terms(rest, &mut clause.marks, "");
    if !context
        .iter()
        .any(|token| token.entry.marks.has(Marks::CUED) || token.text == "remember")
    {
        clause.marks.remove(Marks::CUED);
    } else {
        clause.marks.add(Marks::CUED);
    }
    read_object(&mut clause, rest);
    let as_setting = |term: Term| {
        if !term.is_time() && listed("in at on to as", &term.link) {
            Term {
                link: WITHIN.into(),
                ..term
            }
        } else {
            term
        }
    };
    clause
        .terms
        .extend(context_terms.into_iter().map(as_setting));
    idioms(&mut clause, rest);
    let layout = Layout {
        context,
        subject,
        verbs,
    };
    // Words that the claims leave out must not make two statements look the same.
    let is_left_out = |token: &Token| {
        token.is_any(&[Part::Pointer, Part::You, Part::Their])
            || listed("up down out off away only all or here", &token.text)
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
            .is_none_or(|next| next.is(Part::Possessive))
            && (at == 0 || first.is(Part::The))
    });
    if subject.len() > 1 && subject.last().is_some_and(|last| last.is(Part::I)) {
        clause.voice = Voice::Group;
        clause.says_more = true;
        return;
    }
    let has_part = |parts: &[Part]| subject.iter().any(|token| token.is_any(parts));
    clause.voice = if user.is_some() || has_part(&[Part::I, Part::My]) {
        Voice::Own
    } else if has_part(&[Part::We, Part::Our]) {
        Voice::Group
    } else {
        Voice::Plain
    };
    clause.subject = terms(
        &subject[user.map_or(0, |at| at + 1)..],
        &mut clause.marks,
        "",
    );
    let has =
        |clause: &Clause, words: &str| clause.subject.iter().any(|term| listed(words, &term.word));
    if has(clause, "old previous former original ex") && clause.tense == Tense::Present
        || first.is(Part::A)
    {
        clause.marks.add(Marks::ALSO);
    }
    if has(clause, "new current updated") && clause.subject.len() > 1 {
        clause.marks.add(Marks::NOW);
        clause
            .subject
            .retain(|term| !listed("new current updated", &term.word));
    }
    if has(clause, "today tonight tomorrow") {
        clause.marks.add(Marks::PASSING);
    }
}

/// The content words, each with the preposition that governs it.
fn terms(tokens: &[Token], marks: &mut Marks, first_link: &str) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    let (mut link, mut follows_link) = (first_link, false);
    let is_after_verb = first_link.is_empty();
    for (at, token) in tokens.iter().enumerate() {
        match token.entry.part {
            Part::Link
                if token.word == "of"
                    && terms.last().is_some_and(|last| {
                        last.kind == Kind::Amount || last.kind == Kind::Day
                    }) =>
            {
                follows_link = true
            }
            Part::Link if token.word == "of" && !link.is_empty() => {}
            Part::Link => {
                link = &token.word;
                follows_link = true;
            }
            Part::When | Part::If => {
                link = "when";
                follows_link = true;
            }
            Part::Adverb if token.text == "not" && terms.iter().any(|term| !term.is_time()) => {
                link = INSTEAD
            }
            Part::Adverb
                if token.text == "no"
                    && (!terms.is_empty()
                        || tokens.get(at + 1).is_some_and(|next| next.is(Part::Comma))) => {}
            Part::Adverb | Part::Aside
                if is_after_verb
                    && (!token.entry.is_listed
                        || listed("well often a_lot", &token.text) && marks.has(Marks::NOT)) =>
            {
                terms.push(Term {
                    link: "how".into(),
                    span: (token.start, token.end),
                    ..Term::new(&token.word, Kind::Quality, "")
                });
            }
            Part::Adverb => add_marks(marks, token),
            Part::Content => {
                let keeps_link =
                    !token.is_time() || follows_link || terms.last().is_some_and(Term::is_time);
                let link = if keeps_link { link } else { "" };
                let is_activity = token.form() == Some(Form::Ing) && token.entry.kind == Kind::Word;
                let word = if is_activity {
                    token.verb()
                } else {
                    &token.word
                };
                // "In an Airbnb" names a sort of place, not a place.
                let is_common = token.entry.kind == Kind::Name
                    && token.entry.sort.is_empty()
                    && listed("in at", link)
                    && at > 0
                    && tokens[at - 1].is(Part::A);
                let kind = if is_common {
                    Kind::Word
                } else {
                    token.entry.kind
                };
                terms.push(Term {
                    link: link.into(),
                    span: (token.start, token.end),
                    ..Term::new(word, kind, token.entry.sort)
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
    let rest = &rest[rest
        .iter()
        .take_while(|token| token.is(Part::Adverb))
        .count()..];
    let length = rest
        .iter()
        .skip(1)
        .position(|token| token.is(Part::Link) || token.is_time())
        .map_or(rest.len(), |at| at + 1);
    let Some(first) = rest.first() else { return };
    clause.definite = first.is_any(&[Part::The, Part::My, Part::Our])
        || rest.get(1).is_some_and(|next| next.is(Part::Possessive));
    clause.owner = match first.entry.part {
        Part::My => Owner::Speaker,
        Part::Our => Owner::Group,
        Part::Their => Owner::Subject,
        _ => Owner::Unsaid,
    };
    if first.is(Part::A) {
        clause.marks.add(Marks::INDEFINITE);
    }
    if rest[..length].iter().any(|token| token.is(Part::And)) {
        clause.marks.add(Marks::LIST);
    }
    if rest[..length]
        .iter()
        .any(|token| listed("another second extra side", &token.text))
    {
        clause.marks.add(Marks::ALSO);
    }
    if clause.definite
        && clause.verb == "be"
        && clause
            .terms
            .first()
            .is_some_and(|term| listed("new current", &term.word))
    {
        clause.terms.remove(0);
        clause.marks.add(Marks::NOW);
    }
    // Without capitals to go by, a bare unknown word after a link is taken for a name.
    if !rest.iter().any(|token| token.is_capital)
        && listed("live move work relocate study call base", &clause.verb)
    {
        let is_bare = |pair: &&[Token]| {
            listed("in at to for me", &pair[0].text)
                && pair[1].is_kind(Kind::Word)
                && !pair[1].entry.is_listed
                && !pair[1].is_plural
                && pair[1].form().is_none()
        };
        for pair in rest
            .windows(2)
            .filter(is_bare)
            .filter(|pair| !listed("home school sea", &pair[1].text))
        {
            clause
                .terms
                .iter_mut()
                .filter(|term| term.span.0 == pair[1].start)
                .for_each(|term| term.kind = Kind::Name);
        }
    }
}

/// Sets the clause's text to the speaker's words, without opening and closing asides.
fn set_text(clause: &mut Clause, sentence: &str, tokens: &[Token], layout: &Layout) {
    let is_aside = |token: &Token| {
        let is_opener = token.is(Part::Adverb)
            && !token.entry.marks.has(
                Marks::NOT
                    .and(Marks::STANDING)
                    .and(Marks::HEDGED)
                    .and(Marks::PASSING),
            )
            && !listed(
                "now currently lately recently nowadays these_days",
                &token.text,
            );
        is_opener
            || !token.is_any(&[
                Part::Content,
                Part::Link,
                Part::When,
                Part::If,
                Part::Because,
                Part::Adverb,
            ])
            || token.text == "remember"
    };
    let first = layout
        .context
        .iter()
        .take_while(|token| is_aside(token))
        .count();
    let last = tokens[first..].iter().rfind(|token| {
        !token.is_any(&[Part::Comma, Part::Colon, Part::And, Part::But, Part::Aside])
            && (!token.is(Part::Break) || token.text == ")")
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
        prefix.is_empty() && !tokens[first].is(Part::Content) || clause.voice == Voice::Order;
    if needs_capital && let Some(initial) = clause.text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    for term in clause.subject.iter_mut().chain(&mut clause.terms) {
        term.span = (
            (term.span.0 + prefix.len()).saturating_sub(start),
            (term.span.1 + prefix.len()).saturating_sub(start),
        );
    }
}
