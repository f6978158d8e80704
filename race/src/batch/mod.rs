//! Many races in one call.

mod events;
mod view;

use trackspace_spatial::internal::{PerThread, Shards, check_length, check_seconds};
use trackspace_spatial::{CallError, Vectors};

use crate::race::Race;
pub use events::{RaceEvent, collect_events};
pub use view::{BatchRaces, HasRace, batch_races};

/// Many [`Race`]s, each with its own track, rules and clock, that are updated in one call at nearly the cost per car of
/// one large race. Each gives the same bits as it does alone.
///
/// To let cars join or leave, give a penalty or roll back, [`edit`](Self::edit) that race.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_race::{EventKind, Race, RaceBatch, RaceRules};
/// # use trackspace_spatial::Tracker;
/// let track = Generator::new(TrackKind::Oval).length(1000.0).build()?;
/// let mut batch = RaceBatch::new();
/// for laps in [1, 2] {
///     let mut rules = RaceRules::default();
///     rules.laps = Some(laps);
///     batch.open(Race::new(Tracker::new(&track, 1), rules)?);
/// }
/// let mut finished = Vec::new();
/// for tick in 0..1500 {
///     let events = batch.update(&[track.place(f64::from(tick), 0.0, 0.0); 2], 1.0 / 60.0)?;
///     finished.extend(events.iter().filter(|found| found.event.kind == EventKind::Finish).map(|found| found.race));
/// }
/// assert_eq!(finished, [0]);
/// assert_eq!(batch.races().laps(1).len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RaceBatch {
    shards: Shards<Race>,
    events: Vec<RaceEvent>,
    /// A shard's positions.
    positions: PerThread<Vec<[f64; 3]>>,
}

impl RaceBatch {
    trackspace_spatial::batch_methods!(Race);

    /// As [`Race::update`], for every race that is not paused, with one position per row of the batch.
    ///
    /// # Errors
    /// If there is not one position per row, or the time step is negative or not finite; then nothing has changed.
    pub fn update<'a>(
        &mut self,
        positions: impl Into<Vectors<'a>>,
        seconds: f64,
    ) -> Result<&[RaceEvent], CallError> {
        self.tick(&positions.into(), seconds).map(|()| self.events())
    }

    /// The events of the last tick.
    pub fn events(&self) -> &[RaceEvent] {
        &self.events
    }

    /// The [`Race::distances`] of every row.
    pub fn distances(&self) -> &[f64] {
        self.shards.results().distance.values()
    }

    /// For every row, its place in its own race from 1; 0 if it has none, or that race keeps no standings.
    pub fn places(&self) -> &[u32] {
        self.shards.results().place.values()
    }

    /// Standings, times, gaps and traffic.
    pub fn races(&self) -> BatchRaces<'_> {
        batch_races(&self.shards)
    }

    fn tick(&mut self, positions: &Vectors<'_>, seconds: f64) -> Result<(), CallError> {
        check_length("positions", self.cars().rows(), positions.len())?;
        check_seconds(seconds)?;
        self.shards.tick(&mut self.positions, |race, rows, buffer| {
            race.update(rows.gather(positions, buffer), seconds).expect("the call has been checked");
        });
        collect_events(self.shards.running(), positions.len(), &mut self.events);
        Ok(())
    }
}
