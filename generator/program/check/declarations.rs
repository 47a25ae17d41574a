//! The items of a program as statements.

use std::collections::HashSet;

use super::component::Deferred;
use super::convert::eventual_as;
use super::expression::{check, is_small};
use super::input::{Destination, input};
use super::outputs::lift;
use super::resource::ResourceBlock;
use super::scope::Binding;
use super::{Checked, Scope, builtins, component, deadlock, fallback, hook, options, order, resource, standard};
use crate::program::syntax::tree::{Config, Fault, Item, ItemKind, Program};
use crate::program::typed::{Body, Declaration, Eventual, Expr, Request, Statement, Ty, Variable};

/// Checks the items of `program`, each after those that it refers to.
pub fn body(mut scope: Scope<'_>, program: &Program) -> Result<Body, Vec<Fault>> {
    scope.invokes_by_position = program.invokes_by_position;
    let (scope, items) = (&mut scope, &program.items);
    let order = order::sort(items).map_err(|fault| vec![fault])?;
    deadlock::check(&mut scope.components, items, &order).map_err(|fault| vec![fault])?;
    let mut referenced = HashSet::new();
    items.iter().for_each(|item| item.references(&mut |_, name| referenced.extend([name])));
    let variables: Vec<_> = items.iter().map(|item| scope.new_variable(&item.name)).collect();
    let is_named = |item: &Item| !matches!(item.kind, ItemKind::Output(_) | ItemKind::RequiredVersion(_));

    let mut body = Body::default();
    let (mut deferred, mut outputs, mut faults, mut failed) = (Vec::new(), Vec::new(), Vec::new(), HashSet::new());
    for &index in &order.items {
        let (item, variable) = (&items[index], &variables[index]);
        scope.enter(item);
        let mut follows_fault = false;
        item.references(&mut |_, name| follows_fault |= failed.contains(name));
        let is_referenced = referenced.contains(item.name.as_str());
        let statements = match &item.kind {
            _ if follows_fault => Err(None),
            ItemKind::Output(value) if scope.components.inside.is_some() => {
                component::export(scope, item, variable, value).map_err(Some).map(|(statements, ty)| {
                    body.exports.push(variable.clone());
                    outputs.push((item.name.clone(), ty));
                    statements
                })
            }
            _ => {
                let late = order.deferred.range((index, 0)..(index + 1, 0)).map(|(_, input)| *input);
                statements(scope, item, variable, is_referenced, late, &mut deferred).map_err(Some)
            }
        };
        match statements {
            Ok(statements) => body.declarations.push(Declaration {
                comments: item.comments.0.iter().cloned().chain(scope.remarks.drain(..)).collect(),
                unset_options: std::mem::take(&mut scope.unset_options),
                statements,
                is_resource: matches!(item.kind, ItemKind::Resource(_)),
            }),
            Err(fault) => {
                faults.extend(fault);
                failed.extend(is_named(item).then_some(item.name.as_str()));
            }
        }
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    let resolutions: Checked<Vec<_>> = deferred.iter().map(|input| input.resolve(scope)).collect();
    let statements = resolutions.map_err(|fault| vec![fault])?;
    body.declarations.push(Declaration { statements, ..Declaration::default() });
    body.declarations.push(Declaration { comments: program.closing.0.clone(), ..Declaration::default() });
    if let Some(component) = scope.components.inside {
        scope.components.all[component].outputs = outputs;
    }
    body.variables = items.iter().zip(variables).filter(|(item, _)| is_named(item)).map(|(_, it)| it).collect();
    (body.assumptions, body.warnings) = std::mem::take(&mut scope.assumptions).finish();
    Ok(body)
}

/// `late` are the positions of a component's inputs that are filled in after all else. They are added to `deferred`.
fn statements<'e>(
    scope: &mut Scope<'_>,
    item: &'e Item,
    variable: &Variable,
    is_referenced: bool,
    late: impl Iterator<Item = usize>,
    deferred: &mut Vec<Deferred<'e>>,
) -> Checked<Vec<Statement>> {
    let mut statements = Vec::new();
    let value = match &item.kind {
        ItemKind::Resource(resource) => {
            let own: Vec<_> = late.map(|input| Deferred::new(scope, item, resource, input)).collect::<Checked<_>>()?;
            statements.extend(own.iter().map(Deferred::declaration));
            let value = resource::declare(scope, ResourceBlock { item, resource, is_referenced, deferred: &own })?;
            deferred.extend(own);
            value
        }
        ItemKind::Local(expr) => {
            if let Some(result) = standard::function(scope, expr) {
                let value = check(scope, &result?)?;
                scope.declare(&item.name, Binding::Group(vec![("result", Expr::variable(variable, value.ty.clone()))]));
                return Ok(vec![Statement::Let(variable.clone(), value)]);
            }
            let value = Some(check(scope, expr)?).filter(|value| is_small(&value.ty));
            value.ok_or_else(|| item.at.fault("this value is nested too deeply"))?
        }
        // A provider reads its own configuration, which may be secret or unset whatever the program says of it.
        ItemKind::Config(_) if !is_referenced && namespace(scope, item).is_some() => return Ok(statements),
        ItemKind::Config(declared) => config(scope, item, declared)?,
        ItemKind::Hook(declared) => hook::declare(scope, item, declared)?,
        ItemKind::Output(expr) => {
            let operands = [Expr::text(&item.logical_name), input(scope, expr, Destination::ANY)?];
            return Ok(vec![Statement::Do(Expr::new(Request::Export, operands, Ty::Null))]);
        }
        ItemKind::RequiredVersion(range) => {
            let range = options::setting(scope, range, &Ty::String)?;
            return Ok(vec![Statement::Do(range.then(Request::RequireVersion, Ty::Null))]);
        }
    };
    scope.declare(&item.name, Binding::Value(Expr::variable(variable, value.ty.clone())));
    statements.push(Statement::Let(variable.clone(), value));
    Ok(statements)
}

/// The two parts of a configuration key that names its namespace, as `aws:region` does.
fn namespace<'e>(scope: &Scope<'_>, config: &'e Item) -> Option<(&'e str, &'e str)> {
    config.logical_name.split_once(':').filter(|_| scope.components.inside.is_none())
}

fn config(scope: &mut Scope<'_>, item: &Item, config: &Config) -> Checked<Expr> {
    let (ty, is_secret) = (Ty::from(&config.ty), config.secret);
    let default = config.default.as_ref().map(|default| eventual_as(scope, default, &ty)).transpose()?;
    let (has_default, is_optional) = (default.is_some(), default.is_some() || config.nullable);
    let given = component::own_input(scope, item).unwrap_or_else(|| {
        let held = if is_secret { ty.clone().output() } else { ty.clone() };
        let (namespace, key) = namespace(scope, item).unzip();
        let (namespace, key) = (namespace.map(str::to_owned), key.unwrap_or(&item.logical_name).to_owned());
        let read = Request::Config { namespace, key, value: ty, is_optional, is_secret };
        Expr::new(read, [], if is_optional { Ty::Optional(Box::new(held)) } else { held })
    });
    let value = match default {
        Some(default) => lift(scope, |scope| fallback::or_else(scope, given, default))?,
        None => given,
    };
    // Only a value that comes straight from the stack's configuration is marked already.
    let needs_mark = is_secret && (has_default || scope.components.inside.is_some());
    if needs_mark { builtins::marked(scope, Eventual::Secret, value) } else { Ok(value) }
}
