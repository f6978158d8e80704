//! Ray casts against the road's true surface, and its walls.
//!
//! The index gives the runs of cells near a ray, the gate planes give the cells of a run that it passes through, and each
//! of those is solved exactly. The first two steps only rule out, so how rays are grouped never changes a result.

mod caster;
mod hit;
mod kernel;
mod patch;
mod targets;

pub use caster::{BatchRaycaster, Raycaster};
pub use hit::RayHit;
