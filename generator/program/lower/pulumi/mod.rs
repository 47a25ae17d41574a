//! The back end for Pulumi: what a program asks of the engine, and the options and results of that.

pub(super) mod component;
mod outputs;

use heck::ToSnakeCase;

pub use self::component::Modules;
use super::code::{ident, member, path};
use super::expression::slice_of_strings;
use super::{Backend, Code, Form, Lowering, Value, calls, closures, rust, types};
use crate::program::typed::{Detail, Expr, Op, OptionsOf, Request, Ty};

pub struct Pulumi;

impl Backend for Pulumi {
    fn runtime(&self) -> &'static str {
        "pulumi"
    }

    fn context(&self) -> &'static str {
        "ctx"
    }

    fn run_arguments(&self) -> &'static str {
        ""
    }

    fn references_are_copy(&self) -> bool {
        false
    }

    fn supports(&self, op: &Op) -> bool {
        !matches!(op, Op::Reference(_) | Op::Block(_))
    }

    fn lower(&self, cx: &mut Lowering<'_>, expr: &Expr) -> Value {
        match &expr.op {
            Op::Eventual(op) => outputs::lower(cx, *op, expr).into(),
            Op::Request(op) => request(cx, op, expr),
            Op::Detail(op) => detail(cx, op, expr),
            _ => unreachable!("the rest is the same for any engine"),
        }
    }
}

fn request(cx: &mut Lowering<'_>, request: &Request, expr: &Expr) -> Value {
    let operands = |cx: &mut Lowering<'_>| expr.operands.iter().map(|operand| cx.passed(operand)).collect::<Vec<_>>();
    let code = match request {
        Request::Create(id) | Request::Read(id) => calls::resource(cx, *id, expr),
        Request::Invoke(id) => calls::function(cx, *id, expr),
        Request::Call { resource, method, .. } => calls::method(cx, *resource, *method, expr),
        Request::Exists(id) => cx.context().method_of("exists", &types::lower(cx, &Ty::Resource(*id)), operands(cx)),
        Request::Instantiate => component::instantiate(cx, expr),
        Request::Marker(token) => {
            let arguments = [Code::text(token)].into_iter().chain(operands(cx));
            cx.context().method("component_with", arguments.chain([rust!([] | ctx | Ok(ctx.owner().clone()))])).tried()
        }
        Request::Stash => {
            cx.context().method("register", [Code::text("pulumi:index:Stash")].into_iter().chain(operands(cx)))
        }
        Request::StackReference => {
            Code::call(member(cx.runtime("StackReference"), "new_with"), [cx.context()].into_iter().chain(operands(cx)))
        }
        Request::Export => cx.context().method("export", operands(cx)),
        Request::Config { namespace, key, value, is_optional, is_secret } => {
            let config = match namespace {
                Some(namespace) => cx.context().method("config_of", [Code::text(namespace)]),
                None => cx.context().method("config", []),
            };
            let getter =
                [if *is_optional { "get" } else { "require" }, if *is_secret { "_secret" } else { "" }].concat();
            config.method_of(&getter, &types::lower(cx, value), [Code::text(key)]).tried()
        }
        Request::RequireVersion => {
            cx.context().method("require_pulumi_version", [cx.borrowed(&expr.operands[0])]).tried()
        }
        Request::Hook => hook(cx, expr),
        Request::Wait => cx.context().method("wait", [cx.borrowed(&expr.operands[0])]).tried(),
        Request::RootDirectory => {
            cx.context().method("root_directory", []).method("display", []).method("to_string", [])
        }
        Request::Stack => return Form::Borrowed.of(cx.context().method("stack", [])),
        Request::Project => return Form::Borrowed.of(cx.context().method("project", [])),
        Request::Organization => return Form::Borrowed.of(cx.context().method("organization", [])),
        Request::ComponentName => return Form::Borrowed.of(component::own_name(cx)),
    };
    code.into()
}

