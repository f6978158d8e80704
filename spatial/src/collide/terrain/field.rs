//! A heightfield: its making, and the questions that it answers.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use trackspace_core::internal::{PerRow, stop_if_asked, unit_or_zero};
use ultraviolet::DVec3;

use super::cube::Cube;
use super::error::MOST_CELLS_PER_SIDE;
use super::query::{Altitudes, Cell, Ground};
use super::{HeightfieldError, sources};
use crate::batch::{Dispatch, check_length};
use crate::{Boxes, CallError, Engine, Pose, Vectors};

/// Rows from which threads pay.
const PARALLEL_FROM: usize = 32_768;

/// The surface of a body that is star-shaped about its local origin, as a radius for each direction.
///
/// It is a cube map with `resolution` cells along each face's side, of 64 bytes each, and is continuous
/// everywhere. Clones share the cells. The queries replace the contents of the vector that they are given.
#[derive(Clone, Debug)]
pub struct Heightfield {
    cube: Cube,
    cells: Arc<[Cell]>,
    radii: Arc<[f64]>,
    engine: Engine,
}

impl Heightfield {
    /// From a closed mesh, whose triangles may face either way. A hole that holds no corner of a cell is bridged.
    ///
    /// # Errors
    /// If the mesh has holes or bad vertices, or is not star-shaped. All constructors check the resolution.
    pub fn from_mesh(
        vertices: &[[f64; 3]],
        triangles: &[[u32; 3]],
        resolution: usize,
    ) -> Result<Self, HeightfieldError> {
        Self::new(resolution, |cube| sources::from_mesh(cube, vertices, triangles))
    }

    /// From points on the surface, in any order.
    ///
    /// # Errors
    /// If there are too few, one is bad, or they do not lie around the origin.
    pub fn from_points(points: &[[f64; 3]], resolution: usize) -> Result<Self, HeightfieldError> {
        Self::new(resolution, |cube| sources::from_points(cube, points))
    }

    /// From a function that gives the radius in a unit direction.
    ///
    /// # Errors
    /// If a radius is not positive and finite.
    pub fn from_fn(resolution: usize, radius: impl Fn([f64; 3]) -> f64) -> Result<Self, HeightfieldError> {
        Self::new(resolution, |cube| {
            Ok((0..cube.nodes())
                .inspect(|_| stop_if_asked())
                .map(|node| radius(cube.direction(node).into()))
                .collect())
        })
    }

    /// A seeded, lumpy body whose radius strays from the mean by at most the share `roughness`.
    ///
    /// # Errors
    /// If that makes a radius that is not positive.
    pub fn asteroid(
        radius: f64,
        roughness: f64,
        seed: u64,
        resolution: usize,
    ) -> Result<Self, HeightfieldError> {
        Self::from_fn(resolution, sources::asteroid(radius, roughness, seed))
    }

    fn new(
        side: usize,
        radii: impl FnOnce(Cube) -> Result<Vec<f64>, HeightfieldError>,
    ) -> Result<Self, HeightfieldError> {
        let cube = (2..=MOST_CELLS_PER_SIDE)
            .contains(&side)
            .then_some(Cube { side })
            .ok_or(HeightfieldError::Resolution(side))?;
        let radii = radii(cube)?;
        if let Some(node) = radii.iter().position(|radius| !(1e-6..=1e12).contains(radius)) {
            return Err(HeightfieldError::BadRadius { direction: cube.direction(node).into() });
        }
        let node = |node: usize| {
            stop_if_asked();
            let outward = cube.direction(node);
            let east = unit_or_zero(outward.cross(if outward.z.abs() < 0.9 {
                DVec3::unit_z()
            } else {
                DVec3::unit_x()
            }));
            let slope = |tangent: DVec3| {
                let [ahead, behind] =
                    [1.0, -1.0].map(|sign| cube.sample(&radii, outward + tangent * (sign / side as f64)));
                tangent * ((ahead - behind) * side as f64 / 2.0)
            };
            let normal = unit_or_zero(outward - (slope(east) + slope(outward.cross(east))) / radii[node]);
            [radii[node], normal.x, normal.y, normal.z].map(|value| value as f32)
        };
        let nodes: Vec<[f32; 4]> = (0..cube.nodes()).map(node).collect();
        let cell = |cell: usize| {
            let (face, v, u) = (cell / (side * side), cell / side % side, cell % side);
            Cell(std::array::from_fn(|word| nodes[cube.node(face, u + word / 4 % 2, v + word / 8)][word % 4]))
        };
        Ok(Self {
            cube,
            cells: (0..6 * side * side).map(cell).collect(),
            radii: radii.into(),
            engine: Engine::new(),
        })
    }

