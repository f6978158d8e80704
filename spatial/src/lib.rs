//! Where things are: the batch tracker, cold lookup, the way back from track space to the world,
//! moving frames, contacts and heightfields.
//!
//! Depend on the `trackspace` crate rather than on this one. Hidden items are shared between the
//! trackspace crates, and may change in any release.

mod boxes;

mod error;
mod fix;
mod fixes;
mod hint;
mod index;
mod inverse;
mod locator;
mod overlap;
mod pose;
mod resolve;
mod terrain;
mod tracker;
mod vectors;

#[doc(hidden)]
pub mod column;
#[doc(hidden)]
pub mod contacts;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod order;
#[doc(hidden)]
pub mod road_order;

pub use boxes::Boxes;
pub use contacts::{Contact, Contacts, EdgeContact};
pub use engine::Engine;
pub use error::CallError;
pub use fix::{Fix, HeightBand, Status, Transition};
pub use fixes::Fixes;
#[doc(hidden)]
pub use fixes::{FixesMut, PaddedFixes};
pub use hint::Hint;
pub use inverse::{Coordinates, LookAhead, Motion, Placer, RoadFrame};
pub use locator::Locator;
pub use overlap::{Overlap, Stretch, overlaps};
pub use pose::Pose;
#[doc(hidden)]
pub use resolve::Work;
pub use terrain::{Ground, Heightfield, HeightfieldError};
pub use tracker::{Car, Tracker, TrackingRules};
#[doc(hidden)]
pub use tracker::{DROPOUT, SavedCar};
pub use vectors::{Real, Vectors};
