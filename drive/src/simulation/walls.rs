//! Solid walls: after the cars have moved, those that met a wall are put back and bounce off it.

use std::ops::Range;

use trackspace_core::internal::{AlignedLine, Kernel, Lanes, Scalar, TrackModel, V3, set_bits, unit_or_zero};
use trackspace_race::internal::wall_detail;
use trackspace_spatial::internal::{
    Body, Cuboid, Dispatch, Division, Indices, PaddedFixes, PerThread, Stopped, WallTest, cells_of,
    check_range, is_clear_of_walls,
};
use trackspace_spatial::{CallError, Status, Tracker};
use ultraviolet::DVec3;

use super::cars::Cars;
use super::crashes::NewCrashes;
use super::status::Role;
use crate::course::{Classes, CourseTables};
use crate::vehicle::{Handling, Kinematics, OneMotion, PARALLEL_FROM, Vehicles, to_f64};

/// The seconds for which a car must be clear of the walls before a touch is a new hit. One that scrapes along keeps bouncing off.
const CLEAR: f64 = 0.25;
/// The rad/s to which a wall can spin a car.
const MOST_SPIN: f64 = 3.5;

/// What the walls are made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallMaterial {
    pub bounce: f64,
    pub friction: f64,
}

impl WallMaterial {
    pub fn checked(self) -> Result<Self, CallError> {
        check_range("the walls' bounce", "from 0 to 1", self.bounce, (0.0..=1.0).contains(&self.bounce))?;
        check_range(
            "the walls' friction",
            "from 0 to 10",
            self.friction,
            (0.0..=10.0).contains(&self.friction),
        )?;
        Ok(self)
    }
}

/// What one thread has found.
#[derive(Debug, Default)]
pub struct WallFindings {
    /// The rows that need the exact test.
    doubtful: Vec<usize>,
    test: WallTest,
    stopped: Vec<(usize, Cuboid, Stopped)>,
}

/// The fixes must still be those from before the move. `boxes` are the cars' lines, or none.
pub fn stop_cars_at_walls(
    (classes, material, seconds): (&Classes, WallMaterial, f64),
    tracker: &Tracker,
    cars: &mut Cars,
    boxes: &mut [AlignedLine],
    findings: &mut PerThread<WallFindings>,
    crashes: &mut NewCrashes,
) {
    let (engine, vehicles) = (tracker.engine(), &cars.vehicles);
    engine.divide(
        Indices(0..cars.rows()),
        Division::rows(PARALLEL_FROM),
        findings,
        |_, Indices(rows), found| {
            engine.backend().run(Screen { classes, tracker, vehicles, rows, doubtful: &mut found.doubtful });
            for row in
                found.doubtful.drain(..).filter(|&row| tracker.fixes().status()[row] != Status::Invalid)
            {
                let cuboid = box_of(classes, tracker, vehicles, row);
                found
                    .stopped
                    .extend(found.test.stop(tracker, row, &cuboid).map(|stopped| (row, cuboid, stopped)));
            }
        },
    );
    for (row, cuboid, stopped) in findings.each().flat_map(|found| found.stopped.drain(..)) {
        let (speed, is_left) =
            bounce(classes.of(cars.class(row)), material, &mut cars.vehicles, row, &cuboid, &stopped);
        if let Some(line) = boxes.get_mut(row..=row) {
            store_box(&Cuboid { centre: stopped.centre, ..cuboid }, line);
        }
        if cars.status(row).role == Role::Racing {
            let group = tracker.groups()[row];
            let now = cars.bots.races.of(group).ticks;
            let is_new = now
                >= std::mem::replace(
                    &mut cars.crashes.next_wall_hit.padded_mut()[row],
                    now + (CLEAR / seconds).round() as u64 + 1,
                );
            cars.counts.of_mut(group).totals.wall_hits += u64::from(is_new);
            crashes.note(&mut cars.crashes, row, wall_detail(is_left, speed), is_new);
        }
    }
}

