//! Resources, data sources, ephemeral resources and provider configurations.

use super::address::Address;
use super::options::ResourceOptions;
use super::{Content, Stack};
use crate::error::Error;
use crate::input::types::Map;
use crate::input::{IntoInput, SingleValue};
use crate::props::Props;
use crate::reference::Ref;
use crate::reference::projection::member;
use crate::shape::Shape;
use crate::value::{Node, Value};

/// A provider, as `required_providers` lists it, or a module, as its call names it.
#[derive(Debug, PartialEq, Eq)]
pub struct Package {
    /// Its local name.
    pub name: &'static str,
    /// `NAMESPACE/NAME`, with the host in front unless that is the engine's default. A local module's is an
    /// absolute path.
    pub source: &'static str,
    /// The exact version to use.
    pub version: Option<&'static str>,
}

/// Which section of the file a block goes in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `resource`.
    Resource,
    /// `data`.
    DataSource,
    /// `ephemeral`.
    Ephemeral,
    /// `provider`.
    Provider,
    /// `module`.
    Module,
}

impl Kind {
    pub(crate) fn section(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::DataSource => "data",
            Self::Ephemeral => "ephemeral",
            Self::Provider => "provider",
            Self::Module => "module",
        }
    }

    /// The address of a block of this kind, up to its label.
    pub(crate) fn prefix(self, name: &str) -> String {
        match self {
            Self::Resource => name.to_owned(),
            Self::Module => self.section().to_owned(),
            _ => format!("{}.{name}", self.section()),
        }
    }
}

/// What generated code says of a resource type.
#[derive(Debug)]
pub struct ResourceSpec {
    /// Its provider.
    pub package: &'static Package,
    /// Its section.
    pub kind: Kind,
    /// The type, such as `random_pet`, or a provider's local name.
    pub name: &'static str,
    /// Its properties.
    pub shape: &'static Shape,
}

/// A generated resource, data source, ephemeral resource, provider or module.
pub trait TypedResource {
    /// Its finished arguments.
    type Args: SingleValue;
    /// Its type.
    const SPEC: &'static ResourceSpec;

    /// Gives a resource this type.
    fn wrap(resource: Resource) -> Self;
    /// Forgets the type.
    fn resource(&self) -> &Resource;
    /// The arguments that `object` holds.
    fn open(object: &Value) -> Self::Args;
}

/// A generated provider.
pub trait TypedProvider: TypedResource {}

/// A resource of any type.
#[derive(Debug, Clone)]
pub struct Resource(pub(crate) Value);

impl Resource {
    /// A reference to the attribute with this wire name.
    pub fn attribute(&self, name: &str) -> Ref<Value> {
        self.output(name)
    }

    #[doc(hidden)]
    pub fn output<T>(&self, name: &str) -> Ref<T> {
        Ref::of(member(&self.0, self.0.root().map_or(&Shape::EMPTY, |root| root.shape), name, false))
    }
}

impl SingleValue for Resource {
    type Type = Self;
    type State = ();

    fn into_value(self) -> Value {
        self.0
    }
}

/// A resource as a stack holds it.
pub(crate) struct Declaration {
    pub kind: Kind,
    pub name: String,
    pub spec: Option<&'static ResourceSpec>,
    pub body: Value,
    pub options: ResourceOptions,
}

impl Declaration {
    fn typed<S>(spec: &'static ResourceSpec, props: Props<S>, options: ResourceOptions) -> Content {
        let body = props.into_object(spec.shape);
        Content::Resource(Self { kind: spec.kind, name: spec.name.to_owned(), spec: Some(spec), body, options })
    }

    /// The last provider in its options that has its type. `google-beta` has the types of `google`, and the reverse.
    pub fn provider(&self) -> Option<&Value> {
        let first_word = |name: &'_ str| name.split(['_', '-']).next().map(str::to_owned);
        let has_type = |name: &str| {
            self.spec.is_some_and(|spec| spec.package.name == name) || first_word(name) == first_word(&self.name)
        };
        let mut providers = self.options.providers.iter().rev();
        // Nothing says which providers have a type that no crate covers.
        let fallback = providers.clone().next().filter(|_| self.spec.is_none());
        providers.find(|(name, _)| name.is_none_or(has_type)).or(fallback).map(|(_, provider)| provider)
    }

    /// The warning for options whose providers are all of other packages.
    pub fn unused_provider(&self) -> Option<String> {
        let (other, _) = self.options.providers.last().filter(|_| self.provider().is_none())?;
        let (other, own) = ((*other)?, self.spec?.package.name);
        Some(format!("its options name a provider of the package `{other}`, so it uses the default one of `{own}`"))
    }
}

