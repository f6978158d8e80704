//! The road of a replay, seen from above.

use serde_json::{Value, json};
use trackspace_core::internal::{AxesConversion, RouteCells};
use trackspace_core::{Axes, Track};
use trackspace_drive::Simulation;
use trackspace_drive::internal::obstacle_corners;
use ultraviolet::DVec3;

/// Cross-sections that are drawn, over all routes, and the metres between them if that allows.
const MOST_SECTIONS: f64 = 40_000.0;
const SPACING: f64 = 2.0;
const MOST_OBSTACLES: usize = 5000;

/// Takes the world to the page's plane, whose origin is on the start line.
#[derive(Clone, Debug)]
pub struct Map {
    axes: Axes,
    origin: DVec3,
}

impl Map {
    pub fn new(track: &Track) -> Self {
        Self { axes: track.axes(), origin: track.axes().to_internal(track.section(0.0).centre) }
    }

    pub fn point(&self, world: [f64; 3]) -> [f64; 2] {
        let DVec3 { x, y, .. } = self.axes.to_internal(world) - self.origin;
        [x, y]
    }

    pub fn direction(&self, world: [f64; 3]) -> [f64; 2] {
        let DVec3 { x, y, .. } = self.axes.to_internal(world);
        [x, y]
    }

    fn centimetres(&self, world: [f64; 3]) -> [i64; 2] {
        self.point(world).map(|metres| (metres * 100.0).round() as i64)
    }
}

/// For each route its range of `s` and its evenly spaced sections: the left edge, the right edge and the racing
/// line in centimetres, and 1 for a gap. Also each obstacle's corners.
pub fn describe(simulation: &Simulation, map: &Map) -> Value {
    let (course, track) = (simulation.course(), simulation.course().track());
    let metres: f64 = track.routes().iter().map(|route| route.length()).sum();
    let spacing = SPACING.min(metres / 2000.0).max(metres / MOST_SECTIONS);
    let route = |(number, route): (usize, &trackspace_core::Route)| {
        let ([from, to], spans) = (route.s_range(), (route.length() / spacing).ceil().max(1.0));
        let section = |index: usize| {
            let s = from + (to - from) * index as f64 / spans;
            let (road, line) = (track.section_on(number, s)?, course.line(number)?.at(s));
            let points = [road.left_edge, road.right_edge, line.position].map(|point| map.centimetres(point));
            Some(points.into_iter().flatten().chain([road.gap.into()]))
        };
        json!({ "from": from, "to": to, "sections": (0..=spans as usize).filter_map(section).flatten().collect::<Vec<i64>>() })
    };
    let corners = |corners: [[f64; 3]; 4]| corners.map(|corner| map.centimetres(corner));
    json!({
        "closed": track.is_closed(),
        "routes": track.routes().iter().enumerate().map(route).collect::<Vec<_>>(),
        "obstacles": obstacle_corners(simulation).take(MOST_OBSTACLES).map(corners).collect::<Vec<_>>(),
    })
}
