//! Joins pieces of road that come in any order and direction into lines.
//!
//! Pieces whose ends meet form a network, and `network` finds the best way through each. `bridge` then joins
//! those ways across gaps. An **end** is numbered twice its piece, plus one for the piece's last point.

mod bridge;
mod network;

use trackspace_core::internal::{angle_between, chords, unit_or_zero};
use ultraviolet::DVec3;

/// A line of two or more points.
pub struct Piece {
    pub points: Vec<DVec3>,
    /// The file says that it comes next after the piece before it, however far away that ends.
    pub continues: bool,
    /// It is known not to be the main road, so another way is better.
    pub is_side_road: bool,
}

/// Distances between two ends.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Within this they are one place.
    pub meeting: f64,
    /// Within this the gap may be bridged.
    pub bridging: f64,
}

/// Pieces that follow one another.
pub struct Line {
    /// The end by which each is entered.
    entries: Vec<usize>,
    pub length: f64,
    /// Its last piece meets its first.
    pub closed: bool,
}

impl Line {
    /// Each piece, and whether it is run backward.
    pub fn steps(&self) -> impl Iterator<Item = (usize, bool)> + '_ {
        self.entries.iter().map(|entry| (entry / 2, entry % 2 == 1))
    }

    fn reverse(&mut self) {
        self.entries.reverse();
        self.entries.iter_mut().for_each(|entry| *entry ^= 1);
    }

    /// Pieces in the file's order run the way of the first; others the way that most of their length is
    /// drawn. A circuit starts with its earliest piece.
    fn orient(&mut self, ends: &Ends<'_>) {
        let signed =
            |(piece, backward): (usize, bool)| ends.lengths[piece] * if backward { -1.0 } else { 1.0 };
        let is_mostly_backward = self.steps().map(signed).sum::<f64>() < 0.0;
        let earliest =
            |line: &Self| (0..line.entries.len()).min_by_key(|&step| line.entries[step]).unwrap_or(0);
        let start_at_earliest = |line: &mut Self| {
            let first = if line.closed { earliest(line) } else { 0 };
            line.entries.rotate_left(first);
        };
        let was_reversed = self.entries[earliest(self)] % 2 == 1;
        if was_reversed {
            self.reverse();
        }
        start_at_earliest(self);
        if !self.entries.is_sorted() && is_mostly_backward != was_reversed {
            self.reverse();
            start_at_earliest(self);
        }
    }
}

/// The pieces, with what is known of their ends.
struct Ends<'a> {
    pieces: &'a [Piece],
    reach: Reach,
    /// Of each piece.
    lengths: Vec<f64>,
    places: Vec<DVec3>,
    /// The direction from each end into its piece.
    inward: Vec<DVec3>,
}

impl<'a> Ends<'a> {
    fn new(pieces: &'a [Piece], reach: Reach) -> Self {
        let (mut places, mut inward) = (Vec::new(), Vec::new());
        for Piece { points, .. } in pieces {
            let (first, last) = (points[0], points[points.len() - 1]);
            // Over a few metres, noise barely turns it.
            let is_clear_of = |end: DVec3| move |point: &&DVec3| (**point - end).mag() > 5.0 * reach.meeting;
            places.extend([first, last]);
            inward.push(unit_or_zero(*points.iter().find(is_clear_of(first)).unwrap_or(&last) - first));
            inward.push(unit_or_zero(*points.iter().rfind(is_clear_of(last)).unwrap_or(&first) - last));
        }
        let length = |piece: &Piece| chords(&piece.points, false).map(|chord| chord.mag()).sum();
        Self { pieces, reach, lengths: pieces.iter().map(length).collect(), places, inward }
    }

    fn gap(&self, a: usize, b: usize) -> f64 {
        (self.places[a] - self.places[b]).mag()
    }

    fn meet(&self, a: usize, b: usize) -> bool {
        self.gap(a, b) <= self.reach.meeting
    }

    /// The radians by which a car turns as it leaves by one end and enters by another.
    fn turn(&self, exit: usize, entry: usize) -> f64 {
        angle_between(-self.inward[exit], self.inward[entry])
    }

    fn line(&self, entries: Vec<usize>) -> Line {
        let closed = self.meet(entries[0], entries[entries.len() - 1] ^ 1);
        Line { length: entries.iter().map(|entry| self.lengths[entry / 2]).sum(), closed, entries }
    }
}

/// The lines that the pieces form, the longest first. A piece beside a line, such as a pit lane, is in none.
pub fn join(pieces: &[Piece], reach: Reach) -> Vec<Line> {
    let ends = Ends::new(pieces, reach);
    // Such a course may well use a road twice. What follows a whole lap is another lap, or a pit lane.
    let follows = |piece: usize| ends.meet(2 * piece - 1, 2 * piece) && !ends.meet(2 * piece, 0);
    if !pieces.is_empty() && (1..pieces.len()).all(follows) {
        return vec![ends.line((0..pieces.len()).map(|piece| 2 * piece).collect())];
    }
    let mut lines = bridge::across_gaps(network::ways(&ends), &ends);
    lines.iter_mut().for_each(|line| line.orient(&ends));
    lines.sort_by(|a, b| b.length.total_cmp(&a.length).then(b.entries[0].cmp(&a.entries[0])));
    lines
}
