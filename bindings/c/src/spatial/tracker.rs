//! The tracker and its cars.

use std::mem::MaybeUninit;

use trackspace::{Car, Engine, HeightBand, Hint, Track, Tracker, TrackingRules};

use crate::spatial::fixes::TrackspaceFix;
use crate::spatial::pose::TrackspacePose;
use crate::support::engine::engine_of;
use crate::support::memory::{create, input, put, required};
use crate::support::options::{index_if_any, with};
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// More is a mistake, such as a negative count, and running out of memory would end the process.
const MOST_CARS: usize = 100_000_000;

/// How cars are followed. Begin with `trackspace_tracker_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceTrackerOptions {
    /// The heights between which a car is on the road.
    pub lowest_height: f64,
    pub greatest_height: f64,
    /// A car is relocated once it has travelled this many road widths along another stretch.
    pub stray_widths: f64,
    /// A step longer than this distance, plus this speed times its duration, is a teleport.
    pub teleport_distance: f64,
    pub teleport_speed: f64,
    /// For large batches. With 1, the default, no thread is started.
    pub threads: usize,
}

/// Settles which stretch a car is on, as at a crossing. Begin with `trackspace_hint()`.
#[repr(C)]
pub struct TrackspaceHint {
    /// Roughly where along the track; NaN if unknown.
    pub s: f64,
    /// The direction in which it drives; zero if unknown.
    pub heading: [f64; 3],
    /// Negative if unknown.
    pub route: i32,
}

/// A car that is about to join. Begin with `trackspace_car()`.
#[repr(C)]
pub struct TrackspaceCar {
    /// Any number that no other car has. It breaks ties and orders digests.
    pub key: u64,
    /// The race that it is in.
    pub group: u32,
    /// Roughly its first progress; NaN for within half a lap of the start line.
    pub start: f64,
    pub hint: TrackspaceHint,
    /// Its footprint, which only a race uses.
    pub length: f64,
    pub width: f64,
}

pub fn hint_of(hint: Option<&TrackspaceHint>) -> Hint {
    hint.map_or(Hint::none(), |given| {
        let hint = Hint::none().s(given.s).heading(given.heading);
        with(hint, index_if_any(given.route), Hint::route)
    })
}

impl From<&TrackspaceCar> for Car {
    fn from(given: &TrackspaceCar) -> Self {
        let car = Self::new(given.key).group(given.group).hint(hint_of(Some(&given.hint)));
        if given.start.is_nan() { car } else { car.start(given.start) }
    }
}

/// The default options.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_options() -> TrackspaceTrackerOptions {
    let TrackingRules { band, stray_widths, teleport_distance, teleport_speed, .. } =
        TrackingRules::default();
    let (lowest_height, greatest_height) = (band.low(), band.high());
    TrackspaceTrackerOptions {
        lowest_height,
        greatest_height,
        stray_widths,
        teleport_distance,
        teleport_speed,
        threads: 1,
    }
}

/// A hint that says nothing.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_hint() -> TrackspaceHint {
    TrackspaceHint { s: f64::NAN, heading: [0.0; 3], route: -1 }
}

/// A car of the default size in group 0.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_car(key: u64) -> TrackspaceCar {
    let size = trackspace::race::CarSize::default();
    TrackspaceCar {
        key,
        group: 0,
        start: f64::NAN,
        hint: trackspace_hint(),
        length: size.length(),
        width: size.width(),
    }
}

fn tracker_for(track: &Track, cars: usize, options: TrackspaceTrackerOptions) -> Outcome<Tracker> {
    if cars > MOST_CARS {
        return Err(Failure::argument(format!("cars must be at most {MOST_CARS}, but is {cars}")));
    }
    let mut rules = TrackingRules::default();
    rules.band = HeightBand::new(options.lowest_height, options.greatest_height)?;
    rules.stray_widths = options.stray_widths;
    (rules.teleport_distance, rules.teleport_speed) = (options.teleport_distance, options.teleport_speed);
    Ok(Tracker::new(track, cars)
        .with_engine(Engine::new().with_threads(options.threads)?)
        .with_rules(rules)?)
}

/// A tracker that starts with some cars, whose keys are their rows. The options may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_new(
    track: Option<&Track>,
    cars: usize,
    options: Option<&TrackspaceTrackerOptions>,
    tracker: Option<&mut MaybeUninit<Option<Box<Tracker>>>>,
) -> TrackspaceResult {
    let options = options.copied().unwrap_or(trackspace_tracker_options());
    guard(|| create(tracker, "tracker", || tracker_for(required(track, "track")?, cars, options)))
}

