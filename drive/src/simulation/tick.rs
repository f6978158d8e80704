//! The order of the work in a tick.

use trackspace_core::internal::{AlignedLine, MAX_LANES, Split};
use trackspace_race::Event;
use trackspace_spatial::internal::{Dispatch, PaddedFixes};
use trackspace_spatial::{CallError, Vectors};

use super::cars::{Cars, in_world};
use super::physics::Advance;
use super::{Simulation, TICK};
use crate::bots::PARALLEL_FROM;

/// The cars' bodies, which ghosts do without.
struct Bodies<'a>(&'a mut [AlignedLine]);

impl Split for Bodies<'_> {
    fn rows(&self) -> usize {
        self.0.len()
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        let (low, high) = self.0.split_at_mut(middle.min(self.0.len()));
        (Self(low), Self(high))
    }
}

fn positions(cars: &Cars, axes: trackspace_core::Axes) -> Result<Vectors<'_>, CallError> {
    let [x, y, z] = in_world(cars.motion(axes).position, cars.yaw.values().len(), axes);
    Vectors::columns(x, y, z)
}

impl Simulation {
    /// Runs one tick, and gives its events. On one thread it allocates nothing, unless a list outgrows its room.
    pub fn step(&mut self) -> &[Event] {
        self.tick(&mut |_| {})
    }

    /// As [`Self::step`], naming each stage when it is done: `drive`, `move`, `resolve`, `standings` and
    /// `contacts`.
    #[doc(hidden)]
    pub fn step_in_stages(&mut self, mut done: impl FnMut(&'static str) + Send) -> &[Event] {
        self.tick(&mut done)
    }

    fn tick(&mut self, done: &mut (dyn FnMut(&'static str) + Send)) -> &[Event] {
        let axes = self.course().track().axes();
        self.watch_run_ups();
        self.crew.drive(self.race.tracker(), &self.cars.motion(axes), TICK);
        let mut deeds = self.crew.deeds.view();
        self.controls.iter().for_each(|&(row, control)| deeds.set_control(row, control));
        done("drive");
        self.part_cars();
        self.move_cars();
        self.recover_cars();
        done("move");

        let Self { race, cars, crew, search, bodies, .. } = &mut *self;
        let positions = positions(cars, axes).expect("the columns are of one length");
        race.resolve_stage(positions, TICK).expect("there is one position per row");
        done("resolve");
        race.judge_stage(positions, TICK);
        done("standings");
        if crew.has_traffic() {
            search.run(race.tracker().engine(), crew.order.entries(), race.tracker().keys(), bodies);
        }
        self.note_bumps();
        self.patrol();
        done("contacts");
        self.race.events()
    }

    pub(super) fn resolve_grid(&mut self) -> Result<(), CallError> {
        self.race.update(positions(&self.cars, self.crew.course.track().axes())?, 0.0).map(drop)
    }

    fn move_cars(&mut self) {
        let (rows, tracker) = (self.cars(), self.race.tracker());
        let (plan, deeds, padded) =
            (&*self.crew.course.0, &self.crew.deeds, rows.next_multiple_of(MAX_LANES));
        let columns = (self.cars.view(), Bodies(self.bodies.get_mut(..padded).unwrap_or_default()));
        tracker.engine().for_pieces(columns, PARALLEL_FROM, |first, (cars, Bodies(bodies))| {
            tracker.engine().backend().run(Advance {
                plan,
                fixes: PaddedFixes::of(tracker.fixes()),
                deeds,
                first,
                cars,
                bodies,
            });
        });
        // The cars' padding has run over the first of these.
        let fixtures = self.bodies.iter_mut().skip(rows).take(self.crew.fixtures.len());
        fixtures.zip(self.obstacles.iter().cycle()).for_each(|(body, obstacle)| *body = *obstacle);
    }
}
