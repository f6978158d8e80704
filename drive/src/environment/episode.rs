//! How each agent's episode is going, and how one is begun.

/// Why an episode has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// The car's centre left the road.
    OffRoad = 1,
    /// Its body touched a wall.
    Wall,
    /// Its body touched another car.
    Car,
    /// It fell off the track, or you asked for a respawn.
    Respawned,
    /// It drove its laps, or came to the end of an open track.
    Finished,
    /// It has taken the most steps that it may.
    TimeLimit,
    /// The episode of another agent in its race ended.
    RaceOver,
}

impl End {
    /// In the order of their numbers, from 1.
    pub(crate) const ALL: [Self; 7] = [
        Self::OffRoad,
        Self::Wall,
        Self::Car,
        Self::Respawned,
        Self::Finished,
        Self::TimeLimit,
        Self::RaceOver,
    ];

    /// The name in Python, such as `off_road`.
    pub fn name(self) -> &'static str {
        match self {
            Self::OffRoad => "off_road",
            Self::Wall => "wall",
            Self::Car => "car",
            Self::Respawned => "respawned",
            Self::Finished => "finished",
            Self::TimeLimit => "time_limit",
            Self::RaceOver => "race_over",
        }
    }

    /// Whether the episode was cut off, rather than ended by what the agent did.
    pub fn is_truncation(self) -> bool {
        matches!(self, Self::TimeLimit | Self::RaceOver)
    }
}

/// One agent's episode, after a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Episode {
    /// The metres of progress in that step.
    pub reward: f64,
    /// `None` while it goes on.
    pub end: Option<End>,
    /// The steps so far.
    pub steps: u64,
    /// The sum of its rewards.
    pub progress: f64,
    /// The whole laps in that, counted from where it started.
    pub laps: u32,
    /// The seconds of the latest of those.
    pub lap_time: Option<f64>,
    /// The seconds of the quickest.
    pub best_lap_time: Option<f64>,
    /// The index of the track that it drew.
    pub track: usize,
    /// The index of its vehicle.
    pub vehicle: usize,
    /// Its coefficient of friction.
    pub friction: f64,
    /// In kg.
    pub mass: f64,
    /// The seconds from its start at which the present lap began.
    pub(super) lap_start: f64,
}

impl Episode {
    /// Adds a step of some seconds, on a track of some length.
    #[inline]
    pub(super) fn add_step(&mut self, metres: f64, seconds: f64, length: f64) {
        (self.reward, self.steps, self.progress) = (metres, self.steps + 1, self.progress + metres);
        let past_line = self.progress - f64::from(self.laps + 1) * length;
        if past_line >= 0.0 {
            let now = (self.steps as f64 - (past_line / metres).clamp(0.0, 1.0)) * seconds;
            let lap = now - std::mem::replace(&mut self.lap_start, now);
            self.best_lap_time = Some(self.best_lap_time.map_or(lap, |best| best.min(lap)));
            (self.laps, self.lap_time) = (self.laps + 1, Some(lap));
        }
    }
}

/// Where an agent is to start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StartPose {
    /// The track's two horizontal coordinates. The car is set on the road there.
    pub position: [f64; 2],
    /// Radians from the x axis, anticlockwise as seen from above.
    pub heading: f64,
    /// In m/s.
    pub speed: f64,
}

/// A new episode for one race.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reset {
    /// Which race.
    pub race: usize,
    /// From now on the race draws from this seed. With `None` its draws go on.
    pub seed: Option<u64>,
    /// The index of its track, in place of a drawn one.
    pub track: Option<usize>,
    /// One for each of its agents, or none for drawn ones.
    pub poses: Vec<StartPose>,
}

impl Reset {
    /// With all else drawn.
    pub fn new(race: usize, seed: Option<u64>) -> Self {
        Self { race, seed, ..Self::default() }
    }
}
