//! The command, run as users run it.

mod bench;
mod bots;
mod browser;
mod compare;
mod compare_any;
mod lines;
mod positions;
mod races;
mod recordings;
mod shell;
mod tracks;
