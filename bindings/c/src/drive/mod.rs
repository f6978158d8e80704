//! Lines, bots and their races.

pub mod bodies;
pub mod bots;
pub mod course;
pub mod environment;
pub mod environment_options;
pub mod line;
pub mod orders;
pub mod simulation;
pub mod simulation_options;
pub mod vehicle;
