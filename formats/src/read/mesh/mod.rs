//! Tracks from level editors.
//!
//! `obj` and `gltf` read a file into a `scene`. `surface` finds the drivable `ribbon`s in a connected piece of
//! it, `choice` takes the one that is most like a road, and `road` turns that, or else a curve, into a course.

mod choice;
mod face;
pub mod gltf;
mod kerbs;
pub mod obj;
mod outline;
mod ribbon;
mod road;
mod scene;
mod surface;

pub use road::course;
