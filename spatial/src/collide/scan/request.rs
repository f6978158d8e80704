//! What one call of a scanner is given.

use crate::races::ShardAccess;
use crate::{BatchCars, Boxes, Tracker, Vectors};

/// The cars of one tracker, or of all races of a batch.
#[derive(Clone, Copy, Debug)]
pub enum Cars<'a> {
    Tracked(&'a Tracker),
    Batch(BatchCars<'a>),
}

/// One of them.
#[derive(Clone, Copy)]
pub struct TrackedCar<'a> {
    pub tracker: &'a Tracker,
    /// Its row there.
    pub row: usize,
    /// The number of its race in a batch, or else its group.
    pub race: u64,
}

impl TrackedCar<'_> {
    /// The same for just the cars that can see each other.
    #[inline(always)]
    pub fn company(&self) -> u64 {
        self.race << 32 | u64::from(self.tracker.groups()[self.row])
    }
}

impl<'a> Cars<'a> {
    pub fn rows(&self) -> usize {
        match self {
            Self::Tracked(tracker) => tracker.rows(),
            Self::Batch(cars) => cars.rows(),
        }
    }

    /// `None` for a vacant row.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<TrackedCar<'a>> {
        match *self {
            Self::Tracked(tracker) => {
                tracker.active()[row].then(|| TrackedCar { tracker, row, race: tracker.groups()[row].into() })
            }
            Self::Batch(cars) => {
                let (race, (tracker, row)) = (cars.race_of(row)? as u64, cars.runs(row..row + 1).next()?.1?);
                Some(TrackedCar { tracker, row, race })
            }
        }
    }
}

/// The cars to scan from, and the boxes that they can see.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Scan<'a> {
    pub(super) cars: Cars<'a>,
    pub(super) positions: Vectors<'a>,
    pub(super) headings: Vectors<'a>,
    pub(super) boxes: Option<Boxes<'a>>,
    pub(super) obstacles: Option<Boxes<'a>>,
    pub(super) rows: Option<&'a [usize]>,
}

impl<'a> Scan<'a> {
    /// One position and one heading per row of the tracker, which must have been updated with those positions.
    /// Headings may have any length. On a mounted track the positions are [`Vectors::local_to`] its pose, and the
    /// headings stay in the world.
    pub fn new(
        tracker: &'a Tracker,
        positions: impl Into<Vectors<'a>>,
        headings: impl Into<Vectors<'a>>,
    ) -> Self {
        Self::of(Cars::Tracked(tracker), positions.into(), headings.into())
    }

    /// The same for all races of a batch, each on its own track. Rows are then the batch's.
    pub fn in_batch(
        cars: BatchCars<'a>,
        positions: impl Into<Vectors<'a>>,
        headings: impl Into<Vectors<'a>>,
    ) -> Self {
        Self::of(Cars::Batch(cars), positions.into(), headings.into())
    }

    fn of(cars: Cars<'a>, positions: Vectors<'a>, headings: Vectors<'a>) -> Self {
        Self { cars, positions, headings, boxes: None, obstacles: None, rows: None }
    }

    /// One box per row. A car sees those of its own race and group, apart from its own.
    pub fn boxes(self, boxes: Boxes<'a>) -> Self {
        Self { boxes: Some(boxes), ..self }
    }

    /// Any number of further boxes, which the cars of every group see. A batch has none: give an obstacle a row in its race.
    pub fn obstacles(self, obstacles: Boxes<'a>) -> Self {
        Self { obstacles: Some(obstacles), ..self }
    }

    /// Scans only from these rows. The results are then in the order of this list.
    pub fn rows(self, rows: &'a [usize]) -> Self {
        Self { rows: Some(rows), ..self }
    }
}
