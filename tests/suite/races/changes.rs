//! Changes between ticks, ticks of a few rows, and threads: none may change a result.

use trackspace::race::{CarSize, Cuts, Detail, Event, Race, RaceRules, Scoring};
use trackspace::{Car, Engine, Tracker};
use trackspace_core::internal::Random;

use super::{race_with, run};
use crate::shapes::*;

/// All that follows from the two orders.
fn orders(race: &Race) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut traffic = Vec::new();
    race.traffic_of_all(&mut traffic);
    (race.places().to_vec(), race.race_order(1).collect::<Vec<_>>(), traffic)
}

fn sorted_afresh(race: &Race) -> Race {
    let mut copy = race.clone();
    copy.restore_bytes(&race.to_bytes()).unwrap();
    copy
}

fn overtakes(events: &[Event]) -> Vec<(usize, usize)> {
    let pair = |event: &Event| {
        if let Detail::Overtake { row, .. } = event.detail { Some((event.row, row)) } else { None }
    };
    let mut pairs: Vec<_> = events.iter().filter_map(pair).collect();
    pairs.sort_unstable();
    pairs
}

#[test]
fn orders_are_right_after_every_change_and_reading_them_changes_nothing() {
    for seed in 0..6 {
        let (random, track) = (&mut Random::new(seed, 0), ring());
        let mut read = race_with(&track, 0, |rules| {
            (rules.traffic, rules.laps, rules.flag) = (true, Some(1), seed % 2 == 1)
        });
        let (mut unread, mut progress) = (read.clone(), Vec::new());
        for call in 0..500 {
            let (row, time) = (random.below(progress.len().max(1)), read.time() + TICK);
            let mut both =
                |change: &dyn Fn(&mut Race) -> String| assert_eq!(change(&mut read), change(&mut unread));
            match if call < 60 { 0 } else { random.below(16) } {
                0 => {
                    let car = Car::new(call).group(random.below(2) as u32).start(900.0);
                    let row = read.join(car, CarSize::default()).unwrap();
                    unread.join(car, CarSize::default()).unwrap();
                    progress.resize(read.tracker().rows(), 0.0);
                    progress[row] = random.between(850.0, 990.0);
                }
                1 => both(&|race| format!("{:?}", race.leave(row))),
                2 => both(&|race| format!("{:?}", race.retire(row))),
                3 => {
                    both(&|race| format!("{:?}", race.respawn(row)));
                    progress[row] = read.tracker().fixes().s()[row];
                }
                kind => {
                    let is_listed =
                        |&row: &usize| read.tracker().active()[row] && (kind == 4 || random.below(12) == 0);
                    let rows: Vec<usize> = (0..progress.len()).filter(is_listed).collect();
                    rows.iter().for_each(|&row| progress[row] += random.between(0.0, 2.4));
                    let positions: Vec<Point> =
                        rows.iter().map(|&row| on_ring(progress[row], (row % 5) as f64)).collect();
                    let (places, times) = (read.places().to_vec(), vec![time; rows.len()]);
                    let events = read.update_rows_at(&rows, &positions, &times).unwrap().to_vec();
                    assert_eq!(events, unread.update_rows_at(&rows, &positions, &times).unwrap());

                    let runs = |row: usize| {
                        places[row] > 0
                            && read.timing(row).is_some_and(|timing| timing.state.name() == "running")
                    };
                    let pairs =
                        (0..places.len()).flat_map(|row| (0..places.len()).map(move |other| (row, other)));
                    let swapped = pairs.filter(|&(a, b)| {
                        let (groups, now) = (read.tracker().groups(), read.places());
                        groups[a] == groups[b]
                            && places[a] > places[b]
                            && now[a] < now[b]
                            && runs(a)
                            && runs(b)
                    });
                    assert_eq!(overtakes(&events), swapped.collect::<Vec<_>>(), "seed {seed}, call {call}");
                }
            }
            assert_eq!(orders(&read), orders(&sorted_afresh(&read)), "seed {seed}, call {call}");
        }
        assert_eq!((orders(&read), read.digest()), (orders(&unread), unread.digest()));
    }
}

#[test]
fn a_car_that_retires_without_a_position_is_not_in_the_traffic_until_it_has_one() {
    let mut race = race_with(&ring(), 2, |rules| rules.traffic = true);
    race.retire(1).unwrap();
    run(&mut race, TICK, [[on_ring(990.0, 0.0), [f64::NAN; 3]]; 2]);
    for race in [&race, &sorted_afresh(&race)] {
        assert_eq!(
            (race.traffic(0).unwrap().ahead, race.traffic(1), race.places()),
            (None, None, &[1, 2][..])
        );
        assert_eq!((race.road_order(0, 0).count(), race.timing(1).unwrap().joined), (1, None));
    }
    run(&mut race, TICK, [[on_ring(990.0, 0.0), on_ring(20.0, 0.0)]]);
    near(race.traffic(0).unwrap().ahead.unwrap().distance, 30.0, 1e-3);
}

#[test]
fn packets_of_a_few_rows_allocate_nothing() {
    let mut race = race_with(&ring(), 300, |rules| rules.traffic = true);
    let at = |row: usize, round: usize| on_ring(row as f64 + (round * (1 + row % 3)) as f64, 0.0);
    run(&mut race, TICK, [(0..300).map(|row| at(row, 0)).collect::<Vec<_>>()]);
    let mut send = |round: usize| {
        let packet = |first: usize| {
            let rows = [first + 1, first];
            race.update_rows_at(&rows, &rows.map(|row| at(row, round)), &[round as f64 / 10.0; 2])
                .unwrap()
                .len()
        };
        (0..300).step_by(2).map(packet).sum::<usize>()
    };
    let mut events = send(1);
    let counted = allocation_counter::measure(|| events += (2..30).map(&mut send).sum::<usize>());
    assert!(events > 1000 && counted.count_total == 0, "{counted:?}");
}

#[test]
fn a_large_race_is_the_same_on_any_threads() {
    let (track, cars) = (line(circle_points(3000.0, 3000), 10.0).closed(true).build().unwrap(), 20_000);
    let outcome = |threads: usize| {
        let mut rules = RaceRules::default();
        (rules.traffic, rules.scoring, rules.cuts) = (true, Some(Scoring::default()), Cuts::Penalty);
        (rules.laps, rules.flag) = (Some(1), true);
        let mut race = Race::new(
            Tracker::new(&track, 0).with_engine(Engine::new().with_threads(threads).unwrap()),
            rules,
        )
        .unwrap();
        let start = |car: u64| track.length() - 6.0 - 0.9 * (car * 7919 % cars) as f64;
        (0..cars).for_each(|car| drop(race.join(Car::new(car).start(start(car)), CarSize::default())));
        let at = |tick: u64| {
            let position = |car: u64| {
                track.place(
                    start(car) + (tick * (10 + car % 13)) as f64 / 20.0,
                    (car % 23 + tick % 2) as f64 / 20.0,
                    0.0,
                )
            };
            (0..cars).map(position).collect::<Vec<_>>()
        };
        (run(&mut race, 0.05, (0..12).map(at)), orders(&race), race.to_bytes())
    };
    let alone = outcome(1);
    assert!(alone.0.len() > 20_000 && alone == outcome(3));
}
