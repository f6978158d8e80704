//! When the wide path's result for a car may stand.
//!
//! The scalar path defines a car's tick. It asks whether the car teleported, walks from its last cell to its new one,
//! solves it there, and, if that is off the road, looks for another road under it. The wide path has only solved the car
//! in a guessed cell. Its result is the same, bit for bit, if each of those steps is certain to lead there:
//!
//! | Test | Why the scalar path must agree |
//! |---|---|
//! | solved | The position is between the cell's gates and f32 was precise enough, so the scalar path would run this very arithmetic in this cell. |
//! | same lap | The step is under half a lap, so the count of laps stays. The car is not within rounding of the start line, onto which the scalar path would move it. |
//! | walked | The walk ends in this cell. A walk that stays, or goes one cell forward, looks at no other planes than this cell's. A longer one is certain where the planes around the cell are known to lie in order, which holds only on the road and near its surface. |
//! | driven | The step is no teleport. It is at most the metres along the centreline plus both positions' distances from that, and this sum is under the limit. |
//! | on the road | Nothing more is looked for. |
//!
//! For a car that is or was off the road, `off_road.rs` takes the place of the last test.
//!
//! A car that fails a test keeps its row as it was, and takes the scalar path. So a wrong guess costs time, but never
//! changes a result.

use trackspace_core::internal::{Clearances, Lanes, MAX_LANES};

use super::input::Batch;
use super::off_road::{OffRoad, Passed, on_road_bits};
use super::queues::Need;
use super::scalar::ScalarPath;
use super::step_limits::StepLimits;
use crate::batch::LoadVectors;
use crate::resolve::quad::{Problem, Root, Solution};
use crate::resolve::{LINE_SNAP, Lateral};
use crate::{Status, Transition};

pub type Solved<L> = (Root<<L as Lanes>::F32>, Solution<L>);

/// The lanes that must take the scalar path, and those of them that have a costly step there.
#[derive(Default)]
pub struct Refused {
    pub all: u32,
    far: u32,
    untrusted: u32,
}

impl Refused {
    #[inline(always)]
    pub fn need_of(&self, lane: usize) -> Option<Need> {
        let needs = [(self.far, Need::Lookup), (self.untrusted, Need::ExactSolution)];
        needs.into_iter().find(|(bits, _)| bits >> lane & 1 == 1).map(|(_, need)| need)
    }
}

/// One vector of cars.
pub struct Cars<'a, 'b, 'c> {
    pub scalar: &'c mut ScalarPath<'a, 'b>,
    pub batch: &'c Batch<'c>,
    pub off_road: &'c mut OffRoad<'a>,
    /// The first of them.
    pub row: usize,
}

