//! What generated code calls, and the traits and markers that signatures mention. Programs have no need of it.
//!
//! Generated code names everything through this module, since a schema may have a type called `String` or `Option`.

pub use std::option::Option;
pub use std::string::String;
pub use std::vec::Vec;

pub use crate::input::{
    Accepts, Complete, Fits, IntoInput, IntoOptional, IntoValue, Leaf, ListSlot, Map, MapSlot, Opaque, Set, SetOf,
};
pub use crate::literal::{End, Entries, Items};
pub use crate::patch::Part;
pub use crate::props::{Props, push, require, set};
pub use crate::reference::Ref;
pub use crate::reference::collection::{Collection, ListLike, MapLike};
pub use crate::reference::operators::{Scalar, call, call_provider};
pub use crate::reference::projection::{Always, Maybe, Object, Presence, Projection};
pub use crate::reference::text::{Piece, Text};
pub use crate::shape::{Nesting, Shape};
pub use crate::stack::Stack;
pub use crate::stack::options::ResourceOptions;
pub use crate::stack::repeat::{Instance, Keys, Rebind};
pub use crate::stack::resource::{
    Kind, Package, Resource, ResourceSpec, TypedProvider, TypedResource, configure, register,
};
pub use crate::stack::variable::Constraint;
pub use crate::value::Value;
