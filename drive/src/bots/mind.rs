//! What each bot is like, has in mind and does. Left is positive.

use trackspace_core::internal::Random;

/// The share of the best bot's speed that the worst has, on the straights and in the bends.
const LEAST_PACE: f64 = 0.88;
const LEAST_NERVE: f64 = 0.92;

/// What a driver does with a vehicle for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Control {
    /// From -1, all of the brakes, to 1, all of the engine.
    pub throttle: f32,
    /// The rate at which the nose should turn, in rad/s, positive to the left. For a vehicle with steered
    /// wheels, their angle is `atan(steer * wheelbase / speed)`.
    pub steer: f32,
    /// Whether to spend boost.
    pub boost: bool,
    /// Whether the grip mode is on.
    pub grip: bool,
}

impl Control {
    /// With no boost and no grip mode.
    pub fn new(throttle: f32, steer: f32) -> Self {
        Self { throttle, steer, ..Self::default() }
    }
}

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

    /// The factors on the top speed and on the speed profile.
    pub(crate) fn factors(self) -> [f32; 2] {
        [(LEAST_PACE, self.pace), (LEAST_NERVE, self.skill)]
            .map(|(least, share)| (least + (1.0 - least) * share) as f32)
    }
}

trackspace_core::columns! {
    pub struct Mind, MindMut {
        /// The route whose guide it follows.
        route: u16 = 0,
        /// 1 while it keeps to a lane, and 0 on the racing line.
        in_lane: f32 = 0.0,
        /// Its lane: metres from the middle of the lanes.
        lane: f32 = 0.0,
        /// The speed that the traffic allows; negative to hold the brakes.
        cap: f32 = f32::MAX,
        /// Seconds for which it has made no headway though it could, or has been off the road.
        stalled: f32 = 0.0,
        /// Seconds for which it has stood in traffic.
        waited: f32 = 0.0,
        /// What it has learnt of the caller's tyres.
        peak_slip: f32 = crate::handling::PEAK_SLIP / 2.0,
        /// See [`Driver::factors`]; with the rubber band.
        pace: f32 = 1.0,
        nerve: f32 = 1.0,
    }
}

trackspace_core::columns! {
    pub struct Deeds, DeedsMut {
        /// See [`Control`]. The switches are 0 or 1.
        throttle: f32 = 0.0,
        steer: f32 = 0.0,
        boost: f32 = 0.0,
        grip: f32 = 0.0,
        /// Metres from the middle of the lanes, and how fast they grow.
        aside: f32 = 0.0,
        drift: f32 = 0.0,
        /// Where the racing line is, likewise.
        line: f32 = 0.0,
        /// Along the road.
        speed: f32 = 0.0,
        /// The speed that it would choose with no traffic, and the square of the most that the lanes allow.
        wish: f32 = 0.0,
        lane_squared: f32 = 0.0,
        /// Metres that the lanes reach to either side.
        room: f32 = 0.0,
    }
}

impl Deeds {
    pub fn control(&self, row: usize) -> Control {
        let [throttle, steer, boost, grip] =
            [&self.throttle, &self.steer, &self.boost, &self.grip].map(|column| column.values()[row]);
        Control { throttle, steer, boost: boost > 0.0, grip: grip > 0.0 }
    }
}

impl DeedsMut<'_> {
    pub fn set_control(&mut self, row: usize, Control { throttle, steer, boost, grip }: Control) {
        (self.throttle[row], self.steer[row]) = (throttle, steer);
        (self.boost[row], self.grip[row]) = (u8::from(boost).into(), u8::from(grip).into());
    }
}
