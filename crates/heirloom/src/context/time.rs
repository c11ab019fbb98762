//! What a question about time needs beyond a search: plans by their dates, the latest of a kind, and more evidence.

use heirloom_language::text;

use super::prompt::Prompt;
use crate::store::{SpaceDb, Standing, View};
use crate::{Category, Hit, Memory, Result, Space, Status, Time};

const DAY_SECONDS: i64 = 24 * 60 * 60;
/// How far ahead "coming up" looks, unless the prompt names the days.
const HORIZON_DAYS: i64 = 90;
const MOST_PLANS: usize = 8;
/// For "my last trip", so many of the latest events on the prompt's topic are given.
const LATEST_EVENTS: usize = 2;
const EVENTS_LOOKED_AT: usize = 50;
/// A hit with this share of the best score may be the latest of its kind.
const RIVAL_SHARE: f64 = 0.5;

/// Counting, ordering and summing up need every instance, so they get twice the usual number of lines.
pub(super) fn evidence_count(prompt: &Prompt<'_>, usual: usize) -> usize {
    if prompt.time.needs_all {
        2 * usual
    } else {
        usual
    }
}

/// Facts that answer by their dates, whatever their words.
pub(super) fn dated_facts(
    space: &Space,
    db: SpaceDb<'_>,
    prompt: &Prompt<'_>,
    view: &View,
) -> Result<Vec<Hit>> {
    let (memories, reason) = if prompt.time.is_upcoming {
        (upcoming(space, db, prompt, view)?, "its date is coming up")
    } else if prompt.time.wants_latest {
        (
            latest_events(db, prompt, view)?,
            "it is among the latest events on the prompt's topic",
        )
    } else {
        return Ok(Vec::new());
    };
    let hit = |memory| Hit {
        reason: Some(reason.to_owned()),
        ..Hit::from(memory)
    };
    Ok(memories.into_iter().map(hit).collect())
}

fn upcoming(
    space: &Space,
    db: SpaceDb<'_>,
    prompt: &Prompt<'_>,
    view: &View,
) -> Result<Vec<Memory>> {
    let now = view.moment;
    let start_of =
        |day: jiff::civil::Date| Time::from_civil(day.at(0, 0, 0, 0), now.offset_minutes());
    let days = match text::dates(prompt.text, now).first() {
        Some(named) => start_of(named.first)..start_of(named.last).plus_seconds(DAY_SECONDS),
        None => start_of(now.date())..now.plus_seconds(HORIZON_DAYS * DAY_SECONDS),
    };
    let asker = space.asker(db, view.filter.speaker.as_deref())?;
    let items = db.facts_due(&asker, days, view, MOST_PLANS)?;
    Ok(items
        .into_iter()
        .map(|item| item.memory.seen_at(now))
        .collect())
}

fn latest_events(db: SpaceDb<'_>, prompt: &Prompt<'_>, view: &View) -> Result<Vec<Memory>> {
    let topics = prompt.reading.topics_from(0.5);
    let passages = db.fact_passages_on(topics, Standing::Fading, EVENTS_LOOKED_AT)?;
    let nums: Vec<i64> = passages.into_iter().map(|(_, item)| item).collect();
    let mut events: Vec<Memory> = db
        .visible_items(&nums, view)?
        .into_iter()
        .map(|item| item.memory.seen_at(view.moment))
        .collect();
    events.retain(|memory| {
        let is_event = memory
            .fact
            .as_ref()
            .is_some_and(|fact| fact.category == Category::Event && !fact.sensitive);
        is_event && memory.speaker.is_none() && memory.status != Status::Replaced
    });
    events.sort_by_key(|memory| std::cmp::Reverse(memory.valid_from));
    events.truncate(LATEST_EVENTS);
    Ok(events)
}

/// For a question about the last time, gives the latest of the strong hits the best place.
pub(super) fn lead_with_latest(prompt: &Prompt<'_>, hits: &mut [Hit]) {
    if !prompt.time.wants_latest {
        return;
    }
    let Some(best) = hits.first().map(|hit| hit.score) else {
        return;
    };
    let rivals = hits
        .iter()
        .take_while(|hit| hit.score >= best * RIVAL_SHARE)
        .count();
    if let Some(latest) = (0..rivals).max_by_key(|&at| hits[at].time) {
        hits[latest].score = best;
        hits[..=latest].rotate_right(1);
    }
}
