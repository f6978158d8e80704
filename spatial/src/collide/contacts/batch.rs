//! Contacts in all races of a batch.

use super::{Contact, Contacts};
use crate::batch::{Dispatch, Division, Items, PerThread, check_length};
use crate::races::{ShardAccess, ShardRows};
use crate::{BatchCars, Boxes, CallError, EdgeContact, Tracker};

/// Rows from which it pays to wake threads.
const PARALLEL_FROM: usize = 2048;

/// One shard's boxes.
#[derive(Debug, Default)]
struct Gathered {
    centres: Vec<[f64; 3]>,
    rotations: Vec<[f32; 4]>,
    half_sizes: Vec<[f32; 3]>,
}

impl Gathered {
    /// A vacant row gets a zero rotation, which is no box.
    fn boxes<'a>(&'a mut self, all: &Boxes<'a>, rows: &ShardRows) -> Boxes<'a> {
        self.rotations.clear();
        self.rotations.extend(rows.batch_rows().map(|row| row.map_or([0.0; 4], |row| all.rotations[row])));
        self.half_sizes.clear();
        match all.half_sizes {
            [size] => self.half_sizes.push(*size),
            sizes => {
                self.half_sizes.extend(rows.batch_rows().map(|row| row.map_or([0.0; 3], |row| sizes[row])))
            }
        }
        let centres = rows.gather(&all.centres.in_world(), &mut self.centres);
        let centres = all.centres.frame().and_then(|pose| centres.local_to(pose).ok()).unwrap_or(centres);
        Boxes { centres, rotations: &self.rotations, half_sizes: &self.half_sizes }
    }
}

/// Finds the contacts in all races of a batch, with memory that it reuses.
#[derive(Clone, Debug, Default)]
pub struct BatchContacts {
    /// By shard.
    searches: Vec<Contacts>,
    gathered: PerThread<Gathered>,
    contacts: Vec<Contact>,
    at_edges: Vec<EdgeContact>,
}

impl BatchContacts {
    /// A detector that has seen no cars.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`Contacts::between_cars`], with the batch's rows, in order of race. Paused races are searched too.
    ///
    /// # Errors
    /// If there is not one box per row.
    pub fn between_cars(&mut self, cars: BatchCars<'_>, boxes: &Boxes<'_>) -> Result<&[Contact], CallError> {
        self.search_shards(cars, boxes, |search, tracker, boxes| {
            search.between_cars(tracker, boxes).map(drop)
        })?;
        self.contacts.clear();
        for (slot, search) in self.searches.iter().enumerate() {
            let Some((_, rows)) = cars.shard(slot) else { continue };
            let in_batch =
                |contact: &Contact| Contact { rows: contact.rows.map(|row| rows.batch_row(row)), ..*contact };
            self.contacts.extend(search.search.contacts().iter().map(in_batch));
        }
        self.contacts.sort_unstable_by_key(|contact| {
            (cars.race_of(contact.rows[0]), contact.rows.map(|row| cars.key_of(row)))
        });
        Ok(&self.contacts)
    }

    /// As [`Contacts::with_edges`], with the batch's rows, in order of race. Paused races are searched too.
    ///
    /// # Errors
    /// If there is not one box per row.
    pub fn with_edges(
        &mut self,
        cars: BatchCars<'_>,
        boxes: &Boxes<'_>,
    ) -> Result<&[EdgeContact], CallError> {
        self.search_shards(cars, boxes, |search, tracker, boxes| {
            search.with_edges(tracker, boxes).map(drop)
        })?;
        self.at_edges.clear();
        for (slot, search) in self.searches.iter().enumerate() {
            let Some((_, rows)) = cars.shard(slot) else { continue };
            let in_batch =
                |contact: &EdgeContact| EdgeContact { row: rows.batch_row(contact.row), ..*contact };
            self.at_edges.extend(search.walls.contacts().iter().map(in_batch));
        }
        self.at_edges.sort_unstable_by_key(|contact| {
            (cars.race_of(contact.row), cars.key_of(contact.row), !contact.is_left)
        });
        Ok(&self.at_edges)
    }

    fn search_shards(
        &mut self,
        cars: BatchCars<'_>,
        boxes: &Boxes<'_>,
        run: fn(&mut Contacts, &Tracker, &Boxes<'_>) -> Result<(), CallError>,
    ) -> Result<(), CallError> {
        check_length("boxes", cars.rows(), boxes.len())?;
        self.searches.resize_with(cars.slots(), Contacts::new);
        let division = Division::items(if cars.rows() >= PARALLEL_FROM { 2 } else { usize::MAX / 4 });
        cars.engine().divide(
            Items(&mut self.searches),
            division,
            &mut self.gathered,
            |first, Items(searches), gathered| {
                for (slot, search) in (first..).zip(searches) {
                    if let Some((tracker, rows)) = cars.shard(slot) {
                        run(search, tracker, &gathered.boxes(boxes, rows)).expect("there is one box per row");
                    }
                }
            },
        );
        Ok(())
    }
}
