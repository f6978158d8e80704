//! Bots that drive rapier3d's ray-cast vehicle. They are told only the car's size, wheelbase and friction.
//!
//! `cargo run --release -p trackspace-rivals --example rapier -- [TRACK] [CARS]`

use std::error::Error;

use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::prelude::*;
use trackspace::drive::{BotOptions, Bots, Control, Course, Vehicle};
use trackspace::formats::load_track;
use trackspace::race::{CarSize, CarState, Race, RaceRules};
use trackspace::{Car, Generator, Track, TrackKind, Tracker};

const TICK: f32 = 1.0 / 60.0;
const LAPS: u32 = 3;
/// The car, in metres and kg.
const LENGTH: f32 = 4.4;
const WIDTH: f32 = 1.9;
const WHEELBASE: f32 = 2.7;
const MASS: f32 = 1200.0;
const FRICTION: f32 = 1.2;
const GRAVITY: f32 = 9.81;
/// Metres of ground beside the road. A car that goes farther falls off, and the example fails.
const VERGE: f64 = 3.0;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let track = match arguments.next() {
        Some(path) => load_track(path)?,
        None => Generator::new(TrackKind::Oval).build()?,
    };
    let count: usize = arguments.next().map_or(Ok(4), |text| text.parse())?;

    let mut vehicle = Vehicle::default();
    (vehicle.length, vehicle.width, vehicle.grip) =
        (LENGTH.into(), WIDTH.into(), (FRICTION * GRAVITY).into());
    (vehicle.chassis.wheelbase, vehicle.boost, vehicle.grip_mode) = (Some(WHEELBASE.into()), 0.0, 0.0);
    let course = Course::new(&track, &vehicle)?;
    let mut bots = Bots::new(&course, BotOptions::default())?;

    let mut rules = RaceRules::default();
    rules.laps = Some(if track.is_closed() { LAPS } else { 1 });
    let (mut race, mut world) = (Race::new(Tracker::new(&track, 0), rules)?, PhysicsWorld::new());
    (world.gravity, world.integration_parameters.dt) = (Vector::new(0.0, 0.0, -GRAVITY), TICK);
    world.insert(RigidBodyBuilder::fixed(), road(&track)?);
    let mut cars = Vec::new();
    for key in 0..count {
        race.join(Car::new(key as u64), CarSize::new(vehicle.length, vehicle.width)?)?;
        cars.push(add_car(
            &mut world,
            &track,
            -10.0 * (key + 1) as f64,
            if key % 2 == 0 { -0.3 } else { 0.3 },
        ));
    }

    let mut ticks_off_road = 0;
    while (0..count).any(|row| race.timing(row).is_some_and(|timing| timing.state != CarState::Finished)) {
        let column = |of: fn(&RigidBody) -> Vector| -> Vec<[f32; 3]> {
            cars.iter().map(|car| of(&world.bodies[car.chassis]).to_array()).collect()
        };
        let (positions, velocities) = (column(RigidBody::translation), column(RigidBody::linvel));
        let headings = column(|body| *body.rotation() * Vector::X);
        race.update(&positions, TICK.into())?;
        let controls = bots.drive(race.tracker(), &positions, &velocities, &headings, TICK.into())?;
        cars.iter_mut().zip(controls).for_each(|(car, control)| apply(&mut world, car, control, &vehicle));
        world.step();

        let fixes = race.tracker().fixes();
        ticks_off_road += fixes.v().iter().filter(|v| v.abs() > 1.0).count();
        let is_lost = |&row: &usize| {
            fixes.height()[row] < -5.0 || bots.intent(race.tracker(), row).is_some_and(|bot| bot.stuck)
        };
        let is_racing =
            |&row: &usize| race.timing(row).is_some_and(|timing| timing.state == CarState::Running);
        if let Some(row) = (0..count).filter(is_racing).find(is_lost) {
            return Err(format!("car {row} needs a respawn at s = {:.0}", fixes.s()[row]).into());
        }
    }

    println!("ideal lap {:.2} s; {ticks_off_road} ticks off the road", course.ideal_lap_time());
    for row in race.race_order(0) {
        let laps: Vec<f64> = race.laps(row).iter().map(|lap| lap.seconds).collect();
        let over = 100.0 * (laps.iter().copied().fold(f64::MAX, f64::min) / course.ideal_lap_time() - 1.0);
        let grip = bots.grip(row).unwrap_or_default();
        println!(
            "car {row}: laps {laps:.2?}, the best {over:.1}% over the ideal; it counts on {grip:.2} of the grip"
        );
    }
    Ok(())
}

