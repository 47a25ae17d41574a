//! What a program adds to its stack, and the settings of that.

use syn::{Pat, parse_quote};

use super::super::code::{binding, ident, member};
use super::super::{Code, Form, Lowering, calls, closures, types};
use super::passed;
use crate::program::typed::{Block, Expr, Op, Settings, Ty, Variable};

pub fn lower(cx: &mut Lowering<'_>, op: &Block, expr: &Expr) -> Code {
    let operands = &expr.operands[..];
    match op {
        Block::Add(kind) => cx.context().method(kind, passed(cx, operands)),
        Block::Alias(id) => calls::resource(cx, *id, expr),
        Block::Repeat => {
            let [over, function] = expr.parts();
            let (name, over) = (if matches!(expr.ty, Ty::Counted(_)) { "count" } else { "for_each" }, cx.passed(over));
            let build = closures::with_parameters(cx, function, Form::Owned, |cx, patterns, body| {
                Code::closure(false, [binding(ident("stack"))].into_iter().chain(patterns), cx.owned(body))
            });
            cx.context().method(name, [over, build])
        }
        Block::Check => {
            let [name, assertions] = expr.parts();
            let stack: Pat =
                if matches!(assertions.op, Op::Block(Block::Let(_))) { parse_quote!(stack) } else { parse_quote!(_) };
            cx.context().method("check", [cx.passed(name), Code::closure(false, [stack], cx.owned(assertions))])
        }
        Block::Edit => {
            let (target, options) = (cx.passed(&operands[0]), cx.variables.fresh("options", &cx.imports));
            let edited = chain(cx, Code::path(options.clone()), &operands[1..]);
            cx.variables.release(&options);
            cx.context().method("edit_options", [target, Code::closure(false, [binding(options)], edited)])
        }
        Block::Let(variable) => sequence(cx, variable, operands),
        Block::Settings(whose) => settings(cx, whose, operands),
        Block::Address => cx.borrowed(&operands[0]),
        Block::Group => Code::tuple(passed(cx, operands)),
        Block::Setting(..) => unreachable!("it is lowered with the others"),
    }
}

fn sequence(cx: &mut Lowering<'_>, variable: &Variable, operands: &[Expr]) -> Code {
    let [first, between @ .., last] = operands else { unreachable!("see the operation") };
    let value = cx.owned(first);
    if operands[1..].iter().all(|next| next.uses(variable) == 0) {
        return Code::block(vec![value.statement()], cx.owned(last));
    }
    let name = cx.declare(variable, Form::LastUse);
    let mut statements = vec![value.bound_to(binding(name.clone()))];
    statements.extend(between.iter().map(|effect| cx.as_is(effect).statement()));
    let block = Code::block(statements, cx.owned(last));
    cx.variables.release(&name);
    block
}

fn settings(cx: &mut Lowering<'_>, whose: &Settings, operands: &[Expr]) -> Code {
    let name = cx.runtime(match whose {
        Settings::Resource => "ResourceOptions",
        Settings::Output => "OutputOptions",
        Settings::Variable(_) => "Variable",
        Settings::Module => "ModuleArgs",
        Settings::BoundModule => "ModuleOptions",
        Settings::Check => "Check",
        Settings::Cloud => "Cloud",
        Settings::KeyProvider => "KeyProvider",
        Settings::EncryptionMethod => "EncryptionMethod",
        Settings::Encryption => "Encryption",
    });
    let new = match whose {
        Settings::Variable(None) => member(name, "untyped"),
        Settings::Variable(Some(ty)) => {
            let ty = types::lower(cx, ty);
            parse_quote!(#name::<#ty>::new)
        }
        _ => member(name, "new"),
    };
    let first = operands.iter().position(|it| matches!(it.op, Op::Block(Block::Setting(..))));
    let (arguments, settings) = operands.split_at(first.unwrap_or(operands.len()));
    let start = Code::call(new, passed(cx, arguments));
    chain(cx, start, settings)
}

fn chain(cx: &mut Lowering<'_>, start: Code, settings: &[Expr]) -> Code {
    settings.iter().fold(start, |chain, setting| {
        let Op::Block(Block::Setting(name, comments)) = &setting.op else { unreachable!("settings come last") };
        let argument = |argument: &Expr| match argument.op {
            Op::Callback(_) => closures::callback(cx, argument, |cx, patterns, body| (patterns, cx.owned(body))),
            _ => cx.passed(argument),
        };
        chain.commented(&comments.0).method(name, setting.operands.iter().map(argument))
    })
}
