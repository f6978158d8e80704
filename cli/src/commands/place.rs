use std::path::PathBuf;

use clap::Args;
use trackspace::{Coordinates, Engine, Placer};
use trackspace_formats::internal::{CoordinateReader, CoordinateRows};

use crate::failure::{Failure, Outcome};
use crate::input::{self, name_of};
use crate::options::{EngineOptions, TrackOptions};
use crate::output::Rows;

const BATCH: usize = 16_384;
/// A micrometre on the ground is about 1e-11 degrees.
const DEGREE_DECIMALS: u32 = 12;

/// Turn track coordinates into world positions: CSV x,y,z, and lat,lon for a track on Earth
#[derive(Args)]
#[command(
    override_usage = "trackspace place [OPTIONS] <TRACK> <COORDS>\n       trackspace place [OPTIONS] --edges <A> <B> <COORDS>"
)]
pub struct Place {
    /// The track file or folder
    track: Option<PathBuf>,
    /// A table with s and v or offset, and optionally height and route
    coords: Option<PathBuf>,
    #[command(flatten)]
    options: TrackOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Place {
    pub fn run(self) -> Outcome {
        let (track, path) = self.options.split(self.track.as_deref(), self.coords.as_deref(), "COORDS")?;
        let engine = self.engine.engine(Engine::new())?;
        let track = self.options.load(track)?.track;
        let placer = Placer::new(&track).with_engine(engine);
        let projection = track.geo_origin().map(|origin| origin.projection(track.axes()));
        let mut reader = CoordinateReader::new(&name_of(path), input::open(path, true)?, &track)?;
        let mut out = Rows::new(if projection.is_some() { "x,y,z,lat,lon" } else { "x,y,z" });
        let (mut rows, mut positions) = (CoordinateRows::default(), Vec::new());
        loop {
            let read = reader.read(&mut rows, BATCH);
            let at = Coordinates::new(&rows.s).height(&rows.height).route(&rows.route);
            placer.place(
                if reader.has_offsets() { at.offset(&rows.across) } else { at.v(&rows.across) },
                &mut positions,
            )?;
            for (&position, line) in positions.iter().zip(&rows.lines) {
                if !position.iter().all(|component| component.is_finite()) {
                    out.flush()?;
                    return Err(Failure::Input(format!(
                        "{}, line {line}: the coordinates are too large",
                        name_of(path)
                    )));
                }
                out.number(position[0], 6).number(position[1], 6).number(position[2], 6);
                if let Some([latitude, longitude, _]) =
                    projection.map(|projection| projection.to_earth(position))
                {
                    out.number(latitude, DEGREE_DECIMALS).number(longitude, DEGREE_DECIMALS);
                }
                out.end_row()?;
            }
            if read.is_err() || rows.s.is_empty() {
                out.flush()?;
                return Ok(read?);
            }
        }
    }
}
