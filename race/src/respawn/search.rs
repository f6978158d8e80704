//! The search for a respawn place, for races and for bots. They differ only in what they know of the vehicle.

use trackspace_core::internal::Model;

/// Whether a car can drive on from a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suitability {
    /// It can start from rest.
    Standing,
    /// It needs a flying start at this speed, in m/s.
    Rolling(f64),
    /// It cannot be put here.
    Unfit,
    /// Nor anywhere within these metres behind here.
    UnfitFor(f64),
}

/// A place to drive on from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RespawnPlace {
    /// The route.
    pub route: usize,
    /// The place along it.
    pub s: f64,
    /// The speed that the car needs there, in m/s; 0 if it can start from rest.
    pub speed: f64,
}

/// Goes back from a route and an `s` in steps of some metres, as far as `reach`. Gives the first place from which a
/// car can start from rest, or else the farthest at which a flying start will do, which has the longest run-up.
pub fn find_respawn(
    model: &Model,
    (route, s): (usize, f64),
    step: f64,
    reach: f64,
    mut suitability: impl FnMut(usize, f64) -> Suitability,
) -> Option<RespawnPlace> {
    let s = if model.closed { s } else { s.clamp(0.0, model.length) };
    let (mut skipped, mut steps, mut rolling) = (0.0, 0, None);
    loop {
        let metres = skipped + f64::from(steps) * step;
        if metres > reach {
            return rolling;
        }
        let (route, s) = model.advance(route, s, -metres);
        let place = RespawnPlace { route, s: s.max(0.0), speed: 0.0 };
        steps += 1;
        match suitability(route, place.s) {
            Suitability::Standing => return Some(place),
            Suitability::Rolling(speed) => rolling = Some(RespawnPlace { speed, ..place }),
            Suitability::Unfit => {}
            Suitability::UnfitFor(more) => (skipped, steps) = (metres + more, 0),
        }
        if s <= 0.0 && !model.closed {
            return rolling;
        }
    }
}
