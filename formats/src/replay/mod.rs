//! A race as one web page that needs no network.

mod film;
mod scenery;

use std::io::{self, Write};
use std::path::Path;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use trackspace_drive::Simulation;

use crate::error::Result;
use crate::write::write_whole;
use film::Film;

/// Films the first race of a [`Simulation`], for a page with a map, moving cars, standings and a layer that
/// shows what each bot has in mind. Cars and frames are thinned so that the page stays under 16 MB, and it says so.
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
    names: Vec<String>,
    film: Film,
}

impl Replay {
    /// Its first frame is the simulation as it is now.
    pub fn new(simulation: &Simulation) -> Self {
        Self { title: "trackspace race".into(), names: Vec::new(), film: Film::new(simulation) }
    }

    /// The heading of the page.
    #[must_use]
    pub fn title(self, title: &str) -> Self {
        Self { title: shortened(title), ..self }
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

    /// Writes the page, with the simulation as it is now for its last frame.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, simulation: &Simulation, mut out: impl Write) -> io::Result<()> {
        let (film, vehicle) = (self.film.finished(simulation), simulation.course().vehicle());
        let name = |&row: &usize| self.names.get(row).cloned().unwrap_or_else(|| row.to_string());
        let track = simulation.course().track();
        let data = json!({
            "title": self.title,
            "length": track.length(),
            "laps": if track.is_closed() { simulation.race().rules().laps } else { Some(1) },
            "size": [vehicle.length, vehicle.width],
            "allCars": film.all_cars,
            "names": film.rows.iter().map(name).collect::<Vec<_>>(),
            "finishes": film.rows.iter().map(|&row| simulation.race().timing(row)?.finish_time).collect::<Vec<_>>(),
            "times": film.frames.iter().map(|frame| frame.0 as f64 * simulation.tick()).collect::<Vec<_>>(),
            "thinned": film.is_thinned(),
            "interval": film.interval as f64 * simulation.tick(),
            "frames": STANDARD.encode(film.frames.iter().flat_map(|frame| &frame.1).copied().collect::<Vec<u8>>()),
            "scenery": scenery::describe(simulation, &film.map),
        });
        // Only in strings can the JSON have these, and no markup can begin without them.
        let data = data.to_string().replace('<', "\\u003c").replace('&', "\\u0026");
        let mut page = include_str!("page.html").split("/*PART*/");
        for part in [
            include_str!("page.css"),
            &data,
            include_str!("film.js"),
            include_str!("map.js"),
            include_str!("player.js"),
            "",
        ] {
            write!(out, "{}{part}", page.next().unwrap_or_default())?;
        }
        Ok(())
    }

    /// As [`Self::write`], to a file that is replaced whole or not at all.
    ///
    /// # Errors
    /// Names the file and the cause.
    pub fn save(&self, simulation: &Simulation, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path.as_ref(), |out| self.write(simulation, out))
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(200).collect()
}
