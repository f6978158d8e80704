//! A car as seen from its path.

use trackspace_core::internal::{Lanes, V3};
use ultraviolet::DVec3;

use crate::course::PathSample;
use crate::vehicle::{GRAVITY, Kinematics};

/// Radians by which the path is taken to turn, at most, between its sample and the car.
const MOST_TURN: f32 = 0.3;

/// A vector in the road's surface, in the directions of the path.
#[derive(Clone, Copy)]
pub struct Planar<F> {
    pub ahead: F,
    pub left: F,
}

pub struct Bearing<L: Lanes> {
    /// The last sample of the path that the bot follows: the middle path if it is off the line.
    pub path: PathSample<L::F32>,
    pub is_off_line: L::Mask,
    /// Metres ahead of the sample, and to the left of the path.
    pub position: Planar<L::F32>,
    pub velocity: Planar<L::F32>,
    pub nose: Planar<L::F32>,
    /// The same two in the world.
    pub world_velocity: V3<L::F32>,
    pub world_nose: V3<L::F32>,
    pub speed: L::F32,
    /// What the tyres must give to hold it still: in the surface, and out of it.
    pub weight: Planar<L::F32>,
    pub load_at_rest: L::F32,
}

impl<L: Lanes> Bearing<L> {
    /// The sample's position is from `origin`.
    #[inline(always)]
    pub fn new(
        lanes: L,
        car: &Kinematics<L>,
        path: PathSample<L::F32>,
        origin: DVec3,
        is_off_line: L::Mask,
    ) -> Self {
        let from_origin =
            V3::new(car.position.x - origin.x, car.position.y - origin.y, car.position.z - origin.z);
        let (apart, left) = (lanes.to_single3(from_origin) - path.position, path.left());
        // The path has turned between the sample and the car.
        let along = apart.dot(path.forward);
        let turned = lanes.clamp(path.bend * along, -MOST_TURN, MOST_TURN);
        let position = Planar { ahead: along, left: apart.dot(left) - turned * along * 0.5 };
        let (ahead, left) = (path.forward + left * turned, left - path.forward * turned);
        let velocity = Planar { ahead: car.velocity.dot(ahead), left: car.velocity.dot(left) };
        Self {
            path,
            is_off_line,
            position,
            velocity,
            nose: Planar { ahead: car.nose.dot(ahead), left: car.nose.dot(left) },
            world_velocity: car.velocity,
            world_nose: car.nose,
            speed: lanes.sqrt(velocity.ahead * velocity.ahead + velocity.left * velocity.left),
            weight: Planar { ahead: ahead.z * GRAVITY as f32, left: left.z * GRAVITY as f32 },
            load_at_rest: path.up.z * GRAVITY as f32,
        }
    }
}
