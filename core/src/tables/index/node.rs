//! A node of a tree of boxes. Its children's boxes lie side by side, so that one vector comparison tests them all.

use crate::simd::{Lanes, V3};

/// The children of a node.
pub const FAN_OUT: usize = 16;

/// Unused children have empty boxes.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
#[allow(missing_docs, reason = "the corners by axis, and what each box holds")]
pub struct Node {
    pub low: [[f32; FAN_OUT]; 3],
    pub high: [[f32; FAN_OUT]; 3],
    pub children: [u32; FAN_OUT],
}

/// A box that is searched for.
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "its corners")]
pub struct Query {
    pub low: [f32; 3],
    pub high: [f32; 3],
}

impl Query {
    /// A position with a margin in metres, or with `flat` the vertical line through it. Rounding to f32 keeps the
    /// order of numbers, and the tree's boxes are rounded outward, so none is missed.
    #[inline(always)]
    pub fn around(point: V3<f32>, flat: bool, margin: f32) -> Self {
        let mut query = Self { low: [point.x, point.y, point.z], high: [point.x, point.y, point.z] };
        if margin > 0.0 {
            query.low = query.low.map(|low| (low.next_down() - margin).next_down());
            query.high = query.high.map(|high| (high.next_up() + margin).next_up());
        }
        if flat {
            (query.low[2], query.high[2]) = (f32::MIN, f32::MAX);
        }
        query
    }
}

/// Picks one of the values of all children. It goes by halves, which compiles to vector operations.
#[inline(always)]
pub fn reduce(values: [f32; FAN_OUT], pick: impl Fn(f32, f32) -> f32) -> f32 {
    let eight: [f32; 8] = std::array::from_fn(|index| pick(values[index], values[index + 8]));
    let four: [f32; 4] = std::array::from_fn(|index| pick(eight[index], eight[index + 4]));
    pick(pick(four[0], four[2]), pick(four[1], four[3]))
}

impl Node {
    /// A node with no children.
    pub const EMPTY: Self = Self {
        low: [[f32::INFINITY; FAN_OUT]; 3],
        high: [[f32::NEG_INFINITY; FAN_OUT]; 3],
        children: [0; FAN_OUT],
    };

    /// The box of a child.
    #[inline(always)]
    pub fn query(&self, slot: usize) -> Query {
        Query {
            low: [0, 1, 2].map(|axis| self.low[axis][slot]),
            high: [0, 1, 2].map(|axis| self.high[axis][slot]),
        }
    }

    /// Bit `i` is set if child `i` meets the query.
    #[inline(always)]
    pub fn hits<L: Lanes>(&self, lanes: L, query: &Query) -> u32 {
        let mut hits = 0;
        for group in 0..FAN_OUT / L::COUNT {
            let first = group * L::COUNT;
            let meets = self.meets(lanes, query, 0, first)
                & self.meets(lanes, query, 1, first)
                & self.meets(lanes, query, 2, first);
            hits |= lanes.bitmask(meets) << first;
        }
        hits
    }

    #[inline(always)]
    fn meets<L: Lanes>(&self, lanes: L, query: &Query, axis: usize, first: usize) -> L::Mask {
        lanes.le(lanes.load(&self.low[axis][first..]), query.high[axis])
            & lanes.le(query.low[axis], lanes.load(&self.high[axis][first..]))
    }

    /// The distance to each child, which is infinite for an unused one.
    #[inline(always)]
    pub(super) fn distances<L: Lanes>(&self, lanes: L, point: [f32; 3], flat: bool) -> [f32; FAN_OUT] {
        let mut distances = [0.0; FAN_OUT];
        for first in (0..FAN_OUT).step_by(L::COUNT) {
            let mut sum = lanes.splat(0.0);
            for (axis, value) in point.into_iter().enumerate().take(if flat { 2 } else { 3 }) {
                let below = lanes.load(&self.low[axis][first..]) - value;
                let above = lanes.splat(value) - lanes.load(&self.high[axis][first..]);
                let outside = lanes.max(lanes.max(below, above), 0.0);
                sum = sum + outside * outside;
            }
            lanes.store(lanes.sqrt(sum), &mut distances[first..]);
        }
        distances
    }
}
