//! Cars that are new or have probably teleported. They wait until a vector of them can be looked up together.

use trackspace_core::internal::{Frontier, Kernel, Lanes, MAX_LANES, V3, prefetch};

use super::input::Batch;
use super::scalar::ScalarPath;
use crate::resolve::{Lateral, Point};

/// Rows of one piece, whose positions are finite.
#[derive(Default)]
pub struct LookupQueue {
    rows: [u32; MAX_LANES],
    count: usize,
}

impl LookupQueue {
    pub fn add(&mut self, scalar: &mut ScalarPath<'_, '_>, batch: &Batch<'_>, row: usize) {
        prefetch(scalar.fixes.route, row);
        prefetch(scalar.fixes.status, row);
        prefetch(scalar.history.last, row);
        self.rows[self.count] = row as u32;
        self.count += 1;
        if self.count == MAX_LANES {
            self.flush(scalar, batch);
        }
    }

    /// Moves on all that wait.
    #[inline]
    pub fn flush(&mut self, scalar: &mut ScalarPath<'_, '_>, batch: &Batch<'_>) {
        if self.count > 0 {
            let rows = &self.rows[..std::mem::take(&mut self.count)];
            scalar.resolver.backend.run(LookUpQueued { scalar, batch, rows });
        }
    }
}

struct LookUpQueued<'a, 'b, 'c> {
    scalar: &'c mut ScalarPath<'a, 'b>,
    batch: &'c Batch<'c>,
    rows: &'c [u32],
}

impl Kernel for LookUpQueued<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let mut frontier = Frontier::default();
        for rows in self.rows.chunks(L::COUNT) {
            let (mut staged, mut probes) = ([[0.0; MAX_LANES]; 3], [None; MAX_LANES]);
            for (lane, &row) in rows.iter().enumerate() {
                probes[lane] =
                    self.scalar.resolver.probe(self.batch.positions, self.batch.first + row as usize);
                [staged[0][lane], staged[1][lane], staged[2][lane]] =
                    probes[lane].map_or([0.0; 3], |probe| probe.exact.into());
            }
            let position =
                V3::new(lanes.load_f64(&staged[0]), lanes.load_f64(&staged[1]), lanes.load_f64(&staged[2]));
            let (point, flat) = (Point::new(lanes, position), self.batch.positions.is_flat());
            let looked_up = self.scalar.resolver.look_up_wide(lanes, &point, rows.len(), flat, &mut frontier);
            let (certain, Lateral { v, offset, height, left, right }) =
                (lanes.bitmask(looked_up.certain), looked_up.lateral);
            let (mut s, mut across) = ([0.0; MAX_LANES], [[0.0; MAX_LANES]; 5]);
            lanes.store_f64(looked_up.s, &mut s);
            for (column, values) in across.iter_mut().zip([v, offset, height, left, right]) {
                lanes.store(values, column);
            }
            for (lane, row) in rows.iter().map(|&row| row as usize).enumerate() {
                let [v, offset, height, left, right] = [0, 1, 2, 3, 4].map(|part| across[part][lane]);
                let lateral = Lateral { v, offset, height, left, right };
                let found = (certain >> lane & 1 == 1).then(|| {
                    self.scalar.resolver.found(
                        looked_up.cells[lane] as usize,
                        looked_up.routes[lane],
                        s[lane],
                        lateral,
                    )
                });
                self.scalar.follow(row, probes[lane], self.batch.seconds_of(row), found);
            }
        }
    }
}
