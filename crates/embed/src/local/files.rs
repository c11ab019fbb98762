//! The files of a model, and ways to tell that they changed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use ring::digest::{Context, SHA256};

pub(super) const CONFIG: &str = "config.json";
pub(super) const MODULES: &str = "modules.json";
pub(super) const POOLING: &str = "1_Pooling/config.json";
pub(super) const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
pub(super) const PROMPTS: &str = "config_sentence_transformers.json";
pub(super) const CARD: &str = "README.md";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";

/// In download order. The small files come first, so that an unsupported model is rejected before its weights are
/// fetched.
pub(super) const ALL: [&str; 8] = [
    CONFIG,
    MODULES,
    POOLING,
    SENTENCE_CONFIG,
    PROMPTS,
    CARD,
    TOKENIZER,
    WEIGHTS,
];
pub(super) const REQUIRED: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// Changes whenever a file of the model is written, without reading any.
pub(super) fn stamp(folder: &Path) -> String {
    let describe = |name: &str| {
        let metadata = fs::metadata(folder.join(name)).ok()?;
        let modified = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        // Archives and build systems give different files the same modification time.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = (0, 0);
        Some(format!(
            "{} {} {} {}",
            metadata.len(),
            modified.unwrap_or_default().as_nanos(),
            changed.0,
            changed.1
        ))
    };
    short_hash(
        ALL.map(|name| describe(name).unwrap_or_default())
            .join("\n")
            .as_bytes(),
    )
}

/// A file name that stands for `folder`.
pub(super) fn key(folder: &Path) -> String {
    short_hash(folder.as_os_str().as_encoded_bytes())
}

pub(super) fn short_hash(bytes: &[u8]) -> String {
    hex(&ring::digest::digest(&SHA256, bytes).as_ref()[..12])
}

pub(super) fn sha256(path: &Path) -> io::Result<String> {
    digest(path, Context::new(&SHA256))
}

pub(super) fn digest(path: &Path, mut context: Context) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(context.finish().as_ref())),
            count => context.update(&buffer[..count]),
        }
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Takes an exclusive lock for writing `path`. It is released when the file is dropped or the process dies.
pub(super) fn lock(path: &Path) -> io::Result<File> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    let file = File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(with_suffix(path, ".lock"))?;
    file.lock()?;
    Ok(file)
}

/// Replaces the file atomically. The caller must hold a lock that covers `path`.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let part = with_suffix(path, ".part");
    fs::write(&part, bytes)
        .and_then(|()| fs::rename(&part, path))
        .inspect_err(|_| {
            let _ = fs::remove_file(&part);
        })
}
