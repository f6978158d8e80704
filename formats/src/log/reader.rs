//! Reads a log's rows, applies the options, and passes the rows through the cleaner.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use trackspace_core::Track;

use super::gpx;
use super::layout::Layout;
use super::table::TableRows;
use crate::error::{FormatError, Result, check_positive};
use crate::recording::{Cars, Cleaner, Repair, Sample, Surroundings};
use crate::table::ColumnChoice;
use crate::text;

/// A last row that is cut short is forgiven only after this many whole ones.
const FEWEST_WHOLE_ROWS: u64 = 10;

/// Opens a [`LogReader`] for a log that needs more said about it than its header says.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_formats::LogOptions;
/// # let track = Generator::new(TrackKind::Oval).build()?;
/// let options = LogOptions::new().column("time=tick:ms".parse()?).scale(0.1);
/// let mut log = options.read("log", "tick,x,y\n1500,40,20\n".as_bytes(), &track)?;
/// let sample = log.next().unwrap()?;
/// assert_eq!((sample.time, sample.position), (Some(1.5), [4.0, 2.0, 0.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LogOptions {
    columns: Vec<ColumnChoice>,
    scale: Option<f64>,
    rate: Option<f64>,
    strict: bool,
    raw: bool,
}

impl LogOptions {
    /// No option set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says which column has a role. Call it once for each role that the header does not make plain.
    pub fn column(mut self, choice: ColumnChoice) -> Self {
        self.columns.push(choice);
        self
    }

    /// Multiplies the log's x, y and z.
    pub fn scale(self, factor: f64) -> Self {
        Self { scale: Some(factor), ..self }
    }

    /// Gives times to a log that has none: each car has this many rows a second, from time 0.
    pub fn rate(self, hertz: f64) -> Self {
        Self { rate: Some(hertz), ..self }
    }

    /// Whether to refuse a log that needs one of the [repairs](LogReader::repairs).
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Whether to take every time and position as it stands, with no repairs.
    pub fn raw(self, raw: bool) -> Self {
        Self { raw, ..self }
    }

    /// As [`LogReader::open`].
    pub fn open(&self, path: impl AsRef<Path>, track: &Track) -> Result<LogReader<'static>> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|error| text::cannot_read(error).in_file(&name))?;
        self.read(&name, file, track)
    }

    /// As [`LogReader::new`].
    pub fn read<'a>(&self, name: &str, source: impl Read + 'a, track: &Track) -> Result<LogReader<'a>> {
        self.start(name, source, track).map_err(|error| error.in_file(name))
    }

    fn start<'a>(&self, name: &str, source: impl Read + 'a, track: &Track) -> Result<LogReader<'a>> {
        check_positive("log's scale", self.scale)?;
        check_positive("rate", self.rate)?;
        let (mut cars, mut notes) = (Cars::default(), Vec::new());
        let (start, source) = text::peek(source, 256)?;
        let (rows, layout) = if text::decode(&start)?.trim_start_matches("ï»¿").trim_start().starts_with('<')
        {
            let bytes = text::read_all(source, 0)?;
            let (samples, layout) = gpx::read(&text::decode(&bytes)?, track, &mut cars, &mut notes)?;
            if !self.columns.is_empty() {
                notes.push("a GPX file has no columns, so those that were named are not used".into());
            }
            (Rows::Loaded(samples.into_iter()), layout)
        } else {
            let rows = Box::new(TableRows::open(source, &self.columns, track, &mut notes)?);
            let layout = rows.layout();
            (Rows::Table(rows), layout)
        };
        if layout.on_earth && self.scale.is_some() {
            notes.push("it has latitudes and longitudes, so the scale given is not used".into());
        }
        if layout.has_times && self.rate.is_some() {
            notes.push("it has times of its own, so the rate given is not used".into());
        }
        Ok(LogReader {
            name: name.to_owned(),
            rows,
            layout,
            cars,
            notes,
            scale: self.scale.filter(|_| !layout.on_earth),
            rate: self.rate.filter(|_| !layout.has_times).map(|hertz| (hertz, Vec::new())),
            cleaner: Cleaner::new(Surroundings::new(track, layout.on_earth, layout.has_height)),
            strict: self.strict,
            raw: self.raw,
            whole_rows: 0,
            failure: None,
            has_failed: false,
        })
    }
}

enum Rows<'a> {
    Table(Box<TableRows<'a>>),
    Loaded(std::vec::IntoIter<Sample>),
}

