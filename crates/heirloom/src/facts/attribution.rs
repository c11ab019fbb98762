//! Decides who "I" is in what tokens write: the owner in a personal space, and each author in a team's.

use super::Stated;
use crate::model::{Ownership, Participant, is_user_id};
use crate::store::SpaceDb;
use crate::{Memory, Result, Space, limits};

impl Space {
    /// Sets `of_owner` on memories that are about to be stored. A new writer may first change whose space it is.
    pub(crate) fn attribute_all<'m>(
        &self,
        db: SpaceDb<'_>,
        memories: impl IntoIterator<Item = &'m mut Memory>,
    ) -> Result<()> {
        let mut ownership = db.ownership()?;
        if let Some(name) = self.author() {
            let writer = Participant {
                name,
                has_all_spaces: self.reaches_all(),
            };
            if !ownership.expects(self.name(), writer) {
                ownership = self.infer_ownership(db, Some(name))?;
            }
        } else if ownership == Ownership::Unknown && db.counter("items")? == 0 {
            // A token may have named the space before this first write, which is made without one.
            ownership = self.infer_ownership(db, None)?;
        }
        for memory in memories {
            ownership.attribute(memory);
        }
        Ok(())
    }

    /// Brings an inferred ownership up to date with the space's tokens and authors. The space is locked.
    pub(crate) fn infer_ownership(
        &self,
        db: SpaceDb<'_>,
        writer: Option<&str>,
    ) -> Result<Ownership> {
        let known = db.ownership()?;
        if !db.exists() || matches!(known, Ownership::Owned(_) | Ownership::Team) {
            return Ok(known);
        }
        let store = db.unconfined();
        let name = db.name()?;
        let inferred = if let Some(owner) = store.granted_owner(&name)? {
            Ownership::Owned(owner)
        } else if known == Ownership::Shared {
            known.clone()
        } else {
            let mut authors = db.authors()?;
            authors.extend(writer.map(str::to_owned));
            let holders = store.holders(&name)?;
            let has_user = is_user_id(&name) && !holders.is_empty();
            if authors.is_empty() && !has_user {
                return Ok(known);
            }
            let unlimited = store.holders_of_all_spaces()?;
            let participants: Vec<Participant> = (authors.iter().chain(&holders))
                .map(|name| Participant {
                    name,
                    has_all_spaces: unlimited.contains(name) && !holders.contains(name),
                })
                .collect();
            if store.has_tokens()? {
                Ownership::infer(&name, &participants)
            } else {
                // A program that names authors by itself means them to be kept apart.
                Ownership::Shared
            }
        };
        if inferred != known {
            self.change_ownership(db, &inferred)?;
        }
        Ok(inferred)
    }

    /// Saves the ownership, and files the facts that now have another person under that one.
    pub(crate) fn change_ownership(&self, db: SpaceDb<'_>, ownership: &Ownership) -> Result<()> {
        let mut changed = db.save_ownership(ownership)?;
        changed.sort_unstable();
        for nums in changed.chunks(limits::PAGE) {
            db.delete_profile_facts(nums)?;
            db.delete_fact_topics(nums)?;
            crate::graph::unfile(db, nums)?;
            let mut stated = Vec::new();
            for mut item in db.items(nums)? {
                let id = item.memory.id;
                let analysis = db.analyses(&[id])?.remove(&id);
                let mut rulings = analysis.map(|(_, it)| it.rulings).unwrap_or_default();
                // A judge ruled on the belief that both facts were about one person.
                rulings.retain(|(_, ruling)| !ruling.is_learned());
                let statement = super::interpret(&item.memory);
                item.memory.describe(&statement);
                db.update_item(&item)?;
                stated.push(Stated {
                    item,
                    statement,
                    rulings,
                });
            }
            db.delete_extractions(nums)?;
            db.queue_items(crate::space::intake::READING, nums)?;
            self.queue_comparison(db, stated.iter().map(|fact| &fact.item))?;
            self.file_facts(db, stated)?;
        }
        Ok(())
    }
}
