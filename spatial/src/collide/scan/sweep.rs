//! Follows the beams over the road, from the sensor's cell to the walls that end them.
//!
//! A cell is convex, so the beams that are in it leave by its edges in order of angle. All that pass through the same
//! gates form one **window**. At each further gate, the left end can only lower the window's last beam and the right
//! end can only raise its first, and the beams that drop out are those that meet the wall just passed. So each edge
//! point needs only its rank among the beams, each beam is measured once, and the work stops where the window closes.
//!
//! Since a beam never leaves the road that it is on, other decks need no test. Where an edge opens on to another road,
//! the beams that pass there go on as a window of their own. Those that leave the road altogether get no span.

use std::f32::consts::{PI, TAU};

use trackspace_core::internal::{Beyond, Edge, EdgePart, Lanes, RouteCells};

use super::beams::Window;
use super::canvas::{NOTHING, STEEP_ROAD, WALL};
use super::spans::Spans;
use super::view::{BLOCK, Gates, Points, STEEPEST, View};
use crate::collide::cell_set::CellSet;
use crate::collide::plane::cross;

/// The gates behind the sensor's cell in its first block: most fans see little of the road behind them.
const GATES_BEHIND: usize = 4;
/// The openings and start lines that a window may pass. Only an exact tie could lead it round in a circle.
const MOST_OPENINGS: u8 = 64;

/// How a window enters a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Entry {
    Forward,
    Backward,
    /// From the side, or by a gate that the shortcut cannot take.
    Anyhow,
    /// The sensor is inside.
    Sensor,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    cell: usize,
    window: Window,
    entry: Entry,
    openings: u8,
}

/// Working memory, and the results of the last sweep.
#[derive(Debug, Default)]
pub struct Sweep {
    pub points: Points,
    pub spans: Spans,
    /// The cells that beams have crossed.
    pub seen: CellSet,
    waiting: Vec<Visit>,
}

impl Sweep {
    /// The cell is the car's. A sensor that is not over that road settles no beam.
    #[inline(always)]
    pub fn run<L: Lanes>(&mut self, lanes: L, view: &View<'_>, cell: usize) {
        self.points.clear();
        self.spans.clear(view.beams);
        self.seen.clear();
        let Some(cell) = cell_of_sensor(view, cell) else { return };
        let window = Window { first: 0, end: view.beams.count() };
        self.waiting.push(Visit { cell, window, entry: Entry::Sensor, openings: 0 });
        let (mut own, mut latest) = (None::<Gates>, None::<Gates>);
        while let Some(visit) = self.waiting.pop() {
            let holds = |gates: &Gates| gates.holds_cell(visit.cell);
            let gates = match latest.filter(holds).or(own.filter(holds)) {
                Some(gates) => gates,
                None => {
                    let behind = match visit.entry {
                        Entry::Forward => 0,
                        Entry::Backward => BLOCK - 2,
                        Entry::Anyhow | Entry::Sensor => GATES_BEHIND,
                    };
                    *latest.insert(self.points.project(lanes, view, visit.cell.saturating_sub(behind)))
                }
            };
            own = own.or(latest);
            match visit.entry {
                Entry::Forward => self.follow::<L, true>(lanes, view, &gates, visit),
                Entry::Backward => self.follow::<L, false>(lanes, view, &gates, visit),
                Entry::Anyhow | Entry::Sensor => self.cross_cell(view, &gates, visit),
            }
        }
    }

