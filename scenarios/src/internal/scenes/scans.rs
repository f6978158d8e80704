//! Lidar scans from every car, in races of four.

use trackspace::{Beams, Boxes, Car, Engine, Scan, Scanner, Track, Tracker, outline};
use trackspace_core::internal::{AxesConversion, Digest, TrackModel};
use ultraviolet::{DVec2, DVec3};

use super::collisions::{HALF_SIZE, facing_along};
use crate::internal::constants::TICK;
use crate::internal::stopwatch::{Checked, Pass, Stopwatch};
use crate::internal::workload::Workload;

/// The cars by default. Their dense scans are 4 MB.
pub const SCANNING_CARS: usize = 1000;
const CARS_PER_RACE: usize = 4;
/// Road widths from one car of a race to the next, so that they are in sight of each other.
const SPACING_WIDTHS: f64 = 1.5;
const CHECKED_CARS: usize = 8;
/// Metres within which a range is right. A beam that passes within a tenth of that of a corner may go either way.
const TOLERANCE: f64 = 1e-3;

/// A sensor, and the size of the cars that carry it.
#[derive(Clone, Copy)]
pub struct Lidar {
    pub beams: usize,
    pub fov: f64,
    pub max_range: f64,
    /// `None` if the cars do not see each other.
    pub half_size: Option<[f32; 3]>,
}

impl Lidar {
    /// That of F1TENTH's cars.
    pub const DENSE: Self = Self { beams: 1080, fov: 4.7, max_range: 30.0, half_size: None };
    pub const DENSE_WITH_CARS: Self = Self { half_size: Some([0.29, 0.155, 0.1]), ..Self::DENSE };
    /// The range finders of a full-size learning car.
    pub const SPARSE: Self = Self { beams: 19, fov: std::f64::consts::PI, max_range: 200.0, half_size: None };
}

/// The cars on one tick.
pub struct Poses {
    pub positions: Vec<[f64; 3]>,
    pub headings: Vec<[f64; 3]>,
    rotations: Vec<[f32; 4]>,
}

pub struct ScanningCars {
    pub track: Track,
    pub ticks: Vec<Poses>,
    lidar: Lidar,
}

impl ScanningCars {
    pub fn new(workload: &Workload, lidar: Lidar) -> Self {
        let (track, height) = (workload.track.clone(), f64::from(lidar.half_size.unwrap_or(HALF_SIZE)[2]));
        let spacing = SPACING_WIDTHS * track.ranges().width[0];
        let poses = |tick: usize| {
            let mut poses = Poses { positions: Vec::new(), headings: Vec::new(), rotations: Vec::new() };
            for car in 0..workload.cars() {
                let place = car % CARS_PER_RACE;
                let road = track.section(workload.truth(tick, car - place)[0] + place as f64 * spacing);
                poses.positions.push(road.at_v(workload.truth(tick, car)[1], height));
                poses.headings.push(road.forward);
                poses.rotations.push(facing_along(&road));
            }
            poses
        };
        Self { ticks: (0..workload.ticks.len()).map(poses).collect(), track, lidar }
    }

