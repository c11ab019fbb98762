//! A small trained network with one hidden layer, which runs on a model's states or on words.

use safetensors::SafeTensors;

use crate::local::kernels::{Job, Kernel, Processor};

/// A network whose weights are built into the program.
pub struct Head {
    /// A row of signed bytes for each input.
    first: &'static [i8],
    /// The quantization scale of each row of `first`.
    scales: Vec<f32>,
    first_bias: Vec<f32>,
    /// A row for each hidden unit.
    second: Vec<f32>,
    second_bias: Vec<f32>,
}

impl Head {
    /// Reads a safetensors file with the tensors `first`, `scales`, `first_bias`, `second` and `second_bias`.
    pub fn parse(file: &'static [u8]) -> Result<Self, safetensors::SafeTensorError> {
        let tensors = SafeTensors::deserialize(file)?;
        let floats = |name: &str| {
            let tensor = tensors.tensor(name)?;
            let numbers = tensor.data().as_chunks().0.iter();
            Ok::<_, safetensors::SafeTensorError>(
                numbers.map(|bytes| f32::from_le_bytes(*bytes)).collect(),
            )
        };
        Ok(Self {
            first: bytemuck::cast_slice(tensors.tensor("first")?.data()),
            scales: floats("scales")?,
            first_bias: floats("first_bias")?,
            second: floats("second")?,
            second_bias: floats("second_bias")?,
        })
    }

    /// Returns the logits for a dense input vector.
    pub fn run(&self, inputs: &[f32]) -> Vec<f32> {
        assert_eq!(
            inputs.len(),
            self.scales.len(),
            "the head was trained on other features"
        );
        self.forward(inputs.iter().copied().enumerate())
    }

    /// Returns the logits for a sparse binary input, normalized to length 1.
    pub fn run_sparse(&self, present: &[usize]) -> Vec<f32> {
        let value = (present.len() as f32).sqrt().recip();
        self.forward(present.iter().map(|&input| (input, value)))
    }

    fn forward(&self, inputs: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
        let mut hidden = self.first_bias.clone();
        Processor::detect().run(FirstLayer {
            head: self,
            inputs,
            hidden: &mut hidden,
        });
        let mut logits = self.second_bias.clone();
        for (unit, row) in hidden.iter().zip(self.second.chunks(logits.len())) {
            for (sum, weight) in logits.iter_mut().zip(row) {
                *sum += unit.max(0.0) * weight;
            }
        }
        logits
    }
}

/// Adds the inputs' rows to `hidden`. It fuses no operations, so every processor gives the same sums.
struct FirstLayer<'a, I> {
    head: &'a Head,
    inputs: I,
    hidden: &'a mut [f32],
}

impl<I: Iterator<Item = (usize, f32)>> Job for FirstLayer<'_, I> {
    #[inline(always)]
    fn run<K: Kernel>(self, _kernel: K) {
        let width = self.hidden.len();
        for (input, value) in self.inputs {
            let value = value * self.head.scales[input];
            let row = &self.head.first[input * width..][..width];
            for (sum, weight) in self.hidden.iter_mut().zip(row) {
                *sum += value * f32::from(*weight);
            }
        }
    }
}
