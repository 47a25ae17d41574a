//! Computing with outputs.
//!
//! A program uses an output as if it were its value. Whoever needs the value asks for it with [`Checker::known`],
//! which gives a variable; the nearest [`Checker::lift`] then wraps the whole expression in a closure that binds it.

use super::convert::required;
use super::fallback::outcome;
use super::ty::{Form, Ty, Typed};
use super::{Checked, Checker};
use crate::model::LONGEST_TUPLE;
use crate::program::emit::{Code, Link, Statement};

/// An output whose value an expression needs, and the variable that stands for that value.
pub struct Awaited {
    pub name: String,
    pub output: Typed,
}

impl Checker<'_> {
    /// Runs `build`. If that needed the values of outputs, the result is an output computed from them.
    pub(super) fn lift(&mut self, build: impl FnOnce(&mut Self) -> Checked<Typed>) -> Checked<Typed> {
        self.frames.push(Vec::new());
        let built = build(self);
        let mut awaited = self.frames.pop().unwrap_or_default();
        let mut value = built?;
        if !awaited.is_empty() && !value.ty.is_data() {
            return Err(self.fault(format!("{} cannot be chosen by an output", value.ty.noun())));
        }
        while let Some(last) = awaited.pop() {
            // Outputs are joined unless one is computed from the value of another.
            let mut stage = vec![last];
            while let Some(earlier) = awaited.pop_if(|earlier| {
                stage.len() < LONGEST_TUPLE && stage.iter().all(|later| !later.output.code.uses(&earlier.name))
            }) {
                stage.insert(0, earlier);
            }
            value = self.compute(stage, value);
        }
        Ok(value)
    }

    /// `value` with every output in it replaced by what that resolves to.
    pub(super) fn known(&mut self, value: Typed) -> Typed {
        if !value.ty.holds_output() {
            return value;
        }
        // An output is computed outside what `try` guards, so its failure has to travel inside it.
        if self.is_trying && value.code.can_fail() {
            let ty = value.ty.resolved().optional();
            let found = self.wrapped(outcome(value), ty);
            return required(self.known(found));
        }
        let (output, ty) = (self.output_of(value.clone()), value.ty.resolved());
        let same = self.frames.last().into_iter().flatten().find(|awaited| awaited.output.code == output.code);
        let name = same.map(|awaited| awaited.name.clone()).unwrap_or_else(|| {
            let hint = Some(subject(&output.code)).filter(|word| !self.names.contains(word)).unwrap_or("value");
            let name = self.names.fresh(hint, ty.is_copy(), &self.imports);
            let frame = self.frames.last_mut().expect("values are only asked for within `lift`");
            frame.push(Awaited { name: name.clone(), output });
            name
        });
        Typed::place(Code::variable(&name), ty)
    }

    /// `value` as one output.
    pub(super) fn output_of(&mut self, value: Typed) -> Typed {
        let ty = value.ty.resolved();
        let code = match &value.ty {
            Ty::Output(_) => return value,
            Ty::List(item) | Ty::Map(item) | Ty::Optional(item) if item.is_output() => {
                Code::call("pulumi::output", [value.owned()])
            }
            Ty::String => Code::call("pulumi::output", [value.lent()]),
            plain if !plain.holds_output() => Code::call("pulumi::output", [value.owned()]),
            _ => return self.wrapped(value.lent(), ty),
        };
        Typed::new(code, ty.output())
    }

    /// An output of `ty`, from any input.
    fn wrapped(&mut self, input: Code, ty: Ty) -> Typed {
        let constructor = format!("{}::<{}>::new", self.runtime("Output"), self.runtime("Value"));
        self.cast(Typed::new(Code::call(constructor, [input]), Ty::Any.output()), ty)
    }

    /// The same wire value as an output of `ty`.
    pub(super) fn cast(&mut self, output: Typed, ty: Ty) -> Typed {
        if matches!(&output.ty, Ty::Output(held) if *held.as_ref() == ty || (held.is_dynamic() && ty.is_dynamic())) {
            return Typed { ty: ty.output(), ..output };
        }
        Typed::new(output.code.method(format!("cast::<{}>", self.spell(&ty)), []), ty.output())
    }

    fn compute(&mut self, stage: Vec<Awaited>, value: Typed) -> Typed {
        let is_nested = !value.ty.is_output() && value.ty.holds_output();
        let value = if is_nested { self.output_of(value) } else { value };
        let ty = value.ty.clone().output();
        let mut body = value.owned();
        let (names, mut outputs): (Vec<_>, Vec<_>) = stage.into_iter().map(|one| (one.name, one.output)).unzip();
        names.iter().for_each(|name| body.move_if_last_use(name));
        let patterns: Vec<&str> = names.iter().map(|name| if body.uses(name) { name } else { "_" }).collect();
        let (source, pattern) = match outputs.len() {
            1 => (outputs.remove(0).code, patterns[0].to_owned()),
            _ => {
                let parts =
                    outputs.into_iter().map(|part| if part.form == Form::Owned { part.code } else { part.borrowed() });
                (
                    Code::call("pulumi::all", [Code::tuple(parts.collect::<Vec<_>>())]),
                    format!("({})", patterns.join(", ")),
                )
            }
        };
        names.iter().for_each(|name| self.names.release(name));
        let code = if body.uses("ctx") {
            let bound = names.into_iter().chain(["ctx".to_owned()]).collect();
            let closure = self.owning_closure(&format!("ctx, {pattern}"), bound, body.into_result());
            source.method("apply", [Code::variable("ctx"), closure])
        } else if body.can_fail() {
            source.method("try_map", [self.owning_closure(&pattern, names, body.into_result())])
        } else {
            source.method("map", [self.owning_closure(&pattern, names, body)])
        };
        Typed::new(code, ty)
    }

    /// A closure that may run after its scope has ended, and so takes clones of the variables that it uses.
    pub(super) fn owning_closure(&self, parameters: &str, bound: Vec<String>, body: Code) -> Code {
        let mut mentioned = Default::default();
        body.variables(&mut mentioned);
        let is_captured =
            |name: &&str| !bound.iter().any(|own| own == name) && self.names.contains(name) && body.uses(name);
        let captured: Vec<&str> = mentioned.into_iter().filter(is_captured).collect();
        let heading = format!("{}|{parameters}|", if captured.is_empty() { "" } else { "move " });
        let clone = |name: &str| Statement::Let(name.to_owned(), None, Code::variable(name).method("clone", []));
        let clones = captured.into_iter().filter(|name| !self.names.is_copy(name)).map(clone).collect();
        Code::after(clones, Code::Closure(heading, bound, Box::new(body)))
    }

    /// Runs `build` with a new variable, and gives the closure from that variable to its result.
    /// The flag says that the closure returns a `Result`.
    pub(super) fn with_item(
        &mut self,
        hint: &str,
        item: (Ty, Form),
        build: impl FnOnce(&mut Self, Typed) -> Checked<Typed>,
    ) -> Checked<(Code, Ty, bool)> {
        let name = self.names.fresh(hint, item.0.is_copy(), &self.imports);
        let variable = Typed { code: Code::variable(&name), ty: item.0, form: item.1 };
        let result = self.lift(|checker| build(checker, variable))?;
        self.names.release(&name);
        let (ty, mut body) = (result.ty.clone(), result.owned());
        if item.1 == Form::Place {
            body.move_if_last_use(&name);
        }
        let (fails, parameter) = (body.can_fail(), if body.uses(&name) { name.as_str() } else { "_" });
        let heading = if fails { format!("|{parameter}| -> pulumi::Result<_>") } else { format!("|{parameter}|") };
        let body = if fails { body.into_result() } else { body };
        Ok((Code::Closure(heading, vec![name], Box::new(body)), ty, fails))
    }
}

/// A word for what `code` gives: the last getter or variable in it.
pub fn subject(code: &Code) -> &str {
    const MECHANICAL: &[&str] =
        &["apply", "as_ref", "at", "cast", "clone", "decode", "get", "map", "ok_or", "try_map", "unwrap"];
    match code {
        Code::Atom(_, variables) => variables.first().map_or("value", String::as_str),
        Code::Chain(root, links) => {
            let mut words = links.iter().rev().filter_map(|link| match link {
                Link::Call(Code::Group(head, _)) => head.split(['(', ':']).next(),
                Link::Field(name) => Some(name.as_str()),
                _ => None,
            });
            words.find(|word| !MECHANICAL.contains(word)).unwrap_or_else(|| subject(root))
        }
        _ => "value",
    }
}
