//! Pulumi programs as Rust: a project's source files for `pulumi convert`, or statements for `pulumi import`.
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
use super::syntax::tree::{Expr, Field, ItemKind};
pub use super::syntax::tree::{PackageBlock, Parameter};
pub use super::syntax::{Diagnostic, SourceFiles};
use super::syntax::{Module, with_deep_stack, yaml};
use crate::plan::Plan;
use crate::{Engine, Result, generate};

/// The SDK crates that a program is translated for.
#[derive(Debug, Default)]
pub struct Crates<'a>(Vec<Plan<'a>>);

impl<'a> Crates<'a> {
    /// `named` are the packages of [`SourceFiles::packages`]. Those that they refer to are looked for in `with`.
    pub fn new(named: &[generate::Source<'a>], with: &[generate::Source<'a>]) -> Result<Self> {
        named.iter().map(|source| Plan::new(*source, with)).collect::<Result<_>>().map(Self)
    }

    /// Those for one engine.
    pub(crate) fn plans(&self, engine: Engine) -> Vec<&Plan<'a>> {
        self.0.iter().filter(|plan| plan.package.engine == engine).collect()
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
    let sdks = &Sdks::new(crates.plans(Engine::Pulumi));
    with_deep_stack(|| match check::project(sdks, mode, &spelled_out(&source.modules, sdks)) {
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

/// `modules`, with YAML's `properties: ${object}` as one input for each property that the resource has.
fn spelled_out(modules: &[Module], sdks: &Sdks<'_>) -> Vec<Module> {
    let mut modules = modules.to_vec();
    for item in modules.iter_mut().flat_map(|module| &mut module.program.items.0) {
        if let ItemKind::Resource(resource) = &mut item.kind
            && let Some(id) = sdks.find_resource(&resource.token)
            && let Some(object) = resource.inputs.take(yaml::ALL_INPUTS)
        {
            let names = sdks.plan(id.0)[sdks.resource(id).inputs].fields.iter().map(|field| field.wire());
            let input = |name| Field::new(name, object.clone().index(Expr::text(name, object.at)));
            resource.inputs = names.map(input).collect();
        }
    }
    modules
}
