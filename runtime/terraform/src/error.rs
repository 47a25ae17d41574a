//! Why a stack cannot be written.

use std::fmt;
use std::sync::Arc;

/// The result of rendering or writing a stack.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One or more problems, each on a line that names the block and the argument at fault.
///
/// `?` converts it to an `anyhow::Error` or a `Box<dyn Error>`. Its `source` is the `io::Error` of a failed write.
#[derive(Clone)]
pub struct Error {
    message: String,
    source: Option<Arc<std::io::Error>>,
}

impl Error {
    /// An error with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), source: None }
    }

    /// Puts the name of the enclosing block or argument in front.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {self}"), ..self }
    }

    /// Fails with all of `errors`, if there are any.
    pub(crate) fn check(errors: &[Self]) -> Result<()> {
        if errors.is_empty() {
            return Ok(());
        }
        Err(Self::new(errors.iter().map(|error| error.message.as_str()).collect::<Vec<_>>().join("\n")))
    }
}

impl From<std::io::Error> for Error {
    fn from(source: std::io::Error) -> Self {
        Self { message: source.to_string(), source: Some(Arc::new(source)) }
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.message == other.message
    }
}

impl Eq for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

// `main` prints a returned error with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}
