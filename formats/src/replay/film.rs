//! The frames of a replay, in bounded memory: when they are too many, every other one is dropped.

use trackspace_drive::Simulation;

use super::scenery::Map;

/// Cars that are filmed: the front of the grid, and an even share of the rest.
const FRONT_CARS: usize = 200;
const MOST_CARS: usize = 400;
/// Ticks between frames, until the race is too long for that.
const INTERVAL: u64 = 6;
const MOST_BYTES: usize = 8_000_000;
/// What a frame costs besides its cars.
const FRAME_BYTES: usize = 32;

#[derive(Clone, Debug)]
pub struct Film {
    pub map: Map,
    pub all_cars: usize,
    pub rows: Vec<usize>,
    pub interval: u64,
    /// Each has its tick, and the bytes of its cars.
    pub frames: Vec<(u64, Vec<u8>)>,
    /// Whether each has been respawned since the last frame.
    jumped: Vec<bool>,
}

/// A car's bytes, which `film.js` reads. All numbers are little-endian.
const CAR_BYTES: usize = 34;
const FLAGS: usize = 33;
const JUMPED: u8 = 1;

impl Film {
    pub fn new(simulation: &Simulation) -> Self {
        // The first race, with its vacant rows.
        let groups = simulation.race().tracker().groups();
        let all_cars = (0..groups.len())
            .rfind(|&row| groups[row] == 0 && simulation.body(row).is_some())
            .map_or(0, |last| last + 1);
        let (front, rest) = (all_cars.min(FRONT_CARS), all_cars.min(MOST_CARS).saturating_sub(FRONT_CARS));
        let rows: Vec<usize> =
            (0..front).chain((0..rest).map(|index| front + index * (all_cars - front) / rest)).collect();
        let (map, jumped) = (Map::new(simulation.course().track()), vec![false; rows.len()]);
        let mut film = Self { map, all_cars, rows, interval: INTERVAL, frames: Vec::new(), jumped };
        film.shoot(simulation);
        film
    }

    pub fn is_thinned(&self) -> bool {
        self.interval > INTERVAL || self.rows.len() < self.all_cars
    }

    pub fn record(&mut self, simulation: &Simulation) {
        self.frames.truncate(self.frames.partition_point(|frame| frame.0 <= simulation.ticks()));
        for index in simulation.respawned().iter().filter_map(|row| self.rows.binary_search(row).ok()) {
            self.jumped[index] = true;
        }
        if self.frames.last().is_none_or(|last| simulation.ticks() >= last.0 + self.interval) {
            self.shoot(simulation);
        }
        if self.frames.len() * (self.rows.len() * CAR_BYTES + FRAME_BYTES) > MOST_BYTES
            && self.frames.len() % 2 == 1
        {
            self.halve();
        }
    }

    /// With a last frame of the simulation as it is.
    pub fn finished(&self, simulation: &Simulation) -> Self {
        let mut film = self.clone();
        film.record(simulation);
        if film.frames.last().is_none_or(|last| last.0 < simulation.ticks()) {
            film.shoot(simulation);
        }
        film
    }

    fn halve(&mut self) {
        for dropped in (1..self.frames.len() - 1).step_by(2) {
            for flags in (FLAGS..self.rows.len() * CAR_BYTES).step_by(CAR_BYTES) {
                self.frames[dropped + 1].1[flags] |= self.frames[dropped].1[flags] & JUMPED;
            }
        }
        self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
        self.interval *= 2;
    }

    fn shoot(&mut self, simulation: &Simulation) {
        let mut bytes = vec![0; self.rows.len() * CAR_BYTES];
        for ((car, &row), jumped) in bytes.chunks_mut(CAR_BYTES).zip(&self.rows).zip(&mut self.jumped) {
            write_car(simulation, row, &self.map, std::mem::take(jumped), car);
        }
        self.frames.push((simulation.ticks(), bytes));
    }
}

fn write_car(simulation: &Simulation, row: usize, map: &Map, jumped: bool, bytes: &mut [u8]) -> Option<()> {
    let (race, body, intent) = (simulation.race(), simulation.body(row)?, simulation.intent(row)?);
    let ([x, y], target, nose) =
        (map.point(body.position), map.point(intent.target), map.direction(body.heading));
    let (velocity, speed) =
        (map.direction(body.velocity), body.velocity.iter().map(|part| part * part).sum::<f64>().sqrt());
    let singles = [x, y, race.distances()[row]].map(|value| (value as f32).to_le_bytes());
    let position = race.places().get(row).copied().unwrap_or(0).to_le_bytes();
    let fixed = [velocity[0], velocity[1], speed, target[0] - x, target[1] - y]
        .map(|value| ((value * 50.0).round() as i16).to_le_bytes());
    let routes = [intent.route, intent.next_route].map(|route| (route as u16).to_le_bytes());
    let heading = ((libm::atan2(nose[1], nose[0]) * 1e4).round() as i16).to_le_bytes();
    let flags =
        [jumped, intent.on_line, body.control.boost && body.boost > 0.1, body.control.grip, body.airborne];
    let small = [
        (body.control.throttle * 100.0) as i8 as u8,
        flags.iter().rfold(0, |bits, &flag| bits << 1 | u8::from(flag)),
    ];
    let all =
        [singles.as_flattened(), &position, fixed.as_flattened(), routes.as_flattened(), &heading, &small];
    bytes.iter_mut().zip(all.into_iter().flatten()).for_each(|(slot, &byte)| *slot = byte);
    Some(())
}
