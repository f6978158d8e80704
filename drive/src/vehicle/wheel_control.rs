//! What drivers tell a vehicle that has steered wheels.

use trackspace_core::internal::Scalar;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

use super::control::Control;
use super::handling::Handlings;

/// More than any vehicle has of a speed, an acceleration, an angle or a rate.
const UNLIMITED: f32 = 1e9;

/// What a driver does with a vehicle of the single-track [`Model`](crate::Model). The vehicle holds each number to its
/// own limits. Angles are in radians, and positive to the left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct WheelControl {
    /// The wheels and the speed each go toward a target, at no more than some rate. Every kind of input is one of those.
    pub(crate) angle: f32,
    pub(crate) angle_rate: f32,
    pub(crate) speed: f32,
    pub(crate) accel: f32,
}

impl WheelControl {
    /// The wheels turn at a rate in rad/s, and the speed changes at one in m/s². It reverses if that goes on past a stop.
    pub fn rates(steer_rate: f32, accel: f32) -> Self {
        Self {
            angle: UNLIMITED.copysign(steer_rate),
            angle_rate: steer_rate.abs(),
            speed: UNLIMITED.copysign(accel),
            accel: accel.abs(),
        }
    }

    /// The wheels go to an angle, and the car to a speed, as quickly as they can. A negative speed is backward.
    pub fn targets(steer_angle: f32, speed: f32) -> Self {
        Self { angle: steer_angle, angle_rate: UNLIMITED, speed, accel: UNLIMITED }
    }

    pub(crate) fn checked(self) -> Result<Self, CallError> {
        let numbers = [
            ("the steering angle", self.angle),
            ("the steering rate", self.angle_rate),
            ("the speed", self.speed),
            ("the acceleration", self.accel),
        ];
        for (what, number) in numbers {
            check_range(what, "finite", number.into(), number.is_finite())?;
        }
        Ok(self)
    }

    /// What pedals and a rate of turn mean for a car of some class, at its speed. The brakes never reverse it.
    pub(crate) fn of(control: Control, handlings: &Handlings, class: u8, speed: f32) -> Self {
        let (axles, goes) = (handlings.axles(Scalar, &[class]), control.throttle >= 0.0);
        let full = if goes { handlings.of(class).engine(Scalar, speed) } else { axles.brake };
        Self {
            angle: libm::atan2f(control.steer * axles.wheelbase, speed),
            angle_rate: UNLIMITED,
            speed: if goes { UNLIMITED } else { 0.0 },
            accel: control.throttle.abs() * full,
        }
    }
}

trackspace_core::columns! {
    pub struct WheelControls, WheelControlsMut {
        /// See [`WheelControl`].
        angle: f32 = 0.0,
        angle_rate: f32 = 0.0,
        speed: f32 = 0.0,
        accel: f32 = 0.0,
    }
}

impl WheelControlsMut<'_> {
    pub fn set(&mut self, row: usize, WheelControl { angle, angle_rate, speed, accel }: WheelControl) {
        (self.angle[row], self.angle_rate[row]) = (angle, angle_rate);
        (self.speed[row], self.accel[row]) = (speed, accel);
    }
}
