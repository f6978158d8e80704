//! The exact test of one box against the walls, in f64 and in the plane of the road.
//!
//! The walls are clipped to the box, and the contact is the shortest move that clears all those chords of one side at
//! once. Testing each segment alone would catch a box on the joints of a smooth wall.

use trackspace_core::internal::{Backend, Edge, Model, Spot, road_under};
use ultraviolet::{DVec2, DVec3};

use super::near::{NearWalls, Segment};
use crate::HeightBand;
use crate::collide::boxes::Cuboid;
use crate::collide::plane::{Footprint, Plane, Sides, cross, leftward, road_axes};

/// The chords whose normals are tried; of more, an even sample.
const MOST_NORMALS: usize = 8;
/// Shares of a length, and cosines, that count as none.
const TIE: f64 = 1e-6;

/// A box against the walls on one side of the road, in the internal axes.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// On the wall, at the height of the box's centre.
    pub point: DVec3,
    /// The unit direction in which the box must move to be clear soonest.
    pub normal: DVec3,
    /// How far, in metres.
    pub depth: f64,
}

/// Working memory for the exact test.
#[derive(Debug, Default)]
pub struct WallTest {
    pub(super) near: NearWalls,
    chords: Vec<Segment>,
}

impl WallTest {
    /// The contacts of a box on the left and on the right. The spot is its car's.
    pub(super) fn touches(
        &mut self,
        model: &Model,
        backend: Backend,
        band: HeightBand,
        spot: Spot,
        cuboid: &Cuboid,
    ) -> [Option<Touch>; 2] {
        let Some((plane, height)) = plane_at(model, spot, cuboid.centre) else { return [None; 2] };
        let (half_height, footprint) = (cuboid.extent(plane.up), Footprint::new(cuboid, &plane));
        if height + half_height < band.low() || height - half_height > band.high() {
            return [None; 2];
        }
        let reach = footprint.arms().iter().map(DVec2::mag).sum::<f64>().min(cuboid.radius());
        self.gather(model, backend, &plane, spot.cell, height, reach);
        self.find_chords(&footprint);
        let mut touches = [None; 2];
        let lifted = |(point, normal, depth)| Touch {
            point: plane.origin + plane.lift(point),
            normal: plane.lift(normal),
            depth,
        };
        self.chords.sort_unstable_by_key(|chord| !is_on_left(chord));
        for chords in self.chords.chunk_by(|a, b| is_on_left(a) == is_on_left(b)) {
            touches[usize::from(!is_on_left(&chords[0]))] = shortest_way_out(&footprint, chords).map(lifted);
        }
        let has_walls = !model.table.gap[spot.cell] && (-TIE..=1.0 + TIE).contains(&spot.t);
        if self.chords.is_empty() && !self.near.is_on_road && has_walls {
            // The nearest wall may be that of a road which crosses this one.
            self.near.gather(
                model,
                &plane,
                spot.cell,
                height,
                reach + model.table.gate(spot.cell).across().mag(),
            );
            if let Some((point, wall)) =
                nearest_to(&self.near.segments, DVec2::zero()).filter(|(point, _)| point.mag_sq() > 0.0)
            {
                let normal = point.normalized();
                touches[usize::from(!is_on_left(wall))] =
                    Some(lifted((point, normal, point.mag() + footprint.extent(normal))));
            }
        }
        touches
    }

    /// Finds the walls round a plane's origin. That may have left its car's stretch for a road that crosses it.
    pub(super) fn gather(
        &mut self,
        model: &Model,
        backend: Backend,
        plane: &Plane,
        cell: usize,
        height: f64,
        reach: f64,
    ) {
        self.near.gather(model, plane, cell, height, reach);
        if !self.near.is_on_road
            && let Some(other) =
                road_under(&model.table, model.index(), backend, plane.origin - plane.up * height)
        {
            self.near.gather(model, plane, other, height, reach);
        }
    }

    /// Clips the walls to a box at the origin. Of a thin wall with road on both sides, only the box's own side counts.
    fn find_chords(&mut self, footprint: &Footprint) {
        let mut slabs = [(DVec2::zero(), 1.0); 3];
        for (arm, slab) in slabs.iter_mut().enumerate().take(footprint.arms().len()) {
            let Sides { offset, half } = footprint.sides(arm);
            *slab = (half, cross(offset, half));
        }
        self.chords.clear();
        if let slabs @ [_, _, ..] = &slabs[..footprint.arms().len()] {
            let counts = |wall: &&Segment| !self.near.is_on_road || cross(wall.from, wall.to) >= 0.0;
            self.chords
                .extend(self.near.segments.iter().filter(counts).filter_map(|wall| clipped(wall, slabs)));
        }
        if !self.near.is_on_road
            && let Some((_, &nearest)) = nearest_to(&self.chords, DVec2::zero())
        {
            self.chords.retain(|chord| chord.inward().dot(nearest.inward()) >= 0.0);
        }
    }
}

