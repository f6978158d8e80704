//! Cars that are new or have probably teleported. They wait until a vector of them can be looked up together.

use trackspace_core::internal::{Kernel, Lanes, MAX_LANES, V3, prefetch};

use super::follow::Follower;
use super::wide::Batch;
use crate::resolve::Lateral;
use crate::resolve::index::Frontier;
use crate::resolve::quad::Point;

/// Rows of one piece, whose positions are finite.
#[derive(Default)]
pub struct Strays {
    rows: [u32; MAX_LANES],
    count: usize,
}

impl Strays {
    pub fn add(&mut self, follower: &mut Follower<'_, '_>, batch: &Batch<'_>, row: usize) {
        prefetch(follower.fixes.route, row);
        prefetch(follower.fixes.status, row);
        prefetch(follower.history.memory, row);
        self.rows[self.count] = row as u32;
        self.count += 1;
        if self.count == MAX_LANES {
            self.settle(follower, batch);
        }
    }

    /// Moves on all that wait.
    #[inline]
    pub fn settle(&mut self, follower: &mut Follower<'_, '_>, batch: &Batch<'_>) {
        if self.count > 0 {
            let rows = &self.rows[..std::mem::take(&mut self.count)];
            follower.resolver.backend.run(Settle { follower, batch, rows });
        }
    }
}

struct Settle<'a, 'b, 'c> {
    follower: &'c mut Follower<'a, 'b>,
    batch: &'c Batch<'c>,
    rows: &'c [u32],
}

impl Kernel for Settle<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let mut frontier = Frontier::default();
        for rows in self.rows.chunks(L::COUNT) {
            let (mut staged, mut probes) = ([[0.0; MAX_LANES]; 3], [None; MAX_LANES]);
            for (lane, &row) in rows.iter().enumerate() {
                probes[lane] =
                    self.follower.resolver.probe(self.batch.positions, self.batch.first + row as usize);
                [staged[0][lane], staged[1][lane], staged[2][lane]] =
                    probes[lane].map_or([0.0; 3], |probe| probe.exact.into());
            }
            let position =
                V3::new(lanes.load_f64(&staged[0]), lanes.load_f64(&staged[1]), lanes.load_f64(&staged[2]));
            let (point, flat) = (Point::new(lanes, position), self.batch.positions.is_flat());
            let sighting = self.follower.resolver.sight(lanes, &point, rows.len(), flat, &mut frontier);
            let (plain, Lateral { v, offset, height, left, right }) =
                (lanes.bitmask(sighting.plain), sighting.lateral);
            let (mut s, mut across) = ([0.0; MAX_LANES], [[0.0; MAX_LANES]; 5]);
            lanes.store_f64(sighting.s, &mut s);
            for (column, values) in across.iter_mut().zip([v, offset, height, left, right]) {
                lanes.store(values, column);
            }
            for (lane, row) in rows.iter().map(|&row| row as usize).enumerate() {
                let [v, offset, height, left, right] = [0, 1, 2, 3, 4].map(|part| across[part][lane]);
                let lateral = Lateral { v, offset, height, left, right };
                let found = (plain >> lane & 1 == 1).then(|| {
                    self.follower.resolver.found(
                        sighting.cells[lane] as usize,
                        sighting.routes[lane],
                        s[lane],
                        lateral,
                    )
                });
                self.follower.follow(row, probes[lane], self.batch.seconds_of(row), found);
            }
        }
    }
}
