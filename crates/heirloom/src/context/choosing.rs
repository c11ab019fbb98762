//! Chooses what one space gives for a prompt. Every line has to earn its place by itself.

use std::collections::{HashMap, HashSet};

use heirloom_language::reader::read_words;
use heirloom_language::text::required_terms;

use super::block::words;
use super::exchanges::{self, Found, is_same_exchange};
use super::outcomes::outcomes;
use super::prompt::{Prompt, PromptKind};
use super::{Context, statements, time};
use crate::facts::later_linked;
use crate::recall::fact_hits::bring_up_to_date;
use crate::recall::{names_a_speaker, search};
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Hit, Id, Kind, Recall, Recalled, Result, Role, Space, cores, limits};

/// A search shows nothing unless its first hit scores this much.
const OPENING_SCORE: f64 = 0.5;

/// Evidence must score this share of the first hit. Under `CLEAR_SHARE` it must also be near the prompt itself,
/// since in a small space even unrelated memories rank close to the best.
const EVIDENCE_SHARE: f64 = 0.25;
const CLEAR_SHARE: f64 = 0.5;
const LEAST_COSINE: f32 = 0.15;
const LEAST_COSINE_IF_SENSITIVE: f32 = 0.3;
/// A question gets one line of evidence for so many tokens of its budget, but at least `LEAST_EVIDENCE`.
const TOKENS_PER_EVIDENCE: usize = 60;
const LEAST_EVIDENCE: usize = 10;
/// Within one project's work, hits further down only share its vocabulary.
const EVIDENCE_AT_WORK: usize = 4;

/// So many hits are looked at to find the outcomes of a request.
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
        let is_about_someone = prompt.text.contains(['?', '？'])
            && self.read(|db| names_a_speaker(db, prompt.text))?;
        let kind = if is_about_someone {
            PromptKind::Question
        } else {
            prompt.kind
        };
        let evidence_count = time::evidence_count(
            prompt,
            LEAST_EVIDENCE.max(request.budget / TOKENS_PER_EVIDENCE),
        );
        let applying = || self.read(|db| statements::applying(self, db, prompt, kind, &view));
        let (mut hits, mut found, warnings) = if kind == PromptKind::Chore {
            (applying()?, Vec::new(), Vec::new())
        } else {
            let wanted = if kind == PromptKind::Question {
                evidence_count
            } else {
                OUTCOME_CANDIDATES
            };
            let recall = Recall {
                k: (wanted + request.exclude.len().min(50)).min(limits::PAGE),
                ..Recall::new(prompt.text)
            };
            let (recalled, hits) = cores::join(|| search(self, &recall, &view), applying);
            let Recalled {
                hits: found,
                warnings,
                ..
            } = recalled?;
            (hits?, found, warnings)
        };
        if found.first().is_some_and(|best| best.score < OPENING_SCORE) {
            found.clear();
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

pub(super) fn explain(hits: &mut [Hit], reason: &str) {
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
            && !is_needlessly_private(hit, prompt)
            && hit.score >= best * if is_near { EVIDENCE_SHARE } else { CLEAR_SHARE }
    });
    // With the best hit left out, the rest may only have shared a word with it.
    if found.iter().all(|hit| hit.score < 0.7 * OPENING_SCORE) {
        return Ok(Vec::new());
    }
    let is_at_work = prompt.is_about_software() && found.iter().all(|hit| hit.agent.is_some());
    if is_at_work && !prompt.time.needs_all {
        found.truncate(EVIDENCE_AT_WORK);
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

/// A weak hit can fill a line of evidence, but not with someone's health or money.
fn is_needlessly_private(hit: &Hit, prompt: &Prompt<'_>) -> bool {
    let is_remote = hit
        .cosine
        .is_some_and(|cosine| cosine < LEAST_COSINE_IF_SENSITIVE);
    is_remote
        && !prompt.reading.is_sensitive()
        && required_terms(&hit.text).is_disjoint(&required_terms(prompt.text))
        && read_words(&hit.text).is_sensitive()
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
