//! Bots that are told what to do, and obstacles that come and go.

use trackspace::drive::{Obstacle, Orders, Stop};
use trackspace::race::{CarSize, Checkpoint, EventKind, SpeedLimit};

use super::scale::twisty;
use super::*;
use crate::shapes::*;

pub fn orders(change: impl FnOnce(&mut Orders)) -> Orders {
    let mut orders = Orders::default();
    change(&mut orders);
    orders
}

fn count(simulation: &Simulation, kind: EventKind) -> usize {
    simulation.race().events().iter().filter(|event| event.kind == kind).count()
}

#[test]
fn a_field_makes_its_pit_stops_and_enters_the_pit_lane_at_no_other_time() {
    let limit = SpeedLimit::new(20.0).route(1).penalty(5.0);
    let mut simulation = simulate_on(&ring_with_pit_lane(), 8, |options| {
        (options.rules.laps, options.rules.speed_limits) = (Some(4), vec![limit]);
    });
    let place = |row: usize| 960.0 + 16.0 * (row % 3) as f64;
    let (mut visits, mut stood, mut on_main) = ([0; 8], [0; 8], [true; 8]);
    while simulation.running() > 0 && simulation.ticks() < 20_000 {
        if simulation.ticks() == 2100 {
            for row in 0..6 {
                let stop = Stop::new(place(row)).route(1).offset(1.2).seconds(3.0);
                simulation.set_orders(row, &orders(|orders| orders.stop = Some(stop))).unwrap();
            }
        }
        simulation.step();
        assert_eq!(count(&simulation, EventKind::Speeding), 0);
        for row in 0..8 {
            let here = fix(&simulation, row);
            visits[row] +=
                usize::from(std::mem::replace(&mut on_main[row], here.route == 0) && here.route == 1);
            if here.route == 1 && speed(&simulation, row) < 0.1 && (here.s - place(row)).abs() < 0.3 {
                near(here.offset, 1.2, 0.5);
                stood[row] += 1;
            }
        }
    }
    assert_eq!(
        (visits, simulation.running(), simulation.totals().respawns),
        ([1, 1, 1, 1, 1, 1, 0, 0], 0, 0)
    );
    assert!(
        stood[..6].iter().all(|&ticks| ticks >= 180) && stood[..6].iter().any(|&ticks| ticks < 195),
        "{stood:?}"
    );
    assert!(
        simulation.totals().contacts <= 1 && simulation.orders(0) == Some(Orders::default()),
        "{:?}",
        simulation.totals()
    );
}

#[test]
fn a_bot_holds_a_lane_and_a_limit_stops_until_told_and_goes_back_to_the_line() {
    for ghost in [false, true] {
        let mut simulation = simulate_on(&twisty(1.0), 1, |options| options.ghost = ghost);
        run(&mut simulation, 300);
        let limit = SpeedLimit::new(8.0).between(700.0, 800.0);
        let stop = Stop::new(1000.0);
        let given = orders(|orders| {
            (orders.lane, orders.speed_limit, orders.stop) = (Some(-3.0), Some(limit), Some(stop))
        });
        simulation.set_orders(0, &given).unwrap();
        run(&mut simulation, 400);
        for _ in 0..6000 {
            simulation.step();
            near(fix(&simulation, 0).offset, -3.0, 0.6);
            assert!(
                !(700.0..800.0).contains(&fix(&simulation, 0).s)
                    || (7.5..8.0).contains(&speed(&simulation, 0))
            );
        }
        near(fix(&simulation, 0).s, 1000.0, 0.25);
        assert_eq!((simulation.orders(0), simulation.totals().respawns), (Some(given), 0));
        simulation.set_orders(0, &Orders::default()).unwrap();
        run(&mut simulation, 1200);
        assert!(simulation.intent(0).unwrap().on_line && speed(&simulation, 0) > 10.0);
    }
}

#[test]
fn an_order_that_comes_too_late_is_obeyed_on_the_next_lap() {
    let cases = [
        orders(|orders| orders.take_routes = vec![1]),
        orders(|orders| orders.stop = Some(Stop::new(905.0))),
    ];
    for given in cases {
        let mut simulation = simulate_on(&ring_with_pit_lane(), 1, |_| {});
        simulation.restart(0, 880.0, 0.0, 40.0).unwrap();
        simulation.step();
        simulation.set_orders(0, &given).unwrap();
        while fix(&simulation, 0).route == 0 && speed(&simulation, 0) > 0.1 && simulation.ticks() < 4000 {
            simulation.step();
        }
        assert!(
            (1900.0..1950.0).contains(&fix(&simulation, 0).progress)
                && simulation.totals().off_track_ticks == 0
        );
    }
}

