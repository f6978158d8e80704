//! Many races in one batch, against the same races alone.

use trackspace::race::{
    CarSize, Cuts, Detail, Event, EventKind, Race, RaceBatch, RaceOrder, Scoring, SpeedLimit, Standing,
    TrackLimits,
};
use trackspace::{Car, Engine, Simd, Track};
use trackspace_core::internal::Random;

use super::race_with;
use crate::shapes::*;

fn tracks() -> [Track; 2] {
    [r50(), straight(150.0)]
}

fn new_race(tracks: &[Track; 2], random: &mut Random) -> Race {
    let track = &tracks[usize::from(random.below(4) == 0)];
    race_with(track, [12, 5, 0, 17, 1, 140][random.below(6)], |rules| {
        (rules.laps, rules.flag) = (Some(1), random.below(2) == 0);
        rules.duration = (random.below(4) == 0).then_some(1.0);
        rules.cuts = [Cuts::Count, Cuts::Void, Cuts::Penalty][random.below(3)];
        rules.order = if random.below(4) == 0 { RaceOrder::BestLap } else { RaceOrder::Race };
        rules.limits = [TrackLimits::Centre, TrackLimits::AnyPart][random.below(2)];
        rules.speed_limits = vec![SpeedLimit::new(60.0).between(20.0, 40.0).penalty(1.0); random.below(2)];
        (rules.cut_gain, rules.gap_samples) = ([0.01, 1.0][random.below(2)], [0, 8, 64][random.below(3)]);
        (rules.traffic, rules.standings) = (random.below(5) > 0, random.below(8) > 0);
        rules.scoring = (random.below(6) == 0).then(Scoring::default);
    })
}

/// Cars that weave over the edges, at speeds of their own.
fn positions(race: &Race) -> Vec<Point> {
    let position = |&key: &u64| {
        let (random, time) = (&mut Random::new(key, 1), race.time());
        let sway = ((time + random.between(0.0, 4.0)) % 4.0 - 2.0).abs() - 1.0;
        race.tracker().track().place(
            time * random.between(45.0, 75.0) - random.between(1.0, 30.0),
            sway * random.between(0.0, 1.4),
            0.2,
        )
    };
    race.tracker().keys().iter().map(position).collect()
}

/// Updates the batch and each race alone, and gives the events once they have been compared.
fn update(
    batch: &mut RaceBatch,
    alone: &mut [Race],
    positions: impl Fn(usize, &Race) -> Vec<Point>,
) -> Vec<Event> {
    let (mut all, mut expected) = (vec![[f64::NAN; 3]; batch.cars().rows()], Vec::new());
    for (number, race) in alone.iter_mut().enumerate().filter(|&(number, _)| !batch.cars().is_paused(number))
    {
        let (own, rows) = (positions(number, race), batch.cars().rows_of(number).unwrap());
        rows.iter().zip(&own).for_each(|(&row, &position)| all[row] = position);
        for mut event in race.update(&own, 0.05).unwrap().iter().copied() {
            if let Detail::Overtake { row, .. } = &mut event.detail {
                *row = rows[*row];
            }
            event.row = rows[event.row];
            expected.push((number, event));
        }
    }
    assert!(
        batch
            .update(&all, 0.05)
            .unwrap()
            .iter()
            .map(|found| (found.race, found.event))
            .eq(expected.iter().copied())
    );
    expected.into_iter().map(|(_, event)| event).collect()
}

fn compare(batch: &RaceBatch, alone: &[Race]) {
    let (races, mut traffic) = (batch.races(), Vec::new());
    races.traffic_of_all(&mut traffic);
    for (number, race) in alone.iter().enumerate() {
        let (rows, copy) = (batch.cars().rows_of(number).unwrap(), batch.copy(number).unwrap());
        assert!(copy.to_bytes() == race.to_bytes() && copy.events() == race.events(), "race {number}");
        assert_eq!((races.time(number), races.rules(number)), (Some(race.time()), Some(race.rules())));
        let in_batch = |mut line: Standing| {
            line.row = rows[line.row];
            line
        };
        assert!(races.standings(number).eq(race.standings(0).map(in_batch)));
        for (own, &row) in rows.iter().enumerate() {
            let place = race.places().get(own).copied().unwrap_or(0);
            assert_eq!((batch.places()[row], batch.distances()[row]), (place, race.distances()[own]));
            assert_eq!(
                (races.timing(row), races.laps(row), races.score(row)),
                (race.timing(own), race.laps(own), race.score(own))
            );
            let ahead = race
                .traffic(own)
                .and_then(|traffic| traffic.ahead)
                .map(|ahead| (rows[ahead.row], ahead.distance));
            assert_eq!(traffic[row].ahead.map(|ahead| (ahead.row, ahead.distance)), ahead);
            assert_eq!(traffic[row].advice, race.traffic(own).and_then(|traffic| traffic.advice));
        }
    }
}

