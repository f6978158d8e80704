//! The tracker, and what a race and a simulation have of theirs.

use trackspace::{Car, HeightBand, Hint, TrackingRules};
use wasm_bindgen::prelude::*;

use crate::arrays::Input;
use crate::options::{Options, with_options};
use crate::scanner::Scanner;
use crate::track::Track;
use crate::value::{FromJs, Outcome, car_count, digest_text, read};

/// Follows cars from tick to tick. Each car is a row of the positions and of the results.
#[wasm_bindgen]
pub struct Tracker {
    pub(crate) inner: trackspace::Tracker,
    positions: Input,
}

impl FromJs for Hint {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            let hint = given.apply("s", Self::none(), Self::s)?;
            let hint = given.apply("heading", hint, Self::heading)?;
            given.apply("route", hint, Self::route)
        })
    }
}

pub fn car_of(given: &mut Options<'_>) -> Outcome<Car> {
    let car = Car::new(given.get("key")?).hint(given.get("hint")?);
    let car = given.apply("group", car, Car::group)?;
    given.apply("start", car, Car::start)
}

/// Declares the methods of a class that has a `fn tracker(&self)`.
macro_rules! tracker_results {
    ($class:ident) => {
        #[wasm_bindgen]
        impl $class {
            /// The number of rows, vacant ones included.
            #[wasm_bindgen(getter)]
            pub fn rows(&self) -> usize {
                self.tracker().rows()
            }

            /// The SIMD level in use.
            #[wasm_bindgen(getter, unchecked_return_type = "Simd")]
            pub fn simd(&self) -> String {
                self.tracker().engine().simd().to_string()
            }

            /// Every row's latest track coordinates. With `out`, only its arrays are filled, and no new ones are made.
            #[wasm_bindgen(unchecked_return_type = "Fixes")]
            pub fn fixes(
                &self,
                #[wasm_bindgen(unchecked_optional_param_type = "Partial<Fixes>")] out: JsValue,
            ) -> Outcome<JsValue> {
                $crate::fixes::fixes_to_js(self.tracker().fixes(), &out)
            }
        }
    };
}
pub(crate) use tracker_results;
tracker_results!(Tracker);

impl Tracker {
    fn tracker(&self) -> &trackspace::Tracker {
        &self.inner
    }
}

#[wasm_bindgen]
impl Tracker {
    /// It starts with some cars, whose keys are their rows.
    #[wasm_bindgen(constructor)]
    pub fn new(
        track: &Track,
        #[wasm_bindgen(unchecked_param_type = "number")] cars: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "TrackerOptions")] options: JsValue,
    ) -> Outcome<Tracker> {
        let mut rules = TrackingRules::default();
        let engine = with_options(&options, "options", |given| {
            if let Some([low, high]) = given.get::<Option<[f64; 2]>>("band")? {
                rules.band = HeightBand::new(low, high)?;
            }
            given.set("strayWidths", &mut rules.stray_widths)?;
            given.set("teleportDistance", &mut rules.teleport_distance)?;
            given.set("teleportSpeed", &mut rules.teleport_speed)?;
            given.engine()
        })?;
        let inner =
            trackspace::Tracker::new(&track.inner, car_count(cars)?).with_engine(engine).with_rules(rules)?;
        Ok(Self { inner, positions: Input::default() })
    }

    /// Resolves one position per row, `seconds` after the last. A position that is not finite is no error.
    pub fn update(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] positions: &JsValue,
        seconds: f64,
    ) -> Outcome {
        self.inner.update(self.positions.vectors(positions, "positions")?, seconds)?;
        Ok(())
    }

    /// Adds a car in the lowest vacant row, or else in a new last row, and gives that row.
    pub fn add(&mut self, #[wasm_bindgen(unchecked_param_type = "Car")] car: &JsValue) -> Outcome<usize> {
        Ok(self.inner.add(with_options(car, "car", car_of)?)?)
    }

    /// Removes a car. Its row stays, vacant, until another is added.
    pub fn remove(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue) -> Outcome {
        Ok(self.inner.remove(read(row, "row")?)?)
    }

    /// Says that a car was moved on purpose, so that its next position is looked up afresh.
    pub fn reset(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Hint")] hint: JsValue,
    ) -> Outcome {
        Ok(self.inner.reset(read(row, "row")?, read(&hint, "hint")?)?)
    }

    /// All beams of the first car, then those of the second, and so on. The positions are those of the last update.
    #[wasm_bindgen(unchecked_return_type = "Float32Array")]
    pub fn scan(
        &self,
        scanner: &mut Scanner,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] positions: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] headings: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "ScanOptions")] options: JsValue,
    ) -> Outcome<JsValue> {
        scanner.scan_given(&self.inner, positions, headings, &options)
    }

    /// A hash of every car's key and fix. It is the same in every language and on every processor.
    pub fn digest(&self) -> String {
        digest_text(self.inner.digest())
    }
}
