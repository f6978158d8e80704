//! What a field of bots is like, and what it must allow for.

use trackspace_core::Track;
use trackspace_core::internal::{RouteCells, TrackModel};
use trackspace_race::{CarSize, Checkpoint};
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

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
    /// Bots take the branches that these lie on.
    pub checkpoints: Vec<Checkpoint>,
    /// Off by default.
    pub rubber_band: Option<RubberBand>,
}

/// A box that stands on the road, square to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Obstacle {
    pub(crate) route: usize,
    pub(crate) s: f64,
    pub(crate) offset: f64,
    pub(crate) size: CarSize,
}

impl Obstacle {
    /// On the main road, with its centre at an `s` and some metres to the right of the centreline.
    pub fn new(s: f64, offset: f64, size: CarSize) -> Self {
        Self { route: 0, s, offset, size }
    }

    /// On a branch.
    pub fn route(self, route: usize) -> Self {
        Self { route, ..self }
    }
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
    pub(crate) fn check(&self, track: &Track) -> Result<(), CallError> {
        for &Obstacle { route, s, offset, .. } in &self.obstacles {
            check_range(
                "an obstacle's route",
                "one that the track has",
                route as f64,
                route < track.routes().len(),
            )?;
            let (on, [from, to]) =
                (track.model().unwrap_on(&track.routes()[route], s), track.routes()[route].s_range());
            check_range("an obstacle's s", "on its route", s, (from..=to).contains(&on))?;
            check_range("an obstacle's offset", "within 10 km", offset, offset.abs() <= 1e4)?;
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
