//! The answer to "where were we?".

use heirloom_language::dialogue;

use super::Hit;
use crate::model::DIGEST_TAG;
use crate::store::View;
use crate::{Kind, Result, Space, last_work, lineage};

const RECENT_DIGESTS: usize = 10;

impl Space {
    /// Puts the latest digests first if the query asks where the work left off, which no search can tell.
    pub(crate) fn lead_with_last_work(
        &self,
        query: &str,
        view: &View,
        hits: &mut Vec<Hit>,
    ) -> Result<()> {
        let takes_notes = view.filter.kinds.is_empty() || view.filter.kinds.contains(&Kind::Note);
        if !takes_notes || !dialogue::asks_for_last_work(query) {
            return Ok(());
        }
        let mut view = view.clone();
        view.filter.kinds = vec![Kind::Note];
        view.filter.tags.push(DIGEST_TAG.to_owned());
        let mut digests = self.read(|db| {
            lineage::shown_memories(
                db,
                view.moment,
                db.newest_items(&view, None, RECENT_DIGESTS)?,
            )
        })?;
        let here = view.volunteered_in.flatten();
        digests.retain(|digest| digest.thread != here);
        let leading = last_work(digests, |digest| digest);
        hits.retain(|hit| leading.iter().all(|digest| digest.id != hit.id));
        hits.splice(
            ..0,
            leading
                .into_iter()
                .map(|memory| Hit::new(memory.clone(), memory.text, 1.0)),
        );
        Ok(())
    }
}
