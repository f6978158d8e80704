//! Which cars touch each other, and which touch the road's edges.

mod broad;
mod edges;
mod narrow;

use trackspace_core::lanes::Line;

use crate::order::{Entry, METRE_BITS, Order, rank_of_metres};
use crate::{BatchError, Boxes, Status, Tracker};
use broad::{Build, Search, Tree};
pub use edges::EdgeContact;
use narrow::Separate;

/// A car this many metres from the road is not where its `s` suggests.
const FAR: f32 = 50.0;
/// Marks the ranks of such cars, and a row that has no box.
const ADRIFT: u64 = 1 << 63;
const ABSENT: u64 = u64::MAX;

/// Two cars whose boxes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Their rows; the first has the lower key.
    pub rows: [usize; 2],
    /// The unit world direction in which the second must move to part them soonest.
    pub normal: [f32; 3],
    /// How far, in metres.
    pub depth: f32,
}

/// Finds contacts, with memory that it reuses. What it remembers between calls only saves time.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    order: Order,
    /// For each row: its group, its rank and its box.
    groups: Vec<u32>,
    ranks: Vec<u64>,
    bodies: Vec<Body>,
    tree: Tree,
    candidates: Vec<[u32; 2]>,
    contacts: Vec<Contact>,
    at_edges: Vec<EdgeContact>,
}

/// The high and low parts of the centre, the rotation, the half size, and the radius that holds it all.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Body(Line);

impl Body {
    /// Its world box is empty.
    const ABSENT: Self = {
        let mut words = [0.0; 16];
        words[13] = f32::NEG_INFINITY;
        Self(words)
    };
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
    pub fn between_cars(&mut self, tracker: &Tracker, boxes: &Boxes<'_>) -> Result<&[Contact], BatchError> {
        BatchError::check_length("boxes", tracker.rows(), boxes.len())?;
        self.read(tracker, boxes);
        let (keys, backend) = (tracker.keys(), tracker.engine().backend());
        let ranks = &self.ranks;
        self.order.update(
            keys,
            |entry| {
                (
                    ranks[entry.row as usize],
                    ranks[entry.row as usize].abs_diff(entry.rank)
                        > rank_of_metres(256.0) - rank_of_metres(0.0),
                )
            },
            |_, _| {},
        );
        backend.run(Build(&mut self.tree, self.order.entries(), &self.bodies));
        self.candidates.clear();
        backend.run(Search { tree: &self.tree, order: &self.order, pairs: &mut self.candidates });
        for pair in &mut self.candidates {
            let lower = usize::from(keys[pair[1] as usize] < keys[pair[0] as usize]);
            *pair = [pair[lower], pair[1 - lower]];
        }
        self.contacts.clear();
        backend.run(Separate { bodies: &self.bodies, pairs: &self.candidates, contacts: &mut self.contacts });
        self.contacts.sort_unstable_by_key(|contact| {
            u128::from(keys[contact.rows[0]]) << 64 | u128::from(keys[contact.rows[1]])
        });
        Ok(&self.contacts)
    }

    /// Every box that lies across an edge of its car's own stretch, in order of key and with the left edge
    /// first. The edges are taken as walls over the height band. The tracker must have this tick's positions.
    ///
    /// # Errors
    /// If there is not one box per row.
    pub fn with_edges(&mut self, tracker: &Tracker, boxes: &Boxes<'_>) -> Result<&[EdgeContact], BatchError> {
        BatchError::check_length("boxes", tracker.rows(), boxes.len())?;
        self.at_edges.clear();
        (0..boxes.len()).for_each(|row| _ = edges::find(tracker, boxes, row, &mut self.at_edges));
        self.at_edges.sort_unstable_by_key(|contact| (tracker.keys()[contact.row], !contact.is_left));
        Ok(&self.at_edges)
    }

    /// Cars that are near each other in the world mostly are so in the order of route and `s`. Those far from
    /// the road are put in the order of a space-filling curve instead.
    fn read(&mut self, tracker: &Tracker, boxes: &Boxes<'_>) {
        if self.groups != tracker.groups() {
            tracker.groups().clone_into(&mut self.groups);
            self.order = Order::default();
            self.order.reserve(boxes.len());
            self.groups
                .iter()
                .zip(0..)
                .for_each(|(&group, row)| self.order.insert(Entry { rank: ABSENT, group, row }));
            self.order.update(tracker.keys(), |entry| (entry.rank, false), |_, _| {});
        }
        self.ranks.resize(boxes.len(), ABSENT);
        self.bodies.resize(boxes.len(), Body::default());
        let (fixes, active) = (tracker.fixes(), tracker.active());
        let (s, routes, statuses, offsets, heights) =
            (fixes.s(), fixes.route(), fixes.status(), fixes.offset(), fixes.height());
        for (row, (rank, body)) in self.ranks.iter_mut().zip(&mut self.bodies).enumerate() {
            let Some((centre, [qx, qy, qz, qw], [a, b, c])) = boxes.get(row).filter(|_| active[row]) else {
                (*rank, *body) = (ABSENT, Body::ABSENT);
                continue;
            };
            let [x, y, z] = centre.as_array().map(|value| value as f32);
            let low = |value: f64, high: f32| (value - f64::from(high)) as f32;
            let radius = (a * a + b * b + c * c).sqrt();
            body.0 = [
                x,
                y,
                z,
                low(centre.x, x),
                low(centre.y, y),
                low(centre.z, z),
                qx,
                qy,
                qz,
                qw,
                a,
                b,
                c,
                radius,
                0.0,
                0.0,
            ];
            let is_near = statuses[row] == Status::On
                || (statuses[row] == Status::Off && offsets[row].abs() + heights[row].abs() < FAR);
            *rank = if is_near {
                (u64::from(routes[row]) << METRE_BITS | rank_of_metres(s[row])) & !ADRIFT
            } else {
                ADRIFT | morton([x, y, z])
            };
        }
    }
}

/// Interleaves the low 20 bits of the coordinates of an 8 m cell.
#[cold]
fn morton(point: [f32; 3]) -> u64 {
    let cell = point.map(|value| (value / 8.0).floor() as i64 as u64);
    (0..60).fold(0, |code, bit| code | (cell[bit % 3] >> (bit / 3) & 1) << bit)
}
