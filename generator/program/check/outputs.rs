//! Computing with outputs.
//!
//! A program uses an output as if it were its value. Whoever needs the value asks for it with [`known`], which gives a
//! variable. The nearest [`lift`] then puts the whole expression into a callback that binds that variable.

use super::convert::required;
use super::{Checked, Scope, fallback};
use crate::model::LONGEST_TUPLE;
use crate::program::typed::{Eventual, Expr, Op, Ty, Variable};

/// An output whose value an expression needs, and the variable that stands for that value.
pub struct Awaited {
    pub output: Expr,
    variable: Variable,
}

/// Runs `check`. If that needed the values of outputs, the result is an output that is computed from them.
pub fn lift<'p>(scope: &mut Scope<'p>, check: impl FnOnce(&mut Scope<'p>) -> Checked<Expr>) -> Checked<Expr> {
    scope.awaited.push(Vec::new());
    let checked = check(scope);
    let mut awaited = scope.awaited.pop().unwrap_or_default();
    let mut value = checked?;
    if !awaited.is_empty() && !value.ty.is_data() {
        return Err(scope.fault(format!("{} cannot be chosen by an output", value.ty.noun())));
    }
    while let Some(last) = awaited.pop() {
        // Outputs are awaited together, unless one is computed from the value of another.
        let mut together = vec![last];
        while let Some(earlier) = awaited.pop_if(|earlier| {
            together.len() < LONGEST_TUPLE && together.iter().all(|later| later.output.uses(&earlier.variable) == 0)
        }) {
            together.insert(0, earlier);
        }
        let body = if value.ty.holds_output() { output_of(value) } else { value };
        let ty = body.ty.clone().output();
        let (mut operands, variables): (Vec<_>, _) = together.into_iter().map(|it| (it.output, it.variable)).unzip();
        operands.push(body.then(Op::Callback(variables), ty.clone()));
        value = Expr::new(Eventual::Await, operands, ty);
    }
    Ok(value)
}

/// `value` with every output in it replaced by what that resolves to.
pub fn known(scope: &mut Scope<'_>, value: Expr) -> Expr {
    if !value.ty.holds_output() {
        return value;
    }
    let ty = value.ty.resolved();
    // An output is computed outside what `try` guards, so its failure has to travel inside it.
    if scope.is_trying && value.can_fail() {
        let found = known(scope, from_input(fallback::attempt(value), ty.optional()));
        return required(scope, found);
    }
    let output = output_of(value);
    let fresh = scope.new_variable(output.subject(scope.sdks));
    let awaited = scope.awaited.last_mut().expect("values are only asked for within `lift`");
    let index = awaited.iter().position(|earlier| earlier.output == output).unwrap_or_else(|| {
        awaited.push(Awaited { output, variable: fresh });
        awaited.len() - 1
    });
    Expr::variable(&awaited[index].variable, ty)
}

/// `value` as one output.
pub fn output_of(value: Expr) -> Expr {
    let ty = value.ty.resolved();
    match &value.ty {
        Ty::Output(_) => value,
        nested if nested.holds_output() && !nested.inner().is_some_and(Ty::is_output) => from_input(value, ty),
        _ => value.then(Eventual::FromValue, ty.output()),
    }
}

fn from_input(input: Expr, ty: Ty) -> Expr {
    cast(input.then(Eventual::FromInput, Ty::Any.output()), ty)
}

/// The same wire value as an output of `ty`.
pub fn cast(output: Expr, ty: Ty) -> Expr {
    match &output.ty {
        Ty::Output(held) if **held == ty || (held.is_dynamic() && ty.is_dynamic()) => output.retyped(ty.output()),
        _ => output.then(Eventual::Cast, ty.output()),
    }
}
