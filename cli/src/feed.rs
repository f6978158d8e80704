//! Feeds a log through the tracker, a tick at a time, in constant memory.

use std::path::{Path, PathBuf};

use clap::Args;
use trackspace::formats::{LogReader, Sample};
use trackspace::{Axes, Car, Engine, Fix, HeightBand, Hint, Locator, Track, Tracker, TrackingRules, Vectors};

use crate::failure::{Failure, Outcome};
use crate::input::{self, name_of};
use crate::options::{EngineOptions, TrackOptions};
use crate::output::tell;

/// Independent points that are looked up together.
const BATCH: usize = 16_384;

fn not_negative(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|&value: &f64| value >= 0.0)
        .ok_or_else(|| "expected zero or more, or inf".into())
}

#[derive(Args)]
#[command(next_help_heading = "Tracking options")]
struct TrackingOptions {
    /// The heights between which a car is on the road [default: -1 5]
    #[arg(long, num_args = 2, value_names = ["LOW", "HIGH"], allow_negative_numbers = true, action = clap::ArgAction::Set)]
    height_band: Vec<f64>,
    /// Take the cars to be on the road's surface, whatever heights the log gives
    #[arg(long)]
    ignore_height: bool,
    /// Road widths that a car must travel along another stretch to be relocated
    #[arg(long, value_name = "N", default_value_t = TrackingRules::default().stray_widths, value_parser = not_negative)]
    stray_widths: f64,
    /// A step longer than this, plus the teleport speed times its duration, is a teleport
    #[arg(long, value_name = "M", default_value_t = TrackingRules::default().teleport_distance, value_parser = not_negative)]
    teleport_distance: f64,
    /// See --teleport-distance
    #[arg(long, value_name = "M/S", default_value_t = TrackingRules::default().teleport_speed, value_parser = not_negative)]
    teleport_speed: f64,
}

impl TrackingOptions {
    fn rules(&self) -> Outcome<TrackingRules> {
        let mut rules = TrackingRules::default();
        if let [low, high] = self.height_band[..] {
            rules.band = HeightBand::new(low, high).map_err(|error| Failure::Usage(error.to_string()))?;
        }
        (rules.stray_widths, rules.teleport_distance) = (self.stray_widths, self.teleport_distance);
        rules.teleport_speed = self.teleport_speed;
        Ok(rules)
    }
}

/// What every command that follows the cars of a log takes.
#[derive(Args)]
pub struct LogOptions {
    /// The track file or folder
    track: Option<PathBuf>,
    /// A table with x,y or lat,lon, and optionally z, time, car and reset; or a GPX file
    positions: Option<PathBuf>,
    #[command(flatten)]
    options: TrackOptions,
    #[command(flatten)]
    tracking: TrackingOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

/// An open log, with an empty tracker on its track.
pub struct OpenLog<'a> {
    pub path: &'a Path,
    pub log: LogReader<'static>,
    pub tracker: Tracker,
    /// Only the horizontal components count.
    pub flat: bool,
}

impl LogOptions {
    /// See [`input::open`] for `prints_rows`.
    pub fn open(&self, prints_rows: bool) -> Outcome<OpenLog<'_>> {
        let (track, path) =
            self.options.split(self.track.as_deref(), self.positions.as_deref(), "POSITIONS")?;
        let (engine, rules) = (self.engine.engine(Engine::new())?, self.tracking.rules()?);
        let track = self.options.load(track)?.track;
        let (tracker, log) = (
            Tracker::new(&track, 0).with_engine(engine).with_rules(rules)?,
            open_log(path, &track, prints_rows)?,
        );
        Ok(OpenLog { path, flat: self.tracking.ignore_height || !log.has_height(), log, tracker })
    }
}

/// Opens a log, and tells what had to be assumed. See [`input::open`] for `prints_rows`.
pub fn open_log(path: &Path, track: &Track, prints_rows: bool) -> Outcome<LogReader<'static>> {
    let log = LogReader::new(&name_of(path), input::open(path, prints_rows)?, track)?;
    log.notes().iter().for_each(|note| tell("note", format_args!("{}: {note}", name_of(path))));
    Ok(log)
}

pub fn runs_backwards(path: &Path, line: u64) -> Failure {
    Failure::Input(format!(
        "{}, line {line}: the time is before that of the car's last row; sort each car's rows by time",
        name_of(path)
    ))
}