/// Reads a position log as an iterator of [`Sample`]s. A table takes constant memory, apart from a little for
/// each car. Latitudes and longitudes land in the track's world.
///
/// The faults of real loggers are mended on the way, and listed in [`Self::repairs`]. Exact logs, as from a
/// simulation, pass through unchanged. [`LogOptions`] has the options.
pub struct LogReader<'a> {
    name: String,
    rows: Rows<'a>,
    layout: Layout,
    cars: Cars,
    notes: Vec<String>,
    scale: Option<f64>,
    /// The rows a second, and each car's rows so far.
    rate: Option<(f64, Vec<u64>)>,
    cleaner: Cleaner,
    strict: bool,
    raw: bool,
    whole_rows: u64,
    /// Is given after the rows that the cleaner still has.
    failure: Option<FormatError>,
    has_failed: bool,
}

impl<'a> LogReader<'a> {
    /// Opens a log of positions on a track.
    ///
    /// # Errors
    /// If the file cannot be read, or has no positions that fit the track.
    pub fn open(path: impl AsRef<Path>, track: &Track) -> Result<Self> {
        LogOptions::new().open(path, track)
    }

    /// Reads a log from any source. The name is for messages.
    ///
    /// # Errors
    /// As [`Self::open`].
    pub fn new(name: &str, source: impl Read + 'a, track: &Track) -> Result<Self> {
        LogOptions::new().read(name, source, track)
    }

    /// Whether the rows are the histories of cars. With neither times nor cars they are independent points.
    pub fn has_history(&self) -> bool {
        self.layout.has_times || self.layout.has_cars || self.rate.is_some()
    }

    /// Whether the positions have heights. If not, the cars are on the road's surface.
    /// Elevations do not count on a track that has none.
    pub fn has_height(&self) -> bool {
        self.layout.has_height
    }

    /// The text that names a car; empty if the log names none.
    pub fn car_name(&self, car: usize) -> &str {
        self.cars.name(car)
    }

    /// What had to be assumed to read the log.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What has been mended so far, with one message for each kind of fault. Ask after the last row.
    pub fn repairs(&self) -> Vec<String> {
        self.cleaner.repairs().messages()
    }

    fn next_row(&mut self) -> Result<Option<Sample>> {
        let table = match &mut self.rows {
            Rows::Loaded(samples) => return Ok(samples.next()),
            Rows::Table(table) => table,
        };
        table.next(&mut self.cars).or_else(|error| {
            let is_forgiven = self.whole_rows >= FEWEST_WHOLE_ROWS && !self.raw;
            self.cleaner
                .note(Repair::CutShort, is_forgiven.then(|| table.line_cut_short()).flatten().ok_or(error)?);
            Ok(None)
        })
    }

    /// The next row that has all that the log's rows should have, with the options applied.
    fn next_whole_row(&mut self) -> Result<Option<Sample>> {
        let mut first_untimed = None;
        while let Some(mut sample) = self.next_row()? {
            if self.layout.has_times && sample.time.is_none() {
                let error = first_untimed.get_or_insert_with(|| {
                    let in_table = if let Rows::Table(table) = &self.rows { table.no_time() } else { None };
                    in_table.unwrap_or_else(|| FormatError::at(sample.line, "this point has no valid <time>"))
                });
                if self.raw {
                    return Err(error.clone());
                }
                self.cleaner.note(Repair::NoTime, sample.line);
                continue;
            }
            if let Some(factor) = self.scale {
                sample.position = sample.position.map(|component| component * factor);
            }
            if let Some((hertz, counts)) = &mut self.rate {
                counts.resize(counts.len().max(sample.car + 1), 0);
                sample.time = Some(counts[sample.car] as f64 / *hertz);
                counts[sample.car] += 1;
            }
            self.whole_rows += 1;
            return Ok(Some(sample));
        }
        first_untimed.filter(|_| self.whole_rows == 0).map_or(Ok(None), Err)
    }

    fn next_clean_row(&mut self) -> Result<Option<Sample>> {
        loop {
            let sample = self.cleaner.pop();
            let refusal = self.strict.then(|| self.cleaner.repairs().refusal()).flatten();
            match refusal {
                Some(refusal) if sample.is_none_or(|sample| Some(sample.line) >= refusal.line()) => {
                    return Err(refusal);
                }
                _ if sample.is_some() => return Ok(sample),
                _ if self.cleaner.has_ended() => return self.failure.take().map_or(Ok(None), Err),
                _ => {}
            }
            match self.next_whole_row() {
                Ok(Some(sample)) => self.cleaner.push(sample),
                end => {
                    self.failure = end.err();
                    self.cleaner.end();
                }
            }
        }
    }
}

impl Iterator for LogReader<'_> {
    type Item = Result<Sample>;

    /// Ends after the first error.
    fn next(&mut self) -> Option<Result<Sample>> {
        if self.has_failed {
            return None;
        }
        let sample = if self.raw { self.next_whole_row() } else { self.next_clean_row() };
        self.has_failed = sample.is_err();
        sample.map_err(|error| error.in_file(&self.name)).transpose()
    }
}
