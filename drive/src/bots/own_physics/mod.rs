//! Bots for the caller's own physics.

mod snapshot;

use trackspace_core::Axes;
use trackspace_core::internal::{Column, TrackModel};
use trackspace_race::SnapshotError;
use trackspace_spatial::internal::{LoadVectors, check_length, check_range};
use trackspace_spatial::{CallError, Status, Tracker, Vectors};

use super::controller::{Estimates, GivenMotion};
use super::data::BotData;
use super::driver::Driver;
use super::intent::Intent;
use super::options::BotOptions;
use super::orders::{BotOrders, Orders, give_orders};
use super::tick::{Outputs, Scene, drive};
use crate::course::{Classes, Course};
use crate::road_users::{Company, Obstacle, RoadUsers};
use crate::vehicle::{Control, Controls, WheelControls};

/// The square of the longest velocity or heading that is believed.
const MOST_SQUARED: f64 = 1e18;

/// A driver for every car of a [`Tracker`], for use with your own physics. A [`Simulation`](crate::Simulation)
/// has physics too. Ignore the controls of the cars that you drive yourself: the bots still avoid them.
///
/// Steer a car that has wheels by [`Control::steer_angle`], and any other by the rate of turn in [`Control::steer`].
/// Each bot learns how its own car answers, and how much of the vehicle's grip it really has.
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
    classes: Classes,
    class_of: Column<u8>,
    bots: BotData,
    road: RoadUsers,
    columns: Controls,
    wheels: WheelControls,
    estimates: Estimates,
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
    /// If an obstacle is not on the track, a class is on another, or an option is out of range.
    pub fn new(course: &Course, options: BotOptions) -> Result<Self, CallError> {
        options.check(course.track())?;
        let classes = Classes::new(course, &options.classes, false, &options.checkpoints)?;
        Ok(Self {
            bots: BotData::new(&classes, &options),
            road: RoadUsers::new(classes.first(), options.ghost, &options.obstacles),
            classes,
            class_of: Column::new(0),
            wheels: WheelControls::default(),
            estimates: Estimates::default(),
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
        self.follow_roster(tracker)?;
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
        let (classes, class_of) = (&self.classes, self.class_of.padded());
        let scene = Scene { classes, class_of, tracker, road: &self.road, motion, seconds };
        let (wheels, estimates) = (Some(&mut self.wheels), Some(&mut self.estimates));
        drive(&scene, &mut self.bots, Outputs { controls: &mut self.columns, wheels, estimates });
        // What was measured of numbers that are not sound is forgotten.
        (0..tracker.rows())
            .filter(|&row| !self.present[row])
            .for_each(|row| self.estimates.view().blank(row));
        let control = |(row, &present): (usize, &bool)| {
            Some(self.columns.get(row, &self.wheels))
                .filter(|control| {
                    present && (control.throttle + control.steer + control.steer_angle).is_finite()
                })
                .unwrap_or_default()
        };
        self.controls.clear();
        self.controls.extend(self.present.iter().enumerate().map(control));
        Ok(&self.controls)
    }

    /// What the bot in a row was trying to do in the last call of [`Self::drive`], if there was one.
    pub fn intent(&self, tracker: &Tracker, row: usize) -> Option<Intent> {
        self.known
            .get(row)?
            .and_then(|_| Intent::of(self.classes.of(self.class_of.values()[row]), tracker, &self.bots, row))
    }

    /// How good the bot with a key is, unless it has other orders.
    pub fn driver(&self, key: u64) -> Driver {
        Driver::new(self.bots.races.of(0).seed, key)
    }

    /// The share of its vehicle's grip that a bot counts on, or `None` if it has not seen a car in that row. It starts
    /// at 0.8, falls when the car slides, and rises slowly while it holds.
    pub fn grip(&self, row: usize) -> Option<f64> {
        self.known.get(row)?.map(|_| self.estimates.grip.values()[row].into())
    }

    /// Replaces the orders of the bot in one of the tracker's rows.
    ///
    /// # Errors
    /// If the tracker is on another track, the row has no car, or an order is out of range.
    pub fn set_orders(&mut self, tracker: &Tracker, row: usize, orders: &Orders) -> Result<(), CallError> {
        self.check_row(tracker, row)?;
        orders.check(tracker.track())?;
        if orders.needs_lanes() {
            self.road.set_traffic(true);
        }
        let Estimates { velocity_x, velocity_y, velocity_z, .. } = &self.estimates;
        let squared: f32 = [velocity_x, velocity_y, velocity_z]
            .map(|part| part.values()[row])
            .map(|part| part * part)
            .iter()
            .sum();
        let (classes, car) = ((&self.classes, self.class_of.padded()), (row, squared.sqrt().into()));
        give_orders(classes, (tracker, &self.road), &mut self.bots, car, orders);
        Ok(())
    }

    /// A bot's orders, less a stop that is over; `None` if it has not seen a car in that row.
    pub fn orders(&self, row: usize) -> Option<Orders> {
        self.known.get(row)?.map(|_| self.bots.orders_of(row))
    }

    /// Says which class of vehicle the car in one of the tracker's rows is.
    ///
    /// # Errors
    /// If the tracker is on another track, the row has no car, or there is no such class.
    pub fn set_class(&mut self, tracker: &Tracker, row: usize, class: usize) -> Result<(), CallError> {
        self.check_row(tracker, row)?;
        let class = self.classes.checked(class)?;
        if std::mem::replace(&mut self.class_of.padded_mut()[row], class) != class {
            self.estimates.view().blank(row);
        }
        Ok(())
    }

    /// As [`Simulation::add_obstacle`](crate::Simulation::add_obstacle).
    ///
    /// # Errors
    /// If it is not on the track.
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<usize, CallError> {
        let number = self.road.obstacle_list_mut().add(self.classes.first(), obstacle)?;
        self.road.set_traffic(true);
        Ok(number)
    }

    /// Puts another obstacle in the place of one, under the same number.
    ///
    /// # Errors
    /// If there is none with that number, or the new one is not on the track.
    pub fn move_obstacle(&mut self, number: usize, to: Obstacle) -> Result<(), CallError> {
        self.road.obstacle_list_mut().replace(self.classes.first(), number, Some(to))
    }

    /// The others keep their numbers.
    ///
    /// # Errors
    /// If there is none with that number.
    pub fn remove_obstacle(&mut self, number: usize) -> Result<(), CallError> {
        self.road.obstacle_list_mut().replace(self.classes.first(), number, None)
    }

    /// All that the bots have decided and learnt, with their orders and the obstacles. Every later release can restore it.
    pub fn to_bytes(&self) -> Vec<u8> {
        snapshot::to_bytes(self)
    }

    /// Takes the state that [`Self::to_bytes`] gave, in bots that were made with the same track and options. Given the
    /// same cars, they then drive exactly as those did.
    ///
    /// # Errors
    /// If the bytes are damaged or too new, or from another track or set-up. Then nothing has changed.
    pub fn restore_bytes(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        snapshot::restore_bytes(self, bytes)
    }

    /// Makes a bot forget its place across the road, its route and that it was stuck, as after a respawn. It keeps its
    /// orders, and what it has learnt of its car.
    ///
    /// # Errors
    /// If it has not seen a car in that row.
    pub fn reset(&mut self, row: usize) -> Result<(), CallError> {
        let (key, group) = self.known.get(row).copied().flatten().ok_or(CallError::NoSuchCar(row))?;
        self.bots.reset(row, group, key);
        self.estimates.view().forget_motion(row);
        Ok(())
    }

    fn check_row(&mut self, tracker: &Tracker, row: usize) -> Result<(), CallError> {
        self.follow_roster(tracker)?;
        self.known.get(row).copied().flatten().map(drop).ok_or(CallError::NoSuchCar(row))
    }

    /// Gives each car that is new to its row a fresh bot.
    fn follow_roster(&mut self, tracker: &Tracker) -> Result<(), CallError> {
        if self.classes.first().track.model().digest() != tracker.track().model().digest() {
            return Err(CallError::OtherTrack);
        }
        let car = |row: usize| tracker.active()[row].then(|| (tracker.keys()[row], tracker.groups()[row]));
        if self.known.iter().copied().eq((0..tracker.rows()).map(car)) {
            return Ok(());
        }
        self.resize(tracker.rows(), tracker.groups().to_vec());
        for (row, known) in self.known.iter_mut().enumerate() {
            if std::mem::replace(known, car(row)) != *known {
                self.bots.put_orders(row, BotOrders::default());
                self.bots.reset(row, tracker.groups()[row], tracker.keys()[row]);
                self.class_of.padded_mut()[row] = self.classes.in_turn(tracker.keys()[row]);
                self.estimates.view().blank(row);
            }
        }
        Ok(())
    }

    /// `groups` are those of the rows.
    fn resize(&mut self, rows: usize, mut groups: Vec<u32>) {
        (rows..self.known.len()).for_each(|row| self.road.leave(row));
        self.bots.resize(rows);
        self.class_of.resize(rows);
        self.columns.resize(rows);
        self.wheels.resize(rows);
        self.estimates.resize(rows);
        self.road.resize(rows);
        groups.sort_unstable();
        groups.dedup();
        self.road.set_groups(groups.into_iter());
        self.known.resize(rows, None);
    }
}
