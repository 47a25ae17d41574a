//! What a program takes for granted becomes configuration: names that it never declares, and inputs that it leaves out.

use std::collections::HashMap;

use heck::ToLowerCamelCase;

use super::input::{Destination, fit};
use super::{Checked, Mode, Scope};
use crate::plan::{self, Field, names};
use crate::program::sdks::SdkId;
use crate::program::syntax::tree::{self, ExprKind, Fault};
use crate::program::typed::{Expr, Request, Statement, Ty};

#[derive(Default)]
pub struct Assumptions {
    /// The variable that holds each, by configuration key.
    values: HashMap<String, Expr>,
    statements: Vec<Statement>,
    warnings: Vec<Fault>,
}

impl Assumptions {
    /// The statements that read them, and a warning for each.
    pub fn finish(self) -> (Vec<Statement>, Vec<Fault>) {
        (self.statements, self.warnings)
    }
}

/// The name that `expr` starts from, if that is not declared and may be forgiven.
pub fn undeclared<'e>(scope: &Scope<'_>, expr: &'e tree::Expr) -> Option<&'e str> {
    let ExprKind::Variable(name) = &expr.traversal().0.kind else { return None };
    (scope.is_lenient() && scope.lookup(name).is_none()).then_some(name)
}

/// A configuration value of about the type `ty`, if `expr` is a path from an undeclared name.
pub fn value(scope: &mut Scope<'_>, expr: &tree::Expr, ty: &Ty, is_secret: bool) -> Option<Expr> {
    let root = undeclared(scope, expr)?;
    let mut words = vec![root.to_owned()];
    for step in expr.traversal().1 {
        words.push(match &step.kind {
            ExprKind::Text(name) => name.clone(),
            ExprKind::Number(index) => index.to_string(),
            _ => return None,
        });
    }
    Some(assume(scope, &words.join("_"), ty, is_secret, format!("`{root}` is not declared")))
}

/// The value of a required input of `owner` that the program does not give.
pub fn left_out<'p>(scope: &mut Scope<'p>, owner: &str, field: &'p Field<'p>, sdk: SdkId) -> Checked<Expr> {
    let problem = format!("`{owner}` needs `{}`", field.wire());
    if !scope.is_lenient() {
        return Err(scope.fault(problem));
    }
    let kind = names::snake(owner.rsplit(':').next().unwrap_or(owner));
    let stem = format!("{}_{}", kind.rsplit('_').next().unwrap_or_default(), field.wire());
    // Two resources that are deployed must not come to share a name or a password.
    let is_free = |name: &String| scope.mode == Mode::Example || !scope.assumptions.values.contains_key(&key(name));
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let name = [stem.clone()].into_iter().chain(numbered).find(is_free).expect("the numbers do not end");
    let is_secret = field.property.secret && !matches!(field.ty, plan::Ty::Plain(_));
    let value = assume(scope, &name, &scope.ty(sdk, &field.ty), is_secret, problem);
    fit(scope, value, Destination::property(field, sdk))
}

fn assume(scope: &mut Scope<'_>, name: &str, ty: &Ty, is_secret: bool, problem: String) -> Expr {
    let key = key(name);
    if let Some(value) = scope.assumptions.values.get(&key) {
        return value.clone();
    }
    let warning = scope.fault(format!("{problem}, so the program reads the configuration `{key}`"));
    let value = match ty.core() {
        Ty::List(item) | Ty::Map(item) if item.is_scalar() => ty.core().clone(),
        scalar if scalar.is_scalar() => scalar.clone(),
        _ => Ty::Any,
    };
    let ty = if is_secret { value.clone().output() } else { value.clone() };
    let read = Request::Config { namespace: None, key: key.clone(), value, is_optional: false, is_secret };
    let variable = scope.new_variable(name);
    scope.assumptions.warnings.push(warning);
    scope.assumptions.statements.push(Statement::Let(variable.clone(), Expr::new(read, [], ty.clone())));
    scope.assumptions.values.entry(key).or_insert(Expr::variable(&variable, ty)).clone()
}

fn key(name: &str) -> String {
    names::snake(name).to_lower_camel_case()
}
