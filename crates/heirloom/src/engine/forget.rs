//! Hiding memories and bringing them back.

use std::collections::HashSet;

use heirloom_language::spans::{self, Span};
use serde::{Deserialize, Serialize};

use crate::selection::{Coverage, Intent, Part, Report, SpaceGroup};
use crate::{
    Action, Covered, HiddenPart, Hit, Id, Memory, Removal, Result, Selection, Space, Time, facts,
    limits,
};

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
    /// What `about` may also mean, and did not cover.
    pub related: Vec<Covered>,
    /// The facts that forgotten ones had replaced. They stay so until that is undone.
    pub still_replaced: Vec<Id>,
    /// The spaces that have the same statements, and that the caller's token does not reach.
    pub beyond: Vec<String>,
    /// What the caller should know.
    pub warnings: Vec<String>,
}

impl Changed {
    fn with(self, report: Report) -> Self {
        let Report {
            related,
            still_replaced,
            beyond,
            warnings,
            ..
        } = report;
        Self {
            related,
            still_replaced,
            beyond,
            warnings,
            ..self
        }
    }
}

/// Why a fact is hidden.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hiding {
    /// The user wants it out of sight. What it replaced stays replaced.
    Forgotten,
    /// The user says that it is wrong, so it replaces nothing.
    Rejected,
}

impl Space {
    pub(crate) fn forget_in_store(&self, selection: &Selection) -> Result<Changed> {
        selection.check()?;
        let warnings = self.announce_removal(selection, Removal::Forget)?;
        let similar = self.similar_to(selection)?;
        let mut changed = self.with_linked_spaces(selection.dry_run, |group| {
            self.hide(group, selection, &similar, Hiding::Forgotten)
        })?;
        changed.warnings.extend(warnings);
        Ok(changed)
    }

    pub(crate) fn restore_in_store(&self, selection: &Selection) -> Result<Changed> {
        selection.check()?;
        let warnings = self.announce_removal(selection, Removal::Restore)?;
        let similar = self.similar_to(selection)?;
        let now = self.now();
        self.with_linked_spaces(selection.dry_run, |group| {
            let coverage = self.cover(group, selection, &similar, Intent::Hide)?;
            let mut occasions = HashSet::new();
            let changed =
                self.change_each(&coverage, selection, Action::Restored, |memory, part| {
                    let is_named = part.is_selected() && !selection.ids.is_empty();
                    if memory.is_withdrawn() && !is_named {
                        return false;
                    }
                    if !part.is_selected() {
                        // What was forgotten on another occasion was forgotten for its own sake.
                        return reveal(memory, part, |at| occasions.contains(&at));
                    }
                    let was_expired = is_named && memory.expires_at.is_some_and(|end| end <= now);
                    if was_expired {
                        memory.expires_at = None;
                    }
                    let was_hidden = reveal(memory, part, |at| {
                        occasions.insert(at);
                        true
                    });
                    was_expired || was_hidden
                })?;
            let mut changed = changed.with(coverage.report(selection, &[])?);
            changed.warnings.extend(warnings);
            Ok(changed)
        })
    }

    /// All that forgetting or, with `is_erasure`, erasing would cover, however much that is.
    pub fn covered(&self, selection: &Selection, is_erasure: bool) -> Result<Vec<Covered>> {
        selection.check()?;
        let intent = if is_erasure {
            Intent::Erase
        } else {
            Intent::Hide
        };
        let similar = if selection.related.is_empty() {
            Vec::new()
        } else {
            self.similar_to(selection)?
        };
        self.with_linked_spaces(true, |group| {
            self.cover(group, selection, &similar, intent)?
                .listed(usize::MAX)
        })
    }

    pub(super) fn hide(
        &self,
        group: &SpaceGroup<'_>,
        selection: &Selection,
        similar: &[Hit],
        why: Hiding,
    ) -> Result<Changed> {
        let now = self.now();
        let coverage = self.cover(group, selection, similar, Intent::Hide)?;
        let replaced = if why == Hiding::Forgotten {
            coverage.replaced_facts()?
        } else {
            Vec::new()
        };
        let changed =
            self.change_each(&coverage, selection, Action::Forgotten, |memory, part| {
                let was_visible = conceal(memory, part, now);
                let Some(fact) = &mut memory.fact else {
                    return was_visible;
                };
                let is_overruled = fact.still_replaces && why == Hiding::Rejected;
                if was_visible || is_overruled {
                    fact.still_replaces = why == Hiding::Forgotten;
                }
                was_visible || is_overruled
            })?;
        Ok(changed.with(coverage.report(selection, &replaced)?))
    }

