//! Options, from their dataclasses.

use pyo3::prelude::*;
use trackspace::race::{
    CarSize, Checkpoint, ClassicRule, EventKind, FairRule, RaceRules, Scoring, SpeedLimit,
};
use trackspace::{HeightBand, TrackingRules};

use crate::failure::{Outcome, bad_value};
use crate::records::{Object, class, expect, field, given, is_a, read_fields, record, with};

pub fn tracking_rules(object: Option<&Object<'_>>) -> Outcome<TrackingRules> {
    let mut rules = TrackingRules::default();
    if let Some(object) = object {
        expect(object, &["TrackingRules"])?;
        read_fields!(object => rules; stray_widths, teleport_distance, teleport_speed);
        let [low, high] = field(object, "height_band")?;
        rules.band = HeightBand::new(low, high)?;
    }
    Ok(rules)
}

pub fn tracking_rules_record<'py>(py: Python<'py>, rules: &TrackingRules) -> Outcome<Object<'py>> {
    record!(py, TrackingRules; rules => stray_widths, teleport_distance, teleport_speed;
        height_band = (rules.band.low(), rules.band.high()))
}

/// The caller's race rules, or the default dataclass.
pub fn or_default<'py>(py: Python<'py>, rules: Option<&Object<'py>>) -> PyResult<Object<'py>> {
    rules.cloned().map_or_else(|| class(py, "RaceRules")?.call0(), Ok)
}

pub fn race_rules(object: Option<&Object<'_>>) -> Outcome<RaceRules> {
    let mut rules = RaceRules::default();
    let Some(object) = object else { return Ok(rules) };
    expect(object, &["RaceRules"])?;
    read_fields!(object => rules; laps, sectors, cut_gain, wrong_way_distance, respawn_run_up, respawn_spacing);
    read_fields!(object => rules; standings, gap_samples, traffic, passing_margin, precision_penalty);
    read_fields!(object => rules; flag, duration, several_runs);
    (rules.cuts, rules.order) =
        (field::<String>(object, "cuts")?.parse()?, field::<String>(object, "order")?.parse()?);
    rules.speed_limits =
        field::<Vec<Object<'_>>>(object, "speed_limits")?.iter().map(speed_limit).collect::<Outcome<_>>()?;
    rules.checkpoints =
        field::<Vec<Object<'_>>>(object, "checkpoints")?.iter().map(checkpoint).collect::<Outcome<_>>()?;
    rules.scoring = given(object, "scoring")?.as_ref().map(scoring).transpose()?;
    if let Some(kinds) = field::<Option<Vec<String>>>(object, "events")? {
        rules.events = kinds.iter().map(|kind| kind.parse::<EventKind>()).collect::<Result<_, _>>()?;
    }
    rules.limits =
        field::<String>(object, "limits")?.parse().map_err(|error| bad_value(format!("limits: {error}")))?;
    Ok(rules)
}

pub fn checkpoint(object: &Object<'_>) -> Outcome<Checkpoint> {
    expect(object, &["Checkpoint"])?;
    let checkpoint =
        Checkpoint::new(field(object, "s")?).between(field(object, "left")?, field(object, "right")?);
    Ok(with(checkpoint, field(object, "route")?, Checkpoint::route))
}

pub fn speed_limit(object: &Object<'_>) -> Outcome<SpeedLimit> {
    expect(object, &["SpeedLimit"])?;
    let limit = SpeedLimit::new(field(object, "speed")?).penalty(field(object, "penalty")?);
    let limit = with(limit, field(object, "between")?, |limit, [from, to]: [f64; 2]| limit.between(from, to));
    Ok(with(limit, field(object, "route")?, SpeedLimit::route))
}

pub fn scoring(object: &Object<'_>) -> Outcome<Scoring> {
    expect(object, &["FairRule", "ClassicRule"])?;
    if is_a(object, "FairRule")? {
        let mut rule = FairRule::default();
        read_fields!(object => rule; full_within, none_from, disqualifying_offset, grace_distance);
        return Ok(Scoring::Fair(rule));
    }
    let mut rule = ClassicRule::default();
    read_fields!(object => rule; look_ahead, disqualifying, award_interval, least_award, bands);
    Ok(Scoring::Classic(rule))
}

pub fn car_size(size: Option<[f64; 2]>) -> Outcome<CarSize> {
    Ok(size.map(|[length, width]| CarSize::new(length, width)).transpose()?.unwrap_or_default())
}
