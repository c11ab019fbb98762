//! Tiles for x86-64 with AVX-512 and its instructions for neural networks. A panel's row is one register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{F32_ROWS, Job, Kernel, PANEL};

/// Proof that the processor has these instructions.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni");
        has_all.then_some(Self(()))
    }

    pub(super) fn run(self, job: impl Job) {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni")]
        fn run(job: impl Job, kernel: Avx512) {
            job.run(kernel);
        }
        // SAFETY: `self` proves the features.
        unsafe { run(job, self) }
    }
}

impl Kernel for Avx512 {
    const HAS_TALL_TILES: bool = true;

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
#[target_feature(enable = "avx512f")]
fn tile_f32(rows: [&[f32]; F32_ROWS], panel: &[f32], stride: usize) -> [[f32; PANEL]; F32_ROWS] {
    let depth = rows[0].len();
    assert!(
        depth > 0
            && rows.iter().all(|row| row.len() == depth)
            && panel.len() >= (depth - 1) * stride + PANEL
    );
    let mut tile = [_mm512_setzero_ps(); F32_ROWS];
    for input in 0..depth {
        // SAFETY: the assertion covers every read.
        unsafe {
            let weights = _mm512_loadu_ps(panel.as_ptr().add(input * stride));
            for (sums, row) in tile.iter_mut().zip(&rows) {
                *sums = _mm512_fmadd_ps(_mm512_set1_ps(*row.get_unchecked(input)), weights, *sums);
            }
        }
    }
    // SAFETY: both types are the same plain numbers.
    unsafe { std::mem::transmute::<[__m512; F32_ROWS], [[f32; PANEL]; F32_ROWS]>(tile) }
}

#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn tile_int8<const ROWS: usize>(rows: [&[u8]; ROWS], panel: &[i8]) -> [[i32; PANEL]; ROWS] {
    let depth = rows[0].len();
    assert!(rows.iter().all(|row| row.len() == depth) && panel.len() == depth * PANEL);
    let mut tile = [_mm512_setzero_si512(); ROWS];
    for step in 0..depth / 4 {
        // SAFETY: the assertion covers every read.
        unsafe {
            let weights = _mm512_loadu_si512(panel.as_ptr().add(step * 4 * PANEL).cast());
            for (sums, row) in tile.iter_mut().zip(&rows) {
                let inputs =
                    _mm512_set1_epi32(row.as_ptr().add(step * 4).cast::<i32>().read_unaligned());
                *sums = _mm512_dpbusd_epi32(*sums, inputs, weights);
            }
        }
    }
    // SAFETY: both types are the same plain numbers.
    unsafe { std::mem::transmute_copy::<[__m512i; ROWS], [[i32; PANEL]; ROWS]>(&tile) }
}
