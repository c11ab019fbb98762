//! Whether an overheard English clause is worth keeping: it stands alone, and says something in particular.

use super::junk::{is_junk, is_platitude};
use super::lexicon::{Form, Part};
use super::parse::Layout;
use super::tokens::Token;
use super::verbs::{CHATTER, HABITS, STANDING};
use crate::rules::claim::{Kind, Marks, Voice};
use crate::rules::clause::{Clause, Tense};
use crate::rules::meanings::{self, ENDINGS, OUTCOMES, listed};

const MOST_WORDS: usize = 36;
/// Verbs of which even a bare object is news.
const MILESTONES: &str = "buy adopt win marry join start open launch publish break injure found lose apply pass \
    enrol accept hire diagnose inherit rent sign_up take_up";
/// Verbs that are news with a name or an amount.
pub(super) const EXPERIENCES: &str = "meet go travel attend read watch play book schedule save budget allocate pay earn receive \
    sign register submit live work teach run climb participate set_up";
/// Said of a thing, these report a passing fault.
const TROUBLE: &str = "fail crash throw return hang print freeze";
const LONGEST_TAIL: usize = 12;

pub(super) fn is_worth_keeping(clause: &Clause, layout: &Layout) -> bool {
    let words = || {
        layout
            .context
            .iter()
            .chain(layout.subject)
            .chain(layout.rest)
    };
    let is_quotation = |token: &Token| token.is_quoted && token.text.split(' ').count() > 7;
    let is_fault = listed("get keep have see", &clause.verb)
        && words()
            .any(|token| listed("error bug exception response", &token.word) || token.is_quoted)
        || layout
            .subject
            .last()
            .is_some_and(|head| listed("error bug exception", &head.word));
    if words().count() > MOST_WORDS
        || is_fault
        || words().any(is_quotation)
        || dangles(clause, layout)
    {
        return false;
    }
    if clause.marks.has(Marks::CUED) {
        return !is_platitude(clause, layout);
    }
    match clause.voice {
        _ if is_junk(clause, layout) => false,
        Voice::Order => is_standing_order(clause, layout),
        _ if listed(CHATTER, &clause.verb)
            && !(clause.verb == "need"
                && clause.voice == Voice::Plain
                && clause.object().any(|term| term.kind == Kind::Amount))
            && !(clause.verb == "push" && clause.under("to").any(|term| term.is_time())) =>
        {
            false
        }
        Voice::Own | Voice::Group if clause.subject.is_empty() => is_about_self(clause, layout),
        _ => is_about_other(clause, layout),
    }
}

/// Whether it leans on something said elsewhere, or speaks of the listener.
fn dangles(clause: &Clause, layout: &Layout) -> bool {
    let has_antecedent = |at: usize| {
        !clause.subject.is_empty()
            || layout.rest[..at].iter().any(|token| {
                token.is_kind(Kind::Name) || listed("kin holder many", token.entry.sort)
            })
    };
    let points = |(at, token): (usize, &Token)| match token.entry.part {
        Part::Pointer => {
            token.text != "it"
                || !layout
                    .rest
                    .get(at + 1)
                    .is_some_and(|next| next.is(Part::When))
                || at > 0
                || clause.verb != "like"
        }
        Part::Their => !has_antecedent(at),
        Part::You => clause.voice != Voice::Order,
        _ => token.word == "one" || token.text == "here",
    };
    let ends_open = layout
        .rest
        .iter()
        .rfind(|token| !token.is_any(&[Part::Adverb, Part::Comma, Part::Colon]))
        .is_some_and(|last| {
            last.is(Part::Link) && clause.verb != "turn_on"
                || last.is_determiner() && !last.is(Part::Possessive)
        });
    let context_points = layout.context.iter().any(|token| {
        token.is_any(&[Part::Pointer, Part::Their]) && token.text != "that"
            || token.is(Part::You) && clause.voice != Voice::Order
    });
    let is_bare = clause.marks.has(Marks::INDEFINITE)
        || layout
            .rest
            .iter()
            .rev()
            .take(2)
            .any(|token| token.is(Part::A));
    let needs_tail = |first: &Token| {
        first.is(Part::Asks)
            || first.text == "that"
                && is_bare
                && !keeps_tail(layout.tail)
                && !layout.rest.iter().any(is_exact)
    };
    let is_cut_short = layout.tail.first().is_some_and(needs_tail);
    layout.rest.iter().enumerate().any(points) || is_cut_short || ends_open || context_points
}

