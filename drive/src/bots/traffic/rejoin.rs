//! Whether a bot that has come to the racing line can follow it from there.

use super::field::Field;
use crate::course::PathKind;

/// The m/s at which it may be crossing the line.
const MOST_CROSSING: f64 = 2.0;
/// How many times the squared speed that the line allows it may have.
const MOST_SQUARED_SHARE: f32 = 1.05;

/// In a hairpin the line cuts across the road, and a bot that took it up as it crossed would run wide. `speed` and
/// `drift` are along the middle path and across it.
#[cold]
pub fn can_take_up_line(field: &Field<'_>, row: usize, route: u16, speed: f32, drift: f32) -> bool {
    let course = field.classes.of(field.class_of[row]);
    let (route, s) = (usize::from(route), field.tracker.fixes().s()[row]);
    let (line, middle) =
        (course.paths.at(PathKind::Line, route, s), course.paths.at(PathKind::Middle, route, s));
    let velocity = middle.forward * speed + middle.left() * drift;
    // The two samples are level with each other, so the turn of the road since then cancels.
    let crossing = velocity.dot(line.left());
    let most_squared = course.paths.ceilings[course.paths.strips.sample(route, s)][0].max(line.squared_speed);
    f64::from(crossing.abs()) < MOST_CROSSING * course.units.speed
        && speed * speed < MOST_SQUARED_SHARE * most_squared
}
