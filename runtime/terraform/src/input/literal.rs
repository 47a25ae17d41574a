//! Rust's own values as inputs.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::types::Map;
use super::{Input, SingleValue, for_tuples};
use crate::gather;
use crate::patch::Mergeable;
use crate::value::{Node, Value};

macro_rules! scalars {
    ($($rust:ty: $terraform:ty => $node:ident,)*) => {$(
        impl SingleValue for $rust {
            type Type = $terraform;
            type State = ();

            fn into_value(self) -> Value {
                $node(self.into()).into()
            }
        }
    )*};
}

scalars! {
    &str: String => string,
    String: String => string,
    Cow<'_, str>: String => string,
    char: String => string,
    &Path: String => path,
    PathBuf: String => path,
    bool: bool => boolean,
}

fn string(text: String) -> Node {
    Node::String(text)
}

fn path(path: PathBuf) -> Node {
    let invalid = |path| Node::Invalid(format!("the path {path:?} is not valid Unicode"));
    path.into_os_string().into_string().map_or_else(invalid, Node::String)
}

fn boolean(value: bool) -> Node {
    Node::Bool(value)
}

impl Input for Value {
    type Type = Value;

    fn into_input(self) -> Value {
        self
    }
}

impl Input for &Value {
    type Type = Value;

    fn into_input(self) -> Value {
        self.clone()
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $rust:ty $(=> $copy:ident)?,)*) => {$(
        impl<$($generics)*> Input for $rust {
            type Type = Vec<V::Type>;

            fn into_input(self) -> Value {
                Node::List(self.into_iter()$(.$copy())?.map(V::into_input).collect()).into()
            }
        }
    )*};
}

lists! {
    [V: Input, const N: usize] [V; N],
    [V: Input] Vec<V>,
    [V: Input] BTreeSet<V>,
    [V: Input + Clone, const N: usize] &[V; N] => cloned,
    [V: Input + Clone] &[V] => cloned,
    [V: Input + Clone] &Vec<V> => cloned,
    [V: Input + Clone] &BTreeSet<V> => cloned,
}

macro_rules! maps {
    ($([$($generics:tt)*] $rust:ty $(=> $copy:ident)?,)*) => {$(
        impl<K: AsRef<str>, $($generics)*> Input for $rust {
            type Type = Map<V::Type>;

            fn into_input(self) -> Value {
                let entries = self.into_iter().map(|(key, value)| (key.as_ref().to_owned(), V::into_input(value$(.$copy())?)));
                Node::Map(gather::fields(entries)).into()
            }
        }

        impl<K: AsRef<str>, $($generics)*> Mergeable for $rust {
            type Whole = Map<V::Type>;

            fn into_part(self) -> Value {
                self.into_input()
            }
        }
    )*};
}

maps! {
    [V: Input, const N: usize] [(K, V); N],
    [V: Input] Vec<(K, V)>,
    [V: Input] BTreeMap<K, V>,
    [V: Input, S] HashMap<K, V, S>,
    [V: Input + Clone, const N: usize] &[(K, V); N] => clone,
    [V: Input + Clone] &[(K, V)] => clone,
    [V: Input + Clone] &Vec<(K, V)> => clone,
    [V: Input + Clone] &BTreeMap<K, V> => clone,
    [V: Input + Clone, S] &HashMap<K, V, S> => clone,
}

/// A value of Terraform's `tuple` type: `Tuple(("a", 1))`. A bare pair would be taken for an entry of a map.
#[derive(Debug, Clone)]
pub struct Tuple<T>(pub T);

macro_rules! tuples {
    ($($item:ident $other:ident $name:ident,)*) => {
        impl<$($item: Input),*> Input for Tuple<($($item,)*)> {
            type Type = ($($item::Type,)*);

            fn into_input(self) -> Value {
                let ($($name,)*) = self.0;
                Node::List(vec![$($name.into_input()),*]).into()
            }
        }
    };
}
for_tuples!(tuples);
