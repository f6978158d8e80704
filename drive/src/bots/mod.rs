//! Bots: states in, controls out.

mod crew;
mod crossing;
mod mind;
mod navigator;
mod options;
mod pilot;
mod queue;
mod traffic;

use trackspace_core::Axes;
use trackspace_core::internal::TrackModel;
use trackspace_spatial::internal::{LoadVectors, check_length, check_range};
use trackspace_spatial::{CallError, Status, Tracker, Vectors};

use crate::Course;
pub use crew::{Crew, PARALLEL_FROM, STUCK_SECONDS, wide};
pub use crossing::{Crossing, crossings};
pub use mind::{Control, Deeds, Driver};
pub use navigator::Itinerary;
pub use options::{BotOptions, Obstacle, RubberBand};
use pilot::Given;
pub use pilot::{Kinematics, States};

/// What a bot is trying to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// The point ahead on its path that it steers for, in the track's frame.
    pub target: [f64; 3],
    /// The speed that it wants, in m/s.
    pub speed: f64,
    /// Whether its path is the racing line, rather than a lane in traffic.
    pub on_line: bool,
    /// The route that it takes on this leg of the track: 0 for the main road, else a branch.
    pub route: usize,
    /// The route that it has chosen for the next leg.
    pub next_route: usize,
    /// Whether it has made no headway for 4 s though the road is clear, or has been off the road for 8.
    pub stuck: bool,
}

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
    crew: Crew,
    /// The key and the group of each row's car, when it was last seen.
    known: Vec<Option<(u64, u32)>>,
    controls: Vec<Control>,
}

impl Bots {
    /// Bots that have seen no cars yet.
    ///
    /// # Errors
    /// If an obstacle is not on the track, or the rubber band is out of range.
    pub fn new(course: &Course, options: BotOptions) -> Result<Self, CallError> {
        options.check(course.track())?;
        Ok(Self { crew: Crew::new(course, options), known: Vec::new(), controls: Vec::new() })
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
        self.drive_given(
            tracker,
            Given([positions.into(), velocities.into(), headings.into()], tracker.track().axes()),
            seconds,
        )
    }

    /// Not generic, so that the kernels are compiled here and not in the caller's crate.
    fn drive_given(
        &mut self,
        tracker: &Tracker,
        given: Given<'_>,
        seconds: f64,
    ) -> Result<&[Control], CallError> {
        for (what, vectors) in ["positions", "velocities", "headings"].into_iter().zip(&given.0) {
            check_length(what, tracker.rows(), vectors.len())?;
            check_range("the number of components", "3", 2.0, !vectors.is_flat())?;
        }
        check_range("the time step", "above 0, and at most 1", seconds, seconds > 0.0 && seconds <= 1.0)?;
        let (own, track) = (self.crew.course.track().model(), tracker.track().model());
        if own.digest() != track.digest() {
            return Err(CallError::OtherTrack);
        }

        self.meet(tracker);
        let is_sound =
            |row: usize| given.0[1..].iter().all(|vectors| vectors.get(row, Axes::ZUp).mag_sq() < 1e18);
        for (row, present) in self.crew.present.iter_mut().enumerate() {
            *present = tracker.fixes().status()[row] != Status::Invalid && is_sound(row);
        }
        self.crew.drive(tracker, &given, seconds);
        let control = |(row, &present): (usize, &bool)| {
            let control = self.crew.deeds.control(row);
            if present && (control.throttle + control.steer).is_finite() {
                control
            } else {
                Control::default()
            }
        };
        self.controls.clear();
        self.controls.extend(self.crew.present.iter().enumerate().map(control));
        Ok(&self.controls)
    }

    /// What the bot in a row had in mind in the last call of [`Self::drive`], if there was one.
    pub fn intent(&self, tracker: &Tracker, row: usize) -> Option<Intent> {
        self.known.get(row)?.and_then(|_| self.crew.intent(tracker, row))
    }

    /// How good the bot with a key is.
    pub fn driver(&self, key: u64) -> Driver {
        Driver::new(self.crew.options.seed, key)
    }

    /// Makes a bot forget its lane, its route and that it was stuck, as after a respawn.
    ///
    /// # Errors
    /// If it has not seen a car in that row.
    pub fn reset(&mut self, row: usize) -> Result<(), CallError> {
        let (key, _) = self.known.get(row).copied().flatten().ok_or(CallError::NoSuchCar(row))?;
        self.crew.reset(row, key);
        Ok(())
    }

    /// Gives each car that is new to its row a fresh bot.
    fn meet(&mut self, tracker: &Tracker) {
        let car = |row: usize| tracker.active()[row].then(|| (tracker.keys()[row], tracker.groups()[row]));
        if self.known.iter().copied().eq((0..tracker.rows()).map(car)) {
            return;
        }
        self.crew.fit(tracker);
        self.known.resize(tracker.rows(), None);
        for (row, known) in self.known.iter_mut().enumerate() {
            if std::mem::replace(known, car(row)) != *known {
                self.crew.reset(row, tracker.keys()[row]);
            }
        }
    }
}
