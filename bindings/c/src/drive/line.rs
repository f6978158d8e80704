//! Racing lines.

use std::mem::MaybeUninit;

use trackspace::Track;
use trackspace::drive::{
    BrakingZone, HingeChain, LinePlanner, LinePoint, Method, RacingLine, Trouble, TroubleSpot, Vehicle,
};

use crate::support::memory::{choose, create, input, list, output, put, required, scratch, through};
use crate::support::options::{defaults, or_defaults, sized, unless_nan, with};
use crate::support::outcome::{Outcome, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// How a line is found.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceMethod {
    /// For a line, the least time. For a course, that where it takes about a second, and else the hinge chain.
    Default = 0,
    Hinge = 1,
    Curvature = 2,
    Time = 3,
}

pub fn method_of(code: u32) -> Outcome<Option<Method>> {
    choose(code, &[None, Some(Method::Hinge), Some(Method::Curvature), Some(Method::Time)], "method")
}

/// Begin with `trackspace_line_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceLineOptions<'a> {
    pub size: usize,
    /// NULL for the default car.
    pub vehicle: Option<&'a Vehicle>,
    /// What the line keeps from both edges; NaN for 1 m.
    pub margin: f64,
    /// The lap takes this branch.
    pub route: usize,
    /// A `TrackspaceMethod`.
    pub method: u32,
}

sized!(TrackspaceLineOptions<'_>);

impl Default for TrackspaceLineOptions<'_> {
    fn default() -> Self {
        Self { size: size_of::<Self>(), vehicle: None, margin: f64::NAN, route: 0, method: 0 }
    }
}

/// A line as a whole.
#[repr(C)]
pub struct TrackspaceLineInfo {
    pub length: f64,
    /// A flying lap of a circuit, or an open track from rest.
    pub lap_time: f64,
    /// From rest on the start line, and when that is crossed at speed.
    pub standing_time: f64,
    pub flying_time: f64,
    pub bending_energy: f64,
    /// The metres each way over which a given line was smoothed because it was noisy; else 0.
    pub smoothing: f64,
}

/// One point of a line.
#[repr(C)]
pub struct TrackspaceLinePoint {
    pub s: f64,
    pub position: [f64; 3],
    pub v: f64,
    pub offset: f64,
    pub curvature: f64,
    pub speed: f64,
    /// On the way to the next point.
    pub acceleration: f64,
    /// From the first point, along the line.
    pub time: f64,
    pub distance: f64,
    /// From the x axis, anticlockwise as seen from above.
    pub heading: f64,
    pub route: usize,
}

/// A stretch over which the vehicle brakes as hard as it can.
#[repr(C)]
pub struct TrackspaceBrakingZone {
    pub from_s: f64,
    pub to_s: f64,
    pub from_speed: f64,
    pub to_speed: f64,
}

/// Why a stretch is difficult.
#[repr(C)]
pub enum TrackspaceTrouble {
    Other = 0,
    HardBraking = 1,
    /// A crest limits the speed.
    LiftOff = 2,
    TooSlowForLoop = 3,
    TooSlowForJump = 4,
    TooNarrow = 5,
    TooTight = 6,
    TooSteep = 7,
}

/// A difficult stretch.
#[repr(C)]
pub struct TrackspaceTroubleSpot {
    pub trouble: TrackspaceTrouble,
    pub from_s: f64,
    pub to_s: f64,
    /// The lowest speed there, and the speed that a loop or a jump needs, or NaN.
    pub speed: f64,
    pub needed_speed: f64,
}

impl From<LinePoint> for TrackspaceLinePoint {
    fn from(
        LinePoint {
            s,
            position,
            v,
            offset,
            curvature,
            speed,
            acceleration,
            time,
            distance,
            heading,
            route,
            ..
        }: LinePoint,
    ) -> Self {
        Self { s, position, v, offset, curvature, speed, acceleration, time, distance, heading, route }
    }
}

impl From<&TroubleSpot> for TrackspaceTroubleSpot {
    fn from(&TroubleSpot { trouble, from_s, to_s, speed, needed_speed, .. }: &TroubleSpot) -> Self {
        let trouble = match trouble {
            Trouble::HardBraking => TrackspaceTrouble::HardBraking,
            Trouble::LiftOff => TrackspaceTrouble::LiftOff,
            Trouble::TooSlowForLoop => TrackspaceTrouble::TooSlowForLoop,
            Trouble::TooSlowForJump => TrackspaceTrouble::TooSlowForJump,
            Trouble::TooNarrow => TrackspaceTrouble::TooNarrow,
            Trouble::TooTight => TrackspaceTrouble::TooTight,
            Trouble::TooSteep => TrackspaceTrouble::TooSteep,
            _ => TrackspaceTrouble::Other,
        };
        Self { trouble, from_s, to_s, speed, needed_speed: needed_speed.unwrap_or(f64::NAN) }
    }
}

