//! The road as seen from above.

use trackspace_core::Track;
use trackspace_core::internal::{RouteCells, Section, Spot, TrackModel, lerp, plan};
use trackspace_spatial::Overlap;
use ultraviolet::DVec3;

use super::style::{BRANCH, BRANCH_INK, INK, PAGE_WIDTH, REPAIR, ROAD};
use super::svg::{Pixel, Svg, round_step, stroke};

pub const DASHED: &str = r#" stroke-dasharray="3 3""#;
/// Pixels around the road for its labels.
const PADDING: f64 = 70.0;
const TALLEST: f64 = 680.0;
/// A road narrower than this many pixels is drawn wider than it is.
const THINNEST: f64 = 2.0;
/// Metres of clearance from which a crossing is an overpass.
const HEADROOM: f64 = 1.0;

pub fn is_overpass(overlap: &Overlap) -> bool {
    overlap.clearance >= HEADROOM
}

/// Where the track lies on the page.
pub struct Map<'a> {
    pub track: &'a Track,
    pub pixels_per_metre: f64,
    /// How many times wider the road is drawn.
    pub widening: f64,
    pub top: f64,
    pub bottom: f64,
    middle: DVec3,
}

impl<'a> Map<'a> {
    pub fn new(track: &'a Track, top: f64) -> Self {
        let table = &track.model().table;
        let (low, high) = (table.left.iter().chain(&table.right))
            .fold((table.left[0], table.left[0]), |(low, high), &point| {
                (low.min_by_component(point), high.max_by_component(point))
            });
        let size = (high - low).max_by_component(DVec3::broadcast(1e-3));
        let pixels_per_metre = ((PAGE_WIDTH - 2.0 * PADDING) / size.x).min(TALLEST / size.y);
        let mean_width =
            (0..table.gates()).map(|row| table.gate(row).across().mag()).sum::<f64>() / table.gates() as f64;
        let widening = round_step((THINNEST / (mean_width * pixels_per_metre)).max(1.0));
        let bottom = top + size.y * pixels_per_metre + 2.0 * PADDING;
        Self { track, pixels_per_metre, widening, top, bottom, middle: (low + high) / 2.0 }
    }

    pub fn pixel(&self, point: DVec3) -> Pixel {
        let from_middle = (point - self.middle) * self.pixels_per_metre;
        [PAGE_WIDTH / 2.0 + from_middle.x, (self.top + self.bottom) / 2.0 - from_middle.y]
    }

    /// In pixels, as drawn.
    pub fn half_width(&self, section: &Section) -> f64 {
        plan(section.across()).mag() * self.pixels_per_metre * self.widening / 2.0
    }

    pub fn section(&self, route: usize, s: f64) -> Section {
        let Spot { cell, t } = self.track.model().spot(route, s);
        self.track.model().table.section(cell, t.clamp(0.0, 1.0))
    }

    /// The cross-sections over a range of `s`, which may span the start line, lengthened by some pixels.
    fn sections(&self, route: usize, [from, to]: [f64; 2], extra_pixels: f64) -> Vec<Section> {
        let extra = extra_pixels / self.pixels_per_metre;
        let to = if to < from { to + self.track.length() } else { to };
        let steps = ((to - from + 2.0 * extra) * self.pixels_per_metre).clamp(1.0, 5000.0) as usize;
        (0..=steps)
            .map(|step| self.section(route, lerp(from - extra, to + extra, step as f64 / steps as f64)))
            .collect()
    }

    pub fn draw_road(&self, svg: &mut Svg, overlaps: &[Overlap]) {
        let model = self.track.model();
        for warning in self.track.warnings().iter().filter(|warning| warning.kind.is_repair()) {
            let sections = self.sections(warning.route, [warning.from_s, warning.to_s], 0.5);
            let style = stroke(REPAIR, (2.0 * self.half_width(&sections[0]) + 7.0).round())
                + r#" stroke-linecap="round""#;
            svg.line(sections.iter().map(|section| self.pixel(section.middle())), &style);
        }
        for (number, route) in model.routes.iter().enumerate().rev() {
            let cells: Vec<usize> = route.cells().collect();
            for run in cells.chunk_by(|&a, &b| model.table.gap[a] == model.table.gap[b]) {
                let sections: Vec<Section> =
                    (run[0]..=run[run.len() - 1] + 1).map(|row| model.table.gate(row)).collect();
                self.draw_ribbon(svg, &sections, number, 0.8, model.table.gap[run[0]]);
            }
        }
        let height = |overlap: &Overlap| self.section(overlap.upper.route, overlap.upper.from_s).middle().z;
        let mut overpasses: Vec<&Overlap> = overlaps.iter().filter(|overlap| is_overpass(overlap)).collect();
        overpasses.sort_by(|a, b| height(a).total_cmp(&height(b)));
        for Overlap { upper, .. } in overpasses {
            let extra = 3.0 + self.half_width(&self.section(upper.route, upper.from_s));
            self.draw_ribbon(
                svg,
                &self.sections(upper.route, [upper.from_s, upper.to_s], extra),
                upper.route,
                2.2,
                false,
            );
        }
    }

    fn draw_ribbon(&self, svg: &mut Svg, sections: &[Section], route: usize, outline: f64, is_gap: bool) {
        let (fill, ink) = if route == 0 { (ROAD, INK) } else { (BRANCH, BRANCH_INK) };
        let dashes = if is_gap { DASHED } else { "" };
        if self.widening > 1.0 {
            // Edges drawn wider than they are would cross in every bend; a thick line cannot.
            let middles = || sections.iter().map(|section| self.pixel(section.middle()));
            let width = sections.iter().map(|section| self.half_width(section)).sum::<f64>() * 2.0
                / sections.len() as f64;
            svg.line(middles(), &(stroke(ink, ((width + 2.0 * outline) * 10.0).round() / 10.0) + dashes));
            svg.line(middles(), &stroke(if is_gap { "white" } else { fill }, (width * 10.0).round() / 10.0));
            return;
        }
        let left = || sections.iter().map(|section| self.pixel(section.left));
        let right = || sections.iter().map(|section| self.pixel(section.right));
        if !is_gap {
            svg.area(left().chain(right().rev()), &format!(r#"fill="{fill}""#));
        }
        svg.line(left(), &(stroke(ink, outline) + dashes));
        svg.line(right(), &(stroke(ink, outline) + dashes));
    }
}
