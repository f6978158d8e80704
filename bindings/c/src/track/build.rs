//! Making tracks.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use trackspace::formats::TrackReader;
use trackspace::{Axes, CentrePoint, Gate, Generator, Track, TrackBuilder};

use crate::support::memory::{choose, create, input, text};
use crate::support::options::with;
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};

/// Which axis points up, and the handedness: for a track, the positions on it and every result.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum TrackspaceAxes {
    /// The convention of the file's format, or else z up.
    Default = 0,
    /// Right-handed: surveys, robotics, Blender.
    ZUp = 1,
    /// Right-handed: OpenGL, Godot.
    YUp = 2,
    /// Left-handed: Unreal.
    ZUpLeft = 3,
    /// Left-handed: Unity.
    YUpLeft = 4,
}

/// Whether a track is a circuit.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum TrackspaceClosure {
    Guess = 0,
    Open = 1,
    Closed = 2,
}

/// How a track is read or built. Zero is the default of each field, and NULL of them all.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TrackspaceTrackOptions {
    /// A `TrackspaceAxes`.
    pub axes: u32,
    /// A `TrackspaceClosure`.
    pub closure: u32,
    /// The full width of the road along a file's bare line.
    pub width: f64,
    /// Multiplies a file's coordinates and widths.
    pub scale: f64,
    /// Sweeps the road along a spline through its points, to this tolerance.
    pub spline: f64,
    /// Refuses a track that needs a repair.
    pub strict: bool,
}

/// A point of a centreline.
#[repr(C)]
pub struct TrackspaceCentrePoint {
    pub position: [f64; 3],
    pub width_left: f64,
    pub width_right: f64,
    /// Roll; positive raises the left edge.
    pub banking: f64,
    /// Unless it is zero, the road's up vector, in place of the banking. Loops need it.
    pub up: [f64; 3],
}

/// A cross-section, as the driver sees it.
#[repr(C)]
pub struct TrackspaceGate {
    pub left: [f64; 3],
    pub right: [f64; 3],
    /// Zero makes it square to the gate and the road.
    pub up: [f64; 3],
}

impl From<&TrackspaceCentrePoint> for CentrePoint {
    fn from(given: &TrackspaceCentrePoint) -> Self {
        let point =
            Self::with_sides(given.position, given.width_left, given.width_right).with_banking(given.banking);
        with(point, (given.up != [0.0; 3]).then_some(given.up), Self::with_up)
    }
}

impl From<&TrackspaceGate> for Gate {
    fn from(given: &TrackspaceGate) -> Self {
        with(Self::new(given.left, given.right), (given.up != [0.0; 3]).then_some(given.up), Self::with_up)
    }
}

pub fn axes(code: u32) -> Outcome<Option<Axes>> {
    use TrackspaceAxes::{Default, YUp, YUpLeft, ZUp, ZUpLeft};
    Ok(match choose(code, &[Default, ZUp, YUp, ZUpLeft, YUpLeft], "axes")? {
        Default => None,
        ZUp => Some(Axes::ZUp),
        YUp => Some(Axes::YUp),
        ZUpLeft => Some(Axes::ZUpLeft),
        YUpLeft => Some(Axes::YUpLeft),
    })
}

fn closed(code: u32) -> Outcome<Option<bool>> {
    use TrackspaceClosure::{Closed, Guess, Open};
    Ok(match choose(code, &[Guess, Open, Closed], "closure")? {
        Guess => None,
        Open => Some(false),
        Closed => Some(true),
    })
}

fn given(number: f64) -> Option<f64> {
    (number != 0.0).then_some(number)
}

pub fn reader(options: Option<&TrackspaceTrackOptions>) -> Outcome<TrackReader> {
    let options = options.copied().unwrap_or_default();
    let reader = with(TrackReader::new().strict(options.strict), axes(options.axes)?, TrackReader::axes);
    let reader = with(reader, closed(options.closure)?, TrackReader::closed);
    let reader = with(reader, given(options.width), TrackReader::width);
    let reader = with(reader, given(options.scale), TrackReader::scale);
    Ok(with(reader, given(options.spline), TrackReader::spline))
}

pub fn build(builder: TrackBuilder, options: Option<&TrackspaceTrackOptions>) -> Outcome<Track> {
    let options = options.copied().unwrap_or_default();
    if given(options.width).or(given(options.scale)).is_some() {
        return Err(Failure::argument("width and scale are for files, and must be 0 here"));
    }
    let builder = builder.strict(options.strict).axes(axes(options.axes)?.unwrap_or_default());
    let builder = with(builder, closed(options.closure)?, TrackBuilder::closed);
    Ok(with(builder, given(options.spline), TrackBuilder::spline).build()?)
}

/// Reads a track file or folder of any format. The path is UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_load(
    path: *const c_char,
    options: Option<&TrackspaceTrackOptions>,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    // SAFETY: the caller passes a C string.
    guard(|| create(track, "track", || Ok(reader(options)?.read(unsafe { text(path, "path") }?)?)))
}

/// Reads the contents of a track file, such as a game's asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_from_bytes(
    bytes: *const u8,
    count: usize,
    options: Option<&TrackspaceTrackOptions>,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    // SAFETY: the caller passes that many bytes.
    let make = || Ok(reader(options)?.read_bytes("bytes", unsafe { input(bytes, count, "bytes") }?)?);
    guard(|| create(track, "track", make))
}

/// Builds a road along a centreline, in driving order from the start line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_from_centreline(
    points: *const TrackspaceCentrePoint,
    count: usize,
    options: Option<&TrackspaceTrackOptions>,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    // SAFETY: the caller passes that many points.
    let points = || unsafe { input(points, count, "points") };
    let make = || build(TrackBuilder::from_centreline(points()?.iter().map(Into::into)), options);
    guard(|| create(track, "track", make))
}

/// Builds a road through gates, in driving order from the start line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_from_gates(
    gates: *const TrackspaceGate,
    count: usize,
    options: Option<&TrackspaceTrackOptions>,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    // SAFETY: the caller passes that many gates.
    let gates = || unsafe { input(gates, count, "gates") };
    let make = || build(TrackBuilder::from_gates(gates()?.iter().map(Into::into)), options);
    guard(|| create(track, "track", make))
}

/// Generates an "oval", "figure8", "coaster", "endurance" or "circuit" track. A length of 0 is the kind's default, and
/// `axes` is a `TrackspaceAxes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_generate(
    kind: *const c_char,
    length: f64,
    seed: u64,
    axes: u32,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    // SAFETY: passed on from the caller.
    unsafe { trackspace_track_generate_with_width(kind, length, 0.0, seed, axes, track) }
}

/// The same with another width of road, unless that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_generate_with_width(
    kind: *const c_char,
    length: f64,
    width: f64,
    seed: u64,
    axes: u32,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(track, "track", || {
            // SAFETY: the caller passes a C string.
            let generator = Generator::new(unsafe { text(kind, "kind") }?.parse()?).seed(seed);
            let generator =
                with(generator.axes(self::axes(axes)?.unwrap_or_default()), given(length), Generator::length);
            Ok(with(generator, given(width), Generator::width).build()?)
        })
    })
}
