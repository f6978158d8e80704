//! Scans on flat tracks, against closed forms and brute force.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use trackspace::{Beams, Boxes, Car, Engine, Scan, Scanner, Tracker};
use trackspace_core::internal::Random;
use ultraviolet::DVec2;

use super::brute_force::{Road, cast, check_scan, check_track, flat, outline_segments, sides_of};
use super::{CAR, Field, engines, tangle};
use crate::shapes::*;

fn scanner(beams: usize, fov: f64, max_range: f64) -> Scanner {
    Scanner::new(Beams::fan(beams, fov).unwrap(), max_range).unwrap()
}

impl Field {
    pub fn scan(&self) -> Scan<'_> {
        Scan::new(&self.tracker, &self.positions, &self.headings)
    }

    pub fn boxes(&self) -> Boxes<'_> {
        Boxes::new(&self.positions, &self.rotations, &[CAR]).unwrap()
    }
}

/// The ranges, and what each beam hit.
pub fn run(scanner: &mut Scanner, scan: Scan<'_>) -> (Vec<f32>, Vec<i32>) {
    let (mut ranges, mut hits) = (Vec::new(), Vec::new());
    scanner.clone().scan(scan, &mut ranges).unwrap();
    hits.resize(ranges.len(), 99);
    let plain = ranges.clone();
    scanner.scan_into(scan, &mut ranges, Some(&mut hits)).unwrap();
    assert!(plain.iter().zip(&ranges).all(|(a, b)| a.to_bits() == b.to_bits()));
    (ranges, hits)
}

#[test]
fn on_a_ring_each_beam_meets_its_circle_also_on_the_start_line() {
    let field = Field::new(&r50(), [0.0, 0.05, 314.0, 100.0].map(|s| (0, [s, 0.4, 0.0])));
    let mut scanner = scanner(721, TAU, 25.0);
    let (ranges, hits) = run(&mut scanner, field.scan());
    for (index, (&found, &hit)) in ranges.iter().zip(&hits).enumerate() {
        let (origin, heading) = (flat(field.positions[index / 721]), field.headings[index / 721]);
        let angle = heading[1].atan2(heading[0]) - PI + TAU * (index % 721) as f64 / 720.0;
        let along = -origin.dot(DVec2::new(angle.cos(), angle.sin()));
        let root = |radius: f64| (along * along - origin.mag_sq() + radius * radius).sqrt();
        let inner = along - root(45.0);
        let expected = if inner > 0.0 { inner } else { along + root(55.0) }.min(25.0);
        near(found, expected, 1e-3);
        assert_eq!(hit, if expected < 25.0 { Scanner::WALL } else { Scanner::NOTHING });
    }
}

#[test]
fn every_beam_agrees_with_brute_force_at_crossings_forks_folds_and_off_the_road() {
    let fans = [(271, 4.7, 60.0), (19, PI, 200.0), (64, TAU, 15.0), (1, 0.0, 1e4)];
    for track in (0..10).map(tangle).chain([eight(2.0), hairpin(), straight(100.0)]) {
        check_track(&track, 60, &fans);
    }
    check_track(&line(circle_points(30.0, 3), 10.0).closed(true).build().unwrap(), 60, &fans);
}

#[test]
fn a_beam_that_runs_nearly_along_a_wall_is_still_exact() {
    let end = on_circle(3000.0, 0.7);
    let track = line(fractions(600).map(|t| end.map(|part| part * t)), 10.0).build().unwrap();
    let angles: Vec<f64> = (1..200).map(|beam| -1.0 - 1e-5 * f64::from(beam)).collect();
    let field = Field::new(&track, [(0, [20.0, 0.99, 1.0])]);
    let (ranges, _) =
        run(&mut Scanner::new(Beams::at_angles(&angles).unwrap(), 2000.0).unwrap(), field.scan());
    ranges
        .iter()
        .zip(&angles)
        .for_each(|(&found, angle)| near(found, (0.05 / (-1.0 - angle).sin()).min(2000.0), 1e-3));
}

#[test]
fn a_sensor_on_a_gate_sees_along_it() {
    let track = line(fractions(10).map(|t| [100.0 * t, 0.0, 0.0]), 10.0).build().unwrap();
    for heading in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
        let (positions, mut tracker) =
            ([[50.0, 0.0], [50.0, 1.0], [0.0, 0.0], [100.0, -2.0]], Tracker::new(&track, 4));
        tracker.update(&positions, TICK).unwrap();
        let mut scanner = scanner(9, TAU, 30.0);
        let (ranges, _) = run(&mut scanner, Scan::new(&tracker, &positions, &[heading; 4]));
        for (car, (&origin, ranges)) in positions.iter().zip(ranges.chunks(9)).enumerate() {
            let grazing = check_scan(
                &outline_segments(&track),
                origin.into(),
                [heading[0], heading[1], 0.0],
                &scanner,
                ranges,
            );
            assert!(grazing == 0 || car >= 2, "{origin:?} {heading:?}: {ranges:?}");
        }
    }
}

