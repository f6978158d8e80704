//! A sweep as an SVG chart: the cost per car against the first quantity that varies.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::report::{Case, Report};
use super::selection::distinct;
use super::stopwatch::Checked;
use super::summary::threads;
use crate::document::{figures, grouped, kilometres};

/// Pixels.
const PLOT: [u32; 2] = [720, 520];
const LEGEND_ROW: i32 = 20;
/// Okabe and Ito's colours, which colour-blind readers can tell apart, without the yellow.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// A quantity that a sweep can go over.
#[derive(Clone, Copy, PartialEq)]
pub enum Dimension {
    Cars,
    Length,
    Threads,
    Simd,
}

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

    let longest = lines.iter().map(|line| line.0.len() as u32).max().unwrap_or(0);
    let size = (PLOT[0] + 60 + 8 * longest, PLOT[1].max(90 + LEGEND_ROW as u32 * lines.len() as u32));
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        page.draw_text(&format!("Cost per car by {}", axis.title()), &font(22), (20, 14))?;
        page.draw_text(
            &format!("trackspace {} on {}", report.trackspace, report.machine),
            &font(15),
            (20, 42),
        )?;
        let (plot, legend) = page.margin(70, 0, 0, 0).split_horizontally(PLOT[0]);
        draw_lines(&plot, axis, &ticks, &lines)?;
        for (index, (name, _)) in lines.iter().enumerate() {
            let y = LEGEND_ROW * index as i32 + LEGEND_ROW / 2;
            legend.draw(&PathElement::new([(0, y), (28, y)], colour(index).stroke_width(2)))?;
            mark(&legend, (14, y), index)?;
            legend.draw_text(name, &font(16).pos(Pos::new(HPos::Left, VPos::Center)), (36, y))?;
        }
        page.present()?;
    }
    Ok(svg)
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

fn draw_lines(area: &Area<'_>, axis: Dimension, ticks: &[(f64, String)], lines: &[Line]) -> Checked {
    let range = |values: &mut dyn Iterator<Item = f64>| {
        values.fold([f64::MAX, f64::MIN], |[least, most], value| [least.min(value), most.max(value)])
    };
    let [left, right] = range(&mut ticks.iter().map(|tick| tick.0));
    let [low, high] = range(&mut lines.iter().flat_map(|line| &line.1).map(|point| libm::log10(point.1)));
    let margin = 0.05 * (right - left).max(0.1);
    // The cost axis is marked at 1, 2 and 5 times the powers of ten, and ends on a mark.
    let marks = (-12..36).map(|step: i32| {
        f64::from(step.div_euclid(3)) + libm::log10([1.0, 2.0, 5.0][step.rem_euclid(3) as usize])
    });
    let bottom = marks.clone().rfind(|&mark| mark < low).unwrap_or(low);
    let top = marks.clone().find(|&mark| mark > high).unwrap_or(high);
    let chart = ChartBuilder::on(area)
        .margin_right(20)
        .x_label_area_size(60)
        .y_label_area_size(90)
        .build_cartesian_2d(left - margin..right + margin, bottom..top)?;
    let (base, grid) = (area.get_base_pixel(), RGBColor(220, 220, 220));
    let pixel = |x: f64, y: f64| {
        let (x, y) = chart.backend_coord(&(x, y));
        (x - base.0, y - base.1)
    };
    let (first, last) = (pixel(left - margin, bottom), pixel(right + margin, top));
    let anchored = |across: HPos, up: VPos| font(15).pos(Pos::new(across, up));
    for mark in marks.filter(|mark| (bottom..=top).contains(mark)) {
        let (y, label) = (pixel(left, mark).1, figures(libm::exp10(mark)));
        area.draw(&PathElement::new([(first.0, y), (last.0, y)], grid))?;
        let label =
            if label.contains('.') { label.trim_end_matches('0').trim_end_matches('.') } else { &label };
        area.draw_text(label, &anchored(HPos::Right, VPos::Center), (first.0 - 8, y))?;
    }
    for (place, label) in ticks {
        let x = pixel(*place, bottom).0;
        area.draw(&PathElement::new([(x, first.1), (x, last.1)], grid))?;
        area.draw_text(label, &anchored(HPos::Center, VPos::Top), (x, first.1 + 8))?;
    }
    let centred = anchored(HPos::Center, VPos::Center);
    area.draw_text(axis.title(), &centred, ((first.0 + last.0) / 2, first.1 + 40))?;
    let upright = centred.transform(FontTransform::Rotate270);
    area.draw_text("ns per car in the median tick", &upright, (24, (first.1 + last.1) / 2))?;
    for (index, (_, points)) in lines.iter().enumerate() {
        let points: Vec<(i32, i32)> = points.iter().map(|&(x, ns)| pixel(x, libm::log10(ns))).collect();
        area.draw(&PathElement::new(points.clone(), colour(index).stroke_width(2)))?;
        points.into_iter().try_for_each(|point| mark(area, point, index))?;
    }
    Ok(())
}

fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&BLACK)
}

fn colour(line: usize) -> RGBColor {
    COLOURS[line % COLOURS.len()]
}

/// Lines of one colour differ in their marks.
fn mark(area: &Area<'_>, (x, y): (i32, i32), line: usize) -> Checked {
    let style = colour(line).filled();
    match line / COLOURS.len() % 4 {
        0 => area.draw(&Circle::new((x, y), 4, style))?,
        1 => area.draw(&TriangleMarker::new((x, y), 6, style))?,
        2 => area.draw(&Rectangle::new([(x - 4, y - 4), (x + 4, y + 4)], style))?,
        _ => area.draw(&Cross::new((x, y), 4, colour(line).stroke_width(2)))?,
    }
    Ok(())
}
