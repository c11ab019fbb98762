//! Hiding memories and bringing them back, and pinning them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::selection::{Coverage, source_warning};
use crate::store::SpaceDb;
use crate::{Action, Cover, Covered, Id, Memory, Result, Selection, Space, facts, limits};

/// The memories that a call changed or, in a dry run, would. Those that were already as asked are left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Changed {
    /// Their ids.
    pub ids: Vec<Id>,
    /// The first thousand of those that a selection covered, each with the reason.
    pub covered: Vec<Covered>,
    /// What the caller should know, such as a message that still holds the words of a forgotten fact.
    pub warnings: Vec<String>,
}

impl Space {
    /// Hides memories from every read but an explicit one. [`Space::restore`] undoes it.
    ///
    /// A forgotten fact replaces nothing, so the one before it holds again.
    pub fn forget(&self, selection: &Selection) -> Result<Changed> {
        self.on_selection(selection, |db| self.forget_in(db, selection))
    }

    /// Brings back what was forgotten or, if asked for by id, has expired.
    pub fn restore(&self, selection: &Selection) -> Result<Changed> {
        let (now, mut occasions) = (self.now(), HashSet::new());
        self.on_selection(selection, |db| {
            self.change_each(
                db,
                selection,
                &self.select(db, selection)?,
                Action::Restored,
                |memory, reason| {
                    if reason != Cover::Selected {
                        // What was forgotten on another occasion was forgotten for its own sake.
                        return memory
                            .forgotten_at
                            .take_if(|at| occasions.contains(at))
                            .is_some();
                    }
                    occasions.extend(memory.forgotten_at);
                    let revived = memory
                        .expires_at
                        .take_if(|end| *end <= now && !selection.ids.is_empty());
                    memory.forgotten_at.take().or(revived).is_some()
                },
            )
        })
    }

    /// Keeps memories from fading.
    pub fn pin(&self, selection: &Selection) -> Result<Changed> {
        self.set_pinned(selection, true, Action::Pinned)
    }

    /// Lets memories fade again.
    pub fn unpin(&self, selection: &Selection) -> Result<Changed> {
        self.set_pinned(selection, false, Action::Unpinned)
    }

    pub(crate) fn forget_in(&self, db: SpaceDb<'_>, selection: &Selection) -> Result<Changed> {
        let (now, coverage) = (self.now(), self.select(db, selection)?);
        let mut sources = db.items_with_ids(&coverage.spared_sources(db)?)?;
        sources.retain(|source| source.memory.forgotten_at.is_none());
        let warning = source_warning(
            &sources
                .iter()
                .map(|source| source.memory.id)
                .collect::<Vec<_>>(),
            "forget",
        );
        let changed =
            self.change_each(db, selection, &coverage, Action::Forgotten, |memory, _| {
                let was_visible = memory.forgotten_at.is_none() || memory.is_pruned();
                memory.forgotten_at.get_or_insert(now);
                was_visible
            })?;
        Ok(Changed {
            warnings: warning.into_iter().collect(),
            ..changed
        })
    }

    fn set_pinned(&self, selection: &Selection, pinned: bool, action: Action) -> Result<Changed> {
        self.on_selection(selection, |db| {
            self.change_each(
                db,
                selection,
                &self.select(db, selection)?,
                action,
                |memory, reason| {
                    !matches!(reason, Cover::Echo)
                        && std::mem::replace(&mut memory.pinned, pinned) != pinned
                },
            )
        })
    }

    fn on_selection(
        &self,
        selection: &Selection,
        body: impl FnOnce(SpaceDb<'_>) -> Result<Changed>,
    ) -> Result<Changed> {
        selection.check()?;
        if selection.dry_run {
            self.read(body)
        } else {
            self.change(body)
        }
    }

    /// `change` says whether it changed anything. It sees what was selected before what that takes along.
    fn change_each(
        &self,
        db: SpaceDb<'_>,
        selection: &Selection,
        coverage: &Coverage,
        action: Action,
        mut change: impl FnMut(&mut Memory, Cover) -> bool,
    ) -> Result<Changed> {
        let (selected, along): (Vec<i64>, Vec<i64>) = coverage
            .0
            .keys()
            .partition(|num| coverage.0[num] == Cover::Selected);
        let (mut changed, mut facts) = (Changed::default(), Vec::new());
        for nums in selected
            .chunks(limits::PAGE)
            .chain(along.chunks(limits::PAGE))
        {
            for mut item in db.items(nums)? {
                let reason = coverage.0[&item.num];
                if !change(&mut item.memory, reason) {
                    continue;
                }
                changed.ids.push(item.memory.id);
                changed.covered.extend(
                    (changed.ids.len() <= limits::PAGE).then(|| Covered::new(&item.memory, reason)),
                );
                if !selection.dry_run {
                    self.note(&mut item.memory, action);
                    db.update_item(&item)?;
                    facts.extend(item.memory.fact.map(|_| item.memory.id));
                }
            }
        }
        facts::settle(db, &facts)?;
        Ok(changed)
    }
}
