//! SVG maps of tracks.

mod map;
mod marks;
mod profile;
#[cfg(feature = "drive")]
mod speeds;
mod style;
pub mod svg;

use std::path::Path;

use trackspace_core::Track;
use trackspace_core::internal::{AxesConversion, TrackModel};
use trackspace_spatial::internal::neighbouring_overlaps;
use trackspace_spatial::{Overlap, outline};
use ultraviolet::DVec3;

use crate::error::Result;
use crate::plot::style::{
    BRANCH, FAINT_INK, HEADER_HEIGHT, INK, Key, MARGIN, PAGE_WIDTH, REPAIR, ROAD, START, TRACES, WALL,
};
use crate::write::write_whole;
use map::Map;
use svg::{Svg, shortened, stroke};

/// Points kept of all traces together, and traces drawn.
const MOST_POINTS: usize = 200_000;
const MOST_TRACES: usize = 200;

/// One car's path, thinned as it grows. A point that is not finite breaks the line.
struct Trace {
    name: String,
    points: Vec<DVec3>,
    seen: usize,
}

/// A map of a track: edges, start line, direction, distance marks, branches, gaps, overpasses and repairs,
/// with a height profile below, and optionally the paths of cars.
#[must_use]
pub struct Plot {
    track: Track,
    title: String,
    traces: Vec<Trace>,
    /// Each trace keeps one point in this many.
    thinning: usize,
    kept: usize,
    joined: bool,
    shows_outline: bool,
    #[cfg(feature = "drive")]
    line: Option<trackspace_drive::RacingLine>,
}

impl Plot {
    /// A plot of the track alone.
    pub fn new(track: &Track) -> Self {
        Self {
            track: track.clone(),
            title: "Track".into(),
            traces: Vec::new(),
            thinning: 1,
            kept: 0,
            joined: true,
            shows_outline: false,
            #[cfg(feature = "drive")]
            line: None,
        }
    }

    /// The heading of the page.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Whether each car's positions are joined by a line, as by default, or drawn as dots.
    pub fn joined(self, joined: bool) -> Self {
        Self { joined, ..self }
    }

    /// Whether to draw the track's [`outline()`], where its walls stand. By default it is left out.
    pub fn outline(self, shows_outline: bool) -> Self {
        Self { shows_outline, ..self }
    }

    /// Draws a racing line, coloured by speed, with its braking points, its trouble spots and a speed chart.
    #[cfg(feature = "drive")]
    pub fn racing_line(self, line: &trackspace_drive::RacingLine) -> Self {
        Self { line: Some(line.clone()), ..self }
    }

    /// Adds the next position of a car, numbered from 0. The first 200 cars are drawn, and long paths are
    /// thinned, so memory stays bounded.
    pub fn add_position(&mut self, car: usize, name: &str, position: [f64; 3]) {
        if car >= MOST_TRACES {
            return;
        }
        while self.traces.len() <= car {
            self.traces.push(Trace { name: String::new(), points: Vec::new(), seen: 0 });
        }
        let trace = &mut self.traces[car];
        if trace.seen == 0 {
            trace.name = shortened(name, 20);
        }
        if trace.seen.is_multiple_of(self.thinning) {
            trace.points.push(self.track.axes().to_internal(position));
            self.kept += 1;
        }
        trace.seen += 1;
        if self.kept > MOST_POINTS {
            self.traces
                .iter_mut()
                .for_each(|trace| trace.points = trace.points.iter().copied().step_by(2).collect());
            (self.thinning, self.kept) = (2 * self.thinning, self.kept / 2);
        }
    }

