//! Literals, templates, operators and conditions.

use super::convert::{boolean, float, integer, required};
use super::input::Slot;
use super::ty::{Form, Ty, Typed};
use super::{Checked, Checker, limits};
use crate::program::emit::{Code, literal};
use crate::program::tree::{Expr, ExprKind, Fields, Operator};

impl Checker<'_> {
    /// `expr` as a value that stands by itself: an output if it needs the value of any.
    pub(super) fn expression(&mut self, expr: &Expr) -> Checked<Typed> {
        // `try` has to see the failures inside outputs, so under it they are all resolved together.
        if self.is_trying { self.open(expr) } else { self.lift(|checker| checker.open(expr)) }
    }

    /// The plain value of `expr`.
    pub(super) fn value(&mut self, expr: &Expr) -> Checked<Typed> {
        let value = self.open(expr)?;
        Ok(self.known(value))
    }

    /// `expr`, leaving the outputs that it needs to the enclosing [`lift`](Self::lift).
    pub(super) fn open(&mut self, expr: &Expr) -> Checked<Typed> {
        self.at = expr.at;
        self.count_check()?;
        match &expr.kind {
            ExprKind::Null => Ok(Typed::new(Code::atom(self.runtime("Value") + "::Null"), Ty::Null)),
            ExprKind::Bool(value) => Ok(boolean(*value)),
            ExprKind::Number(number) => Ok(integer(*number).unwrap_or_else(|| float(*number))),
            ExprKind::Text(text) => Ok(Typed::text(text)),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::List(items) => self.list_literal(items, None),
            ExprKind::Object(fields) => self.object_literal(fields, None),
            ExprKind::Variable(_) | ExprKind::Index(..) => self.reference(expr),
            ExprKind::Not(operand) => {
                Ok(Typed::new(Code::prefix("!", self.value_as(operand, &Ty::Bool)?.owned()), Ty::Bool))
            }
            ExprKind::Negate(operand) => {
                let (operands, ty) = self.numbers(&[operand], false)?;
                Ok(Typed::new(Code::prefix("-", operands[0].clone()), ty))
            }
            ExprKind::Binary(left, operator, right) => self.binary(left, *operator, right),
            ExprKind::Conditional(parts) => self.conditional(parts),
            ExprKind::For(each) => self.comprehension(each, None),
            ExprKind::Call { name, arguments, spread } => self.built_in(name, arguments, *spread),
        }
    }

    fn template(&mut self, parts: &[Expr]) -> Checked<Typed> {
        let mut pieces = Vec::new();
        for part in parts {
            let value = part.as_text().is_none().then(|| self.expression(part)).transpose()?;
            pieces.push((part.as_text().unwrap_or_default(), value));
        }
        let is_late = pieces.iter().flat_map(|(_, value)| value).any(|value| value.ty.holds_output());
        let (mut template, mut named, mut arguments) = (String::new(), Vec::new(), Vec::new());
        for (text, value) in pieces {
            template += &literal::unformatted(text);
            let Some(value) = value else { continue };
            if !matches!(value.ty.core(), Ty::Any | Ty::Enum(..) | Ty::Union(..)) && !value.ty.core().is_scalar() {
                return Err(self.mismatch(&value.ty, &Ty::String));
            }
            let value = match &value.ty {
                Ty::Optional(_) if value.ty.holds_output() => self.output_of(value),
                Ty::Optional(inner) if !inner.is_scalar() => Typed::new(self.dynamic(required(value)), Ty::Any),
                Ty::Enum(..) | Ty::Union(..) => Typed::new(self.dynamic(value), Ty::Any),
                _ => required(value),
            };
            match value.code {
                Code::Atom(name, variables) if !is_late && variables == [name.as_str()] => {
                    template += &format!("{{{name}}}");
                    named.push(name);
                }
                code => {
                    template += "{}";
                    arguments.push(if is_late { code } else { code.without("to_string") });
                }
            }
        }
        arguments.insert(0, Code::Atom(literal::string(&template), named));
        Ok(if is_late {
            Typed::new(Code::call("pulumi::format!", arguments), Ty::String.output())
        } else {
            Typed::new(Code::call("format!", arguments), Ty::String)
        })
    }

    /// Checks `items`, and gives them one type: `wanted`, or else the one that they share.
    fn alike(&mut self, items: &[&Expr], wanted: Option<&Ty>) -> Checked<(Vec<Typed>, Ty)> {
        let mut values = Vec::new();
        for item in items {
            values.push(match wanted {
                Some(ty) => Some(self.eventual_as(item, ty)?),
                None if item.kind == ExprKind::Null => None,
                None => Some(self.expression(item)?),
            });
        }
        let types = values.iter().map(|value| value.as_ref().map_or(Ty::Null, |value| value.ty.clone()));
        let ty = match types.reduce(|a, b| a.unify(&b)) {
            Some(Ty::Null) => Ty::Any,
            shared => shared.or(wanted.cloned()).unwrap_or(Ty::Null),
        };
        let converted = values.into_iter().zip(items).map(|(value, item)| match value {
            Some(value) => self.convert(value, &ty),
            None => self.value_as(item, &ty),
        });
        Ok((converted.collect::<Checked<_>>()?, ty))
    }

    pub(super) fn list_literal(&mut self, items: &[Expr], wanted: Option<&Ty>) -> Checked<Typed> {
        let (values, ty) = self.alike(&items.iter().collect::<Vec<_>>(), wanted)?;
        let is_text = |value: &Typed| value.ty == Ty::String && value.form == Form::Borrowed;
        let code = if values.is_empty() {
            Code::call(format!("Vec::<{}>::new", self.spell(&ty)), [])
        } else if values.len() > 1 && values.iter().all(is_text) && items.iter().all(|item| item.as_text().is_some()) {
            let texts = Code::array(values.into_iter().map(|value| value.code).collect::<Vec<_>>());
            texts.method("map", [Code::atom("String::from")]).method("to_vec", [])
        } else {
            Code::Group("vec![".to_owned(), values.into_iter().map(Typed::owned).collect())
        };
        Ok(Typed::new(code, ty.list()))
    }

    /// A map if its values have one type, and else a dynamic value whose fields keep theirs.
    pub(super) fn object_literal(&mut self, fields: &Fields, wanted: Option<&Ty>) -> Checked<Typed> {
        let mut entries = Vec::new();
        for field in fields.iter() {
            let value = match wanted {
                Some(ty) => self.eventual_as(&field.value, ty)?,
                None => self.expression(&field.value)?,
            };
            entries.push((self.value_as(&field.key, &Ty::String)?, value, &field.comments.0));
        }
        let shared = entries.iter().map(|(_, value, _)| value.ty.clone()).reduce(|a, b| a.unify(&b));
        let ty = shared.or(wanted.cloned()).unwrap_or(Ty::Null);
        let is_mixed = entries.iter().any(|(_, value, _)| value.ty.resolved() != ty.resolved() || value.ty == Ty::Null);
        if is_mixed && entries.iter().all(|(_, value, _)| value.ty.is_data()) {
            let shape = fields
                .iter()
                .zip(&entries)
                .map(|(field, entry)| Some((field.name()?.to_owned(), entry.1.ty.resolved())));
            let shape = shape.collect::<Option<_>>().map(Ty::Record).filter(limits::is_small).unwrap_or(Ty::Any);
            let is_late = entries.iter().any(|(_, value, _)| value.ty.holds_output());
            let pairs =
                entries.into_iter().map(|(key, value, notes)| key.lent().infix("=>", value.lent()).commented(notes));
            return Ok(self.dynamic_of(Code::Group("pulumi::map! {".to_owned(), pairs.collect()), shape, is_late));
        }
        let mut pairs = Vec::new();
        for (key, value, notes) in entries {
            pairs.push(Code::tuple([key.owned(), self.convert(value, &ty)?.owned()]).commented(notes));
        }
        let code = if pairs.is_empty() {
            Code::call(format!("{}::<{}>::new", self.runtime("Map"), self.spell(&ty)), [])
        } else {
            Code::call(self.runtime("Map") + "::from", [Code::array(pairs)])
        };
        Ok(Typed::new(code, ty.map()))
    }

    /// A literal collection as the dynamic type `ty`.
    pub(super) fn dynamic_literal(&mut self, expr: &Expr, ty: Ty) -> Checked<Typed> {
        let outputs_before = self.outputs_passed;
        let input = self.input(expr, Slot::ANY)?;
        Ok(self.dynamic_of(input.code, ty, self.outputs_passed != outputs_before))
    }

    fn dynamic_of(&mut self, input: Code, ty: Ty, is_late: bool) -> Typed {
        let value = self.runtime("Value");
        if is_late {
            Typed::new(Code::call(format!("{}::<{value}>::new", self.runtime("Output")), [input]), ty.output())
        } else {
            Typed::new(Code::call(value + "::new", [input]), ty)
        }
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Checked<Typed> {
        let condition = self.value_as(condition, &Ty::Bool)?.owned();
        let (branches, ty) = self.alike(&[then, otherwise], None)?;
        // Literals can stay borrowed.
        let is_borrowed = then.as_text().is_some() && otherwise.as_text().is_some();
        let branch =
            |index: usize| if is_borrowed { branches[index].code.clone() } else { branches[index].clone().owned() };
        let code = Code::If(Box::new([condition, branch(0), branch(1)]));
        Ok(if is_borrowed { Typed::reference(code, ty) } else { Typed::new(code, ty) })
    }

    /// The plain values of `operands` as one numeric type: integers, unless one is not or `as_floats` says so.
    pub(super) fn numbers(&mut self, operands: &[&Expr], as_floats: bool) -> Checked<(Vec<Code>, Ty)> {
        let mut values = Vec::new();
        for operand in operands {
            let value = self.assumed(operand, &Ty::Number, false);
            values.push(value.map_or_else(|| self.value(operand), Ok)?);
        }
        let is_whole = !as_floats && values.iter().all(|value| *value.ty.core() == Ty::Integer);
        let ty = if is_whole { Ty::Integer } else { Ty::Number };
        let codes = values.into_iter().map(|value| Ok(self.convert(value, &ty)?.owned()));
        Ok((codes.collect::<Checked<_>>()?, ty))
    }

    fn binary(&mut self, left: &Expr, operator: Operator, right: &Expr) -> Checked<Typed> {
        let (symbol, compares) = match operator {
            Operator::Equal | Operator::NotEqual => return self.equality(left, operator == Operator::Equal, right),
            Operator::And | Operator::Or => {
                let (left, right) = (self.value_as(left, &Ty::Bool)?, self.value_as(right, &Ty::Bool)?);
                let symbol = if operator == Operator::And { "&&" } else { "||" };
                return Ok(Typed::new(left.owned().infix(symbol, right.owned()), Ty::Bool));
            }
            Operator::Less => ("<", true),
            Operator::LessOrEqual => ("<=", true),
            Operator::Greater => (">", true),
            Operator::GreaterOrEqual => (">=", true),
            Operator::Add => ("+", false),
            Operator::Subtract => ("-", false),
            Operator::Multiply => ("*", false),
            Operator::Divide => ("/", false),
            Operator::Remainder if right.kind == ExprKind::Number(0.0) => {
                return Err(self.fault("this divides by zero"));
            }
            Operator::Remainder => ("%", false),
        };
        // PCL never truncates a quotient.
        let (mut operands, ty) = self.numbers(&[left, right], operator == Operator::Divide)?;
        // Rust takes literals for `i32` where nothing says otherwise.
        let constant = folded(left, operator, right).filter(|_| ty == Ty::Integer);
        if constant.is_some_and(|value| value.abs() > f64::from(i32::MAX)) {
            operands[0] = Code::call("i64::from", [operands[0].clone()]);
        }
        Ok(Typed::new(operands.remove(0).infix(symbol, operands.remove(0)), if compares { Ty::Bool } else { ty }))
    }

    fn equality(&mut self, left: &Expr, equal: bool, right: &Expr) -> Checked<Typed> {
        let done = |code| Ok(Typed::new(code, Ty::Bool));
        if let Some(tested) = [(left, right), (right, left)].iter().find(|(_, other)| other.kind == ExprKind::Null) {
            let value = self.value(tested.0)?;
            return done(match value.ty {
                Ty::Optional(_) => value.code.method(if equal { "is_none" } else { "is_some" }, []),
                // The comparison stays, since the value may be all that uses a variable or an import.
                ty => {
                    let value = self.convert(Typed { ty, ..value }, &Ty::Any)?.code.method("is_null", []);
                    if equal { value } else { Code::prefix("!", value) }
                }
            });
        }
        let (left, right) = (self.value(left)?, self.value(right)?);
        let ty = Some(left.ty.unify(&right.ty)).filter(|ty| ty.is_scalar()).unwrap_or(Ty::Any);
        let (left, right) = (self.convert(left, &ty)?, self.convert(right, &ty)?);
        // Every pairing of `String`, `&str` and their references compares, but for `String` with `&String`.
        let borrows = [&left, &right].iter().any(|side| side.form == Form::Borrowed && !side.code.is_literal());
        let side = |value: Typed| if borrows { value.borrowed() } else { value.code };
        done(side(left).infix(if equal { "==" } else { "!=" }, side(right)))
    }
}

/// The value of a sum, difference or product of literals.
fn folded(left: &Expr, operator: Operator, right: &Expr) -> Option<f64> {
    let constant = |expr: &Expr| match &expr.kind {
        ExprKind::Number(number) => Some(*number),
        ExprKind::Binary(left, operator, right) => folded(left, *operator, right),
        _ => None,
    };
    match operator {
        Operator::Add => Some(constant(left)? + constant(right)?),
        Operator::Subtract => Some(constant(left)? - constant(right)?),
        Operator::Multiply => Some(constant(left)? * constant(right)?),
        _ => None,
    }
}
