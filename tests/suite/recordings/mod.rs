//! Logs as real loggers write them. Unless stated, a car drives three laps of 50 s round the ring of 1,000 m.

mod checks;
mod cleaning;
mod dialects;
mod tracks;

use trackspace::formats::{FormatError, LogOptions, Sample};
use trackspace::race::{LogResult, LogTimer, LogWarningKind};
use trackspace::{Axes, GeoOrigin, Track, Tracker, Vectors};

use crate::shapes::*;
pub use tracks::outing;

/// Seconds and a position.
pub type Row = (f64, Point);

fn origin() -> GeoOrigin {
    GeoOrigin::new(47.0, 8.0).unwrap()
}

/// Latitude, longitude and elevation.
fn to_earth(point: Point) -> Point {
    origin().projection(Axes::ZUp).to_earth(point)
}

/// The ring, on Earth and 100 m up.
fn circuit() -> Track {
    let points = (0..500).map(|gate| raised(on_ring(2.0 * f64::from(gate), 0.0), 100.0));
    line(points, 10.0).closed(true).geo_origin(origin()).build().unwrap()
}

fn raised([x, y, z]: Point, metres: f64) -> Point {
    [x, y, z + metres]
}

/// The car crosses the line at 2, 52, 102 and 152 s.
fn driven(hertz: u32) -> Vec<Row> {
    let row = |time: f64| (time, raised(on_ring(20.0 * time - 40.0, 0.0), 100.0));
    (0..156 * hertz).map(|tick| row(f64::from(tick) / f64::from(hertz))).collect()
}

fn table(header: &str, rows: &[Row], write: impl Fn(f64, Point) -> String) -> String {
    rows.iter().fold(format!("{header}\n"), |text, &(time, point)| text + &write(time, point) + "\n")
}

fn in_metres(rows: &[Row]) -> String {
    table("time,x,y,z", rows, |time, [x, y, z]| format!("{time},{x},{y},{z}"))
}

/// `write` gets degrees.
fn on_earth(header: &str, rows: &[Row], write: impl Fn(f64, Point) -> String) -> String {
    table(header, rows, |time, point| write(time, to_earth(point)))
}

fn in_degrees(rows: &[Row]) -> String {
    on_earth("time,lat,lon,ele", rows, |time, [north, east, up]| format!("{time},{north:.9},{east:.9},{up}"))
}

/// The hours, minutes and seconds of a time of day, with a separator.
fn clock(seconds: f64, separator: &str) -> String {
    let (hours, minutes) = ((seconds / 3600.0) as u32 % 24, (seconds / 60.0) as u32 % 60);
    format!("{hours:02}{separator}{minutes:02}{separator}{:05.2}", seconds % 60.0)
}

pub fn vbo(rows: &[Row], start_line: &str) -> String {
    let header = format!(
        "File created on 01/01/2026 @ 09:58:00\n\n[header]\nsatellites\ntime\nlatitude\nlongitude\nheight\n\n\
         [laptiming]\n{start_line}\n\n[column names]\nsats time lat long height\n\n[data]"
    );
    on_earth(&header, rows, |time, [north, east, up]| {
        format!(
            "012 {} {:+015.8} {:+015.8} {up:+09.2}",
            clock(35_880.0 + time, ""),
            60.0 * north,
            -60.0 * east
        )
    })
}

fn options(columns: &[&str]) -> LogOptions {
    columns.iter().fold(LogOptions::new(), |options, choice| options.column(choice.parse().unwrap()))
}

struct Timed {
    result: LogResult,
    repairs: Vec<String>,
    names: Vec<String>,
}

fn time_on(track: &Track, file: &str, options: &LogOptions) -> Result<Timed, FormatError> {
    let mut log = options.read("log", file.as_bytes(), track)?;
    let mut timer = LogTimer::new(Tracker::new(track, 0), Default::default(), Default::default()).unwrap();
    let dimensions = if log.has_height() { 3 } else { 2 };
    for sample in log.by_ref() {
        let Sample { car, time, position, reset, .. } = sample?;
        timer.add(car, time.unwrap(), Vectors::strided(&position, dimensions, 3).unwrap(), reset).unwrap();
    }
    let result = timer.finish();
    let names = (0..result.standings.len()).map(|car| log.car_name(car).to_owned()).collect();
    Ok(Timed { result, repairs: log.repairs(), names })
}

#[track_caller]
fn timed(file: &str) -> Timed {
    time_on(&circuit(), file, &LogOptions::new()).unwrap()
}

fn samples(file: &str, options: &LogOptions) -> Result<Vec<Sample>, FormatError> {
    options.read("log", file.as_bytes(), &circuit())?.collect()
}

impl Timed {
    fn laps(&self, car: usize) -> Vec<f64> {
        self.result.race.laps(car).iter().map(|lap| lap.seconds).collect()
    }

    fn warnings(&self) -> Vec<LogWarningKind> {
        self.result.warnings.iter().map(|warning| warning.kind).collect()
    }

    #[track_caller]
    fn assert_laps(&self, expected: &[f64], tolerance: f64) {
        let laps = self.laps(0);
        let is_close = laps.iter().zip(expected).all(|(lap, expected)| (lap - expected).abs() <= tolerance);
        assert!(is_close && laps.len() == expected.len(), "{laps:?}: {:?}", self.result.warnings);
    }

    /// With no warning, and with one repair that has these words or with none.
    #[track_caller]
    fn assert_three_laps(&self, repair: Option<&str>) {
        self.assert_laps(&[50.0; 3], 2e-3);
        let is_told = self.repairs.iter().zip(repair).all(|(message, words)| message.contains(words));
        assert!(is_told && self.repairs.len() == repair.iter().len(), "{:?}", self.repairs);
        assert!(self.warnings().is_empty() && self.result.race.laps(0).iter().all(|lap| lap.clean));
    }
}
