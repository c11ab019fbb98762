//! Gathering a hundred or two candidates, in a few queries whatever the size of the space.
//!
//! A source proposes passages by number. `gather` reads those that the view admits, then the messages around the
//! most promising. A new source adds its numbers to `proposed`, and keeps what it knows of them in `Pool`, where a
//! feature can read it.

mod graph;
mod keywords;
mod speakers;
mod vectors;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use graph::Trails;

pub(super) use keywords::Keywords;
use keywords::Scores;
pub(super) use vectors::{Nearness, mean, search_depth};

use super::meaning::Meaning;
use super::query::Query;
use crate::store::index::Candidate;
use crate::store::{SpaceDb, View};
use crate::{Options, Result, Role};
use heirloom_language::text::day_number;

/// How many passages keywords and vectors propose together, in a small space and in a large one.
const FEWEST_PROPOSED: usize = 64;
const USUALLY_PROPOSED: usize = 120;
/// A filter that admits up to so many passages is listed first. One that admits more is tried on what is found.
const MOST_LISTED: usize = 4_000;
/// How many times as much is proposed when most of it may be hidden.
const HIDDEN_ALLOWANCE: usize = 4;
/// No search is widened past this.
const MOST_PROPOSED: usize = 8_000;
/// How many passages each named date proposes.
const PROPOSED_BY_DATE: usize = 60;
/// What happened on a day is often told in the days after.
const DAYS_TOLD_AFTER: i32 = 3;
const SURROUNDINGS: [Surroundings; 2] = [
    Surroundings {
        one_in: 5,
        most: 16,
        distances: -4..=4,
    },
    Surroundings {
        one_in: 2,
        most: 48,
        distances: -1..=1,
    },
];

/// The most promising of the proposed passages bring the messages at these distances.
struct Surroundings {
    one_in: usize,
    most: usize,
    distances: RangeInclusive<i64>,
}

/// The candidates, and what the sources know of them.
pub(super) struct Pool {
    /// Ordered by thread, position and number.
    pub candidates: Vec<Candidate>,
    pub keywords: Keywords,
    pub nearness: Nearness,
    pub trails: Trails,
}

