//! How a batch is shared among threads.

mod helpers;
mod per_thread;
mod pieces;
mod pool;
mod scatter;
mod stopwatch;

pub use per_thread::PerThread;
pub use pieces::{Chosen, Division, Indices, Items};
pub use pool::Threads;
pub use scatter::Scatter;
pub use stopwatch::time_divisible_work;
