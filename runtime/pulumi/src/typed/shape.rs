//! The properties of an object type, as a table: their names in the schema and in Rust, and what each holds.
//!
//! The table lets the runtime check the property paths in options, and show values without their secrets.

use std::fmt;

use crate::Value;
use crate::secrets::HIDDEN;

/// A row for each property: its wire name, its Rust name, and what it holds.
pub type Shape = &'static [(&'static str, &'static str, Holds)];

/// A generated struct that has a table. It is a function so that the compiler builds only those that a program reaches.
pub trait Shaped {
    /// The table.
    fn shape() -> Shape;
}

/// The type of a property, as far as a path can lead into it.
pub enum Holds {
    /// A string, number, boolean or enum.
    Scalar,
    /// A value whose structure the schema does not describe.
    Anything,
    /// An object with these properties.
    Object(fn() -> Shape),
    /// A list of these.
    List(&'static Holds),
    /// A map of these.
    Map(&'static Holds),
    /// Any one of these.
    Union(&'static [Holds]),
    /// This, and the schema marks it secret.
    Secret(&'static Holds),
    /// This, and it cannot be an output.
    NoOutput(&'static Holds),
}

impl Holds {
    /// The types that a value may have, with unions and marks taken apart.
    pub(crate) fn alternatives(&self) -> Vec<&Self> {
        match self {
            Self::Union(members) => members.iter().flat_map(Self::alternatives).collect(),
            Self::Secret(inner) | Self::NoOutput(inner) => inner.alternatives(),
            other => vec![other],
        }
    }

    /// The type of the items, if this is a list.
    pub(crate) fn item(&self) -> Option<&Self> {
        if let Self::List(item) = self { Some(item) } else { None }
    }

    pub(crate) fn is_plain(&self) -> bool {
        match self {
            Self::Union(members) => members.iter().any(Self::is_plain),
            other => matches!(other, Self::NoOutput(_)),
        }
    }

    pub(super) fn is_secret(&self) -> bool {
        matches!(self, Self::Secret(_))
    }
}

/// Shows a value with the Rust names of its properties, and without those that any of its possible types marks secret.
pub(super) struct Shown<'a> {
    pub(super) value: &'a Value,
    pub(super) types: Vec<&'a Holds>,
}

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.types.iter().any(|holds| holds.is_secret()) {
            return f.write_str(HIDDEN);
        }
        let types: Vec<_> = self.types.iter().flat_map(|holds| holds.alternatives()).collect();
        match self.value {
            Value::List(items) => {
                let item_types = types.iter().filter_map(|holds| holds.item());
                let shown = |value| Shown { value, types: item_types.clone().collect() };
                f.debug_list().entries(items.iter().map(shown)).finish()
            }
            Value::Map(entries) => {
                let mut map = f.debug_map();
                for (key, value) in entries {
                    match entry(&types, key) {
                        (Some(name), types) => map.entry(&format_args!("{name}"), &Shown { value, types }),
                        (None, types) => map.entry(key, &Shown { value, types }),
                    };
                }
                map.finish()
            }
            other => other.fmt(f),
        }
    }
}

/// The Rust name of the property `key`, if one of these types has it, and the types that its value may have.
pub(crate) fn entry<'a>(types: &[&'a Holds], key: &str) -> (Option<&'static str>, Vec<&'a Holds>) {
    let (mut name, mut inner) = (None, Vec::new());
    for holds in types {
        match holds {
            Holds::Map(value) => inner.push(*value),
            Holds::Object(shape) => {
                for (_, rust, holds) in shape().iter().filter(|(wire, ..)| *wire == key) {
                    name = Some(*rust);
                    inner.push(holds);
                }
            }
            _ => {}
        }
    }
    (name, inner)
}

/// A struct's name without its path, its parameters, or a `Box` around it.
pub(super) fn short_name(type_name: &str) -> &str {
    let bare = type_name.trim_start_matches("alloc::boxed::Box<").split(['<', '>']).next().unwrap_or(type_name);
    bare.rsplit("::").next().unwrap_or(bare)
}