pub(super) fn keeps_tail(tail: &[Token]) -> bool {
    let is_loose = |token: &Token| {
        token.is_any(&[Part::You, Part::Pointer, Part::Their, Part::If, Part::Asks])
            || token.entry.is_feeling
    };
    let restricts = tail
        .first()
        .is_some_and(|first| listed("that who where because", &first.text));
    restricts && (3..=LONGEST_TAIL).contains(&tail.len()) && !tail.iter().any(is_loose)
}

pub(super) fn is_particular(token: &Token) -> bool {
    let is_talk = token.entry.verb.is_some_and(|(verb, _)| {
        listed(CHATTER, verb) || listed("do get go make keep take have be", verb)
    });
    token.is(Part::Content)
        && !token.entry.is_vague
        && !token.is_time()
        && token.entry.kind != Kind::Quality
        && !is_talk
}

/// A name, a figure, a time or a state.
fn is_exact(token: &Token) -> bool {
    token.is(Part::Content)
        && !matches!(token.entry.kind, Kind::Word | Kind::Quality | Kind::Choice)
        && token.entry.sort != "near"
}

fn is_standing_order(clause: &Clause, layout: &Layout) -> bool {
    let is_about_replies = layout
        .rest
        .iter()
        .any(|token| token.is_plural && listed("answer reply response", &token.word));
    let is_rule = listed(STANDING, &clause.verb)
        && !clause.marks.has(Marks::INDEFINITE)
        && !clause.definite
        && layout.rest.len() < 12
        && (layout
            .rest
            .iter()
            .any(|token| token.is(Part::Link) || is_exact(token))
            || clause.verb != "use"
            || clause.marks.has(Marks::NOT));
    let is_general = clause
        .marks
        .has(Marks::STANDING.and(Marks::FOR_NOW).and(Marks::NOW))
        || layout
            .context
            .iter()
            .any(|token| listed("whenever every_time", &token.text));
    let is_cheer = listed(
        "give_up quit forget lose stop let be feel hesitate underestimate doubt worry remember believe",
        &clause.verb,
    ) && !layout.rest.iter().any(|token| token.is_kind(Kind::State));
    let is_just_now = layout
        .context
        .iter()
        .any(|token| listed("now actually", &token.text))
        && !clause.marks.has(Marks::STANDING);
    let is_manner = listed("answer reply respond explain write speak", &clause.verb)
        && clause.under("how").next().is_some();
    clause.verb == "call_me"
        || is_general && !is_just_now && is_manner
        || (is_general && !is_just_now || is_rule || is_about_replies)
            && !is_cheer
            && layout
                .rest
                .iter()
                .any(|token| is_particular(token) || token.is_time())
}

/// What the words after the verb amount to.
struct Substance {
    particulars: usize,
    is_exact: bool,
    has_date: bool,
    has_time: bool,
    has_feeling: bool,
    is_ending: bool,
}

impl Substance {
    fn of(clause: &Clause, layout: &Layout) -> Self {
        Self {
            particulars: layout
                .rest
                .iter()
                .filter(|token| is_particular(token))
                .count(),
            is_exact: layout.rest.iter().enumerate().any(|(at, token)| {
                // In "MVP goals" the name only says what kind.
                let is_modifier = token.is_kind(Kind::Name)
                    && token.entry.sort.is_empty()
                    && clause.voice == Voice::Plain
                    && layout
                        .rest
                        .get(at + 1)
                        .is_some_and(|next| next.is_kind(Kind::Word) && next.entry.is_vague);
                is_exact(token)
                    && !is_modifier
                    && !token.is_time()
                    && (!token.is_kind(Kind::State) || listed("be use prefer make", &clause.verb))
            }),
            has_date: clause.terms.iter().any(|term| term.kind == Kind::Day),
            has_time: clause.terms.iter().any(|term| term.is_time()),
            has_feeling: layout.rest.iter().any(|token| token.entry.is_feeling),
            is_ending: clause.tense == Tense::Past
                && ENDINGS
                    .iter()
                    .any(|ending| listed(ending.verbs, &clause.verb)),
        }
    }
}

