//! Reads weights from a safetensors file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use memmap2::{Mmap, MmapOptions};
use safetensors::tensor::{Dtype, Metadata, SafeTensors};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Float {
    Single,
    Half,
    Brain,
}

impl Float {
    fn size(self) -> usize {
        if matches!(self, Self::Single) { 4 } else { 2 }
    }

    /// Decodes byte by byte, since tensors need not be aligned.
    fn decode(self, bytes: &[u8]) -> Vec<f32> {
        let halves = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&half| u32::from(u16::from_le_bytes(half)));
        match self {
            Self::Single => bytes
                .as_chunks()
                .0
                .iter()
                .map(|&single| f32::from_le_bytes(single))
                .collect(),
            Self::Brain => halves.map(|bits| f32::from_bits(bits << 16)).collect(),
            // The factor moves the exponent from a bias of 15 to one of 127.
            Self::Half => halves
                .map(|bits| {
                    f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * 2f32.powi(112)
                })
                .collect(),
        }
    }
}

/// Where a tensor lies in the file. The large table of words stays there, and is read a row at a time.
#[derive(Serialize, Deserialize)]
pub(super) struct Table {
    offset: usize,
    float: Float,
    pub rows: usize,
    width: usize,
}

impl Table {
    pub fn read_row(&self, file: &mut File, row: usize) -> io::Result<Vec<f32>> {
        if row >= self.rows {
            return Err(io::Error::other(
                "the tokenizer has more words than the model",
            ));
        }
        let mut bytes = vec![0; self.width * self.float.size()];
        file.seek(SeekFrom::Start((self.offset + row * bytes.len()) as u64))?;
        file.read_exact(&mut bytes)?;
        Ok(self.float.decode(&bytes))
    }
}

pub(super) struct Tensors {
    map: Mmap,
    data_start: usize,
    metadata: Metadata,
}

impl Tensors {
    pub fn open(file: &File) -> Result<Self, String> {
        let map = super::pack::map(file, &MmapOptions::new())
            .map_err(|error| format!("cannot read model.safetensors: {error}"))?;
        if map.starts_with(b"version https://git-lfs") {
            return Err(
                "model.safetensors is only a Git LFS pointer; run `git lfs pull` in its folder"
                    .to_owned(),
            );
        }
        let (header_length, metadata) = SafeTensors::read_metadata(&map)
            .map_err(|error| format!("model.safetensors is damaged ({error}); replace it"))?;
        Ok(Self {
            map,
            data_start: size_of::<u64>() + header_length,
            metadata,
        })
    }

    /// Finds a matrix with rows of `width`, or a vector of that length.
    pub fn table(&self, name: &str, width: usize) -> Result<Table, String> {
        let older_name = name
            .replace("LayerNorm.weight", "LayerNorm.gamma")
            .replace("LayerNorm.bias", "LayerNorm.beta");
        let names = [
            name.to_owned(),
            format!("bert.{name}"),
            format!("bert.{older_name}"),
            older_name,
        ];
        let info = names.iter().find_map(|name| self.metadata.info(name));
        let info =
            info.ok_or_else(|| format!("model.safetensors has no {name}; choose a BERT model"))?;
        let float = match info.dtype {
            Dtype::F32 => Float::Single,
            Dtype::F16 => Float::Half,
            Dtype::BF16 => Float::Brain,
            other => {
                return Err(format!(
                    "{name} holds {other:?} values; choose a model with F32, F16 or BF16 weights"
                ));
            }
        };
        let rows = match info.shape[..] {
            [length] if length == width => 1,
            [rows, length] if length == width => rows,
            _ => return Err(mismatch(name)),
        };
        Ok(Table {
            offset: self.data_start + info.data_offsets.0,
            float,
            rows,
            width,
        })
    }

    /// The first `rows` rows of a tensor.
    pub fn read(&self, name: &str, rows: usize, width: usize) -> Result<Vec<f32>, String> {
        let table = self.table(name, width)?;
        if table.rows < rows {
            return Err(mismatch(name));
        }
        let values = table
            .float
            .decode(&self.map[table.offset..][..rows * width * table.float.size()]);
        if !values.iter().all(|value| value.is_finite()) {
            return Err(format!(
                "model.safetensors is damaged ({name} is not finite); replace it"
            ));
        }
        Ok(values)
    }
}

fn mismatch(name: &str) -> String {
    format!("the shape of {name} does not fit config.json; take both files from the same model")
}
