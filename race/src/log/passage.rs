//! What is kept of each sample of a log.

/// A car's distance at a time, and whether it drove there from the sample before.
#[derive(Clone, Copy)]
pub struct Passage {
    pub time: f64,
    pub distance: f64,
    pub driven: bool,
    pub route: u16,
}
