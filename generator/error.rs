//! What can go wrong, each problem naming the file and the place in it.

use std::fmt;
use std::path::Path;

/// The result of any step that reads what a user supplied.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A problem. Returned, it ends a command with status 2; collected, it is a warning.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Error {
    /// The file or URL at fault.
    pub file: Option<String>,
    /// A line and column, or a path of keys.
    pub place: Option<String>,
    /// What is wrong and, where known, what to do about it. It is for people, and may change in any release.
    pub message: String,
    /// The kind of problem, for programs to match on.
    pub kind: ErrorKind,
}

/// The kinds of [`Error`], told apart by what puts them right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A schema, a program or an argument is wrong.
    Input,
    /// The manifest or the lock file is absent or wrong.
    Manifest,
    /// A file cannot be read or written.
    Io,
    /// A server cannot be reached, or keeps failing. It may work later.
    Network,
    /// A server has no such package, release or file.
    NotFound,
    /// A server refuses the credentials, or wants some.
    Denied,
    /// `git`, `pulumi`, `tofu` or `terraform` is not installed, or failed.
    Tool,
    /// A schema is not the one that the lock file has.
    Checksum,
    /// Writing would lose the user's work: the manifest was edited meanwhile, or their file is in the way.
    Conflict,
}

impl ErrorKind {
    /// A problem of this kind that belongs to no file yet.
    pub(crate) fn error(self, message: impl fmt::Display) -> Error {
        Error { file: None, place: None, message: message.to_string(), kind: self }
    }
}

impl Error {
    /// A problem with the input that belongs to no file yet.
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        ErrorKind::Input.error(message)
    }

    /// A failure to read or write `path`; `action` completes "cannot ...".
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        ErrorKind::Io.error(format!("cannot {action}: {cause}")).in_file(path.display())
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the place, unless one is named already.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in [&self.file, &self.place].into_iter().flatten() {
            write!(f, "{part}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