pub(super) fn is_milestone(clause: &Clause) -> bool {
    listed(MILESTONES, &clause.verb)
}

pub(super) fn is_change(clause: &Clause) -> bool {
    let is_news = clause.tense != Tense::Present || clause.passive || clause.marks.has(Marks::NOW);
    let has_goal = clause.under("to").next().is_some()
        || listed("replace swap rebuild rewrite", &clause.verb)
            && clause
                .terms
                .iter()
                .any(|term| term.kind == Kind::Name && !term.link.is_empty());
    meanings::is_change(&clause.verb) && is_news && has_goal
        || clause.verb == "make"
            && clause.definite
            && clause
                .object()
                .last()
                .is_some_and(|last| last.kind == Kind::State)
        || clause.verb == "take_over"
        || OUTCOMES
            .iter()
            .any(|(verb, ..)| *verb == clause.verb && *verb != "fix")
}

fn is_about_self(clause: &Clause, layout: &Layout) -> bool {
    let said = Substance::of(clause, layout);
    let is_habit = listed(HABITS, &clause.verb);
    let is_changed = clause.marks.has(Marks::NOW.and(Marks::BEGUN));
    let first = layout.rest.iter().find(|token| !token.is(Part::Adverb));
    // "The report" is one that the listener knows of, and a later reader does not.
    let is_allusive = first.is_some_and(|first| first.is(Part::The))
        && !said.is_exact
        && !said.has_time
        && !clause.marks.has(Marks::NOW);
    let in_object = |token: &&Token| {
        clause.object().any(|term| term.span.0 == token.start) && token.entry.sort != "count"
    };
    let mut object = layout.rest.iter().filter(in_object).peekable();
    let has_vague_object = object.peek().is_some()
        && !object.any(is_particular)
        && !layout.rest.iter().any(|token| token.is_kind(Kind::Name));
    let is_fragment = layout.subject.is_empty()
        && (clause.tense == Tense::Present && !is_changed
            || !said.is_exact && !said.has_date && !clause.marks.has(Marks::INDEFINITE));
    let is_musing = clause.marks.has(Marks::HEDGED) && !said.is_exact
        || clause.marks.has(Marks::RULE)
            && (!is_habit || clause.voice == Voice::Group && !clause.marks.has(Marks::NOT));
    // "Let's have fun tomorrow" only cheers, and "we had a rough time" tells of a mood.
    let is_cheer = clause.tense == Tense::Future
        && !clause.marks.has(Marks::DECIDED)
        && clause.voice == Voice::Group
        && listed("make have keep get do", &clause.verb)
        && !said.is_exact;
    let is_mood = clause.verb == "have"
        && clause.tense == Tense::Past
        && !said.is_exact
        && clause
            .object()
            .any(|term| listed("blast time experience incident moment fun", &term.word));
    if is_cheer
        || is_mood
        || is_fragment
        || is_musing
        || said.has_feeling && !said.is_exact && (said.particulars < 2 || !said.has_date)
    {
        return false;
    }
    match (clause.verb.as_str(), clause.tense) {
        (_, Tense::Future) => {
            said.particulars > 0
                && (clause.marks.has(Marks::DECIDED)
                    || (said.has_date || said.is_exact)
                        && !layout
                            .verbs
                            .iter()
                            .any(|token| token.text.starts_with("will"))
                    || said.has_date && said.particulars > 1)
        }
        ("be", _) => is_description(clause, &said),
        ("have" | "get", Tense::Ongoing) => said.has_date && said.particulars > 0,
        ("like", tense) => {
            said.is_exact
                && !is_allusive
                && !first.is_some_and(|first| first.is(Part::The) && layout.rest.len() < 4)
                || said.particulars > 0 && !is_allusive && !has_vague_object && tense != Tense::Past
        }
        _ if said.particulars == 0 => is_told_by_verb(clause, layout, &said),
        _ if has_vague_object => false,
        _ if said.is_ending || is_change(clause) || clause.marks.has(Marks::DECIDED) => true,
        // What was done, but not when, matters only if it is the kind of thing that lasts.
        (verb, Tense::Past) if said.is_exact && !said.has_time => {
            clause.marks.has(Marks::NOT.and(Marks::BEGUN))
                || clause.passive
                || is_milestone(clause)
                || is_of_a_life(clause)
                || listed(EXPERIENCES, verb)
        }
        _ if said.is_exact || said.has_time => true,
        (_, Tense::Past) => {
            !is_allusive
                && clause.voice == Voice::Own
                && (said.particulars > 1
                    && (clause.marks.has(Marks::NOT) || clause.passive || is_of_a_life(clause))
                    || clause.marks.has(Marks::BEGUN)
                    || is_milestone(clause))
        }
        ("have", _) => {
            !is_allusive
                && (clause.voice == Voice::Own
                    || clause.marks.has(Marks::INDEFINITE.and(Marks::NOT)))
        }
        _ if is_habit => {
            clause.voice == Voice::Own
                || clause.terms.iter().any(|term| !term.link.is_empty())
                || clause.verb == "use"
        }
        _ if is_allusive => false,
        (_, Tense::Ongoing) => {
            let is_lasting =
                clause.looks_back || clause.marks.has(Marks::INDEFINITE) || is_of_a_life(clause);
            is_changed || clause.voice == Voice::Own && said.particulars > 1 && is_lasting
        }
        // "I breed sheep" is a habit; "I make sure of the terms" is a turn of speech.
        _ => {
            is_changed
                || clause.marks.has(Marks::NOT)
                || clause.voice == Voice::Own
                    && layout.rest.len() <= 3
                    && !meanings::is_change(&clause.verb)
                    && first.is_some_and(|first| is_particular(first) || first.is(Part::My))
        }
    }
}

