//! Parts of the track on which cars must be slow.

use trackspace_core::Track;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

/// A car remembers in one word which limits it has broken.
pub const MOST_SPEED_LIMITS: usize = u32::BITS as usize;

/// A speed limit on a route, such as a pit lane, or on a range of `s`. A car that breaks it gets one
/// [`Speeding`](crate::EventKind::Speeding) event for each visit.
///
/// ```
/// # use trackspace_race::{RaceRules, SpeedLimit};
/// let mut rules = RaceRules::default();
/// rules.speed_limits = vec![SpeedLimit::new(80.0 / 3.6).route(1).penalty(5.0)];
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct SpeedLimit {
    pub(crate) speed: f64,
    pub(crate) range: Option<[f64; 2]>,
    pub(crate) route: Option<usize>,
    pub(crate) penalty: f64,
}

impl SpeedLimit {
    /// A limit in m/s, everywhere and with no penalty.
    pub fn new(speed: f64) -> Self {
        Self { speed, range: None, route: None, penalty: 0.0 }
    }

    /// Only from one `s` to another. On a circuit the range may run across the start line.
    pub fn between(self, from: f64, to: f64) -> Self {
        Self { range: Some([from, to]), ..self }
    }

    /// Only on this route.
    pub fn route(self, route: usize) -> Self {
        Self { route: Some(route), ..self }
    }

    /// Each time that a car breaks it, these seconds are added to the car's result.
    pub fn penalty(self, seconds: f64) -> Self {
        Self { penalty: seconds, ..self }
    }

    pub(super) fn check(&self, track: &Track) -> Result<(), CallError> {
        let Self { speed, range, route, penalty } = *self;
        check_range("a speed limit", "finite and above 0", speed, speed > 0.0 && speed.is_finite())?;
        check_range("the penalty for speeding", "from 0 to 1e9", penalty, (0.0..=1e9).contains(&penalty))?;
        let route = route.unwrap_or(0);
        let is_route = route < track.routes().len();
        check_range("the route of a speed limit", "one that the track has", route as f64, is_route)?;
        let Some([from, to]) = range else { return Ok(()) };
        for s in [from, to] {
            check_range("the s of a speed limit", "on the lap", s, (0.0..=track.length()).contains(&s))?;
        }
        let is_range = from < to || (from > to && track.is_closed());
        check_range("the end of a speed limit", "after its start", to, is_range)
    }
}

/// Its speed, and its range of `s` and its route if it has them.
pub fn speed_limit_parts(
    SpeedLimit { speed, range, route, .. }: SpeedLimit,
) -> (f64, Option<[f64; 2]>, Option<usize>) {
    (speed, range, route)
}

/// # Errors
/// If a race would refuse it.
pub fn check_speed_limit(limit: &SpeedLimit, track: &Track) -> Result<(), CallError> {
    limit.check(track)
}
