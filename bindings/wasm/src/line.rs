//! Racing lines.

use serde_json::json;
use trackspace::drive::{self, LinePlanner, LinePoint};
use wasm_bindgen::prelude::*;

use crate::arrays::{Input, columns};
use crate::options::{Options, with_options};
use crate::track::Track;
use crate::value::{Outcome, to_js};

/// A line round a track, with its speeds.
#[wasm_bindgen]
pub struct RacingLine(pub(crate) drive::RacingLine);

/// The hinge method's line in the making, for an editor to animate.
#[wasm_bindgen]
pub struct HingeChain(drive::HingeChain);

fn planner(track: &Track, given: &mut Options<'_>) -> Outcome<LinePlanner> {
    let planner = given.apply("vehicle", LinePlanner::new(&track.inner), LinePlanner::vehicle)?;
    let planner = given.apply("margin", planner, LinePlanner::margin)?;
    given.apply("route", planner, LinePlanner::route)
}

fn points_to_js(points: &[LinePoint]) -> JsValue {
    macro_rules! with_fields {
        ($($field:ident),*) => {
            columns([
                ("position", points.iter().flat_map(|point| point.position).collect()),
                $((stringify!($field), points.iter().map(|point| point.$field as f64).collect())),*
            ])
        };
    }
    with_fields!(s, v, offset, curvature, speed, acceleration, time, distance, route, heading)
}

#[wasm_bindgen]
impl RacingLine {
    /// Finds a line.
    pub fn plan(
        track: &Track,
        #[wasm_bindgen(unchecked_optional_param_type = "LineOptions & { method?: Method }")] options: JsValue,
    ) -> Outcome<RacingLine> {
        let (planner, method) =
            with_options(&options, "options", |given| Ok((planner(track, given)?, given.choice("method")?)))?;
        Ok(Self(planner.plan(method.unwrap_or_default())?))
    }

    /// The speeds along a line of your own, in driving order: one lap of a circuit, from anywhere.
    pub fn profile(
        track: &Track,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] positions: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "LineOptions")] options: JsValue,
    ) -> Outcome<RacingLine> {
        let planner = with_options(&options, "options", |given| planner(track, given))?;
        Ok(Self(planner.profile(Input::default().vectors(positions, "positions")?)?))
    }

    /// Metres along the line.
    #[wasm_bindgen(getter)]
    pub fn length(&self) -> f64 {
        self.0.length()
    }

    /// Seconds for a flying lap of a circuit, or for an open track from rest.
    #[wasm_bindgen(getter, js_name = lapTime)]
    pub fn lap_time(&self) -> f64 {
        self.0.lap_time()
    }

    /// Its points, in driving order from the start line.
    #[wasm_bindgen(unchecked_return_type = "LinePoints")]
    pub fn points(&self) -> JsValue {
        points_to_js(self.0.points())
    }

    /// The line at some metres, by default 0, ahead of each `s`.
    #[wasm_bindgen(unchecked_return_type = "LinePoints")]
    pub fn at(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] s: &JsValue,
        ahead: Option<f64>,
    ) -> Outcome<JsValue> {
        let mut points = Vec::new();
        self.0.targets(Input::default().numbers(s, "s")?, ahead.unwrap_or(0.0), &mut points);
        Ok(points_to_js(&points))
    }

    /// Where the vehicle brakes.
    #[wasm_bindgen(js_name = brakingZones, unchecked_return_type = "BrakingZone[]")]
    pub fn braking_zones(&self) -> JsValue {
        let zones = self.0.braking_zones().iter();
        to_js(zones.map(|zone| json!({ "fromS": zone.from_s, "toS": zone.to_s, "fromSpeed": zone.from_speed, "toSpeed": zone.to_speed })).collect())
    }

    /// Where the line is difficult, in order of `s`.
    #[wasm_bindgen(js_name = troubleSpots, unchecked_return_type = "TroubleSpot[]")]
    pub fn trouble_spots(&self) -> JsValue {
        let spots = self.0.trouble_spots().iter().map(|spot| {
            json!({ "trouble": spot.trouble.name(), "fromS": spot.from_s, "toS": spot.to_s, "speed": spot.speed, "neededSpeed": spot.needed_speed })
        });
        to_js(spots.collect())
    }
}

#[wasm_bindgen]
impl HingeChain {
    /// It begins on the centreline.
    #[wasm_bindgen(constructor)]
    pub fn new(
        track: &Track,
        #[wasm_bindgen(unchecked_optional_param_type = "LineOptions")] options: JsValue,
    ) -> Outcome<HingeChain> {
        Ok(Self(with_options(&options, "options", |given| planner(track, given))?.hinge_chain()?))
    }

    /// Lets the springs act for a moment. It gives false once the chain is at rest.
    pub fn step(&mut self) -> bool {
        self.0.step()
    }

    /// Where the hinges are now.
    pub fn positions(&self) -> Vec<f64> {
        self.0.positions().flatten().collect()
    }
}
