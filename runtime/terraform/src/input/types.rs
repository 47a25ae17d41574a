//! Terraform's types, and which of them fit where a setter expects another.
//!
//! Each way not to fit has a trait of its own, so that the compiler's message can name the fix.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;

use super::{SingleValue, for_tuples};
use crate::reference::Ref;
use crate::reference::projection::Object;
use crate::stack::resource::Resource;
use crate::value::Value;

/// Terraform's `map`.
pub type Map<T> = BTreeMap<String, T>;

/// Terraform's `set`, as the type of a reference or a variable. Setters take any list for a set.
#[derive(Debug, Clone, PartialEq)]
pub struct SetOf<T>(pub Vec<T>);

/// The type of a [`list!`](crate::list) whose items differ in type. Each of them is read as a [`Value`].
pub enum MixedList {}

/// The type of a [`map!`](crate::map) whose values differ in type. Each of them is read as a [`Value`].
pub enum MixedMap {}

/// The type of the arguments of a whole resource.
pub enum ResourceArgs {}

/// A type whose values can stand where a `T` is expected.
#[diagnostic::on_unimplemented(message = "expected `{T}`, or a reference to one, but found `{Self}`")]
pub trait Fits<T> {}

impl<T: Takes<String>> Fits<T> for String {}
impl<T: Takes<bool>> Fits<T> for bool {}
impl<T> Fits<T> for Value {}
impl Fits<Value> for ResourceArgs {}
impl<T: TakesResource> Fits<T> for Resource {}
impl<T: TakesJson> Fits<T> for Json {}
impl<T, U: Fits<T>> Fits<T> for Option<U> {}
impl<T: TakesList, U: Fits<T::Item>> Fits<T> for Vec<U> {}
impl<T: TakesList, U: Fits<T::Item>> Fits<T> for SetOf<U> {}
impl<T: TakesMap, U: Fits<T::Item>> Fits<T> for Map<U> {}
impl<T: TakesMap, U: Fits<T::Item>> Fits<T> for HashMap<String, U> {}
impl<T: TakesList<Item: TakesAnyType>> Fits<T> for MixedList {}
impl<T: TakesMap<Item: TakesAnyType>> Fits<T> for MixedMap {}

/// An expected type that takes a single value of type `K`.
#[diagnostic::on_unimplemented(
    message = "expected `{Self}`, or a reference to one, but found `{K}`",
    label = "this is a `{K}`",
    note = "for a string, a number or bool needs `.to_string()`; for a list, one item needs `[..]` or an `add_` method"
)]
pub trait Takes<K> {}

#[diagnostic::do_not_recommend]
impl<K: Same<T::Type>, T: SingleValue> Takes<K> for T {}
#[diagnostic::do_not_recommend]
impl<K> Takes<K> for Ref<K> {}
#[diagnostic::do_not_recommend]
impl<K> Takes<K> for Value {}

/// Equality as a trait. `SingleValue<Type = K>` says the same, but the compiler would report it in its own words.
pub trait Same<T> {}

impl<T> Same<T> for T {}

/// An expected type that takes a whole resource.
#[diagnostic::on_unimplemented(
    message = "expected `{Self}`, but found a whole resource",
    label = "pass one of its attributes, such as `.id()` or `.name()`"
)]
pub trait TakesResource {}

#[diagnostic::do_not_recommend]
impl TakesResource for Value {}
#[diagnostic::do_not_recommend]
impl TakesResource for Resource {}

/// An expected type that takes a `serde_json::Value`.
#[diagnostic::on_unimplemented(
    message = "expected `{Self}`, but found a JSON value",
    label = "for its JSON text, add `.to_string()`"
)]
pub trait TakesJson {}

/// An expected type that takes a list.
#[diagnostic::on_unimplemented(
    message = "expected `{Self}`, or a reference to one, but found a list",
    label = "pass one item, without `[..]` or with `.at(0)`",
    note = "`functions::join` and `functions::jsonencode` make a string of a list"
)]
pub trait TakesList {
    /// What it expects of each item.
    type Item;
}

