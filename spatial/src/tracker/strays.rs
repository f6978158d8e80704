//! Cars that are new or have probably teleported. They wait until a vector of them can be looked up together.

use trackspace_core::lanes::{Kernel, Lanes, MAX_LANES, V3, prefetch};

use super::follow::Follower;
use super::wide::Batch;
use crate::index::Frontier;
use crate::resolve::quad::Point;
use crate::resolve::{Lateral, Probe};

/// Rows of one piece, with their positions.
pub struct Strays {
    cars: [Option<(usize, Probe)>; MAX_LANES],
    count: usize,
    frontier: Option<Frontier>,
}

impl Strays {
    pub fn new() -> Self {
        Self { cars: [None; MAX_LANES], count: 0, frontier: None }
    }

    pub fn add(&mut self, follower: &mut Follower<'_, '_>, batch: &Batch<'_>, row: usize, probe: Probe) {
        prefetch(follower.fixes.route, row);
        prefetch(follower.fixes.status, row);
        prefetch(follower.history.memory, row);
        self.cars[self.count] = Some((row, probe));
        self.count += 1;
        if self.count == MAX_LANES {
            self.settle(follower, batch);
        }
    }

    /// Moves on all that wait.
    pub fn settle(&mut self, follower: &mut Follower<'_, '_>, batch: &Batch<'_>) {
        if self.count > 0 {
            let (cars, frontier) = (&self.cars[..self.count], self.frontier.get_or_insert_default());
            follower.resolver.backend.run(Settle { follower, batch, cars, frontier });
            self.count = 0;
        }
    }
}

struct Settle<'a, 'b, 'c> {
    follower: &'c mut Follower<'a, 'b>,
    batch: &'c Batch<'c>,
    cars: &'c [Option<(usize, Probe)>],
    frontier: &'c mut Frontier,
}

impl Kernel for Settle<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        for cars in self.cars.chunks(L::COUNT) {
            let mut staged = [[0.0; MAX_LANES]; 3];
            for (lane, (_, probe)) in cars.iter().flatten().enumerate() {
                (staged[0][lane], staged[1][lane], staged[2][lane]) =
                    (probe.exact.x, probe.exact.y, probe.exact.z);
            }
            let position =
                V3::new(lanes.load_f64(&staged[0]), lanes.load_f64(&staged[1]), lanes.load_f64(&staged[2]));
            let (point, flat) = (Point::new(lanes, position), self.batch.positions.is_flat());
            let sighting = self.follower.resolver.sight(lanes, &point, cars.len(), flat, self.frontier);
            let (plain, Lateral { v, offset, height, left, right }) =
                (lanes.bitmask(sighting.plain), sighting.lateral);
            let (mut s, mut across) = ([0.0; MAX_LANES], [[0.0; MAX_LANES]; 5]);
            lanes.store_f64(sighting.s, &mut s);
            for (column, values) in across.iter_mut().zip([v, offset, height, left, right]) {
                lanes.store(values, column);
            }
            for (lane, &(row, probe)) in cars.iter().flatten().enumerate() {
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
                self.follower.follow(row, Some(probe), self.batch.seconds_of(row), found);
            }
        }
    }
}
