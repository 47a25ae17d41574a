//! Where Rust items live, and how types are spelled.

use std::fmt;
use std::sync::Arc;

use super::{Field, Plan, Side, Ty};

/// A module of this crate or of one that it depends on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Home {
    /// The crate's name as Cargo spells it.
    pub krate: String,
    /// The crate is not the one being planned.
    pub foreign: bool,
    /// The path below the crate, as in `core::v1`; empty for the root.
    pub module: String,
    /// The crate's feature that enables the module.
    pub feature: Option<String>,
}

impl Home {
    /// The crate's name as Rust spells it.
    pub fn library(&self) -> String {
        self.krate.replace('-', "_")
    }
}

/// The namespaces of a module, which keep the schema's names and ours from colliding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Space {
    /// Resources and functions, with their arguments and results.
    Items,
    /// Nested objects, enums and unions.
    Types,
    /// The lookup arguments of `get`.
    State,
    /// A marker for each required property.
    Missing,
}

impl Space {
    /// The submodule that holds it.
    pub fn module(self) -> Option<&'static str> {
        match self {
            Self::Items => None,
            Self::Types => Some("types"),
            Self::State => Some("state"),
            Self::Missing => Some("missing"),
        }
    }
}

/// The public path of an item. It displays without the crate, unless that is another one: `compute::types::X`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    pub home: Arc<Home>,
    pub space: Space,
    /// The module within `types`. A Terraform crate has one for each resource, whose types no other can then rename.
    pub scope: Option<Arc<str>>,
    pub name: String,
}

impl Path {
    /// The path below the crate.
    pub fn in_crate(&self) -> String {
        let (space, scope) = (self.space.module().unwrap_or_default(), self.scope.as_deref().unwrap_or_default());
        let parts = [self.home.module.as_str(), space, scope, &self.name];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("::")
    }

    /// The path as a program names it, beginning with the crate.
    pub fn absolute(&self) -> String {
        format!("{}::{}", self.home.library(), self.in_crate())
    }

    /// Another item in the same namespace.
    pub fn sibling(&self, name: impl Into<String>) -> Self {
        Self { home: self.home.clone(), space: self.space, scope: self.scope.clone(), name: name.into() }
    }

    /// The same item, as the plan of a crate that depends on this one has it.
    pub fn as_foreign(&self) -> Self {
        Self { home: Arc::new(Home { foreign: true, ..Home::clone(&self.home) }), ..self.clone() }
    }

    /// Whether the crate being planned defines it.
    pub fn is_local(&self) -> bool {
        !self.home.foreign
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if self.is_local() { self.in_crate() } else { self.absolute() })
    }
}

/// How the names within a type are written in some place.
pub trait Spelling {
    /// A generated item.
    fn item(&self, path: &Path) -> String {
        path.to_string()
    }

    /// A type of the standard prelude: `String`, `Vec`, `Option` or `Box`.
    fn prelude(&self, name: &str) -> String {
        name.to_owned()
    }

    /// A type of the runtime.
    fn runtime(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// The spelling for people: items by their path in the crate, everything else by its name.
pub struct Readable;

impl Spelling for Readable {}

impl Plan<'_> {
    /// The generated item that `ty` itself is on that side, if it is one.
    pub fn path_of<'p>(&'p self, ty: &'p Ty, side: Side) -> Option<&'p Path> {
        match ty {
            Ty::Object(id) => self[*id].path(side),
            Ty::Enum(id) => Some(&self[*id].path),
            Ty::Union(id) => Some(&self[*id].path),
            Ty::Resource(target) => Some(&target.path),
            _ => None,
        }
    }

    /// The Rust type of `ty`: on the input side, the slot that a setter's argument has to fit.
    pub fn spell(&self, ty: &Ty, side: Side, names: &impl Spelling) -> String {
        let wrapped = |outer: String, inner| format!("{outer}<{}>", self.spell(inner, side, names));
        match ty {
            Ty::Bool => "bool".to_owned(),
            Ty::Integer => "i64".to_owned(),
            Ty::Number => "f64".to_owned(),
            Ty::String => names.prelude("String"),
            Ty::Any => names.runtime("Value"),
            Ty::Asset => names.runtime("Asset"),
            Ty::Archive => names.runtime("Archive"),
            Ty::List(inner) => wrapped(names.prelude("Vec"), inner),
            Ty::Map(inner) => wrapped(names.runtime("Map"), inner),
            Ty::Set(inner) if side == Side::Input => wrapped(names.prelude("Vec"), inner),
            Ty::Set(inner) => wrapped(names.runtime("SetOf"), inner),
            Ty::Tuple(items) => {
                format!(
                    "({})",
                    items.iter().map(|item| self.spell(item, side, names) + ",").collect::<Vec<_>>().join(" ")
                )
            }
            Ty::Plain(inner) if side == Side::Input => wrapped(names.runtime("Plain"), inner),
            Ty::Plain(inner) => self.spell(inner, side, names),
            Ty::Union(id) if side == Side::Input && self[*id].takes_anything() => names.runtime("Value"),
            Ty::Object(_) | Ty::Enum(_) | Ty::Union(_) | Ty::Resource(_) => {
                names.item(self.path_of(ty, side).expect("an object has each half that something reaches"))
            }
        }
    }

    /// What a getter's output holds.
    pub fn spell_getter(&self, field: &Field<'_>, names: &impl Spelling) -> String {
        optional(field, self.spell(&field.ty, Side::Output, names), names)
    }

    /// The type of an output struct's field.
    pub fn spell_field(&self, field: &Field<'_>, names: &impl Spelling) -> String {
        let ty = self.spell(&field.ty, Side::Output, names);
        optional(field, if field.boxed { format!("{}<{ty}>", names.prelude("Box")) } else { ty }, names)
    }
}

fn optional(field: &Field<'_>, ty: String, names: &impl Spelling) -> String {
    if field.required_output { ty } else { format!("{}<{ty}>", names.prelude("Option")) }
}
