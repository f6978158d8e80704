//! A sweep as an SVG chart: the cost per car against the first quantity that varies.

use trackspace_core::internal::lerp;
use trackspace_formats::internal::{Pixel, Svg, stroke};

use super::report::{Case, Report};
use super::selection::{Dimension, distinct};
use super::summary::threads;
use crate::document::{figures, grouped, kilometres};
use trackspace_scenarios::internal::stopwatch::Checked;

/// Pixels: the page without its legend, and the corners of the plot on it.
const PAGE: Pixel = [720.0, 520.0];
const TOP_LEFT: Pixel = [90.0, 70.0];
const BOTTOM_RIGHT: Pixel = [700.0, 460.0];
const LEGEND_ROW: f64 = 20.0;
/// Okabe and Ito's colours, which colour-blind readers can tell apart, without the yellow.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const CENTRED: &str = r#"text-anchor="middle""#;

impl Dimension {
    fn title(self) -> &'static str {
        ["cars", "length of the track", "threads", "SIMD level"][self as usize]
    }

    /// The number, if it is one, and the label on the axis.
    fn value(self, case: &Case) -> Option<(Option<f64>, String)> {
        Some(match self {
            Self::Cars => (Some(case.cars as f64), grouped(case.cars as u64)),
            Self::Length => (case.length, format!("{} km", kilometres(case.length?))),
            Self::Threads => (Some(case.threads as f64), case.threads.to_string()),
            Self::Simd => (None, case.simd.clone()),
        })
    }

    fn in_legend(self, case: &Case) -> Option<String> {
        let label = self.value(case)?.1;
        Some(match self {
            Self::Cars => format!("{label} cars"),
            Self::Threads => threads(case.threads),
            Self::Length | Self::Simd => label,
        })
    }
}

/// One line: its name, and each point's place along the axis and ns per car.
type Line = (String, Vec<(f64, f64)>);

/// The first of the swept dimensions is the axis. Each scenario has a line for every value of the others.
pub fn draw(report: &Report, axis: Dimension, others: &[Dimension]) -> Checked<String> {
    let values =
        distinct(&report.scenarios.iter().filter_map(|row| axis.value(&row.case)).collect::<Vec<_>>());
    // Numbers lie on a log scale, and names evenly.
    let ticks: Vec<(f64, String)> = (values.into_iter().enumerate())
        .map(|(index, (number, label))| (number.map_or(index as f64, libm::log10), label))
        .collect();
    let mut lines: Vec<Line> = Vec::new();
    for row in &report.scenarios {
        let label = axis.value(&row.case).map(|value| value.1);
        let Some((x, _)) = ticks.iter().find(|tick| Some(&tick.1) == label.as_ref()) else { continue };
        let parts = others.iter().filter_map(|other| other.in_legend(&row.case));
        let name = [row.case.name.clone()].into_iter().chain(parts).collect::<Vec<_>>().join(", ");
        match lines.iter_mut().find(|line| line.0 == name) {
            Some(line) => line.1.push((*x, row.ns_per_car)),
            None => lines.push((name, vec![(*x, row.ns_per_car)])),
        }
    }
    if lines.is_empty() {
        return Err(format!("no scenario has a {}", axis.title()).into());
    }
    lines.iter_mut().for_each(|line| line.1.sort_by(|a, b| a.0.total_cmp(&b.0)));
    // The legend is in the order in which the lines end.
    lines.sort_by(|a, b| b.1[b.1.len() - 1].1.total_cmp(&a.1[a.1.len() - 1].1));

    let longest = lines.iter().map(|line| line.0.len()).max().unwrap_or(0) as f64;
    let legend_bottom = TOP_LEFT[1] + LEGEND_ROW * (lines.len() + 1) as f64;
    let mut svg = Svg::default();
    let title = format!("Cost per car by {}", axis.title());
    svg.text([20.0, 24.0], 18.0, &title, "");
    svg.text([20.0, 48.0], 12.0, &format!("trackspace {} on {}", report.trackspace, report.machine), "");
    draw_lines(&mut svg, axis, &ticks, &lines);
    for (index, (name, _)) in lines.iter().enumerate() {
        let (x, y) = (PAGE[0], TOP_LEFT[1] + LEGEND_ROW * (index as f64 + 0.5));
        svg.line([[x, y], [x + 28.0, y]], &stroke(colour(index), 2.0));
        mark(&mut svg, [x + 14.0, y], index);
        svg.text([x + 36.0, y], 13.0, name, "");
    }
    Ok(svg.into_page([PAGE[0] + 60.0 + 8.0 * longest, PAGE[1].max(legend_bottom)], &title))
}

