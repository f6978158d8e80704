//! What bots are told to do, beside racing as well as they can.

mod change;
mod demands;
mod given;
mod mistakes;

pub use change::give_orders;
pub use demands::Demanding;
pub use given::{BotOrders, Orders, Stop};
