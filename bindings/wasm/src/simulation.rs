//! Races of bots.

use serde_json::json;
use trackspace::drive::{self, Control, SimulationOptions, Vehicle, WheelControl};
use trackspace::race::{Event, Race};
use trackspace::{CallError, Vectors};
use wasm_bindgen::prelude::*;

use crate::arrays::interleaved;
use crate::course::Course;
use crate::options::with_options;
use crate::results::{events_to_js, race_results};
use crate::scanner::Scanner;
use crate::value::{Outcome, read, to_js};

/// Bots that race vehicles, by default at 60 ticks a second. You may drive any of the cars yourself. A car's key is its row.
#[wasm_bindgen]
pub struct Simulation {
    pub(crate) inner: drive::Simulation,
    events: Vec<Event>,
}

race_results!(Simulation);

impl Simulation {
    fn race(&self) -> &Race {
        self.inner.race()
    }
}

#[wasm_bindgen]
impl Simulation {
    /// Puts this many cars on the grid of each group, at rest.
    #[wasm_bindgen(constructor)]
    pub fn new(
        course: &Course,
        #[wasm_bindgen(unchecked_param_type = "number")] cars: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "SimulationOptions")] options: JsValue,
    ) -> Outcome<Simulation> {
        let mut own = SimulationOptions::default();
        with_options(&options, "options", |given| {
            given.set("seed", &mut own.seed)?;
            given.set("rules", &mut own.rules)?;
            given.set("ghost", &mut own.ghost)?;
            given.set("walls", &mut own.walls)?;
            given.set("wallBounce", &mut own.wall_bounce)?;
            given.set("wallFriction", &mut own.wall_friction)?;
            given.set("groups", &mut own.groups)?;
            given.set("obstacles", &mut own.obstacles)?;
            given.set("rubberBand", &mut own.rubber_band)?;
            given.set("mistakes", &mut own.mistakes)?;
            given.set("pitLanes", &mut own.pit_lanes)?;
            given.set("tick", &mut own.tick)?;
            for vehicle in given.get::<Option<Vec<Vehicle>>>("classes")?.unwrap_or_default() {
                own.classes.push(drive::Course::new(course.0.track(), &vehicle)?);
            }
            (own.grid, own.engine) = (given.choice("grid")?.unwrap_or_default(), given.engine()?);
            Ok(())
        })?;
        Ok(Self { inner: drive::Simulation::new(&course.0, read(cars, "cars")?, own)?, events: Vec::new() })
    }

