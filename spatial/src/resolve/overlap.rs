//! Where a road passes over, under or through itself.

use trackspace_core::Track;
use trackspace_core::internal::{RouteCells, Spot, lerp};

use super::{Found, Probe, Resolver};
use crate::{Engine, HeightBand};

/// Samples along each road width, and their `v`.
const SAMPLES_PER_WIDTH: f64 = 2.0;
const SAMPLED_V: [f64; 3] = [-0.9, 0.0, 0.9];
/// A long, narrow road is sampled more thinly than that.
const MOST_SAMPLES: f64 = 2e6;
/// A tangle has no end of overlaps, and nobody reads them.
const MOST_OVERLAPS: usize = 2000;
/// Sections widths along the road within which two places are one stretch.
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
    let resolver = Resolver::new(track, HeightBand::default(), &Engine::single_threaded());
    let (model, mut patches) = (resolver.model, Vec::new());
    let shortest_step = model.routes.iter().map(|route| route.length()).sum::<f64>() / MOST_SAMPLES;
    for (number, route) in model.routes.iter().enumerate() {
        let [mut s, end] = route.s_range();
        while s < end && patches.len() < MOST_OVERLAPS {
            let Spot { cell, t } = model.spot(number, s);
            let section = model.table.section(cell, t);
            let step = (section.across().mag() / SAMPLES_PER_WIDTH).max(shortest_step);
            let reach = SAME_STRETCH_WIDTHS * SAMPLES_PER_WIDTH * step;
            for point in SAMPLED_V.map(|v| section.point(v, 0.0)) {
                let Some(probe) = Probe::new(point, true) else { continue };
                resolver.for_each_stretch(&probe, |other| {
                    let own = Found { cell, route: number as u16, s, ..other };
                    let under = model.table.section(other.cell, model.table.fraction(other.cell, other.s));
                    let rise = point.z - under.point(f64::from(other.lateral.v), 0.0).z;
                    let same_road = match own.route == other.route {
                        true => model.shorter_way(other.s - s).abs() <= reach,
                        false => rise.abs() < step && resolver.share_a_junction(&own, &other, 0.0, true),
                    };
                    if !same_road {
                        add(&mut patches, &resolver, [own, other], rise, reach);
                    }
                });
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