    /// Writes the picture, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path.as_ref(), |out| out.write_all(self.to_svg().as_bytes()))
    }

    /// The picture as a stand-alone SVG document.
    pub fn to_svg(&self) -> String {
        let (map, overlaps) = (Map::new(&self.track, HEADER_HEIGHT), neighbouring_overlaps(&self.track));
        let mut body = Svg::default();
        body.text([MARGIN, 32.0], 22.0, &shortened(&self.title, 70), r#"font-weight="bold""#);
        body.text([MARGIN, 58.0], 13.0, &self.summary(), &format!(r#"fill="{FAINT_INK}""#));
        map.draw_road(&mut body, &overlaps);
        for wall in if self.shows_outline { outline(&self.track) } else { Vec::new() } {
            let pixels = wall.points.into_iter().map(|point| map.pixel(self.track.axes().to_internal(point)));
            body.line(pixels, &stroke(WALL, 1.6));
        }
        self.draw_traces(&mut body, &map);
        #[cfg_attr(not(feature = "drive"), allow(unused_mut))]
        let (mut keys, mut notes) = (self.keys(&map, &overlaps), Vec::new());
        #[cfg(feature = "drive")]
        if let Some(line) = &self.line {
            speeds::draw_on_map(&mut body, &map, line);
            keys.extend(speeds::keys(line));
            notes.extend(speeds::notes(line));
        }
        marks::draw(&mut body, &map, &overlaps, &notes);
        let top = draw_legend(&mut body, &keys, map.bottom + 16.0) + 20.0;
        #[cfg(feature = "drive")]
        let top = self.line.as_ref().map_or(top, |line| speeds::draw_chart(&mut body, &map, line, top));
        let height = profile::draw(&mut body, &self.track, top).ceil();
        body.into_page([PAGE_WIDTH, height], &self.title)
    }

    fn summary(&self) -> String {
        let (track, [narrowest, widest]) = (&self.track, self.track.ranges().width);
        let length = match track.length() {
            length if length >= 1000.0 => format!("{:.3} km", length / 1000.0),
            length => format!("{length:.1} m"),
        };
        let width = if widest - narrowest < 0.05 {
            format!("{widest:.1}")
        } else {
            format!("{narrowest:.1} to {widest:.1}")
        };
        let shape = if track.is_closed() { "circuit" } else { "open course" };
        let branches = match track.routes().len() - 1 {
            0 => String::new(),
            1 => " · 1 branch".into(),
            count => format!(" · {count} branches"),
        };
        format!("{length} {shape} · {width} m wide · {} segments{branches}", track.segments())
    }

    fn draw_traces(&self, svg: &mut Svg, map: &Map<'_>) {
        svg.raw(format_args!(
            r#"<clipPath id="map"><rect y="{HEADER_HEIGHT}" width="{PAGE_WIDTH}" height="{:.0}"/></clipPath><g clip-path="url(#map)" stroke-linecap="round">"#,
            map.bottom - HEADER_HEIGHT
        ));
        for (trace, colour) in self.traces.iter().zip(TRACES.iter().cycle()) {
            for run in
                trace.points.split(|point| !(point.x + point.y).is_finite()).filter(|run| !run.is_empty())
            {
                if self.joined && run.len() > 1 {
                    svg.line(run.iter().map(|&point| map.pixel(point)), &stroke(colour, 1.1));
                } else {
                    let fill = format!(r#"fill="{colour}""#);
                    run.iter()
                        .step_by(run.len().div_ceil(20_000))
                        .for_each(|&point| svg.circle(map.pixel(point), 1.3, &fill));
                }
            }
        }
        svg.raw("</g>");
    }

    fn keys(&self, map: &Map<'_>, overlaps: &[Overlap]) -> Vec<Key> {
        let track = &self.track;
        let repairs = track.warnings().iter().filter(|warning| warning.kind.is_repair()).count();
        let has_gaps = track.model().table.gap.contains(&true);
        let fixed = [
            (
                true,
                if map.widening > 1.0 {
                    format!("road, drawn {:.0}× wider", map.widening)
                } else {
                    "road".into()
                },
                stroke(ROAD, 9.0),
            ),
            (
                true,
                if track.is_closed() { "start line" } else { "start and finish" }.into(),
                stroke(START, 3.0),
            ),
            (track.routes().len() > 1, "branch".into(), stroke(BRANCH, 9.0)),
            (self.shows_outline, "wall".into(), stroke(WALL, 1.6)),
            (has_gaps, "gap".into(), stroke(INK, 1.0) + map::DASHED),
            (overlaps.iter().any(map::is_overpass), "overpass".into(), stroke(INK, 2.2)),
            (repairs > 0, format!("repaired ({repairs})"), stroke(REPAIR, 9.0)),
        ];
        let mut keys: Vec<Key> =
            fixed.into_iter().filter(|key| key.0).map(|(_, label, style)| Key { label, style }).collect();
        keys.extend(self.traces.iter().zip(TRACES).map(|(trace, colour)| Key {
            label: if trace.name.is_empty() { "log".into() } else { trace.name.clone() },
            style: stroke(colour, 2.0),
        }));
        if self.traces.len() > TRACES.len() {
            keys.push(Key { label: "and more cars".into(), style: stroke(FAINT_INK, 2.0) });
        }
        keys
    }
}

/// Gives the top of the space below it.
fn draw_legend(svg: &mut Svg, keys: &[Key], top: f64) -> f64 {
    let [mut x, mut y] = [MARGIN, top];
    for Key { label, style } in keys {
        let width = 52.0 + 6.8 * label.chars().count() as f64;
        if x + width > PAGE_WIDTH - MARGIN {
            [x, y] = [MARGIN, y + 22.0];
        }
        svg.line([[x, y], [x + 24.0, y]], style);
        svg.text([x + 31.0, y], 12.0, label, "");
        x += width;
    }
    y + 12.0
}
