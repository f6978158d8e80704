//! Chooses the course among the lines of a GPX or GeoJSON file.

use trackspace_core::internal::{chords, lerp, nearest_fraction};
use ultraviolet::DVec3;

use super::path::{EarthPath, EarthPoint, PathKind};
use crate::error::{FormatError, Result};
use crate::read::pieces::{self, Piece, Reach};
use crate::read::reading::{Reading, is_named, name_list, no_such_object, words};

const REACH: Reach = Reach { meeting: 1.0, bridging: 50.0 };
const EARTH_RADIUS: f64 = 6_371_000.0;

/// The points of a course, and of its inner edge if they are those of its outer edge.
pub struct Choice {
    pub points: Vec<EarthPoint>,
    pub inner_edge: Option<Vec<EarthPoint>>,
}

/// The longest line that some paths form.
struct Longest<'a> {
    points: Vec<EarthPoint>,
    length: f64,
    /// The paths that it runs along.
    paths: Vec<&'a EarthPath>,
    /// The number of parts of paths in it.
    parts: usize,
    /// Gaps that are clearly longer than its usual step.
    bridged: Vec<f64>,
}

pub fn choose(mut paths: Vec<EarthPath>, reading: &mut Reading) -> Result<Choice> {
    if let Some(wanted) = &reading.object {
        let is_wanted = |path: &EarthPath| path.name.as_ref().is_some_and(|name| is_named(name, wanted));
        if !paths.iter().any(is_wanted) {
            return Err(no_such_object(wanted, paths.iter().filter_map(|path| path.name.as_deref())));
        }
        paths.retain(is_wanted);
    }
    let [lines, others] = [true, false]
        .map(|is_line| longest(paths.iter().filter(|path| (path.kind == PathKind::Line) == is_line)));
    let chosen = match (lines, others) {
        (Some(line), Some(other)) => {
            if is_part_of(&line, &other) {
                other
            } else {
                line
            }
        }
        (only, None) | (None, only) => {
            only.ok_or_else(|| FormatError::new("it holds no line of two or more points"))?
        }
    };
    let parts = paths.iter().map(|path| lines_of(path).count()).sum::<usize>();
    if chosen.parts < parts {
        let names = || paths.iter().filter_map(|path| path.name.as_deref());
        let other_way = match names().next() {
            Some(_) => format!("; --object chooses among {}", name_list(names())),
            None => String::new(),
        };
        reading.notes.push(format!(
            "the file has {} separate lines; the longest is used, and the rest is left out{other_way}",
            parts - chosen.parts + 1
        ));
    }
    if let Some(widest) = chosen.bridged.iter().copied().reduce(f64::max) {
        reading.notes.push(match chosen.bridged.len() {
            1 => format!("a gap of {widest:.0} m between two parts is bridged with a straight line"),
            count => {
                format!("{count} gaps of up to {widest:.0} m between parts are bridged with straight lines")
            }
        });
    }
    let inner_edge = match chosen.paths[..] {
        [area] if area.kind == PathKind::Area => inner_edge(area).map(<[_]>::to_vec),
        _ => None,
    };
    Ok(Choice { points: chosen.points, inner_edge })
}

/// On a round Earth, which is good enough to compare distances anywhere.
fn in_space(point: &EarthPoint) -> DVec3 {
    let [(north, level), (sin, cos)] = [0, 1].map(|axis| libm::sincos(point.place[axis].to_radians()));
    DVec3::new(level * cos, level * sin, north) * EARTH_RADIUS
}

/// The parts that could be a course or a piece of one: not an area's holes.
fn lines_of(path: &EarthPath) -> impl Iterator<Item = &Vec<EarthPoint>> {
    path.parts
        .iter()
        .take(if path.kind == PathKind::Area { 1 } else { usize::MAX })
        .filter(|part| part.len() > 1)
}

