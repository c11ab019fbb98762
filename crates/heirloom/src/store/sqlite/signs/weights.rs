//! A distance from a query to sign bits, in which a bit counts by the size of the query's dimension.
//!
//! It ranks more like the cosine than a count of bits does, and is too slow for more than a shortlist.

#[derive(Clone)]
pub(super) struct Weights(Vec<[u16; 256]>);

impl Weights {
    pub fn of(query: &[f32]) -> Self {
        let largest = query
            .iter()
            .fold(f32::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
        let table = |dimensions: &[f32]| {
            let mut table = [0_u16; 256];
            for (bit, x) in dimensions.iter().enumerate() {
                let size = (x.abs() / largest * 1024.0) as u16;
                let (if_clear, if_set) = if *x > 0.0 { (size, 0) } else { (0, size) };
                let (clear, set) = table.split_at_mut(1 << bit);
                for (clear, set) in clear.iter_mut().zip(set) {
                    *set = *clear + if_set;
                    *clear += if_clear;
                }
            }
            table
        };
        Self(query.chunks(8).map(table).collect())
    }

    /// `bits` has the first dimension in the lowest bit of its first byte.
    pub fn distance(&self, bits: &[u8]) -> u32 {
        self.0
            .iter()
            .zip(bits)
            .map(|(table, byte)| u32::from(table[usize::from(*byte)]))
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_sign_costs_the_size_of_its_dimension() {
        let weights = Weights::of(&[1.0, -0.5, 0.25, 0.0, 0.0, 0.0, 0.0, 0.0, -0.125]);
        assert_eq!(weights.distance(&[0b101, 0]), 0);
        assert_eq!(weights.distance(&[0b100, 0]), 1024);
        assert_eq!(weights.distance(&[0b011, 1]), 512 + 256 + 128);
    }
}
