//! The public face of scans: its settings, its checks and its threads.

use trackspace_core::Track;
use trackspace_core::internal::TrackModel;
use ultraviolet::DVec2;

use super::canvas::{NOTHING, STEEP_ROAD, WALL};
use super::kernel::{Call, Memory, Results, ScanPiece, Sensor};
use super::noise::Noise;
use super::request::Cars;
use super::targets::Targets;
use super::{Beams, Scan};
use crate::batch::{Dispatch, Division, PerThread, check_length, check_range, resize_results};
use crate::{CallError, Engine, Locator};

/// Beams from which threads pay, with each scan counted as this many more for its sweep.
const PARALLEL_FROM: usize = 150_000;
const BEAMS_PER_SWEEP: usize = 300;
/// Metres: the longest range or mounting offset.
const FARTHEST: f64 = 1e9;

/// A 2D lidar on every car: the distance to the first wall or box along each of a fan of beams.
///
/// The fan lies in the plane of the road at the car. Walls and boxes are projected into that plane, so a hill or a bank
/// hides nothing, and on a flat track a scan is the plain 2D ray cast. Other decks are never seen, and road that is
/// tilted over 60 degrees from the plane ends a beam.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_spatial::{Beams, Scan, Scanner, Tracker};
/// let track = Generator::new(TrackKind::Oval).build()?;
/// let mut scanner = Scanner::new(Beams::fan(3, std::f64::consts::PI)?, 30.0)?;
/// let (positions, headings) = ([track.place(100.0, 0.5, 0.3)], [track.section(100.0).forward]);
/// let (mut tracker, mut ranges) = (Tracker::new(&track, 1), Vec::new());
/// tracker.update(&positions, 0.01)?;
/// scanner.scan(Scan::new(&tracker, &positions, &headings), &mut ranges)?;
/// // The road is 12 m wide: right, ahead and left.
/// assert!((ranges[0] - 3.0).abs() < 1e-3 && ranges[1] == 30.0 && (ranges[2] - 9.0).abs() < 1e-3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scanner {
    engine: Engine,
    sensor: Sensor,
    targets: Targets,
    /// Finds the road that each obstacle stands on.
    locator: Option<(Track, Locator)>,
    memory: PerThread<Memory>,
}

impl Scanner {
    /// What a beam that meets nothing within range has hit. A car's box is reported by its row, and an obstacle by the
    /// number of rows plus its index.
    pub const NOTHING: i32 = NOTHING;
    /// What a beam that meets a wall has hit.
    pub const WALL: i32 = WALL;
    /// What a beam has hit that ends where the road tilts over 60 degrees from the scan's plane.
    pub const STEEP_ROAD: i32 = STEEP_ROAD;

    /// A scanner at each car's position, with no noise. It serves any track; the first scan on one works out its outline.
    ///
    /// # Errors
    /// Unless the range is above 0 and at most 1e9 metres.
    pub fn new(beams: Beams, max_range: f64) -> Result<Self, CallError> {
        check_range(
            "the range",
            "above 0 and at most 1e9",
            max_range,
            max_range > 0.0 && max_range <= FARTHEST,
        )?;
        Ok(Self {
            engine: Engine::new(),
            sensor: Sensor { beams, max_range, mount: DVec2::zero(), noise: Noise::default() },
            targets: Targets::default(),
            locator: None,
            memory: PerThread::default(),
        })
    }

