//! The spaces that one statement can have forms in.

use crate::store::{Db, SpaceDb};
use crate::{Result, Space};

/// From a project to the personal space, and from there to the other projects.
const HOPS: usize = 2;

pub(crate) struct Member<'a> {
    pub db: SpaceDb<'a>,
    pub name: String,
    /// Whether the caller may change it.
    pub is_within_reach: bool,
    /// This member, and then those that facts from its messages go to.
    pub homes: Vec<usize>,
}

/// A space, which comes first, and those that are linked to it.
pub(crate) struct Circle<'a>(pub Vec<Member<'a>>);

impl<'a> Circle<'a> {
    fn of(space: &Space, db: Db<'a>) -> Result<Self> {
        let member = |db, name: &str| Member {
            db,
            name: name.to_owned(),
            is_within_reach: space.reaches(name),
            homes: Vec::new(),
        };
        let mut members = vec![member(db.space(space.name())?, space.name())];
        let mut hops = vec![0];
        let mut at = 0;
        while at < members.len() {
            let mut homes = vec![at];
            for linked in members[at].db.linked_spaces()? {
                let mut known = members.iter().position(|it| it.db.id == linked.db.id);
                if known.is_none() && hops[at] < HOPS {
                    known = Some(members.len());
                    members.push(member(linked.db, &linked.name));
                    hops.push(hops[at] + 1);
                }
                if linked.is_home {
                    homes.extend(known);
                }
            }
            members[at].homes = homes;
            at += 1;
        }
        Ok(Self(members))
    }

    /// The space that the call was made on.
    pub fn own(&self) -> SpaceDb<'a> {
        self.0[0].db
    }

    /// The members whose messages may state the facts of this one: itself first.
    pub fn sources_of(&self, home: usize) -> Vec<usize> {
        let others =
            (0..self.0.len()).filter(|at| *at != home && self.0[*at].homes.contains(&home));
        [home].into_iter().chain(others).collect()
    }

    pub fn homes_of(&self, member: usize) -> Vec<SpaceDb<'a>> {
        self.0[member]
            .homes
            .iter()
            .map(|home| self.0[*home].db)
            .collect()
    }
}

impl Space {
    /// One transaction over this space and those linked to it. Unless `is_dry_run`, all within reach are locked.
    pub(crate) fn in_circle<T>(
        &self,
        is_dry_run: bool,
        body: impl FnOnce(&Circle<'_>) -> Result<T>,
    ) -> Result<T> {
        if is_dry_run {
            return self.store().read(|db| body(&Circle::of(self, db)?));
        }
        self.store().write(|db| {
            let mut locked: Vec<String> = Vec::new();
            // A space may be linked while this waits for the locks.
            loop {
                let circle = Circle::of(self, db)?;
                let reached = circle.0.iter().filter(|member| member.is_within_reach);
                let mut names: Vec<String> = reached
                    .map(|it| it.name.clone())
                    .filter(|it| !locked.contains(it))
                    .collect();
                if names.is_empty() {
                    return body(&circle);
                }
                // A fixed order keeps two such calls from blocking each other.
                names.sort();
                for name in &names {
                    db.locked_space(name)?;
                }
                locked.extend(names);
            }
        })
    }
}
