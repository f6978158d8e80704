//! The outline as lines in the world.

use trackspace_core::Track;
use trackspace_core::internal::{AxesConversion, Edge, RouteCells, TrackModel, unit_or_zero};

/// Which boundary of its route a wall stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WallSide {
    /// The left edge.
    Left,
    /// The right edge.
    Right,
    /// The first or last gate of a branch, where that sticks out of the road that it meets.
    End,
}

impl WallSide {
    /// `left`, `right` or `end`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
            Self::End => "end",
        }
    }
}

/// One unbroken line of a track's [`outline`]. Vectors are in the track's axes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// 0 on the main road, else the branch's number.
    pub route: usize,
    /// The boundary that it stands on.
    pub side: WallSide,
    /// Its foot, in driving order, or from left to right at an end. A wall all round a circuit ends with its first point.
    pub points: Vec<[f64; 3]>,
    /// The road's unit up vector at each point, along which the wall stands.
    pub ups: Vec<[f64; 3]>,
}

/// The boundary of the area that can be driven: the edges of every route, less the parts that lie on another piece of
/// road at the same level. There is no wall along a gap, or across the ends of an open track.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_spatial::outline;
/// // The crossing of a figure of eight opens each edge twice.
/// assert_eq!(outline(&Generator::new(TrackKind::Oval).build()?).len(), 2);
/// assert_eq!(outline(&Generator::new(TrackKind::Figure8).build()?).len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn outline(track: &Track) -> Vec<Wall> {
    let edges = [Edge::Left, Edge::Right, Edge::Start, Edge::End];
    (0..track.routes().len())
        .flat_map(|route| edges.map(|edge| walls_along(track, route, edge)))
        .flatten()
        .collect()
}

fn walls_along(track: &Track, route: usize, edge: Edge) -> Vec<Wall> {
    let (model, mut walls) = (track.model(), Vec::<Wall>::new());
    let side = match edge {
        Edge::Left => WallSide::Left,
        Edge::Right => WallSide::Right,
        Edge::Start | Edge::End => WallSide::End,
    };
    // These two run against the order of a wall's points.
    let is_reversed = matches!(edge, Edge::Left | Edge::End);
    for cell in model.routes[route].cells() {
        let mut parts = model.outline().walls(cell).filter(|part| part.edge == edge);
        while let Some(part) = if is_reversed { parts.next_back() } else { parts.next() } {
            let mut points = part.ends(&model.table, cell).map(|point| model.axes.to_world(point));
            let mut ups = part.ups(&model.table, cell).map(|up| model.axes.to_world(unit_or_zero(up)));
            if is_reversed {
                points.reverse();
                ups.reverse();
            }
            if points[0] == points[1] {
                continue;
            }
            match walls.last_mut().filter(|wall| wall.points.last() == Some(&points[0])) {
                Some(wall) => {
                    wall.points.push(points[1]);
                    wall.ups.push(ups[1]);
                }
                None => walls.push(Wall { route, side, points: points.into(), ups: ups.into() }),
            }
        }
    }
    // The start line does not break a wall.
    if let [first, .., last] = &mut walls[..]
        && last.points.last() == first.points.first()
    {
        last.points.extend(&first.points[1..]);
        last.ups.extend(&first.ups[1..]);
        walls.remove(0);
    }
    walls
}
