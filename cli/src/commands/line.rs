use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use trackspace::drive::{LinePlanner, LinePoint, Method, RacingLine};
use trackspace::{Engine, Track, Vectors};
use trackspace_formats::internal::write_whole;

use crate::failure::{Failure, Outcome};
use crate::input::{is_standard, name_of, progress_bar};
use crate::logs::{LogFormat, as_input, tell_repairs};
use crate::options::{EngineOptions, TrackOptions, finite};
use crate::output::{check_apart, clock, print_json, print_table, tell};
use crate::vehicle::VehicleOptions;

#[derive(Args)]
#[command(next_help_heading = "Line options")]
pub struct LineOptions {
    /// hinge, curvature or time [default: time]
    #[arg(long)]
    method: Option<Method>,
    /// Profile the line in this table of positions, rather than find one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "route"])]
    given: Option<PathBuf>,
    /// The distance to keep from both edges
    #[arg(long, value_name = "M", default_value_t = 1.0, value_parser = finite)]
    margin: f64,
    /// Take this branch
    #[arg(long, value_name = "N", default_value_t = 0)]
    route: usize,
    #[command(flatten)]
    vehicle: VehicleOptions,
    #[command(flatten)]
    pub format: LogFormat,
}

impl LineOptions {
    /// Whether a line was asked for by name.
    pub fn names_a_line(&self) -> bool {
        self.method.is_some() || self.given.is_some()
    }

    pub fn reads_a_log(&self) -> bool {
        self.given.is_some()
    }

    pub fn line(&self, track: &Track, options: &TrackOptions) -> Outcome<RacingLine> {
        let planner =
            LinePlanner::new(track).vehicle(self.vehicle.vehicle()?).margin(self.margin).route(self.route);
        let Some(path) = &self.given else {
            let bar = progress_bar(Some(100), "{wide_bar} finding the line, {percent}%");
            bar.tick();
            return Ok(planner.plan_with_progress(self.method.unwrap_or_default(), |share| {
                bar.set_position((100.0 * share) as u64)
            })?);
        };
        let mut log = self.format.open(path, track, options, false)?;
        let flat = !log.has_height();
        let mut positions = log
            .by_ref()
            .map(|sample| Ok(as_input(sample?.position, flat, track.axes())))
            .collect::<Outcome<Vec<[f64; 3]>>>()?;
        tell_repairs(path, &log);
        // In a recording, a row without a position is a dropout.
        positions
            .retain(|position| !(log.has_history() && position.iter().any(|component| component.is_nan())));
        let positions = Vectors::strided(positions.as_flattened(), if flat { 2 } else { 3 }, 3)?;
        let line = planner
            .profile(positions)
            .map_err(|error| Failure::Input(format!("{}: {error}", name_of(path))))?;
        if let Some(radius) = line.smoothing() {
            let repair = format!("{}: the line is noisy, which would make it far too slow", name_of(path));
            if options.strict {
                return Err(Failure::Input(format!("{repair}; --strict refuses to smooth it")));
            }
            tell("warning", format_args!("{repair}, so it is smoothed over {radius:.1} m each way"));
        }
        Ok(line)
    }
}

/// Find a racing line and its speeds; without -o or --json, its CSV goes to standard output
#[derive(Args)]
pub struct Line {
    /// The track file or folder
    track: Option<PathBuf>,
    /// Write the points as CSV, and print a summary
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    line: LineOptions,
    #[command(flatten)]
    options: TrackOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Line {
    pub fn run(self) -> Outcome {
        if self.json && self.output.as_deref().is_some_and(is_standard) {
            return Err(Failure::Usage("--json and -o - cannot share standard output".into()));
        }
        let inputs = self.track.iter().chain(&self.line.given).chain(self.line.vehicle.files());
        check_apart(&self.output, inputs.chain(self.options.files()))?;
        // The search runs on one thread and needs no SIMD, but a level that is missing is still an error.
        self.engine.engine(Engine::single_threaded())?;
        let track = self.options.beside_log(self.line.reads_a_log()).load(self.track.as_deref())?.track;
        let line = self.line.line(&track, &self.options)?;
        let file = self.output.as_deref().filter(|path| !is_standard(path));
        file.map(|path| write_whole(path, |out| write_points(&line, out))).transpose()?;
        let mut out = BufWriter::new(io::stdout());
        match (self.json, file) {
            (true, _) => print_json(&as_json(&line))?,
            (false, Some(_)) => write_summary(&line, &mut out)?,
            (false, None) => write_points(&line, &mut out)?,
        }
        Ok(out.flush()?)
    }
}

fn write_points(line: &RacingLine, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "s,x,y,z,v,offset,curvature,speed,time,acceleration,distance,route")?;
    for LinePoint {
        s,
        position: [x, y, z],
        v,
        offset,
        curvature,
        speed,
        time,
        acceleration,
        distance,
        route,
        ..
    } in line.points()
    {
        // Curvature is a second difference of the positions, so they keep more digits than elsewhere.
        write!(out, "{s:.6},{x:.9},{y:.9},{z:.9},{v:.8},{offset:.6},{curvature:.9},")?;
        writeln!(out, "{speed:.6},{time:.6},{acceleration:.6},{distance:.6},{route}")?;
    }
    Ok(())
}

fn as_json(line: &RacingLine) -> serde_json::Value {
    let zones = line.braking_zones().iter().map(|zone| {
        json!({ "from_s": zone.from_s, "to_s": zone.to_s, "from_speed": zone.from_speed, "to_speed": zone.to_speed })
    });
    let spots = line.trouble_spots().iter().map(|spot| {
        json!({ "reason": spot.trouble.name(), "from_s": spot.from_s, "to_s": spot.to_s, "speed": spot.speed, "needed_speed": spot.needed_speed })
    });
    json!({
        "lap_time": line.lap_time(),
        "length": line.length(),
        "flying_time": line.flying_time(),
        "standing_time": line.standing_time(),
        "bending_energy": line.bending_energy(),
        "braking_zones": zones.collect::<Vec<_>>(),
        "trouble_spots": spots.collect::<Vec<_>>(),
    })
}

fn write_summary(line: &RacingLine, out: &mut impl Write) -> io::Result<()> {
    let (flying, standing) = (clock(line.flying_time()), clock(line.standing_time()));
    writeln!(
        out,
        "{:.1} m in {flying} flying, {standing} from rest; {} braking zones",
        line.length(),
        line.braking_zones().len()
    )?;
    if line.trouble_spots().is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    let rows = line.trouble_spots().iter().map(|spot| {
        let needed = spot.needed_speed.map(|speed| format!("{speed:.1}")).unwrap_or_default();
        vec![
            format!("{:.0}", spot.from_s),
            format!("{:.0}", spot.to_s),
            spot.trouble.name().into(),
            format!("{:.1}", spot.speed),
            needed,
        ]
    });
    print_table(out, &[">from s", ">to s", "trouble", ">m/s", ">needs"], rows)
}