/// The plane of the road at a spot, through a point, and that point's height over the road.
pub fn plane_at(model: &Model, spot: Spot, point: DVec3) -> Option<(Plane, f64)> {
    let [forward, up] = road_axes(model, spot.cell, spot.t);
    let plane = Plane::new(point, forward, up)?;
    let section = model.table.extended_section(spot.cell, spot.t);
    // The gate need not be square to the up vector.
    let across = plane.direction(section.across());
    let under =
        section.middle() - section.across() * (plane.point(section.middle()).dot(across) / across.mag_sq());
    Some((plane, (point - under).dot(plane.up)))
}

/// The end of a branch counts as the side that it lies on.
pub fn is_on_left(wall: &Segment) -> bool {
    wall.edge == Edge::Left || wall.edge.is_gate() && wall.from.y + wall.to.y > 0.0
}

fn nearest_to(walls: &[Segment], point: DVec2) -> Option<(DVec2, &Segment)> {
    let nearest = walls.iter().map(|wall| (wall.nearest(point), wall));
    nearest.min_by(|a, b| (a.0 - point).mag_sq().total_cmp(&(b.0 - point).mag_sq()))
}

/// The part of a wall inside some slabs. Each holds the points `p` with `|cross(p, direction)| < bound`.
#[inline(always)]
fn clipped(wall: &Segment, slabs: &[(DVec2, f64)]) -> Option<Segment> {
    let (mut first, mut last) = (0.0_f64, 1.0_f64);
    let ends =
        |&(direction, bound): &(DVec2, f64)| (cross(wall.from, direction), cross(wall.to, direction), bound);
    if slabs
        .iter()
        .map(ends)
        .any(|(from, to, bound)| (from >= bound) & (to >= bound) | (from <= -bound) & (to <= -bound))
    {
        return None;
    }
    for (from, to, bound) in slabs.iter().map(ends).filter(|(from, to, _)| from != to) {
        let (bound, scale) = (bound.copysign(to - from), 1.0 / (to - from));
        (first, last) = (first.max((-bound - from) * scale), last.min((bound - from) * scale));
    }
    let step = wall.to - wall.from;
    let chord = Segment { from: wall.from + step * first, to: wall.from + step * last, ..*wall };
    (first < last && chord.from != chord.to).then_some(chord)
}

/// The point, normal and depth for a box at the origin.
fn shortest_way_out(footprint: &Footprint, chords: &[Segment]) -> Option<(DVec2, DVec2, f64)> {
    // The point of the chords that the box must clear last, and the move that takes.
    let clearing = |normal: DVec2| {
        let ends = chords.iter().flat_map(|chord| [chord.from, chord.to]);
        let last = ends
            .reduce(|best, end| if end.dot(normal) > best.dot(normal) { end } else { best })
            .unwrap_or_default();
        (last, normal, last.dot(normal) + footprint.extent(normal))
    };
    let inward: DVec2 = chords.iter().map(Segment::inward).sum();
    let sampled = chords.iter().step_by(chords.len().div_ceil(MOST_NORMALS)).map(Segment::inward);
    let normals = sampled.chain((chords.len() > 1 && inward.mag_sq() > 0.0).then_some(inward));
    let (_, normal, depth) =
        normals.map(|normal| clearing(normal.normalized())).min_by(|a, b| a.2.total_cmp(&b.2))?;
    let deepest = footprint.arms().iter().filter(|arm| arm.dot(normal).abs() > TIE * arm.mag());
    let deepest: DVec2 = deepest.map(|&arm| arm * -arm.dot(normal).signum()).sum();
    let mut best = (nearest_to(chords, deepest)?.0, normal, depth);

    // A corner of the wall may press into a side of the box. That is no way out if the wall goes on through the opposite side.
    for face in footprint.arms().iter().map(|&arm| leftward(arm).normalized()).flat_map(|face| [face, -face])
    {
        if face.dot(inward) >= -TIE * inward.mag() {
            let way = clearing(face);
            if way.2 < (1.0 - TIE) * best.2.min(2.0 * footprint.extent(face)) {
                best = way;
            }
        }
    }
    (best.2 > 0.0).then_some(best)
}
