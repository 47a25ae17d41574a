//! Going through collections: comprehensions, splats, and the loops that ranges share with them.

use super::convert::required;
use super::input::Slot;
use super::ty::{Ty, Typed};
use super::{Binding, Checked, Checker};
use crate::program::emit::{Code, Statement};
use crate::program::tree::{Expr, For};

/// A pass over a collection. Its two variables are alive until [`Checker::finish`].
pub struct Pass {
    pub key: Typed,
    pub value: Typed,
    names: [String; 2],
    /// The collection, owned. For anything but a list, its items are pairs.
    collection: Code,
    pub is_list: bool,
}

impl<'p> Checker<'p> {
    /// Starts a pass over the plain value `collection`.
    pub(super) fn pass(&mut self, collection: Typed, hints: [&str; 2]) -> Checked<Pass> {
        let collection = required(collection);
        let is_list = matches!(collection.ty, Ty::List(_));
        let (key, value, collection) = match collection.ty.clone() {
            Ty::List(item) => (Ty::Integer, *item, collection.owned()),
            Ty::Map(item) => (Ty::String, *item, collection.owned()),
            Ty::Any | Ty::Union(..) => {
                (Ty::Any, Ty::Any, self.convert(collection, &Ty::Any)?.code.method("entries", []).tried())
            }
            Ty::Record(_) | Ty::Object(..) => {
                let dynamic = self.convert(collection, &Ty::Any)?;
                (Ty::String, Ty::Any, self.decode(dynamic.code, &Ty::Any.map()))
            }
            other => return Err(self.fault(format!("{} cannot be iterated", other.noun()))),
        };
        let value = if value == Ty::Null { Ty::Any } else { value };
        let names = [(hints[0], &key), (hints[1], &value)]
            .map(|(hint, ty)| self.names.fresh(hint, ty.is_copy(), &self.imports));
        let variable = |index: usize, ty| Typed::place(Code::variable(&names[index]), ty);
        Ok(Pass { key: variable(0, key), value: variable(1, value), names, collection, is_list })
    }

    /// Ends a pass. Gives the pattern for what `body` uses, and what to iterate for that.
    fn finish(&mut self, pass: Pass, body: &Code) -> (String, Code, bool) {
        pass.names.iter().for_each(|name| self.names.release(name));
        let [key, value] = pass.names.each_ref().map(|name| if body.uses(name) { name.as_str() } else { "_" });
        match (pass.is_list, key) {
            (true, "_") => (value.to_owned(), pass.collection, false),
            (true, _) => (format!("({key}, {value})"), Code::atom("(0_i64..)").method("zip", [pass.collection]), true),
            (false, _) => (format!("({key}, {value})"), pass.collection, false),
        }
    }

    /// Ends a pass as a `for` loop.
    pub(super) fn finish_loop(&mut self, pass: Pass, body: Vec<Statement>) -> Statement {
        let (pattern, items, _) = self.finish(pass, &Code::Block(body.clone()));
        Statement::Control(format!("for {pattern} in"), Some(items), body)
    }

    /// Ends a pass as a collection of `item`, which cannot fail.
    pub(super) fn finish_map(&mut self, pass: Pass, mut item: Code, is_map: bool) -> Code {
        pass.names.iter().for_each(|name| item.move_if_last_use(name));
        let bound = pass.names.to_vec();
        let (pattern, items, is_iterator) = self.finish(pass, &item);
        let items = if is_iterator { items } else { items.method("into_iter", []) };
        self.collect(items.method("map", [Code::Closure(format!("|{pattern}|"), bound, Box::new(item))]), is_map, false)
    }

    /// The plain collection that `expr` gives. Outputs among its items stay as they are.
    pub(super) fn collection(&mut self, expr: &Expr) -> Checked<Typed> {
        let value = self.assumed(expr, &Ty::Any, false).map_or_else(|| self.open(expr), Ok)?;
        Ok(if value.ty.is_output() { self.known(value) } else { value })
    }

