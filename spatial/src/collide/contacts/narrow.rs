//! The narrow phase: the separating axis test of two boxes (Gottschalk, Lin and Manocha, 1996), a pair per lane.
//!
//! The second box is moved into the frame of the first. Each of the nine edge axes is normalised and both boxes
//! are projected onto it in full, so that nearly parallel edges need no tolerance: any axis is a fair test.

use trackspace_core::internal::{AlignedLine, Kernel, Lanes, MAX_LANES, V3, set_bits};

use super::Body;

/// The squared sine under which two edges are parallel, and give no axis.
const PARALLEL: f32 = 1e-14;
/// An edge axis must beat a face's by this share of the depth, so that flush boxes get a face's normal.
const FACE_BIAS: f32 = 5e-6;

/// Two cars whose boxes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Their rows; the first has the lower key.
    pub rows: [usize; 2],
    /// The unit world direction in which the second must move to part them soonest.
    pub normal: [f32; 3],
    /// How far, in metres.
    pub depth: f32,
}

pub struct Separate<'a> {
    pub bodies: &'a [AlignedLine],
    pub pairs: &'a [[u32; 2]],
    pub contacts: &'a mut Vec<Contact>,
}

#[inline(always)]
fn seen_from<F: trackspace_core::internal::Ring>(axes: &[V3<F>; 3], vector: V3<F>) -> V3<F> {
    V3::new(axes[0].dot(vector), axes[1].dot(vector), axes[2].dot(vector))
}

/// Two boxes in the frame of the first, and the axis of least overlap so far.
struct Pair<L: Lanes> {
    halves: [V3<L::F32>; 2],
    axes: [V3<L::F32>; 3],
    apart: V3<L::F32>,
    depth: L::F32,
    normal: V3<L::F32>,
}

impl<L: Lanes> Pair<L> {
    #[inline(always)]
    fn overlap(&self, lanes: L, axis: V3<L::F32>) -> L::F32 {
        let second = seen_from(&self.axes, axis);
        let reach = V3::new(lanes.abs(axis.x), lanes.abs(axis.y), lanes.abs(axis.z)).dot(self.halves[0])
            + V3::new(lanes.abs(second.x), lanes.abs(second.y), lanes.abs(second.z)).dot(self.halves[1]);
        reach - lanes.abs(self.apart.dot(axis))
    }

    #[inline(always)]
    fn keep(&mut self, lanes: L, better: L::Mask, depth: L::F32, axis: V3<L::F32>) {
        self.depth = lanes.select(better, depth, self.depth);
        self.normal = lanes.select3(better, axis, self.normal);
    }
}

impl Kernel for Separate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let (zero, one) = (lanes.splat(0.0), lanes.splat(1.0));
        let own_axes = [V3::new(one, zero, zero), V3::new(zero, one, zero), V3::new(zero, zero, one)];
        for pairs in self.pairs.chunks(L::COUNT) {
            let body =
                |lane: usize, side: usize| &self.bodies[pairs[lane.min(pairs.len() - 1)][side] as usize].0;
            let a = Body::from_words(lanes.transpose(|lane| body(lane, 0)));
            let b = Body::from_words(lanes.transpose(|lane| body(lane, 1)));
            let (frame, other) = (a.axes(), b.axes());
            let apart = (b.centre.high - a.centre.high) + (b.centre.low - a.centre.low);
            let axes =
                [seen_from(&frame, other[0]), seen_from(&frame, other[1]), seen_from(&frame, other[2])];
            let mut pair = Pair::<L> {
                halves: [a.half, b.half],
                axes,
                apart: seen_from(&frame, apart),
                depth: lanes.splat(f32::MAX),
                normal: own_axes[0],
            };
            for axis in [own_axes[0], own_axes[1], own_axes[2], axes[0], axes[1], axes[2]] {
                let depth = pair.overlap(lanes, axis);
                pair.keep(lanes, lanes.lt(depth, pair.depth), depth, axis);
            }
            for V3 { x, y, z } in axes {
                for axis in [V3::new(zero, -z, y), V3::new(z, zero, -x), V3::new(-y, x, zero)] {
                    let (is_axis, axis) = (lanes.lt(PARALLEL, axis.dot(axis)), lanes.unit(axis));
                    let depth = pair.overlap(lanes, axis);
                    pair.keep(
                        lanes,
                        is_axis & lanes.lt(depth + lanes.abs(depth) * FACE_BIAS, pair.depth),
                        depth,
                        axis,
                    );
                }
            }
            let local = pair.normal * lanes.select(lanes.lt(pair.normal.dot(pair.apart), zero), -one, one);
            let normal = frame[0] * local.x + frame[1] * local.y + frame[2] * local.z;
            let mut staged = [[0.0; MAX_LANES]; 4];
            for (staged, value) in staged.iter_mut().zip([normal.x, normal.y, normal.z, pair.depth]) {
                lanes.store(value, staged);
            }
            for lane in set_bits(lanes.bitmask(lanes.le(zero, pair.depth)) & ((1 << pairs.len()) - 1)) {
                let [x, y, z, depth] = staged.map(|values| values[lane]);
                self.contacts.push(Contact {
                    rows: pairs[lane].map(|row| row as usize),
                    normal: [x, y, z],
                    depth,
                });
            }
        }
    }
}
