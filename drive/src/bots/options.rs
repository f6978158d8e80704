//! What a field of bots is like, and what it must allow for.

use trackspace_core::Track;
use trackspace_race::Checkpoint;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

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
    /// Bots take the branches that these lie on.
    pub checkpoints: Vec<Checkpoint>,
    /// Off by default.
    pub rubber_band: Option<RubberBand>,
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
        self.obstacles.iter().try_for_each(|obstacle| obstacle.check(track))?;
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
