//! The largest tracks that are accepted.

/// Gates in a track, over all its routes.
pub const MAX_GATES: usize = 20_000_000;
/// Routes in a track, the main road included.
pub const MAX_ROUTES: usize = 4096;
/// Metres of road in a track, over all its routes.
pub const MAX_LENGTH: f64 = 1e8;
/// Metres from the origin along any axis.
pub const MAX_COORDINATE: f64 = 1e9;
/// Metres across a gate.
pub const MAX_WIDTH: f64 = 1e5;
/// Metres. Shorter steps are repeated points, and narrower gates have no width.
pub const MIN_DISTANCE: f64 = 1e-6;
