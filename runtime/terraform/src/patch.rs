//! Adding to a property instead of replacing it.

use std::marker::PhantomData;

use crate::deep::deeper;
use crate::gather;
use crate::input::{Input, SingleValue};
use crate::reference::Ref;
use crate::reference::collection::{ListOrSet, MapLike};
use crate::reference::operators::choose;
use crate::reference::projection::members;
use crate::value::{Addition, Container, Fields, Node, Value};

/// What [`append`] and [`merge`] make: an input that a setter adds to the value that it has already.
pub struct Patch<T>(Value, PhantomData<fn() -> T>);

impl<T> Input for Patch<T> {
    type Type = T;

    fn into_input(self) -> Value {
        self.0
    }
}

/// Makes a setter add these items to the end of its list: `.tags(append(["web"]))`.
pub fn append<V: Input<Type: ListOrSet>>(items: V) -> Patch<V::Type> {
    Patch(Node::Patch(Addition::Append, items.into_input()).into(), PhantomData)
}

/// Makes a setter merge these entries into its map, or these properties into its block.
///
/// `.labels(merge([("env", "prod")]))` keeps the other labels. Each key replaces the old one, unless its value is
/// itself a `merge` or an [`append`].
///
/// Arguments need not be complete here, so `.with_policy(|p| merge(p.note("n")))` can leave out what is set already.
/// If a required property is still missing when the stack is written, that fails.
pub fn merge<V: Mergeable>(entries: V) -> Patch<V::Whole> {
    Patch(Node::Patch(Addition::Merge, entries.into_part()).into(), PhantomData)
}

/// What can be merged: a map, or arguments in any state.
pub trait Mergeable {
    /// The type that it is a part of.
    type Whole;

    /// Forgets the type.
    fn into_part(self) -> Value;
}

impl<V: SingleValue> Mergeable for V {
    type Whole = V::Type;

    fn into_part(self) -> Value {
        self.into_value()
    }
}

impl<T: MapLike> Mergeable for Ref<T> {
    type Whole = T;

    fn into_part(self) -> Value {
        self.into_input()
    }
}

/// The value of a property that was `old` and is set to `new`.
///
/// With nothing to add to, a patch stays one: the arguments that hold it may yet be merged into others.
pub(crate) fn apply(old: Option<&Value>, new: Value) -> Value {
    let (Some(old), Node::Patch(addition, more)) = (old, new.node()) else { return new };
    deeper(|| match (old.node(), addition, more.node()) {
        (_, Addition::ByBranch, Node::Conditional(test, yes, no)) => {
            choose(test, apply(Some(old), yes.clone()), apply(Some(old), no.clone()))
        }
        (_, _, Node::Null) => old.clone(),
        (Node::Null, ..) => more.clone(),
        (Node::Patch(Addition::ByBranch, earlier), ..) => match earlier.node() {
            Node::Conditional(test, yes, no) => {
                choose(test, apply(Some(yes), new.clone()), apply(Some(no), new.clone()))
            }
            _ => new.clone(),
        },
        (Node::Patch(_, earlier), ..) => Node::Patch(*addition, apply(Some(earlier), new.clone())).into(),
        (_, Addition::Append, _) => appended(old, more),
        _ => merged(old, more),
    })
}

/// A patch that leaves a property as it is, and is null if there is none.
pub(crate) fn unchanged() -> Value {
    Node::Patch(Addition::Merge, Value::null()).into()
}

fn appended(old: &Value, more: &Value) -> Value {
    let mut lists = if let Node::Concat(lists) = old.node() { lists.clone() } else { vec![old.clone()] };
    match (lists.last().map(Value::node), more.node()) {
        (Some(Node::List(first)), Node::List(second)) => {
            let joined = Node::List([first.as_slice(), second].concat()).into();
            lists.pop();
            lists.push(joined);
        }
        _ => lists.push(more.clone()),
    }
    if lists.len() == 1 { lists.remove(0) } else { Node::Concat(lists).into() }
}

fn merged(old: &Value, more: &Value) -> Value {
    let onto = |mut fields: Fields, more: &Fields| {
        for (key, value) in more {
            fields.insert(key.clone(), apply(fields.get(key), value.clone()));
        }
        fields
    };
    let merge = |old, more: &Value| apply(Some(old), Node::Patch(Addition::Merge, more.clone()).into());
    let is_block = |value: &Value| matches!(value.node(), Node::Object(..));
    match (old.node(), more.node()) {
        (Node::Conditional(test, yes, no), Node::Object(..)) => choose(test, merge(yes, more), merge(no, more)),
        (_, Node::Conditional(test, yes, no)) if is_block(old) || is_block(yes) || is_block(no) => {
            choose(test, merge(old, yes), merge(old, no))
        }
        (_, Node::Object(shape, more)) => Node::Object(shape, onto(members(old, shape, true), more)).into(),
        (Node::Object(shape, old), Node::Map(more)) => Node::Object(shape, onto(old.clone(), more)).into(),
        (Node::Map(old), Node::Map(more)) => Node::Map(onto(old.clone(), more)).into(),
        (_, Node::Bool(_) | Node::Number(_) | Node::String(_)) => more.clone(),
        (_, Node::Map(entries)) => {
            // The engine's `merge` is shallow, so a patch among the entries is applied to what the map has there.
            let entry = |(key, value): (&String, &Value)| {
                let old = Node::Index(old.clone(), key.into_input(), Container::Map).into();
                (key.clone(), apply(Some(&Value::call("try", [old, Value::null()])), value.clone()))
            };
            Value::call("merge", [old.clone(), Node::Map(gather::fields(entries.iter().map(entry))).into()])
        }
        _ => Value::call("merge", [old.clone(), more.clone()]),
    }
}
