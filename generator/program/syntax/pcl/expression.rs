//! HCL expressions and templates as the program tree has them.

use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::template::{Directive, Element, Strip, Template};
use hcl_edit::{Decorate, Decorated};

use super::File;
use crate::program::syntax::tree::{Expr, ExprKind, Fault, Field, For, Operator, Place};

/// Later stages recurse over the tree, and the parser does not limit the length of a traversal.
const MAX_STEPS: usize = 32;

/// The parser limits brackets and operators separately, and together they could go far deeper than this.
const MAX_DEPTH: usize = 160;

/// The variable of the comprehension that a splat becomes. No program can spell it.
const SPLAT_ITEM: &str = "*item";

impl File<'_> {
    /// A whole attribute's value.
    pub(super) fn value(&self, source: &Expression) -> Result<Expr, Fault> {
        let value = self.expression(source)?;
        if value.depth() > MAX_DEPTH {
            return Err(value.at.fault(format!("this expression is nested more than {MAX_DEPTH} levels deep")));
        }
        Ok(value)
    }

    fn expression(&self, source: &Expression) -> Result<Expr, Fault> {
        let at = self.place(source);
        let boxed = |operand| self.expression(operand).map(Box::new);
        let kind = match source {
            Expression::Null(_) => ExprKind::Null,
            Expression::Bool(value) => ExprKind::Bool(*value.value()),
            Expression::Number(number) => {
                let value = number.value().as_f64().filter(|value| value.is_finite());
                ExprKind::Number(value.ok_or_else(|| at.fault("this number is out of range"))?)
            }
            Expression::String(text) => ExprKind::Text(text.value().clone()),
            Expression::Variable(name) => ExprKind::Variable(name.as_str().to_owned()),
            Expression::Parenthesis(inner) => return self.expression(inner.inner()),
            Expression::StringTemplate(template) => return self.template(template, [false; 2], at),
            Expression::HeredocTemplate(heredoc) => return self.template(&heredoc.template, [false; 2], at),
            Expression::Array(items) => ExprKind::List(self.expressions(items.iter())?),
            Expression::Object(entries) => {
                let fields = entries.iter().map(|(key, value)| self.entry(key, value.expr()));
                ExprKind::Object(fields.collect::<Result<_, _>>()?)
            }
            Expression::Conditional(choice) => ExprKind::Conditional(Box::new([
                self.expression(&choice.cond_expr)?,
                self.expression(&choice.true_expr)?,
                self.expression(&choice.false_expr)?,
            ])),
            Expression::FuncCall(call) if call.name.is_namespaced() => {
                return Err(at.fault("PCL has no namespaced functions"));
            }
            Expression::FuncCall(call) => ExprKind::Call {
                name: call.name.name.as_str().to_owned(),
                arguments: self.expressions(call.args.iter())?,
                spread: call.args.expand_final(),
            },
            Expression::Traversal(traversal) if traversal.operators.len() > MAX_STEPS => {
                return Err(at.fault(format!("this traversal has more than {MAX_STEPS} steps")));
            }
            Expression::Traversal(traversal) => {
                return self.traversal(self.expression(&traversal.expr)?, &traversal.operators);
            }
            Expression::UnaryOp(unary) => match (unary.operator.value(), boxed(&unary.expr)?) {
                (UnaryOperator::Not, operand) => ExprKind::Not(operand),
                (UnaryOperator::Neg, operand) => match operand.kind {
                    ExprKind::Number(number) => ExprKind::Number(-number),
                    _ => ExprKind::Negate(operand),
                },
            },
            Expression::BinaryOp(binary) => {
                ExprKind::Binary(boxed(&binary.lhs_expr)?, operator(*binary.operator.value()), boxed(&binary.rhs_expr)?)
            }
            Expression::ForExpr(each) => ExprKind::For(Box::new(For {
                key_name: each.intro.key_var.as_ref().map(|name| name.as_str().to_owned()),
                key: each.key_expr.as_ref().map(|key| self.expression(key)).transpose()?,
                condition: each.cond.as_ref().map(|condition| self.expression(&condition.expr)).transpose()?,
                grouped: each.grouping,
                ..list_of(
                    self.expression(&each.value_expr)?,
                    each.intro.value_var.as_str(),
                    self.expression(&each.intro.collection_expr)?,
                )
            })),
        };
        Ok(kind.at(at))
    }

    fn expressions<'a>(&self, sources: impl Iterator<Item = &'a Expression>) -> Result<Vec<Expr>, Fault> {
        sources.map(|source| self.expression(source)).collect()
    }

    fn entry(&self, key: &ObjectKey, value: &Expression) -> Result<Field, Fault> {
        let (key, decor) = match key {
            ObjectKey::Ident(name) => (Expr::text(name.as_str(), self.place(name)), name.decor()),
            ObjectKey::Expression(key @ Expression::Null(_)) => (Expr::text("null", self.place(key)), key.decor()),
            ObjectKey::Expression(key) => (self.expression(key)?, key.decor()),
        };
        let comments = super::comments([decor.prefix(), value.decor().suffix()]);
        Ok(Field { key, value: self.expression(value)?, comments })
    }

    fn traversal(&self, mut base: Expr, mut steps: &[Decorated<TraversalOperator>]) -> Result<Expr, Fault> {
        let at = base.at;
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            let reach = match step.value() {
                TraversalOperator::GetAttr(name) => {
                    base = base.index(Expr::text(name.as_str(), self.place(name)));
                    continue;
                }
                TraversalOperator::Index(key) => {
                    base = base.index(self.expression(key)?);
                    continue;
                }
                TraversalOperator::LegacyIndex(index) => {
                    base = base.index(ExprKind::Number(*index.value() as f64).at(at));
                    continue;
                }
                TraversalOperator::FullSplat(_) => rest.len(),
                // `a.*.b[0]` indexes the resulting list, where `a[*].b[0]` indexes each item.
                TraversalOperator::AttrSplat(_) => {
                    rest.iter().take_while(|step| matches!(step.value(), TraversalOperator::GetAttr(_))).count()
                }
            };
            let value = self.traversal(ExprKind::Variable(SPLAT_ITEM.to_owned()).at(at), &rest[..reach])?;
            base = ExprKind::For(Box::new(For { splat: true, ..list_of(value, SPLAT_ITEM, base) })).at(at);
            steps = &rest[reach..];
        }
        Ok(base)
    }

    /// `trim` says whether a `~` outside the template removes the white space at its start, and at its end.
    fn template(&self, template: &Template, trim: [bool; 2], at: Place) -> Result<Expr, Fault> {
        let elements: Vec<&Element> = template.iter().collect();
        let mut parts = Vec::new();
        for (index, element) in elements.iter().enumerate() {
            parts.push(match element {
                Element::Literal(literal) => {
                    let mut text = literal.as_str();
                    if index.checked_sub(1).map_or(trim[0], |before| outer_strips(elements[before])[1].strip_end()) {
                        text = text.trim_start();
                    }
                    if elements.get(index + 1).map_or(trim[1], |after| outer_strips(after)[0].strip_start()) {
                        text = text.trim_end();
                    }
                    Expr::text(text, at)
                }
                Element::Interpolation(interpolation) => self.expression(&interpolation.expr)?,
                Element::Directive(directive) => self.directive(directive, at)?,
            });
        }
        Ok(Expr::template(parts, at))
    }

    fn directive(&self, directive: &Directive, at: Place) -> Result<Expr, Fault> {
        let text = |template, before: Strip, after: Strip| {
            let part = self.template(template, [before.strip_end(), after.strip_start()], at)?;
            let is_text = matches!(part.kind, ExprKind::Text(_) | ExprKind::Template(_));
            Ok::<_, Fault>(if is_text { part } else { ExprKind::Template(vec![part]).at(at) })
        };
        Ok(match directive {
            Directive::If(choice) => {
                let (first, second, end) = (&choice.if_expr, &choice.else_expr, choice.endif_expr.strip);
                let then = text(&first.template, first.strip, second.as_ref().map_or(end, |second| second.strip))?;
                let otherwise = second.as_ref().map(|second| text(&second.template, second.strip, end)).transpose()?;
                let otherwise = otherwise.unwrap_or_else(|| Expr::text("", at));
                ExprKind::Conditional(Box::new([self.expression(&first.cond_expr)?, then, otherwise])).at(at)
            }
            Directive::For(each) => {
                let head = &each.for_expr;
                let value = text(&head.template, head.strip, each.endfor_expr.strip)?;
                let list = For {
                    key_name: head.key_var.as_ref().map(|name| name.as_str().to_owned()),
                    ..list_of(value, head.value_var.as_str(), self.expression(&head.collection_expr)?)
                };
                Expr::call("join", vec![Expr::text("", at), ExprKind::For(Box::new(list)).at(at)], at)
            }
        })
    }
}

