//! Running the user's own `git`, `pulumi`, `tofu` or `terraform`.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Error, ErrorKind, Result};

/// A command that works in a scratch folder, and asks the user nothing.
pub fn in_scratch(program: &str, dir: &Path) -> Command {
    let mut command = Command::new(program);
    // These belong to the user's own module and repository, which must not be touched. A git hook has the latter set.
    let engine = ["TF_DATA_DIR", "TF_WORKSPACE", "TF_CLI_ARGS", "TF_CLI_ARGS_init", "TF_CLI_ARGS_get"];
    let git = ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];
    for variable in engine.into_iter().chain(git) {
        command.env_remove(variable);
    }
    // GitHub asks for a password for a repository that does not exist.
    command.current_dir(dir).envs([
        ("CHECKPOINT_DISABLE", "1"),
        ("GIT_TERMINAL_PROMPT", "0"),
        ("GCM_INTERACTIVE", "never"),
    ]);
    command
}

/// What the command printed, or an error that quotes its complaint.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let (printed, failure) = attempt(command)?;
    failure.map_or(Ok(printed), Err)
}

/// What the command printed even if it failed, and in that case an error that quotes its complaint.
pub fn attempt(command: &mut Command) -> Result<(Vec<u8>, Option<Error>)> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => ErrorKind::Tool.error(format!("`{program}` is not installed, or not on PATH")),
        _ => ErrorKind::Tool.error(format!("cannot run `{program}`: {cause}")),
    })?;
    if output.status.success() {
        return Ok((output.stdout, None));
    }
    let arguments: Vec<_> = command.get_args().map(|argument| argument.to_string_lossy()).collect();
    let complaint = String::from_utf8_lossy(&output.stderr);
    let failure = ErrorKind::Tool.error(format!("`{program} {}` failed: {}", arguments.join(" "), complaint.trim()));
    Ok((output.stdout, Some(failure)))
}
