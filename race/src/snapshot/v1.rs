//! Version 1, which is the postcard encoding of [`RaceV1`]. These types may never change.

use serde::{Deserialize, Serialize};
use trackspace_core::internal::TrackModel;
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{SavedCar, SavedCars};

use crate::data::{CarState, Cars, Heat, Heats, Latest, Past, Record, Sample, Trip};
use crate::event::Lap;
use crate::rules::{CarSize, MOST_GAP_SAMPLES};
use crate::scoring::{Coverage, Cursor, LastSample, Tally};
use crate::state::State;

/// Declares the stored form of a live struct, with conversions both ways. A field that the live struct gains later is
/// not stored, and is read as its default.
macro_rules! stored_structs {
    ($($stored:ident for $live:ident { $($field:ident: $item:ty,)+ })+) => {$(
        #[derive(Serialize, Deserialize)]
        struct $stored {
            $($field: $item,)+
        }

        impl From<$live> for $stored {
            fn from(live: $live) -> Self {
                Self { $($field: live.$field.into(),)+ }
            }
        }

        impl From<$stored> for $live {
            #[allow(clippy::needless_update)]
            fn from(stored: $stored) -> Self {
                Self { $($field: stored.$field.into(),)+ ..Default::default() }
            }
        }
    )+};
}

/// The same for an enum, whose variants are stored by their position in this list.
macro_rules! stored_enums {
    ($($stored:ident for $live:ident { $($variant:ident $(($($field:ident: $item:ty),+))?,)+ })+) => {$(
        #[derive(Serialize, Deserialize)]
        enum $stored {
            $($variant $(($($item),+))?,)+
        }

        impl From<$live> for $stored {
            fn from(live: $live) -> Self {
                match live { $($live::$variant $(($($field),+))? => Self::$variant $(($($field),+))?,)+ }
            }
        }

        impl From<$stored> for $live {
            fn from(stored: $stored) -> Self {
                match stored { $($stored::$variant $(($($field),+))? => Self::$variant $(($($field),+))?,)+ }
            }
        }
    )+};
}

#[derive(Serialize, Deserialize)]
pub struct RaceV1 {
    /// Digests.
    pub track: u64,
    pub rules: u64,
    time: f64,
    exit_number: u64,
    cars: Vec<CarV1>,
    past: Vec<(f64, Vec<SampleV1>)>,
}

#[derive(Serialize, Deserialize)]
pub struct CarV1 {
    tracker: SavedCar,
    latest: LatestV1,
    record: RecordV1,
    laps: Vec<LapV1>,
    tally: Option<TallyV1>,
}

#[derive(Serialize, Deserialize)]
struct LapV1 {
    number: u32,
    seconds: f64,
    clean: bool,
    partial: bool,
}

/// The progress, the offset and the step of a [`LastSample`].
#[derive(Serialize, Deserialize)]
struct LastSampleV1(Option<(f64, f64, Option<[f64; 3]>)>);

impl From<Option<LastSample>> for LastSampleV1 {
    fn from(last: Option<LastSample>) -> Self {
        Self(last.map(|last| (last.progress, last.offset, last.step)))
    }
}

impl From<LastSampleV1> for Option<LastSample> {
    fn from(stored: LastSampleV1) -> Self {
        stored.0.map(|(progress, offset, step)| LastSample { progress, offset, step })
    }
}

stored_enums! {
    CarStateV1 for CarState { Waiting, Running, Finished, Retired, Disqualified, }
    TripV1 for Trip { None, Off(route: u16, s: f64), Returning(since: f64), }
}

