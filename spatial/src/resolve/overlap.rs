//! Where a road passes over, under or through itself.

use trackspace_core::Track;
use trackspace_core::internal::{RouteCells, Spot, lerp};
use ultraviolet::DVec3;

use super::{Found, Probe, Resolver};
use crate::{Engine, HeightBand};

/// Samples along each road width, and their `v`.
const SAMPLES_PER_WIDTH: f64 = 2.0;
const SAMPLED_V: [f64; 3] = [-0.9, 0.0, 0.9];
/// A long, narrow road is sampled more thinly than that.
const MOST_SAMPLES: f64 = 2e6;
/// A tangle has no end of overlaps, and nobody reads them.
const MOST_OVERLAPS: usize = 2000;
/// Metres of height within which two stretches are on one deck.
const ONE_DECK: f64 = 0.5;
/// Road widths along the road within which two places are one stretch.
const SAME_STRETCH_WIDTHS: f64 = 2.0;

/// A range of `s` on a route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stretch {
    /// 0 on the main road, else the branch's number.
    pub route: usize,
    /// Where it begins.
    pub from_s: f64,
    /// Where it ends: less than `from_s` if it spans the start line.
    pub to_s: f64,
}

/// Two stretches that cover the same ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// The higher one; at a flat crossing, either.
    pub upper: Stretch,
    /// The lower one.
    pub lower: Stretch,
    /// The least distance between their surfaces along the world's up axis: 0 at a flat crossing.
    pub clearance: f64,
}

/// An overlap that is still growing. Its `s` is not wrapped.
struct Patch {
    routes: [u16; 2],
    ranges: [[f64; 2]; 2],
    /// The least and greatest height of the first stretch over the second.
    rise: [f64; 2],
}

/// Every place where the road overlaps itself as seen from above, apart from forks and joins.
/// The road is sampled every half of its width, so the ranges are that exact. The search stops at 2,000.
pub fn overlaps(track: &Track) -> Vec<Overlap> {
    search(track, Decks::All)
}

/// As [`overlaps`], but only between decks that have no other between them. On a tower of many decks, that takes
/// time in proportion to their number rather than its square.
pub fn neighbouring_overlaps(track: &Track) -> Vec<Overlap> {
    search(track, Decks::Neighbours)
}

#[derive(Clone, Copy, PartialEq)]
enum Decks {
    All,
    Neighbours,
}

/// A place on the road, for which other roads are sought.
struct Sample {
    cell: usize,
    route: u16,
    s: f64,
    point: DVec3,
    /// The metres to the next sample, and those along the road within which two places are one stretch.
    step: f64,
    reach: f64,
}

/// The sample and another stretch at it, and the height of the first over the second.
type Hit = ([Found; 2], f64);

impl Sample {
    /// Finds the other stretches that are at most so many metres below and above.
    fn find_others(&self, resolver: &Resolver<'_>, [below, above]: [f64; 2], hits: &mut Vec<Hit>) {
        hits.clear();
        let Some(probe) = Probe::new(self.point, true) else { return };
        let (model, mut query) = (resolver.model, resolver.query(probe.split.high, true));
        query.low[2] = query.low[2].max((self.point.z - below) as f32);
        query.high[2] = query.high[2].min((self.point.z + above) as f32);
        resolver.for_each_stretch_in(query, &probe, |other| {
            let own = Found { cell: self.cell, route: self.route, s: self.s, ..other };
            let under = model.table.section(other.cell, model.table.fraction(other.cell, other.s));
            let rise = self.point.z - under.point(f64::from(other.lateral.v), 0.0).z;
            let is_same_road = || match own.route == other.route {
                true => model.shorter_way(other.s - own.s).abs() <= self.reach,
                false => rise.abs() < self.step && resolver.share_a_junction(&own, &other, 0.0, true),
            };
            if (-above..=below).contains(&rise) && !is_same_road() {
                hits.push(([own, other], rise));
            }
        });
    }

