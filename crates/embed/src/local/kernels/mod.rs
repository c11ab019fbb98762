//! The arithmetic of the forward pass.
//!
//! A processor supplies two small matrix products. Everything else is plain Rust, inlined into an entry point that
//! is compiled for that processor. No result depends on the neighbouring rows, so none depends on the batch.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(super) mod elementwise;
pub(super) mod layout;
#[cfg(target_arch = "aarch64")]
mod neon;
pub(super) mod products;
#[cfg(test)]
mod tests;

/// Outputs in a tile.
pub(super) const PANEL: usize = 16;
/// Inputs in one step of the int8 product.
const GROUP: usize = 8;
/// Rows in a tile, as many as fit the registers.
const F32_ROWS: usize = 6;
const INT8_ROWS: usize = if cfg!(target_arch = "x86_64") { 3 } else { 4 };
const TALL_INT8_ROWS: usize = 8;

pub(crate) trait Kernel: Copy {
    /// Subtracted from each quantized input. A value of 128 makes the bytes signed.
    const INPUT_ZERO: u8 = 0;
    /// Whether its int8 tiles have `TALL_INT8_ROWS`.
    const HAS_TALL_TILES: bool = false;

    /// `a * b + c`, fused only where the processor can do that.
    fn mul_add(a: f32, b: f32, c: f32) -> f32;

    /// Multiplies rows of one length by a panel whose rows lie `stride` apart.
    fn tile_f32(
        self,
        rows: [&[f32]; F32_ROWS],
        panel: &[f32],
        stride: usize,
    ) -> [[f32; PANEL]; F32_ROWS];

    /// Multiplies rows of one length by a panel of quantized weights.
    fn tile_int8<const ROWS: usize>(
        self,
        rows: [&[u8]; ROWS],
        panel: &[i8],
    ) -> [[i32; PANEL]; ROWS];
}

/// Work for any kernel. `run` must be `#[inline(always)]` to be compiled for the kernel's processor.
pub(crate) trait Job {
    fn run<K: Kernel>(self, kernel: K);
}

/// The kernels that this processor runs.
#[derive(Clone, Copy)]
pub(crate) enum Processor {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl Processor {
    pub fn detect() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// The supported kernels, fastest first.
    fn available() -> impl Iterator<Item = Self> {
        let kernels = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            Some(Self::Portable),
        ];
        kernels.into_iter().flatten()
    }

    pub fn run(self, job: impl Job) {
        match self {
            Self::Portable => job.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(kernel) => kernel.run(job),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(kernel) => kernel.run(job),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(kernel) => job.run(kernel),
        }
    }

    pub fn has_fast_int8(self) -> bool {
        !matches!(self, Self::Portable)
    }
}

/// Runs anywhere, with the vector instructions that the compiler finds.
#[derive(Clone, Copy)]
struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn mul_add(a: f32, b: f32, c: f32) -> f32 {
        if cfg!(target_arch = "aarch64") {
            a.mul_add(b, c)
        } else {
            a * b + c
        }
    }

    fn tile_f32(
        self,
        rows: [&[f32]; F32_ROWS],
        panel: &[f32],
        stride: usize,
    ) -> [[f32; PANEL]; F32_ROWS] {
        let mut tile = [[0.0; PANEL]; F32_ROWS];
        for input in 0..rows[0].len() {
            let weights = &panel[input * stride..][..PANEL];
            for (sums, row) in tile.iter_mut().zip(rows) {
                for (sum, &weight) in sums.iter_mut().zip(weights) {
                    *sum = Self::mul_add(row[input], weight, *sum);
                }
            }
        }
        tile
    }

    fn tile_int8<const ROWS: usize>(
        self,
        rows: [&[u8]; ROWS],
        panel: &[i8],
    ) -> [[i32; PANEL]; ROWS] {
        rows.map(|row| {
            let mut sums = [0; PANEL];
            for (inputs, outputs) in row
                .as_chunks::<4>()
                .0
                .iter()
                .zip(panel.as_chunks::<{ 4 * PANEL }>().0)
            {
                for (sum, weights) in sums.iter_mut().zip(outputs.as_chunks::<4>().0) {
                    *sum += inputs
                        .iter()
                        .zip(weights)
                        .map(|(&a, &b)| i32::from(a) * i32::from(b))
                        .sum::<i32>();
                }
            }
            sums
        })
    }
}
