//! The learning environment.

use std::f64::consts::FRAC_PI_2;

use trackspace::drive::{
    Autoreset, CrashRule, End, Environment, EnvironmentOptions, Episode, Reset, StartPose, Vehicle,
};
use trackspace::{Beams, Engine, Generator, Scanner, Simd, Track, TrackKind};

use crate::shapes::*;

struct Driven {
    environment: Environment,
    observations: Vec<f32>,
}

impl Driven {
    fn new(tracks: &[Track], vehicles: &[Vehicle], change: impl FnOnce(&mut EnvironmentOptions)) -> Self {
        let mut options = EnvironmentOptions::default();
        change(&mut options);
        let environment = Environment::new(tracks, vehicles, options).unwrap();
        Self {
            observations: vec![0.0; environment.episodes().len() * environment.layout().len()],
            environment,
        }
    }

    fn on_a_straight(poses: &[[f64; 4]], change: impl FnOnce(&mut EnvironmentOptions)) -> Self {
        let mut driven = Self::new(
            &[line([[0.0; 3], [1000.0, 0.0, 0.0]], 10.0).closed(false).build().unwrap()],
            &[Vehicle::default()],
            |options| {
                (options.agents, options.autoreset) = (poses.len(), Autoreset::Off);
                change(options);
            },
        );
        let mut reset = Reset::new(0, Some(0));
        reset.poses = poses
            .iter()
            .map(|&[x, y, heading, speed]| StartPose { position: [x, y], heading, speed })
            .collect();
        driven.environment.reset(&[reset], &mut driven.observations).unwrap();
        driven
    }

    fn seed(&mut self, seeds: impl IntoIterator<Item = u64>) {
        let resets: Vec<_> =
            seeds.into_iter().enumerate().map(|(race, seed)| Reset::new(race, Some(seed))).collect();
        self.environment.reset(&resets, &mut self.observations).unwrap();
    }

    fn step(&mut self, action: [f32; 2]) -> Vec<Episode> {
        let actions = vec![action; self.environment.episodes().len()];
        self.environment.step(&actions, &mut self.observations).unwrap().to_vec()
    }

    fn steps(&mut self, count: usize, action: [f32; 2]) -> Vec<Episode> {
        (0..count).map(|_| self.step(action)).last().unwrap()
    }
}

fn circuits(count: u64) -> Vec<Track> {
    (0..count)
        .map(|seed| Generator::new(TrackKind::Circuit).length(900.0).seed(seed).build().unwrap())
        .collect()
}

#[test]
fn an_agent_sees_the_walls_and_the_cars_all_round() {
    let driven = Driven::on_a_straight(
        &[[100.0, 1.0, 0.0, 10.0], [100.0, -3.0, 0.0, 12.0], [80.0, 1.0, 0.0, 7.0]],
        |options| {
            (options.distances, options.neighbours, options.turning) = (vec![10.0], 3, true);
            options.lidar =
                Some(Scanner::new(Beams::at_angles(&[-FRAC_PI_2, 0.0, FRAC_PI_2]).unwrap(), 30.0).unwrap());
        },
    );
    let (own, ahead, edges, turning) =
        ([-0.2, 0.0, 10.0, 0.0], [200.0, 0.0, 0.0], [10.0, 4.0, 10.0, -6.0], [0.0; 2]);
    let neighbours = [0.0, -4.0, 2.0, 0.0, -20.0, 0.0, -3.0, 0.0, 200.0, 0.0, 0.0, 0.0];
    let expected = [&own[..], &ahead, &edges, &turning, &neighbours, &[3.0, 30.0, 4.0]].concat();
    assert_eq!(driven.environment.layout().len(), expected.len());
    driven.observations.iter().zip(expected).for_each(|(&found, expected)| near(found, expected, 1e-3));
}

#[test]
fn each_crash_rule_ends_what_it_should() {
    // Two cars meet, and a third drives at the edge.
    let poses = [[100.0, 0.0, 0.0, 20.0], [110.0, 0.0, 0.0, 0.0], [300.0, 0.0, 0.5, 20.0]];
    let ends = |crash: CrashRule| {
        let episodes = Driven::on_a_straight(&poses, |options| options.crash = crash).steps(15, [0.0; 2]);
        (episodes.iter().map(|episode| episode.end).collect::<Vec<_>>(), episodes[1].progress > 1.0)
    };
    assert_eq!(ends(CrashRule::Terminate), (vec![Some(End::Car), Some(End::Car), Some(End::Wall)], false));
    assert_eq!(ends(CrashRule::Solid), (vec![None; 3], true));
    assert_eq!(ends(CrashRule::Bump), (vec![None, None, Some(End::OffRoad)], true));
    assert_eq!(ends(CrashRule::Ignore), (vec![None, None, Some(End::OffRoad)], false));
}

#[test]
fn a_car_that_is_placed_by_hand_earns_only_what_it_drives() {
    let mut driven = Driven::on_a_straight(&[[700.0, 0.0, 0.0, 15.0]], |_| {});
    driven.environment.simulation_mut(0).unwrap().restart(0, 20.0, 0.0, 30.0).unwrap();
    near(driven.step([0.0; 2])[0].reward, 2.0, 1e-3);
}

