//! How a vehicle compares with the default one.
//!
//! Every constant in metres or seconds that bots and their races use is written for the default car, and multiplied
//! by one of these. A model car at a tenth of the size, with the same grip, then drives the same race in a third of
//! the time.

use super::spec::{GRAVITY, Vehicle};

/// Each is 1 for the default car.
#[derive(Clone, Copy, Debug)]
pub struct Units {
    pub length: f64,
    pub width: f64,
    pub acceleration: f64,
    pub time: f64,
    pub speed: f64,
}

impl Units {
    pub fn of(vehicle: &Vehicle) -> Self {
        let usual = Vehicle::default();
        let (length, width) = (vehicle.length / usual.length, vehicle.width / usual.width);
        let acceleration = vehicle.friction(0.0)[1] / (usual.grip / GRAVITY);
        Self {
            length,
            width,
            acceleration,
            time: (length / acceleration).sqrt(),
            speed: (length * acceleration).sqrt(),
        }
    }

    /// For a distance at which a car is given up. A small car gets as much room as the default one.
    pub fn tolerance(&self) -> f64 {
        self.length.max(1.0)
    }

    /// For a time after which a car is given up, likewise.
    pub fn patience(&self) -> f64 {
        self.time.max(1.0)
    }
}
