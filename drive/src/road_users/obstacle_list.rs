//! The obstacles of one race. Each keeps its number while others come and go.

use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

use super::obstacle::{Obstacle, PlacedObstacle};
use crate::course::CourseTables;

#[derive(Clone, Debug, Default)]
pub struct ObstacleList(Vec<Option<PlacedObstacle>>);

impl ObstacleList {
    /// They must have been checked. `None` is a number that is free.
    pub fn new(course: &CourseTables, obstacles: impl Iterator<Item = Option<Obstacle>>) -> Self {
        Self(obstacles.map(|given| Some(PlacedObstacle::new(course, given?))).collect())
    }

    /// As [`Self::new`] takes them.
    pub fn given(&self) -> impl ExactSizeIterator<Item = Option<Obstacle>> {
        self.0.iter().map(|placed| Some(placed.as_ref()?.given))
    }

    #[inline]
    pub fn get(&self, number: usize) -> Option<&PlacedObstacle> {
        self.0.get(number)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &PlacedObstacle)> + Clone {
        self.0.iter().enumerate().filter_map(|(number, placed)| Some((number, placed.as_ref()?)))
    }

    /// Gives its number: the lowest that is free.
    pub fn add(&mut self, course: &CourseTables, obstacle: Obstacle) -> Result<usize, CallError> {
        obstacle.check(&course.track)?;
        let number = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(number + 1), None);
        self.0[number] = Some(PlacedObstacle::new(course, obstacle));
        Ok(number)
    }

    /// `None` removes it.
    pub fn replace(
        &mut self,
        course: &CourseTables,
        number: usize,
        with: Option<Obstacle>,
    ) -> Result<(), CallError> {
        check_range(
            "an obstacle's number",
            "one that the race has",
            number as f64,
            self.get(number).is_some(),
        )?;
        with.map_or(Ok(()), |obstacle| obstacle.check(&course.track))?;
        self.0[number] = with.map(|given| PlacedObstacle::new(course, given));
        Ok(())
    }
}
