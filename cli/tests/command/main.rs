//! The command, run as users run it.

mod bench;
mod positions;
mod races;
mod shell;
mod tracks;
