//! Typed expressions, and what can be asked of one: whether it fails, what it uses, and what it captures.

use super::{Detail, Function, Op, Ty, Variable};
use crate::program::sdks::Sdks;
use crate::program::syntax::tree::Comments;

/// An operation on operands, and the type of its result.
#[derive(Debug, Clone, PartialEq)]
pub struct Expr {
    pub op: Op,
    pub operands: Vec<Expr>,
    pub ty: Ty,
    can_fail: bool,
}

impl Expr {
    pub fn new(op: impl Into<Op>, operands: impl Into<Vec<Self>>, ty: Ty) -> Self {
        let (op, operands): (Op, Vec<Self>) = (op.into(), operands.into());
        let can_fail = match (&op, &operands[..]) {
            (Op::Callback(_) | Op::Attempt, _) => false,
            // A dynamic value may turn out to have no length.
            (Op::Function(Function::Length), [value]) if value.ty.is_dynamic() => true,
            _ => op.can_fail() || operands.iter().any(Self::can_fail),
        };
        Self { op, operands, ty, can_fail }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Op::Text(text.into()), [], Ty::String)
    }

    pub fn variable(variable: &Variable, ty: Ty) -> Self {
        Self::new(Op::Variable(variable.clone()), [], ty)
    }

    pub fn entry(key: Self, value: Self, comments: &Comments) -> Self {
        let ty = value.ty.clone();
        Self::new(Op::Entry(comments.clone()), [key, value], ty)
    }

    /// `op` with this as its only operand.
    pub fn then(self, op: impl Into<Op>, ty: Ty) -> Self {
        Self::new(op, [self], ty)
    }

    /// The same value under another type that is held in the same way, as all dynamic types are.
    pub fn retyped(self, ty: Ty) -> Self {
        Self { ty, ..self }
    }

    /// The operands of an operation that has `N` of them.
    pub fn parts<const N: usize>(&self) -> &[Self; N] {
        self.operands[..].try_into().expect("an operation has the operands that its comment lists")
    }

    /// The parameters and the body of a closure or a callback.
    pub fn function(&self) -> (&[Variable], &Self) {
        match (&self.op, &self.operands[..]) {
            (Op::Closure(parameters) | Op::Callback(parameters), [body]) => (parameters, body),
            _ => unreachable!("an operation has the operands that its comment lists"),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Op::Text(text) = &self.op { Some(text) } else { None }
    }

    /// Whether evaluating it can end with an error. One inside an output or a hook does not count.
    pub fn can_fail(&self) -> bool {
        self.can_fail
    }

    /// Visits it and every expression inside it.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        self.operands.iter().for_each(|operand| operand.walk(visit));
    }

    /// Makes it name `new` wherever it names `old`.
    pub fn rename(&mut self, old: &Variable, new: &Variable) {
        if matches!(&self.op, Op::Variable(used) if used == old) {
            self.op = Op::Variable(new.clone());
        }
        self.operands.iter_mut().for_each(|operand| operand.rename(old, new));
    }

    /// The number of expressions, at any depth, whose operation passes `test`.
    pub fn count(&self, test: impl Fn(&Op) -> bool) -> usize {
        let mut count = 0;
        self.walk(&mut |expr| count += usize::from(test(&expr.op)));
        count
    }

    pub fn uses_context(&self) -> bool {
        self.count(|op| matches!(op, Op::Request(_))) > 0
    }

    /// How often it names `variable`.
    pub fn uses(&self, variable: &Variable) -> usize {
        self.count(|op| matches!(op, Op::Variable(used) if used.id == variable.id))
    }

    /// Whether it names `variable` once, and not in a closure, which may run many times.
    pub fn uses_once(&self, variable: &Variable) -> bool {
        fn is_outside_closures(expr: &Expr, variable: &Variable) -> bool {
            match &expr.op {
                Op::Variable(used) => used.id == variable.id,
                Op::Closure(_) | Op::Callback(_) => false,
                _ => expr.operands.iter().any(|operand| is_outside_closures(operand, variable)),
            }
        }
        self.uses(variable) == 1 && is_outside_closures(self, variable)
    }

    /// The variables that it uses and does not bind itself, each with its first use.
    pub fn captures(&self) -> Vec<(&Variable, &Self)> {
        let (mut seen, mut captures) = (std::collections::HashSet::new(), Vec::new());
        self.walk(&mut |expr| match &expr.op {
            Op::Closure(parameters) | Op::Callback(parameters) => seen.extend(parameters),
            Op::Variable(variable) if seen.insert(variable) => captures.push((variable, expr)),
            _ => {}
        });
        captures
    }

    /// A word of the source for what it gives: the last property or variable that it reads.
    pub fn subject<'e>(&'e self, sdks: &Sdks<'e>) -> &'e str {
        match &self.op {
            Op::Variable(variable) => &variable.name,
            Op::Property(field) => sdks.field(*field).wire(),
            Op::Detail(Detail::Id) => "id",
            Op::Detail(Detail::Urn) => "urn",
            Op::Item | Op::CheckedItem(_) | Op::Within | Op::Conversion(_) | Op::Eventual(_) => {
                self.operands[0].subject(sdks)
            }
            _ => "value",
        }
    }
}
