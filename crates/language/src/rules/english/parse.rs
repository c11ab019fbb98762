//! Reads one English clause: who, does what, to what, and how surely.

use super::grammar::ADDRESSES;
use super::idioms::idioms;
use super::lexicon::{Entry, Form, Part};
use super::predicate::{add_marks, verb_group};
use super::split::{find_verb, lead_length};
use super::tokens::Token;
use super::verbs::{REPORTING, STANDING};
use crate::rules::claim::{Kind, Marks, Term, Voice};
use crate::rules::clause::{Clause, INSTEAD, Owner, Tense, WITHIN};
use crate::rules::meanings::{self, listed};

pub(super) enum Parsed {
    Clause(Box<Clause>, Subject),
    /// A wish, a condition or someone else's word, which may govern the clauses after it.
    Unreal,
    Nothing,
}

/// Where the subject stands in the sentence, in bytes.
pub(super) type Subject = std::ops::Range<usize>;

/// A clause's tokens, by their job.
#[derive(Default)]
pub(super) struct Layout<'a> {
    pub context: &'a [Token],
    pub subject: &'a [Token],
    pub verbs: &'a [Token],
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
    let setting = |term: Term| {
        if !term.is_time() && listed("in at on to as", &term.link) {
            Term {
                link: WITHIN.into(),
                ..term
            }
        } else {
            term
        }
    };
    clause.terms.extend(context_terms.into_iter().map(setting));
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
    let span = subject
        .first()
        .zip(subject.last())
        .map_or(0..0, |(first, last)| {
            first.start
                ..first.start
                    + first
                        .text
                        .len()
                        .min(last.end - first.start)
                        .max(if subject.len() > 1 {
                            last.end - first.start
                        } else {
                            0
                        })
        });
    Parsed::Clause(Box::new(clause), span)
}

/// Where "because ..." or ", still unpacking" begins.
fn tail_start(rest: &[Token]) -> usize {
    let opens_aside = |at: usize| {
        let next = rest[at + 1..].iter().find(|token| !token.is(Part::Adverb));
        let is_listing = rest[..at].iter().any(|token| token.text.ends_with("ing"))
            || rest
                .get(at + 2)
                .is_some_and(|after| after.is_any(&[Part::Comma, Part::And]));
        rest[at].is(Part::Comma)
            && !is_listing
            && next.is_some_and(|next| {
                next.is_kind(Kind::Word) && next.text.ends_with("ing") && !next.entry.is_vague
            })
    };
    let opens_tail = |at: usize| {
        rest[at].is_any(&[Part::Because, Part::Asks])
            || opens_aside(at)
            || rest[at].is(Part::Comma) && is_afterthought(&rest[..at], &rest[at + 1..])
    };
    (0..rest.len())
        .find(|&at| opens_tail(at))
        .unwrap_or(rest.len())
}

/// After a comma: whom it is said to, or the opening of a clause that was cut off.
fn is_afterthought(before: &[Token], after: &[Token]) -> bool {
    let is_list = before.iter().any(|token| token.is(Part::Comma));
    // "A dog, Fig" and "Portland, Oregon" name what went before, which a time or a plural cannot be.
    let cannot_be_named = |last: &Token| {
        last.is_time() || last.is(Part::Adverb) || last.is_plural && !last.is_capital
    };
    match after {
        [only]
        | [
            Token {
                entry: Entry { part: Part::My, .. },
                ..
            },
            only,
        ] if listed(ADDRESSES, &only.text) => true,
        [name] => {
            name.is_kind(Kind::Name)
                && name.entry.sort.is_empty()
                && !is_list
                && before
                    .last()
                    .is_some_and(|last| cannot_be_named(last) || last.form() == Some(Form::Ing))
        }
        [and, next, ..] if and.is(Part::And) => {
            !is_list && next.is_any(&[Part::Link, Part::When, Part::The])
        }
        [verb, next, ..] => !is_list && verb.form() == Some(Form::Plain) && next.is(Part::A),
        [] => false,
    }
}

