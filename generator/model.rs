//! One plain description of a package, whichever kind of schema it came from.
//!
//! Everything here is in the schema's own terms: tokens and wire names. Rust names belong to the plan.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

/// The runtimes implement their traits for tuples up to this size.
pub const LONGEST_TUPLE: usize = 12;

/// The engine that a schema is written for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[warn(missing_docs)]
pub enum Engine {
    /// Pulumi.
    #[default]
    Pulumi,
    /// Terraform and OpenTofu.
    Terraform,
}

impl Engine {
    /// The runtime's library name, which is also the first word of a generated crate's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pulumi => "pulumi",
            Self::Terraform => "terraform",
        }
    }
}

/// What a schema describes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[warn(missing_docs)]
pub enum SchemaKind {
    /// A provider, for either engine.
    #[default]
    Provider,
    /// A Terraform module. Its one resource is the call of it.
    Module,
    /// Kubernetes custom resources, which Pulumi's Kubernetes provider serves.
    CustomResources,
}

/// The name of Pulumi's Kubernetes package, and so the first part of a custom resource's token.
pub const KUBERNETES: &str = "kubernetes";

/// A whole schema.
#[derive(Debug, Clone, Default, PartialEq)]
#[warn(missing_docs)]
pub struct Package {
    /// The engine that it is written for.
    pub engine: Engine,
    /// What it describes.
    pub kind: SchemaKind,
    /// The file or URL that it was read from, for messages.
    pub origin: String,
    /// As tokens spell it: `gcp`.
    pub name: String,
    /// Who publishes it, unless that is Pulumi. Packages of different publishers can have one name.
    pub namespace: Option<String>,
    /// The provider's version, if the schema or the user gave one.
    pub version: Option<semver::Version>,
    /// The licence that the schema gives its SDKs, if it is spelled as an SPDX expression.
    pub license: Option<String>,
    /// Its name for people: "Google Cloud".
    pub display_name: Option<String>,
    /// As the schema has it; empty if there is none.
    pub description: String,
    /// Where the engine finds its provider.
    pub plugin: Plugin,
    /// Resources by token, the provider among them.
    pub resources: BTreeMap<String, Resource>,
    /// Functions by token, methods among them.
    pub functions: BTreeMap<String, Function>,
    /// Objects and enums by token.
    pub types: BTreeMap<String, NamedType>,
    /// The provider's configuration variables.
    pub config: Vec<Property>,
    /// The names that the schema asks SDKs to give its modules: `networking/v1` for `networking.k8s.io/v1`.
    pub module_names: BTreeMap<Vec<String>, Vec<String>>,
    /// Tokens of the items that the schema leaves to hand-written code.
    pub overlays: Vec<String>,
    /// For an overlay that has been superseded, the token of the resource to use instead.
    pub replacements: BTreeMap<String, String>,
    /// For each item that a provider's page describes, by token, that page's path in the registry: `resources/x`.
    pub pages: BTreeMap<String, String>,
    /// Each reference to another package, and the first place in the schema that makes it.
    pub external: BTreeMap<Ref, String>,
}

impl Package {
    /// The segments of a module under the name that SDKs give it.
    pub(crate) fn sdk_module<'p>(&'p self, module: &'p [String]) -> &'p [String] {
        self.module_names.get(module).map_or(module, Vec::as_slice)
    }

    /// The name of the resource or function that a Terraform type is nested in.
    pub(crate) fn owner_of(&self, ty: &NamedType) -> Option<&ItemName> {
        let token = ty.owner.as_ref()?;
        self.resources.get(token).map(|item| &item.name).or_else(|| Some(&self.functions.get(token)?.name))
    }

    /// Whether the engine is told its version. Of modules, only one from a registry has any: the others' is in their
    /// address.
    pub(crate) fn takes_version(&self) -> bool {
        let Some(source) = self.plugin.source.as_ref().filter(|_| self.kind == SchemaKind::Module) else {
            return self.kind != SchemaKind::Module;
        };
        // `[HOST/]NAMESPACE/NAME/PROVIDER[//FOLDER]`. The engine takes two hosts for git.
        let parts: Vec<_> = source.split("//").next().unwrap_or_default().split('/').collect();
        let is_name = |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        match parts[..] {
            [host, _, _, _] => {
                !["github.com", "bitbucket.org"].contains(&host)
                    && !host.contains(['@', '?'])
                    && !host.contains("::")
                    && parts[1..].iter().all(is_name)
            }
            [_, _, _] => parts.iter().all(is_name),
            _ => false,
        }
    }

