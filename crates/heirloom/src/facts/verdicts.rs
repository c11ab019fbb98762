//! What one stored fact does to another: the user's ruling or, within bounds, what the judge or the rules say.

use heirloom_language::rules::Verdict;

use super::entry::{Entries, Entry};
use crate::model::Ruling;
use crate::{Origin, Result};

impl Entries<'_> {
    /// What `later` does to `earlier`.
    pub fn verdict(&mut self, earlier: &Entry, later: &Entry) -> Result<Verdict> {
        Ok(match self.ruling(earlier, later)? {
            Some(Ruling::BothHold | Ruling::JudgedToHold) => Verdict::Unrelated,
            Some(Ruling::JudgedToReplace) => Verdict::Replacement("the LLM judged so"),
            Some(Ruling::LaterReplaces) => Verdict::Replacement("the user said so"),
            Some(Ruling::LaterRepeats) => Verdict::Duplicate("the user said so"),
            Some(Ruling::LikelyReplaces) => bounded(
                Verdict::Replacement("the later statement ends it"),
                earlier,
                later,
            ),
            Some(Ruling::MayReplace) => bounded(
                Verdict::Unsure("the later statement may end it"),
                earlier,
                later,
            ),
            Some(Ruling::Linked) => Verdict::Unrelated,
            None => {
                let by_rules = || self.compare(earlier, later);
                bounded(
                    super::relations::verdict(earlier, later).unwrap_or_else(by_rules),
                    earlier,
                    later,
                )
            }
        })
    }

    /// The same for two facts in either order.
    pub fn verdict_between(&mut self, one: &Entry, other: &Entry) -> Result<Verdict> {
        if one.order() < other.order() {
            self.verdict(one, other)
        } else {
            self.verdict(other, one)
        }
    }

    /// A ruling also holds for what repeats either of its facts, or saying a thing twice would overturn it.
    fn ruling(&mut self, earlier: &Entry, later: &Entry) -> Result<Option<Ruling>> {
        let own = later
            .analysis
            .rulings
            .iter()
            .find(|(other, _)| *other == earlier.id());
        if let Some((_, ruling)) = own.filter(|(_, ruling)| !ruling.is_learned()) {
            return Ok(Some(*ruling));
        }
        let mut found: Vec<Ruling> = own.map(|(_, ruling)| *ruling).into_iter().collect();
        for (id, ruling) in &later.analysis.rulings {
            if self.get(*id)?.is_some_and(|ruled| {
                ruled.order() < later.order() && self.are_alike(&ruled, earlier)
            }) {
                found.push(*ruling);
            }
        }
        for (id, ruling) in &earlier.analysis.rulings {
            if self.get(*id)?.is_some_and(|ruled| {
                ruled.order() > earlier.order() && self.are_alike(&ruled, later)
            }) {
                found.push(*ruling);
            }
        }
        // The user goes before the judge.
        Ok(found.into_iter().min_by_key(|ruling| ruling.is_learned()))
    }

    fn are_alike(&mut self, one: &Entry, other: &Entry) -> bool {
        let (earlier, later) = if one.order() < other.order() {
            (one, other)
        } else {
            (other, one)
        };
        matches!(self.compare(earlier, later), Verdict::Duplicate(_))
    }
}

/// The rules see only words. How long each fact lasts, and how it was learned, limit what they may do.
fn bounded(verdict: Verdict, earlier: &Entry, later: &Entry) -> Verdict {
    let (old, new) = (earlier.memory(), later.memory());
    let shares_scope = old.thread_only && new.thread_only && old.thread == new.thread;
    let is_passing =
        new.thread_only && !shares_scope || new.expires_at.is_some() && old.expires_at.is_none();
    let source = later.fact().source();
    match verdict {
        Verdict::Unrelated | Verdict::Refinement(_) => verdict,
        Verdict::Duplicate(_) => {
            let are_both_over = earlier.analysis.told_as_over && later.analysis.told_as_over;
            let outlasts = earlier.end() >= later.end() && !later.analysis.told_as_over;
            if (are_both_over || outlasts) && (shares_scope || !old.thread_only) {
                verdict
            } else {
                Verdict::Unrelated
            }
        }
        _ if is_passing || old.thread_only && old.thread != new.thread => Verdict::Unrelated,
        _ if earlier.end() <= later.position.said_at => Verdict::Unrelated,
        Verdict::Update(_) if source.is_some() && source == earlier.fact().source() => {
            Verdict::Unsure("one message gives both values")
        }
        _ if verdict.retires() && later.fact().origin == Origin::Promoted => {
            Verdict::Unsure("the later message may not be meant as a fact")
        }
        _ => verdict,
    }
}
