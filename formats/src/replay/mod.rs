//! A race as one web page that needs no network.

mod car;
mod field;
mod film;
mod log_replay;
mod page;
mod scenery;

use std::io::{self, Write};
use std::path::Path;

use trackspace_drive::Simulation;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_length;

use crate::error::Result;
use crate::write::write_whole;
use film::Film;
pub use log_replay::LogReplay;
use page::{Page, shortened};

/// The beams of a scan that are kept, at most.
const MOST_BEAMS: usize = 64;

/// Films the first race of a [`Simulation`], for a page with a map, a 3D view, standings, the density of the field
/// and a layer that shows what each bot has in mind. Cars and frames are thinned so that the page stays under 16 MB, and it says so.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_drive::{Course, Simulation, Vehicle};
/// # use trackspace_formats::Replay;
/// # let course = Course::new(&Generator::new(TrackKind::Oval).build()?, &Vehicle::default())?;
/// let mut simulation = Simulation::new(&course, 6, Default::default())?;
/// let mut replay = Replay::new(&simulation).title("Sunday");
/// for _ in 0..600 {
///     simulation.step();
///     replay.record(&simulation);
/// }
/// let mut page = Vec::new();
/// replay.write(&simulation, &mut page)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    title: String,
    note: String,
    names: Vec<String>,
    film: Film,
}

impl Replay {
    /// Its first frame is the simulation as it is now.
    pub fn new(simulation: &Simulation) -> Self {
        Self {
            title: "trackspace race".into(),
            note: String::new(),
            names: Vec::new(),
            film: Film::new(simulation),
        }
    }

    /// The heading of the page.
    #[must_use]
    pub fn title(self, title: &str) -> Self {
        Self { title: shortened(title), ..self }
    }

    /// A line under the heading, such as why the race was stopped.
    #[must_use]
    pub fn note(self, note: &str) -> Self {
        Self { note: shortened(note), ..self }
    }

    /// The cars' names, by row. A car without one is called by its number.
    #[must_use]
    pub fn names(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { names: names.into_iter().map(|name| shortened(name.as_ref())).collect(), ..self }
    }

    /// Call it after every tick of the same simulation; it keeps the frames that it needs.
    /// If the simulation has gone back in time, the later frames are dropped.
    pub fn record(&mut self, simulation: &Simulation) {
        self.film.record(simulation);
    }

    /// Adds a car's lidar scan of this tick, after [`record`](Self::record). The `angles` and the `mount` are the scanner's.
    /// At most 64 of the beams are kept.
    ///
    /// # Errors
    /// If there is not one range for each angle.
    pub fn record_scan(
        &mut self,
        simulation: &Simulation,
        row: usize,
        mount: [f64; 2],
        angles: &[f64],
        ranges: &[f32],
    ) -> std::result::Result<(), CallError> {
        check_length("ranges", angles.len(), ranges.len())?;
        let ends = angles.iter().zip(ranges).step_by(angles.len().div_ceil(MOST_BEAMS).max(1)).map(
            |(&angle, &range)| {
                let (sin, cos) = libm::sincos(angle);
                [mount[0] + cos * f64::from(range), mount[1] + sin * f64::from(range)]
            },
        );
        self.film.add_scan(
            simulation.ticks(),
            row,
            std::iter::once(mount).chain(ends).map(|point| point.map(|part| part as f32)),
        );
        Ok(())
    }

    /// Writes the page, with the simulation as it is now for its last frame.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, simulation: &Simulation, out: impl Write) -> io::Result<()> {
        let film = self.film.finished(simulation);
        let name = |row: usize| self.names.get(row).cloned().unwrap_or_else(|| row.to_string());
        let filmed = film.rows.iter().enumerate().filter_map(|(place, &row)| Some((place, row?, name(row?))));
        let mut page = Page {
            title: &self.title,
            note: &self.note,
            race: simulation.race(),
            start: 0.0,
            standings: &simulation.race().standings(0).collect::<Vec<_>>(),
            all_cars: film.all_cars,
            filmed: filmed.collect(),
            sizes: simulation
                .classes()
                .iter()
                .map(|class| [class.vehicle().length, class.vehicle().width])
                .collect(),
            frames: film.frames.iter().map(|frame| &frame.1).collect(),
            interval: (film.interval as f64 * simulation.tick(), film.has_dropped_frames()),
            field: &film.field,
            scenery: scenery::describe(simulation.course().track(), Some(simulation)),
        };
        page.filmed.sort_unstable_by_key(|car| car.1);
        page.write(out)
    }

    /// As [`Self::write`], to a file that is replaced whole or not at all.
    ///
    /// # Errors
    /// Names the file and the cause.
    pub fn save(&self, simulation: &Simulation, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path.as_ref(), |out| self.write(simulation, out))
    }
}
