//! Operations on one row, written in lanes so that they vectorize. Rows are a multiple of `PANEL` long.

use super::{Kernel, PANEL};

/// Adding this rounds a small float to a whole number, which is then in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// Combines `term` of every value, a lane at a time.
#[inline(always)]
fn reduce(
    row: &[f32],
    start: f32,
    term: impl Fn(f32) -> f32,
    combine: impl Fn(f32, f32) -> f32,
) -> f32 {
    let mut lanes = [start; PANEL];
    for chunk in row.as_chunks::<PANEL>().0 {
        for lane in 0..PANEL {
            lanes[lane] = combine(lanes[lane], term(chunk[lane]));
        }
    }
    // Keeps the compiler from narrowing the loop above to suit the steps below.
    let mut lanes = std::hint::black_box(lanes);
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            lanes[lane] = combine(lanes[lane], lanes[lane + width]);
        }
    }
    lanes[0]
}

/// One instruction, unlike `f32::max`, which also handles NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn add(row: &mut [f32], other: &[f32]) {
    for (value, other) in row.iter_mut().zip(other) {
        *value += other;
    }
}

#[inline(always)]
pub(crate) fn layer_norm<K: Kernel>(row: &mut [f32], scale: &[f32], bias: &[f32], epsilon: f32) {
    let mean = reduce(row, 0.0, |x| x, |a, b| a + b) / row.len() as f32;
    let variance = reduce(row, 0.0, |x| (x - mean) * (x - mean), |a, b| a + b) / row.len() as f32;
    let factor = 1.0 / (variance + epsilon).sqrt();
    for ((value, &scale), &bias) in row.iter_mut().zip(scale).zip(bias) {
        *value = K::mul_add((*value - mean) * factor, scale, bias);
    }
}

/// With the error function of Abramowitz and Stegun, formula 7.1.28.
#[inline(always)]
pub(crate) fn gelu<K: Kernel>(values: &mut [f32]) {
    for value in values {
        let z = value.abs() * std::f32::consts::FRAC_1_SQRT_2;
        let mut power = 4.306_38e-5;
        for coefficient in [
            2.765_672e-4,
            1.520_143e-4,
            9.270_527e-3,
            4.228_201e-2,
            7.052_308e-2,
            1.0,
        ] {
            power = K::mul_add(power, z, coefficient);
        }
        for _ in 0..4 {
            power *= power;
        }
        *value = larger(*value, 0.0) - 0.5 * value.abs() / power;
    }
}

/// The softmax of `row * scale`, still to be multiplied by the result.
#[inline(always)]
pub(crate) fn softmax<K: Kernel>(row: &mut [f32], scale: f32) -> f32 {
    let largest = reduce(row, f32::MIN, |x| x, larger);
    let scale = scale * std::f32::consts::LOG2_E;
    for value in row.iter_mut() {
        // The floor keeps later products clear of subnormal numbers, which are slow.
        *value = exp2::<K>(larger((*value - largest) * scale, -60.0));
    }
    1.0 / reduce(row, 0.0, |x| x, |a, b| a + b)
}

/// The whole part goes into the exponent's bits, and the rest into a Taylor series.
#[inline(always)]
fn exp2<K: Kernel>(x: f32) -> f32 {
    let rounded = x + ROUNDER;
    let rest = (x - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let mut series = 1.0 / 720.0;
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = K::mul_add(series, rest, coefficient);
    }
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// A quantized row stands for `zero + step * byte`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Steps {
    pub zero: f32,
    pub step: f32,
}

#[inline(always)]
pub(crate) fn quantize<K: Kernel>(row: &[f32], bytes: &mut [u8]) -> Steps {
    let high = reduce(row, f32::MIN, |x| x, larger);
    let low = reduce(row, f32::MAX, |x| x, |a, b| if a < b { a } else { b });
    let step = larger((high - low) / 255.0, 1e-30);
    let inverse = 1.0 / step;
    for (byte, value) in bytes.iter_mut().zip(row) {
        *byte = K::mul_add(value - low, inverse, ROUNDER).to_bits() as u8 ^ K::INPUT_ZERO;
    }
    Steps {
        zero: low + step * f32::from(K::INPUT_ZERO),
        step,
    }
}
