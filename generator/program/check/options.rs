//! The options of resources and function calls.

use heck::ToSnakeCase;

use super::input::Slot;
use super::reference::split;
use super::ty::{Ty, Typed};
use super::{Checked, Checker, Mode, names};
use crate::program::emit::{Code, Link};
use crate::program::tree::{Expr, ExprKind, Field, Fields, PATH_OPTIONS};

const LIST_OPTIONS: &[&str] = &["dependsOn", "providers", "replaceWith"];
const INVOKE_OPTIONS: &[&str] = &["dependsOn", "parent", "pluginDownloadUrl", "provider", "version"];

impl Checker<'_> {
    /// `None` if there is nothing to set.
    pub(super) fn resource_options(&mut self, options: &Fields) -> Checked<Option<Code>> {
        self.options("ResourceOptions", options.iter().filter(|option| option.name() != Some("range")))
    }

    pub(super) fn invoke_options(&mut self, options: &Expr) -> Checked<Option<Code>> {
        let options = self.literal_fields(options)?;
        if let Some(other) = options.iter().find(|option| !INVOKE_OPTIONS.contains(&option.name().unwrap_or_default()))
        {
            return Err(other.key.at.fault("this is not an option of a function"));
        }
        self.options("InvokeOptions", options.iter())
    }

    fn options<'e>(&mut self, kind: &str, options: impl Iterator<Item = &'e Field>) -> Checked<Option<Code>> {
        let mut links = Vec::new();
        for option in options.filter(|option| option.value.kind != ExprKind::Null) {
            self.at = option.key.at;
            let mut comments = option.comments.0.clone();
            for call in self.option(option.name().unwrap_or_default(), &option.value)? {
                links.push(Link::Call(call.commented(&std::mem::take(&mut comments))));
            }
            self.remarks.extend(comments);
        }
        Ok((!links.is_empty()).then(|| Code::Chain(Box::new(Code::call(self.runtime(kind) + "::new", [])), links)))
    }

    fn option(&mut self, name: &str, value: &Expr) -> Checked<Vec<Code>> {
        let argument = match name {
            "parent" | "provider" | "deletedWith" | "dependsOn" | "replaceWith" | "providers" => {
                let calls =
                    self.resources(name, value)?.into_iter().map(|given| Code::call(name.to_snake_case(), [given]));
                return Ok(calls.collect());
            }
            "protect" | "retainOnDelete" | "deleteBeforeReplace" => self.setting(value, &Ty::Bool)?.owned(),
            "version" | "pluginDownloadURL" | "pluginDownloadUrl" => self.setting(value, &Ty::String)?.lent(),
            "import" => self.input(value, Slot { is_optional: true, ..Slot::STRING })?.code,
            "replacementTrigger" => self.input(value, Slot::ANY)?.code,
            "envVarMappings" => self.setting(value, &Ty::String.map())?.owned(),
            "customTimeouts" => return self.timeouts(value),
            "hooks" => return self.hook_options(value),
            _ if name == "aliases" || PATH_OPTIONS.contains(&name) => {
                let item = |item| if name == "aliases" { self.alias(item) } else { property_path(item) };
                let items = literal_items(value)?.iter().map(item).collect::<Checked<Vec<_>>>()?;
                if items.is_empty() {
                    return Ok(Vec::new());
                }
                Code::array(items)
            }
            _ => return Err(self.fault(format!("`{name}` is not an option of a resource"))),
        };
        Ok(vec![Code::call(name.to_snake_case(), [argument])])
    }

    /// A value that the runtime needs before it can register anything, so that an output has to be waited for.
    pub(super) fn setting(&mut self, expr: &Expr, ty: &Ty) -> Checked<Typed> {
        let value = self.eventual_as(expr, ty)?;
        if !value.ty.holds_output() {
            return Ok(value);
        }
        let output = self.output_of(value).borrowed();
        Ok(Typed::new(self.ctx().method("wait", [output]).tried(), ty.clone()))
    }

    /// The argument of each call that it takes to give `option` these resources.
    fn resources(&mut self, option: &str, value: &Expr) -> Checked<Vec<Code>> {
        let members: Vec<&Expr> = match &value.kind {
            ExprKind::List(items) => items.iter().collect(),
            // A provider knows its own package.
            ExprKind::Object(fields) if option == "providers" => fields.iter().map(|field| &field.value).collect(),
            _ => return Ok(self.resource(option, value)?.map(Typed::lent).into_iter().collect()),
        };
        if !LIST_OPTIONS.contains(&option) {
            return Err(self.fault(format!("`{option}` takes one resource")));
        }
        let members = members.into_iter().map(|member| self.resource(option, member)).collect::<Checked<Vec<_>>>()?;
        let is_collection = |member: &Typed| matches!(member.ty.core(), Ty::List(_) | Ty::Map(_));
        let (collections, single): (Vec<_>, Vec<_>) = members.into_iter().flatten().partition(is_collection);
        let opening = if single.len() == 1 { "[" } else { "pulumi::list![" };
        let list = (!single.is_empty())
            .then(|| Code::Group(opening.to_owned(), single.into_iter().map(Typed::lent).collect()));
        Ok(list.into_iter().chain(collections.into_iter().map(Typed::lent)).collect())
    }

    fn resource(&mut self, option: &str, expr: &Expr) -> Checked<Option<Typed>> {
        self.at = expr.at;
        match (self.undeclared(expr), self.mode) {
            (Some(name), Mode::Fragment) => {
                return Ok(Some(Typed::place(Code::atom(names::variable(name)), Ty::Builtin("Resource"))));
            }
            (Some(name), Mode::Example) => {
                let option = option.to_snake_case();
                self.remarks.push(format!("Also set `{option}` to your `{name}`, which is not shown here."));
                return Ok(None);
            }
            (Some(name), _) => return Err(self.fault(format!("`{name}` is not declared"))),
            _ => {}
        }
        let value = self.expression(expr)?;
        let takes_many = LIST_OPTIONS.contains(&option);
        let member = match value.ty.core() {
            Ty::List(item) | Ty::Map(item) if takes_many => item.core(),
            other => other,
        };
        if matches!(member, Ty::List(_) | Ty::Map(_)) {
            self.at = expr.at;
            return Err(self.mismatch(member, &Ty::Builtin("Resource")));
        }
        let value = match &value.ty {
            Ty::Optional(held) if takes_many => {
                let ty = Ty::clone(held).list();
                Typed::new(Code::call("Vec::from_iter", [value.owned()]), ty)
            }
            _ => value,
        };
        Ok(Some(self.lift(|checker| checker.handle(value))?))
    }

    fn timeouts(&mut self, value: &Expr) -> Checked<Vec<Code>> {
        let mut calls = Vec::new();
        for field in self.literal_fields(value)?.iter() {
            let Some(step @ ("create" | "update" | "delete" | "read")) = field.name() else {
                return Err(field.key.at.fault("a timeout is for `create`, `update`, `delete` or `read`"));
            };
            calls.push(Code::call(format!("{step}_timeout"), [self.setting(&field.value, &Ty::String)?.lent()]));
        }
        Ok(calls)
    }

    fn alias(&mut self, alias: &Expr) -> Checked<Code> {
        let kind = self.runtime("Alias");
        let ExprKind::Object(parts) = &alias.kind else {
            return Ok(Code::call(kind + "::urn", [self.input(alias, Slot::STRING)?.code]));
        };
        let mut code = Code::call(kind + "::new", []);
        for Field { key, value, .. } in parts.iter() {
            code = match (key.as_text(), &value.kind) {
                (Some("noParent"), ExprKind::Bool(false)) => code,
                (Some("noParent"), ExprKind::Bool(true)) => code.method("no_parent", []),
                (Some("parent"), _) => self
                    .resource("parent", value)?
                    .into_iter()
                    .fold(code, |code, parent| code.method("parent", [parent.lent()])),
                (Some(part @ ("name" | "type" | "stack" | "project" | "parentUrn")), _) => {
                    code.method(part.replace("type", "token").to_snake_case(), [self.input(value, Slot::STRING)?.code])
                }
                _ => return Err(key.at.fault("this is not a part of an alias, or not a literal one")),
            };
        }
        Ok(code)
    }

    pub(super) fn literal_fields<'e>(&self, expr: &'e Expr) -> Checked<&'e Fields> {
        if let ExprKind::Object(fields) = &expr.kind {
            Ok(fields)
        } else {
            Err(expr.at.fault("this must be a literal object"))
        }
    }
}

pub fn literal_items(expr: &Expr) -> Checked<&[Expr]> {
    if let ExprKind::List(items) = &expr.kind { Ok(items) } else { Err(expr.at.fault("this must be a literal list")) }
}

/// A path as the engine reads it. YAML quotes one, and PCL writes it like a reference.
fn property_path(expr: &Expr) -> Checked<Code> {
    let (root, steps) = split(expr);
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
    Ok(Code::text(&path))
}