/// Whether it bears on the speaker's people, health, work or home.
fn is_of_a_life(clause: &Clause) -> bool {
    listed(
        "study grow_up get decide complete build write visit",
        &clause.verb,
    ) || clause
        .terms
        .iter()
        .any(|term| listed("kin holder health occupation dwelling", &term.sort))
}

/// "I'm a vet", "I'm allergic to figs", but not "I'm glad".
fn is_description(clause: &Clause, said: &Substance) -> bool {
    let is_role = clause.object().any(|term| {
        listed("occupation health identity kin holder", &term.sort)
            || matches!(term.kind, Kind::State | Kind::Name | Kind::Amount)
    });
    let is_noun = clause.marks.has(Marks::INDEFINITE)
        && clause
            .object()
            .last()
            .is_some_and(|head| head.kind == Kind::Word)
        && said.particulars > 0;
    let is_placed = clause.object().next().is_none()
        && (said.is_exact
            || clause
                .terms
                .iter()
                .any(|term| listed("setting health", &term.sort))
            || said.has_time && said.particulars > 0
            || clause.voice == Voice::Own
                && said.particulars > 1
                && clause.under("on").count() == clause.terms.len());
    !said.has_feeling && (is_role || is_noun || is_placed)
}

/// "I smoke", "I retired", "I wake up at six".
fn is_told_by_verb(clause: &Clause, layout: &Layout, said: &Substance) -> bool {
    let has_no_object = clause.object().next().is_none();
    let is_habit = listed(HABITS, &clause.verb)
        && !listed("have go take keep use", &clause.verb)
        && clause.tense == Tense::Present;
    let is_bare = layout.rest.iter().all(|token| token.is(Part::Adverb));
    let goes_to_work = clause.under("to").any(|term| term.word == "work");
    let is_habit = is_habit || clause.verb == "prefer";
    (has_no_object || clause.verb == "prefer")
        && (is_habit && (is_bare || said.has_time || goes_to_work)
            || said.has_time
                && clause.tense == Tense::Present
                && !listed("have do go get make take", &clause.verb))
        || (said.is_ending || clause.passive)
            && listed(
                "retire graduate resign divorce break_up fire lay_off promote",
                &clause.verb,
            )
}