    /// Times the scans alone; the tracker's tick is the `resolve` scenario.
    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let (Lidar { beams, fov, max_range, half_size }, cars) = (self.lidar, self.ticks[0].positions.len());
        let mut tracker = Tracker::new(&self.track, 0).with_engine(engine.clone());
        for car in 0..cars {
            tracker.add(Car::new(car as u64).group((car / CARS_PER_RACE) as u32))?;
        }
        let mut scanner = Scanner::new(Beams::fan(beams, fov)?, max_range)?.with_engine(engine.clone());
        let mut ranges = Vec::new();
        for Poses { positions, headings, rotations } in &self.ticks {
            tracker.update(positions, TICK)?;
            watch.stage("scan", cars, || {
                let mut scan = Scan::new(&tracker, positions, headings);
                if half_size.is_some() {
                    scan = scan.boxes(Boxes::new(positions, rotations, half_size.as_slice())?);
                }
                Ok(scanner.scan(scan, &mut ranges)?)
            })?;
        }
        if watch.checks_the_end() {
            (0..cars.min(CHECKED_CARS))
                .try_for_each(|car| self.check(&tracker, &scanner, car, &ranges[car * beams..]))?;
        }
        let mut digest = Digest::default();
        ranges.iter().for_each(|range| digest.add(range.to_bits().into()));
        Ok(watch.finish(digest.value(), (scanner, ranges)))
    }

    /// Compares one car's last scan with every wall and box in f64. On a flat track each beam must end at the first that
    /// it meets. Elsewhere some are on other decks, and it must end at one of them.
    fn check(&self, tracker: &Tracker, scanner: &Scanner, car: usize, ranges: &[f32]) -> Checked {
        let (segments, model) = (self.segments_seen_by(tracker, car), self.track.model());
        // The boxes below are upright, and two roads that each tilt by 30 degrees may differ by 60.
        let is_beyond_check = self.lidar.half_size.is_some() || model.table.up.iter().any(|up| up.z < 0.87);
        for (&angle, &found) in scanner.beams().angles().iter().zip(ranges) {
            let (direction, found) = (DVec2::new(libm::cos(angle), libm::sin(angle)), f64::from(found));
            let sideways = |point: DVec2| direction.x * point.y - direction.y * point.x;
            let crossed =
                segments.iter().filter(|&&[from, to]| (sideways(from) > 0.0) != (sideways(to) > 0.0));
            let distances = crossed.map(|&[from, to]| {
                (from + (to - from) * (sideways(from) / (sideways(from) - sideways(to)))).dot(direction)
            });
            let mut ends = distances.filter(|&distance| distance >= 0.0).chain([scanner.max_range()]);
            let is_right = match model.outline().is_flat {
                true => (ends.fold(f64::MAX, f64::min) - found).abs() <= TOLERANCE,
                false => ends.any(|end| (end - found).abs() <= TOLERANCE) || is_beyond_check && found >= 0.0,
            };
            if !is_right
                && !segments.as_flattened().iter().any(|&corner| sideways(corner).abs() < TOLERANCE / 10.0)
            {
                return Err(
                    format!("the beam of car {car} at {angle} radians does not end after {found} m").into()
                );
            }
        }
        Ok(())
    }

    /// In the plane of its scan.
    fn segments_seen_by(&self, tracker: &Tracker, car: usize) -> Vec<[DVec2; 2]> {
        let (Poses { positions, headings, .. }, axes) =
            (&self.ticks[self.ticks.len() - 1], self.track.axes());
        let road = self.track.section_on(tracker.fixes().route()[car].into(), tracker.fixes().s()[car]);
        let up = road.map_or(DVec3::unit_z(), |road| axes.to_internal(road.up));
        let left = up.cross(axes.to_internal(headings[car])).normalized();
        let direction = |vector: DVec3| DVec2::new(vector.dot(left.cross(up)), vector.dot(left));
        let project = |point: [f64; 3]| direction(axes.to_internal(point) - axes.to_internal(positions[car]));
        let walls = outline(&self.track);
        let mut segments: Vec<_> = walls
            .iter()
            .flat_map(|wall| wall.points.windows(2))
            .map(|ends| [ends[0], ends[1]].map(project))
            .collect();
        let Some([length, width, _]) = self.lidar.half_size else { return segments };
        let race = car - car % CARS_PER_RACE;
        for other in (race..positions.len().min(race + CARS_PER_RACE)).filter(|&other| other != car) {
            let forward = direction(axes.to_internal(headings[other]));
            let (ahead, aside) =
                (forward * f64::from(length), DVec2::new(-forward.y, forward.x) * f64::from(width));
            let corners = [ahead + aside, aside - ahead, -ahead - aside, ahead - aside]
                .map(|arm| project(positions[other]) + arm);
            segments.extend((0..4).map(|side| [corners[side], corners[(side + 1) % 4]]));
        }
        segments
    }
}
