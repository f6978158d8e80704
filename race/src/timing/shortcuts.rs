//! What a lap gets for the parts of it that were not driven: see [`Cuts`].

use trackspace_spatial::Transition;

use super::step::Step;
use super::timer::CarTimer;
use crate::data::Shortcuts;
use crate::event::{Detail, EventKind};
use crate::rules::Cuts;

/// The penalty for skipped metres, in times what they take to drive, so that a cut costs as much as it would gain.
const PENALTY_FACTOR: f64 = 2.0;
const SECONDS_PER_MISSED_CHECKPOINT: f64 = 5.0;
/// A lap's mean speed counts at least this many metres as driven, so that its penalty is finite.
const LEAST_DRIVEN: f64 = 1.0;
/// No lap is as long as this many metres. Sums are kept within it.
const MOST_SKIPPED: f64 = 1e9;

fn add_metres(sum: &mut f32, metres: f64) {
    *sum = (f64::from(*sum) + metres).clamp(-MOST_SKIPPED, MOST_SKIPPED) as f32;
}

impl CarTimer<'_> {
    /// `None` if the rules do not care.
    pub fn shortcuts(&mut self) -> Option<&mut Shortcuts> {
        (self.rules.cuts != Cuts::Count).then_some(&mut self.record.offences.shortcuts)
    }

    /// The way to the start line is part of no lap. A shortcut that takes the car over the line is.
    pub fn forget_shortcuts_before_the_start(&mut self) {
        if self.record.next_line <= 0 {
            self.record.offences.shortcuts = Shortcuts::default();
        }
    }

    pub fn note_cut(&mut self, time: f64, gained: f64) {
        self.report(time, EventKind::Cut, Detail::Cut { gained });
        if let Some(shortcuts) = self.shortcuts() {
            shortcuts.any = true;
            add_metres(&mut shortcuts.gained, gained);
        }
    }

    pub fn note_missed_checkpoint(&mut self) {
        if let Some(shortcuts) = self.shortcuts() {
            (shortcuts.any, shortcuts.missed_checkpoints) =
                (true, shortcuts.missed_checkpoints.saturating_add(1));
        }
    }

    /// A teleport or a reset skips what the car would not have driven in that time anyway. A reset also ends any
    /// trip off the track, so what that trip had gained is added: a car cannot keep a cut by asking for a reset.
    pub fn note_skip(&mut self, step: &Step, is_earned: bool) {
        let is_teleport = step.fix.transition == Transition::Teleported;
        let by_trip = if is_teleport { 0.0 } else { self.record.gain_off_track.max(0.0) };
        let expected = if step.expected > 0.0 { step.expected.min(MOST_SKIPPED) } else { 0.0 };
        let skipped = step.jump() - expected + by_trip;
        let is_shortcut = is_teleport || skipped > self.rules.cut_gain;
        if let Some(shortcuts) = self.shortcuts().filter(|_| is_shortcut) {
            shortcuts.any = true;
            add_metres(if is_earned { &mut shortcuts.gained } else { &mut shortcuts.jumped }, skipped);
        }
    }

    /// Applies the rule to a lap of these seconds that ends now, and gives whether the lap counts.
    pub fn settle_shortcuts(&mut self, time: f64, seconds: f64) -> bool {
        if self.rules.cuts == Cuts::Count {
            return true;
        }
        // A trip that is still going on would else be judged on the next lap, or never.
        self.take_gain_if_cut(time);
        let shortcuts = std::mem::take(&mut self.record.offences.shortcuts);
        if shortcuts.any && self.rules.cuts == Cuts::Penalty {
            let [gained, jumped, joined_at] =
                [shortcuts.gained, shortcuts.jumped, shortcuts.joined_at].map(f64::from);
            // A car makes up a jump forward by driving on past the line, and drives a jump back twice.
            let driven = (self.track.length() - joined_at - gained - jumped.min(0.0)).max(LEAST_DRIVEN);
            let for_metres = PENALTY_FACTOR * (gained + jumped).max(0.0) * seconds / driven;
            let for_checkpoints = SECONDS_PER_MISSED_CHECKPOINT * f64::from(shortcuts.missed_checkpoints);
            self.add_penalty(time, for_metres + for_checkpoints);
        }
        !(shortcuts.any && self.rules.cuts == Cuts::Void)
    }
}