    /// Finds the stretches up to the nearest deck below and above. They are first sought within `likely` metres, which
    /// then become those that the next sample should try.
    fn find_neighbours(&self, resolver: &Resolver<'_>, likely: &mut [f64; 2], hits: &mut Vec<Hit>) {
        let nearest = |hits: &[Hit]| {
            let depths =
                |sign: f64| hits.iter().map(move |(_, rise)| sign * rise).filter(|&depth| depth > ONE_DECK);
            [1.0, -1.0].map(|sign| depths(sign).fold(f64::INFINITY, f64::min) + ONE_DECK)
        };
        self.find_others(resolver, *likely, hits);
        let mut found = nearest(hits);
        if found[0] > likely[0] || found[1] > likely[1] {
            self.find_others(resolver, found, hits);
            found = nearest(hits);
        }
        hits.retain(|(_, rise)| (-found[1]..=found[0]).contains(rise));
        *likely = found.map(|depth| depth + ONE_DECK / 4.0);
    }
}

fn search(track: &Track, decks: Decks) -> Vec<Overlap> {
    let resolver = Resolver::new(track, HeightBand::default(), &Engine::single_threaded());
    let (model, mut patches) = (resolver.model, Vec::new());
    let (mut hits, mut likely) = (Vec::new(), [[f64::INFINITY; 2]; SAMPLED_V.len()]);
    let shortest_step = model.routes.iter().map(|route| route.length()).sum::<f64>() / MOST_SAMPLES;
    for (number, route) in model.routes.iter().enumerate() {
        let [mut s, end] = route.s_range();
        while s < end && patches.len() < MOST_OVERLAPS {
            let Spot { cell, t } = model.spot(number, s);
            let section = model.table.section(cell, t);
            let step = (section.across().mag() / SAMPLES_PER_WIDTH).max(shortest_step);
            let reach = SAME_STRETCH_WIDTHS * SAMPLES_PER_WIDTH * step;
            for (v, likely) in SAMPLED_V.into_iter().zip(&mut likely) {
                let sample =
                    Sample { cell, route: number as u16, s, point: section.point(v, 0.0), step, reach };
                match decks {
                    Decks::All => sample.find_others(&resolver, [f64::INFINITY; 2], &mut hits),
                    Decks::Neighbours => sample.find_neighbours(&resolver, likely, &mut hits),
                }
                hits.iter().for_each(|&(places, rise)| add(&mut patches, &resolver, places, rise, reach));
            }
            s += step / route.metres_per_s();
        }
    }
    let overlap = |Patch { routes, ranges, rise }: Patch| {
        let stretch = |side: usize| Stretch {
            route: usize::from(routes[side]),
            from_s: model.wrap(ranges[side][0]),
            to_s: model.wrap(ranges[side][1]),
        };
        let upper = usize::from(rise[0] + rise[1] < 0.0);
        Overlap {
            upper: stretch(upper),
            lower: stretch(1 - upper),
            clearance: rise[0].max(-rise[1]).max(0.0) + 0.0,
        }
    };
    patches.into_iter().map(overlap).collect()
}

/// Grows the patch that has both places within reach, in either order, or starts one.
fn add(patches: &mut Vec<Patch>, resolver: &Resolver<'_>, [own, other]: [Found; 2], rise: f64, reach: f64) {
    let near = |range: [f64; 2], s: f64| {
        let middle = lerp(range[0], range[1], 0.5);
        let s = middle + resolver.model.shorter_way(s - middle);
        (range[0] - reach..=range[1] + reach).contains(&s).then_some([range[0].min(s), range[1].max(s)])
    };
    for patch in patches.iter_mut().rev() {
        for ([first, second], rise) in [([own, other], rise), ([other, own], -rise)] {
            let same_decks = (patch.rise[0] - reach / 4.0..=patch.rise[1] + reach / 4.0).contains(&rise);
            let grown = (same_decks && patch.routes == [first.route, second.route])
                .then(|| near(patch.ranges[0], first.s).zip(near(patch.ranges[1], second.s)));
            if let Some(Some((first, second))) = grown {
                (patch.ranges, patch.rise) =
                    ([first, second], [patch.rise[0].min(rise), patch.rise[1].max(rise)]);
                return;
            }
        }
    }
    patches.push(Patch {
        routes: [own.route, other.route],
        ranges: [[own.s; 2], [other.s; 2]],
        rise: [rise; 2],
    });
}