    /// Chooses the SIMD level and the threads.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The radius in a local direction of any length.
    pub fn radius(&self, direction: [f64; 3]) -> f64 {
        self.cube.sample(&self.radii, if direction == [0.0; 3] { DVec3::unit_x() } else { direction.into() })
    }

    /// The radii at the middles of a grid's cells, row by row: from the local +z pole to the -z pole, and in
    /// each row from longitude -180 to 180 degrees, with 0 along +x and 90 along +y.
    pub fn to_latitude_longitude(&self, rows: usize, columns: usize) -> Vec<f64> {
        let radius = |row: usize, column: usize| {
            let (from_pole, longitude) =
                (PI * (row as f64 + 0.5) / rows as f64, TAU * (column as f64 + 0.5) / columns as f64 - PI);
            let ((ring, z), (y, x)) = (libm::sincos(from_pole), libm::sincos(longitude));
            self.radius([ring * x, ring * y, z])
        };
        (0..rows).flat_map(|row| (0..columns).map(move |column| radius(row, column))).collect()
    }

    /// The ground under world points, with the body at a pose. The very centre counts as lying toward local +x.
    pub fn under_points<'a>(&self, pose: &Pose, points: impl Into<Vectors<'a>>, grounds: &mut Vec<Ground>) {
        let points = &points.into();
        grounds.resize(points.len(), Ground::default());
        self.engine.for_pieces(PerRow { items: grounds, each: 1 }, PARALLEL_FROM, |first, piece| {
            self.engine.backend().run(Altitudes {
                side: self.cube.side,
                cells: &self.cells,
                pose,
                points,
                first,
                grounds: piece.items,
            });
        });
    }

    /// The ground under spheres, with one radius for each or one for all. Each is tested against the tangent
    /// plane below its centre, so it should be small beside the body's features.
    ///
    /// # Errors
    /// If the counts differ.
    pub fn under_spheres<'a>(
        &self,
        pose: &Pose,
        centres: impl Into<Vectors<'a>>,
        radii: &[f32],
        grounds: &mut Vec<Ground>,
    ) -> Result<(), CallError> {
        let centres = centres.into();
        check_length("radii", if radii.len() == 1 { 1 } else { centres.len() }, radii.len())?;
        self.under_points(pose, centres, grounds);
        for (ground, radius) in grounds.iter_mut().zip(radii.iter().cycle()) {
            (ground.altitude, ground.clearance) = (ground.altitude - radius, ground.clearance - radius);
            ground.hit = ground.clearance <= 0.0;
        }
        Ok(())
    }

    /// The ground under the lowest corner of each box.
    pub fn under_boxes(&self, pose: &Pose, boxes: &Boxes<'_>, grounds: &mut Vec<Ground>) {
        const BATCH: usize = 8;
        grounds.resize(boxes.len(), Ground::default());
        let boxes = &boxes.in_world();
        self.engine.for_pieces(PerRow { items: grounds, each: 1 }, PARALLEL_FROM / 8, |first, piece| {
            for (first, grounds) in (first..).step_by(BATCH).zip(piece.items.chunks_mut(BATCH)) {
                let (mut corners, mut under) = ([[[f64::NAN; 3]; 8]; BATCH], [Ground::default(); 8 * BATCH]);
                (0..grounds.len()).for_each(|index| {
                    corners[index] = boxes.corners(first + index).unwrap_or(corners[index])
                });
                let points = &corners.as_flattened().into();
                self.engine.backend().run(Altitudes {
                    side: self.cube.side,
                    cells: &self.cells,
                    pose,
                    points,
                    first: 0,
                    grounds: &mut under,
                });
                for (ground, under) in grounds.iter_mut().zip(under.chunks(8)) {
                    *ground = under.iter().fold(under[0], |lowest, &other| {
                        if other.altitude < lowest.altitude { other } else { lowest }
                    });
                }
            }
        });
    }
}

/// A field as the radii at its nodes, for bindings.
pub trait HeightfieldNodes: Sized {
    /// From what [`Self::radii`] gave, or from a function of all the nodes' directions at once.
    fn from_nodes(
        resolution: usize,
        radii: impl FnOnce(Vec<[f64; 3]>) -> Vec<f64>,
    ) -> Result<Self, HeightfieldError>;

    /// The resolution, and the radius at each node.
    fn radii(&self) -> (usize, &[f64]);
}

impl HeightfieldNodes for Heightfield {
    fn from_nodes(
        resolution: usize,
        radii: impl FnOnce(Vec<[f64; 3]>) -> Vec<f64>,
    ) -> Result<Self, HeightfieldError> {
        Self::new(resolution, |cube| {
            let mut radii = radii((0..cube.nodes()).map(|node| cube.direction(node).into()).collect());
            radii.resize(cube.nodes(), f64::NAN);
            Ok(radii)
        })
    }

    fn radii(&self) -> (usize, &[f64]) {
        (self.cube.side, &self.radii)
    }
}
