//! Races cars on a track that is mounted on a spinning, drifting asteroid.

use std::f64::consts::TAU;

use trackspace::race::{Race, RaceRules};
use trackspace::{Boxes, CentrePoint, Contacts, Heightfield, Pose, TrackBuilder, Tracker, Vectors};

const TICK: f64 = 1.0 / 60.0;
const CARS: usize = 8;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The road is built once, in the asteroid's own frame, 3 m above its equator.
    let asteroid = Heightfield::asteroid(300.0, 0.25, 7, 128)?;
    let point = |gate: u32| {
        let (y, x) = libm::sincos(TAU * f64::from(gate) / 720.0);
        let radius = asteroid.radius([x, y, 0.0]) + 3.0;
        CentrePoint::new([radius * x, radius * y, 0.0], 12.0).with_up([x, y, 0.0])
    };
    let track = TrackBuilder::from_centreline((0..720).map(point)).closed(true).build()?;
    let mut rules = RaceRules::default();
    rules.laps = Some(2);
    let mut race = Race::new(Tracker::new(&track, CARS), rules)?;

    let (mut contacts, mut grounds, mut touching, mut lowest) = (Contacts::new(), Vec::new(), 0, f32::MAX);
    while race.time() < 100.0 {
        let time = race.time();
        let pose = Pose::from_axis_angle([40.0 * time, 0.0, 1e6], [1.0, 2.0, 3.0], 0.2 * time)?;
        // These stand for the world positions and rotations that a physics engine gives.
        let (mut positions, mut rotations) = (Vec::new(), Vec::new());
        for car in (0..CARS).map(|car| car as f64) {
            let road = track.section((44.0 + car) * time - 7.0 * (car + 1.0));
            let mut axes = Vec::new();
            pose.directions_to_world(race.tracker().engine(), &[road.forward, road.up], &mut axes);
            let body =
                Pose::from_x_and_z(pose.point_to_world(road.at_offset(car - 3.5, 0.6)), axes[0], axes[1])?;
            positions.push(body.position());
            rotations.push(body.rotation().map(|part| part as f32));
        }

        race.update(Vectors::from(&positions).local_to(&pose)?, TICK)?;
        let boxes = Boxes::new(&positions, &rotations, &[[2.2, 0.9, 0.5]])?;
        touching += contacts.between_cars(race.tracker(), &boxes)?.len();
        asteroid.under_boxes(&pose, &boxes, &mut grounds);
        lowest = grounds.iter().map(|ground| ground.altitude).fold(lowest, f32::min);
    }
    println!(
        "{:.0} m lap; {touching} contacts over all ticks; no corner was lower than {lowest:.2} m",
        track.length()
    );
    for standing in race.standings(0) {
        println!(
            "{}. car {}  {:.3} s",
            standing.position,
            standing.key,
            standing.timing.finish_time.unwrap_or(f64::NAN)
        );
    }
    Ok(())
}
