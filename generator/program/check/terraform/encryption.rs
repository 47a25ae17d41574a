//! OpenTofu's `encryption` block.

use super::meta::{flag, text};
use super::settings::call;
use super::{Binding, Checked, Scope, add, only, required, setting, settings, untyped};
use crate::program::syntax::hcl::Block;
use crate::program::syntax::tree::Comments;
use crate::program::typed::{Expr, Settings, Statement, Ty};

/// Leaves the statements for the block in the scope.
pub fn encryption(scope: &mut Scope<'_>, block: &Block) -> Checked<()> {
    only(block, &["key_provider", "method", "state", "plan", "remote_state_data_sources"])?;
    let kinds = [
        ("key_provider", "key_provider", Settings::KeyProvider),
        ("method", "encryption_method", Settings::EncryptionMethod),
    ];
    for (keyword, kind, whose) in kinds {
        for part in block.all(keyword) {
            let mut operands = vec![Expr::text(part.label(0))];
            operands.extend(untyped::settings(scope, part, "setting")?);
            let (variable, ty) = (scope.new_variable(&format!("{}_{keyword}", part.label(1))), Ty::Any.output());
            let address = format!("{keyword}.{}.{}", part.label(0), part.label(1));
            scope.declare(&address, Binding::Value(Expr::variable(&variable, ty.clone())));
            let added = add(kind, [Expr::text(part.label(1)), settings(whose.clone(), operands)], ty);
            scope.statements.push(Statement::Let(variable, added));
        }
    }
    for (keyword, kind) in [("state", "encrypt_state"), ("plan", "encrypt_plan")] {
        for target in block.all(keyword) {
            call(scope, kind, [methods(scope, target)?]);
        }
    }
    for target in block.all("remote_state_data_sources").flat_map(|sources| &sources.blocks) {
        match &target.labels[..] {
            [] => call(scope, "decrypt_remote_states", [methods(scope, target)?]),
            [name, ..] => call(scope, "decrypt_remote_state", [Expr::text(name), methods(scope, target)?]),
        }
    }
    Ok(())
}

/// The method of a state or plan, and those that it falls back on.
fn methods(scope: &Scope<'_>, target: &Block) -> Checked<Expr> {
    let mut operands = Vec::new();
    for block in std::iter::successors(Some(target), |block| block.blocks.first()) {
        only(block, &["method", "fallback", "enforced"])?;
        let source = required(block, "method")?;
        let Some(Binding::Value(method)) = scope.lookup(&text(source)?).cloned() else {
            return Err(source.at.fault("this is not the address of a method"));
        };
        operands.push(if operands.is_empty() { method } else { setting("fallback", &block.comments, [method]) });
    }
    if target.attributes.get("enforced").map(flag).transpose()? == Some(true) {
        operands.push(setting("enforced", &Comments::default(), []));
    }
    Ok(settings(Settings::Encryption, operands))
}
