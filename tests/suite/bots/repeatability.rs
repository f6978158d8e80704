//! One digest for a seed, and flat memory.

use proptest::prelude::*;
use trackspace::Simd;
use trackspace::drive::{Control, Model, Obstacle, RubberBand, Stop};
use trackspace::race::{CarSize, SnapshotError};
use trackspace_core::internal::Random;

use super::*;
use crate::shapes::*;

/// Frozen: another process wrote it from `eventful` after `SAVED_AT` ticks, and every later release must open it.
const VERSION_1: &[u8] = include_bytes!("../../fixtures/version-1.simulation");
const SAVED_AT: usize = 700;
/// Frozen likewise, from `between_walls`.
const VERSION_2: &[u8] = include_bytes!("../../fixtures/version-2.simulation");
const VERSION_2_EXTRAS: &[u8] = include_bytes!("../../fixtures/version-2-extras.simulation");

/// Only exact arithmetic makes its track, so it is the same on every platform.
fn eventful(course: &Course, engine: Engine, seed: u64) -> Simulation {
    let mut simulation = simulate(course, 19, |options| {
        (options.engine, options.seed, options.rules.laps, options.rules.gap_samples) =
            (engine, seed, Some(1), 4);
        (options.obstacles, options.rubber_band) =
            (vec![Obstacle::new(200.0, 1.0, CarSize::default())], Some(RubberBand::new(3)));
    });
    simulation.set_control(1, Some(Control::new(-1.0, 0.0))).unwrap();
    simulation.set_control(0, Some(Control::new(1.0, 0.2))).unwrap();
    simulation.set_control(3, Some(Control::new(0.5, 0.0))).unwrap();
    simulation
}

fn eight_course() -> Course {
    course_with(&generated(TrackKind::Figure8, 600.0), |_| {})
}

#[test]
fn a_seed_has_one_digest_at_every_level_and_after_a_restore() {
    let course = eight_course();
    let digest = |mut simulation: Simulation, ticks: usize| {
        run(&mut simulation, ticks);
        assert!(
            simulation.totals().contacts > 0 && simulation.totals().respawns > 0 && simulation.running() < 19
        );
        simulation.digest()
    };
    let expected = digest(eventful(&course, Engine::new(), 1), 4500);
    for (level, saved_at) in Simd::available().zip([1, 130, SAVED_AT, 3900].into_iter().cycle()) {
        let mut first = eventful(&course, Engine::new().with_simd(level).unwrap(), 1);
        run(&mut first, saved_at);
        let mut restored = eventful(&course, Engine::new(), 1);
        run(&mut restored, 1500);
        restored.restore_bytes(&first.to_bytes()).unwrap();
        assert_eq!(
            [first.clone(), restored, first].map(|simulation| digest(simulation, 4500 - saved_at)),
            [expected; 3],
            "{level}"
        );
    }
    assert_ne!(digest(eventful(&course, Engine::new(), 2), 4500), expected);
}

#[test]
fn threads_and_levels_change_nothing_in_a_large_race_or_on_branches() {
    for (track, cars, groups, ticks) in
        [(generated(TrackKind::Endurance, 20_000.0), 3000, 6, 40), (ring_with_pit_lane(), 40, 1, 1500)]
    {
        let course = course_with(&track, |_| {});
        let mut digests = Simd::available().zip([3, 1].into_iter().cycle()).map(|(level, threads)| {
            let mut simulation = simulate(&course, cars, |options| {
                (options.engine, options.groups) =
                    (Engine::new().with_simd(level).unwrap().with_threads(threads).unwrap(), groups);
                options
                    .rules
                    .checkpoints
                    .extend((groups == 1).then(|| trackspace::race::Checkpoint::new(990.0).route(1)));
            });
            run(&mut simulation, ticks);
            simulation.digest()
        });
        let first = digests.next();
        assert!(digests.all(|digest| Some(digest) == first));
    }
}

