//! The scenarios of `trackspace bench` as contestants.

use std::cell::LazyCell;

use trackspace::Engine;
use trackspace_scenarios::internal::scenario::{Scenario, Setting};
use trackspace_scenarios::internal::stopwatch::Checks;

use crate::common::Contestant;

pub fn ours(name: &str, scenario: Scenario, cars: usize, engine: Engine) -> Contestant<'static> {
    ours_in(name, scenario, Setting { cars: Some(cars), ..Setting::default() }, engine)
}

/// Its positions are made only if it runs.
pub fn ours_in(name: &str, scenario: Scenario, setting: Setting, engine: Engine) -> Contestant<'static> {
    let cars = setting.cars.unwrap_or(scenario.default_cars());
    let scene = LazyCell::new(move || scenario.scene(&setting).unwrap());
    Contestant::new(name, cars, move || scene.pass(&engine, Checks::LastTick).unwrap().ticks)
}
