//! What agents see.

use std::ops::Range;

use trackspace_core::internal::{TrackModel, unit_or_zero};
use trackspace_spatial::{Boxes, Coordinates, LookAhead, Motion, Placer, Scan, Scanner, Vectors};
use ultraviolet::{DMat3, DVec3};

use super::options::EnvironmentOptions;
use crate::simulation::{Learners, Simulation};
use crate::vehicle::half_height;

/// Metres within which another car is observed.
const SIGHT: f32 = 200.0;
/// Stands for a neighbour that is not there.
const NOBODY: [f32; 4] = [SIGHT, 0.0, 0.0, 0.0];

/// Where each part lies in an observation. A part that is not asked for is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// `v`, the heading error, and the speeds along and across the road.
    pub own: Range<usize>,
    /// The car ahead on its route: the metres to it along the road and to the right, and the closing speed. It is
    /// (200, 0, 0) if none is within 200 m.
    pub ahead: Range<usize>,
    /// For each distance, the metres forward and left to the left edge, and then to the right edge.
    pub edges: Range<usize>,
    /// The yaw rate and the steering angle.
    pub turning: Range<usize>,
    /// For each of the nearest cars, its metres forward and left, and its velocity less the agent's in those
    /// directions. It is (200, 0, 0, 0) where there are no more within 200 m.
    pub neighbours: Range<usize>,
    /// The scan's ranges, in metres.
    pub lidar: Range<usize>,
}

impl Layout {
    pub(super) fn of(options: &EnvironmentOptions) -> Self {
        let (mut end, beams) = (0, options.lidar.as_ref().map_or(0, |lidar| lidar.beams().angles().len()));
        let sizes = [
            4,
            3,
            4 * options.distances.len(),
            2 * usize::from(options.turning),
            4 * options.neighbours,
            beams,
        ];
        let [own, ahead, edges, turning, neighbours, lidar] = sizes.map(|size| {
            end += size;
            end - size..end
        });
        Self { own, ahead, edges, turning, neighbours, lidar }
    }

    /// The numbers in one observation.
    #[allow(clippy::len_without_is_empty, reason = "it never is")]
    pub fn len(&self) -> usize {
        self.lidar.end
    }
}

/// Observes some rows of one simulation, with memory that it reuses.
#[derive(Clone, Debug)]
pub struct Observer {
    placer: Placer,
    pub scanner: Option<Scanner>,
    /// The rows to observe.
    pub rows: Vec<usize>,
    /// For each of those, all but the scan; and the scan.
    near: Vec<f32>,
    ranges: Vec<f32>,
    columns: Gathered,
    motions: Vec<Motion>,
    samples: Vec<LookAhead>,
    others: Vec<(f32, usize)>,
    rotations: Vec<[f32; 4]>,
    half_sizes: Vec<[f32; 3]>,
}

#[derive(Clone, Debug, Default)]
struct Gathered {
    s: Vec<f64>,
    v: Vec<f32>,
    height: Vec<f32>,
    route: Vec<u16>,
    velocity: Vec<[f32; 3]>,
    heading: Vec<[f32; 3]>,
}

fn gather<T: Copy>(to: &mut Vec<T>, rows: &[usize], of: impl Fn(usize) -> T) {
    to.clear();
    to.extend(rows.iter().map(|&row| of(row)));
}

impl Observer {
    pub fn new(simulation: &Simulation, options: &EnvironmentOptions) -> Self {
        let tracker = simulation.race().tracker();
        Self {
            placer: Placer::new(tracker.track()).with_engine(tracker.engine().clone()),
            scanner: options.lidar.clone().map(|lidar| lidar.with_engine(tracker.engine().clone())),
            rows: Vec::new(),
            near: Vec::new(),
            ranges: Vec::new(),
            columns: Gathered::default(),
            motions: Vec::new(),
            samples: Vec::new(),
            others: Vec::new(),
            rotations: Vec::new(),
            half_sizes: Vec::new(),
        }
    }

    /// Writes what was last observed of the row at an index.
    #[inline]
    pub fn deliver(&self, layout: &Layout, index: usize, observation: &mut [f32]) {
        let (near, ranges) = observation.split_at_mut(layout.lidar.start);
        near.copy_from_slice(&self.near[index * near.len()..][..near.len()]);
        ranges.copy_from_slice(&self.ranges[index * ranges.len()..][..ranges.len()]);
    }

