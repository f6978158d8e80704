//! How a batch is shared among threads.
#![cfg_attr(any(not(feature = "threads"), target_family = "wasm"), allow(dead_code))]

#[cfg(all(feature = "threads", not(target_family = "wasm")))]
mod helpers;
mod per_thread;
mod pieces;
#[cfg_attr(any(not(feature = "threads"), target_family = "wasm"), path = "no_pool.rs")]
mod pool;
mod scatter;
mod stopwatch;

pub use per_thread::PerThread;
pub use pieces::{Chosen, Division, Indices, Items};
pub use pool::Threads;
pub use scatter::Scatter;
pub use stopwatch::time_divisible_work;
