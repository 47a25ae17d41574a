//! Values that may be missing or fail, and what stands in for them.

use super::convert::required;
use super::ty::{Form, Ty, Typed};
use super::{Binding, Checked, Checker};
use crate::program::emit::{Code, Link};
use crate::program::tree::Expr;

impl Checker<'_> {
    /// What `first`, an `Option` of `held`, holds; or else `fallback`.
    pub(super) fn or_else(&mut self, first: Code, held: Ty, fallback: Typed) -> Checked<Typed> {
        let ty = held.unify(&fallback.ty);
        let first = if held == ty || (held.is_dynamic() && ty.is_dynamic()) {
            first
        } else {
            self.map_option(first, held, &ty)?
        };
        let fallback = self.convert(fallback, &ty)?.owned();
        let code = match fallback {
            Code::Atom(..) => first.method("unwrap_or", [fallback]),
            _ if fallback.can_fail() => first.method("map_or_else", [fallible(fallback), Code::atom("Ok")]).tried(),
            _ => first.method("unwrap_or_else", [Code::closure("", fallback)]),
        };
        Ok(Typed::new(code, ty))
    }

    /// Converts what an `Option` holds.
    pub(super) fn map_option(&mut self, option: Code, from: Ty, to: &Ty) -> Checked<Code> {
        let (closure, _, fails) =
            self.with_item("value", (from, Form::Place), |checker, held| checker.convert(held, to))?;
        let mapped = option.method("map", [closure]);
        Ok(if fails { mapped.method("transpose", []).tried() } else { mapped })
    }

    /// The plain value of `expr`, written so that whatever is missing is an error and not a panic.
    fn attempt(&mut self, expr: &Expr) -> Checked<Typed> {
        let was_trying = std::mem::replace(&mut self.is_trying, true);
        let value = self.value(expr);
        self.is_trying = was_trying;
        value
    }

    pub(super) fn first_that_works(&mut self, first: &Expr, rest: &[Expr]) -> Checked<Typed> {
        let Some((second, rest)) = rest.split_first() else { return self.open(first) };
        let value = self.attempt(first)?;
        if !value.code.can_fail() {
            return Ok(value);
        }
        let fallback = self.lift(|checker| checker.first_that_works(second, rest))?;
        let ty = value.ty.clone();
        self.or_else(outcome(value), ty, fallback)
    }

    pub(super) fn works(&mut self, expr: &Expr) -> Checked<Typed> {
        Ok(Typed::new(outcome(self.attempt(expr)?).method("is_some", []), Ty::Bool))
    }

    pub(super) fn recover(&mut self, source: &Expr, fallback: &Expr) -> Checked<Typed> {
        let source = self.lift(|checker| checker.open(source))?;
        let source = self.output_of(source);
        let source = self.cast(source.clone(), source.ty.core().clone());
        let name = self.names.fresh("error", false, &self.imports);
        let message = Typed::new(Code::variable(&name).method("to_string", []), Ty::String);
        let bindings = vec![("error".to_owned(), Binding::Value(message))];
        let fallback = self.with_bound(bindings, |checker| checker.eventual_as(fallback, source.ty.core()))?.owned();
        self.names.release(&name);
        if fallback.can_fail() || fallback.uses("ctx") {
            return Err(self.fault("the fallback of `recover` cannot itself fail or call a provider"));
        }
        let parameter = if fallback.uses(&name) { name.clone() } else { "_".to_owned() };
        let closure = self.owning_closure(&parameter, vec![name], fallback);
        Ok(Typed::new(source.code.method("recover", [closure]), source.ty))
    }

    pub(super) fn look_up(&mut self, map: &Expr, key: &Expr, default: &Expr) -> Checked<Typed> {
        let map = required(self.collection(map)?);
        let key = self.value_as(key, &Ty::String)?.borrowed();
        let (entry, held) = match map.ty.clone() {
            Ty::Map(item) => (map.code.method("get", [key]), *item),
            _ => {
                // An object has its unset properties as nulls.
                let is_set = Code::closure("value", Code::atom("!value.is_null()"));
                (self.convert(map, &Ty::Any)?.code.method("get", [key]).method("filter", [is_set]), Ty::Any)
            }
        };
        let default = self.expression(default)?;
        let copied = if held.is_copy() { "copied" } else { "cloned" };
        self.or_else(entry.method(copied, []), if held == Ty::Null { Ty::Any } else { held }, default)
    }
}

fn fallible(body: Code) -> Code {
    Code::Closure("|| -> pulumi::Result<_>".to_owned(), Vec::new(), Box::new(body.into_result()))
}

/// An `Option` of the value, which is `None` if computing it fails.
pub fn outcome(value: Typed) -> Code {
    if let (Code::Chain(root, links), Form::Borrowed) = (&value.code, value.form)
        && let [lookup @ .., Link::Call(Code::Group(name, _)), Link::Try] = &links[..]
        && name == "ok_or("
        && let found = Code::Chain(root.clone(), lookup.to_vec())
        && !found.can_fail()
    {
        return found.method(if value.ty.is_copy() { "copied" } else { "cloned" }, []);
    }
    fallible(value.owned()).link(Link::Run).method("ok", [])
}
