//! The data of a finished track, laid out for the kernels.

mod cell_finder;
mod cell_guess;
mod clearance;
mod directions;
mod gate_columns;
mod gate_planes;
mod gates;
mod index;
mod model;
mod outline;
mod packed;
mod plane_order;
mod route;
mod s_scale;

pub use cell_guess::CellGuess;
pub use clearance::Clearances;
pub use directions::Directions;
pub use gate_columns::GateColumns;
pub use gate_planes::{GatePlanes, RayEnds, rounding_at};
pub use gates::{GateTable, Section};
pub use index::{
    FAN_OUT, Frontier, INDEXED_HEIGHTS, Index, MOST_RUN_CELLS, Node, Query, RayQuery, Run, Target, reduce,
};
pub use model::{Model, Spot};
pub use outline::{
    Beyond, CORRIDOR_HEIGHT, Corridor, Corridors, Edge, EdgePart, Outline, level_tolerance, road_under,
};
pub use packed::{GateLanes, PackedGate, load_cells, pack, prefetch_cell};
pub use plane_order::SURE_HEIGHTS;
pub use route::{Junction, Route, RouteCells, junction};
pub use s_scale::{Parting, Scale};
