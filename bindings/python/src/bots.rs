//! Bots for the caller's own physics, and what they share with the simulation.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use trackspace::drive::{self, BotOptions, Control, Driver, Intent, Obstacle, RubberBand};

use crate::arrays::{column, columns};
use crate::contacts::with_tracker;
use crate::course::Course;
use crate::failure::Outcome;
use crate::orders::{orders_of, orders_record};
use crate::records::{Object, expect, field, read_fields, record, with};
use crate::rules::{car_size, checkpoint, speed_limit};
use crate::vectors::VectorArray;

pub fn obstacle(object: &Object<'_>) -> Outcome<Obstacle> {
    expect(object, &["Obstacle"])?;
    let size = car_size(field(object, "size")?)?;
    let obstacle =
        Obstacle::new(field(object, "s")?, field(object, "offset")?, size).route(field(object, "route")?);
    Ok(with(obstacle, field(object, "group")?, Obstacle::group))
}

pub fn rubber_band_of(object: &Object<'_>) -> Outcome<RubberBand> {
    expect(object, &["RubberBand"])?;
    let mut band = RubberBand::new(field(object, "key")?);
    read_fields!(object => band; strength, distance);
    Ok(band)
}

pub fn controls<'py>(py: Python<'py>, all: &[Control]) -> Outcome<Object<'py>> {
    columns!(py, Controls; all => throttle, steer, boost, grip, steer_angle)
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
/// The options are those of a `Simulation`. Bots aim for the `checkpoints`, and keep to the `speed_limits`.
#[pyclass(module = "trackspace")]
pub struct Bots(drive::Bots);

#[pymethods]
impl Bots {
    #[new]
    #[pyo3(signature = (course, *, seed=0, ghost=false, obstacles=Vec::new(), checkpoints=Vec::new(), rubber_band=None, classes=Vec::new(), mistakes=0.0, speed_limits=Vec::new(), pit_lanes=None))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        course: &Course,
        seed: u64,
        ghost: bool,
        obstacles: Vec<Object<'_>>,
        checkpoints: Vec<Object<'_>>,
        rubber_band: Option<&Object<'_>>,
        classes: Vec<Course>,
        mistakes: f64,
        speed_limits: Vec<Object<'_>>,
        pit_lanes: Option<Vec<usize>>,
    ) -> Outcome<Self> {
        let mut options = BotOptions::default();
        (options.seed, options.ghost, options.mistakes, options.pit_lanes) =
            (seed, ghost, mistakes, pit_lanes);
        options.classes = classes.into_iter().map(|class| class.inner).collect();
        options.speed_limits = speed_limits.iter().map(speed_limit).collect::<Outcome<_>>()?;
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

    /// The share of its vehicle's grip that the bot in a row counts on, or None. It falls when the car slides.
    fn grip(&self, row: usize) -> Option<f64> {
        self.0.grip(row)
    }

    /// Replaces the `Orders` of the bot in a row.
    fn set_orders(&mut self, cars: &Object<'_>, row: usize, orders: &Object<'_>) -> Outcome {
        with_tracker(cars, |tracker| Ok(self.0.set_orders(tracker, row, &orders_of(orders)?)?))
    }

    /// The orders of the bot in a row, less a stop that is over, or None.
    fn orders<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Option<Object<'py>>> {
        self.0.orders(row).map(|orders| orders_record(py, orders)).transpose()
    }

    /// Says which class of vehicle the car in a row is: 0 for the course's own, and from 1 for the `classes`.
    fn set_class(&mut self, cars: &Object<'_>, row: usize, vehicle_class: usize) -> Outcome {
        with_tracker(cars, |tracker| Ok(self.0.set_class(tracker, row, vehicle_class)?))
    }

    /// Puts an obstacle on the road, and gives its number.
    fn add_obstacle(&mut self, new: &Object<'_>) -> Outcome<usize> {
        Ok(self.0.add_obstacle(obstacle(new)?)?)
    }

    /// Puts another obstacle in the place of the one with a number.
    fn move_obstacle(&mut self, number: usize, to: &Object<'_>) -> Outcome {
        Ok(self.0.move_obstacle(number, obstacle(to)?)?)
    }

    /// Removes an obstacle. The others keep their numbers.
    fn remove_obstacle(&mut self, number: usize) -> Outcome {
        Ok(self.0.remove_obstacle(number)?)
    }

    /// All that the bots have decided and learnt, which any process, language and later release can restore.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    /// Takes such a state, from bots that were set up alike.
    fn restore_bytes(&mut self, data: &[u8]) -> Outcome {
        Ok(self.0.restore_bytes(data)?)
    }

    /// Makes a bot forget its lane, its route and that it was stuck, as after a respawn.
    fn reset(&mut self, row: usize) -> Outcome {
        Ok(self.0.reset(row)?)
    }
}
