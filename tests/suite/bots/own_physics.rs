//! The controller alone, with bicycle models at 30 Hz: one that has no slip, and one whose tyres slip and slide.

use trackspace::drive::{BotOptions, Bots, Control, Obstacle, Stop};
use trackspace::race::{CarSize, SnapshotError};
use trackspace::{Car, Tracker};

use super::*;
use crate::shapes::*;

const STEP: f64 = 1.0 / 30.0;
/// Frozen: it was written from `told_bots` after 300 ticks, and every later release must open it.
const VERSION_1: &[u8] = include_bytes!("../../fixtures/version-1.bots");

#[derive(Clone, Copy)]
struct Bicycle {
    position: Point,
    heading: f64,
    speed: f64,
}

impl Bicycle {
    fn on(track: &Track, s: f64, v: f64) -> Self {
        let road = track.section(s);
        Self { position: road.at_v(v, 0.0), heading: road.forward[1].atan2(road.forward[0]), speed: 0.0 }
    }

    fn vector(&self, length: f64) -> Point {
        [length * self.heading.cos(), length * self.heading.sin(), 0.0]
    }

    fn advance(&mut self, control: Control) {
        let throttle = f64::from(control.throttle);
        self.speed = (self.speed + STEP * throttle * if throttle > 0.0 { 5.0 } else { 12.0 }).max(0.0);
        let wheels = (f64::from(control.steer) * 2.7).atan2(self.speed).clamp(-0.6, 0.6);
        self.heading += STEP * self.speed * wheels.tan() / 2.7;
        self.position = [0, 1, 2].map(|axis| self.position[axis] + self.vector(STEP * self.speed)[axis]);
    }
}

fn tick(bots: &mut Bots, tracker: &mut Tracker, cars: &mut [Bicycle]) {
    let column = |part: fn(&Bicycle) -> Point| cars.iter().map(part).collect::<Vec<_>>();
    let [positions, velocities, headings] =
        [column(|car| car.position), column(|car| car.vector(car.speed)), column(|car| car.vector(7.0))];
    tracker.update(&positions, STEP).unwrap();
    let controls = bots.drive(tracker, &positions, &velocities, &headings, STEP).unwrap();
    cars.iter_mut().zip(controls).for_each(|(car, &control)| car.advance(control));
}

