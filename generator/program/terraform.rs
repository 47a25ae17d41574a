//! Terraform configurations as Rust.

use super::check::{self, Mode};
use super::lower::{Needs, files};
use super::sdks::Sdks;
use super::syntax::hcl::{self, Configuration};
use super::syntax::tree::Fault;
use super::syntax::with_deep_stack;
use crate::plan::{Plan, Ty};

/// A program that writes the same configuration.
#[derive(Debug, Clone)]
pub struct Translation {
    /// The text of `src/main.rs`.
    pub main: String,
    /// Each place that has no typed form, and why, in the source's order.
    pub raw: Vec<Fault>,
    /// The crate also depends on the runtime, under the name `terraform`. It needs `serde` with `derive`, if at all.
    pub needs: Needs,
}

/// `plans` are those of providers, and of the modules whose calls are to be typed.
///
/// What they do not describe is kept untyped. It fails only for what the engine would refuse too, such as a cycle.
pub fn translate(configuration: &Configuration, plans: &[&Plan<'_>]) -> Result<Translation, Vec<Fault>> {
    let sdks = &Sdks::new(plans.iter().copied());
    with_deep_stack(|| {
        let body = check::terraform::configuration(sdks, Mode::Strict, configuration)?;
        let (main, needs) = files::stack(sdks, &configuration.notices, &body);
        Ok(Translation { main, raw: body.warnings, needs })
    })
}

/// The answer that `plans` give to a [`Nesting`](hcl::Nesting).
pub fn nesting(plans: &[&Plan<'_>], keyword: &str, ty: &str, path: &[&str]) -> Option<usize> {
    let token = hcl::token(keyword, ty);
    let (plan, resource) = plans.iter().find_map(|plan| Some((plan, plan.resource(&token)?)))?;
    let (mut object, mut labels) = (resource.inputs, None);
    for name in path {
        let field = plan[object].field(name)?;
        if !field.property.syntax.is_block() {
            return None;
        }
        labels = Some(usize::from(matches!(field.ty, Ty::Map(_))));
        field.ty.each_leaf(&mut |leaf| {
            if let Ty::Object(inner) = leaf {
                object = *inner;
            }
        });
    }
    labels
}
