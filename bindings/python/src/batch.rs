//! What all kinds of batch of races have alike.

use pyo3::prelude::*;
use trackspace::{BatchCars, CallError};

use crate::arrays::column;
use crate::engine::Engine;
use crate::failure::Outcome;
use crate::fixes::{Batch, deliver};
use crate::records::Object;

/// A class whose objects can be the races of a batch.
pub trait BatchRace: Sized {
    /// The engine's own type.
    type Inner;
    /// What else the object holds, which the batch keeps beside it.
    type Rest;

    fn to_parts(&self, py: Python<'_>) -> (Self::Inner, Self::Rest);

    fn from_parts(py: Python<'_>, inner: Self::Inner, rest: &Self::Rest, engine: &Engine) -> Self;
}

/// Runs a tick, and then copies the fixes. Their `length` is that of each row's track.
pub fn deliver_fixes<'py, 'a>(
    py: Python<'py>,
    (rows, engine): (usize, &Engine),
    out: Option<&Object<'py>>,
    tick: impl FnOnce() -> Result<BatchCars<'a>, CallError> + Send,
) -> Outcome<Object<'py>> {
    let mut lengths = vec![f64::NAN; rows];
    let fixes = deliver(py, Batch { rows, length: f64::NAN, engine: engine.inner.clone() }, out, || {
        let cars = tick()?;
        for (rows, track) in cars.races().filter_map(|race| cars.rows_of(race).zip(cars.track(race))) {
            rows.iter().for_each(|&row| lengths[row] = track.length());
        }
        Ok(cars.fixes())
    })?;
    fixes.setattr("length", column(py, lengths))?;
    Ok(fixes)
}

/// `batch_class!(Name, RaceClass, { its own methods })` declares the class, around the engine's type `$inner`.
macro_rules! batch_class {
    ($(#[$about:meta])* $class:ident($inner:ty) of $race:ident { $($methods:tt)* }) => {
        $(#[$about])*
        #[pyclass(module = "trackspace")]
        pub struct $class {
            pub inner: $inner,
            /// The threads and the SIMD level of all races.
            #[pyo3(get)]
            engine: $crate::engine::Engine,
            rest: std::collections::HashMap<usize, <$race as $crate::batch::BatchRace>::Rest>,
            contacts: trackspace::BatchContacts,
        }

        #[pymethods]
        impl $class {
            #[new]
            #[pyo3(signature = (*, engine=None))]
            fn new(engine: Option<$crate::engine::Engine>) -> Self {
                let engine = engine.unwrap_or_default();
                let inner = <$inner>::new().with_engine(engine.inner.clone());
                Self { inner, engine, rest: Default::default(), contacts: Default::default() }
            }

            /// Adds a copy of a race as it stands, and gives its number: the lowest that is not in use.
            ///
            /// Its rows get the lowest vacant rows of the batch, or else new last ones.
            fn open(&mut self, py: Python<'_>, race: &$race) -> usize {
                let (inner, rest) = $crate::batch::BatchRace::to_parts(race, py);
                let number = self.inner.open(inner);
                self.rest.insert(number, rest);
                number
            }

            /// Takes a race out and gives it. Its rows stay, vacant, until another race needs them.
            fn close(&mut self, py: Python<'_>, race: usize) -> Outcome<$race> {
                let closed = $crate::batch::BatchRace::from_parts(py, self.inner.close(race)?, &self.rest[&race], &self.engine);
                self.rest.remove(&race);
                Ok(closed)
            }

            /// Leaves a race out of the ticks. Its clock stops, and its rows keep their results.
            fn pause(&mut self, race: usize) -> Outcome {
                Ok(self.inner.pause(race)?)
            }

            /// Lets a paused race go on.
            fn resume(&mut self, race: usize) -> Outcome {
                Ok(self.inner.resume(race)?)
            }

            /// Whether a race is open and paused.
            fn is_paused(&self, race: usize) -> bool {
                self.inner.cars().is_paused(race)
            }

            /// A copy of one race, with its own rows from 0. Change it, and put it back with `replace`.
            fn copy(&self, py: Python<'_>, race: usize) -> Outcome<$race> {
                Ok($crate::batch::BatchRace::from_parts(py, self.inner.copy(race)?, &self.rest[&race], &self.engine))
            }

            /// Puts a copy of `by` in the place of a race, which keeps its number and its rows in the batch.
            fn replace(&mut self, py: Python<'_>, race: usize, by: &$race) -> Outcome {
                let (inner, rest) = $crate::batch::BatchRace::to_parts(by, py);
                self.inner.edit(race, |race| *race = inner)?;
                self.rest.insert(race, rest);
                Ok(())
            }

            /// The batch's row for each of a race's own rows.
            fn rows_of<'py>(&self, py: Python<'py>, race: usize) -> Outcome<Object<'py>> {
                let rows = self.inner.cars().rows_of(race).ok_or(trackspace::CallError::NoSuchRace(race))?;
                Ok($crate::arrays::column(py, rows.iter().copied()))
            }

            /// The latest fix of every row. Their `length` is that of each row's track.
            #[pyo3(signature = (*, out=None))]
            fn fixes<'py>(&self, py: Python<'py>, out: Option<&Object<'py>>) -> Outcome<Object<'py>> {
                let cars = self.inner.cars();
                $crate::batch::deliver_fixes(py, (cars.rows(), &self.engine), out, || Ok(cars))
            }

            /// As `Placer.frames`, at every row's latest fix.
            fn frames<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
                let cars = self.inner.cars();
                $crate::road_answers::frames(py, &$crate::road_answers::answers(py, |frames| cars.frames(frames))?)
            }

            /// As `Placer.motion`, at every row's latest fix.
            fn motion<'py>(&self, velocities: &Object<'py>, headings: &Object<'py>) -> Outcome<Object<'py>> {
                let (py, cars) = (headings.py(), self.inner.cars());
                $crate::road_answers::motion(velocities, headings, |velocities, headings| {
                    $crate::road_answers::answers(py, |motions| cars.motion(velocities, headings, motions))
                })
            }

            /// As `Placer.look_ahead`, at every row's latest fix.
            #[pyo3(signature = (headings, distances, *, ups=None))]
            fn look_ahead<'py>(&self, headings: &Object<'py>, distances: &Object<'py>, ups: Option<&Object<'py>>) -> Outcome<Object<'py>> {
                let (py, cars) = (headings.py(), self.inner.cars());
                $crate::road_answers::look_ahead(headings, distances, ups, |headings, ups, distances| {
                    $crate::road_answers::answers(py, |samples| cars.look_ahead(headings, ups, distances, samples))
                })
            }

