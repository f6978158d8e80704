//! The batch calls with nothing converted, for bindings/benches to time the calls from JavaScript against.

use trackspace::{Scan, Vectors};
use wasm_bindgen::prelude::*;

use crate::race::Race;
use crate::scanner::Scanner;
use crate::simulation::Simulation;
use crate::tracker::Tracker;
use crate::value::Outcome;

/// Ticks of positions that lie in the module's own memory.
#[wasm_bindgen]
pub struct RustCalls {
    positions: Vec<f64>,
    cars: usize,
    seconds: f64,
    ranges: Vec<f32>,
}

#[wasm_bindgen]
#[allow(missing_docs)]
impl RustCalls {
    #[wasm_bindgen(constructor)]
    pub fn new(positions: Vec<f64>, cars: usize, seconds: f64) -> Self {
        Self { positions, cars, seconds, ranges: Vec::new() }
    }

    fn tick(&self, tick: usize) -> &[[f64; 3]] {
        &self.positions.as_chunks().0[tick * self.cars..][..self.cars]
    }

    pub fn track(&self, tracker: &mut Tracker, tick: usize) -> Outcome {
        Ok(tracker.inner.update(self.tick(tick), self.seconds).map(drop)?)
    }

    pub fn race(&self, race: &mut Race, tick: usize) -> Outcome {
        Ok(race.inner.update(self.tick(tick), self.seconds).map(drop)?)
    }

    pub fn step(&self, simulation: &mut Simulation) {
        simulation.inner.step();
    }

    pub fn scan(&mut self, simulation: &Simulation, scanner: &mut Scanner) -> Outcome {
        let ([x, y, z], [nose_x, nose_y, nose_z]) =
            (simulation.inner.positions(), simulation.inner.headings());
        let (positions, headings) = (Vectors::columns(x, y, z)?, Vectors::columns(nose_x, nose_y, nose_z)?);
        Ok(scanner
            .inner
            .scan(Scan::new(simulation.inner.race().tracker(), positions, headings), &mut self.ranges)?)
    }
}