#[test]
fn laps_are_timed_from_the_agents_own_start() {
    let mut driven = Driven::new(&[r50()], &[Vehicle::default()], |options| options.laps = Some(2));
    let mut reset = Reset::new(0, None);
    reset.poses = vec![StartPose { position: [0.0, 50.0], heading: 2.0 * FRAC_PI_2, speed: 10.0 }];
    driven.environment.reset(&[reset], &mut driven.observations).unwrap();
    let mut follow = || {
        driven.step([10.0 - driven.observations[2], 0.1 + driven.observations[0] - driven.observations[1]])[0]
    };
    let last = std::iter::repeat_with(&mut follow).find(|episode| episode.end.is_some()).unwrap();
    assert_eq!((last.end, last.laps), (Some(End::Finished), 2));
    near(last.lap_time.unwrap(), 20.0 * FRAC_PI_2, 0.2);
    assert_eq!(driven.step([1.0, 0.0])[0].steps, 0);
}

#[test]
fn drawn_friction_and_mass_change_how_the_car_moves() {
    let speed_after = |throttle: f32, friction: f64, mass: f64| {
        let mut driven = Driven::on_a_straight(&[[100.0, 0.0, 0.0, 20.0]], |options| {
            (options.friction, options.mass) = (Some([friction; 2]), Some([mass; 2]));
        });
        driven.steps(15, [throttle, 0.0]);
        driven.observations[2]
    };
    near(speed_after(-1.0, 0.5, 1200.0), 20.0 - 0.5 * 9.81, 0.02);
    near(speed_after(1.0, 1.2, 2400.0), 22.5, 0.02);
}

#[test]
fn a_races_episodes_depend_only_on_its_own_seed() {
    let (tracks, mut heavy) = (circuits(4), Vehicle::default());
    (heavy.mass, heavy.length) = (2000.0, 6.0);
    let play = |seeds: std::ops::Range<u64>, engine: Engine| {
        let mut driven = Driven::new(&tracks, &[Vehicle::default(), heavy.clone()], |options| {
            (options.races, options.friction, options.engine) =
                (seeds.clone().count(), Some([0.6, 1.2]), engine);
            (options.crash, options.autoreset) = (CrashRule::Terminate, Autoreset::SameStep);
        });
        driven.seed(seeds);
        let length = driven.environment.layout().len();
        (0..120)
            .map(|_| {
                (
                    driven.step([1.0, 0.2]).pop().unwrap(),
                    driven.observations.rchunks(length).next().unwrap().to_vec(),
                )
            })
            .collect::<Vec<_>>()
    };
    let alone = play(599..600, Engine::new());
    assert!(
        alone.iter().any(|step| step.0.track != alone[0].0.track)
            && alone.iter().any(|step| step.0.vehicle != alone[0].0.vehicle)
    );
    assert_eq!(play(0..600, Engine::new().with_threads(3).unwrap()), alone);
    assert_eq!(play(590..600, Engine::single_threaded().with_simd(Simd::Scalar).unwrap()), alone);
}

#[test]
fn both_autoresets_give_the_same_episodes() {
    let tracks = circuits(2);
    let [mut next, mut same] = [Autoreset::NextStep, Autoreset::SameStep].map(|autoreset| {
        Driven::new(&tracks, &[Vehicle::default()], |options| {
            (options.autoreset, options.max_steps) = (autoreset, 3)
        })
    });
    for _ in 0..4 {
        let episodes = next.steps(3, [1.0, 0.0]);
        assert_eq!((episodes[0].end, &episodes), (Some(End::TimeLimit), &same.steps(3, [1.0, 0.0])));
        assert_eq!(same.environment.final_observations(), next.observations);
        assert_eq!((next.step([1.0, 1.0])[0].reward, &next.observations), (0.0, &same.observations));
    }
}

#[test]
fn on_a_short_open_track_all_start_before_its_end() {
    let mut driven = Driven::new(&[straight(60.0)], &[Vehicle::default()], |options| {
        (options.races, options.agents) = (50, 4)
    });
    assert!(driven.step([0.0; 2]).iter().all(|episode| episode.end.is_none()));
}

#[test]
fn mistakes_are_refused_and_change_nothing() {
    let mut driven = Driven::on_a_straight(&[[100.0, 0.0, 0.0, 15.0]], |_| {});
    let Driven { environment, observations } = &mut driven;
    assert!(
        environment.step(&[[f32::NAN, 0.0]], observations).is_err()
            && environment.step(&[], observations).is_err()
    );
    assert!(environment.reset(&[Reset::new(0, None), Reset::new(1, None)], observations).is_err());
    assert_eq!(driven.step([0.0; 2])[0].steps, 1);
    near(driven.observations[2], 15.0, 1e-4);
    assert!(Environment::new(&[], &[Vehicle::default()], EnvironmentOptions::default()).is_err());
}
