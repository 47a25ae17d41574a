//! What a generated crate knows about its package, resources and functions.

use super::rules::Rules;
use crate::Resource;

/// A package, and the plugin that serves it.
pub struct Package {
    /// The first part of its tokens.
    pub name: &'static str,
    /// The provider's version, if the SDK is pinned to one.
    pub version: Option<&'static str>,
    /// Where the plugin is published, if not in the usual place.
    pub download_url: Option<&'static str>,
    /// How another plugin becomes this package.
    pub parameterization: Option<Parameterization>,
}

/// The plugin behind a parameterized package.
pub struct Parameterization {
    /// The plugin's name.
    pub base_name: &'static str,
    /// The plugin's version.
    pub base_version: &'static str,
    /// What the plugin is told.
    pub parameter: &'static [u8],
    /// Whether the package adds to the plugin's own, and shares its provider.
    pub extension: bool,
}

/// How a resource type is managed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// By its provider.
    Custom,
    /// It is a component that a provider constructs.
    Component,
    /// It is a provider.
    Provider,
    /// It is a component that the program constructs.
    Local,
}

impl Kind {
    pub(crate) fn has_id(self) -> bool {
        matches!(self, Self::Custom | Self::Provider)
    }
}

/// A resource type.
pub struct ResourceSpec {
    /// Its package.
    pub package: &'static Package,
    /// Its token.
    pub token: &'static str,
    /// How it is managed.
    pub kind: Kind,
    /// The rules of its inputs.
    pub inputs: &'static Rules,
    /// The rules of its outputs.
    pub outputs: &'static Rules,
    /// The rules of the state that `get` takes.
    pub state: &'static Rules,
    /// Tokens that it used to have.
    pub aliases: &'static [&'static str],
    /// Paths of the properties whose change replaces it.
    pub replace_on_changes: &'static [&'static str],
    /// It stands for any Kubernetes object. Its token is then made of its inputs, with this at the end.
    pub token_suffix: Option<&'static str>,
}

impl ResourceSpec {
    /// One with no rules, aliases or paths. Generated code adds those that there are.
    pub const fn new(package: &'static Package, token: &'static str, kind: Kind) -> Self {
        Self {
            package,
            token,
            kind,
            inputs: Rules::NONE,
            outputs: Rules::NONE,
            state: Rules::NONE,
            aliases: &[],
            replace_on_changes: &[],
            token_suffix: None,
        }
    }
}

/// A function or method.
pub struct FunctionSpec {
    /// Its package.
    pub package: &'static Package,
    /// Its token.
    pub token: &'static str,
    /// The rules of its arguments.
    pub inputs: &'static Rules,
    /// The rules of its result. A single value has the name `""`.
    pub outputs: &'static Rules,
    /// The shape of its result.
    pub result: Returns,
}

impl FunctionSpec {
    /// One with no rules. Generated code adds those that there are.
    pub const fn new(package: &'static Package, token: &'static str, result: Returns) -> Self {
        Self { package, token, inputs: Rules::NONE, outputs: Rules::NONE, result }
    }
}

/// The shape of a function's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    /// An object.
    Object,
    /// Any other value, which travels as an object's only entry.
    Single,
    /// No result.
    Nothing,
}

/// A generated resource type.
pub trait TypedResource: Sized {
    /// Its description.
    const SPEC: &'static ResourceSpec;

    /// Gives a resource this type.
    fn wrap(resource: Resource) -> Self;
}
