//! The sizes and colours of a plot, and its legend's entries.

pub const PAGE_WIDTH: f64 = 1100.0;
pub const MARGIN: f64 = 40.0;
pub const HEADER_HEIGHT: f64 = 78.0;

pub const INK: &str = "#1f2933";
pub const FAINT_INK: &str = "#66727f";
pub const ROAD: &str = "#cfd5dc";
pub const BRANCH: &str = "#bcdcf5";
pub const BRANCH_INK: &str = "#1769aa";
pub const REPAIR: &str = "#f5a623";
pub const WALL: &str = "#7b2cbf";
pub const START: &str = "#d62828";
/// Told apart by people with colour blindness too.
pub const TRACES: [&str; 6] = ["#009e73", "#cc79a7", "#0072b2", "#d55e00", "#56b4e9", "#7a5c00"];
/// A sample of a line in the legend.
pub struct Key {
    pub label: String,
    pub style: String,
}
