//! The property list inside every generated argument struct.

use std::fmt;
use std::marker::PhantomData;

use crate::input::IntoValue;
use crate::patch;
use crate::shape::Shape;
use crate::value::{Addition, Fields, Node, Value};

/// The properties that have been set. `S` records which of the required ones are among them.
pub struct Props<S>(Fields, PhantomData<fn() -> S>);

impl<S> Props<S> {
    /// No properties.
    pub fn new() -> Self {
        Self(Fields::new(), PhantomData)
    }

    /// The properties of an object that the runtime holds, to be edited.
    pub fn open(object: &Value) -> Self {
        Self(object.fields().cloned().unwrap_or_default(), PhantomData)
    }

    /// An object of this shape.
    pub fn into_object(self, shape: &'static Shape) -> Value {
        Node::Object(shape, self.0).into()
    }

    /// The `Debug` of the argument struct `name`.
    pub fn show(&self, name: &str, shape: &'static Shape, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{name} ")?;
        fmt::Debug::fmt(&self.clone().into_object(shape), f)
    }
}

impl<S> Default for Props<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> Clone for Props<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

/// Sets a required property.
pub fn require<S, R>(props: Props<S>, key: &'static str, value: impl IntoValue) -> Props<R> {
    Props(put(props.0, key, value.into_optional()), PhantomData)
}

/// Sets an optional property, or removes it.
pub fn set<S>(props: Props<S>, key: &'static str, value: impl IntoValue) -> Props<S> {
    require(props, key, value)
}

/// Adds an item to a list.
pub fn push<S, R>(props: Props<S>, key: &'static str, item: impl IntoValue) -> Props<R> {
    let items = Node::List(item.into_optional().into_iter().collect()).into();
    require(props, key, Value::from(Node::Patch(Addition::Append, items)))
}

/// Adds what the closure of a `with_` method has built to the block that is set.
pub fn with<S, R>(props: Props<S>, key: &'static str, built: impl IntoValue) -> Props<R> {
    Props(add(props.0, key, built.into_optional()), PhantomData)
}

fn add(fields: Fields, key: &str, built: Option<Value>) -> Fields {
    let Some(built) = built else { return fields };
    match built.node() {
        Node::Object(..) | Node::Conditional(..) => put(fields, key, Some(Node::Patch(Addition::Merge, built).into())),
        // A patch adds by itself, and a reference to a block has a value for every property.
        _ => put(fields, key, Some(built)),
    }
}

fn put(mut fields: Fields, key: &str, value: Option<Value>) -> Fields {
    // `None` is kept as null, which is not written, so that it also unsets a property of a block that it is merged into.
    let value = patch::apply(fields.get(key), value.unwrap_or_else(Value::null));
    fields.insert(key.to_owned(), value);
    fields
}
