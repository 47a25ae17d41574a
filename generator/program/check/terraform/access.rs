//! Names, and the steps that are taken from them.

use super::expression::{value, value_as};
use super::types::{self, exactly, fitted, planned, reference};
use super::{Binding, Checked, Scope, misfit, note, raw};
use crate::model::Syntax;
use crate::plan::ObjectId;
use crate::program::sdks::SdkId;
use crate::program::syntax::tree::{self, ExprKind};
use crate::program::typed::{Expr, Op, Reference, Ty};
use crate::read::nearest;

/// The first name of a traversal, the address that it begins with, and the steps after that.
pub fn address(source: &tree::Expr) -> Option<(&str, String, Vec<&tree::Expr>)> {
    let (start, mut steps) = source.traversal();
    let ExprKind::Variable(root) = &start.kind else { return None };
    let length =
        1 + usize::from(["action", "data", "ephemeral", "key_provider", "method", "resource"].contains(&&**root));
    let rest = steps.split_off(length.min(steps.len()));
    let names: Option<Vec<_>> = steps.iter().map(|step| step.as_text()).collect();
    let names = names.filter(|names| names.len() == length)?.join(".");
    Some((root, if root == "resource" { names } else { format!("{root}.{names}") }, rest))
}

pub fn traversal(scope: &mut Scope<'_>, source: &tree::Expr) -> Checked<Expr> {
    let (start, steps) = source.traversal();
    let (start, steps) = match &start.kind {
        ExprKind::Variable(name) => named(scope, source, name, steps)?,
        _ => (value(scope, start)?, steps),
    };
    steps.into_iter().try_fold(start, |base, key| step(scope, base, key))
}

/// What the beginning of a traversal stands for, and the steps that are left.
fn named<'s>(
    scope: &mut Scope<'_>,
    source: &'s tree::Expr,
    name: &str,
    steps: Vec<&'s tree::Expr>,
) -> Checked<(Expr, Vec<&'s tree::Expr>)> {
    match scope.lookup(name).cloned() {
        Some(Binding::Value(bound)) => return Ok((bound, steps)),
        Some(Binding::Group(members)) => {
            let wanted = steps.first().and_then(|step| step.as_text());
            return Ok(match members.iter().find(|(member, _)| Some(*member) == wanted) {
                Some((_, member)) => (member.clone(), steps[1..].to_vec()),
                None => {
                    let entry = |(name, member)| Expr::entry(Expr::text(name), member, &Default::default());
                    (types::map(members.into_iter().map(entry).collect()), steps)
                }
            });
        }
        None => {}
    }
    let Some((_, address, rest)) = address(source) else { return Err(undefined(scope, source, name)) };
    let text = |op| Expr::new(op, [], Ty::String.output());
    let start = match (scope.lookup(&address), &*address) {
        (Some(Binding::Value(declared)), _) => declared.clone(),
        (_, "path.module") => text(Reference::Path("module")),
        (_, "path.root") => text(Reference::Path("root")),
        (_, "path.cwd") => text(Reference::Path("cwd")),
        (_, "terraform.workspace" | "tofu.workspace") => text(Reference::Workspace),
        (_, "terraform.applying" | "tofu.applying") => raw(&address),
        _ => return Err(undefined(scope, source, &address)),
    };
    if matches!(start.op, Op::Reference(Reference::Raw(_))) {
        note(scope, source.at.fault(format!("`{address}` has no typed form at this point")))?;
    }
    Ok((start, rest))
}

pub fn undefined(scope: &Scope<'_>, source: &tree::Expr, name: &str) -> tree::Fault {
    let hint = match name.split('.').next() {
        Some("each") => "; it needs a `for_each`".to_owned(),
        Some("count") => "; it needs a `count`".to_owned(),
        Some("self") => "; it is only for provisioners, connections and postconditions".to_owned(),
        _ => {
            let mut names: Vec<_> =
                scope.names().filter(|other| other.split('.').next() == name.split('.').next()).collect();
            names.sort_unstable();
            nearest(name, names).map(|other| format!("; the nearest is `{other}`")).unwrap_or_default()
        }
    };
    source.at.fault(format!("`{name}` is not declared{hint}"))
}

