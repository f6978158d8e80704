//! Cars that join, leave, are reset and teleport.

use trackspace::{CallError, Car, Engine, Hint, Simd, Status, Tracker, TrackingRules, Transition};

use crate::shapes::*;

#[test]
fn rows_stay_put_and_are_reused() {
    let mut tracker = Tracker::new(&ring(), 2);
    assert_eq!(tracker.add(Car::new(77).group(4)), Ok(2));
    assert_eq!(tracker.add(Car::new(77)), Err(CallError::DuplicateKey(77)));
    assert_eq!(tracker.add(Car::new(1)), Err(CallError::DuplicateKey(1)));
    let positions = [10.0, 20.0, 30.0].map(|s| on_ring(s, 0.0));
    (0..3).for_each(|_| assert!(tracker.update(&positions, TICK).is_ok()));

    tracker.remove(1).unwrap();
    assert_eq!(tracker.remove(1), Err(CallError::NoSuchCar(1)));
    assert_eq!(tracker.update(&positions, TICK).unwrap().status(), [Status::On, Status::Invalid, Status::On]);
    assert_eq!((tracker.active(), tracker.cars(), tracker.row_of(1)), (&[true, false, true][..], 2, None));

    assert_eq!(tracker.add(Car::new(5)), Ok(1));
    let fix = tracker.update(&[10.0, 900.0, 30.0].map(|s| on_ring(s, 0.0)), TICK).unwrap().get(1).unwrap();
    assert_eq!((fix.transition, fix.step, fix.relocated), (Transition::Placed, 0.0, false));
    near(fix.progress, -100.0, 1e-4);
    assert_eq!(
        (tracker.keys(), tracker.groups(), tracker.row_of(77)),
        (&[0, 5, 77][..], &[0, 0, 4][..], Some(2))
    );
}

#[test]
fn growing_keeps_every_history() {
    let mut tracker = Tracker::new(&ring(), 0);
    for tick in 0..1200 {
        tracker.add(Car::new(u64::MAX - tick)).unwrap();
        let positions: Vec<Point> = (0..=tick).map(|car| on_ring((tick - car) as f64, 0.0)).collect();
        near(tracker.update(&positions, TICK).unwrap().progress()[0], tick as f64, 1e-4);
    }
}

#[test]
fn a_reset_is_no_step_and_a_jump_is_a_teleport() {
    let mut plain = Tracker::new(&ring(), 0);
    (0..17).for_each(|key| assert!(plain.add(Car::new(key).start(3300.0)).is_ok()));
    let positions =
        |tick: f64| (0..17).map(|car| on_ring(300.0 + f64::from(car) + tick, 0.0)).collect::<Vec<_>>();
    (0..3).for_each(|tick| assert!(plain.update(&positions(tick.into()), TICK).is_ok()));
    let (mut reset, mut jumped, mut moved) = (plain.clone(), plain.clone(), positions(3.0));
    moved[6] = on_ring(100.0, 0.0);
    reset.reset(6, Hint::none()).unwrap();
    plain.update(&positions(3.0), TICK).unwrap();
    for (tracker, transition) in [(&mut reset, Transition::Placed), (&mut jumped, Transition::Teleported)] {
        let fixes = tracker.update(&moved, TICK).unwrap();
        let fix = fixes.get(6).unwrap();
        assert_eq!(
            (fix.step, fix.transition, fix.relocated),
            (0.0, transition, transition == Transition::Teleported)
        );
        near(fix.progress, 3100.0, 1e-4);
        assert!((0..17).all(|car| car == 6 || fixes.get(car) == plain.fixes().get(car)));
        assert!(!tracker.update(&moved, TICK).unwrap().get(6).unwrap().relocated);
    }
}

#[test]
fn a_teleport_on_purpose_takes_effect_at_once() {
    let mut tracker = Tracker::new(&eight(0.5), 1);
    drive_with(&mut tracker, TICK, [on_eight(100.0, 0.0); 3]);
    let fix = tracker.teleport(0, [0.0; 3], Hint::none().heading([-1.0, 1.0, 0.0])).unwrap();
    assert_eq!((fix.step, fix.relocated), (0.0, false));
    near(fix.progress, EIGHT_LENGTH / 2.0, 0.01);
    near(last(&drive_with(&mut tracker, TICK, [on_eight(EIGHT_LENGTH / 2.0 + 1.0, 0.0)])).step, 1.0, 1e-3);
}

