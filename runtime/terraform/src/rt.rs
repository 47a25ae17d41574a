//! What generated code and macros call, and the traits and markers that signatures mention. Programs have no need of it.
//!
//! Generated code names everything through this module, since a schema may have a type called `String` or `Option`.

mod macros;

pub use std::option::Option;
pub use std::string::String;
pub use std::vec::Vec;

pub use crate::input::items::{Items, SettleAlike, SettleMixed, SettleUnknown};
pub use crate::input::json::{JsonFromSerde, JsonPart, json_array, json_entry, json_object};
pub use crate::input::number::Number;
pub use crate::input::types::{Comparable, Fits, ListTakesAdd, Map, ResourceArgs, SetOf, Takes, TakesList, TakesMap};
pub use crate::input::{Complete, IntoInput, IntoOptional, IntoValue, Set, SingleValue};
pub use crate::patch::Mergeable;
pub use crate::props::{Props, push, require, set, with};
pub use crate::reference::Ref;
pub use crate::reference::collection::{Collection, ListLike, ListOrSet, MapLike};
pub use crate::reference::operators::{Scalar, ScalarKind, call, call_provider};
pub use crate::reference::projection::{Always, Maybe, Object, Presence, Projection, field};
pub use crate::reference::text::{ToText, format};
pub use crate::shape::{Nesting, Shape};
pub use crate::stack::Stack;
pub use crate::stack::encryption::{Key, Method};
pub use crate::stack::module::{ModuleOptions, call_module};
pub use crate::stack::options::{ProviderName, ResourceOptions};
pub use crate::stack::repeat::{Instance, Keys, Rebind};
pub use crate::stack::resource::{
    Kind, Package, Resource, ResourceSpec, TypedProvider, TypedResource, configure, register,
};
pub use crate::value::Value;
pub use crate::{__arguments as arguments, __object as object};
