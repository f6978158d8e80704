//! Tracks.

pub mod build;
pub mod edit;
pub mod files;
pub mod query;
pub mod reader;
