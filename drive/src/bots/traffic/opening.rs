//! Where a bot that stands before obstacles would get through them.

use trackspace_core::internal::TrackModel;

use super::decide::{OBSTACLE_STOP_LENGTHS, WAY_WIDTHS};
use crate::course::CourseTables;
use crate::road_users::PlacedObstacle;

/// Laterals that are tried on each side of the middle path.
const STEPS: i8 = 32;

/// If obstacles just ahead are in the way of a car at a lateral, the lateral within `room` that has the most space
/// between them, if that is enough.
pub fn widest_opening<'a>(
    course: &CourseTables,
    obstacles: impl Iterator<Item = &'a PlacedObstacle> + Clone,
    (route, s): (usize, f64),
    lateral: f32,
    room: f32,
) -> Option<f64> {
    let reach = course.vehicle.length * f64::from(OBSTACLE_STOP_LENGTHS + 1.0);
    let near = obstacles.filter(|obstacle| {
        let (ahead, half) =
            (course.track.model().shorter_way(obstacle.given.s - s), f64::from(obstacle.half_length));
        obstacle.given.route == route && (-half..half + reach).contains(&ahead)
    });
    let spare = |lateral: f32| {
        let beside = |obstacle: &PlacedObstacle| (obstacle.lateral - lateral).abs() - obstacle.half_width;
        near.clone().map(beside).fold(f32::MAX, f32::min) - course.vehicle.width as f32 * (0.5 + WAY_WIDTHS)
    };
    if spare(lateral) > 0.0 {
        return None;
    }
    let tried = (-STEPS..=STEPS).map(|step| room * f32::from(step) / f32::from(STEPS));
    tried.max_by(|&a, &b| spare(a).total_cmp(&spare(b))).filter(|&best| spare(best) > 0.0).map(f64::from)
}
