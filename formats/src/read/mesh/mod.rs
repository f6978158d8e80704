//! Tracks from level editors.

pub mod obj;
mod ribbon;
