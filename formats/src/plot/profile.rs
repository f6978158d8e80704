//! The chart of height against distance.

use trackspace_core::Track;

use super::svg::{Svg, distance_label, round_step, stroke};
use super::{BRANCH_INK, FAINT_INK, INK, MARGIN, PAGE_WIDTH, ROAD};

const LEFT: f64 = MARGIN + 52.0;
const RIGHT: f64 = PAGE_WIDTH - MARGIN;

/// Draws from `top` down, and gives the bottom of the page.
pub fn draw(svg: &mut Svg, track: &Track, top: f64) -> f64 {
    let (model, [lowest, highest]) = (track.model(), track.ranges().height);
    let is_flat = highest - lowest < 0.05;
    let heading = if is_flat { "Height profile: level" } else { "Height profile" };
    svg.text([MARGIN, top], 13.0, heading, r#"font-weight="bold""#);
    let (top, bottom) = (top + 20.0, top + if is_flat { 60.0 } else { 150.0 });
    let rise_step = round_step(((highest - lowest) / 4.0).max(if is_flat { 1.0 } else { 0.02 }));
    let margin = if is_flat { 0.5 } else { -1e-3 };
    let (floor, ceiling) = ((lowest / rise_step - margin).floor(), (highest / rise_step + margin).ceil());
    let x = |s: f64| LEFT + (RIGHT - LEFT) * s / track.length();
    let y = |height: f64| bottom - (bottom - top) * (height / rise_step - floor) / (ceiling - floor);
    let point = |row: usize| [x(model.table.s[row]), y(model.table.gate(row).centre().z)];

    let main = || model.routes[0].rows().map(point);
    svg.area(
        main().chain([[RIGHT, bottom], [LEFT, bottom]]),
        &format!(r#"fill="{ROAD}" fill-opacity="0.6""#),
    );
    for height in (0..=(ceiling - floor) as usize).map(|line| (floor + line as f64) * rise_step) {
        svg.line(
            [[LEFT, y(height)], [RIGHT, y(height)]],
            &(stroke(FAINT_INK, 0.5) + r#" stroke-opacity="0.5""#),
        );
        svg.text(
            [LEFT - 7.0, y(height)],
            11.0,
            &distance_label(height, 0.0),
            &format!(r#"text-anchor="end" fill="{FAINT_INK}""#),
        );
    }
    let step = round_step(track.length() / 14.0);
    for s in (0..).map(|mark| f64::from(mark) * step).take_while(|&s| s <= track.length()) {
        svg.line([[x(s), bottom], [x(s), bottom + 4.0]], &stroke(FAINT_INK, 0.8));
        svg.text(
            [x(s), bottom + 14.0],
            11.0,
            &distance_label(s, step),
            &format!(r#"text-anchor="middle" fill="{FAINT_INK}""#),
        );
    }
    for branch in &model.routes[1..] {
        let points: Vec<[f64; 2]> = branch.rows().map(point).collect();
        let (this_lap, next_lap) = points.split_at(points.partition_point(|point| point[0] <= RIGHT));
        svg.line(this_lap.iter().copied(), &stroke(BRANCH_INK, 1.2));
        if !next_lap.is_empty() {
            svg.line(next_lap.iter().map(|&[x, y]| [x - (RIGHT - LEFT), y]), &stroke(BRANCH_INK, 1.2));
        }
    }
    svg.line(main(), &stroke(INK, 1.4));
    bottom + 40.0
}
