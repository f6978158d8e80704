//! Procedural circuits. A kind, a length and a seed give the same track on every platform and in every
//! release, so benchmarks and digests can name them.

mod circuits;
mod coaster;
mod endurance;
mod random_circuit;
mod sketch;

use std::fmt;
use std::str::FromStr;

use crate::support::names::choose_name;
use crate::support::random::Random;
use crate::{Axes, Track, TrackBuilder, TrackError, UnknownName};
use sketch::WIDTH;

const SHORTEST: f64 = 10.0;
const LONGEST: f64 = 1e7;

/// A family of generated circuits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TrackKind {
    /// Two straights and two banked turns; 2.5 km by default.
    Oval,
    /// Two loops with a flat crossing; 1.5 km by default.
    Figure8,
    /// Vertical loops, corkscrews, 90 degree banks and stacked decks; 5 km by default.
    Coaster,
    /// Hairpins, straights, hills and banking; 100 km by default.
    Endurance,
    /// A flat circuit whose whole shape comes from the seed, with straights, hairpins and chicanes; 3 km by default.
    Circuit,
}

impl TrackKind {
    /// The name on the command line, such as `figure8`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Oval => "oval",
            Self::Figure8 => "figure8",
            Self::Coaster => "coaster",
            Self::Endurance => "endurance",
            Self::Circuit => "circuit",
        }
    }
}

impl fmt::Display for TrackKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for TrackKind {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(
            name,
            &[Self::Oval, Self::Figure8, Self::Coaster, Self::Endurance, Self::Circuit],
            Self::name,
        )
    }
}

/// Makes a closed track, 12 m wide with a gate every 2 m. A track too short for its features at that
/// size is a scale model, with a narrower road and closer gates.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Generator {
    kind: TrackKind,
    length: f64,
    width: f64,
    seed: u64,
    axes: Axes,
}

impl Generator {
    /// A generator with the kind's default length, and seed 0.
    pub fn new(kind: TrackKind) -> Self {
        let length = match kind {
            TrackKind::Oval => 2_500.0,
            TrackKind::Figure8 => 1_500.0,
            TrackKind::Coaster => 5_000.0,
            TrackKind::Endurance => 100_000.0,
            TrackKind::Circuit => 3_000.0,
        };
        Self { kind, length, width: WIDTH, seed: 0, axes: Axes::ZUp }
    }

    /// The length of a lap, from 10 m to 10,000 km.
    pub fn length(self, metres: f64) -> Self {
        Self { length: metres, ..self }
    }

    /// The road's width, from 0.01 to 1,000 m. The track is then a scale model of one that is 12 m wide, so its bends and
    /// the spacing of its gates change with the width too.
    pub fn width(self, metres: f64) -> Self {
        Self { width: metres, ..self }
    }

    /// Chooses one track of the family.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The axes in which the track lies.
    pub fn axes(self, axes: Axes) -> Self {
        Self { axes, ..self }
    }

    /// Generates the track.
    ///
    /// # Errors
    /// If the length or the width is out of range.
    pub fn build(self) -> Result<Track, TrackError> {
        if !(SHORTEST..=LONGEST).contains(&self.length) {
            let cause =
                format!("a generated track is {SHORTEST} m to {LONGEST} m long, not {} m", self.length);
            return Err(TrackError::new(cause));
        }
        let (scale, widths) = (self.width / WIDTH, self.length / self.width);
        let least = if self.kind == TrackKind::Circuit { random_circuit::SHORTEST_WIDTHS } else { 0.8 };
        if !(0.01..=1e3).contains(&self.width) || !(least..=LONGEST / WIDTH).contains(&widths) {
            let most = (LONGEST / WIDTH).floor();
            return Err(TrackError::new(format!(
                "a generated {} is 0.01 to 1000 m wide, and {least} to {most} times as long as that; not {} by {} m",
                self.kind, self.length, self.width
            )));
        }
        let (length, random) = (self.length / scale, &mut Random::new(self.seed, self.kind as u64));
        let sketch = match self.kind {
            TrackKind::Oval => circuits::oval(length, random),
            TrackKind::Figure8 => circuits::figure8(length, random),
            TrackKind::Coaster => coaster::sketch(length, random),
            TrackKind::Endurance => endurance::sketch(length, random),
            TrackKind::Circuit => random_circuit::sketch(length, random),
        };
        TrackBuilder::from_centreline(sketch.finish(length, scale, self.axes))
            .closed(true)
            .axes(self.axes)
            .build()
    }
}
