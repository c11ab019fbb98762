//! Chooses what one space gives for a prompt. Every line has to earn its place by itself.

use std::collections::{HashMap, HashSet};

use heirloom_language::reader::{Act, read_words};

use super::block::words;
use super::exchanges::{self, Found};
use super::prompt::{Prompt, PromptKind};
use super::{Context, statements, time};
use crate::facts::later_linked;
use crate::recall::fact_hits::bring_up_to_date;
use crate::recall::{names_a_speaker, search};
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Hit, Id, Kind, Recall, Result, Role, Space, Status, limits};

/// A search shows nothing unless its first hit scores this much.
const OPENING_SCORE: f64 = 0.5;

/// Evidence must score this share of the first hit. Under `CLEAR_SHARE` it must also be near the prompt itself,
/// since in a small space even unrelated memories rank close to the best.
const EVIDENCE_SHARE: f64 = 0.25;
const CLEAR_SHARE: f64 = 0.5;
const LEAST_COSINE: f32 = 0.15;
/// A question gets one line of evidence for so many tokens of its budget, but at least `LEAST_EVIDENCE`.
const TOKENS_PER_EVIDENCE: usize = 60;
const LEAST_EVIDENCE: usize = 10;

/// An outcome must score this much, and be this near a request or a short question.
const OUTCOME_SCORE: f64 = 0.5;
const SAME_SUBJECT: f32 = 0.55;
const SAME_SUBJECT_AS_LOOKUP: f32 = 0.3;
/// The same for one that shares several rare words with a long prompt.
const OUTCOME_SCORE_WITH_RARE_WORDS: f64 = 0.4;
const SAME_SUBJECT_WITH_RARE_WORDS: f32 = 0.35;
/// A longer message that tells how things stand is a report, and no passing remark.
const LONGEST_REMARK_BYTES: usize = 200;
const MOST_OUTCOMES: usize = 2;
/// So many hits are looked at to find them.
const OUTCOME_CANDIDATES: usize = 8;

/// What a space gives, and what it took the prompt for.
pub(super) struct Chosen {
    pub hits: Vec<Hit>,
    pub kind: PromptKind,
    pub warnings: Vec<String>,
}

impl Space {
    /// `is_wanted` is asked early, so that what the model already has takes no other line's place.
    pub(super) fn choose(
        &self,
        request: &Context,
        prompt: &Prompt<'_>,
        is_wanted: &dyn Fn(&Hit) -> bool,
    ) -> Result<Chosen> {
        let view = View {
            volunteered_in: Some(request.thread.clone()),
            ..View::new(self.now(), request.as_of, &request.filter)
        };
        let (mut hits, is_about_someone) = self.read(|db| {
            let is_about_someone =
                prompt.text.contains(['?', '？']) && names_a_speaker(db, prompt.text)?;
            Ok((
                statements::applying(self, db, prompt, &view)?,
                is_about_someone,
            ))
        })?;
        let kind = if is_about_someone {
            PromptKind::Question
        } else {
            prompt.kind
        };
        let evidence_count = time::evidence_count(
            prompt,
            LEAST_EVIDENCE.max(request.budget / TOKENS_PER_EVIDENCE),
        );
        let mut warnings = Vec::new();
        let mut found = Vec::new();
        if kind != PromptKind::Chore {
            let wanted = if kind == PromptKind::Question {
                evidence_count
            } else {
                OUTCOME_CANDIDATES
            };
            let k = (wanted + request.exclude.len().min(50)).min(limits::PAGE);
            let recalled = search(
                self,
                &Recall {
                    k,
                    ..Recall::new(prompt.text)
                },
                &view,
            )?;
            warnings = recalled.warnings;
            found = recalled.hits;
            if found.first().is_none_or(|best| best.score < OPENING_SCORE) {
                found.clear();
            }
        }
        let mut leading = Vec::new();
        self.lead_with_last_work(prompt.text, &view, &mut leading)?;
        explain(&mut leading, "the prompt asks where the work left off");

        let hits = self.read(|db| {
            leading.extend(time::dated_facts(self, db, prompt, &view)?);
            let found = match kind {
                PromptKind::Question => {
                    evidence(db, &view, prompt, found, evidence_count, is_wanted)?
                }
                _ => outcomes(db, &view, prompt, found, is_wanted)?,
            };
            let stated: Vec<Id> = hits.iter().chain(&leading).map(|hit| hit.id).collect();
            let sources = sources_of(db, &stated)?;
            if kind == PromptKind::Question {
                // What is evidence keeps the place that the search gave it.
                let is_evidence = |id: Id| found.iter().any(|evidence| evidence.id == id);
                hits.retain(|hit| {
                    let source = sources.get(&hit.id);
                    !is_evidence(hit.id) && !source.is_some_and(|(id, _)| is_evidence(*id))
                });
            }
            // A fact that a statement already gives needs its message no more.
            let sources: Vec<(Id, usize)> = sources
                .into_iter()
                .filter(|(fact, _)| hits.iter().chain(&leading).any(|hit| hit.id == *fact))
                .map(|(_, source)| source)
                .collect();
            let mut hits = bring_up_to_date(
                db,
                &view,
                prompt.text,
                std::mem::take(&mut hits),
                usize::MAX,
            )?;
            hits.splice(..0, leading);
            hits.extend(
                found
                    .into_iter()
                    .filter(|hit| hit.kind != Kind::Episode || !is_given_by(hit, &sources)),
            );
            let mut seen = HashSet::new();
            hits.retain(|hit| is_wanted(hit) && seen.insert(hit.id));
            let hits = without_repeats_of(db, &request.exclude, hits)?;
            with_later_statements(db, &view, hits)
        })?;
        Ok(Chosen {
            hits,
            kind,
            warnings,
        })
    }
}

