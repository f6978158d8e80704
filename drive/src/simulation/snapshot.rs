//! Saving and restoring a simulation. docs/formats.md describes the bytes.
//!
//! Version 1 is the postcard encoding of the types below and of those that they hold. To change any of them,
//! keep a copy for version 1, add a version, and convert when reading.

use serde::{Deserialize, Serialize};
use trackspace_core::internal::{Digest, Envelope, decode};
use trackspace_race::internal::snapshot_error;
use trackspace_race::{CarState, SnapshotError};

use super::bumps::Bump;
use super::marshal::Record;
use super::{Simulation, Totals};
use crate::Control;
use crate::bots::Itinerary;

const ENVELOPE: Envelope = Envelope { magic: b"\x89TSBOTS\n", newest: 1 };

#[derive(Serialize, Deserialize)]
struct SimulationV1 {
    setup: u64,
    race: Vec<u8>,
    state: StateV1,
}

#[derive(Serialize, Deserialize)]
struct StateV1 {
    ticks: u64,
    totals: [u64; 4],
    cars: Vec<CarV1>,
    itineraries: Vec<Itinerary>,
    bumps: Vec<Bump>,
    lost: Vec<(usize, bool)>,
    controls: Vec<(usize, [f32; 2], [bool; 2])>,
}

#[derive(Serialize, Deserialize)]
struct CarV1 {
    position: [f64; 3],
    numbers: [f32; 14],
    route: u16,
    record: Record,
}

/// The columns of [`CarV1::numbers`], borrowed either way.
macro_rules! numbers {
    ($cars:expr, $mind:expr, $($borrow:tt)+) => {[
        $($borrow)+ $cars.velocity_east, $($borrow)+ $cars.velocity_across, $($borrow)+ $cars.velocity_up,
        $($borrow)+ $cars.nose_east, $($borrow)+ $cars.nose_across, $($borrow)+ $cars.nose_up,
        $($borrow)+ $cars.yaw, $($borrow)+ $cars.boost, $($borrow)+ $cars.flown,
        $($borrow)+ $mind.in_lane, $($borrow)+ $mind.lane, $($borrow)+ $mind.cap,
        $($borrow)+ $mind.stalled, $($borrow)+ $mind.waited,
    ]};
}