#[test]
fn pace_and_skill_replace_the_drivers_own_and_wrong_orders_are_refused() {
    let mut simulation = simulate_on(&straight(9000.0), 1, |_| {});
    simulation.set_orders(0, &orders(|orders| (orders.pace, orders.skill) = (Some(0.0), Some(0.5)))).unwrap();
    simulation.respawn(0).unwrap();
    run(&mut simulation, 1800);
    near(speed(&simulation, 0), 0.88 * 70.0, 0.1);
    assert_eq!(simulation.driver(0).map(|driver| (driver.pace, driver.skill)), Some((0.0, 0.5)));
    for (wrong, word) in [
        (orders(|orders| orders.pace = Some(1.5)), "pace"),
        (orders(|orders| orders.avoid_routes = vec![1]), "route"),
        (orders(|orders| orders.lane = Some(f64::NAN)), "lane"),
        (orders(|orders| orders.speed_limit = Some(SpeedLimit::new(0.0))), "speed limit"),
        (orders(|orders| orders.stop = Some(Stop::new(9001.0))), "stop"),
        (orders(|orders| orders.stop = Some(Stop::new(90.0).seconds(-1.0))), "seconds"),
    ] {
        assert!(simulation.set_orders(0, &wrong).unwrap_err().to_string().contains(word));
    }
    assert!(
        simulation.set_orders(1, &Orders::default()).is_err() && simulation.driver(0).unwrap().pace == 0.0
    );
}

#[test]
fn a_field_misses_no_gate_of_a_slalom() {
    let gate = |index: u32| {
        let (left, right) = [(-0.8, -0.2), (0.2, 0.8), (-0.1, 0.1)][index as usize % 3];
        Checkpoint::new(40.0 + 45.0 * f64::from(index)).between(left, right)
    };
    for (track, ghost) in
        [(generated(TrackKind::Oval, 1500.0), false), (twisty(1.0), false), (twisty(1.0), true)]
    {
        let course = course_with(&track, |_| {});
        let mut simulation = simulate(&course, 12, |options| {
            (options.rules.laps, options.rules.checkpoints, options.ghost) =
                (Some(2), (0..9).map(gate).collect(), ghost);
        });
        finish_watching(&mut simulation, |now| assert_eq!(count(now, EventKind::GateMissed), 0));
        assert!(
            simulation.course().ideal_lap_time() > course.ideal_lap_time()
                && simulation.totals().contacts <= 2
        );
    }
}

#[test]
fn obstacles_come_move_and_go_in_one_race_only() {
    for ghost in [false, true] {
        let new =
            || simulate_on(&straight(3000.0), 1, |options| (options.groups, options.ghost) = (2, ghost));
        let (mut simulation, mut restored) = (new(), new());
        let barrier = |s: f64| Obstacle::new(s, 0.0, CarSize::new(1.0, 10.0).unwrap()).group(1);
        run(&mut simulation, 60);
        let [far, near] = [2000.0, 300.0].map(|s| simulation.add_obstacle(barrier(s)).unwrap());
        simulation.remove_obstacle(far).unwrap();
        run(&mut simulation, 1000);
        restored.restore_bytes(&simulation.to_bytes()).unwrap();
        let digests = [simulation, restored].map(|mut simulation| {
            assert!(fix(&simulation, 0).s > 600.0 && (280.0..300.0).contains(&fix(&simulation, 1).s));
            simulation.move_obstacle(near, barrier(500.0)).unwrap();
            run(&mut simulation, 1100);
            assert!((480.0..500.0).contains(&fix(&simulation, 1).s));
            simulation.remove_obstacle(near).unwrap();
            run(&mut simulation, 600);
            assert!(fix(&simulation, 1).s > 600.0 && simulation.totals().contacts == 0);
            assert!(
                simulation.remove_obstacle(near).is_err()
                    && simulation.add_obstacle(barrier(9.0).group(2)).is_err()
            );
            assert_eq!(simulation.add_obstacle(barrier(9.0)), Ok(0));
            simulation.digest()
        });
        assert_eq!(digests[0], digests[1]);
    }
}
