//! `cargo xtask minimum-rust`: what users compile is accepted by the `rust-version` of the workspace.

use std::process::{Command, ExitCode};

use anyhow::Result;
use testkit::tools::Group;

use crate::{process, tools};

/// That toolchain, from conda-forge, so that the check needs no rustup.
const RUST: Group = Group { name: "rust", packages: &[("rust", env!("CARGO_PKG_RUST_VERSION"))] };

pub fn run() -> Result<ExitCode> {
    tools::install(&RUST, |_, out| tools::create_environment(&RUST, out))?;
    let bin = RUST.dir().join("bin");
    // The members are the generator, the host, the runtimes, generated crates and programs that use them.
    process::run(
        Command::new(bin.join("cargo"))
            .args(["check", "--workspace", "--all-features", "--locked", "--target-dir", "target/minimum-rust"])
            .env("RUSTC", bin.join("rustc"))
            .current_dir(testkit::root()),
    )?;
    println!("The workspace compiles with Rust {}.", RUST.version("rust"));
    Ok(ExitCode::SUCCESS)
}
