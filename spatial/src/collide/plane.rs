//! The plane of the road at a car, and the shapes that walls and boxes have in it.

use trackspace_core::internal::{Lanes, Model, V3, lerp, unit_or_zero};
use ultraviolet::{DVec2, DVec3};

use super::boxes::Cuboid;

/// The squared ratio to a box's longest axis under which an axis points out of the plane, and adds nothing to its shape.
const NEGLIGIBLE: f64 = 1e-16;

/// Positive if `b` lies anticlockwise of `a`. Exchanging the two changes exactly the sign.
#[inline(always)]
pub fn cross(a: DVec2, b: DVec2) -> f64 {
    a.x * b.y - a.y * b.x
}

/// A quarter turn anticlockwise.
#[inline(always)]
pub fn leftward(vector: DVec2) -> DVec2 {
    DVec2::new(-vector.y, vector.x)
}

/// The road's direction at a fraction of a cell, and its up vector made square to that. Neither has unit length.
#[inline(always)]
pub fn road_axes(model: &Model, cell: usize, t: f64) -> [DVec3; 2] {
    let (table, t) = (&model.table, t.clamp(0.0, 1.0));
    let forward = lerp(table.forward[cell], table.forward[cell + 1], t);
    [forward, forward.cross(lerp(table.up[cell], table.up[cell + 1], t)).cross(forward)]
}

/// A plane with unit axes, in the internal axes. Points are projected into it along `up`, with x forward and y left.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub origin: DVec3,
    pub forward: DVec3,
    pub left: DVec3,
    pub up: DVec3,
}

impl Plane {
    /// Square to `up`, with its x axis as near as can be to `heading`. `None` if that gives no direction.
    #[inline(always)]
    pub fn new(origin: DVec3, heading: DVec3, up: DVec3) -> Option<Self> {
        let left = up.cross(heading);
        let squared = left.mag_sq();
        (squared > 1e-18 * up.mag_sq() * heading.mag_sq() && squared.is_normal()).then(|| {
            let (left, up) = (left * (1.0 / squared.sqrt()), unit_or_zero(up));
            Self { origin, forward: left.cross(up), left, up }
        })
    }

    #[inline(always)]
    pub fn direction(&self, vector: DVec3) -> DVec2 {
        let along = |axis: DVec3| vector.x * axis.x + vector.y * axis.y + vector.z * axis.z;
        DVec2::new(along(self.forward), along(self.left))
    }

    #[inline(always)]
    pub fn point(&self, point: DVec3) -> DVec2 {
        self.direction(point - self.origin)
    }

    /// The x and y of one point per lane, with the same bits as [`Self::point`].
    #[inline(always)]
    pub fn points<L: Lanes>(&self, point: V3<L::F64>) -> [L::F64; 2] {
        let (x, y, z) = (point.x - self.origin.x, point.y - self.origin.y, point.z - self.origin.z);
        let Self { forward, left, .. } = self;
        [x * forward.x + y * forward.y + z * forward.z, x * left.x + y * left.y + z * left.z]
    }

    /// The direction in space that has these coordinates.
    #[inline(always)]
    pub fn lift(&self, vector: DVec2) -> DVec3 {
        self.forward * vector.x + self.left * vector.y
    }
}

/// A box as projected into a plane: a rectangle if it stands upright, and otherwise a hexagon.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub centre: DVec2,
    arms: [DVec2; 3],
    /// The number of arms that have a length in the plane. They come first.
    count: usize,
}

/// Two opposite sides of a footprint. One runs anticlockwise from `offset - half` to `offset + half` about the centre.
#[derive(Clone, Copy, Debug)]
pub struct Sides {
    pub offset: DVec2,
    pub half: DVec2,
}

impl Footprint {
    #[inline(always)]
    pub fn new(cuboid: &Cuboid, plane: &Plane) -> Self {
        let projected = [0, 1, 2].map(|axis| plane.direction(cuboid.arms[axis]));
        let least = NEGLIGIBLE * projected.iter().map(DVec2::mag_sq).sum::<f64>();
        let mut footprint = Self { centre: plane.point(cuboid.centre), arms: projected, count: 0 };
        for arm in projected.into_iter().filter(|arm| arm.mag_sq() > least) {
            footprint.arms[footprint.count] = arm;
            footprint.count += 1;
        }
        footprint
    }

    #[inline(always)]
    pub fn arms(&self) -> &[DVec2] {
        &self.arms[..self.count]
    }

    /// How far it reaches from its centre in a unit direction.
    #[inline(always)]
    pub fn extent(&self, direction: DVec2) -> f64 {
        self.arms().iter().map(|arm| arm.dot(direction).abs()).sum()
    }

    /// The sides that lie along one of the arms.
    #[inline(always)]
    pub fn sides(&self, arm: usize) -> Sides {
        let (half, mut offset) = (self.arms[arm], DVec2::zero());
        for (index, &other) in self.arms().iter().enumerate().filter(|&(index, _)| index != arm) {
            // Of two parallel arms, the first counts as turned a little clockwise.
            let turn = cross(other, half);
            offset += other * if turn > 0.0 || turn == 0.0 && index < arm { 1.0 } else { -1.0 };
        }
        Sides { offset, half }
    }
}
