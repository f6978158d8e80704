//! Finds the cell at an `s` with one read of a small table.

use std::ops::Range;

use crate::simd::prefetch;

/// With more buckets than cells, a bucket of an evenly divided road never holds two gates.
const BUCKETS_PER_CELL: f64 = 1.25;
/// A bucket is divided into slots. The other 25 bits of its word hold any cell of the largest track.
const SLOT_BITS: u32 = 7;
const LAST_SLOT: u32 = (1 << SLOT_BITS) - 1;

/// The range of `s` of one route, in equal buckets.
#[derive(Clone, Debug)]
pub struct CellFinder {
    start: f64,
    slots_per_s: f64,
    last_slot: f64,
    /// For each bucket, the cell in which it begins, and below that the slot in which this cell ends.
    buckets: Vec<u32>,
}

impl CellFinder {
    /// `column` is the gate table's `s`.
    pub(super) fn new(column: &[f64], gates: Range<usize>, [start, end]: [f64; 2]) -> Self {
        let count = (gates.len() as f64 * BUCKETS_PER_CELL) as u32;
        let last_slot = f64::from((count << SLOT_BITS) - 1);
        let mut finder =
            Self { start, slots_per_s: last_slot / (end - start), last_slot, buckets: Vec::new() };
        let mut cell = gates.start;
        let end_slot =
            |cell: usize| if cell + 2 < gates.end { finder.slot_of(column[cell + 1]) } else { u32::MAX };
        let buckets = (0..=count).map(|bucket| {
            while end_slot(cell) >> SLOT_BITS < bucket {
                cell += 1;
            }
            (cell as u32) << SLOT_BITS | (end_slot(cell) - (bucket << SLOT_BITS)).min(LAST_SLOT)
        });
        finder.buckets = buckets.collect();
        finder
    }

    /// The slot that holds `s`. It never falls as `s` rises. NaN is in the first.
    #[inline(always)]
    pub fn slot_of(&self, s: f64) -> u32 {
        let slot = (s - self.start) * self.slots_per_s;
        let slot = if slot > 0.0 { slot } else { 0.0 };
        // Adding 2^52 leaves the nearest whole number in the low bits, without the range checks of a cast.
        (if slot < self.last_slot { slot } else { self.last_slot } + (1_u64 << 52) as f64).to_bits() as u32
    }

    /// The cell that holds `s`, or the first or last one.
    #[inline(always)]
    pub fn cell_at(&self, column: &[f64], s: f64) -> usize {
        self.cell_in_slot(column, s, self.slot_of(s))
    }

    /// Asks for what [`Self::cell_in_slot`] will read.
    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        prefetch(&self.buckets, (slot >> SLOT_BITS) as usize);
    }

    /// As [`Self::cell_at`], with the slot of that `s`.
    #[inline(always)]
    pub fn cell_in_slot(&self, column: &[f64], s: f64, slot: u32) -> usize {
        let (bucket, slot) = ((slot >> SLOT_BITS) as usize, slot & LAST_SLOT);
        let (word, next) = (self.buckets[bucket], self.buckets[bucket + 1]);
        let (first, last, end_slot) =
            ((word >> SLOT_BITS) as usize, (next >> SLOT_BITS) as usize, word & LAST_SLOT);
        if slot != end_slot && last - first <= 1 {
            first + usize::from(slot > end_slot)
        } else {
            first + column[first + 1..last + 1].partition_point(|&start| start <= s)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CellFinder;
    use crate::limits::{MAX_GATES, MAX_LENGTH, MAX_ROUTES};
    use crate::support::random::Random;

    #[test]
    fn it_agrees_with_a_binary_search_at_and_between_gates() {
        let random = &mut Random::new(1, 0);
        for [shortest, longest] in [[2.0, 2.0], [1.9, 2.1], [1e-4, 30.0]] {
            let column: Vec<f64> =
                std::iter::successors(Some(7.0), |s| Some(s + random.between(shortest, longest)))
                    .take(500)
                    .collect();
            let finder = CellFinder::new(&column, 3..500, [column[3], column[499]]);
            let places =
                column.iter().flat_map(|&s| [s.next_down(), s, s.next_up(), s + 0.01, s + 1.0, -s, 1e9 * s]);
            for s in places {
                let expected = column.partition_point(|&start| start <= s).clamp(4, 499) - 1;
                assert_eq!(finder.cell_at(&column, s), expected, "{s}");
            }
        }
    }

    #[test]
    fn the_largest_track_fits() {
        let gates = (MAX_GATES + MAX_ROUTES) as f64 + MAX_LENGTH / 64.0;
        assert!(gates * super::BUCKETS_PER_CELL < f64::from(u32::MAX >> super::SLOT_BITS));
    }
}
