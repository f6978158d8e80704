//! The rules of a race.

use trackspace::race::{Checkpoint, ClassicRule, EventKind, RaceRules, Scoring, SpeedLimit};
use wasm_bindgen::prelude::*;

use crate::options::with_options;
use crate::value::{FromJs, Named, Outcome, wrong};

impl FromJs for Checkpoint {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            let checkpoint = Self::new(given.get("s")?);
            let checkpoint = given
                .apply("between", checkpoint, |gate, [left, right]: [f64; 2]| gate.between(left, right))?;
            given.apply("route", checkpoint, Self::route)
        })
    }
}

impl FromJs for SpeedLimit {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            let limit = Self::new(given.get("speed")?);
            let limit =
                given.apply("between", limit, |limit, [from, to]: [f64; 2]| limit.between(from, to))?;
            let limit = given.apply("route", limit, Self::route)?;
            given.apply("penalty", limit, Self::penalty)
        })
    }
}

impl FromJs for Scoring {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        match value.as_string().as_deref() {
            Some("fair") => Ok(Self::default()),
            Some("classic") => Ok(Self::Classic(ClassicRule::default())),
            _ => Err(wrong(name, "fair or classic", value)),
        }
    }
}

impl FromJs for RaceRules {
    fn from_js(value: &JsValue, name: &str) -> Outcome<Self> {
        with_options(value, name, |given| {
            let mut rules = Self::default();
            given.set("laps", &mut rules.laps)?;
            given.set("duration", &mut rules.duration)?;
            given.set("flag", &mut rules.flag)?;
            given.set("sectors", &mut rules.sectors)?;
            given.set("checkpoints", &mut rules.checkpoints)?;
            given.set("speedLimits", &mut rules.speed_limits)?;
            given.set("cutGain", &mut rules.cut_gain)?;
            given.set("wrongWayDistance", &mut rules.wrong_way_distance)?;
            given.set("respawnRunUp", &mut rules.respawn_run_up)?;
            given.set("respawnSpacing", &mut rules.respawn_spacing)?;
            given.set("standings", &mut rules.standings)?;
            given.set("gapSamples", &mut rules.gap_samples)?;
            given.set("traffic", &mut rules.traffic)?;
            given.set("passingMargin", &mut rules.passing_margin)?;
            given.set("scoring", &mut rules.scoring)?;
            given.set("precisionPenalty", &mut rules.precision_penalty)?;
            given.set("severalRuns", &mut rules.several_runs)?;
            rules.limits = given.choice("limits")?.unwrap_or(rules.limits);
            rules.cuts = given.choice("cuts")?.unwrap_or_default();
            rules.order = given.choice("order")?.unwrap_or_default();
            if let Some(kinds) = given.get::<Option<Vec<Named<EventKind>>>>("events")? {
                rules.events = kinds.into_iter().map(|kind| kind.0).collect();
            }
            Ok(rules)
        })
    }
}
