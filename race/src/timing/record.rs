//! What is kept of each car's race. These types are stored in snapshots: see `snapshot.rs` before changing one.

use serde::{Deserialize, Serialize};

use crate::CarSize;

/// Where a car stands in its race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CarState {
    /// It has had no position yet.
    #[default]
    Waiting,
    /// It is racing.
    Running,
    /// It has completed the race, and its result is frozen.
    Finished,
    /// It has given up.
    Retired,
    /// It has been put out of the race.
    Disqualified,
}

impl CarState {
    /// The name in the command's output, such as `running`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Finished => "finished",
            Self::Retired => "retired",
            Self::Disqualified => "disqualified",
        }
    }
}

/// A completed lap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lap {
    /// From 1.
    pub number: u32,
    /// From line to line.
    pub seconds: f64,
    /// Whether the car drove all of it inside the track limits, with no cut, teleport, reset or missed gate.
    pub clean: bool,
    /// Whether the car joined partway round, so that the time is not that of a whole lap.
    pub partial: bool,
}

trackspace_core::columns! {
    pub struct Live, LiveMut {
        /// The progress that the car has earned.
        distance: f64 = 0.0,
        /// The tracker's progress less that.
        debt: f64 = 0.0,
        /// From this progress on, the steward must look at the car.
        watch_from: f64 = f64::NEG_INFINITY,
        /// Of the last update.
        time: f64 = f64::NEG_INFINITY,
        /// The last position, in the internal axes.
        x: f64 = 0.0,
        y: f64 = 0.0,
        z: f64 = 0.0,
        v: f32 = 0.0,
        /// Metres to the nearer track limit at the side; negative beyond it.
        to_edge: f32 = 0.0,
        height: f32 = 0.0,
        /// The road's metres less those driven, since the car last began to move toward an edge.
        gain: f32 = 0.0,
        /// Metres of road per second, in the last step.
        speed: f32 = 0.0,
        /// Metres of road per unit of `s` on its route.
        stretch: f32 = 1.0,
        /// Metres by which its centre may be past an edge.
        allowance: f32 = 0.0,
        route: u16 = 0,
    }
}

/// One row of [`Live`].
pub type SavedLive = ([f64; 7], [f32; 7], u16);

impl Live {
    pub fn save(&self, row: usize) -> SavedLive {
        let doubles = [&self.distance, &self.debt, &self.watch_from, &self.time, &self.x, &self.y, &self.z];
        let singles =
            [&self.v, &self.to_edge, &self.height, &self.gain, &self.speed, &self.stretch, &self.allowance];
        (
            doubles.map(|column| column.values()[row]),
            singles.map(|column| column.values()[row]),
            self.route.values()[row],
        )
    }

    pub fn load(&mut self, row: usize, (doubles, singles, route): SavedLive) {
        let live = self.view();
        [
            live.distance[row],
            live.debt[row],
            live.watch_from[row],
            live.time[row],
            live.x[row],
            live.y[row],
            live.z[row],
        ] = doubles;
        [
            live.v[row],
            live.to_edge[row],
            live.height[row],
            live.gain[row],
            live.speed[row],
            live.stretch[row],
            live.allowance[row],
        ] = singles;
        live.route[row] = route;
    }
}

/// Where a car is in a trip off the track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Trip {
    #[default]
    None,
    /// It left the track at this route and `s`.
    Off(u16, f64),
    /// It has been back since this time, and is still moving away from the edge.
    Returning(f64),
}

/// The part of a car's race that seldom changes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub state: CarState,
    pub size: CarSize,
    /// The time of its first position.
    pub joined: f64,
    /// The time of its last finite position, while its positions are invalid.
    pub last_seen: Option<f64>,
    /// The next line or end of a sector, and the next checkpoint, counted over all laps from the first line.
    pub next_mark: i64,
    pub next_gate: i64,
    pub lap_start: f64,
    pub sector_start: f64,
    pub lap_spoilt: bool,
    pub lap_partial: bool,
    pub trip: Trip,
    /// The part of the trip's gain that was made beyond the track limits.
    pub gain_off_track: f64,
    /// Metres that it is behind the farthest point before it turned back; at most the wrong-way distance.
    pub reversed: f64,
    pub wrong_way: bool,
    /// The sum of its teleports' jumps, and what resets would have given it less the laps of its dropouts.
    pub jumped: f64,
    pub forfeited: f64,
    /// When it finished, and the seconds that its precision adds.
    pub finish_time: f64,
    pub penalty: f64,
    /// The sample on which it finished has been scored.
    pub scored: bool,
    /// Counts up as cars drop out of the race.
    pub exit_number: u64,
}