/// Whether a step is written `.key`. It means the same as `["key"]`, but the engine lists the references as written.
pub fn is_attribute(key: &tree::Expr) -> bool {
    key.as_text().is_some() && !key.source().is_some_and(|text| text.starts_with('"'))
}

/// `base.key` or `base[key]`.
fn step(scope: &mut Scope<'_>, base: Expr, key: &tree::Expr) -> Checked<Expr> {
    let is_attribute = is_attribute(key);
    let untyped = |base: Expr, name: &str| base.then(Reference::Attribute(name.to_owned()), Ty::Any.output());
    match (base.ty.core().clone(), key.as_text()) {
        (Ty::Resource(id), Some(name)) if !base.ty.is_output() => {
            return property(scope, base, (id.0, scope.sdks.resource(id).outputs), key, name);
        }
        (Ty::Object(sdk, object), Some(name)) => return property(scope, reference(base), (sdk, object), key, name),
        (Ty::UntypedResource | Ty::Module, Some(name)) if !base.ty.is_output() => return Ok(untyped(base, name)),
        (Ty::Struct(definition), Some(name)) if is_attribute => {
            if let Some((_, ty, _)) = definition.fields.iter().find(|(field, ..)| field == name) {
                return Ok(reference(base).then(Reference::Field(name.to_owned()), ty.clone().output()));
            }
        }
        (Ty::Counted(instance), None) => {
            return Ok(Expr::new(Reference::At, [base, value_as(scope, key, &Ty::Number)?], *instance));
        }
        (Ty::Keyed(instance), _) if !is_attribute => {
            return Ok(Expr::new(Reference::Get, [base, value_as(scope, key, &Ty::String)?], *instance));
        }
        (Ty::List(_), None) if base.op == Op::Reference(Reference::Blocks) && key.kind == ExprKind::Number(0.0) => {
            return Ok(reference(base.operands.into_iter().next().expect("it has the block")));
        }
        _ => {}
    }
    let index = value(scope, key)?;
    let is_number = matches!(index.ty.core(), Ty::Integer | Ty::Number);
    let (base, is_list) = match base.ty.core() {
        Ty::List(_) | Ty::MixedList if key.as_text().is_none() => (reference(base), true),
        Ty::Map(_) | Ty::MixedMap => (reference(base), false),
        _ => (exactly(base, &Ty::Any), is_number),
    };
    let ty = types::item(&base.ty).output();
    Ok(match key.as_text() {
        Some(name) if is_attribute => untyped(base, name).retyped(ty),
        _ if is_list => Expr::new(Reference::At, [base, fitted(index, &Ty::Number)], ty),
        _ => Expr::new(Reference::Get, [base, fitted(index, &Ty::String)], ty),
    })
}

/// A property that a schema describes.
fn property(
    scope: &mut Scope<'_>,
    base: Expr,
    (sdk, object): (SdkId, ObjectId),
    key: &tree::Expr,
    name: &str,
) -> Checked<Expr> {
    let owner = &scope.sdks.plan(sdk)[object];
    let Some(id) = scope.sdks.find_field(sdk, object, name).filter(|id| scope.sdks.field(*id).property.is_read())
    else {
        note(scope, misfit(key.at, format!("`{}` has no attribute `{name}`", owner.token)))?;
        return Ok(exactly(base, &Ty::Any).then(Reference::Attribute(name.to_owned()), Ty::Any.output()));
    };
    let field = scope.sdks.field(id);
    let ty = planned(sdk, &field.ty);
    let read = if field.required_output { ty.clone() } else { ty.clone().optional() };
    let read = base.then(Op::Property(id), read.output());
    Ok(match field.property.syntax {
        Syntax::BlockInList | Syntax::BlockInSet => read.then(Reference::Blocks, ty.list().output()),
        _ => read,
    })
}
