//! The operations of the typed tree. Each one's comment begins with its operands, as in `[list, index]`.

use super::{Block, Reference, Ty, Variable};
use crate::plan::ObjectId;
use crate::program::sdks::{FieldId, ItemId, SdkId};
use crate::program::syntax::tree::{Comments, Operator};

#[derive(Debug, Clone, PartialEq)]
pub enum Op {
    /// The dynamic value `null`.
    Null,
    /// An optional that holds nothing.
    Absent,
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    /// A value that the expression's enum lists, by its place there.
    Variant(usize),
    /// `[value]`: one that it does not list.
    Unlisted,
    Variable(Variable),
    /// A resource that the program into which this one will be pasted declares.
    Foreign(String),

    /// `[part..]`, joined as text.
    Template,
    /// `[item..]`
    List,
    /// `[entry..]`
    Map,
    /// `[key, value]`: an entry of a map, with the comments above it.
    Entry(Comments),

    /// `[operand]`
    Not,
    /// `[operand]`
    Negate,
    /// `[left, right]`, both of one type.
    Binary(Operator),
    /// `[value]`, which is optional or dynamic.
    IsNull,
    /// `[condition, then, otherwise]`
    If,

    /// `[base]`: a property of an object, of an output of one, or of a resource.
    Property(FieldId),
    /// `[base, key]`: an item of a list, a map, a dynamic value or an output of those. A dynamic value gives `null`
    /// for one that it lacks.
    Item,
    /// `[base, key]`: the same of a plain value. It fails with this message if there is none.
    CheckedItem(String),
    /// `[base, key]`: the same as an optional.
    Lookup,
    /// `[base, key]`: a member of a dynamic object as an optional, which is absent also for `null`.
    LookupMember,
    /// `[index, list]`: the index, wrapped around the length of the list.
    Wrapped,
    /// `[optional, closure]`: what the closure reads from the value, if there is one.
    Within,
    /// `[value]`: an optional, which is absent if computing the value fails.
    Attempt,
    /// `[optional, fallback]`
    OrElse,

    /// `[collection, closure]`: a list or map of what the closure yields for each key and value.
    Collect,
    /// `[collection, closure]`: the same for resources. If its type is `null`, it gathers nothing.
    Repeat,
    /// `[value]` or `[key, value]`: what one round of a loop adds. If it is `grouped`, to the list under that key.
    Yield {
        grouped: bool,
    },
    /// `[condition, yield]`
    Filter,

    /// `[body]`: a function of these variables that runs at once. Its failure is that of the expression around it.
    Closure(Vec<Variable>),
    /// `[body]`: one that runs later. It keeps its own copy of what it captures, and its failure to itself.
    Callback(Vec<Variable>),

    Input(Input),
    Conversion(Conversion),
    Function(Function),
    Eventual(Eventual),
    Request(Request),
    Detail(Detail),
    Reference(Reference),
    Block(Block),
}

/// What is written out in the place of a property's value. Its parts may differ in type, and may be outputs.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    /// `[item..]`
    List,
    /// `[item..]`
    Tuple,
    /// `[entry..]`, for a property that is a map.
    Map,
    /// `[entry..]`, for a property that takes anything.
    Object,
    /// `[set..]`: an object that a schema describes.
    Arguments(SdkId, ObjectId),
    /// `[value]`: one property of such an object, with the comments above it.
    Set(FieldId, Comments),
}

/// `[value]` as the expression's type.
#[derive(Debug, Clone, PartialEq)]
pub enum Conversion {
    ToText,
    /// From text to another scalar.
    Parse,
    ToNumber,
    ToAsset,
    ToDynamic,
    /// From a dynamic value.
    Decode,
    ToOptional,
    /// From an optional. It fails with this message if that is absent.
    Require(String),
    /// `[optional, closure]`, where the closure converts what the optional holds.
    MapOptional,
    /// From an optional or a dynamic value: a list as it is, nothing for `null`, and else the value alone.
    ToList,
    /// From a dynamic list or map.
    ToPairs,
    /// From a dynamic `range`: also the numbers below a count, and for `true` one pair whose key is `null`.
    ToRepetitions,
}

/// The built-in functions. Those whose operands are not listed take one string.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Function {
    /// `[]`
    Cwd,
    ReadFile,
    ToBase64,
    FromBase64,
    FileBase64,
    FileBase64Sha256,
    Sha1,
    Lower,
    Upper,
    TrimSpace,
    UrlEncode,
    NotImplemented,
    FileAsset,
    StringAsset,
    RemoteAsset,
    FileArchive,
    RemoteArchive,
    /// `[map]`
    AssetArchive,
    /// `[separator, text]`
    Split,
    /// `[separator, list]`
    Join,
    /// `[text, search, replacement]`
    Replace,
    /// `[text, prefix, text]`
    TrimPrefix,
    /// `[text, suffix, text]`
    TrimSuffix,
    /// `[value]`: a collection, a string or a dynamic value.
    Length,
    /// `[list]`
    SingleOrNone,
    /// `[from, to]`
    Range,
    /// `[number..]`. If it is `spread`, the last operand is a list of more.
    Extreme {
        is_max: bool,
        spread: bool,
    },
}

