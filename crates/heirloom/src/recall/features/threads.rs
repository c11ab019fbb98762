//! How much a candidate's whole conversation is about the query.

use std::collections::HashMap;

use super::{Features, flag};
use crate::recall::matches::{scaled, scaled_like};
use crate::store::index::Candidate;

impl Features<'_> {
    /// How much of the best matching lies in the candidate's thread, by a fixed first ranking.
    pub(super) fn threads(&mut self, trust: f32) {
        let parts = [
            ("words", 2.0),
            ("words nearby", 2.0),
            ("named speaker", 2.0),
            ("said near the date", 2.0),
        ];
        let by_meaning = [
            ("meaning", 2.0 * trust),
            ("similar words", 2.0 * trust),
            ("words", 2.0 * (1.0 - trust)),
        ];
        let mut odds = vec![0.0; self.pool.candidates.len()];
        for (name, weight) in parts
            .into_iter()
            .chain(by_meaning)
            .chain([("not by the user", -2.0)])
        {
            odds.iter_mut()
                .zip(self.column(name))
                .for_each(|(odds, value)| *odds += weight * value);
        }
        let group = |candidate: &Candidate| {
            if candidate.thread == 0 {
                -candidate.item
            } else {
                candidate.thread
            }
        };
        let mut sums = HashMap::<i64, f32>::new();
        for (candidate, odds) in self.pool.candidates.iter().zip(&odds) {
            *sums.entry(group(candidate)).or_default() += odds.exp();
        }
        let sizes = self.each(|candidate| sums[&group(candidate)].sqrt());
        let own_sizes = odds.iter().map(|odds| (odds / 2.0).exp()).collect();
        let own_shares = scaled_like(own_sizes, &sizes, 0.0, 0.0);
        let shares = scaled(sizes, 0.0, 0.0);
        let own = scaled(
            odds.iter().map(|odds| (odds / 2.0).exp()).collect(),
            0.0,
            0.0,
        );
        let alone = self
            .pool
            .candidates
            .iter()
            .zip(own)
            .map(|(candidate, own)| flag(candidate.thread == 0) * own);
        self.push(
            "thread",
            shares
                .iter()
                .zip(alone)
                .map(|(share, alone)| share.max(alone))
                .collect(),
        );
        self.note_own_part("thread", "its own match", own_shares);
    }
}
