//! PCL programs as Rust: a project's source files for `pulumi convert`, or statements for `pulumi import`.
//!
//! ```
//! use cratewright::convert::{self, Crates, SourceFiles};
//!
//! let files = [("main.pp".to_owned(), "output answer { value = 6 * 7 }".to_owned())].into();
//! let converted = convert::project(&SourceFiles::files(&files).unwrap(), &Crates::default(), true);
//! assert!(converted.files["src/main.rs"].contains("ctx.export(\"answer\", 6 * 7);"));
//! ```

use std::collections::BTreeMap;

use super::check::{self, Mode};
pub use super::lower::Needs;
use super::lower::files;
use super::sdks::Sdks;
pub use super::syntax::tree::{PackageBlock, Parameter};
use super::syntax::with_deep_stack;
pub use super::syntax::{Diagnostic, SourceFiles};
use crate::plan::Plan;
use crate::{Result, generate};

/// The SDK crates that a program is translated for.
#[derive(Debug, Default)]
pub struct Crates<'a>(Vec<Plan<'a>>);

impl<'a> Crates<'a> {
    /// `named` are the packages of [`SourceFiles::packages`]. Those that they refer to are looked for in `with`.
    pub fn new(named: &[generate::Source<'a>], with: &[generate::Source<'a>]) -> Result<Self> {
        named.iter().map(|source| Plan::new(*source, with)).collect::<Result<_>>().map(Self)
    }
}

/// A translated program, or why there is none.
#[derive(Debug, Clone, Default)]
pub struct Converted {
    /// By path within the crate. There are none if a diagnostic is an error.
    pub files: BTreeMap<String, String>,
    /// The crate also depends on the runtime, under the name `pulumi`.
    pub needs: Needs,
    /// Errors, or else warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// `src/main.rs`, and a module for each component.
///
/// Unless it is `strict`, undeclared names and missing inputs become configuration values, with a warning.
pub fn project(source: &SourceFiles, crates: &Crates<'_>, strict: bool) -> Converted {
    translate(source, crates, if strict { Mode::Strict } else { Mode::Lenient })
}

/// One file, `main.rs`, of statements to paste into the closure that a program gives to `pulumi::run`.
pub fn snippet(source: &SourceFiles, crates: &Crates<'_>) -> Converted {
    translate(source, crates, Mode::Fragment)
}

fn translate(source: &SourceFiles, crates: &Crates<'_>, mode: Mode) -> Converted {
    let sdks = &Sdks::new(&crates.0);
    with_deep_stack(|| match check::project(sdks, mode, &source.modules) {
        Ok((bodies, components)) => {
            let (files, needs) = match &bodies[..] {
                [only] if mode == Mode::Fragment => files::fragment(sdks, only),
                _ => files::project(sdks, &bodies, &components),
            };
            let warnings = bodies.into_iter().flat_map(|body| body.warnings);
            let diagnostics = warnings.map(|fault| Diagnostic { is_error: false, ..source.error(fault) }).collect();
            Converted { files, needs, diagnostics }
        }
        Err(faults) => Converted {
            diagnostics: faults.into_iter().map(|fault| source.error(fault)).collect(),
            ..Converted::default()
        },
    })
}
