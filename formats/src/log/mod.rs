//! Position logs: CSV, streamed, or GPX.

mod columns;

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use trackspace_core::internal::TrackModel;
use trackspace_core::{Projection, Track};

use crate::error::{FormatError, Result};
use crate::read::gpx;
use crate::table::Table;
use crate::table::heading::has_position;
use crate::text;
use columns::LogColumns;

/// One row of a log.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Seconds; since 1970 for a date. `None` if the log has no times.
    pub time: Option<f64>,
    /// Cars are numbered from 0 in the order in which they first appear. See [`LogReader::car_name`].
    pub car: usize,
    /// In the track's world. NaN where the log has no value; 0 along the up axis if it has no heights.
    pub position: [f64; 3],
    /// The row is a respawn.
    pub reset: bool,
    /// The line of the file, from 1.
    pub line: u64,
}

enum Rows<'a> {
    Table(Box<(Table<'a>, LogColumns)>),
    Loaded(std::vec::IntoIter<Sample>),
}

/// The cars of a log by name.
#[derive(Default)]
struct Cars {
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    last: usize,
}

impl Cars {
    fn number(&mut self, name: &str) -> usize {
        // Logs mostly list their cars in the same order on every tick, which saves the hashing.
        let expected = if self.last + 1 < self.names.len() { self.last + 1 } else { 0 };
        self.last = if self.names.get(expected).is_some_and(|known| known == name) {
            expected
        } else if let Some(&number) = self.numbers.get(name) {
            number
        } else {
            self.numbers.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            self.names.len() - 1
        };
        self.last
    }
}

/// Reads a position log as an iterator of [`Sample`]s. A CSV log takes constant memory, apart from the
/// names of its cars. Latitudes and longitudes land in the track's world.
pub struct LogReader<'a> {
    name: String,
    rows: Rows<'a>,
    cars: Cars,
    has_history: bool,
    has_height: bool,
    notes: Vec<String>,
}

impl<'a> LogReader<'a> {
    /// Opens a log of positions on a track.
    ///
    /// # Errors
    /// If the file cannot be read, or has no positions that fit the track.
    pub fn open(path: impl AsRef<Path>, track: &Track) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|error| text::cannot_read(error).in_file(&name))?;
        Self::new(&name, file, track)
    }

    /// Reads a log from any source. The name is for messages.
    ///
    /// # Errors
    /// As [`Self::open`].
    pub fn new(name: &str, source: impl Read + 'a, track: &Track) -> Result<Self> {
        let mut log = Self {
            name: name.to_owned(),
            rows: Rows::Loaded(Vec::new().into_iter()),
            cars: Cars::default(),
            has_history: true,
            has_height: true,
            notes: Vec::new(),
        };
        let start = || {
            let (start, source) = text::peek(source, 64)?;
            if text::decode(&start)?.trim_start_matches("ï»¿").trim_start().starts_with('<') {
                log.load_gpx(&text::read_all(source, 0)?, track)
            } else {
                log.open_table(source, track)
            }
        };
        start().map_err(|error| error.in_file(name))?;
        Ok(log)
    }

    fn open_table(&mut self, source: impl Read + 'a, track: &Track) -> Result<()> {
        let mut table = Table::open(source, has_position, columns::WANTED)?;
        let columns = LogColumns::find(&mut table, track, &mut self.notes)?;
        (self.has_history, self.has_height) = (columns.has_history(), columns.has_height());
        self.rows = Rows::Table(Box::new((table, columns)));
        Ok(())
    }

    fn load_gpx(&mut self, bytes: &[u8], track: &Track) -> Result<()> {
        let projection = projection_of(track).ok_or_else(|| FormatError::new(NOT_ON_EARTH))?;
        let paths = gpx::paths(&text::decode(bytes)?)?;
        let points = || paths.iter().flat_map(|path| path.parts.iter().flatten());
        self.has_height = has_elevations(track) && points().all(|point| point.place[2].is_finite());
        let timed = points().any(|point| point.time.is_some());
        if let Some(point) = points().find(|point| timed && point.time.is_none()) {
            return Err(FormatError::at(point.line, "this point has no valid <time>, but others do"));
        }
        let mut samples = Vec::new();
        for (index, path) in paths.iter().enumerate() {
            let car = self.cars.number(&path.name.clone().unwrap_or_else(|| index.to_string()));
            samples.extend(path.parts.iter().flatten().map(|point| {
                let [latitude, longitude, elevation] = point.place;
                let position =
                    projection.to_world([latitude, longitude, if self.has_height { elevation } else { 0.0 }]);
                Sample { time: point.time, car, position, reset: false, line: point.line }
            }));
        }
        self.rows = Rows::Loaded(samples.into_iter());
        Ok(())
    }

    /// Whether the rows are the histories of cars. With neither times nor cars they are independent points.
    pub fn has_history(&self) -> bool {
        self.has_history
    }

    /// Whether the positions have heights. If not, the cars are on the road's surface.
    /// Elevations do not count on a track that has none.
    pub fn has_height(&self) -> bool {
        self.has_height
    }

    /// The text that names a car; empty if the log names none.
    pub fn car_name(&self, car: usize) -> &str {
        self.cars.names.get(car).map_or("", String::as_str)
    }

    /// What had to be assumed to read the log.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl Iterator for LogReader<'_> {
    type Item = Result<Sample>;

    /// Ends after the first error.
    fn next(&mut self) -> Option<Result<Sample>> {
        let (table, columns) = match &mut self.rows {
            Rows::Loaded(samples) => return samples.next().map(Ok),
            Rows::Table(open) => &mut **open,
        };
        let sample =
            table.next_row().and_then(|more| more.then(|| columns.read(table, &mut self.cars)).transpose());
        if sample.is_err() {
            self.rows = Rows::Loaded(Vec::new().into_iter());
        }
        sample.map_err(|error| error.in_file(&self.name)).transpose()
    }
}

const NOT_ON_EARTH: &str = "it has latitudes and longitudes, but the track's place on Earth is not known; \
                            use a track from GPX or GeoJSON, or a log with x and y";

fn projection_of(track: &Track) -> Option<Projection> {
    track.geo_origin().map(|origin| origin.projection(track.axes()))
}

fn has_elevations(track: &Track) -> bool {
    let table = &track.model().table;
    (0..table.gates()).any(|row| table.gate(row).centre().z.abs() > 1e-6)
}
