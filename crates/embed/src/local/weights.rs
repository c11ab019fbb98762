//! Lays out a model's weights in the order that the kernels read them.

use serde::{Deserialize, Serialize};

use super::kernels::layout::{interleave, quantize};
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
    Int8 {
        panels: Array<i8>,
        scales: Array<f32>,
        sums: Array<f32>,
    },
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
        let segment = self
            .tensors
            .read("embeddings.token_type_embeddings.weight", 1, hidden)?;
        let mut positions = self.tensors.read(
            "embeddings.position_embeddings.weight",
            self.spec.max_tokens,
            hidden,
        )?;
        positions
            .iter_mut()
            .zip(segment.iter().cycle())
            .for_each(|(position, segment)| *position += segment);
        Ok(Weights {
            words: self
                .tensors
                .table("embeddings.word_embeddings.weight", hidden)?,
            positions: self.writer.add(&positions),
            norm: self.norm("embeddings")?,
            layers: (0..self.spec.layers)
                .map(|index| self.layer(index))
                .collect::<Result<_, _>>()?,
        })
    }

    fn layer(&mut self, index: usize) -> Result<Layer, String> {
        let hidden = self.spec.hidden;
        let intermediate = self.spec.intermediate;
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let attention = [
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
        ]
        .map(name);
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
        let read = |part: &str| {
            self.tensors
                .read(&format!("{name}.LayerNorm.{part}"), 1, self.spec.hidden)
        };
        let scale = read("weight")?;
        let bias = read("bias")?;
        Ok(Norm {
            scale: self.writer.add(&scale),
            bias: self.writer.add(&bias),
        })
    }

    /// Joins layers that share their input into one.
    fn linear(
        &mut self,
        names: &[String],
        inputs: usize,
        outputs: usize,
    ) -> Result<Linear, String> {
        let mut rows = Vec::new();
        let mut bias = Vec::new();
        for name in names {
            rows.extend(
                self.tensors
                    .read(&format!("{name}.weight"), outputs, inputs)?,
            );
            bias.extend(self.tensors.read(&format!("{name}.bias"), 1, outputs)?);
        }
        let matrix = if self.int8 {
            let (rows, scales): (Vec<_>, Vec<_>) = rows.chunks(inputs).map(quantize).unzip();
            let sums: Vec<f32> = rows
                .iter()
                .map(|row| row.iter().map(|&weight| f32::from(weight)).sum())
                .collect();
            Matrix::Int8 {
                panels: self.writer.add(&interleave::<_, 4>(&rows.concat(), inputs)),
                scales: self.writer.add(&scales),
                sums: self.writer.add(&sums),
            }
        } else {
            Matrix::F32(self.writer.add(&interleave::<_, 1>(&rows, inputs)))
        };
        Ok(Linear {
            bias: self.writer.add(&bias),
            matrix,
        })
    }
}
