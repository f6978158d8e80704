//! The kernel of each question that a placer answers.

use std::array::from_fn;

use trackspace_core::Axes;
use trackspace_core::internal::{
    AlignedLine, AxesConversion, Directions, Lanes, MAX_LANES, Model, Ring, V3, atan2, prefetch,
};

use super::sections::{Frame, Sections};
use super::spots::{PREFETCH_ROWS, SpotQueue};
use super::{Coordinates, LookAhead, Motion, RoadFrame};
use crate::batch::{LoadVectors, check_length};
use crate::resolve::Point;
use crate::{CallError, Vectors};

/// One vector of rows.
pub struct Rows<'a> {
    pub model: &'a Model,
    pub directions: &'a Directions,
    pub coordinates: &'a Coordinates<'a>,
    pub first: usize,
    pub spots: SpotQueue<'a>,
}

impl Rows<'_> {
    /// The road at the rows themselves, and on later calls at each of the query's distances ahead.
    #[inline(always)]
    fn next_sections<L: Lanes>(&mut self, lanes: L) -> Sections<L> {
        let sections = Sections::at(lanes, self.model, self.spots.next(lanes));
        self.for_later_cells::<L>(|cell| prefetch(&self.model.packed, cell + 1));
        sections
    }

    #[inline(always)]
    fn for_later_cells<L: Lanes>(&self, prefetch: impl Fn(usize)) {
        self.spots.latest_cells()[..L::COUNT].iter().for_each(|&cell| prefetch(cell as u32 as usize));
    }

    #[inline(always)]
    fn frame<L: Lanes>(&self, lanes: L, road: &Sections<L>) -> Frame<L::F32> {
        let frame = road.frame(lanes, self.directions);
        self.for_later_cells::<L>(|cell| self.directions.prefetch_forward(cell));
        frame
    }

    #[inline(always)]
    fn curvature<L: Lanes>(&self, lanes: L, road: &Sections<L>) -> L::F32 {
        self.for_later_cells::<L>(|cell| self.directions.prefetch_curvature(cell));
        road.curvature(lanes, self.directions)
    }

    #[inline(always)]
    fn point<L: Lanes>(&self, lanes: L, road: &Sections<L>) -> V3<L::F64> {
        road.point(lanes, road.place_of(lanes, self.coordinates, self.first))
    }

    #[inline(always)]
    fn positions<L: Lanes>(&self, lanes: L, road: &Sections<L>) -> [[f64; MAX_LANES]; 3] {
        let axes = self.model.axes;
        let [x, y, z] = in_world(self.point(lanes, road), axes, axes.north_sign());
        [lanes.to_array_f64(x), lanes.to_array_f64(y), lanes.to_array_f64(z)]
    }

    #[inline(always)]
    fn load<L: Lanes>(&self, lanes: L, vectors: &Vectors<'_>) -> V3<L::F32> {
        vectors.prefetch(self.first + PREFETCH_ROWS);
        vectors.load_f32(lanes, self.first, self.model.axes)
    }
}

/// As [`AxesConversion::to_world`], in lanes.
#[inline(always)]
fn in_world<T: Default, F: Ring<T>>(vector: V3<F>, axes: Axes, north_sign: T) -> [F; 3] {
    let (x, north, up) =
        (vector.x + T::default(), vector.y * north_sign + T::default(), vector.z + T::default());
    if axes.is_y_up() { [x, up, north] } else { [x, north, up] }
}

/// Turns a vector for each number of an answer into a line for each lane.
#[inline(always)]
fn lines_of<L: Lanes, const NUMBERS: usize>(
    lanes: L,
    numbers: [L::F32; NUMBERS],
) -> [AlignedLine; MAX_LANES] {
    let (mut words, mut lines) = ([lanes.splat(0.0); 16], [AlignedLine::default(); MAX_LANES]);
    words[..NUMBERS].copy_from_slice(&numbers);
    lanes.store_lines(words, &mut lines);
    lines
}

/// Fills in a vector's answers. With a constant count, the usual case compiles to shuffles.
#[inline(always)]
fn fill<L: Lanes, T>(answers: &mut [T], answer_of_lane: impl Fn(usize) -> T) {
    if let Some(answers) = answers.get_mut(..L::COUNT) {
        (0..L::COUNT).for_each(|lane| answers[lane] = answer_of_lane(lane));
    } else {
        answers.iter_mut().enumerate().for_each(|(lane, answer)| *answer = answer_of_lane(lane));
    }
}

/// Something that is asked at a batch of coordinates.
pub trait Query: Sync {
    type Answer: Clone + Default + Send;

    /// The metres ahead of each row at which it needs the road too.
    fn distances(&self) -> &[f64] {
        &[]
    }

    fn answers_per_row(&self) -> usize {
        1
    }

    /// Refuses input that does not have this many rows.
    fn check(&self, _rows: usize) -> Result<(), CallError> {
        Ok(())
    }

    /// Fills in the answers of one vector of rows.
    fn answer<L: Lanes>(&self, lanes: L, rows: &mut Rows<'_>, answers: &mut [Self::Answer]);
}

pub struct Positions;

impl Query for Positions {
    type Answer = [f64; 3];

    #[inline(always)]
    fn answer<L: Lanes>(&self, lanes: L, rows: &mut Rows<'_>, answers: &mut [[f64; 3]]) {
        let road = rows.next_sections(lanes);
        let [x, y, z] = rows.positions(lanes, &road);
        fill::<L, _>(answers, |lane| [x[lane], y[lane], z[lane]]);
    }
}

pub struct Frames;

impl Query for Frames {
    type Answer = RoadFrame;