    /// Its namespace, which is Pulumi's own if the schema names none.
    pub(crate) fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("pulumi")
    }
}

/// Where the engine finds the provider or module.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Plugin {
    /// Pulumi's `pluginDownloadURL`, Terraform's `NAMESPACE/NAME`, or the `source` of a module that is not local.
    pub source: Option<String>,
    /// The folder of a local module, as it is reached from the current one.
    pub folder: Option<PathBuf>,
    pub parameterization: Option<Parameterization>,
}

/// The plugin that serves a parameterized package, and the value that makes it do so.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameterization {
    pub base_name: String,
    pub base_version: String,
    pub parameter: Vec<u8>,
    /// The package extends the base provider, and has no provider resource of its own.
    pub extension: bool,
}

/// Where the schema files an item.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemName {
    /// Module segments as the schema spells them; empty for the root. Terraform has only `data` and `ephemeral`.
    pub module: Vec<String>,
    pub name: String,
}

/// What a schema says about an item in prose.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Docs {
    /// The description exactly as the schema has it; empty if there is none.
    pub description: String,
    pub deprecation: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ResourceKind {
    #[default]
    Custom,
    Component,
    Provider,
    /// A Terraform data source. Its token starts with `data.`.
    DataSource,
    /// A Terraform ephemeral resource. Its token starts with `ephemeral.`.
    Ephemeral,
    /// The call of a Terraform module. Its token is `module`, its inputs are the variables.
    Module,
}

