//! The kinds of clause that parse like a fact and are none.

use super::grammar::PERIODS;
use super::lexicon::Part;
use super::parse::Layout;
use super::tokens::Token;
use super::verbs::STEPS;
use super::worth::{EXPERIENCES, is_change, is_milestone, is_particular};
use crate::rules::claim::{Kind, Marks, Voice};
use crate::rules::clause::{Clause, Tense};
use crate::rules::meanings::listed;

const KINDS: [fn(&Clause, &Layout) -> bool; 11] = [
    is_progress_report,
    lacks_its_object,
    has_vague_object,
    is_fondness_for_a_mood,
    is_musing,
    is_platitude,
    is_unspecified,
    is_allusion,
    is_option,
    is_bare_choice,
    is_fragment,
];

/// What exercises are about.
const MATHS: &str = "probability equation derivative integral variance triangle polynomial \
    hypotenuse denominator numerator theorem permutation";
/// Verbs of which a bare amount is the whole news.
const MEASURING: &str =
    "be earn make weigh turn sleep run walk swim cycle work commute pay owe drive";
/// Verbs that say nothing without an object.
const TRANSITIVE: &str = "play practise study read learn use write take keep work try do";
/// After "I can", these weigh a course of action.
const OPTIONS: &str = "use work take keep go have make get";
/// After "I love", these begin a mood and not a pastime.
const MOOD_VERBS: &str = "see get find be have feel know hear sink look";

pub(super) fn is_junk(clause: &Clause, layout: &Layout) -> bool {
    KINDS.iter().any(|is_kind| is_kind(clause, layout))
}

fn is_own_deed(clause: &Clause) -> bool {
    clause.voice != Voice::Order && clause.subject.is_empty()
}

fn has_name(layout: &Layout) -> bool {
    layout
        .rest
        .iter()
        .any(|token| token.is_kind(Kind::Name) && !token.is_quoted)
}

/// Whether a sentence sets or solves an exercise, so that its figures are not the speaker's.
pub(super) fn is_exercise(sentence: &[Token]) -> bool {
    sentence
        .iter()
        .any(|token| listed(MATHS, &token.word) && !token.is_kind(Kind::Name))
}

/// "I've tested the endpoint", "I reordered 3 chapters". With "never" it is a fact about the speaker.
fn is_progress_report(clause: &Clause, layout: &Layout) -> bool {
    let is_done = clause.tense == Tense::Past && !clause.marks.has(Marks::NOT.and(Marks::DECIDED));
    let is_tally = clause
        .object()
        .any(|term| term.kind == Kind::Amount && !listed("money length rank", &term.sort))
        && !is_milestone(clause)
        && !is_change(clause)
        && !listed(EXPERIENCES, &clause.verb)
        && !listed("be plan block", &clause.verb);
    let is_finding =
        clause.verb == "find" && clause.tense == Tense::Past && clause.marks.has(Marks::NOT);
    let is_step = listed(STEPS, &clause.verb)
        || clause.verb == "set_up" && !clause.marks.has(Marks::INDEFINITE);
    let has_company = clause
        .terms
        .iter()
        .any(|term| listed("kin health", &term.sort));
    is_own_deed(clause)
        && (is_done && !has_company && (is_step || is_tally)
            || is_finding
            || is_in_code(clause, layout))
}

/// "I'm using the `retry` flag in `fetch()`", but not "We use `pnpm`".
fn is_in_code(clause: &Clause, layout: &Layout) -> bool {
    let is_identifier = |pair: &[Token]| pair[1].is_code && pair[0].is(Part::The);
    let has_marks = |token: &Token| token.is_code && token.text.contains(['_', '=', '(']);
    (clause.verb == "set" || !is_change(clause))
        && (layout.rest.windows(2).any(is_identifier) || layout.rest.iter().any(has_marks))
}

/// "I'm watching a series that I like", "I went to a place in Leeds": it could be any.
fn is_unspecified(clause: &Clause, layout: &Layout) -> bool {
    let is_any = layout
        .rest
        .windows(2)
        .any(|pair| pair[0].is(Part::A) && listed("place thing spot", &pair[1].word));
    let is_only_liked = layout
        .tail
        .first()
        .is_some_and(|first| first.text == "that")
        && layout
            .tail
            .iter()
            .any(|token| token.is(Part::Me) || token.verb() == "like");
    let is_many = layout
        .rest
        .iter()
        .take(2)
        .any(|token| listed("multiple several various many lots", &token.text));
    is_own_deed(clause)
        && (is_any && clause.tense == Tense::Past
            || !has_name(layout) && (is_only_liked || is_many))
}

/// "I've reached 70%", "I've been practising for two months": of what, and what?
fn lacks_its_object(clause: &Clause, layout: &Layout) -> bool {
    let is_counted = |token: &Token| {
        token.is_kind(Kind::Amount) || listed(PERIODS, &token.word) || token.word == "usual"
    };
    let names_nothing = !layout
        .rest
        .iter()
        .any(|token| is_particular(token) && !is_counted(token));
    let is_bare_amount = clause.object().any(|term| term.kind == Kind::Amount)
        && !listed(MEASURING, &clause.verb)
        && !layout
            .rest
            .iter()
            .any(|token| token.is_kind(Kind::Word) && token.is_plural);
    let is_bare_verb = listed(TRANSITIVE, &clause.verb)
        && clause.object().next().is_none()
        && !clause.marks.has(Marks::NOT)
        && (clause.looks_back || clause.terms.is_empty());
    is_own_deed(clause) && names_nothing && (is_bare_amount || is_bare_verb)
}

