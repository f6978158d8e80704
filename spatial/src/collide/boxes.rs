//! Oriented boxes as the input of a batch.

use trackspace_core::Axes;
use trackspace_core::internal::{AxesConversion, Lanes, MAX_LANES, Scalar, V3};
use ultraviolet::DVec3;

use crate::batch::{LoadVectors, check_length, direction_to_track, turned_axes};
use crate::{CallError, Vectors};

/// The range of a rotation's squared length, and the greatest coordinate or half size, that make a box.
const ROTATIONS: [f32; 2] = [1e-18, 1e18];
const LARGEST: f32 = 1e15;

/// Borrowed boxes, one per row. A box with a number that is not finite, a negative size or a zero rotation
/// touches nothing.
#[derive(Clone, Copy, Debug)]
pub struct Boxes<'a> {
    pub(crate) centres: Vectors<'a>,
    pub(crate) rotations: &'a [[f32; 4]],
    pub(crate) half_sizes: &'a [[f32; 3]],
}

impl<'a> Boxes<'a> {
    /// Rotations are quaternions `[x, y, z, w]` from each box's axes to the world's, and are normalised.
    /// `half_sizes` holds the half extents along those axes: for each row, or once for all.
    /// On a mounted track, the centres are [`Vectors::local_to`] its pose; rotations and results stay in the world.
    ///
    /// # Errors
    /// If the counts differ, or the centres have only two components.
    pub fn new(
        centres: impl Into<Vectors<'a>>,
        rotations: &'a [[f32; 4]],
        half_sizes: &'a [[f32; 3]],
    ) -> Result<Self, CallError> {
        let centres = centres.into();
        centres.check_solid()?;
        check_length("rotations", centres.len(), rotations.len())?;
        check_length("half sizes", if half_sizes.len() == 1 { 1 } else { centres.len() }, half_sizes.len())?;
        Ok(Self { centres, rotations, half_sizes })
    }

    pub(crate) fn in_world(self) -> Self {
        Self { centres: self.centres.in_world(), ..self }
    }

    pub(crate) fn len(&self) -> usize {
        self.rotations.len()
    }

    /// The centre in the world, the rotation and the half size; `None` if they are no box.
    #[inline(always)]
    pub(crate) fn get(&self, row: usize) -> Option<(DVec3, [f32; 4], [f32; 3])> {
        let (centre, rotation, half) = (
            self.centres.in_world().get(row, Axes::ZUp),
            self.rotations[row],
            self.half_sizes[row.min(self.half_sizes.len() - 1)],
        );
        let is_rotation =
            (ROTATIONS[0]..=ROTATIONS[1]).contains(&rotation.iter().map(|part| part * part).sum::<f32>());
        (is_rotation
            && centre.mag_sq() <= f64::from(LARGEST * LARGEST)
            && half.iter().all(|extent| (0.0..=LARGEST).contains(extent)))
        .then_some((centre, rotation, half))
    }

    /// The boxes from a row on. Only the centres are brought into their frame and the internal axes.
    #[inline(always)]
    pub(crate) fn load<L: Lanes>(&self, lanes: L, first: usize, axes: Axes) -> BoxLanes<L> {
        let [x, y, z, w] = load_parts(lanes, &self.rotations[first..]);
        let half = if let [shared] = self.half_sizes {
            lanes.splat3(*shared)
        } else {
            let [a, b, c] = load_parts(lanes, &self.half_sizes[first..]);
            V3::new(a, b, c)
        };
        let (centre, size) = (self.centres.load(lanes, first, axes), (x * x + y * y) + (z * z + w * w));
        let is_box = lanes.within(size, ROTATIONS[0], ROTATIONS[1])
            & lanes.le(lanes.to_single(centre.dot(centre)), LARGEST * LARGEST)
            & lanes.within(half.x, 0.0, LARGEST)
            & lanes.within(half.y, 0.0, LARGEST)
            & lanes.within(half.z, 0.0, LARGEST);
        BoxLanes {
            centre,
            axes: turned_axes([x, y, z, w], lanes.splat(1.0), lanes.splat(2.0) / size),
            half,
            is_box,
        }
    }

