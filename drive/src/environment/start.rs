//! Where the cars of a race begin an episode.

use trackspace_core::internal::{AxesConversion, Random, TrackModel, onto_surface};
use trackspace_spatial::{Engine, Hint, Locator};
use ultraviolet::DVec3;

use super::episode::{Episode, StartPose};
use super::options::EnvironmentOptions;
use crate::course::PathKind;
use crate::simulation::{Learners, Placing, Simulation};

/// Lengths of a car between the cars of a race as it starts.
const SPACING_LENGTHS: f64 = 4.0;

/// Places the cars of a group, with the opponents first and in front, and begins its agents' episodes.
pub fn start_race(
    simulation: &mut Simulation,
    (track, group): (usize, usize),
    options: &EnvironmentOptions,
    poses: &[StartPose],
    random: &mut Random,
    episodes: &mut [Episode],
) {
    let (class, cars) = (random.below(simulation.classes().len()), options.cars_per_race());
    let course = simulation.classes()[class].clone();
    let (model, vehicle) = (course.track().model(), course.vehicle());
    let usual = Placing {
        route: 0,
        s: 0.0,
        offset: 0.0,
        speed: 0.0,
        nose: None,
        class: class as u8,
        variation: [1.0; 2],
    };
    let posed: Vec<Placing> = poses.iter().map(|pose| at_pose(simulation, pose, usual)).collect();
    let drawn = random.between(0.0, if model.closed { model.length } else { model.length / 2.0 });
    let (last, pace) = (
        posed.first().map_or(drawn, |first| first.s),
        random.between(options.start_speed[0], options.start_speed[1]),
    );
    // On a short track the first must not come round to the last, or stand beyond the end.
    let room = if model.closed { model.length } else { (model.length - last).max(model.length / 2.0) };
    let spacing = (SPACING_LENGTHS * vehicle.length).min(room / cars as f64);
    for car in 0..cars {
        let (s, agent) = (last + spacing * (cars - 1 - car) as f64, car.checked_sub(options.opponents));
        let mut placing = agent.and_then(|agent| posed.get(agent).copied()).unwrap_or_else(|| {
            let spot = model.spot(0, s);
            let road = model.table.extended_section(spot.cell, spot.t);
            let offset = (random.between(0.0, 1.0) - road.share) * road.across().mag() / 2.0;
            Placing {
                s,
                offset,
                speed: pace * f64::from(course.tables().paths.at(PathKind::Line, 0, s).squared_speed.sqrt()),
                ..usual
            }
        });
        if let Some(agent) = agent {
            let own_friction = vehicle.friction(0.0)[1];
            let mut draw = |range: Option<[f64; 2]>, own: f64| {
                range.map_or(own, |[low, high]| random.between(low, high))
            };
            let (friction, mass) = (draw(options.friction, own_friction), draw(options.mass, vehicle.mass));
            placing.variation = [friction / own_friction, vehicle.mass / mass].map(|share| share as f32);
            episodes[agent] = Episode { track, vehicle: class, friction, mass, ..Episode::default() };
        }
        simulation.place(group * cars + car, placing).expect("the row has a car, and its place is finite");
    }
}

fn at_pose(simulation: &Simulation, pose: &StartPose, usual: Placing) -> Placing {
    let (track, (sin, cos)) = (simulation.course().track(), libm::sincos(pose.heading));
    let (model, level) = (track.model(), DVec3::new(cos, sin, 0.0));
    let mut locator = Locator::new(track).with_engine(Engine::single_threaded());
    let hint = Hint::none().heading(track.axes().to_world(level));
    let fixes = locator.locate_with_hints(&[pose.position], &[hint]).expect("there is one hint");
    let (route, s) = (fixes.route()[0].into(), fixes.s()[0]);
    let spot = model.spot(route, s);
    let nose = onto_surface(level, model.table.extended_section(spot.cell, spot.t).up);
    Placing { route, s, offset: fixes.offset()[0].into(), speed: pose.speed, nose: Some(nose), ..usual }
}
