//! What a simulation tells of its cars.

use trackspace_core::internal::{AxesConversion, Scalar};
use trackspace_spatial::Fixes;

use crate::course::CourseTables;
use crate::vehicle::{Control, OneMotion, Vehicles, to_f64};

/// Counts over all ticks so far. Cars whose race is over are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The ticks of all cars.
    pub car_ticks: u64,
    /// Those with `|v| > 1`.
    pub off_track_ticks: u64,
    /// How often a car began to touch another, or an obstacle.
    pub contacts: u64,
    /// How often a car was put back on the road.
    pub respawns: u64,
    /// How often a car hit a solid wall, after a quarter of a second or more clear of them.
    pub wall_hits: u64,
}

/// One car's state. Vectors are in the track's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CarBody {
    /// Its centre.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// Where its nose points.
    pub heading: [f64; 3],
    /// The normal of the road under it.
    pub up: [f64; 3],
    /// In rad/s, positive to the left.
    pub yaw_rate: f64,
    /// Of the single-track model's front wheels, in radians to the left; 0 for the point model.
    pub steer_angle: f64,
    /// Its class of vehicle.
    pub class: usize,
    /// Seconds of boost in its tank.
    pub boost: f64,
    /// Whether it has left the ground.
    pub airborne: bool,
    /// What its driver did in the last tick.
    pub control: Control,
}

impl CarBody {
    pub(super) fn of(
        course: &CourseTables,
        fixes: &Fixes,
        vehicles: &Vehicles,
        control: Control,
        row: usize,
    ) -> Self {
        let right_of_middle = (fixes.left()[row].max(0.0) - fixes.right()[row].max(0.0)) / 2.0;
        let surface = course.ground.under(Scalar, &fixes.route()[row..], &fixes.s()[row..], right_of_middle);
        let axes = course.track.axes();
        let OneMotion { position, velocity, nose } = vehicles.get(row, axes);
        Self {
            position: axes.to_world(position),
            velocity: axes.to_world(velocity),
            heading: axes.to_world(nose),
            up: axes.to_world(to_f64(surface.normal)),
            yaw_rate: vehicles.yaw_rate.values()[row].into(),
            steer_angle: vehicles.steer_angle.values()[row].into(),
            class: vehicles.class.values()[row].into(),
            boost: vehicles.tank.values()[row].into(),
            airborne: vehicles.air_time.values()[row] > 0.0,
            control,
        }
    }
}
