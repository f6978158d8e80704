//! Following the cars of many races.

use pyo3::prelude::*;

use crate::batch::{BatchRace, batch_class, deliver_fixes};
use crate::engine::Engine;
use crate::failure::Outcome;
use crate::records::Object;
use crate::tracker::Tracker;
use crate::vectors::VectorArray;

impl BatchRace for Tracker {
    type Inner = trackspace::Tracker;
    type Rest = ();

    fn to_parts(&self, _: Python<'_>) -> (Self::Inner, ()) {
        (self.inner.clone(), ())
    }

    fn from_parts(_: Python<'_>, inner: Self::Inner, (): &(), engine: &Engine) -> Self {
        Self { inner, engine: engine.clone() }
    }
}

batch_class! {
    /// Many trackers, each on its own track, that are updated in one call.
    TrackerBatch(trackspace::TrackerBatch) of Tracker {
        /// As `Tracker.update`, with one position per row of the batch. Those of paused races are ignored.
        #[pyo3(signature = (positions, seconds=0.016666666666666666, *, out=None))]
        fn update<'py>(&mut self, positions: &Object<'py>, #[pyo3(from_py_with = crate::times::seconds)] seconds: f64, out: Option<&Object<'py>>) -> Outcome<Object<'py>> {
            let (array, batch) = (VectorArray::new(positions, "positions")?, &mut self.inner);
            let vectors = array.vectors()?;
            deliver_fixes(positions.py(), (batch.cars().rows(), &self.engine), out, move || {
                batch.update(vectors, seconds)?;
                Ok(batch.cars())
            })
        }
    }
}
