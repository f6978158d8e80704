//! Many races in one batch.
//!
//! A race of twelve cars is too small to fill the lanes or to repay a tick's fixed costs. So small races that share a track
//! are merged, each as one group, into one ordinary tracker, race or simulation: a **shard**. A tick of the batch is the
//! ordinary tick of each shard, whose results are then copied into columns over all cars while they are still in the cache.
//!
//! To be changed or paused, a race is first copied out into an object of its own. Everything that works on a single
//! race therefore works on one in a batch, at a cost that the other races do not affect. It is merged back before its next tick.

mod cars;
mod layout;
mod methods;
mod runs;
mod shard;
mod shards;
mod tracker_batch;

pub use cars::{BatchCars, ShardAccess};
pub use layout::ShardRows;
pub use runs::Runs;
pub use shard::Shard;
pub use shards::Shards;
pub use tracker_batch::TrackerBatch;
