//! Where the controller reads how the cars move.

use trackspace_core::Axes;
use trackspace_core::internal::Lanes;
use trackspace_spatial::Vectors;
use trackspace_spatial::internal::LoadVectors;

use crate::vehicle::{Kinematics, Motion};

pub trait MotionSource: Sync {
    /// Whether the physics is someone else's, so that the bots must find out how their cars answer.
    const IS_FOREIGN: bool;

    fn load<L: Lanes>(&self, lanes: L, row: usize) -> Kinematics<L>;

    /// The yaw rate and the steering angle, where they are known.
    #[inline(always)]
    fn turning<L: Lanes>(&self, lanes: L, _row: usize) -> [L::F32; 2] {
        [lanes.splat(0.0); 2]
    }

    /// Asks for a group of rows.
    #[inline(always)]
    fn prefetch(&self, _row: usize) {}
}

impl MotionSource for Motion<'_> {
    const IS_FOREIGN: bool = false;

    #[inline(always)]
    fn load<L: Lanes>(&self, lanes: L, row: usize) -> Kinematics<L> {
        Motion::load(self, lanes, row)
    }

    #[inline(always)]
    fn turning<L: Lanes>(&self, lanes: L, row: usize) -> [L::F32; 2] {
        [lanes.load(&self.yaw_rate[row..]), lanes.load(&self.steer_angle[row..])]
    }

    #[inline(always)]
    fn prefetch(&self, row: usize) {
        Motion::prefetch(self, row);
    }
}

/// From the caller's own physics.
pub struct GivenMotion<'a> {
    pub positions: Vectors<'a>,
    pub velocities: Vectors<'a>,
    pub headings: Vectors<'a>,
    pub axes: Axes,
}

impl MotionSource for GivenMotion<'_> {
    const IS_FOREIGN: bool = true;

    #[inline(always)]
    fn load<L: Lanes>(&self, lanes: L, row: usize) -> Kinematics<L> {
        Kinematics {
            position: self.positions.load(lanes, row, self.axes),
            velocity: lanes.to_single3(self.velocities.load(lanes, row, self.axes)),
            nose: lanes.unit(lanes.to_single3(self.headings.load(lanes, row, self.axes))),
        }
    }
}