    /// The world's axes as directions of the track's frame and internal axes; `None` if they are those.
    pub(crate) fn turn_to_internal(&self, axes: Axes) -> Option<[[f32; 3]; 3]> {
        let turned = |axis: DVec3| {
            direction_to_track(axis.into(), self.centres.frame(), axes).as_array().map(|part| part as f32)
        };
        (axes != Axes::ZUp || self.centres.frame().is_some())
            .then(|| [DVec3::unit_x(), DVec3::unit_y(), DVec3::unit_z()].map(turned))
    }

    /// One box in the track's frame and the internal axes.
    #[inline]
    pub(crate) fn cuboid(&self, row: usize, axes: Axes) -> Option<Cuboid> {
        let (centre, arms) = self.centre_and_arms(row)?;
        let centre = self.centres.frame().map_or(centre.into(), |pose| pose.point_to_local(centre.into()));
        let arm = |V3 { x, y, z }| direction_to_track([x, y, z], self.centres.frame(), axes);
        Some(Cuboid { centre: axes.to_internal(centre), arms: [arm(arms[0]), arm(arms[1]), arm(arms[2])] })
    }

    /// In the world.
    #[inline(always)]
    fn centre_and_arms(&self, row: usize) -> Option<(DVec3, [V3<f64>; 3])> {
        let (centre, rotation, [a, b, c]) = self.get(row)?;
        let rotation = rotation.map(f64::from);
        let [x, y, z] =
            turned_axes(rotation, 1.0, 2.0 / rotation.iter().map(|part| part * part).sum::<f64>());
        Some((centre, [x * f64::from(a), y * f64::from(b), z * f64::from(c)]))
    }

    /// The corners, in the frame that the centres are local to. Bit `k` of a corner's index is its side on axis `k`.
    pub(crate) fn corners(&self, row: usize) -> Option<[[f64; 3]; 8]> {
        let (centre, arms) = self.centre_and_arms(row)?;
        Some(std::array::from_fn(|corner| {
            let arm = |axis: usize| arms[axis] * if corner >> axis & 1 == 1 { 1.0 } else { -1.0 };
            let world = V3::new(centre.x, centre.y, centre.z) + arm(0) + arm(1) + arm(2);
            let V3 { x, y, z } = self.centres.frame().map_or(world, |pose| pose.local(Scalar, world));
            [x, y, z]
        }))
    }
}

/// One box per lane.
pub struct BoxLanes<L: Lanes> {
    pub centre: V3<L::F64>,
    /// Unit directions in the world.
    pub axes: [V3<L::F32>; 3],
    pub half: V3<L::F32>,
    pub is_box: L::Mask,
}

/// A box in the internal axes.
#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    /// In the frame of the track.
    pub centre: DVec3,
    /// From the centre to three of its faces.
    pub arms: [DVec3; 3],
}

impl Cuboid {
    /// Of the sphere that holds it.
    #[inline(always)]
    pub fn radius(&self) -> f64 {
        self.arms.iter().map(DVec3::mag_sq).sum::<f64>().sqrt()
    }

    /// How far it reaches from its centre in a unit direction.
    #[inline(always)]
    pub fn extent(&self, direction: DVec3) -> f64 {
        self.arms.iter().map(|arm| arm.dot(direction).abs()).sum()
    }
}

/// Each part of the first items, with zeros in the lanes past the last.
#[inline(always)]
fn load_parts<L: Lanes, const N: usize>(lanes: L, items: &[[f32; N]]) -> [L::F32; N] {
    let (mut staged, mut last) = ([[0.0; MAX_LANES]; N], [[0.0; N]; MAX_LANES]);
    if items.len() < L::COUNT {
        last[..items.len()].copy_from_slice(items);
    }
    // With a constant count, this loop compiles to vector loads and shuffles.
    for (lane, item) in items.get(..L::COUNT).unwrap_or(&last[..L::COUNT]).iter().enumerate() {
        (0..N).for_each(|part| staged[part][lane] = item[part]);
    }
    let mut parts = [lanes.splat(0.0); N];
    for (part, staged) in parts.iter_mut().zip(&staged) {
        *part = lanes.load(staged);
    }
    parts
}
