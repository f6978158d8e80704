//! The plain data of a race, which its stages read and write.

mod cars;
mod flags;
mod heats;
mod latest;
mod past;
mod record;

pub use cars::{Cars, CarsMut};
pub use heats::{Heat, Heats};
pub use latest::Latest;
pub use past::{Moment, Past, Sample};
pub use record::{CarState, Offences, Record, Run, Shortcuts, Trip};
