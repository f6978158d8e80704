//! All that is kept per car, and the changes that touch several parts of it.

use trackspace_core::internal::make_room;
use trackspace_race::{CarState, Race};
use trackspace_spatial::Tracker;
use ultraviolet::DVec3;

use super::crashes::CrashColumns;
use super::given::Given;
use super::placement::Place;
use super::results::Totals;
use super::status::{CarStatus, Ghost, Role};
use crate::bots::{BotData, BotOrders};
use crate::course::Classes;
use crate::per_race::PerRace;
use crate::road_users::{Company, RoadUsers};
use crate::vehicle::{Controls, Model, OneMotion, Variations, Vehicles, WheelControls};

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub totals: Totals,
    /// The cars whose role is to race.
    pub running: usize,
}

#[derive(Clone, Debug)]
pub struct Cars {
    pub vehicles: Vehicles,
    /// With no rows until a car has one.
    pub variations: Variations,
    pub controls: Controls,
    /// Only the single-track model has any rows.
    pub wheel_controls: WheelControls,
    pub model: Model,
    pub crashes: CrashColumns,
    pub bots: BotData,
    pub road: RoadUsers,
    pub counts: PerRace<Counts>,
    /// The running count, the road order and `on_run_up` follow from these, so only `set_status` writes them.
    statuses: Vec<CarStatus>,
    /// The rows that are on a run-up, and perhaps some that have just left it.
    pub on_run_up: Vec<usize>,
    /// For each row the caller's control, if any. Empty until there is one.
    pub given_controls: Vec<Option<Given>>,
}

impl Cars {
    /// With no rows yet.
    pub fn new(model: Model, bots: BotData, road: RoadUsers, counts: PerRace<Counts>) -> Self {
        Self {
            vehicles: Vehicles::default(),
            variations: Variations::default(),
            controls: Controls::default(),
            wheel_controls: WheelControls::default(),
            model,
            crashes: CrashColumns::default(),
            bots,
            road,
            counts,
            statuses: Vec::new(),
            on_run_up: Vec::new(),
            given_controls: Vec::new(),
        }
    }

    pub fn rows(&self) -> usize {
        self.statuses.len()
    }

    /// Rows that go must be vacant. New ones are to be filled or vacated.
    pub fn resize(&mut self, rows: usize) {
        self.vehicles.resize(rows);
        self.variations.resize(if self.variations.friction.values().is_empty() { 0 } else { rows });
        self.controls.resize(rows);
        self.wheel_controls.resize(if self.model == Model::SingleTrack { rows } else { 0 });
        self.crashes.resize(rows);
        self.bots.resize(rows);
        self.road.resize(rows);
        if rows < self.rows() {
            self.on_run_up.retain(|&row| row < rows);
        }
        make_room(&mut self.statuses, rows);
        self.statuses.resize(rows, CarStatus::VACANT);
        if !self.given_controls.is_empty() {
            self.given_controls.resize(rows, None);
        }
    }

    #[inline]
    pub fn class(&self, row: usize) -> u8 {
        self.vehicles.class.values()[row]
    }

    /// See [`Variations`].
    pub fn variation(&self, row: usize) -> [f32; 2] {
        [&self.variations.friction, &self.variations.per_mass]
            .map(|column| column.values().get(row).copied().unwrap_or(1.0))
    }

    pub fn vary(&mut self, row: usize, variation: [f32; 2]) {
        if variation != self.variation(row) {
            self.variations.resize(self.rows());
            let columns = self.variations.view();
            [columns.friction[row], columns.per_mass[row]] = variation;
        }
    }

    #[inline]
    pub fn status(&self, row: usize) -> CarStatus {
        self.statuses[row]
    }

    /// The tracker must have the car, also when it is about to leave.
    pub fn set_status(&mut self, tracker: &Tracker, row: usize, status: CarStatus) {
        let before = std::mem::replace(&mut self.statuses[row], status);
        let running = &mut self.counts.of_mut(tracker.groups()[row]).running;
        *running =
            *running + usize::from(status.role == Role::Racing) - usize::from(before.role == Role::Racing);
        if status.ghost == Ghost::OnRunUp && before.ghost != Ghost::OnRunUp {
            self.on_run_up.push(row);
        }
        let company = match (status.role, status.ghost) {
            (Role::Vacant | Role::Out, _) => Company::Nobody,
            (Role::Racing, Ghost::OnRunUp) => Company::Alone,
            (Role::Racing, Ghost::Until(_)) => Company::Group,
        };
        self.road.set_company(tracker, row, company);
    }

