//! The `terraform` block.

use super::expression::value;
use super::meta::literal_text;
use super::{Checked, Scope, add, encryption, only, or_untyped, setting, untyped};
use crate::program::syntax::hcl::{Block, Configuration, looks_like_template};
use crate::program::syntax::tree::Expr as Source;
use crate::program::typed::{Expr, Op, Settings, Statement, Ty};

/// Finds the crate for each provider whose source the configuration gives.
pub fn find_providers(scope: &mut Scope<'_>, configuration: &Configuration) {
    // The engines have different default hosts, so only the namespace and the name count.
    let tail = |source: &str| source.to_lowercase().rsplit('/').take(2).map(str::to_owned).collect::<Vec<_>>();
    for entry in configuration.required_providers() {
        let source =
            entry.value.literal_fields().ok().and_then(|fields| fields.get("source")).and_then(Source::as_text);
        let (Some(name), Some(source)) = (entry.name(), source) else { continue };
        let sdk = scope.sdks.plans().iter().position(|plan| {
            let own = plan.package.plugin.source.as_deref().filter(|_| plan.resource("module").is_none());
            own.is_some_and(|own| tail(own).starts_with(&tail(source)))
        });
        scope.providers.insert(name.to_owned(), sdk);
    }
}

/// Leaves the statements for the block in the scope.
pub fn settings(scope: &mut Scope<'_>, block: &Block) -> Checked<()> {
    let part = || Block { keyword: block.keyword.clone(), at: block.at, ..Block::default() };
    for field in block.attributes.iter() {
        let typed = |scope: &mut Scope<'_>| match field.name().unwrap_or_default() {
            "required_version" => literal_text(&field.value).map(|range| call(scope, "required_version", [range])),
            other => Err(field.key.at.fault(format!("`{other}` has no typed form"))),
        };
        or_untyped(scope, typed, |scope| {
            untyped::whole(scope, &Block { attributes: [field.clone()].into_iter().collect(), ..part() })
        })?;
    }
    for inner in &block.blocks {
        or_untyped(
            scope,
            |scope| nested(scope, inner),
            |scope| untyped::whole(scope, &Block { blocks: vec![inner.clone()], ..part() }),
        )?;
    }
    Ok(())
}

pub fn call(scope: &mut Scope<'_>, name: &'static str, arguments: impl Into<Vec<Expr>>) {
    scope.statements.push(Statement::Do(add(name, arguments, Ty::Null)));
}

fn nested(scope: &mut Scope<'_>, block: &Block) -> Checked<()> {
    match &*block.keyword {
        "required_providers" => {
            for entry in block.attributes.iter() {
                let arguments =
                    [Expr::text(entry.name().unwrap_or_default()), untyped::requirement(scope, &entry.value)?];
                call(scope, "required_provider", arguments);
            }
        }
        "backend" => {
            let body = untyped::body(scope, block, &[])?;
            let is_evaluated = |op: &Op| match op {
                Op::Text(text) => looks_like_template(text),
                other => matches!(other, Op::Variable(_) | Op::Template | Op::Reference(_)),
            };
            if body.count(is_evaluated) > 0 {
                return Err(block.at.fault("a backend has a typed form only if its settings are literals"));
            }
            call(scope, "backend", [Expr::text(block.label(0)), body]);
        }
        "provider_meta" => {
            let body = untyped::body(scope, block, &[])?;
            call(scope, "provider_meta", [Expr::text(block.label(0)), body]);
        }
        "cloud" => cloud(scope, block)?,
        "encryption" => encryption::encryption(scope, block)?,
        other => return Err(block.at.fault(format!("`{other}` has no typed form"))),
    }
    Ok(())
}

fn cloud(scope: &mut Scope<'_>, block: &Block) -> Checked<()> {
    only(block, &["hostname", "organization", "workspaces"])?;
    block.blocks.iter().try_for_each(|workspaces| only(workspaces, &["name", "project", "tags"]))?;
    let mut operands = Vec::new();
    for field in block.attributes.iter().chain(block.blocks.iter().flat_map(|it| it.attributes.iter())) {
        let names = ["hostname", "organization", "project", "tags"];
        let name = names.into_iter().find(|name| field.name() == Some(name)).unwrap_or("workspace");
        let value = if name == "tags" { value(scope, &field.value)? } else { literal_text(&field.value)? };
        operands.push(setting(name, &field.comments, [value]));
    }
    call(scope, "cloud", [super::settings(Settings::Cloud, operands)]);
    Ok(())
}
