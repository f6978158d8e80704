//! Version 2, which is version 1 followed by the postcard encoding of [`AdditionsV2`]: flags, penalties and runs.
//! These types may never change.

use serde::{Deserialize, Serialize};
use trackspace_spatial::Tracker;

use crate::data::{Cars, Heat, Offences, Record, Run, Shortcuts};
use crate::state::State;

/// A run is stored as its position in this list.
const RUNS: [Run; 3] = [Run::Ordinary, Run::Void, Run::Extra];

#[derive(Default, Serialize, Deserialize)]
pub struct AdditionsV2 {
    /// The group and the time of each flag that has fallen, in order of group.
    flags: Vec<(u32, f64)>,
    /// Only for the rows that have any.
    cars: Vec<(u32, CarAdditionsV2)>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct CarAdditionsV2 {
    run: u8,
    penalty_seconds: f64,
    speeding: u32,
    has_shortcut: bool,
    gained: f32,
    jumped: f32,
    missed_checkpoints: u32,
    joined_at: f32,
}

impl CarAdditionsV2 {
    /// `None` if all is at its default.
    pub fn of(record: &Record) -> Option<Self> {
        let Offences { seconds, speeding, shortcuts } = record.offences;
        let additions = Self {
            run: RUNS.iter().position(|&run| run == record.run)? as u8,
            penalty_seconds: seconds,
            speeding,
            has_shortcut: shortcuts.any,
            gained: shortcuts.gained,
            jumped: shortcuts.jumped,
            missed_checkpoints: shortcuts.missed_checkpoints,
            joined_at: shortcuts.joined_at,
        };
        (additions != Self::default()).then_some(additions)
    }

    fn apply(self, record: &mut Record) -> Option<()> {
        let Self {
            run,
            penalty_seconds,
            speeding,
            has_shortcut,
            gained,
            jumped,
            missed_checkpoints,
            joined_at,
        } = self;
        let shortcuts = Shortcuts { any: has_shortcut, gained, jumped, missed_checkpoints, joined_at };
        record.run = *RUNS.get(usize::from(run))?;
        record.offences = Offences { seconds: penalty_seconds, shortcuts, speeding };
        Some(())
    }
}

impl AdditionsV2 {
    pub fn of(state: &State) -> Self {
        let of_row = |(row, record)| Some((row, CarAdditionsV2::of(record)?));
        Self {
            flags: state.heats.first().flags.0.iter().map(|flag| (flag.group, flag.time)).collect(),
            cars: (0..).zip(&state.cars.records).filter_map(of_row).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.flags.is_empty() && self.cars.is_empty()
    }

    /// `None` if they cannot be of this race.
    pub fn apply(self, tracker: &Tracker, heat: &mut Heat, cars: &mut Cars) -> Option<()> {
        self.flags.is_sorted_by(|a, b| a.0 < b.0).then_some(())?;
        self.flags.into_iter().for_each(|(group, time)| heat.flags.set(group, time));
        let groups = tracker.groups().iter().zip(tracker.active());
        groups.filter(|&(_, &active)| active).for_each(|(&group, _)| heat.flags.add_car(group));
        self.cars.into_iter().try_for_each(|(row, car)| car.apply(cars.records.get_mut(row as usize)?))
    }
}
