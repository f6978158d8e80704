//! The same bits at every SIMD level, thread count, row and input layout, with or without prediction.

use trackspace::{
    Car, Engine, Generator, HeightBand, Locator, Placer, Simd, Status, Track, TrackKind, Tracker,
    TrackingRules, Vectors,
};
use trackspace_core::internal::Random;
use trackspace_spatial::internal::CountsWork;

use crate::shapes::*;

/// Positions per tick of cars that do everything: drive, dawdle, reverse, fly, stray, teleport and vanish.
/// Only exact arithmetic makes them, so they are the same on every platform.
fn rough_race(track: &Track, cars: usize, ticks: usize) -> Vec<Vec<Point>> {
    let mut race = vec![Vec::new(); ticks];
    for car in 0..cars {
        let random = &mut Random::new(11, car as u64);
        let (route, wildness) = (random.below(track.routes().len()), [0.0, 0.05, 0.4][car % 3]);
        let (mut s, mut speed) = (random.between(0.0, track.length()), random.between(-1.0, 3.0));
        let (mut v, mut height) = (random.between(-1.0, 1.0), 0.3);
        for positions in &mut race {
            (s, speed) = (s + speed, speed + random.between(-wildness, wildness));
            (v, height) =
                (v + random.between(-wildness, wildness), height + 3.0 * random.between(-wildness, wildness));
            s += [random.between(-120.0, 120.0), 0.0][random.below(100).min(1)];
            let point = track.section_on(route, s).unwrap().at_v(v, height);
            positions.push([[f64::NAN; 3], point.map(|x| x * 1e4), point][random.below(300).min(2)]);
        }
    }
    race
}

fn engines() -> impl Iterator<Item = Engine> {
    let with =
        |level: Simd, threads: usize| Engine::new().with_simd(level).unwrap().with_threads(threads).unwrap();
    Simd::available().flat_map(move |level| [with(level, 1), with(level, 3)]).chain([Engine::new()])
}

#[test]
fn digests_are_pinned_at_every_level_and_thread_count() {
    let track = Generator::new(TrackKind::Coaster).seed(1).build().unwrap();
    let race = rough_race(&track, 17_000, 8);
    for engine in engines() {
        let mut tracker = Tracker::new(&track, 17_000).with_engine(engine.clone());
        race.iter().for_each(|positions| assert!(tracker.update(positions, TICK).is_ok()));
        let cold = Locator::new(&track).with_engine(engine.clone()).locate(&race[7]).digest();
        assert_eq!([tracker.digest(), cold], [9410656321241565658, 4298014453396387062], "{engine:?}");
    }
}

#[test]
fn work_is_the_same_at_every_level_and_thread_count() {
    let track = Generator::new(TrackKind::Coaster).seed(1).build().unwrap();
    let race = rough_race(&track, 16_999, 4);
    let work = |engine: Engine| {
        let mut tracker = Tracker::new(&track, 16_999).with_engine(engine.clone());
        race.iter().for_each(|positions| assert!(tracker.update(positions, TICK).is_ok()));
        let mut locator = Locator::new(&track).with_engine(engine);
        locator.locate(&race[3]);
        [tracker.work(), locator.work()]
    };
    let expected = work(Engine::single_threaded());
    assert!(expected.iter().all(|work| work.misses > 0 && work.lookups >= 16_999));
    engines().for_each(|engine| assert_eq!(work(engine.clone()), expected, "{engine:?}"));
}

#[test]
fn a_steady_car_costs_one_segment_a_tick() {
    let track = Generator::new(TrackKind::Oval).build().unwrap();
    let mut tracker = Tracker::new(&track, 1);
    let mut drive = |ticks: std::ops::Range<u32>| {
        for tick in ticks {
            tracker.update(&[track.place(0.13 + 0.7 * f64::from(tick), 0.0, 0.3)], TICK).unwrap();
        }
        tracker.work()
    };
    let (before, after) = (drive(0..2), drive(2..102));
    assert_eq!([before.misses, before.lookups], [1, 1]);
    assert_eq!([after.segments - before.segments, after.misses, after.lookups], [100, 1, 1]);
}

