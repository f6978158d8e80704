//! From users' gates or centrelines to a finished track.
//!
//! Each route is checked (`node`), closed or left open (`closure`), cleaned as a line (`tidy`), turned
//! into gates (`draft`), given consistent sides (`sides`) and unfolded (`fold`, `fan`). A `branch` is
//! tied to the roads that it leaves and joins, and `links` keeps `s` rising from each to the next.

mod advance;
pub mod assemble;
mod branch;
mod builder;
mod closure;
mod draft;
mod edit;
mod fan;
mod fold;
mod links;
mod node;
mod report;
mod road;
mod sides;
mod smooth;
mod span;
mod spline;
mod tidy;

pub use branch::{Branch, branch_near};
pub use builder::TrackBuilder;
pub use closure::{looks_closed, overrun};
