//! The rows of a log, and the names of its cars.

use std::collections::HashMap;

/// One row of a log.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Seconds; since 1970 for a date. `None` if the log has no times.
    pub time: Option<f64>,
    /// Cars are numbered from 0 in the order in which they first appear. See
    /// [`LogReader::car_name`](crate::LogReader::car_name).
    pub car: usize,
    /// In the track's world. NaN where the log has no value, or one that cannot be right; 0 along the up axis if
    /// it has no heights.
    pub position: [f64; 3],
    /// The row is a respawn.
    pub reset: bool,
    /// The car has retired before this row, which its `reset` says with a 2. The row is then a respawn too.
    pub retired: bool,
    /// The line of the file, from 1.
    pub line: u64,
}

/// The cars of a log by name.
#[derive(Default)]
pub struct Cars {
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    last: usize,
}

impl Cars {
    pub fn number(&mut self, name: &str) -> usize {
        // Logs mostly list their cars in the same order on every tick, which saves the hashing.
        let expected = if self.last + 1 < self.names.len() { self.last + 1 } else { 0 };
        self.last = if self.names.get(expected).is_some_and(|known| known == name) {
            expected
        } else if let Some(&number) = self.numbers.get(name) {
            number
        } else {
            self.numbers.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            self.names.len() - 1
        };
        self.last
    }

    pub fn name(&self, car: usize) -> &str {
        self.names.get(car).map_or("", String::as_str)
    }
}
