//! Tiles for x86-64 with AVX2 and FMA.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{F32_ROWS, GROUP, Job, Kernel, PANEL};

/// Proof that the processor has AVX2 and FMA.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")).then_some(Self(()))
    }

    pub(super) fn run(self, job: impl Job) {
        #[target_feature(enable = "avx2,fma")]
        fn run(job: impl Job, kernel: Avx2) {
            job.run(kernel);
        }
        // SAFETY: `self` proves the features.
        unsafe { run(job, self) }
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn mul_add(a: f32, b: f32, c: f32) -> f32 {
        a.mul_add(b, c)
    }

    #[inline(always)]
    fn tile_f32(
        self,
        rows: [&[f32]; F32_ROWS],
        panel: &[f32],
        stride: usize,
    ) -> [[f32; PANEL]; F32_ROWS] {
        // SAFETY: `self` proves the features.
        unsafe { tile_f32(rows, panel, stride) }
    }

    #[inline(always)]
    fn tile_int8<const ROWS: usize>(
        self,
        rows: [&[u8]; ROWS],
        panel: &[i8],
    ) -> [[i32; PANEL]; ROWS] {
        // SAFETY: `self` proves the features.
        unsafe { tile_int8(rows, panel) }
    }
}

#[inline]
#[target_feature(enable = "avx2,fma")]
fn tile_f32(rows: [&[f32]; F32_ROWS], panel: &[f32], stride: usize) -> [[f32; PANEL]; F32_ROWS] {
    let depth = rows[0].len();
    assert!(
        depth > 0
            && rows.iter().all(|row| row.len() == depth)
            && panel.len() >= (depth - 1) * stride + PANEL
    );
    let mut tile = [[_mm256_setzero_ps(); 2]; F32_ROWS];
    for input in 0..depth {
        // SAFETY: the assertion covers every read.
        unsafe {
            let weights = panel.as_ptr().add(input * stride);
            let (left, right) = (_mm256_loadu_ps(weights), _mm256_loadu_ps(weights.add(8)));
            for (sums, row) in tile.iter_mut().zip(&rows) {
                let value = _mm256_set1_ps(*row.get_unchecked(input));
                *sums = [
                    _mm256_fmadd_ps(value, left, sums[0]),
                    _mm256_fmadd_ps(value, right, sums[1]),
                ];
            }
        }
    }
    bytemuck::cast(tile)
}

/// Adds two pairs of products in 16 bits before widening them. `layout::quantize` leaves the room for that.
///
/// It needs every register, and would spill some if it were inlined.
#[inline(never)]
#[target_feature(enable = "avx2,fma")]
fn tile_int8<const ROWS: usize>(rows: [&[u8]; ROWS], panel: &[i8]) -> [[i32; PANEL]; ROWS] {
    let depth = rows[0].len();
    assert!(rows.iter().all(|row| row.len() == depth) && panel.len() == depth * PANEL);
    let ones = _mm256_set1_epi16(1);
    let mut tile = [[_mm256_setzero_si256(); 2]; ROWS];
    for group in 0..depth / GROUP {
        // SAFETY: the assertion covers every read.
        unsafe {
            let weights = panel
                .as_ptr()
                .add(group * GROUP * PANEL)
                .cast::<[__m256i; 4]>()
                .read_unaligned();
            for (sums, row) in tile.iter_mut().zip(&rows) {
                let inputs = row.as_ptr().add(group * GROUP).cast::<i32>();
                let first = _mm256_set1_epi32(inputs.read_unaligned());
                let second = _mm256_set1_epi32(inputs.add(1).read_unaligned());
                for (half, sum) in sums.iter_mut().enumerate() {
                    let first = _mm256_maddubs_epi16(first, weights[half]);
                    let second = _mm256_maddubs_epi16(second, weights[2 + half]);
                    *sum = _mm256_add_epi32(
                        *sum,
                        _mm256_madd_epi16(_mm256_add_epi16(first, second), ones),
                    );
                }
            }
        }
    }
    bytemuck::cast(tile)
}
