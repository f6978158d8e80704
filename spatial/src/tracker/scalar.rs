//! One car's tick in full: the definition that the wide path is a shortcut for.

use trackspace_core::internal::{RouteCells, Scalar, V3, lerp, plan, unit_or_zero};
use ultraviolet::DVec3;

use super::TrackingRules;
use super::history::{HistoryMut, LastFix, NO_CELL, NO_GUESS, StoredPosition};
use crate::batch::FixesMut;
use crate::resolve::{Before, Best, Found, Motion, Probe, Resolver, Stop, quad};
use crate::{Hint, Status, Transition};

/// How much longer than a step the road between its ends may be. Half a circle is 1.57 times its chord;
/// more is believed only when the car's own stretch does not explain the step.
const LIKELY_DETOUR: f64 = 1.6;
const LONGEST_DETOUR: f64 = 3.0;
/// Seconds without a position after which the chord says little: the car may be anywhere that it could drive to.
pub const DROPOUT: f64 = 2.0;

/// Results that lanes have worked out for a car already. The scalar path would find the same bits.
pub struct Known {
    /// What a lookup gives.
    pub looked_up: Option<Found>,
    /// The coordinates in the guessed cell, for a position between its gates.
    pub in_guess: Option<Found>,
    /// The position is on no road.
    pub is_clear: bool,
}

impl Known {
    pub const NOTHING: Self = Self { looked_up: None, in_guess: None, is_clear: false };
}

/// Some rows of a tracker, with all that is needed to move them on.
pub struct ScalarPath<'a, 'b> {
    pub resolver: Resolver<'a>,
    pub rules: &'a TrackingRules,
    pub fixes: FixesMut<'b>,
    pub history: HistoryMut<'b>,
}

impl ScalarPath<'_, '_> {
    /// Moves a car to a position, or to `None` if that is invalid, after some seconds.
    #[inline(never)]
    pub fn follow(&mut self, row: usize, probe: Option<&Probe>, seconds: f64, known: &Known) {
        self.resolver.work.misses.add(1);
        let last = match (self.history.last[row], probe) {
            (LastFix::Vacant, _) | (LastFix::Unplaced { .. }, None) => return self.hold(row),
            (LastFix::Unplaced { hint, near }, Some(probe)) => {
                return self.record(
                    row,
                    probe,
                    &known.looked_up.unwrap_or_else(|| self.resolver.look_up(probe, &hint)),
                    near,
                    Transition::Placed,
                );
            }
            (LastFix::OnRoad, _) => StoredPosition::new(self.position_from_coordinates(row)),
            (LastFix::Stored(stored), _) => stored,
        };
        let seconds = seconds + f64::from(last.unseen);
        let Some(probe) = probe else {
            self.history.last[row] = LastFix::Stored(StoredPosition { unseen: seconds as f32, ..last });
            return self.hold(row);
        };

        let moved = probe.exact - DVec3::from(last.position);
        let step = if probe.flat { plan(moved) } else { moved }.mag();
        let near = self.fixes.progress[row];
        if step > self.rules.longest_step(seconds) {
            let found = known.looked_up.unwrap_or_else(|| self.resolver.look_up(probe, &Hint::none()));
            return self.record(row, probe, &found, near, Transition::Teleported);
        }
        let stop = self.resolver.walk_to_stop(self.history.cell[row] as usize, self.fixes.route[row], probe);
        let own = match known.in_guess {
            Some(found) if stop == (Stop::Inside { cell: found.cell, route: found.route }) => found,
            _ => self.resolver.solve_at(stop, probe),
        };
        let before = Before { cell: self.history.cell[row] as usize, s: self.fixes.s[row], progress: near };
        let motion = Motion { moved: if probe.flat { plan(moved) } else { moved }, before };
        if own.on || known.is_clear {
            self.record(row, probe, &own, near, Transition::Followed);
        } else {
            self.follow_off_road(row, probe, &own, &last, step, seconds);
        }
        if self.resolver.model.routes.len() > 1 && self.fixes.transition[row] == Transition::Followed {
            self.even_out(row, probe, &motion);
        }
    }

    /// Keeps the progress smooth where `s` steps at a junction. Until it has caught up, the car stays on this path.
    fn even_out(&mut self, row: usize, probe: &Probe, motion: &Motion) {
        let (cell, s, progress) =
            (self.history.cell[row] as usize, self.fixes.s[row], self.fixes.progress[row]);
        let smooth = motion.smooth_progress(self.resolver.model, cell, s, progress);
        if smooth != progress {
            (self.fixes.progress[row], self.fixes.step[row]) =
                (smooth, (smooth - motion.before.progress) as f32);
            self.history.guess[row] = NO_GUESS;
            // The position no longer follows from the progress.
            if matches!(self.history.last[row], LastFix::OnRoad) {
                self.history.last[row] = LastFix::Stored(StoredPosition::new(probe.exact));
            }
        }
    }

    /// The car is off the stretch that the walk found. It may have driven on to a road that the walk does
    /// not reach, or it may be straying along another.
    fn follow_off_road(
        &mut self,
        row: usize,
        probe: &Probe,
        own: &Found,
        last: &StoredPosition,
        step: f64,
        seconds: f64,
    ) {
        let (resolver, near) = (&self.resolver, self.fixes.progress[row]);
        let (mut driven_to, mut other) = (Best::default(), Best::default());
        resolver.for_each_stretch(probe, |found| {
            if self.could_drive_to(row, own, &found, [step, seconds], probe.flat) {
                driven_to.offer(resolver.cost(&found, &Hint::none().s(self.fixes.s[row])), found);
            } else {
                other.offer(resolver.cost(&found, &Hint::none()), found);
            }
        });
        if let Some(found) = driven_to.found() {
            return self.record(row, probe, &found, near, Transition::Followed);
        }
        let Some(other) = other.found() else {
            return self.record(row, probe, own, near, Transition::Followed);
        };
        let (other, travelled) = self.travel_along_other(probe, last).unwrap_or((other, 0.0));
        if travelled.abs() >= self.rules.stray_widths * other.width() {
            return self.record(row, probe, &other, near, Transition::Strayed);
        }
        self.record(row, probe, own, near, Transition::Followed);
        let stored = StoredPosition {
            other_cell: other.cell as u32,
            travelled: travelled as f32,
            ..StoredPosition::new(probe.exact)
        };
        self.history.last[row] = LastFix::Stored(stored);
    }

