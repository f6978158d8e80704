//! What a vehicle can do.

use trackspace_core::internal::lerp;

use super::chassis::{Chassis, Model, check_chassis, load_transfer};

/// In m/s².
pub const GRAVITY: f64 = 9.81;

/// A point mass with limits. Accelerations are in m/s², and speeds in m/s.
///
/// The rows of a table begin with a speed, and rise. Between rows it is linear, and beyond them constant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vehicle {
    /// The radius of the friction circle on level ground; it grows with the load. 12 by default.
    pub grip: f64,
    /// The most that the engine gives. 5 by default.
    pub accel: f64,
    /// Above this speed, what the engine gives falls as 1 / speed, as that of a constant power does. By default it never does.
    pub full_accel_speed: f64,
    /// The most that the brakes give. By default only the grip limits them.
    pub brake: f64,
    /// 70 by default.
    pub top_speed: f64,
    /// The deceleration from drag per squared speed, in 1/m: `rho Cd A / 2 m`. 0 by default.
    pub drag: f64,
    /// The added load per squared speed, likewise. 0 by default.
    pub downforce: f64,
    /// Rows of speed, grip along and grip across. If there are any, they replace `grip`.
    pub grip_by_speed: Vec<[f64; 3]>,
    /// Rows of speed and acceleration. If there are any, they replace `accel`.
    pub accel_by_speed: Vec<[f64; 2]>,
    /// Rows of speed and the least turning radius in metres, which must not fall. They limit it beside the grip.
    pub radius_by_speed: Vec<[f64; 2]>,
    /// In metres; 4.5 by default. This and the fields below are for bots, and change no line's speeds.
    pub length: f64,
    /// 2 by default.
    pub width: f64,
    /// What the boost adds to the engine. 3 by default.
    pub boost: f64,
    /// How long a full tank of boost lasts; it refills in a minute. 5 by default.
    pub boost_seconds: f64,
    /// The load that the grip mode adds, which holds the vehicle to any surface. 20 by default; 0 if it has none.
    pub grip_mode: f64,
    /// In kg; 1,200 by default. Of two cars that touch, the lighter is pushed farther.
    pub mass: f64,
    /// How it moves in a simulation; as a point by default.
    pub model: Model,
    /// Its axles, tyres and steering.
    pub chassis: Chassis,
}

impl Default for Vehicle {
    fn default() -> Self {
        Self {
            grip: 12.0,
            accel: 5.0,
            full_accel_speed: f64::INFINITY,
            brake: f64::INFINITY,
            top_speed: 70.0,
            drag: 0.0,
            downforce: 0.0,
            grip_by_speed: Vec::new(),
            accel_by_speed: Vec::new(),
            radius_by_speed: Vec::new(),
            length: 4.5,
            width: 2.0,
            boost: 3.0,
            boost_seconds: 5.0,
            grip_mode: 20.0,
            mass: 1200.0,
            model: Model::Point,
            chassis: Chassis::default(),
        }
    }
}

/// The row at which column `key` has a value.
fn look_up<const N: usize>(table: &[[f64; N]], key: usize, value: f64) -> Option<[f64; N]> {
    let next = table.partition_point(|row| row[key] <= value);
    match (next.checked_sub(1).map(|index| table[index]), table.get(next)) {
        (Some(low), Some(high)) => {
            Some(std::array::from_fn(|k| lerp(low[k], high[k], (value - low[key]) / (high[key] - low[key]))))
        }
        (only, first) => only.or(first.copied()),
    }
}

fn check_table<const N: usize>(name: &str, table: &[[f64; N]], least: f64) -> Result<(), String> {
    for (index, row) in table.iter().enumerate() {
        let rises = (0.0..=1e5).contains(&row[0]) && (index == 0 || table[index - 1][0] < row[0]);
        if !rises || !row[1..].iter().all(|value| (least..=1e9).contains(value)) {
            return Err(format!(
                "row {} of {name} is {row:?}; speeds must rise, and limits be positive",
                index + 1
            ));
        }
    }
    Ok(())
}

pub(super) fn check_within(name: &str, value: f64, least: f64, most: f64) -> Result<(), String> {
    match (least..=most).contains(&value) {
        true => Ok(()),
        false => Err(format!("the vehicle's {name} must be from {least} to {most}, not {value}")),
    }
}

