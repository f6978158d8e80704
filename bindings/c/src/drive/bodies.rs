//! The cars of a simulation, as structures or as columns.

use trackspace::drive::{CarBody, Crashes};

use crate::drive::orders::TrackspaceControl;
use crate::support::memory::optional_output;
use crate::support::outcome::Outcome;

/// One car's state.
#[repr(C)]
pub struct TrackspaceBody {
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    /// Where its nose points, and the normal of the road under it.
    pub heading: [f64; 3],
    pub up: [f64; 3],
    /// Positive to the left. Only the single-track model has a steering angle.
    pub yaw_rate: f64,
    pub steer_angle: f64,
    /// The seconds in its tank.
    pub boost: f64,
    pub vehicle_class: usize,
    /// What its driver did in the last tick.
    pub control: TrackspaceControl,
    pub airborne: bool,
}

impl From<CarBody> for TrackspaceBody {
    fn from(body: CarBody) -> Self {
        let CarBody { position, velocity, heading, up, yaw_rate, steer_angle, boost, airborne, .. } = body;
        Self {
            position,
            velocity,
            heading,
            up,
            yaw_rate,
            steer_angle,
            boost,
            vehicle_class: body.class,
            control: body.control.into(),
            airborne,
        }
    }
}

/// Where to put the state of every row. Those that are NULL are left out.
#[repr(C)]
pub struct TrackspaceBodyColumns {
    /// These have three numbers per row, which are NaN in a vacant one.
    pub positions: *mut f64,
    pub velocities: *mut f32,
    pub headings: *mut f32,
    /// What it touched in the last tick, and the speed of its hardest hit.
    pub hit_car: *mut bool,
    pub hit_obstacle: *mut bool,
    pub hit_wall: *mut bool,
    pub hit_speed: *mut f32,
}

fn triples<T: Copy>([x, y, z]: [&[T]; 3]) -> impl ExactSizeIterator<Item = [T; 3]> {
    x.iter().zip(y).zip(z).map(|((&x, &y), &z)| [x, y, z])
}

impl TrackspaceBodyColumns {
    /// # Safety
    /// Each column that is not null has room for `capacity` rows.
    pub unsafe fn write(
        &self,
        capacity: usize,
        positions: [&[f64]; 3],
        [velocities, headings]: [[&[f32]; 3]; 2],
        crashes: Crashes<'_>,
    ) -> Outcome {
        // SAFETY: passed on from the caller.
        unsafe {
            optional_output(triples(positions), self.positions.cast(), capacity)?;
            optional_output(triples(velocities), self.velocities.cast(), capacity)?;
            optional_output(triples(headings), self.headings.cast(), capacity)?;
            for (column, values) in [
                (self.hit_car, crashes.car),
                (self.hit_obstacle, crashes.obstacle),
                (self.hit_wall, crashes.wall),
            ] {
                optional_output(values.iter().copied(), column, capacity)?;
            }
            optional_output(crashes.speed.iter().copied(), self.hit_speed, capacity)
        }
    }
}
