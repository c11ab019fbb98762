//! The BERT forward pass, over texts laid end to end without padding.

use super::kernels::elementwise::{add, gelu, layer_norm};
use super::kernels::products::{Int8Layer, attend, linear_f32, linear_int8};
use super::kernels::{Job, Kernel, Processor};
use super::pack::Pack;
use super::spec::Spec;
use super::weights::{Linear, Matrix, Norm, Weights};

/// Rows that go through the feed-forward layers together, few enough to stay in the cache.
const FEED_FORWARD_ROWS: usize = 48;

pub(super) struct Bert<'a> {
    pub spec: &'a Spec,
    pub weights: &'a Weights,
    pub pack: &'a Pack,
}

struct Pass<'a> {
    bert: &'a Bert<'a>,
    states: &'a mut [f32],
    middle: &'a mut Vec<f32>,
    lengths: &'a [usize],
}

impl Job for Pass<'_> {
    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) {
        *self.middle = self.bert.forward(kernel, self.states, self.lengths);
    }
}

impl Bert<'_> {
    /// Turns the word vectors of texts with these `lengths` into token vectors. Returns the states of the middle layer.
    pub fn run(&self, processor: Processor, states: &mut [f32], lengths: &[usize]) -> Vec<f32> {
        let mut middle = Vec::new();
        processor.run(Pass {
            bert: self,
            states,
            middle: &mut middle,
            lengths,
        });
        middle
    }

    #[inline(always)]
    fn forward<K: Kernel>(&self, kernel: K, states: &mut [f32], lengths: &[usize]) -> Vec<f32> {
        let Spec {
            hidden,
            intermediate,
            heads,
            ..
        } = *self.spec;
        let positions = self.pack.get(self.weights.positions);
        let mut update: Vec<f32> = lengths
            .iter()
            .map(|length| &positions[..length * hidden])
            .collect::<Vec<_>>()
            .concat();
        self.add_and_norm::<K>(states, &update, &self.weights.norm);

        let mut projected = vec![0.0; 3 * states.len()];
        let mut attended = vec![0.0; states.len()];
        let mut widened = vec![0.0; FEED_FORWARD_ROWS.min(states.len() / hidden) * intermediate];
        let mut middle = Vec::new();
        for (index, layer) in self.weights.layers.iter().enumerate() {
            if index == self.weights.layers.len() / 2 {
                middle = states.to_vec();
            }
            self.linear(kernel, states, &layer.query_key_value, &mut projected);
            let mut start = 0;
            for length in lengths {
                let end = start + length * hidden;
                attend(
                    kernel,
                    &projected[3 * start..3 * end],
                    hidden,
                    heads,
                    &mut attended[start..end],
                );
                start = end;
            }
            let block = FEED_FORWARD_ROWS * hidden;
            for (states, attended) in states.chunks_mut(block).zip(attended.chunks(block)) {
                let update = &mut update[..states.len()];
                let widened = &mut widened[..states.len() / hidden * intermediate];
                self.linear(kernel, attended, &layer.attended, update);
                self.add_and_norm::<K>(states, update, &layer.attended_norm);
                self.linear(kernel, states, &layer.up, widened);
                gelu::<K>(widened);
                self.linear(kernel, widened, &layer.down, update);
                self.add_and_norm::<K>(states, update, &layer.down_norm);
            }
        }
        middle
    }

    #[inline(always)]
    fn linear<K: Kernel>(&self, kernel: K, input: &[f32], layer: &Linear, output: &mut [f32]) {
        let (pack, bias) = (self.pack, self.pack.get(layer.bias));
        match layer.matrix {
            Matrix::F32(panels) => linear_f32(kernel, input, pack.get(panels), bias, output),
            Matrix::Int8 {
                panels,
                scales,
                sums,
            } => {
                let layer = Int8Layer {
                    panels: pack.get(panels),
                    scales: pack.get(scales),
                    sums: pack.get(sums),
                    bias,
                };
                linear_int8(kernel, input, &layer, output);
            }
        }
    }

    #[inline(always)]
    fn add_and_norm<K: Kernel>(&self, states: &mut [f32], update: &[f32], norm: &Norm) {
        let scale = self.pack.get(norm.scale);
        let bias = self.pack.get(norm.bias);
        for (row, update) in states
            .chunks_mut(self.spec.hidden)
            .zip(update.chunks(self.spec.hidden))
        {
            add(row, update);
            layer_norm::<K>(row, scale, bias, self.spec.epsilon);
        }
    }
}