/// "I had a massive problem last week", "I've been doing some marketing", "I was in Lyon".
fn has_vague_object(clause: &Clause, layout: &Layout) -> bool {
    let is_passing = matches!(clause.tense, Tense::Past | Tense::Ongoing);
    let head = clause
        .object()
        .last()
        .and_then(|head| layout.rest.iter().find(|token| token.start == head.span.0));
    let is_vague = head.is_some_and(|head| head.entry.is_vague || head.entry.is_feeling);
    let has_day = clause.terms.iter().any(|term| term.kind == Kind::Day);
    let is_some = layout
        .rest
        .iter()
        .take(2)
        .any(|token| listed("some more another", &token.text))
        && !has_day
        && !has_name(layout);
    let is_rated = clause.verb == "have" && layout.rest.iter().any(|token| token.entry.is_feeling);
    let is_undated_state =
        (clause.verb == "be" || is_rated) && clause.tense == Tense::Past && !has_day;
    let is_pointed_at = matches!(layout.rest, [this, _] if this.text == "this");
    is_own_deed(clause)
        && (is_passing && (is_some || is_vague && clause.verb == "have")
            || is_undated_state
            || is_pointed_at)
}

/// "I love seeing people thrive".
fn is_fondness_for_a_mood(clause: &Clause, layout: &Layout) -> bool {
    let is_mood = |first: &Token| {
        first
            .text
            .strip_suffix("ing")
            .is_some_and(|stem| listed(MOOD_VERBS, stem) || listed(MOOD_VERBS, first.verb()))
    };
    clause.verb == "like"
        && !clause.marks.has(Marks::NOT)
        && layout.rest.first().is_some_and(is_mood)
}

/// "I think I'll stick with the plan", "I'm still deciding", "I remember that day".
fn is_musing(clause: &Clause, layout: &Layout) -> bool {
    let is_intended = clause.tense == Tense::Future || clause.marks.has(Marks::DECIDED);
    is_intended && clause.marks.has(Marks::HEDGED)
        || clause.verb == "decide" && clause.tense == Tense::Ongoing
        || layout
            .verbs
            .iter()
            .any(|token| token.text.starts_with("remember"))
}

/// "Everything gets easier", "Holidays are full of love", "Never stop dreaming".
pub(super) fn is_platitude(clause: &Clause, layout: &Layout) -> bool {
    let is_abstract = |token: &Token| token.entry.is_vague || token.entry.is_feeling;
    let is_general = layout
        .subject
        .iter()
        .all(|token| token.is(Part::Content) && !token.is_kind(Kind::Name))
        || matches!(layout.subject, [only] if only.is_plural);
    let is_measured = clause
        .terms
        .iter()
        .any(|term| term.is_value() && term.kind != Kind::State);
    let is_maxim = is_general
        && !is_measured
        && (clause.marks.has(Marks::PASSING)
            || layout.subject.last().is_some_and(is_abstract)
            || layout.rest.last().is_some_and(is_abstract));
    let is_cheer = clause.voice == Voice::Order
        && listed("dream believe hope shine", &clause.verb)
        && !layout.context.iter().any(|token| token.is(Part::When));
    clause.voice == Voice::Plain && is_maxim || is_cheer
}

/// "I love the idea", "The cage is large enough": the listener knows which, and a later reader does not.
fn is_allusion(clause: &Clause, layout: &Layout) -> bool {
    let is_the_vague = |tokens: &[Token]| matches!(tokens, [the, noun, ..] if the.is(Part::The) && noun.entry.is_vague);
    let is_about_the = layout
        .subject
        .first()
        .is_some_and(|first| first.is(Part::The));
    let is_remark = clause.verb == "be"
        && layout
            .rest
            .first()
            .is_some_and(|first| first.is_kind(Kind::Quality));
    let is_exact = clause
        .terms
        .iter()
        .any(|term| term.is_value() && (term.kind != Kind::Amount || !is_remark));
    let is_under_the =
        matches!(layout.rest, [link, the, ..] if link.is(Part::Link) && the.is(Part::The));
    clause.verb == "like" && is_the_vague(layout.rest)
        || !is_exact
            && (is_about_the && is_remark
                || is_the_vague(layout.subject) && clause.marks.has(Marks::RULE))
        || !is_exact && is_under_the && clause.verb == "start"
}

/// "I can use a debugger" is an option, where "I can swim" is a skill.
fn is_option(clause: &Clause, layout: &Layout) -> bool {
    is_own_deed(clause)
        && listed(OPTIONS, &clause.verb)
        && layout.verbs.iter().any(|token| token.text == "can")
        && !clause.marks.has(Marks::NOT)
}

/// "I chose speed", "I chose 8am": for what?
fn is_bare_choice(clause: &Clause, layout: &Layout) -> bool {
    let is_chosen = clause.verb == "use" && clause.marks.has(Marks::DECIDED);
    let names_it = clause
        .terms
        .iter()
        .any(|term| term.is_value() && !term.is_time());
    is_chosen
        && !names_it
        && layout
            .rest
            .iter()
            .filter(|token| is_particular(token))
            .count()
            < 2
}

/// Cut off inside a bracket, or only the end of a comparison: "as good as when I won".
fn is_fragment(_: &Clause, layout: &Layout) -> bool {
    let count = |mark: &str| {
        layout
            .rest
            .iter()
            .chain(layout.tail)
            .filter(|token| token.text == mark)
            .count()
    };
    count("(") > count(")")
        || layout
            .context
            .last()
            .is_some_and(|last| last.is_any(&[Part::When, Part::Because]))
}
