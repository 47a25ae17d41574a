//! Local components. Each is a module with its `Args`, its `Outputs` and a function `new`.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::items::mark_unused;
use super::resource::Declaration;
use super::ty::{Ty, Typed};
use super::{Checked, Checker};
use crate::docs::bare;
use crate::plan::names;
use crate::program::emit::{Code, Statement};
use crate::program::tree::{Expr, ExprKind, Fault, Item, ItemKind, Program, Resource};

/// What a component's callers and its body agree on.
#[derive(Debug, Clone, PartialEq)]
pub struct Signature {
    pub module: String,
    token: String,
    inputs: Vec<Parameter>,
    /// Known once the body has been checked.
    outputs: Vec<Member>,
    /// The inputs that each output waits for.
    waits: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Debug, Clone, PartialEq)]
struct Member {
    name: String,
    logical_name: String,
    field: String,
    ty: Ty,
}

#[derive(Debug, Clone, PartialEq)]
struct Parameter {
    /// Its type is plain until some caller passes an output.
    member: Member,
    is_optional: bool,
    is_secret: bool,
    /// Some caller fills it in later, so the component's registration must not wait for it.
    is_deferred: bool,
}

/// An input that is filled in after all declarations.
pub struct Late<'e> {
    resolver: String,
    value: &'e Expr,
    ty: Ty,
}

impl Signature {
    /// `directory` is the last part of the component's path.
    pub fn new(module: String, directory: &str, program: &Program) -> Self {
        let capitalised = directory.split(['-', '_', '.', ' ']).map(|piece| {
            let mut letters = piece.chars();
            letters.next().map(|first| first.to_uppercase().chain(letters).collect::<String>()).unwrap_or_default()
        });
        let mut inputs: Vec<Parameter> = Vec::new();
        for item in program.items.iter() {
            if let ItemKind::Config(config) = &item.kind {
                let member = Member::new(item, Ty::from(&config.ty), inputs.iter().map(|input| &input.member));
                inputs.push(Parameter {
                    member,
                    is_optional: config.default.is_some() || config.nullable,
                    is_secret: config.secret,
                    is_deferred: false,
                });
            }
        }
        Self {
            module,
            token: format!("components:index:{}", capitalised.collect::<String>()),
            inputs,
            outputs: Vec::new(),
            waits: BTreeMap::new(),
        }
    }

    /// The inputs that the outputs among `read` wait for; if there is none among them, those of every output.
    pub(super) fn inputs_behind(&self, read: &HashSet<&str>) -> HashSet<&str> {
        let is_specific = self.waits.keys().any(|output| read.contains(output.as_str()));
        let outputs = self.waits.iter().filter(|(output, _)| !is_specific || read.contains(output.as_str()));
        outputs.flat_map(|(_, inputs)| inputs).map(String::as_str).collect()
    }
}

impl Member {
    fn new<'m>(item: &Item, ty: Ty, siblings: impl Iterator<Item = &'m Member> + Clone) -> Self {
        let mut field = names::ident(&names::snake(&item.name), &["resource"]);
        while siblings.clone().any(|sibling| sibling.field == field) {
            field = format!("{}_", bare(&field));
        }
        Self { name: item.name.clone(), logical_name: item.logical_name.clone(), field, ty }
    }
}

