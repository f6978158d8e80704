//! Charts against distance, and that of height.

use trackspace_core::Track;
use trackspace_core::internal::{RouteCells, TrackModel};

use super::style::{BRANCH_INK, FAINT_INK, INK, MARGIN, PAGE_WIDTH, ROAD};
use super::svg::{Pixel, Svg, distance_label, round_step, stroke};

const LEFT: f64 = MARGIN + 52.0;
const RIGHT: f64 = PAGE_WIDTH - MARGIN;
/// A quantity that varies by less gets a low chart.
const LEVEL: f64 = 0.05;

/// Where a chart lies on the page.
pub struct Chart {
    length: f64,
    top: f64,
    pub bottom: f64,
    /// Between the grid lines; and the lowest and the highest of them, in such steps.
    step: f64,
    lines: [f64; 2],
}

impl Chart {
    /// Writes the heading at `top`, and lays the chart out below it.
    pub fn new(svg: &mut Svg, heading: &str, length: f64, [least, most]: [f64; 2], top: f64) -> Self {
        svg.text([MARGIN, top], 13.0, heading, r#"font-weight="bold""#);
        let (height, finest, margin) =
            if most - least < LEVEL { (60.0, 1.0, 0.5) } else { (150.0, 0.02, -1e-3) };
        let step = round_step(((most - least) / 4.0).max(finest));
        Self {
            length,
            top: top + 20.0,
            bottom: top + height,
            step,
            lines: [(least / step - margin).floor(), (most / step + margin).ceil()],
        }
    }

    pub fn pixel(&self, s: f64, value: f64) -> Pixel {
        let share = (value / self.step - self.lines[0]) / (self.lines[1] - self.lines[0]);
        [LEFT + (RIGHT - LEFT) * s / self.length, self.bottom - (self.bottom - self.top) * share]
    }

    pub fn draw_axes(&self, svg: &mut Svg, unit: &str) {
        let label = |anchor: &str| format!(r#"text-anchor="{anchor}" fill="{FAINT_INK}""#);
        for value in (0..=(self.lines[1] - self.lines[0]) as usize)
            .map(|line| (self.lines[0] + line as f64) * self.step)
        {
            let [_, y] = self.pixel(0.0, value);
            svg.line([[LEFT, y], [RIGHT, y]], &(stroke(FAINT_INK, 0.5) + r#" stroke-opacity="0.5""#));
            svg.text(
                [LEFT - 7.0, y],
                11.0,
                &format!("{} {unit}", (value * 1e6).round() / 1e6 + 0.0),
                &label("end"),
            );
        }
        let step = round_step(self.length / 14.0);
        for s in (0..).map(|mark| f64::from(mark) * step).take_while(|&s| s <= self.length) {
            let [x, _] = self.pixel(s, 0.0);
            svg.line([[x, self.bottom], [x, self.bottom + 4.0]], &stroke(FAINT_INK, 0.8));
            svg.text([x, self.bottom + 14.0], 11.0, &distance_label(s, step), &label("middle"));
        }
    }
}

/// Draws from `top` down, and gives the bottom.
pub fn draw(svg: &mut Svg, track: &Track, top: f64) -> f64 {
    let (model, heights) = (track.model(), track.ranges().height);
    let heading = if heights[1] - heights[0] < LEVEL { "Height profile: level" } else { "Height profile" };
    let chart = Chart::new(svg, heading, track.length(), heights, top);
    let point = |row: usize| chart.pixel(model.table.s[row], model.table.gate(row).centre().z);
    let main = || model.routes[0].gates().map(point);
    svg.area(
        main().chain([[RIGHT, chart.bottom], [LEFT, chart.bottom]]),
        &format!(r#"fill="{ROAD}" fill-opacity="0.6""#),
    );
    chart.draw_axes(svg, "m");
    for branch in &model.routes[1..] {
        let points: Vec<Pixel> = branch.gates().map(point).collect();
        let (this_lap, next_lap) = points.split_at(points.partition_point(|point| point[0] <= RIGHT));
        svg.line(this_lap.iter().copied(), &stroke(BRANCH_INK, 1.2));
        if !next_lap.is_empty() {
            svg.line(next_lap.iter().map(|&[x, y]| [x - (RIGHT - LEFT), y]), &stroke(BRANCH_INK, 1.2));
        }
    }
    svg.line(main(), &stroke(INK, 1.4));
    chart.bottom + 40.0
}
