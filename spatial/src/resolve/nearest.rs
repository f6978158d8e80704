//! Finds the stretch of a position that is on no road: the end of a walk from the nearest cell.
//!
//! Comparing cells in f64 defines the nearest, but is slow. The shortcut only bounds their distances, in f32 lanes.
//! That leaves a few cells which may be the nearest. If the walks from all of them end alike, it does not matter which is.

use trackspace_core::internal::{
    GateLanes, Kernel, Lanes, MAX_LANES, MOST_RUN_CELLS, Run, lerp, nearest_fraction, plan, set_bits,
};
use ultraviolet::DVec3;

use super::{Probe, Resolver, Stop};

/// Cells that the shortcut keeps. A position at the centre of a ring has more.
const MOST_CANDIDATES: usize = 64;
/// The rounding of a distance in f32, as a share of it and in metres, with room to spare.
const RELATIVE_ERROR: f32 = 4e-6;
const ABSOLUTE_ERROR: f32 = 1e-4;

impl Resolver<'_> {
    pub fn walk_from_nearest(&self, probe: &Probe) -> Stop {
        self.work.lookups.add(1);
        let shortcut = self.backend.run(Shortcut { resolver: self, probe });
        shortcut.unwrap_or_else(|| self.walk_from(self.nearest_cell(probe), probe))
    }

    fn walk_from(&self, cell: usize, probe: &Probe) -> Stop {
        self.walk_to_stop(cell, self.model.table.route[cell], probe)
    }

    fn nearest_cell(&self, probe: &Probe) -> usize {
        let mut best = (0, f64::INFINITY);
        let nearest = probe.nearest_search();
        self.index.for_nearest_runs(self.backend, &nearest, &mut |run: &Run| {
            let (cells, mut bounds) = (run.cells(), [0.0; MOST_RUN_CELLS]);
            self.work.segments.add(cells.len() as u32);
            let bounds = &mut bounds[..cells.len()];
            self.bound_distances(cells.start, probe, bounds);
            // The likeliest cell comes first, and then rules out most others.
            let likeliest = (0..bounds.len()).min_by(|&a, &b| bounds[a].total_cmp(&bounds[b]));
            for index in
                likeliest.into_iter().chain((0..bounds.len()).filter(|&index| Some(index) != likeliest))
            {
                if bounds[index] < best.1 {
                    let distance = self.nearest_in(cells.start + index, probe).1.sqrt();
                    if distance < best.1 {
                        best = (cells.start + index, distance);
                    }
                }
            }
            best.1
        });
        best.0
    }

    /// For the cells from `first`, a distance that no point of each is nearer than. A cell lies within the hull of
    /// its corners, so the least of their distances along any direction will do. That toward the cell is tightest.
    fn bound_distances(&self, first: usize, probe: &Probe, bounds: &mut [f64]) {
        let table = &self.model.table;
        let seen = |gate: usize| {
            let [left, right] = [table.left[gate] - probe.exact, table.right[gate] - probe.exact];
            let (left, right) = if probe.flat { (plan(left), plan(right)) } else { (left, right) };
            (left, right, lerp(left, right, nearest_fraction(left, right, DVec3::zero())))
        };
        let mut end = seen(first);
        for (index, bound) in bounds.iter_mut().enumerate() {
            let start = std::mem::replace(&mut end, seen(first + index + 1));
            let toward = start.2 + end.2;
            let along = |gate: (DVec3, DVec3, DVec3)| gate.0.dot(toward).min(gate.1.dot(toward));
            *bound = (along(start).min(along(end)) / toward.mag()).max(0.0);
        }
    }
}

struct Shortcut<'a> {
    resolver: &'a Resolver<'a>,
    probe: &'a Probe,
}

/// The cells that may be the nearest, with the least distance that each can have.
struct Candidates {
    cells: [(u32, f32); MOST_CANDIDATES],
    /// Beyond the array's length if there were too many.
    count: usize,
    /// The cell with the nearest gate, and the distance of that gate.
    likeliest: (usize, f32),
    /// Metres by which the high part of the position is out.
    slack: f32,
}

impl Candidates {
    /// No cell that is farther than this is the nearest, if some cell has this distance.
    #[inline(always)]
    fn bound_for(&self, distance: f32) -> f32 {
        distance * (1.0 + RELATIVE_ERROR) + ABSOLUTE_ERROR + 2.0 * self.slack
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound_for(self.likeliest.1)
    }

    fn add(&mut self, cell: usize, least_distance: f32) {
        if self.count == MOST_CANDIDATES {
            let (bound, all) = (self.bound(), self.cells);
            self.count = 0;
            for kept in all.into_iter().filter(|kept| kept.1 <= bound) {
                self.cells[self.count] = kept;
                self.count += 1;
            }
        }
        if let Some(slot) = self.cells.get_mut(self.count) {
            *slot = (cell as u32, least_distance);
        }
        self.count += 1;
    }
}

