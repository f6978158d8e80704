//! The rules of a race.

use trackspace::race::{Checkpoint, ClassicRule, RaceRules, Scoring, TrackLimits};

use crate::support::memory::{choose, input};
use crate::support::options::{index_if_any, with};
use crate::support::outcome::Outcome;

/// How much of a car must be past an edge for it to be off the track.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum TrackspaceLimits {
    Centre = 0,
    AnyPart = 1,
    WholeCar = 2,
}

/// How precision is scored.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum TrackspaceScoring {
    None = 0,
    Fair = 1,
    Classic = 2,
}

/// A gate to pass on every lap.
#[repr(C)]
pub struct TrackspaceCheckpoint {
    pub s: f64,
    /// Its range of `v`: -1 and 1 for the whole road.
    pub left: f64,
    pub right: f64,
    /// Negative for any route.
    pub route: i32,
}

/// The rules of a race. Begin with `trackspace_race_rules()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceRaceRules {
    /// After which a car finishes; 0 for never.
    pub laps: u32,
    /// A `TrackspaceLimits`.
    pub limits: u32,
    /// A `TrackspaceScoring`.
    pub scoring: u32,
    /// Whether to keep the race order, which standings and overtakes need.
    pub standings: bool,
    /// Whether to keep the road order, which traffic needs.
    pub traffic: bool,
    /// The `s` at which each sector but the last ends, rising.
    pub sectors: *const f64,
    pub sector_count: usize,
    /// In order of `s`.
    pub checkpoints: *const TrackspaceCheckpoint,
    pub checkpoint_count: usize,
    /// A trip off the track that gains more metres than this is a cut.
    pub cut_gain: f64,
    /// How far a car must go backwards to be going the wrong way.
    pub wrong_way_distance: f64,
    /// How far before a gap a car respawns.
    pub respawn_run_up: f64,
    /// How far a respawn is behind where the car left the road, and from other cars.
    pub respawn_spacing: f64,
    /// The room that a car needs to pass, beyond its own width.
    pub passing_margin: f64,
    /// Seconds added to a finisher's time for each point of precision under 100.
    pub precision_penalty: f64,
}

/// The default rules.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_rules() -> TrackspaceRaceRules {
    let rules = RaceRules::default();
    TrackspaceRaceRules {
        laps: rules.laps.unwrap_or(0),
        limits: rules.limits as u32,
        scoring: TrackspaceScoring::None as u32,
        standings: rules.standings,
        traffic: rules.traffic,
        sectors: std::ptr::null(),
        sector_count: 0,
        checkpoints: std::ptr::null(),
        checkpoint_count: 0,
        cut_gain: rules.cut_gain,
        wrong_way_distance: rules.wrong_way_distance,
        respawn_run_up: rules.respawn_run_up,
        respawn_spacing: rules.respawn_spacing,
        passing_margin: rules.passing_margin,
        precision_penalty: rules.precision_penalty,
    }
}

/// # Safety
/// As for [`input`].
pub unsafe fn checkpoints_of(
    checkpoints: *const TrackspaceCheckpoint,
    count: usize,
) -> Outcome<Vec<Checkpoint>> {
    let convert = |given: &TrackspaceCheckpoint| {
        with(
            Checkpoint::new(given.s).between(given.left, given.right),
            index_if_any(given.route),
            Checkpoint::route,
        )
    };
    // SAFETY: passed on from the caller.
    Ok(unsafe { input(checkpoints, count, "checkpoints") }?.iter().map(convert).collect())
}

/// # Safety
/// The two arrays have their counts.
pub unsafe fn read(given: &TrackspaceRaceRules) -> Outcome<RaceRules> {
    use TrackspaceLimits::{AnyPart, Centre, WholeCar};
    use TrackspaceScoring::{Classic, Fair};
    let mut rules = RaceRules::default();
    // SAFETY: passed on from the caller.
    unsafe {
        rules.sectors = input(given.sectors, given.sector_count, "sectors")?.to_vec();
        rules.checkpoints = checkpoints_of(given.checkpoints, given.checkpoint_count)?;
    }
    rules.limits = match choose(given.limits, &[Centre, AnyPart, WholeCar], "limits")? {
        Centre => TrackLimits::Centre,
        AnyPart => TrackLimits::AnyPart,
        WholeCar => TrackLimits::WholeCar,
    };
    rules.scoring = match choose(given.scoring, &[TrackspaceScoring::None, Fair, Classic], "scoring")? {
        TrackspaceScoring::None => None,
        Fair => Some(Scoring::default()),
        Classic => Some(Scoring::Classic(ClassicRule::default())),
    };
    rules.laps = (given.laps > 0).then_some(given.laps);
    (rules.standings, rules.traffic) = (given.standings, given.traffic);
    (rules.cut_gain, rules.wrong_way_distance) = (given.cut_gain, given.wrong_way_distance);
    (rules.respawn_run_up, rules.respawn_spacing) = (given.respawn_run_up, given.respawn_spacing);
    (rules.passing_margin, rules.precision_penalty) = (given.passing_margin, given.precision_penalty);
    Ok(rules)
}
