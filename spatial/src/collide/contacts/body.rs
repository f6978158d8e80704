//! A box as one cache line, from which any set of boxes is quickly brought into lanes.

use trackspace_core::Axes;
use trackspace_core::internal::{AlignedLine, Float, Kernel, Lanes, Ring, V3};

use crate::Boxes;
use crate::collide::boxes::BoxLanes;
use crate::resolve::Point;

/// One box per lane.
#[derive(Clone, Copy)]
pub struct Body<F> {
    pub(super) centre: Point<F>,
    /// Its first two axes.
    pub(super) forward: V3<F>,
    pub(super) side: V3<F>,
    pub(super) half: V3<F>,
    /// Of the sphere that holds it; minus infinity if it touches nothing.
    pub(super) radius: F,
}

impl<F: Ring> Body<F> {
    /// The axes must be unit vectors, square to each other. Only the lanes that are `solid` touch anything.
    #[inline(always)]
    pub fn new<L: Lanes<F32 = F>>(
        lanes: L,
        centre: V3<L::F64>,
        [forward, side]: [V3<F>; 2],
        half: V3<F>,
        solid: L::Mask,
    ) -> Self
    where
        F: Float<L>,
    {
        let radius = lanes.select(solid, lanes.sqrt(half.dot(half)), f32::NEG_INFINITY);
        Self { centre: Point::new(lanes, centre), forward, side, half, radius }
    }

    /// Writes one line per lane.
    #[inline(always)]
    #[rustfmt::skip]
    pub fn store<L: Lanes<F32 = F>>(self, lanes: L, lines: &mut [AlignedLine]) {
        let Self { centre: Point { high, low }, forward, side, half, radius } = self;
        let words = [
            high.x, high.y, high.z, low.x, low.y, low.z, forward.x, forward.y, forward.z,
            side.x, side.y, side.z, half.x, half.y, half.z, radius,
        ];
        lanes.store_lines(words, lines);
    }

    #[inline(always)]
    pub(super) fn from_words(words: [F; 16]) -> Self {
        let triple = |first: usize| V3::new(words[first], words[first + 1], words[first + 2]);
        Self {
            centre: Point { high: triple(0), low: triple(3) },
            forward: triple(6),
            side: triple(9),
            half: triple(12),
            radius: words[15],
        }
    }

    #[inline(always)]
    pub(super) fn axes(&self) -> [V3<F>; 3] {
        [self.forward, self.side, self.forward.cross(self.side)]
    }
}

/// The line of a body that touches nothing.
pub const ABSENT: AlignedLine = {
    let mut words = [0.0; 16];
    words[15] = f32::NEG_INFINITY;
    AlignedLine(words)
};

/// Turns the caller's boxes into lines, which are padded to whole groups of lanes.
pub struct Read<'a> {
    pub boxes: &'a Boxes<'a>,
    /// The row of the first of the lines.
    pub first: usize,
    pub bodies: &'a mut [AlignedLine],
}

impl Kernel for Read<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let boxes = self.boxes.in_world();
        for first in (self.first..boxes.len().min(self.first + self.bodies.len())).step_by(L::COUNT) {
            let BoxLanes { centre, axes: [forward, side, _], half, is_box } =
                boxes.load(lanes, first, Axes::ZUp);
            let mut body = Body::new(lanes, centre, [forward, side], half, is_box);
            // The broad phase needs these to be finite, even in a body that touches nothing.
            body.centre.high = lanes.select3(is_box, body.centre.high, lanes.splat3([0.0; 3]));
            body.store(lanes, &mut self.bodies[first - self.first..]);
        }
    }
}
