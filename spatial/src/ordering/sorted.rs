//! An order of cars that is kept up from tick to tick.
//!
//! Cars that drove change places with a few neighbours, which an insertion sort finds in linear time. Cars
//! that jumped are sorted apart and merged in. If the whole field reorders, it is sorted afresh.

/// Swaps per car after which sorting afresh is quicker.
const SWAPS_PER_CAR: usize = 8;

/// The bits that [`rank_of_metres`] fills.
pub const METRE_BITS: u32 = 52;
/// Sums with this have the same exponent for two million kilometres either way, so their mantissas count in
/// steps of about a micrometre.
const BIAS: f64 = 1.5 * (1_u64 << 32) as f64;

/// A rank that grows with a distance. Distances less than a micrometre apart may tie.
#[inline(always)]
pub fn rank_of_metres(metres: f64) -> u64 {
    (metres.clamp(-2e9, 2e9) + BIAS).to_bits() & ((1 << METRE_BITS) - 1)
}

/// A change of rank beyond this, 256 m, is taken for a jump. That only saves time.
pub const JUMP: u64 = 256 << 20;

/// The inverse of [`rank_of_metres`]. It ignores the higher bits.
#[inline(always)]
pub fn metres_of_rank(rank: u64) -> f64 {
    let mask = (1 << METRE_BITS) - 1;
    f64::from_bits(BIAS.to_bits() & !mask | rank & mask) - BIAS
}

/// A car's place in an order: by group, then by rank, then by the car's key.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Entry {
    /// Lower comes first.
    pub rank: u64,
    /// Groups are kept apart.
    pub group: u32,
    /// The car's row.
    pub row: u32,
}

impl Entry {
    #[inline(always)]
    fn place(&self) -> u128 {
        u128::from(self.group) << 64 | u128::from(self.rank)
    }

    /// Whether this comes before another.
    #[inline(always)]
    pub fn precedes(&self, other: &Self, keys: &[u64]) -> bool {
        self.place() < other.place()
            || (self.place() == other.place() && keys[self.row as usize] < keys[other.row as usize])
    }
}

/// Cars in order.
#[derive(Clone, Debug, Default)]
pub struct Order {
    entries: Vec<Entry>,
    /// Those that are to be merged in.
    arrivals: Vec<Entry>,
}

impl Order {
    /// The cars, first to last.
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The range of entries of one group whose ranks lie in a range.
    pub fn range(&self, group: u32, ranks: std::ops::RangeInclusive<u64>) -> std::ops::Range<usize> {
        let [low, high] = [*ranks.start(), *ranks.end()].map(|rank| Entry { rank, group, row: 0 }.place());
        self.entries.partition_point(|entry| entry.place() < low)
            ..self.entries.partition_point(|entry| entry.place() <= high)
    }

    /// Makes room for this many cars, so that no update allocates.
    pub fn reserve(&mut self, cars: usize) {
        self.entries.reserve(cars.saturating_sub(self.entries.len()));
        self.arrivals.reserve(cars.saturating_sub(self.arrivals.len()));
    }

    /// Like `clone_from`, but it reuses this order's memory.
    pub fn copy_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        self.arrivals.clone_from(&source.arrivals);
    }

    /// Adds a car at the next update.
    pub fn insert(&mut self, entry: Entry) {
        self.arrivals.push(entry);
    }

    /// Takes cars out, in linear time.
    pub fn retain(&mut self, keep: impl FnMut(&Entry) -> bool) {
        self.entries.retain(keep);
    }

    /// Brings the order up to date. `rerank` gives each car's new rank, and whether it jumped there.
    /// `passed` hears of each car that did not jump and is now before one that it was after.
    /// The result is false if there were too many of those, so that `passed` heard of only some.
    #[inline]
    pub fn update(
        &mut self,
        keys: &[u64],
        rerank: impl Fn(&Entry) -> (u64, bool),
        mut passed: impl FnMut(usize, usize),
    ) -> bool {
        // Reading the ranks in a loop of their own lets the processor fetch many at once.
        let mut kept = 0;
        for index in 0..self.entries.len() {
            let mut entry = self.entries[index];
            let jumped;
            (entry.rank, jumped) = rerank(&entry);
            if jumped {
                self.arrivals.push(entry);
            } else {
                self.entries[kept] = entry;
                kept += 1;
            }
        }
        self.entries.truncate(kept);

        let entries = self.entries.as_mut_slice();
        let (mut swaps, budget) = (0, SWAPS_PER_CAR * kept + 256);
        for index in 1..kept {
            // Cars never change groups, so rising ranks are in order.
            if entries[index - 1].rank < entries[index].rank {
                continue;
            }
            let (entry, mut slot) = (entries[index], index);
            while slot > 0 && entry.precedes(&entries[slot - 1], keys) {
                passed(entry.row as usize, entries[slot - 1].row as usize);
                entries.swap(slot, slot - 1);
                (slot, swaps) = (slot - 1, swaps + 1);
            }
            if swaps > budget {
                sort(entries, keys);
                break;
            }
        }
        self.merge_arrivals(keys);
        swaps <= budget
    }

    fn merge_arrivals(&mut self, keys: &[u64]) {
        sort(&mut self.arrivals, keys);
        let mut unmoved = self.entries.len();
        self.entries.resize(unmoved + self.arrivals.len(), Entry::default());
        while let Some(arrival) = self.arrivals.pop() {
            let slot = self.entries[..unmoved].partition_point(|entry| entry.precedes(&arrival, keys));
            self.entries.copy_within(slot..unmoved, slot + self.arrivals.len() + 1);
            self.entries[slot + self.arrivals.len()] = arrival;
            unmoved = slot;
        }
    }
}

fn sort(entries: &mut [Entry], keys: &[u64]) {
    entries.sort_unstable_by(|a, b| {
        a.place().cmp(&b.place()).then_with(|| keys[a.row as usize].cmp(&keys[b.row as usize]))
    });
}
