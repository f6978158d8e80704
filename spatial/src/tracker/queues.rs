//! Cars that have left the wide path, and whose scalar path has a costly step. They wait until a vector of them can take
//! that step together. The scalar path then gets its result, and decides all the rest as it always does.

use trackspace_core::internal::{Frontier, Kernel, Lanes, MAX_LANES, prefetch};

use super::input::Batch;
use super::scalar::{Known, ScalarPath};
use crate::resolve::{FoundLanes, Point, Probe, Probes};

/// Why a car waits.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// It is new, or has probably teleported.
    Lookup,
    /// It is in its guessed cell, but so far from the road that f32 cannot solve it.
    ExactSolution,
}

#[derive(Default)]
struct Queue {
    probes: Probes,
    /// Of the piece.
    rows: [usize; MAX_LANES],
    cells: [i32; MAX_LANES],
}

/// One queue for each need, made when first used.
#[derive(Default)]
pub struct Queues([Option<Queue>; 2]);

impl Queues {
    #[inline]
    pub fn add(
        &mut self,
        need: Need,
        scalar: &mut ScalarPath<'_, '_>,
        batch: &Batch<'_>,
        row: usize,
        probe: Probe,
    ) {
        let (queue, cell) = (self.0[need as usize].get_or_insert_default(), scalar.history.guess[row]);
        prefetch(scalar.fixes.route, row);
        prefetch(scalar.history.last, row);
        if need == Need::ExactSolution {
            scalar.resolver.prefetch_exact(cell as usize);
        }
        let place = queue.probes.push(probe);
        (queue.rows[place], queue.cells[place]) = (row, cell);
        if place + 1 == MAX_LANES {
            scalar.resolver.backend.run(Flush { need, queue, scalar, batch });
        }
    }

    /// Moves on all that wait.
    #[inline]
    pub fn flush(&mut self, scalar: &mut ScalarPath<'_, '_>, batch: &Batch<'_>) {
        for need in [Need::Lookup, Need::ExactSolution] {
            if let Some(queue) = self.0[need as usize].as_mut().filter(|queue| queue.probes.count > 0) {
                scalar.resolver.backend.run(Flush { need, queue, scalar, batch });
            }
        }
    }
}

struct Flush<'a, 'b, 'c> {
    need: Need,
    queue: &'c mut Queue,
    scalar: &'c mut ScalarPath<'a, 'b>,
    batch: &'c Batch<'c>,
}

impl Kernel for Flush<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { need, queue: Queue { probes, rows, cells }, scalar, batch } = self;
        let (waiting, flat, mut frontier) =
            (std::mem::take(&mut probes.count), batch.positions.is_flat(), Frontier::default());
        for first in (0..waiting).step_by(L::COUNT) {
            let (count, position) = (L::COUNT.min(waiting - first), probes.load(lanes, first));
            let (point, cars) =
                (Point::new(lanes, position), rows[first..].iter().zip(&probes.all[first..waiting]));
            if need == Need::Lookup {
                let found = scalar.resolver.look_up_wide(lanes, &point, count, flat, &mut frontier);
                let (certain, solved) =
                    (lanes.bitmask(found.certain), FoundLanes::new(lanes, found.s, found.lateral));
                for (lane, (&row, probe)) in cars.take(count).enumerate() {
                    let (cell, route) = (found.cells[lane] as usize, found.routes[lane]);
                    let looked_up = (certain >> lane & 1 == 1)
                        .then(|| scalar.resolver.found(cell, route, solved.s[lane], solved.lateral(lane)));
                    scalar.follow(
                        row,
                        Some(probe),
                        batch.seconds_of(row),
                        &Known { looked_up, ..Known::NOTHING },
                    );
                }
            } else {
                let solved = scalar.resolver.solve_wide(lanes, position, &cells[first..], count, flat);
                let clear = scalar
                    .resolver
                    .clear_of_roads(&scalar.resolver.queries(lanes, &point, flat)[..count], &mut frontier);
                for (lane, (&row, probe)) in cars.take(count).enumerate() {
                    let (cell, route) = (cells[first + lane] as usize, scalar.fixes.route[row]);
                    let in_guess =
                        Some(scalar.resolver.found(cell, route, solved.s[lane], solved.lateral(lane)));
                    let known = Known { in_guess, is_clear: clear >> lane & 1 == 1, ..Known::NOTHING };
                    scalar.follow(row, Some(probe), batch.seconds_of(row), &known);
                }
            }
        }
    }
}
