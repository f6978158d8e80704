//! Copies a shard's results into the batch's columns.

use trackspace_core::internal::SharedColumn;

/// Longer runs are divided, so that threads can share a large race.
const MOST_ROWS: usize = 1024;

/// Rows that follow each other both in the batch and in a shard.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    in_batch: u32,
    in_shard: u32,
    rows: u32,
}

/// Replaces a shard's runs, given the batch's row for each of its own.
pub fn list_runs(batch_rows: &[u32], vacant: u32, runs: &mut Vec<Run>) {
    let follows = |&before: &u32, &after: &u32| after.checked_sub(1) == Some(before);
    let mut in_shard = 0;
    runs.clear();
    for rows in batch_rows.chunk_by(follows).flat_map(|rows| rows.chunks(MOST_ROWS)) {
        runs.extend((rows[0] != vacant).then_some(Run {
            in_batch: rows[0],
            in_shard,
            rows: rows.len() as u32,
        }));
        in_shard += rows.len() as u32;
    }
}

/// Runs whose rows of the batch only the holder writes.
pub struct Runs<'a>(&'a [Run]);

impl<'a> Runs<'a> {
    /// While it lives, no other thread may have one with any of the same runs.
    pub(super) fn new(runs: &'a [Run]) -> Self {
        Self(runs)
    }

    /// Copies their rows of one of the shard's columns.
    #[inline]
    #[allow(unsafe_code)]
    pub fn copy<T: Copy>(&self, from: &[T], to: &SharedColumn<'_, T>) {
        for &Run { in_batch, in_shard, rows } in self.0 {
            // SAFETY: each row of the batch is in one run, and each run is given to one thread.
            unsafe { to.write(in_batch as usize, &from[in_shard as usize..][..rows as usize]) };
        }
    }
}