fn planner(track: Option<&Track>, options: Option<&TrackspaceLineOptions>) -> Outcome<LinePlanner> {
    let options = or_defaults(options)?;
    let planner = with(
        LinePlanner::new(required(track, "track")?).route(options.route),
        options.vehicle.cloned(),
        LinePlanner::vehicle,
    );
    Ok(with(planner, unless_nan(options.margin), LinePlanner::margin))
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_line_options(
    options: Option<&mut MaybeUninit<TrackspaceLineOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// Finds a racing line and its speeds. Here and below, the options may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_line_plan(
    track: Option<&Track>,
    options: Option<&TrackspaceLineOptions>,
    line: Option<&mut MaybeUninit<Option<Box<RacingLine>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(line, "line", || {
            Ok(planner(track, options)?.plan(method_of(or_defaults(options)?.method)?.unwrap_or_default())?)
        })
    })
}

/// The speeds along a line of your own, in driving order, or for NULL along the centreline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_line_profile(
    track: Option<&Track>,
    positions: Option<&TrackspaceVectors>,
    options: Option<&TrackspaceLineOptions>,
    line: Option<&mut MaybeUninit<Option<Box<RacingLine>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(line, "line", || {
            // SAFETY: the caller describes its memory truly.
            let (planner, positions) =
                (planner(track, options)?, unsafe { vectors::read_optional(positions, "positions") }?);
            Ok(positions.map_or_else(|| planner.centreline(), |positions| planner.profile(positions))?)
        })
    })
}

/// Frees a line.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_line_free(line: Option<Box<RacingLine>>) {
    drop(line);
}

/// Describes a line.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_line_info(
    line: Option<&RacingLine>,
    info: Option<&mut MaybeUninit<TrackspaceLineInfo>>,
) -> TrackspaceResult {
    guard(|| {
        let line = required(line, "line")?;
        let (length, lap_time, bending_energy) = (line.length(), line.lap_time(), line.bending_energy());
        let (standing_time, flying_time, smoothing) =
            (line.standing_time(), line.flying_time(), line.smoothing().unwrap_or(0.0));
        put(
            info,
            "info",
            TrackspaceLineInfo { length, lap_time, standing_time, flying_time, bending_energy, smoothing },
        )
    })
}

/// Its points, in driving order from the start line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_line_points(
    line: Option<&RacingLine>,
    points: *mut TrackspaceLinePoint,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let all = required(line, "line")?.points();
        // SAFETY: the caller has that much room.
        unsafe { list(all.iter().map(|&point| point.into()), all.len(), (points, capacity, count), "points") }
    })
}

/// The line at some metres ahead of each `s`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_line_targets(
    line: Option<&RacingLine>,
    s: *const f64,
    count: usize,
    ahead: f64,
    points: *mut TrackspaceLinePoint,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let line = required(line, "line")?;
        // SAFETY: the caller describes its memory truly.
        let (s, slots) = unsafe { (input(s, count, "s")?, output(points, capacity, count, "points")?) };
        through(scratch!(LinePoint), slots, |found| {
            line.targets(s, ahead, found);
            Ok(())
        })
    })
}

/// Where a car that drives the line is, some seconds after its first point: a ghost.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_line_at_time(
    line: Option<&RacingLine>,
    seconds: f64,
    point: Option<&mut MaybeUninit<TrackspaceLinePoint>>,
) -> TrackspaceResult {
    guard(|| put(point, "point", required(line, "line")?.at_time(seconds).into()))
}

/// Where the vehicle brakes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_line_braking_zones(
    line: Option<&RacingLine>,
    zones: *mut TrackspaceBrakingZone,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let all = required(line, "line")?.braking_zones();
        let convert = |&BrakingZone { from_s, to_s, from_speed, to_speed, .. }: &BrakingZone| {
            TrackspaceBrakingZone { from_s, to_s, from_speed, to_speed }
        };
        // SAFETY: the caller has that much room.
        unsafe { list(all.iter().map(convert), all.len(), (zones, capacity, count), "zones") }
    })
}

/// Where the line is difficult, in order of `s`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_line_trouble_spots(
    line: Option<&RacingLine>,
    spots: *mut TrackspaceTroubleSpot,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let all = required(line, "line")?.trouble_spots();
        // SAFETY: the caller has that much room.
        unsafe { list(all.iter().map(Into::into), all.len(), (spots, capacity, count), "spots") }
    })
}

/// A chain that lies on the centreline.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_hinge_chain_new(
    track: Option<&Track>,
    options: Option<&TrackspaceLineOptions>,
    chain: Option<&mut MaybeUninit<Option<Box<HingeChain>>>>,
) -> TrackspaceResult {
    guard(|| create(chain, "chain", || Ok(planner(track, options)?.hinge_chain()?)))
}

/// Frees a chain.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_hinge_chain_free(chain: Option<Box<HingeChain>>) {
    drop(chain);
}

/// Lets the springs act for a moment. `moving` is false once the chain is at rest.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_hinge_chain_step(
    chain: Option<&mut HingeChain>,
    moving: Option<&mut MaybeUninit<bool>>,
) -> TrackspaceResult {
    guard(|| {
        required(moving, "moving")?.write(required(chain, "chain")?.step());
        Ok(())
    })
}

/// Where the hinges are now, with three numbers for each. `capacity` and `count` are of hinges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_hinge_chain_positions(
    chain: Option<&HingeChain>,
    positions: *mut f64,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let chain = required(chain, "chain")?;
        // SAFETY: the caller has that much room.
        unsafe {
            list(chain.positions(), chain.positions().len(), (positions.cast(), capacity, count), "positions")
        }
    })
}
