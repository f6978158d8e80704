//! Batches of points, directions and velocities, into and out of a pose's frame.

use trackspace_core::Axes;
use trackspace_core::internal::{Kernel, Lanes, MAX_LANES};

use super::pose::splat;
use crate::batch::{Dispatch, LoadVectors, check_length};
use crate::{CallError, Engine, Pose, Vectors};

impl Pose {
    /// Local points in the world.
    pub fn points_to_world<'a>(
        &self,
        engine: &Engine,
        points: impl Into<Vectors<'a>>,
        out: &mut Vec<[f64; 3]>,
    ) {
        self.transform(engine, Job::PointsToWorld, points.into(), out);
    }

    /// World points in the frame.
    pub fn points_to_local<'a>(
        &self,
        engine: &Engine,
        points: impl Into<Vectors<'a>>,
        out: &mut Vec<[f64; 3]>,
    ) {
        self.transform(engine, Job::PointsToLocal, points.into(), out);
    }

    /// Local directions in the world.
    pub fn directions_to_world<'a>(
        &self,
        engine: &Engine,
        directions: impl Into<Vectors<'a>>,
        out: &mut Vec<[f64; 3]>,
    ) {
        self.transform(engine, Job::DirectionsToWorld, directions.into(), out);
    }

    /// World directions in the frame.
    pub fn directions_to_local<'a>(
        &self,
        engine: &Engine,
        directions: impl Into<Vectors<'a>>,
        out: &mut Vec<[f64; 3]>,
    ) {
        self.transform(engine, Job::DirectionsToLocal, directions.into(), out);
    }

    /// The world velocities of things that have these local points and velocities.
    ///
    /// # Errors
    /// If the counts differ.
    pub fn velocities_to_world<'a>(
        &self,
        engine: &Engine,
        points: impl Into<Vectors<'a>>,
        velocities: impl Into<Vectors<'a>>,
        out: &mut Vec<[f64; 3]>,
    ) -> Result<(), CallError> {
        let (points, velocities) = (points.into(), velocities.into());
        check_length("velocities", points.len(), velocities.len())?;
        self.transform(engine, Job::VelocitiesToWorld(points), velocities, out);
        Ok(())
    }

    /// The velocities, as seen in the frame, of things that have these world points and velocities.
    ///
    /// # Errors
    /// If the counts differ.
    pub fn velocities_to_local<'a>(
        &self,
        engine: &Engine,
        points: impl Into<Vectors<'a>>,
        velocities: impl Into<Vectors<'a>>,
        out: &mut Vec<[f64; 3]>,
    ) -> Result<(), CallError> {
        let (points, velocities) = (points.into(), velocities.into());
        check_length("velocities", points.len(), velocities.len())?;
        self.transform(engine, Job::VelocitiesToLocal(points), velocities, out);
        Ok(())
    }

    /// LastFix limits these, so they run on one thread.
    fn transform(&self, engine: &Engine, job: Job<'_>, vectors: Vectors<'_>, out: &mut Vec<[f64; 3]>) {
        out.resize(vectors.len(), [0.0; 3]);
        engine.backend().run(Transform { pose: self, job, vectors, out });
    }
}

/// The jobs on velocities hold the points.
#[derive(Clone, Copy)]
enum Job<'a> {
    PointsToWorld,
    PointsToLocal,
    DirectionsToWorld,
    DirectionsToLocal,
    VelocitiesToWorld(Vectors<'a>),
    VelocitiesToLocal(Vectors<'a>),
}

struct Transform<'a> {
    pose: &'a Pose,
    job: Job<'a>,
    vectors: Vectors<'a>,
    out: &'a mut [[f64; 3]],
}

impl Kernel for Transform<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let pose = self.pose;
        let (origin, drift, spin) =
            (splat(lanes, pose.position), splat(lanes, pose.velocity), splat(lanes, pose.spin));
        for (first, out) in (0..).step_by(L::COUNT).zip(self.out.chunks_mut(L::COUNT)) {
            let vector = self.vectors.load(lanes, first, Axes::ZUp);
            let result = match &self.job {
                Job::PointsToWorld => pose.turn(lanes, vector) + origin,
                Job::PointsToLocal => pose.local(lanes, vector),
                Job::DirectionsToWorld => pose.turn(lanes, vector),
                Job::DirectionsToLocal => pose.turn_back(lanes, vector),
                Job::VelocitiesToWorld(points) => {
                    pose.turn(lanes, vector)
                        + drift
                        + spin.cross(pose.turn(lanes, points.load(lanes, first, Axes::ZUp)))
                }
                Job::VelocitiesToLocal(points) => pose.turn_back(
                    lanes,
                    vector - drift - spin.cross(points.load(lanes, first, Axes::ZUp) - origin),
                ),
            };
            let [mut x, mut y, mut z] = [[0.0; MAX_LANES]; 3];
            lanes.store_f64(result.x, &mut x);
            lanes.store_f64(result.y, &mut y);
            lanes.store_f64(result.z, &mut z);
            out.iter_mut().enumerate().for_each(|(lane, out)| *out = [x[lane], y[lane], z[lane]]);
        }
    }
}
