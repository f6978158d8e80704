//! Finds the cells of a batch's coordinates some vectors before they are used. Cars are scattered over the track, so each
//! cell's gates must come from far away in memory, and this leaves them time to arrive.

use std::ops::Range;

use trackspace_core::internal::{Lanes, MAX_LANES, Model, Spot, prefetch, set_bits};

use super::Coordinates;

/// The vectors that are under way. One is being given, two wait for their gates, and one for its buckets.
const STAGES: usize = 4;
/// Rows between asking for a batch's input and using it.
pub const PREFETCH_ROWS: usize = 64;
/// Laps that are taken off by multiplying. Beyond that an exact remainder is needed.
const FEW_LAPS: f64 = 1000.0;

/// Where one vector of rows is on the road. Lanes past the last row have some cell.
#[derive(Clone, Copy, Default)]
pub struct Spots {
    pub cells: [i32; MAX_LANES],
    /// As the gate table counts it.
    pub s: [f64; MAX_LANES],
    /// A bit for each lane that is past an end of an open track, and therefore has an `s` outside its cell.
    pub past_end: u32,
    /// Those of the main road's cell finder, and a bit for each lane that it is to find.
    slots: [u32; MAX_LANES],
    on_main_road: u32,
}

/// Gives, for each vector of rows in turn, its own spots and then those at each distance ahead of them.
pub struct SpotQueue<'a> {
    model: &'a Model,
    at: &'a Coordinates<'a>,
    distances: &'a [f64],
    /// The rows that are still to be begun, and how many of the first vector's distances have been.
    rows: Range<usize>,
    step: usize,
    ring: [Spots; STAGES],
    /// How many vectors have had their slots worked out, have had their cells found, and have been given.
    begun: usize,
    found: usize,
    given: usize,
}

impl<'a> SpotQueue<'a> {
    #[inline(always)]
    pub fn new(model: &'a Model, at: &'a Coordinates<'a>, distances: &'a [f64], rows: Range<usize>) -> Self {
        Self {
            model,
            at,
            distances,
            rows,
            step: 0,
            ring: [Spots::default(); STAGES],
            begun: 0,
            found: 0,
            given: 0,
        }
    }

    #[inline(always)]
    pub fn next<L: Lanes>(&mut self, lanes: L) -> &Spots {
        while self.begun < self.given + STAGES && !self.rows.is_empty() {
            self.begin(lanes);
        }
        while self.found < self.begun.min(self.given + STAGES - 1) {
            find_cells(self.model, &mut self.ring[self.found % STAGES]);
            self.found += 1;
        }
        self.given += 1;
        &self.ring[(self.given - 1) % STAGES]
    }

    /// The cells that were found last. Only their first gates have been asked for, since a long burst of requests stalls
    /// the processor. The caller asks for the rest between its own steps.
    #[inline(always)]
    pub fn latest_cells(&self) -> &[i32; MAX_LANES] {
        &self.ring[self.found.wrapping_sub(1) % STAGES].cells
    }

    /// Works out the next vector's `s`, and asks for its buckets.
    #[inline(always)]
    fn begin<L: Lanes>(&mut self, lanes: L) {
        let (model, spots, finder) =
            (self.model, &mut self.ring[self.begun % STAGES], self.model.main_cells());
        let rows = self.rows.start..self.rows.end.min(self.rows.start + L::COUNT);
        let metres = self.step.checked_sub(1).map_or(0.0, |sample| self.distances[sample]);
        let (all_s, mut on_branch) = (&self.at.s[rows.clone()], 0);
        let s = if all_s.len() == L::COUNT {
            lanes.load_f64(all_s) + metres
        } else {
            spots.s[..all_s.len()].copy_from_slice(all_s);
            lanes.load_f64(&spots.s) + metres
        };
        lanes.store_f64(s, &mut spots.s);
        (0..L::COUNT).for_each(|lane| spots.slots[lane] = finder.slot_of(spots.s[lane]));
        spots.slots[..L::COUNT].iter().for_each(|&slot| finder.prefetch(slot));
        let routes = self.at.route.map_or(&[][..], |routes| &routes[rows.clone()]);
        if routes.iter().fold(0, |any, route| any | route) != 0 {
            on_branch = routes.iter().rfold(0, |bits, &route| bits << 1 | u32::from(route != 0));
        }
        let in_lap = lanes.le_f64(lanes.splat_f64(0.0), s) & lanes.lt_f64(s, lanes.splat_f64(model.length));
        let in_use = (1 << rows.len()) - 1;
        (spots.on_main_road, spots.past_end) = (lanes.bitmask(in_lap) & !on_branch & in_use, 0);
        for lane in set_bits(in_use & !spots.on_main_road) {
            let route = routes.get(lane).map_or(0, |&route| route.into());
            let (cell, s, is_past_end) = find_anywhere(model, route, all_s[lane], metres);
            (spots.cells[lane], spots.s[lane]) = (cell as i32, s);
            spots.past_end |= u32::from(is_past_end) << lane;
            prefetch(&model.packed, cell);
        }
        self.begun += 1;
        self.step += 1;
        if self.step > self.distances.len() {
            self.at.prefetch(rows.start + PREFETCH_ROWS);
            (self.rows.start, self.step) = (rows.end, 0);
        }
    }
}

/// It is the same at every SIMD level, so it is compiled once.
#[inline(never)]
fn find_cells(model: &Model, spots: &mut Spots) {
    let (finder, column, packed) = (model.main_cells(), &model.table.s[..], &model.packed[..]);
    for lane in set_bits(spots.on_main_road).map(|lane| lane % MAX_LANES) {
        let cell = finder.cell_in_slot(column, spots.s[lane], spots.slots[lane]);
        spots.cells[lane] = cell as i32;
        prefetch(packed, cell);
    }
}

/// On another lap, on a branch or past an end. Gives the cell, the `s` of the gate table, and whether that is outside the cell.
#[inline(never)]
fn find_anywhere(model: &Model, route: usize, s: f64, metres: f64) -> (usize, f64, bool) {
    if route == 0 && model.closed {
        let laps = ((s + metres) / model.length + FEW_LAPS) as i32 - FEW_LAPS as i32;
        let wrapped = (s + metres) - f64::from(laps) * model.length;
        if f64::from(laps) < FEW_LAPS && (0.0..model.length).contains(&wrapped) {
            return (model.main_cells().cell_at(&model.table.s, wrapped), wrapped, false);
        }
    }
    let (route, s) = if metres == 0.0 { (route, s) } else { model.advance(route, s, metres) };
    let Spot { cell, t } = model.spot(route, s);
    let [start, end] = [cell, cell + 1].map(|gate| model.table.s[gate]);
    (cell, start + (end - start) * t, !(0.0..=1.0).contains(&t))
}
