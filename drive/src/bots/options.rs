//! What a field of bots is like, and what it must allow for.

use trackspace_core::Track;
use trackspace_core::internal::RouteCells;
use trackspace_race::internal::{check_speed_limit, speed_limit_parts};
use trackspace_race::{Checkpoint, SpeedLimit};
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

use crate::course::Course;
use crate::road_users::Obstacle;

/// The settings of [`Bots`](crate::Bots).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BotOptions {
    /// With each car's key, it gives the [`Driver`](crate::Driver). 0 by default.
    pub seed: u64,
    /// Cars pass through each other, and so ignore each other. Obstacles stay solid. False by default.
    pub ghost: bool,
    /// Things that stand on the road, in every group.
    pub obstacles: Vec<Obstacle>,
    /// Bots take the branches that these lie on, and aim for their ranges of `v`.
    pub checkpoints: Vec<Checkpoint>,
    /// Off by default.
    pub rubber_band: Option<RubberBand>,
    /// Further classes of vehicle, on the same track. The course's own is class 0, and these follow. A car's class is
    /// at first its key modulo their number.
    pub classes: Vec<Course>,
    /// From 0, the default, to 1: how often and how badly bots misjudge a braking point or the line.
    pub mistakes: f64,
    /// Bots brake in time for these. None by default.
    pub speed_limits: Vec<SpeedLimit>,
    /// The branches that a bot takes only for an order or a checkpoint. By default they are those that pass the start
    /// line of a circuit, or have a speed limit.
    pub pit_lanes: Option<Vec<usize>>,
}

/// Eases the bots that are ahead of one car, and helps those behind it, in its group.
/// No bot gets more than its vehicle has, so the help is greatest for the slowest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RubberBand {
    /// That car's key.
    pub key: u64,
    /// The share of their speed that bots lose or gain, from 0 to 0.5. 0.15 by default.
    pub strength: f64,
    /// The metres from that car at which it has its full strength. 200 by default.
    pub distance: f64,
}

impl RubberBand {
    /// Around the car with this key.
    pub fn new(key: u64) -> Self {
        Self { key, strength: 0.15, distance: 200.0 }
    }
}

impl BotOptions {
    pub(crate) fn pit_lanes_on(&self, track: &Track) -> Vec<usize> {
        let is_pit_lane = |&route: &usize| {
            let [from, to] = track.routes()[route].s_range();
            (track.is_closed() && (from < 0.0 || to > track.length()))
                || self.speed_limits.iter().any(|&limit| speed_limit_parts(limit).2 == Some(route))
        };
        self.pit_lanes.clone().unwrap_or_else(|| (1..track.routes().len()).filter(is_pit_lane).collect())
    }

    pub(crate) fn check(&self, track: &Track) -> Result<(), CallError> {
        self.obstacles.iter().try_for_each(|obstacle| obstacle.check(track))?;
        self.speed_limits.iter().try_for_each(|limit| check_speed_limit(limit, track))?;
        check_range("the mistakes", "from 0 to 1", self.mistakes, (0.0..=1.0).contains(&self.mistakes))?;
        for &route in self.pit_lanes.iter().flatten() {
            check_range(
                "a pit lane",
                "one of the track's branches",
                route as f64,
                (1..track.routes().len()).contains(&route),
            )?;
        }
        self.rubber_band.map_or(Ok(()), |RubberBand { strength, distance, .. }| {
            check_range(
                "the rubber band's strength",
                "from 0 to 0.5",
                strength,
                (0.0..=0.5).contains(&strength),
            )?;
            check_range(
                "the rubber band's distance",
                "from 1 to 1e9",
                distance,
                (1.0..=1e9).contains(&distance),
            )
        })
    }
}
