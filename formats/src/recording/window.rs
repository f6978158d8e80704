//! The rows that have been read but not handed on, so that later rows can still show them to be wrong.

use std::collections::VecDeque;

use super::repairs::{Repair, Repairs};
use super::sample::Sample;

/// Rows are numbered from 1, so that 0 is before them all.
pub type Row = u64;

#[derive(Default)]
pub struct Window {
    /// Each with the row before it of the same car.
    rows: VecDeque<(Sample, Row)>,
    handed_on: u64,
    pub repairs: Repairs,
}

impl Window {
    pub fn push(&mut self, sample: Sample, previous: Row) -> Row {
        self.rows.push_back((sample, previous));
        self.handed_on + self.rows.len() as u64
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn oldest(&self) -> Option<(Row, &Sample)> {
        self.rows.front().map(|(sample, _)| (self.handed_on + 1, sample))
    }

    pub fn pop(&mut self) -> Option<Sample> {
        let (sample, _) = self.rows.pop_front()?;
        self.handed_on += 1;
        Some(sample)
    }

    fn get(&mut self, row: Row) -> Option<&mut (Sample, Row)> {
        self.rows.get_mut(row.checked_sub(self.handed_on + 1)? as usize)
    }

    /// Takes the positions from one car's rows between `first` and `last`, as far as they are still here.
    pub fn skip(&mut self, first: Row, mut last: Row, repair: Repair) {
        while let Some((sample, previous)) = self.get(last).filter(|_| last >= first) {
            let (had_position, line) = (!sample.position[0].is_nan(), sample.line);
            (sample.position, last) = ([f64::NAN; 3], *previous);
            if had_position {
                self.repairs.add(repair, line);
            }
        }
    }

    /// Takes the position from a row that is out of order, and gives it a time that is in order.
    pub fn skip_mistimed(&mut self, row: Row, time: f64) {
        if let Some((sample, _)) = self.get(row) {
            (sample.position, sample.time) = ([f64::NAN; 3], Some(time));
            let line = sample.line;
            self.repairs.add(Repair::Wobble, line);
        }
    }
}