    #[inline(always)]
    fn answer<L: Lanes>(&self, lanes: L, rows: &mut Rows<'_>, answers: &mut [RoadFrame]) {
        let (road, axes) = (rows.next_sections(lanes), rows.model.axes);
        let (positions, frame) = (rows.positions(lanes, &road), rows.frame(lanes, &road));
        let sign = axes.north_sign() as f32;
        let [f0, f1, f2] = in_world(frame.forward, axes, sign);
        let ([r0, r1, r2], [u0, u1, u2]) =
            (in_world(frame.right, axes, sign), in_world(frame.up, axes, sign));
        let (width, curvature) = (road.width(lanes), rows.curvature(lanes, &road));
        let (to_left, to_right) = (road.share * width, (-road.share + 1.0) * width);
        let lines = lines_of(lanes, [f0, f1, f2, r0, r1, r2, u0, u1, u2, to_left, to_right, curvature]);
        for (lane, (answer, AlignedLine(line))) in answers.iter_mut().zip(&lines).enumerate() {
            let [f0, f1, f2, r0, r1, r2, u0, u1, u2, width_left, width_right, curvature, ..] = *line;
            let (position, forward) = (from_fn(|axis| positions[axis][lane]), [f0, f1, f2]);
            let (right, up) = ([r0, r1, r2], [u0, u1, u2]);
            *answer = RoadFrame { position, forward, right, up, width_left, width_right, curvature };
        }
    }
}

pub struct Motions<'a> {
    pub velocities: Vectors<'a>,
    pub headings: Vectors<'a>,
}

impl Query for Motions<'_> {
    type Answer = Motion;

    fn check(&self, rows: usize) -> Result<(), CallError> {
        check_length("velocities", rows, self.velocities.len())?;
        check_length("headings", rows, self.headings.len())
    }

    #[inline(always)]
    fn answer<L: Lanes>(&self, lanes: L, rows: &mut Rows<'_>, answers: &mut [Motion]) {
        let road = rows.next_sections(lanes);
        let (frame, place) = (rows.frame(lanes, &road), road.place_of(lanes, rows.coordinates, rows.first));
        let (velocity, heading) = (rows.load(lanes, &self.velocities), rows.load(lanes, &self.headings));
        let along = lanes.to_array(velocity.dot(frame.forward));
        let across = lanes.to_array(velocity.dot(frame.right));
        let vertical = lanes.to_array(velocity.dot(frame.up));
        let rate = lanes.to_array(road.s_rate(lanes, place, frame.forward, velocity));
        let error = lanes.to_array(atan2(lanes, -heading.dot(frame.right), heading.dot(frame.forward)));
        fill::<L, _>(answers, |lane| Motion {
            along: along[lane],
            across: across[lane],
            vertical: vertical[lane],
            progress_rate: rate[lane],
            heading_error: error[lane],
        });
    }
}

pub struct Samples<'a> {
    pub headings: Vectors<'a>,
    pub ups: Option<Vectors<'a>>,
    pub distances: &'a [f64],
}

impl Query for Samples<'_> {
    type Answer = LookAhead;

    fn distances(&self) -> &[f64] {
        self.distances
    }

    fn answers_per_row(&self) -> usize {
        self.distances.len()
    }

    fn check(&self, rows: usize) -> Result<(), CallError> {
        check_length("headings", rows, self.headings.len())?;
        check_length("up vectors", rows, self.ups.map_or(rows, |ups| ups.len()))
    }

    #[inline(always)]
    fn answer<L: Lanes>(&self, lanes: L, rows: &mut Rows<'_>, answers: &mut [LookAhead]) {
        let (road, each) = (rows.next_sections(lanes), self.distances.len());
        let car = Point::new(lanes, rows.point(lanes, &road));
        let forward = lanes.unit(rows.load(lanes, &self.headings));
        let rough_up = match &self.ups {
            Some(ups) => rows.load(lanes, ups),
            None => road.normal(lanes),
        };
        let left = lanes.unit(rough_up.cross(forward));
        let up = forward.cross(left);
        for sample in 0..each {
            let road = rows.next_sections(lanes);
            let (middle, across) = (road.middle_from(lanes, &car), road.across);
            let middle = V3::new(middle.dot(forward), middle.dot(left), middle.dot(up));
            let across = V3::new(across.dot(forward), across.dot(left), across.dot(up));
            let half = across * lanes.splat(0.5);
            let (c, l, r) = (middle + across * (road.share - 0.5), middle - half, middle + half);
            let curvature = rows.curvature(lanes, &road);
            // A share of the next vector's answers.
            (0..(2 * L::COUNT).div_ceil(3))
                .for_each(|step| prefetch(answers, (each + sample) * L::COUNT + step * 3 / 2));
            let lines = lines_of(lanes, [c.x, c.y, c.z, l.x, l.y, l.z, r.x, r.y, r.z, curvature]);
            for (answer, AlignedLine(line)) in answers[sample..].iter_mut().step_by(each).zip(&lines) {
                let [c0, c1, c2, l0, l1, l2, r0, r1, r2, curvature, ..] = *line;
                *answer = LookAhead {
                    centre: [c0, c1, c2],
                    left_edge: [l0, l1, l2],
                    right_edge: [r0, r1, r2],
                    curvature,
                };
            }
        }
    }
}
