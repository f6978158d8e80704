//! What a race and a simulation both say of their cars.

use serde_json::{Value, json};
use trackspace::CallError;
use trackspace::race::{Detail, Event, Gap, Neighbour, Race, Side, Standing, Timing};
use wasm_bindgen::prelude::*;

use crate::value::{Outcome, read, to_js};

pub fn event_json(event: &Event) -> Value {
    let mut all = match event.detail {
        Detail::Lap(lap) => json!({ "lap": lap.number, "seconds": lap.seconds, "clean": lap.clean }),
        Detail::Sector { lap, sector, seconds, .. } => {
            json!({ "lap": lap, "sector": sector, "seconds": seconds })
        }
        Detail::Cut { gained: metres, .. } | Detail::Teleport { jump: metres, .. } => {
            json!({ "metres": metres })
        }
        Detail::Route { from, .. } => json!({ "fromRoute": from }),
        Detail::Overtake { row, key, .. } => json!({ "otherRow": row, "otherKey": key }),
        Detail::GateMissed { gate, .. } => json!({ "checkpoint": gate }),
        Detail::Speeding { limit, speed, .. } => json!({ "limit": limit, "speed": speed }),
        Detail::Penalty { seconds, .. } => json!({ "seconds": seconds }),
        Detail::Contact { row, key, speed, .. } => {
            json!({ "otherRow": row, "otherKey": key, "speed": speed })
        }
        Detail::Obstacle { index, speed, .. } => json!({ "obstacle": index, "speed": speed }),
        Detail::Wall { is_left, speed, .. } => json!({ "isLeft": is_left, "speed": speed }),
        _ => json!({}),
    };
    (all["kind"], all["time"]) = (event.kind.name().into(), event.time.into());
    (all["row"], all["key"], all["route"]) = (event.row.into(), event.key.into(), event.route.into());
    all
}

pub fn events_to_js<'a>(events: impl IntoIterator<Item = &'a Event>) -> JsValue {
    to_js(events.into_iter().map(event_json).collect())
}

fn timing_json(race: &Race, row: usize, timing: Timing) -> Value {
    json!({
        "state": timing.state.name(), "laps": timing.laps, "distance": timing.distance, "remaining": timing.remaining,
        "speed": timing.speed, "lapStart": timing.lap_start, "bestLap": timing.best_lap, "finishTime": timing.finish_time,
        "penalty": timing.penalty, "precision": race.score(row).map(|score| score.precision),
        "clean": timing.clean, "offTrack": timing.off_track, "wrongWay": timing.wrong_way,
    })
}

pub fn standings(race: &Race, group: &JsValue, most: &JsValue) -> Outcome<JsValue> {
    if !race.rules().standings {
        return Err(JsError::new("the rules keep no standings"));
    }
    let gap = |gap: Option<Gap>| {
        gap.map(|gap| json!({ "metres": gap.metres, "seconds": gap.seconds, "laps": gap.laps }))
    };
    let line = |Standing { position, row, key, timing, to_next, to_leader, .. }| {
        let mut all = timing_json(race, row, timing);
        (all["position"], all["row"], all["key"]) = (position.into(), row.into(), key.into());
        (all["toNext"], all["toLeader"]) = (gap(to_next).into(), gap(to_leader).into());
        all
    };
    let lines = race.standings(read::<Option<_>>(group, "group")?.unwrap_or(0));
    Ok(to_js(lines.take(read::<Option<_>>(most, "most")?.unwrap_or(usize::MAX)).map(line).collect()))
}

fn car_in(race: &Race, row: &JsValue) -> Outcome<(usize, Timing)> {
    let row = read(row, "row")?;
    Ok((row, race.timing(row).ok_or(CallError::NoSuchCar(row))?))
}

pub fn timing(race: &Race, row: &JsValue) -> Outcome<JsValue> {
    car_in(race, row).map(|(row, timing)| to_js(timing_json(race, row, timing)))
}

pub fn laps(race: &Race, row: &JsValue) -> Outcome<JsValue> {
    let laps = race.laps(car_in(race, row)?.0).iter();
    Ok(to_js(laps.map(|lap| json!({ "number": lap.number, "seconds": lap.seconds, "clean": lap.clean, "partial": lap.partial })).collect()))
}

