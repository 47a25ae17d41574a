//! `cargo xtask codegen [--check]`: generates the crates that `cratewright.toml` pins.

use std::process::ExitCode;

use cratewright::ErrorKind;
use cratewright::workflow::{Event, Project, Settings};

fn main() -> ExitCode {
    let outcome = match std::env::args().skip(1).collect::<Vec<_>>().join(" ").as_str() {
        "codegen" => codegen(false),
        "codegen --check" => codegen(true),
        _ => {
            eprintln!("usage: cargo xtask codegen [--check]");
            return ExitCode::from(2);
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        // A script can tell from the status that it is worth trying again.
        ExitCode::from(if error.kind == ErrorKind::Network { 75 } else { 2 })
    })
}

fn codegen(check: bool) -> cratewright::Result<ExitCode> {
    let mut settings = Settings::from_env();
    settings.observer = Box::new(|event| {
        if let Event::Warning(warning) = event {
            eprintln!("warning: {warning}");
        }
    });
    let project = Project::open("cratewright.toml".as_ref(), &settings)?;
    let output = project.pinned()?.render()?;
    if !check {
        println!("{} files changed.", output.write()?);
        return Ok(ExitCode::SUCCESS);
    }
    let differences = output.check()?;
    differences.iter().for_each(|difference| println!("{difference}"));
    Ok(if differences.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
