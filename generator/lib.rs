//! Cratewright turns an infrastructure provider's schema into a typed, documented Rust crate.
//!
//! | Module | For |
//! | --- | --- |
//! | [`workflow`] | An xtask that generates what a manifest pins |
//! | [`cli`] | The subcommands of `cratewright`, to put into a command line of your own |
//! | [`read`], [`generate`], [`mod@write`] | The stages, for a tool that has no manifest |
//! | [`dependency`] | Telling a user how to depend on a generated crate |
//! | [`usage`] | What a program names, so that a crate or a report has only that |
//! | [`diff`] | The report on an upgrade |
//! | [`convert`] | Pulumi programs as Rust |

pub mod cli;
pub mod dependency;
pub mod diff;
pub mod docs;
pub mod error;
pub mod generate;
pub mod model;
pub mod plan;
pub mod program;
pub mod prose;
pub mod read;
pub mod reference;
pub mod render;
pub mod usage;
pub mod workflow;
pub mod write;

pub use self::error::{Error, ErrorKind, Result};
pub use self::model::{Engine, Package};
pub use self::program::convert;

/// The inner stages, for this repository's own tests and xtask. Any release may change them.
#[doc(hidden)]
pub mod internal {
    pub mod model {
        pub use crate::model::*;
    }
    pub mod plan {
        pub use crate::plan::*;
    }
    pub mod program {
        pub use crate::program::*;
    }
    pub mod prose {
        pub use crate::prose::*;
    }
    pub mod reference {
        pub use crate::reference::*;
    }
}
