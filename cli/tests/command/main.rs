//! The command, run as users run it.

mod bench;
mod positions;
mod shell;
mod tracks;
