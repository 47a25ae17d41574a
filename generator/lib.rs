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
//! | [`fix`] | The edits that mend a program after one |
//! | [`convert`] | Pulumi programs and Terraform configurations as Rust |
//!
//! The features `cli`, `convert`, `download` and `report` are on by default. Generating from files needs none of them.

#![warn(missing_docs)]
// Parts of the shared stages serve only an optional feature. A build with all of them still finds dead code.
#![cfg_attr(not(all(feature = "cli", feature = "convert")), allow(dead_code, unused_imports))]

pub mod cli;
#[cfg(feature = "convert")]
pub mod convert;
pub mod dependency;
#[cfg(feature = "report")]
pub mod diff;
#[cfg(feature = "report")]
pub mod fix;
pub mod generate;
pub mod read;
pub mod usage;
pub mod workflow;
pub mod write;

mod error;
mod render;

// `internal` reaches these. An item of theirs that is exported elsewhere turns the lint on again for itself.
#[allow(missing_docs)]
mod docs;
#[allow(missing_docs)]
mod model;
#[allow(missing_docs)]
mod plan;
#[allow(missing_docs)]
mod program;
#[allow(missing_docs)]
mod prose;
#[allow(missing_docs)]
#[cfg(feature = "cli")]
mod reference;

pub use self::error::{Error, ErrorKind, Result};
pub use self::model::{Engine, Package};

/// The inner stages, for this repository's own tests and xtask. Any release may change them.
#[doc(hidden)]
#[cfg(feature = "cli")]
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