#[test]
fn the_inverse_is_the_same_at_every_level_and_thread_count() {
    let coaster = Generator::new(TrackKind::Coaster).build().unwrap();
    [coaster, helix(7.0), ring_with_pit_lane()].into_iter().for_each(check_the_inverse_on_every_engine);
}

fn check_the_inverse_on_every_engine(track: Track) {
    let mut locator = Locator::new(&track);
    let fixes = locator.locate(&rough_race(&track, 9001, 1)[0]);
    let directions = vec![[3.0_f32, -1.0, 0.5]; fixes.len()];
    let answers = |engine: Engine| {
        let (placer, mut answers) =
            (Placer::new(&track).with_engine(engine), (vec![], vec![], vec![], vec![]));
        placer.place(fixes, &mut answers.0).unwrap();
        placer.frames(fixes, &mut answers.1).unwrap();
        placer.motion(fixes, &directions, &directions, &mut answers.2).unwrap();
        placer.look_ahead(fixes, &directions, None, &[5.0, 80.0], &mut answers.3).unwrap();
        answers
    };
    let expected = answers(Engine::single_threaded());
    engines().for_each(|engine| assert!(answers(engine.clone()) == expected, "{engine:?}"));
}

fn awkward_tracks() -> Vec<Track> {
    let random = &mut Random::new(2, 0);
    let mut noise = |[x, y, _]: Point| {
        [x + random.between(-0.3, 0.3), y + random.between(-0.3, 0.3), random.between(0.0, 0.4)]
    };
    let noisy =
        line(circle_points(40.0, 200).into_iter().map(&mut noise), 10.0).closed(true).build().unwrap();
    let tiny = line(circle_points(3.0, 3), 1.0).build().unwrap();
    let coaster = Generator::new(TrackKind::Coaster).length(900.0).build().unwrap();
    vec![hairpin(), eight(0.5), helix(3.0), ring_with_pit_lane(), noisy, tiny, coaster]
}

/// Positions per tick of cars that drive smoothly, each at its own distance beside and above the road.
fn race_beside_the_road(track: &Track, cars: usize, ticks: usize) -> Vec<Vec<Point>> {
    let position = |tick: usize, car: usize| {
        let (random, tick) = (&mut Random::new(12, car as u64), tick as f64);
        let s = random.between(0.0, track.length()) + tick * random.between(-0.3, 1.5);
        let [v, height] = [[3.0, 0.02], [9.0, 0.05]]
            .map(|[at, drift]| random.between(-at, at) + tick * random.between(-drift, drift));
        track.section_on(random.below(track.routes().len()), s).unwrap().at_v(v, height * (car % 2) as f64)
    };
    (0..ticks).map(|tick| (0..cars).map(|car| position(tick, car)).collect()).collect()
}

#[test]
fn cars_beside_or_above_a_lone_road_stay_on_the_wide_path() {
    let track = Generator::new(TrackKind::Oval).build().unwrap();
    let mut tracker = Tracker::new(&track, 40);
    // The two cells at the start line have no clearance, so the cars begin past them.
    let mut drive = |ticks: std::ops::Range<u32>| {
        for tick in ticks {
            let position = |car: u32| {
                let (offset, height) = [(12.0, 0.3), (-11.0, 0.3), (0.0, 9.0), (2.0, 0.3)][car as usize % 4];
                track.section(20.13 + 11.0 * f64::from(car) + 0.7 * f64::from(tick)).at_offset(offset, height)
            };
            tracker.update(&(0..40).map(position).collect::<Vec<_>>(), TICK).unwrap();
        }
        assert_eq!(tracker.fixes().status().iter().filter(|&&status| status == Status::Off).count(), 30);
        tracker.work()
    };
    let (before, after) = (drive(0..2), drive(2..102));
    assert_eq!([after.misses, after.lookups], [before.misses, before.lookups]);
}

