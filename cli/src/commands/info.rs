use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use trackspace::{Junction, Stretch, Track};
use trackspace_spatial::internal::neighbouring_overlaps;

use crate::failure::Outcome;
use crate::options::{Loaded, TrackOptions};
use crate::output::print_json;

/// Describe and check a track
#[derive(Args)]
pub struct Info {
    /// The track file or folder
    track: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: TrackOptions,
}

impl Info {
    pub fn run(self) -> Outcome {
        if self.json {
            return Ok(print_json(&as_json(&self.options.load(self.track.as_deref())?))?);
        }
        let loaded = self.options.load_quietly(self.track.as_deref())?;
        let mut out = BufWriter::new(io::stdout().lock());
        for (label, text) in as_lines(&loaded) {
            writeln!(out, "{label:<10}{text}")?;
        }
        Ok(out.flush()?)
    }
}

/// The number, the length, the fork and the join of each branch.
fn branches(track: &Track) -> impl Iterator<Item = (usize, f64, Junction, Junction)> + '_ {
    let routes = track.routes().iter().enumerate();
    routes.filter_map(|(number, route)| Some((number, route.length(), route.fork()?, route.join()?)))
}

fn gaps(track: &Track) -> impl Iterator<Item = (usize, [f64; 2])> + '_ {
    (0..track.routes().len()).flat_map(|route| track.gaps(route).into_iter().map(move |gap| (route, gap)))
}

fn as_json(Loaded { track, notes, .. }: &Loaded) -> Value {
    let ranges = track.ranges();
    let range = |[min, max]: [f64; 2]| json!({ "min": min, "max": max });
    let stretch =
        |route: usize, from_s: f64, to_s: f64| json!({ "route": route, "from_s": from_s, "to_s": to_s });
    let junction = |Junction { route, s, .. }: Junction| json!({ "route": route, "s": s });
    let branches = branches(track).map(|(route, length, fork, join)| {
        json!({ "route": route, "length": length, "fork": junction(fork), "join": junction(join) })
    });
    let overlaps = neighbouring_overlaps(track).into_iter().map(|overlap| {
        let [upper, lower] =
            [overlap.upper, overlap.lower].map(|part| stretch(part.route, part.from_s, part.to_s));
        json!({ "upper": upper, "lower": lower, "clearance": overlap.clearance })
    });
    json!({
        "length": track.length(),
        "segments": track.segments(),
        "closed": track.is_closed(),
        "closed_guessed": track.closure_was_guessed(),
        "routes": track.routes().len(),
        "axes": track.axes().name(),
        "origin": track.geo_origin().map(|origin| json!({ "lat": origin.latitude(), "lon": origin.longitude() })),
        "width": range(ranges.width),
        "height": range(ranges.height),
        "radius": range(ranges.radius),
        "branches": branches.collect::<Vec<_>>(),
        "gaps": gaps(track).map(|(route, [from, to])| stretch(route, from, to)).collect::<Vec<_>>(),
        "overlaps": overlaps.collect::<Vec<_>>(),
        "warnings": track.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
        "notes": notes,
    })
}

fn on_route(route: usize) -> String {
    if route == 0 { String::new() } else { format!(" on branch {route}") }
}

fn as_lines(Loaded { track, name, notes }: &Loaded) -> Vec<(&'static str, String)> {
    let ranges = track.ranges();
    let range = |[least, most]: [f64; 2]| match (least.is_finite(), most.is_finite()) {
        (true, true) => format!("{least:.2} to {most:.2} m"),
        (true, false) => format!("{least:.2} m to straight"),
        (false, _) => "straight".into(),
    };
    let shape = if track.is_closed() { "closed" } else { "open" };
    let mut lines = vec![
        ("track", name.clone()),
        ("length", format!("{:.3} m", track.length())),
        ("shape", format!("{shape}{}", if track.closure_was_guessed() { " (guessed)" } else { "" })),
        ("segments", track.segments().to_string()),
        ("routes", track.routes().len().to_string()),
        ("axes", track.axes().to_string()),
        ("width", range(ranges.width)),
        ("height", range(ranges.height)),
        ("radius", range(ranges.radius)),
    ];
    lines.extend(
        track
            .geo_origin()
            .map(|origin| ("origin", format!("lat {:.8}, lon {:.8}", origin.latitude(), origin.longitude()))),
    );
    lines.extend(branches(track).map(|(number, length, fork, join)| {
        let (from, to) = (on_route(fork.route), on_route(join.route));
        ("branch", format!("{number}: {length:.1} m, from s = {:.1}{from} to s = {:.1}{to}", fork.s, join.s))
    }));
    lines.extend(
        gaps(track)
            .map(|(route, [from, to])| ("gap", format!("s = {from:.1} to {to:.1}{}", on_route(route)))),
    );
    let stretch =
        |part: Stretch| format!("s = {:.0} to {:.0}{}", part.from_s, part.to_s, on_route(part.route));
    lines.extend(neighbouring_overlaps(track).into_iter().map(|overlap| {
        let how = if overlap.clearance < 0.05 {
            "crosses".into()
        } else {
            format!("is {:.1} m above", overlap.clearance)
        };
        ("overlap", format!("{} {how} {}", stretch(overlap.upper), stretch(overlap.lower)))
    }));
    lines.extend(notes.iter().map(|note| ("note", note.clone())));
    lines.extend(track.warnings().iter().map(|warning| ("warning", warning.to_string())));
    lines
}