#[test]
fn the_teleport_threshold_grows_with_time() {
    let track = straight(10_000.0);
    let jumps = |seconds: f64, lost_ticks: usize, metres: f64| {
        let path = [[50.0, 1.0, 0.5]; 3].into_iter().chain(vec![[f64::NAN; 3]; lost_ticks]).chain([[
            50.0 + metres,
            1.0,
            0.5,
        ]]);
        last(&drive_with(&mut Tracker::new(&track, 1), seconds, path)).relocated
    };
    assert_eq!([102.499, 102.501].map(|metres| jumps(TICK, 0, metres)), [false, true]);
    assert_eq!([249.999, 250.001].map(|metres| jumps(1.0, 0, metres)), [false, true]);
    assert_eq!([549.999, 550.001].map(|metres| jumps(1.0, 2, metres)), [false, true]);
}

#[test]
fn relocation_can_be_switched_off() {
    let mut rules = TrackingRules::default();
    (rules.stray_widths, rules.teleport_distance) = (f64::INFINITY, f64::INFINITY);
    let mut tracker = Tracker::new(&hairpin(), 1).with_rules(rules).unwrap();
    let path = glide(&[[50.0, 0.0, 0.0], [50.0, 11.0, 0.0], [5.0, 11.0, 0.0]])
        .into_iter()
        .chain([[5.0, -500.0, 0.0]]);
    let fixes = drive_with(&mut tracker, TICK, path);
    assert_eq!(relocations(&fixes), 0);
    near(last(&fixes).s, 5.0, 1e-3);
}

#[test]
fn a_bad_call_changes_nothing() {
    let mut tracker = Tracker::new(&ring(), 2);
    let positions = [on_ring(1.0, 0.0); 2];
    tracker.update(&positions, TICK).unwrap();
    let (before, elsewhere) = (tracker.digest(), [on_ring(2.0, 0.0); 2]);
    assert_eq!(
        tracker.update(&elsewhere[..1], TICK).unwrap_err().to_string(),
        "expected 2 positions, but got 1"
    );
    assert!(tracker.update(&elsewhere, -1.0).is_err() && tracker.update(&elsewhere, f64::NAN).is_err());
    assert_eq!(tracker.update_rows(&[0, 2], &elsewhere, &[TICK; 2]).unwrap_err(), CallError::NoSuchCar(2));
    assert!(tracker.add(Car::new(9).start(f64::NAN)).is_err() && tracker.reset(2, Hint::none()).is_err());
    assert_eq!((tracker.digest(), tracker.rows()), (before, 2));
}

#[test]
fn a_level_that_the_processor_lacks_is_refused() {
    let foreign = if cfg!(target_arch = "aarch64") { Simd::Sse2 } else { Simd::Neon };
    assert_eq!(Engine::new().with_simd(foreign).unwrap_err(), CallError::UnsupportedSimd(foreign));
    assert!(Engine::new().with_threads(0).is_err());
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let track = ring_with_pit_lane();
    let cars = 20_000;
    // On the road, off it, on the branch, teleporting and invalid.
    let position = |car: usize, tick: usize| match (car % 50, (car + tick) as f64) {
        (0, s) => on_ring(s, 9.0),
        (1, s) => track.section_on(1, s).unwrap().centre,
        (2, s) => on_ring(s * 300.0, 0.0),
        (3, _) => [f64::NAN; 3],
        (_, s) => on_ring(s, 1.0),
    };
    let ticks: Vec<Vec<Point>> =
        (0..6).map(|tick| (0..cars).map(|car| position(car, tick)).collect()).collect();
    let measure = |engine: Engine| {
        let mut tracker = Tracker::new(&track, cars).with_engine(engine.clone());
        let (mut locator, placer) = (
            trackspace::Locator::new(&track).with_engine(engine.clone()),
            trackspace::Placer::new(&track).with_engine(engine),
        );
        let mut frames = Vec::new();
        let mut tick = |positions: &Vec<Point>| {
            placer.frames(tracker.update(positions, TICK).unwrap(), &mut frames).unwrap();
            locator.locate(positions);
        };
        tick(&ticks[0]);
        allocation_counter::measure(|| ticks[1..].iter().for_each(tick)).count_total
    };
    assert_eq!(measure(Engine::single_threaded()), 0);
    // The counter sees one thread, so this pool has one: it does all the work of the pieces.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(pool.install(|| measure(Engine::new())), 0);
}
