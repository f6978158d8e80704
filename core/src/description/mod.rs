//! The terms in which users describe a track, and in which they are told what is wrong with it.

mod axes;
mod error;
mod gate;
mod geo;
pub mod limits;
mod warning;

pub use axes::{Axes, AxesConversion};
pub use error::TrackError;
pub use gate::{CentrePoint, Gate};
pub use geo::{GeoOrigin, Projection};
pub use warning::{WARNING_KINDS, Warning, WarningKind, warning};
