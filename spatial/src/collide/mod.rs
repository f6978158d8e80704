//! What touches what: cars, walls, terrain, and the beams and rays that meet them.

mod boxes;
mod cell_set;
mod contacts;
mod outline;
mod plane;
mod rays;
mod scan;
mod terrain;
mod walls;

pub use boxes::{Boxes, Cuboid};
pub use contacts::{BatchContacts, Body, Contact, Contacts, Search};
pub use outline::{Wall, WallSide, outline};
pub use rays::{BatchRaycaster, RayHit, Raycaster};
pub use scan::{Beams, Scan, Scanner, noise_state};
pub use terrain::{Ground, Heightfield, HeightfieldError, HeightfieldNodes};
pub use walls::{EdgeContact, Stopped, WallTest, is_clear_of_walls};
