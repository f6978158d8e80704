//! Races a driver of our own against five bots. It chases a point on the racing line, and keeps its distance.

use std::error::Error;

use trackspace::drive::{
    CarBody, Control, Course, LinePlanner, Method, RacingLine, Simulation, SimulationOptions, Vehicle,
};
use trackspace::race::Neighbour;
use trackspace::{Generator, TrackKind};

/// Our row: the last on the grid.
const OURS: usize = 5;

fn drive(car: &CarBody, s: f64, ahead: Option<Neighbour>, line: &RacingLine) -> Control {
    let ([x, y, _], [nose_x, nose_y, _]) = (car.position, car.heading);
    let speed = car.velocity[0] * nose_x + car.velocity[1] * nose_y;

    // Pure pursuit: follow the circle that leads through the target.
    let [target_x, target_y, _] = line.at(s + 4.0 + 0.4 * speed).position;
    let (dx, dy) = (target_x - x, target_y - y);
    let curvature = 2.0 * (nose_x * dy - nose_y * dx) / (dx * dx + dy * dy);

    // Some grip is left for steering, and the gap to the car ahead is over half a second.
    let planned = 0.9 * line.at(s).speed.min(line.at(s + 0.5 * speed).speed);
    let wanted = ahead.map_or(planned, |other| planned.min(1.5 * (f64::from(other.distance) - 6.0)));
    Control::new((wanted - speed) as f32, (curvature * speed) as f32)
}

fn main() -> Result<(), Box<dyn Error>> {
    let course = Course::new(&Generator::new(TrackKind::Oval).build()?, &Vehicle::default())?;
    // Chasing a point cuts corners, so our line keeps further from the edges than the bots' does.
    let line = LinePlanner::new(course.track()).margin(2.5).plan(Method::Curvature)?;
    let mut options = SimulationOptions::default();
    (options.rules.laps, options.rules.traffic) = (Some(3), true);
    let mut simulation = Simulation::new(&course, OURS + 1, options)?;
    while simulation.running() > 0 && simulation.race().time() < 600.0 {
        let (race, car) = (simulation.race(), simulation.body(OURS).ok_or("our car is missing")?);
        let ahead = race.traffic(OURS).and_then(|traffic| traffic.ahead);
        let control = drive(&car, race.tracker().fixes().s()[OURS], ahead, &line);
        simulation.set_control(OURS, Some(control))?;
        simulation.step();
    }

    println!("the ideal lap takes {:.3} s", course.ideal_lap_time());
    for standing in simulation.race().standings(0) {
        let who = if standing.row == OURS { "ours".into() } else { format!("bot {}", standing.key) };
        let best = standing.timing.best_lap.ok_or_else(|| format!("{who} drove no clean lap"))?;
        println!("{}. {who:6} best lap {best:.3} s", standing.position);
    }
    Ok(())
}
