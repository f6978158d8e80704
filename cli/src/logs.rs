//! The options of the commands that read a log, and what those tell of it.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use trackspace::formats::{LogOptions, LogReader, TrackReader};
use trackspace::race::LogWarning;
use trackspace::{Axes, Engine, HeightBand, Track, Tracker, TrackingRules};
use trackspace_formats::internal::read_whole;

use crate::failure::{Failure, Outcome};
use crate::input::{self, name_of};
use crate::options::{EngineOptions, TrackOptions, positive};
use crate::output::tell;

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

/// How to read a log. Its columns and `--strict` are among the track's options, since they hold for both.
#[derive(Args, Default)]
#[command(next_help_heading = "Log options")]
pub struct LogFormat {
    /// Multiply a log's x, y and z
    #[arg(long, value_name = "F", value_parser = positive)]
    log_scale: Option<f64>,
    /// The rows a second of a log that has no times
    #[arg(long, value_name = "HZ", value_parser = positive)]
    rate: Option<f64>,
    /// Take the log's times and positions as they stand, with no repairs
    #[arg(long)]
    raw: bool,
}

impl LogFormat {
    /// Opens a log, and tells what had to be assumed. See [`input::open`] for `prints_rows`.
    pub fn open(
        &self,
        path: &Path,
        track: &Track,
        shared: &TrackOptions,
        prints_rows: bool,
    ) -> Outcome<LogReader<'static>> {
        read(path, input::open(path, prints_rows)?, &self.options(shared), track)
    }

    fn options(&self, shared: &TrackOptions) -> LogOptions {
        let mut options = LogOptions::new().strict(shared.strict).raw(self.raw);
        options = self.log_scale.into_iter().fold(options, LogOptions::scale);
        options = self.rate.into_iter().fold(options, LogOptions::rate);
        shared.column.iter().cloned().fold(options, LogOptions::column)
    }
}

fn read(
    path: &Path,
    source: impl Read + 'static,
    options: &LogOptions,
    track: &Track,
) -> Outcome<LogReader<'static>> {
    let log = options.read(&name_of(path), source, track)?;
    log.notes().iter().for_each(|note| tell("note", format_args!("{}: {note}", name_of(path))));
    Ok(log)
}

/// What every command that follows the cars of a log takes.
#[derive(Args)]
pub struct LogInput {
    /// The track file or folder
    track: Option<PathBuf>,
    /// A table with x,y or lat,lon, and optionally z, time, car and reset; or a GPX or VBO file
    positions: Option<PathBuf>,
    #[command(flatten)]
    options: TrackOptions,
    #[command(flatten)]
    format: LogFormat,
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

impl LogInput {
    /// All that are read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.track.iter().chain(&self.positions).chain(self.options.files())
    }

    /// See [`input::open`] for `prints_rows`.
    pub fn open(&self, prints_rows: bool) -> Outcome<OpenLog<'_>> {
        let (track, path) =
            self.options.split(self.track.as_deref(), self.positions.as_deref(), "POSITIONS")?;
        let (engine, rules) = (self.engine.engine(Engine::new())?, self.tracking.rules()?);
        let track = self.options.beside_log(true).load(track)?.track;
        let tracker = Tracker::new(&track, 0).with_engine(engine).with_rules(rules)?;
        let log = self.format.open(path, &track, &self.options, prints_rows)?;
        Ok(OpenLog { path, flat: self.tracking.ignore_height || !log.has_height(), log, tracker })
    }

    /// As [`Self::open`], but a file that is given alone is both the log and, by its laps, the track.
    pub fn open_maybe_alone(&self) -> Outcome<OpenLog<'_>> {
        let is_alone = self.positions.is_none() && !self.options.names_a_track(None);
        let Some(path) = self.track.as_deref().filter(|path| is_alone && !path.is_dir()) else {
            return self.open(false);
        };
        let (engine, rules) = (self.engine.engine(Engine::new())?, self.tracking.rules()?);
        let (name, scale) = (name_of(path), self.format.log_scale.or(self.options.scale));
        let bytes = read_whole(&name, input::open(path, false)?)?;
        if TrackReader::new().read_bytes(&name, &bytes).is_ok() {
            return Err(Failure::Usage(format!(
                "{name} is a track; expected TRACK POSITIONS, or a LOG of laps"
            )));
        }
        let loaded = self
            .options
            .for_own_log(scale)
            .load_by(|reader| Ok((reader.read_bytes(&name, &bytes)?, name)))?;
        loaded.tell();
        let tracker = Tracker::new(&loaded.track, 0).with_engine(engine).with_rules(rules)?;
        let options = scale.into_iter().fold(self.format.options(&self.options), LogOptions::scale);
        // The road has the mean of the laps' heights, from which each lap's own differ only by their drift.
        Ok(OpenLog {
            path,
            log: read(path, Cursor::new(bytes), &options, &loaded.track)?,
            tracker,
            flat: true,
        })
    }

    /// Tells what was mended in a log and what is implausible about it, and gives the same for JSON.
    pub fn report(&self, path: &Path, log: &LogReader<'_>, warnings: &[LogWarning]) -> Outcome<Value> {
        if let Some(repair) = warnings.iter().find(|warning| self.options.strict && warning.kind.is_repair())
        {
            return Err(Failure::Input(format!("{}: --strict refuses this repair: {repair}", name_of(path))));
        }
        tell_repairs(path, log);
        warnings.iter().for_each(|warning| tell("warning", format_args!("{}: {warning}", name_of(path))));
        let repairs =
            log.repairs().into_iter().map(|message| json!({ "kind": "repair", "message": message }));
        let doubts =
            warnings.iter().map(|warning| json!({ "kind": warning.kind.name(), "message": warning.message }));
        Ok(repairs.chain(doubts).collect())
    }
}

/// After the last row.
pub fn tell_repairs(path: &Path, log: &LogReader<'_>) {
    log.repairs().iter().for_each(|repair| tell("warning", format_args!("{}: {repair}", name_of(path))));
}

pub fn needs_times(path: &Path, what: &str) -> Failure {
    Failure::Input(format!(
        "{}: {what} needs a column named time; name another with --column time=HEADING, or give the rows a \
         second with --rate",
        name_of(path)
    ))
}

pub fn runs_backwards(path: &Path, line: u64) -> Failure {
    Failure::Input(format!(
        "{}, line {line}: the time is before that of the car's last row; sort each car's rows by time, or name the \
         right columns with --column time=HEADING and --column car=HEADING",
        name_of(path)
    ))
}

/// A position with its two horizontal components first, if only those count.
pub fn as_input([x, y, z]: [f64; 3], flat: bool, axes: Axes) -> [f64; 3] {
    if flat && axes.is_y_up() { [x, z, y] } else { [x, y, z] }
}
