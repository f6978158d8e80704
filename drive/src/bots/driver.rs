//! How good each bot is.

use trackspace_core::internal::Random;

use super::orders::BotOrders;

/// The share of the best bot's speed that the worst has, on the straights and in the bends.
const LEAST_PACE: f64 = 0.88;
const LEAST_SKILL: f64 = 0.92;

/// How good a bot is, each from 0 to 1. The bot with key 0 has 1 for both.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Driver {
    /// How much of the engine and the top speed it uses.
    pub pace: f64,
    /// How near the limit it corners and brakes, and how well it judges routes.
    pub skill: f64,
}

impl Driver {
    pub(crate) fn new(seed: u64, key: u64) -> Self {
        let mut random = Random::new(seed, key);
        let [pace, skill] = [0; 2].map(|_| if key == 0 { 1.0 } else { random.between(0.0, 1.0) });
        Self { pace, skill }
    }

    pub(crate) fn with(self, orders: Option<&BotOrders>) -> Self {
        orders.map_or(self, |BotOrders { given, .. }| Self {
            pace: given.pace.unwrap_or(self.pace),
            skill: given.skill.unwrap_or(self.skill),
        })
    }

    pub(crate) fn factors(self) -> Factors {
        let from = |least: f64, share: f64| (least + (1.0 - least) * share) as f32;
        Factors { top_speed: from(LEAST_PACE, self.pace), profile: from(LEAST_SKILL, self.skill) }
    }
}

/// The shares that a bot uses of the vehicle's top speed, and of its path's speeds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Factors {
    pub top_speed: f32,
    pub profile: f32,
}
