//! Local components: their signatures, the inputs and outputs of their bodies, and their use.

use super::convert::{convert, eventual_as};
use super::expression::check;
use super::outputs::{lift, output_of};
use super::resource::{self, ResourceBlock};
use super::{Checked, Scope};
use crate::program::syntax::Module;
use crate::program::syntax::tree::{self, ExprKind, Item, ItemKind, Resource};
use crate::program::typed::{
    Component, ComponentInput, Conversion, Detail, Eventual, Expr, Op, Request, Statement, Ty, Variable,
};

/// What the declarations of a component say, before its body or any caller is checked.
pub fn signature(module: &Module) -> Component {
    let capitalised = module.name.split(['-', '_', '.', ' ']).map(|piece| {
        let mut letters = piece.chars();
        letters.next().map(|first| first.to_uppercase().chain(letters).collect::<String>()).unwrap_or_default()
    });
    let inputs = module.program.items.iter().filter_map(|item| {
        let ItemKind::Config(config) = &item.kind else { return None };
        Some(ComponentInput {
            name: item.name.clone(),
            logical_name: item.logical_name.clone(),
            ty: Ty::from(&config.ty),
            is_optional: config.default.is_some() || config.nullable,
            is_secret: config.secret,
            is_deferred: false,
        })
    });
    Component {
        name: module.name.clone(),
        token: format!("components:index:{}", capitalised.collect::<String>()),
        inputs: inputs.collect(),
        outputs: Vec::new(),
        waits: Default::default(),
    }
}

/// In a component's body, the input that the `config` declaration `item` stands for.
pub fn own_input(scope: &Scope<'_>, item: &Item) -> Option<Expr> {
    let inputs = &scope.components.all[scope.components.inside?].inputs;
    let index = inputs.iter().position(|input| input.name == item.name)?;
    Some(Expr::new(Detail::ComponentInput(index), [], inputs[index].passed()))
}

/// The statements for an output of a component's body, which keep it in `variable`; and its type.
pub fn export(
    scope: &mut Scope<'_>,
    item: &Item,
    variable: &Variable,
    expr: &tree::Expr,
) -> Checked<(Vec<Statement>, Ty)> {
    let value = check(scope, expr)?;
    let value = output_of(if value.ty.is_data() { value } else { resource::for_option(scope, value)? });
    let ty = value.ty.clone();
    let operands = [Expr::text(&item.logical_name), Expr::variable(variable, ty.clone())];
    let export = Statement::Do(Expr::new(Request::Export, operands, Ty::Null));
    Ok((vec![Statement::Let(variable.clone(), value), export], ty))
}

/// The output `name` of `instance`, which is one of the component `index`.
pub fn output(scope: &Scope<'_>, instance: Expr, index: usize, name: &str) -> Checked<Expr> {
    let outputs = &scope.components.all[index].outputs;
    match outputs.iter().position(|(output, _)| output == name) {
        Some(found) => Ok(instance.then(Detail::ComponentOutput(found), outputs[found].1.clone())),
        None if name == "urn" => resource::untyped_output(scope, instance, name),
        None => Err(scope.fault(format!("this component has no output `{name}`"))),
    }
}

/// The input of its component that `resource` gives at `position`.
fn parameter<'s>(
    scope: &'s mut Scope<'_>,
    resource: &Resource,
    position: usize,
) -> Checked<(usize, &'s mut ComponentInput)> {
    let (component, given) = (scope.components.by_directory[&resource.token], &resource.inputs[position]);
    let is_named = |input: &ComponentInput| given.name().is_some_and(|it| it == input.logical_name || it == input.name);
    let found = scope.components.all[component].inputs.iter_mut().enumerate().find(|(_, input)| is_named(input));
    found.ok_or_else(|| given.key.at.fault("the component has no such input"))
}

/// An input of a component that is filled in after all declarations, which breaks a cycle between two components.
pub struct Deferred<'e> {
    /// Its place among the inputs that the block gives.
    position: usize,
    output: Variable,
    resolver: Variable,
    value: &'e tree::Expr,
    ty: Ty,
}

impl<'e> Deferred<'e> {
    pub fn new(scope: &mut Scope<'_>, item: &Item, resource: &'e Resource, position: usize) -> Checked<Self> {
        let (_, input) = parameter(scope, resource, position)?;
        input.is_deferred = true;
        let (ty, name) = (input.ty.resolved(), format!("{}_{}", item.name, input.name));
        let (output, resolver) = (scope.new_variable(&name), scope.new_variable(&(name + "_resolver")));
        Ok(Self { position, output, resolver, value: &resource.inputs[position].value, ty })
    }

    pub fn declaration(&self) -> Statement {
        Statement::Defer { output: self.output.clone(), resolver: self.resolver.clone(), ty: self.ty.clone() }
    }

    pub fn resolve(&self, scope: &mut Scope<'_>) -> Checked<Statement> {
        let operands = [Expr::variable(&self.resolver, Ty::Null), eventual_as(scope, self.value, &self.ty)?];
        Ok(Statement::Do(Expr::new(Eventual::Resolve, operands, Ty::Null)))
    }
}

/// One instance of the component that `block` names. An input that is given an output becomes one in the signature.
pub fn instantiate(scope: &mut Scope<'_>, block: ResourceBlock<'_>, name: Expr, options: Expr) -> Checked<Expr> {
    let (resource, component) = (block.resource, scope.components.by_directory[&block.resource.token]);
    let (mut operands, mut given) = (vec![name, options], Vec::new());
    for (position, field) in resource.inputs.iter().enumerate().filter(|(_, it)| it.value.kind != ExprKind::Null) {
        let (index, input) = parameter(scope, resource, position)?;
        let ComponentInput { ty, is_optional, .. } = input.clone();
        let value = match block.deferred.iter().find(|deferred| deferred.position == position) {
            Some(deferred) => Expr::variable(&deferred.output, deferred.ty.clone().output()),
            None => eventual_as(scope, &field.value, &ty.resolved())?,
        };
        let ty = if value.ty.holds_output() { ty.output() } else { ty };
        let value = lift(scope, |scope| convert(scope, value, &ty))?;
        let input = &mut scope.components.all[component].inputs[index];
        input.ty = ty;
        let value = if is_optional { value.then(Conversion::ToOptional, input.passed()) } else { value };
        operands.push(value.then(Detail::Argument(index, field.comments.clone()), Ty::Input));
        given.push(index);
    }
    let inputs = scope.components.all[component].inputs.iter().enumerate();
    for (index, input) in inputs.filter(|(index, _)| !given.contains(index)) {
        if !input.is_optional {
            return Err(block.item.at.fault(format!("the component needs `{}`", input.name)));
        }
        let absent = Expr::new(Op::Absent, [], input.passed());
        operands.push(absent.then(Detail::Argument(index, Default::default()), Ty::Input));
    }
    Ok(Expr::new(Request::Instantiate, operands, Ty::Component(component)))
}