fn draw_lines(svg: &mut Svg, axis: Dimension, ticks: &[(f64, String)], lines: &[Line]) {
    let range = |values: &mut dyn Iterator<Item = f64>| {
        values.fold([f64::MAX, f64::MIN], |[least, most], value| [least.min(value), most.max(value)])
    };
    let [least, most] = range(&mut ticks.iter().map(|tick| tick.0));
    let [low, high] = range(&mut lines.iter().flat_map(|line| &line.1).map(|point| libm::log10(point.1)));
    let margin = 0.05 * (most - least).max(0.1);
    // The cost axis is marked at 1, 2 and 5 times the powers of ten, and ends on a mark.
    let marks = (-12..36).map(|step: i32| {
        f64::from(step.div_euclid(3)) + libm::log10([1.0, 2.0, 5.0][step.rem_euclid(3) as usize])
    });
    let low = marks.clone().rfind(|&mark| mark < low).unwrap_or(low);
    let high = marks.clone().find(|&mark| mark > high).unwrap_or(high);
    let ([left, top], [right, bottom]) = (TOP_LEFT, BOTTOM_RIGHT);
    let x_of = |place: f64| lerp(left, right, (place - least + margin) / (most - least + 2.0 * margin));
    let y_of = |cost: f64| lerp(bottom, top, (cost - low) / (high - low));

    let grid = stroke("#dcdcdc", 1.0);
    for mark in marks.filter(|mark| (low..=high).contains(mark)) {
        let (y, label) = (y_of(mark), figures(libm::exp10(mark)));
        svg.line([[left, y], [right, y]], &grid);
        let label =
            if label.contains('.') { label.trim_end_matches('0').trim_end_matches('.') } else { &label };
        svg.text([left - 8.0, y], 12.0, label, r#"text-anchor="end""#);
    }
    for (place, label) in ticks {
        svg.line([[x_of(*place), bottom], [x_of(*place), top]], &grid);
        svg.text([x_of(*place), bottom + 14.0], 12.0, label, CENTRED);
    }
    svg.text([(left + right) / 2.0, bottom + 40.0], 12.0, axis.title(), CENTRED);
    let upright = format!(r#"{CENTRED} transform="rotate(-90)""#);
    svg.text([-(top + bottom) / 2.0, 24.0], 12.0, "ns per car in the median tick", &upright);
    for (index, (_, points)) in lines.iter().enumerate() {
        let pixels = points.iter().map(|&(place, ns)| [x_of(place), y_of(libm::log10(ns))]);
        svg.line(pixels.clone(), &stroke(colour(index), 2.0));
        pixels.for_each(|pixel| mark(svg, pixel, index));
    }
}

fn colour(line: usize) -> &'static str {
    COLOURS[line % COLOURS.len()]
}

/// Lines of one colour differ in their marks: a dot, a triangle, a square or a diamond.
fn mark(svg: &mut Svg, [x, y]: Pixel, line: usize) {
    let fill = format!(r#"fill="{}""#, colour(line));
    let corners: &[Pixel] = match line / COLOURS.len() % 4 {
        0 => return svg.circle([x, y], 4.0, &fill),
        1 => &[[0.0, -6.0], [5.0, 3.0], [-5.0, 3.0]],
        2 => &[[-4.0, -4.0], [4.0, -4.0], [4.0, 4.0], [-4.0, 4.0]],
        _ => &[[0.0, -6.0], [5.0, 0.0], [0.0, 6.0], [-5.0, 0.0]],
    };
    svg.area(corners.iter().map(|corner| [x + corner[0], y + corner[1]]), &fill);
}
