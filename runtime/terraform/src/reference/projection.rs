//! References to the properties of an object.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::LazyLock;

use serde_core::de::DeserializeOwned;

use super::Ref;
use crate::gather;
use crate::input::types::Comparable;
use crate::shape::{Nesting, Shape};
use crate::spelling;
use crate::stack::constraint::field_names;
use crate::value::{Container, Fields, Node, Value};

/// The type of a nested block or object.
pub trait Object: 'static {
    /// The struct with a method for each property.
    type Fields<M: Presence>: Send + Sync + 'static;
    /// Its properties.
    const SHAPE: &'static Shape;

    /// Wraps a projection.
    fn project<M: Presence>(projection: Projection<M>) -> Self::Fields<M>;
}

/// Whether an object is sure to be there.
pub trait Presence: Send + Sync + 'static {
    /// The type of a property that the object always has.
    type Of<T>;
    /// The object may be null.
    const MAYBE: bool;
}

/// The object is there.
pub enum Always {}

/// The object may be absent, and then each of its properties is null.
pub enum Maybe {}

impl Presence for Always {
    type Of<T> = T;
    const MAYBE: bool = false;
}

impl Presence for Maybe {
    type Of<T> = Option<T>;
    const MAYBE: bool = true;
}

/// An object whose properties are being referred to.
pub struct Projection<M>(&'static Value, &'static Shape, PhantomData<M>);

impl<M: Presence> Projection<M> {
    /// A reference to one property.
    pub fn get<T>(&self, key: &'static str) -> Ref<T> {
        Ref::of(member(self.0, self.1, key, M::MAYBE))
    }
}

impl<T> Ref<T> {
    fn projected<O: Object, M: Presence>(&self) -> &O::Fields<M> {
        // `Deref` has to return a borrow, and a reference that is `Copy` cannot own what it lends.
        Box::leak(Box::new(O::project(Projection(self.value, O::SHAPE, PhantomData))))
    }
}

impl<O: Object> Deref for Ref<O> {
    type Target = O::Fields<Always>;

    fn deref(&self) -> &Self::Target {
        self.projected::<O, Always>()
    }
}

impl<O: Object> Deref for Ref<Option<O>> {
    type Target = O::Fields<Maybe>;

    fn deref(&self) -> &Self::Target {
        self.projected::<O, Maybe>()
    }
}

/// A block of at most one as the engine holds it, which is a list or set of none or one: `blocks(disk.params())`.
pub fn blocks<B: Comparable>(block: Ref<B>) -> Ref<Vec<B::Flattened>> {
    Ref::of(match block.value.node() {
        Node::Index(blocks, index, _) if index.identity() == FIRST_BLOCK.identity() => blocks.clone(),
        _ => block.value.as_items(),
    })
}

/// The index that reads a block of at most one. Its identity tells it from a `0` that the program wrote.
pub(super) static FIRST_BLOCK: LazyLock<Value> = LazyLock::new(|| Value::new(0));

/// A reference to a field of a struct of your own, with the field's type: `field!(settings.database.port)`.
///
/// Anything but a variable goes in parentheses: `field!((all.at(0)).port)`.
///
/// The struct needs `Deserialize`. A field that serde renames by more than its case is read by its serialized name:
/// `settings.cast::<Value>().get("other")`.
#[macro_export]
macro_rules! field {
    ($object:tt $(. $name:ident)+ $(,)?) => {{
        let reference = $object.to_owned();
        $(let reference = $crate::rt::field(reference, ::std::stringify!($name), |object| &object.$name);)+
        reference
    }};
}

/// One step of [`field!`](crate::field). The function only gives the field's type.
pub fn field<T: DeserializeOwned, U>(object: Ref<T>, name: &str, _: fn(&T) -> &U) -> Ref<U> {
    Ref::of(match spelling::find(name, field_names::<T>()) {
        Ok(key) => Node::Attribute(object.to_value(), key.to_owned()),
        Err(error) => Node::Invalid(format!("`field!` reads a field by its serialized name, and {error}")),
    })
}

/// The property `key` of `object`, with a list of at most one block as that block or null.
///
/// An object that may be absent is read by a splat, which gives no item for it: an index would pass `validate`, and
/// fail in the middle of an apply.
pub(crate) fn member(object: &Value, shape: &Shape, key: &str, maybe: bool) -> Value {
    let nesting = shape.nesting(key);
    let wrapped = nesting.is_some_and(Nesting::is_wrapped);
    if maybe {
        let items = if let Node::Only(items, _) = object.node() { items } else { object };
        let each = Node::Splat(items.clone(), Some(key.to_owned())).into();
        return match wrapped {
            true => Node::Only(Value::call("flatten", [each]), Container::List).into(),
            false => Value::call("one", [each]),
        };
    }
    let attribute = Node::Attribute(object.clone(), key.to_owned()).into();
    if nesting == Some(Nesting::BlockInList) && shape.required.contains(&key) {
        Node::Index(attribute, FIRST_BLOCK.clone(), Container::List).into()
    } else if wrapped {
        Node::Only(attribute, if nesting == Some(Nesting::BlockInSet) { Container::Set } else { Container::List })
            .into()
    } else {
        attribute
    }
}

/// The arguments that `object` stands for: its own if it is a literal, or else a reference to each that can be set.
pub(crate) fn members(object: &Value, shape: &Shape, maybe: bool) -> Fields {
    match object.fields() {
        Some(fields) => fields.clone(),
        None => gather::fields(shape.settable().map(|key| (key.to_owned(), member(object, shape, key, maybe)))),
    }
}
