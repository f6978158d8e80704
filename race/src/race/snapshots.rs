//! Saving and restoring a race.

use trackspace_core::internal::TrackModel;

use super::Race;
use crate::snapshot::{self, SnapshotError};
use crate::state::State;

/// A copy of all that changes in a race, the tracker's history included, for rolling back.
#[derive(Clone, Debug)]
pub struct Snapshot(State);

impl Race {
    /// A copy of the race's state.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.state.clone())
    }

    /// As [`Self::snapshot`], into the memory of an earlier one: cheap enough for every tick.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        match self.check(snapshot) {
            Ok(()) => snapshot.0.copy_from(&self.state),
            Err(_) => *snapshot = self.snapshot(),
        }
    }

    /// Goes back to a snapshot. The same positions then give the same results and events again.
    ///
    /// # Errors
    /// If it is from another track or other rules.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.check(snapshot)?;
        self.state.copy_from(&snapshot.0);
        if !self.state.has_its_orders() {
            self.state.rebuild();
        }
        self.found.events.clear();
        Ok(())
    }

    /// The race's state as bytes, which every later release can restore, in any process.
    pub fn to_bytes(&self) -> Vec<u8> {
        snapshot::write(&self.state)
    }

    /// Takes the state that [`Self::to_bytes`] gave, in a race on the same track with the same rules.
    ///
    /// # Errors
    /// If the bytes are damaged or too new, or from another track or other rules.
    pub fn restore_bytes(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        self.state = snapshot::read(bytes, &self.state)?;
        self.found.events.clear();
        Ok(())
    }

    /// A hash of the clock and of every car's state, in order of key. It is the same on every processor, SIMD
    /// level and thread count, and however the cars are arranged in rows.
    pub fn digest(&self) -> u64 {
        snapshot::digest(&self.state)
    }

    fn check(&self, Snapshot(state): &Snapshot) -> Result<(), SnapshotError> {
        snapshot::check_fit(
            &self.state,
            state.tracker.track().model().digest(),
            state.heats.first().rules.digest(),
        )
    }
}