    /// The shortcut: takes a window through the plain cells of one block.
    #[inline(always)]
    fn follow<L: Lanes, const FORWARD: bool>(
        &mut self,
        lanes: L,
        view: &View<'_>,
        gates: &Gates,
        visit: Visit,
    ) {
        let (beams, mut window) = (view.beams, visit.window);
        // Angles and ranks are taken on the turn that is nearest to the window. `low` is the edge on its clockwise side.
        let middle = (beams.unwrapped_angle(window.first) + beams.unwrapped_angle(window.end - 1)) * 0.5;
        let (low, high) = if FORWARD { (0, 1) } else { (1, 0) };
        let ends = self.points.ends_of(gates);
        let (mut ranks, mut sectors) = ([[0; BLOCK]; 2], [[0; 2]; 2]);
        let mut intrudes = 0;
        for side in 0..2 {
            let block = &ends[if side == 0 { low } else { high }];
            for lane in (0..BLOCK).step_by(L::COUNT) {
                let (angle, rank) =
                    (lanes.load(&block.angles[lane..]) - middle, lanes.load_i32(&block.ranks[lane..]));
                let (is_under, is_over) = (lanes.lt(angle, -PI), lanes.lt(PI, angle));
                let rank = lanes.select_i32(
                    is_under,
                    rank + beams.count(),
                    lanes.select_i32(is_over, rank - beams.count(), rank),
                );
                let angle = lanes.select(is_under, angle + TAU, lanes.select(is_over, angle - TAU, angle));
                lanes.store_i32(rank, &mut ranks[side][lane..]);
                sectors[side][0] |= lanes.bitmask(lanes.lt(angle, 0.0)) << lane;
                sectors[side][1] |= lanes.bitmask(lanes.lt(PI / 2.0, lanes.abs(angle))) << lane;
                let is_clear = match side {
                    0 => lanes.le_i32(rank, lanes.splat_i32(window.first)),
                    _ => lanes.le_i32(lanes.splat_i32(window.end), rank),
                };
                intrudes |= lanes.bitmask(!is_clear) << lane;
            }
        }
        // From here on, bit `i` is the cell between the gates `i` and `i + 1`. An edge that changes sides, and is not
        // ahead at both ends, may pass behind the sensor, where its ranks jump by a turn.
        let mut unusual = view.outline.not_plain(gates.first) | gates.steep | gates.steep >> 1;
        for [is_clockwise, is_behind] in sectors {
            unusual |= (is_clockwise ^ is_clockwise >> 1) & (is_behind | is_behind >> 1);
        }
        let (start, cells) = (visit.cell - gates.first, view.model.route_of(visit.cell).cells());
        let entry_gate = start + usize::from(!FORWARD);
        unusual |= (intrudes >> entry_gate & 1) << start;
        let stops = unusual | gates.far >> usize::from(!FORWARD);
        // The gate at which the shortcut ends, and the gates up to there at which beams may drop out.
        let (stop, mut narrowing) = if FORWARD {
            let stop = (start + (stops >> start).trailing_zeros() as usize)
                .min(BLOCK - 1)
                .min(cells.end - gates.first);
            (stop, intrudes & ((2 << stop) - (2 << start)))
        } else {
            let stop = (32 - (stops & ((2 << start) - 1)).leading_zeros() as usize)
                .max(cells.start.saturating_sub(gates.first));
            (stop, intrudes & ((2 << start) - (1 << stop)))
        };

        let mut reached = stop;
        while narrowing != 0 {
            let gate = if FORWARD { narrowing.trailing_zeros() } else { narrowing.ilog2() } as usize % BLOCK;
            narrowing ^= 1 << gate;
            let first = ranks[0][gate].max(window.first).min(window.end);
            let end = ranks[1][gate].min(window.end).max(first);
            let point = gates.points + gate - usize::from(FORWARD);
            let (at_low, at_high) = (point + low * BLOCK, point + high * BLOCK);
            self.spans.add(Window { first: window.first, end: first }, [at_low, at_low + 1], WALL);
            self.spans.add(Window { first: end, end: window.end }, [at_high, at_high + 1], WALL);
            window = Window { first, end };
            if window.is_empty() {
                reached = gate;
                break;
            }
        }
        if reached != entry_gate {
            self.seen
                .add_run(gates.first + reached.min(entry_gate)..=gates.first + reached.max(entry_gate) - 1);
        }
        if window.is_empty() {
            return;
        }
        if gates.far >> stop & 1 == 1 {
            return self.spans.add(window, [0; 2], NOTHING);
        }
        let window = window.in_first_turn(beams.count());
        if stop == entry_gate {
            self.cross_cell_later(Visit { window, ..visit });
        } else {
            let last_cell = gates.first + stop - usize::from(FORWARD);
            self.pass_gate(view, Visit { cell: last_cell, window, ..visit }, FORWARD);
        }
    }

    #[inline(always)]
    fn cross_cell_later(&mut self, visit: Visit) {
        self.waiting.push(Visit { entry: Entry::Anyhow, ..visit });
    }

    /// Takes a window on to the next cell of its route, or the one before.
    #[inline(always)]
    fn pass_gate(&mut self, view: &View<'_>, visit: Visit, forward: bool) {
        let Some(cell) = view.model.next_cell(visit.cell, forward) else { return };
        let openings = visit.openings + u8::from(cell.abs_diff(visit.cell) != 1);
        let entry = if forward { Entry::Forward } else { Entry::Backward };
        if openings < MOST_OPENINGS {
            self.waiting.push(Visit { cell, window: visit.window, entry, openings });
        }
    }

