//! A tracker's cars as plain words, for snapshots. The layout is part of the snapshot format.

use trackspace_core::internal::{RouteCells, TrackModel};

use super::history::{LastFix, NO_CELL, NO_GUESS, StoredPosition};
use super::{Tracker, TrackerGroups};
use crate::{Hint, Status, Transition};

/// One row of a tracker, without its guess.
pub type SavedCar = [u64; 14];

const STATUSES: [Status; 3] = [Status::On, Status::Off, Status::Invalid];
const TRANSITIONS: [Transition; 4] =
    [Transition::Followed, Transition::Placed, Transition::Strayed, Transition::Teleported];

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn floats(word: u64) -> (f32, f32) {
    (f32::from_bits((word >> 32) as u32), f32::from_bits(word as u32))
}

/// What snapshots need of a tracker.
pub trait SavedCars: Sized {
    /// Takes over another tracker's cars, reusing this one's memory.
    fn copy_cars_from(&mut self, source: &Self);

    /// The rows that have a car, in order of key.
    fn rows_by_key(&self) -> Vec<usize>;

    /// All that is known of a row.
    fn save_row(&self, row: usize) -> SavedCar;

    /// A tracker like this one, with other cars. `None` if they cannot be on its track.
    fn with_saved_rows(&self, rows: impl Iterator<Item = SavedCar>) -> Option<Self>;
}

impl SavedCars for Tracker {
    fn copy_cars_from(&mut self, source: &Self) {
        self.fixes.columns.clone_from(&source.fixes.columns);
        self.history.clone_from(&source.history);
        self.roster.copy_from(&source.roster);
    }

    fn rows_by_key(&self) -> Vec<usize> {
        self.roster.rows_by_key()
    }

    fn save_row(&self, row: usize) -> SavedCar {
        let (fix, history) = (self.fixes.at(row), &self.history);
        let both = |high: f64, low: f64| pair((high as f32).to_bits(), (low as f32).to_bits());
        let (tag, memory) = match history.last.values()[row] {
            LastFix::Vacant => (0, [0; 5]),
            LastFix::Unplaced { hint, near } => {
                let [s, first, second] = hint.to_words();
                (1, [s, first, second, near.to_bits(), 0])
            }
            LastFix::OnRoad => (2, [0; 5]),
            LastFix::Stored(StoredPosition { position, unseen, other_cell, travelled }) => {
                let [x, y, z] = position.map(f64::to_bits);
                (3, [x, y, z, pair(unseen.to_bits(), travelled.to_bits()), other_cell.into()])
            }
        };
        let small = (fix.route as u32) << 16 | (fix.status as u32) << 8 | fix.transition as u32;
        let mut words = [0; 14];
        words[..9].copy_from_slice(&[
            self.roster.keys[row],
            pair(self.roster.groups[row], small),
            fix.s.to_bits(),
            fix.progress.to_bits(),
            both(fix.step, fix.v),
            both(fix.offset, fix.height),
            both(fix.left, fix.right),
            pair(history.cell.values()[row] as u32, history.laps.values()[row] as u32),
            tag,
        ]);
        words[9..].copy_from_slice(&memory);
        words
    }

    fn with_saved_rows(&self, rows: impl Iterator<Item = SavedCar>) -> Option<Self> {
        let mut tracker = self.without_cars();
        for (row, words) in rows.enumerate() {
            tracker.roster.push(words[0], (words[1] >> 32) as u32, words[8] != 0)?;
            tracker.resize_columns();
            tracker.load_row(row, words)?;
        }
        Some(tracker)
    }
}

impl Tracker {
    /// Where a car that is off the road was last seen, in the internal axes; the origin for any other.
    pub(crate) fn last_position(&self, row: usize) -> ultraviolet::DVec3 {
        match self.history.last.values()[row] {
            LastFix::Stored(StoredPosition { position, .. }) => position.into(),
            _ => ultraviolet::DVec3::zero(),
        }
    }

    fn load_row(&mut self, row: usize, words: SavedCar) -> Option<()> {
        let (model, fixes, history) = (self.track.model(), self.fixes.columns.view(), self.history.view());
        let [_, small, s, progress, step_v, offset_height, edges, cell_laps, tag, a, b, c, d, e] = words;
        fixes.route[row] = (small >> 16) as u16;
        fixes.status[row] = *STATUSES.get(usize::from((small >> 8) as u8))?;
        fixes.transition[row] = *TRANSITIONS.get(usize::from(small as u8))?;
        (fixes.s[row], fixes.progress[row]) = (f64::from_bits(s), f64::from_bits(progress));
        (fixes.step[row], fixes.v[row]) = floats(step_v);
        (fixes.offset[row], fixes.height[row]) = floats(offset_height);
        (fixes.left[row], fixes.right[row]) = floats(edges);
        (history.cell[row], history.laps[row], history.guess[row]) =
            ((cell_laps >> 32) as i32, cell_laps as i32, NO_GUESS);
        let is_cell =
            |cell: usize| cell < model.table.gates() && model.route_of(cell).cells().contains(&cell);
        let (position, (unseen, travelled), other_cell) =
            ([a, b, c].map(f64::from_bits), floats(d), e as u32);
        let has_numbers =
            position.iter().all(|part| part.is_finite()) && !unseen.is_nan() && !travelled.is_nan();
        history.last[row] = match tag {
            0 => LastFix::Vacant,
            1 if f64::from_bits(d).is_finite() => {
                LastFix::Unplaced { hint: Hint::from_words([a, b, c]), near: f64::from_bits(d) }
            }
            2 => LastFix::OnRoad,
            3 if has_numbers && (other_cell == NO_CELL || is_cell(other_cell as usize)) => {
                LastFix::Stored(StoredPosition { position, unseen, other_cell, travelled })
            }
            _ => return None,
        };
        let cell = history.cell[row] as usize;
        (is_cell(cell)
            && model.table.route[cell] == fixes.route[row]
            && (fixes.s[row] + fixes.progress[row]).is_finite())
        .then_some(())
    }
}
