//! The extremes of a track.

use crate::Track;
use crate::track::TrackModel;

/// Curvature under this, in 1/m, is the rounding error of a straight.
const STRAIGHT: f64 = 1e-9;

/// The least and the greatest value of each quantity, over the gates of all routes. Metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranges {
    /// From edge to edge.
    pub width: [f64; 2],
    /// Of the centreline, along the world's up axis.
    pub height: [f64; 2],
    /// Of the centreline's bends, in the road's surface. A straight has an infinite one.
    pub radius: [f64; 2],
}

impl Track {
    /// The ranges of width, height and radius.
    pub fn ranges(&self) -> Ranges {
        let table = &self.model().table;
        let range = |value: &dyn Fn(usize) -> f64| {
            let values = (0..table.gates()).filter(|&row| !table.inserted[row]).map(value);
            values.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], value| {
                [least.min(value), most.max(value)]
            })
        };
        let radius = |curvature: f64| if curvature < STRAIGHT { f64::INFINITY } else { 1.0 / curvature };
        Ranges {
            width: range(&|row| table.gate(row).across().mag()),
            height: range(&|row| table.gate(row).centre().z + 0.0),
            radius: range(&|row| radius(table.curvature[row].abs())),
        }
    }
}
