//! The properties inside every `Args` type, and the compile-time record of which required ones are set.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use super::collections::item;
use super::input::IntoValue;
use super::shape::{self, Holds, Shape, Shown};
use crate::output::Role;
use crate::{Map, Output, Result, Value};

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

/// Nothing has this trait. It is the bound of the hidden `with_x` of a list, which exists to name the fix.
#[diagnostic::on_unimplemented(
    message = "this property is a list, so its method starts with `add_` and not `with_`",
    label = "write `add_` in place of `with_`; each call adds one item"
)]
pub trait ListTakesAdd {}

macro_rules! complete_tuples {
    () => { impl Complete for () {} };
    ($first:ident $($rest:ident)*) => {
        impl<$first: Complete, $($rest: Complete),*> Complete for ($first, $($rest,)*) {}
        complete_tuples!($($rest)*);
    };
}
complete_tuples!(A B C D E F G H I J K L);

/// The properties of an `Args` type. `S` says which required ones are set.
// It holds `Properties`, with that type erased. The compiler would otherwise examine every type of the runtime that a
// `Value` can reach, again for each setter.
pub struct Props<S>(Box<Erased>, PhantomData<fn() -> S>);

type Erased = dyn Any + Send + Sync;

const ERASED: &str = "`Props` holds `Properties`";

fn properties(erased: &Erased) -> &Properties {
    erased.downcast_ref().expect(ERASED)
}

fn into_properties(erased: Box<Erased>) -> Properties {
    *erased.downcast().expect(ERASED)
}

fn with(mut erased: Box<Erased>, key: &str, role: Role, value: Value) -> Box<Erased> {
    erased.downcast_mut::<Properties>().expect(ERASED).insert(key, role, value);
    erased
}

fn with_item(mut erased: Box<Erased>, key: &str, item: Value) -> Box<Erased> {
    erased.downcast_mut::<Properties>().expect(ERASED).append(key, item);
    erased
}

#[derive(Clone, Default)]
struct Properties {
    /// By wire name. Where there is a base, null stands for a property that is to be removed from it.
    set: Map<Value>,
    /// The object that `set` adds to, if a `with_` closure started from one that is not known yet.
    base: Option<Output<Value>>,
}

impl<S> Props<S> {
    /// No properties.
    pub fn new() -> Self {
        Self(Box::<Properties>::default(), PhantomData)
    }

    /// The properties as an object.
    pub fn into_value(self) -> Value {
        into_properties(self.0).into_value()
    }

    /// The properties of a resource or a function, which no `with_` closure builds.
    pub(super) fn into_map(self) -> Map<Value> {
        into_properties(self.0).set
    }
}

impl<S> Default for Props<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> Clone for Props<S> {
    fn clone(&self) -> Self {
        Self(Box::new(properties(&*self.0).clone()), PhantomData)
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

/// What is set in an object property so far, for a `with_` closure to add to.
pub fn open<S, R>(props: &Props<S>, key: &str) -> Props<R> {
    Props(Box::new(properties(&*props.0).open(key)), PhantomData)
}

/// `Debug` for the argument struct `name`, without its secrets.
pub fn debug_args<S>(props: &Props<S>, name: &str, shape: fn() -> Shape, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    properties(&*props.0).show(name, &Holds::Object(shape), f)
}

impl Properties {
    fn insert(&mut self, key: &str, role: Role, value: Value) {
        if value.is_null() && self.base.is_none() {
            self.set.remove(key);
        } else {
            self.set.insert(key.to_owned(), role.assign(value));
        }
    }

    /// What the base has under `key`.
    fn inherited(&self, key: &str) -> Value {
        self.base.as_ref().map_or(Value::Null, |base| Value::Output(base.get(key)))
    }

    fn append(&mut self, key: &str, item: Value) {
        let list = match self.set.remove(key).unwrap_or_else(|| self.inherited(key)) {
            Value::Null => Value::List(vec![item]),
            Value::List(mut items) => {
                items.push(item);
                Value::List(items)
            }
            earlier => once_known(nullable(earlier), item, |earlier, item| {
                let mut items = earlier.decode::<Option<Vec<Value>>>()?.unwrap_or_default();
                items.push(item.clone());
                Ok(Value::List(items))
            }),
        };
        self.set.insert(key.to_owned(), list);
    }

    fn open(&self, key: &str) -> Self {
        match self.set.get(key).cloned().unwrap_or_else(|| self.inherited(key)) {
            Value::Null => Self::default(),
            Value::Map(set) => Self { set, base: None },
            earlier => Self { set: Map::new(), base: Some(nullable(earlier)) },
        }
    }

    fn into_value(self) -> Value {
        let Some(base) = self.base else { return Value::Map(self.set) };
        // An optional output that turns out absent is missing from `set` by then, and still has to unset its property.
        let replaced: Vec<_> = self.set.keys().cloned().collect();
        once_known(base, Value::Map(self.set), move |base, set| {
            let mut entries = base.decode::<Option<Map<Value>>>()?.unwrap_or_default();
            entries.retain(|key, _| !replaced.contains(key));
            entries.extend(set.decode::<Map<Value>>()?.into_iter().filter(|(_, value)| !value.is_null()));
            Ok(Value::Map(entries))
        })
    }

    fn show(&self, name: &str, holds: &Holds, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct(name);
        for (key, value) in &self.set {
            let (name, types) = shape::entry(&[holds], key);
            shown.field(name.unwrap_or(key), &Shown { value, types });
        }
        if self.base.is_some() { shown.finish_non_exhaustive() } else { shown.finish() }
    }
}

/// The earlier value of a property as an output that may be absent.
fn nullable(earlier: Value) -> Output<Value> {
    Output::settled(Role::Nullable.assign(earlier))
}

/// What `combine` makes of a property's earlier value and an addition to it, once both have resolved.
fn once_known(
    earlier: Output<Value>,
    addition: Value,
    combine: impl FnOnce(&Value, &Value) -> Result<Value> + Send + 'static,
) -> Value {
    let both = Output::<Value>::settled(Value::List(vec![Value::Output(earlier), addition]));
    Value::Output(both.rearrange(None, |both| combine(&both[0], &both[1])))
}
