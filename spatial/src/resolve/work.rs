//! Exact counts of what resolving took, for benchmarks.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

/// Work done so far. It is the same at every SIMD level and thread count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Times that a position was tested against a cell, in a lane or alone.
    pub segments: u64,
    /// Rows that left the wide path.
    pub misses: u64,
    /// Searches of the R-tree.
    pub lookups: u64,
}

/// Something that counts its work.
pub trait CountsWork {
    /// The work of all batches so far.
    fn work(&self) -> Work;
}

/// One thread's count.
#[derive(Default)]
pub struct Count(Cell<u64>);

impl Count {
    #[inline(always)]
    pub fn add(&self, more: u32) {
        self.0.set(self.0.get() + u64::from(more));
    }
}

/// The work of one piece of a batch.
#[derive(Default)]
pub struct WorkOfPiece {
    pub segments: Count,
    pub misses: Count,
    pub lookups: Count,
}

/// The sum over the pieces of all batches.
#[derive(Debug, Default)]
pub struct WorkTotal([AtomicU64; 3]);

impl WorkTotal {
    /// Most ticks have no miss and no lookup, and skipping those spares a small batch two locked instructions.
    pub fn add(&self, WorkOfPiece { segments, misses, lookups }: &WorkOfPiece) {
        for (sum, count) in self.0.iter().zip([segments, misses, lookups]) {
            if count.0.get() != 0 {
                sum.fetch_add(count.0.get(), Ordering::Relaxed);
            }
        }
    }

    pub fn read(&self) -> Work {
        let [segments, misses, lookups] = self.0.each_ref().map(|sum| sum.load(Ordering::Relaxed));
        Work { segments, misses, lookups }
    }
}

impl Clone for WorkTotal {
    fn clone(&self) -> Self {
        Self(self.0.each_ref().map(|sum| sum.load(Ordering::Relaxed).into()))
    }
}
