//! Version 1 of a simulation's snapshot. These types are frozen: their postcard encoding is in users' files, and
//! digests are taken from it. They therefore hold no live type.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct SimulationV1 {
    /// A digest of the seed, ghosts, cars, their groups, and each obstacle's `s` and offset.
    pub setup: u64,
    /// The race's own snapshot.
    pub race: Vec<u8>,
    pub state: StateV1,
}

#[derive(Serialize, Deserialize)]
pub struct StateV1 {
    pub ticks: u64,
    pub totals: TotalsV1,
    /// One per row. That of a vacant row is all zeros.
    pub cars: Vec<CarV1>,
    /// One per row, or none on a track without branches.
    pub choices: Vec<RouteChoiceV1>,
    pub touches: Vec<TouchV1>,
    pub requests: Vec<RequestV1>,
    /// In order of their rows.
    pub controls: Vec<ControlV1>,
}

#[derive(Serialize, Deserialize)]
pub struct TotalsV1 {
    pub car_ticks: u64,
    pub off_track_ticks: u64,
    pub contacts: u64,
    pub respawns: u64,
}

/// Vectors are east, across and up.
#[derive(Default, Serialize, Deserialize)]
pub struct CarV1 {
    pub position: [f64; 3],
    pub velocity: [f32; 3],
    pub nose: [f32; 3],
    pub yaw_rate: f32,
    pub tank: f32,
    pub air_time: f32,
    pub off_line: f32,
    pub wanted_lateral: f32,
    pub cap: f32,
    pub stalled: f32,
    pub waited: f32,
    pub route: u16,
    /// [`ON_RUN_UP`], or a time.
    pub ghost_until: f64,
    pub farthest: f64,
    pub tries: u32,
}

pub const ON_RUN_UP: f64 = f64::MAX;

#[derive(Serialize, Deserialize)]
pub struct RouteChoiceV1 {
    pub leg: [f64; 2],
    pub next: u16,
}

#[derive(Serialize, Deserialize)]
pub struct TouchV1 {
    pub car: u32,
    /// After the cars' rows come all obstacles for each group in turn, or with ghosts for each car.
    pub other: u32,
    pub normal: [f32; 3],
    pub depth: f32,
}

#[derive(Serialize, Deserialize)]
pub struct RequestV1 {
    pub row: u64,
    pub is_lost: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ControlV1 {
    pub row: u64,
    pub throttle: f32,
    pub steer: f32,
    pub boost: bool,
    pub grip: bool,
}
