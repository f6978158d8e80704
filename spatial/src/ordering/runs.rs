//! The steps of an order's update. The order is cut into runs of equal room, which threads can take apart.

use trackspace_core::internal::Split;

use super::Entry;

/// The room of a run.
pub const RUN: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    /// Its entries, which fill its room from the front.
    pub len: usize,
    /// The arrivals that are merged into it, and where its entries then begin.
    pub arrivals: [usize; 2],
    pub merged_start: usize,
}

impl Run {
    fn merged_len(&self) -> usize {
        self.len + self.arrivals[1] - self.arrivals[0]
    }
}

/// Sorts by insertion, and tells `swapped` of each pair that changes places, the one that moves ahead first.
/// Gives the number of those.
#[inline(always)]
pub fn sort_run(entries: &mut [Entry], keys: &[u64], mut swapped: impl FnMut(&Entry, &Entry)) -> usize {
    let mut swaps = 0;
    for index in 1..entries.len() {
        // Entries never change groups, so rising ranks are in order.
        if entries[index - 1].rank < entries[index].rank {
            continue;
        }
        let (entry, mut slot) = (entries[index], index);
        while slot > 0 && entry.precedes(&entries[slot - 1], keys) {
            swapped(&entry, &entries[slot - 1]);
            entries[slot] = entries[slot - 1];
            slot -= 1;
        }
        (entries[slot], swaps) = (entry, swaps + index - slot);
    }
    swaps
}

/// Goes on with the insertion sort across the borders of sorted runs, at a cost in proportion to the swaps.
/// It stops early once they are over `most_swaps`.
pub fn join_runs(
    entries: &mut [Entry],
    runs: &[Run],
    keys: &[u64],
    most_swaps: usize,
    mut swapped: impl FnMut(&Entry, &Entry),
) -> usize {
    let before = |slot: usize| match slot % RUN {
        0 => runs[..slot / RUN].iter().rposition(|run| run.len > 0).map(|run| run * RUN + runs[run].len - 1),
        _ => Some(slot - 1),
    };
    let mut swaps = 0;
    for (start, run) in (0..).step_by(RUN).zip(runs).skip(1) {
        for index in start..start + run.len {
            let (entry, mut slot) = (entries[index], index);
            while let Some(other) = before(slot).filter(|&other| entry.precedes(&entries[other], keys)) {
                swapped(&entry, &entries[other]);
                entries.swap(slot, other);
                (slot, swaps) = (other, swaps + 1);
            }
            if swaps > most_swaps {
                return swaps;
            }
            // The rest of the run comes after an entry that stays.
            if slot == index {
                break;
            }
        }
    }
    swaps
}

/// Gives each run the sorted arrivals that come before the next run's first entry. There must be a run.
pub fn deal_arrivals(entries: &[Entry], runs: &mut [Run], arrivals: &[Entry], keys: &[u64]) {
    let (mut end, mut merged_end) =
        (arrivals.len(), arrivals.len() + runs.iter().map(|run| run.len).sum::<usize>());
    for (index, run) in runs.iter_mut().enumerate().rev() {
        let start = match (index, run.len) {
            (0, _) => 0,
            (_, 0) => end,
            _ => arrivals[..end].partition_point(|arrival| arrival.precedes(&entries[index * RUN], keys)),
        };
        run.arrivals = [start, end];
        run.merged_start = merged_end - run.merged_len();
        (end, merged_end) = (start, run.merged_start);
    }
}

/// Some runs, and the room for them and their arrivals.
pub struct Merging<'a> {
    pub runs: &'a [Run],
    pub merged: &'a mut [Entry],
}

impl Split for Merging<'_> {
    fn rows(&self) -> usize {
        self.runs.len()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        let (low, high) =
            self.merged.split_at_mut(self.runs[middle].merged_start - self.runs[0].merged_start);
        (Self { runs: &self.runs[..middle], merged: low }, Self { runs: &self.runs[middle..], merged: high })
    }
}

impl Merging<'_> {
    /// `entries` begin with those of the first of these runs.
    pub fn merge(self, entries: &[Entry], arrivals: &[Entry], keys: &[u64]) {
        let mut filled = 0;
        let mut append = |more: &[Entry]| {
            self.merged[filled..][..more.len()].copy_from_slice(more);
            filled += more.len();
        };
        for (start, run) in (0..).step_by(RUN).zip(self.runs) {
            let mut rest = &entries[start..][..run.len];
            for arrival in &arrivals[run.arrivals[0]..run.arrivals[1]] {
                let before;
                (before, rest) = rest.split_at(rest.partition_point(|entry| entry.precedes(arrival, keys)));
                append(before);
                append(&[*arrival]);
            }
            append(rest);
        }
    }
}

/// Some runs with their entries. The room of the last may be short.
pub struct RunsMut<'a> {
    pub runs: &'a mut [Run],
    pub entries: &'a mut [Entry],
}

impl Split for RunsMut<'_> {
    fn rows(&self) -> usize {
        self.runs.len()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        let (runs, entries) = (self.runs.split_at_mut(middle), self.entries.split_at_mut(middle * RUN));
        (Self { runs: runs.0, entries: entries.0 }, Self { runs: runs.1, entries: entries.1 })
    }
}
