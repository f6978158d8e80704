//! The radius at every node, from a mesh, from a cloud of points, or from a seed.

use std::f64::consts::TAU;

use rstar::RTree;
use rstar::primitives::GeomWithData;
use trackspace_core::internal::{Random, stop_if_asked, unit};
use ultraviolet::DVec3;

use super::HeightfieldError;
use super::cube::Cube;

/// The cosine of the widest angle that a triangle may span and still lie wholly in front of a face that it touches.
const NARROW: f64 = 0.85;
/// The share by which two hits along one ray may differ and still be one surface.
const SAME_SURFACE: f64 = 1e-5;
const NEIGHBOURS: usize = 7;
/// The squared chord of 80 degrees. A cloud with no point that near to some direction is not around the origin.
const WIDEST_GAP: f64 = 1.65;

/// The cube map is the index: each triangle visits only the nodes in its own outline.
pub fn from_mesh(
    cube: Cube,
    vertices: &[[f64; 3]],
    triangles: &[[u32; 3]],
) -> Result<Vec<f64>, HeightfieldError> {
    let (mut radii, mut solid_angle) = (vec![0.0; cube.nodes()], 0.0);
    for (index, triangle) in triangles.iter().enumerate() {
        stop_if_asked();
        let corner = |vertex: u32| {
            vertices
                .get(vertex as usize)
                .map(|&point| DVec3::from(point))
                .filter(|&point| unit(point).is_some())
        };
        let [Some(a), Some(b), Some(c)] = triangle.map(corner) else {
            return Err(HeightfieldError::BadTriangle(index));
        };
        let [p, q, r] = [a, b, c].map(|point| point.normalized());
        solid_angle += 2.0 * libm::atan2(p.dot(q.cross(r)).abs(), 1.0 + p.dot(q) + q.dot(r) + r.dot(p));
        // A fold too small to hold a node still covers some directions twice.
        if solid_angle > 2.0 * TAU * (1.0 + 1e-6) || !draw(cube, [a, b, c], [p, q, r], &mut radii, 0) {
            return Err(HeightfieldError::NotStarShaped { triangle: index });
        }
    }
    match radii.iter().position(|&radius| radius == 0.0) {
        Some(node) => Err(HeightfieldError::Hole { direction: cube.direction(node).into() }),
        None => Ok(radii),
    }
}

/// Draws the part of a triangle between three unit directions. False if it lies over or under another.
fn draw(cube: Cube, triangle: [DVec3; 3], [p, q, r]: [DVec3; 3], radii: &mut [f64], depth: u32) -> bool {
    if p.dot(q).min(q.dot(r)).min(r.dot(p)) < NARROW {
        let (Some(pq), Some(qr), Some(rp), true) = (unit(p + q), unit(q + r), unit(r + p), depth < 8) else {
            return false;
        };
        return [[p, pq, rp], [pq, q, qr], [rp, qr, r], [pq, qr, rp]]
            .into_iter()
            .all(|part| draw(cube, triangle, part, radii, depth + 1));
    }
    let [a, b, c] = triangle;
    let (sides, volume) = ([b.cross(c), c.cross(a), a.cross(b)], a.dot(b.cross(c)));
    for face in (0..6).filter(|_| volume != 0.0) {
        let [Some(p), Some(q), Some(r)] = [p, q, r].map(|corner| cube.project(face, corner)) else {
            continue;
        };
        let [us, vs] = [0, 1].map(|k| {
            let (low, high) =
                ((p[k].min(q[k]).min(r[k]) - 1e-6).ceil(), (p[k].max(q[k]).max(r[k]) + 1e-6).floor() + 1.0);
            low as usize..(high as usize).min(cube.side + 1)
        });
        for node in vs.flat_map(|v| us.clone().map(move |u| cube.node(face, u, v))) {
            let shares = sides.map(|side| side.dot(cube.direction(node)) / volume);
            let radius = 1.0 / shares.iter().sum::<f64>();
            if radius > 0.0 && shares.iter().all(|share| share * radius >= -1e-9) {
                if radii[node] > 0.0 && (radii[node] - radius).abs() > SAME_SURFACE * radius {
                    return false;
                }
                radii[node] = radii[node].max(radius);
            }
        }
    }
    true
}

/// Each node blends its nearest points by direction, with weights that fall to zero at the next nearest
/// (Franke and Little's form of Shepard's method), so that the surface has no steps.
pub fn from_points(cube: Cube, points: &[[f64; 3]]) -> Result<Vec<f64>, HeightfieldError> {
    let entry = |(index, &point): (usize, &[f64; 3])| {
        let direction = unit(point.into()).ok_or(HeightfieldError::BadPoint(index))?;
        Ok(GeomWithData::<[f64; 3], f64>::new(direction.into(), DVec3::from(point).mag()))
    };
    let mut entries = points.iter().enumerate().map(entry).collect::<Result<Vec<_>, _>>()?;
    // Of points in one direction the outermost is the surface.
    entries.sort_unstable_by_key(|entry| (entry.geom().map(f64::to_bits), !entry.data.to_bits()));
    entries.dedup_by_key(|entry| *entry.geom());
    if entries.len() <= NEIGHBOURS {
        return Err(HeightfieldError::TooFewPoints);
    }
    let (tree, mut nearest) = (RTree::bulk_load(entries), Vec::with_capacity(NEIGHBOURS + 1));
    let radius = |node: usize| {
        stop_if_asked();
        nearest.clear();
        nearest.extend(
            tree.nearest_neighbor_iter_with_distance_2(cube.direction(node).into()).take(NEIGHBOURS + 1),
        );
        if nearest[0].1 > WIDEST_GAP {
            return Err(HeightfieldError::Hole { direction: cube.direction(node).into() });
        }
        let reach = nearest[NEIGHBOURS].1.sqrt() * (1.0 + 1e-9);
        let weight = |squared: f64| {
            (1.0 / (squared.sqrt() + 1e-12) - 1.0 / (reach + 2e-12))
                * (1.0 / (squared.sqrt() + 1e-12) - 1.0 / (reach + 2e-12))
        };
        let sums = nearest.iter().fold([0.0; 2], |[sum, total], (entry, squared)| {
            [sum + weight(*squared) * entry.data, total + weight(*squared)]
        });
        Ok(sums[0] / sums[1])
    };
    (0..cube.nodes()).map(radius).collect()
}

/// A lumpy body: plane waves of rising frequency, whose amplitudes add up to `roughness`.
pub fn asteroid(radius: f64, roughness: f64, seed: u64) -> impl Fn([f64; 3]) -> f64 {
    let random = &mut Random::new(seed, 0);
    let mut wave = |index: i32| {
        let frequency = 1.5 + 0.05 * f64::from(index * index);
        let axis = DVec3::from([0; 3].map(|_| random.between(-1.0, 1.0))).normalized();
        (axis * frequency, random.between(0.0, TAU), 1.0 / (frequency * frequency.sqrt()))
    };
    let waves: Vec<(DVec3, f64, f64)> = (0..24).map(&mut wave).collect();
    let scale = roughness / waves.iter().map(|wave| wave.2).sum::<f64>();
    move |direction| {
        radius
            * (1.0
                + scale
                    * waves
                        .iter()
                        .map(|(axis, phase, size)| size * libm::sin(axis.dot(direction.into()) + phase))
                        .sum::<f64>())
    }
}
