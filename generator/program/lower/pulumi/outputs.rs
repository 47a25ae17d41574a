//! Computing with Pulumi's outputs.

use crate::program::lower::code::{binding, ident};
use crate::program::lower::{Code, Lowering, closures, rust, types};
use crate::program::typed::{Eventual, Expr, Ty};

pub fn lower(cx: &mut Lowering<'_>, op: Eventual, expr: &Expr) -> Code {
    let first = &expr.operands[0];
    // These take an output or a string by reference too, but any other value only as itself.
    let wrap = |cx: &mut Lowering<'_>, function| {
        let value = if first.ty.is_output() || first.ty == Ty::String { cx.passed(first) } else { cx.owned(first) };
        Code::call(cx.qualified(function), [value])
    };
    match op {
        Eventual::Await => awaiting(cx, expr),
        Eventual::FromValue => wrap(cx, "output"),
        Eventual::Secret => wrap(cx, "secret"),
        Eventual::Unsecret => wrap(cx, "unsecret"),
        Eventual::FromInput => {
            let (output, value, input) = (cx.runtime("Output"), cx.runtime("Value"), cx.passed(first));
            rust!([input] #output::<#value>::new(#input))
        }
        Eventual::Cast => cx.as_is(first).method_of("cast", &types::held(cx, &expr.ty), []),
        Eventual::Json => Code::call(cx.qualified("to_json"), [cx.passed(first)]),
        Eventual::Recover => {
            let output = cx.as_is(first);
            output.method(
                "recover",
                [closures::callback(cx, &expr.operands[1], |cx, error, body| (error, cx.owned(body)))],
            )
        }
        Eventual::Resolve => cx.as_is(first).method("resolve", [cx.passed(&expr.operands[1])]),
    }
}

/// `map`; `try_map` if the callback can fail; or `apply` if it needs the context.
fn awaiting(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let (function, outputs) = expr.operands.split_last().expect("an await has a callback");
    let source = match outputs {
        [only] => cx.as_is(only),
        _ => Code::call(cx.qualified("all"), [Code::tuple(outputs.iter().map(|output| cx.passed(output)))]),
    };
    let (_, body) = function.function();
    let (uses_context, can_fail) = (body.uses_context(), body.can_fail());
    let callback = closures::callback(cx, function, |cx, values, body| {
        let context = uses_context.then(|| binding(ident(cx.backend.context())));
        let body = if uses_context || can_fail { closures::result(cx, body) } else { cx.owned(body) };
        (context.into_iter().chain([closures::tuple_pattern(values)]).collect(), body)
    });
    match (uses_context, can_fail) {
        (true, _) => source.method("apply", [cx.context(), callback]),
        (false, true) => source.method("try_map", [callback]),
        (false, false) => source.method("map", [callback]),
    }
}
