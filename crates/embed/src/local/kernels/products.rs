//! Linear layers and attention, built from tiles.

use super::elementwise::{Steps, quantize, softmax};
use super::{F32_ROWS, INT8_ROWS, Kernel, PANEL, TALL_INT8_ROWS};

/// Rows that stay in the cache while all panels pass over them.
const BLOCK_ROWS: usize = 48;

/// The rows of a tile. Past the last row it repeats that row, and the caller drops those results.
#[inline(always)]
fn tile_rows<T, const ROWS: usize>(
    values: &[T],
    first: usize,
    count: usize,
    stride: usize,
    width: usize,
) -> [&[T]; ROWS] {
    let mut rows = [&values[..0]; ROWS];
    for (offset, row) in rows.iter_mut().enumerate() {
        *row = &values[(first + offset).min(count - 1) * stride..][..width];
    }
    rows
}

#[inline(always)]
pub(crate) fn linear_f32<K: Kernel>(
    kernel: K,
    input: &[f32],
    panels: &[f32],
    bias: &[f32],
    output: &mut [f32],
) {
    let (inputs, outputs) = (panels.len() / bias.len(), bias.len());
    for (input, output) in input
        .chunks(BLOCK_ROWS * inputs)
        .zip(output.chunks_mut(BLOCK_ROWS * outputs))
    {
        let count = input.len() / inputs;
        for (index, (panel, bias)) in panels
            .chunks(inputs * PANEL)
            .zip(bias.as_chunks::<PANEL>().0)
            .enumerate()
        {
            for first in (0..count).step_by(F32_ROWS) {
                let tile =
                    kernel.tile_f32(tile_rows(input, first, count, inputs, inputs), panel, PANEL);
                for (row, sums) in (first..count).zip(&tile) {
                    let mut results = *bias;
                    for lane in 0..PANEL {
                        results[lane] += sums[lane];
                    }
                    output[row * outputs + index * PANEL..][..PANEL].copy_from_slice(&results);
                }
            }
        }
    }
}

pub(crate) struct Int8Layer<'a> {
    pub panels: &'a [i8],
    pub scales: &'a [f32],
    pub sums: &'a [f32],
    pub bias: &'a [f32],
}

/// Each row of the input is quantized by its own range.
#[inline(always)]
pub(crate) fn linear_int8<K: Kernel>(
    kernel: K,
    input: &[f32],
    layer: &Int8Layer,
    output: &mut [f32],
) {
    if K::HAS_TALL_TILES {
        in_int8_tiles::<K, TALL_INT8_ROWS>(kernel, input, layer, output);
    } else {
        in_int8_tiles::<K, INT8_ROWS>(kernel, input, layer, output);
    }
}

#[inline(always)]
fn in_int8_tiles<K: Kernel, const ROWS: usize>(
    kernel: K,
    input: &[f32],
    layer: &Int8Layer,
    output: &mut [f32],
) {
    let (inputs, outputs) = (layer.panels.len() / layer.bias.len(), layer.bias.len());
    let mut bytes = vec![0; input.len().min(BLOCK_ROWS * inputs)];
    let mut steps = [Steps::default(); BLOCK_ROWS];
    for (input, output) in input
        .chunks(BLOCK_ROWS * inputs)
        .zip(output.chunks_mut(BLOCK_ROWS * outputs))
    {
        let count = input.len() / inputs;
        for ((row, bytes), steps) in input
            .chunks(inputs)
            .zip(bytes.chunks_mut(inputs))
            .zip(&mut steps)
        {
            *steps = quantize::<K>(row, bytes);
        }
        for (index, panel) in layer.panels.chunks(inputs * PANEL).enumerate() {
            let [scales, sums, bias] = [layer.scales, layer.sums, layer.bias]
                .map(|all| &all.as_chunks::<PANEL>().0[index]);
            for first in (0..count).step_by(ROWS) {
                let rows: [_; ROWS] = tile_rows(&bytes, first, count, inputs, inputs);
                let mut tile = [[0; PANEL]; ROWS];
                // A query has so few rows that padding the last tile would cost a tenth of its time.
                match count - first {
                    1 => [tile[0]] = kernel.tile_int8([rows[0]], panel),
                    2 => [tile[0], tile[1]] = kernel.tile_int8([rows[0], rows[1]], panel),
                    _ => tile = kernel.tile_int8(rows, panel),
                }
                for (row, products) in (first..count).zip(&tile) {
                    let Steps { zero, step } = steps[row];
                    let mut results = [0.0; PANEL];
                    for lane in 0..PANEL {
                        let product = K::mul_add(products[lane] as f32, step, zero * sums[lane]);
                        results[lane] = K::mul_add(product, scales[lane], bias[lane]);
                    }
                    output[row * outputs + index * PANEL..][..PANEL].copy_from_slice(&results);
                }
            }
        }
    }
}

/// Self-attention within one text. Each row of `projected` is a token's query, key and value.
///
/// `output` is for the tokens from `first_token` on, as many as it holds.
#[inline(always)]
pub(crate) fn attend<K: Kernel>(
    kernel: K,
    projected: &[f32],
    first_token: usize,
    hidden: usize,
    heads: usize,
    output: &mut [f32],
) {
    let (stride, width, count) = (3 * hidden, hidden / heads, output.len() / hidden);
    let length = projected.len() / stride;
    let padded = length.next_multiple_of(PANEL);
    let scale = 1.0 / (width as f32).sqrt();
    let mut keys = vec![0.0; padded * width];
    let mut scores = vec![0.0; F32_ROWS * padded];
    for head in (0..hidden).step_by(width) {
        for (token, row) in projected.chunks(stride).enumerate() {
            let panel = keys[token / PANEL * PANEL * width..]
                .as_chunks_mut::<PANEL>()
                .0;
            for (lanes, &key) in panel.iter_mut().zip(&row[hidden + head..][..width]) {
                lanes[token % PANEL] = key;
            }
        }
        for first in (0..count).step_by(F32_ROWS) {
            let queries = tile_rows(
                &projected[first_token * stride + head..],
                first,
                count,
                stride,
                width,
            );
            for (index, panel) in keys.chunks(PANEL * width).enumerate() {
                for (row, products) in kernel.tile_f32(queries, panel, PANEL).iter().enumerate() {
                    scores[row * padded + index * PANEL..][..PANEL].copy_from_slice(products);
                }
            }
            let mut factors = [0.0; F32_ROWS];
            for (row, factor) in scores
                .chunks_mut(padded)
                .zip(&mut factors)
                .take(count - first)
            {
                row[length..].fill(f32::MIN);
                *factor = softmax::<K>(row, scale);
            }
            let shares = tile_rows(&scores, 0, F32_ROWS, padded, length);
            for column in (head..head + width).step_by(PANEL) {
                let tile = kernel.tile_f32(shares, &projected[2 * hidden + column..], stride);
                for ((row, sums), factor) in (first..count).zip(&tile).zip(factors) {
                    output[row * hidden + column..][..PANEL]
                        .copy_from_slice(&sums.map(|sum| sum * factor));
                }
            }
        }
    }
}