/// Puts a car where the walls stopped it, and changes its motion. Gives its greatest closing speed, and that wall's side.
///
/// The car bounces as a point, so that no hit can give it speed. The wall also turns it about the corner that touches.
fn bounce(
    course: &CourseTables,
    material: WallMaterial,
    vehicles: &mut Vehicles,
    row: usize,
    cuboid: &Cuboid,
    stopped: &Stopped,
) -> (f64, bool) {
    let (axes, up) = (course.track.axes(), unit_or_zero(cuboid.arms[2]));
    let inertia = (cuboid.arms[0].mag_sq() + cuboid.arms[1].mag_sq()) / 3.0;
    let (car, mut yaw_rate) = (vehicles.get(row, axes), f64::from(vehicles.yaw_rate.values()[row]));
    let (mut velocity, mut hardest) = (car.velocity, (-1.0, false));
    for (touch, is_left) in stopped
        .touches
        .iter()
        .zip([true, false])
        .filter_map(|(touch, is_left)| Some((touch.as_ref()?, is_left)))
    {
        let closing = (-velocity.dot(touch.normal)).max(0.0);
        let (impulse, sliding) =
            ((1.0 + material.bounce) * closing, velocity - touch.normal * velocity.dot(touch.normal));
        velocity +=
            touch.normal * impulse - unit_or_zero(sliding) * (material.friction * impulse).min(sliding.mag());
        let lever = (touch.point - stopped.centre).cross(touch.normal).dot(up);
        // A corner cannot go on swinging into the wall.
        let kept = if yaw_rate * lever < 0.0 { 0.0 } else { yaw_rate };
        let most = (MOST_SPIN / course.units.time.min(1.0)).max(kept.abs());
        yaw_rate = (kept + impulse * lever / (inertia + lever * lever)).clamp(-most, most);
        hardest = if closing > hardest.0 { (closing, is_left) } else { hardest };
    }
    vehicles.set(row, axes, OneMotion { position: stopped.centre, velocity, ..car });
    vehicles.yaw_rate.padded_mut()[row] = yaw_rate as f32;
    hardest
}

/// From the centres of some cars' boxes to their fronts, left sides and tops.
#[inline(always)]
fn arms_of<L: Lanes>(
    lanes: L,
    (course, handling): (&CourseTables, &Handling<'_, L::F32>),
    fixes: &PaddedFixes<'_>,
    row: usize,
    nose: V3<L::F32>,
) -> [V3<L::F32>; 3] {
    let normal = course.ground.under(lanes, &fixes.route[row..], &fixes.s[row..], lanes.splat(0.0)).normal;
    let side = lanes.unit(normal.cross(nose));
    [nose * handling.half_length, side * handling.half_width, nose.cross(side) * handling.half_height]
}

fn box_of(classes: &Classes, tracker: &Tracker, vehicles: &Vehicles, row: usize) -> Cuboid {
    let (course, handling) = (classes.first(), classes.handlings().of(vehicles.class.values()[row]));
    let Kinematics { position: V3 { x, y, z }, nose, .. } =
        vehicles.motion(course.track.axes()).load(Scalar, row);
    Cuboid {
        centre: DVec3::new(x, y, z),
        arms: arms_of(Scalar, (course, &handling), &PaddedFixes::of(tracker.fixes()), row, nose).map(to_f64),
    }
}

fn store_box(Cuboid { centre, arms }: &Cuboid, line: &mut [AlignedLine]) {
    let lane = |DVec3 { x, y, z }| V3::new(x, y, z);
    let [length, width, height] = arms.map(|arm| arm.mag() as f32);
    let axes = [arms[0], arms[1]].map(|arm| Scalar.to_single3(lane(unit_or_zero(arm))));
    Body::new(Scalar, lane(*centre), axes, V3::new(length, width, height), true).store(Scalar, line);
}

/// Lists the cars that may have met a wall. One that ends in the corridor of the cell that it began in has not.
struct Screen<'a> {
    classes: &'a Classes,
    tracker: &'a Tracker,
    vehicles: &'a Vehicles,
    rows: Range<usize>,
    doubtful: &'a mut Vec<usize>,
}

impl Kernel for Screen<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { classes, tracker, vehicles, rows, doubtful } = self;
        let (course, handlings) = (classes.first(), classes.handlings());
        let mut handling = handlings.splat(lanes, 0);
        let (corridors, cells, fixes) =
            (course.track.model().corridors(), cells_of(tracker), PaddedFixes::of(tracker.fixes()));
        let motion = vehicles.motion(course.track.axes());
        for first in rows.clone().step_by(L::COUNT) {
            if handlings.is_mixed() {
                handling = handlings.load(lanes, &vehicles.class.padded()[first..]);
            }
            let Kinematics { position, nose, .. } = motion.load(lanes, first);
            let (arms, height) = (
                arms_of(lanes, (course, &handling), &fixes, first, nose),
                lanes.load(&fixes.height[first..]),
            );
            let is_clear = is_clear_of_walls(lanes, corridors, &cells[first..], height, position, &arms);
            doubtful.extend(
                set_bits(lanes.bitmask(!is_clear)).map(|lane| first + lane).take_while(|&row| row < rows.end),
            );
        }
    }
}
