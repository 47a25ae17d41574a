//! The public API of the planned crate.

mod spelling;

pub use self::spelling::{Readable, Spelling};
