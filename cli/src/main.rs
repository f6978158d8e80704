//! The `trackspace` command.

fn main() -> std::process::ExitCode {
    trackspace_cli::run(std::env::args_os()).into()
}
