//! Races of cars that the caller moves.

use serde_json::json;
use trackspace::race::CarSize;
use wasm_bindgen::prelude::*;

use crate::arrays::Input;
use crate::options::{Options, with_options};
use crate::results::{events_to_js, race_results};
use crate::scanner::Scanner;
use crate::tracker::{Tracker, car_of};
use crate::value::{Outcome, read, to_js};

/// A tracker with laps, standings, traffic and events.
#[wasm_bindgen]
pub struct Race {
    pub(crate) inner: trackspace::race::Race,
    positions: Input,
}

race_results!(Race);

impl Race {
    fn race(&self) -> &trackspace::race::Race {
        &self.inner
    }
}

pub fn size_of_car(given: &mut Options<'_>) -> Outcome<CarSize> {
    let (mut length, mut width) = (CarSize::default().length(), CarSize::default().width());
    given.set("length", &mut length)?;
    given.set("width", &mut width)?;
    Ok(CarSize::new(length, width)?)
}

#[wasm_bindgen]
impl Race {
    /// It takes a copy of a tracker, which gives it its track, options and first cars.
    #[wasm_bindgen(constructor)]
    pub fn new(
        tracker: &Tracker,
        #[wasm_bindgen(unchecked_optional_param_type = "Rules")] rules: JsValue,
    ) -> Outcome<Race> {
        let inner = trackspace::race::Race::new(tracker.inner.clone(), read(&rules, "rules")?)?;
        Ok(Self { inner, positions: Input::default() })
    }

    /// Moves the clock on by `seconds`, and takes one position per row.
    pub fn update(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] positions: &JsValue,
        seconds: f64,
    ) -> Outcome {
        self.inner.update(self.positions.vectors(positions, "positions")?, seconds)?;
        Ok(())
    }

    /// The events of the last update, in order of time.
    #[wasm_bindgen(unchecked_return_type = "RaceEvent[]")]
    pub fn events(&self) -> JsValue {
        events_to_js(self.inner.events())
    }

    /// Adds a car, which starts with its first position, and gives its row.
    pub fn join(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Car & Size")] car: &JsValue,
    ) -> Outcome<usize> {
        let (car, size) = with_options(car, "car", |given| Ok((car_of(given)?, size_of_car(given)?)))?;
        Ok(self.inner.join(car, size)?)
    }

    /// Removes a car and its result.
    pub fn leave(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue) -> Outcome {
        Ok(self.inner.leave(read(row, "row")?)?)
    }

    /// Ends a car's race. It drops behind all that still run.
    pub fn retire(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue) -> Outcome {
        Ok(self.inner.retire(read(row, "row")?)?)
    }

    /// As retiring, but it also takes a finisher's result away.
    pub fn disqualify(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue) -> Outcome {
        Ok(self.inner.disqualify(read(row, "row")?)?)
    }

    /// Adds seconds to a car's result.
    #[wasm_bindgen(js_name = addPenalty)]
    pub fn add_penalty(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
        seconds: f64,
    ) -> Outcome {
        Ok(self.inner.add_penalty(read(row, "row")?, seconds)?)
    }

    /// Says that a car was moved on purpose. It keeps its laps, but this one is not clean.
    pub fn reset(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Hint")] hint: JsValue,
    ) -> Outcome {
        Ok(self.inner.reset(read(row, "row")?, read(&hint, "hint")?)?)
    }

    /// Resets a car to a free place behind where it left the track. Move it there.
    #[wasm_bindgen(unchecked_return_type = "Respawn")]
    pub fn respawn(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
    ) -> Outcome<JsValue> {
        let to = self.inner.respawn(read(row, "row")?)?;
        let at = to.section;
        Ok(to_js(
            json!({ "route": to.route, "s": to.s, "position": at.centre, "forward": at.forward, "up": at.up }),
        ))
    }

    /// As a tracker's.
    #[wasm_bindgen(unchecked_return_type = "Float32Array")]
    pub fn scan(
        &self,
        scanner: &mut Scanner,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] positions: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] headings: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "ScanOptions")] options: JsValue,
    ) -> Outcome<JsValue> {
        scanner.scan_given(self.tracker(), positions, headings, &options)
    }
}
