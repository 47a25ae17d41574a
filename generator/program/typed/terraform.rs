//! The operations that only Terraform has. Each one's comment begins with its operands, as in `[list, index]`.
//!
//! A Terraform program computes nothing itself: it builds the expressions that the engine will evaluate. Those are
//! *references*, and have a [`Ty::Output`]. Any other value is a literal, or a list or map that is written out.

use super::{Ty, Variable};
use crate::program::sdks::ItemId;
use crate::program::syntax::tree::{Comments, Operator};

/// Building an expression for the engine.
#[derive(Debug, Clone, PartialEq)]
pub enum Reference {
    /// `[]`: HCL that has no typed form.
    Raw(String),
    /// `[]`
    Null,
    /// `[]`: this member of `path`.
    Path(&'static str),
    /// `[]`
    Workspace,

    // These five change a type, and not what is written.
    /// `[value]` as a reference.
    Lift,
    /// `[value]`, which is no reference, with no type.
    Forget,
    /// `[reference]` as the expression's type.
    Cast,
    /// `[reference]` without the outermost optional of its type.
    Unwrap,
    /// `[block]`, of which there is at most one, as the list that the engine holds it in.
    Blocks,

    /// `[base]`: `base.name` of a map, a dynamic value, or a resource or module that no crate describes.
    Attribute(String),
    /// `[base]`: `base.name` of a [`Ty::Struct`].
    Field(String),
    /// `[list, index]`, also of counted instances.
    At,
    /// `[map, key]`, also of keyed instances.
    Get,

    /// `[collection]`
    Length,
    /// `[left, right]`
    Binary(Operator),
    /// `[condition, then, otherwise]`
    Conditional,
    /// `[condition, value]`: null unless the condition holds.
    When,
    /// `[collection, closure]` or `[collection, closure, closure]`. The closures take a key and a value. The first
    /// gives what is gathered, and the second says whether to.
    For(Gather),
    /// `[instances, closure]`: a list or map of what the closure makes of each.
    EachInstance,
    /// `[collection, closure]`, where the closure takes steps from an item.
    Splat,
    /// `[blocks]`, to be added to those that a property has.
    Append,

    /// `[argument..]`: a function of the engine, in its typed form.
    Call(&'static str),
    /// `[argument..]`: any function.
    CallByName(String),
    /// `[list]`: any function, with the list's items as its arguments.
    CallExpanded(String),
}

/// What a `for` expression gives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gather {
    List,
    /// A map, from a [`Block::Group`] of a key and a value.
    Map,
    /// The same, with the list of the values that share each key.
    Groups,
}

/// Adding to a stack. The names in these are those that the runtime shares with HCL wherever it can.
#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    /// `[argument..]`: a block of this kind, such as `variable` or `moved`.
    Add(&'static str),
    /// `[alias, arguments, options]`: a further configuration of a provider.
    Alias(ItemId),
    /// `[count or for_each, closure]`, as the expression's type says. The closure takes an index, or a key and a value.
    Repeat,
    /// `[name, assertions]`, where computing the assertions may add a data source.
    Check,
    /// `[address, setting..]`: options of a resource that has been added.
    Edit,
    /// `[value, next..]`: adds a block, for which the variable stands in what comes next. It gives the last of that.
    Let(Variable),
    /// `[argument.., setting..]`
    Settings(Settings),
    /// `[argument..]`: one of those, with the comments above it.
    Setting(&'static str, Comments),
    /// `[resource]`, or a module or provider, where it is named and not read.
    Address,
    /// `[value..]`, which go together in one argument.
    Group,
}

/// Whose settings they are.
#[derive(Debug, Clone, PartialEq)]
pub enum Settings {
    Resource,
    Output,
    /// A variable of this type. To have none is not to have `any`: the engine then takes `-var` for text, not for HCL.
    Variable(Option<Ty>),
    /// A module that no crate describes, with its inputs.
    Module,
    /// One that a crate describes.
    BoundModule,
    Check,
    Cloud,
    KeyProvider,
    EncryptionMethod,
    Encryption,
}
