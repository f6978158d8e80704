//! Writes coordinates into the columns of the fixes.

use trackspace_core::internal::{Lanes, Model};

use super::{Found, Lateral};
use crate::batch::FixesMut;
use crate::{Status, Transition};

impl FixesMut<'_> {
    /// Writes one row, on the lap that brings its progress nearest to `near`. The step is left at 0.
    /// Gives the laps that were added to the `s` of the gate table.
    #[inline]
    pub(crate) fn write(
        &mut self,
        row: usize,
        model: &Model,
        found: &Found,
        near: f64,
        transition: Transition,
    ) -> i32 {
        let laps = found.laps_near(model, near);
        self.s[row] = found.wrapped_s(model);
        self.progress[row] = f64::from(laps) * model.length + found.s;
        self.step[row] = 0.0;
        let Lateral { v, offset, height, left, right } = found.lateral;
        (self.v[row], self.offset[row], self.height[row]) = (v, offset, height);
        (self.left[row], self.right[row]) = (left, right);
        self.route[row] = found.route;
        self.status[row] = if found.on { Status::On } else { Status::Off };
        self.transition[row] = transition;
        laps
    }

    #[inline(always)]
    pub(crate) fn load_lateral<L: Lanes>(&self, lanes: L, row: usize) -> Lateral<L::F32> {
        Lateral {
            v: lanes.load(&self.v[row..]),
            offset: lanes.load(&self.offset[row..]),
            height: lanes.load(&self.height[row..]),
            left: lanes.load(&self.left[row..]),
            right: lanes.load(&self.right[row..]),
        }
    }

    #[inline(always)]
    pub(crate) fn store_lateral<L: Lanes>(&mut self, lanes: L, row: usize, lateral: Lateral<L::F32>) {
        lanes.store(lateral.v, &mut self.v[row..]);
        lanes.store(lateral.offset, &mut self.offset[row..]);
        lanes.store(lateral.height, &mut self.height[row..]);
        lanes.store(lateral.left, &mut self.left[row..]);
        lanes.store(lateral.right, &mut self.right[row..]);
    }
}
