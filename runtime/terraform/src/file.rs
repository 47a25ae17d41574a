//! Writing a stack to its file.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;
use std::process::{self, ExitCode};

use crate::error::{Error, Result};
use crate::render::document::NOTICE;
use crate::stack::Stack;

/// Runs `program` on a new stack and writes the stack to `path`. On an error it prints why, and writes nothing.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     terraform::run("main.tf.json", |stack| {
///         stack.output("greeting", "hello");
///         Ok(())
///     })
/// }
/// ```
pub fn run(path: impl AsRef<Path>, program: impl FnOnce(&Stack) -> Result<(), Box<dyn std::error::Error>>) -> ExitCode {
    let stack = Stack::new();
    match program(&stack).and_then(|()| Ok(stack.write(path)?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

impl Stack {
    /// Writes the stack to `path`, which ends in `.tf.json`, making its folder if need be.
    ///
    /// The file is replaced whole or not at all. One that a stack did not write is never replaced.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let json = self.to_json()?;
        save(path, &json).map_err(|cause| Error::new(cause).at(format_args!("cannot write {}", path.display())))
    }
}

fn save(path: &Path, json: &str) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // The engine would pass over any other file, and plan to destroy what it holds.
    if name.starts_with('.') || !(name.ends_with(".tf.json") || name.ends_with(".tofu.json")) {
        return Err(io::Error::other("the engine reads only names like `main.tf.json`"));
    }
    match fs::read(path) {
        Ok(old) if old == json.as_bytes() => Ok(()),
        Ok(old) if old.is_empty() || String::from_utf8_lossy(&old).contains(NOTICE) => {
            replace(&fs::canonicalize(path)?, json, Some(fs::metadata(path)?.permissions()))
        }
        Ok(_) => Err(io::Error::other("it was not written by a stack; choose another name, or remove it")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            replace(path, json, None)
        }
        Err(error) => Err(error),
    }
}

fn replace(path: &Path, json: &str, permissions: Option<fs::Permissions>) -> io::Result<()> {
    // Random, since a container that was killed here leaves a draft, and has the same process id next time.
    let draft = path.with_extension(format!("{:x}.tmp", RandomState::new().hash_one(process::id())));
    let mut file = File::create_new(&draft)?;
    let written = permissions
        .map_or(Ok(()), |permissions| file.set_permissions(permissions))
        .and_then(|()| file.write_all(json.as_bytes()))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
