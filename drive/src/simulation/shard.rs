//! A simulation as a shard of a batch, and the batch's columns.

use trackspace_core::internal::{ColumnSet, SharedColumn};
use trackspace_race::Race;
use trackspace_race::internal::HasRace;
use trackspace_spatial::internal::{Runs, Shard};
use trackspace_spatial::{Engine, Tracker};

use super::merge;
use super::single::Simulation;

// Vectors are in the axes of each row's track.
trackspace_core::columns! {
    pub struct BatchColumns, BatchColumnsMut {
        x: f64 = f64::NAN,
        y: f64 = f64::NAN,
        z: f64 = f64::NAN,
        velocity_x: f32 = f32::NAN,
        velocity_y: f32 = f32::NAN,
        velocity_z: f32 = f32::NAN,
        heading_x: f32 = f32::NAN,
        heading_y: f32 = f32::NAN,
        heading_z: f32 = f32::NAN,
        distance: f64 = 0.0,
        place: u32 = 0,
        touched_car: bool = false,
        touched_obstacle: bool = false,
        touched_wall: bool = false,
        crash_speed: f32 = 0.0,
    }
}

impl Shard for Simulation {
    type Results = BatchColumns;

    fn tracker(&self) -> &Tracker {
        self.0.race.tracker()
    }

    fn set_engine(&mut self, engine: Engine) {
        self.0.race.set_engine(engine);
    }

    fn can_share(&self, alone: &Self) -> bool {
        merge::can_share(&self.0, &alone.0)
    }

    fn empty_shard(&self) -> Self {
        Self(merge::empty_shard(&self.0))
    }

    fn add_group(&mut self, group: u32, alone: &Self, rows: &[usize]) {
        merge::add_group(&mut self.0, group, &alone.0, rows);
    }

    fn copy_group(&self, group: u32, rows: &[usize]) -> Self {
        Self(merge::copy_group(&self.0, group, rows))
    }

    fn remove_group(&mut self, group: u32, rows: &[usize]) {
        merge::remove_group(&mut self.0, group, rows);
    }

    fn write_results(&self, runs: &Runs<'_>, to: &<BatchColumns as ColumnSet>::Shared<'_>) {
        copy_vector(runs, self.positions(), [&to.x, &to.y, &to.z]);
        copy_vector(runs, self.velocities(), [&to.velocity_x, &to.velocity_y, &to.velocity_z]);
        copy_vector(runs, self.headings(), [&to.heading_x, &to.heading_y, &to.heading_z]);
        let (crashes, race) = (self.crashes(), self.race());
        runs.copy(crashes.car, &to.touched_car);
        runs.copy(crashes.obstacle, &to.touched_obstacle);
        runs.copy(crashes.wall, &to.touched_wall);
        runs.copy(crashes.speed, &to.crash_speed);
        runs.copy(race.distances(), &to.distance);
        if race.rules().standings {
            runs.copy(race.places(), &to.place);
        }
    }
}

fn copy_vector<T: Copy>(runs: &Runs<'_>, from: [&[T]; 3], to: [&SharedColumn<'_, T>; 3]) {
    from.into_iter().zip(to).for_each(|(from, to)| runs.copy(from, to));
}

impl HasRace for Simulation {
    fn race(&self) -> &Race {
        &self.0.race
    }
}
