use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use trackspace::formats::Plot;

use super::line::LineOptions;
use crate::failure::{Failure, Outcome};
use crate::input::is_standard;
use crate::logs::tell_repairs;
use crate::options::TrackOptions;

/// Draw a map of a track as SVG, optionally with a position log or a racing line
#[derive(Args)]
pub struct Draw {
    /// The track file or folder
    track: Option<PathBuf>,
    /// The .svg file; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// A position log to draw over the road
    #[arg(long, value_name = "POSITIONS")]
    log: Option<PathBuf>,
    /// The heading [default: the track's file name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Draw the racing line; --method and --given do so too
    #[arg(long)]
    line: bool,
    /// Draw the outline, where the walls stand
    #[arg(long)]
    outline: bool,
    #[command(flatten)]
    line_options: LineOptions,
    #[command(flatten)]
    options: TrackOptions,
}

impl Draw {
    pub fn run(self) -> Outcome {
        if self.output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
            return Err(Failure::Usage(format!("{}: a plot is an .svg file", self.output.display())));
        }
        let has_log = self.log.is_some() || self.line_options.reads_a_log();
        let track = self.options.beside_log(has_log).load(self.track.as_deref())?.track;
        let stem = self.track.as_deref().filter(|path| !is_standard(path)).and_then(|path| path.file_stem());
        let title = self.title.or(stem.map(|stem| stem.to_string_lossy().into_owned()));
        let mut plot = title.into_iter().fold(Plot::new(&track).outline(self.outline), Plot::title);
        if self.line || self.line_options.names_a_line() {
            plot = plot.racing_line(&self.line_options.line(&track, &self.options)?);
        }
        if let Some(path) = &self.log {
            let mut log = self.line_options.format.open(path, &track, &self.options, false)?;
            plot = plot.joined(log.has_history());
            while let Some(sample) = log.next().transpose()? {
                if sample.reset {
                    plot.add_position(sample.car, log.car_name(sample.car), [f64::NAN; 3]);
                }
                plot.add_position(sample.car, log.car_name(sample.car), sample.position);
            }
            tell_repairs(path, &log);
        }
        if is_standard(&self.output) {
            io::stdout().write_all(plot.to_svg().as_bytes())?
        } else {
            plot.save(&self.output)?
        }
        Ok(())
    }
}
