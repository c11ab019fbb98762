//! What a named speaker said, where others have said so much on the subject that it would not be proposed.

use std::collections::HashMap;

use super::{MOST_LISTED, Pool, Search, add_dated, add_proposed};
use crate::Result;
use crate::store::SpaceDb;

const MOST_SEARCHES: usize = 3;
/// Added to the promise of what such a search finds, since the ranking favours it as well.
const NAMED_PROMISE: f32 = 1.0;

/// A speaker who has under a quarter of the `wanted` passages gets a search of their own, for half as many.
pub(super) fn add_crowded_out(
    db: SpaceDb<'_>,
    search: &Search<'_>,
    pool: &mut Pool,
    wanted: usize,
    promise: &mut HashMap<i64, f32>,
) -> Result<()> {
    if search.view.filter.speaker.is_some() {
        return Ok(());
    }
    for speaker in search.query.speakers.iter().take(MOST_SEARCHES) {
        let mut proposed = Vec::from_iter(&pool.candidates);
        proposed.retain(|it| it.speaker.as_ref() == Some(&speaker.name));
        if proposed.len() >= wanted / 4 {
            continue;
        }
        // Listing the passages of someone who has said more would take longer than the whole search.
        if db.count_spoken(&speaker.name, &speaker.term)? > MOST_LISTED {
            continue;
        }
        let mut view = search.view.clone();
        view.filter.speaker = Some(speaker.name.clone());
        let spoken = db.visible_passages(&view, Some(MOST_LISTED))?;
        let Some(spoken) = spoken.filter(|spoken| spoken.len() > proposed.len()) else {
            continue;
        };
        let own = Search {
            view: &view,
            ..*search
        };
        for (passage, own_promise) in add_proposed(db, &own, pool, wanted / 2, Some(spoken))? {
            promise.insert(passage, own_promise + NAMED_PROMISE);
        }
        add_dated(db, &own, pool)?;
    }
    Ok(())
}
