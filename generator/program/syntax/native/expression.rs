//! HCL expressions as the program tree has them.

use std::collections::HashMap;

use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, ObjectValueTerminator, TraversalOperator, UnaryOperator};
use hcl_edit::{Decorate, Decorated, RawString, Span};

use super::template::Style;
use super::{File, comments};
use crate::program::syntax::tree::{Comments, Expr, ExprKind, Fault, Field, Fields, For, Operator, Source};

/// Later stages recurse over the tree, and the parser does not limit the length of a traversal.
const MAX_STEPS: usize = 32;

/// The parser limits brackets and operators separately, and together they could go far deeper than this.
const MAX_DEPTH: usize = 160;

/// The variable of the comprehension that a splat becomes. No program can spell it.
const SPLAT_ITEM: &str = "*item";

impl File {
    /// A whole attribute's value.
    pub(super) fn value(&self, source: &Expression) -> Result<Expr, Fault> {
        self.expression(source).and_then(shallow)
    }

    /// The whole text as one expression.
    pub fn whole_expression(&self) -> Result<Expr, Fault> {
        self.value(&self.parse(hcl_edit::parser::parse_expr)?)
    }

    /// The whole text as a template.
    pub fn whole_template(&self) -> Result<Expr, Fault> {
        let template = self.parse(hcl_edit::parser::parse_template)?;
        let mut value = shallow(self.template(&template, Style::Lines, self.place_at(0))?)?;
        if value.source.0.is_none() && value.as_text().is_none() {
            value.source = Source::whole(&self.quoted(&template));
        }
        Ok(value)
    }

    pub(super) fn expression(&self, source: &Expression) -> Result<Expr, Fault> {
        self.note([source.decor().prefix()]);
        let mut value = self.meaning(source)?;
        self.note([source.decor().suffix()]);
        if let (None, Some(span)) = (&value.source.0, source.span()) {
            value.source = Source(Some((self.text.clone(), span)));
        }
        Ok(value)
    }