/// A hook that runs a command. One for errors asks for another attempt by succeeding.
fn hook(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let ([name, options, command], on_error) = (expr.parts(), expr.ty == Ty::Hook { on_error: true });
    cx.needs.runtime_features.insert("callbacks");
    let handler = closures::callback(cx, command, |cx, event, words| {
        let (process, words) =
            (cx.imports.name("std::process", "Command"), slice_of_strings(cx, words).owned(&words.ty));
        let failure = Code::macro_call(path("format"), [Code::text("the command ended with {status}")]);
        let outcome = match on_error {
            true => rust!([] Ok(status.success())),
            false => rust!([failure] if status.success() { Ok(()) } else { Err(pulumi::Error::new(#failure)) }),
        };
        let body = rust!([words, outcome] {
            let command = #words;
            let status = #process::new(&command[0]).args(&command[1..]).status()?;
            #outcome
        });
        (event, body)
    });
    match on_error {
        true => cx.context().method("error_hook", [cx.passed(name), handler]).tried(),
        false => cx.context().method("hook", [cx.passed(name), cx.owned(options), handler]).tried(),
    }
}

fn detail(cx: &mut Lowering<'_>, detail: &Detail, expr: &Expr) -> Value {
    let operand = |index: usize| &expr.operands[index];
    let call = |cx: &mut Lowering<'_>, method| cx.as_is(operand(0)).method(method, []);
    let call_with_name = |cx: &mut Lowering<'_>, method| {
        cx.as_is(operand(0)).method_of(method, &types::lower(cx, &Ty::Any), [cx.borrowed(operand(1))])
    };
    match detail {
        Detail::Options(of) => options(cx, *of, &expr.operands).into(),
        Detail::AliasUrn => Code::call(member(cx.runtime("Alias"), "urn"), [cx.passed(operand(0))]).into(),
        Detail::ComponentInput(index) => component::own_input(cx, *index).into(),
        Detail::ComponentOutput(index) => Form::Place.of(component::output(cx, operand(0), *index)),
        Detail::Untyped => match operand(0).ty {
            Ty::Component(_) => Form::Place.of(cx.as_is(operand(0)).field(ident(component::RESOURCE))),
            _ => Form::Borrowed.of(call(cx, "resource")),
        },
        Detail::Id => call(cx, "id").into(),
        Detail::Urn => call(cx, "urn").into(),
        Detail::Name => Form::Borrowed.of(call(cx, "name")),
        Detail::Token => Form::Borrowed.of(call(cx, "token")),
        Detail::Output => call_with_name(cx, "output").into(),
        Detail::StackOutputs => call(cx, "outputs").into(),
        Detail::StackOutput => call_with_name(cx, "get").into(),
        Detail::Event(name) => {
            let field = cx.as_is(operand(0)).field(ident(&runtime_name(name)));
            if expr.ty == Ty::String { Form::Place.of(field) } else { Form::Borrowed.of(field.method("revealed", [])) }
        }
        Detail::Setting(..) | Detail::Argument(..) => unreachable!("these are lowered with what they are part of"),
    }
}

/// The builder for these options, with a call for each of `settings`.
fn options(cx: &mut Lowering<'_>, of: OptionsOf, settings: &[Expr]) -> Code {
    let builder = match of {
        OptionsOf::Resource => cx.runtime("ResourceOptions"),
        OptionsOf::Invoke => cx.runtime("InvokeOptions"),
        OptionsOf::Hook => cx.runtime_in("::callbacks", "HookOptions"),
        OptionsOf::Alias => cx.runtime("Alias"),
    };
    settings.iter().fold(Code::call(member(builder, "new"), []), |chain, setting| {
        let Op::Detail(Detail::Setting(name, comments)) = &setting.op else { unreachable!("options hold settings") };
        // This one takes an iterator, where the others take inputs.
        let value =
            setting.operands.iter().map(|it| if name == "envVarMappings" { cx.owned(it) } else { cx.passed(it) });
        chain.commented(&comments.0).method(&runtime_name(name), value)
    })
}

/// What the runtime calls an option, or a member of an event.
fn runtime_name(pcl: &str) -> String {
    match pcl {
        "type" => "token".to_owned(),
        "onDryRun" => "on_preview".to_owned(),
        _ => pcl.to_snake_case(),
    }
}
