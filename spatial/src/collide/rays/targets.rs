//! The quads that rays may meet, gathered until a vector of them can be solved together.

use trackspace_core::internal::{Edge, EdgePart, Lanes, MAX_LANES, Model, lerp, set_bits, unit_or_zero};
use ultraviolet::DVec3;

use super::RayHit;
use super::patch::Patch;
use crate::batch::direction_to_world;
use crate::{HeightBand, Pose};

/// What all rays of a call share.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub model: &'a Model,
    /// The heights of the walls, if they stop rays.
    pub walls: Option<HeightBand>,
    pub has_gaps: bool,
    pub frame: Option<&'a Pose>,
    pub max_distance: f64,
}

/// A cell's surface or one of its walls, and the ray that may meet it.
#[derive(Clone, Copy, Default)]
struct Target<'a> {
    ray: usize,
    cell: usize,
    wall: Option<&'a EdgePart>,
}

/// Up to a vector of targets.
#[derive(Default)]
pub struct Targets<'a> {
    waiting: [Target<'a>; MAX_LANES],
    /// The four corners of each, then its ray's origin and direction.
    vectors: [[[f64; 3]; MAX_LANES]; 6],
    count: usize,
}

/// The results of a group of rays so far, each with the cell that it is on.
pub struct Nearest<'a> {
    pub hits: &'a mut [RayHit],
    pub cells: &'a mut [usize],
}

impl<'a> Targets<'a> {
    /// Adds what a ray can meet in a cell.
    #[inline(always)]
    pub fn add<L: Lanes>(
        &mut self,
        lanes: L,
        scene: &Scene<'a>,
        (ray, line): (usize, [[f64; 3]; 2]),
        cell: usize,
        nearest: &mut Nearest<'_>,
    ) {
        let table = &scene.model.table;
        if !(scene.has_gaps && table.gap[cell]) {
            let corners = [table.left[cell], table.right[cell], table.left[cell + 1], table.right[cell + 1]];
            self.push(lanes, scene, Target { ray, cell, wall: None }, corners, line, nearest);
        }
        let Some(band) = scene.walls else { return };
        for part in scene.model.outline().walls(cell) {
            let ([from, to], ups) = (part.ends(table, cell), part.ups(table, cell).map(unit_or_zero));
            let corners = [
                from + ups[0] * band.low(),
                from + ups[0] * band.high(),
                to + ups[1] * band.low(),
                to + ups[1] * band.high(),
            ];
            self.push(lanes, scene, Target { ray, cell, wall: Some(part) }, corners, line, nearest);
        }
    }

    #[inline(always)]
    fn push<L: Lanes>(
        &mut self,
        lanes: L,
        scene: &Scene<'a>,
        target: Target<'a>,
        corners: [DVec3; 4],
        line: [[f64; 3]; 2],
        nearest: &mut Nearest<'_>,
    ) {
        let slot = self.count % MAX_LANES;
        self.waiting[slot] = target;
        for (vectors, corner) in self.vectors.iter_mut().zip(corners) {
            vectors[slot] = corner.into();
        }
        [self.vectors[4][slot], self.vectors[5][slot]] = line;
        self.count += 1;
        if self.count == MAX_LANES {
            self.solve(lanes, scene, nearest);
        }
    }

    /// Solves those that wait, and keeps each ray's nearest hit. Of equally near ones, that of the lowest cell wins.
    #[inline(always)]
    pub fn solve<L: Lanes>(&mut self, lanes: L, scene: &Scene<'a>, nearest: &mut Nearest<'_>) {
        if self.count > 0 {
            lanes.apart(
                #[inline(always)]
                || solve_waiting(lanes, self, scene, nearest),
            );
            self.count = 0;
        }
    }
}

/// Never inlined into its callers, but always into the function that [`Lanes::apart`] makes.
#[inline(always)]
fn solve_waiting<L: Lanes>(lanes: L, targets: &Targets<'_>, scene: &Scene<'_>, nearest: &mut Nearest<'_>) {
    let [a, b, c, d, origins, directions] = &targets.vectors;
    for first in (0..targets.count).step_by(L::COUNT) {
        let corners = [
            lanes.load_triples(&a[first..]),
            lanes.load_triples(&b[first..]),
            lanes.load_triples(&c[first..]),
            lanes.load_triples(&d[first..]),
        ];
        let patch = Patch::<L>::new(
            corners,
            lanes.load_triples(&origins[first..]),
            lanes.load_triples(&directions[first..]),
        );
        let meeting = patch.meet(lanes, scene.max_distance);
        let met = lanes.bitmask(meeting.is_hit) & ((1 << (targets.count - first)) - 1);
        if met == 0 {
            continue;
        }
        let normal = patch.facing_normal(lanes, &meeting);
        let normals = [lanes.to_array(normal.x), lanes.to_array(normal.y), lanes.to_array(normal.z)];
        let (distances, ts, us) = (
            lanes.to_array_f64(meeting.distance),
            lanes.to_array_f64(meeting.t),
            lanes.to_array_f64(meeting.u),
        );
        for lane in set_bits(met).map(|lane| lane % MAX_LANES) {
            let (target, distance) =
                (&targets.waiting[first + lane], if distances[lane] > 0.0 { distances[lane] } else { 0.0 });
            let (hit, cell) = (&mut nearest.hits[target.ray], &mut nearest.cells[target.ray]);
            if distance < hit.distance || distance == hit.distance && target.cell < *cell {
                let normal =
                    DVec3::new(normals[0][lane].into(), normals[1][lane].into(), normals[2][lane].into());
                (*hit, *cell) =
                    (describe(scene, target, distance, [ts[lane], us[lane]], normal), target.cell);
            }
        }
    }
}

#[inline(always)]
fn describe(
    scene: &Scene<'_>,
    target: &Target<'_>,
    distance: f64,
    [t, u]: [f64; 2],
    normal: DVec3,
) -> RayHit {
    let (model, cell, t, u) = (scene.model, target.cell, t.clamp(0.0, 1.0), u.clamp(0.0, 1.0));
    let (along, across, height) = match target.wall.zip(scene.walls) {
        None => (t, u, 0.0),
        Some((part, band)) => {
            let (fraction, height) =
                (lerp(part.range[0], part.range[1], t), lerp(band.low(), band.high(), u));
            match part.edge {
                Edge::Right => (fraction, 1.0, height),
                Edge::End => (1.0, 1.0 - fraction, height),
                Edge::Left => (1.0 - fraction, 0.0, height),
                Edge::Start => (0.0, fraction, height),
            }
        }
    };
    RayHit {
        distance,
        s: model.wrap(lerp(model.table.s[cell], model.table.s[cell + 1], along)),
        normal: direction_to_world(normal, scene.frame, model.axes),
        v: (2.0 * across - 1.0) as f32,
        height: height as f32,
        route: if model.routes.len() > 1 { model.table.route[cell] } else { 0 },
        is_wall: target.wall.is_some(),
    }
}
