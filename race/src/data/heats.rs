//! A heat is the cars that share their rules and their clock.
//!
//! An ordinary race is one heat, whatever its groups. Where a batch has merged several races into one, each of them
//! is a group and a heat, of the same number. Nothing in one heat depends on another, or on its rows' numbers.

use trackspace_core::Track;
use trackspace_spatial::CallError;

use super::flags::Flags;
use super::past::Past;
use crate::rules::RaceRules;
use crate::scoring::TrackScoring;

#[derive(Clone, Debug)]
pub struct Heat {
    pub rules: RaceRules,
    pub scoring: Option<TrackScoring>,
    pub time: f64,
    /// The time before the present tick.
    pub time_before: f64,
    /// That of the next cars to drop out.
    pub exit_number: u64,
    pub flags: Flags,
    pub past: Past,
    /// Among merged races, its rows in the order that they had when it was alone. Otherwise empty.
    pub rows: Vec<u32>,
    /// False once its race has been taken out from among merged ones.
    pub is_open: bool,
}

impl Heat {
    /// At time 0.
    pub fn new(track: &Track, rules: RaceRules) -> Result<Self, CallError> {
        rules.check(track)?;
        Ok(Self {
            scoring: rules.scoring.map(|scoring| TrackScoring::new(track, scoring)).transpose()?,
            rules,
            time: 0.0,
            time_before: 0.0,
            exit_number: 0,
            flags: Flags::default(),
            past: Past::default(),
            rows: Vec::new(),
            is_open: true,
        })
    }

    /// Takes over all that changes, and keeps its own rules.
    pub fn copy_from(&mut self, source: &Self) {
        (self.time, self.exit_number) = (source.time, source.exit_number);
        self.flags.0.clone_from(&source.flags.0);
        self.past.copy_from(&source.past);
    }

    pub fn move_clock_to(&mut self, time: f64) {
        (self.time_before, self.time) = (self.time, time);
    }
}

/// Which heat a row belongs to, and its index in [`Heat::rows`].
#[derive(Clone, Copy, Debug, Default)]
struct Member {
    heat: u32,
    index: u32,
}

#[derive(Clone, Debug)]
pub struct Heats {
    /// Never empty.
    pub all: Vec<Heat>,
    /// By row. Empty in an ordinary race.
    members: Vec<Member>,
    are_merged: bool,
}

impl Heats {
    pub fn one(heat: Heat) -> Self {
        Self { all: vec![heat], members: Vec::new(), are_merged: false }
    }

    /// No races yet, with room for those whose rules shape the columns as these do.
    pub fn none_like(heat: &Heat) -> Self {
        let closed = Heat { is_open: false, past: Past::default(), ..heat.clone() };
        Self { are_merged: true, ..Self::one(closed) }
    }

    /// Merges in the heat of a race that was alone, with all its cars in group 0. The number is one that is not in
    /// use, and at most one past the last.
    pub fn add(&mut self, number: u32, alone: &Heat, rows: &[usize]) {
        let mut heat = Heat { rows: rows.iter().map(|&row| row as u32).collect(), ..alone.clone() };
        heat.flags.0.iter_mut().for_each(|flag| flag.group = number);
        for (&row, index) in rows.iter().zip(0..) {
            self.members.resize(self.members.len().max(row + 1), Member::default());
            self.members[row] = Member { heat: number, index };
        }
        match self.all.get_mut(number as usize) {
            Some(slot) => *slot = heat,
            None => self.all.push(heat),
        }
    }

    /// The inverse of [`Self::add`].
    pub fn copy_alone(&self, number: u32) -> Self {
        let mut heat = Heat { rows: Vec::new(), ..self.all[number as usize].clone() };
        heat.flags.0.iter_mut().for_each(|flag| flag.group = 0);
        Self::one(heat)
    }

    pub fn close(&mut self, number: u32) {
        let heat = &mut self.all[number as usize];
        (heat.is_open, heat.past, heat.rows) = Default::default();
    }

    pub fn are_merged(&self) -> bool {
        self.are_merged
    }

    /// The only heat of an ordinary race. Merged races agree with it in the rules that shape the columns.
    pub fn first(&self) -> &Heat {
        &self.all[0]
    }

    #[inline(always)]
    pub fn number_of(&self, row: usize) -> usize {
        self.members.get(row).map_or(0, |member| member.heat as usize)
    }

    #[inline(always)]
    pub fn of(&self, row: usize) -> &Heat {
        &self.all[self.number_of(row)]
    }

    pub fn of_mut(&mut self, row: usize) -> &mut Heat {
        let number = self.number_of(row);
        &mut self.all[number]
    }

    /// Where a row's samples are in its heat's past.
    pub fn index_of(&self, row: usize) -> usize {
        self.members.get(row).map_or(row, |member| member.index as usize)
    }

    /// The rows of a heat, vacant ones included, in a race that has `rows` in all.
    pub fn rows(&self, number: usize, rows: usize) -> impl Iterator<Item = usize> + '_ {
        let listed = self.all[number].rows.iter().map(|&row| row as usize);
        (0..if self.are_merged() { 0 } else { rows }).chain(listed)
    }
}
