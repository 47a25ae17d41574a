//! Problems with the input, each naming the file and the place in it.

use std::fmt;
use std::path::Path;

/// The result of any step that reads what a user supplied.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A problem with the input. Returned, it ends a command with status 2; collected, it is a warning.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error {
    /// The file or URL at fault.
    pub file: Option<String>,
    /// A line and column, or a path of keys.
    pub place: Option<String>,
    /// What is wrong and, where known, what to do about it.
    pub message: String,
}

impl Error {
    /// A problem that belongs to no file yet.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { file: None, place: None, message: message.to_string() }
    }

    /// A failure to read or write `path`; `action` completes "cannot ...".
    pub fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("cannot {action}: {cause}")).in_file(path.display())
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the place, unless one is named already.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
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
