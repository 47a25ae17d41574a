//! PCL programs as Rust: a project's source files for `pulumi convert`, or statements for `pulumi import`.
//!
//! ```
//! use cratewright::convert::{self, Source};
//!
//! let files = [("main.pp".to_owned(), "output answer { value = 6 * 7 }".to_owned())].into();
//! let converted = convert::project(&Source::files(&files).unwrap(), &[], true);
//! assert!(converted.files["src/main.rs"].contains("ctx.export(\"answer\", 6 * 7);"));
//! ```

use std::collections::BTreeMap;

use super::check::{self, Mode};
pub use super::lower::Needs;
use super::lower::files;
use super::sdks::Sdks;
pub use super::syntax::tree::{PackageBlock, Parameter};
use super::syntax::with_deep_stack;
pub use super::syntax::{Diagnostic, Source};
use crate::plan::Plan;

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

/// `src/main.rs`, and a module for each component. `plans` are those of [`Source::packages`].
///
/// Unless it is `strict`, undeclared names and missing inputs become configuration values, with a warning.
pub fn project<'p>(source: &Source, plans: &[&'p Plan<'p>], strict: bool) -> Converted {
    translate(source, plans, if strict { Mode::Strict } else { Mode::Lenient })
}

/// One file, `main.rs`, of statements to paste into the closure that a program gives to `pulumi::run`.
pub fn snippet<'p>(source: &Source, plans: &[&'p Plan<'p>]) -> Converted {
    translate(source, plans, Mode::Fragment)
}

fn translate<'p>(source: &Source, plans: &[&'p Plan<'p>], mode: Mode) -> Converted {
    let sdks = &Sdks::new(plans.iter().copied());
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
