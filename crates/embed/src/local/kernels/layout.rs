//! Weights in the form that the tiles read.

use super::{GROUP, PANEL};

/// Takes `RUN` values from each row of a panel in turn.
pub(crate) fn interleave<T: Copy, const RUN: usize>(rows: &[T], width: usize) -> Vec<T> {
    let mut panels = Vec::with_capacity(rows.len());
    for panel in rows.chunks(PANEL * width) {
        for start in (0..width).step_by(RUN) {
            (0..PANEL)
                .for_each(|row| panels.extend_from_slice(&panel[row * width + start..][..RUN]));
        }
    }
    panels
}

/// Quantizes one output's weights as finely as the AVX2 kernel allows, and returns them with their scale.
///
/// That kernel sums four products with inputs of up to 255 in 16 bits, and would overflow silently. Within each four
/// weights, the positive ones and the negative ones must therefore each sum to at most 128.
pub(crate) fn quantize(weights: &[f32]) -> (Vec<i8>, f32) {
    let mut scale = (largest_lane_sum(weights) / 127.0).max(f32::MIN_POSITIVE);
    loop {
        let rounded: Vec<f32> = weights
            .iter()
            .map(|weight| (weight / scale + 0.5f32.copysign(*weight)) as i8)
            .map(f32::from)
            .collect();
        if largest_lane_sum(&rounded) <= 128.0 {
            return (
                rounded.into_iter().map(|weight| weight as i8).collect(),
                scale,
            );
        }
        scale *= 1.005;
    }
}

fn largest_lane_sum(weights: &[f32]) -> f32 {
    let lanes = weights
        .as_chunks::<GROUP>()
        .0
        .iter()
        .flat_map(|&[a, b, c, d, e, f, g, h]| [[a, b, e, f], [c, d, g, h]]);
    let one_sided_sum = |lane: [f32; 4]| {
        let sum = lane.iter().sum::<f32>();
        let magnitude = lane.iter().map(|weight| weight.abs()).sum::<f32>();
        (magnitude + sum.abs()) / 2.0
    };
    lanes.map(one_sided_sum).fold(0.0, f32::max)
}
