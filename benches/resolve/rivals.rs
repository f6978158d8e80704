//! Other ways to resolve the standard workload. Each writes `s` and `v` for every car.

use parry3d_f64::math::Vector;
use parry3d_f64::query::PointQueryWithLocation;
use parry3d_f64::shape::TriMesh;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use trackspace::Track;
use trackspace_cli::bench::workload::Workload;
use ultraviolet::DVec3;

use crate::walk::{Answers, Row, coordinates, rows};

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