#[test]
fn bots_drive_other_physics_through_joins_leaves_and_bad_cars() {
    let track = generated(TrackKind::Oval, 1200.0);
    let flat = line(track.gates(0).map(|gate| gate.centre.unwrap()).map(|[x, y, _]| [x, y, 0.0]), 12.0)
        .build()
        .unwrap();
    let course = course_with(&flat, |_| {});
    let ends = [false, true].map(|with_bad_car| {
        let (mut bots, mut tracker) =
            (Bots::new(&course, BotOptions::default()).unwrap(), Tracker::new(&flat, 5));
        let mut cars: Vec<_> =
            (0..5).map(|car| Bicycle::on(&flat, -15.0 * f64::from(car), 0.4 * f64::from(car % 2))).collect();
        for step in 0..2400 {
            match step {
                300 if with_bad_car => cars[2].heading = f64::NAN,
                300 => tracker.remove(2).unwrap(),
                _ => {}
            }
            if step == 600 {
                _ = tracker.remove(2);
                cars[tracker.add(Car::new(77)).unwrap()] = Bicycle::on(&flat, 50.0, 0.0);
            }
            tick(&mut bots, &mut tracker, &mut cars);
            assert!(tracker.fixes().v().iter().all(|v| v.abs() < 1.0), "{step}: {:?}", tracker.fixes().v());
        }
        assert!(
            tracker.fixes().progress().iter().all(|&progress| progress > 1800.0),
            "{:?}",
            tracker.fixes().progress()
        );
        assert!(
            bots.intent(&tracker, 0).is_some_and(|intent| !intent.stuck) && bots.driver(77) != bots.driver(0)
        );
        tracker.digest()
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn a_bot_says_when_it_is_stuck_and_wrong_input_is_refused() {
    let (track, still) = (ring(), [[0.0; 3]]);
    let (mut bots, mut tracker) =
        (Bots::new(&course_with(&track, |_| {}), BotOptions::default()).unwrap(), Tracker::new(&track, 1));
    (0..150).for_each(|_| tick(&mut bots, &mut tracker, &mut [Bicycle::on(&track, 5.0, 0.0)]));
    assert!(
        bots.intent(&tracker, 0).unwrap().stuck
            && bots.reset(0).is_ok()
            && !bots.intent(&tracker, 0).unwrap().stuck
    );
    assert!(bots.drive(&tracker, &still, &[[0.0; 3]; 2], &still, STEP).is_err() && bots.reset(1).is_err());
    assert!(
        bots.drive(&tracker, &[[0.0; 2]], &still, &still, STEP).is_err()
            && bots.drive(&tracker, &still, &still, &still, 0.0).is_err()
    );
    assert!(bots.drive(&Tracker::new(&r50(), 1), &still, &still, &still, STEP).is_err());
}

/// A car that understeers, with load transfer, tyres that saturate smoothly and wheels that lag.
#[derive(Clone, Copy, Default)]
struct Sliding {
    grip: f64,
    position: Point,
    heading: f64,
    forward: f64,
    sideways: f64,
    yaw_rate: f64,
    wheels: f64,
}

impl Sliding {
    fn on(track: &Track, s: f64, grip: f64) -> Self {
        let Bicycle { position, heading, .. } = Bicycle::on(track, s, 0.0);
        Self { grip, position, heading, ..Self::default() }
    }

    fn vector(&self, ahead: f64, left: f64) -> Point {
        let (sin, cos) = self.heading.sin_cos();
        [ahead * cos - left * sin, ahead * sin + left * cos, 0.0]
    }

    fn advance(&mut self, control: Control, seconds: f64) {
        self.wheels += (f64::from(control.steer_angle) - self.wheels) * seconds / 0.05;
        let pedal = f64::from(control.throttle) * if control.throttle > 0.0 { 5.0 } else { 12.0 };
        let along = (pedal / self.grip).clamp(-0.98, 0.98);
        let Self { forward, sideways, yaw_rate, wheels, grip, .. } = *self;
        if forward < 3.0 {
            (self.forward, self.yaw_rate) =
                ((forward + along * grip * seconds).max(0.0), forward * wheels.tan() / 2.7);
            self.sideways = 1.35 * self.yaw_rate;
        } else {
            let (spare, transfer) = ((1.0 - along * along).sqrt(), 0.015 * along * grip);
            let force = |load: f64, slip: f64| grip * load * spare * (slip / spare).tanh();
            let front = force(0.5 - transfer, 12.0 * (wheels - (sideways + 1.35 * yaw_rate) / forward));
            let rear = force(0.52 + transfer, 20.0 * (1.35 * yaw_rate - sideways) / forward);
            self.forward += (along * grip - front * wheels.sin() + sideways * yaw_rate) * seconds;
            self.sideways += (front * wheels.cos() + rear - forward * yaw_rate) * seconds;
            self.yaw_rate += (front * wheels.cos() - rear) * 0.75 * seconds;
        }
        self.heading += self.yaw_rate * seconds;
        let velocity = self.vector(self.forward, self.sideways);
        self.position = [0, 1, 2].map(|axis| self.position[axis] + velocity[axis] * seconds);
    }
}

fn slide(bots: &mut Bots, tracker: &mut Tracker, cars: &mut [Sliding]) {
    let column = |part: fn(&Sliding) -> Point| cars.iter().map(part).collect::<Vec<_>>();
    let [positions, velocities, headings] = [
        column(|car| car.position),
        column(|car| car.vector(car.forward, car.sideways)),
        column(|car| car.vector(1.0, 0.0)),
    ];
    tracker.update(&positions, STEP).unwrap();
    let controls = bots.drive(tracker, &positions, &velocities, &headings, STEP).unwrap();
    cars.iter_mut()
        .zip(controls)
        .for_each(|(car, &control)| (0..20).for_each(|_| car.advance(control, STEP / 20.0)));
}

fn plain_course() -> Course {
    course_with(&super::scale::twisty(1.5), |vehicle| (vehicle.boost, vehicle.grip_mode) = (0.0, 0.0))
}

#[test]
fn by_the_steering_angle_a_bot_keeps_an_understeering_car_on_the_road_and_finds_its_grip() {
    let course = plain_course();
    for grip in [12.0, 8.5] {
        let (mut bots, mut tracker) =
            (Bots::new(&course, BotOptions::default()).unwrap(), Tracker::new(course.track(), 1));
        let (mut cars, mut ticks, mut off) = ([Sliding::on(course.track(), 1.0, grip)], [0; 3], [0; 3]);
        while let lap @ 0..3 = (tracker.fixes().progress()[0].max(0.0) / course.track().length()) as usize {
            slide(&mut bots, &mut tracker, &mut cars);
            (ticks[lap], off[lap]) =
                (ticks[lap] + 1, off[lap] + usize::from(tracker.fixes().v()[0].abs() > 1.0));
            assert!(ticks[lap] < 9000);
        }
        let ratio = f64::from(ticks[2]) * STEP / (course.ideal_lap_time() * (12.0 / grip).sqrt());
        let found = 12.0 * bots.grip(0).unwrap() / grip;
        assert!(
            off[2] == 0 && (grip < 12.0 || off == [0; 3]) && ratio < 1.2 && (0.7..1.0).contains(&found),
            "{off:?} {ratio} {found}"
        );
    }
}

fn told_bots(course: &Course, tracker: &Tracker) -> Bots {
    let mut options = BotOptions::default();
    options.mistakes = 0.5;
    let mut bots = Bots::new(course, options).unwrap();
    bots.set_orders(
        tracker,
        1,
        &super::orders::orders(|orders| orders.stop = Some(Stop::new(400.0).seconds(2.0))),
    )
    .unwrap();
    bots.add_obstacle(Obstacle::new(600.0, 2.0, CarSize::default())).unwrap();
    bots
}

#[test]
fn restored_bots_drive_on_exactly_and_the_frozen_ones_open() {
    // This track is the same on every platform, as the frozen bytes need.
    let course = course_with(&straight(3000.0), |vehicle| vehicle.grip_mode = 0.0);
    let mut tracker = Tracker::new(course.track(), 3);
    let (mut bots, mut cars) =
        (told_bots(&course, &tracker), [40.0, 25.0, 10.0].map(|s| Sliding::on(course.track(), s, 11.0)));
    let mut restored = told_bots(&course, &Tracker::new(course.track(), 7));
    restored.remove_obstacle(0).unwrap();
    (0..300).for_each(|_| slide(&mut bots, &mut tracker, &mut cars));
    restored.restore_bytes(&bots.to_bytes()).unwrap();
    let ends = [bots, restored].map(|mut bots| {
        let (mut tracker, mut cars) = (tracker.clone(), cars);
        (0..1500).for_each(|_| slide(&mut bots, &mut tracker, &mut cars));
        assert!(bots.orders(1).unwrap().stop.is_none() && tracker.fixes().progress()[1] > 620.0);
        tracker.digest()
    });
    assert_eq!(ends[0], ends[1]);

    let mut frozen = told_bots(&course, &tracker);
    frozen.restore_bytes(VERSION_1).unwrap();
    assert_eq!(frozen.to_bytes(), VERSION_1);
    assert_eq!(frozen.restore_bytes(&VERSION_1[..99]), Err(SnapshotError::Damaged));
    let others = |course: &Course| Bots::new(course, BotOptions::default()).unwrap().restore_bytes(VERSION_1);
    assert_eq!(
        [others(&course), others(&course_with(&r50(), |_| {}))],
        [SnapshotError::OtherSimulation, SnapshotError::OtherTrack].map(Err)
    );
}
