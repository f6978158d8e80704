use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use trackspace::Track;
use trackspace::formats::{TrackFormat, TrackWriter};

use crate::failure::{Failure, Outcome};
use crate::input::is_standard;
use crate::options::TrackOptions;
use crate::output::tell;

/// Write a track, as repaired, in another format
#[derive(Args)]
pub struct Convert {
    /// The track file or folder
    track: Option<PathBuf>,
    /// A .csv (gates), .obj or .track (baked: keeps everything) file; - is CSV on standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write the outline, where the walls stand, instead of the road: its points as CSV, or its walls as OBJ
    #[arg(long)]
    outline: bool,
    #[command(flatten)]
    options: TrackOptions,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let format = if is_standard(&self.output) {
            Ok(TrackFormat::GateCsv)
        } else {
            TrackFormat::of_path(&self.output)
        };
        let format = format.map_err(|error| Failure::Usage(error.to_string()))?;
        let writer =
            if self.outline { TrackWriter::new(format).outline() } else { Ok(TrackWriter::new(format)) };
        let writer = writer.map_err(|error| Failure::Usage(error.to_string()))?;
        let track = self.options.load(self.track.as_deref())?.track;
        let writer = self.options.axes.into_iter().fold(writer, TrackWriter::axes);
        write_track(writer, &track, &self.output)?;
        let (name, losses) = (self.output.display(), writer.losses(&track));
        if !losses.is_empty() {
            tell(
                "warning",
                format_args!("{name} does not keep {}; a .track file does", losses.join(", or ")),
            );
        }
        if format == TrackFormat::GateCsv && !self.outline && track.axes() != Default::default() {
            tell("note", format_args!("read {name} with --axes {}", track.axes()));
        }
        Ok(())
    }
}

pub fn write_track(writer: TrackWriter, track: &Track, path: &Path) -> Outcome {
    if !is_standard(path) {
        return Ok(writer.save(track, path)?);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    writer.write(track, &mut out)?;
    Ok(out.flush()?)
}
