//! Recorded races: their results, and whether those can be believed.

mod check;
mod flag;
mod misfit;
mod overtakes;
mod passage;
mod timer;
mod trail;
mod wander;
mod warning;

pub use check::LogCheck;
pub use timer::{LogResult, LogTimer};
pub use warning::{LogWarning, LogWarningKind};