/// `[for name in collection : value]`
fn list_of(value: Expr, name: &str, collection: Expr) -> For {
    let value_name = name.to_owned();
    For { key_name: None, value_name, collection, key: None, value, condition: None, grouped: false, splat: false }
}

/// The `~` marks of an element's first and last tag.
fn outer_strips(element: &Element) -> [Strip; 2] {
    match element {
        Element::Literal(_) => [Strip::None; 2],
        Element::Interpolation(interpolation) => [interpolation.strip; 2],
        Element::Directive(directive) => match &**directive {
            Directive::If(choice) => [choice.if_expr.strip, choice.endif_expr.strip],
            Directive::For(each) => [each.for_expr.strip, each.endfor_expr.strip],
        },
    }
}

fn operator(operator: BinaryOperator) -> Operator {
    match operator {
        BinaryOperator::Eq => Operator::Equal,
        BinaryOperator::NotEq => Operator::NotEqual,
        BinaryOperator::LessEq => Operator::LessOrEqual,
        BinaryOperator::GreaterEq => Operator::GreaterOrEqual,
        BinaryOperator::Less => Operator::Less,
        BinaryOperator::Greater => Operator::Greater,
        BinaryOperator::Plus => Operator::Add,
        BinaryOperator::Minus => Operator::Subtract,
        BinaryOperator::Mul => Operator::Multiply,
        BinaryOperator::Div => Operator::Divide,
        BinaryOperator::Mod => Operator::Remainder,
        BinaryOperator::And => Operator::And,
        BinaryOperator::Or => Operator::Or,
    }
}
