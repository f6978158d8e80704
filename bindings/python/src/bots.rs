//! Bots for the caller's own physics, and what they share with the simulation.

use pyo3::prelude::*;
use trackspace::drive::{self, BotOptions, Control, Driver, Intent, Obstacle, RubberBand};

use crate::arrays::{column, columns};
use crate::contacts::with_tracker;
use crate::course::Course;
use crate::failure::Outcome;
use crate::records::{Object, expect, field, read_fields, record};
use crate::rules::{car_size, checkpoint};
use crate::vectors::VectorArray;

pub fn obstacle(object: &Object<'_>) -> Outcome<Obstacle> {
    expect(object, &["Obstacle"])?;
    let size = car_size(field(object, "size")?)?;
    Ok(Obstacle::new(field(object, "s")?, field(object, "offset")?, size).route(field(object, "route")?))
}

pub fn rubber_band_of(object: &Object<'_>) -> Outcome<RubberBand> {
    expect(object, &["RubberBand"])?;
    let mut band = RubberBand::new(field(object, "key")?);
    read_fields!(object => band; strength, distance);
    Ok(band)
}

pub fn controls<'py>(py: Python<'py>, all: &[Control]) -> Outcome<Object<'py>> {
    columns!(py, Controls; all => throttle, steer, boost, grip)
}

pub fn intent(py: Python<'_>, intent: Option<Intent>) -> Outcome<Option<Object<'_>>> {
    let describe = |intent: Intent| record!(py, Intent; intent => speed, on_line, route, next_route, stuck; target = column(py, intent.target));
    intent.map(describe).transpose()
}

pub fn driver(py: Python<'_>, driver: Driver) -> Outcome<Object<'_>> {
    record!(py, Driver; driver => pace, skill)
}

/// A driver for every car of a `Tracker` or a `Race`, for use with your own physics.
///
/// The options are those of a `Simulation`. Bots take the branches that the `checkpoints` lie on.
#[pyclass(module = "trackspace")]
pub struct Bots(drive::Bots);

#[pymethods]
impl Bots {
    #[new]
    #[pyo3(signature = (course, *, seed=0, ghost=false, obstacles=Vec::new(), checkpoints=Vec::new(), rubber_band=None))]
    fn new(
        course: &Course,
        seed: u64,
        ghost: bool,
        obstacles: Vec<Object<'_>>,
        checkpoints: Vec<Object<'_>>,
        rubber_band: Option<&Object<'_>>,
    ) -> Outcome<Self> {
        let mut options = BotOptions::default();
        (options.seed, options.ghost) = (seed, ghost);
        options.obstacles = obstacles.iter().map(obstacle).collect::<Outcome<_>>()?;
        options.checkpoints = checkpoints.iter().map(checkpoint).collect::<Outcome<_>>()?;
        options.rubber_band = rubber_band.map(rubber_band_of).transpose()?;
        Ok(Self(drive::Bots::new(&course.inner, options)?))
    }

    /// The `Controls` of every row for the next `seconds`. The cars must just have been given these positions.
    #[pyo3(signature = (cars, positions, velocities, headings, seconds=0.016666666666666666))]
    fn drive<'py>(
        &mut self,
        cars: &Object<'py>,
        positions: &Object<'py>,
        velocities: &Object<'py>,
        headings: &Object<'py>,
        #[pyo3(from_py_with = crate::times::seconds)] seconds: f64,
    ) -> Outcome<Object<'py>> {
        let (py, bots) = (cars.py(), &mut self.0);
        let arrays = [
            VectorArray::new(positions, "positions")?,
            VectorArray::new(velocities, "velocities")?,
            VectorArray::new(headings, "headings")?,
        ];
        let [positions, velocities, headings] = arrays.each_ref().map(VectorArray::vectors);
        with_tracker(cars, |tracker| {
            controls(py, py.detach(|| bots.drive(tracker, positions?, velocities?, headings?, seconds))?)
        })
    }

    /// What the bot in a row had in mind in the last call of `drive`, or None.
    fn intent<'py>(&self, cars: &Object<'py>, row: usize) -> Outcome<Option<Object<'py>>> {
        with_tracker(cars, |tracker| intent(cars.py(), self.0.intent(tracker, row)))
    }

    /// How good the bot with a key is.
    fn driver<'py>(&self, py: Python<'py>, key: u64) -> Outcome<Object<'py>> {
        driver(py, self.0.driver(key))
    }

    /// Makes a bot forget its lane, its route and that it was stuck, as after a respawn.
    fn reset(&mut self, row: usize) -> Outcome {
        Ok(self.0.reset(row)?)
    }
}
