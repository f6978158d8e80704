//! What a race says, as dataclasses.

use pyo3::prelude::*;
use trackspace::race::{
    Advice, ClassicBand, Detail, Event, Gap, Lap, Neighbour, RaceEvent, Score, Side, Standing, Timing,
    Traffic,
};

use crate::arrays::column;
use crate::failure::Outcome;
use crate::records::{Object, keywords, record, whole_record};

pub fn lap<'py>(py: Python<'py>, lap: &Lap) -> Outcome<Object<'py>> {
    whole_record!(py, Lap; lap => number, seconds, clean, partial)
}

pub fn gap(py: Python<'_>, gap: Gap) -> Outcome<Object<'_>> {
    whole_record!(py, Gap; gap => metres, seconds, laps)
}

pub fn score(py: Python<'_>, score: Score) -> Outcome<Object<'_>> {
    whole_record!(py, Score; score => precision, points, distance, mean_offset, disqualified, mean_square; band = score.band.map(ClassicBand::name))
}

pub fn timing(py: Python<'_>, timing: Timing) -> Outcome<Object<'_>> {
    whole_record!(py, Timing;
        timing => laps, distance, remaining, speed, joined, lap_start, clean, off_track, wrong_way, best_lap, finish_time, penalty;
        state = timing.state.name())
}

pub fn standings(py: Python<'_>, lines: impl IntoIterator<Item = Standing>) -> Outcome<Vec<Object<'_>>> {
    let optional = |behind: Option<Gap>| behind.map(|behind| gap(py, behind)).transpose();
    let describe = |line: Standing| {
        whole_record!(py, Standing; line => position, row, key;
            timing = timing(py, line.timing)?, to_next = optional(line.to_next)?, to_leader = optional(line.to_leader)?)
    };
    lines.into_iter().map(describe).collect()
}

fn event<'py>(py: Python<'py>, event: &Event, race: Option<usize>) -> Outcome<Object<'py>> {
    let detail = match event.detail {
        Detail::Lap(lap) => {
            keywords!(py; lap = lap.number, seconds = lap.seconds, clean = lap.clean, partial = lap.partial)
        }
        Detail::Sector { lap, sector, seconds, .. } => {
            keywords!(py; lap = lap, sector = sector, seconds = seconds)
        }
        Detail::Cut { gained, .. } => keywords!(py; gained = gained),
        Detail::Teleport { jump, .. } => keywords!(py; jump = jump),
        Detail::Route { from, .. } => keywords!(py; from_route = from),
        Detail::Overtake { row, key, .. } => keywords!(py; row = row, key = key),
        Detail::GateMissed { gate, .. } => keywords!(py; gate = gate),
        Detail::Speeding { limit, speed, .. } => keywords!(py; limit = limit, speed = speed),
        Detail::Penalty { seconds, .. } => keywords!(py; seconds = seconds),
        Detail::Contact { row, key, speed, .. } => keywords!(py; row = row, key = key, speed = speed),
        Detail::Obstacle { index, speed, .. } => keywords!(py; obstacle = index, speed = speed),
        Detail::Wall { is_left, speed, .. } => keywords!(py; is_left = is_left, speed = speed),
        _ => keywords!(py;),
    };
    whole_record!(py, Event; event => time, row, key, route; kind = event.kind.name(), detail = detail, race = race)
}

pub fn events<'py>(py: Python<'py>, events: &[Event]) -> Outcome<Vec<Object<'py>>> {
    events.iter().map(|found| event(py, found, None)).collect()
}

pub fn race_events<'py>(py: Python<'py>, events: &[RaceEvent]) -> Outcome<Vec<Object<'py>>> {
    events.iter().map(|found| event(py, &found.event, Some(found.race))).collect()
}

pub fn traffic<'py>(py: Python<'py>, all: &[Traffic]) -> Outcome<Object<'py>> {
    let neighbours = |which: fn(&Traffic) -> Option<Neighbour>| {
        let numbers = |number: fn(Neighbour) -> f32| {
            column(py, all.iter().map(|around| which(around).map_or(f32::NAN, number)))
        };
        record!(py, Neighbours;
            row = column(py, all.iter().map(|around| which(around).map_or(-1, |other| other.row.cast_signed()))),
            distance = numbers(|other| other.distance),
            across = numbers(|other| other.across),
            closing_speed = numbers(|other| other.closing_speed),
            time_to_contact = numbers(|other| other.time_to_contact),
        )
    };
    let advice = || all.iter().map(|around| around.advice);
    let side = |advice: Option<Advice>| {
        advice.and_then(|advice| advice.side).map_or(0_isize, |side| if side == Side::Left { -1 } else { 1 })
    };
    record!(py, Traffic;
        ahead = neighbours(|around| around.ahead)?,
        behind = neighbours(|around| around.behind)?,
        left = neighbours(|around| around.left)?,
        right = neighbours(|around| around.right)?,
        free_left = column(py, advice().map(|advice| advice.map_or(f32::NAN, |advice| advice.free_left))),
        free_right = column(py, advice().map(|advice| advice.map_or(f32::NAN, |advice| advice.free_right))),
        fits_left = column(py, advice().map(|advice| advice.is_some_and(|advice| advice.fits_left))),
        fits_right = column(py, advice().map(|advice| advice.is_some_and(|advice| advice.fits_right))),
        side = column(py, advice().map(side)),
    )
}
