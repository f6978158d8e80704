//! Which passes are overtakes, and when in the tick they happened.

use trackspace_spatial::Tracker;
use trackspace_spatial::internal::Pass;

use crate::data::{CarState, Cars, Heats};
use crate::event::{Detail, Event, EventKind};

/// The event for a pass of the present tick, if it is an overtake and the rules want those.
pub fn overtake_of(tracker: &Tracker, heats: &Heats, cars: &Cars, pass: &Pass) -> Option<Event> {
    let (row, other) = (pass.passer as usize, pass.passed as usize);
    let (heat, latest, records) = (heats.of(row), &cars.latest, [&cars.records[row], &cars.records[other]]);
    let [passer, passed] = [row, other].map(|row| {
        let has_moved = latest.time.values()[row] > heat.time_before;
        let (distance, step) = (latest.distance.values()[row], f64::from(tracker.fixes().step()[row]));
        [if has_moved { distance - step } else { distance }, distance]
    });
    let counts = heat.rules.reports_overtakes()
        && records.iter().all(|record| record.state == CarState::Running)
        && is_overtake(passer, passed, records[0].joined.max(records[1].joined), heat.time_before);
    counts.then(|| {
        let time = passing_time(passer, passed, [heat.time_before, heat.time]);
        Event::new(
            tracker,
            row,
            time,
            EventKind::Overtake,
            Detail::Overtake { row: other, key: tracker.keys()[other] },
        )
    })
}

/// Whether a change of order is an overtake, from each car's distance at the start and the end of some time.
/// Cars that start level (within 0.1 mm) are ordered by key, and to leave that order is no overtake.
pub fn is_overtake(passer: [f64; 2], passed: [f64; 2], later_start: f64, from: f64) -> bool {
    passed[0] - passer[0] > 1e-4 || later_start < from
}

/// When one car drew level with another, from each one's distance at the start and the end of some time.
pub fn passing_time(passer: [f64; 2], passed: [f64; 2], [from, to]: [f64; 2]) -> f64 {
    let fraction = (passed[0] - passer[0]) / ((passer[1] - passer[0]) - (passed[1] - passed[0]));
    if fraction < 1.0 { from + (to - from) * fraction.max(0.0) } else { to }
}
