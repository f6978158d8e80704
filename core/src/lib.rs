//! What a track is: gates, the builder and its repairs, segment tables, routes and generators.
//!
//! Depend on the `trackspace` crate rather than on this one. Hidden items are shared between the
//! trackspace crates, and may change in any release.

mod axes;
mod build;
mod edit;
mod error;
mod gate;
mod generate;
mod geo;
mod ranges;
mod route;
mod smooth;
mod track;
mod warning;

pub mod limits;

#[doc(hidden)]
pub mod assemble;
#[doc(hidden)]
pub mod lanes;
#[doc(hidden)]
pub mod line;
#[doc(hidden)]
pub mod math;
#[doc(hidden)]
pub mod milestones;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod order;
#[doc(hidden)]
pub mod packed;
#[doc(hidden)]
pub mod random;
#[doc(hidden)]
pub mod scale;
#[doc(hidden)]
pub mod table;

pub use axes::Axes;
pub use build::{Branch, TrackBuilder};
pub use error::{TrackError, UnknownName};
pub use gate::{CentrePoint, Gate};
pub use generate::{Generator, TrackKind};
pub use geo::{GeoOrigin, Projection};
pub use lanes::Simd;
pub use ranges::Ranges;
pub use route::{Junction, Route};
pub use track::{RoadSection, Track};
pub use warning::{Warning, WarningKind};
