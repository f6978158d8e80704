//! Standings and traffic.

use proptest::prelude::*;
use trackspace::race::{CarSize, CarState, Detail, EventKind, Race, Side};
use trackspace::{Car, Engine, Track, Tracker};
use trackspace_core::internal::Random;

use super::{race_with, run};
use crate::shapes::*;

/// Cars with a key and a starting progress each.
fn field(track: &Track, cars: &[(u64, f64)]) -> Race {
    let mut race = race_with(track, 0, |rules| rules.traffic = true);
    cars.iter()
        .for_each(|&(key, start)| assert!(race.join(Car::new(key).start(start), CarSize::default()).is_ok()));
    race
}

#[test]
fn race_order_road_order_and_true_gaps() {
    let mut race = field(&ring(), &[(0, 4760.0), (1, 4760.0), (2, 3770.0)]);
    let at = |time: f64| {
        [
            5010.0 + 25.0 * time,
            4990.0 + 5.0 * time.max(-0.5) + 25.0 * (time + 0.5).min(0.0),
            4020.0 + 25.0 * time,
        ]
    };
    run(&mut race, TICK, (-600..=0).map(|tick| at(f64::from(tick) * TICK).map(|s| on_ring(s, 0.0))));
    let standings: Vec<_> = race.standings(0).collect();
    assert_eq!(standings.iter().map(|standing| standing.key).collect::<Vec<_>>(), [0, 1, 2]);
    let gap = standings[1].to_leader.unwrap();
    near_point([gap.metres, gap.seconds.unwrap(), gap.laps.into()], [20.0, 0.8, 0.0], 1e-4);
    assert_eq!((standings[2].to_leader.unwrap().laps, standings[2].to_leader.unwrap().seconds), (0, None));
    let (ahead, behind) = (race.traffic(0).unwrap().ahead.unwrap(), race.traffic(0).unwrap().behind.unwrap());
    assert_eq!((ahead.row, behind.row, race.road_order(0, 0).collect::<Vec<_>>()), (2, 1, vec![0, 2, 1]));
    near_point([ahead.distance, behind.distance, behind.closing_speed], [10.0, -20.0, -20.0], 1e-3);
}

#[test]
fn gaps_stay_true_in_bounded_memory() {
    let progress = |time: f64| 40.0 * time + 60.0 * (time / 6.0).sin();
    let delays = [0.0, 0.3, 4.0, 30.0];
    let mut race = field(&ring(), &delays.map(|delay| ((10.0 * delay) as u64, progress(100.0 - delay))));
    let tick = |tick: i32| delays.map(|delay| on_ring(progress(100.0 + 0.05 * f64::from(tick) - delay), 0.0));
    run(&mut race, 0.05, (0..2000).map(tick));
    let early = race.to_bytes().len();
    run(&mut race, 0.05, (2000..72_000).map(tick));
    (1..4).for_each(|car| {
        near(race.gap(car, 0).unwrap().seconds.unwrap(), delays[car], 0.002 * delays[car] + 0.002)
    });
    assert_eq!(race.gap(3, 0).unwrap().laps, 1);
    assert!(race.to_bytes().len() < early + 12 * (0..4).map(|car| race.laps(car).len()).sum::<usize>() + 100);
}

#[test]
fn ties_go_to_the_lower_key_and_a_retired_car_never_gains() {
    let mut race = field(&ring(), &[(9, 0.0), (3, 0.0), (5, 0.0), (7, 0.0)]);
    assert_eq!(run(&mut race, TICK, [[on_ring(100.0, 0.0); 4]; 3]), []);
    assert_eq!(race.places(), [4, 1, 2, 3]);
    race.retire(1).unwrap();
    assert_eq!(race.places(), [3, 4, 1, 2]);
    run(&mut race, TICK, [[50.0, 150.0, 50.0, 50.0].map(|s| on_ring(s, 0.0))]);
    race.disqualify(0).unwrap();
    race.retire(2).unwrap();
    assert_eq!((race.places(), race.timing(1).unwrap().state), (&[3, 4, 2, 1][..], CarState::Retired));
    near(race.distances()[1], 100.0, 1e-4);
}

