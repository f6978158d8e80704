//! Contacts in all races of a batch.

use super::{Contact, Contacts};
use crate::batch::{Dispatch, Division, Items, PerThread, check_length};
use crate::races::{ShardAccess, ShardRows};
use crate::{BatchCars, Boxes, CallError};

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
    fn boxes(&mut self, all: &Boxes<'_>, rows: &ShardRows) -> Boxes<'_> {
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
                        search
                            .between_cars(tracker, &gathered.boxes(boxes, rows))
                            .expect("there is one box per row");
                    }
                }
            },
        );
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
}