impl Cars<'_, '_, '_> {
    /// Moves on those that pass.
    #[inline(always)]
    pub fn accept<L: Lanes>(
        &mut self,
        lanes: L,
        problem: &Problem<L>,
        (root, solution): &Solved<L>,
        limits: &StepLimits,
    ) -> Refused {
        let (ScalarPath { resolver, fixes, history, .. }, row) = (&*self.scalar, self.row);
        let (model, zero) = (resolver.model, lanes.splat_i32(0));
        let (guessed, last_cell) =
            (lanes.load_i32(&history.guess[row..]), lanes.load_i32(&history.cell[row..]));
        let (table_s, mut lateral) = (problem.s(lanes, root), solution.lateral);
        let past_line = table_s - if model.closed { model.length } else { f64::INFINITY };
        let mut s = lanes.unless_negative(past_line, table_s);
        let mut progress =
            lanes.to_double(lanes.to_f32(lanes.load_i32(&history.laps[row..]))) * model.length + table_s;
        let last_progress = lanes.load_f64(&fixes.progress[row..]);
        let mut step = lanes.to_single(progress - last_progress);

        let inside = lanes.le_i32(zero, guessed) & problem.inside;
        let same_lap =
            lanes.le(lanes.abs(step), limits.s) & lanes.le(LINE_SNAP, lanes.abs(lanes.to_single(past_line)));
        let mut solved = inside & solution.trusted & same_lap;
        if model.routes.len() > 1 {
            // A step back may be a turn at a junction with a sharp angle.
            solved = solved & lanes.le(0.0, step);
        }
        let on = lateral.is_on(lanes, resolver.band);

        let (moved, (behind, ahead)) =
            (guessed - last_cell, problem.order(lanes, self.batch.positions.is_flat()));
        let direct = lanes.le_i32(zero, moved) & lanes.le_i32(moved, lanes.splat_i32(1));
        // The order also keeps a direct step from crossing into the next route's part of the table.
        let in_order = lanes.le_i32(moved, behind) & lanes.le_i32(zero - ahead, moved);
        let walked = in_order & (direct | (solution.sure & on));

        let (last_offset, last_height) = (lanes.load(&fixes.offset[row..]), lanes.load(&fixes.height[row..]));
        let off_centre = (lanes.abs(lateral.offset) + lanes.abs(lateral.height))
            + (lanes.abs(last_offset) + lanes.abs(last_height));
        let driven = lanes.le(lanes.abs(step) * limits.metres_per_s + off_centre, limits.metres);

        let (mut cell, mut refused) = (guessed, Refused::default());
        let mut guess =
            problem.cells_at(lanes, model, guessed, root.t + step * lanes.reciprocal(problem.span));
        let (every_lane, statuses) = ((1 << L::COUNT) - 1, &fixes.status[row..][..L::COUNT]);
        let were_on = statuses.iter().fold(true, |all, &status| all & (status == Status::On));
        if !were_on || lanes.bitmask(solved & walked & driven & on) != every_lane {
            let position = self.batch.positions.load(lanes, self.batch.first + row, model.axes);
            let mut clearances = [0; MAX_LANES];
            lanes.store_i32(
                Clearances::steps_over(lanes, distance_from_surface(lanes, &lateral)),
                &mut clearances,
            );
            let passed = Passed {
                solved: lanes.bitmask(solved),
                walked: lanes.bitmask(walked),
                driven: lanes.bitmask(driven),
                on: lanes.bitmask(on),
                were_on: on_road_bits(statuses),
                clearances,
                positions: [
                    lanes.to_array_f64(position.x),
                    lanes.to_array_f64(position.y),
                    lanes.to_array_f64(position.z),
                ],
            };
            let accepted =
                self.off_road.accept(self.scalar, self.batch.positions.is_flat(), row, &passed, limits);
            if accepted != every_lane {
                refused = Refused {
                    all: !accepted,
                    far: lanes.bitmask(lanes.le_i32(zero, guessed) & problem.is_far(lanes)),
                    untrusted: lanes.bitmask(inside & !solution.trusted),
                };
                let (accepted, fixes) = (lanes.mask_of(accepted), &self.scalar.fixes);
                s = lanes.select_f64(accepted, s, lanes.load_f64(&fixes.s[row..]));
                progress = lanes.select_f64(accepted, progress, last_progress);
                step = lanes.select(accepted, step, lanes.load(&fixes.step[row..]));
                lateral = lateral.or(lanes, accepted, fixes.load_lateral(lanes, row));
                cell = lanes.select_i32(accepted, guessed, last_cell);
                guess = lanes.select_i32(accepted, guess, guessed);
            }
        }
        let ScalarPath { fixes, history, .. } = &mut *self.scalar;
        lanes.store_f64(s, &mut fixes.s[row..]);
        lanes.store_f64(progress, &mut fixes.progress[row..]);
        lanes.store(step, &mut fixes.step[row..]);
        fixes.store_lateral(lanes, row, lateral);
        lanes.store_i32(cell, &mut history.cell[row..]);
        lanes.store_i32(guess, &mut history.guess[row..]);
        // The scalar path sets this again for its own cars.
        fixes.transition[row..][..L::COUNT].fill(Transition::Followed);
        refused
    }
}

/// No less than the metres to the nearest point of the cross-section.
#[inline(always)]
fn distance_from_surface<L: Lanes>(lanes: L, lateral: &Lateral<L::F32>) -> L::F32 {
    lanes.abs(lateral.height) - lanes.min(lanes.min(lateral.left, lateral.right), 0.0)
}