stored_structs! {
    LatestV1 for Latest {
        distance: f64, unearned: f64, wide_until: f64, time: f64, x: f64, y: f64, z: f64,
        v: f32, to_edge: f32, height: f32, gain: f32, speed: f32, metres_per_s: f32, allowance: f32,
        route: u16,
    }
    RecordV1 for Record {
        state: CarStateV1, size: CarSizeV1, joined: f64, last_seen: Option<f64>,
        next_line: i64, next_checkpoint: i64, lap_start: f64, sector_start: f64, lap_spoilt: bool, lap_partial: bool,
        trip: TripV1, gain_off_track: f64, reversed: f64, wrong_way: bool, jumped: f64, forfeited: f64,
        finish_time: f64, precision_penalty: f64, scored: bool, exit_number: u64,
    }
    CarSizeV1 for CarSize { length: f32, width: f32, }
    TallyV1 for Tally { coverage: CoverageV1, cursor: CursorV1, disqualified: bool, }
    CoverageV1 for Coverage {
        last: LastSampleV1, covered: [f64; 2], points: f64, area: f64, before_skip: Option<[f64; 3]>, skipped_to: f64,
    }
    CursorV1 for Cursor { point: u32, samples: u64, sum: f64, last_award: f64, points: f64, }
    SampleV1 for Sample { distance: f64, rate: f32, age: f32, }
}

impl CarV1 {
    pub fn of(State { tracker, cars, .. }: &State, row: usize) -> Self {
        let lap = |&Lap { number, seconds, clean, partial }: &Lap| LapV1 { number, seconds, clean, partial };
        Self {
            tracker: tracker.save_row(row),
            latest: cars.latest.get(row).into(),
            record: cars.records[row].into(),
            laps: cars.laps[row].iter().map(lap).collect(),
            tally: cars.tallies.get(row).map(|&tally| tally.into()),
        }
    }

    /// `None` if it lacks the score that the rules need.
    fn load(self, cars: &mut Cars, row: usize) -> Option<()> {
        let (latest, mut record) = (Latest::from(self.latest), Record::from(self.record));
        // This is not stored. A position cannot be both in the middle of the road and at its edge.
        record.has_position = matches!(record.state, CarState::Running | CarState::Finished)
            || [latest.x, latest.y, latest.z, latest.v.into(), latest.to_edge.into()] != [0.0; 5];
        cars.latest.view().set(row, latest);
        cars.records[row] = record;
        let lap = |LapV1 { number, seconds, clean, partial }| Lap { number, seconds, clean, partial };
        cars.laps[row].extend(self.laps.into_iter().map(lap));
        if let Some(tally) = cars.tallies.get_mut(row) {
            *tally = self.tally?.into();
        }
        Some(())
    }
}

impl RaceV1 {
    pub fn of(state: &State) -> Self {
        let (heat, rows) = (state.heats.first(), state.tracker.rows());
        // Rows that came after a frame have no sample in it.
        let frame = |(time, samples): (f64, &[Sample])| {
            let samples = &samples[..samples.len().min(rows)];
            let count = samples.iter().rposition(|sample| sample.age.is_finite()).map_or(0, |last| last + 1);
            (time, samples[..count].iter().map(|&sample| sample.into()).collect())
        };
        Self {
            track: state.tracker.track().model().digest(),
            rules: heat.rules.digest(),
            time: heat.time,
            exit_number: heat.exit_number,
            cars: (0..rows).map(|row| CarV1::of(state, row)).collect(),
            past: heat.past.frames().map(frame).collect(),
        }
    }

    /// With the track, the engine and the rules of `own`. `None` if the cars cannot be of such a race.
    pub fn into_parts(self, own: &State) -> Option<(Tracker, Heats, Cars)> {
        let tracker = own.tracker.with_saved_rows(self.cars.iter().map(|car| car.tracker))?;
        let mut heat = Heat::new(tracker.track(), own.heats.first().rules.clone()).ok()?;
        (heat.time, heat.exit_number) = (self.time, self.exit_number);
        (self.past.len() <= MOST_GAP_SAMPLES).then_some(())?;
        let frames =
            self.past.into_iter().map(|(time, samples)| (time, samples.into_iter().map(Sample::from)));
        heat.past = Past::from_frames(frames, tracker.rows());
        let mut cars = Cars::default();
        cars.resize(tracker.rows(), &heat.rules);
        self.cars.into_iter().enumerate().try_for_each(|(row, car)| car.load(&mut cars, row))?;
        Some((tracker, Heats::one(heat), cars))
    }
}