#[test]
fn the_frozen_snapshot_opens_whole_and_others_are_refused() {
    let (course, mut simulation) = (eight_course(), eventful(&eight_course(), Engine::new(), 1));
    simulation.restore_bytes(VERSION_1).unwrap();
    assert_eq!((simulation.ticks(), simulation.digest()), (SAVED_AT as u64, 0x3384_6ccd_6b83_3822));
    run(&mut simulation, 9000);
    assert!(simulation.running() <= 4);

    assert_eq!(
        eventful(&course, Engine::new(), 2).restore_bytes(VERSION_1),
        Err(SnapshotError::OtherSimulation)
    );
    assert_eq!(simulate_on(&ring(), 19, |_| {}).restore_bytes(VERSION_1), Err(SnapshotError::OtherTrack));
    let digest = simulation.digest();
    assert_eq!(simulation.restore_bytes(&VERSION_1[..900]), Err(SnapshotError::Damaged));
    assert_eq!(
        (simulation.restore_bytes(&simulation.race().to_bytes()), simulation.digest()),
        (Err(SnapshotError::Damaged), digest)
    );
}

/// For the fixture, one car joined and another left, and it ran until the first car hit a wall.
fn between_walls() -> Simulation {
    let mut simulation =
        simulate(&eight_course(), 5, |options| (options.walls, options.rules.gap_samples) = (true, 4));
    simulation.set_control(0, Some(Control::new(1.0, 0.4))).unwrap();
    simulation
}

#[test]
fn the_frozen_snapshot_with_walls_and_a_vacant_row_opens_whole() {
    let mut simulation = between_walls();
    simulation.restore_bytes(VERSION_2).unwrap();
    assert_eq!((VERSION_2[8], simulation.ticks(), simulation.digest()), (2, 88, 0x151f_c1c6_0108_996a));
    assert_eq!((simulation.rows(), simulation.cars(), simulation.body(2)), (6, 5, None));
    assert!(simulation.crashes().wall[0] && simulation.totals().wall_hits == 1);
    let mut open = simulate(&eight_course(), 5, |options| options.rules.gap_samples = 4);
    assert_eq!(open.restore_bytes(VERSION_2), Err(SnapshotError::OtherSimulation));
}

/// For the fixture, it got an order, a wheel control and an obstacle, and ran for 200 ticks.
fn with_extras() -> Simulation {
    let track = generated(TrackKind::Figure8, 600.0);
    let [car, truck] = [|_: &mut Vehicle| {}, super::classes::truck]
        .map(|change| course_with(&track, |vehicle| (change(vehicle), vehicle.model = Model::SingleTrack).1));
    simulate(&car, 4, |options| {
        (options.ghost, options.classes, options.rules.gap_samples) = (true, vec![truck], 4)
    })
}

#[test]
fn the_frozen_snapshot_with_classes_wheels_and_orders_opens_whole() {
    let mut simulation = with_extras();
    let given = super::orders::orders(|orders| {
        (orders.pace, orders.stop) = (Some(0.5), Some(Stop::new(300.0).offset(1.0)))
    });
    simulation.restore_bytes(VERSION_2_EXTRAS).unwrap();
    assert_eq!(
        (simulation.ticks(), simulation.orders(1), simulation.digest()),
        (200, Some(given), 0x3cc1_6213_ba83_f073)
    );
    assert_eq!((simulation.body(3).unwrap().class, simulation.body(2).unwrap().steer_angle), (1, 0.25));
    assert!(simulation.remove_obstacle(0).is_ok());
}

#[test]
fn a_long_race_allocates_nothing() {
    let mut simulation = simulate_on(&generated(TrackKind::Endurance, 10_000.0), 200, |_| {});
    run(&mut simulation, 2);
    let counted = allocation_counter::measure(|| {
        run(&mut simulation, 9000);
        simulation.respawn(7).unwrap();
        run(&mut simulation, 9000);
    });
    assert!(counted.count_total == 0 && !simulation.race().laps(0).is_empty(), "{counted:?}");
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn nonsense_behind_a_good_checksum_never_panics(seed: u64) {
        let cases = [(eventful(&eight_course(), Engine::new(), 1), VERSION_1, 2200), (with_extras(), VERSION_2_EXTRAS, 150)];
        let random = &mut Random::new(seed, 0);
        for (fresh, stored, last) in cases.iter().cycle().take(800) {
            let (mut simulation, mut bytes) = (fresh.clone(), stored[..stored.len() - 4].to_vec());
            let index = bytes.len() - 1 - random.below(*last);
            bytes[index] = random.word() as u8;
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            let restored = simulation.restore_bytes(&bytes);
            prop_assert!(restored.is_ok() || simulation.digest() == fresh.digest());
            run(&mut simulation, 5);
        }
    }
}
