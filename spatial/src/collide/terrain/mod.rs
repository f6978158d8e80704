//! Radial heightfields: the surfaces of large bodies that move and spin.

mod cube;
mod error;
mod field;
mod query;
mod sources;

pub use error::HeightfieldError;
pub use field::{Heightfield, HeightfieldNodes};
pub use query::Ground;
