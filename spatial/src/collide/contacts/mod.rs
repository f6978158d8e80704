//! Which cars touch each other, and which touch the walls.

mod batch;
mod body;
mod far;
mod narrow;
mod near;
mod search;

use trackspace_core::internal::{AlignedLine, MAX_LANES};

use super::walls::{EdgeContact, WallSearch};
use crate::batch::{Dispatch, Items, check_length};
use crate::ordering::{FarCars, RoadOrder};
use crate::{Boxes, CallError, Tracker};
pub use batch::BatchContacts;
pub use body::Body;
use body::Read;
pub use narrow::Contact;
pub use search::Search;

/// Rows from which it pays to wake threads.
const PARALLEL_FROM: usize = 8192;

/// Finds contacts, with memory that it reuses. What it remembers between calls only saves time.
#[derive(Clone, Debug)]
pub struct Contacts {
    order: RoadOrder,
    bodies: Vec<AlignedLine>,
    search: Search,
    walls: WallSearch,
}

impl Default for Contacts {
    fn default() -> Self {
        Self::new()
    }
}

impl Contacts {
    /// A detector that has seen no cars.
    pub fn new() -> Self {
        Self {
            order: RoadOrder::new(FarCars::Apart),
            bodies: Vec::new(),
            search: Search::default(),
            walls: WallSearch::default(),
        }
    }

    /// Every pair of cars of one group whose boxes overlap, once, in order of their keys. There is one box per
    /// row of the tracker. Its fixes only guide the search, which is complete wherever the cars are.
    /// Boxes that overlap or miss by less than about a millionth of their size may count either way.
    ///
    /// # Errors
    /// If there is not one box per row.
    pub fn between_cars(&mut self, tracker: &Tracker, boxes: &Boxes<'_>) -> Result<&[Contact], CallError> {
        check_length("boxes", tracker.rows(), boxes.len())?;
        let engine = tracker.engine();
        self.order.follow_roster(tracker);
        self.order.update(engine, tracker);
        self.bodies.resize(boxes.len().next_multiple_of(MAX_LANES), AlignedLine::default());
        engine.for_pieces(Items(&mut self.bodies), PARALLEL_FROM, |first, Items(bodies)| {
            engine.backend().run(Read { boxes, first, bodies });
        });
        Ok(self.search.run(engine, self.order.entries(), tracker.keys(), &self.bodies))
    }

    /// Every box that touches a wall or lies wholly beyond one, in order of key and with the left side first. The walls
    /// stand on the track's [`outline`](crate::outline), over the height band. The tracker must have this tick's positions.
    ///
    /// # Errors
    /// If there is not one box per row.
    pub fn with_edges(&mut self, tracker: &Tracker, boxes: &Boxes<'_>) -> Result<&[EdgeContact], CallError> {
        check_length("boxes", tracker.rows(), boxes.len())?;
        Ok(self.walls.run(tracker, boxes))
    }
}
