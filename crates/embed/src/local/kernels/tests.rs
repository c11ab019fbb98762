//! This processor's kernels and the portable ones, against the formulas.

use super::elementwise::gelu;
use super::layout::{interleave, quantize};
use super::products::{Int8Layer, attend, linear_f32, linear_int8};
use super::{Job, Kernel, Processor};

fn on_each(job: impl Job + Copy) {
    Processor::available().for_each(|processor| processor.run(job));
}

/// Seeded values between -1 and 1.
fn noise(count: usize, mut state: u32) -> Vec<f32> {
    let next = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 23) as f32 - 1.0
    };
    (0..count).map(next).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn linear(input: &[f32], weights: &[f32], bias: &[f32]) -> Vec<f32> {
    let width = weights.len() / bias.len();
    let outputs = |row| {
        weights
            .chunks(width)
            .zip(bias)
            .map(move |(weights, bias)| dot(row, weights) + bias)
    };
    input.chunks(width).flat_map(outputs).collect()
}

fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!(
            (actual - expected).abs() <= tolerance,
            "{actual} is not {expected} at {index}"
        );
    }
}

#[test]
fn f32_layers_are_right_for_any_number_of_rows() {
    #[derive(Clone, Copy)]
    struct Check;
    impl Job for Check {
        fn run<K: Kernel>(self, kernel: K) {
            let (weights, bias) = (noise(32 * 48, 1), noise(32, 2));
            for rows in [1, 5, 6, 7, 48, 53] {
                let (input, mut output) = (noise(rows * 48, 3), vec![0.0; rows * 32]);
                linear_f32(
                    kernel,
                    &input,
                    &interleave::<_, 1>(&weights, 48),
                    &bias,
                    &mut output,
                );
                assert_close(&output, &linear(&input, &weights, &bias), 1e-5);
            }
        }
    }
    on_each(Check);
}

/// Every pattern of signs in a group of weights meets the largest inputs, so an overflow in 16 bits would show.
#[test]
fn int8_layers_are_exact_on_whole_numbers() {
    #[derive(Clone, Copy)]
    struct Check([f32; 8]);
    impl Job for Check {
        fn run<K: Kernel>(self, kernel: K) {
            let sign = |index: usize| {
                if (index / 16) >> (index % 8) & 1 == 1 {
                    -1.0
                } else {
                    1.0
                }
            };
            let weights: Vec<f32> = (0..256 * 16)
                .map(|index| sign(index) * self.0[index % 8])
                .collect();
            let integers: Vec<i8> = weights
                .chunks(16)
                .flat_map(|output| quantize(output).0)
                .collect();
            let weights: Vec<f32> = integers.iter().map(|&weight| weight.into()).collect();
            let sums: Vec<f32> = weights
                .chunks(16)
                .map(|output| output.iter().sum())
                .collect();
            let panels = interleave::<_, 4>(&integers, 16);
            let layer = Int8Layer {
                panels: &panels,
                scales: &[1.0; 256],
                sums: &sums,
                bias: &[3.0; 256],
            };

            let mut input: Vec<f32> = noise(51 * 16, 4)
                .iter()
                .map(|value| (value * 100.0).round())
                .collect();
            input[..16].fill(155.0);
            input
                .chunks_mut(16)
                .for_each(|row| row[14..].copy_from_slice(&[-100.0, 155.0]));
            let mut output = vec![0.0; 51 * 256];
            linear_int8(kernel, &input, &layer, &mut output);
            assert_close(&output, &linear(&input, &weights, layer.bias), 0.0);
        }
    }
    on_each(Check([1.0; 8]));
    on_each(Check([0.9, 0.31, 0.0, 2.0, 0.47, 0.66, 0.0, 0.1]));
}

#[test]
fn attention_is_right_for_any_length() {
    #[derive(Clone, Copy)]
    struct Check;
    impl Job for Check {
        fn run<K: Kernel>(self, kernel: K) {
            for count in [1, 6, 16, 19] {
                let (projected, mut output) = (noise(count * 96, 5), vec![0.0; count * 32]);
                let (first, rest) = output.split_at_mut(count / 3 * 32);
                attend(kernel, &projected, 0, 32, 2, first);
                attend(kernel, &projected, count / 3, 32, 2, rest);
                let expected = |index: usize| {
                    let (query, head) = (&projected[index / 32 * 96..], index % 32 / 16 * 16);
                    let share =
                        |row: &[f32]| (dot(&query[head..][..16], &row[32 + head..]) / 4.0).exp();
                    let rows = || projected.chunks(96);
                    rows()
                        .map(|row| share(row) * row[64 + index % 32])
                        .sum::<f32>()
                        / rows().map(share).sum::<f32>()
                };
                assert_close(
                    &output,
                    &(0..count * 32).map(expected).collect::<Vec<_>>(),
                    1e-5,
                );
            }
        }
    }
    on_each(Check);
}

#[test]
fn gelu_is_right_far_into_both_tails() {
    #[derive(Clone, Copy)]
    struct Check;
    impl Job for Check {
        fn run<K: Kernel>(self, _: K) {
            let mut values = [-1e6, -2.0, -1.0, 0.0, 1.0, 2.0, 1e6];
            gelu::<K>(&mut values);
            assert_close(
                &values,
                &[
                    0.0,
                    -0.045_500_3,
                    -0.158_655_3,
                    0.0,
                    0.841_344_7,
                    1.954_499_7,
                    1e6,
                ],
                2e-6,
            );
        }
    }
    on_each(Check);
}
