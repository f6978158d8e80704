//! Why a snapshot is refused.

use trackspace_core::internal::EnvelopeError;

/// Why a snapshot was refused. The race is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are not a whole, intact snapshot.
    #[error("the snapshot is damaged, or is not a snapshot")]
    Damaged,
    /// It was written by a later release.
    #[error("the snapshot has version {0}, newer than this release reads; upgrade trackspace")]
    Newer(u32),
    /// It was taken on another track.
    #[error("the snapshot is from another track")]
    OtherTrack,
    /// It was taken with other laps, sectors, checkpoints, track limits, kind of scoring, or rules for cuts,
    /// the end of the race, its order or speed limits.
    #[error(
        "the snapshot is from a race with other laps, sectors, checkpoints, track limits or scoring, or other rules for its result"
    )]
    OtherRules,
    /// It was taken in a simulation, or of bots, with other cars, groups, seed, ghosts, obstacles or other options.
    #[error(
        "the snapshot is from a simulation with other cars, groups, seed, ghosts or obstacles, or other options"
    )]
    OtherSimulation,
}

/// What callers are told of bytes that cannot be opened.
pub fn snapshot_error(error: EnvelopeError) -> SnapshotError {
    match error {
        EnvelopeError::Newer(version) => SnapshotError::Newer(version),
        _ => SnapshotError::Damaged,
    }
}
