//! The generated tracks.

use trackspace::{Generator, Track, TrackKind, overlaps};
use trackspace_core::internal::Digest;

use crate::shapes::*;

const KINDS: [TrackKind; 4] = [TrackKind::Oval, TrackKind::Figure8, TrackKind::Coaster, TrackKind::Endurance];

fn digest(track: &Track) -> u64 {
    let mut digest = Digest::default();
    track
        .gates(0)
        .flat_map(|gate| [gate.left, gate.right, gate.up.unwrap()])
        .flatten()
        .for_each(|x| digest.add(x.to_bits()));
    digest.value()
}

#[test]
fn a_name_always_gives_the_same_track() {
    let of_seed = |seed: u64| KINDS.map(|kind| digest(&Generator::new(kind).seed(seed).build().unwrap()));
    assert_eq!(
        of_seed(1),
        [13491673304293716242, 14028073615871434900, 5644547414088419315, 17529643111469671633]
    );
    assert!(of_seed(1).iter().zip(of_seed(2)).all(|(&first, second)| first != second));
}

#[test]
fn every_length_gives_a_sound_circuit() {
    for (kind, seed) in KINDS.into_iter().flat_map(|kind| (0..3).map(move |seed| (kind, seed))) {
        for length in [10.0, 333.0, 1_400.0, 2_600.0, 12_345.0] {
            let track = Generator::new(kind).length(length).seed(seed).build().unwrap();
            near(track.length(), length, 1e-6);
            assert!(
                track.is_closed() && track.warnings().is_empty(),
                "{kind} {length} {seed}: {:?}",
                track.warnings()
            );
            assert_drivable(&track, length / 2000.0);
        }
    }
    assert!(
        [0.0, f64::NAN, 1e8]
            .iter()
            .all(|&length| Generator::new(TrackKind::Oval).length(length).build().is_err())
    );
}

#[test]
fn endurance_is_the_standard_workload() {
    for seed in 0..4 {
        let track = Generator::new(TrackKind::Endurance).seed(seed).build().unwrap();
        let ranges = track.ranges();
        assert_eq!((track.segments(), overlaps(&track).len()), (50_000, 0));
        ranges.width.iter().for_each(|&width| near(width, 12.0, 1e-9));
        assert!(
            ranges.radius[0] < 30.0 && ranges.radius[1] > 1e5 && ranges.height[1] - ranges.height[0] > 50.0
        );
        assert!(track.gates(0).any(|gate| (gate.left[2] - gate.right[2]).abs() > 1.5));
    }
}

#[test]
fn a_coaster_has_its_stunts() {
    let track = Generator::new(TrackKind::Coaster).build().unwrap();
    let sections: Vec<_> = fractions(5000).map(|t| track.section(t * track.length())).collect();
    assert!(sections.iter().any(|section| section.forward[2] > 0.99), "a loop");
    assert!(sections.iter().any(|section| section.right[2] < -0.9), "a corkscrew against the turns");
    assert!(sections.iter().filter(|section| section.right[2] > 0.999).count() > 200, "walls");
    assert!(overlaps(&track).iter().any(|overlap| overlap.clearance > 6.0), "decks");
    assert_eq!(overlaps(&Generator::new(TrackKind::Figure8).build().unwrap()).len(), 1);
}

#[test]
fn random_circuits_are_flat_and_of_the_chosen_size() {
    for (seed, (length, width)) in
        [(150.0, 2.2), (400.0, 2.2), (900.0, 15.0), (5_000.0, 12.0), (30_000.0, 8.0)]
            .into_iter()
            .cycle()
            .take(40)
            .enumerate()
    {
        let track =
            Generator::new(TrackKind::Circuit).length(length).width(width).seed(seed as u64).build().unwrap();
        let ranges = track.ranges();
        near(track.length(), length, 1e-6);
        ranges.width.iter().for_each(|&found| near(found, width, 1e-6));
        assert!(
            track.is_closed() && track.warnings().is_empty() && overlaps(&track).is_empty(),
            "{length} {seed}"
        );
        assert!(ranges.height == [0.0; 2] && ranges.radius[0] > width / 2.0, "{length} {seed}: {ranges:?}");
    }
    assert_eq!(digest(&Generator::new(TrackKind::Circuit).seed(1).build().unwrap()), 17721562840044064575);
    assert!(
        Generator::new(TrackKind::Circuit)
            .length(50.0)
            .build()
            .unwrap_err()
            .to_string()
            .contains("times as long")
    );
}
