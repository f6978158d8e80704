//! The settings of a simulation.

use std::mem::MaybeUninit;

use trackspace::Engine;
use trackspace::drive::{Grid, SimulationOptions};

use crate::drive::bots::TrackspaceBotOptions;
use crate::race::options::TrackspaceRaceOptions;
use crate::support::engine::engine_of;
use crate::support::memory::choose;
use crate::support::options::{defaults, or_defaults, sized};
use crate::support::outcome::{Outcome, TrackspaceResult};

/// Who starts where.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceGrid {
    /// The best bot first.
    Best = 0,
    Random = 1,
    Reversed = 2,
}

/// Begin with `trackspace_simulation_options()`, in which every pointer is NULL for the defaults.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceSimulationOptions<'a> {
    pub size: usize,
    pub race: Option<&'a TrackspaceRaceOptions>,
    pub bots: Option<&'a TrackspaceBotOptions<'a>>,
    pub engine: Option<&'a Engine>,
    /// In seconds, or 0 for the vehicle model's usual one.
    pub tick: f64,
    /// The share of its closing speed with which a car comes off a wall, and the friction along it.
    pub wall_bounce: f64,
    pub wall_friction: f64,
    /// The number of separate races, each with the given number of cars.
    pub groups: u32,
    /// A `TrackspaceGrid`.
    pub grid: u32,
    /// The track's outline is solid.
    pub walls: bool,
}

sized!(TrackspaceSimulationOptions<'_>);

impl Default for TrackspaceSimulationOptions<'_> {
    fn default() -> Self {
        let SimulationOptions { wall_bounce, wall_friction, groups, walls, .. } =
            SimulationOptions::default();
        Self {
            size: size_of::<Self>(),
            race: None,
            bots: None,
            engine: None,
            tick: 0.0,
            wall_bounce,
            wall_friction,
            groups,
            grid: TrackspaceGrid::Best as u32,
            walls,
        }
    }
}

impl TrackspaceSimulationOptions<'_> {
    /// SAFETY: the caller describes its memory truly.
    pub unsafe fn read(&self) -> Outcome<SimulationOptions> {
        let mut own = SimulationOptions::default();
        // SAFETY: passed on from the caller.
        let (bots, rules) = unsafe { (or_defaults(self.bots)?.read()?, or_defaults(self.race)?.read()?) };
        (own.seed, own.ghost, own.mistakes, own.rubber_band) =
            (bots.seed, bots.ghost, bots.mistakes, bots.rubber_band);
        (own.obstacles, own.classes, own.pit_lanes) = (bots.obstacles, bots.classes, bots.pit_lanes);
        (own.walls, own.wall_bounce, own.wall_friction) = (self.walls, self.wall_bounce, self.wall_friction);
        (own.rules, own.groups, own.engine) = (rules, self.groups, engine_of(self.engine));
        own.tick = (self.tick != 0.0).then_some(self.tick);
        own.grid = choose(self.grid, &[Grid::Best, Grid::Random, Grid::Reversed], "grid")?;
        Ok(own)
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_options(
    options: Option<&mut MaybeUninit<TrackspaceSimulationOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}