#[test]
fn any_list_of_angles_from_a_mounted_sensor() {
    let (track, random) = (tangle(4).with_gap(0, 300.0, 340.0).unwrap(), &mut Random::new(2, 0));
    let angles: Vec<f64> =
        (0..150).map(|_| random.between(-9.0, 9.0)).chain([0.0, 0.0, PI, -PI, TAU]).collect();
    let mut scanner =
        Scanner::new(Beams::at_angles(&angles).unwrap(), 80.0).unwrap().with_mount(6.0, -1.5).unwrap();
    let (field, walls) = (Field::strewn(&track, 200, 1.1, 1), outline_segments(&track));
    for (car, ranges) in run(&mut scanner, field.scan()).0.chunks(angles.len()).enumerate() {
        let forward = flat(field.headings[car]);
        let origin = flat(field.positions[car]) + forward * 6.0 + DVec2::new(forward.y, -forward.x) * 1.5;
        assert_eq!(check_scan(&walls, origin, field.headings[car], &scanner, ranges), 0);
    }
}

#[test]
fn cars_see_the_boxes_of_their_own_group_and_the_obstacles() {
    let track = eight(2.0);
    let (mut field, things, walls) =
        (Field::strewn(&track, 90, 1.3, 5), Field::strewn(&track, 12, 1.0, 6), Road::new(&track).walls());
    field.tracker = Tracker::new(&track, 0);
    (0..90).for_each(|key| _ = field.tracker.add(Car::new(key).group(key as u32 % 3)).unwrap());
    field.tracker.update(&field.positions, TICK).unwrap();
    field.tracker.remove(7).unwrap();
    let mut scanner = scanner(360, 6.0, 40.0);
    let (ranges, hits) = run(&mut scanner, field.scan().boxes(field.boxes()).obstacles(things.boxes()));
    assert!(ranges[7 * 360..][..360].iter().all(|range| range.is_nan()));
    for car in (0..90).filter(|&car| car != 7) {
        let others = (0..90).filter(|&other| other % 3 == car % 3 && other != car && other != 7);
        let boxes = others.map(|row| (row, &field, row)).chain((0..12).map(|row| (90 + row, &things, row)));
        let (mut segments, mut codes) = (walls.clone(), vec![Scanner::WALL; walls.len()]);
        for (code, field, row) in boxes {
            segments.extend(sides_of(field.positions[row], field.headings[row], CAR));
            codes.extend([code as i32; 4]);
        }
        let (origin, heading) = (flat(field.positions[car]), field.headings[car]);
        assert_eq!(check_scan(&segments, origin, heading, &scanner, &ranges[car * 360..]), 0);
        for (angle, &hit) in scanner.beams().angles().iter().zip(&hits[car * 360..]) {
            let met = cast(&segments, origin, heading[1].atan2(heading[0]) + angle, 40.0).1;
            assert_eq!(hit, met.map_or(Scanner::NOTHING, |segment| codes[segment]));
        }
    }
    assert!(
        hits.iter().filter(|&&hit| hit >= 90).count() > 200
            && hits.iter().filter(|hit| (0..90).contains(*hit)).count() > 500
    );
    let listed =
        run(&mut scanner, field.scan().boxes(field.boxes()).obstacles(things.boxes()).rows(&[31, 2])).0;
    assert_eq!(listed, [&ranges[31 * 360..][..360], &ranges[2 * 360..][..360]].concat());
}

#[test]
fn a_tilted_box_shows_its_whole_shadow_and_a_corner_stops_a_beam() {
    let field = Field::new(&straight(100.0), [(0, [10.0, 0.0, 0.0])]);
    let range = |rotation: [f32; 4]| {
        let rotations = [rotation];
        let obstacles = Boxes::new(&[[20.0, 0.0, 1.0]], &rotations, &[[1.0; 3]]).unwrap();
        run(&mut scanner(1, 0.0, 30.0), field.scan().obstacles(obstacles)).0[0]
    };
    let (sin, cos) = (PI as f32 / 8.0).sin_cos();
    for rotation in [[0.0, sin, 0.0, cos], [0.0, -sin, 0.0, cos], [0.0, 0.0, sin, cos]] {
        near(range(rotation), 10.0 - 2.0_f64.sqrt(), 1e-5);
    }
    near(range([sin, 0.0, 0.0, cos]), 9.0, 1e-5);
    assert_eq!(range([0.0; 4]), 30.0);
}

