//! The chequered flag of a recorded race. The cars may come in any order, so it is known only at the end of the log.
//! They are first timed without it, and then once more.

use std::collections::BTreeMap;

use super::trail::Timed;
use crate::rules::RaceRules;

/// What is kept of one car for that.
#[derive(Default)]
pub struct History {
    /// Each position, and whether it has no height.
    pub samples: Vec<(Timed, bool)>,
    /// The time at which it completed each lap, and that lap's number.
    pub lap_ends: Vec<(f64, u32)>,
}

/// When the flag falls, if it does. The duration counts from the first sample, since a log's clock may be the date.
pub fn flag_time(histories: &[History], rules: &RaceRules) -> Option<f64> {
    let start = histories
        .iter()
        .filter_map(|history| history.samples.first())
        .map(|first| first.0.time)
        .reduce(f64::min)?;
    let mut lap_ends = Vec::new();
    for history in histories {
        let last_seen = history.samples.last().map_or(start, |last| last.0.time);
        lap_ends.extend(history.lap_ends.iter().map(|&(time, laps)| (time, laps, last_seen)));
    }
    lap_ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    // For each lap, until when some car that has completed it is in the log. One whose log has ended leads no more.
    let mut seen_until = BTreeMap::new();
    for (time, laps, last_seen) in lap_ends {
        let is_time_up = rules.duration.is_some_and(|duration| time - start >= duration);
        if rules.laps == Some(laps)
            || (is_time_up && seen_until.range(laps..).all(|(_, &until)| until < time))
        {
            return Some(time);
        }
        let until = seen_until.entry(laps).or_insert(last_seen);
        *until = last_seen.max(*until);
    }
    None
}
