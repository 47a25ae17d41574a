//! The properties inside every `Args` type, and the compile-time record of which required ones are set.

use std::marker::PhantomData;

use super::collections::item;
use super::input::IntoValue;
use crate::output::Role;
use crate::{Map, Output, Value};

/// The state of a required property that has been set.
#[derive(Clone, Copy, Debug)]
pub struct Set;

/// The state of arguments whose required properties are all set.
#[diagnostic::on_unimplemented(
    message = "required property `{Self}` is not set",
    label = "these arguments are incomplete"
)]
pub trait Complete {}

impl Complete for Set {}

macro_rules! complete_tuples {
    () => { impl Complete for () {} };
    ($first:ident $($rest:ident)*) => {
        impl<$first: Complete, $($rest: Complete),*> Complete for ($first, $($rest,)*) {}
        complete_tuples!($($rest)*);
    };
}
complete_tuples!(A B C D E F G H I J K L);

/// Properties by wire name. `S` says which required ones are set.
pub struct Props<S>(pub(crate) Map<Value>, PhantomData<fn() -> S>);

impl<S> Props<S> {
    /// No properties.
    pub fn new() -> Self {
        Self(Map::new(), PhantomData)
    }

    /// The properties as an object.
    pub fn into_value(self) -> Value {
        Value::Map(self.0)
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

/// Shows names only, since the schema's secrets are marked when the properties are sent.
impl<S> std::fmt::Debug for Props<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

/// Sets a required property. An output that turns out absent fails the run.
pub fn require<S, R>(props: Props<S>, key: &str, value: impl IntoValue) -> Props<R> {
    Props(with(props.0, key, Role::Required, value.into_value()), PhantomData)
}

/// Sets an optional property. `None`, or an output that turns out absent, leaves the key out.
pub fn set<S>(props: Props<S>, key: &str, value: impl IntoValue) -> Props<S> {
    Props(with(props.0, key, Role::Optional, value.into_value()), PhantomData)
}

/// Appends to a list property.
pub fn push<S, R>(props: Props<S>, key: &str, value: impl IntoValue) -> Props<R> {
    Props(with_item(props.0, key, item(value)), PhantomData)
}

fn with(mut properties: Map<Value>, key: &str, role: Role, value: Value) -> Map<Value> {
    if value.is_null() {
        properties.remove(key);
    } else {
        properties.insert(key.to_owned(), role.assign(value));
    }
    properties
}

fn with_item(mut properties: Map<Value>, key: &str, item: Value) -> Map<Value> {
    let list = match properties.remove(key) {
        None => Value::List(vec![item]),
        Some(Value::List(mut items)) => {
            items.push(item);
            Value::List(items)
        }
        Some(earlier) => {
            let earlier = Output::<Value>::settled(Role::Nullable.assign(earlier));
            let both = Output::<Value>::settled(Value::List(vec![Value::Output(earlier), item]));
            Value::Output(both.derive(None, |both| {
                let mut items = both[0].decode::<Option<Vec<Value>>>()?.unwrap_or_default();
                items.push(both[1].clone());
                Ok(Value::List(items))
            }))
        }
    };
    properties.insert(key.to_owned(), list);
    properties
}