    /// With a `slot`, the items are written as inputs for it.
    pub(super) fn comprehension(&mut self, each: &For, slot: Option<Slot<'p>>) -> Checked<Typed> {
        let mut collection = self.collection(&each.collection)?;
        if each.splat {
            let is_dynamic = collection.ty == Ty::Any;
            collection = if is_dynamic { self.convert(collection, &Ty::Any.list())? } else { as_list(collection) };
        }
        let pass = self.pass(
            collection,
            [each.key_name.as_deref().filter(|name| *name != "_").unwrap_or("key"), &each.value_name],
        )?;
        let key = each.key_name.iter().map(|name| (name.clone(), Binding::Value(pass.key.clone())));
        let bindings = key.chain([(each.value_name.clone(), Binding::Value(pass.value.clone()))]).collect();
        let (condition, key, value) = self.with_bound(bindings, |checker| {
            let condition =
                each.condition.as_ref().map(|condition| checker.value_as(condition, &Ty::Bool)).transpose()?;
            let key = each.key.as_ref().map(|key| checker.value_as(key, &Ty::String)).transpose()?;
            let value = match slot {
                Some(slot) => {
                    let arguments = checker.input(&each.value, slot)?.code;
                    // An output cannot hold arguments, but it can hold their dynamic value.
                    let is_late = checker.frames.last().is_some_and(|frame| !frame.is_empty());
                    Typed::new(
                        if is_late { checker.dynamic(Typed::new(arguments, Ty::Any)) } else { arguments },
                        Ty::Any,
                    )
                }
                None => checker.lift(|checker| checker.open(&each.value))?,
            };
            Checked::Ok((condition, key, value))
        })?;
        let depends_on_item = |code: &Code| pass.names.iter().any(|name| code.uses(name));
        if self.frames.last().into_iter().flatten().any(|awaited| depends_on_item(&awaited.output.code)) {
            return Err(
                self.fault("the key or condition of a `for` cannot be an output that differs from item to item")
            );
        }
        let item = if each.grouped { value.ty.clone().list() } else { value.ty.clone() };
        let ty = if key.is_some() { item.map() } else { item.list() };
        let (is_map, value) = (key.is_some(), value.owned());
        let entry: Vec<Code> = key.map(Typed::owned).into_iter().chain([value]).collect();
        if condition.is_none() && !each.grouped && !entry.iter().any(Code::can_fail) {
            let item = if is_map { Code::tuple(entry) } else { entry[0].clone() };
            return Ok(Typed::new(self.finish_map(pass, item, is_map), ty));
        }
        Ok(Typed::new(self.gather(pass, entry, condition, each.grouped), ty))
    }

    /// A block that fills a collection in a loop. `entry` is a value, or a key and a value.
    fn gather(&mut self, pass: Pass, mut entry: Vec<Code>, condition: Option<Typed>, grouped: bool) -> Code {
        let name = self.names.fresh("items", false, &self.imports);
        let (items, is_map) = (Code::atom(&name), entry.len() == 2);
        let add = Statement::Do(match (is_map, grouped) {
            (false, _) => items.clone().method("push", entry),
            (true, false) => items.clone().method("insert", entry),
            (true, true) => {
                let group = items.clone().method("entry", [entry.remove(0)]);
                group.method("or_insert_with", [Code::atom("Vec::new")]).method("push", entry)
            }
        });
        let body = match condition {
            Some(condition) => Statement::Control("if".to_owned(), Some(condition.owned()), vec![add]),
            None => add,
        };
        self.names.release(&name);
        Code::after(vec![self.empty(&name, is_map), self.finish_loop(pass, vec![body])], items)
    }

    /// Declares a collection to fill.
    pub(super) fn empty(&mut self, name: &str, is_map: bool) -> Statement {
        let collection = if is_map { self.runtime("Map") } else { "Vec".to_owned() };
        Statement::Let(format!("mut {name}"), None, Code::call(collection + "::new", []))
    }
}

/// What a splat goes through: a list as it is, nothing for an absent value, and else the value alone.
fn as_list(value: Typed) -> Typed {
    match value.ty.clone() {
        Ty::List(_) => value,
        Ty::Optional(inner) if matches!(*inner, Ty::List(_)) => {
            Typed::new(value.owned().method("unwrap_or_default", []), *inner)
        }
        Ty::Optional(inner) => Typed::new(Code::call("Vec::from_iter", [value.owned()]), inner.list()),
        other => Typed::new(Code::Group("vec![".to_owned(), vec![value.owned()]), other.list()),
    }
}