fn is_about_other(clause: &Clause, layout: &Layout) -> bool {
    let (subject, said) = (layout.subject, Substance::of(clause, layout));
    let Some(first) = subject.first() else {
        return false;
    };
    let has_role = |sorts: &str| clause.subject.iter().any(|term| listed(sorts, &term.sort));
    let is_named = subject
        .iter()
        .all(|token| token.is_kind(Kind::Name) && !token.is_quoted || token.is(Part::Possessive));
    let is_owned =
        clause.voice != Voice::Plain || subject.iter().any(|token| token.is(Part::Possessive));
    // A capital at the start does not make a name, so what is said must be what is said of people.
    let is_personal = listed(HABITS, &clause.verb)
        || clause.verb == "like"
        || clause.verb == "be" && clause.definite
        || clause.object().any(|term| !term.sort.is_empty())
        || clause.tense == Tense::Past;
    let is_person = is_named && is_personal || is_owned && has_role("kin holder many occupation");
    let is_exact = said.is_exact || said.has_time;
    let names_something = |token: &Token| {
        is_particular(token) || token.entry.sort == "setting" || token.text == "they"
    };
    let is_vague = !(subject.iter().any(names_something) || is_exact && first.is_determiner());
    let is_fragment = first.is(Part::Content)
        && !first.is_capital
        && first.start > 0
        && layout.context.is_empty();
    let is_heading = first.is(Part::A)
        || first.is_kind(Kind::Amount)
        || first.is_kind(Kind::Code) && first.entry.sort == "id"
        || first.form() == Some(Form::Ing) && !is_exact
        || first.form() == Some(Form::Plain)
            && subject.len() > 1
            && !layout.verbs.iter().any(Token::is_auxiliary)
            && !said.has_time;
    let is_praise = said.has_feeling
        || first.entry.is_feeling
        || layout.rest.iter().any(|token| token.is(Part::Me));
    if is_vague || is_heading || is_fragment || is_praise || listed(TROUBLE, &clause.verb) {
        return false;
    }
    let is_change = is_change(clause);
    if clause.tense == Tense::Past && !is_change {
        return said.is_ending
            || is_exact
                && (is_person
                    || clause.verb != "be"
                    || clause.object().any(|term| term.kind == Kind::Amount))
            || is_person && !is_named && said.particulars > 1;
    }
    let is_placed = (clause.verb == "be" || clause.passive)
        && clause
            .terms
            .first()
            .is_some_and(|term| meanings::is_locative(&term.link))
        && first.is_determiner();
    let is_rule = clause.marks.has(Marks::RULE)
        && (first.is_plural
            && subject.len() == 1
            && (has_role("many occupation")
                || layout.rest.iter().any(|token| token.is(Part::The)))
            || layout
                .verbs
                .iter()
                .any(|token| listed("may must allowed permitted not", &token.text)));
    let is_setting = has_role("setting singling") && clause.verb == "be"
        || clause.passive && listed("call name", &clause.verb);
    is_exact
        || is_setting && !clause.terms.is_empty()
        || is_rule
            && (clause.passive
                || layout
                    .verbs
                    .iter()
                    .any(|token| listed("allowed permitted", &token.text)))
        || said.particulars > 0
            && (is_change
                || is_placed
                || is_rule
                || is_person
                || first.is_determiner()
                    && listed("require use allow accept support", &clause.verb)
                || clause.marks.has(Marks::NOW))
}
