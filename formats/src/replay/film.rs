//! The frames of a simulation's replay, in bounded memory: when they are too many, every other one is dropped.

use trackspace_drive::Simulation;
use trackspace_race::CarState;

use super::car::{CAR_BYTES, CarFrame, FLAGS, JUMPED};
use super::field::{Field, MOST_SAMPLES};
use super::page::{Frame, MOST_BYTES, MOST_CARS, TOP_CARS};

/// In a field too large to film: the cars from the front of the grid, and the places kept for those that reach the top.
const FRONT_CARS: usize = 60;
const SPARE_PLACES: usize = 2 * TOP_CARS;
/// Ticks between frames, until the race is too long for that.
const INTERVAL: u64 = 6;

#[derive(Clone, Debug)]
pub struct Film {
    pub all_cars: usize,
    /// The row that each place in a frame is for. The spare ones are last.
    pub rows: Vec<Option<usize>>,
    pub interval: u64,
    /// Each with its tick.
    pub frames: Vec<(u64, Frame)>,
    bytes: usize,
    pub field: Field,
    /// The seconds between the field's samples.
    field_interval: f64,
    /// Whether each place's car has been respawned since the last frame.
    jumped: Vec<bool>,
}

impl Film {
    pub fn new(simulation: &Simulation) -> Self {
        // The first race, with its vacant rows.
        let groups = simulation.race().tracker().groups();
        let all_cars = (0..groups.len())
            .rfind(|&row| groups[row] == 0 && simulation.body(row).is_some())
            .map_or(0, |last| last + 1);
        let mut rows: Vec<_> = (0..all_cars.min(MOST_CARS)).map(Some).collect();
        if all_cars > MOST_CARS {
            let shared = MOST_CARS - FRONT_CARS - SPARE_PLACES;
            for (index, row) in rows[FRONT_CARS..].iter_mut().enumerate() {
                *row = (index < shared).then(|| FRONT_CARS + index * (all_cars - FRONT_CARS) / shared);
            }
        }
        let mut film = Self {
            all_cars,
            jumped: vec![false; rows.len()],
            rows,
            interval: INTERVAL,
            frames: Vec::new(),
            bytes: 0,
            field: Field::new(simulation.course().track(), simulation.course().vehicle().length),
            field_interval: INTERVAL as f64 * simulation.tick(),
        };
        film.shoot(simulation);
        film
    }

    pub fn has_dropped_frames(&self) -> bool {
        self.interval > INTERVAL
    }

    pub fn record(&mut self, simulation: &Simulation) {
        let (ticks, time) = (simulation.ticks(), time_of(simulation));
        let past = self.frames.partition_point(|frame| frame.0 <= ticks);
        self.bytes -= self.frames.drain(past..).map(|frame| frame.1.size()).sum::<usize>();
        self.field.samples.truncate(self.field.samples.partition_point(|sample| sample.0 <= time));
        for &row in simulation.respawned() {
            self.place_of(row).into_iter().for_each(|place| self.jumped[place] = true);
        }
        if self.frames.last().is_none_or(|last| ticks >= last.0 + self.interval) {
            self.shoot(simulation);
        }
        if self.bytes > MOST_BYTES && self.frames.len() % 2 == 1 {
            self.halve();
        }
    }

    /// Keeps a car's beams if it is filmed, and a frame was kept of this tick.
    pub fn add_scan(&mut self, tick: u64, row: usize, beams: impl Iterator<Item = [f32; 2]>) {
        let place = self.place_of(row);
        if let Some(((_, frame), place)) = self.frames.last_mut().filter(|last| last.0 == tick).zip(place) {
            self.bytes -= frame.size();
            frame.scans.retain(|scan| scan.0 != place);
            frame.scans.push((place, beams.flatten().flat_map(f32::to_le_bytes).collect()));
            self.bytes += frame.size();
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

    fn place_of(&self, row: usize) -> Option<usize> {
        self.rows.iter().position(|&own| own == Some(row))
    }

    fn halve(&mut self) {
        for dropped in (1..self.frames.len() - 1).step_by(2) {
            for place in 0..self.rows.len() {
                self.frames[dropped + 1].1.cars[place][FLAGS] |=
                    self.frames[dropped].1.cars[place][FLAGS] & JUMPED;
            }
        }
        self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
        (self.interval, self.bytes) =
            (2 * self.interval, self.frames.iter().map(|frame| frame.1.size()).sum());
    }

    /// A car that reaches the top is filmed from then on. If no place is spare, it takes that of the last such car in the race.
    fn admit_the_top(&mut self, simulation: &Simulation) {
        for row in simulation.race().race_order(0).take(TOP_CARS) {
            if self.place_of(row).is_none() {
                let position = |&place: &usize| {
                    self.rows[place].map_or(u32::MAX, |row| simulation.race().places()[row].wrapping_sub(1))
                };
                let place = (MOST_CARS - SPARE_PLACES..MOST_CARS)
                    .max_by_key(position)
                    .expect("there are spare places");
                self.rows[place] = Some(row);
                self.frames.iter_mut().for_each(|frame| frame.1.cars[place] = [0; CAR_BYTES]);
            }
        }
    }

    fn shoot(&mut self, simulation: &Simulation) {
        if self.all_cars > MOST_CARS {
            self.admit_the_top(simulation);
        }
        let (length, time) = (simulation.course().track().length(), time_of(simulation));
        let car = |(row, jumped): (&Option<usize>, &mut bool)| {
            let car = row.and_then(|row| CarFrame::of(simulation, row, std::mem::take(jumped)));
            car.map_or([0; CAR_BYTES], |car| car.to_bytes(length))
        };
        let frame = Frame {
            time,
            cars: self.rows.iter().zip(&mut self.jumped).map(car).collect(),
            scans: Vec::new(),
        };
        self.bytes += frame.size();
        self.frames.push((simulation.ticks(), frame));
        if self
            .field
            .samples
            .last()
            .is_none_or(|last| time >= last.0 + self.field_interval - simulation.tick() / 2.0)
        {
            self.sample_the_field(simulation);
        }
    }

    fn sample_the_field(&mut self, simulation: &Simulation) {
        if self.field.samples.len() == MOST_SAMPLES {
            self.field.samples = std::mem::take(&mut self.field.samples).into_iter().step_by(2).collect();
            self.field_interval *= 2.0;
        }
        let (race, velocities) = (simulation.race(), simulation.velocities());
        let (groups, s) = (race.tracker().groups(), race.tracker().fixes().s());
        let is_racing = |&row: &usize| {
            groups[row] == 0 && race.timing(row).is_some_and(|timing| timing.state == CarState::Running)
        };
        let speed =
            |row: usize| velocities.iter().map(|part| part[row] * part[row]).sum::<f32>().sqrt().into();
        self.field
            .add(time_of(simulation), (0..groups.len()).filter(is_racing).map(|row| (s[row], speed(row))));
    }
}

fn time_of(simulation: &Simulation) -> f64 {
    simulation.ticks() as f64 * simulation.tick()
}
