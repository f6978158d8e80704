//! The wall contacts of all cars of a tracker.

use trackspace_core::internal::{
    AxesConversion, Backend, Kernel, Lanes, MAX_LANES, Model, TrackModel, prefetch, set_bits,
};

use super::corridor::is_clear_of_walls;
use super::touch::{Touch, WallTest};
use crate::batch::{Dispatch, Division, Indices, PaddedFixes, PerThread, direction_to_world};
use crate::tracker::cells_of;
use crate::{Boxes, Status, Tracker};

/// Rows from which it pays to wake threads.
const PARALLEL_FROM: usize = 16_384;
/// Rows ahead for which the corridors are fetched.
const FETCH_AHEAD: usize = 2 * MAX_LANES;
/// Cars ahead for which the gates of the exact test are fetched.
const TESTS_AHEAD: usize = 4;

/// A box that touches a wall, or lies beyond one. Vectors are in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EdgeContact {
    /// The car's row.
    pub row: usize,
    /// Whether the wall is on the left of the road.
    pub is_left: bool,
    /// Where on the wall the box is deepest, at the height of the box's centre.
    pub point: [f64; 3],
    /// The unit direction in which the box must move to be clear soonest, back toward the road.
    pub normal: [f32; 3],
    /// How far, in metres.
    pub depth: f32,
}

#[derive(Debug, Default)]
struct Memory {
    /// The rows that need the exact test.
    doubtful: Vec<usize>,
    test: WallTest,
    found: Vec<EdgeContact>,
}

/// The memory of the search.
#[derive(Clone, Debug, Default)]
pub struct WallSearch {
    memory: PerThread<Memory>,
    contacts: Vec<EdgeContact>,
}

impl WallSearch {
    /// In order of key, with the left side first. There is one box per row.
    pub fn run(&mut self, tracker: &Tracker, boxes: &Boxes<'_>) -> &[EdgeContact] {
        let (engine, model) = (tracker.engine(), tracker.track().model());
        model.outline();
        model.corridors();
        engine.divide(
            Indices(0..boxes.len()),
            Division::rows(PARALLEL_FROM),
            &mut self.memory,
            |_, Indices(rows), memory| {
                memory.doubtful.clear();
                engine.backend().run(Screen { tracker, boxes, rows, doubtful: &mut memory.doubtful });
                memory.test_doubtful(tracker, boxes, engine.backend());
            },
        );
        self.contacts.clear();
        self.memory.each().for_each(|memory| self.contacts.append(&mut memory.found));
        self.contacts
            .sort_unstable_by_key(|contact| (tracker.keys()[contact.row], contact.row, !contact.is_left));
        &self.contacts
    }

    /// Those of the last search.
    pub fn contacts(&self) -> &[EdgeContact] {
        &self.contacts
    }
}

impl Memory {
    fn test_doubtful(&mut self, tracker: &Tracker, boxes: &Boxes<'_>, backend: Backend) {
        let (model, fixes) = (tracker.track().model(), tracker.fixes());
        for (place, &row) in self.doubtful.iter().enumerate() {
            if let Some(&later) = self.doubtful.get(place + TESTS_AHEAD) {
                prefetch_gates(model, cells_of(tracker)[later] as usize);
            }
            let Some(cuboid) =
                boxes.cuboid(row, model.axes).filter(|_| fixes.status()[row] != Status::Invalid)
            else {
                continue;
            };
            let spot = model.spot(fixes.route()[row].into(), fixes.s()[row]);
            let touches = self.test.touches(model, backend, tracker.rules().band, spot, &cuboid);
            for (touch, is_left) in touches.into_iter().zip([true, false]) {
                self.found.extend(touch.map(|touch| in_world(model, boxes, row, is_left, touch)));
            }
        }
    }
}

fn prefetch_gates(model: &Model, cell: usize) {
    let table = &model.table;
    for column in [&table.left, &table.right, &table.up] {
        [cell.wrapping_sub(2), cell, cell + 2, cell + 4].into_iter().for_each(|gate| prefetch(column, gate));
    }
    prefetch(&table.forward, cell);
    prefetch(&table.forward, cell + 2);
    prefetch(&table.s, cell);
    prefetch(&table.route, cell);
    prefetch(&table.gap, cell);
}

fn in_world(model: &Model, boxes: &Boxes<'_>, row: usize, is_left: bool, touch: Touch) -> EdgeContact {
    let (point, frame) = (model.axes.to_world(touch.point), boxes.centres.frame());
    let point = frame.map_or(point, |pose| pose.point_to_world(point));
    EdgeContact {
        row,
        is_left,
        point,
        normal: direction_to_world(touch.normal, frame, model.axes),
        depth: touch.depth as f32,
    }
}

/// Lists the rows whose boxes are not certain to be clear.
struct Screen<'a> {
    tracker: &'a Tracker,
    boxes: &'a Boxes<'a>,
    rows: std::ops::Range<usize>,
    doubtful: &'a mut Vec<usize>,
}

impl Kernel for Screen<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let model = self.tracker.track().model();
        let (corridors, cells, heights) =
            (model.corridors(), cells_of(self.tracker), PaddedFixes::of(self.tracker.fixes()).height);
        let turn = self.boxes.turn_to_internal(model.axes);
        for first in self.rows.clone().step_by(L::COUNT) {
            if let Some(later) = cells.get(first + FETCH_AHEAD..first + FETCH_AHEAD + L::COUNT) {
                later.iter().for_each(|&cell| prefetch(&corridors.lines, cell as u32 as usize));
            }
            let boxes = self.boxes.load(lanes, first, model.axes);
            let mut arms =
                [boxes.axes[0] * boxes.half.x, boxes.axes[1] * boxes.half.y, boxes.axes[2] * boxes.half.z];
            if let Some([x, y, z]) = turn {
                for arm in &mut arms {
                    *arm = lanes.splat3(x) * arm.x + lanes.splat3(y) * arm.y + lanes.splat3(z) * arm.z;
                }
            }
            let is_clear = is_clear_of_walls(
                lanes,
                corridors,
                &cells[first..],
                lanes.load(&heights[first..]),
                boxes.centre,
                &arms,
            );
            let doubtful = set_bits(lanes.bitmask(boxes.is_box & !is_clear)).map(|lane| first + lane);
            self.doubtful.extend(doubtful.take_while(|&row| row < self.rows.end));
        }
    }
}
