//! Typed arguments where the engine takes a value, and not a block.

use super::Unset;
use crate::error::{Error, Result};
use crate::gather;
use crate::shape::{Nesting, Shape};
use crate::spelling;
use crate::value::{Container, Fields, Loop, Node, Value};

/// The compiler checks this too, except for arguments that were given to `merge`.
pub(super) fn check_required(shape: &Shape, fields: &Fields) -> Result<()> {
    match shape.required.iter().find(|key| fields.get(**key).is_none_or(Value::is_null)) {
        Some(key) => Err(Error::new(format_args!("required property `{key}` is not set"))),
        None => Ok(()),
    }
}

/// Refuses a key that an attribute with a nested type does not have, in an untyped map. The engine would drop it.
pub(super) fn check_keys(value: &Value, nesting: Nesting, shape: &Shape) -> Result<()> {
    match (value.node(), nesting) {
        (Node::Patch(_, value), _) => check_keys(value, nesting, shape),
        (Node::List(_) | Node::Map(_), Nesting::ObjectList | Nesting::ObjectSet | Nesting::ObjectMap) => {
            value.node().children().into_iter().try_for_each(|item| check_keys(item, Nesting::Object, shape))
        }
        (Node::Map(fields) | Node::Object(_, fields), _) => {
            fields.iter().try_for_each(|(key, value)| match shape.nested(key) {
                Some((nesting, shape)) => check_keys(value, nesting, shape).map_err(|error| error.at(key)),
                None if shape.names().contains(&key.as_str()) => Ok(()),
                None => Err(spelling::unknown(key, &shape.names())),
            })
        }
        _ => Ok(()),
    }
}

/// The entries that an object is written with.
pub(super) fn written(shape: &Shape, fields: &Fields, unset: Unset) -> Result<Fields> {
    check_required(shape, fields)?;
    let set = fields.iter().filter(|(_, value)| !value.is_null());
    let mut fields = gather::fields(set.map(|(key, value)| (key.clone(), value.clone())));
    if unset == Unset::Fill || shape.every_key {
        for key in shape.settable() {
            let value = fields.entry(key.to_owned()).or_insert_with(Value::null);
            *value = match shape.nesting(key) {
                Some(nesting) if nesting.is_wrapped() => value.as_items(),
                Some(Nesting::BlockList | Nesting::BlockSet) if value.is_null() => Container::List.empty(),
                Some(Nesting::BlockMap) if value.is_null() => Container::Map.empty(),
                _ => value.clone(),
            };
        }
    }
    Ok(fields)
}

/// The value of an attribute with a nested type, with null for what only the provider may set.
///
/// Literal arguments have nothing of the kind, but an object that was read from a resource does.
pub(super) fn settable(value: &Value, nesting: Nesting, shape: &'static Shape) -> Value {
    if !shape.reaches_read_only() {
        return value.clone();
    }
    let one = |item: &Value| settable(item, Nesting::Object, shape);
    let present = match (value.node(), nesting) {
        (Node::Null, _) => return value.clone(),
        (Node::Patch(_, value), _) => return settable(value, nesting, shape),
        (Node::List(items), _) => return Node::List(items.iter().map(one).collect()).into(),
        (Node::Map(entries), Nesting::ObjectMap) => {
            return Node::Map(gather::fields(entries.iter().map(|(key, item)| (key.clone(), one(item))))).into();
        }
        (Node::Map(fields) | Node::Object(_, fields), _) => {
            let field = |(key, value): (&String, &Value)| match shape.nested(key) {
                Some((nesting, shape)) => (key.clone(), settable(value, nesting, shape)),
                None => (key.clone(), value.clone()),
            };
            return Node::Object(shape, gather::fields(fields.iter().map(field))).into();
        }
        (_, Nesting::Object) => Value::call("merge", [value.clone(), overrides(value, shape)]),
        (_, nesting) => {
            let each = Loop::new(value.clone(), Container::Unknown);
            let item = one(&each.item());
            if nesting == Nesting::ObjectMap { each.map(item) } else { each.list(item) }
        }
    };
    // The loop runs once or not at all, and unlike a conditional needs no type for null.
    let once = Loop::new(value.if_null(Container::List.empty(), Value::new([0])), Container::List);
    Value::call("one", [once.list(present)])
}

/// What is merged into an object that was read: null for each property that only the provider sets, at any depth.
fn overrides(object: &Value, shape: &Shape) -> Value {
    let mut fields = gather::fields(shape.read_only.iter().map(|key| ((*key).to_owned(), Value::null())));
    for (key, nesting, nested) in shape.nested {
        if nested.reaches_read_only() && !shape.read_only.contains(key) {
            let member = Value::call("lookup", [object.clone(), Value::new(*key), Value::null()]);
            fields.insert((*key).to_owned(), settable(&member, *nesting, nested));
        }
    }
    Node::Map(fields).into()
}
