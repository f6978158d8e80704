//! What all functions share: checked pointers, errors and options.

pub mod engine;
pub mod memory;
pub mod options;
pub mod outcome;
pub mod vectors;
