//! Many races in one call.

pub mod races;
pub mod results;
pub mod simulations;
