//! The command, run as users run it.

mod bench;
mod bots;
mod browser;
mod compare;
mod lines;
mod positions;
mod races;
mod recordings;
mod shell;
mod tracks;
