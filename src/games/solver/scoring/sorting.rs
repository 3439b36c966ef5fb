//! Sorts rows of bytes so that every lane is in ascending order, with a sorting network of minima and maxima.

use super::Blocks;
use super::vector::{Bytes, Vector};

/// This many rows are sorted in registers. Two such groups fill the sixteen registers of AVX2.
const GROUP: usize = 8;
/// The processor prefetches only a few rows by itself, so each row is fetched this many blocks
/// ahead.
const AHEAD: usize = 4;

/// Puts each pair of rows in order.
macro_rules! order {
    ($rows:ident: $($low:literal $high:literal),*) => {$(
        ($rows[$low], $rows[$high]) = ($rows[$low].min($rows[$high]), $rows[$low].max($rows[$high]));
    )*};
}

/// A reusable buffer and sorting network for a fixed number of rows.
pub struct LaneSorter {
    count: usize,
    /// The rows being sorted. The last group is padded with rows of 255, which stay at the end.
    rows: Blocks,
    /// The pairs of groups to merge, in order. They are the steps of a sorting network: a network for single rows also
    /// works on sorted groups of rows, if each comparison is replaced by a merge.
    merges: Vec<(usize, usize)>,
}

impl LaneSorter {
    pub fn new(count: usize) -> Self {
        let groups = count.div_ceil(GROUP);
        Self { count, rows: Blocks::zeroed(groups * GROUP), merges: odd_even_network(groups) }
    }

    /// Takes the row `blocks[start]` for each of `starts`, and sorts each lane across those rows.
    /// The number of `starts` must be the count that the sorter was made for.
    #[inline(always)]
    pub fn sort<V: Vector>(&mut self, blocks: &[Bytes], starts: &[u32]) -> &[Bytes] {
        let groups = self.rows.as_chunks_mut::<GROUP>().0;
        for (group, starts) in groups.iter_mut().zip(starts.chunks(GROUP)) {
            let mut rows = [V::splat(u8::MAX); GROUP];
            for (at, row) in rows.iter_mut().enumerate() {
                if let Some(&start) = starts.get(at) {
                    *row = V::load(&blocks[start as usize]);
                    V::prefetch(blocks.as_ptr().wrapping_add(start as usize + AHEAD));
                }
            }
            order!(rows: 0 1, 2 3, 4 5, 6 7, 0 2, 1 3, 4 6, 5 7, 1 2, 5 6);
            order!(rows: 0 4, 1 5, 2 6, 3 7, 2 4, 3 5, 1 2, 3 4, 5 6);
            for at in 0..GROUP {
                group[at] = rows[at].bytes();
            }
        }
        for &(low, high) in &self.merges {
            let mut rows = [V::splat(0); 2 * GROUP];
            for at in 0..GROUP {
                (rows[at], rows[GROUP + at]) =
                    (V::load(&groups[low][at]), V::load(&groups[high][at]));
            }
            order!(rows: 0 8, 4 12, 4 8, 2 10, 6 14, 6 10, 2 4, 6 8, 10 12);
            order!(rows: 1 9, 5 13, 5 9, 3 11, 7 15, 7 11, 3 5, 7 9, 11 13);
            order!(rows: 1 2, 3 4, 5 6, 7 8, 9 10, 11 12, 13 14);
            for at in 0..GROUP {
                (groups[low][at], groups[high][at]) = (rows[at].bytes(), rows[GROUP + at].bytes());
            }
        }
        &self.rows[..self.count]
    }
}

/// Returns the network of Batcher's odd-even merge sort: the pairs to put in order, one after
/// another.
fn odd_even_network(count: usize) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for level in 0..count.next_power_of_two().ilog2() {
        let run = 1 << level;
        for distance in (0..=level).rev().map(|power| 1 << power) {
            let is_compared = |low: &usize| {
                (low & distance == 0) == (distance == run) && (low ^ (low + distance)) < 2 * run
            };
            pairs
                .extend((0..count - distance).filter(is_compared).map(|low| (low, low + distance)));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::solver::scoring::vector::{Kernel, Portable};
    use crate::support::chance::Chance;
    use crate::support::testing::seeded;

    struct Sorting<'a>(&'a [Bytes]);

    impl Kernel for Sorting<'_> {
        type Output = Vec<Bytes>;

        #[inline(always)]
        fn run<V: Vector>(self) -> Vec<Bytes> {
            let starts = Vec::from_iter(0..self.0.len() as u32);
            LaneSorter::new(starts.len()).sort::<V>(self.0, &starts).to_vec()
        }
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn every_lane_is_sorted(count in prop_oneof![1..40_usize, 1..700_usize], values in 2..=256_u64, seed: u64) {
            let mut chance = Chance::from_seed(seed);
            let mut row = || std::array::from_fn(|_| u8::MAX - chance.below(values) as u8);
            let rows: Vec<Bytes> = (0..count).map(|_| row()).collect();
            let sorted = Sorting(&rows).dispatch();
            prop_assert_eq!(&sorted, &Sorting(&rows).run::<Portable>());
            for lane in 0..rows[0].len() {
                let mut plain = Vec::from_iter(rows.iter().map(|row| row[lane]));
                plain.sort_unstable();
                prop_assert!(sorted.iter().map(|row| row[lane]).eq(plain));
            }
        }
    }
}
