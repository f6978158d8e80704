//! Rigid frames that move and spin.

use trackspace_core::internal::{Lanes, Ring, Scalar, V3};
use ultraviolet::DVec3;

use crate::CallError;
use crate::batch::check_range;

/// Where a body is, how it is turned, and how it moves: `world = position + rotation * local`.
///
/// Rotations are quaternions `[x, y, z, w]`. To mount a track on a pose, see [`Vectors::local_to`](crate::Vectors::local_to).
/// The batches replace the contents of the vector that they are given; vectors of two components count as
/// having a third of zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub(super) position: [f64; 3],
    rotation: [f64; 4],
    /// The world directions of the local axes.
    axes: [[f64; 3]; 3],
    pub(super) velocity: [f64; 3],
    pub(super) spin: [f64; 3],
}

/// The directions into which a quaternion turns the three axes. `twice` is 2 over its squared length.
#[inline(always)]
pub fn turned_axes<T: Ring>([x, y, z, w]: [T; 4], one: T, twice: T) -> [V3<T>; 3] {
    let (xs, ys, zs) = (x * twice, y * twice, z * twice);
    [
        V3::new(one - (y * ys + z * zs), x * ys + w * zs, x * zs - w * ys),
        V3::new(x * ys - w * zs, one - (x * xs + z * zs), y * zs + w * xs),
        V3::new(x * zs + w * ys, y * zs - w * xs, one - (x * xs + y * ys)),
    ]
}

fn check_finite(what: &'static str, vector: [f64; 3]) -> Result<(), CallError> {
    vector.into_iter().try_for_each(|value| check_range(what, "finite", value, value.is_finite()))
}

#[inline(always)]
pub(super) fn splat<L: Lanes>(lanes: L, [x, y, z]: [f64; 3]) -> V3<L::F64> {
    V3::new(lanes.splat_f64(x), lanes.splat_f64(y), lanes.splat_f64(z))
}

impl Default for Pose {
    fn default() -> Self {
        let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], axes, velocity: [0.0; 3], spin: [0.0; 3] }
    }
}

impl Pose {
    /// A pose at rest. The rotation is normalised.
    ///
    /// # Errors
    /// If a number is not finite, or the rotation is zero.
    pub fn new(position: [f64; 3], rotation: [f64; 4]) -> Result<Self, CallError> {
        check_finite("a pose's position", position)?;
        let length = rotation.iter().map(|part| part * part).sum::<f64>().sqrt();
        check_range("the length of a rotation", "from 1e-9 to 1e9", length, (1e-9..=1e9).contains(&length))?;
        let rotation = rotation.map(|part| part / length);
        Ok(Self {
            position,
            rotation,
            axes: turned_axes(rotation, 1.0, 2.0).map(|V3 { x, y, z }| [x, y, z]),
            ..Self::default()
        })
    }

    /// Turned about an axis of any length by some radians; about z, a positive angle takes x toward y.
    ///
    /// # Errors
    /// If a number is not finite, or the axis is zero.
    pub fn from_axis_angle(position: [f64; 3], axis: [f64; 3], angle: f64) -> Result<Self, CallError> {
        let ((sin, cos), axis) = (libm::sincos(angle / 2.0), DVec3::from(axis));
        let part = axis * (sin / axis.mag());
        Self::new(position, [part.x, part.y, part.z, cos])
    }

    /// With its x axis along one direction, and its z axis as near as can be to another.
    ///
    /// # Errors
    /// If a number is not finite, or the directions are zero or parallel.
    pub fn from_x_and_z(position: [f64; 3], x: [f64; 3], z: [f64; 3]) -> Result<Self, CallError> {
        let x = DVec3::from(x).normalized();
        let y = DVec3::from(z).cross(x).normalized();
        check_range("the sine of the angle between x and z", "above 0", 0.0, y.mag_sq().is_finite())?;
        let z = x.cross(y);
        // Each row is the quaternion times four of one of its parts. The largest part rounds least.
        let rows = [
            [1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y],
            [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
            [x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x],
            [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
        ];
        Self::new(position, rows[(0..4).max_by(|&a, &b| rows[a][a].total_cmp(&rows[b][b])).unwrap_or(3)])
    }

    /// Sets the world velocity of the frame's origin, and its angular velocity in radians per second, which
    /// only the transforms of velocities use.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn moving(self, velocity: [f64; 3], spin: [f64; 3]) -> Result<Self, CallError> {
        check_finite("a pose's velocity", velocity).and(check_finite("a pose's spin", spin))?;
        Ok(Self { velocity, spin, ..self })
    }

    /// The world position of the frame's origin.
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    /// The unit quaternion `[x, y, z, w]`.
    pub fn rotation(&self) -> [f64; 4] {
        self.rotation
    }

    /// One local point in the world.
    pub fn point_to_world(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let V3 { x, y, z } = self.turn(Scalar, V3::new(x, y, z)) + splat(Scalar, self.position);
        [x, y, z]
    }

    /// One world point in the frame.
    pub fn point_to_local(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let V3 { x, y, z } = self.local(Scalar, V3::new(x, y, z));
        [x, y, z]
    }

    #[inline(always)]
    pub(crate) fn turn<L: Lanes>(&self, lanes: L, local: V3<L::F64>) -> V3<L::F64> {
        splat(lanes, self.axes[0]) * local.x
            + splat(lanes, self.axes[1]) * local.y
            + splat(lanes, self.axes[2]) * local.z
    }

    #[inline(always)]
    pub(crate) fn turn_back<L: Lanes>(&self, lanes: L, world: V3<L::F64>) -> V3<L::F64> {
        V3::new(
            splat(lanes, self.axes[0]).dot(world),
            splat(lanes, self.axes[1]).dot(world),
            splat(lanes, self.axes[2]).dot(world),
        )
    }

    #[inline(always)]
    pub(crate) fn local<L: Lanes>(&self, lanes: L, world: V3<L::F64>) -> V3<L::F64> {
        self.turn_back(lanes, world - splat(lanes, self.position))
    }
}
