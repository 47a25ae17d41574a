//! The expressions that the engine evaluates, as the runtime's operators, methods and functions.

use syn::parse_quote;

use super::super::code::member;
use super::super::expression::symbol;
use super::super::{Code, Form, Lowering, closures, types};
use super::{passed, structs};
use crate::plan::names;
use crate::program::syntax::tree::Operator;
use crate::program::typed::{Expr, Gather, Op, Reference, Ty};

pub fn lower(cx: &mut Lowering<'_>, op: &Reference, expr: &Expr) -> Code {
    let operands = &expr.operands[..];
    let call = |cx: &mut Lowering<'_>, function| Code::call(function, passed(cx, operands));
    let imported = |cx: &mut Lowering<'_>, name| {
        let function = cx.runtime(name);
        call(cx, function)
    };
    match op {
        Reference::Raw(text) => Code::call(cx.runtime("raw"), [Code::text(text)]),
        Reference::Null => Code::call(member(cx.runtime("Value"), "null"), []),
        Reference::Path(name) => Code::call(member(cx.qualified("path"), name), []),
        Reference::Workspace => Code::call(cx.qualified("workspace"), []),
        Reference::Lift => {
            let (reference, held) = (cx.runtime("Ref"), types::held(cx, &expr.ty));
            call(cx, parse_quote!(#reference::<#held>::new))
        }
        Reference::Forget => Code::call(member(cx.runtime("Value"), "new"), passed(cx, operands)),
        Reference::Cast => cx.as_is(&operands[0]).method_of("cast", &types::held(cx, &expr.ty), []),
        Reference::Unwrap => method(cx, "unwrap", operands),
        Reference::Blocks => Code::call(cx.qualified("blocks"), passed(cx, operands)),
        Reference::Attribute(name) => {
            let reader = if operands[0].ty == Ty::Module { "output" } else { "attribute" };
            cx.as_is(&operands[0]).method(reader, [Code::text(name)])
        }
        Reference::Field(name) => structs::field(cx, expr, name),
        Reference::Length => method(cx, "length", operands),
        Reference::At => method(cx, "at", operands),
        Reference::Get => method(cx, "get", operands),
        Reference::Binary(operator) => binary(cx, *operator, operands),
        Reference::Conditional => imported(cx, "conditional"),
        Reference::When => imported(cx, "when"),
        Reference::Append => imported(cx, "append"),
        Reference::For(gather) => comprehension(cx, *gather, operands),
        Reference::EachInstance | Reference::Splat => {
            let [collection, function] = expr.parts();
            let form = if collection.ty.is_output() { Form::Owned } else { Form::Place };
            let name = if *op == Reference::Splat { "splat" } else { "map" };
            cx.as_is(collection).method(name, [closure(cx, function, form, 0, |body| body)])
        }
        Reference::Call(name) => {
            Code::call(member(cx.runtime("functions"), &names::ident(name, &[])), passed(cx, operands))
        }
        Reference::CallByName(name) => {
            Code::macro_call(cx.qualified("call"), [Code::text(name)].into_iter().chain(passed(cx, operands)))
        }
        Reference::CallExpanded(name) => {
            Code::call(cx.qualified("call_expanded"), [Code::text(name), cx.passed(&operands[0])])
        }
    }
}

/// A method of the first operand, which is given the others.
fn method(cx: &mut Lowering<'_>, name: &str, operands: &[Expr]) -> Code {
    cx.as_is(&operands[0]).method(name, passed(cx, &operands[1..]))
}

/// Rust's comparisons have to give a `bool`, and its `&&` and `||` take nothing else.
fn binary(cx: &mut Lowering<'_>, operator: Operator, operands: &[Expr]) -> Code {
    let symbol = match operator {
        Operator::Equal => return method(cx, "equals", operands),
        Operator::NotEqual => return method(cx, "not_equals", operands),
        Operator::Less => return method(cx, "less_than", operands),
        Operator::LessOrEqual => return method(cx, "at_most", operands),
        Operator::Greater => return method(cx, "greater_than", operands),
        Operator::GreaterOrEqual => return method(cx, "at_least", operands),
        Operator::And => syn::BinOp::BitAnd(Default::default()),
        Operator::Or => syn::BinOp::BitOr(Default::default()),
        arithmetic => symbol(arithmetic),
    };
    let has = |number| operands.iter().any(|operand| operand.op == Op::Integer(number));
    cx.odd.extend(match operator {
        Operator::Multiply | Operator::Divide if has(0) => Some("erasing_op"),
        Operator::Remainder if has(1) || has(-1) => Some("modulo_one"),
        Operator::Add | Operator::Multiply | Operator::Remainder => None,
        _ => (operands[0] == operands[1]).then_some("eq_op"),
    });
    cx.as_is(&operands[0]).binary(symbol, cx.passed(&operands[1]))
}

/// A `for` expression, by the shortest method that can say it.
fn comprehension(cx: &mut Lowering<'_>, gather: Gather, operands: &[Expr]) -> Code {
    let (collection, make, test) = (&operands[0], &operands[1], operands.get(2));
    let ([key, item], made) = make.function() else { unreachable!("see the operation") };
    let is = |expr: &Expr, variable| matches!(&expr.op, Op::Variable(used) if used == variable);
    let uses_key = operands[1..].iter().any(|function| function.uses(key) > 0);
    let (held, base) = (collection.ty.core(), cx.as_is(collection));
    let mut lower = |function, skipped, part| closure(cx, function, Form::Owned, skipped, part);
    match (gather, test, held) {
        (Gather::List, None, _) if !uses_key => base.method("map", [lower(make, 1, |body| body)]),
        (Gather::List, Some(test), _) if !uses_key && is(made, item) => {
            base.method("filter", [lower(test, 1, |body| body)])
        }
        (Gather::List, None, Ty::List(_)) => base.method("map_indexed", [lower(make, 0, |body| body)]),
        (Gather::List, None, Ty::Map(_)) => base.method("map_entries", [lower(make, 0, |body| body)]),
        (Gather::Map, None, Ty::Map(_)) if is(&made.operands[0], key) => {
            base.method("map_values", [lower(make, 0, |entry| &entry.operands[1])])
        }
        _ => {
            let filter = |entries: Code, test| entries.method("filter", [lower(test, 0, |body| body)]);
            let entries = test.into_iter().fold(base.method("entries", []), filter);
            let name = match gather {
                Gather::List => "map",
                Gather::Map => "to_map",
                Gather::Groups => "group",
            };
            entries.method(name, [lower(make, 0, |body| body)])
        }
    }
}

/// A closure that takes all but the first `skipped` parameters of `function`, and gives that `part` of its body.
fn closure(cx: &mut Lowering<'_>, function: &Expr, form: Form, skipped: usize, part: fn(&Expr) -> &Expr) -> Code {
    let (parameters, body) = function.function();
    let (parameters, body) = (&parameters[skipped..], part(body));
    // Clippy would have a closure that only calls a function be that function.
    let passes_on = body.operands.iter().map(|it| &it.op).cloned().eq(parameters.iter().cloned().map(Op::Variable));
    closures::with_variables(cx, parameters, body, form, |cx, patterns, body| match cx.owned(body).0 {
        syn::Expr::Call(call) if passes_on && form == Form::Owned && is_function(body) => Code(*call.func),
        body => Code::closure(false, patterns, Code(body)),
    })
}

fn is_function(call: &Expr) -> bool {
    use Reference::{Blocks, Call, Conditional, When};
    matches!(call.op, Op::Reference(Call(_) | Blocks | Conditional | When))
}
