//! The `trackspace` command.

/// Counts the heap, so that `bench` can report memory.
#[global_allocator]
static ALLOCATOR: &stats_alloc::StatsAlloc<std::alloc::System> = &stats_alloc::INSTRUMENTED_SYSTEM;

fn main() -> std::process::ExitCode {
    trackspace_cli::run(std::env::args_os()).into()
}