impl Checker<'_> {
    /// The file of the component `index`, whose body is `program`.
    pub fn component(&mut self, index: usize, program: &Program) -> Result<Vec<Statement>, Vec<Fault>> {
        self.inside = Some(index);
        self.signatures[index].outputs.clear();
        ["Args", "Outputs"].into_iter().for_each(|name| self.imports.reserve(name));
        ["name", "args", "options", "inputs"].into_iter().for_each(|name| self.names.set_copy(name, true));
        let mut body = self.body(program)?;
        for (position, item) in program.items.iter().enumerate() {
            if matches!(item.kind, ItemKind::Output(_)) {
                let inputs = self.inputs_behind(&program.items, position).map_err(|fault| vec![fault])?;
                self.signatures[index].waits.insert(item.name.clone(), inputs);
            }
        }
        let signature = self.signatures[index].clone();
        let mut fields = vec![Code::atom("resource: ctx.owner().clone()")];
        for output in &signature.outputs {
            let variable = self.exports[&output.name].clone();
            fields.push(if variable == Code::variable(&output.field) {
                variable
            } else {
                Code::atom(&output.field).infix(":", variable)
            });
        }
        body.push(Statement::Tail(Code::call("Ok", [Code::Group("Outputs {".to_owned(), fields)])));
        mark_unused(&mut body);

        let recorded = signature.inputs.iter().filter(|input| !input.is_deferred).map(|input| {
            let value = Typed::place(Code::atom("args").field(&input.member.field), input.member.ty.clone());
            let value = if input.is_secret { Code::call("pulumi::secret", [value.owned()]) } else { value.lent() };
            Code::text(&input.member.logical_name).infix("=>", value)
        });
        let inputs =
            Statement::Let("inputs".to_owned(), None, Code::Group("pulumi::map! {".to_owned(), recorded.collect()));
        let arguments = ["name", "inputs", "options"].map(Code::atom).into_iter();
        let arguments = [Code::text(&signature.token)]
            .into_iter()
            .chain(arguments)
            .chain([Code::closure("ctx", Code::Block(body))]);
        let register = Statement::Tail(self.ctx().method("component_with", arguments.collect::<Vec<_>>()));
        let parameters = [
            format!("ctx: &{}", self.runtime("Context")),
            "name: &str".to_owned(),
            format!("{}args: Args", if signature.inputs.is_empty() { "_" } else { "" }),
            format!("options: {}", self.runtime("ResourceOptions")),
        ];
        let function = format!("pub fn new({}) -> pulumi::Result<Outputs>", parameters.join(", "));
        let definitions = self.structs(&signature);
        let mut file = self.heading(None);
        file.extend(definitions);
        file.push(Statement::Control(function, None, vec![inputs, register]));
        Ok(file)
    }

    fn structs(&mut self, signature: &Signature) -> Vec<Statement> {
        let mut field = |name: &str, ty: &Ty| Statement::Tail(Code::atom(format!("pub {name}: {},", self.spell(ty))));
        let inputs = signature.inputs.iter().map(|Parameter { member, is_optional, .. }| {
            field(
                &member.field,
                &if *is_optional { Ty::Optional(Box::new(member.ty.clone())) } else { member.ty.clone() },
            )
        });
        let inputs = inputs.collect();
        let mut outputs = vec![field("resource", &Ty::Builtin("Resource"))];
        outputs.extend(signature.outputs.iter().map(|output| field(&output.field, &output.ty)));
        vec![
            Statement::Control("pub struct Args".to_owned(), None, inputs),
            Statement::Blank,
            Statement::Tail(Code::atom("#[derive(Clone)]")),
            Statement::Tail(Code::atom("#[allow(dead_code, reason = \"a caller need not use every output\")]")),
            Statement::Control("pub struct Outputs".to_owned(), None, outputs),
            Statement::Blank,
        ]
    }

    /// The argument that a `config` declaration stands for, and its type without any `Option`.
    pub(super) fn component_input(&self, component: usize, item: &Item) -> (Code, Ty) {
        let input = self.signatures[component].inputs.iter().find(|input| input.member.name == item.name);
        let member = &input.expect("the signature was made of these declarations").member;
        (Code::atom("args").field(&member.field), member.ty.clone())
    }

    pub(super) fn component_export(&mut self, item: &Item, expr: &Expr) -> Checked<Vec<Statement>> {
        let value = self.expression(expr)?;
        let value = if value.ty.is_data() { value } else { self.handle(value)? };
        let value = self.output_of(value);
        let variable = self.names.fresh(&item.name, false, &self.imports);
        let (statement, value) = self.bind(&variable, value);
        let outputs = &mut self.signatures[self.inside.unwrap_or_default()].outputs;
        outputs.push(Member::new(item, value.ty.clone(), outputs.iter()));
        self.exports.insert(item.name.clone(), value.code.clone());
        Ok(vec![statement, Statement::Do(self.ctx().method("export", [Code::text(&item.logical_name), value.lent()]))])
    }

    pub(super) fn component_output(&mut self, component: Typed, index: usize, name: &str) -> Checked<Typed> {
        match self.signatures[index].outputs.iter().find(|output| output.name == name) {
            Some(output) => Ok(Typed::place(component.code.field(&output.field), output.ty.clone())),
            None if name == "urn" => self.built_in_output(component, name),
            None => Err(self.fault(format!("this component has no output `{name}`"))),
        }
    }

    /// The component that `resource` names, and the position among its inputs of the one at `position` in the block.
    fn parameter(&self, resource: &Resource, position: usize) -> Checked<(usize, usize)> {
        let (component, given) = (self.components[&resource.token], &resource.inputs[position]);
        let is_named = |input: &Parameter| {
            [&input.member.logical_name, &input.member.name].iter().any(|name| given.name() == Some(name))
        };
        let found = self.signatures[component].inputs.iter().position(is_named);
        Ok((component, found.ok_or_else(|| given.key.at.fault("the component has no such input"))?))
    }

    /// Declares an output for each input at `positions`, to be resolved later.
    pub(super) fn defer<'e>(
        &mut self,
        item: &Item,
        resource: &'e Resource,
        positions: impl Iterator<Item = usize>,
        statements: &mut Vec<Statement>,
        late: &mut Vec<Late<'e>>,
    ) -> Checked<Vec<(usize, Typed)>> {
        let mut deferred = Vec::new();
        for position in positions {
            let (component, index) = self.parameter(resource, position)?;
            let input = &mut self.signatures[component].inputs[index];
            input.is_deferred = true;
            let (ty, hint) = (input.member.ty.resolved(), format!("{}_{}", item.name, input.member.name));
            let [output, resolver] =
                [hint.clone(), hint + "_resolver"].map(|hint| self.names.fresh(&hint, false, &self.imports));
            let pair = self.ctx().method(format!("deferred::<{}>", self.spell(&ty)), []);
            statements.push(Statement::Let(format!("({output}, {resolver})"), None, pair));
            deferred.push((position, Typed::place(Code::variable(&output), ty.clone().output())));
            late.push(Late { resolver, value: &resource.inputs[position].value, ty });
        }
        Ok(deferred)
    }

    pub(super) fn resolve(&mut self, late: Late<'_>) -> Checked<Statement> {
        let value = self.eventual_as(late.value, &late.ty)?;
        Ok(Statement::Do(Code::atom(late.resolver).method("resolve", [value.lent()])))
    }

    pub(super) fn instantiate(&mut self, declaration: Declaration<'_>, name: Code, options: Code) -> Checked<Typed> {
        let (resource, component) = (declaration.resource, self.components[&declaration.resource.token]);
        let mut fields = Vec::new();
        let mut unset = self.signatures[component].inputs.clone();
        for (position, given) in
            resource.inputs.iter().enumerate().filter(|(_, given)| given.value.kind != ExprKind::Null)
        {
            let index = self.parameter(resource, position)?.1;
            let Parameter { member, is_optional, .. } = self.signatures[component].inputs[index].clone();
            let value = match declaration.deferred.iter().find(|(deferred, _)| *deferred == position) {
                Some((_, output)) => output.clone(),
                None => self.eventual_as(&given.value, &member.ty.resolved())?,
            };
            let ty = if value.ty.holds_output() { member.ty.output() } else { member.ty };
            let value = self.lift(|checker| checker.convert(value, &ty))?.owned();
            self.signatures[component].inputs[index].member.ty = ty;
            let value = if is_optional { Code::call("Some", [value]) } else { value };
            unset.retain(|input| input.member.field != member.field);
            let is_shorthand = value == Code::variable(&member.field);
            fields.push(
                if is_shorthand { value } else { Code::atom(member.field).infix(":", value) }
                    .commented(&given.comments.0),
            );
        }
        for Parameter { member, is_optional, .. } in unset {
            if !is_optional {
                return Err(declaration.item.at.fault(format!("the component needs `{}`", member.name)));
            }
            fields.push(Code::atom(format!("{}: None", member.field)));
        }
        let module = self.signatures[component].module.clone();
        let module = if self.inside.is_some() { self.imports.name("crate", &module) } else { module };
        let arguments = [self.ctx(), name, Code::Group(format!("{module}::Args {{"), fields), options];
        Ok(Typed::new(Code::call(format!("{module}::new"), arguments).tried(), Ty::Component(component)))
    }
}