fn vector(point: [f64; 3]) -> Vector {
    Vector::from_array(point.map(|part| part as f32))
}

/// A strip of triangles, with z up.
fn road(track: &Track) -> Result<ColliderBuilder, Box<dyn Error>> {
    const ACROSS: u32 = 5;
    let spans = track.length().ceil() as u32;
    let points = (0..=spans)
        .map(|span| track.section(track.length() * f64::from(span) / f64::from(spans)))
        .flat_map(|road| {
            let (left, right) = (-road.width_left, road.width_right);
            [left - VERGE, left, 0.0, right, right + VERGE].map(|offset| vector(road.at_offset(offset, 0.0)))
        });
    let corners = (0..spans * ACROSS).filter(|corner| corner % ACROSS < ACROSS - 1);
    let triangles =
        corners.flat_map(|at| [[at, at + 1, at + ACROSS], [at + 1, at + ACROSS + 1, at + ACROSS]]);
    Ok(ColliderBuilder::trimesh(points.collect(), triangles.collect())?)
}

fn add_car(world: &mut PhysicsWorld, track: &Track, s: f64, v: f64) -> DynamicRayCastVehicleController {
    let road = track.section(if track.is_closed() { s } else { 100.0 + s });
    let (forward, up) = (vector(road.forward), vector(road.up));
    let rotation = Rotation::from_mat3(&Matrix::from_cols(forward, up.cross(forward), up));
    let body = RigidBodyBuilder::dynamic()
        .pose(Pose::from_parts(vector(road.at_v(v, 0.55)), rotation))
        .can_sleep(false);
    let (chassis, _) =
        world.insert(body, ColliderBuilder::cuboid(LENGTH / 2.0, WIDTH / 2.0, 0.2).mass(MASS).friction(0.2));

    let mut car = DynamicRayCastVehicleController::new(chassis);
    (car.index_forward_axis, car.index_up_axis) = (0, 2);
    let tuning = WheelTuning {
        suspension_stiffness: 30.0,
        suspension_compression: 3.0,
        suspension_damping: 3.5,
        max_suspension_force: 20.0 * MASS * GRAVITY,
        friction_slip: FRICTION,
        ..WheelTuning::default()
    };
    for [ahead, left] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let mount = Vector::new(ahead * WHEELBASE / 2.0, left * 0.42 * WIDTH, 0.0);
        car.add_wheel(mount, -Vector::Z, -Vector::Y, 0.3, 0.32, &tuning);
    }
    car
}

/// A throttle of 1 is all of the engine, and one of -1 all that the tyres have. Two thirds of the braking is the front's.
fn apply(
    world: &mut PhysicsWorld,
    car: &mut DynamicRayCastVehicleController,
    control: &Control,
    vehicle: &Vehicle,
) {
    for (index, wheel) in car.wheels_mut().iter_mut().enumerate() {
        let is_front = index < 2;
        wheel.steering = if is_front { control.steer_angle } else { 0.0 };
        wheel.engine_force = control.throttle.max(0.0) * MASS * vehicle.accel as f32 / 4.0;
        wheel.brake = (-control.throttle).max(0.0) * MASS * vehicle.grip as f32 * TICK
            / if is_front { 3.0 } else { 6.0 };
    }
    let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = world;
    let ground = QueryFilter::only_fixed();
    car.update_vehicle(
        TICK,
        broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, ground),
    );
}
