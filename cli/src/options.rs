//! The options that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use trackspace::formats::{ColumnChoice, TrackReader};
use trackspace::{Axes, Branch, Engine, Simd, Track};
use trackspace_formats::internal::{reversed_later, sharing_columns};

use crate::failure::{Failure, Outcome};
use crate::input::{is_standard, name_of};
use crate::output::tell;

/// Warnings that are printed by a command whose job is not to list them.
const WARNINGS_SHOWN: usize = 5;

pub fn positive(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value > 0.0)
        .ok_or_else(|| "expected a positive number".into())
}

pub fn finite(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| "expected a finite number".into())
}

/// How to read a track, and how to change it after that, in the order of the fields.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Track options")]
pub struct TrackOptions {
    /// Two edge files in place of TRACK; the first gives the start and the direction
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    edges: Vec<PathBuf>,
    /// The track has two ends [default: guessed]
    #[arg(long, conflicts_with = "closed")]
    open: bool,
    /// The track is a circuit [default: guessed]
    #[arg(long)]
    closed: bool,
    /// The full width of the road along a bare line
    #[arg(long, value_name = "M", value_parser = positive)]
    width: Option<f64>,
    /// Multiply the track file's coordinates and widths
    #[arg(long, value_name = "F", value_parser = positive)]
    pub scale: Option<f64>,
    /// z-up, y-up, z-up-left or y-up-left, for the track, the positions and the output [default: the format's own, else z-up]
    #[arg(long)]
    pub axes: Option<Axes>,
    /// Take the road from the object, material or line of this name [default: the one most like a road]
    #[arg(long, value_name = "NAME")]
    object: Option<String>,
    /// A place on the road of a ROS map, where the start line will be [default: 0 0]
    #[arg(long, num_args = 2, value_names = ["X", "Y"], value_parser = finite, allow_negative_numbers = true, action = clap::ArgAction::Set)]
    map_start: Vec<f64>,
    /// The file is a recording of a whole outing: find the circuit that it laps [default width: 12]
    #[arg(long, conflicts_with_all = ["edges", "open"])]
    from_laps: bool,
    /// Read this column of a log or recording as time, car, x, y, z, lat, lon or reset (repeatable)
    #[arg(long, value_name = "ROLE=HEADING[:UNIT]")]
    pub column: Vec<ColumnChoice>,
    /// The columns are named for a log, and are the track's only if that is a recording too.
    #[arg(skip)]
    has_log: bool,
    /// Refuse a track or a log that needs a repair
    #[arg(long)]
    pub strict: bool,
    /// Sweep the road along a spline through the file's points, to this tolerance
    #[arg(long, value_name = "M", value_parser = positive)]
    spline: Option<f64>,
    /// Add the road in another track file as a branch, such as a pit lane (repeatable)
    #[arg(long, value_name = "FILE")]
    branch: Vec<PathBuf>,
    /// Mark a range of s on the main road as a jump (repeatable)
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], value_parser = finite)]
    gap: Vec<f64>,
    /// Remove noise, by fitting each gate to those within this distance
    #[arg(long, value_name = "M", value_parser = positive)]
    smooth: Option<f64>,
    /// Space the gates evenly, this far apart
    #[arg(long, value_name = "M", value_parser = positive)]
    resample: Option<f64>,
    /// Move a circuit's start line to this s
    #[arg(long, value_name = "S", value_parser = finite, allow_negative_numbers = true)]
    start: Option<f64>,
    /// Drive the track the other way
    #[arg(long)]
    reverse: bool,
}

/// A track, with its name for messages and what the reader assumed.
pub struct Loaded {
    pub track: Track,
    pub name: String,
    pub notes: Vec<String>,
}

impl Loaded {
    /// Tells what was guessed, assumed and repaired.
    pub fn tell(&self) {
        let Self { track, name, notes } = self;
        if track.closure_was_guessed() {
            let (guess, other) = if track.is_closed() { ("closed", "--open") } else { ("open", "--closed") };
            tell("note", format_args!("{name}: guessed to be {guess}; {other} overrides that"));
        }
        notes.iter().for_each(|note| tell("note", format_args!("{name}: {note}")));
        track
            .warnings()
            .iter()
            .take(WARNINGS_SHOWN)
            .for_each(|warning| tell("warning", format_args!("{name}: {warning}")));
        if let Some(more @ 1..) = track.warnings().len().checked_sub(WARNINGS_SHOWN) {
            tell("warning", format_args!("{name}: {more} more; `trackspace info` lists them all"));
        }
    }
}

impl TrackOptions {
    /// Whether a track is named, here or as the argument.
    pub fn names_a_track(&self, path: Option<&Path>) -> bool {
        path.is_some() || !self.edges.is_empty()
    }

    /// For a command that may read a log too.
    pub fn beside_log(&self, has_log: bool) -> Self {
        Self { has_log, ..self.clone() }
    }

    /// For a log that is its own track, at the scale of that log.
    pub fn for_own_log(&self, scale: Option<f64>) -> Self {
        Self { from_laps: true, scale, ..self.clone() }
    }

