//! Where lowering an expression starts; and literals, templates, operators and conditions.

use proc_macro2::Span;
use syn::{BinOp, Lit, LitBool, LitFloat, LitInt};

use super::code::{member, path};
use super::variables::usual_name;
use super::{Code, Form, Lowering, Value, access, conversions, functions, inputs, loops, rust, types};
use crate::plan::UNRECOGNIZED;
use crate::program::syntax::tree::Operator;
use crate::program::typed::{Conversion, Expr, Function, Op, Ty};

/// How the numbers begin that Clippy would have written as `PI`, `E`, `SQRT_2` and so on.
const CONSTANTS: &[&str] = &[
    "0.301", "0.318", "0.392", "0.434", "0.523", "0.636", "0.693", "0.707", "0.785", "1.047", "1.128", "1.414",
    "1.442", "1.570", "1.571", "1.618", "0.577", "2.302", "2.303", "2.718", "3.14", "3.321", "3.322", "6.28",
];

pub fn lower(cx: &mut Lowering<'_>, expr: &Expr) -> Value {
    let code = match &expr.op {
        Op::Null => Code::path(member(cx.runtime("Value"), "Null")),
        Op::Absent => Code::name("None"),
        Op::Bool(value) => Code::literal(Lit::Bool(LitBool::new(*value, Span::call_site()))),
        Op::Integer(number) => integer(*number),
        Op::Number(number) => {
            let digits = format!("{:?}", number.abs());
            cx.odd.extend(CONSTANTS.iter().any(|start| digits.starts_with(start)).then_some("approx_constant"));
            let digits = LitFloat::new(&digits, Span::call_site());
            signed(number.is_sign_negative(), Lit::Float(digits))
        }
        Op::Text(text) => return Form::Literal.of(Code::text(text)),
        Op::Variant(_) | Op::Unlisted => variant(cx, expr),
        Op::Variable(variable) => return cx.variables.read(variable),
        Op::Foreign(name) => return Form::Place.of(Code::name(&usual_name(name))),
        Op::Template => template(cx, expr),
        Op::List => list(cx, expr),
        Op::Map => map(cx, expr),
        Op::Not | Op::Negate | Op::IsNull => unary(cx, expr),
        Op::Binary(operator) => binary(cx, *operator, expr),
        Op::If => return conditional(cx, expr),
        Op::Property(field) => return access::property(cx, *field, &expr.operands[0]),
        Op::Item => return access::item(cx, expr),
        Op::CheckedItem(message) => return access::checked_item(cx, expr, message),
        Op::Lookup | Op::LookupMember => access::lookup(cx, expr),
        Op::Within => access::within(cx, expr),
        Op::Attempt => access::attempt(cx, &expr.operands[0]),
        Op::OrElse => access::or_else(cx, expr),
        Op::Collect | Op::Repeat => loops::lower(cx, expr),
        Op::Input(input) => inputs::lower(cx, input, expr),
        Op::Conversion(conversion) => conversions::lower(cx, conversion, expr),
        Op::Function(function) => functions::lower(cx, *function, expr),
        Op::Eventual(_) | Op::Request(_) | Op::Detail(_) | Op::Reference(_) | Op::Block(_) => {
            return cx.backend.lower(cx, expr);
        }
        Op::Entry(_) | Op::Wrapped | Op::Yield { .. } | Op::Filter | Op::Closure(_) | Op::Callback(_) => {
            unreachable!("these are lowered with the operation that they are part of")
        }
    };
    code.into()
}

fn integer(number: i64) -> Code {
    // Without a suffix, a literal that nothing constrains is an `i32`.
    let digits = match i32::try_from(number.abs()) {
        Ok(small) => Lit::new(proc_macro2::Literal::i32_unsuffixed(small)),
        Err(_) => Lit::Int(LitInt::new(&format!("{}_i64", number.abs()), Span::call_site())),
    };
    signed(number < 0, digits)
}

