//! Orders and obstacles as snapshots store them. These types are frozen: their postcard encoding is in users' files.

use serde::{Deserialize, Serialize};
use trackspace_core::Track;
use trackspace_race::internal::speed_limit_parts;
use trackspace_race::{CarSize, SpeedLimit};

use super::orders::{BotOrders, Orders, Stop};
use crate::road_users::Obstacle;

#[derive(Serialize, Deserialize)]
pub struct OrdersV1 {
    pub row: u32,
    pace: Option<f64>,
    skill: Option<f64>,
    take_routes: Vec<usize>,
    avoid_routes: Vec<usize>,
    lane: Option<f64>,
    /// The speed, the range of `s` and the route.
    speed_limit: Option<(f64, Option<[f64; 2]>, Option<usize>)>,
    /// The `s`, the route, the offset and the seconds.
    stop: Option<(f64, usize, Option<f64>, f64)>,
    is_stopping: bool,
    stood: f64,
}

impl OrdersV1 {
    /// Those of the rows that have any.
    pub fn of_all(all: &[BotOrders]) -> Vec<Self> {
        let stored = |(BotOrders { given, is_stopping, stood }, row): (&BotOrders, u32)| Self {
            row,
            pace: given.pace,
            skill: given.skill,
            take_routes: given.take_routes.clone(),
            avoid_routes: given.avoid_routes.clone(),
            lane: given.lane,
            speed_limit: given.speed_limit.map(speed_limit_parts),
            stop: given.stop.map(|stop| (stop.s, stop.route, stop.offset, stop.seconds)),
            is_stopping: *is_stopping,
            stood: *stood,
        };
        all.iter().zip(0..).filter(|(own, _)| own.given != Orders::default()).map(stored).collect()
    }

    /// `None` if no bot on this track could have them.
    pub fn restored(&self, track: &Track) -> Option<BotOrders> {
        let limit = |(speed, range, route): (f64, Option<[f64; 2]>, Option<usize>)| {
            let limit =
                range.into_iter().fold(SpeedLimit::new(speed), |limit, [from, to]| limit.between(from, to));
            route.into_iter().fold(limit, SpeedLimit::route)
        };
        let given = Orders {
            pace: self.pace,
            skill: self.skill,
            take_routes: self.take_routes.clone(),
            avoid_routes: self.avoid_routes.clone(),
            lane: self.lane,
            speed_limit: self.speed_limit.map(limit),
            stop: self.stop.map(|(s, route, offset, seconds)| Stop { s, route, offset, seconds }),
        };
        let is_sound = given.check(track).is_ok() && self.stood.is_finite();
        is_sound.then_some(BotOrders { given, is_stopping: self.is_stopping, stood: self.stood })
    }
}

#[derive(Serialize, Deserialize)]
pub struct ObstacleV1 {
    route: usize,
    s: f64,
    offset: f64,
    size: [f64; 2],
    group: Option<u32>,
}

impl ObstacleV1 {
    pub fn of(Obstacle { route, s, offset, size, group }: Obstacle) -> Self {
        Self { route, s, offset, size: [size.length(), size.width()], group }
    }

    /// A list in which `None` is a free number. The result is `None` if one does not lie on this track.
    pub fn restored(all: &[Option<Self>], track: &Track) -> Option<Vec<Option<Obstacle>>> {
        let one = |&Self { route, s, offset, size: [length, width], group }: &Self| {
            let obstacle = Obstacle { route, s, offset, size: CarSize::new(length, width).ok()?, group };
            obstacle.check(track).ok().map(|()| obstacle)
        };
        all.iter().map(|stored| stored.as_ref().map_or(Some(None), |stored| one(stored).map(Some))).collect()
    }
}
