//! Bots that drive the caller's own physics.

use std::mem::MaybeUninit;
use std::ptr::null;

use trackspace::drive::{BotOptions, Bots, Course, RubberBand};
use trackspace::{CallError, Tracker};

use crate::drive::orders::{
    TrackspaceControl, TrackspaceIntent, TrackspaceObstacle, TrackspaceOrders, intent_of,
};
use crate::race::options::TrackspaceRaceOptions;
use crate::support::memory::{copies, create, fill, input, list, output, put, required};
use crate::support::options::{defaults, or_defaults, sized};
use crate::support::outcome::{Outcome, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// The settings of bots, on their own or in a simulation. Begin with `trackspace_bot_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceBotOptions<'a> {
    pub size: usize,
    /// With each car's key, it gives that bot's pace and skill.
    pub seed: u64,
    /// From 0 to 1: how often and how badly they misjudge.
    pub mistakes: f64,
    pub obstacles: *const TrackspaceObstacle,
    pub obstacle_count: usize,
    /// Further classes of vehicle on the same track. The course's own is class 0, and these follow.
    pub classes: *const Option<&'a Course>,
    pub class_count: usize,
    /// The branches that bots take only when told to. With NULL, those that pass the start line or have a speed limit.
    pub pit_lanes: *const usize,
    pub pit_lane_count: usize,
    /// Bots ahead of the car with this key lose a share of their speed, up to 0.5, and those behind it gain that.
    pub rubber_band_key: u64,
    pub rubber_band_strength: f64,
    /// The metres from that car at which it has its full strength.
    pub rubber_band_distance: f64,
    pub rubber_band: bool,
    /// Cars pass through each other.
    pub ghost: bool,
}

sized!(TrackspaceBotOptions<'_>);

impl Default for TrackspaceBotOptions<'_> {
    fn default() -> Self {
        let (BotOptions { seed, mistakes, ghost, .. }, band) = (BotOptions::default(), RubberBand::new(0));
        Self {
            size: size_of::<Self>(),
            seed,
            mistakes,
            obstacles: null(),
            obstacle_count: 0,
            classes: null(),
            class_count: 0,
            pit_lanes: null(),
            pit_lane_count: 0,
            rubber_band_key: band.key,
            rubber_band_strength: band.strength,
            rubber_band_distance: band.distance,
            rubber_band: false,
            ghost,
        }
    }
}

impl TrackspaceBotOptions<'_> {
    /// SAFETY: the caller describes its memory truly.
    pub unsafe fn read(&self) -> Outcome<BotOptions> {
        let (mut own, mut band) = (BotOptions::default(), RubberBand::new(self.rubber_band_key));
        (band.strength, band.distance) = (self.rubber_band_strength, self.rubber_band_distance);
        (own.seed, own.mistakes, own.ghost) = (self.seed, self.mistakes, self.ghost);
        own.rubber_band = self.rubber_band.then_some(band);
        // SAFETY: passed on from the caller.
        unsafe {
            own.obstacles = input(self.obstacles, self.obstacle_count, "obstacles")?
                .iter()
                .map(TrackspaceObstacle::read)
                .collect::<Outcome<_>>()?;
            own.classes = copies(self.classes, self.class_count, "classes")?;
            let pit_lanes = input(self.pit_lanes, self.pit_lane_count, "pit_lanes")?;
            own.pit_lanes = (!self.pit_lanes.is_null()).then(|| pit_lanes.to_vec());
        }
        Ok(own)
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_bot_options(
    options: Option<&mut MaybeUninit<TrackspaceBotOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// Bots that aim for the checkpoints of a race, and keep to its speed limits. Both kinds of options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_bots_new(
    course: Option<&Course>,
    options: Option<&TrackspaceBotOptions>,
    race: Option<&TrackspaceRaceOptions>,
    bots: Option<&mut MaybeUninit<Option<Box<Bots>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(bots, "bots", || {
            // SAFETY: the caller describes its memory truly.
            let (mut own, rules) = unsafe { (or_defaults(options)?.read()?, or_defaults(race)?.read()?) };
            (own.checkpoints, own.speed_limits) = (rules.checkpoints, rules.speed_limits);
            Ok(Bots::new(required(course, "course")?, own)?)
        })
    })
}

/// Frees bots.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_bots_free(bots: Option<Box<Bots>>) {
    drop(bots);
}

