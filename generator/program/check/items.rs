//! Declarations as statements.

use std::collections::{BTreeSet, HashSet};

use super::input::Slot;
use super::resource::Declaration;
use super::ty::{Form, Ty, Typed};
use super::{Binding, Checked, Checker, Mode, limits, order};
use crate::program::emit::{Code, Statement};
use crate::program::tree::{Config, Fault, Item, ItemKind, Program};

impl Checker<'_> {
    /// The statements of `program`, or a fault for each declaration that has one of its own.
    pub fn body(&mut self, program: &Program) -> Result<Vec<Statement>, Vec<Fault>> {
        let order = order::sort(&program.items).map_err(|fault| vec![fault])?;
        self.refuse_deadlocks(&program.items, &order).map_err(|fault| vec![fault])?;
        let mut referenced = HashSet::new();
        program.items.iter().for_each(|item| item.references(&mut |_, name| referenced.extend([name])));
        // Every declaration has its variable before any closure picks a name.
        let variables: Vec<String> = program.items.iter().map(|item| self.variable(item)).collect();
        let (mut body, mut late, mut faults, mut failed) = (Vec::new(), Vec::new(), Vec::new(), HashSet::new());
        let mut was_resource = false;
        for &index in &order.items {
            let (item, variable) = (&program.items[index], variables[index].as_str());
            let mut is_doomed = false;
            item.references(&mut |_, name| is_doomed |= failed.contains(name));
            self.at = item.at;
            self.refuel(item);
            let mut statements = Vec::new();
            let done = match &item.kind {
                _ if is_doomed => Err(None),
                ItemKind::Resource(resource) => {
                    let positions =
                        (0..resource.inputs.len()).filter(|input| order.deferred.contains(&(index, *input)));
                    self.defer(item, resource, positions, &mut statements, &mut late)
                        .and_then(|deferred| {
                            let used = Some(variable).filter(|_| referenced.contains(item.name.as_str()));
                            let value =
                                self.declare(Declaration { item, resource, variable: used, deferred: &deferred })?;
                            statements.extend(self.bind_resource(item, variable, used.is_some(), value));
                            Ok(())
                        })
                        .map_err(Some)
                }
                _ => self.statements(item, variable).map(|made| statements.extend(made)).map_err(Some),
            };
            if let Err(fault) = done {
                faults.extend(fault);
                failed.extend((!matches!(item.kind, ItemKind::Output(_))).then_some(item.name.as_str()));
            }
            let comments: Vec<String> = item.comments.0.iter().cloned().chain(self.remarks.drain(..)).collect();
            let is_resource = matches!(item.kind, ItemKind::Resource(_));
            // Examples are kept short.
            let stands_apart = self.mode != Mode::Example && (is_resource || was_resource || !comments.is_empty());
            body.extend((stands_apart && !body.is_empty()).then_some(Statement::Blank));
            body.extend(comments.into_iter().map(Statement::Comment).chain(statements));
            was_resource = is_resource;
        }
        for input in late.into_iter().filter(|_| faults.is_empty()).collect::<Vec<_>>() {
            self.resolve(input).map_or_else(|fault| faults.push(fault), |statement| body.push(statement));
        }
        body.extend(program.closing.0.iter().cloned().map(Statement::Comment));
        let mut assumed = self.assumptions.take();
        assumed.extend((self.mode != Mode::Example && !assumed.is_empty()).then_some(Statement::Blank));
        body.splice(..0, assumed);
        if faults.is_empty() { Ok(body) } else { Err(faults) }
    }

    fn variable(&mut self, item: &Item) -> String {
        match item.kind {
            ItemKind::Output(_) | ItemKind::RequiredVersion(_) => String::new(),
            _ => self.names.fresh(&item.name, false, &self.imports),
        }
    }

    fn statements(&mut self, item: &Item, variable: &str) -> Checked<Vec<Statement>> {
        let value = match &item.kind {
            ItemKind::Local(expr) => match self.std_function(expr) {
                Some(result) => {
                    let value = self.expression(&result?)?;
                    let (statement, value) = self.bind(variable, value);
                    self.declared.insert(item.name.clone(), Binding::Group(vec![("result", value)]));
                    return Ok(vec![statement]);
                }
                None => self.expression(expr)?,
            },
            ItemKind::Config(config) => self.config(item, config)?,
            ItemKind::Hook(hook) => self.hook(item, hook)?,
            ItemKind::Output(expr) if self.inside.is_some() => return self.component_export(item, expr),
            ItemKind::Output(expr) => {
                let value = self.input(expr, Slot::ANY)?.code;
                let method = if self.is_terraform() { "output" } else { "export" };
                return Ok(vec![Statement::Do(self.ctx().method(method, [Code::text(&item.logical_name), value]))]);
            }
            ItemKind::RequiredVersion(range) => {
                let range = self.setting(range, &Ty::String)?.borrowed();
                return Ok(vec![Statement::Do(self.ctx().method("require_pulumi_version", [range]).tried())]);
            }
            ItemKind::Resource(_) => unreachable!("the caller declares resources"),
        };
        if matches!(item.kind, ItemKind::Local(_)) && !limits::is_small(&value.ty) {
            return Err(item.at.fault("this value is nested too deeply"));
        }
        let (statement, value) = self.bind(variable, value);
        self.declared.insert(item.name.clone(), Binding::Value(value));
        Ok(vec![statement])
    }

    /// `let variable = value;`, and the variable.
    pub(super) fn bind(&mut self, variable: &str, value: Typed) -> (Statement, Typed) {
        let is_literal = value.form == Form::Borrowed && value.code.is_literal();
        self.names.set_copy(variable, is_literal || value.ty.is_copy());
        let form = if is_literal { Form::Borrowed } else { Form::Place };
        let bound = Typed { code: Code::variable(variable), ty: value.ty.clone(), form };
        // An integer that only literals went into would be an `i32`.
        let mut mentioned = BTreeSet::new();
        value.code.variables(&mut mentioned);
        let ty = (value.ty == Ty::Integer && mentioned.is_empty()).then(|| "i64".to_owned());
        (Statement::Let(variable.to_owned(), ty, if is_literal { value.code } else { value.owned() }), bound)
    }

    fn bind_resource(&mut self, item: &Item, variable: &str, is_used: bool, value: Typed) -> Vec<Statement> {
        self.declared
            .insert(item.name.clone(), Binding::Value(Typed::place(Code::variable(variable), value.ty.clone())));
        match value.code {
            // The loop of a range has declared the variable itself.
            Code::Block(mut statements) => {
                statements.pop();
                statements
            }
            code if is_used || value.ty.is_output() || matches!(code, Code::If(_)) => {
                vec![Statement::Let(variable.to_owned(), None, code)]
            }
            code => vec![Statement::Do(code)],
        }
    }

    fn config(&mut self, item: &Item, config: &Config) -> Checked<Typed> {
        let ty = Ty::from(&config.ty);
        let default = config.default.as_ref().map(|default| self.eventual_as(default, &ty)).transpose()?;
        let is_optional = default.is_some() || config.nullable;
        let (given, held) = match self.inside {
            Some(component) => self.component_input(component, item),
            None => {
                let getter =
                    [if is_optional { "get" } else { "require" }, if config.secret { "_secret" } else { "" }].concat();
                let getter = format!("{getter}::<{}>", self.spell(&ty));
                let read = self.ctx().method("config", []).method(getter, [Code::text(&item.logical_name)]).tried();
                (read, if config.secret { ty.output() } else { ty })
            }
        };
        let has_default = default.is_some();
        let value = match default {
            Some(default) => self.lift(|checker| checker.or_else(given, held, default))?,
            None if is_optional => Typed::new(given, Ty::Optional(Box::new(held))),
            None => Typed::new(given, held),
        };
        if config.secret && (has_default || self.inside.is_some()) { self.marked("secret", value) } else { Ok(value) }
    }
}

/// Puts `_` before each variable of `body` that nothing reads.
pub fn mark_unused(body: &mut [Statement]) {
    let mut used = HashSet::new();
    for statement in body.iter_mut().rev() {
        if let Statement::Let(name, ..) = statement
            && !name.contains(' ')
            && !used.contains(name)
        {
            name.insert(0, '_');
        }
        statement.children(&mut |code| {
            let mut mentioned = BTreeSet::new();
            code.variables(&mut mentioned);
            used.extend(mentioned.into_iter().map(str::to_owned));
        });
    }
}
