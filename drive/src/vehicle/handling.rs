//! A vehicle's limits in the form that the kernels use.

use trackspace_core::internal::Lanes;

use super::spec::{GRAVITY, Vehicle};

/// The sine of the slip angle at which the tyres give all that they have.
pub const PEAK_SLIP: f32 = 0.08;
/// The share of the grip mode's added load that acts as drag.
pub const GRIP_MODE_DRAG: f32 = 0.03;
/// The height of a vehicle's centre, in its widths.
pub const RIDE_WIDTHS: f32 = 0.25;
/// The half height of its box. Being taller than wide, boxes part sideways rather than climb on each other.
const BOX_WIDTHS: f32 = 0.55;
/// The least turning radius, in lengths of a vehicle that has no table of its own.
const RADIUS_PER_LENGTH: f64 = 0.4;

/// A table by speed as a sum of ramps, which needs no search.
#[derive(Clone, Debug)]
pub struct Curve {
    first: f32,
    ramps: Vec<Ramp>,
}

/// A range of speeds over which a curve changes steadily.
#[derive(Clone, Copy, Debug)]
struct Ramp {
    from: f32,
    width: f32,
    slope: f32,
}

impl Curve {
    fn new<const N: usize>(table: &[[f64; N]], column: usize, constant: f64, scale: f64) -> Self {
        let ramp = |pair: &[[f64; N]]| {
            let width = pair[1][0] - pair[0][0];
            let slope = scale * (pair[1][column] - pair[0][column]) / width;
            Ramp { from: pair[0][0] as f32, width: width as f32, slope: slope as f32 }
        };
        Self {
            first: (scale * table.first().map_or(constant, |row| row[column])) as f32,
            ramps: table.windows(2).map(ramp).filter(|ramp| ramp.slope != 0.0).collect(),
        }
    }

    #[inline(always)]
    pub fn at<L: Lanes>(&self, lanes: L, speed: L::F32) -> L::F32 {
        let mut value = lanes.splat(self.first);
        for &Ramp { from, width, slope } in &self.ramps {
            value = value + lanes.clamp(speed - from, 0.0, width) * slope;
        }
        value
    }
}

/// See [`Vehicle`].
#[derive(Clone, Debug)]
pub struct Handling {
    /// The coefficients of friction.
    pub along: Curve,
    pub across: Curve,
    pub engine: Curve,
    pub radius: Curve,
    pub brake: f32,
    pub top_speed: f32,
    pub drag: f32,
    pub downforce: f32,
    pub boost: f32,
    pub boost_seconds: f32,
    pub grip_mode: f32,
    pub half_length: f32,
    pub half_width: f32,
    pub half_height: f32,
}

impl Handling {
    pub fn new(vehicle: &Vehicle) -> Self {
        Self {
            along: Curve::new(&vehicle.grip_by_speed, 1, vehicle.grip, 1.0 / GRAVITY),
            across: Curve::new(&vehicle.grip_by_speed, 2, vehicle.grip, 1.0 / GRAVITY),
            engine: Curve::new(&vehicle.accel_by_speed, 1, vehicle.accel, 1.0),
            radius: Curve::new(&vehicle.radius_by_speed, 1, RADIUS_PER_LENGTH * vehicle.length, 1.0),
            brake: vehicle.brake.min(1e9) as f32,
            top_speed: vehicle.top_speed as f32,
            drag: vehicle.drag as f32,
            downforce: vehicle.downforce as f32,
            boost: vehicle.boost as f32,
            boost_seconds: vehicle.boost_seconds as f32,
            grip_mode: vehicle.grip_mode as f32,
            half_length: vehicle.length as f32 / 2.0,
            half_width: vehicle.width as f32 / 2.0,
            half_height: BOX_WIDTHS * vehicle.width as f32,
        }
    }
}
