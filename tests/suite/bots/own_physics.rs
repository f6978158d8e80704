//! The controller alone, with a bicycle model that has no slip, at 30 Hz.

use trackspace::drive::{BotOptions, Bots, Control};
use trackspace::{Car, Tracker};

use super::*;
use crate::shapes::*;

const STEP: f64 = 1.0 / 30.0;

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
