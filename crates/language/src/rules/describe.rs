//! Turns clauses into a statement: its confidence, times and graph edges.

use std::fmt::Write;

use jiff::civil::Date;
use sha2::{Digest, Sha256};

use super::claim::{Claim, Claims, Kind, Marks, Mode, Term, Voice};
use super::clause::{Clause, Tense};
use super::meanings::{CHANGE, listed};
use super::{Statement, Utterance, cues, edges};
use crate::Time;
use crate::text::{DateMention, dates, day_number, durations};

const USUAL_CONFIDENCE: f32 = 0.8;
const HEDGED_CONFIDENCE: f32 = 0.5;
const CUED_IMPORTANCE: f32 = 0.8;

pub(super) fn statement(text: String, clauses: &[Clause], utterance: &Utterance) -> Statement {
    let claims = Claims {
        speaker: utterance.speaker.unwrap_or_default().trim().to_lowercase(),
        wording: wording(&text),
        personal: clauses.iter().any(|clause| {
            clause.voice != Voice::Plain
                || clause
                    .text
                    .split(' ')
                    .any(|word| listed("my me our us", word))
                || clause.text.contains('我')
        }),
        said: day_number(utterance.time.date()),
        says_more: clauses.iter().any(|clause| clause.says_more),
        clauses: clauses.iter().map(Clause::claims).collect(),
        ..Claims::default()
    };
    let mut statement = Statement {
        emotion: cues::emotion(&text),
        text,
        confidence: USUAL_CONFIDENCE,
        ..claims.into()
    };
    let speaker = utterance
        .speaker
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .unwrap_or("user");
    for (clause, claims) in clauses.iter().zip(&statement.claims.clauses) {
        statement
            .relations
            .extend(edges::relations(clause, claims, speaker));
    }
    if let Some((clause, claim)) = clauses.first().zip(
        statement
            .claims
            .clauses
            .first()
            .and_then(|claims| claims.first())
            .cloned(),
    ) {
        if clause.marks.has(Marks::CUED) {
            statement.importance = CUED_IMPORTANCE;
        }
        if clause.marks.has(Marks::HEDGED) {
            statement.confidence = HEDGED_CONFIDENCE;
        }
        (statement.subject, statement.predicate, statement.object) =
            edges::triple(clause, &claim, speaker);
        // With several clauses, one's end is not the end of all.
        if clauses.len() == 1 {
            place_in_time(&mut statement, clause, &claim, utterance.time);
        }
    }
    if statement.claims.day.is_none()
        && let Some(date) = clauses
            .is_empty()
            .then(|| dates(&statement.text, utterance.time).pop())
            .flatten()
    {
        statement.claims.day = Some(day_number(date.last));
        statement.claims.relative = date.relative;
    }
    statement
}

/// Equal for texts that differ only in case, spacing and closing punctuation.
fn wording(text: &str) -> String {
    let mut hash = Sha256::new();
    for word in text.to_lowercase().replace('’', "'").split_whitespace() {
        hash.update(word.trim_end_matches(['.', ',', '!', '。', '！']));
        hash.update(" ");
    }
    hash.finalize()[..12]
        .iter()
        .fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
}

