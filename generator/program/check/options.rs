//! The options of resources and function calls.

use super::convert::eventual_as;
use super::expression::check;
use super::input::{Destination, input};
use super::outputs::{lift, output_of};
use super::{Checked, Mode, Scope, assumed, each, hook, resource};
use crate::program::syntax::tree::{self, Comments, ExprKind, Field, Fields, PATH_OPTIONS};
use crate::program::typed::{Detail, Expr, Input, Op, OptionsOf, Request, Ty};

const LIST_OPTIONS: &[&str] = &["dependsOn", "providers", "replaceWith"];
const INVOKE_OPTIONS: &[&str] = &["dependsOn", "parent", "pluginDownloadUrl", "provider", "version"];

pub fn of_resource(scope: &mut Scope<'_>, given: &Fields) -> Checked<Expr> {
    options(scope, OptionsOf::Resource, given.iter().filter(|option| option.name() != Some("range")))
}

pub fn of_invoke(scope: &mut Scope<'_>, given: Option<&tree::Expr>) -> Checked<Expr> {
    let given = given.map(tree::Expr::literal_fields).transpose()?.map_or(&[][..], |fields| fields);
    if let Some(other) = given.iter().find(|option| !INVOKE_OPTIONS.contains(&option.name().unwrap_or_default())) {
        return Err(other.key.at.fault("this is not an option of a function"));
    }
    options(scope, OptionsOf::Invoke, given.iter())
}

fn options<'e>(scope: &mut Scope<'_>, of: OptionsOf, given: impl Iterator<Item = &'e Field>) -> Checked<Expr> {
    let mut all = Vec::new();
    for option in given.filter(|option| option.value.kind != ExprKind::Null) {
        scope.at = option.key.at;
        let mut settings = settings(scope, option.name().unwrap_or_default(), &option.value)?;
        match settings.first_mut().map(|first| &mut first.op) {
            Some(Op::Detail(Detail::Setting(_, comments))) => comments.clone_from(&option.comments),
            _ => scope.remarks.extend_from_slice(&option.comments.0),
        }
        all.extend(settings);
    }
    Ok(Expr::new(Detail::Options(of), all, Ty::Options))
}

/// The setting `name`, with a value unless it is a flag.
pub fn set(name: &str, value: impl Into<Vec<Expr>>) -> Expr {
    Expr::new(Detail::Setting(name.to_owned(), Comments::default()), value, Ty::Options)
}

/// The settings that one option of the source stands for.
fn settings(scope: &mut Scope<'_>, name: &str, value: &tree::Expr) -> Checked<Vec<Expr>> {
    let value = match name {
        "parent" | "provider" | "deletedWith" | "dependsOn" | "replaceWith" | "providers" => {
            return Ok(resources(scope, name, value)?.into_iter().map(|given| set(name, [given])).collect());
        }
        "protect" | "retainOnDelete" | "deleteBeforeReplace" => setting(scope, value, &Ty::Bool)?,
        "version" | "pluginDownloadURL" | "pluginDownloadUrl" => setting(scope, value, &Ty::String)?,
        "import" => input(scope, value, Destination::OPTIONAL_STRING)?,
        "replacementTrigger" => input(scope, value, Destination::ANY)?,
        "envVarMappings" => setting(scope, value, &Ty::String.map())?,
        "customTimeouts" => return timeouts(scope, value),
        "hooks" => return hook::settings(scope, value),
        _ if name == "aliases" || PATH_OPTIONS.contains(&name) => {
            let item = |item| if name == "aliases" { alias(scope, item) } else { property_path(item) };
            let items = value.literal_items()?.iter().map(item).collect::<Checked<Vec<_>>>()?;
            if items.is_empty() {
                return Ok(Vec::new());
            }
            Expr::new(Input::List, items, Ty::Input)
        }
        _ => return Err(scope.fault(format!("`{name}` is not an option of a resource"))),
    };
    Ok(vec![set(name, [value])])
}

/// A value that the runtime needs before it can register anything, so that an output has to be waited for.
pub fn setting(scope: &mut Scope<'_>, expr: &tree::Expr, ty: &Ty) -> Checked<Expr> {
    let value = eventual_as(scope, expr, ty)?;
    Ok(if value.ty.holds_output() { output_of(value).then(Request::Wait, ty.clone()) } else { value })
}

