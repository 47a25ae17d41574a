//! The `cratewright` command.

/// A schema is millions of small strings. With the system's allocator, a third of a command's time goes to those.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cratewright::cli::main()
}
