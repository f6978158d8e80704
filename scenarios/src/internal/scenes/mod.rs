//! The work of each scenario, with the check of its answers.

pub mod collisions;
pub mod lobbies;
pub mod log;
pub mod look_ahead;
pub mod off_road;
pub mod placing;
pub mod race;
pub mod rays;
pub mod resolving;
pub mod scans;
pub mod standings;
pub mod terrain;
pub mod walls;
