//! What drivers tell their vehicles.

use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

use super::wheel_control::WheelControls;

/// What a driver does with a vehicle for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Control {
    /// From -1, all of the brakes, to 1, all of the engine.
    pub throttle: f32,
    /// The rate at which the nose should turn, in rad/s, positive to the left.
    pub steer: f32,
    /// For a vehicle with steered wheels, the angle to turn them to, in radians, positive to the left. A bot works it out
    /// from how the car has answered so far. [`Simulation::set_control`](crate::Simulation::set_control) ignores it.
    pub steer_angle: f32,
    /// Whether to spend boost.
    pub boost: bool,
    /// Whether the grip mode is on.
    pub grip: bool,
}

impl Control {
    /// With no boost and no grip mode.
    pub fn new(throttle: f32, steer: f32) -> Self {
        Self { throttle, steer, ..Self::default() }
    }

    /// With the throttle held to its range.
    pub(crate) fn checked(self) -> Result<Self, CallError> {
        check_range("the throttle", "finite", self.throttle.into(), self.throttle.is_finite())?;
        check_range("the steering", "finite", self.steer.into(), self.steer.is_finite())?;
        Ok(Self { throttle: self.throttle.clamp(-1.0, 1.0), steer_angle: 0.0, ..self })
    }
}

trackspace_core::columns! {
    pub struct Controls, ControlsMut {
        /// See [`Control`]. The switches are 0 or 1.
        throttle: f32 = 0.0,
        steer: f32 = 0.0,
        boost: f32 = 0.0,
        grip: f32 = 0.0,
    }
}

impl Controls {
    /// `wheels` may have no rows.
    pub fn get(&self, row: usize, wheels: &WheelControls) -> Control {
        Control {
            steer_angle: wheels.angle.values().get(row).copied().unwrap_or(0.0),
            throttle: self.throttle.values()[row],
            steer: self.steer.values()[row],
            boost: self.boost.values()[row] > 0.0,
            grip: self.grip.values()[row] > 0.0,
        }
    }
}

impl ControlsMut<'_> {
    pub fn set(&mut self, row: usize, Control { throttle, steer, boost, grip, .. }: Control) {
        (self.throttle[row], self.steer[row]) = (throttle, steer);
        (self.boost[row], self.grip[row]) = (u8::from(boost).into(), u8::from(grip).into());
    }
}
