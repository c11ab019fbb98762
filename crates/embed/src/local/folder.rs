//! Names a model in a folder by its content.

use std::fs;
use std::path::Path;

use super::spec::Spec;
use super::{DEFAULT_MODEL, files, hub};

/// Hashes the weights only when the files have changed since the last call in any process.
///
/// A folder that cannot be read keeps its last id, so that an unplugged disk does not look like a new model.
pub(super) fn id(folder: &Path, cache_dir: &Path) -> String {
    let memo = cache_dir
        .join("prepared")
        .join(format!("{}.id", files::key(folder)));
    let stamp = files::stamp(folder);
    let remembered = fs::read_to_string(&memo).unwrap_or_default();
    let (last_stamp, last_id) = remembered
        .split_once(' ')
        .unwrap_or(("", "folder:unreadable"));
    if last_stamp == stamp {
        return last_id.to_owned();
    }
    let Some(id) = id_from_content(folder) else {
        return last_id.to_owned();
    };
    // Without a writable cache the next process hashes again.
    let _ = files::lock(&memo)
        .and_then(|_lock| files::replace(&memo, format!("{stamp} {id}").as_bytes()));
    id
}

fn id_from_content(folder: &Path) -> Option<String> {
    let Spec {
        max_tokens,
        lowercase,
        pooling,
        query_prefix,
        passage_prefix,
        ..
    } = Spec::read(folder).ok()?;
    let weights = files::sha256(&folder.join(files::WEIGHTS)).ok()?;
    let tokenizer = files::sha256(&folder.join(files::TOKENIZER)).ok()?;
    let is_default = hub::PINNED.iter().all(|&(name, pinned)| match name {
        files::WEIGHTS => weights == pinned,
        _ => files::sha256(&folder.join(name)).is_ok_and(|hash| hash == pinned),
    });
    if is_default {
        return Some(DEFAULT_MODEL.to_owned());
    }
    let pooling = pooling as u8;
    let content = format!(
        "{weights}\n{tokenizer}\n{max_tokens} {lowercase} {pooling}\n{query_prefix}\n{passage_prefix}"
    );
    Some(format!("folder:{}", files::short_hash(content.as_bytes())))
}
