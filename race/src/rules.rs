//! How a race is run.

use trackspace_core::Track;
use trackspace_core::internal::Digest;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

use crate::{EventSet, Scoring};

/// The rules of a [`Race`](crate::Race), shared by all of its groups. Distances are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RaceRules {
    /// The laps after which a car finishes; by default it never does. An open track is always one lap.
    pub laps: Option<u32>,
    /// The `s` at which each sector but the last ends, rising. None by default.
    pub sectors: Vec<f64>,
    /// Gates to pass on every lap, in order of `s`. None by default.
    pub checkpoints: Vec<Checkpoint>,
    /// When a car is off the track.
    pub limits: TrackLimits,
    /// A trip off the track that gains more than this is a cut. 1 by default.
    pub cut_gain: f64,
    /// How far a car must go backwards to be going the wrong way. 10 by default.
    pub wrong_way_distance: f64,
    /// How far before a gap a car respawns. 50 by default.
    pub respawn_run_up: f64,
    /// How far a respawn is behind where the car left the road, and from any other car. 6 by default.
    pub respawn_spacing: f64,
    /// Whether to keep the race order; true by default. Without it there are no standings and no overtakes.
    pub standings: bool,
    /// Samples kept of each car's past, at 16 bytes each, for gaps in time. 64 by default; only with standings.
    pub gap_samples: usize,
    /// Whether to keep the road order, which [`Traffic`](crate::Traffic) needs. False by default.
    pub traffic: bool,
    /// The room that a car needs to pass, beyond its own width. 0.5 by default.
    pub passing_margin: f64,
    /// The kinds of event to collect. All by default.
    pub events: EventSet,
    /// How precision is scored; by default it is not.
    pub scoring: Option<Scoring>,
    /// Seconds added to a finisher's time for each point of precision under 100. 0 by default.
    pub precision_penalty: f64,
}

impl Default for RaceRules {
    fn default() -> Self {
        Self {
            laps: None,
            sectors: Vec::new(),
            checkpoints: Vec::new(),
            limits: TrackLimits::Centre,
            cut_gain: 1.0,
            wrong_way_distance: 10.0,
            respawn_run_up: 50.0,
            respawn_spacing: 6.0,
            standings: true,
            gap_samples: 64,
            traffic: false,
            passing_margin: 0.5,
            events: EventSet::ALL,
            scoring: None,
            precision_penalty: 0.0,
        }
    }
}

impl RaceRules {
    pub(crate) fn check(&self, track: &Track) -> Result<(), CallError> {
        let laps = f64::from(self.laps.unwrap_or(1));
        check_range(
            "the number of laps",
            "1 or more, and 1 on an open track",
            laps,
            laps == 1.0 || (laps > 1.0 && track.is_closed()),
        )?;
        let mut before = 0.0;
        for &s in &self.sectors {
            check_range(
                "the end of a sector",
                "after the one before, and before the finish",
                s,
                before < s && s < track.length(),
            )?;
            before = s;
        }
        before = 0.0;
        for &Checkpoint { s, v, route } in &self.checkpoints {
            check_range(
                "the s of a checkpoint",
                "on the lap, and not before the one before",
                s,
                (before..=track.length()).contains(&s),
            )?;
            check_range("the right end of a checkpoint", "right of its left end", v[1], v[0] < v[1])?;
            let route = route.unwrap_or(0);
            check_range(
                "the route of a checkpoint",
                "one that the track has",
                route as f64,
                route < track.routes().len(),
            )?;
            before = s;
        }
        let samples = self.gap_samples;
        check_range(
            "the number of gap samples",
            "0, or from 4 to 4096",
            samples as f64,
            samples == 0 || (4..=4096).contains(&samples),
        )?;
        let spacing = self.respawn_spacing;
        check_range("the respawn spacing", "from 0.001 to 1e6", spacing, (1e-3..=1e6).contains(&spacing))?;
        let amounts = [
            ("the gain of a cut", self.cut_gain),
            ("the wrong-way distance", self.wrong_way_distance),
            ("the run-up", self.respawn_run_up),
            ("the passing margin", self.passing_margin),
            ("the precision penalty", self.precision_penalty),
        ];
        amounts.into_iter().try_for_each(|(what, value)| {
            check_range(what, "from 0 to 1e9", value, (0.0..=1e9).contains(&value))
        })
    }

    /// A hash of the rules that give a saved state its meaning. Snapshots store it, so a new rule may add
    /// to it only when it is not at its default.
    pub(crate) fn digest(&self) -> u64 {
        let mut digest = Digest::default();
        let scoring = match self.scoring {
            None => 0,
            Some(Scoring::Fair(_)) => 1,
            Some(Scoring::Classic(_)) => 2,
        };
        [self.laps.unwrap_or(0).into(), self.sectors.len() as u64, self.limits as u64, scoring]
            .into_iter()
            .for_each(|word| digest.add(word));
        self.sectors
            .iter()
            .copied()
            .chain(self.checkpoints.iter().map(|gate| gate.s))
            .for_each(|s| digest.add(s.to_bits()));
        digest.value()
    }
}

/// A checkpoint or a slalom gate: a range of `v` at an `s`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Checkpoint {
    pub(crate) s: f64,
    pub(crate) v: [f64; 2],
    pub(crate) route: Option<usize>,
}

impl Checkpoint {
    /// The whole width of the road, on any route.
    pub fn new(s: f64) -> Self {
        Self { s, v: [-1.0, 1.0], route: None }
    }

    /// Only between these values of `v`, the left one first.
    pub fn between(self, left: f64, right: f64) -> Self {
        Self { v: [left, right], ..self }
    }

    /// Only on this route.
    pub fn route(self, route: usize) -> Self {
        Self { route: Some(route), ..self }
    }

    /// Its `s` and route, if it is only on one.
    #[doc(hidden)]
    pub fn on_route(self) -> Option<(f64, usize)> {
        self.route.map(|route| (self.s, route))
    }
}

/// How much of a car must be past an edge for it to be off the track. Outside the height band it always is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrackLimits {
    /// Its centre.
    Centre = 0,
    /// Any of its width.
    AnyPart = 1,
    /// All of its width.
    WholeCar = 2,
}

impl TrackLimits {
    /// Metres by which the car's centre may be past an edge.
    pub(crate) fn allowance(self, size: CarSize) -> f32 {
        match self {
            Self::Centre => 0.0,
            Self::AnyPart => -size.width / 2.0,
            Self::WholeCar => size.width / 2.0,
        }
    }
}

/// A car's footprint: 4.5 m by 2 m by default.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct CarSize {
    pub(crate) length: f32,
    pub(crate) width: f32,
}

impl CarSize {
    /// In metres.
    ///
    /// # Errors
    /// Unless both are from 0 to 10,000.
    pub fn new(length: f64, width: f64) -> Result<Self, CallError> {
        for (what, metres) in [("a car's length", length), ("a car's width", width)] {
            check_range(what, "from 0 to 1e4", metres, (0.0..=1e4).contains(&metres))?;
        }
        Ok(Self { length: length as f32, width: width as f32 })
    }

    /// Along the road.
    pub fn length(self) -> f64 {
        f64::from(self.length)
    }

    /// Across the road.
    pub fn width(self) -> f64 {
        f64::from(self.width)
    }
}

impl Default for CarSize {
    fn default() -> Self {
        Self { length: 4.5, width: 2.0 }
    }
}