/// Adds a resource, data source or ephemeral resource.
pub fn register<S>(
    stack: &Stack,
    spec: &'static ResourceSpec,
    label: impl AsRef<str>,
    props: Props<S>,
    options: ResourceOptions,
) -> Resource {
    let content = Declaration::typed(spec, props, options);
    Resource(stack.declare(&spec.kind.prefix(spec.name), label.as_ref(), content, spec.shape))
}

/// Adds the default configuration of a provider.
pub fn configure<S>(stack: &Stack, spec: &'static ResourceSpec, props: Props<S>) -> Resource {
    let content = Declaration::typed(spec, props, ResourceOptions::new());
    Resource(stack.insert(spec.kind.prefix(spec.name), "", content, spec.shape))
}

impl Stack {
    /// Adds a resource that no generated crate covers: `resource("terraform_data", "seed", [("input", 1)])`.
    pub fn resource(&self, name: &str, label: impl AsRef<str>, arguments: impl IntoInput<Map<Value>>) -> Resource {
        self.untyped(Kind::Resource, name, label.as_ref(), arguments.into_input())
    }

    /// Adds a data source that no generated crate covers.
    pub fn data(&self, name: &str, label: impl AsRef<str>, arguments: impl IntoInput<Map<Value>>) -> Resource {
        self.untyped(Kind::DataSource, name, label.as_ref(), arguments.into_input())
    }

    pub(super) fn untyped(&self, kind: Kind, name: &str, label: &str, body: Value) -> Resource {
        self.check_label(kind.section(), name);
        let declaration =
            Declaration { kind, name: name.to_owned(), spec: None, body, options: ResourceOptions::new() };
        Resource(self.declare(&kind.prefix(name), label, Content::Resource(declaration), &Shape::EMPTY))
    }

    /// A resource or provider alias that another file in the same folder declares. Nothing is added to the stack.
    pub fn existing<R: TypedResource>(&self, label: impl AsRef<str>) -> R {
        let (prefix, label) = (R::SPEC.kind.prefix(R::SPEC.name), label.as_ref());
        self.check_label(&prefix, label);
        if R::SPEC.kind != Kind::Module {
            self.require(R::SPEC.package);
        }
        R::wrap(Resource(Node::Root(self.root(format!("{prefix}.{label}"), R::SPEC.shape)).into()))
    }

    /// Changes the arguments of a resource that has been added. `change` gets them as they are.
    ///
    /// A setter replaces its property, unless it is given [`append`](crate::append) or [`merge`](crate::merge).
    pub fn edit<R: TypedResource>(&self, resource: &R, change: impl FnOnce(R::Args) -> R::Args) {
        let edited = |body: Value| change(R::open(&body)).into_value();
        self.replace(&resource.address(), Content::body, edited);
    }

    /// Changes the options of a resource that has been added.
    pub fn edit_options(&self, resource: impl Address, change: impl FnOnce(ResourceOptions) -> ResourceOptions) {
        let target = resource.address();
        let is_provider = |content: &mut Content| matches!(content, Content::Resource(it) if it.kind == Kind::Provider);
        if self.with_content(&target, is_provider) == Some(true) {
            return self.fail(Error::new("a provider has no options").at(target.describe()));
        }
        self.replace(&target, Content::options, change);
    }

    /// The stack is not borrowed while `change` runs, since that may add to it.
    fn replace<T: Clone>(&self, target: &Value, part: fn(&mut Content) -> Option<&mut T>, change: impl FnOnce(T) -> T) {
        match self.with_content(target, |content| part(content).cloned()).flatten() {
            Some(old) => {
                let new = change(old);
                self.with_content(target, |content| part(content).map(|part| *part = new));
            }
            None => self.fail(Error::new(format_args!(
                "cannot edit {}: it is not a resource of this stack",
                target.describe()
            ))),
        }
    }

    fn with_content<T>(&self, target: &Value, action: impl FnOnce(&mut Content) -> T) -> Option<T> {
        let mut state = self.state.borrow_mut();
        let address = match target.node() {
            Node::Root(root) if root.stack == state.id => &root.address,
            Node::Raw(address) => address,
            _ => return None,
        };
        Some(action(&mut state.blocks.get_mut(address)?.content))
    }
}

/// The parts of a block that can be edited.
impl Content {
    fn body(&mut self) -> Option<&mut Value> {
        match self {
            Self::Resource(declaration) => Some(&mut declaration.body),
            Self::Module(call) => Some(&mut call.body),
            _ => None,
        }
    }

    fn options(&mut self) -> Option<&mut ResourceOptions> {
        if let Self::Resource(declaration) = self { Some(&mut declaration.options) } else { None }
    }
}