#[test]
fn noise_is_gaussian_seeded_fresh_on_each_scan_and_spares_misses() {
    let field = Field::new(&straight(1000.0), (0..100).map(|car| (0, [400.0 + f64::from(car), 0.0, 0.0])));
    let clean = run(&mut scanner(1001, PI, 30.0), field.scan()).0;
    let mut noisy = scanner(1001, PI, 30.0).with_noise(0.05, 7).unwrap();
    let [first, second] = [(); 2].map(|()| run(&mut noisy, field.scan()).0);
    noisy.reseed(7);
    assert!(
        first != second && first == run(&mut noisy, field.scan()).0 && first[..1001] != first[1001..2002]
    );
    noisy.reseed(7);
    assert_eq!(run(&mut noisy, field.scan().rows(&[1])).0, first[1001..2002]);
    assert!(
        clean.iter().zip(&first).all(|(&clean, &noisy)| noisy <= 30.0 && (clean < 30.0 || noisy == 30.0))
    );
    let errors: Vec<f64> = clean
        .iter()
        .zip(&first)
        .filter(|(clean, _)| **clean < 29.0)
        .map(|(a, b)| f64::from(b - a) / 0.05)
        .collect();
    for (power, moment, tolerance) in [(1, 0.0, 0.015), (2, 1.0, 0.02), (4, 3.0, 0.15)] {
        near(
            errors.iter().map(|error| error.powi(power)).sum::<f64>() / errors.len() as f64,
            moment,
            tolerance,
        );
    }
    near(errors.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / errors.len() as f64, 0.0, 0.015);
}

#[test]
fn every_level_and_thread_count_gives_the_same_bits_and_one_thread_allocates_nothing() {
    let hilly = trackspace::Generator::new(trackspace::TrackKind::Coaster).build().unwrap();
    for track in [tangle(1), hilly] {
        let field = Field::strewn(&track, 300, 1.2, 9);
        let scanner = scanner(540, 4.7, 70.0).with_noise(0.01, 1).unwrap();
        let results: Vec<_> = engines()
            .map(|engine| run(&mut scanner.clone().with_engine(engine), field.scan().boxes(field.boxes())))
            .collect();
        assert!(results.windows(2).all(|pair| pair[0] == pair[1]));
        let (mut scanner, mut ranges) = (scanner.with_engine(Engine::single_threaded()), Vec::new());
        let mut scan = || scanner.scan(field.scan().boxes(field.boxes()), &mut ranges).unwrap();
        scan();
        assert_eq!(allocation_counter::measure(scan).count_total, 0);
    }
}

#[test]
fn bad_input_is_refused_or_marks_one_car() {
    let message = |beams: Result<Beams, trackspace::CallError>| beams.unwrap_err().to_string();
    assert!(
        message(Beams::fan(0, 1.0)).contains("number of beams")
            && message(Beams::at_angles(&[])).contains("number of beams")
    );
    assert!(
        message(Beams::fan(usize::MAX, 1.0)).contains("1048576")
            && message(Beams::fan(9, 270.0)).contains("radians")
    );
    assert!(message(Beams::at_angles(&[0.0, f64::NAN])).contains("finite"));
    for range in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(Scanner::new(Beams::fan(3, 1.0).unwrap(), range).is_err());
    }
    assert!(
        scanner(3, 1.0, 9.0).with_noise(-1.0, 0).is_err()
            && scanner(3, 1.0, 9.0).with_mount(f64::NAN, 0.0).is_err()
    );

    let (mut field, mut scanner) = (Field::strewn(&eight(2.0), 17, 0.9, 1), scanner(5, FRAC_PI_2, 50.0));
    let good = run(&mut scanner, field.scan()).0;
    field.headings[..4].copy_from_slice(&[
        [f64::NAN, 0.0, 0.0],
        [0.0; 3],
        [0.0, 0.0, 1.0],
        [f64::INFINITY, 0.0, 0.0],
    ]);
    field.positions[4..6].copy_from_slice(&[[f64::NAN; 3], [1e300; 3]]);
    field.positions[6] = [1e12, 0.0, 0.0];
    let (ranges, hits) = run(&mut scanner, field.scan());
    assert!(ranges[..30].iter().all(|range| range.is_nan()) && hits[..35] == [Scanner::NOTHING; 35]);
    assert!(ranges[30..35] == [50.0; 5] && ranges[35..] == good[35..]);

    let out = &mut vec![1.0];
    assert!(scanner.scan(Scan::new(&field.tracker, &field.positions, &field.headings[1..]), out).is_err());
    assert!(
        scanner.scan(field.scan().rows(&[17]), out).is_err()
            && scanner.scan_into(field.scan(), out, None).is_err()
    );
    let mut vast = Scanner::new(Beams::fan(1 << 20, 1.0).unwrap(), 1.0).unwrap();
    assert!(vast.scan(field.scan().rows(&vec![0; 1 << 26]), out).unwrap_err().to_string().contains("memory"));
    assert_eq!(out, &[1.0]);
}