/// Computing with outputs: values that the engine supplies later.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Eventual {
    /// `[output.., callback]`: what the callback makes of the outputs' values.
    Await,
    /// `[value]`, which is plain or a collection of outputs, as one output.
    FromValue,
    /// `[input]` as a dynamic output.
    FromInput,
    /// `[output]`: the same wire value, read as another type.
    Cast,
    /// `[value]`
    Secret,
    /// `[value]`
    Unsecret,
    /// `[input]`
    Json,
    /// `[output, callback]`, where the callback is given the error.
    Recover,
    /// `[resolver, value]`: see [`Statement::Defer`](super::Statement::Defer).
    Resolve,
}

/// What a program asks of its engine. Each of these needs the context that the program runs in.
#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    /// `[name, arguments, options]`
    Create(ItemId),
    /// `[name, id, arguments, options]`
    Read(ItemId),
    /// `[id, state, options]`
    Exists(ItemId),
    /// `[arguments, options]`
    Invoke(ItemId),
    /// `[receiver, arguments]`: a method, by its place among the resource's. One that is `plain` waits for its result.
    Call {
        resource: ItemId,
        method: usize,
        plain: bool,
    },
    /// `[name, options, argument..]`: the local component that is the expression's type.
    Instantiate,
    /// `[name, inputs, options]`: a component that has this token and no body.
    Marker(String),
    /// `[name, inputs, options]`
    Stash,
    /// `[name, stack, options]`
    StackReference,
    /// `[name, value]`
    Export,
    /// A configuration value of the type `value`: the project's own, unless it has a `namespace`.
    Config {
        namespace: Option<String>,
        key: String,
        value: Ty,
        is_optional: bool,
        is_secret: bool,
    },
    /// `[range]` of engine versions.
    RequireVersion,
    /// `[name, options, callback]`, where the callback gives the command for an event.
    Hook,
    /// `[output]`: blocks until it has its value.
    Wait,
    Stack,
    Project,
    Organization,
    RootDirectory,
    /// The name of the component whose body this is.
    ComponentName,
}

/// The parts of requests and of their results that no schema describes.
#[derive(Debug, Clone, PartialEq)]
pub enum Detail {
    /// `[setting..]`
    Options(OptionsOf),
    /// `[value]`, or `[]` for a flag: one option under its PCL name, with the comments above it.
    Setting(String, Comments),
    /// `[urn]` as an alias.
    AliasUrn,
    /// `[value]` for the input of a component that has this place.
    Argument(usize, Comments),
    /// In a component's body, the input that has this place.
    ComponentInput(usize),
    /// `[component]`: the output that has this place.
    ComponentOutput(usize),
    /// `[component]` or `[stack reference]` as an untyped resource.
    Untyped,
    /// `[resource]`
    Id,
    /// `[resource]`
    Urn,
    /// `[untyped resource]`
    Name,
    /// `[untyped resource]`
    Token,
    /// `[untyped resource, name]`
    Output,
    /// `[stack reference]`
    StackOutputs,
    /// `[stack reference, name]`
    StackOutput,
    /// `[event]`: the member of a hook's `args` that has this name.
    Event(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OptionsOf {
    Resource,
    Invoke,
    Hook,
    Alias,
}

impl Op {
    /// Whether it can fail though its operands do not.
    pub(super) fn can_fail(&self) -> bool {
        use {Conversion as C, Function as F, Request as R};
        match self {
            Self::CheckedItem(_) => true,
            Self::Conversion(it) => matches!(it, C::Parse | C::Decode | C::Require(_) | C::ToPairs | C::ToRepetitions),
            Self::Function(it) => matches!(
                it,
                F::Cwd
                    | F::ReadFile
                    | F::FromBase64
                    | F::FileBase64
                    | F::FileBase64Sha256
                    | F::NotImplemented
                    | F::SingleOrNone
                    | F::Extreme { spread: true, .. }
            ),
            Self::Request(it) => matches!(
                it,
                R::Call { plain: true, .. }
                    | R::Instantiate
                    | R::Marker(_)
                    | R::Config { .. }
                    | R::RequireVersion
                    | R::Hook
                    | R::Wait
            ),
            _ => false,
        }
    }
}

macro_rules! families {
    ($($family:ident),*) => {$(
        impl From<$family> for Op {
            fn from(op: $family) -> Self {
                Self::$family(op)
            }
        }
    )*};
}
families!(Input, Conversion, Function, Eventual, Request, Detail, Reference, Block);
