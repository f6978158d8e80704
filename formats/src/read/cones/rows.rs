//! Puts the cones of two colours in order along the road between them.
//!
//! In the Delaunay triangulation of all cones, a **rung** is an edge between the two colours. A triangle has two
//! rungs or none, so the rungs form chains, and the road is the longest. Across the grass between two legs of a
//! road, a cone faces its own colour, so no chain leads there.

use std::collections::HashSet;

use spade::handles::{DirectedEdgeHandle, FixedVertexHandle, VertexHandle};
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation, mitigate_underflow};
use trackspace_core::internal::{angle_between, chords, lerp, nearest_fraction};
use ultraviolet::DVec3;

/// Usual rungs that the longest one spans. A longer one only closes the triangulation.
const LONGEST_RUNG: f64 = 3.0;
/// Usual rungs that a stretch of road without cones may be long, as at the start line.
const LONGEST_GAP: f64 = 5.0;
/// Usual rungs within which two cones of a row are one that was mapped twice.
const SAME_CONE: f64 = 0.1;

/// Usual rungs of width under which the road is pinched.
const PINCH: f64 = 0.35;
/// Radians by which a row turns at a cone that may have the wrong colour.
const SUSPECT_TURN: f64 = 0.7;
/// What a pinch, an open end or a cone that is left out costs, in radians of turning, and what another colour
/// for a cone must save.
const FAULT_COST: f64 = 3.0;
const RECOLOURING_COST: f64 = 3.5;
/// Cones times the colours that are tried. That is every cone of any real map.
const MOST_WORK: usize = 2_000_000;

/// The left and the right row of cones, in driving order.
pub struct Rows {
    pub sides: [Vec<DVec3>; 2],
    pub closed: bool,
    pub left_out: Vec<DVec3>,
    /// The cones that stand in the row of the other colour.
    pub recoloured: Vec<DVec3>,
}

#[derive(Clone, Copy)]
struct Cone {
    place: DVec3,
    /// 0 on the left.
    side: usize,
}

impl HasPosition for Cone {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        mitigate_underflow(Point2::new(self.place.x, self.place.y))
    }
}

type Mesh = DelaunayTriangulation<Cone>;
/// From its left cone to its right one, so that the road ahead is on the edge's left.
type Rung<'a> = DirectedEdgeHandle<'a, Cone, (), (), ()>;

/// `None` if the cones form no road. `closed` is what the user says.
pub fn find(sides: [&[DVec3]; 2], closed: Option<bool>) -> Option<Rows> {
    let cones = (0..2).flat_map(|side| sides[side].iter().map(move |&place| Cone { place, side }));
    let mut mesh = Mesh::bulk_load_stable(cones.collect()).ok()?;
    let usual = median(rungs(&mesh).map(|rung| rung.length_2().sqrt()))?;
    let mut best = longest_road(&mesh, usual, closed)?;
    // A cone of the wrong colour pinches the road, or lets the chain out through its row.
    let (mut recoloured, mut tried) = (Vec::new(), HashSet::new());
    while let Some(&suspect) = best.suspects.iter().find(|&cone| !tried.contains(cone)) {
        if tried.len() * mesh.num_vertices() > MOST_WORK {
            break;
        }
        tried.insert(suspect);
        mesh.vertex_data_mut(suspect).side ^= 1;
        match longest_road(&mesh, usual, closed).filter(|road| road.cost + RECOLOURING_COST < best.cost) {
            Some(road) => {
                best = road;
                recoloured.push(mesh.vertex(suspect).data().place);
            }
            None => mesh.vertex_data_mut(suspect).side ^= 1,
        }
    }
    Some(Rows { recoloured, ..best.rows })
}

pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// A candidate for the rows.
struct Road {
    rows: Rows,
    /// The radians by which its rows turn, plus the cost of its faults.
    cost: f64,
    /// The cones at its faults and its sharp turns.
    suspects: Vec<FixedVertexHandle>,
}

fn rungs(mesh: &Mesh) -> impl Iterator<Item = Rung<'_>> {
    mesh.directed_edges().filter(|edge| edge.from().data().side < edge.to().data().side)
}

fn middle(rung: &Rung<'_>) -> DVec3 {
    (rung.from().data().place + rung.to().data().place) / 2.0
}

/// The other rung of the triangle ahead. `None` at the rim of the triangulation.
fn next<'a>(rung: &Rung<'a>) -> Option<Rung<'a>> {
    let is_left = rung.opposite_vertex()?.data().side == 0;
    Some(if is_left { rung.next() } else { rung.prev() }.rev())
}

