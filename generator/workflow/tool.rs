//! Running the user's own `git`, `pulumi`, `tofu` or `terraform`.

use std::io;
use std::process::{Command, Stdio};

use crate::{ErrorKind, Result};

/// What the command printed, or an error that quotes its complaint.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => ErrorKind::Tool.error(format!("`{program}` is not installed, or not on PATH")),
        _ => ErrorKind::Tool.error(format!("cannot run `{program}`: {cause}")),
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let arguments: Vec<_> = command.get_args().map(|argument| argument.to_string_lossy()).collect();
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(ErrorKind::Tool.error(format!("`{program} {}` failed: {}", arguments.join(" "), complaint.trim())))
}