impl Pool {
    fn put_in_order(&mut self) {
        self.candidates
            .sort_by_key(|candidate| (candidate.thread, candidate.position, candidate.num));
        self.candidates.dedup_by_key(|candidate| candidate.num);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub query: &'a Query,
    pub meaning: Option<&'a Meaning>,
    pub view: &'a View,
    pub options: &'a Options,
    /// False for a search by meaning alone.
    pub uses_words: bool,
    pub hits: usize,
}

pub(super) fn gather(db: SpaceDb<'_>, search: &Search<'_>) -> Result<Pool> {
    let keywords = Keywords::read(db, search.query)?;
    let mut pool = Pool {
        candidates: Vec::new(),
        keywords,
        nearness: Nearness::default(),
        trails: Trails::default(),
    };
    let wanted = proposed_count(pool.keywords.passages, search.hits);
    let among = if search.view.is_narrow() {
        db.visible_passages(search.view, Some(MOST_LISTED))?
    } else {
        None
    };
    let mut promise = add_proposed(db, search, &mut pool, wanted, among)?;
    if search.uses_words {
        speakers::add_crowded_out(db, search, &mut pool, wanted, &mut promise)?;
        add_dated(db, search, &mut pool)?;
        pool.put_in_order();
        add_surroundings(db, search, &mut pool, wanted, &promise)?;
        pool.trails = Trails::follow(db, search, &mut pool, &promise)?;
    }
    pool.put_in_order();
    let passages: Vec<i64> = pool
        .candidates
        .iter()
        .map(|candidate| candidate.num)
        .collect();
    pool.keywords.unpack_for(passages.clone());
    if let Some(meaning) = search.meaning {
        pool.nearness.complete(db, meaning, passages)?;
    }
    Ok(pool)
}

/// The more passages compete, the further down the first, rough order the evidence may be.
pub(super) fn proposed_count(passages: f32, hits: usize) -> usize {
    let for_size = (3.0 * passages).sqrt() as usize;
    let usual = for_size
        .max(3 * hits)
        .clamp(FEWEST_PROPOSED, USUALLY_PROPOSED);
    usual.max(hits + hits / 5)
}

/// Makes candidates of the visible passages that keywords and vectors find, and returns what each promises.
///
/// `among` has all visible passages, if they have been listed.
fn add_proposed(
    db: SpaceDb<'_>,
    search: &Search<'_>,
    pool: &mut Pool,
    wanted: usize,
    mut among: Option<HashSet<i64>>,
) -> Result<HashMap<i64, f32>> {
    let view = search.view;
    let mut count = if view.is_narrow() && among.is_none() {
        HIDDEN_ALLOWANCE * wanted
    } else {
        wanted
    };
    let enough = count / HIDDEN_ALLOWANCE;
    loop {
        let promise = propose(db, search, pool, count, among.as_ref())?;
        let proposed = best(
            promise
                .iter()
                .map(|(passage, promise)| (*passage, *promise))
                .collect(),
            count,
        );
        let mut found = db.candidates(&proposed, view)?;
        if among.is_some() || proposed.len() < count || found.len() >= enough {
            let promises = found.iter().map(|found| (found.num, promise[&found.num]));
            let kept = best(promises.collect(), wanted);
            found.retain(|candidate| kept.contains(&candidate.num));
            pool.candidates.extend(found);
            return Ok(promise);
        }
        // What is hidden crowds out the rest. Listing what is visible reads the whole space, so it comes last.
        count *= HIDDEN_ALLOWANCE;
        if count > MOST_PROPOSED {
            among = db.visible_passages(view, None)?;
            count = wanted;
        }
    }
}

/// A first, rough score of the passages that keywords and vectors find. Each gives its best passage 1.
fn propose(
    db: SpaceDb<'_>,
    search: &Search<'_>,
    pool: &mut Pool,
    count: usize,
    among: Option<&HashSet<i64>>,
) -> Result<HashMap<i64, f32>> {
    if let Some(meaning) = search.meaning {
        pool.nearness
            .search(db, meaning, count, pool.keywords.last_passage, among)?;
    }
    let near = pool.nearness.cosines.keys().copied().collect();
    let Scores {
        best,
        asked: mut scores,
    } = if search.uses_words {
        pool.keywords.scores(count, near, among)
    } else {
        Scores::default()
    };
    let top_score = best
        .iter()
        .map(|entry| entry.1)
        .fold(f32::MIN_POSITIVE, f32::max);
    scores.extend(best.iter().copied());
    let by_words = |passage: i64| scores.get(&passage).map_or(0.0, |score| score / top_score);
    let worded: Vec<i64> = best.into_iter().map(|(passage, _)| passage).collect();
    let mut promise: HashMap<i64, f32> = worded
        .iter()
        .map(|&passage| (passage, by_words(passage)))
        .collect();
    let Some(meaning) = search.meaning else {
        return Ok(promise);
    };
    pool.nearness.add_cosines(db, meaning, &worded)?;
    let usual = pool.nearness.usual_cosine();
    let mut near = Vec::from_iter(&pool.nearness.cosines);
    near.retain(|(passage, _)| among.is_none_or(|among| among.contains(passage)));
    let spread = near
        .iter()
        .map(|(_, cosine)| *cosine - usual)
        .fold(0.01, f32::max);
    // A passage without a vector is taken to be as near as its words suggest.
    promise
        .values_mut()
        .for_each(|promise| *promise *= 1.0 + meaning.trust);
    for (&passage, cosine) in near {
        let by_meaning = meaning.trust * (cosine - usual) / spread;
        promise.insert(passage, by_words(passage) + by_meaning);
    }
    Ok(promise)
}

fn add_dated(db: SpaceDb<'_>, search: &Search<'_>, pool: &mut Pool) -> Result<()> {
    // A date without a year is looked for around the middle of what else was found.
    let mut days: Vec<i32> = pool
        .candidates
        .iter()
        .map(|candidate| candidate.day)
        .collect();
    days.sort_unstable();
    let around = days
        .get(days.len() / 2)
        .copied()
        .unwrap_or_else(|| day_number(search.view.moment.date()));
    for days in search.query.dates.iter().map(|date| date.near(around)) {
        let days = *days.start()..=days.end() + DAYS_TOLD_AFTER;
        pool.candidates
            .extend(db.candidates_said_on(days, PROPOSED_BY_DATE, search.view)?);
    }
    Ok(())
}

fn add_surroundings(
    db: SpaceDb<'_>,
    search: &Search<'_>,
    pool: &mut Pool,
    wanted: usize,
    promise: &HashMap<i64, f32>,
) -> Result<()> {
    let promise = |candidate: &Candidate| {
        let is_named =
            |date: &super::query::NamedDays| date.near(candidate.day).contains(&candidate.day);
        let bonus = if search.query.dates.iter().any(is_named) {
            0.5
        } else {
            0.0
        };
        promise.get(&candidate.num).unwrap_or(&0.0)
            + bonus
            + if candidate.role == Role::User {
                0.2
            } else {
                0.0
            }
    };
    let mut leaders: Vec<(f32, &Candidate)> = pool
        .candidates
        .iter()
        .filter(|c| c.thread != 0)
        .map(|c| (promise(c), c))
        .collect();
    leaders.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.num.cmp(&a.1.num)));
    let mut places = HashSet::new();
    for Surroundings {
        one_in,
        most,
        distances,
    } in SURROUNDINGS
    {
        for (_, leader) in leaders.iter().take(most.min(wanted / one_in)) {
            places.extend(
                distances
                    .clone()
                    .map(|distance| (leader.thread, leader.position + distance)),
            );
        }
    }
    for known in &pool.candidates {
        places.remove(&(known.thread, known.position));
    }
    let places: Vec<(i64, i64)> = places.into_iter().filter(|place| place.1 >= 0).collect();
    pool.candidates
        .extend(db.candidates_at(&places, search.view)?);
    Ok(())
}

fn best(mut scores: Vec<(i64, f32)>, count: usize) -> Vec<i64> {
    keep_best(&mut scores, count);
    scores.into_iter().map(|(passage, _)| passage).collect()
}

/// Keeps the passages with the highest scores, in no order. Of equals, the later are kept.
pub(super) fn keep_best(scores: &mut Vec<(i64, f32)>, count: usize) {
    if scores.len() > count {
        scores.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        scores.truncate(count);
    }
}
