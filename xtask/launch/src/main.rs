//! What `cargo xtask` starts. It has no dependencies, and builds only what the task needs: `codegen` is the first command
//! in a clone, and takes half as long to build as the other chores.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let program = if arguments == ["codegen"] || arguments == ["codegen", "--check"] {
        "--package xtask-launch --bin xtask-codegen --features cratewright --profile codegen"
    } else {
        "--package xtask"
    };
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["run", "--quiet"]).args(program.split(' ')).arg("--").args(arguments);
    // These describe this package. Build scripts watch them, so passing them on would cause rebuilds.
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    let status = cargo.status().expect("the Cargo that started this program can be started again");
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}
