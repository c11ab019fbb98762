//! Prepares a model once, so that later processes only map it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::kernels::Processor;
use super::model::Model;
use super::pack::{Pack, PackWriter};
use super::spec::Spec;
use super::tensors::Tensors;
use super::tokenizer::{self, PackedTokenizer};
use super::weights::{Packer, Weights};
use super::{LocalOptions, Precision, files};
use crate::{Embedding, Purpose};

/// Raise this with any change to what a pack holds.
const FORMAT: u32 = 2;

/// The minimum mean cosine between the int8 and f32 vectors of `PROBES` for int8 to be chosen automatically.
const MIN_INT8_COSINE: f32 = 0.995;
const PROBES: [&str; 4] = [
    "When is the boiler due for its next service?",
    "My sister moved to Tromsø last spring, and she still has not unpacked the kitchen boxes.",
    "Run the migration with --dry-run first; src/db/pool.rs times out after 30 seconds.",
    "Thanks, that works!",
];

#[derive(Serialize, Deserialize)]
struct Index {
    stamp: String,
    spec: Spec,
    weights: Weights,
    tokenizer: PackedTokenizer,
}

/// One model at one precision, and its place in the cache.
pub(super) struct Prepared<'a> {
    folder: &'a Path,
    path: PathBuf,
    precision: Precision,
    processor: Processor,
}

impl<'a> Prepared<'a> {
    pub fn new(folder: &'a Path, options: &LocalOptions) -> Self {
        let processor = Processor::detect();
        let precision = match options.precision {
            Precision::Auto if !processor.has_fast_int8() => Precision::F32,
            precision => precision,
        };
        let name = format!("{}-{precision:?}-{FORMAT}.pack", files::key(folder)).to_lowercase();
        Self {
            folder,
            path: options.cache_dir.join("prepared").join(name),
            precision,
            processor,
        }
    }

    /// Returns `None` unless the cache has an intact pack for the model's current files.
    pub fn open(&self) -> Option<Model> {
        let (pack, index) = Pack::open::<Index>(&self.path)?;
        (index.stamp == files::stamp(self.folder)).then(|| self.assemble(pack, index).ok())?
    }

    /// Packs the model. If the cache cannot be written, the pack stays in memory.
    pub fn build(&self) -> Result<Model, String> {
        let lock = files::lock(&self.path);
        if let Some(model) = self.open() {
            return Ok(model);
        }
        let mut model = self.pack(self.precision != Precision::F32)?;
        if self.precision == Precision::Auto {
            let exact = self.pack(false)?;
            if agreement(&model, &exact)? < MIN_INT8_COSINE {
                model = exact;
            }
        }
        if lock.is_ok() {
            let _ = files::replace(&self.path, model.pack.bytes());
        }
        Ok(model)
    }

    fn pack(&self, int8: bool) -> Result<Model, String> {
        let stamp = files::stamp(self.folder);
        let spec = Spec::read(self.folder)?;
        let tensors = Tensors::open(&self.open_weights()?)?;
        let mut writer = PackWriter::default();
        let weights = Packer {
            tensors: &tensors,
            spec: &spec,
            writer: &mut writer,
            int8,
        }
        .pack()?;
        let mut json: serde_json::Value =
            serde_json::from_str(&self.read_tokenizer()?).map_err(tokenizer::damaged)?;
        if spec.lowercase
            && let Some(lowercase) = json.pointer_mut("/normalizer/lowercase")
        {
            *lowercase = true.into();
        }
        let index = Index {
            stamp,
            spec,
            weights,
            tokenizer: PackedTokenizer::pack(&json, &mut writer),
        };
        let pack = writer
            .finish(&index)
            .map_err(|error| format!("cannot hold its weights: {error}"))?;
        self.assemble(pack, index)
    }

    fn assemble(&self, pack: Pack, index: Index) -> Result<Model, String> {
        let Index {
            spec,
            weights,
            tokenizer,
            ..
        } = index;
        let tokenizer = tokenizer.load(&pack, spec.max_tokens, || self.read_tokenizer())?;
        let word_file = Mutex::new(self.open_weights()?);
        Ok(Model {
            spec,
            weights,
            pack,
            tokenizer,
            word_file,
            processor: self.processor,
        })
    }

    fn open_weights(&self) -> Result<File, String> {
        File::open(self.folder.join(files::WEIGHTS))
            .map_err(|error| format!("cannot read {}: {error}", files::WEIGHTS))
    }

    fn read_tokenizer(&self) -> Result<String, String> {
        let text =
            fs::read_to_string(self.folder.join(files::TOKENIZER)).map_err(tokenizer::damaged)?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }
}

fn agreement(first: &Model, second: &Model) -> Result<f32, String> {
    let embed = |model: &Model| {
        model
            .embed(&PROBES, Purpose::Passage, 1)
            .map_err(|error| error.to_string())
    };
    let cosine = |(a, b): (&Embedding, Embedding)| {
        a.vector
            .iter()
            .zip(b.vector)
            .map(|(a, b)| a * b)
            .sum::<f32>()
    };
    Ok(embed(first)?
        .iter()
        .zip(embed(second)?)
        .map(cosine)
        .sum::<f32>()
        / PROBES.len() as f32)
}
