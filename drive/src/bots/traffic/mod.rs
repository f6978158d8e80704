//! How bots allow for each other and for obstacles.
//!
//! These stages divide the road order among threads. A bot reads only what the controller observed of the others,
//! and writes only its own state, so the result does not depend on the division.

mod decide;
mod field;
mod gather;
mod give_way;
mod look_closely;
mod opening;
mod rejoin;
mod run_ups;
mod slots;

pub use field::Field;
pub use gather::choose_speeds_and_laterals;
pub use give_way::give_way_at_crossings;
pub use opening::widest_opening;
pub use run_ups::wait_before_run_ups;
