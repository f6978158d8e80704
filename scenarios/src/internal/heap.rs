//! Weighs things on the heap. It works only in a program that makes `INSTRUMENTED_SYSTEM` its allocator.

use stats_alloc::INSTRUMENTED_SYSTEM;

fn in_use() -> Option<u64> {
    let stats = INSTRUMENTED_SYSTEM.stats();
    (stats.allocations > 0).then(|| stats.bytes_allocated.saturating_sub(stats.bytes_deallocated) as u64)
}

/// The bytes that dropping a value gives back.
pub fn freed_by<T>(value: T) -> Option<u64> {
    let before = in_use()?;
    drop(value);
    Some(before.saturating_sub(in_use()?))
}

/// A new value, and the bytes that it holds.
pub fn held_by<T>(make: impl FnOnce() -> T) -> (T, Option<u64>) {
    let (before, value) = (in_use(), make());
    (value, before.zip(in_use()).map(|(before, after)| after.saturating_sub(before)))
}
