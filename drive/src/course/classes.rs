//! The classes of vehicle in one race, each with its own course.

use std::sync::Arc;

use trackspace_core::internal::TrackModel;
use trackspace_race::Checkpoint;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

use super::{Course, CourseTables};
use crate::vehicle::Handlings;

/// A car's class is one byte.
const MOST_CLASSES: usize = 256;

/// Clones share the data.
#[derive(Clone, Debug)]
pub struct Classes(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    courses: Vec<Course>,
    handlings: Handlings,
    ratings: Vec<f32>,
    longest: usize,
    widest: usize,
    weakest: usize,
}

impl Classes {
    /// Each course is made to allow for solid walls and narrow checkpoints, if it does not yet.
    pub fn new(
        first: &Course,
        more: &[Course],
        walls: bool,
        checkpoints: &[Checkpoint],
    ) -> Result<Self, CallError> {
        let count = 1 + more.len();
        check_range("the number of classes", "at most 256", count as f64, count <= MOST_CLASSES)?;
        for (course, class) in more.iter().zip(1..) {
            if course.track().model().digest() != first.track().model().digest() {
                return Err(CallError::OtherTrack);
            }
            let is_alike = course.vehicle().model == first.vehicle().model;
            check_range("a class", "of the same model as the first", f64::from(class), is_alike)?;
        }
        let courses: Vec<Course> =
            [first].into_iter().chain(more).map(|course| course.adapted(walls, checkpoints)).collect();
        let vehicles: Vec<_> = courses.iter().map(Course::vehicle).collect();
        let greatest = |size: &dyn Fn(usize) -> f64| {
            (0..count).max_by(|&a, &b| size(a).total_cmp(&size(b))).unwrap_or(0)
        };
        // A bot's own rating is the sum of two shares of its speed.
        let rating =
            |course: &Course| (2.0 * (courses[0].ideal_lap_time() / course.ideal_lap_time() - 1.0)) as f32;
        Ok(Self(Arc::new(Shared {
            handlings: Handlings::new(&vehicles),
            ratings: courses.iter().map(rating).collect(),
            longest: greatest(&|class| vehicles[class].length),
            widest: greatest(&|class| vehicles[class].width),
            weakest: greatest(&|class| {
                courses[class].tables().run_ups.iter().map(|zone| zone.exit - zone.entry).sum()
            }),
            courses,
        })))
    }

    pub fn courses(&self) -> &[Course] {
        &self.0.courses
    }

    /// For all that does not depend on the vehicle. Its ground is every car's.
    #[inline]
    pub fn first(&self) -> &CourseTables {
        self.of(0)
    }

    #[inline]
    pub fn of(&self, class: u8) -> &CourseTables {
        self.0.courses[usize::from(class)].tables()
    }

    pub fn longest(&self) -> &CourseTables {
        self.0.courses[self.0.longest].tables()
    }

    pub fn widest(&self) -> &CourseTables {
        self.0.courses[self.0.widest].tables()
    }

    /// The one with the longest run-ups.
    pub fn weakest(&self) -> &CourseTables {
        self.0.courses[self.0.weakest].tables()
    }

    #[inline]
    pub fn handlings(&self) -> &Handlings {
        &self.0.handlings
    }

    /// What a class adds to a bot's rating, by which slower bots let it pass; 0 for the first.
    #[inline]
    pub fn rating(&self, class: u8) -> f32 {
        self.0.ratings[usize::from(class)]
    }

    /// Cars are shared out among the classes in turn.
    pub fn in_turn(&self, number: u64) -> u8 {
        (number % self.0.courses.len() as u64) as u8
    }

    pub fn checked(&self, class: usize) -> Result<u8, CallError> {
        check_range("the class", "one of the race's", class as f64, class < self.0.courses.len())?;
        Ok(class as u8)
    }
}
