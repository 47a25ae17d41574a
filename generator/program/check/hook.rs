//! Hooks: commands that the engine has run around a resource's operations.

use super::convert::eventual_as;
use super::expression::check;
use super::options::{set, setting};
use super::scope::Binding;
use super::{Checked, Scope};
use crate::program::syntax::tree::{self, ExprKind, Hook, Item};
use crate::program::typed::{Detail, Expr, Op, OptionsOf, Request, Ty};

const EVENTS: &[&str] =
    &["afterCreate", "afterDelete", "afterUpdate", "beforeCreate", "beforeDelete", "beforeUpdate", "onError"];

pub fn declare(scope: &mut Scope<'_>, item: &Item, hook: &Hook) -> Checked<Expr> {
    let mut settings = Vec::new();
    for field in hook.settings.iter().filter(|field| field.name() != Some("command")) {
        let Some(name @ ("onDryRun" | "ignoreErrors")) = field.name().filter(|_| !hook.on_error) else {
            return Err(field.key.at.fault("this is not a setting of this kind of hook"));
        };
        settings.push(set(name, [setting(scope, &field.value, &Ty::Bool)?]));
    }
    let command = hook.settings.get("command").ok_or_else(|| item.at.fault("a hook needs a `command`"))?;
    let options = Expr::new(Detail::Options(OptionsOf::Hook), settings, Ty::Options);
    let operands = [Expr::text(&item.logical_name), options, callback(scope, command)?];
    Ok(Expr::new(Request::Hook, operands, Ty::Hook { on_error: hook.on_error }))
}

/// The callback from an event to the words of `command`.
fn callback(scope: &mut Scope<'_>, command: &tree::Expr) -> Checked<Expr> {
    let event = scope.new_variable("event");
    let member = |name, ty| (name, Expr::variable(&event, Ty::Any).then(Detail::Event(name), ty));
    let texts = ["urn", "id", "name", "type"].map(|name| member(name, Ty::String));
    let values = ["newInputs", "oldInputs", "newOutputs", "oldOutputs"].map(|name| member(name, Ty::Any));
    let bindings = vec![("args".to_owned(), Binding::Group([texts, values].concat()))];
    let words = scope.with_bound(bindings, |scope| eventual_as(scope, command, &Ty::String.list()))?;
    if words.ty.holds_output() || words.uses_context() {
        return Err(command.at.fault("the command of a hook cannot use an output or the context"));
    }
    if matches!(&command.kind, ExprKind::List(words) if words.is_empty()) {
        return Err(command.at.fault("the command is empty"));
    }
    Ok(words.then(Op::Callback(vec![event]), Ty::String.list()))
}

/// The option `hooks` of a resource, as a setting for each hook under the name of its event.
pub fn settings(scope: &mut Scope<'_>, hooks: &tree::Expr) -> Checked<Vec<Expr>> {
    let mut settings = Vec::new();
    for field in hooks.literal_fields()?.iter() {
        let event = field.name().filter(|event| EVENTS.contains(event));
        let event = event.ok_or_else(|| field.key.at.fault("no hook runs at such an event"))?;
        for hook in field.value.literal_items()? {
            let hook = check(scope, hook)?;
            if hook.ty != (Ty::Hook { on_error: event == "onError" }) {
                return Err(scope.fault(format!("this is not the kind of hook that `{event}` takes")));
            }
            settings.push(set(event, [hook]));
        }
    }
    Ok(settings)
}
