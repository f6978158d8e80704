//! Saving and restoring a race. docs/formats.md describes the bytes.
//!
//! Version 1 is the postcard encoding of the types below and of those that they hold. To change any of them,
//! keep a copy for version 1, add a version, and convert when reading.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trackspace_core::internal::{Digest, Envelope, EnvelopeError, TrackModel, decode, encode};
use trackspace_spatial::internal::{SavedCar, SavedCars};

use crate::gaps::Sample;
use crate::scoring::Tally;
use crate::state::State;
use crate::timing::{CarState, Record, SavedLive, Trip};
use crate::{Lap, Race};

const ENVELOPE: Envelope = Envelope { magic: b"\x89TSRACE\n", newest: 1 };

/// Why a snapshot was refused. The race is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are not a whole, intact snapshot.
    #[error("the snapshot is damaged, or is not a snapshot")]
    Damaged,
    /// It was written by a later release.
    #[error("the snapshot has version {0}, newer than this release reads; upgrade trackspace")]
    Newer(u32),
    /// It was taken on another track.
    #[error("the snapshot is from another track")]
    OtherTrack,
    /// It was taken with other laps, sectors, checkpoints, track limits or kind of scoring.
    #[error("the snapshot is from a race with other laps, sectors, checkpoints, track limits or scoring")]
    OtherRules,
    /// It was taken in a simulation with other cars, groups, seed, ghosts or obstacles.
    #[error("the snapshot is from a simulation with other cars, groups, seed, ghosts or obstacles")]
    OtherSimulation,
}

/// A copy of all that changes in a race, the tracker's history included, for rolling back.
#[derive(Clone, Debug)]
pub struct Snapshot {
    state: State,
    rules: u64,
    /// Whether it has standings and traffic.
    orders: [bool; 2],
}

#[derive(Serialize, Deserialize)]
struct RaceV1 {
    track: u64,
    rules: u64,
    time: f64,
    exits: u64,
    cars: Vec<CarV1>,
    past: Vec<(f64, Vec<Sample>)>,
}

#[derive(Serialize, Deserialize)]
struct CarV1 {
    tracker: SavedCar,
    live: SavedLive,
    record: Record,
    laps: Vec<Lap>,
    tally: Option<Tally>,
}

fn saved_car(state: &State, row: usize) -> CarV1 {
    CarV1 {
        tracker: state.tracker.save_row(row),
        live: state.live.save(row),
        record: state.records[row],
        laps: state.laps[row].clone(),
        tally: state.scorer.as_ref().map(|scorer| scorer.tallies[row]),
    }
}

impl Race {
    /// A copy of the race's state.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            state: self.state.clone(),
            rules: self.rules.digest(),
            orders: [self.rules.standings, self.rules.traffic],
        }
    }

    /// As [`Self::snapshot`], into the memory of an earlier one: cheap enough for every tick.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        if self.check(snapshot.state.tracker.track().model().digest(), snapshot.rules).is_ok() {
            snapshot.state.copy_from(&self.state);
            snapshot.orders = [self.rules.standings, self.rules.traffic];
        } else {
            *snapshot = self.snapshot();
        }
    }

    /// Goes back to a snapshot. The same positions then give the same results and events again.
    ///
    /// # Errors
    /// If it is from another track or other rules.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.check(snapshot.state.tracker.track().model().digest(), snapshot.rules)?;
        self.state.copy_from(&snapshot.state);
        if snapshot.orders != [self.rules.standings, self.rules.traffic] {
            self.state.rebuild(&self.rules);
        }

        self.log.events.clear();
        Ok(())
    }

    /// The race's state as bytes, which every later release can restore, in any process.
    pub fn to_bytes(&self) -> Vec<u8> {
        let state = &self.state;
        let stored = RaceV1 {
            track: self.tracker().track().model().digest(),
            rules: self.rules.digest(),
            time: state.time,
            exits: state.exits,
            cars: (0..state.records.len()).map(|row| saved_car(state, row)).collect(),
            past: state.past.frames.iter().map(|(time, samples)| (*time, samples.to_vec())).collect(),
        };
        ENVELOPE.seal(1, &stored)
    }

    /// Takes the state that [`Self::to_bytes`] gave, in a race on the same track with the same rules.
    ///
    /// # Errors
    /// If the bytes are damaged or too new, or from another track or other rules.
    pub fn restore_bytes(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        let stored: RaceV1 =
            ENVELOPE.open(bytes).and_then(|(_, payload)| decode(payload)).map_err(snapshot_error)?;
        self.check(stored.track, stored.rules)?;
        self.state = self.state_from(stored).ok_or(SnapshotError::Damaged)?;
        self.log.events.clear();
        Ok(())
    }

    /// A hash of the clock and of every car's state, in order of key. It is the same on every processor, SIMD
    /// level and thread count, and however the cars are arranged in rows.
    pub fn digest(&self) -> u64 {
        let (mut digest, mut bytes) = (Digest::default(), Vec::new());
        digest.add(self.time().to_bits());
        for row in self.tracker().rows_by_key() {
            bytes.clear();
            bytes = encode(&saved_car(&self.state, row), bytes);
            digest.add_bytes(&bytes);
        }
        digest.value()
    }

    fn check(&self, track: u64, rules: u64) -> Result<(), SnapshotError> {
        match (track == self.tracker().track().model().digest(), rules == self.rules.digest()) {
            (false, _) => Err(SnapshotError::OtherTrack),
            (_, false) => Err(SnapshotError::OtherRules),
            _ => Ok(()),
        }
    }

    /// `None` if the contents cannot be those of a race.
    fn state_from(&self, stored: RaceV1) -> Option<State> {
        let tracker = self.tracker().with_saved_rows(stored.cars.iter().map(|car| car.tracker))?;
        let mut state = State::new(tracker, &self.rules).ok()?;
        (state.time, state.exits) = (stored.time, stored.exits);
        state.past.frames =
            stored.past.into_iter().map(|(time, samples)| (time, Arc::new(samples))).collect();
        let is_route = |route: u16| usize::from(route) < self.tracker().track().routes().len();
        for (row, CarV1 { live, record, laps, tally, .. }) in stored.cars.into_iter().enumerate() {
            let sound = is_route(live.2)
                && !matches!(record.trip, Trip::Off(route, s) if !is_route(route) || !s.is_finite())
                && [record.next_mark, record.next_gate].iter().all(|next| next.unsigned_abs() < 1 << 56)
                && (state.tracker.active()[row] || record.state == CarState::Waiting);
            state.live.load(row, live);
            (state.records[row], state.laps[row]) = (sound.then_some(record)?, laps);
            if let Some(scorer) = &mut state.scorer {
                scorer.tallies[row] = tally?;
            }
        }
        state.rebuild(&self.rules);
        (state.time.is_finite() && state.exits < 1 << 56).then_some(state)
    }
}

/// What callers are told of bytes that cannot be opened.
pub fn snapshot_error(error: EnvelopeError) -> SnapshotError {
    match error {
        EnvelopeError::Newer(version) => SnapshotError::Newer(version),
        _ => SnapshotError::Damaged,
    }
}
