//! Whether a log and its track belong together.

use trackspace_core::Track;
use trackspace_core::internal::plan;
use trackspace_spatial::internal::{DROPOUT, LoadVectors, check_length, check_range};
use trackspace_spatial::{CallError, Fix, Status, Tracker, Transition, Vectors};
use ultraviolet::DVec3;

use super::misfit::{Misfit, Spread};
use super::warning::{LogWarning, LogWarningKind, percent, warning};

/// Shares mean little in a log with fewer rows, or whose cars cover fewer road widths.
const FEWEST_ROWS: u64 = 10;
const FEWEST_WIDTHS: f64 = 5.0;
/// Mean speeds in m/s between which times can be seconds. Milliseconds make 100 m/s look like 0.1.
const SLOWEST: f64 = 0.15;
const FASTEST: f64 = 600.0;
/// No jump lasts this many seconds or makes up this share of a drive, so such heights are in error.
const LONGEST_FLIGHT: f64 = 8.0;
const MOST_FLYING: f64 = 0.15;

/// Checks that a log's result can be believed: that the log lies on its track, at the same scale and in the
/// same direction, and that its times are seconds. A [`LogTimer`](crate::LogTimer) has one built in.
///
/// It takes constant memory for each car.
#[derive(Clone, Debug)]
pub struct LogCheck {
    track: Track,
    cars: Vec<CarHistory>,
    spread: Spread,
    rows: Rows,
    metres: Metres,
    clock: Clock,
}

#[derive(Clone, Copy, Debug, Default)]
struct CarHistory {
    /// Its last position and the one before, in the internal axes.
    positions: [Option<DVec3>; 2],
    /// Of its last position.
    time: Option<f64>,
    /// Seconds for which it has been driving over the road but outside the height band.
    flight: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Rows {
    all: u64,
    valid: u64,
    beside_road: u64,
    outside_band: u64,
    under_road: u64,
    /// Elsewhere than the car's row before, but at the same time; and of those, over two road widths away.
    simultaneous: u64,
    simultaneous_and_far: u64,
    /// Far from the car's row before, and near the one before that.
    zigzags: u64,
}

/// Summed over all cars.
#[derive(Clone, Copy, Debug, Default)]
struct Metres {
    driven: f64,
    in_widths: f64,
    beside_road: f64,
    outside_band: f64,
    forward: f64,
    backward: f64,
}

/// Sums over the steps between a car's positions.
#[derive(Clone, Copy, Debug, Default)]
struct Clock {
    seconds: f64,
    unseen_seconds: f64,
    longest_flight: f64,
    /// Of the steps in which the car moved and time passed.
    moves: u64,
    moving_seconds: f64,
    moving_metres: f64,
    /// Packed times such as 095959 skip from 59 to 100, and never end in 60 to 99.
    skips_to_hundred: u64,
    has_sixty: bool,
}

impl LogCheck {
    /// A check of a log on this track.
    pub fn new(track: &Track) -> Self {
        let (spread, rows, metres, clock) = Default::default();
        Self { track: track.clone(), cars: Vec::new(), spread, rows, metres, clock }
    }

    /// Adds the next row of a car, numbered from 0: its time if it has one, its one position, and the fix that
    /// a tracker or a locator gave for that.
    pub fn add<'a>(&mut self, car: usize, time: Option<f64>, position: impl Into<Vectors<'a>>, fix: &Fix) {
        self.add_row(car, time, (&position.into(), 0), fix);
    }

