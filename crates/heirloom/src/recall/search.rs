//! One search: read the query, gather candidates, rank them, and make hits of the best.

use std::collections::{BTreeSet, HashSet};

use super::fact_hits;
use super::features::{Features, OwnPart};
use super::matches::{Column, Layout, scaled};
use super::meaning::{Meaning, Vectors};
use super::query::Query;
use super::sources::{self, Pool, Search};
use super::weights::weight;
use super::{Contribution, Hit, Method, Recall, Recalled, score, standing};
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Kind, Memory, Result, Space};

/// Standing can lift a memory into the hits from this far below them.
const RUNNERS_UP: usize = 20;
/// How many of the newest candidates may be the prompt itself.
const JUST_RECORDED: usize = 8;
/// Puts a ranking by meaning alone on the scale of the others.
const MEANING_ALONE: f32 = 10.0;

pub(crate) fn search(space: &Space, request: &Recall, view: &View) -> Result<Recalled> {
    let embedder = match request.method {
        Method::Keyword => None,
        _ => space.embedder(),
    };
    let (query, vectors, language_warning) = space.read(|db| {
        let vectors = embedder
            .map(|embedder| Vectors::of(db, embedder))
            .transpose()?;
        Ok((
            Query::read(db, &request.query, view.moment)?,
            vectors,
            space.language_warning(db)?,
        ))
    })?;
    let mut warnings = Vec::from_iter(language_warning);
    let catch_up = "`heirloom sleep` catches up";
    // No transaction is open while the model runs.
    let meaning = match embedder.zip(vectors) {
        None if request.method == Method::Keyword => Ok(None),
        None => Err("no embedding model is set".to_owned()),
        Some((_, Vectors::Needless)) => Ok(None),
        Some((embedder, Vectors::Missing)) => Err(format!(
            "nothing is embedded with {} yet; {catch_up}",
            embedder.id()
        )),
        Some((embedder, Vectors::Stored { model, is_behind })) => {
            warnings.extend(is_behind.then(|| {
                format!(
                    "some memories are not embedded with {} yet; {catch_up}",
                    model.name
                )
            }));
            let text = if request.method == Method::Vector {
                &query.text
            } else {
                &query.nameless
            };
            Meaning::of(embedder, model, text, &query).map(Some)
        }
    };
    let meaning = meaning.unwrap_or_else(|cause| {
        warnings.push(format!("searched by keyword only: {cause}"));
        None
    });
    let meaning = meaning.filter(|meaning| meaning.trust > 0.0 || request.method == Method::Vector);
    let method = if meaning.is_some() {
        request.method
    } else {
        Method::Keyword
    };
    let meaning = meaning.map(|meaning| {
        if method == Method::Vector {
            Meaning {
                trust: 1.0,
                ..meaning
            }
        } else {
            meaning
        }
    });
    let search = Search {
        query: &query,
        meaning: meaning.as_ref(),
        view,
        options: space.options(),
        uses_words: method != Method::Vector,
        hits: request.k,
    };
    let hits = space.read(|db| hits(db, &search, request))?;
    Ok(Recalled {
        hits,
        method,
        warnings,
    })
}