#[test]
fn pass_on_the_side_with_room() {
    for s in [500.0, 3.0] {
        let mut race = field(&ring(), &[(0, s - 20.0), (1, s), (2, s)]);
        let at = |tick: i32, third: Point| {
            [on_ring(s - 20.0 + 0.5 * f64::from(tick), 0.0), on_ring(s, -1.0), third]
        };
        run(&mut race, TICK, (0..3).map(|tick| at(tick, on_ring(s + 300.0, 0.0))));
        let (ahead, advice) =
            (race.traffic(0).unwrap().ahead.unwrap(), race.traffic(0).unwrap().advice.unwrap());
        near_point(
            [advice.free_left, advice.free_right, ahead.time_to_contact],
            [3.0, 5.0, 14.5 / 30.0],
            1e-3,
        );
        assert_eq!(advice.side, Some(Side::Right));

        run(&mut race, TICK, [at(3, on_ring(s + 2.0, 2.5))]);
        let advice = race.traffic(0).unwrap().advice.unwrap();
        assert_eq!(
            (advice.side, advice.fits_right, race.traffic(1).unwrap().right.unwrap().row),
            (Some(Side::Left), false, 2)
        );
    }
}

#[test]
fn other_decks_and_branches_are_not_beside_a_car() {
    let mut decks = field(&helix(0.5), &[(0, 50.0), (1, 240.0)]);
    run(&mut decks, TICK, [[on_helix(50.0), on_helix(50.0 + helix_turn())]]);
    let traffic = decks.traffic(0).unwrap();
    assert!(
        traffic.left.or(traffic.right).or(traffic.behind).is_none()
            && traffic.ahead.unwrap().distance > 188.0
    );

    let track = ring_with_pit_lane();
    let mut race = field(&track, &[(0, 0.0), (1, 0.0), (2, 130.0), (3, -150.0)]);
    run(
        &mut race,
        TICK,
        [[
            track.section_on(1, 0.0).unwrap().centre,
            on_ring(1.0, 0.0),
            on_ring(130.0, 0.0),
            on_ring(850.0, 0.0),
        ]],
    );
    let (in_lane, beside) = (race.traffic(0).unwrap(), race.traffic(1).unwrap());
    assert!(
        in_lane.left.or(in_lane.right).is_none()
            && (in_lane.ahead.unwrap().row, beside.behind.unwrap().row) == (2, 3)
    );
    near_point(
        [in_lane.ahead.unwrap().distance, in_lane.behind.unwrap().distance, beside.behind.unwrap().distance],
        [155.0, -175.0, -151.0],
        1e-2,
    );
}

#[test]
fn a_field_that_turns_round_at_once_makes_a_bounded_number_of_events() {
    let cars = 20_000;
    let mut race = race_with(&ring(), cars, |rules| rules.traffic = true);
    let at = |sign: f64| {
        (0..cars).map(|car| on_ring(300.0 + sign * (car as f64 - 1e4) * 0.004, 0.0)).collect::<Vec<_>>()
    };
    let overtakes = run(&mut race, TICK, [at(1.0), at(-1.0)])
        .iter()
        .filter(|event| event.kind == EventKind::Overtake)
        .count();
    assert!(overtakes == cars - 1 && race.race_order(0).eq(0..cars));
}