    /// Runs some ticks, by default one.
    pub fn step(
        &mut self,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] ticks: JsValue,
    ) -> Outcome {
        let ticks: u32 = read::<Option<_>>(&ticks, "ticks")?.unwrap_or(1);
        self.events.clear();
        (0..ticks).for_each(|_| self.events.extend_from_slice(self.inner.step()));
        Ok(())
    }

    /// The events of all ticks of the last step, in order of time.
    #[wasm_bindgen(unchecked_return_type = "RaceEvent[]")]
    pub fn events(&self) -> JsValue {
        events_to_js(&self.events)
    }

    /// Seconds per tick.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> f64 {
        self.inner.tick()
    }

    /// How many cars have neither finished nor dropped out.
    #[wasm_bindgen(getter)]
    pub fn running(&self) -> usize {
        self.inner.running()
    }

    /// The counts so far.
    #[wasm_bindgen(unchecked_return_type = "Totals")]
    pub fn totals(&self) -> JsValue {
        let totals = self.inner.totals();
        to_js(json!({
            "carTicks": totals.car_ticks, "offTrackTicks": totals.off_track_ticks,
            "contacts": totals.contacts, "respawns": totals.respawns, "wallHits": totals.wall_hits,
        }))
    }

    /// The x, y and z of every car's centre; NaN in a vacant row.
    #[wasm_bindgen(unchecked_return_type = "Float64Array")]
    pub fn positions(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Float64Array")] out: JsValue,
    ) -> Outcome<JsValue> {
        interleaved(self.inner.positions(), &out)
    }

    /// Likewise, in m/s.
    #[wasm_bindgen(unchecked_return_type = "Float32Array")]
    pub fn velocities(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Float32Array")] out: JsValue,
    ) -> Outcome<JsValue> {
        interleaved(self.inner.velocities(), &out)
    }

    /// The unit vector along every car's nose.
    #[wasm_bindgen(unchecked_return_type = "Float32Array")]
    pub fn headings(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Float32Array")] out: JsValue,
    ) -> Outcome<JsValue> {
        interleaved(self.inner.headings(), &out)
    }

    /// One car's state.
    #[wasm_bindgen(unchecked_return_type = "CarBody")]
    pub fn body(&self, #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue) -> Outcome<JsValue> {
        let row = read(row, "row")?;
        let body = self.inner.body(row).ok_or(CallError::NoSuchCar(row))?;
        let Control { throttle, steer, boost, grip, .. } = body.control;
        Ok(to_js(json!({
            "position": body.position, "velocity": body.velocity, "heading": body.heading, "up": body.up,
            "yawRate": body.yaw_rate, "steerAngle": body.steer_angle, "class": body.class, "boost": body.boost,
            "airborne": body.airborne, "control": { "throttle": throttle, "steer": steer, "boost": boost, "grip": grip },
        })))
    }

    /// Drives a car yourself, with this control until you set another. `null` gives it back to its bot.
    #[wasm_bindgen(js_name = setControl)]
    pub fn set_control(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Control | null")] control: &JsValue,
    ) -> Outcome {
        Ok(self.inner.set_control(read(row, "row")?, read(control, "control")?)?)
    }

    /// Drives a car of the single-track model toward a steering angle and a speed.
    #[wasm_bindgen(js_name = setWheelTargets)]
    pub fn set_wheel_targets(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
        angle: f32,
        speed: f32,
    ) -> Outcome {
        Ok(self.inner.set_wheel_control(read(row, "row")?, WheelControl::targets(angle, speed))?)
    }

    /// Replaces the orders of a car's bot.
    #[wasm_bindgen(js_name = setOrders)]
    pub fn set_orders(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Orders")] orders: &JsValue,
    ) -> Outcome {
        Ok(self.inner.set_orders(read(row, "row")?, &read(orders, "orders")?)?)
    }

    /// Puts an obstacle on the road, and gives its number.
    #[wasm_bindgen(js_name = addObstacle)]
    pub fn add_obstacle(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Obstacle")] obstacle: &JsValue,
    ) -> Outcome<usize> {
        Ok(self.inner.add_obstacle(read(obstacle, "obstacle")?)?)
    }

    /// The others keep their numbers.
    #[wasm_bindgen(js_name = removeObstacle)]
    pub fn remove_obstacle(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] number: &JsValue,
    ) -> Outcome {
        Ok(self.inner.remove_obstacle(read(number, "number")?)?)
    }

    /// Puts a car back on the road in the next tick, behind where it is. It keeps its laps.
    pub fn respawn(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue) -> Outcome {
        Ok(self.inner.respawn(read(row, "row")?)?)
    }

    /// Starts a car's race afresh: at a progress, some metres to the right of the centreline, and at a speed.
    pub fn restart(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
        progress: f64,
        offset: f64,
        speed: f64,
    ) -> Outcome {
        Ok(self.inner.restart(read(row, "row")?, progress, offset, speed)?)
    }

    /// Adds a car to a group, placed as by `restart`, and gives its row.
    pub fn join(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] group: &JsValue,
        progress: f64,
        offset: f64,
        speed: f64,
    ) -> Outcome<usize> {
        Ok(self.inner.join(read(group, "group")?, progress, offset, speed)?)
    }

    /// Removes a car and its result. Its row stays, vacant, until another joins.
    pub fn leave(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue) -> Outcome {
        Ok(self.inner.leave(read(row, "row")?)?)
    }

    /// All beams of the first car, then those of the second, and so on.
    #[wasm_bindgen(unchecked_return_type = "Float32Array")]
    pub fn scan(
        &self,
        scanner: &mut Scanner,
        #[wasm_bindgen(unchecked_optional_param_type = "ScanOptions")] options: JsValue,
    ) -> Outcome<JsValue> {
        let ([x, y, z], [nose_x, nose_y, nose_z]) = (self.inner.positions(), self.inner.headings());
        scanner.scan(
            self.tracker(),
            Vectors::columns(x, y, z)?,
            Vectors::columns(nose_x, nose_y, nose_z)?,
            &options,
        )
    }
}
