//! Lists that have an item for every car.

/// Makes room for some items in all. It grows by a quarter at least, so that cars which come one by one take constant
/// time on average. A `Vec`'s own doubling would leave up to half of the memory unused.
#[inline]
pub fn make_room<T>(list: &mut Vec<T>, items: usize) {
    if items > list.capacity() {
        list.reserve_exact(items.max(list.capacity() + list.capacity() / 4) - list.len());
    }
}
