//! Oriented boxes as the input of a batch.

use trackspace_core::Axes;
use trackspace_core::internal::{Scalar, V3};
use ultraviolet::DVec3;

use crate::batch::{LoadVectors, check_length, turned_axes};
use crate::{CallError, Vectors};

/// The range of a rotation's squared length, and the greatest coordinate or half size, that make a box.
pub const ROTATIONS: [f32; 2] = [1e-18, 1e18];
pub const LARGEST: f32 = 1e15;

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

    /// The corners, in the frame that the centres are local to. Bit `k` of a corner's index is its side on axis `k`.
    pub(crate) fn corners(&self, row: usize) -> Option<[[f64; 3]; 8]> {
        let (centre, rotation, half) = self.get(row)?;
        let rotation = rotation.map(f64::from);
        let axes = turned_axes(rotation, 1.0, 2.0 / rotation.iter().map(|part| part * part).sum::<f64>());
        Some(std::array::from_fn(|corner| {
            let arm = |axis: usize| {
                axes[axis] * (f64::from(half[axis]) * if corner >> axis & 1 == 1 { 1.0 } else { -1.0 })
            };
            let world = V3::new(centre.x, centre.y, centre.z) + arm(0) + arm(1) + arm(2);
            let V3 { x, y, z } = self.centres.frame().map_or(world, |pose| pose.local(Scalar, world));
            [x, y, z]
        }))
    }
}
