//! A race: it owns the data, calls the stages in order, and answers questions.

mod entries;
mod respawn;
mod results;
mod shard;
mod snapshots;
mod tick;

use std::sync::OnceLock;

use trackspace_spatial::internal::PerThread;
use trackspace_spatial::{CallError, Tracker};

use crate::data::{Heat, Record};
use crate::respawn::Hazards;
use crate::rules::RaceRules;
use crate::standings::Passes;
use crate::state::State;
use crate::timing::Found;
pub use respawn::Respawn;
pub use results::{Standing, Timing};
pub use snapshots::Snapshot;
pub use tick::RaceStages;

/// Turns each tick's positions, from anyone's physics, into laps, times, standings, traffic and events.
///
/// It owns a [`Tracker`], and cars keep their rows. Each group of cars is a race of its own.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_race::{Race, RaceRules};
/// # use trackspace_spatial::Tracker;
/// let track = Generator::new(TrackKind::Oval).length(1000.0).build()?;
/// let mut rules = RaceRules::default();
/// rules.laps = Some(2);
/// let mut race = Race::new(Tracker::new(&track, 2), rules)?;
/// for tick in 0..3000 {
///     let time = f64::from(tick) / 60.0;
///     race.update(&[track.place(45.0 * time, 0.5, 0.0), track.place(50.0 * time - 8.0, -0.5, 0.0)], 1.0 / 60.0)?;
/// }
/// assert_eq!(race.places(), [2, 1]);
/// assert!((race.laps(1)[0].seconds - 20.0).abs() < 1e-4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Race {
    pub(crate) state: State,
    /// Between ticks it holds only the last one's events.
    found: Found,
    /// The rest is working memory.
    found_by_threads: PerThread<Found>,
    passes: Passes,
    sorted_rows: Vec<usize>,
    seconds: Vec<f64>,
    hazards: OnceLock<Hazards>,
}

impl Race {
    /// A race for the cars that the tracker has, if any, each of the default size. Its clock is at 0.
    ///
    /// # Errors
    /// If a rule is out of range, or does not fit the track.
    pub fn new(tracker: Tracker, rules: RaceRules) -> Result<Self, CallError> {
        let heat = Heat::new(tracker.track(), rules)?;
        Ok(Self::from_state(State::new(tracker, heat)))
    }

    fn from_state(state: State) -> Self {
        Self {
            state,
            found: Found::default(),
            found_by_threads: PerThread::default(),
            passes: Passes::default(),
            sorted_rows: Vec::new(),
            seconds: Vec::new(),
            hazards: OnceLock::new(),
        }
    }

    /// `None` if the row has no car.
    pub(crate) fn record(&self, row: usize) -> Option<&Record> {
        self.state.cars.records.get(row).filter(|_| self.state.tracker.active()[row])
    }
}
