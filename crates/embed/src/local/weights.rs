//! Lays out a model's weights in the order that the kernels read them.

use serde::{Deserialize, Serialize};

use super::kernels::{GROUP, PANEL};
use super::pack::{Array, PackWriter};
use super::spec::Spec;
use super::tensors::{Table, Tensors};

#[derive(Serialize, Deserialize)]
pub(super) struct Weights {
    pub words: Table,
    /// With the embedding of the first segment already added.
    pub positions: Array<f32>,
    pub norm: Norm,
    pub layers: Vec<Layer>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Layer {
    pub query_key_value: Linear,
    pub attended: Linear,
    pub attended_norm: Norm,
    pub up: Linear,
    pub down: Linear,
    pub down_norm: Norm,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Norm {
    pub scale: Array<f32>,
    pub bias: Array<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Linear {
    pub bias: Array<f32>,
    pub matrix: Matrix,
}

/// Panels of `PANEL` outputs, one after the other.
#[derive(Serialize, Deserialize)]
pub(super) enum Matrix {
    /// A panel is `[input][output]`.
    F32(Array<f32>),
    /// A panel is `[input / 4][output][input % 4]`. Each output has a scale, and the sum of its integers.
    Int8 { panels: Array<i8>, scales: Array<f32>, sums: Array<f32> },
}

pub(super) struct Packer<'a> {
    pub tensors: &'a Tensors,
    pub spec: &'a Spec,
    pub writer: &'a mut PackWriter,
    pub int8: bool,
}

impl Packer<'_> {
    pub fn pack(mut self) -> Result<Weights, String> {
        let hidden = self.spec.hidden;
        let segment = self.tensors.read("embeddings.token_type_embeddings.weight", 1, hidden)?;
        let mut positions = self.tensors.read("embeddings.position_embeddings.weight", self.spec.max_tokens, hidden)?;
        positions.iter_mut().zip(segment.iter().cycle()).for_each(|(position, segment)| *position += segment);
        Ok(Weights {
            words: self.tensors.table("embeddings.word_embeddings.weight", hidden)?,
            positions: self.writer.add(&positions),
            norm: self.norm("embeddings")?,
            layers: (0..self.spec.layers).map(|index| self.layer(index)).collect::<Result<_, _>>()?,
        })
    }

    fn layer(&mut self, index: usize) -> Result<Layer, String> {
        let (hidden, intermediate) = (self.spec.hidden, self.spec.intermediate);
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let attention = ["attention.self.query", "attention.self.key", "attention.self.value"].map(name);
        Ok(Layer {
            query_key_value: self.linear(&attention, hidden, hidden)?,
            attended: self.linear(&[name("attention.output.dense")], hidden, hidden)?,
            attended_norm: self.norm(&name("attention.output"))?,
            up: self.linear(&[name("intermediate.dense")], hidden, intermediate)?,
            down: self.linear(&[name("output.dense")], intermediate, hidden)?,
            down_norm: self.norm(&name("output"))?,
        })
    }

    fn norm(&mut self, name: &str) -> Result<Norm, String> {
        let read = |part: &str| self.tensors.read(&format!("{name}.LayerNorm.{part}"), 1, self.spec.hidden);
        let (scale, bias) = (read("weight")?, read("bias")?);
        Ok(Norm { scale: self.writer.add(&scale), bias: self.writer.add(&bias) })
    }

    /// Joins layers that share their input into one.
    fn linear(&mut self, names: &[String], inputs: usize, outputs: usize) -> Result<Linear, String> {
        let (mut rows, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            rows.extend(self.tensors.read(&format!("{name}.weight"), outputs, inputs)?);
            bias.extend(self.tensors.read(&format!("{name}.bias"), 1, outputs)?);
        }
        let matrix = if self.int8 {
            let (rows, scales): (Vec<_>, Vec<_>) = rows.chunks(inputs).map(quantize).unzip();
            let sums: Vec<f32> = rows.iter().map(|row| row.iter().map(|&weight| f32::from(weight)).sum()).collect();
            Matrix::Int8 {
                panels: self.writer.add(&interleave::<_, 4>(&rows.concat(), inputs)),
                scales: self.writer.add(&scales),
                sums: self.writer.add(&sums),
            }
        } else {
            Matrix::F32(self.writer.add(&interleave::<_, 1>(&rows, inputs)))
        };
        Ok(Linear { bias: self.writer.add(&bias), matrix })
    }
}

/// Takes `RUN` values from each row of a panel in turn.
pub(super) fn interleave<T: Copy, const RUN: usize>(rows: &[T], width: usize) -> Vec<T> {
    let mut panels = Vec::with_capacity(rows.len());
    for panel in rows.chunks(PANEL * width) {
        for start in (0..width).step_by(RUN) {
            (0..PANEL).for_each(|row| panels.extend_from_slice(&panel[row * width + start..][..RUN]));
        }
    }
    panels
}

/// The finest integers for one output that cannot overflow the AVX2 kernel, and their scale.
///
/// That kernel adds four products with inputs of up to 255 in 16 bits, and would saturate or wrap silently. So among
/// those four weights neither the positive nor the negative ones may add up to more than 128.
pub(super) fn quantize(weights: &[f32]) -> (Vec<i8>, f32) {
    let mut scale = (largest_lane_sum(weights) / 127.0).max(f32::MIN_POSITIVE);
    loop {
        let rounded: Vec<f32> =
            weights.iter().map(|weight| (weight / scale + 0.5f32.copysign(*weight)) as i8).map(f32::from).collect();
        if largest_lane_sum(&rounded) <= 128.0 {
            return (rounded.into_iter().map(|weight| weight as i8).collect(), scale);
        }
        scale *= 1.005;
    }
}

fn largest_lane_sum(weights: &[f32]) -> f32 {
    let lanes =
        weights.as_chunks::<GROUP>().0.iter().flat_map(|&[a, b, c, d, e, f, g, h]| [[a, b, e, f], [c, d, g, h]]);
    let one_sided_sum = |lane: [f32; 4]| {
        let (sum, magnitude) = (lane.iter().sum::<f32>(), lane.iter().map(|weight| weight.abs()).sum::<f32>());
        (magnitude + sum.abs()) / 2.0
    };
    lanes.map(one_sided_sum).fold(0.0, f32::max)
}
