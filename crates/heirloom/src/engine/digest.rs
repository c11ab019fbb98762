//! Keeping one digest for each conversation with an agent. It is a note, and each version replaces the last.

use std::collections::HashSet;

use serde_json::json;

use super::Changed;
use super::moving::MOVED;
use super::turn::PROPOSAL_TAG;
use crate::model::DIGEST_TAG;
use crate::space::intake;
use crate::store::{Item, SpaceDb, View};
use crate::{
    DigestParts, Error, Filter, Id, Kind, Memory, Result, Role, Space, WorkDigest, index, limits,
};

impl Space {
    /// Keeps a digest that was made in another store. The answer is empty if nothing changed.
    pub fn keep_digest(&self, request: &WorkDigest) -> Result<Changed> {
        let digest = self.new_digest(request, None)?;
        self.write(|db| {
            Ok(Changed {
                ids: Vec::from_iter(self.replace_digest(db, digest)?),
                ..Changed::default()
            })
        })
    }

    /// Keeps a digest that quotes messages of this space, unless one of them has been hidden meanwhile.
    pub fn keep_digest_of(&self, request: &WorkDigest, parts: &DigestParts) -> Result<()> {
        let digest = self.new_digest(request, Some(parts))?;
        self.write(|db| {
            let mut sources = db.items_with_ids(&parts.sources)?;
            sources.retain(|source| source.memory.forgotten_at.is_none());
            let is_there = |id: &Id| sources.iter().any(|source| source.memory.id == *id);
            if parts.sources.iter().all(is_there) {
                self.replace_digest(db, digest)?;
            }
            Ok(())
        })
    }

    /// This person's digest of a conversation, even if it is hidden.
    pub fn digest(&self, thread: &str) -> Result<Option<Memory>> {
        let mut found = self.read(|db| db.items_with_ids(&[self.digest_id(thread)]))?;
        Ok(found.pop().map(|item| item.memory))
    }

    fn digest_id(&self, thread: &str) -> Id {
        Id::derive(&["digest", thread, self.author.as_deref().unwrap_or_default()])
    }

    fn new_digest(&self, request: &WorkDigest, parts: Option<&DigestParts>) -> Result<Memory> {
        let id = self.digest_id(&request.thread);
        let time = request.time.unwrap_or(self.now());
        let mut digest = Memory {
            thread: Some(request.thread.clone()),
            // It quotes the assistant and its tools, so it is never the user's own word.
            role: Role::Assistant,
            agent: request.agent.clone(),
            tags: vec![DIGEST_TAG.to_owned()],
            author: self.author.clone(),
            ..Memory::new(id, Kind::Note, request.text.clone(), time, self.now())
        };
        if let Some(parts) = parts {
            digest.metadata.insert(DIGEST_TAG.to_owned(), json!(parts));
        }
        intake::clean(&mut digest)?;
        for (field, value) in [("thread", &request.thread), ("text", &digest.text)] {
            if value.trim().is_empty() {
                return Err(Error::invalid(field, "is empty"));
            }
        }
        Ok(digest)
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
        for tag in [DIGEST_TAG, PROPOSAL_TAG, MOVED]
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
}

fn quoted_by(memory: &Memory) -> Vec<Id> {
    let named = |key: &str| memory.metadata.get(key)?.as_str()?.parse().ok();
    memory.digest_parts().map_or_else(
        || {
            [PROPOSAL_TAG, MOVED]
                .into_iter()
                .filter_map(named)
                .collect()
        },
        |parts| parts.sources,
    )
}
