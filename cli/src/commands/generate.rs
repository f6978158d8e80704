use std::path::PathBuf;

use clap::Args;
use trackspace::formats::{TrackFormat, TrackWriter};
use trackspace::{Axes, Generator, TrackKind};

use super::convert::write_track;
use crate::failure::Outcome;
use crate::options::positive;

/// Write a procedural circuit; the same kind, length and seed always give the same track
#[derive(Args)]
pub struct Generate {
    /// oval, figure8, coaster, endurance, or circuit for a flat one of random shape
    kind: TrackKind,
    /// The length of a lap [default: 2500, 1500, 5000, 100000 and 3000]
    #[arg(long, value_name = "M", value_parser = positive)]
    length: Option<f64>,
    /// The width of the road, with which its bends scale
    #[arg(long, value_name = "M", default_value_t = 12.0, value_parser = positive)]
    width: f64,
    /// Chooses one track of the kind
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// z-up, y-up, z-up-left or y-up-left [default: z-up, and y-up for .obj]
    #[arg(long)]
    axes: Option<Axes>,
    /// The file: gate CSV, unless it ends in .obj or .track; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let generator =
            Generator::new(self.kind).width(self.width).seed(self.seed).axes(self.axes.unwrap_or_default());
        let track = self.length.into_iter().fold(generator, Generator::length).build()?;
        let writer = TrackWriter::new(TrackFormat::of_path(&self.output).unwrap_or(TrackFormat::GateCsv));
        write_track(self.axes.into_iter().fold(writer, TrackWriter::axes), &track, &self.output)
    }
}
