//! What a program takes for granted becomes configuration: names that it never declares, and inputs that it leaves out.

use std::collections::HashMap;

use heck::ToLowerCamelCase;

use super::input::Slot;
use super::reference::split;
use super::ty::{Ty, Typed};
use super::{Checked, Checker, Mode};
use crate::plan::{Field, names};
use crate::program::emit::{Code, Statement};
use crate::program::tree::{Expr, ExprKind};

#[derive(Default)]
pub struct Assumptions {
    /// By configuration key.
    values: HashMap<String, Typed>,
    statements: Vec<Statement>,
}

impl Assumptions {
    /// The statements that read them, which go before all others.
    pub fn take(&mut self) -> Vec<Statement> {
        let mut statements = std::mem::take(&mut self.statements);
        if !statements.is_empty() {
            statements.insert(
                0,
                Statement::Comment("Supply what the program assumes with `pulumi config set KEY VALUE`.".to_owned()),
            );
        }
        statements
    }
}

impl<'p> Checker<'p> {
    /// The name that `expr` starts from, if that is not declared and may be forgiven.
    pub(super) fn undeclared<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        let ExprKind::Variable(name) = &split(expr).0.kind else { return None };
        (self.is_lenient() && self.lookup(name).is_none()).then_some(name)
    }

    /// A configuration value of about the type `ty`, if `expr` is a path from an undeclared name.
    pub(super) fn assumed(&mut self, expr: &Expr, ty: &Ty, is_secret: bool) -> Option<Typed> {
        let root = self.undeclared(expr)?;
        let mut words = vec![root.to_owned()];
        for step in split(expr).1 {
            words.push(match &step.kind {
                ExprKind::Text(name) => name.clone(),
                ExprKind::Number(index) => index.to_string(),
                _ => return None,
            });
        }
        Some(self.assume(&words.join("_"), ty, is_secret, format!("`{root}` is not declared")))
    }

    /// The value of a required input that the program does not give.
    pub(super) fn left_out(&mut self, owner: &str, field: &Field<'_>, slot: Slot<'p>) -> Checked<Code> {
        let problem = format!("`{owner}` needs `{}`", field.wire());
        if !self.is_lenient() {
            return Err(self.fault(problem));
        }
        let kind = names::snake(owner.rsplit(':').next().unwrap_or(owner));
        let stem = format!("{}_{}", kind.rsplit('_').next().unwrap_or_default(), field.wire());
        // Two resources that are deployed must not come to share a name or a password.
        let is_free = |name: &String| self.mode == Mode::Example || !self.assumptions.values.contains_key(&key(name));
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let name = [stem.clone()].into_iter().chain(numbered).find(is_free).expect("the numbers do not end");
        let is_secret = slot.is_secret && !matches!(slot.ty, crate::plan::Ty::Plain(_));
        let value = self.assume(&name, &self.sdks.ty(slot.sdk, slot.ty), is_secret, problem);
        Ok(self.fit(value, slot)?.code)
    }

    fn assume(&mut self, name: &str, ty: &Ty, is_secret: bool, problem: String) -> Typed {
        let key = key(name);
        if let Some(value) = self.assumptions.values.get(&key) {
            return value.clone();
        }
        self.warnings.push(self.fault(format!("{problem}, so the program reads the configuration `{key}`")));
        let ty = match ty.core() {
            Ty::List(item) | Ty::Map(item) if item.is_scalar() => ty.core().clone(),
            scalar if scalar.is_scalar() => scalar.clone(),
            _ => Ty::Any,
        };
        let getter = format!("require{}::<{}>", if is_secret { "_secret" } else { "" }, self.spell(&ty));
        let ty = if is_secret { ty.output() } else { ty };
        let variable = self.names.fresh(name, ty.is_copy(), &self.imports);
        let read = self.ctx().method("config", []).method(getter, [Code::text(&key)]).tried();
        self.assumptions.statements.push(Statement::Let(variable.clone(), None, read));
        self.assumptions.values.entry(key).or_insert(Typed::place(Code::variable(&variable), ty)).clone()
    }
}

fn key(name: &str) -> String {
    names::snake(name).to_lower_camel_case()
}
