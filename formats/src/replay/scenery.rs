//! The road of a replay, with z up and the origin on the start line. `page/road.js` reads it.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use trackspace_core::internal::{AxesConversion, RouteCells};
use trackspace_core::{RoadSection, Route, Track};
use trackspace_drive::Simulation;
use trackspace_drive::internal::{has_solid_walls, obstacle_corners};
use trackspace_spatial::{Locator, Status};
use ultraviolet::DVec3;

/// Cross-sections that are drawn, over all routes, and the metres between them if that allows.
const MOST_SECTIONS: f64 = 40_000.0;
const SPACING: f64 = 2.0;
const MOST_OBSTACLES: usize = 5000;
/// The classes whose own racing lines are kept.
const MOST_LINES: usize = 4;
/// The share of its width beyond an edge at which another road is looked for.
const BEYOND: f64 = 0.02;

/// A simulation adds its racing lines, obstacles and walls.
pub fn describe(track: &Track, simulation: Option<&Simulation>) -> Value {
    let metres: f64 = track.routes().iter().map(Route::length).sum();
    let (spacing, mut locator) =
        (SPACING.min(metres / 2000.0).max(metres / MOST_SECTIONS), Locator::new(track));
    let origin = track.axes().to_internal(track.section(0.0).centre);
    let route = |(number, route): (usize, &Route)| {
        let ([from, to], spans) = (route.s_range(), (route.length() / spacing).ceil().max(1.0));
        let places: Vec<f64> =
            (0..=spans as usize).map(|index| from + (to - from) * index as f64 / spans).collect();
        let sections: Vec<_> = places.iter().filter_map(|&s| track.section_on(number, s)).collect();
        let lines = simulation
            .into_iter()
            .flat_map(Simulation::classes)
            .take(MOST_LINES)
            .filter_map(|course| course.line(number));
        let lines = lines.map(|line| {
            places.iter().flat_map(|&s| ((line.at(s).v * 1e4) as i16).to_le_bytes()).collect::<Vec<u8>>()
        });
        json!({
            "from": from,
            "to": to,
            "sections": STANDARD.encode(section_bytes(track, origin, &sections, &mut locator)),
            "lines": lines.map(|line| STANDARD.encode(line)).collect::<Vec<_>>(),
        })
    };
    let centimetres = |world: [f64; 3]| {
        <[f64; 3]>::from(track.axes().to_internal(world) - origin)
            .map(|metres| (metres * 100.0).round() as i64)
    };
    let obstacles = simulation.into_iter().flat_map(obstacle_corners).take(MOST_OBSTACLES);
    json!({
        "routes": track.routes().iter().enumerate().map(route).collect::<Vec<_>>(),
        "obstacles": obstacles.map(|corners| corners.map(centimetres)).collect::<Vec<_>>(),
        "walls": simulation.is_some_and(has_solid_walls),
    })
}

/// For each, the left and the right edge as f32, the up vector as i8, and three bits: a gap, and road beyond each edge.
fn section_bytes(track: &Track, origin: DVec3, sections: &[RoadSection], locator: &mut Locator) -> Vec<u8> {
    let beyond = |road: &RoadSection| {
        let [left, right] = [road.left_edge, road.right_edge].map(DVec3::from);
        [left + (left - right) * BEYOND, right + (right - left) * BEYOND].map(<[f64; 3]>::from)
    };
    let fixes = locator.locate(&sections.iter().flat_map(beyond).collect::<Vec<_>>());
    let mut bytes = Vec::new();
    for (index, road) in sections.iter().enumerate() {
        let edges = [road.left_edge, road.right_edge]
            .map(|edge| <[f64; 3]>::from(track.axes().to_internal(edge) - origin));
        bytes.extend(edges.as_flattened().iter().flat_map(|&part| (part as f32).to_le_bytes()));
        bytes.extend(
            <[f64; 3]>::from(track.axes().to_internal(road.up))
                .map(|part| (part * 127.0).round() as i8 as u8),
        );
        let width = (DVec3::from(road.left_edge) - DVec3::from(road.right_edge)).mag();
        let is_road = |at: usize| {
            fixes.status()[at] == Status::On && f64::from(fixes.height()[at].abs()) < 2.0 * BEYOND * width
        };
        bytes.push(
            u8::from(road.gap) | u8::from(is_road(2 * index)) << 1 | u8::from(is_road(2 * index + 1)) << 2,
        );
    }
    bytes
}
