//! Gathering candidates and ranking them.

use std::collections::{HashMap, HashSet};

use super::{Contribution, Hit, Method, Recall, Recalled, standing};
use crate::index::{Model, PASSAGE_COUNT, TERM_COUNT};
use crate::store::{SpaceDb, View};
use crate::{Purpose, Result, Space, text};

const CANDIDATES: usize = 200;

pub(super) fn search(space: &Space, request: &Recall, view: &View) -> Result<Recalled> {
    let query = text::mask_secrets(&request.query);
    let mut warnings = Vec::new();
    let mut meaning = None;
    if request.method != Method::Keyword {
        match embed_query(space, &query, &mut warnings)? {
            Ok(found) => meaning = found,
            Err(cause) => warnings.push(format!("searched by keyword only: {cause}")),
        }
    }
    let method = if meaning.is_some() { request.method } else { Method::Keyword };
    let hits = space.read(|db| {
        let among = match view.is_narrow() {
            true => Some(db.passages_of(&db.visible_numbers(view)?)?.iter().map(|passage| passage.num).collect()),
            false => None::<HashSet<i64>>,
        };
        let mut words = if method == Method::Vector { HashMap::new() } else { bm25(db, &query)? };
        words.retain(|passage, _| among.as_ref().is_none_or(|among| among.contains(passage)));
        let mut candidates: Vec<i64> = words.keys().copied().collect();
        let mut cosines = HashMap::new();
        if let Some((model, vector)) = &meaning {
            let count = CANDIDATES.max(2 * request.k);
            candidates.extend(db.sql.transaction.nearest(db.vector_set(model), vector, count, among.as_ref())?);
            cosines.extend(db.cosines(model, vector, &candidates)?);
        }
        let passages = db.passages(&candidates)?;
        let mut items = db.visible_items(&passages.iter().map(|passage| passage.item).collect::<Vec<_>>(), view)?;
        items.sort_by_key(|item| item.num);
        let mut hits = Vec::new();
        for passage in &passages {
            let Some(item) = passage.item_in(&items) else { continue };
            let mut parts = standing::contributions(&item.memory);
            let cosine = cosines.get(&passage.num).copied().unwrap_or(0.0).into();
            parts.push(Contribution { feature: "meaning".into(), value: cosine, weight: 0.6 });
            let value = words.get(&passage.num).copied().unwrap_or(0.0);
            parts.push(Contribution { feature: "words".into(), value, weight: 0.8 });
            let score = parts.iter().map(|part| part.value * part.weight).sum::<f64>().clamp(0.0, 1.0);
            let mut hit = Hit::new(item.memory.clone().seen_at(view.moment), passage.text_in(&items).to_owned(), score);
            if request.explain {
                hit.explanation = parts;
            }
            hits.push(hit);
        }
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut seen = HashSet::new();
        Ok(hits.into_iter().filter(|hit| seen.insert(hit.id)).take(request.k).collect())
    })?;
    Ok(Recalled { hits, method, warnings })
}

/// The inner error says why there is no vector. An empty space needs none.
fn embed_query(
    space: &Space,
    query: &str,
    warnings: &mut Vec<String>,
) -> Result<Result<Option<(Model, Vec<f32>)>, String>> {
    let Some(embedder) = space.embedder() else { return Ok(Err("no embedding model is set".into())) };
    let (model, passages, behind) = space.read(|db| {
        let model = db.model(embedder.id())?;
        let far_future = crate::Time::from_unix_micros(i64::MAX);
        let has_jobs = model.as_ref().map_or(Ok(false), |model| db.has_due_jobs(model.queue(), far_future))?;
        let behind = has_jobs || db.has_unqueued(model.as_ref())?;
        Ok((model, db.counter(PASSAGE_COUNT)?, behind))
    })?;
    let Some(model) = model.filter(|model| model.dimensions > 0) else {
        let cause = format!("nothing is embedded with {} yet; `heirloom sleep` catches up", embedder.id());
        return Ok(if passages == 0 { Ok(None) } else { Err(cause) });
    };
    if behind {
        warnings.push(format!("some memories are not embedded with {} yet; `heirloom sleep` catches up", model.name));
    }
    Ok(match embedder.embed(&[query], Purpose::Query).map(|mut embeddings| embeddings.pop()) {
        Ok(Some(embedding)) if embedding.vector.len() == model.dimensions => Ok(Some((model, embedding.vector))),
        Ok(_) => Err(format!("{} no longer gives vectors of {} dimensions", model.name, model.dimensions)),
        Err(cause) => Err(cause.to_string()),
    })
}

/// Each matching passage's score, as a share of the most that the query's terms could give.
fn bm25(db: SpaceDb<'_>, query: &str) -> Result<HashMap<i64, f64>> {
    let terms = text::terms(query);
    let terms: HashSet<&str> = terms.iter().map(|term| term.text.as_str()).collect();
    let terms: Vec<&str> = terms.into_iter().collect();
    let passages = db.counter(PASSAGE_COUNT)? as f64;
    let usual_length = db.counter(TERM_COUNT)? as f64 / passages;
    let rarity = |holders: usize| (1.0 + (passages - holders as f64 + 0.5) / (holders as f64 + 0.5)).ln();
    let lists = db.postings(&terms)?;
    let most: f64 = terms.iter().map(|term| rarity(lists.get(*term).map_or(1, Vec::len))).sum();
    let mut scores = HashMap::<i64, f64>::new();
    for list in lists.values() {
        for posting in list {
            let (count, length) = (f64::from(posting.count), f64::from(posting.length));
            let saturation = count / (count + 0.6 * (0.6 + 0.4 * length / usual_length));
            *scores.entry(posting.passage).or_default() += rarity(list.len()) * saturation / most;
        }
    }
    Ok(scores)
}
