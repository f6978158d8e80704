//! Cold lookup against brute force.

use trackspace::{Generator, HeightBand, Hint, Locator, Status, TrackKind, overlaps};
use trackspace_core::internal::Random;
use trackspace_spatial::internal::neighbouring_overlaps;

use crate::shapes::*;

#[test]
fn a_point_off_the_road_gets_the_nearest_stretch() {
    let track = Generator::new(TrackKind::Endurance).length(5000.0).build().unwrap();
    let road: Vec<Point> =
        fractions(10_000).flat_map(|t| [-1.0, 0.0, 1.0].map(|v| track.place(t * 5000.0, v, 0.0))).collect();
    let random = &mut Random::new(1, 0);
    for _ in 0..300 {
        let point =
            [random.between(-1000.0, 1000.0), random.between(-1000.0, 1000.0), random.between(-30.0, 30.0)];
        let fix = locate(&track, point);
        let found = distance(point, track.place(fix.s, fix.v.clamp(-1.0, 1.0), 0.0));
        let nearest = road.iter().map(|&on_road| distance(point, on_road)).fold(f64::INFINITY, f64::min);
        assert!(
            found <= 1.01 * nearest + 0.1,
            "{point:?} is {nearest} from the road, but {found} from {fix:?}"
        );
    }
}

#[test]
fn every_deck_is_listed() {
    let (track, point) = (helix(0.5), on_helix(100.0));
    let decks = Locator::new(&track).stretches_in_plan([point[0], point[1]]);
    assert_eq!(decks.len(), 3);
    decks.iter().zip(0..).for_each(|(fix, deck)| near(fix.s, 100.0 + helix_turn() * f64::from(deck), 0.02));
    let tall = Locator::new(&track).with_band(HeightBand::new(-40.0, 40.0).unwrap());
    assert_eq!(tall.stretches([point[0], point[1], 35.0]).len(), 3);
    assert!(tall.stretches([0.0; 3]).is_empty() && tall.stretches([f64::NAN; 3]).is_empty());
}

#[test]
fn without_a_hint_the_nearest_surface_wins() {
    let mut locator = Locator::new(&helix(0.5)).with_band(HeightBand::new(-5.0, 5.0).unwrap());
    let fixes = locator.locate(&[[30.0, 0.0, 8.0], [30.0, 0.0, 10.0], [f64::NAN; 3]]);
    near(fixes.height()[0], 2.0, 0.01);
    near(fixes.height()[1], -2.0, 0.01);
    assert_eq!(fixes.status()[2], Status::Invalid);
}

#[test]
fn a_hint_chooses_between_near_stretches_but_overrules_no_road() {
    let points = [[50.0, 7.0, 0.0], [50.0, 11.0, 0.0], [50.0, 40.0, 0.0]];
    let mut locator = Locator::new(&hairpin());
    let fixes = locator.locate_with_hints(&points, &[Hint::none().s(45.0); 3]).unwrap();
    fixes.s().iter().zip([50.0, 168.85, 168.85]).for_each(|(&s, expected)| near(s, expected, 1e-3));
    assert!(locator.locate_with_hints(&points, &[]).is_err());
}

#[test]
fn overlaps_are_found() {
    assert!(overlaps(&hairpin()).is_empty() && overlaps(&ring_with_pit_lane()).is_empty());
    let [crossing] = overlaps(&eight(0.5))[..] else { panic!("not one crossing") };
    let mut starts = [crossing.upper.from_s, crossing.lower.from_s];
    starts.sort_by(f64::total_cmp);
    near_point([starts[0], starts[1], crossing.clearance], [263.5, 532.0, 0.0], 2.0);
    let mut clearances: Vec<f64> =
        overlaps(&helix(0.5)).iter().map(|overlap| overlap.clearance.round()).collect();
    clearances.sort_by(f64::total_cmp);
    assert_eq!(clearances[0], 6.0);
}

#[test]
fn a_tower_overlaps_only_its_neighbouring_decks() {
    let point = |gate: i32| {
        let [x, y, _] = on_circle(30.0, std::f64::consts::TAU * f64::from(gate) / 60.0);
        [x, y, f64::from(gate) / 10.0]
    };
    let tower = line((0..=6 * 60).map(point), 10.0).build().unwrap();
    let clearances = |found: Vec<trackspace::Overlap>| {
        found.iter().map(|overlap| overlap.clearance.round()).fold(0.0, f64::max)
    };
    assert!(clearances(overlaps(&tower)) >= 30.0);
    let [neighbours] = neighbouring_overlaps(&tower)[..] else { panic!("not one overlap") };
    near_point(
        [neighbours.clearance, neighbours.lower.from_s, neighbours.upper.from_s],
        [6.0, 0.0, tower.length() / 6.0],
        0.5,
    );
    assert_eq!(neighbouring_overlaps(&eight(0.5)), overlaps(&eight(0.5)));
}
