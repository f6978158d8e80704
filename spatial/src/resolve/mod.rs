//! From one world position to coordinates: the pieces that the tracker and the cold lookup share.

mod exact;
mod found;
mod junction;
mod locator;
mod lookup;
mod overlap;
mod probe;
pub mod quad;
mod record;
mod resolver;
mod walk;
mod wide_lookup;
mod work;

pub use found::{Found, LINE_SNAP, Lateral, ON_TOLERANCE};
pub use locator::{Locator, last_fixes};
pub use lookup::Best;
pub use overlap::{Overlap, Stretch, overlaps};
pub use probe::{Point, Probe};
pub use resolver::Resolver;
pub use work::{Count, CountsWork, Work, WorkOfPiece, WorkTotal};