impl Vehicle {
    /// A vehicle by its name, or `None` if there is none such. `"f1tenth"` is the car of that competition at a
    /// tenth of full size, with the single-track model and the numbers of its simulator.
    pub fn preset(name: &str) -> Option<Self> {
        let chassis = Chassis {
            wheelbase: Some(0.15875 + 0.17145),
            front_axle: Some(0.15875),
            mass_height: Some(0.074),
            yaw_inertia: Some(0.04712),
            front_stiffness: 4.718,
            rear_stiffness: 5.4562,
            max_steer_angle: 0.4189,
            max_steer_rate: 3.2,
            reverse_speed: 5.0,
            saturate: false,
        };
        (name == "f1tenth").then(|| Self {
            grip: 1.0489 * GRAVITY,
            accel: 9.51,
            full_accel_speed: 7.319,
            brake: 9.51,
            top_speed: 20.0,
            length: 0.58,
            width: 0.31,
            boost: 0.0,
            grip_mode: 0.0,
            mass: 3.74,
            model: Model::SingleTrack,
            chassis,
            ..Self::default()
        })
    }

    /// Says which limit makes no sense, if any.
    pub(crate) fn check(&self) -> Result<(), String> {
        let limits = [
            ("grip", self.grip),
            ("acceleration", self.accel),
            ("braking", self.brake.clamp(-1.0, 1.0)),
            ("top speed", self.top_speed),
            ("speed of full acceleration", self.full_accel_speed.clamp(-1.0, 1.0)),
        ];
        limits.into_iter().try_for_each(|(name, value)| check_within(name, value, 1e-3, 1e5))?;
        if ![self.drag, self.downforce].iter().all(|value| (0.0..=1.0).contains(value)) {
            return Err(
                "the vehicle's drag and downforce are per squared speed, and must be from 0 to 1".into()
            );
        }
        let extras = [
            ("length", self.length, 0.01),
            ("width", self.width, 0.01),
            ("boost", self.boost, 0.0),
            ("seconds of boost", self.boost_seconds, 0.0),
            ("grip mode", self.grip_mode, 0.0),
        ];
        extras.into_iter().try_for_each(|(name, value, least)| check_within(name, value, least, 1e4))?;
        check_within("mass", self.mass, 1e-3, 1e9)?;
        check_chassis(self)?;
        check_table("the grip table", &self.grip_by_speed, 1e-3)?;
        check_table("the acceleration table", &self.accel_by_speed, 0.0)?;
        check_table("the turning radius table", &self.radius_by_speed, 0.0)?;
        match self.radius_by_speed.is_sorted_by_key(|row| row[1]) {
            true => Ok(()),
            false => Err("the turning radius must not fall as the speed rises".into()),
        }
    }

    /// The share of its grip that the weaker axle loses under the hardest braking or acceleration; 0 unless that limits it.
    #[inline]
    pub(crate) fn grip_transfer(&self) -> f64 {
        if self.chassis.saturate && self.model == Model::SingleTrack { load_transfer(self) } else { 0.0 }
    }

    pub(crate) fn with_grip_times(&self, factor: f64) -> Self {
        let scaled = |&[speed, along, across]: &[f64; 3]| [speed, along * factor, across * factor];
        Self {
            grip: self.grip * factor,
            grip_by_speed: self.grip_by_speed.iter().map(scaled).collect(),
            ..self.clone()
        }
    }

    /// The coefficients of friction along and across, at a squared speed.
    #[inline]
    pub(crate) fn friction(&self, squared: f64) -> [f64; 2] {
        if self.grip_by_speed.is_empty() {
            return [self.grip / GRAVITY; 2];
        }
        look_up(&self.grip_by_speed, 0, squared.sqrt())
            .map_or([0.0; 2], |[_, along, across]| [along / GRAVITY, across / GRAVITY])
    }

    #[inline]
    pub(crate) fn engine(&self, squared: f64) -> f64 {
        let full = if self.accel_by_speed.is_empty() {
            self.accel
        } else {
            look_up(&self.accel_by_speed, 0, squared.sqrt()).map_or(0.0, |row| row[1])
        };
        let from = self.full_accel_speed;
        if squared > from * from { full * from / squared.sqrt() } else { full }
    }

    /// The greatest speed at which it can steer round a radius; `None` if it cannot at any.
    pub(crate) fn steering_limit(&self, radius: f64) -> Option<f64> {
        match (self.radius_by_speed.first(), self.radius_by_speed.last()) {
            (Some(first), _) if radius < first[1] => None,
            (_, Some(last)) if radius < last[1] => {
                look_up(&self.radius_by_speed, 1, radius).map(|row| row[0])
            }
            _ => Some(f64::INFINITY),
        }
    }
}
