//! What was said or concluded earlier on a request's own subject.

use heirloom_language::reader::{Act, read_words};
use heirloom_language::text;

use super::choosing::explain;
use super::exchanges::{self, Found, is_same_exchange};
use super::prompt::Prompt;
use crate::model::DIGEST_TAG;
use crate::recall::fact_hits::bring_up_to_date;
use crate::store::{SpaceDb, View};
use crate::{Hit, Kind, Result, Role, Status};

/// An outcome must score this much, and be this near a request or a short question.
const OUTCOME_SCORE: f64 = 0.5;
const SAME_SUBJECT: f32 = 0.55;
const SAME_SUBJECT_AS_LOOKUP: f32 = 0.3;
/// The same for one that shares several rare words with a long prompt.
const OUTCOME_SCORE_WITH_RARE_WORDS: f64 = 0.4;
const SAME_SUBJECT_WITH_RARE_WORDS: f32 = 0.35;
/// An agent's work is all in one vocabulary, so it must be nearer than that.
const SAME_WORK_WITH_RARE_WORDS: f32 = 0.45;
/// A longer message that tells how things stand is a report, and no passing remark.
const LONGEST_REMARK_BYTES: usize = 200;
const MOST_OUTCOMES: usize = 2;

/// Up to two things that were said or concluded earlier on the prompt's own subject.
pub(super) fn outcomes(
    db: SpaceDb<'_>,
    view: &View,
    prompt: &Prompt<'_>,
    found: Vec<Hit>,
    is_wanted: &dyn Fn(&Hit) -> bool,
) -> Result<Vec<Hit>> {
    let mut hits: Vec<Hit> = Vec::new();
    let mut count = 0;
    for hit in found.into_iter().filter(is_wanted) {
        if !is_on_subject(&hit, prompt)
            || count == MOST_OUTCOMES
            || hit.status == Status::Replaced && !prompt.is_lookup
        {
            continue;
        }
        let score = hit.score / 2.0;
        let lines = match exchanges::complete(db, view, prompt.text, hit)? {
            Found::Whole(hit) if is_outcome(&hit, prompt) => vec![hit],
            Found::Stating(hit, _) if prompt.is_lookup => vec![hit],
            Found::Stating(_, facts) => {
                let facts = facts
                    .into_iter()
                    .filter(|fact| fact.fact.as_ref().is_some_and(|fact| !fact.sensitive));
                bring_up_to_date(
                    db,
                    view,
                    prompt.text,
                    facts.take(MOST_OUTCOMES).map(Hit::from).collect(),
                    usize::MAX,
                )?
            }
            _ => continue,
        };
        let is_known = |line: &Hit| hits.iter().any(|known| tells_the_same(known, line));
        if !lines.iter().any(is_known) {
            count += 1;
            hits.extend(lines.into_iter().map(|line| Hit {
                score,
                rule: false,
                ..line
            }));
        }
    }
    explain(&mut hits, "it is an earlier outcome on the same subject");
    Ok(hits)
}

/// A conversation's digest repeats its exchanges.
fn tells_the_same(one: &Hit, other: &Hit) -> bool {
    let is_one_thread = one.thread.is_some() && one.thread == other.thread;
    let has_digest = one.kind == Kind::Note || other.kind == Kind::Note;
    is_same_exchange(one, other) || is_one_thread && has_digest
}

/// Within one project all is alike, so there a hit must share rare words with the prompt.
fn is_on_subject(hit: &Hit, prompt: &Prompt<'_>) -> bool {
    if hit.agent.is_some()
        && (prompt.is_about_software() || prompt.is_output)
        && !may_be_same_work(hit, prompt)
    {
        return false;
    }
    // Away from work, people put what they said before in other words.
    let may_be_reworded = !prompt.is_about_software() && (prompt.is_lookup || hit.agent.is_none());
    let (least_score, least_cosine) = match hit.shares_subject {
        Some(false) if !may_be_reworded => return false,
        _ if prompt.is_lookup => (OUTCOME_SCORE, SAME_SUBJECT_AS_LOOKUP),
        Some(true) if prompt.has_many_words => {
            (OUTCOME_SCORE_WITH_RARE_WORDS, SAME_SUBJECT_WITH_RARE_WORDS)
        }
        _ => (OUTCOME_SCORE, SAME_SUBJECT),
    };
    hit.score >= least_score && hit.cosine.is_none_or(|cosine| cosine >= least_cosine)
}

fn may_be_same_work(hit: &Hit, prompt: &Prompt<'_>) -> bool {
    // Any two runs of one program print much the same.
    if prompt.is_output || hit.role == Role::User && text::is_output(&hit.text) {
        return repeats_error(&hit.text, prompt);
    }
    let is_near = hit
        .cosine
        .is_none_or(|cosine| cosine >= SAME_WORK_WITH_RARE_WORDS);
    // A digest has a little of everything that a conversation touched.
    let is_digest = hit.tags.iter().any(|tag| tag == DIGEST_TAG);
    prompt.names_its_subject && (prompt.is_lookup || is_near && !is_digest)
}

fn repeats_error(earlier: &str, prompt: &Prompt<'_>) -> bool {
    text::error_lines(prompt.text).any(|line| earlier.contains(line))
}

/// Whether a message is worth giving unasked: no paste, nothing private, and no permission that was given for once.
fn is_outcome(hit: &Hit, prompt: &Prompt<'_>) -> bool {
    if hit.kind != Kind::Episode {
        return true;
    }
    // A remark to an agent that is no fact and got no answer led to nothing.
    if hit.role == Role::User && hit.agent.is_some() && hit.answer.is_none() && !prompt.is_lookup {
        return false;
    }
    let asked = if hit.role == Role::User {
        Some(&hit.text)
    } else {
        hit.question.as_ref()
    };
    asked.is_none_or(|asked| {
        let reading = read_words(asked);
        let is_passing =
            reading.act(Act::Now) + reading.act(Act::Chore) + reading.act(Act::Foreign) >= 0.6;
        let is_long = asked.len() > LONGEST_REMARK_BYTES;
        let is_report = hit.shares_subject == Some(true) && is_long || repeats_error(asked, prompt);
        prompt.is_lookup || (is_report || !is_passing) && !reading.is_sensitive()
    })
}
