//! What a car is told of the cars around it.

/// Another car, as seen from one car. Distances are metres along the road.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its row.
    pub row: usize,
    /// From centre to centre: positive if it is ahead, negative if it is behind.
    pub distance: f32,
    /// From centre to centre, positive to the right.
    pub across: f32,
    /// How fast the distance shrinks, in m/s; negative if it grows.
    pub closing_speed: f32,
    /// Seconds until nose and tail are level: 0 if the cars overlap lengthwise, and infinite if they are not
    /// closing. Whether they would touch depends on `across`.
    pub time_to_contact: f32,
}

/// A side of the road, as the driver sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    Left,
    Right,
}

/// How to get past the car ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// Metres between that car and the left edge, or the next car beside it.
    pub free_left: f32,
    /// The same on its right.
    pub free_right: f32,
    /// Whether this car, with the passing margin, fits on the left.
    pub fits_left: bool,
    /// Whether it fits on the right.
    pub fits_right: bool,
    /// The side with more room, or of two equal ones the nearer. `None` if it fits on neither.
    pub side: Option<Side>,
}

/// The cars around one car, in its own group and on its own stretch of road.
///
/// Ahead and behind are the next in the road order, across the start line too, and for a car on a branch
/// past its join and its fork. Cars that are exactly level are ordered by key.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Traffic {
    /// The next car ahead.
    pub ahead: Option<Neighbour>,
    /// The next car behind.
    pub behind: Option<Neighbour>,
    /// The nearest car alongside on the left: one that overlaps this one lengthwise.
    pub left: Option<Neighbour>,
    /// The nearest alongside on the right.
    pub right: Option<Neighbour>,
    /// There if a car is ahead.
    pub advice: Option<Advice>,
}