    fn meaning(&self, source: &Expression) -> Result<Expr, Fault> {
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
            Expression::StringTemplate(template) => return self.template(template, Style::Quoted, at),
            Expression::HeredocTemplate(heredoc) => {
                let start = heredoc.template.span().map_or(0, |span| span.start);
                let opening = self.text[..start].trim_end().strip_suffix(heredoc.delimiter.as_str());
                let is_indented = opening.is_some_and(|opening| opening.ends_with("<<-"));
                return self.template(&heredoc.template, if is_indented { Style::Indented } else { Style::Lines }, at);
            }
            Expression::Array(array) => {
                let items = self.expressions(array.iter())?;
                self.note([Some(array.trailing())]);
                ExprKind::List(items)
            }
            Expression::Object(entries) => {
                let (mut fields, mut after_comma) = (Vec::new(), false);
                for (key, value) in entries.iter() {
                    let above = lines_below(key.decor().prefix(), fields.last_mut().filter(|_| after_comma));
                    fields.push(self.entry(above, key, value.expr())?);
                    after_comma = value.terminator() == ObjectValueTerminator::Comma;
                }
                let closing = lines_below(Some(entries.trailing()), fields.last_mut().filter(|_| after_comma));
                self.inner.borrow_mut().extend(closing.0);
                let fields = self.last_of_each(fields);
                ExprKind::Object(fields)
            }
            Expression::Conditional(choice) => ExprKind::Conditional(Box::new([
                self.expression(&choice.cond_expr)?,
                self.expression(&choice.true_expr)?,
                self.expression(&choice.false_expr)?,
            ])),
            Expression::FuncCall(call) => {
                let name: Vec<_> =
                    call.name.namespace.iter().chain([&call.name.name]).map(|part| part.as_str()).collect();
                let arguments = self.expressions(call.args.iter())?;
                self.note([Some(call.args.trailing())]);
                ExprKind::Call { name: name.join("::"), arguments, spread: call.args.expand_final() }
            }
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
                // The parser does not keep the white space around an operator.
                let [left, sign, right] = [binary.lhs_expr.span(), binary.operator.span(), binary.rhs_expr.span()]
                    .map(Option::unwrap_or_default);
                for gap in [left.end..sign.start, sign.end..right.start] {
                    self.note([self.text.get(gap).map(RawString::from).as_ref()]);
                }
                ExprKind::Binary(boxed(&binary.lhs_expr)?, operator(*binary.operator.value()), boxed(&binary.rhs_expr)?)
            }
            Expression::ForExpr(each) => {
                self.note([each.intro.decor().prefix(), each.cond.as_ref().and_then(|cond| cond.decor().prefix())]);
                ExprKind::For(Box::new(For {
                    key_name: each.intro.key_var.as_ref().map(|name| name.as_str().to_owned()),
                    key: each.key_expr.as_ref().map(|key| self.expression(key)).transpose()?,
                    condition: each.cond.as_ref().map(|condition| self.expression(&condition.expr)).transpose()?,
                    grouped: each.grouping,
                    ..list_of(
                        self.expression(&each.value_expr)?,
                        each.intro.value_var.as_str(),
                        self.expression(&each.intro.collection_expr)?,
                    )
                }))
            }
        };
        Ok(kind.at(at))
    }

    fn expressions<'a>(&self, sources: impl Iterator<Item = &'a Expression>) -> Result<Vec<Expr>, Fault> {
        sources.map(|source| self.expression(source)).collect()
    }

    fn entry(&self, above: Comments, key: &ObjectKey, value: &Expression) -> Result<Field, Fault> {
        let (outer, span) = (self.inner.replace(above.0), key.span().unwrap_or_default());
        let (at, written) = (self.place_at(span.start), self.text[span.clone()].trim_end());
        let key = match key {
            ObjectKey::Ident(_) | ObjectKey::Expression(Expression::Null(_)) => Expr::text(written, at),
            _ if self.disguised.borrow().iter().any(|offset| span.contains(offset)) => {
                File::string(written, at).whole_expression()?
            }
            ObjectKey::Expression(key) => {
                Expr { source: Source(Some((self.text.clone(), span.clone()))), ..self.meaning(key)? }
            }
        };
        let value = self.expression(value)?;
        Ok(Field { key, value, comments: Comments(self.inner.replace(outer)) })
    }

    /// Of the entries with one key, the last counts.
    fn last_of_each(&self, fields: Vec<Field>) -> Fields {
        let last: HashMap<_, _> = fields.iter().map(|field| field.name().map(str::to_owned)).zip(0..).collect();
        let counts =
            |(index, field): &(usize, Field)| field.name().is_none_or(|it| last[&Some(it.to_owned())] == *index);
        let (kept, dropped): (Vec<_>, Vec<_>) = fields.into_iter().enumerate().partition(counts);
        self.inner.borrow_mut().extend(dropped.into_iter().flat_map(|(_, field)| field.comments.0));
        kept.into_iter().map(|(_, field)| field).collect()
    }

    fn traversal(&self, mut base: Expr, mut steps: &[Decorated<TraversalOperator>]) -> Result<Expr, Fault> {
        let at = base.at;
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            let reach = match step.value() {
                TraversalOperator::GetAttr(name) => {
                    // With no quotes, which tells `a.b` from `a["b"]`.
                    let source = Source::whole(name.as_str());
                    base = base.index(Expr { source, ..Expr::text(name.as_str(), self.place(name)) });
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
                // `a.*.b[0]` indexes the resulting list, where `a[*].b[0]` and `a.*.b.0` index each item.
                TraversalOperator::AttrSplat(_) => {
                    let is_dotted =
                        |step| matches!(step, &TraversalOperator::GetAttr(_) | &TraversalOperator::LegacyIndex(_));
                    rest.iter().map(Decorated::value).take_while(|step| is_dotted(*step)).count()
                }
            };
            let value = self.traversal(ExprKind::Variable(SPLAT_ITEM.to_owned()).at(at), &rest[..reach])?;
            base = ExprKind::For(Box::new(For { splat: true, ..list_of(value, SPLAT_ITEM, base) })).at(at);
            steps = &rest[reach..];
        }
        Ok(base)
    }
}

/// The comments in `space`. One on its first line is about the entry whose comma is `before` it, and goes there.
fn lines_below(space: Option<&RawString>, before: Option<&mut Field>) -> Comments {
    let mut all = comments([space]);
    let first = space.and_then(|space| space.split_once('\n')).map(|(line, _)| line.trim());
    if let Some(field) = before.filter(|_| first.is_some_and(|line| line.starts_with('#') || line.starts_with("//"))) {
        field.comments.0.push(all.0.remove(0));
    }
    all
}

fn shallow(value: Expr) -> Result<Expr, Fault> {
    if value.depth() > MAX_DEPTH {
        return Err(value.at.fault(format!("this expression is nested more than {MAX_DEPTH} levels deep")));
    }
    Ok(value)
}

/// `[for name in collection : value]`
pub(super) fn list_of(value: Expr, name: &str, collection: Expr) -> For {
    let value_name = name.to_owned();
    For { key_name: None, value_name, collection, key: None, value, condition: None, grouped: false, splat: false }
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