fn signed(is_negative: bool, digits: Lit) -> Code {
    let digits = Code::literal(digits);
    if is_negative { rust!([digits] -#digits) } else { digits }
}

fn variant(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let Ty::Enum(sdk, id) = expr.ty else { unreachable!("a variant has the type of its enum") };
    let declared = &cx.sdks.plan(sdk)[id];
    let name = cx.item(&declared.path);
    cx.note_use(declared.docs);
    let Op::Variant(index) = expr.op else {
        return Code::call(member(name, UNRECOGNIZED), [cx.owned(&expr.operands[0])]);
    };
    cx.note_use(&declared.variants[index].model.docs);
    Code::path(member(name, &declared.variants[index].name))
}

/// `format!`, or the runtime's macro of that name if a part is an output.
fn template(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let is_plain = !expr.ty.is_output();
    let (mut format, mut arguments) = (String::new(), Vec::new());
    for part in &expr.operands {
        if let Some(text) = part.as_text() {
            format += &text.replace('{', "{{").replace('}', "}}");
            continue;
        }
        let argument = if is_plain { displayed(cx, part) } else { cx.as_is(part) };
        match argument.as_name().filter(|_| is_plain || cx.backend.references_are_copy()) {
            Some(name) => format += &format!("{{{name}}}"),
            None => {
                format += "{}";
                arguments.push(argument);
            }
        }
    }
    let name = if is_plain { path("format") } else { cx.qualified("format") };
    Code::macro_call(name, [Code::text(&format)].into_iter().chain(arguments))
}

/// `value` as an argument of `format!`, which turns it into text by itself.
fn displayed(cx: &mut Lowering<'_>, value: &Expr) -> Code {
    match value.op {
        Op::Conversion(Conversion::ToText) => cx.as_is(&value.operands[0]),
        Op::Function(Function::Cwd) => functions::displayed_cwd(),
        _ => cx.as_is(value),
    }
}

fn list(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    match &expr.operands[..] {
        [] => {
            let item = types::held(cx, &expr.ty);
            rust!([] Vec::<#item>::new())
        }
        texts @ [_, _, ..] if texts.iter().all(|item| item.as_text().is_some()) => {
            let texts = Code::array(texts.iter().map(|text| cx.as_is(text)));
            rust!([texts] #texts.map(String::from).to_vec())
        }
        items => Code::list_macro(path("vec"), items.iter().map(|item| cx.owned(item))),
    }
}

/// A list of strings that is only read, so that one which is written out can be an array.
pub fn slice_of_strings(cx: &mut Lowering<'_>, list: &Expr) -> Value {
    if list.op != Op::List || list.operands.is_empty() {
        return lower(cx, list);
    }
    let are_literals = list.operands.iter().all(|item| item.as_text().is_some());
    Code::array(list.operands.iter().map(|item| if are_literals { cx.as_is(item) } else { cx.owned(item) })).into()
}

fn map(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let map = cx.runtime("Map");
    if expr.operands.is_empty() {
        let item = types::held(cx, &expr.ty);
        return rust!([] #map::<#item>::new());
    }
    let pairs = inputs::entries(&expr.operands, |key, value| Code::tuple([cx.owned(key), cx.owned(value)]));
    Code::call(member(map, "from"), [Code::array(pairs)])
}

fn unary(cx: &mut Lowering<'_>, expr: &Expr) -> Code {
    let [operand] = expr.parts();
    let is_optional = |value: &Expr| matches!(value.ty, Ty::Optional(_));
    match (&expr.op, &operand.op) {
        (Op::IsNull, _) => cx.as_is(operand).method(if is_optional(operand) { "is_none" } else { "is_null" }, []),
        (Op::Not, Op::IsNull) if is_optional(&operand.operands[0]) => {
            cx.as_is(&operand.operands[0]).method("is_some", [])
        }
        (op, _) => {
            // The compiler warns of `--x`.
            let is_twice = *op == Op::Negate && operand.op == Op::Negate;
            let operand = if is_twice { cx.owned(operand).parenthesized() } else { cx.owned(operand) };
            if *op == Op::Not { rust!([operand] !#operand) } else { rust!([operand] -#operand) }
        }
    }
}

pub fn symbol(operator: Operator) -> BinOp {
    match operator {
        Operator::Or => BinOp::Or(Default::default()),
        Operator::And => BinOp::And(Default::default()),
        Operator::Equal => BinOp::Eq(Default::default()),
        Operator::NotEqual => BinOp::Ne(Default::default()),
        Operator::Less => BinOp::Lt(Default::default()),
        Operator::LessOrEqual => BinOp::Le(Default::default()),
        Operator::Greater => BinOp::Gt(Default::default()),
        Operator::GreaterOrEqual => BinOp::Ge(Default::default()),
        Operator::Add => BinOp::Add(Default::default()),
        Operator::Subtract => BinOp::Sub(Default::default()),
        Operator::Multiply => BinOp::Mul(Default::default()),
        Operator::Divide => BinOp::Div(Default::default()),
        Operator::Remainder => BinOp::Rem(Default::default()),
    }
}

fn binary(cx: &mut Lowering<'_>, operator: Operator, expr: &Expr) -> Code {
    let [left, right] = expr.parts();
    let symbol = symbol(operator);
    if matches!(operator, Operator::Equal | Operator::NotEqual) && !super::value::is_copy(&left.ty) {
        let operands = [lower(cx, left), lower(cx, right)];
        // Every pairing of `String`, `&str` and their references compares, but for `String` with `&String`.
        let borrows = operands.iter().any(|operand| operand.form == Form::Borrowed);
        let [left, right] = operands.map(|operand| if borrows { operand.borrowed() } else { operand.code });
        return left.binary(symbol, right);
    }
    // Rust takes literals for `i32` where nothing says otherwise.
    let overflows = constant(expr).is_some_and(|value| value.abs() > f64::from(i32::MAX));
    let left = if overflows { Code::call(path("i64::from"), [cx.owned(left)]) } else { cx.owned(left) };
    left.binary(symbol, cx.owned(right))
}

/// The value of a sum, difference or product of integer literals.
fn constant(expr: &Expr) -> Option<f64> {
    match (&expr.op, &expr.operands[..]) {
        (Op::Integer(number), _) => Some(*number as f64),
        (Op::Binary(Operator::Add), [left, right]) => Some(constant(left)? + constant(right)?),
        (Op::Binary(Operator::Subtract), [left, right]) => Some(constant(left)? - constant(right)?),
        (Op::Binary(Operator::Multiply), [left, right]) => Some(constant(left)? * constant(right)?),
        _ => None,
    }
}

fn conditional(cx: &mut Lowering<'_>, expr: &Expr) -> Value {
    let [condition, then, otherwise] = expr.parts();
    let form = if then.as_text().and(otherwise.as_text()).is_some() { Form::Literal } else { Form::Owned };
    let condition = cx.owned(condition);
    let [then, otherwise] = [then, otherwise].map(|it| if form == Form::Literal { cx.as_is(it) } else { cx.owned(it) });
    form.of(rust!([condition, then, otherwise] if #condition { #then } else { #otherwise }))
}