/// An expected type that takes a map.
#[diagnostic::on_unimplemented(
    message = "expected `{Self}`, or a reference to one, but found a map or JSON object",
    label = "for its JSON text, add `.to_string()` or call `functions::jsonencode`"
)]
pub trait TakesMap {
    /// What it expects of each value.
    type Item;
}

/// Nothing has this trait. It is the bound of the hidden `with_x` of a list, which exists to name the fix.
#[diagnostic::on_unimplemented(
    message = "the schema makes this property a list of blocks, so its method starts with `add_` and not `with_`",
    label = "write `add_` in place of `with_`; each call adds one block"
)]
pub trait ListTakesAdd {}

/// An expected type of items that may differ from one another.
#[diagnostic::on_unimplemented(
    message = "expected each item to be a `{Self}`, but these differ in type",
    label = "one of these items is not a `{Self}`",
    note = "`.to_string()` makes a string of a number or bool, and `.id()` or `.name()` of a resource"
)]
pub trait TakesAnyType {}

macro_rules! collections {
    ($($takes:ident: $collection:ty,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T> $takes for $collection {
            type Item = T;
        }

        #[diagnostic::do_not_recommend]
        impl<T> TakesJson for $collection {}

        #[diagnostic::do_not_recommend]
        impl<T: TakesAnyType> TakesAnyType for $collection {}
    )*};
}

collections! {
    TakesList: Vec<T>,
    TakesList: SetOf<T>,
    TakesMap: Map<T>,
    TakesMap: HashMap<String, T>,
}

#[diagnostic::do_not_recommend]
impl TakesList for Value {
    type Item = Value;
}

#[diagnostic::do_not_recommend]
impl TakesMap for Value {
    type Item = Value;
}

#[diagnostic::do_not_recommend]
impl TakesJson for Value {}
#[diagnostic::do_not_recommend]
impl TakesJson for Json {}
#[diagnostic::do_not_recommend]
impl TakesAnyType for Value {}

/// A type that others can be compared with, such as that of the first item of a list or branch of a condition.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of Terraform's types",
    note = "for a type of your own, add `terraform::serde_type!(TheType);`"
)]
pub trait Comparable {
    /// What a setter of this type would expect: it is the same with or without `Option`, and for lists and sets.
    type Expected;
    /// What is left of it without the lists, sets and options around it.
    type Flattened;
}

macro_rules! comparable {
    ($($(#[$attribute:meta])* [$($generics:tt)*] $ty:ty => $expected:ty, $flattened:ty;)*) => {$(
        $(#[$attribute])*
        impl<$($generics)*> Comparable for $ty {
            type Expected = $expected;
            type Flattened = $flattened;
        }
    )*};
}

comparable! {
    [] String => String, Self;
    [] bool => bool, Self;
    [] Value => Value, Self;
    [] Json => Value, Value;
    [] Resource => Resource, Self;
    [] ResourceArgs => Value, Self;
    [] MixedList => Vec<Value>, Value;
    [] MixedMap => Map<Value>, Self;
    [T: Comparable] Option<T> => T::Expected, T::Flattened;
    [T: Comparable] Vec<T> => Vec<T::Expected>, T::Flattened;
    [T: Comparable] SetOf<T> => Vec<T::Expected>, T::Flattened;
    [T: Comparable] Map<T> => Map<T::Expected>, Self;
    [T: Comparable] HashMap<String, T> => Map<T::Expected>, Self;
    #[diagnostic::do_not_recommend]
    [O: Object] O => Ref<O>, Self;
}

macro_rules! tuples {
    ($($item:ident $other:ident $name:ident,)*) => {
        impl<$($other, $item: Fits<$other>),*> Fits<($($other,)*)> for ($($item,)*) {}
        impl<$($item),*> Fits<Value> for ($($item,)*) {}
        comparable! { [$($item: Comparable),*] ($($item,)*) => ($($item::Expected,)*), Value; }
    };
}
for_tuples!(tuples);