impl Simulation {
    /// The whole state as bytes, which every later release can restore, in any process. To go back within
    /// one process, a clone is quicker.
    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE
            .seal(1, &SimulationV1 { setup: self.setup(), race: self.race.to_bytes(), state: self.saved() })
    }

    /// Takes the state that [`Self::to_bytes`] gave, in a simulation with the same track, cars, seed, obstacles
    /// and rules. With the same release and vehicle, it then goes on exactly as that one did.
    ///
    /// # Errors
    /// If the bytes are damaged or too new, or from another track or set-up. Then nothing has changed.
    pub fn restore_bytes(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        let SimulationV1 { setup, race: race_bytes, state } =
            ENVELOPE.open(bytes).and_then(|(_, payload)| decode(payload)).map_err(snapshot_error)?;
        let mut race = self.race.clone();
        race.restore_bytes(&race_bytes)?;
        if setup != self.setup() {
            return Err(SnapshotError::OtherSimulation);
        }
        let (old, new) = (self.race.tracker(), race.tracker());
        if (old.keys(), old.groups(), old.active()) != (new.keys(), new.groups(), new.active())
            || !self.is_sound(&state)
        {
            return Err(SnapshotError::Damaged);
        }
        self.race = race;
        self.alone.clear();
        for (row, CarV1 { position, numbers, route, record }) in state.cars.into_iter().enumerate() {
            self.crew.reset(row, row as u64);
            let (cars, mind) = (&mut self.cars, &mut self.crew.mind);
            [&mut cars.east, &mut cars.across, &mut cars.up]
                .into_iter()
                .zip(position)
                .for_each(|(column, value)| column.padded_mut()[row] = value);
            numbers!(cars, mind, &mut)
                .into_iter()
                .zip(numbers)
                .for_each(|(column, value)| column.padded_mut()[row] = value);
            (mind.route.padded_mut()[row], self.marshal[row]) = (route, record);
            self.crew.set_alone(self.race.tracker(), row, false);
            self.alone.extend(record.is_alone().then_some(row));
            self.crew.present[row] =
                self.race.timing(row).is_some_and(|timing| timing.state == CarState::Running);
        }
        let [car_ticks, off_track_ticks, contacts, respawns] = state.totals;
        self.totals = Totals { car_ticks, off_track_ticks, contacts, respawns };
        self.running = self.crew.present.iter().filter(|&&present| present).count();
        (self.crew.ticks, self.crew.itineraries) = (state.ticks, state.itineraries);
        self.bumps.clone_from(&state.bumps);
        self.lost.clone_from(&state.lost);
        self.respawned.clear();
        let control = |(row, [throttle, steer], [boost, grip]): (usize, [f32; 2], [bool; 2])| {
            (row, Control { throttle, steer, boost, grip })
        };
        self.controls = state.controls.into_iter().map(control).collect();
        Ok(())
    }

    /// A hash of the whole state. It is the same on every processor, SIMD level and thread count.
    pub fn digest(&self) -> u64 {
        let mut digest = Digest::default();
        digest.add(self.race.digest());
        digest.add_bytes(&ENVELOPE.seal(1, &self.saved()));
        digest.value()
    }

    /// A hash of the options that give the rows their meaning. Snapshots store it, so it may never change.
    fn setup(&self) -> u64 {
        let (mut digest, options) = (Digest::default(), &self.crew.options);
        let obstacles =
            options.obstacles.iter().flat_map(|obstacle| [obstacle.s.to_bits(), obstacle.offset.to_bits()]);
        let groups = self.race.tracker().groups().iter().map(|&group| u64::from(group));
        [options.seed, options.ghost.into(), self.cars() as u64]
            .into_iter()
            .chain(groups)
            .chain(obstacles)
            .for_each(|word| digest.add(word));
        digest.value()
    }

    fn saved(&self) -> StateV1 {
        let (cars, mind, totals) = (&self.cars, &self.crew.mind, self.totals);
        let car = |row: usize| CarV1 {
            position: [&cars.east, &cars.across, &cars.up].map(|column| column.values()[row]),
            numbers: numbers!(cars, mind, &).map(|column| column.values()[row]),
            route: mind.route.values()[row],
            record: self.marshal[row],
        };
        let control = |&(row, control): &(usize, Control)| {
            (row, [control.throttle, control.steer], [control.boost, control.grip])
        };
        StateV1 {
            ticks: self.crew.ticks,
            totals: [totals.car_ticks, totals.off_track_ticks, totals.contacts, totals.respawns],
            cars: (0..self.cars()).map(car).collect(),
            itineraries: self.crew.itineraries.clone(),
            bumps: self.bumps.clone(),
            lost: self.lost.clone(),
            controls: self.controls.iter().map(control).collect(),
        }
    }

    fn is_sound(&self, state: &StateV1) -> bool {
        let (cars, routes) = (self.cars(), self.course().track().routes().len());
        let is_car = |car: &CarV1| {
            usize::from(car.route) < routes
                && car.position.into_iter().chain(car.numbers.map(f64::from)).all(f64::is_finite)
        };
        state.cars.len() == cars
            && state.cars.iter().all(is_car)
            && state.itineraries.len() == self.crew.itineraries.len()
            && state.itineraries.iter().all(|itinerary| usize::from(itinerary.next) < routes)
            && state.bumps.iter().all(|bump| (bump.rows[0] as usize) < cars)
            && state.lost.iter().all(|&(row, _)| row < cars)
            && state.controls.iter().all(|control| control.0 < cars)
            && state.controls.is_sorted_by(|a, b| a.0 < b.0)
            && state.totals.into_iter().chain([state.ticks]).all(|count| count < 1 << 62)
    }
}
