//! The `cratewright` command: one module for each subcommand. Without the feature `cli`, only [`Codegen`] is here.

#[cfg(feature = "cli")]
mod add;
mod codegen;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod convert;
#[cfg(feature = "cli")]
mod depend;
#[cfg(feature = "cli")]
mod diff;
#[cfg(feature = "cli")]
mod fix;
#[cfg(feature = "cli")]
mod generate;
mod print;
mod progress;
mod project;
#[cfg(feature = "cli")]
mod reference;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod schemas;
#[cfg(feature = "cli")]
mod search;
#[cfg(feature = "cli")]
mod update;
#[cfg(feature = "cli")]
mod workflows;

use std::process::ExitCode;

pub use self::codegen::Codegen;
#[cfg(feature = "cli")]
pub use self::command::main;
#[cfg(feature = "cli")]
pub use self::diff::Diff;
#[cfg(feature = "cli")]
pub use self::fix::Fix;
#[cfg(feature = "cli")]
pub use self::update::Update;
#[cfg(feature = "cli")]
pub use self::workflows::Workflows;
use crate::Result;
use crate::docs::counted;

/// The status for a command's result, after printing its error.
pub fn exit_code(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        print::error(&error);
        ExitCode::from(2)
    })
}
