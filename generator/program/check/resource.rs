//! Resources of every kind, alone or over a range.

use super::convert::required;
use super::input::Slot;
use super::ty::{Form, Ty, Typed};
use super::{Binding, Checked, Checker};
use crate::model::ResourceKind;
use crate::program::emit::{Code, Statement, literal};
use crate::program::tree::{Expr, ExprKind, Fields, Item, Origin, Resource};

/// A resource's declaration, and what the checker knows of it from the program as a whole.
#[derive(Clone, Copy)]
pub struct Declaration<'e> {
    pub item: &'e Item,
    pub resource: &'e Resource,
    /// Its Rust variable, if anything refers to it.
    pub variable: Option<&'e str>,
    /// The inputs of a component that are filled in later, by position, with their outputs.
    pub deferred: &'e [(usize, Typed)],
}

impl Checker<'_> {
    pub(super) fn declare(&mut self, declaration: Declaration<'_>) -> Checked<Typed> {
        match declaration.resource.options.get("range") {
            Some(range) => self.lift(|checker| checker.repeat(declaration, range)),
            None => self.construct(declaration, None),
        }
    }

    fn repeat(&mut self, declaration: Declaration<'_>, range: &Expr) -> Checked<Typed> {
        let range = required(self.collection(range)?);
        if range.ty == Ty::Bool {
            let one = self.construct(declaration, None)?;
            let choice = [range.owned(), Code::call("Some", [one.code]), Code::atom("None")];
            return Ok(Typed::new(Code::If(Box::new(choice)), one.ty.optional()));
        }
        // A count has only values, which are also what tells the names apart.
        let is_count = matches!(range.ty, Ty::Integer | Ty::Number);
        let mut pass = if is_count {
            let end = self.convert(range, &Ty::Integer)?.owned();
            let start = Code::atom(if end.is_literal() { "0_i64" } else { "0" });
            self.pass(Typed::new(start.infix("..", end), Ty::Integer.list()), ["key", "index"])?
        } else {
            let key = if matches!(range.ty, Ty::List(_)) { "index" } else { "key" };
            self.pass(range, [key, "value"])?
        };
        if is_count {
            pass.key = pass.value.clone();
        }
        let members = Binding::Group(vec![("key", pass.key.clone()), ("value", pass.value.clone())]);
        let one = self.with_bound(vec![("range".to_owned(), members)], |checker| {
            checker.construct(declaration, Some(&pass.key))
        })?;
        let Some(variable) = declaration.variable else {
            let each = self.finish_loop(pass, vec![Statement::Do(one.code)]);
            return Ok(Typed::new(Code::after(vec![each], Code::atom("()")), Ty::Null));
        };
        let (all, is_map) = (Code::atom(variable), !pass.is_list);
        let add = if is_map {
            all.clone().method("insert", [self.convert(pass.key.clone(), &Ty::String)?.owned(), one.code])
        } else {
            all.clone().method("push", [one.code])
        };
        let statements = vec![self.empty(variable, is_map), self.finish_loop(pass, vec![Statement::Do(add)])];
        Ok(Typed::new(Code::after(statements, all), if is_map { one.ty.map() } else { one.ty.list() }))
    }

    /// The name towards the engine: after that of the component around it, and before its key in a range.
    fn logical_name(&self, name: &str, key: Option<&Typed>) -> Typed {
        if self.inside.is_none() && key.is_none() {
            return Typed::text(name);
        }
        let (mut template, mut named, mut arguments) = (literal::unformatted(name), Vec::new(), Vec::new());
        if self.inside.is_some() {
            // A closure that runs later cannot borrow the parameter.
            let is_late = self.frames.iter().any(|frame| !frame.is_empty());
            template.insert_str(0, if is_late { "{}-" } else { "{name}-" });
            arguments.extend(is_late.then(|| self.ctx().method("owner", []).method("name", [])));
        }
        if let Some(Code::Atom(variable, _)) = key.map(|key| &key.code) {
            template += &format!("-{{{variable}}}");
            named.push(variable.clone());
        }
        arguments.insert(0, Code::Atom(literal::string(&template), named));
        Typed::new(Code::call("format!", arguments), Ty::String)
    }

    fn construct(&mut self, declaration: Declaration<'_>, key: Option<&Typed>) -> Checked<Typed> {
        let Declaration { item, resource, .. } = declaration;
        let name = self.logical_name(&item.logical_name, key);
        let options = self.resource_options(&resource.options)?;
        self.at = item.at;
        let (ctx, token) = (self.ctx(), resource.token.as_str());
        let is_built_in =
            |name| token.strip_prefix("pulumi:").is_some_and(|rest| rest.rsplit(':').next() == Some(name));
        if resource.origin != Origin::Component
            && resource.origin != Origin::Marker
            && !is_built_in("Stash")
            && !is_built_in("StackReference")
        {
            return self.typed_resource(resource, name.code, options);
        }
        let options = options.unwrap_or_else(|| Code::call(self.runtime("ResourceOptions") + "::new", []));
        if resource.origin == Origin::Component {
            return self.instantiate(declaration, name.borrowed(), options);
        }
        if is_built_in("StackReference") {
            if let Some(other) = resource.inputs.iter().find(|input| input.name() != Some("name")) {
                return Err(other.key.at.fault("a stack reference has only a `name`"));
            }
            let stack = resource.inputs.get("name").map(|stack| self.input(stack, Slot::STRING)).transpose()?;
            let arguments = [ctx, name.code.clone(), stack.map_or(name.code, |stack| stack.code), options];
            return Ok(Typed::new(
                Code::call(self.runtime("StackReference") + "::new_with", arguments),
                Ty::Builtin("StackReference"),
            ));
        }
        let inputs = self.map_input(&resource.inputs, Slot::ANY)?.code;
        let code = if resource.origin == Origin::Marker {
            let itself = Code::closure("ctx", Code::atom("Ok(ctx.owner().clone())"));
            ctx.method("component_with", [Code::text(token), name.code, inputs, options, itself]).tried()
        } else {
            ctx.method("register", [Code::text("pulumi:index:Stash"), name.code, inputs, options])
        };
        Ok(Typed::new(code, Ty::Builtin("Resource")))
    }

    fn typed_resource(&mut self, resource: &Resource, name: Code, options: Option<Code>) -> Checked<Typed> {
        let token = &resource.token;
        let id = self.sdks.find_resource(token).ok_or_else(|| self.fault(self.sdks.explain("resource", token)))?;
        let planned = self.sdks.resource(id);
        self.needs.deprecated |= planned.model.docs.deprecation.is_some();
        let kind = self.item(&planned.path);
        let mut arguments = vec![self.ctx()];
        // Terraform tells providers apart by an option, and not by name.
        arguments.extend((!self.is_terraform() || planned.model.kind != ResourceKind::Provider).then_some(name));
        let constructor = if resource.origin == Origin::Read {
            let state = planned.state.ok_or_else(|| self.fault(format!("`{token}` cannot be read")))?;
            let mut lookup: Fields = resource.inputs.clone();
            let existing = lookup.take("id").filter(|id| id.kind != ExprKind::Null);
            let existing = existing.ok_or_else(|| self.fault("reading a resource needs its `id`"))?;
            arguments.extend([self.input(&existing, Slot::STRING)?.code, self.arguments(&lookup, id.0, state)?]);
            "get"
        } else {
            arguments.push(self.arguments(&resource.inputs, id.0, planned.inputs)?);
            "new"
        };
        let suffix = if options.is_some() { "_with" } else { "" };
        arguments.extend(options);
        Ok(Typed::new(Code::call(format!("{kind}::{constructor}{suffix}"), arguments), Ty::Resource(id)))
    }

    /// `value`, which must be a resource or a collection of them, in a form that options take.
    pub(super) fn handle(&mut self, value: Typed) -> Checked<Typed> {
        let untyped = Ty::Builtin("Resource");
        match value.ty.clone() {
            Ty::Component(_) => Ok(Typed::place(value.code.field("resource"), untyped)),
            Ty::Optional(_) if !value.ty.is_data() => self.handle(required(value)),
            Ty::List(_) | Ty::Map(_) if !value.ty.is_data() => {
                let pass = self.pass(value, ["key", "component"])?;
                let one = self.handle(pass.value.clone())?.owned();
                Ok(Typed::new(self.finish_map(pass, one, false), untyped.list()))
            }
            mut ty => loop {
                ty = match ty {
                    Ty::List(inner) | Ty::Map(inner) | Ty::Optional(inner) | Ty::Output(inner) => *inner,
                    Ty::Resource(_) | Ty::Builtin(_) | Ty::Any | Ty::Null => return Ok(value),
                    other => return Err(self.mismatch(&other, &untyped)),
                };
            },
        }
    }

    /// The runtime's own view of a resource.
    fn untyped(&mut self, value: Typed) -> Checked<Code> {
        Ok(match value.ty {
            Ty::Builtin("Resource") => value.code,
            Ty::Builtin(_) => value.code.method("resource", []),
            Ty::Component(_) => value.code.field("resource"),
            Ty::Resource(_) => {
                Code::call(self.imports.name("pulumi::rt", "TypedResource") + "::resource", [value.borrowed()])
            }
            other => return Err(self.mismatch(&other, &Ty::Builtin("Resource"))),
        })
    }

    /// A resource's logical name, or its token.
    pub(super) fn identity(&mut self, resource: &Expr, is_name: bool) -> Checked<Typed> {
        let resource = required(self.value(resource)?);
        let code = self.untyped(resource)?.method(if is_name { "name" } else { "token" }, []);
        Ok(Typed { code, ty: Ty::String, form: Form::Borrowed })
    }

    /// An output of a resource that no crate describes.
    pub(super) fn built_in_output(&mut self, resource: Typed, name: &str) -> Checked<Typed> {
        if resource.ty == Ty::Builtin("StackReference") && name == "outputs" {
            return Ok(Typed::new(resource.code.method(name, []), Ty::Any.map().output()));
        }
        let resource = self.untyped(resource)?;
        Ok(match name {
            "id" | "urn" => Typed::new(resource.method(name, []), Ty::String.output()),
            _ => Typed::new(
                resource.method(format!("output::<{}>", self.runtime("Value")), [Code::text(name)]),
                Ty::Any.output(),
            ),
        })
    }
}
