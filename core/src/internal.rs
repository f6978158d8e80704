//! What the other trackspace crates use of this one. It is no part of the public API, and may change in any
//! release. The traits give the public types methods that their users do not see.

// The tables behind a track, in the internal axes.
pub use crate::description::AxesConversion;
pub use crate::tables::{
    Clearances, Directions, GateLanes, GateTable, Model, PackedGate, Parting, RouteCells, SURE_HEIGHTS,
    Section, Spot, load_cells, prefetch_cell,
};
pub use crate::track::TrackModel;

// For walls, scans and rays.
pub use crate::tables::{
    Beyond, CORRIDOR_HEIGHT, Corridor, Corridors, Edge, EdgePart, GateColumns, GatePlanes, Outline, RayEnds,
    level_tolerance, road_under, rounding_at,
};

// The R-tree.
pub use crate::tables::{
    FAN_OUT, Frontier, INDEXED_HEIGHTS, Index, MOST_RUN_CELLS, Node, Query, RayQuery, Run, Target, reduce,
};

// For readers and writers of tracks.
pub use crate::build::assemble::{Blueprint, RoutePlan};
pub use crate::build::{branch_near, looks_closed, overrun};
pub use crate::description::{WARNING_KINDS, warning};
pub use crate::tables::junction;

// For kernels.
pub use crate::simd::{
    AlignedLine, Backend, Column, ColumnSet, Float, Kernel, Lanes, Line, MAX_LANES, PerRow, Ring, Scalar,
    SharedColumn, Split, V3, atan2, prefetch, prefetch_rows, set_bits, sin_cos,
};

// Small tools.
pub use crate::support::digest::Digest;
pub use crate::support::envelope::{Envelope, EnvelopeError, decode, encode};
pub use crate::support::lists::make_room;
pub use crate::support::math::*;
pub use crate::support::names::choose_name;
pub use crate::support::polyline::*;
pub use crate::support::random::{Random, mix};
pub use crate::support::stop::{stop_if_asked, stoppable};
