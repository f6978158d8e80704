//! Small tools that know nothing of tracks.

pub mod digest;
pub mod envelope;
pub mod lists;
pub mod math;
pub mod names;
pub mod polyline;
pub mod random;
pub mod stop;
