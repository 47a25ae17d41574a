//! The `cratewright` command.

fn main() -> std::process::ExitCode {
    cratewright::cli::main()
}
