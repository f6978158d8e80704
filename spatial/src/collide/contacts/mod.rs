//! Which cars touch each other, and which touch the road's edges.

mod body;
mod edges;
mod far;
mod narrow;
mod near;

use trackspace_core::internal::{AlignedLine, Backend, MAX_LANES};

use crate::batch::{Dispatch, check_length};
use crate::ordering::RoadOrder;
use crate::{Boxes, CallError, Tracker};
pub use body::Body;
use body::Read;
pub use edges::EdgeContact;
use far::{Far, Tree};
pub use narrow::Contact;
use narrow::Separate;
use near::Near;

/// Finds contacts, with memory that it reuses. What it remembers between calls only saves time.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    order: RoadOrder,
    bodies: Vec<AlignedLine>,
    search: Search,
    at_edges: Vec<EdgeContact>,
}

impl Contacts {
    /// A detector that has seen no cars.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every pair of cars of one group whose boxes overlap, once, in order of their keys. There is one box per
    /// row of the tracker. Its fixes only guide the search, which is complete wherever the cars are.
    /// Boxes that overlap or miss by less than about a millionth of their size may count either way.
    ///
    /// # Errors
    /// If there is not one box per row.
    pub fn between_cars(&mut self, tracker: &Tracker, boxes: &Boxes<'_>) -> Result<&[Contact], CallError> {
        check_length("boxes", tracker.rows(), boxes.len())?;
        let backend = tracker.engine().backend();
        self.order.update(tracker, tracker.active(), tracker.groups(), &[]);
        self.bodies.resize(boxes.len().next_multiple_of(MAX_LANES), AlignedLine::default());
        backend.run(Read { boxes, bodies: &mut self.bodies });
        Ok(self.search.run(backend, &self.order, &self.bodies))
    }

    /// Every box that lies across an edge of its car's own stretch, in order of key and with the left edge
    /// first. The edges are taken as walls over the height band. The tracker must have this tick's positions.
    ///
    /// # Errors
    /// If there is not one box per row.
    pub fn with_edges(&mut self, tracker: &Tracker, boxes: &Boxes<'_>) -> Result<&[EdgeContact], CallError> {
        check_length("boxes", tracker.rows(), boxes.len())?;
        self.at_edges.clear();
        (0..boxes.len()).for_each(|row| _ = edges::find(tracker, boxes, row, &mut self.at_edges));
        self.at_edges.sort_unstable_by_key(|contact| (tracker.keys()[contact.row], !contact.is_left));
        Ok(&self.at_edges)
    }
}

/// The working memory and the result of a search among bodies.
#[derive(Clone, Debug, Default)]
pub struct Search {
    tree: Tree,
    candidates: Vec<[u32; 2]>,
    /// For each candidate, its rows' places in the order of keys.
    places: Vec<u64>,
    contacts: Vec<Contact>,
}

impl Search {
    /// Makes room for this many pairs that nearly touch.
    pub fn reserve(&mut self, pairs: usize) {
        self.candidates.reserve(pairs);
        self.places.reserve(pairs);
        self.contacts.reserve(pairs);
    }

    /// The contacts among the rows that are in the order, each with the line of its [`Body`].
    pub fn run(&mut self, backend: Backend, order: &RoadOrder, bodies: &[AlignedLine]) -> &[Contact] {
        let Self { tree, candidates, places, contacts } = self;
        candidates.clear();
        backend.run(Near { entries: order.entries(), bodies, tree, pairs: candidates });
        backend.run(Far { entries: order.entries(), tree, pairs: candidates });

        places.clear();
        places.extend(candidates.iter().map(|pair| {
            let [a, b] = pair.map(|row| u64::from(order.key_place(row)));
            a.min(b) << 32 | a.max(b)
        }));
        places.sort_unstable();
        for (pair, &both) in candidates.iter_mut().zip(&*places) {
            *pair = [both >> 32, both].map(|place| order.row_at_key_place(place as u32));
        }
        contacts.clear();
        backend.run(Separate { bodies, pairs: candidates, contacts });
        contacts
    }

    /// The result of the last search.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }
}
