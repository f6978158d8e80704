//! A racing line on the map, coloured by speed, and its speed chart.

use trackspace_core::internal::AxesConversion;
use trackspace_drive::{RacingLine, Trouble};

use super::map::Map;
use super::profile::Chart;
use super::style::{INK, Key, START};
use super::svg::{Pixel, Svg, stroke};

/// From slow to fast, evenly brighter, so that the order survives grey print and colour blindness.
const COLOURS: [&str; 8] =
    ["#3b0f70", "#6a1c81", "#982d80", "#c73e73", "#ed5a5f", "#fb8761", "#fdb42f", "#e3c800"];
const BRAKING_POINT: &str = r##"fill="white" stroke="#1f2933" stroke-width="1.4""##;

fn speed_range(line: &RacingLine) -> [f64; 2] {
    line.points()
        .iter()
        .fold([f64::MAX, 0.0], |[least, most], point| [least.min(point.speed), most.max(point.speed)])
}

fn draw_coloured(svg: &mut Svg, line: &RacingLine, width: f64, pixel: impl Fn(usize) -> Pixel, closed: bool) {
    let ([least, most], points) = (speed_range(line), line.points());
    let colour = |index: usize| {
        (((points[index].speed - least) / (most - least) * COLOURS.len() as f64) as usize)
            .min(COLOURS.len() - 1)
    };
    let chords: Vec<usize> = (0..points.len() - usize::from(!closed)).collect();
    for run in chords.chunk_by(|&a, &b| colour(a) == colour(b)) {
        let pixels = (run[0]..=run[run.len() - 1] + 1).map(|index| pixel(index % points.len()));
        svg.line(pixels, &(stroke(COLOURS[colour(run[0])], width) + r#" stroke-linecap="round""#));
    }
}

/// Braking points are white dots, and trouble spots red rings.
fn draw_marks(svg: &mut Svg, line: &RacingLine, pixel: impl Fn(f64) -> Pixel) {
    line.braking_zones().iter().for_each(|zone| svg.circle(pixel(zone.from_s), 3.0, BRAKING_POINT));
    let ring = format!(r#"fill="none" {}"#, stroke(START, 1.5));
    let middle = |from: f64, to: f64| if from <= to { (from + to) / 2.0 } else { from };
    line.trouble_spots()
        .iter()
        .for_each(|spot| svg.circle(pixel(middle(spot.from_s, spot.to_s)), 8.0, &ring));
}

pub fn draw_on_map(svg: &mut Svg, map: &Map<'_>, line: &RacingLine) {
    let pixel = |position: [f64; 3]| map.pixel(map.track.axes().to_internal(position));
    draw_coloured(svg, line, 2.4, |index| pixel(line.points()[index].position), map.track.is_closed());
    draw_marks(svg, line, |s| pixel(line.at(s).position));
}

/// The `s` and the reason of each trouble spot.
pub fn notes(line: &RacingLine) -> Vec<(usize, f64, String)> {
    let note = |spot: &trackspace_drive::TroubleSpot| {
        let s = if spot.trouble == Trouble::HardBraking { spot.to_s } else { spot.from_s };
        (line.at(s).route, s, spot.trouble.name().replace('_', " "))
    };
    line.trouble_spots().iter().map(note).collect()
}

pub fn keys(line: &RacingLine) -> Vec<Key> {
    let [least, most] = speed_range(line);
    let dot = |colour: &str, width: f64| {
        stroke(colour, width) + r#" stroke-linecap="round" stroke-dasharray="0 40" stroke-dashoffset="-12""#
    };
    let keys = [
        (format!("line at {least:.0} m/s"), stroke(COLOURS[0], 2.4)),
        (format!("at {most:.0} m/s"), stroke(COLOURS[COLOURS.len() - 1], 2.4)),
        ("braking point (dot)".into(), dot(INK, 7.0)),
        ("trouble spot (ring)".into(), dot(START, 12.0)),
    ];
    keys.into_iter().map(|(label, style)| Key { label, style }).collect()
}

/// Draws from `top` down, and gives the bottom.
pub fn draw_chart(svg: &mut Svg, map: &Map<'_>, line: &RacingLine, top: f64) -> f64 {
    let heading = format!("Speed: {:.3} s over {:.0} m", line.lap_time(), line.length());
    let chart = Chart::new(svg, &heading, map.track.length(), [0.0, speed_range(line)[1]], top);
    chart.draw_axes(svg, "m/s");
    draw_coloured(
        svg,
        line,
        1.8,
        |index| chart.pixel(line.points()[index].s, line.points()[index].speed),
        false,
    );
    draw_marks(svg, line, |s| chart.pixel(s, line.at(s).speed));
    chart.bottom + 40.0
}
