//! The stretches that a car gets through only with speed: loops, walls, steep climbs and jumps, each with its run-up.

use trackspace_core::internal::{Model, RouteCells};

use super::path_table::PathTable;
use crate::vehicle::Vehicle;

/// Lengths of a car that must lie between two stretches for a car to wait there.
const WAITING_LENGTHS: f64 = 3.0;

/// Its `s` is not wrapped.
#[derive(Clone, Copy, Debug)]
pub struct RunUp {
    pub route: usize,
    /// The last place from which a car can start at rest, and the next at which it can stop.
    pub entry: f64,
    pub exit: f64,
    /// The exit of the one before and the entry of the next, or else the route's ends.
    pub last_exit: f64,
    pub next_entry: f64,
    /// The greatest speed that a car needs in it.
    pub speed: f64,
}

/// In order of route and `s`. A circuit with no place to stop has none.
pub fn run_ups(model: &Model, paths: &PathTable, vehicle: &Vehicle) -> Vec<RunUp> {
    let mut all = Vec::new();
    for (route, strip) in paths.strips.strips.iter().enumerate() {
        let ([from, to], is_ring) = (model.routes[route].s_range(), model.closed && route == 0);
        let (step, least) = (strip.s(1.0) - strip.s(0.0), WAITING_LENGTHS * vehicle.length);
        let places = (0..).map(|index| from + (f64::from(index) + 0.5) * step).take_while(|&s| s < to);
        let mut found: Vec<RunUp> = Vec::new();
        for s in places.filter(|&s| paths.needs_speed(route, model.wrap(s))) {
            match found.last_mut() {
                Some(last) if s - last.exit < least + step => last.exit = s + step,
                _ => found.push(RunUp {
                    route,
                    entry: s - step,
                    exit: s + step,
                    last_exit: f64::MIN,
                    next_entry: to,
                    speed: 0.0,
                }),
            }
            let needed = paths
                .launch_speed(route, model.wrap(s))
                .map_or(0.0, |_| paths.needed_speed(route, model.wrap(s)));
            found.last_mut().into_iter().for_each(|last| last.speed = last.speed.max(needed));
        }
        if is_ring && found.last().is_some_and(|last| found[0].entry + model.length - last.exit < least) {
            let first = found.remove(0);
            found.last_mut().into_iter().for_each(|last| {
                (last.exit, last.speed) = (first.exit + model.length, last.speed.max(first.speed))
            });
        }
        for index in 0..found.len() {
            let before_first = if is_ring { found[found.len() - 1].exit - model.length } else { f64::MIN };
            found[index].last_exit = index.checked_sub(1).map_or(before_first, |last| found[last].exit);
            let after_last = if is_ring { found[0].entry + model.length } else { to };
            found[index].next_entry = found.get(index + 1).map_or(after_last, |next| next.entry);
        }
        all.extend(found);
    }
    all
}