            /// As `Contacts.between_cars`, with the batch's rows, in order of race.
            fn contacts<'py>(&mut self, boxes: &Object<'py>) -> Outcome<Object<'py>> {
                let (cars, finder) = (self.inner.cars(), &mut self.contacts);
                let found = $crate::contacts::with_boxes(boxes, None, move |boxes| finder.between_cars(cars, boxes))?;
                $crate::contacts::car_contacts(boxes.py(), found)
            }

            /// As `Contacts.with_edges`, with the batch's rows, in order of race.
            fn edge_contacts<'py>(&mut self, boxes: &Object<'py>) -> Outcome<Object<'py>> {
                let (cars, finder) = (self.inner.cars(), &mut self.contacts);
                let found = $crate::contacts::with_boxes(boxes, None, move |boxes| finder.with_edges(cars, boxes))?;
                $crate::contacts::edge_contacts(boxes.py(), found)
            }

            /// As `Raycaster.cast`, with the same number of rays for every row, each against its own race's track.
            #[pyo3(signature = (origins, directions, max_distance=f64::INFINITY, *, walls=false))]
            fn cast<'py>(&self, origins: &Object<'py>, directions: &Object<'py>, max_distance: f64, walls: bool) -> Outcome<Object<'py>> {
                let (cars, caster) = (self.inner.cars(), trackspace::BatchRaycaster::new());
                let caster = if walls { caster.with_walls(Default::default()) } else { caster };
                $crate::raycaster::ray_hits(origins, directions, None, |origins, directions, hits| {
                    caster.cast(cars, origins, directions, max_distance, hits)
                })
            }

            /// The number of rows, vacant ones included.
            #[getter]
            fn rows(&self) -> usize {
                self.inner.cars().rows()
            }

            /// The numbers of the open races.
            #[getter]
            fn races(&self) -> Vec<usize> {
                self.inner.cars().races().collect()
            }

            /// The race of each row; -1 where there is no car.
            #[getter]
            fn race_of<'py>(&self, py: Python<'py>) -> Object<'py> {
                let cars = self.inner.cars();
                $crate::arrays::column(py, (0..cars.rows()).map(|row| cars.race_of(row).map_or(-1, usize::cast_signed)))
            }

            /// The key of each row, which is unique within its race; 0 where there is no car.
            #[getter]
            fn keys<'py>(&self, py: Python<'py>) -> Object<'py> {
                let cars = self.inner.cars();
                $crate::arrays::column(py, (0..cars.rows()).map(|row| cars.key_of(row).unwrap_or(0)))
            }

            $($methods)*
        }
    };
}

pub(crate) use batch_class;
