//! Snapshots, and the digest of a race.

use proptest::prelude::*;
use trackspace::race::{
    CarSize, Checkpoint, Cuts, Event, Race, RaceRules, Scoring, SnapshotError, SpeedLimit,
};
use trackspace::{Car, Engine, Generator, Simd, TrackKind, Tracker};
use trackspace_core::internal::Random;

use super::race_with;
use crate::shapes::*;

/// Frozen: another process wrote it after `play(0..SAVED_AT)`, and every later release must go on from it.
const VERSION_1: &[u8] = include_bytes!("../../fixtures/version-1.snapshot");
const SAVED_AT: u32 = 250;
const FINAL_DIGEST: u64 = 6081577291557431554;
/// Frozen too: written after `play(0..SAVED_UNDER_FLAG)` in a `strict_race`.
const VERSION_2: &[u8] = include_bytes!("../../fixtures/version-2.snapshot");
const SAVED_UNDER_FLAG: u32 = 560;
const FINAL_STRICT_DIGEST: u64 = 0xdd77_7abb_c9ce_af58;

/// With the rules that need version 2.
fn strict_race() -> Race {
    let plain = new_race(Engine::new());
    let mut rules = plain.rules().clone();
    (rules.cuts, rules.flag) = (Cuts::Penalty, true);
    rules.speed_limits = vec![SpeedLimit::new(58.0).between(450.0, 530.0).penalty(2.0)];
    Race::new(plain.tracker().clone(), rules).unwrap()
}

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
fn flags_and_penalties_are_stored_in_version_2() {
    let mut race = strict_race();
    play(&mut race, 0..SAVED_UNDER_FLAG);
    let (bytes, snapshot) = (race.to_bytes(), race.snapshot());
    let outcome = |race: &mut Race| {
        (play(race, SAVED_UNDER_FLAG..700), race.digest(), race.standings(0).collect::<Vec<_>>())
    };
    assert!(race.standings(0).any(|line| line.timing.finish_time.is_some() && line.timing.penalty > 0.0));
    let expected = outcome(&mut race);
    race.restore(&snapshot).unwrap();
    assert_eq!((&outcome(&mut race), bytes[8], expected.1), (&expected, 2, FINAL_STRICT_DIGEST));
    for bytes in [&bytes, VERSION_2] {
        let mut other = strict_race();
        other.restore_bytes(bytes).unwrap();
        assert_eq!(outcome(&mut other), expected);
        assert_eq!(new_race(Engine::new()).restore_bytes(bytes), Err(SnapshotError::OtherRules));
    }
}

#[test]
fn a_number_that_is_no_number_is_refused_or_harmless() {
    let wild = [f64::NAN, f64::INFINITY, -f64::MAX].map(|number| number.to_le_bytes().to_vec());
    let wild =
        wild.into_iter().chain([f32::NAN, f32::NEG_INFINITY].map(|number| number.to_le_bytes().to_vec()));
    let (mut races, mut refused) = ([new_race(Engine::new()), strict_race()], 0);
    for number in wild {
        for (race, (fixture, tick)) in
            races.iter_mut().zip([(VERSION_1, SAVED_AT), (VERSION_2, SAVED_UNDER_FLAG)])
        {
            for index in 12..fixture.len() - 4 - number.len() {
                let bytes = altered(fixture, |bytes| bytes[index..][..number.len()].copy_from_slice(&number));
                if race.restore_bytes(&bytes).is_err() {
                    refused += 1;
                    continue;
                }
                let numbers = race
                    .standings(0)
                    .flat_map(|line| [line.timing.distance, line.timing.speed, line.timing.penalty]);
                assert!(!numbers.into_iter().any(f64::is_nan), "byte {index}");
                play(race, tick..tick + 2);
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_snapshot_opens_whatever_positions_the_race_was_given() {
    for mut race in [new_race(Engine::new()), strict_race()] {
        let (random, track) = (&mut Random::new(5, 0), race.tracker().track().clone());
        for tick in 0..400 {
            let wild = [1e5, -1e12, 1e39, -1e200, f64::MAX, f64::NAN];
            let mut positions = [track.place(f64::from(tick), 0.0, 0.0); 6];
            positions[random.below(6)][random.below(3)] = wild[random.below(6)];
            race.update(&positions, [TICK, 0.0, 1e-300, 1e6][random.below(4)]).unwrap();
            assert_eq!(race.clone().restore_bytes(&race.to_bytes()), Ok(()), "tick {tick}: {positions:?}");
        }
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
        (race.restore_bytes(&altered(VERSION_1, |bytes| bytes[8] = 3)), race.digest()),
        (Err(SnapshotError::Newer(3)), digest)
    );
}

/// A fixture with a change, and a checksum to match.
fn altered(fixture: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = fixture[..fixture.len() - 4].to_vec();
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
        if race.restore_bytes(&altered(VERSION_1, |bytes| bytes[index] = byte)).is_ok() {
            play(&mut race, SAVED_AT..SAVED_AT + 3);
            assert!(race.standings(0).count() <= race.tracker().cars() && race.respawn(0).is_ok() == race.timing(0).is_some());
        }
    }
}