    /// The files that these options name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.edges.iter().chain(&self.branch)
    }

    /// Refuses the options that say how to read a file, where there is none.
    pub fn check_without_file(&self) -> Outcome {
        let is_sized = self.branch.is_empty() && (self.width.is_some() || self.scale.is_some());
        let picks_a_road =
            self.object.is_some() || !self.map_start.is_empty() || self.from_laps || !self.column.is_empty();
        if self.open || self.closed || self.spline.is_some() || is_sized || picks_a_road {
            return Err(Failure::Usage(
                "--open, --closed, --width, --scale, --spline, --object, --map-start, --from-laps and --column \
                 need a track file"
                    .into(),
            ));
        }
        Ok(())
    }

    /// Splits `TRACK FILE`, where `--edges` may stand for the first.
    pub fn split<'a>(
        &self,
        first: Option<&'a Path>,
        second: Option<&'a Path>,
        what: &str,
    ) -> Outcome<(Option<&'a Path>, &'a Path)> {
        let (track, file) =
            if self.edges.is_empty() || second.is_some() { (first, second) } else { (None, first) };
        let file =
            file.ok_or_else(|| Failure::Usage(format!("expected TRACK {what}, or --edges A B {what}")))?;
        if is_standard(file) && track.is_some_and(is_standard) {
            return Err(Failure::Usage(format!("TRACK and {what} cannot both be standard input")));
        }
        Ok((track, file))
    }

    /// Reads the track, and tells what was guessed, assumed and repaired.
    pub fn load(&self, path: Option<&Path>) -> Outcome<Loaded> {
        self.load_quietly(path).inspect(Loaded::tell)
    }

    pub fn load_quietly(&self, path: Option<&Path>) -> Outcome<Loaded> {
        self.load_by(|reader| {
            Ok(match (path, &self.edges[..]) {
                (Some(path), []) if is_standard(path) => {
                    (reader.read_stream(&name_of(path), std::io::stdin().lock())?, name_of(path))
                }
                (Some(path), []) => (reader.read(path)?, name_of(path)),
                (None, [first, second]) => {
                    (reader.read_edges(first, second)?, format!("{} and {}", name_of(first), name_of(second)))
                }
                _ => return Err(Failure::Usage("expected either TRACK or --edges A B".into())),
            })
        })
    }

    /// `read` gets a reader that has these options, and gives the track and its name.
    pub fn load_by(
        &self,
        read: impl FnOnce(&mut TrackReader) -> Outcome<(Track, String)>,
    ) -> Outcome<Loaded> {
        let mut reader = self.reader(self.axes, (self.open || self.closed).then_some(self.closed));
        if let Some(tolerance) = self.spline {
            reader = reader.spline(tolerance);
        }
        reader = self.object.iter().fold(reader, TrackReader::object);
        reader = self.map_start.first_chunk().copied().into_iter().fold(reader, TrackReader::map_start);
        reader = if self.reverse { reversed_later(reader) } else { reader };
        reader = self.column.iter().cloned().fold(reader.from_laps(self.from_laps), TrackReader::column);
        reader = if self.has_log { sharing_columns(reader) } else { reader };
        let (track, name) = read(&mut reader)?;
        let track = self.edit(track).map_err(|failure| match failure {
            Failure::Input(message) => Failure::Input(format!("{name}: {message}")),
            other => other,
        })?;
        Ok(Loaded { track, name, notes: reader.notes().to_vec() })
    }

    fn reader(&self, axes: Option<Axes>, closed: Option<bool>) -> TrackReader {
        let mut reader = TrackReader::new().strict(self.strict);
        reader = closed.into_iter().fold(reader, TrackReader::closed);
        reader = self.width.into_iter().fold(reader, TrackReader::width);
        reader = self.scale.into_iter().fold(reader, TrackReader::scale);
        axes.into_iter().fold(reader, TrackReader::axes)
    }

    pub fn edit(&self, mut track: Track) -> Outcome<Track> {
        for path in &self.branch {
            let mut reader = self.reader(Some(track.axes()), Some(false));
            track = track.with_branch(branch_of(&reader.read(path)?, &track))?;
        }
        for range in self.gap.chunks_exact(2) {
            track = track.with_gap(0, range[0], range[1])?;
        }
        track = self.smooth.into_iter().try_fold(track, |track, radius| track.smoothed(radius))?;
        track = self.resample.into_iter().try_fold(track, |track, spacing| track.resampled(spacing))?;
        track = self.start.into_iter().try_fold(track, |track, s| track.with_start_at(s))?;
        track = if self.reverse { track.reversed()? } else { track };
        match track.warnings().iter().find(|warning| self.strict && warning.kind.is_repair()) {
            Some(repair) => Err(Failure::Input(format!("--strict refuses this repair: {repair}"))),
            None => Ok(track),
        }
    }
}

/// Each file of latitudes and longitudes has its own origin, so such a road is moved into the track's world.
fn branch_of(road: &Track, track: &Track) -> Branch {
    let projection = |of: &Track| of.geo_origin().map(|origin| origin.projection(track.axes()));
    let projections = projection(road).zip(projection(track));
    let moved = |point: [f64; 3]| projections.map_or(point, |(from, to)| to.to_world(from.to_earth(point)));
    Branch::from_gates(road.gates(0).map(|mut gate| {
        (gate.left, gate.right, gate.centre) = (moved(gate.left), moved(gate.right), gate.centre.map(moved));
        gate
    }))
}

/// `None` stands for `auto`.
#[derive(Clone, Copy)]
struct Level(Option<Simd>);

fn level(name: &str) -> Result<Level, String> {
    if name == "auto" {
        Ok(Level(None))
    } else {
        name.parse().map(|level| Level(Some(level))).map_err(|error| format!("{error}, auto"))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Engine options")]
pub struct EngineOptions {
    /// Threads for large batches; results do not depend on it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// auto, avx512, avx2, sse2, neon or scalar; results do not depend on it
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = level)]
    simd: Level,
}

impl EngineOptions {
    /// `usual` decides the threads if the option does not.
    pub fn engine(&self, usual: Engine) -> Outcome<Engine> {
        let engine = self.simd.0.into_iter().try_fold(usual, Engine::with_simd)?;
        Ok(self.threads.map(usize::from).into_iter().try_fold(engine, Engine::with_threads)?)
    }
}
