//! The road's surface as a car's suspension feels it: smooth, where the track's quads have kinks.

use trackspace_core::internal::{
    Lanes, Line, MAX_LANES, Model, RouteCells, V3, lerp, prefetch, unit, unit_or_zero,
};
use ultraviolet::DVec3;

use super::strips::{Strip, Strips};

/// Metres over which the road's rise and fall is averaged: about a wheelbase, as suspension does. Surveyed
/// heights are too noisy to be differentiated twice from gate to gate.
pub const SUSPENSION_METRES: f64 = 3.0;

/// Half a cache line.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Sample {
    /// Midway between the edges.
    normal: [f32; 3],
    /// The normal's change per metre to the right.
    twist: [f32; 3],
    /// 1 unless a gap follows.
    solid: f32,
    padding: f32,
}

const SAMPLE_WORDS: usize = size_of::<Sample>() / size_of::<f32>();

#[derive(Debug)]
pub struct Ground {
    strips: Strips,
    /// Two in a row make a line. The last is repeated.
    samples: Vec<Sample>,
}

/// The ground under a vector of cars.
pub struct Surface<L: Lanes> {
    pub normal: V3<L::F32>,
    pub solid: L::Mask,
}

impl Ground {
    pub fn new(model: &Model, suspension: f64) -> Self {
        let strips = Strips::new(model, model.routes.iter().map(|route| route.s_range()));
        let mut samples = Vec::with_capacity(strips.samples() + 1);
        strips
            .strips
            .iter()
            .enumerate()
            .for_each(|(route, strip)| samples.extend(sample_route(model, route, strip, suspension)));
        samples.extend(samples.last().copied());
        Self { strips, samples }
    }

    /// Asks for the ground under some cars.
    #[inline(always)]
    pub fn prefetch<L: Lanes>(&self, lanes: L, routes: &[u16], s: &[f64]) {
        let mut samples = [0; MAX_LANES];
        lanes.store_i32(self.strips.locate(lanes, routes, s).0, &mut samples);
        for &sample in &samples[..L::COUNT] {
            prefetch(&self.samples, sample as usize);
            prefetch(bytemuck::cast_slice::<_, f32>(&self.samples), SAMPLE_WORDS * (sample as usize + 2) - 1);
        }
    }

    /// `right_of_middle` is in metres.
    #[inline(always)]
    pub fn under<L: Lanes>(
        &self,
        lanes: L,
        routes: &[u16],
        s: &[f64],
        right_of_middle: L::F32,
    ) -> Surface<L> {
        let ((sample, t), mut samples) = (self.strips.locate(lanes, routes, s), [0; MAX_LANES]);
        lanes.store_i32(sample, &mut samples);
        let [x, y, z, dx, dy, dz, solid, _, next_x, next_y, next_z, next_dx, next_dy, next_dz, _, _] = lanes
            .transpose(|lane| -> &Line {
                bytemuck::from_bytes(bytemuck::cast_slice(&self.samples[samples[lane] as usize..][..2]))
            });
        let here = V3::new(x, y, z) + V3::new(dx, dy, dz) * right_of_middle;
        let next = V3::new(next_x, next_y, next_z) + V3::new(next_dx, next_dy, next_dz) * right_of_middle;
        Surface { normal: lanes.unit(here.lerp(next, t)), solid: lanes.lt(0.0, solid) }
    }
}

fn sample_route(model: &Model, route: usize, strip: &Strip, suspension: f64) -> Vec<Sample> {
    let spot = |sample: f64| model.spot(route, strip.s(sample));
    let section = |sample: f64| model.table.extended_section(spot(sample).cell, spot(sample).t);
    let is_gap = |sample: f64| model.table.gap[spot(sample).cell];
    let (mut slopes, mut solid) = (Vec::new(), Vec::new());
    for sample in (0..=strip.spans).map(|sample| sample as f64) {
        // At the lips of a gap, only the side that has road says how it slopes.
        let ends = if route == 0 && model.closed { [-1.0, f64::MAX] } else { [0.0, strip.spans as f64] };
        let reach = |step: f64| {
            if is_gap(sample + step) == is_gap(sample) {
                (sample + step).clamp(ends[0], ends[1])
            } else {
                sample
            }
        };
        let [before, here, after] = [reach(-0.5), sample, reach(0.5)].map(section);
        let (right, metres) = (unit_or_zero(here.across()), (after.middle() - before.middle()).mag());
        let normal =
            unit(right.cross(after.middle() - before.middle())).filter(|normal| normal.dot(here.up) > 0.0);
        let normal = normal.unwrap_or(unit_or_zero(here.up));
        let roll =
            (unit_or_zero(after.across()) - unit_or_zero(before.across())).dot(normal) / metres.max(1e-9);
        slopes.push([normal, right.cross(normal) * roll]);
        solid.push(!is_gap(sample + 0.5) || spot(sample).t >= 1.0);
    }
    let over_gap: Vec<bool> = (0..=strip.spans).map(|sample| is_gap(sample as f64)).collect();
    let spacing = model.routes[route].length() / strip.spans as f64;
    smooth(&mut slopes, &over_gap, spacing / (spacing + suspension), route == 0 && model.closed);
    // The samples over a gap continue its nearer lip, so that none bends the ramp.
    for index in 0..strip.spans {
        match (over_gap[index], over_gap[index + 1]) {
            (false, true) => slopes[index + 1] = slopes[index],
            (true, false) => slopes[index] = slopes[index + 1],
            _ => {}
        }
    }
    let sample = |(slope, solid): ([DVec3; 2], bool)| {
        let [normal, twist] = slope.map(|vector| vector.as_array().map(|part| part as f32));
        Sample { normal, twist, solid: u8::from(solid).into(), padding: 0.0 }
    };
    slopes.into_iter().zip(solid).map(sample).collect()
}

/// A decaying average each way, as the speed profile takes it. It starts afresh at each lip of a gap.
fn smooth(values: &mut [[DVec3; 2]], over_gap: &[bool], share: f64, closed: bool) {
    let count = values.len();
    for backward in [false, true] {
        let order = (0..count).map(|step| if backward { count - 1 - step } else { step });
        let mut last: Option<([DVec3; 2], bool)> = None;
        // On a circuit a first lap brings the average to its value at the line.
        for (index, is_kept) in order
            .clone()
            .filter(|_| closed)
            .map(|index| (index, false))
            .chain(order.map(|index| (index, true)))
        {
            let mean = match last {
                Some((mean, gap)) if gap == over_gap[index] => {
                    [0, 1].map(|part| lerp(mean[part], values[index][part], share))
                }
                _ => values[index],
            };
            last = Some((mean, over_gap[index]));
            values[index] = if is_kept { mean } else { values[index] };
        }
    }
    if closed {
        let mean = [0, 1].map(|part| lerp(values[0][part], values[count - 1][part], 0.5));
        (values[0], values[count - 1]) = (mean, mean);
    }
}
