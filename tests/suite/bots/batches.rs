//! Simulations in a batch, against twins that run alone.

use trackspace::drive::{Control, Crashes, Obstacle, RubberBand, SimulationBatch, Stop};
use trackspace::race::{CarSize, Event};
use trackspace::{Axes, CallError};
use trackspace_core::internal::Random;

use super::*;
use crate::shapes::*;

fn courses() -> [Course; 3] {
    let coaster = Generator::new(TrackKind::Coaster).length(2500.0).axes(Axes::YUp).build().unwrap();
    [generated(TrackKind::Figure8, 600.0), ring_with_pit_lane(), coaster]
        .map(|track| course_with(&track, |_| {}))
}

fn any_race(courses: &[Course], random: &mut Random) -> Simulation {
    simulate(&courses[random.below(courses.len())], 1 + random.below(14), |options| {
        (options.seed, options.ghost) = (random.word(), random.below(5) == 0);
        options.walls = random.below(3) == 0;
        options.rules.laps = Some(1 + random.below(2) as u32);
        options.rubber_band = (random.below(4) == 0).then(|| RubberBand::new(0));
        let obstacle =
            Obstacle::new(random.between(20.0, 120.0), random.between(-2.0, 2.0), CarSize::default());
        options.mistakes = 0.5 * random.below(2) as f64;
        options.obstacles.extend((random.below(2) == 0).then_some(obstacle));
    })
}

/// Does one random thing to a race and to its twin.
fn meddle(batch: &mut SimulationBatch, race: usize, twin: &mut Simulation, random: &mut Random) {
    let own_row = random.below(twin.rows());
    let (row, progress) = (batch.cars().rows_of(race).unwrap()[own_row], random.between(-50.0, 580.0));
    let control = Some(Control::new(1.0, random.between(-0.3, 0.3) as f32)).filter(|_| random.below(3) > 0);
    let (in_batch, alone) = match random.below(10) {
        0 => (batch.set_control(row, control), twin.set_control(own_row, control)),
        1 => (batch.respawn(row), twin.respawn(own_row)),
        2 => (batch.restart(row, progress, 1.0, 9.0), twin.restart(own_row, progress, 1.0, 9.0)),
        3 => (batch.leave(row), twin.leave(own_row)),
        4 => (batch.join(race, progress, 0.0, 0.0).map(drop), twin.join(0, progress, 0.0, 0.0).map(drop)),
        7 => {
            let stop = Stop::new(progress.abs()).seconds(1.0);
            let given = super::orders::orders(|orders| (orders.lane, orders.stop) = (Some(1.0), Some(stop)));
            (batch.set_orders(row, &given), twin.set_orders(own_row, &given))
        }
        8 => {
            let obstacle = Obstacle::new(progress.abs(), 2.0, CarSize::default());
            let change = |race: &mut Simulation| {
                race.remove_obstacle(0).or_else(|_| race.add_obstacle(obstacle).map(drop))
            };
            (batch.edit(race, change).unwrap(), change(twin))
        }
        5 if batch.cars().is_paused(race) => (batch.resume(race), Ok(())),
        5 if random.below(3) == 0 => (batch.pause(race), Ok(())),
        _ => {
            let bytes = batch.copy(race).unwrap().to_bytes();
            twin.restore_bytes(&bytes).unwrap();
            (batch.edit(race, |race| race.restore_bytes(&bytes).unwrap()), Ok(()))
        }
    };
    assert_eq!(in_batch, alone.map_err(|_| CallError::NoSuchCar(row)));
}

