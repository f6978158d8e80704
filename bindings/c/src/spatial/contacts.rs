//! Boxes that touch each other or the walls.

use std::mem::MaybeUninit;

use trackspace::{BatchContacts, Boxes, Contact, EdgeContact, Pose};

use crate::spatial::cars::{Cars, TrackspaceCars};
use crate::spatial::pose::{TrackspacePose, mounted, pose_of};
use crate::support::memory::{create, input, list, required};
use crate::support::outcome::{Outcome, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// Boxes, as many as they have centres. One with a number that is not finite touches nothing.
#[repr(C)]
pub struct TrackspaceBoxes<'a> {
    pub centres: TrackspaceVectors,
    /// For each, a quaternion from its axes to the world's: x, y, z and w.
    pub rotations: *const f32,
    /// Three half extents along those axes, for each box or once for all. The count is of boxes.
    pub half_sizes: *const f32,
    pub half_size_count: usize,
    /// What the track is mounted on, or NULL. The boxes and the results are in the world either way.
    pub pose: Option<&'a TrackspacePose>,
}

impl TrackspaceBoxes<'_> {
    /// `pose` is only the place where the pose is kept.
    ///
    /// SAFETY: the caller describes its memory truly.
    pub unsafe fn read<'a>(&'a self, pose: &'a mut Option<Pose>) -> Outcome<Boxes<'a>> {
        *pose = pose_of(self.pose)?;
        // SAFETY: passed on from the caller.
        unsafe {
            let centres = mounted(vectors::read(Some(&self.centres), "centres")?, pose.as_ref())?;
            let rotations = input(self.rotations.cast(), centres.len(), "rotations")?;
            Ok(Boxes::new(
                centres,
                rotations,
                input(self.half_sizes.cast(), self.half_size_count, "half_sizes")?,
            )?)
        }
    }
}

/// Two cars whose boxes overlap.
#[repr(C)]
pub struct TrackspaceContact {
    /// Their rows. The first has the lower key.
    pub first: usize,
    pub second: usize,
    /// The direction in which the second must move to part them soonest, and how far.
    pub normal: [f32; 3],
    pub depth: f32,
}

/// A box that touches a wall, or lies beyond one.
#[repr(C)]
pub struct TrackspaceWallContact {
    pub row: usize,
    /// Where on the wall the box is deepest.
    pub point: [f64; 3],
    /// The direction in which the box must move to be clear soonest, and how far.
    pub normal: [f32; 3],
    pub depth: f32,
    pub is_left: bool,
}

/// Finds contacts. It keeps the cars in order from tick to tick, so use one for each tracker or batch.
#[derive(Default)]
pub struct Contacts {
    tracked: trackspace::Contacts,
    in_batch: BatchContacts,
}

/// One that has seen no cars.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_contacts_new(
    contacts: Option<&mut MaybeUninit<Option<Box<Contacts>>>>,
) -> TrackspaceResult {
    guard(|| create(contacts, "contacts", || Ok(Contacts::default())))
}

/// Frees what finds contacts.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_contacts_free(contacts: Option<Box<Contacts>>) {
    drop(contacts);
}

/// Every pair of cars of one race and group whose boxes overlap, in order of their keys. There is one box per row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_contacts_between_cars(
    contacts: Option<&mut Contacts>,
    cars: Option<&TrackspaceCars>,
    boxes: Option<&TrackspaceBoxes>,
    pairs: *mut TrackspaceContact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let (contacts, pose) = (required(contacts, "contacts")?, &mut None);
        // SAFETY: the caller describes its memory truly.
        let boxes = unsafe { required(boxes, "boxes")?.read(pose) }?;
        let found = match Cars::read(cars)? {
            Cars::Tracked(tracker) => contacts.tracked.between_cars(tracker, &boxes)?,
            Cars::InBatch(cars) => contacts.in_batch.between_cars(cars, &boxes)?,
        };
        let convert = |&Contact { rows: [first, second], normal, depth, .. }: &Contact| TrackspaceContact {
            first,
            second,
            normal,
            depth,
        };
        // SAFETY: the caller has that much room.
        unsafe { list(found.iter().map(convert), found.len(), (pairs, capacity, count), "pairs") }
    })
}

/// Every box that touches a wall or lies beyond one. The cars must have had this tick's positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_contacts_with_walls(
    contacts: Option<&mut Contacts>,
    cars: Option<&TrackspaceCars>,
    boxes: Option<&TrackspaceBoxes>,
    touches: *mut TrackspaceWallContact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let (contacts, pose) = (required(contacts, "contacts")?, &mut None);
        // SAFETY: the caller describes its memory truly.
        let boxes = unsafe { required(boxes, "boxes")?.read(pose) }?;
        let found = match Cars::read(cars)? {
            Cars::Tracked(tracker) => contacts.tracked.with_edges(tracker, &boxes)?,
            Cars::InBatch(cars) => contacts.in_batch.with_edges(cars, &boxes)?,
        };
        let convert = |&EdgeContact { row, point, normal, depth, is_left, .. }: &EdgeContact| {
            TrackspaceWallContact { row, point, normal, depth, is_left }
        };
        // SAFETY: the caller has that much room.
        unsafe { list(found.iter().map(convert), found.len(), (touches, capacity, count), "touches") }
    })
}
