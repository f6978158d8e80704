//! A SIMD geometry engine for racing. It turns the world positions of thousands of cars per tick into
//! track coordinates: how far along, how far across and how high.
//!
//! ```
//! use trackspace::{Generator, Status, TrackKind, Tracker};
//!
//! let track = Generator::new(TrackKind::Coaster).seed(7).build()?;
//! let mut tracker = Tracker::new(&track, 2);
//! for tick in 0..600 {
//!     let s = f64::from(tick) * 0.9;
//!     let positions = [track.place(s, -0.5, 0.3), track.place(s - 8.0, 0.5, 0.3)];
//!     let fixes = tracker.update(&positions, 1.0 / 60.0)?;
//!     assert_eq!(fixes.status(), [Status::On; 2]);
//!     assert!((fixes.progress()[0] - s).abs() < 1e-4);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | make a [`Track`] | [`TrackBuilder`], [`Generator`], or `formats::load_track` |
//! | follow cars from tick to tick | [`Tracker`] |
//! | resolve points that have no history | [`Locator`] |
//! | go from track coordinates to the world | [`Placer`], or [`Track::place`] for one point |
//! | count laps, rank cars and watch traffic | `race::Race` |
//! | run many races in one call | [`TrackerBatch`], `race::RaceBatch`, `drive::SimulationBatch` |
//! | find the racing line and its speeds | `drive::LinePlanner` |
//! | race bots, or let them drive your own physics | `drive::Simulation`, `drive::Bots` |
//! | train a driver by reinforcement learning | `drive::Environment` |
//! | plan in Frenet coordinates | [`Frenet`] |
//! | find what touches what, also on moving bodies | [`Contacts`], [`Heightfield`], [`Pose`] |
//! | simulate lidars, and cast rays at the road | [`Scanner`], [`Raycaster`], [`outline`] |
//! | choose the SIMD level and the threads | [`Engine`] |
//!
//! Units are metres, seconds and radians. Results are bit-identical at every SIMD level and thread count.
//! The modules are features of the same names, all on by default.

pub use trackspace_core::{
    Axes, Branch, CentrePoint, Gate, Generator, GeoOrigin, Junction, Projection, Ranges, RoadSection, Route,
    Simd, Track, TrackBuilder, TrackError, TrackKind, UnknownName, Warning, WarningKind, limits,
};
pub use trackspace_spatial::{
    BatchCars, BatchContacts, BatchRaycaster, Beams, Boxes, CallError, Car, Contact, Contacts, Coordinates,
    EdgeContact, Engine, Fix, Fixes, Frenet, FrenetState, Ground, HeightBand, Heightfield, HeightfieldError,
    Hint, Locator, LookAhead, Motion, Overlap, PathState, Placer, Pose, RayHit, Raycaster, Real, RoadFrame,
    Scan, Scanner, Status, Stretch, Tracker, TrackerBatch, TrackingRules, Transition, Vectors, Wall,
    WallSide, outline, overlaps,
};

/// How to go fast: racing lines, speed profiles, bots and their races.
#[cfg(feature = "drive")]
pub mod drive {
    pub use trackspace_drive::{
        Autoreset, BotOptions, Bots, BrakingZone, CarBody, Chassis, Control, Course, CourseOptions,
        CrashRule, Crashes, Driver, End, Environment, EnvironmentError, EnvironmentOptions, Episode, Grid,
        HingeChain, Intent, Layout, LineError, LinePlanner, LinePoint, Method, Model, Obstacle, Orders,
        RacingLine, Reset, RubberBand, Simulation, SimulationBatch, SimulationError, SimulationOptions,
        StartPose, Stop, Totals, Trouble, TroubleSpot, Vehicle, WheelControl,
    };
}

/// Files in and out: tracks, logs and pictures.
#[cfg(feature = "formats")]
pub mod formats {
    pub use trackspace_formats::{
        ColumnChoice, FormatError, LogOptions, LogReader, Plot, Sample, TrackFormat, TrackReader,
        TrackWriter, limits, load_track, save_track,
    };
    #[cfg(feature = "drive")]
    pub use trackspace_formats::{Replay, load_speed_table, load_vehicle};
}

/// What the positions mean: laps, timing, standings, traffic, events, scoring and snapshots.
#[cfg(feature = "race")]
pub mod race {
    pub use trackspace_race::{
        Advice, BatchRaces, CarSize, CarState, Checkpoint, ClassicBand, ClassicRule, Cuts, Detail, Event,
        EventKind, EventSet, FairRule, Gap, Lap, LogCheck, LogResult, LogTimer, LogWarning, LogWarningKind,
        Neighbour, Race, RaceBatch, RaceEvent, RaceOrder, RaceRules, Respawn, Score, Scorer, Scoring, Side,
        Snapshot, SnapshotError, SpeedLimit, Standing, Timing, TrackLimits, Traffic,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct RustManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/many-races.md")]
struct ManyRacesManual;