/// The values to give `option`, one after the other: a list of the single resources, and then each collection of them.
fn resources(scope: &mut Scope<'_>, option: &str, value: &tree::Expr) -> Checked<Vec<Expr>> {
    let members: Vec<&tree::Expr> = match &value.kind {
        ExprKind::List(items) => items.iter().collect(),
        // A provider knows its own package.
        ExprKind::Object(fields) if option == "providers" => fields.iter().map(|field| &field.value).collect(),
        _ => return Ok(referenced(scope, option, value)?.into_iter().collect()),
    };
    if !LIST_OPTIONS.contains(&option) {
        return Err(scope.fault(format!("`{option}` takes one resource")));
    }
    let members = members.into_iter().map(|member| referenced(scope, option, member)).collect::<Checked<Vec<_>>>()?;
    let is_collection = |member: &Expr| matches!(member.ty.core(), Ty::List(_) | Ty::Map(_));
    let (collections, single): (Vec<_>, Vec<_>) = members.into_iter().flatten().partition(is_collection);
    let list = (!single.is_empty()).then(|| Expr::new(Input::List, single, Ty::Input));
    Ok(list.into_iter().chain(collections).collect())
}

/// The resource, or the collection of them, that `expr` gives to `option`. `None` if an example leaves it undeclared.
fn referenced(scope: &mut Scope<'_>, option: &str, expr: &tree::Expr) -> Checked<Option<Expr>> {
    scope.at = expr.at;
    match (assumed::undeclared(scope, expr), scope.mode) {
        (Some(name), Mode::Fragment) => {
            return Ok(Some(Expr::new(Op::Foreign(name.to_owned()), [], Ty::UntypedResource)));
        }
        (Some(name), Mode::Example) => {
            scope.unset_options.push((option.to_owned(), name.to_owned()));
            return Ok(None);
        }
        (Some(name), _) => return Err(scope.fault(format!("`{name}` is not declared"))),
        _ => {}
    }
    let value = check(scope, expr)?;
    let takes_many = LIST_OPTIONS.contains(&option);
    let member = match value.ty.core() {
        Ty::List(item) | Ty::Map(item) | Ty::Pairs(item) if takes_many => item.core(),
        other => other,
    };
    if matches!(member, Ty::List(_) | Ty::Map(_) | Ty::Pairs(_)) {
        scope.at = expr.at;
        return Err(scope.mismatch(member, &Ty::UntypedResource));
    }
    let value = if takes_many && matches!(value.ty, Ty::Optional(_)) { each::as_list(value) } else { value };
    Ok(Some(lift(scope, |scope| resource::for_option(scope, value))?))
}

fn timeouts(scope: &mut Scope<'_>, value: &tree::Expr) -> Checked<Vec<Expr>> {
    let timeout = |field: &Field| {
        let Some(step @ ("create" | "update" | "delete" | "read")) = field.name() else {
            return Err(field.key.at.fault("a timeout is for `create`, `update`, `delete` or `read`"));
        };
        Ok(set(&format!("{step}Timeout"), [setting(scope, &field.value, &Ty::String)?]))
    };
    value.literal_fields()?.iter().map(timeout).collect()
}

fn alias(scope: &mut Scope<'_>, alias: &tree::Expr) -> Checked<Expr> {
    let ExprKind::Object(parts) = &alias.kind else {
        return Ok(input(scope, alias, Destination::STRING)?.then(Detail::AliasUrn, Ty::Options));
    };
    let mut settings = Vec::new();
    for Field { key, value, .. } in parts.iter() {
        settings.extend(match (key.as_text(), &value.kind) {
            (Some("noParent"), ExprKind::Bool(is_set)) => is_set.then(|| set("noParent", [])),
            (Some("parent"), _) => referenced(scope, "parent", value)?.map(|parent| set("parent", [parent])),
            (Some(part @ ("name" | "type" | "stack" | "project" | "parentUrn")), _) => {
                Some(set(part, [input(scope, value, Destination::STRING)?]))
            }
            _ => return Err(key.at.fault("this is not a part of an alias, or not a literal one")),
        });
    }
    Ok(Expr::new(Detail::Options(OptionsOf::Alias), settings, Ty::Options))
}

/// A path as the engine reads it. YAML quotes one, and PCL writes it like a reference.
fn property_path(expr: &tree::Expr) -> Checked<Expr> {
    let (root, steps) = expr.traversal();
    let (ExprKind::Variable(path) | ExprKind::Text(path)) = &root.kind else {
        return Err(expr.at.fault("this is not a property path"));
    };
    let mut path = path.clone();
    for step in steps {
        path += &match &step.kind {
            ExprKind::Number(index) => format!("[{index}]"),
            ExprKind::Text(key) if !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_') => {
                format!(".{key}")
            }
            ExprKind::Text(key) => format!("[\"{}\"]", key.replace('"', "\\\"")),
            _ => return Err(step.at.fault("a property path has only literal steps")),
        };
    }
    Ok(Expr::text(path))
}
