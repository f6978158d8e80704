//! The `trackspace` command as a library, so that other packages can offer it too.

mod bench;
mod commands;
mod compare;
mod document;
mod failure;
mod feed;
mod input;
mod logs;
mod options;
mod output;
mod rules;
mod terminal;
mod vehicle;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use commands::{convert, generate, info, line, place, plot, race, resolve, score, timing};
use failure::Failure;

/// Turns world positions into track coordinates: how far along, how far across, how high.
///
/// A file named - is standard input. Results go to standard output, and warnings to standard error.
/// The exit status is 0 when done, 1 for bad input or a failure, and 2 for wrong usage.
#[derive(Parser)]
#[command(name = "trackspace", bin_name = "trackspace", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Generate(generate::Generate),
    Info(info::Info),
    Resolve(resolve::Resolve),
    Place(place::Place),
    Convert(convert::Convert),
    Plot(plot::Draw),
    Timing(timing::Timing),
    Score(score::Precision),
    Line(line::Line),
    Race(Box<race::BotRace>),
    Bench(bench::Bench),
    Compare(compare::Compare),
}

/// Runs the command with these arguments, the first of which is the program's name, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let command = match Arguments::try_parse_from(&arguments) {
        Ok(arguments) => arguments.command,
        // The message quotes the arguments, which may be any file's name.
        Err(error)
            if error.use_stderr()
                && arguments.iter().any(|word| word.to_string_lossy().contains(char::is_control)) =>
        {
            let message = error.to_string();
            output::tell("error", message.lines().next().unwrap_or_default().trim_start_matches("error: "));
            return 2;
        }
        Err(error) => {
            // If the message cannot be shown, there is nowhere to say so.
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let outcome = match command {
        Command::Generate(command) => command.run(),
        Command::Info(command) => command.run(),
        Command::Resolve(command) => command.run(),
        Command::Place(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Plot(command) => command.run(),
        Command::Timing(command) => command.run(),
        Command::Score(command) => command.run(),
        Command::Line(command) => command.run(),
        Command::Race(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Compare(command) => match command.run() {
            Ok(status) => return status,
            Err(failure) => Err(failure),
        },
    };
    let (status, message) = match outcome {
        Ok(()) | Err(Failure::ClosedPipe) => return 0,
        Err(Failure::Input(message)) => (1, message),
        Err(Failure::Usage(message)) => (2, message),
    };
    output::tell("error", message);
    status
}
