//! Closures: their parameters, what they capture, and how a failure leaves them.

use syn::{Pat, parse_quote};

use super::code::{binding, path};
use super::value::is_copy;
use super::variables::usual_name;
use super::{Code, Form, Lowering, rust};
use crate::program::typed::{Conversion, Expr, Op, Variable};

/// Runs `lower` with the parameters of the closure `function` in scope, as `form`. It is given their patterns, which
/// are `_` for those that are not used, and the body.
pub fn with_parameters<'p, T>(
    cx: &mut Lowering<'p>,
    function: &Expr,
    form: Form,
    lower: impl FnOnce(&mut Lowering<'p>, Vec<Pat>, &Expr) -> T,
) -> T {
    let (parameters, body) = function.function();
    with_variables(cx, parameters, body, form, lower)
}

/// The same for some of a closure's parameters, and a part of its body.
pub fn with_variables<'p, T>(
    cx: &mut Lowering<'p>,
    parameters: &[Variable],
    body: &Expr,
    form: Form,
    lower: impl FnOnce(&mut Lowering<'p>, Vec<Pat>, &Expr) -> T,
) -> T {
    let declare = |parameter: &Variable| {
        // `value` says more than `size_2` does beside `size`.
        let is_namesake = cx.variables.is_taken(&usual_name(&parameter.name));
        let parameter = &if is_namesake { Variable { name: "value".into(), ..*parameter } } else { parameter.clone() };
        let form = if form == Form::Place && body.uses_once(parameter) { Form::LastUse } else { form };
        (body.uses(parameter) > 0).then(|| cx.declare(parameter, form))
    };
    let names: Vec<_> = parameters.iter().map(declare).collect();
    let lowered =
        lower(cx, names.iter().map(|name| name.clone().map_or_else(|| parse_quote!(_), binding)).collect(), body);
    names.iter().flatten().for_each(|name| cx.variables.release(name));
    lowered
}

/// The one pattern for several values that come as a tuple.
pub fn tuple_pattern(mut patterns: Vec<Pat>) -> Pat {
    if patterns.len() == 1 { patterns.remove(0) } else { parse_quote!((#(#patterns),*)) }
}

/// An [`Op::Closure`] of one value. It returns a `Result` if its body can fail.
pub fn closure(cx: &mut Lowering<'_>, function: &Expr, form: Form) -> Code {
    with_parameters(cx, function, form, |cx, mut patterns, body| match body.can_fail() {
        true => fallible(cx, patterns.pop(), |cx| result(cx, body)),
        false => Code::closure(false, patterns, cx.owned(body)),
    })
}

/// A closure whose `body` gives a `Result`. It names that type, which `?` could not infer.
pub fn fallible<'p>(
    cx: &mut Lowering<'p>,
    parameter: Option<Pat>,
    body: impl FnOnce(&mut Lowering<'p>) -> Code,
) -> Code {
    let (result, body) = (cx.qualified("Result"), body(cx));
    rust!([body] |#parameter| -> #result<_> { #body })
}

/// `value` as a `Result` with the runtime's error.
pub fn result(cx: &mut Lowering<'_>, value: &Expr) -> Code {
    match cx.owned(value).0 {
        // Decoding has that error already, so no `?` has to convert it.
        syn::Expr::Try(decoded) if value.op == Op::Conversion(Conversion::Decode) => Code(*decoded.expr),
        other => ok(Code(other)),
    }
}

/// `Ok(value)`. In a block, that goes around the last expression.
pub fn ok(value: Code) -> Code {
    match value.0 {
        syn::Expr::Block(syn::ExprBlock { block: syn::Block { mut stmts, .. }, .. }) => {
            let Some(syn::Stmt::Expr(last, None)) = stmts.pop() else { unreachable!("a block ends in its value") };
            Code::block(stmts, ok(Code(last)))
        }
        value => Code::call(path("Ok"), [Code(value)]),
    }
}

/// An [`Op::Callback`], for which `lower` makes the parameters and the body. It may run after its scope has ended, so it
/// comes in a block that clones what it captures.
pub fn callback<'p>(
    cx: &mut Lowering<'p>,
    function: &Expr,
    lower: impl FnOnce(&mut Lowering<'p>, Vec<Pat>, &Expr) -> (Vec<Pat>, Code),
) -> Code {
    let (mut clones, mut outside) = (Vec::new(), Vec::new());
    for (variable, first_use) in function.captures() {
        let (name, form) = cx.variables.get(variable).expect("a variable is bound before it is used");
        if form == Form::Borrowed || (!matches!(form, Form::Literal | Form::Owned) && !is_copy(&first_use.ty)) {
            clones.push(cx.owned(first_use).bound_to(binding(name.clone())));
            cx.variables.bind(variable, name.clone(), Form::Place);
        }
        outside.push((variable, name, form));
    }
    let was_in_callback = std::mem::replace(&mut cx.is_in_callback, true);
    let form = if cx.backend.references_are_copy() { Form::Owned } else { Form::Place };
    let (parameters, body) = with_parameters(cx, function, form, lower);
    cx.is_in_callback = was_in_callback;
    let closure = Code::closure(!outside.is_empty(), parameters, body);
    for (variable, name, form) in outside {
        cx.variables.bind(variable, name, form);
    }
    Code::block(clones, closure)
}