/// Frees a tracker.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_free(tracker: Option<Box<Tracker>>) {
    drop(tracker);
}

/// Resolves one position per row, `seconds` after the last. A position that is not finite is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_tracker_update(
    tracker: Option<&mut Tracker>,
    positions: Option<&TrackspaceVectors>,
    seconds: f64,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        required(tracker, "tracker")?.update(unsafe { vectors::read(positions, "positions") }?, seconds)?;
        Ok(())
    })
}

/// Adds a car in the lowest vacant row, or else in a new last row.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_add(
    tracker: Option<&mut Tracker>,
    car: Option<&TrackspaceCar>,
    row: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let row = required(row, "row")?;
        row.write(required(tracker, "tracker")?.add(required(car, "car")?.into())?);
        Ok(())
    })
}

/// Removes a car. Its row stays, vacant, until another is added.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_remove(tracker: Option<&mut Tracker>, row: usize) -> TrackspaceResult {
    guard(|| Ok(required(tracker, "tracker")?.remove(row)?))
}

/// Says that a car was moved on purpose, so that its next position is looked up afresh. The hint may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_reset(
    tracker: Option<&mut Tracker>,
    row: usize,
    hint: Option<&TrackspaceHint>,
) -> TrackspaceResult {
    guard(|| Ok(required(tracker, "tracker")?.reset(row, hint_of(hint))?))
}

/// As a reset, but the car's laps are forgotten too: it goes on from about this progress.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_restart(
    tracker: Option<&mut Tracker>,
    row: usize,
    progress: f64,
    hint: Option<&TrackspaceHint>,
) -> TrackspaceResult {
    guard(|| Ok(required(tracker, "tracker")?.restart(row, progress, hint_of(hint))?))
}

/// The number of rows, vacant ones included.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_rows(
    tracker: Option<&Tracker>,
    rows: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| put(rows, "rows", required(tracker, "tracker")?.rows()))
}

/// A hash of every car's key and fix. It is the same in every language and on every processor.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_digest(
    tracker: Option<&Tracker>,
    digest: Option<&mut MaybeUninit<u64>>,
) -> TrackspaceResult {
    guard(|| put(digest, "digest", required(tracker, "tracker")?.digest()))
}

/// Chooses the SIMD level and the threads, also for the races that are made from this tracker later.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_set_engine(
    tracker: Option<&mut Tracker>,
    engine: Option<&Engine>,
) -> TrackspaceResult {
    guard(|| {
        let tracker = required(tracker, "tracker")?;
        let empty = Tracker::new(tracker.track(), 0);
        *tracker = std::mem::replace(tracker, empty).with_engine(engine_of(engine));
        Ok(())
    })
}

/// As an update, for a track that is mounted on a moving body. The positions are in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_tracker_update_mounted(
    tracker: Option<&mut Tracker>,
    pose: Option<&TrackspacePose>,
    positions: Option<&TrackspaceVectors>,
    seconds: f64,
) -> TrackspaceResult {
    guard(|| {
        let pose = required(pose, "pose")?.read()?;
        required(tracker, "tracker")?
            // SAFETY: the caller describes its memory truly.
            .update(unsafe { vectors::read(positions, "positions") }?.local_to(&pose)?, seconds)?;
        Ok(())
    })
}

/// Resolves only some rows, as for packets that arrive apart. There is one row and one time step for each position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_tracker_update_rows(
    tracker: Option<&mut Tracker>,
    rows: *const usize,
    positions: Option<&TrackspaceVectors>,
    seconds: *const f64,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let positions = vectors::read(positions, "positions")?;
            required(tracker, "tracker")?.update_rows(
                input(rows, positions.len(), "rows")?,
                positions,
                input(seconds, positions.len(), "seconds")?,
            )?;
        }
        Ok(())
    })
}

/// A reset that does not wait for the next tick. The position has three numbers, and the hint may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_tracker_teleport(
    tracker: Option<&mut Tracker>,
    row: usize,
    position: *const f64,
    hint: Option<&TrackspaceHint>,
    fix: Option<&mut MaybeUninit<TrackspaceFix>>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller passes three numbers.
        let position = unsafe { input(position.cast::<[f64; 3]>(), 1, "position") }?[0];
        required(fix, "fix")?
            .write(required(tracker, "tracker")?.teleport(row, position, hint_of(hint))?.into());
        Ok(())
    })
}

/// The row of the car that has a key.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_tracker_row_of(
    tracker: Option<&Tracker>,
    key: u64,
    row: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let missing = || Failure::argument(format!("no car has the key {key}"));
        put(row, "row", required(tracker, "tracker")?.row_of(key).ok_or_else(missing)?)
    })
}
