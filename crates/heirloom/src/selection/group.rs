//! A space and the spaces linked to it, which may have forms of the same statements.

use crate::store::{Db, SpaceDb};
use crate::{Result, Space};

/// Links are followed from a project to the personal space, and from there to the other projects.
const HOPS: usize = 2;

/// One space of a group.
pub(crate) struct Member<'a> {
    pub db: SpaceDb<'a>,
    pub name: String,
    /// Whether the caller may change it.
    pub is_within_reach: bool,
    /// The indexes of the members that may have facts from its messages. Its own is first.
    pub homes: Vec<usize>,
}

/// A space, which comes first, and those that are linked to it.
pub(crate) struct SpaceGroup<'a> {
    pub members: Vec<Member<'a>>,
}

impl<'a> SpaceGroup<'a> {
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
        Ok(Self { members })
    }

    /// The space that the call was made on.
    pub fn own(&self) -> SpaceDb<'a> {
        self.members[0].db
    }

    /// Returns the members whose messages may state the facts of `home`, starting with `home`.
    pub fn sources_of(&self, home: usize) -> Vec<usize> {
        let others = (0..self.members.len())
            .filter(|at| *at != home && self.members[*at].homes.contains(&home));
        [home].into_iter().chain(others).collect()
    }

    pub fn homes_of(&self, member: usize) -> Vec<SpaceDb<'a>> {
        self.members[member]
            .homes
            .iter()
            .map(|home| self.members[*home].db)
            .collect()
    }
}

impl Space {
    /// Runs `body` in one transaction over this space and those linked to it. Unless `is_dry_run`, it first locks all
    /// that the caller may change.
    pub(crate) fn with_linked_spaces<T>(
        &self,
        is_dry_run: bool,
        body: impl FnOnce(&SpaceGroup<'_>) -> Result<T>,
    ) -> Result<T> {
        if is_dry_run {
            return self.store().read(|db| body(&SpaceGroup::of(self, db)?));
        }
        self.store().write(|db| {
            let mut locked: Vec<String> = Vec::new();
            // A space may be linked while this waits for the locks.
            loop {
                let group = SpaceGroup::of(self, db)?;
                let reached = group.members.iter().filter(|member| member.is_within_reach);
                let mut names: Vec<String> = reached
                    .map(|it| it.name.clone())
                    .filter(|it| !locked.contains(it))
                    .collect();
                if names.is_empty() {
                    return body(&group);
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