    /// Whether a stretch under the car is its own road after all: round a bend that one long step has
    /// cleared, or across a fork.
    fn could_drive_to(
        &self,
        row: usize,
        own: &Found,
        found: &Found,
        [step, seconds]: [f64; 2],
        flat: bool,
    ) -> bool {
        let model = self.resolver.model;
        let onward =
            if self.fixes.step[row] < 0.0 { -1.0 } else { 1.0 } * model.route_of(own.cell).metres_per_s();
        let driven = |to: &Found| model.shorter_way(to.s - self.fixes.s[row]) * onward;
        // A car that was off its road before the dropout has strayed, not driven on.
        let was_seen_on = self.fixes.left[row].min(self.fixes.right[row]) >= 0.0
            && self.resolver.band.contains(self.fixes.height[row]);
        if seconds >= DROPOUT && was_seen_on {
            let ahead = model.wrap((found.s - self.fixes.s[row]) * onward.signum());
            if (0.0..=self.rules.teleport_speed * seconds).contains(&ahead) {
                return true;
            }
        }
        if found.route != own.route {
            return self.resolver.share_a_junction(own, found, step, flat);
        }
        let detour = if driven(own) >= step / 2.0 { LIKELY_DETOUR } else { LONGEST_DETOUR };
        (-found.width()..=detour * step + found.width()).contains(&driven(found))
    }

    /// If the car is still on the other stretch that it was on, its place there and the net metres so far.
    fn travel_along_other(&self, probe: &Probe, last: &StoredPosition) -> Option<(Found, f64)> {
        let model = self.resolver.model;
        let cell = (last.other_cell != NO_CELL).then_some(last.other_cell as usize)?;
        let from = |probe: &Probe| self.resolver.walk(cell, model.table.route[cell], probe);
        let (before, now) = (from(&Probe::new(last.position.into(), probe.flat)?), from(probe));
        let metres = model.shorter_way(now.s - before.s) * model.route_of(now.cell).metres_per_s();
        now.on.then_some((now, f64::from(last.travelled) + metres))
    }

    /// Rebuilt from the coordinates, which spares the wide path from storing it.
    fn position_from_coordinates(&self, row: usize) -> DVec3 {
        let cell = self.history.cell[row] as usize;
        let to_f64 = |vector: V3<f32>| DVec3::new(vector.x.into(), vector.y.into(), vector.z.into());
        let [(start, from), (end, to)] = [cell, cell + 1].map(|row| {
            let gate = self.resolver.gate(row);
            (gate, f64::from(gate.s_high) + f64::from(gate.s_low))
        });
        let s = self.fixes.progress[row] - f64::from(self.history.laps[row]) * self.resolver.model.length;
        let t = (s - from) / (to - from);
        let t = if t > 0.0 { t.min(1.0) } else { 0.0 };
        let [first, second] = [start, end].map(|gate| {
            to_f64(gate.middle_high)
                + to_f64(gate.middle_low)
                + to_f64(gate.across) * f64::from(self.fixes.v[row] / 2.0)
        });
        lerp(first, second, t)
            + unit_or_zero(lerp(to_f64(start.up), to_f64(end.up), t)) * f64::from(self.fixes.height[row])
    }

    /// Keeps the coordinates of a car that has no position.
    fn hold(&mut self, row: usize) {
        (self.fixes.status[row], self.fixes.transition[row]) = (Status::Invalid, Transition::Followed);
        (self.fixes.step[row], self.history.guess[row]) = (0.0, NO_GUESS);
    }

    /// Records a fix, on the lap nearest to the progress `near`.
    fn record(&mut self, row: usize, probe: &Probe, found: &Found, near: f64, transition: Transition) {
        let last_step = self.fixes.step[row];
        self.history.laps[row] = self.fixes.write(row, self.resolver.model, found, near, transition);
        if matches!(transition, Transition::Followed | Transition::Strayed) {
            self.fixes.step[row] = (self.fixes.progress[row] - near) as f32;
        }
        self.history.cell[row] = found.cell as i32;
        self.history.last[row] = LastFix::of(found.on, probe.exact);
        let step = if transition == Transition::Teleported { last_step } else { self.fixes.step[row] };
        self.history.guess[row] = self.guess(found, step);
    }

    /// The cell that another such step leads to. Past the end of an open track there is none.
    fn guess(&self, found: &Found, step: f32) -> i32 {
        let [from, to] = [found.cell, found.cell + 1].map(|gate| self.resolver.gate(gate));
        let into_cell = (found.s - f64::from(from.s_high)) as f32 - from.s_low;
        let span = (to.s_high - from.s_high) + (to.s_low - from.s_low);
        if !found.on && !(0.0..=span).contains(&into_cell) {
            return NO_GUESS;
        }
        let cell = found.cell as i32 + quad::whole_cells(Scalar, (into_cell + step) / span);
        cell.clamp(0, self.resolver.model.packed.len() as i32 - 2)
    }
}