fn place_in_time(statement: &mut Statement, clause: &Clause, claim: &Claim, said: Time) {
    let today = said.date();
    let start = |day: Date| Time::from_civil(day.at(0, 0, 0, 0), said.offset_minutes());
    let end = |day: Date| start(day).plus_seconds(86_400);
    let has_day = clause
        .terms
        .iter()
        .any(|term| term.kind == Kind::Day || term.sort == "duration" || term.sort == "part");
    let mentions = if has_day {
        dates(&clause.text, said)
    } else {
        Vec::new()
    };
    let link = |date: &DateMention| {
        let is_within = |term: &&Term| term.span.0 < date.span.end && date.span.start < term.span.1;
        clause
            .terms
            .iter()
            .find(is_within)
            .map(|term| term.link.as_str())
    };
    // "The 2019 accounts" and "from May to June" name days that do not date the statement.
    let date = mentions
        .iter()
        .rfind(|date| link(date).is_some_and(|link| !listed("of about when instead", link)));
    statement.thread_only = clause.marks.has(Marks::FOR_NOW);
    statement.told_as_over = claim.mode == Mode::Former;
    let mut is_passing = false;
    // "Until today I am wary of horses" says that it still holds.
    let opening = clause.text.to_lowercase();
    let still_holds = clause.tense == Tense::Present
        && (opening.starts_with("till today") || opening.starts_with("until today"));
    if let Some(date) = date.filter(|_| !still_holds) {
        statement.claims.day = Some(day_number(date.last));
        statement.claims.relative = date.relative;
        let is_value = listed("be change", &claim.relation)
            && !claim.subject.is_empty()
            && claim
                .terms
                .iter()
                .any(|term| term.kind == Kind::Day && term.sort != "past");
        let is_coming =
            date.last >= today && clause.tense != Tense::Past && clause.tense != Tense::Former;
        let is_outing = clause.tense == Tense::Ongoing && claim.relation != CHANGE
            || claim.mode == Mode::Planned
            || clause
                .terms
                .iter()
                .any(|term| listed("near coming", &term.sort))
                && !clause.marks.has(Marks::NOW);
        if link(date) == Some("until") && claim.relation != CHANGE {
            statement.holds_until = Some(end(date.last)).filter(|_| is_coming);
            statement.told_as_over |= clause.tense == Tense::Past;
            is_passing = is_coming;
        } else if date.first <= today
            && !is_value
            && (clause.tense == Tense::Past
                || clause.marks.has(Marks::NOW) && date.last < today
                || link(date) == Some("since"))
        {
            statement.holds_from = Some(start(date.first)).filter(|_| date.first < today);
        } else if is_coming && is_outing && link(date) != Some("since") {
            statement.due = Some(start(date.first));
            statement.holds_until = Some(end(date.last));
            // In "the deadline is tomorrow" the day is the value, not an exception to it.
            is_passing = !is_value
                || claim
                    .terms
                    .iter()
                    .any(|term| term.is_value() && term.kind != Kind::Day);
        } else if date.first >= today && (is_value || claim.has(Marks::INDEFINITE)) {
            statement.due = Some(start(date.first));
        }
    }
    if let Some(until) = lasts_until(clause, statement.due.unwrap_or(said)) {
        statement.holds_until = Some(until);
        is_passing = true;
    }
    if is_passing {
        statement
            .claims
            .clauses
            .iter_mut()
            .flatten()
            .for_each(|claim| claim.marks.add(Marks::PASSING));
    }
}

/// The end of "I'm in Oslo for two weeks". "I have lived here for two years" and "I run for an hour" have none.
fn lasts_until(clause: &Clause, from: Time) -> Option<Time> {
    let is_habit = clause.terms.iter().any(|term| {
        term.kind == Kind::Often || term.sort == "weekday" && clause.tense == Tense::Present
    });
    if is_habit
        || clause.looks_back
        || matches!(clause.tense, Tense::Past | Tense::Former)
        || !clause
            .terms
            .iter()
            .any(|term| term.link == "for" || term.sort == "duration")
    {
        return None;
    }
    let is_stay = |start: usize| {
        clause.terms.iter().any(|term| {
            term.span.1 > start
                && (term.link == "for" || !clause.text.is_ascii() && clause.verb != "be")
        })
    };
    let length = durations(&clause.text)
        .into_iter()
        .find(|duration| is_stay(duration.span.start))?
        .length;
    let midnight = from.date().at(0, 0, 0, 0);
    let seconds = midnight
        .checked_add(length)
        .ok()?
        .duration_since(midnight)
        .as_secs();
    let is_own_stay = clause.subject.is_empty()
        && (clause.tense != Tense::Present || clause.verb == "be" || clause.voice == Voice::Order);
    (is_own_stay
        || seconds >= 86_400
            && (clause.tense != Tense::Present
                || clause.verb == "be" && clause.object().all(|term| term.kind == Kind::State)))
    .then(|| from.plus_seconds(seconds))
}
