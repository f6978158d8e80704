//! The native part of the Python package. Its doc comments are the docstrings.
//!
//! Things that compute are classes here, with their types in `_native.pyi`. Options and results are
//! dataclasses on the Python side, which `records` reads and makes by the names of their fields.

mod arrays;
mod batch;
mod bots;
mod contacts;
mod course;
mod engine;
mod environment;
mod failure;
mod fixes;
mod frenet;
mod harness;
mod heightfield;
mod interrupt;
mod lines;
mod locator;
mod logs;
mod orders;
mod placer;
mod plot;
mod pose;
mod race;
mod race_batch;
mod raycaster;
mod reading;
mod records;
mod replay;
mod results;
mod road_answers;
mod roads;
mod rules;
mod scanner;
mod scorer;
mod simulated_cars;
mod simulation;
mod simulation_batch;
mod stream;
mod times;
mod track;
mod track_files;
mod tracker;
mod tracker_batch;
mod vectors;
mod vehicle;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        bots::Bots,
        contacts::Contacts,
        course::Course,
        engine::Engine,
        environment::Environment,
        frenet::Frenet,
        harness::{Harness, Ticks},
        heightfield::Heightfield,
        lines::{HingeChain, LinePlanner, RacingLine},
        locator::Locator,
        logs::{read_log, resolve_log, time_log},
        placer::Placer,
        plot::plot,
        pose::Pose,
        race::{Race, Snapshot},
        race_batch::RaceBatch,
        raycaster::Raycaster,
        replay::Replay,
        scanner::Scanner,
        scorer::Scorer,
        simulation::Simulation,
        simulation_batch::SimulationBatch,
        track::Track,
        tracker::Tracker,
        tracker_batch::TrackerBatch,
        vehicle::{load_speed_table, load_vehicle},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the trackspace command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| trackspace_cli::run(arguments))
    }
}
