//! What touches what: cars, the road's edges and terrain.

mod boxes;
mod contacts;
mod terrain;

pub use boxes::Boxes;
pub use contacts::{BatchContacts, Body, Contact, Contacts, EdgeContact, Search};
pub use terrain::{Ground, Heightfield, HeightfieldError, HeightfieldNodes};