fn longest<'a>(paths: impl Iterator<Item = &'a EarthPath>) -> Option<Longest<'a>> {
    let (mut sources, mut all) = (Vec::new(), Vec::new());
    for path in paths {
        let is_pit = |word: String| ["pit", "pits", "pitlane", "boxengasse"].contains(&word.as_str());
        let is_side_road = path.name.as_deref().is_some_and(|name| words(name).any(is_pit));
        for (index, part) in lines_of(path).enumerate() {
            sources.push((path, part));
            all.push(Piece {
                points: part.iter().map(in_space).collect(),
                continues: index > 0,
                is_side_road,
            });
        }
    }
    let line = pieces::join(&all, REACH).into_iter().next()?;
    let usual_step =
        line.length / line.steps().map(|(piece, _)| all[piece].points.len() - 1).sum::<usize>() as f64;
    let (mut points, mut bridged, mut paths) = (Vec::<EarthPoint>::new(), Vec::new(), Vec::new());
    for (piece, backward) in line.steps() {
        let (path, mut part) = (sources[piece].0, sources[piece].1.clone());
        if backward {
            part.reverse();
        }
        let mut shared = false;
        if let [.., before, end] = &points[..] {
            let (heading, gap) = (in_space(end) - in_space(before), in_space(&part[0]) - in_space(end));
            // Two points that meet are one, unless the second is simply the next along the road.
            shared = gap.mag() <= REACH.meeting && gap.dot(heading) <= 0.7 * gap.mag() * heading.mag();
            bridged.extend(
                Some(gap.mag()).filter(|&gap| gap > (2.0 * usual_step).clamp(REACH.meeting, REACH.bridging)),
            );
        }
        points.extend(&part[usize::from(shared)..]);
        paths.push(path);
    }
    if let [first, .., before, end] = &mut points[..]
        && line.closed
        && paths.len() > 1
        && (in_space(first) - in_space(end)).dot(in_space(end) - in_space(before)) <= 0.0
    {
        end.place = first.place;
    }
    Some(Longest { points, length: line.length, parts: paths.len(), paths, bridged })
}

/// Beside a line, a polygon is a building or a boundary, and a route is a rough plan. But a stub, or a short
/// line from one place on it to another, is only its start line, its pit lane or the beginning of a recording.
fn is_part_of(line: &Longest<'_>, other: &Longest<'_>) -> bool {
    let [first, last] = [0, line.points.len() - 1].map(|index| in_space(&line.points[index]));
    let touches = |point: DVec3| {
        other.points.windows(2).any(|pair| {
            let (from, to) = (in_space(&pair[0]), in_space(&pair[1]));
            (lerp(from, to, nearest_fraction(from, to, point)) - point).mag() <= REACH.bridging
        })
    };
    let is_open = (first - last).mag() > line.length / 4.0;
    let is_stub = line.length < (other.length / 20.0).min(2.0 * REACH.bridging);
    is_stub || (is_open && line.length < other.length / 2.0 && touches(first) && touches(last))
}

/// The hole of an area that is a road's surface: one that leaves only a narrow band.
fn inner_edge(area: &EarthPath) -> Option<&[EarthPoint]> {
    let measure = |ring: &[EarthPoint]| {
        let points: Vec<DVec3> = ring.iter().map(|point| in_space(point) - in_space(&ring[0])).collect();
        let twice_area = points.windows(2).fold(DVec3::zero(), |sum, pair| sum + pair[0].cross(pair[1]));
        (twice_area.mag() / 2.0, chords(&points, true).map(|chord| chord.mag()).sum::<f64>())
    };
    let (outer_area, outer_length) = measure(&area.parts[0]);
    let holes = area.parts[1..].iter().map(|hole| (hole, measure(hole)));
    let (hole, (hole_area, hole_length)) = holes.max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    let length = (outer_length + hole_length) / 2.0;
    let width = (outer_area - hole_area) / length;
    (hole_length > 0.6 * outer_length && width > 0.0 && width < length / 15.0).then_some(hole)
}
