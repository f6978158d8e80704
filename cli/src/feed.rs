//! Feeds a log through the tracker, a tick at a time, in constant memory.

use trackspace::formats::{LogReader, Sample};
use trackspace::race::LogCheck;
use trackspace::{Car, Fix, Hint, Locator, Tracker, Vectors};

use crate::failure::{Failure, Outcome};
use crate::logs::as_input;

/// Independent points that are looked up together.
const BATCH: usize = 16_384;

/// What is known of a car between its rows.
#[derive(Clone, Copy, Default)]
struct Seen {
    time: Option<f64>,
    /// The batch that its last row is in, from 1.
    batch: u64,
}

pub struct Feed<'a> {
    pub log: LogReader<'a>,
    pub check: LogCheck,
    pub tracker: Tracker,
    locator: Locator,
    flat: bool,
    /// Whether the rows are cars' histories rather than independent points.
    pub has_history: bool,
    seen: Vec<Seen>,
    /// The rows that are resolved together: a tick ends where a car comes again.
    batch: Vec<Sample>,
    batches: u64,
    rows: Vec<usize>,
    positions: Vec<[f64; 3]>,
    seconds: Vec<f64>,
    pub first_backward_line: Option<u64>,
}

impl<'a> Feed<'a> {
    pub fn new(log: LogReader<'a>, tracker: Tracker, flat: bool) -> Self {
        Self {
            has_history: log.has_history(),
            flat,
            log,
            check: LogCheck::new(tracker.track()),
            locator: Locator::new(tracker.track())
                .with_engine(tracker.engine().clone())
                .with_band(tracker.rules().band),
            tracker,
            seen: Vec::new(),
            batch: Vec::new(),
            batches: 1,
            rows: Vec::new(),
            positions: Vec::new(),
            seconds: Vec::new(),
            first_backward_line: None,
        }
    }

    /// Calls `visit` for each row in order. The rows before a bad one are visited before the error is returned.
    pub fn for_each(&mut self, mut visit: impl FnMut(&LogReader<'a>, &Sample, &Fix) -> Outcome) -> Outcome {
        loop {
            let sample = match self.log.next() {
                Some(Ok(sample)) => sample,
                end => {
                    return self
                        .resolve_batch(&mut visit)
                        .and(end.transpose().map(drop).map_err(Failure::from));
                }
            };
            while self.seen.len() <= sample.car {
                self.tracker.add(Car::new(self.seen.len() as u64))?;
                self.seen.push(Seen::default());
            }
            let is_full = if self.has_history {
                self.seen[sample.car].batch == self.batches
            } else {
                self.batch.len() == BATCH
            };
            if is_full {
                self.resolve_batch(&mut visit)?;
            }
            self.seen[sample.car].batch = self.batches;
            self.batch.push(sample);
        }
    }

    fn resolve_batch(&mut self, visit: &mut impl FnMut(&LogReader<'a>, &Sample, &Fix) -> Outcome) -> Outcome {
        let (count, has_history) = (self.batch.len(), self.has_history);
        self.rows.resize(count, 0);
        self.positions.resize(count, [0.0; 3]);
        self.seconds.resize(count, 0.0);
        // A tick that has every car goes in by row, which is the tracker's wide path.
        let by_row = has_history && count == self.seen.len();
        for (index, sample) in self.batch.iter().enumerate() {
            let slot = if by_row { sample.car } else { index };
            let last = std::mem::replace(&mut self.seen[sample.car].time, sample.time);
            let elapsed = sample.time.zip(last).map_or(0.0, |(now, last)| now - last);
            if elapsed < 0.0 {
                self.first_backward_line.get_or_insert(sample.line);
            }
            if sample.reset {
                self.tracker.reset(sample.car, Hint::none())?;
            }
            self.positions[slot] = as_input(sample.position, self.flat, self.tracker.track().axes());
            (self.rows[slot], self.seconds[slot]) = (sample.car, elapsed.clamp(0.0, f64::MAX));
        }
        let dimensions = if self.flat { 2 } else { 3 };
        let positions = Vectors::strided(self.positions.as_flattened(), dimensions, 3)?;
        let fixes = match has_history {
            true => self.tracker.update_rows(&self.rows, positions, &self.seconds)?,
            false => self.locator.locate(positions),
        };
        for (index, sample) in self.batch.iter().enumerate() {
            if let Some(fix) = fixes.get(if has_history { sample.car } else { index }) {
                let position = &self.positions[if by_row { sample.car } else { index }];
                self.check.add(sample.car, sample.time, Vectors::strided(position, dimensions, 3)?, &fix);
                visit(&self.log, sample, &fix)?;
            }
        }
        self.batch.clear();
        self.batches += 1;
        Ok(())
    }
}