/// A position with its two horizontal components first, if only those count.
pub fn as_input([x, y, z]: [f64; 3], flat: bool, axes: Axes) -> [f64; 3] {
    if flat && axes.is_y_up() { [x, z, y] } else { [x, y, z] }
}

/// What is known of a car between its rows.
#[derive(Clone, Copy, Default)]
struct Seen {
    time: Option<f64>,
    /// The batch that its last row is in, from 1.
    batch: u64,
}

pub struct Feed<'a> {
    log: LogReader<'a>,
    pub tracker: Tracker,
    locator: Locator,
    flat: bool,
    /// Whether the rows are cars' histories rather than independent points.
    pub has_history: bool,
    seen: Vec<Seen>,
    /// The rows that are resolved together: a tick ends where a car comes again.
    batch: Vec<Sample>,
    batches: u64,
    rows: Vec<usize>,
    positions: Vec<[f64; 3]>,
    seconds: Vec<f64>,
    pub first_backward_line: Option<u64>,
}

impl<'a> Feed<'a> {
    pub fn new(log: LogReader<'a>, tracker: Tracker, flat: bool) -> Self {
        Self {
            has_history: log.has_history(),
            flat,
            log,
            locator: Locator::new(tracker.track())
                .with_engine(tracker.engine().clone())
                .with_band(tracker.rules().band),
            tracker,
            seen: Vec::new(),
            batch: Vec::new(),
            batches: 1,
            rows: Vec::new(),
            positions: Vec::new(),
            seconds: Vec::new(),
            first_backward_line: None,
        }
    }

    /// Calls `visit` for each row in order. The rows before a bad one are visited before the error is returned.
    pub fn for_each(&mut self, mut visit: impl FnMut(&LogReader<'a>, &Sample, &Fix) -> Outcome) -> Outcome {
        loop {
            let sample = match self.log.next() {
                Some(Ok(sample)) => sample,
                end => {
                    return self
                        .resolve_batch(&mut visit)
                        .and(end.transpose().map(drop).map_err(Failure::from));
                }
            };
            while self.seen.len() <= sample.car {
                self.tracker.add(Car::new(self.seen.len() as u64))?;
                self.seen.push(Seen::default());
            }
            let is_full = if self.has_history {
                self.seen[sample.car].batch == self.batches
            } else {
                self.batch.len() == BATCH
            };
            if is_full {
                self.resolve_batch(&mut visit)?;
            }
            self.seen[sample.car].batch = self.batches;
            self.batch.push(sample);
        }
    }

    fn resolve_batch(&mut self, visit: &mut impl FnMut(&LogReader<'a>, &Sample, &Fix) -> Outcome) -> Outcome {
        let (count, has_history) = (self.batch.len(), self.has_history);
        self.rows.resize(count, 0);
        self.positions.resize(count, [0.0; 3]);
        self.seconds.resize(count, 0.0);
        // A tick that has every car goes in by row, which is the tracker's wide path.
        let by_row = has_history && count == self.seen.len();
        for (index, sample) in self.batch.iter().enumerate() {
            let slot = if by_row { sample.car } else { index };
            let last = std::mem::replace(&mut self.seen[sample.car].time, sample.time);
            let elapsed = sample.time.zip(last).map_or(0.0, |(now, last)| now - last);
            if elapsed < 0.0 {
                self.first_backward_line.get_or_insert(sample.line);
            }
            if sample.reset {
                self.tracker.reset(sample.car, Hint::none())?;
            }
            self.positions[slot] = as_input(sample.position, self.flat, self.tracker.track().axes());
            (self.rows[slot], self.seconds[slot]) = (sample.car, elapsed.clamp(0.0, f64::MAX));
        }
        let positions = Vectors::strided(self.positions.as_flattened(), if self.flat { 2 } else { 3 }, 3)?;
        let fixes = match has_history {
            true => self.tracker.update_rows(&self.rows, positions, &self.seconds)?,
            false => self.locator.locate(positions),
        };
        for (index, sample) in self.batch.iter().enumerate() {
            if let Some(fix) = fixes.get(if has_history { sample.car } else { index }) {
                visit(&self.log, sample, &fix)?;
            }
        }
        self.batch.clear();
        self.batches += 1;
        Ok(())
    }
}
