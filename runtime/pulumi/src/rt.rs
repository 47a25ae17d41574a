//! What generated SDKs are made of, and the traits that their signatures mention. Programs have no need of this module.
//!
//! Schemas define types named `String`, `Option` and `Output`, so generated code names even those through here.

pub use std::boxed::Box;
pub use std::fmt;
pub use std::option::Option;
pub use std::string::String;
pub use std::vec::Vec;

pub use crate::output::format::format;
pub use crate::typed::collections::{ListOf, MapOf, TakesList, TakesMap};
pub use crate::typed::data::Fit;
pub use crate::typed::input::{
    Accepts, Eventual, Fits, IntoValue, One, Optional, Plain, Present, SingleValue, TakesOutputOf,
};
pub use crate::typed::json::{JsonPart, TakesJson, json_part};
pub use crate::typed::object::{Deviations, Field, Object, Reader, View, clone, debug, equal, view};
pub use crate::typed::projection::{Always, Maybe, Presence, Projection};
pub use crate::typed::props::{Complete, ListTakesAdd, Props, Set, debug_args, open, push, require, set};
pub use crate::typed::rules::{Literal, Nested, Rule, Rules, Scalar};
pub use crate::typed::sdk::{
    call, call_blocking, config, decode_resource, invoke, invoke_blocking, read, register, required_config,
    secret_config,
};
pub use crate::typed::serde::{AnyValue, BuiltIn, Prefer, Readable, Serde, Storable};
pub use crate::typed::shape::{Holds, Shape, Shaped};
pub use crate::typed::spec::{FunctionSpec, Kind, Package, Parameterization, ResourceSpec, Returns, TypedResource};
pub use crate::typed::union::{Variant, choose, tag};
pub use crate::{
    Archive, Asset, Context, Data, IntoInput, IntoOptional, InvokeOptions, Map, Output, Resource, ResourceOptions,
    Result, Value,
};
