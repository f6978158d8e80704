//! Where the road crosses itself on the level, so that bots must give way.

use trackspace_core::Track;
use trackspace_core::internal::{TrackModel, lerp};
use trackspace_spatial::Stretch;
use trackspace_spatial::internal::neighbouring_overlaps;

use super::path_table::{PathKind, PathTable};
use crate::vehicle::{GRAVITY, Units, Vehicle};

/// Roads that overlap for more metres than this run along each other.
const LONGEST: f64 = 120.0;
/// Arms that are fewer lengths of a car apart along the road are one sharp corner, with one queue.
const CORNER_LENGTHS: f64 = 8.0;
/// Widths of a car between two decks from which it passes under the upper one.
const HEADROOM_WIDTHS: f64 = 1.2;

/// The shares of its grip with which a car gives way, and beyond which it cannot.
const COMFORTABLE_BRAKING: f64 = 0.5;
const HARDEST_BRAKING: f64 = 0.8;

pub type Crossing = [Arm; 2];

/// One of the two roads through a crossing. Its `s` is not wrapped.
#[derive(Clone, Copy, PartialEq)]
pub struct Arm {
    pub route: usize,
    /// Between these a car may touch one on the other arm.
    pub entry: f64,
    pub exit: f64,
    /// The speed of its slowest bend.
    pub slowest: f64,
}

/// What a vehicle can do before a crossing, in m/s².
#[derive(Clone, Copy)]
pub struct Braking {
    pub comfortable: f64,
    pub hardest: f64,
    /// A little over its greatest acceleration, and never 0.
    pub power: f64,
    /// How many metres before an entry it may have to brake.
    pub horizon: f64,
}

impl Braking {
    pub fn of(track: &Track, vehicle: &Vehicle) -> Self {
        let squared = vehicle.top_speed * vehicle.top_speed;
        let grip = (f64::from(vehicle.friction(squared)[0] as f32) * GRAVITY).min(vehicle.brake);
        Self {
            comfortable: COMFORTABLE_BRAKING * grip,
            hardest: HARDEST_BRAKING * grip,
            power: vehicle.engine(0.0) + vehicle.boost + 0.1,
            horizon: (squared / (COMFORTABLE_BRAKING * grip)).min(track.length() / 2.0),
        }
    }
}

impl Arm {
    fn new(track: &Track, vehicle: &Vehicle, paths: &PathTable, stretch: Stretch) -> Self {
        let (model, Stretch { route, from_s, to_s, .. }) = (track.model(), stretch);
        // The stretch is only known to half the road's width.
        let margin = vehicle.length + model.table.gate(model.spot(route, from_s).cell).across().mag() / 2.0;
        let entry = model.unwrap_on(&model.routes[route], from_s) - margin;
        let exit = entry + model.wrap(to_s - from_s) + 2.0 * margin;
        let squared = |step: u8| {
            paths
                .at(PathKind::Middle, route, model.wrap(lerp(entry, exit, f64::from(step) / 16.0)))
                .squared_speed
        };
        Self { route, entry, exit, slowest: (0..=16).map(squared).fold(f32::MAX, f32::min).sqrt().into() }
    }
}

/// The crossings at which these vehicles could touch.
pub fn crossings(track: &Track, vehicle: &Vehicle, paths: &PathTable) -> Vec<Crossing> {
    let is_short =
        |arm: &Stretch| track.model().wrap(arm.to_s - arm.from_s) < LONGEST * Units::of(vehicle).tolerance();
    let is_corner = |[a, b]: &[Stretch; 2]| {
        a.route == b.route
            && track.model().shorter_way(a.from_s - b.from_s).abs() < CORNER_LENGTHS * vehicle.length
    };
    let level = neighbouring_overlaps(track)
        .into_iter()
        .filter(|overlap| overlap.clearance < HEADROOM_WIDTHS * vehicle.width);
    level
        .map(|overlap| [overlap.upper, overlap.lower])
        .filter(|arms| arms.iter().all(is_short) && !is_corner(arms))
        .map(|arms| arms.map(|arm| Arm::new(track, vehicle, paths, arm)))
        .map(joined_if_overlapping)
        .collect()
}

/// In a low spiral one arm begins before the other ends, so a car cannot wait between them. Both arms are then the
/// whole spiral, which takes one car at a time.
fn joined_if_overlapping([a, b]: Crossing) -> Crossing {
    if a.route != b.route || a.entry.max(b.entry) > a.exit.min(b.exit) {
        return [a, b];
    }
    [Arm {
        route: a.route,
        entry: a.entry.min(b.entry),
        exit: a.exit.max(b.exit),
        slowest: a.slowest.min(b.slowest),
    }; 2]
}
