//! The BERT forward pass, over texts laid end to end without padding.
//!
//! It runs in steps, each from one attention to the next. Within a step, no row depends on another.

use std::ops::Range;

use super::kernels::elementwise::{add, gelu, layer_norm};
use super::kernels::products::{Int8Layer, attend, linear_f32, linear_int8};
use super::kernels::{Job, Kernel, Processor};
use super::pack::Pack;
use super::spec::Spec;
use super::weights::{Layer, Linear, Matrix, Norm, Weights};

/// Rows that go through the feed-forward layers together, few enough to stay in the cache.
const FEED_FORWARD_ROWS: usize = 48;

pub(super) struct Bert<'a> {
    pub spec: &'a Spec,
    pub weights: &'a Weights,
    pub pack: &'a Pack,
    pub processor: Processor,
}

/// Some tokens of one text.
pub(super) struct Run {
    /// The rows of the whole text, among those of the pass.
    pub text: Range<usize>,
    /// The positions of these tokens in the text.
    pub tokens: Range<usize>,
}

/// Tokens on their way through the model.
#[derive(Default)]
pub(super) struct Rows {
    runs: Vec<Run>,
    /// Their word vectors at first, and their token vectors at last.
    pub states: Vec<f32>,
    /// Their states at the middle layer.
    pub middle: Vec<f32>,
    attended: Vec<f32>,
    update: Vec<f32>,
    widened: Vec<f32>,
}

impl Rows {
    pub fn new(runs: Vec<Run>, word_vectors: Vec<f32>) -> Self {
        Self {
            runs,
            states: word_vectors,
            ..Self::default()
        }
    }
}

struct Step<'a> {
    bert: &'a Bert<'a>,
    index: usize,
    rows: &'a mut Rows,
    input: &'a [f32],
    output: &'a mut Vec<f32>,
}

impl Job for Step<'_> {
    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) {
        let (bert, rows, layers) = (self.bert, self.rows, &self.bert.weights.layers);
        match self.index.checked_sub(1) {
            None => bert.add_positions::<K>(rows),
            Some(last) => {
                bert.attend(kernel, rows, self.input);
                bert.feed_forward(kernel, rows, &layers[last]);
            }
        }
        if self.index == layers.len() / 2 {
            rows.middle.clone_from(&rows.states);
        }
        if let Some(next) = layers.get(self.index) {
            self.output.resize(3 * rows.states.len(), 0.0);
            bert.linear(kernel, &rows.states, &next.query_key_value, self.output);
        }
    }
}

impl Bert<'_> {
    /// Turns the word vectors of texts with these `lengths` into token vectors.
    pub fn run(&self, word_vectors: Vec<f32>, lengths: &[usize]) -> Rows {
        let mut end = 0;
        let whole = |&length: &usize| {
            end += length;
            Run {
                text: end - length..end,
                tokens: 0..length,
            }
        };
        let mut rows = Rows::new(lengths.iter().map(whole).collect(), word_vectors);
        let (mut input, mut output) = (Vec::new(), Vec::new());
        for index in 0..self.steps() {
            self.step(index, &mut rows, &input, &mut output);
            std::mem::swap(&mut input, &mut output);
        }
        rows
    }

    pub fn steps(&self) -> usize {
        self.weights.layers.len() + 1
    }

    /// `output` gets the queries, keys and values of these rows. `input` has the last step's, for all rows of the pass.
    pub fn step(&self, index: usize, rows: &mut Rows, input: &[f32], output: &mut Vec<f32>) {
        self.processor.run(Step {
            bert: self,
            index,
            rows,
            input,
            output,
        });
    }

    #[inline(always)]
    fn add_positions<K: Kernel>(&self, rows: &mut Rows) {
        let (positions, hidden) = (self.pack.get(self.weights.positions), self.spec.hidden);
        for Run { tokens, .. } in &rows.runs {
            let own = &positions[tokens.start * hidden..tokens.end * hidden];
            rows.update.extend_from_slice(own);
        }
        self.add_and_norm::<K>(&mut rows.states, &rows.update, &self.weights.norm);
    }

    #[inline(always)]
    fn attend<K: Kernel>(&self, kernel: K, rows: &mut Rows, projected: &[f32]) {
        let Spec { hidden, heads, .. } = *self.spec;
        rows.attended.resize(rows.states.len(), 0.0);
        let mut start = 0;
        for Run { text, tokens } in &rows.runs {
            let text = &projected[3 * hidden * text.start..3 * hidden * text.end];
            let output = &mut rows.attended[start..][..tokens.len() * hidden];
            attend(kernel, text, tokens.start, hidden, heads, output);
            start += output.len();
        }
    }

    #[inline(always)]
    fn feed_forward<K: Kernel>(&self, kernel: K, rows: &mut Rows, layer: &Layer) {
        let (hidden, intermediate) = (self.spec.hidden, self.spec.intermediate);
        let block = FEED_FORWARD_ROWS * hidden;
        let blocks = rows.states.chunks_mut(block);
        for (states, attended) in blocks.zip(rows.attended.chunks(block)) {
            let update = &mut rows.update[..states.len()];
            let length = states.len() / hidden * intermediate;
            rows.widened.resize(rows.widened.len().max(length), 0.0);
            let widened = &mut rows.widened[..length];
            self.linear(kernel, attended, &layer.attended, update);
            self.add_and_norm::<K>(states, update, &layer.attended_norm);
            self.linear(kernel, states, &layer.up, widened);
            gelu::<K>(widened);
            self.linear(kernel, widened, &layer.down, update);
            self.add_and_norm::<K>(states, update, &layer.down_norm);
        }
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
