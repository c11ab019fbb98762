//! Tiles for 64-bit Arm with the dot-product extension.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use super::{F32_ROWS, Kernel, PANEL};

/// Proof that the processor has the dot-product instructions.
#[derive(Clone, Copy)]
pub(crate) struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self(()))
    }
}

impl Kernel for Neon {
    /// `sdot` takes signed bytes on both sides.
    const INPUT_ZERO: u8 = 128;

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
#[target_feature(enable = "neon")]
fn tile_f32(rows: [&[f32]; F32_ROWS], panel: &[f32], stride: usize) -> [[f32; PANEL]; F32_ROWS] {
    let depth = rows[0].len();
    assert!(
        depth > 0
            && rows.iter().all(|row| row.len() == depth)
            && panel.len() >= (depth - 1) * stride + PANEL
    );
    let mut tile = [[vdupq_n_f32(0.0); 4]; F32_ROWS];
    for input in 0..depth {
        // SAFETY: the assertion covers every read.
        unsafe {
            let weights = panel
                .as_ptr()
                .add(input * stride)
                .cast::<[float32x4_t; 4]>()
                .read_unaligned();
            for (sums, row) in tile.iter_mut().zip(&rows) {
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = vfmaq_n_f32(*sum, weights, *row.get_unchecked(input));
                }
            }
        }
    }
    // SAFETY: both types are the same plain numbers.
    unsafe { std::mem::transmute::<[[float32x4_t; 4]; F32_ROWS], [[f32; PANEL]; F32_ROWS]>(tile) }
}

#[target_feature(enable = "neon,dotprod")]
fn tile_int8<const ROWS: usize>(rows: [&[u8]; ROWS], panel: &[i8]) -> [[i32; PANEL]; ROWS] {
    let depth = rows[0].len();
    assert!(rows.iter().all(|row| row.len() == depth) && panel.len() == depth * PANEL);
    let mut tile = [[vdupq_n_s32(0); 4]; ROWS];
    for step in 0..depth / 8 {
        // SAFETY: the assertion covers every read, and `sdot` touches only its registers.
        unsafe {
            let weights = panel
                .as_ptr()
                .add(step * 8 * PANEL)
                .cast::<[int8x16_t; 8]>()
                .read_unaligned();
            for (sums, row) in tile.iter_mut().zip(&rows) {
                let inputs = vld1_u8(row.as_ptr().add(step * 8));
                for (quarter, sum) in sums.iter_mut().enumerate() {
                    // The intrinsic for this instruction is not stable.
                    asm!(
                        "sdot {sum:v}.4s, {first:v}.16b, {inputs:v}.4b[0]",
                        "sdot {sum:v}.4s, {second:v}.16b, {inputs:v}.4b[1]",
                        sum = inout(vreg) *sum,
                        first = in(vreg) weights[quarter],
                        second = in(vreg) weights[4 + quarter],
                        inputs = in(vreg) inputs,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
            }
        }
    }
    // SAFETY: both types are the same plain numbers.
    unsafe { std::mem::transmute_copy::<[[int32x4_t; 4]; ROWS], [[i32; PANEL]; ROWS]>(&tile) }
}
