//! Clocks that roll over or wobble. A log that is really out of order is left as it is, for its user to refuse.

use super::window::{Row, Window};

/// The seconds after which a clock starts again, and the longest step across that moment: minutes and seconds
/// without the hour, the time of day, and the GPS time of week.
const PERIODS: [(f64, f64); 3] = [(3600.0, 10.0), (86_400.0, 3600.0), (604_800.0, 3600.0)];
/// Seconds by which a clock may be set back. A single row may be out by more.
const LONGEST_WOBBLE: f64 = 2.0;
/// A car must have this many rows for each one that is skipped.
const ROWS_PER_WOBBLE: usize = 10;
const MOST_UNDECIDED: usize = 1000;

/// Counts on where a log's clock starts again.
#[derive(Default)]
pub struct Rollover {
    /// Known once one car's clock has rolled over. A time that falls from one car to the next proves nothing.
    period: Option<f64>,
    latest: f64,
}

impl Rollover {
    /// The time on a clock that does not start again, and whether this row is the first to show that it does.
    pub fn unwrap(&mut self, time: f64, car: &CarClock) -> (f64, bool) {
        let last = car.last.map(|(_, time)| time);
        let is_first = self.period.is_none() && last.is_some_and(|last| time < last && time >= 0.0) && {
            let fits = |&(period, step): &(f64, f64)| {
                last.is_some_and(|last| last <= period && time + period - last <= step)
            };
            self.period = PERIODS.into_iter().find(fits).map(|(period, _)| period);
            self.period.is_some()
        };
        let near = last.unwrap_or(self.latest);
        self.latest = self.period.map_or(time, |period| time + period * ((near - time) / period).round());
        (self.latest, is_first)
    }
}

/// One car's times.
#[derive(Default)]
pub struct CarClock {
    /// The last row that was in order, and the time of the one before it.
    last: Option<(Row, f64)>,
    before_last: Option<f64>,
    /// The rows since `last`, which are all before it in time, and the time of the first of them.
    behind: usize,
    first_behind: f64,
    /// Rows that are skipped once the car has enough good ones, each with the time that it then gets.
    undecided: Vec<(Row, f64)>,
    rows: usize,
    skipped: usize,
    is_out_of_order: bool,
}

impl CarClock {
    /// Takes in the car's next row, and gives whether it is in order.
    pub fn add(&mut self, row: Row, time: f64, window: &mut Window) -> bool {
        self.rows += 1;
        let Some((last_row, last)) = self.last.filter(|&(_, last)| time < last) else {
            self.before_last = self.last.replace((row, time)).map(|(_, time)| time);
            self.behind = 0;
            self.decide(window);
            return true;
        };
        self.behind += 1;
        if self.behind == 1 {
            self.first_behind = time;
        }
        let stays_behind = self.behind > 1 && last - time > LONGEST_WOBBLE;
        let carries_on = self.before_last.is_none_or(|before| (before..=time).contains(&self.first_behind));
        if stays_behind && self.behind == 2 && carries_on && self.first_behind <= time {
            // It was the last row that was out, by being ahead.
            self.undecided.pop();
            self.undecided.push((last_row, self.first_behind));
            (self.last, self.before_last, self.behind) = (Some((row, time)), Some(self.first_behind), 0);
        } else {
            self.undecided.push((row, last));
            self.is_out_of_order |= stays_behind || self.undecided.len() > MOST_UNDECIDED;
        }
        if self.is_out_of_order {
            self.undecided.clear();
        }
        false
    }

    /// Skips the rows that were out of order, if they are few.
    pub fn decide(&mut self, window: &mut Window) {
        if !self.undecided.is_empty() && ROWS_PER_WOBBLE * (self.skipped + self.undecided.len()) <= self.rows
        {
            self.skipped += self.undecided.len();
            self.undecided.drain(..).for_each(|(row, time)| window.skip_mistimed(row, time));
        }
    }

    /// The first row that may still be changed.
    pub fn first_open_row(&self) -> Row {
        let last = self.last.filter(|_| !self.is_out_of_order).map_or(Row::MAX, |(row, _)| row);
        self.undecided.first().map_or(last, |&(row, _)| row.min(last))
    }
}