    /// The general step: shares out a window among the edges of any cell.
    #[inline(never)]
    fn cross_cell(&mut self, view: &View<'_>, gates: &Gates, visit: Visit) {
        let (beams, cell, point) = (view.beams, visit.cell, gates.points + visit.cell - gates.first);
        let (right, left) = ([point, point + 1], [point + BLOCK, point + BLOCK + 1]);
        // The walls of another road may stand in a gap.
        let Some([near, far]) = gentle_part(view, gates, cell).filter(|_| !view.model.table.gap[cell]) else {
            return;
        };
        self.seen.add_run(cell..=cell);
        let parts = view.outline.parts(cell);
        // The road behind goes last on the stack, and so is taken while its gates are at hand.
        for edge in Edge::ALL {
            let (whole, gentle) = match edge {
                Edge::Right => (right, [near, far]),
                Edge::Left => ([left[1], left[0]], [1.0 - far, 1.0 - near]),
                Edge::End => (
                    [self.points.between(beams, right, far), self.points.between(beams, left, far)],
                    [0.0, 1.0],
                ),
                Edge::Start => (
                    [self.points.between(beams, left, near), self.points.between(beams, right, near)],
                    [0.0, 1.0],
                ),
            };
            if visit.entry != Entry::Sensor
                && cross(self.points.at(whole[0]), self.points.at(whole[1])) <= 0.0
            {
                continue;
            }
            let is_steep = edge == Edge::End && far < 1.0 || edge == Edge::Start && near > 0.0;
            if is_steep || !parts.iter().any(|part| part.edge == edge) {
                for window in self.through(view, whole, visit.window) {
                    match is_steep {
                        true => self.spans.add(window, whole, STEEP_ROAD),
                        false => self.pass_gate(view, Visit { window, ..visit }, edge == Edge::End),
                    }
                }
                continue;
            }
            for &EdgePart { range, beyond, .. } in parts.iter().filter(|part| part.edge == edge) {
                let [from, to] = [range[0].max(gentle[0]), range[1].min(gentle[1])];
                if from >= to {
                    continue;
                }
                let ends = [self.points.between(beams, whole, from), self.points.between(beams, whole, to)];
                for window in self.through(view, ends, visit.window) {
                    match beyond {
                        Beyond::Wall => self.spans.add(window, whole, WALL),
                        Beyond::Road(other) if visit.openings + 1 < MOST_OPENINGS => {
                            self.cross_cell_later(Visit {
                                cell: other as usize,
                                window,
                                openings: visit.openings + 1,
                                ..visit
                            });
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    /// The runs of a window's beams that pass through a segment.
    #[inline(always)]
    fn through(
        &self,
        view: &View<'_>,
        [from, to]: [usize; 2],
        window: Window,
    ) -> impl Iterator<Item = Window> + use<> {
        let (beams, count) = (view.beams, view.beams.count());
        let all = beams.between(self.points.ranked(from), self.points.ranked(to)).in_first_turn(count);
        let none = Window { first: 0, end: 0 };
        let shared = if window.end - window.first == count { [all, none] } else { beams.shared(all, window) };
        shared.into_iter().filter(|window| !window.is_empty())
    }
}

/// The cell that holds the sensor, found by walking from the car's. `None` if it is beside the road or past its end.
#[inline(always)]
fn cell_of_sensor(view: &View<'_>, mut cell: usize) -> Option<usize> {
    let (model, plane) = (view.model, &view.plane);
    let (table, cells) = (&model.table, model.route_of(cell).cells());
    for _ in 0..cells.len() {
        let (right, next_right) = (plane.point(table.right[cell]), plane.point(table.right[cell + 1]));
        let (left, next_left) = (plane.point(table.left[cell]), plane.point(table.left[cell + 1]));
        let (is_past_start, is_before_end) = (cross(left, right) >= 0.0, cross(next_right, next_left) > 0.0);
        if is_past_start && is_before_end {
            let is_inside = |from, to| cross(from, to) > 0.0 || from == to;
            return (is_inside(right, next_right) && is_inside(next_left, left)).then_some(cell);
        }
        if !is_past_start && !is_before_end {
            break;
        }
        cell = model.next_cell(cell, is_past_start)?;
    }
    None
}

/// The fractions of a cell between which it is not too steep; `None` if it is so at both gates.
#[inline(always)]
fn gentle_part(view: &View<'_>, gates: &Gates, cell: usize) -> Option<[f64; 2]> {
    let limit = || {
        let (first, second) = (view.alignment(cell), view.alignment(cell + 1));
        let fraction = (first - STEEPEST) / (first - second);
        // It is NaN if both gates are just at the limit.
        if fraction > f64::EPSILON { fraction.min(1.0 - f64::EPSILON) } else { f64::EPSILON }
    };
    match gates.steep >> (cell - gates.first) & 3 {
        0 => Some([0.0, 1.0]),
        1 => Some([limit(), 1.0]),
        2 => Some([0.0, limit()]),
        _ => None,
    }
}
