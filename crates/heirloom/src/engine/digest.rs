//! Keeping one digest for each conversation with an agent. It is a note, and each version replaces the last.

use serde_json::json;

use super::Changed;

use crate::lineage::{self, Arrival};
use crate::model::DIGEST_TAG;
use crate::space::intake;
use crate::store::{Item, SpaceDb};
use crate::{
    DigestParts, Error, HiddenPart, Id, Kind, Memory, Result, Role, Space, WorkDigest, index,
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

    /// Replaces the stored digest. What the user did to the earlier version, including erasure, carries over.
    fn replace_digest(&self, db: SpaceDb<'_>, mut digest: Memory) -> Result<Option<Id>> {
        lineage::keep_erased_out(db, &mut [(&mut digest, Arrival::Dated)])?;
        if digest.text.is_empty() {
            return Ok(None);
        }
        let id = digest.id;
        let old = db.items_with_ids(&[id])?;
        let is_outdated = |old: &Item| {
            old.memory.text == digest.text
                || old.memory.time.unix_micros() > digest.time.unix_micros()
        };
        if old.iter().any(is_outdated) || !db.erased_ids(&[id])?.is_empty() {
            return Ok(None);
        }
        if let Some(Item { memory, num }) = old.first() {
            digest.forgotten_at = memory.forgotten_at;
            digest.pinned = memory.pinned;
            digest.events.clone_from(&memory.events);
            for part in &memory.hidden {
                let again = lineage::quoted_spans(&digest, memory, part.span());
                digest
                    .hidden
                    .extend(again.into_iter().map(|span| HiddenPart::new(span, part.at)));
            }
            index::remove(db, &old)?;
            db.delete_items(&old)?;
            db.delete_extractions(&[*num])?;
        }
        self.insert(db, vec![digest])?;
        Ok(Some(id))
    }
}
