//! The search for contacts among bodies in road order: between neighbours, through the tree, and then exactly.

use trackspace_core::internal::{AlignedLine, Backend};

use super::far::{Far, Tree};
use super::narrow::{Contact, Separate};
use super::near::Near;
use crate::Engine;
use crate::batch::{Dispatch, Division, Indices, PerThread};
use crate::ordering::Entry;

/// Nodes of 256 cars, and pairs of those, from which it pays to wake threads.
const NODES: Division = Division::items(16);
const PAIRS_OF_NODES: Division = Division::items(128);

/// What one thread has found.
#[derive(Debug, Default)]
struct Found {
    /// Pairs of rows that passed the broad phase, and wait for the narrow one.
    candidates: Vec<[u32; 2]>,
    contacts: Vec<Contact>,
}

impl Found {
    fn test_candidates(&mut self, backend: Backend, keys: &[u64], bodies: &[AlignedLine]) {
        for [first, second] in &mut self.candidates {
            if Entry::tie_break(*second, keys) < Entry::tie_break(*first, keys) {
                std::mem::swap(first, second);
            }
        }
        backend.run(Separate { bodies, pairs: &self.candidates, contacts: &mut self.contacts });
        self.candidates.clear();
    }
}

/// The working memory of a search.
#[derive(Clone, Debug, Default)]
pub struct Search {
    tree: Tree,
    /// The pairs of nodes whose boxes meet, at one level and at the next lower.
    nodes: Vec<[u32; 2]>,
    children: Vec<[u32; 2]>,
    found: PerThread<Found>,
    contacts: Vec<Contact>,
}

impl Search {
    /// Makes room for this many pairs that nearly touch.
    pub fn reserve(&mut self, pairs: usize) {
        self.found.first().candidates.reserve(pairs);
        self.found.first().contacts.reserve(pairs);
        self.contacts.reserve(pairs);
        [&mut self.nodes, &mut self.children].into_iter().for_each(|list| list.reserve(pairs / 16));
    }

    /// The contacts among the rows of a road order, in order of their keys. `bodies` has the line of each row's
    /// [`Body`](super::Body).
    pub fn run(
        &mut self,
        engine: &Engine,
        entries: &[Entry],
        keys: &[u64],
        bodies: &[AlignedLine],
    ) -> &[Contact] {
        let (Self { tree, nodes, children, found, contacts }, backend) = (self, engine.backend());
        engine.divide(tree.resize(entries.len()), NODES, found, |first_node, bottom, found| {
            backend.run(Near { entries, bodies, bottom, first_node, pairs: &mut found.candidates });
            found.test_candidates(backend, keys, bodies);
        });

        nodes.clear();
        nodes.push([0, 0]);
        for level in (1..=tree.finish()).rev() {
            children.clear();
            backend.run(Far { entries, tree, level, nodes, found: children });
            std::mem::swap(nodes, children);
        }
        engine.divide(Indices(0..nodes.len()), PAIRS_OF_NODES, found, |_, Indices(range), found| {
            backend.run(Far { entries, tree, level: 0, nodes: &nodes[range], found: &mut found.candidates });
            found.test_candidates(backend, keys, bodies);
        });

        contacts.clear();
        found.each().for_each(|found| contacts.append(&mut found.contacts));
        contacts.sort_unstable_by_key(|contact| contact.rows.map(|row| Entry::tie_break(row as u32, keys)));
        contacts
    }

    /// The result of the last search.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }
}
