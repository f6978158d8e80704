//! What the tyres can do at one node. Everything is per unit of mass, and speeds are squared.

use super::path::Node;
use crate::vehicle::{GRAVITY, Vehicle};

/// Where a vehicle would stall, the profile crawls on at this squared speed, and reports it.
pub const CRAWL: f64 = 0.01;
/// The squared speed at which it takes a cliff, where no speed would keep it on the ground or let it brake.
const PLUNGE: f64 = 25.0;
/// A squared speed that no vehicle has: a wall with no bend to speak of would need it.
const UNREACHABLE: f64 = 1e7;
/// Rounds in which the grip of a table and the speed that it allows come to agree.
const TABLE_ROUNDS: usize = 12;

/// The squared speeds between which the vehicle holds the path.
pub struct Limits {
    /// Above 0 in a loop or on a wall; infinite if no speed will do.
    pub least: f64,
    pub most: f64,
}

impl Node {
    /// The force with which the road holds the car up.
    #[inline]
    pub fn load(&self, vehicle: &Vehicle, squared: f64) -> f64 {
        self.weight[2] + (self.dip + vehicle.downforce) * squared
    }

    pub fn limits(&self, vehicle: &Vehicle) -> Limits {
        let steering = vehicle.steering_limit(1.0 / self.bend.abs()).unwrap_or(0.0);
        let top = vehicle.top_speed.min(steering.max(1.0));
        let mut limits = Limits { least: 0.0, most: top * top };
        if !self.gap {
            for round in 0..if vehicle.grip_by_speed.is_empty() { 1 } else { TABLE_ROUNDS } {
                let new = self.limits_with(vehicle, vehicle.friction(limits.most)[1], top * top);
                limits = Limits {
                    most: if round == 0 { new.most } else { (limits.most + 2.0 * new.most) / 3.0 },
                    ..new
                };
            }
        }
        limits
    }

    /// The sideways force, either way, is at most the friction times the load: two conditions that are linear
    /// in the squared speed, and each bound it from above or from below.
    fn limits_with(&self, vehicle: &Vehicle, friction: f64, top: f64) -> Limits {
        let (mut least, mut most) = (0.0_f64, f64::MAX);
        for side in [-1.0, 1.0] {
            let growth = side * self.bend - friction * (self.dip + vehicle.downforce);
            let spare = friction * self.weight[2] - side * self.weight[1];
            if growth > 0.0 {
                most = most.min(spare / growth);
            } else if spare < 0.0 {
                least = least.max(spare / growth.min(-f64::MIN_POSITIVE));
            }
        }
        if most >= least.max(CRAWL) && least < UNREACHABLE {
            let plunge =
                if self.dip < 0.0 { PLUNGE.min(0.5 * friction * GRAVITY / self.bend.abs()) } else { 0.0 };
            return Limits { least, most: most.max(plunge).min(top) };
        }
        // Something else must hold the car here. The bend is taken as if it were level.
        Limits {
            least: f64::INFINITY,
            most: top.min(friction * GRAVITY / self.bend.abs()).max(CRAWL.min(top)),
        }
    }

    /// What the tyres have left for driving or braking.
    #[inline]
    pub fn traction(&self, vehicle: &Vehicle, squared: f64) -> f64 {
        let ([along, across], load) = (vehicle.friction(squared), self.load(vehicle, squared).max(0.0));
        let sideways = (self.bend * squared + self.weight[1]) / across;
        let (spare, transfer) =
            ((load * load - sideways * sideways).max(0.0).sqrt(), vehicle.grip_transfer());
        match transfer {
            _ if self.gap || spare == 0.0 => 0.0,
            0.0 => along * spare,
            // The axle that loses load must still give its side force. This is within 2% of what that leaves.
            _ => along * spare * spare / (spare + 2.0 * transfer * sideways * sideways / load),
        }
    }

    /// The squared speed some metres on under full power, or some metres before under full braking.
    #[inline]
    pub fn reach(&self, vehicle: &Vehicle, squared: f64, metres: f64, under_power: bool) -> f64 {
        let (traction, resistance) =
            (self.traction(vehicle, squared), vehicle.drag * squared + self.weight[0]);
        let gain = if under_power {
            traction.min(vehicle.engine(squared)) - resistance
        } else {
            traction.min(vehicle.brake) + resistance
        };
        (squared + 2.0 * metres * gain).max(if under_power { CRAWL } else { squared.clamp(CRAWL, PLUNGE) })
    }
}
