//! All that a race keeps of each car, by row.

use trackspace_core::internal::{Split, make_room};

use super::latest::{Latest, LatestColumns, LatestMut};
use super::record::Record;
use crate::event::Lap;
use crate::rules::{CarSize, RaceRules};
use crate::scoring::Tally;

#[derive(Clone, Debug, Default)]
pub struct Cars {
    pub latest: LatestColumns,
    pub records: Vec<Record>,
    pub laps: Vec<Vec<Lap>>,
    /// Empty unless the rules score precision.
    pub tallies: Vec<Tally>,
}

impl Cars {
    /// New rows are vacant.
    pub fn resize(&mut self, rows: usize, rules: &RaceRules) {
        self.latest.resize(rows);
        make_room(&mut self.records, rows);
        make_room(&mut self.laps, rows);
        self.records.resize(rows, Record::default());
        self.laps.resize_with(rows, || Vec::with_capacity(rules.laps.unwrap_or(4).min(8) as usize));
        if rules.scoring.is_some() {
            self.tallies.resize(rows, Tally::default());
        }
    }

    /// Makes a row that of a car which waits for its first position.
    pub fn clear(&mut self, row: usize, size: CarSize, rules: &RaceRules) {
        self.latest.view().set(row, Latest { allowance: rules.limits.allowance(size), ..Latest::default() });
        self.records[row] = Record { size, ..Record::default() };
        self.laps[row].clear();
        self.clear_score(row);
    }

    pub fn clear_score(&mut self, row: usize) {
        self.tallies.get_mut(row).into_iter().for_each(|tally| *tally = Tally::default());
    }

    /// Copies one car from another race, whose rules score precision if these do.
    pub fn copy_row(&mut self, row: usize, source: &Self, source_row: usize) {
        self.latest.view().copy_row(row, &source.latest, source_row);
        self.records[row] = source.records[source_row];
        self.laps[row].clear();
        self.laps[row].reserve_exact(source.laps[source_row].capacity());
        self.laps[row].extend_from_slice(&source.laps[source_row]);
        if let Some(tally) = self.tallies.get_mut(row) {
            *tally = source.tallies[source_row];
        }
    }

    /// Like `clone_from`, but it reuses the memory of every part.
    pub fn copy_from(&mut self, source: &Self) {
        self.latest.clone_from(&source.latest);
        self.records.clone_from(&source.records);
        self.laps.clone_from(&source.laps);
        self.tallies.clone_from(&source.tallies);
    }

    /// The time of a car's quickest whole, clean lap.
    pub fn best_lap(&self, row: usize) -> Option<f64> {
        self.laps[row].iter().filter(|lap| lap.clean && !lap.partial).map(|lap| lap.seconds).reduce(f64::min)
    }

    #[inline]
    pub fn view(&mut self) -> CarsMut<'_> {
        let Self { latest, records, laps, tallies } = self;
        CarsMut { first: 0, latest: latest.view(), records, laps, tallies }
    }
}

/// The cars of a range of rows. Only `latest` has padding.
pub struct CarsMut<'a> {
    /// The row at index 0.
    pub first: usize,
    pub latest: LatestMut<'a>,
    pub records: &'a mut [Record],
    pub laps: &'a mut [Vec<Lap>],
    pub tallies: &'a mut [Tally],
}

impl Split for CarsMut<'_> {
    fn rows(&self) -> usize {
        self.latest.rows()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        fn split<T>(items: &mut [T], middle: usize) -> (&mut [T], &mut [T]) {
            items.split_at_mut(middle.min(items.len()))
        }
        let (latest, records) = (self.latest.split_at(middle), split(self.records, middle));
        let (laps, tallies) = (split(self.laps, middle), split(self.tallies, middle));
        (
            Self {
                first: self.first,
                latest: latest.0,
                records: records.0,
                laps: laps.0,
                tallies: tallies.0,
            },
            Self {
                first: self.first + middle,
                latest: latest.1,
                records: records.1,
                laps: laps.1,
                tallies: tallies.1,
            },
        )
    }
}