impl Kernel for Shortcut<'_> {
    type Output = Option<Stop>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Stop> {
        let Self { resolver, probe } = self;
        let target = probe.nearest_search();
        let mut found = Candidates {
            cells: [(0, 0.0); MOST_CANDIDATES],
            count: 0,
            likeliest: (0, f32::INFINITY),
            slack: target.slack,
        };
        resolver.index.nearest_runs(
            lanes,
            &target,
            #[inline(always)]
            |run| {
                let is_far =
                    run.least_distance(probe.split.high, probe.flat) > found.bound_for(found.bound());
                if !is_far && found.count <= MOST_CANDIDATES {
                    self.test_run(lanes, run, &mut found);
                }
                if found.count > MOST_CANDIDATES { 0.0 } else { f64::from(found.bound_for(found.bound())) }
            },
        );
        // The definition measures a twisted cell only roughly, so it must confirm that the likeliest is as near as its gate.
        let (likeliest, bound) = (found.likeliest.0, found.bound());
        let distance = resolver.nearest_in(likeliest, probe).1.sqrt() as f32;
        let candidates = found.cells.get(..found.count).filter(|_| distance <= bound)?;
        let (stop, bound) =
            (resolver.walk_from(likeliest, probe), found.bound_for(distance).min(found.bound_for(bound)));
        let mut others =
            candidates.iter().filter(|&&(cell, least)| least <= bound && cell as usize != likeliest);
        others.all(|&(cell, _)| resolver.walk_from(cell as usize, probe) == stop).then_some(stop)
    }
}

impl Shortcut<'_> {
    /// Every point of a cell lies on a line between its two gates that is no longer than its longer edge, `l`. So its
    /// squared distance is at least that of the nearer gate, less `l^2 / 4`.
    #[inline(always)]
    fn test_run<L: Lanes>(&self, lanes: L, run: &Run, found: &mut Candidates) {
        const ROOM: usize = MOST_RUN_CELLS + MAX_LANES + 1;
        let (cells, packed, point) = (run.cells(), &self.resolver.model.packed, &self.probe.split);
        self.resolver.work.segments.add(cells.len() as u32);
        let (mut squares, mut least) = ([0.0; ROOM], [0.0; ROOM]);
        for first in (0..=cells.len()).step_by(L::COUNT) {
            let gate = GateLanes::from_words(
                lanes.transpose(|lane| &packed[(cells.start + first + lane).min(cells.end)].0),
            );
            let (high, low) = (point.high, point.low);
            let mut to_point = (lanes.splat3([high.x, high.y, high.z]) - gate.middle_high)
                + (lanes.splat3([low.x, low.y, low.z]) - gate.middle_low);
            let mut across = gate.across;
            if self.probe.flat {
                (to_point.z, across.z) = (lanes.splat(0.0), lanes.splat(0.0));
            }
            let rest = to_point - across * lanes.clamp(to_point.dot(across) / across.dot(across), -0.5, 0.5);
            lanes.store(rest.dot(rest), &mut squares[first..]);
        }
        let nearest =
            (1..=cells.len()).fold(0, |best, gate| if squares[gate] < squares[best] { gate } else { best });
        if squares[nearest].sqrt() < found.likeliest.1 {
            found.likeliest = ((cells.start + nearest).min(cells.end - 1), squares[nearest].sqrt());
            self.resolver.prefetch_exact(found.likeliest.0);
        }
        let bound = found.bound_for(found.bound());
        for first in (0..cells.len()).step_by(L::COUNT) {
            let nearer = lanes.min(lanes.load(&squares[first..]), lanes.load(&squares[first + 1..]));
            let distance = lanes.sqrt(lanes.max(nearer - 0.25 * run.longest_edge * run.longest_edge, 0.0));
            lanes.store(distance, &mut least[first..]);
            let in_run = (1 << L::COUNT.min(cells.len() - first)) - 1;
            for lane in set_bits(lanes.bitmask(lanes.le(distance, bound)) & in_run) {
                found.add(cells.start + first + lane, least[first + lane]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use trackspace_core::internal::Random;
    use trackspace_core::{Generator, TrackKind};

    use super::*;
    use crate::{Engine, HeightBand};

    #[test]
    fn the_shortcut_agrees_with_the_definition_and_seldom_gives_up() {
        for kind in [TrackKind::Oval, TrackKind::Figure8, TrackKind::Coaster, TrackKind::Endurance] {
            let track = Generator::new(kind).length(4000.0).build().unwrap();
            let resolver = Resolver::new(&track, HeightBand::default(), &Engine::new());
            let (random, mut answered) = (&mut Random::new(3, 0), 0);
            for index in 0..3000 {
                let reach = [8.0, 60.0, 900.0][index % 3];
                let on_road = track.place(random.between(0.0, 4000.0), 0.0, 0.0);
                let point = on_road.map(|metres| metres + random.between(-reach, reach));
                let probe = &Probe::new(point.into(), index % 5 == 0).unwrap();
                if let Some(stop) = resolver.backend.run(Shortcut { resolver: &resolver, probe }) {
                    assert_eq!(
                        stop,
                        resolver.walk_from(resolver.nearest_cell(probe), probe),
                        "{kind:?} {probe:?}"
                    );
                    answered += 1;
                }
            }
            assert!(answered > 2400, "{kind:?}: {answered}");
        }
    }
}