    pub fn given_control(&self, row: usize) -> Option<Given> {
        self.given_controls.get(row).copied().flatten()
    }

    pub fn give_control(&mut self, row: usize, control: Option<Given>) {
        if control.is_some() {
            self.given_controls.resize(self.rows(), None);
        }
        self.given_controls.get_mut(row).into_iter().for_each(|slot| *slot = control);
    }

    /// Lets ghosts meet obstacles and keep to lanes, if they could not yet.
    pub fn allow_traffic(&mut self, tracker: &Tracker) {
        if !self.road.has_traffic() {
            self.road.set_traffic(true);
            (0..self.rows()).for_each(|row| self.set_status(tracker, row, self.status(row)));
        }
    }

    /// Fills a vacant row. The tracker must have the car already.
    pub fn copy_car(&mut self, tracker: &Tracker, row: usize, source: &Self, source_row: usize) {
        self.vehicles.view().copy_row(row, &source.vehicles, source_row);
        self.controls.view().copy_row(row, &source.controls, source_row);
        if self.model == Model::SingleTrack {
            self.wheel_controls.view().copy_row(row, &source.wheel_controls, source_row);
        }
        self.crashes.view().copy_row(row, &source.crashes, source_row);
        self.vary(row, source.variation(source_row));
        self.bots.copy_bot(row, &source.bots, source_row);
        self.give_control(row, source.given_control(source_row));
        self.set_status(tracker, row, source.status(source_row));
    }

    /// Gives a row a fresh bot.
    pub fn reset_bot(&mut self, tracker: &Tracker, row: usize) {
        self.bots.reset(row, tracker.groups()[row], tracker.keys()[row]);
        self.controls.view().blank(row);
        if self.model == Model::SingleTrack {
            self.wheel_controls.view().blank(row);
        }
    }

    /// Sets a car down, with a fresh bot that keeps its lateral. The race is not told.
    pub fn set_down(&mut self, classes: &Classes, tracker: &Tracker, row: usize, place: Place) {
        let course = classes.of(self.class(row));
        self.vehicles.set(row, course.track.axes(), place.motion(course));
        self.reset_bot(tracker, row);
        let (vehicles, bot) = (self.vehicles.view(), self.bots.states.view());
        (vehicles.yaw_rate[row], vehicles.air_time[row], vehicles.steer_angle[row]) = (0.0, 0.0, 0.0);
        (bot.route[row], bot.wanted_lateral[row]) = (place.route as u16, place.lateral as f32);
        bot.off_line[row] = u8::from(self.road.has_traffic()).into();
    }

    /// Sets a car down to begin its race, with a full tank.
    pub fn start(
        &mut self,
        classes: &Classes,
        tracker: &Tracker,
        row: usize,
        place: Place,
        status: CarStatus,
    ) {
        self.set_down(classes, tracker, row, place);
        self.crashes.view().blank(row);
        self.vehicles.tank.padded_mut()[row] = classes.of(self.class(row)).vehicle.boost_seconds as f32;
        self.set_status(tracker, row, status);
    }

    /// Takes a car whose race is over out of the traffic. A finisher drives on, and any other stops.
    pub fn withdraw(&mut self, race: &Race, row: usize) {
        self.set_status(race.tracker(), row, CarStatus { role: Role::Out, ..self.status(row) });
        let has_finished = race.timing(row).is_some_and(|timing| timing.state == CarState::Finished);
        let bot = self.bots.states.view();
        (bot.off_line[row], bot.cap[row]) = (0.0, if has_finished { f32::MAX } else { -1.0 });
    }

    /// The kernels go on running over a vacant row. Its vectors stay NaN, so that nobody takes it for a car.
    pub fn vacate(&mut self, tracker: &Tracker, row: usize) {
        let nowhere = DVec3::broadcast(f64::NAN);
        self.vehicles.set(
            row,
            tracker.track().axes(),
            OneMotion { position: nowhere, velocity: nowhere, nose: nowhere },
        );
        self.bots.put_orders(row, BotOrders::default());
        self.reset_bot(tracker, row);
        (self.vehicles.class.padded_mut()[row], self.vehicles.steer_angle.padded_mut()[row]) = (0, 0.0);
        self.crashes.view().blank(row);
        self.give_control(row, None);
        self.vary(row, [1.0; 2]);
        self.set_status(tracker, row, CarStatus::VACANT);
    }
}
