//! The checker for Terraform configurations.
//!
//! Its typed tree makes the runtime write the very expressions of the source. Types only decide which Rust says that,
//! so a value that does not fit is cast, which writes nothing, and left for the engine to convert or refuse.
//!
//! Names in the [`Scope`] are whole addresses, such as `var.zone` and `data.google_project.this`.

mod access;
mod arguments;
mod calls;
mod comments;
mod defaults;
mod encryption;
mod expression;
mod items;
mod loops;
mod meta;
mod module;
mod resource;
mod settings;
mod types;
mod untyped;
mod variable;

use std::collections::BTreeMap;
use std::fmt::Display;

use self::items::Item;
use super::scope::{Binding, Components, Scope};
use super::{Checked, Mode};
use crate::program::sdks::Sdks;
use crate::program::syntax::hcl::{self, Configuration};
use crate::program::syntax::tree::{Comments, Fault, Place};
use crate::program::typed::{Block, Body, Declaration, Expr, Op, Reference, Settings, Statement, Ty};

/// How the message begins for what a provider or a module would refuse.
pub const MISFIT: &str = "does not fit the schema";

/// Checking stops at so many faults, since finding the name that each may have meant takes time.
const MOST_FAULTS: usize = 50;

/// Checks one module. The body's warnings are the places that have no typed form.
///
/// What does not fit its schema is one of those, except in [`Mode::Example`], where it is a fault.
pub fn configuration(sdks: &Sdks<'_>, mode: Mode, configuration: &Configuration) -> Result<Body, Vec<Fault>> {
    let components = Components { all: &mut [], by_directory: &BTreeMap::new(), inside: None };
    let scope = &mut Scope::new(sdks, mode, components);
    settings::find_providers(scope, configuration);
    let items = items::of(configuration);
    let (order, late) = items::sort(&items).map_err(|fault| vec![fault])?;
    for address in late {
        scope.declare(address, Binding::Value(raw(address)));
    }
    let variables: Vec<_> = items::names(&items).iter().map(|name| scope.new_variable(name)).collect();
    let (mut body, mut faults) = (Body::default(), Vec::new());
    for index in order {
        if faults.len() == MOST_FAULTS {
            break;
        }
        let (item, variable) = (&items[index], &variables[index]);
        let mut statements = Vec::new();
        match (declaration(scope, item), &item.address) {
            (Ok(Some(value)), Some(address)) => {
                scope.declare(address, Binding::Value(Expr::variable(variable, value.ty.clone())));
                body.variables.push(variable.clone());
                statements.push(Statement::Let(variable.clone(), value));
            }
            (Ok(Some(effect)), None) => statements.push(Statement::Do(effect)),
            (outcome, address) => {
                faults.extend(outcome.err());
                address.iter().for_each(|address| scope.declare(address, Binding::Value(raw(address))));
            }
        }
        let statements: Vec<_> = scope.statements.drain(..).chain(statements).flat_map(unfolded).collect();
        body.declarations.push(Declaration {
            comments: comments::above(item, &statements),
            is_resource: item.local.is_none() && !matches!(&*item.block.keyword, "variable" | "output" | "moved"),
            statements,
            ..Declaration::default()
        });
    }
    body.declarations.push(Declaration { comments: configuration.closing.0.clone(), ..Declaration::default() });
    body.warnings = std::mem::take(&mut scope.untyped);
    for list in [&mut body.warnings, &mut faults] {
        list.sort_by_key(|fault| (fault.at.file, fault.at.line, fault.at.column));
    }
    if faults.is_empty() { Ok(body) } else { Err(faults) }
}

