//! The command, run as users run it.

mod bench;
mod lines;
mod positions;
mod races;
mod shell;
mod tracks;