fn longest_road(mesh: &Mesh, usual: f64, closed: Option<bool>) -> Option<Road> {
    let (mut passed, mut roads) = (HashSet::new(), Vec::new());
    // Chains that enter at the rim come first. All others are rings.
    for first in rungs(mesh).filter(|rung| rung.rev().is_outer_edge()).chain(rungs(mesh)) {
        let chain = std::iter::successors(Some(first), next).take_while(|rung| passed.insert(rung.fix()));
        let mut chain: Vec<Rung<'_>> =
            chain.filter(|rung| rung.length_2().sqrt() <= LONGEST_RUNG * usual).collect();
        let step = |from: &Rung<'_>, to: &Rung<'_>| (middle(to) - middle(from)).mag();
        let step_to = |index: usize| step(&chain[(index + chain.len() - 1) % chain.len()], &chain[index]);
        let Some(widest) = (0..chain.len()).max_by(|&a, &b| step_to(a).total_cmp(&step_to(b))) else {
            continue;
        };
        let is_ring = !first.rev().is_outer_edge();
        let length: f64 = chain.windows(2).map(|pair| step(&pair[0], &pair[1])).sum();
        let comes_round = step_to(widest) <= LONGEST_GAP * usual && (is_ring || step_to(0) < length / 10.0);
        chain.rotate_left(if is_ring { widest } else { 0 });
        let runs = chain.chunk_by(|from, to| step(from, to) <= LONGEST_GAP * usual);
        roads.extend(runs.map(|run| (run.to_vec(), closed.unwrap_or(comes_round))));
    }
    let (road, closed) = roads.into_iter().max_by_key(|(road, _)| road.len())?;
    judge(mesh, &road, closed, usual)
}

fn judge(mesh: &Mesh, road: &[Rung<'_>], closed: bool, usual: f64) -> Option<Road> {
    let place = |cone: &VertexHandle<'_, Cone>| cone.data().place;
    let used: HashSet<_> = road.iter().flat_map(|rung| rung.vertices().map(|cone| cone.fix())).collect();
    let is_twin = |cone: &VertexHandle<'_, Cone>| {
        cone.out_edges()
            .any(|edge| used.contains(&edge.to().fix()) && edge.length_2().sqrt() < 2.0 * SAME_CONE * usual)
    };
    let unused: Vec<_> =
        mesh.vertices().filter(|cone| !used.contains(&cone.fix()) && !is_twin(cone)).collect();
    let mut cost = FAULT_COST * (unused.len() + 2 * usize::from(!closed)) as f64;
    let mut suspects = Vec::new();
    // For each cone of a row, the last rung that ends at it.
    let rows = [0, 1].map(|side| {
        let cone = |rung: &Rung<'_>| place(&rung.vertices()[side]);
        let is_same = |a: &Rung<'_>, b: &Rung<'_>| (cone(a) - cone(b)).mag() < SAME_CONE * usual;
        let mut row: Vec<Rung<'_>> = road.chunk_by(is_same).map(|fan| fan[fan.len() - 1]).collect();
        row.truncate(row.len() - usize::from(row.len() > 1 && is_same(&row[0], &row[row.len() - 1])));
        row
    });
    if rows.iter().any(|row| row.len() < 2 + usize::from(closed)) {
        return None;
    }
    let sides =
        [0, 1].map(|side| rows[side].iter().map(|rung| place(&rung.vertices()[side])).collect::<Vec<_>>());
    for side in 0..2 {
        let (row, count) = (&sides[side], sides[side].len());
        for (index, rung) in rows[side].iter().enumerate() {
            let [before, here, after] = [count - 1, 0, 1].map(|step| row[(index + step) % count]);
            let is_end = !closed && (index == 0 || index == count - 1);
            let turn = if is_end { 0.0 } else { angle_between(here - before, after - here) };
            cost += turn;
            suspects.extend((is_end || turn > SUSPECT_TURN).then(|| rung.vertices()[side].fix()));
        }
    }
    for pair in road.windows(2) {
        let Some(side) = (0..2).find(|&side| pair[0].vertices()[side] == pair[1].vertices()[side]) else {
            continue;
        };
        let (tip, [from, to]) =
            (pair[0].vertices()[side], [0, 1].map(|rung| place(&pair[rung].vertices()[1 - side])));
        if (lerp(from, to, nearest_fraction(from, to, place(&tip))) - place(&tip)).mag() < PINCH * usual {
            cost += FAULT_COST;
            suspects.insert(0, tip.fix());
        }
    }
    suspects.extend(unused.iter().map(VertexHandle::fix));
    let rows = Rows { sides, closed, left_out: unused.iter().map(place).collect(), recoloured: Vec::new() };
    Some(Road { rows, cost, suspects })
}

/// Two edges whose points are in no order, put in order with the first on the left, and whether they are closed.
/// `None` if they are in order already, or do not form a road.
pub fn ordered_edges(edges: [&[DVec3]; 2], closed: Option<bool>) -> Option<([Vec<DVec3>; 2], bool)> {
    let is_shuffled = |edge: &[DVec3]| {
        let turns_back = |three: &&[DVec3]| angle_between(three[1] - three[0], three[2] - three[1]) > 2.0;
        5 * edge.windows(3).filter(turns_back).count() >= edge.len()
    };
    if !edges.into_iter().any(is_shuffled) {
        return None;
    }
    let Rows { sides, closed, left_out, .. } = find(edges, closed)?;
    let length = |edges: [&[DVec3]; 2]| {
        edges.into_iter().flat_map(|edge| chords(edge, false)).map(|chord| chord.mag()).sum::<f64>()
    };
    let is_better = 10 * left_out.len() <= edges[0].len() + edges[1].len()
        && length([&sides[0], &sides[1]]) < 0.7 * length(edges);
    is_better.then_some((sides, closed))
}