/// A feature with its weight.
type Weighted = (&'static str, Column, f32);

/// A memory, by its best passage.
struct Ranked {
    /// In the pool.
    index: usize,
    rank: f64,
    memory: Memory,
    standing: Vec<Contribution>,
}

fn hits(db: SpaceDb<'_>, search: &Search<'_>, request: &Recall) -> Result<Vec<Hit>> {
    let mut pool = sources::gather(db, search)?;
    if let Some(Some(thread)) = &search.view.volunteered_in {
        drop_echo(db, &mut pool, thread, &request.query)?;
    }
    let (features, own_parts) = if search.uses_words {
        weighted_features(search, &pool)
    } else {
        (vec![meaning_alone(&pool)], Vec::new())
    };
    let ranked = rank(db, search, &pool, &features)?;
    let order: Vec<usize> = ranked.iter().map(|found| found.index).collect();
    let fit = score::fit(search.query, search.meaning, &pool, &order);
    let first_rank = ranked.first().map_or(0.0, |first| first.rank);
    let hit = |Ranked {
                   index,
                   rank,
                   mut memory,
                   standing,
               }| {
        let fact = memory.fact.take();
        let text = memory
            .text
            .get(pool.candidates[index].bytes.clone())
            .unwrap_or_default()
            .to_owned();
        let explanation = if request.explain {
            explanation(&features, &own_parts, index, standing)
        } else {
            Vec::new()
        };
        let cosine = pool
            .nearness
            .cosines
            .get(&pool.candidates[index].num)
            .copied();
        (
            Hit {
                explanation,
                cosine,
                shares_subject: score::shares_subject(search.query, &pool, index),
                ..Hit::new(memory, text, score::score(fit, first_rank - rank))
            },
            fact,
        )
    };
    let hits = fact_hits::one_each(db, search.view, ranked.into_iter().map(hit).collect())?;
    fact_hits::bring_up_to_date(db, search.view, &request.query, hits, search.hits)
}

/// A prompt may have been recorded a moment before its context is asked for, and would match itself best.
fn drop_echo(db: SpaceDb<'_>, pool: &mut Pool, thread: &str, prompt: &str) -> Result<()> {
    let items: BTreeSet<i64> = pool
        .candidates
        .iter()
        .map(|candidate| candidate.item)
        .collect();
    for Item { num, memory } in db.items(
        &items
            .into_iter()
            .rev()
            .take(JUST_RECORDED)
            .collect::<Vec<_>>(),
    )? {
        let is_here = memory.kind == Kind::Episode && memory.thread.as_deref() == Some(thread);
        if is_here && memory.text.trim() == prompt.trim() {
            let facts = db.items_tied_to(Tie::Source, &[memory.id])?;
            pool.candidates.retain(|found| {
                found.item != num && facts.iter().all(|fact| fact.num != found.item)
            });
        }
    }
    Ok(())
}

fn weighted_features(search: &Search<'_>, pool: &Pool) -> (Vec<Weighted>, Vec<OwnPart>) {
    let layout = Layout(&pool.candidates);
    let has_tokens = !pool.nearness.tokens.is_empty();
    let embedded = pool
        .candidates
        .iter()
        .filter(|candidate| pool.nearness.cosines.contains_key(&candidate.num));
    let embedded_share = embedded.count() as f32 / pool.candidates.len().max(1) as f32;
    let trust = search
        .meaning
        .map_or(0.0, |meaning| meaning.trust * embedded_share);
    let features = Features::of(search.query, search.meaning, pool, &layout);
    let columns = features.columns.into_iter();
    let weighted = columns.map(|(name, column)| (name, column, weight(name, has_tokens, trust)));
    (weighted.collect(), features.own_parts)
}

fn meaning_alone(pool: &Pool) -> Weighted {
    let cosines = pool
        .candidates
        .iter()
        .map(|candidate| pool.nearness.cosines.get(&candidate.num).unwrap_or(&0.0));
    let cosines: Column = cosines.copied().collect();
    let least = cosines
        .iter()
        .copied()
        .fold(pool.nearness.usual_cosine(), f32::min);
    (
        "meaning",
        scaled(cosines, least, 0.2 * (1.0 - least)),
        MEANING_ALONE,
    )
}

/// The best memories, the best first. Of equals, the one stored later leads.
fn rank(
    db: SpaceDb<'_>,
    search: &Search<'_>,
    pool: &Pool,
    features: &[Weighted],
) -> Result<Vec<Ranked>> {
    let item_of = |index: usize| pool.candidates[index].item;
    let rank_of = |index: usize| {
        features
            .iter()
            .map(|(_, column, weight)| f64::from(column[index] * weight))
            .sum()
    };
    let mut best: Vec<(usize, f64)> = (0..pool.candidates.len())
        .map(|index| (index, rank_of(index)))
        .collect();
    best.sort_by(|a, b| b.1.total_cmp(&a.1).then(item_of(b.0).cmp(&item_of(a.0))));
    let mut seen = HashSet::new();
    best.retain(|(index, _)| seen.insert(item_of(*index)));
    let mut lifts = pool
        .trails
        .lifts(best.iter().map(|(index, rank)| (item_of(*index), *rank)));
    let lifted = |(index, rank): &(usize, f64)| {
        rank + lifts.get(&item_of(*index)).map_or(0.0, |lift| lift.value)
    };
    best.sort_by(|a, b| lifted(b).total_cmp(&lifted(a)));
    // A fact and its message take two places here, and become one hit.
    best.truncate(2 * search.hits + RUNNERS_UP);
    let mut items = db.items(
        &best
            .iter()
            .map(|(index, _)| item_of(*index))
            .collect::<Vec<_>>(),
    )?;
    let mut ranked = Vec::new();
    for (index, rank) in best {
        let Ok(at) = items.binary_search_by_key(&item_of(index), |item| item.num) else {
            continue;
        };
        let Item { memory, .. } = items.remove(at);
        let memory = memory.seen_at(search.view.moment);
        let mut standing = standing::contributions(&memory, search.options, search.view.moment);
        standing.extend(lifts.remove(&item_of(index)));
        let rank = rank
            + standing
                .iter()
                .map(|part| part.value * part.weight)
                .sum::<f64>();
        ranked.push(Ranked {
            index,
            rank,
            memory,
            standing,
        });
    }
    ranked.sort_by(|a, b| b.rank.total_cmp(&a.rank));
    Ok(ranked)
}

/// A feature of the surroundings includes the hit's own match, which is listed apart from what they add to it.
fn explanation(
    features: &[Weighted],
    own_parts: &[OwnPart],
    index: usize,
    mut parts: Vec<Contribution>,
) -> Vec<Contribution> {
    for (name, column, weight) in features {
        let weight = f64::from(*weight);
        let mut value = f64::from(column[index]);
        if let Some(own) = own_parts.iter().find(|own| own.feature == *name) {
            let own_value = f64::from(own.values[index]);
            value -= own_value;
            parts.push(Contribution {
                feature: own.name.into(),
                value: own_value,
                weight,
                counted_as: Some((*name).into()),
            });
        }
        parts.push(Contribution {
            feature: (*name).into(),
            value,
            weight,
            counted_as: None,
        });
    }
    parts.retain(|part| part.value != 0.0);
    parts.sort_by(|a, b| {
        (b.value * b.weight)
            .abs()
            .total_cmp(&(a.value * a.weight).abs())
    });
    parts
}
