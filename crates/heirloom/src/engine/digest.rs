//! Keeping one digest for each conversation with an agent. It is a note, and each version replaces the last.

use std::collections::HashSet;

use serde_json::{Map, json};

use super::Changed;
use super::moving::MOVED;
use crate::agents::digest::{self, PARTS, Parts, TAG};
use crate::agents::{self, Activity, WorkDigest, proposal};
use crate::space::intake;
use crate::store::{Item, SpaceDb, View};
use crate::{Error, Filter, Hit, Id, Kind, Memory, Result, Role, Space, index, limits};

/// The last request and the outcome are looked for among so many messages.
const RECENT_MESSAGES: usize = 60;
const RECENT_DIGESTS: usize = 10;

impl Space {
    /// Keeps a digest that was made in another store. The answer is empty if nothing changed.
    #[doc(hidden)]
    pub fn keep_digest(&self, request: &WorkDigest) -> Result<Changed> {
        let mut digest = self.new_digest(
            &request.thread,
            request.text.clone(),
            request.time.unwrap_or(self.now()),
        );
        digest.agent.clone_from(&request.agent);
        intake::clean(&mut digest)?;
        for (field, value) in [("thread", &request.thread), ("text", &digest.text)] {
            if value.trim().is_empty() {
                return Err(Error::invalid(field, "is empty"));
            }
        }
        self.write(|db| {
            Ok(Changed {
                ids: Vec::from_iter(self.replace_digest(db, digest)?),
                ..Changed::default()
            })
        })
    }

    pub(super) fn update_digest(
        &self,
        db: SpaceDb<'_>,
        thread: &str,
        activity: &Activity,
    ) -> Result<()> {
        let old = db.items_with_ids(&[self.digest_id(thread)])?.pop();
        let mut parts = old
            .as_ref()
            .and_then(|old| Parts::of(&old.memory))
            .unwrap_or_default();
        parts.activity.add(activity);

        let filter = Filter {
            kinds: vec![Kind::Episode],
            thread: Some(thread.to_owned()),
            ..Filter::default()
        };
        let view = View::new(self.now(), None, &filter);
        let mut items = db.newest_items(
            &view,
            None,
            if old.is_some() {
                RECENT_MESSAGES
            } else {
                limits::PAGE
            },
        )?;
        let first = parts
            .sources
            .first()
            .filter(|first| items.iter().all(|item| item.memory.id != **first));
        items.extend(db.items_with_ids(first.map_or(&[], std::slice::from_ref))?);
        let messages = items
            .into_iter()
            .rev()
            .map(|item| item.memory)
            .filter(|memory| memory.forgotten_at.is_none());
        let messages: Vec<Memory> = messages.collect();

        let (Some((text, parts)), Some(last)) =
            (digest::compose(&messages, parts.activity), messages.last())
        else {
            return Ok(());
        };
        let mut digest = self.new_digest(thread, text, last.time);
        (digest.agent, digest.metadata) = (
            last.agent.clone(),
            Map::from_iter([(PARTS.to_owned(), json!(parts))]),
        );
        intake::clean(&mut digest)?;
        self.replace_digest(db, digest).map(drop)
    }

    fn digest_id(&self, thread: &str) -> Id {
        Id::derive(&["digest", thread, self.author.as_deref().unwrap_or_default()])
    }

    fn new_digest(&self, thread: &str, text: String, time: crate::Time) -> Memory {
        Memory {
            thread: Some(thread.to_owned()),
            // It quotes the assistant and its tools, so it is never the user's own word.
            role: Role::Assistant,
            tags: vec![TAG.to_owned()],
            author: self.author.clone(),
            ..Memory::new(self.digest_id(thread), Kind::Note, text, time, self.now())
        }
    }

    /// What the user decided about the earlier version holds for this one, erasure too.
    fn replace_digest(&self, db: SpaceDb<'_>, mut digest: Memory) -> Result<Option<Id>> {
        let (id, old) = (digest.id, db.items_with_ids(&[digest.id])?);
        let is_outdated = |old: &Item| {
            old.memory.text == digest.text
                || old.memory.time.unix_micros() > digest.time.unix_micros()
        };
        if old.iter().any(is_outdated) || !db.erased_ids(&[id])?.is_empty() {
            return Ok(None);
        }
        if let Some(Item { memory, num }) = old.first() {
            (digest.forgotten_at, digest.pinned, digest.events) =
                (memory.forgotten_at, memory.pinned, memory.events.clone());
            index::remove(db, &old)?;
            db.delete_items(&old)?;
            db.delete_extractions(&[*num])?;
        }
        self.insert(db, vec![digest]).map(|_| Some(id))
    }

    /// The digests, accepted proposals and facts that were moved back which quote any of these items, and so share their fate.
    pub(super) fn quoting(&self, db: SpaceDb<'_>, items: &[Item]) -> Result<Vec<i64>> {
        let is_said_to_agent =
            |memory: &&Memory| memory.kind == Kind::Episode && memory.thread.is_some();
        let ids: HashSet<Id> = items
            .iter()
            .map(|item| &item.memory)
            .filter(is_said_to_agent)
            .map(|memory| memory.id)
            .collect();
        let mut quoting = Vec::new();
        for tag in [TAG, proposal::TAG, MOVED]
            .into_iter()
            .filter(|_| !ids.is_empty())
        {
            let view = View::everything(
                self.now(),
                &Filter {
                    tags: vec![tag.to_owned()],
                    ..Filter::default()
                },
            );
            for nums in db.visible_numbers(&view)?.chunks(limits::PAGE) {
                let quotes =
                    |item: &Item| quoted_by(&item.memory).iter().any(|id| ids.contains(id));
                quoting.extend(
                    db.items(nums)?
                        .into_iter()
                        .filter(quotes)
                        .map(|item| item.num),
                );
            }
        }
        Ok(quoting)
    }

    /// Puts the latest digests first if the query asks where the work left off, which no search can tell.
    pub(crate) fn lead_with_last_work(
        &self,
        query: &str,
        view: &View,
        hits: &mut Vec<Hit>,
    ) -> Result<()> {
        let takes_notes = view.filter.kinds.is_empty() || view.filter.kinds.contains(&Kind::Note);
        if !takes_notes || !digest::asks_for_last_work(query) {
            return Ok(());
        }
        let mut view = view.clone();
        view.filter.kinds = vec![Kind::Note];
        view.filter.tags.push(TAG.to_owned());
        let mut digests = self.read(|db| db.newest_items(&view, None, RECENT_DIGESTS))?;
        let here = view.volunteered_in.flatten();
        digests.retain(|digest| digest.memory.thread != here);
        let leading = agents::last_work(digests, |digest| &digest.memory);
        hits.retain(|hit| leading.iter().all(|digest| digest.memory.id != hit.id));
        hits.splice(
            ..0,
            leading
                .into_iter()
                .map(|Item { memory, .. }| Hit::new(memory.clone(), memory.text, 1.0)),
        );
        Ok(())
    }
}

fn quoted_by(memory: &Memory) -> Vec<Id> {
    let named = |key: &str| memory.metadata.get(key)?.as_str()?.parse().ok();
    Parts::of(memory).map_or_else(
        || {
            [proposal::TAG, MOVED]
                .into_iter()
                .filter_map(named)
                .collect()
        },
        |parts| parts.sources,
    )
}
