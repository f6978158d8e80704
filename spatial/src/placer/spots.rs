//! Finds the cells of a batch's coordinates some vectors before they are used. Cars are scattered over the track, so each
//! cell's gates must come from far away in memory, and this leaves them time to arrive.

use trackspace_core::internal::{Directions, MAX_LANES, Model, Spot, prefetch_cell};

use super::Coordinates;

/// Rows between asking for a cell's gates and using them.
const PREFETCH_ROWS: usize = 48;
/// A power of two over the vectors that are under way. Single lanes would need more, and go without.
const SLOTS: usize = 16;
/// Laps that are taken off by multiplying. Beyond that an exact remainder is needed.
const FEW_LAPS: f64 = 1000.0;

/// Where one vector of rows is on the road. Lanes past the last row keep earlier values.
#[derive(Clone, Copy, Default)]
pub struct Spots {
    pub cells: [i32; MAX_LANES],
    /// As the gate table counts it.
    pub s: [f64; MAX_LANES],
    /// A bit for each lane that is past an end of an open track, and therefore has an `s` outside its cell.
    pub past_end: u32,
}

/// Gives, for each vector of rows in turn, its own spots and then those at each distance ahead of them.
pub struct SpotQueue<'a> {
    model: &'a Model,
    /// If they will be read too.
    directions: Option<&'a Directions>,
    at: &'a Coordinates<'a>,
    distances: &'a [f64],
    lanes: usize,
    /// The rows that are still to be found, and how many of the first vector's distances are done.
    rows: std::ops::Range<usize>,
    step: usize,
    slots: [Spots; SLOTS],
    found: usize,
    given: usize,
}

impl<'a> SpotQueue<'a> {
    #[inline(always)]
    pub fn new(
        (model, directions): (&'a Model, Option<&'a Directions>),
        at: &'a Coordinates<'a>,
        distances: &'a [f64],
        rows: std::ops::Range<usize>,
        lanes: usize,
    ) -> Self {
        Self {
            model,
            directions,
            at,
            distances,
            lanes,
            rows,
            step: 0,
            slots: [Spots::default(); SLOTS],
            found: 0,
            given: 0,
        }
    }

    /// It is the same at every SIMD level, so it is compiled once.
    #[inline(never)]
    pub fn next(&mut self) -> &Spots {
        let lead = (PREFETCH_ROWS / self.lanes).min(SLOTS - 1);
        while self.found <= self.given + lead && !self.rows.is_empty() {
            self.find();
        }
        self.given += 1;
        &self.slots[(self.given - 1) % SLOTS]
    }

    #[inline(always)]
    fn find(&mut self) {
        let (model, spots) = (self.model, &mut self.slots[self.found % SLOTS]);
        let rows = self.rows.start..self.rows.end.min(self.rows.start + self.lanes);
        let metres = self.step.checked_sub(1).map_or(0.0, |sample| self.distances[sample]);
        let routes = self.at.route.map_or(&[0; MAX_LANES][..], |routes| &routes[rows.clone()]);
        let (main_cell, length, packed, directions) =
            (model.main_cells(), model.length, &model.packed[..], self.directions);
        spots.past_end = 0;
        for (lane, (&s, &route)) in self.at.s[rows.clone()].iter().zip(routes).enumerate().take(MAX_LANES) {
            let (cell, s) = if route == 0 && (0.0..length).contains(&(s + metres)) {
                (main_cell(s + metres), s + metres)
            } else {
                let (cell, s, is_past_end) = find_anywhere(model, route.into(), s, metres);
                spots.past_end |= u32::from(is_past_end) << lane;
                (cell, s)
            };
            (spots.cells[lane], spots.s[lane]) = (cell as i32, s);
            prefetch_cell(packed, cell as i32);
            if let Some(directions) = directions {
                directions.prefetch(cell);
            }
        }
        self.found += 1;
        self.step += 1;
        if self.step > self.distances.len() {
            (self.rows.start, self.step) = (rows.end, 0);
        }
    }
}

/// On another lap, on a branch or past an end. Gives the cell, the `s` of the gate table, and whether that is outside the cell.
#[inline(never)]
fn find_anywhere(model: &Model, route: usize, s: f64, metres: f64) -> (usize, f64, bool) {
    if route == 0 && model.closed {
        let laps = ((s + metres) / model.length + FEW_LAPS) as i32 - FEW_LAPS as i32;
        let wrapped = (s + metres) - f64::from(laps) * model.length;
        if f64::from(laps) < FEW_LAPS && (0.0..model.length).contains(&wrapped) {
            return (model.main_cells()(wrapped), wrapped, false);
        }
    }
    let (route, s) = if metres == 0.0 { (route, s) } else { model.advance(route, s, metres) };
    let Spot { cell, t } = model.spot(route, s);
    let [start, end] = [cell, cell + 1].map(|gate| model.table.s[gate]);
    (cell, start + (end - start) * t, !(0.0..=1.0).contains(&t))
}
