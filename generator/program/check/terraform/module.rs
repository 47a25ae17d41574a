//! Calls of modules: through the module's crate if there is one, and else by the names of its variables.

use super::expression::value;
use super::meta::{self, literal_text, text};
use super::{Checked, Scope, add, arguments, or_untyped, required, setting, settings};
use crate::program::syntax::hcl::Block;
use crate::program::syntax::tree::{Comments, ExprKind};
use crate::program::typed::{Expr, Request, Settings, Ty};

const META: &[&str] = &["count", "depends_on", "for_each", "providers", "source", "version"];

pub fn call(scope: &mut Scope<'_>, block: &Block) -> Checked<Expr> {
    if let Some(inner) = block.blocks.first() {
        return Err(inner.at.fault(format!("`{}` has no typed form in a module call", inner.keyword)));
    }
    let (label, source) = (Expr::text(block.label(0)), literal_text(required(block, "source")?)?);
    let inputs = || block.attributes.iter().filter(|field| !META.contains(&field.name().unwrap_or_default()));
    let untyped = |scope: &mut Scope<'_>| {
        let mut operands = vec![source.clone()];
        operands.extend(options(scope, block)?);
        for field in inputs() {
            let arguments = [Expr::text(field.name().unwrap_or_default()), value(scope, &field.value)?];
            operands.push(setting("input", &field.comments, arguments));
        }
        Ok(add("module", [label.clone(), settings(Settings::Module, operands)], Ty::Module))
    };
    let binding = scope.sdks.plans().iter().enumerate().find_map(|(sdk, plan)| {
        let is_called = plan.package.plugin.source.as_deref() == source.as_text();
        Some((sdk, plan.resources.iter().take(1).position(|item| is_called && item.token == "module")?))
    });
    let Some(id) = binding else { return meta::repeated(scope, block, untyped) };
    let typed = |scope: &mut Scope<'_>| {
        // A setter leaves null out, and a variable that is left out has its default.
        let (mut options, mut apart) = (options(scope, block)?, META.to_vec());
        for name in inputs().filter(|field| field.value.kind == ExprKind::Null).filter_map(|field| field.name()) {
            options.push(setting("input", &Comments::default(), [Expr::text(name), super::types::null()]));
            apart.push(name);
        }
        let (arguments, misfits) =
            arguments::body_that_fits(scope, (id.0, scope.sdks.resource(id).inputs), block, &apart)?;
        options.extend(super::untyped::settings(scope, &misfits, "input")?);
        let operands = [label.clone(), arguments, settings(Settings::BoundModule, options)];
        Ok(Expr::new(Request::Create(id), operands, Ty::Resource(id)))
    };
    meta::repeated(scope, block, |scope| or_untyped(scope, typed, untyped))
}

fn options(scope: &mut Scope<'_>, block: &Block) -> Checked<Vec<Expr>> {
    let mut options = Vec::new();
    if let Some(version) = block.attributes.field("version") {
        options.push(setting("version", &version.comments, [literal_text(&version.value)?]));
    }
    if let Some(providers) = block.attributes.get("providers") {
        for field in providers.literal_fields()?.iter() {
            let arguments = [Expr::text(text(&field.key)?), meta::provider(scope, &field.value)?];
            options.push(setting("provider", &field.comments, arguments));
        }
    }
    options.extend(meta::depends_on(scope, block)?);
    Ok(options)
}