/// The lead, and a phrase such as "in this repo," or "when I ask for code,".
fn context_length(tokens: &[Token]) -> usize {
    let lead = lead_length(tokens);
    if !tokens
        .get(lead)
        .is_some_and(|first| first.is_any(&[Part::Link, Part::When, Part::If, Part::Because]))
    {
        return lead;
    }
    let comma = tokens[lead..]
        .iter()
        .position(|token| token.is(Part::Comma));
    let pronoun = tokens[lead..]
        .iter()
        .skip(2)
        .position(|token| token.is_any(&[Part::I, Part::We]))
        .map(|at| at + 2);
    comma
        .or(pronoun)
        .map_or(lead, |end| lead + end + lead_length(&tokens[lead + end..]))
}

/// The length of the subject. Without one, it is an order or a note that leaves out "I".
fn find_subject(clause: &mut Clause, context: &[Token], body: &[Token]) -> Option<usize> {
    let first = body.first()?;
    let next = body.get(1)?;
    let is_marked = context
        .iter()
        .any(|token| token.entry.marks.has(Marks::STANDING));
    let found = find_verb(body);
    let has_auxiliary = found.is_some_and(|verb| {
        body[verb..]
            .iter()
            .find(|token| !token.is(Part::Adverb))
            .is_some_and(Token::is_auxiliary)
    });
    let is_plain = first.form() == Some(Form::Plain)
        || first.form().is_some() && first.verb() == first.text
        || first.text == "be";
    let opens_with_verb = found.is_none()
        || !has_auxiliary && (is_marked || listed(STANDING, &first.text))
        || next.is_determiner() && !next.is(Part::Possessive)
        || next.is(Part::Me);
    let is_unknown_order = is_marked
        && found.is_none()
        && first.is_kind(Kind::Word)
        && first.form().is_none()
        && !first.is_plural
        && !first.entry.is_listed;
    // "Set", "put" and "cut" are their own past, so only "just" or a past day makes them a report.
    let is_dated = context
        .iter()
        .any(|token| listed("just already finally recently", &token.text))
        || body
            .iter()
            .any(|token| token.entry.sort == "past" || token.text == "ago");
    let may_be_order =
        first.verb() == first.text && !listed("quit hurt hit cost", &first.text) && !is_dated;
    let is_about_past = first.form() == Some(Form::Past) && !is_marked && !may_be_order;
    if first.text == "do" && next.text == "not"
        || is_plain && opens_with_verb && !is_about_past && !next.is(Part::Colon)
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
    found.or_else(|| body.iter().take(5).position(|token| token.is(Part::Colon)))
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
        (clause.voice, clause.says_more) = (Voice::Group, true);
        return;
    }
    clause.voice = match () {
        () if user.is_some()
            || subject
                .iter()
                .any(|token| token.is_any(&[Part::I, Part::My])) =>
        {
            Voice::Own
        }
        () if subject
            .iter()
            .any(|token| token.is_any(&[Part::We, Part::Our])) =>
        {
            Voice::Group
        }
        () => Voice::Plain,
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

/// The content words, each under the link before it.
fn terms(tokens: &[Token], marks: &mut Marks, first_link: &str) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    let (mut link, mut is_fresh) = (first_link, false);
    let is_after_verb = first_link.is_empty();
    for (at, token) in tokens.iter().enumerate() {
        match token.entry.part {
            Part::Link
                if token.word == "of"
                    && terms.last().is_some_and(|last| {
                        last.kind == Kind::Amount || last.kind == Kind::Day
                    }) =>
            {
                is_fresh = true
            }
            Part::Link if token.word == "of" && !link.is_empty() => {}
            Part::Link => (link, is_fresh) = (&token.word, true),
            Part::When | Part::If => (link, is_fresh) = ("when", true),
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
                    !token.is_time() || is_fresh || terms.last().is_some_and(Term::is_time);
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
                is_fresh = false;
            }
            _ => {}
        }
    }
    terms
}

/// What the object's articles and shape say.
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

/// The clause in the speaker's words, without asides.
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
    if let Some(initial) = clause
        .text
        .get_mut(prefix.len()..prefix.len() + 1)
        .filter(|_| !prefix.is_empty())
    {
        initial.make_ascii_lowercase();
    }
    if let Some(initial) = clause.text.get_mut(..1).filter(|_| {
        prefix.is_empty() && !tokens[first].is(Part::Content) || clause.voice == Voice::Order
    }) {
        initial.make_ascii_uppercase();
    }
    for term in clause.subject.iter_mut().chain(&mut clause.terms) {
        term.span = (
            (term.span.0 + prefix.len()).saturating_sub(start),
            (term.span.1 + prefix.len()).saturating_sub(start),
        );
    }
}
