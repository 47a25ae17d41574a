//! The conversions that a program leaves implicit, and how types are spelled.

use super::lift::subject;
use super::ty::{Form, Ty, Typed};
use super::{Checked, Checker};
use crate::plan::Side;
use crate::program::emit::{Code, literal};
use crate::program::tree::{Expr, ExprKind};

/// Doubles hold every integer up to this one.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

pub fn integer(number: f64) -> Option<Typed> {
    // Without a suffix, a literal that nothing constrains is an `i32`.
    let suffix = if number.abs() > f64::from(i32::MAX) { "_i64" } else { "" };
    let is_exact = number.fract() == 0.0 && number.abs() <= MAX_EXACT;
    is_exact.then(|| Typed::new(Code::atom(format!("{}{suffix}", number as i64)), Ty::Integer))
}

pub fn float(number: f64) -> Typed {
    Typed::new(Code::atom(literal::float(number)), Ty::Number)
}

pub fn boolean(value: bool) -> Typed {
    Typed::new(Code::atom(value.to_string()), Ty::Bool)
}

/// A literal as another scalar type. `Some(None)` means that it is a literal, but has no such reading.
pub fn literal_as(expr: &Expr, ty: &Ty) -> Option<Option<Typed>> {
    let text = match &expr.kind {
        _ if !ty.is_scalar() => return None,
        ExprKind::Text(text) => text,
        ExprKind::Bool(value) => &value.to_string(),
        ExprKind::Number(number) => &number.to_string(),
        _ => return None,
    };
    let number = || text.parse().ok().filter(|number: &f64| number.is_finite());
    Some(match ty {
        Ty::Bool => text.parse().ok().map(boolean),
        Ty::Integer => number().and_then(integer),
        Ty::Number => number().map(float),
        _ => Some(Typed::text(text)),
    })
}