#[test]
fn the_wide_path_equals_following_each_car_alone() {
    let backwards: Vec<usize> = (0..150).rev().collect();
    let mut tall = TrackingRules::default();
    tall.band = HeightBand::new(-3.0, 8.0).unwrap();
    let mut jumpy = TrackingRules::default();
    (jumpy.teleport_distance, jumpy.teleport_speed) = (4.0, 0.0);
    for track in awkward_tracks() {
        let race = [rough_race(&track, 150, 120), race_beside_the_road(&track, 150, 60)].concat();
        for (dimensions, rules) in
            [(3, TrackingRules::default()), (2, TrackingRules::default()), (3, jumpy), (3, tall)]
        {
            let mut wide = Tracker::new(&track, 150).with_rules(rules).unwrap();
            let mut alone = wide.clone();
            for positions in &race {
                let reversed: Vec<Point> = positions.iter().rev().copied().collect();
                let [forward, reversed] = [positions, &reversed]
                    .map(|all| Vectors::strided(all.as_flattened(), dimensions, 3).unwrap());
                let expected = alone.update_rows(&backwards, reversed, &[TICK; 150]).unwrap();
                wide.update(forward, TICK)
                    .unwrap()
                    .iter()
                    .zip(expected.iter())
                    .for_each(|(fix, expected)| assert_eq!(fix, expected));
            }
        }
    }
}

#[test]
fn the_wide_lookup_equals_the_scalar_definition() {
    for track in awkward_tracks() {
        let points = rough_race(&track, 300, 10).concat();
        // Rows that are listed out of order are looked up one by one, with no lanes.
        let (backwards, reversed): (Vec<usize>, Vec<Point>) =
            points.iter().copied().enumerate().rev().unzip();
        for dimensions in [2, 3] {
            let [points, reversed] =
                [&points, &reversed].map(|all| Vectors::strided(all.as_flattened(), dimensions, 3).unwrap());
            let [mut alone, mut queued] = [0; 2].map(|_| Tracker::new(&track, points.len()));
            let expected = alone.update_rows(&backwards, reversed, &vec![TICK; points.len()]).unwrap();
            for fixes in [Locator::new(&track).locate(points), queued.update(points, TICK).unwrap()] {
                fixes.iter().zip(expected.iter()).for_each(|(fix, expected)| assert_eq!(fix, expected));
            }
        }
    }
}

#[test]
fn rows_do_not_matter() {
    let track = eight(0.5);
    let (mut ordered, mut shuffled) = (Tracker::new(&track, 101), Tracker::new(&track, 0));
    let keys: Vec<usize> = (0..101).map(|row| row * 37 % 101).collect();
    keys.iter().for_each(|&key| assert!(shuffled.add(Car::new(key as u64)).is_ok()));
    for positions in rough_race(&track, 101, 40) {
        ordered.update(&positions, TICK).unwrap();
        shuffled.update(&keys.iter().map(|&key| positions[key]).collect::<Vec<_>>(), TICK).unwrap();
        assert_eq!(ordered.digest(), shuffled.digest());
    }
}

#[test]
fn layouts_do_not_matter() {
    let track = helix(1.0);
    let singles: Vec<[f32; 3]> = fractions(36).map(|t| on_helix(500.0 * t).map(|x| x as f32)).collect();
    let doubles: Vec<Point> = singles.iter().map(|point| point.map(f64::from)).collect();
    let [x, y, z] = [0, 1, 2].map(|axis| doubles.iter().map(|point| point[axis]).collect::<Vec<_>>());
    let padded: Vec<f32> = singles.iter().flat_map(|&[x, y, z]| [x, y, z, f32::NAN, 7.0]).collect();
    let pairs: Vec<[f32; 2]> = singles.iter().map(|&[x, y, _]| [x, y]).collect();
    let digest = |positions: Vectors<'_>| Locator::new(&track).locate(positions).digest();
    for layout in
        [(&singles).into(), Vectors::columns(&x, &y, &z).unwrap(), Vectors::strided(&padded, 3, 5).unwrap()]
    {
        assert_eq!(digest(layout), digest((&doubles).into()));
    }
    for layout in [Vectors::plan_columns(&x, &y).unwrap(), Vectors::strided(&padded, 2, 5).unwrap()] {
        assert_eq!(digest(layout), digest((&pairs).into()));
    }
}