    /// Adds a row for each car of a tracker, after an update with these positions.
    ///
    /// # Errors
    /// If there is not one position for each row, or the time is not finite.
    pub fn add_tick<'a>(
        &mut self,
        tracker: &Tracker,
        positions: impl Into<Vectors<'a>>,
        time: f64,
    ) -> Result<(), CallError> {
        let positions = positions.into();
        check_length("positions", tracker.rows(), positions.len())?;
        check_range("the time", "finite", time, time.is_finite())?;
        for (row, fix) in tracker.fixes().iter().enumerate().filter(|&(row, _)| tracker.active()[row]) {
            self.add_row(row, Some(time), (&positions, row), &fix);
        }
        Ok(())
    }

    fn add_row(
        &mut self,
        car: usize,
        time: Option<f64>,
        (position, index): (&Vectors<'_>, usize),
        fix: &Fix,
    ) {
        self.rows.all += 1;
        if fix.status == Status::Invalid || position.is_empty() {
            return;
        }
        let (point, width) = (position.get(index, self.track.axes()), fix.left + fix.right);
        let is_off = fix.status == Status::Off;
        let is_over_road = fix.left.min(fix.right) >= 0.0 && (0.0..=1.0).contains(&fix.u);
        let is_beside = is_off && !is_over_road;
        let is_outside_band = is_off && is_over_road;
        self.spread.add(point, position.is_flat());
        self.rows.valid += 1;
        self.rows.beside_road += u64::from(is_beside);
        self.rows.outside_band += u64::from(is_outside_band);
        self.rows.under_road += u64::from(is_outside_band && fix.height < 0.0);

        if self.cars.len() <= car {
            self.cars.resize(car + 1, CarHistory::default());
        }
        let history = &mut self.cars[car];
        let CarHistory { positions: [last, before_last], time: last_time, .. } = *history;
        (history.positions, history.time) = ([Some(point), last], time);
        let Some(last) = last.filter(|_| fix.transition != Transition::Placed) else { return };
        let step = if position.is_flat() { plan(point - last) } else { point - last }.mag();
        let returns = before_last.is_some_and(|before| (point - before).mag() < step / 3.0);
        self.rows.zigzags += u64::from(returns && step > 2.0 * width);
        if fix.transition != Transition::Teleported {
            let metres = &mut self.metres;
            metres.driven += step;
            metres.in_widths += step / width.max(1e-3);
            metres.beside_road += if is_beside { step } else { 0.0 };
            metres.outside_band += if is_outside_band { step } else { 0.0 };
        }
        if fix.transition == Transition::Followed {
            self.metres.forward += fix.step.max(0.0);
            self.metres.backward -= fix.step.min(0.0);
        }
        let Some((now, before)) = time.zip(last_time) else { return };
        let is_driving = plan(point - last).mag() > now - before && now - before < DROPOUT;
        history.flight = if is_outside_band && is_driving { history.flight + (now - before) } else { 0.0 };
        self.clock.longest_flight = self.clock.longest_flight.max(history.flight);
        self.rows.simultaneous += u64::from(now == before && step > 0.0);
        self.rows.simultaneous_and_far += u64::from(now == before && step > 2.0 * width);
        self.clock.add(before, now, step);
    }

    /// What is implausible about the rows so far; nothing for a log that fits its track.
    pub fn warnings(&self) -> Vec<LogWarning> {
        let misplaced = self.misplaced();
        // Directions and speeds mean nothing in a log that is not on its track.
        let on_track = [self.two_places().or_else(|| self.not_seconds()), self.backwards(), self.heights()];
        let rest = on_track
            .into_iter()
            .flatten()
            .filter(|found| misplaced.is_none() || found.kind == LogWarningKind::TwoPlaces);
        self.no_positions().into_iter().chain(misplaced.clone()).chain(rest).collect()
    }

    /// By distance where the cars move, so that a long wait in the paddock does not count.
    fn share(&self, metres: f64, rows: u64) -> f64 {
        if self.metres.in_widths >= FEWEST_WIDTHS {
            metres / self.metres.driven
        } else {
            rows as f64 / self.rows.valid.max(1) as f64
        }
    }

    fn no_positions(&self) -> Option<LogWarning> {
        let Rows { all, valid, .. } = self.rows;
        // Many loggers leave the position empty between the receiver's fixes, and lose nothing by it.
        let is_regular = self.clock.unseen_seconds < self.clock.seconds / 2.0 && valid >= FEWEST_ROWS;
        let message = match (all, valid) {
            (0, _) => "the log has no rows".into(),
            (_, 0) => "no row has a valid position; --column names the columns and their units".into(),
            _ if all >= FEWEST_ROWS && 2 * valid < all && !is_regular => format!(
                "{} of the {all} rows have no valid position; --column names the columns and their units",
                all - valid
            ),
            _ => return None,
        };
        Some(warning(LogWarningKind::NoPositions, message))
    }

    fn misplaced(&self) -> Option<LogWarning> {
        let share = self.share(self.metres.beside_road, self.rows.beside_road);
        let misfit = (share > 0.5).then(|| Misfit::new(&self.track, &self.spread))?;
        if self.rows.valid >= FEWEST_ROWS { Some(misfit.explain(share)) } else { misfit.far_away() }
    }

    /// Whether the heights are those of a receiver, whose errors take the car out of the height band.
    pub(super) fn has_drifting_heights(&self) -> bool {
        let is_wrong = self.heights().is_some() || self.rows.under_road > 0 && self.rows.valid >= FEWEST_ROWS;
        is_wrong && self.track.geo_origin().is_some()
    }

    fn heights(&self) -> Option<LogWarning> {
        let share = self.share(self.metres.outside_band, self.rows.outside_band);
        let is_wrong = share > MOST_FLYING || self.clock.longest_flight > LONGEST_FLIGHT;
        (is_wrong && self.rows.valid >= FEWEST_ROWS).then(|| {
            let message = format!(
                "{} of the log is over the road but too high or too low, which counts as off the track; \
                 if its heights drift, use --ignore-height or a wider --height-band",
                percent(share.max(0.01))
            );
            warning(LogWarningKind::Heights, message)
        })
    }

    fn backwards(&self) -> Option<LogWarning> {
        let Metres { forward, backward, in_widths, .. } = self.metres;
        let message = "the log runs against the track's direction; --reverse turns the track round";
        (backward > 2.0 * forward && in_widths >= FEWEST_WIDTHS)
            .then(|| warning(LogWarningKind::Backwards, message))
    }

    fn two_places(&self) -> Option<LogWarning> {
        const NAME_CARS: &str = "if the log holds several cars, name their column with --column car=HEADING";
        let Rows { valid, simultaneous, simultaneous_and_far, zigzags, .. } = self.rows;
        let message = if simultaneous_and_far > 0 {
            format!(
                "one car is in two places at the same time, in {simultaneous} of {valid} rows; {NAME_CARS}"
            )
        } else if 20 * simultaneous > valid {
            format!(
                "one car has several positions at the same time, in {simultaneous} of {valid} rows; {NAME_CARS}, \
                 and if its clock is too coarse, name a finer one with --column time=HEADING"
            )
        } else if zigzags >= FEWEST_ROWS && 10 * zigzags > valid {
            format!("one car jumps to and fro between two places, in {zigzags} of {valid} rows; {NAME_CARS}")
        } else {
            return None;
        };
        Some(warning(LogWarningKind::TwoPlaces, message))
    }

    fn not_seconds(&self) -> Option<LogWarning> {
        let Clock { moves, moving_seconds, moving_metres, skips_to_hundred, has_sixty, .. } = self.clock;
        let speed = moving_metres / moving_seconds;
        let is_slow =
            speed < SLOWEST && moving_seconds >= moves as f64 && self.metres.in_widths >= FEWEST_WIDTHS;
        let message = if moves < FEWEST_ROWS {
            return None;
        } else if skips_to_hundred > 0 && !has_sixty {
            "the times skip from 59 to 100, so they seem to be hours, minutes and seconds; \
             use --column time=HEADING:hhmmss"
                .into()
        } else if is_slow {
            let unit = [(1e3, "ms"), (1e6, "us")].into_iter().find(|(factor, _)| speed * factor >= SLOWEST);
            format!(
                "if the times are seconds, the cars crawl at {speed:.1e} m/s; give their unit, \
                 as in --column time=HEADING:{}",
                unit.map_or("ns", |(_, name)| name)
            )
        } else if speed > FASTEST {
            format!(
                "if the times are seconds, the cars fly at {speed:.0} m/s; give their unit, \
                 as in --column time=HEADING:min (or h, or days)"
            )
        } else {
            return None;
        };
        Some(warning(LogWarningKind::NotSeconds, message))
    }
}

impl Clock {
    fn add(&mut self, before: f64, now: f64, metres: f64) {
        let seconds = (now - before).max(0.0);
        self.seconds += seconds;
        self.unseen_seconds += if seconds > DROPOUT { seconds } else { 0.0 };
        if metres > 0.0 && seconds > 0.0 {
            self.moves += 1;
            self.moving_seconds += seconds;
            self.moving_metres += metres;
        }
        if !self.has_sixty {
            let [from, to] = [before, now].map(|time| time.rem_euclid(100.0));
            self.has_sixty = to >= 60.0;
            self.skips_to_hundred += u64::from(from >= 55.0 && to < 5.0);
        }
    }
}
