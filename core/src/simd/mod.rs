//! The thin layer that lets a kernel be written once and run at every SIMD level.
//!
//! It offers only operations that IEEE 754 defines exactly, so every level gives the same bits.
//! Kernel code must be `#[inline(always)]` and keep lane arithmetic out of closures: a function that is
//! not inlined into the dispatcher is compiled without the level's instructions.

mod angle;
mod columns;
mod dispatch;
mod lanes;
mod native;
mod prefetch;
mod scalar;
mod shared_column;
mod transpose;
mod vector;

pub use angle::{atan2, sin_cos};
pub use columns::{Column, ColumnSet, PerRow, Split, prefetch_rows};
pub use dispatch::{Backend, Kernel, Simd};
pub use lanes::{AlignedLine, Float, Lanes, Line, MAX_LANES, Operand, set_bits};
pub use prefetch::prefetch;
pub use scalar::Scalar;
pub use shared_column::SharedColumn;
pub use vector::{Ring, V3};
