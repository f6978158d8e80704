//! What a caller tells a simulation: controls, orders and obstacles.

use trackspace::drive::{Control, Obstacle, Orders, RubberBand, Stop};
use wasm_bindgen::prelude::*;

use crate::options::with_options;
use crate::race::size_of_car;
use crate::value::{FromJs, Outcome};

impl FromJs for Control {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            let mut control =
                Self::new(given.get::<f64>("throttle")? as f32, given.get::<f64>("steer")? as f32);
            given.set("boost", &mut control.boost)?;
            given.set("grip", &mut control.grip)?;
            Ok(control)
        })
    }
}

impl FromJs for Stop {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            let mut stop = Self::new(given.get("s")?);
            given.set("route", &mut stop.route)?;
            given.set("offset", &mut stop.offset)?;
            given.set("seconds", &mut stop.seconds)?;
            Ok(stop)
        })
    }
}

impl FromJs for Orders {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            let mut orders = Self::default();
            given.set("pace", &mut orders.pace)?;
            given.set("skill", &mut orders.skill)?;
            given.set("takeRoutes", &mut orders.take_routes)?;
            given.set("avoidRoutes", &mut orders.avoid_routes)?;
            given.set("lane", &mut orders.lane)?;
            given.set("speedLimit", &mut orders.speed_limit)?;
            given.set("stop", &mut orders.stop)?;
            Ok(orders)
        })
    }
}

impl FromJs for Obstacle {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            let obstacle = Self::new(given.get("s")?, given.get("offset")?, size_of_car(given)?);
            let obstacle = given.apply("route", obstacle, Self::route)?;
            given.apply("group", obstacle, Self::group)
        })
    }
}

impl FromJs for RubberBand {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            let mut band = Self::new(given.get("key")?);
            given.set("strength", &mut band.strength)?;
            given.set("distance", &mut band.distance)?;
            Ok(band)
        })
    }
}
