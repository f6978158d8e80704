//! Several classes of vehicle in one race.

use trackspace::drive::{Control, Grid, Model};
use trackspace::{CallError, Simd};

use super::scale::twisty;
use super::*;
use crate::shapes::*;

pub fn truck(vehicle: &mut Vehicle) {
    (vehicle.length, vehicle.width, vehicle.mass) = (9.0, 2.6, 4800.0);
    (vehicle.grip, vehicle.top_speed, vehicle.boost) = (7.0, 40.0, 0.0);
    vehicle.accel_by_speed = vec![[5.0, 3.0], [40.0, 1.5]];
}

fn kart(vehicle: &mut Vehicle) {
    (vehicle.length, vehicle.width, vehicle.mass, vehicle.grip, vehicle.full_accel_speed) =
        (2.0, 1.3, 160.0, 16.0, 20.0);
}

fn courses(track: &Track) -> Vec<Course> {
    [|_: &mut Vehicle| {}, truck, kart].map(|change| course_with(track, change)).to_vec()
}

#[test]
fn each_class_drives_as_it_does_in_a_race_of_its_own() {
    let courses = courses(&twisty(1.0));
    let start = |simulation: &mut Simulation| {
        (0..6).for_each(|row| simulation.restart(row, 20.0, 0.0, 5.0).unwrap());
        run(simulation, 900);
    };
    let mut mixed =
        simulate(&courses[0], 6, |options| (options.ghost, options.classes) = (true, courses[1..].to_vec()));
    start(&mut mixed);
    for (class, course) in courses.iter().enumerate() {
        let mut alone = simulate(course, 6, |options| options.ghost = true);
        start(&mut alone);
        for row in [class, class + 3] {
            assert_eq!(mixed.body(row).unwrap().class, class);
            near_point(mixed.body(row).unwrap().position, alone.body(row).unwrap().position, 1e-3);
            near(mixed.race().size(row).unwrap().length(), course.vehicle().length, 1e-6);
        }
    }
}

#[test]
fn a_mixed_field_laps_itself_cleanly_with_the_same_bits_at_every_level() {
    let courses = courses(&twisty(1.0));
    let mut digests = Simd::available().take(2).chain([Simd::Scalar]).map(|level| {
        let simulation = finish(simulate(&courses[0], 15, |options| {
            (options.classes, options.grid, options.rules.laps) =
                (courses[1..].to_vec(), Grid::Reversed, Some(3));
            options.engine = Engine::single_threaded().with_simd(level).unwrap();
        }));
        let totals = simulation.totals();
        assert!(
            totals.respawns == 0 && totals.contacts < 10 && off_track_share(&simulation) < 0.005,
            "{totals:?}"
        );
        assert_ne!(simulation.race().race_order(0).next().unwrap() % 3, 1, "no truck wins from the front");
        simulation.digest()
    });
    let first = digests.next();
    assert!(digests.all(|digest| Some(digest) == first));
}

#[test]
fn a_contact_keeps_the_momentum_of_unequal_masses() {
    let courses = courses(&straight(5000.0));
    let mut simulation = simulate(&courses[0], 2, |options| options.classes = courses[1..].to_vec());
    for (row, s, speed) in [(0, 100.0, 20.0), (1, 130.0, 0.0)] {
        simulation.restart(row, s, 0.0, speed).unwrap();
        simulation.set_control(row, Some(Control::default())).unwrap();
    }
    while simulation.totals().contacts == 0 {
        simulation.step();
    }
    near(fix(&simulation, 1).s - fix(&simulation, 0).s, (4.5 + 9.0) / 2.0 - 0.17, 0.17);
    run(&mut simulation, 30);
    // 1,200 kg at 20 m/s into 4,800 kg, parting at a fifth of that speed.
    near_point([speed(&simulation, 0), speed(&simulation, 1), 0.0], [0.8, 4.8, 0.0], 1e-3);
}

#[test]
fn a_car_changes_class_and_classes_that_do_not_fit_are_refused() {
    let courses = courses(&straight(5000.0));
    let mut simulation = simulate(&courses[0], 1, |options| options.classes = courses[1..].to_vec());
    simulation.set_class(0, 1).unwrap();
    run(&mut simulation, 1800);
    near(speed(&simulation, 0), 40.0, 0.1);
    assert!(simulation.set_class(0, 3).is_err() && simulation.race().size(0).unwrap().length() == 9.0);
    let refusal = |class: Course| {
        let mut options = SimulationOptions::default();
        options.classes.push(class);
        Simulation::new(&courses[0], 2, options).unwrap_err()
    };
    assert_eq!(refusal(course_with(&r50(), |_| {})), CallError::OtherTrack.into());
    assert!(
        refusal(course_with(&straight(5000.0), |vehicle| vehicle.model = Model::SingleTrack))
            .to_string()
            .contains("model")
    );
}