    /// `change` says whether it changed anything. It sees what was selected before what that takes along.
    fn change_each(
        &self,
        coverage: &Coverage<'_, '_>,
        selection: &Selection,
        action: Action,
        mut change: impl FnMut(&mut Memory, &Part) -> bool,
    ) -> Result<Changed> {
        let mut changed = Changed::default();
        let mut facts = vec![Vec::new(); coverage.group.members.len()];
        let pages = [
            coverage.pages(Part::is_selected),
            coverage.pages(|part| !part.is_selected()),
        ];
        for (member, nums) in pages.concat() {
            let db = coverage.group.members[member].db;
            for (mut item, part) in coverage.load(member, &nums)? {
                let was_hidden = item.memory.hidden.clone();
                if !change(&mut item.memory, &part) {
                    continue;
                }
                changed.ids.push(item.memory.id);
                if changed.covered.len() < limits::PAGE {
                    changed
                        .covered
                        .push(coverage.describe(member, &item.memory, &part));
                }
                if selection.dry_run {
                    continue;
                }
                self.note(&mut item.memory, action);
                db.update_item(&item)?;
                if item.memory.hidden != was_hidden {
                    db.update_hidden(&item)?;
                }
                if item.memory.fact.is_some() {
                    facts[member].push(item.memory.id);
                }
            }
        }
        for (member, facts) in coverage
            .group
            .members
            .iter()
            .zip(facts)
            .filter(|(_, facts)| !facts.is_empty())
        {
            facts::settle(member.db, &facts)?;
        }
        Ok(changed)
    }
}

/// Hides a part of a memory. False if that was hidden already.
fn conceal(memory: &mut Memory, part: &Part, now: Time) -> bool {
    if memory.was_forgotten() || memory.is_withdrawn() {
        return false;
    }
    if part.spans.is_none() && memory.hidden.is_empty() {
        memory.forgotten_at.get_or_insert(now);
        return true;
    }
    let visible = worded_rest(
        &memory.text,
        part.spans_in(&memory.text),
        &memory.hidden_spans(),
    );
    memory.hidden.extend(
        visible
            .iter()
            .map(|span| HiddenPart::new(span.clone(), now)),
    );
    if memory.without(&memory.hidden_spans()).text.is_empty() {
        memory.forgotten_at.get_or_insert(now);
    }
    !visible.is_empty()
}

/// Shows a part of a memory again, as far as it was hidden at times that are `undone`. False if none of it was.
fn reveal(memory: &mut Memory, part: &Part, mut undone: impl FnMut(Time) -> bool) -> bool {
    let mut hidden = memory.hidden.clone();
    if hidden.is_empty() {
        hidden.extend(
            memory
                .forgotten_at
                .map(|at| HiddenPart::new(0..memory.text.len(), at)),
        );
    }
    let shown = part.spans_in(&memory.text);
    let (revealed, mut kept): (Vec<_>, Vec<_>) = hidden
        .into_iter()
        .partition(|it| shown.iter().any(|span| spans::overlap(span, &it.span())) && undone(it.at));
    if revealed.is_empty() {
        return false;
    }
    for old in revealed {
        let rest = worded_rest(&memory.text, vec![old.span()], &shown);
        kept.extend(rest.into_iter().map(|span| HiddenPart::new(span, old.at)));
    }
    memory.hidden = kept;
    memory.forgotten_at = None;
    if let Some(fact) = &mut memory.fact {
        fact.still_replaces = false;
    }
    true
}

/// The parts of `spans` outside `holes` that have any word.
fn worded_rest(text: &str, spans: Vec<Span>, holes: &[Span]) -> Vec<Span> {
    let rest = spans
        .into_iter()
        .flat_map(|span| spans::without(span, holes));
    rest.filter(|span| text[span.clone()].contains(char::is_alphanumeric))
        .collect()
}
