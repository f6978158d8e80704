//! One bot's orders.

use trackspace_core::Track;
use trackspace_core::internal::{RouteCells, TrackModel};
use trackspace_race::SpeedLimit;
use trackspace_race::internal::check_speed_limit;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

/// What one bot is told to do. They hold until it gets others; the default is to race as it likes.
///
/// ```
/// # use trackspace_drive::{Orders, Stop};
/// # use trackspace_race::SpeedLimit;
/// // A pit stop: into route 1 at 80 km/h, to a box 3 m right of its middle, for 2.5 s.
/// let mut orders = Orders::default();
/// orders.speed_limit = Some(SpeedLimit::new(80.0 / 3.6).route(1));
/// orders.stop = Some(Stop::new(120.0).route(1).offset(3.0).seconds(2.5));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Orders {
    /// In place of its [`Driver`](crate::Driver)'s, each from 0 to 1.
    pub pace: Option<f64>,
    /// Likewise.
    pub skill: Option<f64>,
    /// Routes that it takes whenever it comes to them. If it is too near a fork to turn in, it does so on the next lap.
    pub take_routes: Vec<usize>,
    /// Routes that it keeps off, unless there is no other way.
    pub avoid_routes: Vec<usize>,
    /// Metres to the right of the centreline at which it drives, as far as the road has room. It follows slower cars
    /// there, and leaves the lane only to get round something that stands.
    pub lane: Option<f64>,
    /// It brakes in time for this, as it does for the race's own limits.
    pub speed_limit: Option<SpeedLimit>,
    /// It becomes `None` when the stop is over.
    pub stop: Option<Stop>,
}

/// A place at which a bot stops. If it is too near to brake for it, it stops there on the next lap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Stop {
    /// Where its centre is to stand.
    pub s: f64,
    /// The bot takes this route to get there.
    pub route: usize,
    /// Metres to the right of the centreline. With `None` it stops wherever its path is.
    pub offset: Option<f64>,
    /// How long it stands before it goes on.
    pub seconds: f64,
}

impl Stop {
    /// On the main road, until the bot gets other orders.
    pub fn new(s: f64) -> Self {
        Self { s, route: 0, offset: None, seconds: f64::INFINITY }
    }

    /// On a branch.
    pub fn route(self, route: usize) -> Self {
        Self { route, ..self }
    }

    /// At some metres to the right of the centreline.
    pub fn offset(self, offset: f64) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// For this long.
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }
}

impl Orders {
    pub(crate) fn check(&self, track: &Track) -> Result<(), CallError> {
        for (what, share) in [("the pace", self.pace), ("the skill", self.skill)] {
            let share = share.unwrap_or(0.0);
            check_range(what, "from 0 to 1", share, (0.0..=1.0).contains(&share))?;
        }
        let routes =
            self.take_routes.iter().chain(&self.avoid_routes).chain(self.stop.iter().map(|stop| &stop.route));
        for &route in routes {
            check_range(
                "the route of an order",
                "one that the track has",
                route as f64,
                route < track.routes().len(),
            )?;
        }
        for offset in [self.lane, self.stop.and_then(|stop| stop.offset)].into_iter().flatten() {
            check_range("the offset of a lane or a stop", "within 10 km", offset, offset.abs() <= 1e4)?;
        }
        self.speed_limit.iter().try_for_each(|limit| check_speed_limit(limit, track))?;
        let Some(Stop { s, route, seconds, .. }) = self.stop else { return Ok(()) };
        let (route, [from, to]) = (&track.routes()[route], track.routes()[route].s_range());
        check_range(
            "the s of a stop",
            "on its route",
            s,
            (from..=to).contains(&track.model().unwrap_on(route, s)),
        )?;
        check_range("the seconds of a stop", "0 or more", seconds, seconds >= 0.0)
    }

    /// Whether the bot must be able to leave the racing line for them.
    pub(crate) fn needs_lanes(&self) -> bool {
        self.lane.is_some() || self.stop.is_some_and(|stop| stop.offset.is_some())
    }
}

/// A bot's orders, and how far it has got with its stop.
#[derive(Clone, Debug, Default)]
pub struct BotOrders {
    pub given: Orders,
    /// It has had room to brake for the stop.
    pub is_stopping: bool,
    /// Seconds for which it has stood there.
    pub stood: f64,
}
