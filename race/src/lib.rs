//! What the positions mean: laps, timing, standings, traffic, events, scoring and snapshots.
//!
//! Depend on the `trackspace` crate rather than on this one.

mod event;
mod gaps;
mod log;
mod race;
mod respawn;
mod results;
mod rules;
mod scoring;
mod snapshot;
mod standings;
mod state;
mod timing;
mod traffic;

#[doc(hidden)]
pub mod internal;

pub use event::{Detail, Event, EventKind, EventSet};
pub use log::{LogCheck, LogResult, LogTimer, LogWarning, LogWarningKind};
pub use race::Race;
pub use respawn::Respawn;
pub use results::{Gap, Standing, Timing};
pub use rules::{CarSize, Checkpoint, RaceRules, TrackLimits};
pub use scoring::{ClassicBand, ClassicRule, FairRule, Score, Scorer, Scoring};
pub use snapshot::{Snapshot, SnapshotError};
pub use timing::{CarState, Lap};
pub use traffic::{Advice, Neighbour, Side, Traffic};
