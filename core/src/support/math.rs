//! Small f64 helpers that give the same bits on every platform.

use ultraviolet::DVec3;

/// Straight up, in the internal axes.
pub const UP: DVec3 = DVec3::new(0.0, 0.0, 1.0);

/// `None` for a vector too short to have a direction, or not finite.
#[inline]
pub fn unit(vector: DVec3) -> Option<DVec3> {
    let length = vector.mag();
    (length > 1e-12 && length.is_finite()).then(|| vector / length)
}

/// The zero vector where [`unit()`] gives `None`.
#[inline]
pub fn unit_or_zero(vector: DVec3) -> DVec3 {
    unit(vector).unwrap_or_default()
}

/// `from` at 0 and `to` at 1.
#[inline(always)]
pub fn lerp<T>(from: T, to: T, t: f64) -> T
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Sub<Output = T> + std::ops::Mul<f64, Output = T>,
{
    from + (to - from) * t
}

/// The vector as seen from above.
#[inline(always)]
pub fn plan(vector: DVec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, 0.0)
}

/// The angle between two vectors, from 0 to pi.
pub fn angle_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).mag(), a.dot(b))
}

/// The angle from `a` to `b` as seen from along the unit vector `up`, anticlockwise positive.
pub fn turn_about(up: DVec3, a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).dot(up), a.dot(b) - a.dot(up) * b.dot(up))
}

/// How far from `from` to `to`, between 0 and 1, the nearest point to `point` lies.
#[inline]
pub fn nearest_fraction(from: DVec3, to: DVec3, point: DVec3) -> f64 {
    let chord = to - from;
    let fraction = (point - from).dot(chord) / chord.mag_sq();
    if fraction > 0.0 { fraction.min(1.0) } else { 0.0 }
}

/// Rises from 0 to 1 between those arguments, with no slope at either end.
pub fn ease(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The unit vector square to `up` that looks like a level direction from above. It is zero on a vertical surface that
/// runs along that direction.
pub fn onto_surface(level: DVec3, up: DVec3) -> DVec3 {
    unit_or_zero((level * up.z - UP * level.dot(up)) * up.z.signum())
}
