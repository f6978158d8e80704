//! Faults that racing games, simulators and Frenet libraries are known for, each with its known answer.

mod accuracy;
mod dirty_data;
mod start_line;
mod stretch;
