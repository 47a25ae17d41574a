//! Where Rust items live.

use std::fmt;
use std::sync::Arc;

use super::{Direction, Plan, Ty};

/// A module of this crate or of one that it depends on, and the feature that an item of it needs.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    /// The crate's name as Cargo spells it.
    pub krate: String,
    /// The crate is not the one being planned.
    pub foreign: bool,
    /// The path below the crate, as in `core::v1`; empty for the root.
    pub module: String,
    /// The feature. All items of a Pulumi module have the same one, and those of a Terraform module do not.
    pub feature: Option<String>,
}

impl Placement {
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
    pub placement: Arc<Placement>,
    pub space: Space,
    /// In a Terraform crate, the module of one item's blocks, which stands in place of `types`.
    pub scope: Option<Arc<str>>,
    pub name: String,
}

impl Path {
    /// The path below the crate.
    pub fn in_crate(&self) -> String {
        let submodule = self.scope.as_deref().or(self.space.module()).unwrap_or_default();
        let parts = [self.placement.module.as_str(), submodule, &self.name];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("::")
    }

    /// The path as a program names it, beginning with the crate.
    pub fn absolute(&self) -> String {
        format!("{}::{}", self.placement.library(), self.in_crate())
    }

    /// Another item in the same namespace.
    pub fn sibling(&self, name: impl Into<String>) -> Self {
        Self { placement: self.placement.clone(), space: self.space, scope: self.scope.clone(), name: name.into() }
    }

    /// The same item, as the plan of a crate that depends on this one has it.
    pub fn as_foreign(&self) -> Self {
        Self { placement: Arc::new(Placement { foreign: true, ..Placement::clone(&self.placement) }), ..self.clone() }
    }

    /// Whether the crate being planned defines it.
    pub fn is_local(&self) -> bool {
        !self.placement.foreign
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if self.is_local() { self.in_crate() } else { self.absolute() })
    }
}

impl Plan<'_> {
    /// The generated item that stands for `ty` when it is written or read, if there is one.
    pub fn path_of<'p>(&'p self, ty: &'p Ty, direction: Direction) -> Option<&'p Path> {
        match ty {
            Ty::Object(id) => self[*id].path(direction),
            Ty::Enum(id) => Some(&self[*id].path),
            Ty::Union(id) => Some(&self[*id].path),
            Ty::Resource(target) => Some(&target.path),
            _ => None,
        }
    }
}
