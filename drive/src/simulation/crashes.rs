//! What each car touched in the last tick, and the events that tell of it.

use trackspace_core::internal::make_room;
use trackspace_race::internal::RaceStages;
use trackspace_race::{Detail, EventKind, Race};

trackspace_core::columns! {
    pub struct CrashColumns, CrashColumnsMut {
        car: bool = false,
        obstacle: bool = false,
        wall: bool = false,
        speed: f32 = 0.0,
        /// The tick of its race from which a touch of a wall is a new hit.
        next_wall_hit: u64 = 0,
    }
}

/// What each car touched in the last tick, with one value per row. A car whose race is over touches nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crashes<'a> {
    /// Whether it touched another car.
    pub car: &'a [bool],
    /// Whether it touched an obstacle.
    pub obstacle: &'a [bool],
    /// Whether it touched a solid wall.
    pub wall: &'a [bool],
    /// The m/s at which it closed on the one that it hit hardest; 0 if it only rested against them, or touched nothing.
    pub speed: &'a [f32],
}

impl CrashColumns {
    pub fn as_crashes(&self) -> Crashes<'_> {
        let Self { car, obstacle, wall, speed, .. } = self;
        Crashes { car: car.values(), obstacle: obstacle.values(), wall: wall.values(), speed: speed.values() }
    }

    pub fn begin_tick(&mut self) {
        let CrashColumnsMut { car, obstacle, wall, speed, .. } = self.view();
        [car, obstacle, wall].into_iter().for_each(|column| column.fill(false));
        speed.fill(0.0);
    }
}

/// The tick's crashes that have just begun, until the race can take them as events.
#[derive(Clone, Debug, Default)]
pub struct NewCrashes(Vec<(usize, Detail)>);

impl NewCrashes {
    pub fn reserve(&mut self, count: usize) {
        make_room(&mut self.0, count);
    }

    /// Notes a touch in a car's row, and keeps it for an event if it `is_new`.
    pub fn note(&mut self, columns: &mut CrashColumns, row: usize, detail: Detail, is_new: bool) {
        let columns = columns.view();
        let (touched, speed) = match detail {
            Detail::Contact { speed, .. } => (columns.car, speed),
            Detail::Obstacle { speed, .. } => (columns.obstacle, speed),
            Detail::Wall { speed, .. } => (columns.wall, speed),
            _ => return,
        };
        (touched[row], columns.speed[row]) = (true, columns.speed[row].max(speed as f32));
        self.0.extend(is_new.then_some((row, detail)));
    }

    /// After the race has had its tick.
    pub fn report(&mut self, race: &mut Race) {
        let kind = |detail: &Detail| {
            if matches!(detail, Detail::Wall { .. }) { EventKind::Wall } else { EventKind::Contact }
        };
        race.add_events(self.0.drain(..).map(|(row, detail)| (row, kind(&detail), detail)));
    }
}
