//! Seeded property tests against the oracle.

use proptest::prelude::*;
use trackspace::{Fix, Gate, Generator, Hint, Locator, Status, Track, TrackBuilder, TrackKind, Tracker};
use trackspace_core::internal::Random;
use ultraviolet::DVec3;

use crate::oracle::{Oracle, Truth};
use crate::shapes::*;

#[track_caller]
fn assert_agrees(track: &Track, fix: Fix, truth: &Truth) {
    let s_error = (fix.s - truth.s).abs();
    let s_error = if track.is_closed() { s_error.min(track.length() - s_error) } else { s_error };
    let errors = [
        s_error,
        fix.offset - truth.offset,
        fix.height - truth.height,
        fix.left - truth.left,
        fix.right - truth.right,
    ];
    assert!(
        fix.status == Status::On && errors.iter().all(|error| error.abs() < 1e-4),
        "{fix:?} is not {truth:?}"
    );
}

/// Gates that differ in every way: skewed, rolled, with tilted up vectors and centres off the middle.
fn twisted_gates(random: &mut Random, spacing: f64, origin: f64) -> Vec<Gate> {
    let (mut position, mut heading, mut roll) =
        (DVec3::new(origin, -3.0 * origin, 20.0), random.between(-3.0, 3.0), 0.0_f64);
    let gate = |_| {
        heading += random.between(-0.3, 0.3);
        roll += random.between(-0.7, 0.7);
        let forward = DVec3::new(heading.cos(), heading.sin(), random.between(-0.2, 0.2)).normalized();
        position += forward * (spacing * random.between(1.0, 3.0));
        let level = forward.cross(DVec3::unit_z()).normalized();
        let square = level * roll.cos() + level.cross(forward) * roll.sin();
        let across = square + forward * random.between(-0.25, 0.25);
        let up =
            square.cross(forward) + forward * random.between(-0.1, 0.1) + square * random.between(-0.2, 0.2);
        let (left, right) =
            (position - across * random.between(0.5, 8.0), position + across * random.between(0.5, 8.0));
        Gate::new(left.into(), right.into()).with_up(up.into()).with_centre(position.into())
    };
    (0..8).map(gate).collect()
}

fn random_place(random: &mut Random) -> Point {
    [random.between(0.0, 1.0), random.between(-1.0, 1.0), random.between(-0.9, 4.9)]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn coarse_twisted_quads_match_the_oracle(seed: u64, spacing in prop_oneof![15.0..30.0, 30.0..2000.0], origin in prop_oneof![Just(0.0), 1e3..2e6]) {
        let random = &mut Random::new(seed, 0);
        let gates = twisted_gates(random, spacing, origin);
        let track = TrackBuilder::from_gates(gates.clone()).closed(false).strict(true).build().unwrap();
        let (oracle, mut tracker) = (Oracle::new(gates), Tracker::new(&track, 1));
        for segment in (0..oracle.segments()).flat_map(|segment| [segment; 6]) {
            let point = oracle.place(segment, random_place(random));
            let truth = oracle.resolve(segment, point);
            assert_agrees(&track, locate(&track, point), &truth);
            let fix = last(&drive_with(&mut tracker, 100.0, [point; 2]));
            assert_agrees(&track, fix, &truth);
            near_point(track.place(fix.s, fix.v, fix.height), point, 1e-4);
        }
    }

    #[test]
    fn a_position_off_the_road_can_be_placed_back(seed: u64) {
        let random = &mut Random::new(seed, 1);
        let track = TrackBuilder::from_gates(twisted_gates(random, 20.0, 0.0)).closed(false).build().unwrap();
        for _ in 0..20 {
            let point = track.place(random.between(-50.0, track.length() + 50.0), random.between(-6.0, 6.0), random.between(-20.0, 20.0));
            let fix = locate(&track, point);
            near_point(track.place(fix.s, fix.v, fix.height), point, 2e-4);
        }
    }
}

#[test]
fn a_thousand_kilometres_and_a_coaster_match_the_oracle() {
    for generator in [Generator::new(TrackKind::Endurance).length(1e6), Generator::new(TrackKind::Coaster)] {
        let track = generator.seed(3).build().unwrap();
        let (oracle, random) =
            (Oracle::new(track.gates(0).chain(track.gates(0).take(1))), &mut Random::new(5, 0));
        let starts: Vec<usize> =
            (0..1000).map(|_| random.below(oracle.segments())).chain([oracle.segments() - 2]).collect();
        let (mut tracker, mut locator) = (Tracker::new(&track, starts.len()), Locator::new(&track));
        for tick in 0..5 {
            let segments = starts.iter().map(|start| (start + tick) % oracle.segments());
            let points: Vec<Point> =
                segments.clone().map(|segment| oracle.place(segment, random_place(random))).collect();
            let truths: Vec<Truth> =
                segments.zip(&points).map(|(segment, &point)| oracle.resolve(segment, point)).collect();
            let hints: Vec<Hint> = truths.iter().map(|truth| Hint::none().s(truth.s + 9.0)).collect();
            (0..starts.len()).filter(|_| tick == 0).for_each(|car| tracker.reset(car, hints[car]).unwrap());
            for fixes in
                [tracker.update(&points, TICK).unwrap(), locator.locate_with_hints(&points, &hints).unwrap()]
            {
                fixes.iter().zip(&truths).for_each(|(fix, truth)| assert_agrees(&track, fix, truth));
            }
        }
    }
}
