//! Tests of the library through its public interface. They share one binary, which links faster.
#![allow(clippy::disallowed_methods, reason = "expected values need not be bit-identical")]

mod batches;
mod bots;
mod branches;
mod cars;
mod cases;
mod collisions;
mod determinism;
mod editing;
mod files;
mod frenet;
mod generators;
mod inverse;
mod junctions;
mod lines;
mod lookup;
mod oracle;
mod properties;
mod public_data;
mod races;
mod recordings;
mod repair;
mod shapes;
mod walls;
