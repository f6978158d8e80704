//! What positions mean.

pub mod events;
pub mod log_check;
pub mod options;
pub mod rules;
pub mod running;
pub mod snapshot;
pub mod standings;
pub mod traffic;