impl Checker<'_> {
    /// The plain value of `expr`, as exactly the Rust type of `ty`.
    pub(super) fn value_as(&mut self, expr: &Expr, ty: &Ty) -> Checked<Typed> {
        let value = self.wanted(expr, ty)?;
        self.convert(value, ty)
    }

    /// `expr` as `ty`, or as an output of that if it needs one.
    pub(super) fn eventual_as(&mut self, expr: &Expr, ty: &Ty) -> Checked<Typed> {
        self.lift(|checker| {
            let value = checker.wanted(expr, ty)?;
            let ty = if value.ty.holds_output() { &ty.clone().output() } else { ty };
            checker.convert(value, ty)
        })
    }

    /// `expr`, whose literals and undeclared names take their types from `ty`.
    pub(super) fn wanted(&mut self, expr: &Expr, ty: &Ty) -> Checked<Typed> {
        self.at = expr.at;
        if let Some(converted) = literal_as(expr, ty) {
            return converted.ok_or_else(|| self.fault(format!("this is not {}", ty.noun())));
        }
        match (&expr.kind, ty) {
            (ExprKind::Null, Ty::Optional(_)) => Ok(Typed::new(Code::atom("None"), ty.clone())),
            (_, Ty::Optional(inner)) => self.wanted(expr, inner),
            (ExprKind::List(items), Ty::List(item)) => self.list_literal(items, Some(item)),
            (ExprKind::Object(fields), Ty::Map(item)) => self.object_literal(fields, Some(item)),
            (ExprKind::List(_) | ExprKind::Object(_), Ty::Any | Ty::Record(_)) => {
                self.dynamic_literal(expr, ty.clone())
            }
            _ => self.assumed(expr, ty, false).map_or_else(|| self.open(expr), Ok),
        }
    }

    /// `value` as exactly the Rust type of `to`.
    pub(super) fn convert(&mut self, value: Typed, to: &Ty) -> Checked<Typed> {
        let done = |code| Ok(Typed::new(code, to.clone()));
        match (&value.ty.clone(), to) {
            (from, _) if from == to || (from.is_dynamic() && to.is_dynamic()) => Ok(Typed { ty: to.clone(), ..value }),
            (from, Ty::Output(held)) if from.is_output() && same_on_the_wire(from.core(), held) => {
                Ok(self.cast(value, Ty::clone(held)))
            }
            (_, Ty::Output(held)) => {
                let converted = self.lift(|checker| checker.convert(value, held))?;
                Ok(self.output_of(converted))
            }
            (from, _) if from.is_output() || (from.holds_output() && !to.holds_output()) => {
                let value = self.known(value);
                self.convert(value, to)
            }
            (from, _) if !from.is_data() => Err(self.mismatch(from, to)),
            (Ty::Bool | Ty::Integer | Ty::Number | Ty::Any, Ty::String) => done(value.code.method("to_string", [])),
            (Ty::String, Ty::Bool | Ty::Integer | Ty::Number) => {
                done(value.code.method(format!("parse::<{}>", self.spell(to)), []).tried())
            }
            (Ty::Integer, Ty::Number) => match &value.code {
                Code::Atom(digits, _) if digits.parse::<i32>().is_ok() => done(Code::atom(format!("{digits}.0"))),
                _ => done(value.owned().infix("as", Code::atom("f64"))),
            },
            (Ty::Archive, Ty::Asset) => done(Code::call(self.runtime("Asset") + "::from", [value.owned()])),
            (Ty::Map(_) | Ty::Object(..), Ty::Record(_)) | (_, Ty::Any) => done(self.dynamic(value)),
            (from, _) if from.is_dynamic() => done(self.decode(value.code, to)),
            (Ty::Optional(from), Ty::Optional(inner)) => {
                done(self.map_option(value.owned(), Ty::clone(from), inner)?)
            }
            (Ty::Optional(_), _) => self.convert(required(value), to),
            (_, Ty::Optional(inner)) => done(Code::call("Some", [self.convert(value, inner)?.owned()])),
            (Ty::List(from), Ty::List(item)) => {
                let from = (Ty::clone(from), Form::Place);
                let (closure, _, fails) = self.with_item("item", from, |checker, from| checker.convert(from, item))?;
                done(self.collect(value.owned().method("into_iter", []).method("map", [closure]), false, fails))
            }
            (Ty::Map(from), Ty::Map(item)) => {
                let from = (Ty::clone(from), Form::Borrowed);
                let (closure, _, fails) = self.with_item("item", from, |checker, from| checker.convert(from, item))?;
                let items =
                    self.collect(self.again(&value.code)?.method("values", []).method("map", [closure]), false, fails);
                done(self.collect(
                    value.code.method("keys", []).method("cloned", []).method("zip", [items]),
                    true,
                    false,
                ))
            }
            (from, _) if same_on_the_wire(from, to) || (*from == Ty::Number && *to == Ty::Integer) => {
                let dynamic = self.dynamic(value);
                done(self.decode(dynamic, to))
            }
            (from, _) => Err(self.mismatch(from, to)),
        }
    }

    pub(super) fn mismatch(&self, found: &Ty, wanted: &Ty) -> crate::program::tree::Fault {
        self.fault(format!("{} is given where {} is needed", found.noun(), wanted.noun()))
    }

    pub(super) fn dynamic(&mut self, value: Typed) -> Code {
        Code::call(self.runtime("Value") + "::new", [value.lent()])
    }

    pub(super) fn decode(&mut self, dynamic: Code, ty: &Ty) -> Code {
        dynamic.method(format!("decode::<{}>", self.spell(ty)), []).tried()
    }

    /// Ends an iterator, whose items are `Result`s if it `fails`.
    pub(super) fn collect(&mut self, items: Code, is_map: bool, fails: bool) -> Code {
        let collection = if is_map { self.runtime("Map") } else { "Vec".to_owned() };
        if fails {
            items.method(format!("collect::<pulumi::Result<{collection}<_>>>"), []).tried()
        } else {
            items.method(format!("collect::<{collection}<_>>"), [])
        }
    }

    /// The Rust type of `ty`.
    pub(super) fn spell(&mut self, ty: &Ty) -> String {
        let sdks = self.sdks;
        match ty {
            Ty::Bool => "bool".to_owned(),
            Ty::Integer => "i64".to_owned(),
            Ty::Number => "f64".to_owned(),
            Ty::String => "String".to_owned(),
            Ty::Null | Ty::Any | Ty::Record(_) => self.runtime("Value"),
            Ty::Asset => self.runtime("Asset"),
            Ty::Archive => self.runtime("Archive"),
            Ty::List(item) => format!("Vec<{}>", self.spell(item)),
            Ty::Map(item) => format!("{}<{}>", self.runtime("Map"), self.spell(item)),
            Ty::Optional(inner) => format!("Option<{}>", self.spell(inner)),
            Ty::Output(inner) => format!("{}<{}>", self.runtime("Output"), self.spell(inner)),
            Ty::Object(sdk, id) => match sdks.plan(*sdk)[*id].path(Side::Output) {
                Some(path) => self.item(path),
                None => self.runtime("Value"),
            },
            Ty::Enum(sdk, id) => self.item(&sdks.plan(*sdk)[*id].path),
            Ty::Union(sdk, id) => self.item(&sdks.plan(*sdk)[*id].path),
            Ty::Resource(id) => self.item(&sdks.resource(*id).path),
            Ty::Builtin(name) => self.runtime(name),
            Ty::Component(_) | Ty::Hook(_) => "_".to_owned(),
        }
    }
}

/// What an optional holds. The run fails if it is absent.
pub fn required(value: Typed) -> Typed {
    let Ty::Optional(inner) = value.ty.clone() else { return value };
    let message = Code::text(&format!("`{}` is not set", subject(&value.code)));
    Typed::new(value.owned().method("ok_or", [message]).tried(), *inner)
}

/// Whether a value of one type may well be a value of the other too, with nothing to compute.
pub fn same_on_the_wire(from: &Ty, to: &Ty) -> bool {
    match (from, to) {
        _ if from == to => true,
        (Ty::Any, _) => !to.is_scalar(),
        (_, Ty::Any | Ty::Union(..)) | (Ty::Union(..), _) | (Ty::Integer, Ty::Number) => true,
        (Ty::Optional(from), _) => same_on_the_wire(from, to),
        (_, Ty::Optional(to)) => same_on_the_wire(from, to),
        (Ty::List(from), Ty::List(to)) | (Ty::Map(from), Ty::Map(to)) => same_on_the_wire(from, to),
        (Ty::Object(..) | Ty::Record(_) | Ty::Map(_), Ty::Object(..) | Ty::Record(_) | Ty::Map(_)) => true,
        (Ty::Enum(..), other) | (other, Ty::Enum(..)) => other.is_scalar() || matches!(other, Ty::Enum(..)),
        _ => false,
    }
}
