//! A simulation as a shard of a batch, and the batch's columns.

use trackspace_race::Race;
use trackspace_race::internal::HasRace;
use trackspace_spatial::internal::{Run, Shard, ShardRows};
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

    #[inline]
    fn write_results(&self, run: &Run, _: &ShardRows, to: &mut BatchColumnsMut<'_>) {
        let (motion, race) = (self.0.cars.vehicles.motion(self.0.course.track().axes()), &self.0.race);
        let padded = motion.position[0].len();
        copy_vector(run, motion.in_world(motion.position, padded), [to.x, to.y, to.z]);
        copy_vector(
            run,
            motion.in_world(motion.velocity, padded),
            [to.velocity_x, to.velocity_y, to.velocity_z],
        );
        copy_vector(run, motion.in_world(motion.nose, padded), [to.heading_x, to.heading_y, to.heading_z]);
        let crashes = self.crashes();
        run.copy(crashes.car, to.touched_car);
        run.copy(crashes.obstacle, to.touched_obstacle);
        run.copy(crashes.wall, to.touched_wall);
        run.copy(crashes.speed, to.crash_speed);
        run.copy(race.distances(), to.distance);
        match race.places() {
            [] => run.rows().for_each(|(row, _)| to.place[row] = 0),
            places => run.copy(places, to.place),
        }
    }
}

#[inline(always)]
fn copy_vector<T: Copy>(run: &Run, from: [&[T]; 3], to: [&mut [T]; 3]) {
    from.into_iter().zip(to).for_each(|(from, to)| run.copy(from, to));
}

impl HasRace for Simulation {
    fn race(&self) -> &Race {
        &self.0.race
    }
}