/// Writes one control per row, for the next `seconds`. The tracker must have just resolved these positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_bots_drive(
    bots: Option<&mut Bots>,
    tracker: Option<&Tracker>,
    positions: Option<&TrackspaceVectors>,
    velocities: Option<&TrackspaceVectors>,
    headings: Option<&TrackspaceVectors>,
    seconds: f64,
    controls: *mut TrackspaceControl,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (bots, tracker) = (required(bots, "bots")?, required(tracker, "tracker")?);
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let (positions, velocities) =
                (vectors::read(positions, "positions")?, vectors::read(velocities, "velocities")?);
            let (headings, slots) = (
                vectors::read(headings, "headings")?,
                output(controls, capacity, tracker.rows(), "controls")?,
            );
            fill(
                slots,
                bots.drive(tracker, positions, velocities, headings, seconds)?
                    .iter()
                    .map(|&control| control.into()),
            );
        }
        Ok(())
    })
}

/// What a bot was trying to do when it last drove.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_bots_intent(
    bots: Option<&Bots>,
    tracker: Option<&Tracker>,
    row: usize,
    intent: Option<&mut MaybeUninit<TrackspaceIntent>>,
) -> TrackspaceResult {
    guard(|| {
        let (bots, tracker) = (required(bots, "bots")?, required(tracker, "tracker")?);
        let driver = tracker.keys().get(row).map(|&key| bots.driver(key));
        put(intent, "intent", intent_of(row, bots.intent(tracker, row), driver, bots.orders(row))?)
    })
}

/// The share of its vehicle's grip that a bot has learnt to count on.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_bots_grip(
    bots: Option<&Bots>,
    row: usize,
    grip: Option<&mut MaybeUninit<f64>>,
) -> TrackspaceResult {
    guard(|| put(grip, "grip", required(bots, "bots")?.grip(row).ok_or(CallError::NoSuchCar(row))?))
}

/// Replaces a bot's orders. NULL sets it free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_bots_set_orders(
    bots: Option<&mut Bots>,
    tracker: Option<&Tracker>,
    row: usize,
    orders: Option<&TrackspaceOrders>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        Ok(required(bots, "bots")?
            .set_orders(required(tracker, "tracker")?, row, &unsafe { or_defaults(orders)?.read() }?)?)
    })
}

/// Says which class of vehicle a car is. At first that is its key modulo their number.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_bots_set_class(
    bots: Option<&mut Bots>,
    tracker: Option<&Tracker>,
    row: usize,
    number: usize,
) -> TrackspaceResult {
    guard(|| Ok(required(bots, "bots")?.set_class(required(tracker, "tracker")?, row, number)?))
}

/// Makes a bot forget its place across the road and its route, as after a respawn.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_bots_reset(bots: Option<&mut Bots>, row: usize) -> TrackspaceResult {
    guard(|| Ok(required(bots, "bots")?.reset(row)?))
}

/// Puts an obstacle on the road. Its number is the lowest that is free.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_bots_add_obstacle(
    bots: Option<&mut Bots>,
    obstacle: Option<&TrackspaceObstacle>,
    number: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        required(number, "number")?
            .write(required(bots, "bots")?.add_obstacle(required(obstacle, "obstacle")?.read()?)?);
        Ok(())
    })
}

/// Puts another obstacle in the place of one.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_bots_move_obstacle(
    bots: Option<&mut Bots>,
    number: usize,
    obstacle: Option<&TrackspaceObstacle>,
) -> TrackspaceResult {
    guard(|| Ok(required(bots, "bots")?.move_obstacle(number, required(obstacle, "obstacle")?.read()?)?))
}

/// The others keep their numbers.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_bots_remove_obstacle(
    bots: Option<&mut Bots>,
    number: usize,
) -> TrackspaceResult {
    guard(|| Ok(required(bots, "bots")?.remove_obstacle(number)?))
}

/// All that the bots have decided and learnt, which any process, language and later release can restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_bots_to_bytes(
    bots: Option<&Bots>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let saved = required(bots, "bots")?.to_bytes();
        // SAFETY: the caller has that much room.
        unsafe { list(saved.iter().copied(), saved.len(), (bytes, capacity, count), "bytes") }
    })
}

/// Takes such a state, in bots that were made with the same track and options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_bots_restore_bytes(
    bots: Option<&mut Bots>,
    bytes: *const u8,
    count: usize,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller passes that many bytes.
        Ok(required(bots, "bots")?.restore_bytes(unsafe { input(bytes, count, "bytes") }?)?)
    })
}
