//! From one world position to coordinates: the pieces that the tracker and the cold lookup share.

mod exact;
mod exact_quad;
mod found;
mod junction;
mod locator;
mod lookup;
mod nearest;
mod overlap;
mod probe;
pub mod quad;
mod record;
mod resolver;
mod walk;
mod wide_lookup;
mod wide_solve;
mod work;

pub use found::{Found, FoundLanes, LINE_SNAP, Lateral, ON_TOLERANCE};
pub use junction::{Before, Motion};
pub use locator::{Locator, last_fixes};
pub use lookup::Best;
pub use overlap::{Overlap, Stretch, neighbouring_overlaps, overlaps};
pub use probe::{Point, Probe, Probes};
pub use resolver::Resolver;
pub use walk::Stop;
pub use work::{Count, CountsWork, Work, WorkOfPiece, WorkTotal};
