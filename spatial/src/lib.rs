//! Where things are: the batch tracker, cold lookup, the way back from track space to the world,
//! moving frames, contacts and heightfields.
//!
//! Depend on the `trackspace` crate rather than on this one.

mod batch;
mod collide;
mod frenet;
mod ordering;
mod placer;
mod races;
mod resolve;
mod tracker;

#[doc(hidden)]
pub mod internal;

pub use batch::{CallError, Engine, Fix, Fixes, HeightBand, Hint, Pose, Real, Status, Transition, Vectors};
pub use collide::{
    BatchContacts, BatchRaycaster, Beams, Boxes, Contact, Contacts, EdgeContact, Ground, Heightfield,
    HeightfieldError, RayHit, Raycaster, Scan, Scanner, Wall, WallSide, outline,
};
pub use frenet::{Frenet, FrenetState, PathState};
pub use placer::{Coordinates, LookAhead, Motion, Placer, RoadFrame};
pub use races::{BatchCars, TrackerBatch};
pub use resolve::{Locator, Overlap, Stretch, overlaps};
pub use tracker::{Car, Tracker, TrackingRules};
