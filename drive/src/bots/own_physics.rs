//! Bots for the caller's own physics.

use trackspace_core::Axes;
use trackspace_core::internal::TrackModel;
use trackspace_spatial::internal::{LoadVectors, check_length, check_range};
use trackspace_spatial::{CallError, Status, Tracker, Vectors};

use super::controller::GivenMotion;
use super::data::BotData;
use super::driver::Driver;
use super::intent::Intent;
use super::options::BotOptions;
use super::tick::{Scene, drive};
use crate::course::Course;
use crate::road_users::{Company, RoadUsers};
use crate::vehicle::{Control, Controls};

/// The square of the longest velocity or heading that is believed.
const MOST_SQUARED: f64 = 1e18;

/// A driver for every car of a [`Tracker`], for use with your own physics. A [`Simulation`](crate::Simulation)
/// has physics too. Ignore the controls of the cars that you drive yourself: the bots still avoid them.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_drive::{BotOptions, Bots, Course, Vehicle};
/// # use trackspace_spatial::Tracker;
/// let track = Generator::new(TrackKind::Oval).build()?;
/// let mut bots = Bots::new(&Course::new(&track, &Vehicle::default())?, BotOptions::default())?;
/// let (mut tracker, road) = (Tracker::new(&track, 1), track.section(0.0));
/// tracker.update(&[road.centre], 1.0 / 60.0)?;
/// let controls = bots.drive(&tracker, &[road.centre], &[[0.0; 3]], &[road.forward], 1.0 / 60.0)?;
/// assert!(controls[0].throttle > 0.9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bots {
    course: Course,
    bots: BotData,
    road: RoadUsers,
    columns: Controls,
    /// The key and the group of each row's car, when it was last seen.
    known: Vec<Option<(u64, u32)>>,
    /// Whether each row had sound numbers in the last call.
    present: Vec<bool>,
    controls: Vec<Control>,
}

impl Bots {
    /// Bots that have seen no cars yet.
    ///
    /// # Errors
    /// If an obstacle is not on the track, or the rubber band is out of range.
    pub fn new(course: &Course, options: BotOptions) -> Result<Self, CallError> {
        options.check(course.track())?;
        Ok(Self {
            course: course.clone(),
            bots: BotData::new(course.tables(), &options),
            road: RoadUsers::new(course.tables(), options.ghost, &options.obstacles),
            columns: Controls::default(),
            known: Vec::new(),
            present: Vec::new(),
            controls: Vec::new(),
        })
    }

    /// Gives one control per row, for the next `seconds`. The tracker must have just resolved these positions.
    /// Velocities, and headings of any length, are in the track's frame. A row that is vacant, or has a number
    /// that is not finite, gets the default control and is not seen by the others.
    ///
    /// # Errors
    /// If the tracker is on another track, there is not one vector of three components per row, or the time
    /// step is not from 0 to 1.
    pub fn drive<'a>(
        &mut self,
        tracker: &Tracker,
        positions: impl Into<Vectors<'a>>,
        velocities: impl Into<Vectors<'a>>,
        headings: impl Into<Vectors<'a>>,
        seconds: f64,
    ) -> Result<&[Control], CallError> {
        let (positions, velocities, headings) = (positions.into(), velocities.into(), headings.into());
        self.drive_given(
            tracker,
            &GivenMotion { positions, velocities, headings, axes: tracker.track().axes() },
            seconds,
        )
    }

    /// Not generic, so that the kernels are compiled here and not in the caller's crate.
    fn drive_given(
        &mut self,
        tracker: &Tracker,
        motion: &GivenMotion<'_>,
        seconds: f64,
    ) -> Result<&[Control], CallError> {
        let GivenMotion { positions, velocities, headings, .. } = motion;
        for (what, vectors) in [("positions", positions), ("velocities", velocities), ("headings", headings)]
        {
            check_length(what, tracker.rows(), vectors.len())?;
            check_range("the number of components", "3", 2.0, !vectors.is_flat())?;
        }
        check_range("the time step", "above 0, and at most 1", seconds, seconds > 0.0 && seconds <= 1.0)?;
        let (own, track) = (self.course.track().model(), tracker.track().model());
        if own.digest() != track.digest() {
            return Err(CallError::OtherTrack);
        }

        self.follow_roster(tracker);
        let is_present = |row: usize| {
            tracker.fixes().status()[row] != Status::Invalid
                && [velocities, headings]
                    .iter()
                    .all(|vectors| vectors.get(row, Axes::ZUp).mag_sq() < MOST_SQUARED)
        };
        self.present.clear();
        self.present.extend((0..tracker.rows()).map(is_present));
        for (row, &present) in self.present.iter().enumerate() {
            self.road.set_company(tracker, row, if present { Company::Group } else { Company::Nobody });
        }
        self.road.update(tracker);
        let scene = Scene { course: self.course.tables(), tracker, road: &self.road, motion, seconds };
        drive(&scene, &mut self.bots, &mut self.columns);
        let control = |(row, &present): (usize, &bool)| {
            Some(self.columns.get(row))
                .filter(|control| present && (control.throttle + control.steer).is_finite())
                .unwrap_or_default()
        };
        self.controls.clear();
        self.controls.extend(self.present.iter().enumerate().map(control));
        Ok(&self.controls)
    }

    /// What the bot in a row was trying to do in the last call of [`Self::drive`], if there was one.
    pub fn intent(&self, tracker: &Tracker, row: usize) -> Option<Intent> {
        self.known.get(row)?.and_then(|_| Intent::of(self.course.tables(), tracker, &self.bots, row))
    }

    /// How good the bot with a key is.
    pub fn driver(&self, key: u64) -> Driver {
        self.bots.driver(0, key)
    }

    /// Makes a bot forget its place across the road, its route and that it was stuck, as after a respawn.
    ///
    /// # Errors
    /// If it has not seen a car in that row.
    pub fn reset(&mut self, row: usize) -> Result<(), CallError> {
        let (key, group) = self.known.get(row).copied().flatten().ok_or(CallError::NoSuchCar(row))?;
        self.bots.reset(row, group, key);
        Ok(())
    }

    /// Gives each car that is new to its row a fresh bot.
    fn follow_roster(&mut self, tracker: &Tracker) {
        let car = |row: usize| tracker.active()[row].then(|| (tracker.keys()[row], tracker.groups()[row]));
        if self.known.iter().copied().eq((0..tracker.rows()).map(car)) {
            return;
        }
        let rows = tracker.rows();
        // Those of a tracker with fewer rows than the last one leave the order.
        (rows..self.known.len()).for_each(|row| self.road.set_company(tracker, row, Company::Nobody));
        self.bots.resize(rows);
        self.columns.resize(rows);
        self.road.resize(rows);
        let mut groups = tracker.groups().to_vec();
        groups.sort_unstable();
        groups.dedup();
        self.road.set_groups(groups.into_iter());
        self.known.resize(tracker.rows(), None);
        for (row, known) in self.known.iter_mut().enumerate() {
            if std::mem::replace(known, car(row)) != *known {
                self.bots.reset(row, tracker.groups()[row], tracker.keys()[row]);
            }
        }
    }
}
