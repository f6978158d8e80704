//! How to go fast: racing lines, speed profiles, bots and their races.
//!
//! Depend on the `trackspace` crate rather than on this one.
//!
//! Each module uses only those before it: `surface`, `vehicle`, `line`, `course`, `road_users`, `bots`, `simulation`,
//! `environment`.

mod bots;
mod course;
mod environment;
pub mod internal;
mod line;
mod per_race;
mod road_users;
mod simulation;
mod surface;
mod vehicle;

pub use bots::{BotOptions, Bots, Driver, Intent, Orders, RubberBand, Stop};
pub use course::{Course, CourseOptions};
pub use environment::{
    Autoreset, CrashRule, End, Environment, EnvironmentError, EnvironmentOptions, Episode, Layout, Reset,
    StartPose,
};
pub use line::{
    BrakingZone, HingeChain, LineError, LinePlanner, LinePoint, Method, RacingLine, Trouble, TroubleSpot,
};
pub use road_users::Obstacle;
pub use simulation::{
    CarBody, Crashes, Grid, Simulation, SimulationBatch, SimulationError, SimulationOptions, Totals,
};
pub use vehicle::{Chassis, Control, Model, Vehicle, WheelControl};