pub fn traffic(race: &Race, row: &JsValue) -> Outcome<JsValue> {
    if !race.rules().traffic {
        return Err(JsError::new("the rules keep no traffic"));
    }
    let around = race.traffic(car_in(race, row)?.0).unwrap_or_default();
    let [ahead, behind, left, right] = [around.ahead, around.behind, around.left, around.right].map(|other| {
        other.map(|Neighbour { row, distance, across, closing_speed, time_to_contact, .. }| {
            json!({ "row": row, "distance": distance, "across": across, "closingSpeed": closing_speed, "timeToContact": time_to_contact })
        })
    });
    let side = around
        .advice
        .and_then(|advice| advice.side)
        .map(|side| if side == Side::Left { "left" } else { "right" });
    Ok(to_js(json!({ "ahead": ahead, "behind": behind, "left": left, "right": right, "side": side })))
}

/// Declares the methods of a class that has a `fn race(&self)`, and an `inner` that can be saved.
macro_rules! race_results {
    ($class:ident) => {
        $crate::tracker::tracker_results!($class);

        impl $class {
            fn tracker(&self) -> &trackspace::Tracker {
                self.race().tracker()
            }
        }

        #[wasm_bindgen]
        impl $class {
            /// Seconds on the race's clock.
            #[wasm_bindgen(getter)]
            pub fn time(&self) -> f64 {
                self.race().time()
            }

            /// The cars of a group, by default 0, with the leader first. For a large field, say how many you want.
            #[wasm_bindgen(unchecked_return_type = "Standing[]")]
            pub fn standings(
                &self,
                #[wasm_bindgen(unchecked_optional_param_type = "number")] group: JsValue,
                #[wasm_bindgen(unchecked_optional_param_type = "number")] most: JsValue,
            ) -> Outcome<JsValue> {
                $crate::results::standings(self.race(), &group, &most)
            }

            /// For every row, its place in its group from 1; 0 if it has none.
            #[wasm_bindgen(unchecked_return_type = "Uint32Array")]
            pub fn places(
                &self,
                #[wasm_bindgen(unchecked_optional_param_type = "Uint32Array")] out: JsValue,
            ) -> Outcome<JsValue> {
                $crate::arrays::output(self.race().places(), &out)
            }

            /// For every row, the progress that it has earned.
            #[wasm_bindgen(unchecked_return_type = "Float64Array")]
            pub fn distances(
                &self,
                #[wasm_bindgen(unchecked_optional_param_type = "Float64Array")] out: JsValue,
            ) -> Outcome<JsValue> {
                $crate::arrays::output(self.race().distances(), &out)
            }

            /// One car's race so far.
            #[wasm_bindgen(unchecked_return_type = "Timing")]
            pub fn timing(
                &self,
                #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
            ) -> Outcome<JsValue> {
                $crate::results::timing(self.race(), row)
            }

            /// A car's completed laps.
            #[wasm_bindgen(unchecked_return_type = "Lap[]")]
            pub fn laps(
                &self,
                #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
            ) -> Outcome<JsValue> {
                $crate::results::laps(self.race(), row)
            }

            /// The cars around one car. The rules must keep traffic.
            #[wasm_bindgen(unchecked_return_type = "Traffic")]
            pub fn traffic(
                &self,
                #[wasm_bindgen(unchecked_param_type = "number")] row: &JsValue,
            ) -> Outcome<JsValue> {
                $crate::results::traffic(self.race(), row)
            }

            /// The whole state, which any language and later release can restore.
            #[wasm_bindgen(js_name = toBytes)]
            pub fn to_bytes(&self) -> Vec<u8> {
                self.inner.to_bytes()
            }

            /// Takes such a state, in an object that was made with the same track and options.
            pub fn restore(
                &mut self,
                #[wasm_bindgen(unchecked_param_type = "Uint8Array | ArrayBuffer")] data: &JsValue,
            ) -> Outcome {
                Ok(self.inner.restore_bytes(&$crate::arrays::bytes(data)?)?)
            }

            /// A hash of the whole state. It is the same in every language and on every processor.
            pub fn digest(&self) -> String {
                $crate::value::digest_text(self.inner.digest())
            }
        }
    };
}
pub(crate) use race_results;
