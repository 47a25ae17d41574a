//! Hooks: commands that the engine has run around a resource's operations.

use heck::ToSnakeCase;

use super::options::literal_items;
use super::ty::{Ty, Typed};
use super::{Binding, Checked, Checker};
use crate::program::emit::{Code, Statement};
use crate::program::tree::{Expr, ExprKind, Hook, Item};

const EVENTS: &[&str] =
    &["afterCreate", "afterDelete", "afterUpdate", "beforeCreate", "beforeDelete", "beforeUpdate", "onError"];

impl Checker<'_> {
    pub(super) fn hook(&mut self, item: &Item, hook: &Hook) -> Checked<Typed> {
        self.needs.runtime_features.insert("callbacks");
        let mut arguments = vec![Code::text(&item.logical_name)];
        if !hook.on_error {
            arguments.push(Code::call(self.imports.name("pulumi::callbacks", "HookOptions") + "::new", []));
        }
        for setting in hook.settings.iter().filter(|setting| setting.name() != Some("command")) {
            let method = match setting.name() {
                Some("onDryRun") if !hook.on_error => "on_preview",
                Some("ignoreErrors") if !hook.on_error => "ignore_errors",
                _ => return Err(setting.key.at.fault("this is not a setting of this kind of hook")),
            };
            let value = self.setting(&setting.value, &Ty::Bool)?.owned();
            arguments[1] = arguments[1].clone().method(method, [value]);
        }
        let command = hook.settings.get("command").ok_or_else(|| item.at.fault("a hook needs a `command`"))?;
        arguments.push(self.handler(command, hook.on_error)?);
        let method = if hook.on_error { "error_hook" } else { "hook" };
        Ok(Typed::new(self.ctx().method(method, arguments).tried(), Ty::Hook(hook.on_error)))
    }

    /// The closure that runs `command`. An error hook asks for another attempt by succeeding.
    fn handler(&mut self, command: &Expr, on_error: bool) -> Checked<Code> {
        let event = self.names.fresh("event", false, &self.imports);
        let field = |name| Code::variable(&event).field(name);
        let texts = [("urn", "urn"), ("id", "id"), ("name", "name"), ("type", "token")];
        let texts = texts.map(|(member, name)| (member, Typed::place(field(name), Ty::String)));
        let values = ["newInputs", "oldInputs", "newOutputs", "oldOutputs"].map(|member| {
            (
                member,
                Typed::reference(Code::variable(&event).field(&member.to_snake_case()).method("revealed", []), Ty::Any),
            )
        });
        let args = Binding::Group(texts.into_iter().chain(values).collect());
        let words = self
            .with_bound(vec![("args".to_owned(), args)], |checker| checker.eventual_as(command, &Ty::String.list()))?;
        self.names.release(&event);
        if words.ty.holds_output() || words.code.uses("ctx") {
            return Err(command.at.fault("the command of a hook cannot use an output or the context"));
        }
        if matches!(&command.kind, ExprKind::List(words) if words.is_empty()) {
            return Err(command.at.fault("the command is empty"));
        }
        let words = match words.owned() {
            Code::Group(opening, words) if opening == "vec![" => Code::array(words),
            words => words,
        };
        let process = self.imports.name("std::process", "Command");
        let status = Code::atom(format!("{process}::new(&command[0]).args(&command[1..]).status()?"));
        let outcome = if on_error {
            Code::atom("Ok(status.success())")
        } else {
            Code::If(Box::new(
                ["status.success()", "Ok(())", "Err(format!(\"the command ended with {status}\").into())"]
                    .map(Code::atom),
            ))
        };
        let steps =
            vec![Statement::Let("command".to_owned(), None, words), Statement::Let("status".to_owned(), None, status)];
        let body = Code::after(steps, outcome);
        let parameter = if body.uses(&event) { event.clone() } else { "_".to_owned() };
        Ok(self.owning_closure(&parameter, vec![event], body))
    }

    pub(super) fn hook_options(&mut self, hooks: &Expr) -> Checked<Vec<Code>> {
        let mut calls = Vec::new();
        for field in self.literal_fields(hooks)?.iter() {
            let event = field.name().filter(|event| EVENTS.contains(event));
            let event = event.ok_or_else(|| field.key.at.fault("no hook runs at such an event"))?;
            for hook in literal_items(&field.value)? {
                let hook = self.expression(hook)?;
                if hook.ty != Ty::Hook(event == "onError") {
                    return Err(self.fault(format!("this is not the kind of hook that `{event}` takes")));
                }
                calls.push(Code::call(event.to_snake_case(), [hook.borrowed()]));
            }
        }
        Ok(calls)
    }
}
