//! What a track is: gates, the builder and its repairs, segment tables, routes and generators.
//!
//! Depend on the `trackspace` crate rather than on this one.

mod build;
mod description;
mod generate;
mod simd;
mod support;
mod tables;
mod track;

#[doc(hidden)]
pub mod internal;

pub use build::{Branch, TrackBuilder};
pub use description::{
    Axes, CentrePoint, Gate, GeoOrigin, Projection, TrackError, Warning, WarningKind, limits,
};
pub use generate::{Generator, TrackKind};
pub use simd::Simd;
pub use support::names::UnknownName;
pub use tables::{Junction, Route};
pub use track::{Ranges, RoadSection, Track};