impl ResourceKind {
    /// The word before the type in a Terraform address, and so in the token. A managed resource has none.
    pub fn terraform_section(self) -> Option<&'static str> {
        match self {
            Self::Custom | Self::Component => None,
            Self::Provider => Some("provider"),
            Self::DataSource => Some("data"),
            Self::Ephemeral => Some("ephemeral"),
            Self::Module => Some("module"),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Resource {
    pub name: ItemName,
    pub docs: Docs,
    pub kind: ResourceKind,
    pub inputs: Vec<Property>,
    pub outputs: Vec<Property>,
    /// The lookup arguments of `get`.
    pub state: Vec<Property>,
    /// Tokens that this resource had before.
    pub aliases: Vec<String>,
    /// Function tokens by method name.
    pub methods: BTreeMap<String, String>,
    /// It stands for any Kubernetes object: it is registered as `kubernetes:API_VERSION:KIND` of its inputs, and this.
    pub token_suffix: Option<&'static str>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Function {
    pub name: ItemName,
    pub docs: Docs,
    /// For a method, without the receiver.
    pub inputs: Vec<Property>,
    /// Wire names in parameter order, if the inputs are positional.
    pub positional: Option<Vec<String>>,
    /// The last positional input is a list, whose items are passed one by one.
    pub variadic: bool,
    pub returns: Returns,
    /// The function is called on a resource, and is not a free function.
    pub is_method: bool,
    /// The result is to be had as a plain value: besides an output for a function, instead of one for a method.
    pub direct: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Returns {
    #[default]
    Nothing,
    /// An object that has no name in the schema.
    Object(Object),
    Value(Type),
}

#[derive(Debug, Clone, PartialEq)]
pub struct NamedType {
    pub name: ItemName,
    /// In a Terraform schema, the token of the resource or function that it is nested in.
    pub owner: Option<String>,
    pub docs: Docs,
    pub shape: Shape,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Object(Vec<Property>),
    /// Every value has the same kind.
    Enum(Vec<EnumValue>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Object {
    pub description: String,
    pub properties: Vec<Property>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct EnumValue {
    pub name: Option<String>,
    pub value: Literal,
    pub docs: Docs,
}

/// A default, const or enum value, already converted to the type that it is declared with.
#[derive(Debug, Clone, PartialEq)]
pub enum Literal {
    Bool(bool),
    Integer(i64),
    Number(f64),
    String(String),
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::String(value) => value.fmt(f),
        }
    }
}

/// A named member of an object. Lists of these are sorted by name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Property {
    /// The wire name.
    pub name: String,
    pub ty: Type,
    pub docs: Docs,
    pub required: bool,
    pub secret: bool,
    pub constant: Option<Literal>,
    /// The default that the SDK sends.
    pub default: Option<Literal>,
    /// The default that a module or an API server applies by itself, as one line of JSON. The SDK never sends it.
    pub implied: Option<String>,
    /// Environment variables that supply the value, in order of preference.
    pub environment: Vec<String>,
    /// The SDK asks the engine to replace the resource when this changes.
    pub replace_on_changes: bool,
    /// The provider replaces the resource when this changes.
    pub will_replace: bool,
    pub access: Access,
    pub syntax: Syntax,
}

impl Property {
    /// What `implied` holds for a default. Equal values give equal text, and null is no default.
    pub(crate) fn implied(mut default: serde_json::Value) -> Option<String> {
        default.sort_all_objects();
        (!default.is_null()).then(|| default.to_string())
    }

    /// Whether changing it replaces the resource, be it at the provider's wish or the SDK's.
    pub fn forces_replacement(&self) -> bool {
        self.will_replace || self.replace_on_changes
    }

    /// Whether a program can set this property.
    pub fn is_written(&self) -> bool {
        self.access != Access::ReadOnly
    }

    /// Whether a program can read this property.
    pub fn is_read(&self) -> bool {
        self.access != Access::WriteOnly
    }

    /// Whether a reader always finds a value. For a writer, that is `required`.
    pub fn is_present(&self) -> bool {
        self.required || matches!(self.access, Access::Computed | Access::ReadOnly)
    }
}

/// Who gives a property its value, where one Terraform object describes both what is written and what is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    /// The writer does, and readers see what was written.
    #[default]
    ReadWrite,
    /// The writer may, and otherwise the provider does.
    Computed,
    /// Only the provider does.
    ReadOnly,
    /// The writer does, and it cannot be read back.
    WriteOnly,
}

/// How Terraform's configuration spells a property. It never changes a Rust type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Syntax {
    /// An attribute that takes a value. Every Pulumi property is one.
    #[default]
    Attribute,
    /// A member of an `object` type, which is written as `null` when it is not set.
    Member,
    /// An attribute with a `nested_type`, whose members have flags of their own.
    Nested,
    /// A nested block, or a list, set or map of them.
    Block,
    /// One object, which the engine holds as a list of at most one block.
    BlockInList,
    /// One object, which the engine holds as a set of at most one block.
    BlockInSet,
}

impl Syntax {
    pub fn is_block(self) -> bool {
        matches!(self, Self::Block | Self::BlockInList | Self::BlockInSet)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Bool,
    Integer,
    Number,
    String,
    #[default]
    Any,
    Asset,
    Archive,
    List(Box<Type>),
    Map(Box<Type>),
    /// Terraform's set: written like a list, but a reference to it has no index.
    Set(Box<Type>),
    /// Terraform's tuple, of 1 to 12 items.
    Tuple(Vec<Type>),
    /// An object or enum.
    Named(Ref),
    /// A reference to a resource.
    Resource(Ref),
    Union(Box<Union>),
    /// At this level an input takes a bare value, never an output.
    Plain(Box<Type>),
}

impl Type {
    /// This type without a `plain` mark at its top level.
    pub fn unplain(&self) -> &Self {
        match self {
            Self::Plain(inner) => inner,
            other => other,
        }
    }
}

/// The target of a reference. The reader guarantees that a local one exists.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ref {
    /// `None` for this package.
    pub package: Option<Box<PackageRef>>,
    pub token: String,
}

/// Another package, as a reference names it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackageRef {
    pub name: String,
    pub version: semver::Version,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Union {
    /// Two or more distinct types, none of them a union.
    pub members: Vec<Type>,
    pub discriminator: Option<Discriminator>,
}

/// The property whose value tells the members of a union apart.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Discriminator {
    pub property: String,
    /// Type tokens by tag.
    pub mapping: BTreeMap<String, String>,
}
