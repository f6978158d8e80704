//! Where things are.

pub mod cars;
pub mod contacts;
pub mod fixes;
pub mod frenet;
pub mod heightfield;
pub mod locator;
pub mod placer;
pub mod pose;
pub mod rays;
pub mod scanner;
pub mod tracker;