    /// Chooses the SIMD level and the threads.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { locator: None, engine, ..self }
    }

    /// Mounts the sensor some metres forward and to the left of the car's position.
    ///
    /// # Errors
    /// Unless both are within 1e9 metres.
    pub fn with_mount(mut self, forward: f64, left: f64) -> Result<Self, CallError> {
        for metres in [forward, left] {
            check_range("the mounting offset", "from -1e9 to 1e9", metres, metres.abs() <= FARTHEST)?;
        }
        self.sensor.mount = DVec2::new(forward, left);
        Ok(self)
    }

    /// Adds Gaussian noise with this standard deviation in metres to each beam that meets something, keeping it within
    /// the range. A car's draws depend on the seed, on the number of scans since it was set, and on its key and its group, or in a batch its race.
    ///
    /// # Errors
    /// Unless the deviation is from 0 to 1e9.
    pub fn with_noise(mut self, deviation: f64, seed: u64) -> Result<Self, CallError> {
        check_range("the noise", "from 0 to 1e9", deviation, (0.0..=FARTHEST).contains(&deviation))?;
        self.sensor.noise = Noise { deviation: deviation as f32, seed, calls: 0 };
        Ok(self)
    }

    /// Starts the noise afresh.
    pub fn reseed(&mut self, seed: u64) {
        (self.sensor.noise.seed, self.sensor.noise.calls) = (seed, 0);
    }

    /// Its beams.
    pub fn beams(&self) -> &Beams {
        &self.sensor.beams
    }

    /// The value of a beam that meets nothing, in metres.
    pub fn max_range(&self) -> f64 {
        self.sensor.max_range
    }

    /// Replaces the contents of `ranges` by all beams of the first car, then those of the second, and so on. A vacant
    /// row, and a car whose position or heading is not finite or whose heading is zero, gets NaN.
    ///
    /// # Errors
    /// If a count or a listed row does not fit the cars, a batch is given obstacles, or the results do not fit in memory.
    pub fn scan(&mut self, scan: Scan<'_>, ranges: &mut Vec<f32>) -> Result<(), CallError> {
        resize_results(ranges, self.check(&scan)?, self.beams().angles().len(), 0.0)?;
        self.run(&scan, ranges, &mut []);
        Ok(())
    }

    /// As [`Self::scan`], into the caller's memory. If `hits` is given, it gets what each beam hit: see [`Self::NOTHING`].
    ///
    /// # Errors
    /// As there, or if a slice does not have one item per car and beam.
    pub fn scan_into(
        &mut self,
        scan: Scan<'_>,
        ranges: &mut [f32],
        hits: Option<&mut [i32]>,
    ) -> Result<(), CallError> {
        let count = self.check(&scan)?.saturating_mul(self.beams().angles().len());
        check_length("ranges", count, ranges.len())?;
        check_length("hits", count, hits.as_ref().map_or(count, |hits| hits.len()))?;
        self.run(&scan, ranges, hits.unwrap_or_default());
        Ok(())
    }

    /// Gives the number of cars to scan from.
    fn check(&self, scan: &Scan<'_>) -> Result<usize, CallError> {
        let (rows, obstacles) = (scan.cars.rows(), scan.obstacles.map_or(0, |boxes| boxes.len()));
        let allows_them = obstacles == 0 || matches!(scan.cars, Cars::Tracked(_));
        check_range(
            "the number of obstacles",
            "0 in a batch, where each needs a row in its race",
            obstacles as f64,
            allows_them,
        )?;
        check_length("positions", rows, scan.positions.len())?;
        check_length("headings", rows, scan.headings.len())?;
        check_length("boxes", rows, scan.boxes.map_or(rows, |boxes| boxes.len()))?;
        if let Some(&row) = scan.rows.into_iter().flatten().find(|&&row| row >= rows) {
            return Err(CallError::NoSuchCar(row));
        }
        Ok(scan.rows.map_or(rows, <[usize]>::len))
    }

    fn run(&mut self, scan: &Scan<'_>, ranges: &mut [f32], codes: &mut [i32]) {
        self.find_targets(scan);
        let Self { engine, sensor, targets, memory, .. } = self;
        let (call, beams) =
            (Call { sensor, targets, scan, backend: engine.backend() }, sensor.beams.angles().len());
        let division = Division::items((PARALLEL_FROM / (beams + BEAMS_PER_SWEEP)).max(2));
        engine.divide(Results { ranges, codes, beams }, division, memory, |first, results, memory| {
            call.backend.run(ScanPiece { call, first, results, memory });
        });
        sensor.noise.calls += 1;
    }

    fn find_targets(&mut self, scan: &Scan<'_>) {
        let Self { engine, targets, locator, .. } = self;
        targets.clear();
        if let Some(boxes) = &scan.boxes {
            for (row, car) in (0..boxes.len()).filter_map(|row| Some((row, scan.cars.get(row)?))) {
                targets.add(
                    car.tracker,
                    (boxes, row),
                    (car.tracker.fixes(), car.row),
                    Some(car.company()),
                    row,
                );
            }
        }
        if let (Some(boxes), Cars::Tracked(tracker)) = (&scan.obstacles, scan.cars) {
            let track = tracker.track();
            locator.take_if(|(own, _)| !std::ptr::eq(own.model(), track.model()));
            let (_, locator) = locator
                .get_or_insert_with(|| (track.clone(), Locator::new(track).with_engine(engine.clone())));
            let fixes = locator.locate(boxes.centres);
            (0..boxes.len())
                .for_each(|row| targets.add(tracker, (boxes, row), (fixes, row), None, tracker.rows() + row));
        }
        targets.sort();
    }
}

/// The seed of a scanner's noise and the number of scans since it was set, for a binding that saves a scanner.
pub fn noise_state(scanner: &mut Scanner) -> [&mut u64; 2] {
    [&mut scanner.sensor.noise.seed, &mut scanner.sensor.noise.calls]
}