/// What adds the item to the stack and stands for it, if one expression does. Others are left in the scope.
fn declaration(scope: &mut Scope<'_>, item: &Item<'_>) -> Checked<Option<Expr>> {
    let block = item.block;
    if let Some(local) = item.local {
        let value = expression::value(scope, &local.value)?;
        let ty = types::held(&value.ty).output();
        return Ok(Some(add("local", [Expr::text(local.name().unwrap_or_default()), value], ty)));
    }
    let typed = |scope: &mut Scope<'_>| match &*block.keyword {
        "resource" | "data" | "ephemeral" => resource::resource(scope, block).map(Some),
        "provider" => resource::provider(scope, block).map(Some),
        "module" => module::call(scope, block).map(Some),
        "variable" => variable::variable(scope, block).map(Some),
        "output" => variable::output(scope, block).map(Some),
        "check" => resource::check(scope, block).map(Some),
        "import" | "moved" | "removed" => meta::state_change(scope, block).map(Some),
        "terraform" => settings::settings(scope, block).map(|()| None),
        "locals" if block.blocks.is_empty() => Ok(None),
        keyword => Err(block.at.fault(format!("this `{keyword}` block has no typed form"))),
    };
    or_untyped(scope, typed, |scope| untyped::whole(scope, block).map(|()| None))
}

/// What `typed` gives, or else what `untyped` does, with a note of why. A fault that both have is the source's own.
fn or_untyped<'p, T>(
    scope: &mut Scope<'p>,
    typed: impl FnOnce(&mut Scope<'p>) -> Checked<T>,
    untyped: impl FnOnce(&mut Scope<'p>) -> Checked<T>,
) -> Checked<T> {
    let (notes, statements) = (scope.untyped.len(), scope.statements.len());
    typed(scope).or_else(|fault| {
        scope.untyped.truncate(notes);
        scope.statements.truncate(statements);
        note(scope, fault)?;
        untyped(scope)
    })
}

/// Notes a place that is kept untyped.
fn note(scope: &mut Scope<'_>, fault: Fault) -> Checked<()> {
    if scope.mode == Mode::Example && fault.message.starts_with(MISFIT) {
        return Err(fault);
    }
    scope.untyped.push(fault);
    Ok(())
}

fn misfit(at: Place, why: impl Display) -> Fault {
    at.fault(format!("{MISFIT}: {why}"))
}

/// Outside a closure, a resource and the options that refer to it are statements of their own.
fn unfolded(statement: Statement) -> Vec<Statement> {
    match statement {
        Statement::Let(name, Expr { op: Op::Block(Block::Let(own)), mut operands, .. }) => {
            let (mut edit, resource) = (operands.swap_remove(1), operands.swap_remove(0));
            edit.rename(&own, &name);
            vec![Statement::Let(name, resource), Statement::Do(edit)]
        }
        other => vec![other],
    }
}

fn raw(text: &str) -> Expr {
    Expr::new(Reference::Raw(text.to_owned()), [], Ty::Any.output())
}

fn add(kind: &'static str, arguments: impl Into<Vec<Expr>>, ty: Ty) -> Expr {
    Expr::new(Block::Add(kind), arguments, ty)
}

fn settings(whose: Settings, operands: impl Into<Vec<Expr>>) -> Expr {
    Expr::new(Block::Settings(whose), operands, Ty::Options)
}

fn setting(name: &'static str, comments: &Comments, arguments: impl Into<Vec<Expr>>) -> Expr {
    Expr::new(Block::Setting(name, comments.clone()), arguments, Ty::Options)
}

fn group(values: impl Into<Vec<Expr>>) -> Expr {
    Expr::new(Block::Group, values, Ty::Options)
}

/// Fails unless the block holds only attributes and blocks with these names.
fn only(block: &hcl::Block, names: &[&str]) -> Checked<()> {
    let attributes = block.attributes.iter().map(|field| (field.name().unwrap_or_default(), field.key.at));
    let mut all = attributes.chain(block.blocks.iter().map(|inner| (&*inner.keyword, inner.at)));
    match all.find(|(name, _)| !names.contains(name)) {
        Some((name, at)) => Err(at.fault(format!("`{name}` has no typed form in a `{}` block", block.keyword))),
        None => Ok(()),
    }
}

fn required<'b>(block: &'b hcl::Block, name: &str) -> Checked<&'b crate::program::syntax::tree::Expr> {
    block.attributes.get(name).ok_or_else(|| block.at.fault(format!("this `{}` block has no `{name}`", block.keyword)))
}
