//! A model's vocabulary as a memory-mapped hash table, so that a new process has nothing to parse.

use serde::{Deserialize, Serialize};

use super::pack::{Array, Pack, PackWriter};

#[derive(Serialize, Deserialize)]
pub(super) struct Vocabulary {
    /// Probed linearly. A slot is an id and its word's range in `spellings`; a free one's range is empty.
    slots: Array<[u32; 3]>,
    spellings: Array<u8>,
}

impl Vocabulary {
    pub fn pack(words: &[(&str, u32)], writer: &mut PackWriter) -> Self {
        let mut slots = vec![[0u32; 3]; (words.len() * 3 / 2 + 1).next_power_of_two()];
        let mut spellings = Vec::new();
        // Of two equal words the later one counts, so it must be found first.
        for &(word, id) in words.iter().rev() {
            let slot = probe(word, slots.len()).find(|&slot| slots[slot][1] == slots[slot][2]);
            let range = [spellings.len(), spellings.len() + word.len()].map(|offset| offset as u32);
            slots[slot.expect("there are more slots than words")] = [id, range[0], range[1]];
            spellings.extend(word.bytes());
        }
        Self {
            slots: writer.add(&slots),
            spellings: writer.add(&spellings),
        }
    }

    pub fn id(&self, pack: &Pack, word: &str) -> Option<u32> {
        let slots = pack.get(self.slots);
        let spellings = pack.get(self.spellings);
        probe(word, slots.len())
            .map(|slot| slots[slot])
            .take_while(|[_, start, end]| start != end)
            .find(|&[_, start, end]| spellings[start as usize..end as usize] == *word.as_bytes())
            .map(|[id, ..]| id)
    }
}

/// The slots to try for a word, starting at its FNV-1a hash. `count` is a power of two.
fn probe(word: &str, count: usize) -> impl Iterator<Item = usize> {
    let hash = word.bytes().fold(0x811c_9dc5u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    (0..count).map(move |step| (hash as usize).wrapping_add(step) & (count - 1))
}
