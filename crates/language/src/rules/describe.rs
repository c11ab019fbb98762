//! Turns clauses into a statement: its confidence, times and graph edges.

use std::fmt::Write;

use jiff::civil::Date;
use sha2::{Digest, Sha256};

use super::claim::{Claim, ClaimTerm, Claims, Marks, Mode, TermKind, Voice};
use super::clause::{Clause, Tense};
use super::meanings::{self, CHANGE};
use super::{Statement, Utterance, cues, edges};
use crate::Time;
use crate::names::UNNAMED_SPEAKER;
use crate::text::{DateMention, dates, day_number, durations};

/// After these, a date does not say when the statement holds.
const NON_DATING_LINKS: &[&str] = &["of", "about", "when", "instead"];
const USUAL_CONFIDENCE: f32 = 0.8;
const HEDGED_CONFIDENCE: f32 = 0.5;
const CUED_IMPORTANCE: f32 = 0.8;

pub(super) fn statement(text: String, clauses: &[Clause], utterance: &Utterance) -> Statement {
    let is_personal = |clause: &Clause| {
        let is_first_person = |word: &str| matches!(word, "my" | "me" | "our" | "us");
        clause.voice != Voice::Plain
            || clause.text.split(' ').any(is_first_person)
            || clause.text.contains('我')
    };
    let claims = Claims {
        speaker: utterance.speaker.unwrap_or_default().trim().to_lowercase(),
        wording: wording(&text),
        personal: clauses.iter().any(is_personal),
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
        .unwrap_or(UNNAMED_SPEAKER);
    for (clause, claims) in clauses.iter().zip(&statement.claims.clauses) {
        statement
            .relations
            .extend(edges::relations(clause, claims, speaker));
    }
    if let Some(clause) = clauses.first()
        && let Some(claim) = statement.claims.clauses[0].first().cloned()
    {
        if clause.marks.has(Marks::CUED) {
            statement.importance = CUED_IMPORTANCE;
        }
        if clause.marks.has(Marks::HEDGED) {
            statement.confidence = HEDGED_CONFIDENCE;
        }
        edges::set_triple(&mut statement, clause, &claim, speaker);
        // With several clauses, one's end is not the end of all.
        if clauses.len() == 1 {
            place_in_time(&mut statement, clause, &claim, utterance.time);
        }
    }
    if clauses.is_empty()
        && let Some(date) = dates(&statement.text, utterance.time).pop()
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
        .any(|term| term.kind == TermKind::Day || term.class == "duration" || term.class == "part");
    let mentions = if has_day {
        dates(&clause.text, said)
    } else {
        Vec::new()
    };
    let link = |date: &DateMention| {
        let is_within =
            |term: &&ClaimTerm| term.span.0 < date.span.end && date.span.start < term.span.1;
        clause
            .terms
            .iter()
            .find(is_within)
            .map(|term| term.link.as_str())
    };
    // "The 2019 accounts" and "from May to June" name days that do not date the statement.
    let date = mentions
        .iter()
        .rfind(|date| link(date).is_some_and(|link| !NON_DATING_LINKS.contains(&link)));
    statement.thread_only = clause.marks.has(Marks::FOR_NOW);
    statement.told_as_over = claim.mode == Mode::Former;
    let mut is_temporary = false;
    // "Until today I am wary of horses" says that it still holds.
    let opening = clause.text.to_lowercase();
    let still_holds = clause.tense == Tense::Present
        && (opening.starts_with("till today") || opening.starts_with("until today"));
    if let Some(date) = date
        && !still_holds
    {
        statement.claims.day = Some(day_number(date.last));
        statement.claims.relative = date.relative;
        let is_value = meanings::is_copula(&claim.relation)
            && !claim.subject.is_empty()
            && claim
                .terms
                .iter()
                .any(|term| term.kind == TermKind::Day && term.class != "past");
        let is_coming =
            date.last >= today && clause.tense != Tense::Past && clause.tense != Tense::Former;
        let is_outing = clause.tense == Tense::Ongoing && claim.relation != CHANGE
            || claim.mode == Mode::Planned
            || clause
                .terms
                .iter()
                .any(|term| matches!(term.class.as_str(), "near" | "coming"))
                && !clause.marks.has(Marks::NOW);
        if link(date) == Some("until") && claim.relation != CHANGE {
            statement.holds_until = is_coming.then(|| end(date.last));
            statement.told_as_over |= clause.tense == Tense::Past;
            is_temporary = is_coming;
        } else if date.first <= today
            && !is_value
            && (clause.tense == Tense::Past
                || clause.marks.has(Marks::NOW) && date.last < today
                || link(date) == Some("since"))
        {
            statement.holds_from = (date.first < today).then(|| start(date.first));
        } else if is_coming && is_outing && link(date) != Some("since") {
            statement.due = Some(start(date.first));
            statement.holds_until = Some(end(date.last));
            // In "the deadline is tomorrow" the day is the value, not an exception to it.
            is_temporary = !is_value
                || claim
                    .terms
                    .iter()
                    .any(|term| term.is_value() && term.kind != TermKind::Day);
        } else if date.first >= today && (is_value || claim.has(Marks::INDEFINITE)) {
            statement.due = Some(start(date.first));
        }
    }
    if let Some(until) = lasts_until(clause, statement.due.unwrap_or(said)) {
        statement.holds_until = Some(until);
        is_temporary = true;
    }
    if is_temporary {
        for claim in statement.claims.clauses.iter_mut().flatten() {
            claim.marks.add(Marks::TEMPORARY);
        }
    }
}

/// The end of "I'm in Oslo for two weeks". "I have lived here for two years" and "I run for an hour" have none.
fn lasts_until(clause: &Clause, from: Time) -> Option<Time> {
    let is_habit = clause.terms.iter().any(|term| {
        term.kind == TermKind::Frequency
            || term.class == "weekday" && clause.tense == Tense::Present
    });
    if is_habit
        || clause.is_perfect
        || matches!(clause.tense, Tense::Past | Tense::Former)
        || !clause
            .terms
            .iter()
            .any(|term| term.link == "for" || term.class == "duration")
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
    let is_state = clause.verb == "be" && clause.object().all(|term| term.kind == TermKind::State);
    let lasts_days = seconds >= 86_400 && (clause.tense != Tense::Present || is_state);
    (is_own_stay || lasts_days).then(|| from.plus_seconds(seconds))
}
