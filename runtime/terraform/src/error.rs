//! Why a stack cannot be written.

use std::fmt;

/// The result of rendering or writing a stack.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One or more problems, each on a line that names the block and the argument at fault.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }

    /// Puts the name of the enclosing block or argument in front.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self(format!("{place}: {self}"))
    }

    /// Fails with all of `errors`, if there are any.
    pub(crate) fn check(errors: &[Self]) -> Result<()> {
        if errors.is_empty() {
            return Ok(());
        }
        Err(Self(errors.iter().map(|error| error.0.as_str()).collect::<Vec<_>>().join("\n")))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

// `main` prints a returned error with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
