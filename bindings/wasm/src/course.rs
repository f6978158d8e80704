//! Vehicles, and tracks as they drive them.

use js_sys::JSON;
use trackspace::drive::{self, CourseOptions, Vehicle};
use trackspace_formats::internal::read_vehicle;
use wasm_bindgen::prelude::*;

use crate::line::RacingLine;
use crate::options::with_options;
use crate::track::Track;
use crate::value::{FromJs, Outcome, read, wrong};

/// A track as one vehicle drives it, with its racing line. Building it is slow, so share it among simulations.
#[wasm_bindgen]
pub struct Course(pub(crate) drive::Course);

impl FromJs for Vehicle {
    /// An object goes through the reader of vehicle files, so that the two cannot differ.
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        let refused = || wrong(name, "\"f1tenth\", or an object like a vehicle's file", value);
        if let Some(preset) = value.as_string() {
            return Self::preset(&preset).ok_or_else(refused);
        }
        // JSON would turn NaN into null, which stands for the default.
        let as_text =
            Closure::<dyn Fn(JsValue, JsValue) -> JsValue>::new(|_, value: JsValue| match value.as_f64() {
                Some(number) if !number.is_finite() => number.to_string().into(),
                _ => value,
            });
        let text =
            JSON::stringify_with_replacer(value, as_text.as_ref()).ok().and_then(|text| text.as_string());
        Ok(read_vehicle(name, text.ok_or_else(refused)?.as_bytes())?)
    }
}

#[wasm_bindgen]
impl Course {
    /// By default it is for a full-size car.
    #[wasm_bindgen(constructor)]
    pub fn new(
        track: &Track,
        #[wasm_bindgen(unchecked_optional_param_type = "CourseOptions")] options: JsValue,
    ) -> Outcome<Course> {
        let (mut vehicle, mut own) = (Vehicle::default(), CourseOptions::default());
        with_options(&options, "options", |given| {
            given.set("vehicle", &mut vehicle)?;
            own.method = given.choice("method")?;
            given.set("margin", &mut own.margin)?;
            given.set("walls", &mut own.walls)?;
            given.set("checkpoints", &mut own.checkpoints)
        })?;
        Ok(Self(drive::Course::with_options(&track.inner, &vehicle, own)?))
    }

    /// Seconds for a perfect lap.
    #[wasm_bindgen(getter, js_name = idealLapTime)]
    pub fn ideal_lap_time(&self) -> f64 {
        self.0.ideal_lap_time()
    }

    /// A copy of the line that takes a route, by default the main road.
    pub fn line(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] route: JsValue,
    ) -> Outcome<RacingLine> {
        let line = self.0.line(read::<Option<_>>(&route, "route")?.unwrap_or(0));
        Ok(RacingLine(line.ok_or_else(|| wrong("route", "one that has a line", &route))?.clone()))
    }
}