#[test]
fn a_steady_tick_and_its_snapshot_allocate_nothing() {
    let mut rules = trackspace::race::RaceRules::default();
    (rules.traffic, rules.scoring) = (true, Some(Default::default()));
    let mut race =
        Race::new(Tracker::new(&ring(), 200).with_engine(Engine::single_threaded()), rules).unwrap();
    let at = |tick: i32| {
        (0..200)
            .map(|car| {
                on_ring(f64::from(5 * car) + f64::from(tick * (40 + car % 30)) / 60.0, f64::from(car % 7))
            })
            .collect()
    };
    let ticks: Vec<Vec<Point>> = (0..1500).map(at).collect();
    run(&mut race, TICK, &ticks[..2]);
    let (mut traffic, mut events) = (Vec::with_capacity(200), 0);
    let racing = allocation_counter::measure(|| {
        for positions in &ticks[2..] {
            events += race.update(positions, TICK).unwrap().len();
            race.traffic_of_all(&mut traffic);
        }
    });
    let mut snapshot = race.snapshot();
    let saving = allocation_counter::measure(|| {
        race.snapshot_into(&mut snapshot);
        race.restore(&snapshot).unwrap();
    });
    assert!(events > 1000 && (racing.count_total, saving.count_total) == (0, 0), "{racing:?} {saving:?}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn standings_overtakes_and_neighbours_equal_brute_force(seed: u64, closed: bool) {
        let (track, random) = (line(circle_points(60.0, 100), 10.0).closed(closed).build().unwrap(), &mut Random::new(seed, 0));
        let mut race = race_with(&track, 0, |rules| rules.traffic = true);
        let mut cars: Vec<[f64; 3]> = Vec::new();
        for _ in 0..150 {
            if race.tracker().cars() < 40 {
                let size = CarSize::new(random.between(2.0, 12.0), 2.0).unwrap();
                let row = race.join(Car::new(random.word()).group(random.below(3) as u32), size).unwrap();
                cars.resize(race.tracker().rows(), [0.0; 3]);
                cars[row] = [random.between(0.0, 100.0), random.between(-0.3, 1.5), random.between(-1.0, 1.0)];
            }
            let chosen = random.below(cars.len());
            match random.below(8) {
                0 => drop(race.leave(chosen)),
                1 => cars[chosen][0] += [120.0, -120.0][usize::from(cars[chosen][0] > 120.0)],
                _ => {}
            }
            cars.iter_mut().for_each(|car| car[0] += car[1]);
            let before = race.places().to_vec();
            let events = race.update(&cars.iter().map(|&[s, _, v]| track.place(s, v, 0.0)).collect::<Vec<_>>(), TICK).unwrap().to_vec();
            assert!(events.is_sorted_by(|a, b| (a.time, a.key) <= (b.time, b.key)));

            let (tracker, distances) = (race.tracker(), race.distances());
            let rivals = |row: usize| (0..cars.len()).filter(move |&other| other != row && tracker.active()[other] && tracker.groups()[other] == tracker.groups()[row]);
            let drove = |row: usize| tracker.fixes().transition()[row] == trackspace::Transition::Followed;
            let mut overtakes = Vec::new();
            for row in (0..cars.len()).filter(|&row| tracker.active()[row]) {
                assert_eq!(race.places()[row] as usize, 1 + rivals(row).filter(|&other| distances[other] > distances[row]).count());
                let passed = rivals(row).filter(|&other| drove(row) && drove(other) && before[row] > before[other] && distances[row] > distances[other]);
                overtakes.extend(passed.map(|other| (row, other)));

                let apart = |other: usize, sign: f64| {
                    let apart = sign * (tracker.fixes().s()[other] - tracker.fixes().s()[row]);
                    if closed { apart.rem_euclid(track.length()) } else { apart }
                };
                let next = |sign: f64| rivals(row).filter(|&other| apart(other, sign) > 0.0).min_by(|&a, &b| apart(a, sign).total_cmp(&apart(b, sign)));
                let across = |other: usize| f64::from(tracker.fixes().offset()[other] - tracker.fixes().offset()[row]);
                let overlaps = |other: usize| apart(other, 1.0).abs().min(apart(other, -1.0).abs()) < (race.size(row).unwrap().length() + race.size(other).unwrap().length()) / 2.0;
                let beside = |sign: f64| rivals(row).filter(|&other| overlaps(other) && sign * across(other) > 0.0).min_by(|&a, &b| across(a).abs().total_cmp(&across(b).abs()));
                let traffic = race.traffic(row).unwrap();
                let found = [traffic.ahead, traffic.behind, traffic.left, traffic.right].map(|other| other.map(|other| other.row));
                assert_eq!(found, [next(1.0), next(-1.0), beside(-1.0), beside(1.0)]);
                traffic.behind.inspect(|behind| near(behind.distance, -apart(behind.row, -1.0), 1e-3));
            }
            let mut reported: Vec<_> = events.iter().filter_map(|event| if let Detail::Overtake { row, .. } = event.detail { Some((event.row, row)) } else { None }).collect();
            reported.sort_unstable();
            assert_eq!(reported, overtakes);
        }
    }
}
