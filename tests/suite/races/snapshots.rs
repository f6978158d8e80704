//! Snapshots, and the digest of a race.

use proptest::prelude::*;
use trackspace::race::{CarSize, Checkpoint, Event, Race, RaceRules, Scoring, SnapshotError};
use trackspace::{Car, Engine, Generator, Simd, TrackKind, Tracker};
use trackspace_core::internal::Random;

use super::race_with;
use crate::shapes::*;

/// Frozen: another process wrote it after `play(0..SAVED_AT)`, and every later release must go on from it.
const VERSION_1: &[u8] = include_bytes!("../../fixtures/version-1.snapshot");
const SAVED_AT: u32 = 250;
const FINAL_DIGEST: u64 = 6081577291557431554;

fn new_race(engine: Engine) -> Race {
    let track = Generator::new(TrackKind::Figure8).length(540.0).build().unwrap();
    let mut rules = RaceRules::default();
    (rules.laps, rules.sectors, rules.checkpoints) =
        (Some(1), vec![300.0], vec![Checkpoint::new(400.0).between(-1.0, 0.0)]);
    (rules.traffic, rules.gap_samples, rules.scoring) = (true, 8, Some(Scoring::default()));
    Race::new(Tracker::new(&track, 6).with_engine(engine), rules).unwrap()
}

/// Cars that weave off the road, join, leave, retire and vanish. At `SAVED_AT` they are in the crossing.
fn play(race: &mut Race, ticks: std::ops::Range<u32>) -> Vec<Event> {
    let mut events = Vec::new();
    for tick in ticks {
        match tick {
            100 | 350 => assert!(race.join(Car::new(tick.into()), CarSize::new(3.0, 1.5).unwrap()).is_ok()),
            200 | 400 => race.leave(tick as usize / 200).unwrap(),
            210 => race.retire(5).unwrap(),
            _ => {}
        }
        let position = |&key: &u64| {
            let (car, time) = ((key % 7) as f64, f64::from(tick));
            let sway = ((time + 20.0 * car) % 100.0 / 25.0 - 2.0).abs() - 1.0;
            let point = race.tracker().track().place(
                time * (0.94 + 0.02 * car) + 9.0 - 4.0 * car,
                0.3 * car * sway,
                0.2,
            );
            if key == 3 && tick % 100 > 60 { [f64::NAN; 3] } else { point }
        };
        let positions: Vec<Point> = race.tracker().keys().iter().map(position).collect();
        events.extend(race.update(&positions, TICK).unwrap());
    }
    events
}

fn outcome(race: &mut Race) -> impl PartialEq + std::fmt::Debug + use<> {
    let events = play(race, SAVED_AT..SAVED_AT + 350);
    assert!(events.len() > 20);
    (events, race.digest(), race.standings(0).collect::<Vec<_>>(), race.traffic(0))
}

#[test]
fn a_replay_gives_the_same_state_and_events() {
    let mut race = new_race(Engine::new());
    let mut snapshot = race.snapshot();
    play(&mut race, 0..SAVED_AT);
    race.snapshot_into(&mut snapshot);
    let bytes = race.to_bytes();

    let expected = outcome(&mut race);
    race.restore(&snapshot).unwrap();
    assert_eq!(outcome(&mut race), expected);
    for (level, bytes) in Simd::available().flat_map(|level| [(level, bytes.as_slice()), (level, VERSION_1)])
    {
        let mut other = new_race(Engine::new().with_simd(level).unwrap());
        other.restore_bytes(bytes).unwrap();
        assert_eq!(outcome(&mut other), expected);
        assert_eq!(other.digest(), FINAL_DIGEST);
    }
}

#[test]
fn a_foreign_or_damaged_snapshot_changes_nothing() {
    let mut race = new_race(Engine::new());
    play(&mut race, 0..50);
    let digest = race.digest();
    let (elsewhere, other_rules) =
        (race_with(&ring(), 1, |_| {}), race_with(race.tracker().track(), 1, |_| {}));
    for (other, error) in [(elsewhere, SnapshotError::OtherTrack), (other_rules, SnapshotError::OtherRules)] {
        assert_eq!([race.restore(&other.snapshot()), race.restore_bytes(&other.to_bytes())], [Err(error); 2]);
    }
    for index in 0..VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[index] ^= 4;
        assert_eq!(
            [race.restore_bytes(&bytes), race.restore_bytes(&bytes[..index])],
            [Err(SnapshotError::Damaged); 2]
        );
    }
    assert_eq!(
        (race.restore_bytes(&altered(|bytes| bytes[8] = 3)), race.digest()),
        (Err(SnapshotError::Newer(3)), digest)
    );
}

/// The fixture with a change, and a checksum to match.
fn altered(change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = VERSION_1[..VERSION_1.len() - 4].to_vec();
    change(&mut bytes);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn nonsense_behind_a_good_checksum_never_panics(seed: u64) {
        let (mut race, random) = (new_race(Engine::new()), &mut Random::new(seed, 0));
        let (index, byte) = (random.below(VERSION_1.len() - 4), random.word() as u8);
        if race.restore_bytes(&altered(|bytes| bytes[index] = byte)).is_ok() {
            play(&mut race, SAVED_AT..SAVED_AT + 3);
            assert!(race.standings(0).count() <= race.tracker().cars() && race.respawn(0).is_ok() == race.timing(0).is_some());
        }
    }
}
