//! A car's entry in an order, and ranks that are distances.

use std::cmp::Ordering;

/// The bits that [`rank_of_metres`] fills.
pub const METRE_BITS: u32 = 52;
pub const METRE_MASK: u64 = (1 << METRE_BITS) - 1;
/// Sums with this have the same exponent for two million kilometres either way, so their mantissas count in
/// steps of about a micrometre.
const BIAS: f64 = 1.5 * (1_u64 << 32) as f64;
pub const RANKS_PER_METRE: u64 = 1 << 20;

/// A rank that grows with a distance. Distances less than a micrometre apart may tie.
#[inline(always)]
pub fn rank_of_metres(metres: f64) -> u64 {
    (metres.clamp(-2e9, 2e9) + BIAS).to_bits() & METRE_MASK
}

/// The inverse of [`rank_of_metres`]. It ignores the higher bits.
#[inline(always)]
pub fn metres_of_rank(rank: u64) -> f64 {
    f64::from_bits(BIAS.to_bits() & !METRE_MASK | rank & METRE_MASK) - BIAS
}

/// A car in an order: by group, then by rank, then by the car's key.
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
    pub(super) fn group_and_rank(&self) -> u128 {
        u128::from(self.group) << 64 | u128::from(self.rank)
    }

    /// What breaks a tie between rows. Those that have no key come after the cars, in their own order.
    #[inline(always)]
    pub fn tie_break(row: u32, keys: &[u64]) -> (u64, u32) {
        (keys.get(row as usize).copied().unwrap_or(u64::MAX), row)
    }

    #[inline(always)]
    pub(super) fn compare(&self, other: &Self, keys: &[u64]) -> Ordering {
        let by_key = || Self::tie_break(self.row, keys).cmp(&Self::tie_break(other.row, keys));
        self.group_and_rank().cmp(&other.group_and_rank()).then_with(by_key)
    }

    #[inline(always)]
    pub(super) fn precedes(&self, other: &Self, keys: &[u64]) -> bool {
        self.compare(other, keys).is_lt()
    }
}
