//! Cuts a track into legs, in each of which a bot has one choice of route to make.
//!
//! Branches whose ranges overlap share a leg. Legs meet midway between such clusters, where the lines of all
//! routes agree best.

use trackspace_core::internal::{Model, RouteCells};

use crate::line::{Corridor, LEAST_ROOM, RacingLine};

#[derive(Clone, Debug)]
pub struct Leg {
    /// On a circuit the second may pass the length.
    pub range: [f64; 2],
    /// The main road, then its branches.
    pub routes: Vec<usize>,
}

/// The range of the main road that a car which takes a branch leaves out. It starts within the first lap.
pub fn bypassed(model: &Model, route: usize) -> [f64; 2] {
    let [mut from, mut to] = model.routes[route].s_range();
    let [mut first, mut last] = [route; 2];
    while let Some(fork) = model.routes[first].fork().filter(|fork| fork.route > 0) {
        let parent = &model.routes[fork.route];
        (first, from) = (fork.route, from - (model.unwrap_on(parent, fork.s) - parent.s_range()[0]));
    }
    while let Some(join) = model.routes[last].join().filter(|join| join.route > 0) {
        let parent = &model.routes[join.route];
        (last, to) = (join.route, to + (parent.s_range()[1] - model.unwrap_on(parent, join.s)));
    }
    [model.wrap(from), model.wrap(from) + (to - from).min(model.length)]
}

/// In order of `s`. A track without branches is one leg.
pub fn legs(model: &Model) -> Vec<Leg> {
    let mut branches: Vec<Leg> = (1..model.routes.len())
        .map(|route| Leg { range: bypassed(model, route), routes: vec![route] })
        .collect();
    branches.sort_by(|a, b| a.range[0].total_cmp(&b.range[0]));
    let mut clusters: Vec<Leg> = Vec::new();
    for branch in branches {
        match clusters.last_mut().filter(|last| branch.range[0] < last.range[1]) {
            Some(last) => last.absorb(branch, 0.0),
            None => clusters.push(branch),
        }
    }
    while model.closed
        && clusters.len() > 1
        && clusters[0].range[0] + model.length < clusters[clusters.len() - 1].range[1]
    {
        let (first, last) = (clusters.remove(0), clusters.len() - 1);
        clusters[last].absorb(first, model.length);
    }
    let (Some(first), Some(last)) = (clusters.first(), clusters.last()) else {
        return vec![Leg { range: [0.0, model.length], routes: vec![0] }];
    };
    let start = if model.closed { (last.range[1] - model.length + first.range[0]) / 2.0 } else { 0.0 };
    let between = clusters.windows(2).map(|pair| (pair[0].range[1] + pair[1].range[0]) / 2.0);
    let borders: Vec<f64> = [start].into_iter().chain(between).chain([start + model.length]).collect();
    let leg = |(cluster, pair): (&Leg, &[f64])| Leg {
        range: [pair[0], pair[1]],
        routes: [0].into_iter().chain(cluster.routes.iter().copied()).collect(),
    };
    clusters.iter().zip(borders.windows(2)).map(leg).collect()
}

impl Leg {
    fn absorb(&mut self, other: Self, shift: f64) {
        self.range[1] = self.range[1].max(other.range[1] + shift);
        self.routes.extend(other.routes);
    }
}

/// The route that lies under a lap by `route`, at an `s`.
pub fn road_of(model: &Model, mut route: usize, s: f64) -> usize {
    loop {
        let (own, [from, to]) = (&model.routes[route], model.routes[route].s_range());
        route = match (own.fork(), own.join(), model.unwrap_on(own, s)) {
            (Some(fork), _, here) if here < from => fork.route,
            (_, Some(join), here) if here > to => join.route,
            _ => return route,
        };
    }
}

/// Makes a branch's line lie on the main road's at both ends of its leg, where bots change from one line to another.
pub fn meet_main_line(model: &Model, corridor: &mut Corridor, leg: [f64; 2], main: &RacingLine) {
    let count = corridor.gates.len();
    for end in leg.into_iter().filter(|&end| model.closed || (0.0 < end && end < model.length)) {
        // Two gates give it the same heading too.
        let after = corridor.gates.partition_point(|gate| gate.s < model.wrap(end));
        for index in [after + count - 1, after] {
            let gate = &mut corridor.gates[index % count];
            if gate.route == 0 {
                let metres = gate.clamp((main.at(gate.s).v + 1.0) / 2.0 * gate.width);
                gate.range = [metres, metres + LEAST_ROOM];
            }
        }
    }
}