fn assert_same(batch: &SimulationBatch, race: usize, twin: &Simulation) {
    assert_eq!(batch.copy(race).unwrap().digest(), twin.digest(), "race {race}");
    let counts = (batch.ticks(race), batch.running(race), batch.totals(race));
    assert_eq!(counts, (Some(twin.ticks()), Some(twin.running()), Some(twin.totals())));
    for (own_row, &row) in batch.cars().rows_of(race).unwrap().iter().enumerate() {
        let (body, position) = (twin.body(own_row), batch.positions().map(|column| column[row]));
        assert_eq!((batch.body(row), batch.driver(row)), (body, twin.driver(own_row)));
        let crash =
            |all: Crashes<'_>, row: usize| (all.car[row], all.obstacle[row], all.wall[row], all.speed[row]);
        assert_eq!(crash(batch.crashes(), row), crash(twin.crashes(), own_row));
        assert_eq!(batch.places()[row], twin.race().places()[own_row]);
        match body {
            Some(body) => assert!(
                position == body.position
                    && batch.headings().map(|column| f64::from(column[row])) == body.heading
            ),
            None => assert!(position[0].is_nan()),
        }
    }
}

#[test]
fn each_race_goes_as_it_does_alone_whatever_happens_to_the_others() {
    let courses = courses();
    for (seed, threads, races, ticks) in [(1, 1, 24, 3000), (2, 3, 320, 150)] {
        let random = &mut Random::new(seed, 0);
        let mut batch = SimulationBatch::new().with_engine(Engine::new().with_threads(threads).unwrap());
        let mut twins: Vec<Simulation> = (0..races).map(|_| any_race(&courses, random)).collect();
        twins.iter().for_each(|twin| _ = batch.open(twin.clone()));
        for tick in 0..ticks {
            let race = random.below(races);
            if tick % 97 == 50 {
                assert_eq!(batch.close(race).unwrap().digest(), twins[race].digest());
                twins[race] = any_race(&courses, random);
                assert_eq!(batch.open(twins[race].clone()), race);
            } else if tick % 4 == 0 {
                meddle(&mut batch, race, &mut twins[race], random);
                assert_same(&batch, race, &twins[race]);
            }
            batch.step();
            let (mut expected, mut respawned) = (Vec::new(), Vec::new());
            let brief = |race: usize, event: &Event| (race, event.key, event.kind, event.time);
            for (race, twin) in
                twins.iter_mut().enumerate().filter(|(race, _)| !batch.cars().is_paused(*race))
            {
                expected.extend(twin.step().iter().map(|event| brief(race, event)));
                respawned
                    .extend(twin.respawned().iter().map(|&row| batch.cars().rows_of(race).unwrap()[row]));
            }
            respawned.sort_unstable();
            assert!(
                batch.events().iter().map(|found| brief(found.race, &found.event)).eq(expected),
                "tick {tick}"
            );
            assert_eq!(batch.respawned(), respawned);
        }
        twins.iter().enumerate().for_each(|(race, twin)| assert_same(&batch, race, twin));
        let totals: Vec<_> = twins.iter().map(Simulation::totals).collect();
        assert!(totals.iter().any(|totals| totals.respawns > 0));
        assert!(ticks < 1000 || totals.iter().any(|totals| totals.contacts > 0));
    }
}

#[test]
fn a_jam_at_a_loop_clears_as_it_does_alone() {
    let course =
        course_with(&Generator::new(TrackKind::Coaster).length(500.0).seed(2).build().unwrap(), |_| {});
    let [first, mut twin] =
        [7, 12].map(|cars| simulate(&course, cars, |options| options.rules.laps = Some(3)));
    let mut batch = SimulationBatch::new();
    let [_, race] = [first, twin.clone()].map(|race| batch.open(race));
    while twin.totals().respawns < 6 && twin.running() > 0 {
        twin.step();
        batch.step();
    }
    assert!(twin.running() > 0, "the field is too small to jam");
    assert_same(&batch, race, &twin);
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let courses: Vec<Course> = (0..10).map(|_| course_with(&ring(), |_| {})).collect();
    let mut batch = SimulationBatch::new().with_engine(Engine::single_threaded());
    (0..100).for_each(|race| _ = batch.open(simulate(&courses[race % 10], 12, |_| {})));
    (0..2).for_each(|_| _ = batch.step());
    let counted = allocation_counter::measure(|| (0..600).for_each(|_| _ = batch.step()));
    assert_eq!(counted.count_total, 0);
}
