//! The arguments and results that a simulation and a batch of them have alike.

use pyo3::prelude::*;
use trackspace::drive::{CarBody, Control, Crashes, Totals, WheelControl};
use trackspace_drive::internal::check_start;

use crate::arrays::{Cell, column, finite, optional};
use crate::bots;
use crate::failure::Outcome;
use crate::records::{Object, record};

/// Ticks between the checks for Ctrl-C, each of which takes the GIL.
pub const TICKS_AT_ONCE: u64 = 60;

/// With the shape (n, 3).
pub fn vectors<'py, T: Copy>(py: Python<'py>, [x, y, z]: [&[T]; 3]) -> Object<'py>
where
    [T; 3]: Cell,
{
    column(py, (0..x.len()).map(|row| [x[row], y[row], z[row]]))
}

/// From a value for each of some cars, or one for all.
pub fn given_controls(
    count: usize,
    throttle: &Object<'_>,
    steer: &Object<'_>,
    boost: Option<&Object<'_>>,
    grip: Option<&Object<'_>>,
) -> Outcome<Vec<Control>> {
    let (throttle, steer) = (finite(throttle, "throttle", count)?, finite(steer, "steer", count)?);
    let (boost, grip) = (optional(boost, "boost", count)?, optional(grip, "grip", count)?);
    let control = |index: usize| {
        let mut control = Control::new(throttle[index] as f32, steer[index] as f32);
        (control.boost, control.grip) = (boost[index] == Some(true), grip[index] == Some(true));
        control
    };
    Ok((0..count).map(control).collect())
}

/// From two numbers for each of some cars, or for all.
pub fn wheel_controls(
    count: usize,
    [first, second]: [(&Object<'_>, &str); 2],
    make: fn(f32, f32) -> WheelControl,
) -> Outcome<Vec<WheelControl>> {
    let (first, second) = (finite(first.0, first.1, count)?, finite(second.0, second.1, count)?);
    Ok((0..count).map(|index| make(first[index] as f32, second[index] as f32)).collect())
}

/// The progress, offset and speed of each of some cars. All are checked, so that all cars restart or none.
pub fn starts(
    count: usize,
    progress: &Object<'_>,
    offset: &Object<'_>,
    speed: &Object<'_>,
) -> Outcome<Vec<[f64; 3]>> {
    let (progress, offset) = (finite(progress, "progress", count)?, finite(offset, "offset", count)?);
    let speed = finite(speed, "speed", count)?;
    let start = |at: usize| {
        check_start(progress[at], offset[at], speed[at]).map(|()| [progress[at], offset[at], speed[at]])
    };
    Ok((0..count).map(start).collect::<Result<_, _>>()?)
}

/// A car that is listed twice leaves once.
pub fn distinct(mut rows: Vec<usize>) -> Vec<usize> {
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// From the body of each row, if it has a car.
pub fn bodies(py: Python<'_>, rows: impl Iterator<Item = Option<CarBody>>) -> Outcome<Object<'_>> {
    let all: Vec<Option<CarBody>> = rows.collect();
    let vector =
        |of: fn(CarBody) -> [f64; 3]| column(py, all.iter().map(|body| body.map_or([f64::NAN; 3], of)));
    let number = |of: fn(CarBody) -> f64| column(py, all.iter().map(|body| body.map_or(f64::NAN, of)));
    let controls: Vec<Control> =
        all.iter().map(|body| body.map(|body| body.control).unwrap_or_default()).collect();
    record!(py, Bodies;
        position = vector(|body| body.position), velocity = vector(|body| body.velocity),
        heading = vector(|body| body.heading), up = vector(|body| body.up),
        yaw_rate = number(|body| body.yaw_rate), boost = number(|body| body.boost),
        airborne = column(py, all.iter().map(|body| body.is_some_and(|body| body.airborne))),
        steer_angle = number(|body| body.steer_angle),
        vehicle_class = column(py, all.iter().map(|body| body.map_or(0, |body| body.class))),
        controls = bots::controls(py, &controls)?)
}

pub fn totals(py: Python<'_>, totals: Totals) -> Outcome<Object<'_>> {
    record!(py, Totals; totals => car_ticks, off_track_ticks, contacts, respawns, wall_hits)
}

pub fn crashes<'py>(py: Python<'py>, crashes: Crashes<'_>) -> Outcome<Object<'py>> {
    let flags = |values: &[bool]| column(py, values.iter().copied());
    record!(py, Crashes;
        car = flags(crashes.car), obstacle = flags(crashes.obstacle), wall = flags(crashes.wall),
        speed = column(py, crashes.speed.iter().copied()))
}
