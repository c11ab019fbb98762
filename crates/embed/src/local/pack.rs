//! A file of aligned arrays that are used directly from a memory map.
//!
//! It contains the arrays, a JSON index, the index's offset and a checksum. It is only a cache, and is rebuilt if it is
//! stale, truncated or damaged.

use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::path::Path;

use bytemuck::Pod;
use memmap2::{Mmap, MmapMut, MmapOptions};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const ALIGNMENT: usize = 64;

/// Where an array lies in a pack.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Array<T>(usize, usize, #[serde(skip)] PhantomData<T>);

#[derive(Default)]
pub(super) struct PackWriter(Vec<u8>);

impl PackWriter {
    pub fn add<T: Pod>(&mut self, values: &[T]) -> Array<T> {
        let start = self.0.len().next_multiple_of(ALIGNMENT);
        self.0.resize(start, 0);
        self.0.extend_from_slice(bytemuck::cast_slice(values));
        Array(start, self.0.len(), PhantomData)
    }

    pub fn finish(self, index: &impl Serialize) -> io::Result<Pack> {
        let mut bytes = self.0;
        let index_start = bytes.len() as u64;
        serde_json::to_writer(&mut bytes, index)?;
        bytes.extend(index_start.to_le_bytes());
        bytes.extend(checksum(&bytes).to_le_bytes());
        let mut memory = MmapMut::map_anon(bytes.len())?;
        memory.copy_from_slice(&bytes);
        Ok(Pack(memory.make_read_only()?))
    }
}

pub(super) struct Pack(Mmap);

impl Pack {
    /// Returns `None` if the file is missing or damaged.
    pub fn open<Index: DeserializeOwned>(path: &Path) -> Option<(Self, Index)> {
        let map = map(&File::open(path).ok()?, MmapOptions::new().populate()).ok()?;
        let (content, sum) = map.split_last_chunk()?;
        if checksum(content) != u64::from_le_bytes(*sum) {
            return None;
        }
        let (content, index_start) = content.split_last_chunk()?;
        let index =
            serde_json::from_slice(content.get(u64::from_le_bytes(*index_start) as usize..)?)
                .ok()?;
        Some((Self(map), index))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn get<T: Pod>(&self, array: Array<T>) -> &[T] {
        bytemuck::cast_slice(&self.0[array.0..array.1])
    }
}

#[allow(unsafe_code)]
pub(super) fn map(file: &File, options: &MmapOptions) -> io::Result<Mmap> {
    // SAFETY: a mapped file must not change. Files in the cache are only ever replaced by renaming, and weights in a
    // user's folder are mapped just while they are being packed.
    unsafe { options.map(file) }
}

/// Fletcher's sums in eight lanes: runs at the speed of memory, and notices changed, zeroed and moved blocks.
fn checksum(bytes: &[u8]) -> u64 {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let (mut sums, mut sums_of_sums) = ([0u64; 8], [0u64; 8]);
    for block in blocks {
        for (lane, word) in block.as_chunks().0.iter().enumerate() {
            sums[lane] = sums[lane].wrapping_add(u64::from_le_bytes(*word));
            sums_of_sums[lane] = sums_of_sums[lane].wrapping_add(sums[lane]);
        }
    }
    let words = sums
        .into_iter()
        .chain(sums_of_sums)
        .chain(rest.iter().map(|&byte| u64::from(byte)));
    words.fold(bytes.len() as u64, |hash, word| {
        (hash ^ word)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29)
    })
}
