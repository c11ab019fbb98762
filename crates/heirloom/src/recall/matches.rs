//! How well each candidate matches the query, alone and together with the messages around it.

use std::ops::RangeInclusive;

use crate::store::index::Candidate;

/// The distances, in messages, of what is nearby and of what is further off.
pub(super) const NEAR: RangeInclusive<i64> = -2..=1;
pub(super) const WIDE: RangeInclusive<i64> = -4..=4;

/// One value for each candidate.
pub(super) type Column = Vec<f32>;

/// The candidates' places in their threads.
pub(super) struct Layout<'a>(pub &'a [Candidate]);

impl Layout<'_> {
    /// The candidates from other messages of the thread, within these distances, which include 0.
    pub fn around(
        &self,
        index: usize,
        distances: RangeInclusive<i64>,
    ) -> impl DoubleEndedIterator<Item = usize> {
        let Candidate {
            thread, position, ..
        } = self.0[index];
        let is_near = |other: &&Candidate| {
            thread != 0
                && other.thread == thread
                && distances.contains(&(other.position - position))
        };
        let before = self.0[..index].iter().rev().take_while(is_near).count();
        let from_here = self.0[index..].iter().take_while(is_near).count();
        (index - before..index + from_here).filter(move |&other| self.0[other].position != position)
    }

    /// The question that the candidate may answer: one in the other side's last turn.
    pub fn question_before(&self, index: usize) -> Option<usize> {
        let this = &self.0[index];
        let is_same_side = |other: &usize| {
            self.0[*other].role == this.role && self.0[*other].speaker == this.speaker
        };
        let turn = self.around(index, -3..=0).rev().skip_while(is_same_side);
        turn.take_while(|other| !is_same_side(other))
            .find(|&other| self.0[other].traits.asks)
    }
}

/// How strongly each candidate matches each part of the query.
pub(super) struct Matches<'a> {
    pub layout: &'a Layout<'a>,
    /// For each candidate, a strength for each part.
    pub rows: Vec<Vec<f32>>,
}

impl Matches<'_> {
    pub fn own(&self, weights: &[f32]) -> Column {
        self.rows.iter().map(|row| dot(row, weights)).collect()
    }

    /// Each part of the query takes its best match in the candidate or near it.
    pub fn within(&self, distances: RangeInclusive<i64>, weights: &[f32]) -> Column {
        let mut best = Vec::new();
        let mut of = |index: usize| {
            best.clone_from(&self.rows[index]);
            for other in self.layout.around(index, distances.clone()) {
                best.iter_mut()
                    .zip(&self.rows[other])
                    .for_each(|(best, strength)| *best = best.max(*strength));
            }
            dot(&best, weights)
        };
        (0..self.rows.len()).map(&mut of).collect()
    }
}

pub(super) fn dot(row: &[f32], weights: &[f32]) -> f32 {
    row.iter()
        .zip(weights)
        .map(|(strength, weight)| strength * weight)
        .sum()
}

pub(super) fn highest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}

/// Puts `usual` at 0 and the best at 1, which makes a feature mean the same for any model and size of space. A best
/// that is less than `least_spread` above the usual stays below 1.
pub(super) fn scaled(column: Column, usual: f32, least_spread: f32) -> Column {
    let best = column.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scaled_like(column, &[best], usual, least_spread)
}

/// The same, on the scale that `scaled` gives to `reference`.
pub(super) fn scaled_like(
    mut column: Column,
    reference: &[f32],
    usual: f32,
    least_spread: f32,
) -> Column {
    let spread = reference
        .iter()
        .map(|value| value - usual)
        .fold(least_spread.max(f32::MIN_POSITIVE), f32::max);
    column
        .iter_mut()
        .for_each(|value| *value = ((*value - usual) / spread).max(-0.5));
    column
}
