//! A race as bytes, and its digest. docs/formats.md describes the envelope.
//!
//! The stored types are frozen, each version in its own file, and are converted from and to the live ones. So a live
//! type can gain a field without changing any file or digest. To be stored, the field needs a new version.

mod error;
mod soundness;
mod v1;
mod v2;

use trackspace_core::internal::{Digest, Envelope, TrackModel, decode, encode};
use trackspace_spatial::internal::SavedCars;

use crate::state::State;
pub use error::{SnapshotError, snapshot_error};
use v1::{CarV1, RaceV1};
use v2::{AdditionsV2, CarAdditionsV2};

const ENVELOPE: Envelope = Envelope { magic: b"\x89TSRACE\n", newest: 2 };

/// In the oldest version that holds the state, so that servers on different releases can share a race.
pub fn write(state: &State) -> Vec<u8> {
    let (race, additions) = (RaceV1::of(state), AdditionsV2::of(state));
    if additions.is_empty() { ENVELOPE.seal(1, &race) } else { ENVELOPE.seal(2, &(race, additions)) }
}

/// A state with the track, the engine and the rules of `own`.
pub fn read(bytes: &[u8], own: &State) -> Result<State, SnapshotError> {
    let stored = ENVELOPE.open(bytes).and_then(|(version, payload)| match version {
        1 => decode(payload).map(|race| (race, AdditionsV2::default())),
        _ => decode(payload),
    });
    let (race, additions): (RaceV1, _) = stored.map_err(snapshot_error)?;
    check_fit(own, race.track, race.rules)?;
    let restore = || {
        let (tracker, mut heats, mut cars) = race.into_parts(own)?;
        additions.apply(&tracker, &mut heats.all[0], &mut cars)?;
        soundness::is_sound(&tracker, heats.first(), &cars).then(|| State::from_parts(tracker, heats, cars))
    };
    restore().ok_or(SnapshotError::Damaged)
}

/// Whether a snapshot with these digests of its track and its rules fits a race.
pub fn check_fit(own: &State, track: u64, rules: u64) -> Result<(), SnapshotError> {
    match (track == own.tracker.track().model().digest(), rules == own.heats.first().rules.digest()) {
        (false, _) => Err(SnapshotError::OtherTrack),
        (_, false) => Err(SnapshotError::OtherRules),
        _ => Ok(()),
    }
}

/// Users pin its values, so it is defined on the frozen types, whichever version a snapshot would be written in: each
/// car in its form of version 1, and then whatever later versions add, unless that is at its default.
pub fn digest(state: &State) -> u64 {
    let (mut digest, mut bytes, heat) = (Digest::default(), Vec::new(), state.heats.first());
    digest.add(heat.time.to_bits());
    for row in state.tracker.rows_by_key() {
        bytes.clear();
        bytes = encode(&CarV1::of(state, row), bytes);
        if let Some(additions) = CarAdditionsV2::of(&state.cars.records[row]) {
            bytes = encode(&additions, bytes);
        }
        digest.add_bytes(&bytes);
    }
    heat.flags.0.iter().for_each(|flag| digest.add(flag.time.to_bits()));
    digest.value()
}