    pub fn observe(&mut self, simulation: &Simulation, options: &EnvironmentOptions, layout: &Layout) {
        let Self { placer, rows, columns, motions, samples, .. } = self;
        let (fixes, velocities, headings) =
            (simulation.race().tracker().fixes(), simulation.velocities(), simulation.headings());
        let (s, v, height, route) = (fixes.s(), fixes.v(), fixes.height(), fixes.route());
        gather(&mut columns.s, rows, |row| s[row]);
        gather(&mut columns.v, rows, |row| v[row]);
        gather(&mut columns.height, rows, |row| height[row]);
        gather(&mut columns.route, rows, |row| route[row]);
        gather(&mut columns.velocity, rows, |row| velocities.map(|part| part[row]));
        gather(&mut columns.heading, rows, |row| headings.map(|part| part[row]));
        let at = Coordinates::new(&columns.s).v(&columns.v).height(&columns.height).route(&columns.route);
        placer
            .motion(at, &columns.velocity, &columns.heading, motions)
            .expect("the columns are of one length");
        placer
            .look_ahead(at, &columns.heading, None, &options.distances, samples)
            .expect("their size has been checked");

        let (cars, each, vehicles) =
            (options.cars_per_race(), options.distances.len(), simulation.vehicles());
        self.near.resize(rows.len() * layout.lidar.start, 0.0);
        for (index, (near, &row)) in self.near.chunks_exact_mut(layout.lidar.start).zip(&*rows).enumerate() {
            let (Motion { heading_error, along, across, .. }, race) =
                (motions[index], row - row % cars..row - row % cars + cars);
            let [gap, aside, closing] =
                if cars > 1 { car_ahead(simulation, row, race.clone()) } else { [SIGHT, 0.0, 0.0] };
            near[..7].copy_from_slice(&[v[row], heading_error, along, across, gap, aside, closing]);
            for (edges, road) in
                near[layout.edges.clone()].as_chunks_mut().0.iter_mut().zip(&samples[index * each..])
            {
                *edges = [road.left_edge[0], road.left_edge[1], road.right_edge[0], road.right_edge[1]];
            }
            if let [yaw_rate, steer_angle] = &mut near[layout.turning.clone()] {
                (*yaw_rate, *steer_angle) =
                    (vehicles.yaw_rate.values()[row], vehicles.steer_angle.values()[row]);
            }
            if options.neighbours > 0 {
                neighbours(
                    simulation,
                    row,
                    race,
                    &mut self.others,
                    near[layout.neighbours.clone()].as_chunks_mut().0,
                );
            }
        }
        self.scan(simulation, cars > 1);
    }

    fn scan(&mut self, simulation: &Simulation, sees_cars: bool) {
        let Some(scanner) = &mut self.scanner else { return };
        let ([x, y, z], [hx, hy, hz]) = (simulation.positions(), simulation.headings());
        let [positions, headings] = [Vectors::columns(x, y, z), Vectors::columns(hx, hy, hz)]
            .map(|vectors| vectors.expect("they are of one length"));
        let mut scan = Scan::new(simulation.race().tracker(), positions, headings).rows(&self.rows);
        if sees_cars {
            self.rotations.clear();
            self.half_sizes.clear();
            for row in 0..simulation.rows() {
                let (rotation, half_size) = box_of(simulation, row).unwrap_or_default();
                self.rotations.push(rotation);
                self.half_sizes.push(half_size);
            }
            scan = scan.boxes(
                Boxes::new(positions, &self.rotations, &self.half_sizes).expect("there is one per row"),
            );
        }
        scanner.scan(scan, &mut self.ranges).expect("its size has been checked");
    }
}

/// The rotation and the half size of a car that is in the race.
fn box_of(simulation: &Simulation, row: usize) -> Option<([f32; 4], [f32; 3])> {
    let body = simulation.is_racing(row).then(|| simulation.body(row))??;
    let (nose, vehicle) = (DVec3::from(body.heading), simulation.classes()[body.class].vehicle());
    let side = DVec3::from(body.up).cross(nose).normalized();
    let rotation = DMat3::new(nose, side, nose.cross(side)).into_rotor3().into_quaternion_array();
    Some((
        rotation.map(|part| part as f32),
        [vehicle.length as f32 / 2.0, vehicle.width as f32 / 2.0, half_height(vehicle)],
    ))
}

/// See [`Layout::ahead`].
fn car_ahead(simulation: &Simulation, row: usize, race: Range<usize>) -> [f32; 3] {
    let (tracker, velocities) = (simulation.race().tracker(), simulation.velocities());
    let (fixes, model) = (tracker.fixes(), tracker.track().model());
    let same_route =
        race.filter(|&other| fixes.route()[other] == fixes.route()[row] && simulation.is_racing(other));
    let gaps = same_route.map(|other| (model.wrap(fixes.s()[other] - fixes.s()[row]) as f32, other));
    let speed = |row: usize| velocities.iter().map(|part| part[row] * part[row]).sum::<f32>().sqrt();
    match gaps.filter(|&(gap, _)| 0.0 < gap && gap < SIGHT).min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((gap, other)) => [gap, fixes.offset()[other] - fixes.offset()[row], speed(row) - speed(other)],
        None => [SIGHT, 0.0, 0.0],
    }
}

/// See [`Layout::neighbours`].
fn neighbours(
    simulation: &Simulation,
    row: usize,
    race: Range<usize>,
    others: &mut Vec<(f32, usize)>,
    out: &mut [[f32; 4]],
) {
    let (vehicles, track) = (simulation.vehicles(), simulation.course().track());
    let (own, fixes) = (vehicles.get(row, track.axes()), simulation.race().tracker().fixes());
    let spot = track.model().spot(fixes.route()[row].into(), fixes.s()[row]);
    let left = unit_or_zero(track.model().table.extended_section(spot.cell, spot.t).up.cross(own.nose));
    let distance =
        |other: usize| ((vehicles.get(other, track.axes()).position - own.position).mag() as f32, other);
    others.clear();
    others.extend(
        race.filter(|&other| other != row && simulation.is_racing(other))
            .map(distance)
            .filter(|near| near.0 < SIGHT),
    );
    others.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    out.fill(NOBODY);
    for (seen, &(_, other)) in out.iter_mut().zip(&*others) {
        let other = vehicles.get(other, track.axes());
        let (apart, faster) = (other.position - own.position, other.velocity - own.velocity);
        *seen = [apart.dot(own.nose), apart.dot(left), faster.dot(own.nose), faster.dot(left)]
            .map(|part| part as f32);
    }
}
