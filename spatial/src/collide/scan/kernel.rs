//! The scans of one piece of a batch, car by car.

use trackspace_core::internal::{Backend, Kernel, Lanes, Split, TrackModel};
use ultraviolet::{DVec2, DVec3};

use super::beams::{Beams, Window};
use super::canvas::{Canvas, NOTHING, Segments};
use super::noise::Noise;
use super::request::{Scan, TrackedCar};
use super::surroundings::Surroundings;
use super::sweep::Sweep;
use super::targets::Targets;
use super::view::View;
use crate::Status;
use crate::batch::{LoadVectors, get_direction};
use crate::collide::plane::{Plane, road_axes};

/// Cars whose stations are found in one go, so that their square roots and cache misses overlap.
const STATIONS_AT_ONCE: usize = 8;
/// Metres from the origin beyond which a position gives no scan.
const FARTHEST: f64 = 1e15;

/// The sensor that every car carries.
#[derive(Clone, Debug)]
pub struct Sensor {
    pub beams: Beams,
    pub max_range: f64,
    /// Metres forward and to the left of the car's position.
    pub mount: DVec2,
    pub noise: Noise,
}

/// The working memory of one thread.
#[derive(Debug, Default)]
pub struct Memory {
    sweep: Sweep,
    canvas: Canvas,
    segments: Segments,
    unsettled: Vec<Window>,
    surroundings: Surroundings,
}

/// The results of some cars.
pub struct Results<'a> {
    pub ranges: &'a mut [f32],
    /// Empty if not wanted.
    pub codes: &'a mut [i32],
    pub beams: usize,
}

impl Split for Results<'_> {
    fn rows(&self) -> usize {
        self.ranges.len() / self.beams
    }

    fn split_at(self, middle: usize) -> (Self, Self) {
        let Self { ranges, codes, beams } = self;
        let (ranges, codes) =
            (ranges.split_at_mut(middle * beams), codes.split_at_mut((middle * beams).min(codes.len())));
        (Self { ranges: ranges.0, codes: codes.0, beams }, Self { ranges: ranges.1, codes: codes.1, beams })
    }
}

/// All that the cars of a call share.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub sensor: &'a Sensor,
    pub targets: &'a Targets,
    pub scan: &'a Scan<'a>,
    pub backend: Backend,
}

/// Where one car's scan is taken.
#[derive(Clone, Copy)]
struct Station<'a> {
    car: TrackedCar<'a>,
    /// Its row among the positions.
    row: usize,
    cell: usize,
    plane: Plane,
}

impl<'a> Call<'a> {
    /// `None` if the car has no position or no heading.
    #[inline(always)]
    fn station(&self, index: usize) -> Option<Station<'a>> {
        let Scan { cars, positions, headings, rows, .. } = self.scan;
        let row = rows.map_or(index, |rows| rows[index]);
        let car = cars.get(row)?;
        let (model, fixes) = (car.tracker.track().model(), car.tracker.fixes());
        let position = positions.get(row, model.axes);
        (fixes.status()[car.row] != Status::Invalid && position.mag_sq() <= FARTHEST * FARTHEST)
            .then_some(())?;
        let spot = model.spot(fixes.route()[car.row].into(), fixes.s()[car.row]);
        let [_, up] = road_axes(model, spot.cell, spot.t);
        let mut heading = get_direction(headings, positions.frame(), row, model.axes);
        if headings.is_flat() && positions.frame().is_none() {
            // The direction in the plane that looks so from above.
            heading = DVec3::new(heading.x * up.z, heading.y * up.z, -heading.dot(up)) * up.z.signum();
        }
        let mut plane = Plane::new(position, heading, up)?;
        if positions.is_flat() {
            plane.origin.z =
                model.table.extended_section(spot.cell, spot.t).point(fixes.v()[car.row].into(), 0.0).z;
        }
        plane.origin += plane.lift(self.sensor.mount);
        Some(Station { car, row, cell: spot.cell, plane })
    }
}

pub struct ScanPiece<'a> {
    pub call: Call<'a>,
    /// The place of its first car among those of the call.
    pub first: usize,
    pub results: Results<'a>,
    pub memory: &'a mut Memory,
}

impl Kernel for ScanPiece<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { call, first, mut results, memory } = self;
        let Sensor { beams, max_range, .. } = call.sensor;
        let (cars, mut stations) = (results.rows(), [None; STATIONS_AT_ONCE]);
        memory.canvas.prepare(beams, *max_range as f32, !results.codes.is_empty());
        for car in 0..cars {
            if car % STATIONS_AT_ONCE == 0 {
                for (station, car) in stations.iter_mut().zip(car..cars) {
                    *station = call.station(first + car);
                }
            }
            let own;
            (own, results) = results.split_at(1);
            match &stations[car % STATIONS_AT_ONCE] {
                Some(station) => {
                    memory.scan(lanes, &call, station);
                    deliver(call.sensor, &memory.canvas, &station.car, own);
                }
                None => {
                    own.ranges.fill(f32::NAN);
                    own.codes.fill(NOTHING);
                }
            }
        }
    }
}

impl Memory {
    /// Leaves one car's ranges on the canvas.
    #[inline(always)]
    fn scan<L: Lanes>(&mut self, lanes: L, call: &Call<'_>, station: &Station<'_>) {
        let (Station { car, row, cell, plane }, Sensor { beams, max_range, .. }) = (*station, call.sensor);
        let model = car.tracker.track().model();
        let view = &View {
            model,
            outline: model.outline(),
            columns: model.gate_columns(),
            beams,
            max_range: *max_range,
            plane,
        };
        let Self { sweep, canvas, segments, unsettled, surroundings } = self;
        sweep.run(lanes, view, cell);
        sweep.spans.fill(lanes, view.beams, &sweep.points, canvas, unsettled);
        if !unsettled.is_empty() {
            surroundings.list(view, call.backend, cell, segments, &mut sweep.seen);
            lanes.apart(
                #[inline(always)]
                || canvas.draw(lanes, view.beams, segments, unsettled),
            );
        }
        if !call.targets.is_empty() {
            call.targets.list(view, row, car.company(), &sweep.seen, segments);
            canvas.draw(lanes, view.beams, segments, &[Window { first: 0, end: view.beams.count() }]);
        }
    }
}

/// Copies a car's results into the caller's order, and adds the noise.
#[inline(always)]
fn deliver(sensor: &Sensor, canvas: &Canvas, car: &TrackedCar<'_>, results: Results<'_>) {
    let Sensor { beams, max_range, noise, .. } = sensor;
    copy_in_order(&canvas.ranges, &beams.places, results.ranges);
    if !results.codes.is_empty() {
        copy_in_order(&canvas.codes, &beams.places, results.codes);
    }
    if noise.deviation > 0.0 {
        noise.add_to(results.ranges, *max_range as f32, car.race, car.tracker.keys()[car.row]);
    }
}

#[inline(always)]
fn copy_in_order<T: Copy>(sorted: &[T], places: &[u32], out: &mut [T]) {
    if places.is_empty() {
        out.copy_from_slice(&sorted[..out.len()]);
    }
    places.iter().zip(sorted).for_each(|(&place, &value)| out[place as usize] = value);
}
