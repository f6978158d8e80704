//! Other ways to resolve the standard workload. Each writes `s` and `v` for every car.

use std::time::Duration;

use parry3d_f64::math::Vector;
use parry3d_f64::query::PointQueryWithLocation;
use parry3d_f64::shape::TriMesh;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use trackspace::{Locator, Track};
use trackspace_scenarios::internal::scenes::off_road::{Wanderers, distance_from_road};
use trackspace_scenarios::internal::stopwatch::time_ticks;
use ultraviolet::DVec3;

use crate::walk::{Answers, Row, coordinates, rows};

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

    /// The nearest point of the mesh must be as far away as the road is by trackspace, within the road's width.
    pub fn off_road(&self, wanderers: &Wanderers) -> Vec<Duration> {
        let (ticks, mut answers) = (&wanderers.ticks, vec![[0.0; 2]; wanderers.ticks[0].len()]);
        let times = time_ticks(ticks, |positions| self.tick(positions, &mut answers));
        let (last, track) = (&ticks[ticks.len() - 1], &wanderers.track);
        for ((fix, &position), [s, v]) in Locator::new(track).locate(last).iter().zip(last).zip(answers) {
            let distance = (DVec3::from(track.place(s, v, 0.0)) - DVec3::from(position)).mag();
            assert!((distance - distance_from_road(&fix)).abs() < 12.0, "{distance} m against {fix:?}");
        }
        times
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