#[test]
fn each_race_gives_the_bits_that_it_gives_alone() {
    let scalar = Engine::single_threaded().with_simd(Simd::Scalar).unwrap();
    for (seed, engine) in [(1, Engine::new().with_threads(3).unwrap()), (2, scalar)] {
        let (tracks, random) = (tracks(), &mut Random::new(seed, 0));
        let mut alone: Vec<Race> = (0..80).map(|_| new_race(&tracks, random)).collect();
        let (mut batch, mut kinds) = (RaceBatch::new().with_engine(engine), Vec::new());
        alone.iter().for_each(|race| _ = batch.open(race.clone()));
        for tick in 0..170 {
            let (number, fresh) = (random.below(alone.len()), new_race(&tracks, random));
            let change: &dyn Fn(&mut Race) = match random.below(8) {
                0 => &|race| *race = fresh.clone(),
                1 => &|race| drop(race.join(Car::new(1000 + tick), CarSize::default())),
                2 => &|race| drop(race.leave(1)),
                3 => &|race| drop(race.retire(2)),
                4 => &|race| drop(race.respawn(0)),
                5 => &|race| drop(race.add_penalty(3, 1.5)),
                6 => &|race| drop(race.update(&positions(race), 0.01)),
                _ => &|_| {},
            };
            change(&mut alone[number]);
            batch.edit(number, change).unwrap();
            if tick % 9 == 0 { batch.pause(number) } else { batch.resume(number) }.unwrap();
            kinds.extend(super::kinds(&update(&mut batch, &mut alone, |_, race| positions(race))));
            if tick % 13 == 0 {
                compare(&batch, &alone);
            }
        }
        let rare = [
            EventKind::Finish,
            EventKind::VoidLap,
            EventKind::Speeding,
            EventKind::Penalty,
            EventKind::Overtake,
        ];
        assert!(rare.iter().all(|kind| kinds.contains(kind)));
    }
}

#[test]
fn a_race_that_turns_round_at_once_costs_its_neighbours_no_overtakes() {
    let track = ring();
    for sizes in [&[120, 12, 40][..], &[60, 120, 12], &[30; 8], &[12, 50]] {
        let mut alone: Vec<Race> = sizes.iter().map(|&cars| race_with(&track, cars, |_| {})).collect();
        let mut batch = RaceBatch::new();
        alone.iter().for_each(|race| _ = batch.open(race.clone()));
        let [_, events] = [1.0, -1.0].map(|sign| {
            let place = |car: usize| on_ring(300.0 + sign * 0.01 * car as f64, 0.0);
            update(&mut batch, &mut alone, |_, race| (0..race.tracker().rows()).map(place).collect())
        });
        let expected = sizes.iter().map(|&cars| if cars > 32 { cars - 1 } else { cars * (cars - 1) / 2 });
        assert_eq!(events.len(), expected.sum::<usize>());
    }
}

#[test]
fn a_steady_tick_of_many_races_allocates_nothing() {
    let (track, mut batch) = (r50(), RaceBatch::new().with_engine(Engine::single_threaded()));
    let mut race = race_with(&track, 12, |rules| rules.traffic = true);
    (0..40).for_each(|_| _ = batch.open(race.clone()));
    let tick = |_| {
        race.update(&positions(&race), TICK).unwrap();
        positions(&race).repeat(40)
    };
    let ticks: Vec<Vec<Point>> = (0..900).map(tick).collect();
    let (mut traffic, mut events) = (Vec::with_capacity(480), 0);
    ticks[..2].iter().for_each(|positions| assert!(batch.update(positions, TICK).is_ok()));
    let counted = allocation_counter::measure(|| {
        for positions in &ticks[2..] {
            events += batch.update(positions, TICK).unwrap().len();
            batch.races().traffic_of_all(&mut traffic);
        }
    });
    assert!(events > 1000 && counted.count_total == 0, "{counted:?}");
    assert!(batch.update(&ticks[0][1..], TICK).is_err() && batch.update(&ticks[0], -1.0).is_err());
}
