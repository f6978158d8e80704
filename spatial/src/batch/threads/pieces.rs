//! Cuts a batch into pieces for its threads.
//!
//! Each thread has an equal share, which is the same in every stage, so that a car's columns stay in one core's
//! cache. It takes half of what is left of that share at a time, and then helps with the others' from their ends.

use std::ops::Range;
use std::sync::Mutex;

use trackspace_core::internal::{MAX_LANES, Split};

use super::per_thread::Apart;

/// More threads than this share their shares.
const MOST_SHARES: usize = 64;

/// When and how finely a batch is divided, in the units of [`Split::rows`].
#[derive(Clone, Copy, Debug)]
pub struct Division {
    /// The size from which it pays to wake threads.
    wake_from: usize,
    /// Every piece begins at a multiple of this.
    step: usize,
    largest_piece: usize,
}

impl Division {
    /// For columns, whose pieces must begin with a whole vector.
    pub const fn rows(wake_from: usize) -> Self {
        Self { wake_from, step: MAX_LANES, largest_piece: usize::MAX }
    }

    /// For larger items, each of which can be a piece.
    pub const fn items(wake_from: usize) -> Self {
        Self { wake_from, step: 1, largest_piece: usize::MAX }
    }

    /// For items that each take microseconds, some far more than others. A thread takes one at a time.
    pub const fn uneven_items(wake_from: usize) -> Self {
        Self { wake_from, step: 1, largest_piece: 1 }
    }

    pub(super) fn is_worth_waking(self, rows: usize) -> bool {
        rows >= self.wake_from
    }

    /// The most threads that a batch can keep busy if they are awake already.
    #[inline]
    pub(super) fn most_threads(self, rows: usize) -> usize {
        rows / (2 * self.smallest_piece()).min(self.largest_piece)
    }

    #[inline]
    fn smallest_piece(self) -> usize {
        (self.wake_from / 16).max(1).next_multiple_of(self.step)
    }
}

/// A slice that may be shorter than the columns that it is split with: without padding, or empty if not in use.
pub struct Items<'a, T>(pub &'a mut [T]);

impl<T: Send> Split for Items<'_, T> {
    fn rows(&self) -> usize {
        self.0.len()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        let (low, high) = self.0.split_at_mut(middle.min(self.0.len()));
        (Self(low), Self(high))
    }
}

/// Some of a slice's items. Only they count, so threads get equal shares however they are spread over it.
pub struct Chosen<'a, T> {
    items: &'a mut [T],
    /// The index of `items[0]`.
    first: usize,
    indices: &'a [usize],
}

impl<'a, T> Chosen<'a, T> {
    /// The indices must rise.
    pub fn new(items: &'a mut [T], indices: &'a [usize]) -> Self {
        Self { items, first: 0, indices }
    }

    pub fn for_each(self, mut visit: impl FnMut(&mut T)) {
        self.indices.iter().for_each(|&index| visit(&mut self.items[index - self.first]));
    }
}

impl<T: Send> Split for Chosen<'_, T> {
    fn rows(&self) -> usize {
        self.indices.len()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        let (low, high) = self.indices.split_at(middle);
        let cut = high.first().map_or(self.items.len(), |&index| index - self.first);
        let (before, after) = self.items.split_at_mut(cut);
        (
            Self { items: before, first: self.first, indices: low },
            Self { items: after, first: self.first + cut, indices: high },
        )
    }
}

/// A range of indices, for work that only reads by them.
pub struct Indices(pub Range<usize>);

impl Split for Indices {
    fn rows(&self) -> usize {
        self.0.len()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        let Range { start, end } = self.0;
        (Self(start..start + middle), Self(start + middle..end))
    }
}

/// Some columns, and the row of the batch at which they begin.
type Piece<C> = (usize, C);

/// What is left of each thread's share of a batch.
pub struct Shares<C> {
    shares: [Option<Apart<Option<Piece<C>>>>; MOST_SHARES],
    count: usize,
    division: Division,
}

impl<C: Split> Shares<C> {
    /// Filled in place, since it is large.
    pub fn empty(division: Division) -> Self {
        Self { shares: [const { None }; MOST_SHARES], count: 0, division }
    }

    /// There may be no more threads than [`Division::most_threads`].
    pub fn deal(&mut self, mut columns: C, threads: usize) {
        let (rows, count) = (columns.rows(), threads.min(MOST_SHARES));
        for share in (1..count).rev() {
            let first = (rows * share / count).next_multiple_of(self.division.step);
            let last;
            (columns, last) = columns.split_at(first);
            self.shares[share] = Some(Apart(Mutex::new(Some((first, last)))));
        }
        (self.shares[0], self.count) = (Some(Apart(Mutex::new(Some((0, columns))))), count);
    }

    /// Gives a thread pieces until none is left.
    pub fn work_through(&self, thread: usize, mut work: impl FnMut(usize, C)) {
        for offset in 0..self.count {
            while let Some((first, piece)) = self.take((thread + offset) % self.count, offset == 0) {
                work(first, piece);
            }
        }
    }

    fn take(&self, share: usize, from_front: bool) -> Option<Piece<C>> {
        let mut left = self.shares[share].as_ref()?.lock();
        let (first, columns) = left.take()?;
        if columns.rows() < 2 * self.division.smallest_piece() {
            return Some((first, columns));
        }
        let Division { step, largest_piece, .. } = self.division;
        let half = columns.rows() / 2 / step * step;
        let middle = if from_front {
            half.min(largest_piece)
        } else {
            half.max(columns.rows().saturating_sub(largest_piece))
        };
        let (front, back) = columns.split_at(middle);
        let (front, back) = ((first, front), (first + middle, back));
        let (taken, kept) = if from_front { (front, back) } else { (back, front) };
        *left = Some(kept);
        Some(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_in_one_piece_that_begins_with_a_whole_vector() {
        for (rows, threads) in [(64, 2), (1000, 3), (4097, 7), (100_000, 200)] {
            let (mut shares, mut visits) = (Shares::empty(Division::rows(64)), vec![0; rows]);
            shares.deal(Indices(0..rows), threads);
            shares.work_through(threads - 1, |first, Indices(range)| {
                assert!(first == range.start && first % MAX_LANES == 0 && !range.is_empty());
                range.for_each(|row| visits[row] += 1);
            });
            assert!(visits.iter().all(|&count| count == 1));
        }
    }

    #[test]
    fn chosen_items_are_shared_equally_and_taken_one_at_a_time() {
        let (mut items, mut pieces) = ((0..500).collect::<Vec<_>>(), Vec::new());
        let mut shares = Shares::empty(Division::uneven_items(2));
        shares.deal(Chosen::new(&mut items, &[0, 1, 2, 5, 6, 7, 9, 499]), 2);
        shares.work_through(1, |_, piece| {
            assert_eq!(piece.rows(), 1);
            piece.for_each(|item| pieces.push(*item));
        });
        assert_eq!(pieces, [6, 7, 9, 499, 5, 2, 1, 0]);
    }
}
