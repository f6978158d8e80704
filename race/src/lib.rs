//! What the positions mean: laps, timing, standings, traffic, events, scoring and snapshots.
//!
//! Depend on the `trackspace` crate rather than on this one.

mod batch;
mod data;
mod event;
mod log;
mod race;
mod respawn;
mod rules;
mod scoring;
mod snapshot;
mod standings;
mod state;
mod timing;
mod traffic;

#[doc(hidden)]
pub mod internal;

pub use batch::{BatchRaces, RaceBatch, RaceEvent};
pub use data::CarState;
pub use event::{Detail, Event, EventKind, EventSet, Lap};
pub use log::{LogCheck, LogResult, LogTimer, LogWarning, LogWarningKind};
pub use race::{Race, Respawn, Snapshot, Standing, Timing};
pub use rules::{CarSize, Checkpoint, Cuts, RaceOrder, RaceRules, SpeedLimit, TrackLimits};
pub use scoring::{ClassicBand, ClassicRule, FairRule, Score, Scorer, Scoring};
pub use snapshot::SnapshotError;
pub use standings::Gap;
pub use traffic::{Advice, Neighbour, Side, Traffic};
