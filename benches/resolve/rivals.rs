//! Other ways to resolve the standard workload. Each writes `s` and `v` for every car.

use parry3d_f64::math::Vector;
use parry3d_f64::query::PointQueryWithLocation;
use parry3d_f64::shape::TriMesh;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use trackspace::Track;
use trackspace_cli::bench::workload::Workload;
use ultraviolet::DVec3;

/// `s` and `v` of each car.
pub type Answers = [[f64; 2]];

/// One gate, with all that the walk needs in one row.
#[derive(Clone, Copy)]
struct Row {
    middle: DVec3,
    normal: DVec3,
    /// The gate's direction, scaled to give `v`.
    across: DVec3,
    s: f64,
}

/// The gates of a circuit, with the first repeated at the end.
fn rows(track: &Track) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for gate in track.gates(0).chain(track.gates(0).take(1)) {
        let (left, right) = (DVec3::from(gate.left), DVec3::from(gate.right));
        let (middle, across) = ((left + right) / 2.0, right - left);
        let s = rows.last().map_or(0.0, |last| last.s + (middle - last.middle).mag());
        let normal = DVec3::from(gate.up.unwrap()).cross(across).normalized();
        rows.push(Row { middle, normal, across: across * (2.0 / across.mag_sq()), s });
    }
    rows
}

fn coordinates(start: &Row, end: &Row, t: f64, point: DVec3) -> [f64; 2] {
    let (middle, across) =
        (start.middle + (end.middle - start.middle) * t, start.across + (end.across - start.across) * t);
    [start.s + (end.s - start.s) * t, (point - middle).dot(across)]
}

/// The segment that each car starts in.
fn first_segments(workload: &Workload, s: &[f64]) -> Vec<u32> {
    let segment = |car: usize| {
        let wanted = workload.truth(0, car)[0].rem_euclid(workload.track.length());
        (s.partition_point(|&start| start <= wanted) - 1).min(s.len() - 2) as u32
    };
    (0..workload.cars()).map(segment).collect()
}

/// The minimal walk: scalar f64 from the last segment, with `t` from two gate-plane distances.
pub struct Walk {
    rows: Vec<Row>,
    first_segments: Vec<u32>,
    segments: Vec<u32>,
}

impl Walk {
    pub fn new(workload: &Workload) -> Self {
        let rows = rows(&workload.track);
        let first_segments = first_segments(workload, &rows.iter().map(|row| row.s).collect::<Vec<_>>());
        Self { rows, segments: first_segments.clone(), first_segments }
    }

    pub fn restart(&mut self) {
        self.segments.clone_from(&self.first_segments);
    }

    /// With `PREFETCH` it is no longer minimal: it asks for later cars' gates early, as trackspace does.
    pub fn tick<const PREFETCH: bool>(&mut self, positions: &[[f64; 3]], answers: &mut Answers) {
        let (rows, count) = (&self.rows, self.rows.len() - 1);
        for (car, (&position, answer)) in positions.iter().zip(answers).enumerate() {
            if let (true, Some(&later)) = (PREFETCH, self.segments.get(car + 16)) {
                (0..4).for_each(|row| trackspace_core::lanes::prefetch(rows, later as usize + row));
            }
            let (point, mut segment) = (DVec3::from(position), self.segments[car] as usize);
            let ahead = |row: usize| (point - rows[row].middle).dot(rows[row].normal);
            let (mut from, mut to) = (ahead(segment), ahead(segment + 1));
            while to >= 0.0 {
                segment = if segment + 1 == count { 0 } else { segment + 1 };
                (from, to) = (to, ahead(segment + 1));
            }
            while from < 0.0 {
                segment = if segment == 0 { count - 1 } else { segment - 1 };
                (from, to) = (ahead(segment), from);
            }
            self.segments[car] = segment as u32;
            *answer = coordinates(&rows[segment], &rows[segment + 1], from / (from - to), point);
        }
    }
}

/// The memory floor: reads a position and two cache lines of gates, and writes `s` and `v`. It is told each
/// car's segment and solves nothing.
pub struct Floor {
    lines: Vec<CacheLine>,
    /// For each tick, each car's segment.
    segments: Vec<Vec<u32>>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct CacheLine([f64; 8]);

impl Floor {
    pub fn new(workload: &Workload) -> Self {
        let rows = rows(&workload.track);
        let per_metre = (rows.len() - 1) as f64 / workload.track.length();
        let segment = |tick: usize, car: usize| {
            (workload.truth(tick, car)[0] * per_metre) as u32 % (rows.len() as u32 - 1)
        };
        let segments = (0..workload.ticks.len())
            .map(|tick| (0..workload.cars()).map(|car| segment(tick, car)).collect());
        Self { lines: rows.iter().map(|row| CacheLine([row.s; 8])).collect(), segments: segments.collect() }
    }

    pub fn tick(&self, tick: usize, positions: &[[f64; 3]], answers: &mut Answers) {
        for ((position, &segment), answer) in positions.iter().zip(&self.segments[tick]).zip(answers) {
            let [start, end] = [0, 1].map(|row| self.lines[segment as usize + row].0[0]);
            *answer = [start, end + position[0] + position[1] + position[2]];
        }
    }
}

/// parry's nearest point on the road as a triangle mesh.
pub struct Parry {
    mesh: TriMesh,
    rows: Vec<Row>,
}

impl Parry {
    pub fn new(track: &Track) -> Self {
        let gates = track.gates(0).chain(track.gates(0).take(1));
        let vertices = gates.flat_map(|gate| [gate.left, gate.right]).map(Vector::from).collect();
        let triangles = (0..track.segments() as u32)
            .map(|segment| 2 * segment)
            .flat_map(|at| [[at, at + 1, at + 2], [at + 1, at + 3, at + 2]]);
        Self { mesh: TriMesh::new(vertices, triangles.collect()).unwrap(), rows: rows(track) }
    }

    pub fn tick(&self, positions: &[[f64; 3]], answers: &mut Answers) {
        for (&position, answer) in positions.iter().zip(answers) {
            let (_, (triangle, location)) =
                self.mesh.project_local_point_and_get_location(position.into(), false);
            let ([a, b, c], segment) = (location.barycentric_coordinates().unwrap(), triangle as usize / 2);
            let (t, v) = if triangle % 2 == 0 { (c, b - a - c) } else { (b + c, a + b - c) };
            *answer = [self.rows[segment].s + t * (self.rows[segment + 1].s - self.rows[segment].s), v];
        }
    }
}

/// rstar's nearest chord of the centreline.
pub struct Nearest {
    tree: RTree<GeomWithData<Line<[f64; 3]>, usize>>,
    rows: Vec<Row>,
}

impl Nearest {
    pub fn new(track: &Track) -> Self {
        let rows = rows(track);
        let chord = |(index, pair): (usize, &[Row])| {
            GeomWithData::new(Line::new(pair[0].middle.into(), pair[1].middle.into()), index)
        };
        Self { tree: RTree::bulk_load(rows.windows(2).enumerate().map(chord).collect()), rows }
    }

    pub fn tick(&self, positions: &[[f64; 3]], answers: &mut Answers) {
        for (&position, answer) in positions.iter().zip(answers) {
            let (point, segment) =
                (DVec3::from(position), self.tree.nearest_neighbor(position).unwrap().data);
            let (start, end) = (&self.rows[segment], &self.rows[segment + 1]);
            let chord = end.middle - start.middle;
            *answer = coordinates(
                start,
                end,
                ((point - start.middle).dot(chord) / chord.mag_sq()).clamp(0.0, 1.0),
                point,
            );
        }
    }
}