fn explain(hits: &mut [Hit], reason: &str) {
    for hit in hits {
        hit.reason = Some(reason.to_owned());
    }
}

/// The hits that do not say, in the same speaker's same words, what the model was given last.
fn without_repeats_of(db: SpaceDb<'_>, given: &[Id], mut hits: Vec<Hit>) -> Result<Vec<Hit>> {
    if hits.is_empty() || given.is_empty() {
        return Ok(hits);
    }
    let latest = &given[given.len().saturating_sub(limits::PAGE)..];
    let mut said = HashSet::new();
    for Item { memory, .. } in db.items_with_ids(latest)? {
        said.insert((memory.speaker, words(&memory.text)));
    }
    hits.retain(|hit| !said.contains(&(hit.speaker.clone(), words(&hit.text))));
    Ok(hits)
}

/// For each of these facts that came from a message, that message and the length of the fact.
fn sources_of(db: SpaceDb<'_>, facts: &[Id]) -> Result<HashMap<Id, (Id, usize)>> {
    let memories = db
        .items_with_ids(facts)?
        .into_iter()
        .map(|item| item.memory);
    Ok(memories
        .filter_map(|memory| {
            Some((
                memory.id,
                (memory.fact.as_ref()?.source()?, memory.text.len()),
            ))
        })
        .collect())
}

/// Whether facts that are given make up most of a message.
fn is_given_by(message: &Hit, sources: &[(Id, usize)]) -> bool {
    let given: usize = sources
        .iter()
        .filter(|(id, _)| *id == message.id)
        .map(|(_, length)| length)
        .sum();
    2 * given >= message.text.len()
}

/// The hits that bear out an answer, as far as they are strong.
fn evidence(
    db: SpaceDb<'_>,
    view: &View,
    prompt: &Prompt<'_>,
    mut found: Vec<Hit>,
    count: usize,
    is_wanted: &dyn Fn(&Hit) -> bool,
) -> Result<Vec<Hit>> {
    let best = found.first().map_or(0.0, |hit| hit.score);
    let is_long_question_at_work = !prompt.is_lookup && prompt.is_about_software();
    found.retain(|hit| {
        let is_near = hit.cosine.is_none_or(|cosine| cosine >= LEAST_COSINE);
        let is_other_work =
            is_long_question_at_work && hit.agent.is_some() && hit.shares_subject == Some(false);
        is_wanted(hit)
            && !is_other_work
            && hit.score >= best * if is_near { EVIDENCE_SHARE } else { CLEAR_SHARE }
    });
    // With the best hit left out, the rest may only have shared a word with it.
    if found.iter().all(|hit| hit.score < 0.7 * OPENING_SCORE) {
        return Ok(Vec::new());
    }
    found.truncate(count);
    time::lead_with_latest(prompt, &mut found);
    let mut hits = Vec::new();
    for hit in found {
        let hit = match exchanges::complete(db, view, prompt.text, hit)? {
            Found::Whole(hit) | Found::Stating(hit, _) => hit,
            // An agent's messages between its tool calls only narrate.
            Found::Idle(hit)
                if hit.role == Role::Assistant
                    && hit.score >= best * CLEAR_SHARE
                    && !exchanges::is_narration(&hit.text) =>
            {
                hit
            }
            Found::Idle(hit) if hit.role == Role::User && !hit.text.contains(['?', '？']) => hit,
            Found::Idle(_) => continue,
        };
        if !hits.iter().any(|known| is_same_exchange(known, &hit)) {
            hits.push(hit);
        }
    }
    explain(&mut hits, "it is evidence for the question");
    Ok(hits)
}

/// Up to two things that were said or concluded earlier on the prompt's own subject.
fn outcomes(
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
        if lines
            .iter()
            .all(|line| !hits.iter().any(|known| is_same_exchange(known, line)))
        {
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

/// Within one project all is alike, so there a hit must share rare words with the prompt.
fn is_on_subject(hit: &Hit, prompt: &Prompt<'_>) -> bool {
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
        let is_report = hit.shares_subject == Some(true) && asked.len() > LONGEST_REMARK_BYTES;
        prompt.is_lookup || (is_report || !is_passing) && !reading.is_sensitive()
    })
}

/// A request with its answer may be found from either side.
fn is_same_exchange(one: &Hit, other: &Hit) -> bool {
    let answers = |request: &Hit, reply: &Hit| {
        request
            .answer
            .as_ref()
            .is_some_and(|answer| answer.contains(&reply.text))
    };
    one.id == other.id || one.thread == other.thread && (answers(one, other) || answers(other, one))
}

/// Adds the later statements that may have changed these. Each gets room first, so that no old value is given alone.
fn with_later_statements(db: SpaceDb<'_>, view: &View, hits: Vec<Hit>) -> Result<Vec<Hit>> {
    let mut given: HashSet<Id> = hits.iter().map(|hit| hit.id).collect();
    let mut all = Vec::new();
    for hit in hits {
        let mut facts = db.facts_tied_to(Tie::Source, &[hit.id])?;
        facts.push(hit.id);
        for later in later_linked(db, view, &facts)? {
            let source = later.fact.as_ref().and_then(|fact| fact.source());
            if source.is_none_or(|source| !given.contains(&source)) && given.insert(later.id) {
                let reason = Some("it was said later, and may change another line".to_owned());
                all.push(Hit {
                    score: hit.score,
                    reason,
                    ..Hit::from(later)
                });
            }
        }
        all.push(hit);
    }
    Ok(all)
}
