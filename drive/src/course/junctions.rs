//! Where a branch leaves or joins another route, so that cars on the two must see each other.

use trackspace_core::internal::{Model, RouteCells};

use super::path_table::{PathKind, PathTable};
use crate::vehicle::{Units, Vehicle};

/// Seconds at top speed for which a bot looks out for the other route.
const WARNING: f64 = 3.0;

/// A fork or a join, as seen from one of its two routes.
#[derive(Clone, Copy, Debug)]
pub struct JunctionView {
    pub other: usize,
    /// Its `s`, which is the same on both.
    pub s: f64,
    pub is_join: bool,
    /// The metres from it, on the side where the routes are apart, for which they lie close together.
    pub shared: f64,
    /// The metres either way within which a car looks at the other route.
    pub reach: f64,
}

/// For each route, its junctions.
pub fn junctions(model: &Model, paths: &PathTable, vehicle: &Vehicle) -> Vec<Vec<JunctionView>> {
    let mut all = vec![Vec::new(); model.routes.len()];
    for (branch, route) in model.routes.iter().enumerate() {
        for (junction, is_join) in
            route.fork().map(|fork| (fork, false)).into_iter().chain(route.join().map(|join| (join, true)))
        {
            let place = |on: usize, metres: f64| {
                let s = junction.s + if is_join { -metres } else { metres } / model.routes[on].metres_per_s();
                paths.at(PathKind::Middle, on, model.wrap(s))
            };
            let is_close = |&metres: &f64| {
                let [own, other] = [branch, junction.route].map(|on| place(on, metres));
                let apart = own.position - other.position;
                f64::from(apart.dot(apart).sqrt() - own.on_middle().room - other.on_middle().room)
                    < vehicle.length
            };
            let steps = (1..).map(|step| f64::from(step) * vehicle.length.max(route.length() / 1e4));
            let shared = steps.take_while(|&metres| metres < route.length()).take_while(is_close).last();
            let shared = shared.unwrap_or(0.0) + vehicle.length;
            let reach = shared + WARNING * Units::of(vehicle).time * vehicle.top_speed;
            all[branch].push(JunctionView { other: junction.route, s: junction.s, is_join, shared, reach });
            all[junction.route].push(JunctionView { other: branch, s: junction.s, is_join, shared, reach });
        }
    }
    all
}
