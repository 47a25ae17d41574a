//! How a resource is managed, and how a function is called.

use crate::engine::Routing;
use crate::output::Role;
use crate::typed::collections::{TakesList, TakesMap};
use crate::typed::data::for_tuples;
use crate::typed::input::{Accepts, Eventual};
use crate::typed::spec::TypedResource;
use crate::{IntoInput, IntoOptional, Map, Resource, Value};

/// The input type of an option that takes a resource, a list or map of them, or an output of any of these.
pub enum Resources {}

impl Accepts<Resource> for Resources {}
impl<R: TypedResource> Accepts<R> for Resources {}
impl Eventual for Resources {}
impl TakesList for Resources {
    type Item = Resource;
}
impl TakesMap for Resources {
    type Item = Resource;
}

/// What an option that lists resources takes: one, a list or map of one type, an output of those, or a tuple of any of
/// these, as in `(&bucket, &role)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource, or a list or tuple of them",
    note = "pass the resource itself, not one of its outputs; resources of different types go in a tuple: `(&bucket, &role)`"
)]
pub trait IntoResources {
    #[doc(hidden)]
    fn into_values(self) -> Vec<Value>;
}

#[diagnostic::do_not_recommend]
impl<V: IntoOptional<Resources>> IntoResources for V {
    fn into_values(self) -> Vec<Value> {
        vec![self.into_value()]
    }
}

macro_rules! tuple {
    ($($type:ident $index:tt)*) => {
        impl<$($type: IntoOptional<Resources>),*> IntoResources for ($($type,)*) {
            fn into_values(self) -> Vec<Value> {
                vec![$(self.$index.into_value()),*]
            }
        }
    };
}
for_tuples!(tuple);

/// How a resource is managed. A method that takes a list adds to it.
///
/// A property path, such as `rules[0].port`, may use Rust's names or the schema's. One that names nothing fails the run.
///
/// An option that the engine lacks fails the run.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ResourceOptions(pub(crate) Box<Options>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) routing: Routing,
    pub(crate) protection: Protection,
    pub(crate) delete_before_replace: Option<bool>,
    pub(crate) ignore_changes: Vec<String>,
    pub(crate) replace_on_changes: Vec<String>,
    pub(crate) hide_diffs: Vec<String>,
    pub(crate) additional_secret_outputs: Vec<String>,
    pub(crate) aliases: Vec<Alias>,
    pub(crate) import: Option<Value>,
    pub(crate) deleted_with: Option<Value>,
    pub(crate) replace_with: Vec<Value>,
    pub(crate) replacement_trigger: Option<Value>,
    /// For create, update, delete and read.
    pub(crate) timeouts: [Option<String>; 4],
    pub(crate) env_var_mappings: Map<String>,
    #[cfg(feature = "callbacks")]
    pub(crate) callbacks: crate::callbacks::Bindings,
}

/// The options that children inherit. `None` must stay distinct from `false`, which overrides the parent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Protection {
    pub(crate) protect: Option<bool>,
    pub(crate) retain_on_delete: Option<bool>,
}

/// How a function is called.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct InvokeOptions(pub(crate) Routing);

fn given(value: Value) -> Option<Value> {
    (!value.is_null()).then_some(value)
}

/// An option whose output must not be absent: leaving it out would quietly mean another parent or provider.
fn needed(value: Value) -> Option<Value> {
    given(Role::Required.assign(value))
}

macro_rules! routing_options {
    ($($routing:tt)*) => {
        /// No options.
        pub fn new() -> Self {
            Self::default()
        }

        /// The parent, in place of the enclosing component or the stack. Its providers are inherited.
        pub fn parent(mut self, parent: impl IntoOptional<Resource>) -> Self {
            self.$($routing)*.parent = needed(parent.into_value());
            self
        }

        /// The provider to use for its package, in place of an inherited or the default one.
        pub fn provider(mut self, provider: impl IntoOptional<Resource>) -> Self {
            self.$($routing)*.provider = needed(provider.into_value());
            self
        }

        /// Resources to wait for, besides those that the inputs came from. A component stands for its children.
        ///
        /// An array holds one type, so resources of different types go in a tuple: `depends_on((&bucket, &role))`.
        pub fn depends_on(mut self, resources: impl IntoResources) -> Self {
            self.$($routing)*.depends_on.extend(resources.into_values().into_iter().filter_map(given));
            self
        }

        /// The version of the default provider, in place of the one that the SDK was generated for.
        pub fn version(mut self, version: impl Into<String>) -> Self {
            self.$($routing)*.version = Some(version.into());
            self
        }

        /// Where to download the default provider from.
        pub fn plugin_download_url(mut self, url: impl Into<String>) -> Self {
            self.$($routing)*.download_url = Some(url.into());
            self
        }
    };
}

macro_rules! path_options {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        pub fn $name(mut self, properties: impl IntoIterator<Item = impl Into<String>>) -> Self {
            self.0.$name.extend(properties.into_iter().map(Into::into));
            self
        }
    )*};
}

macro_rules! timeout_options {
    ($($name:ident $index:literal $verb:literal,)*) => {$(
        #[doc = concat!("How long the provider may take to ", $verb, " the resource, such as `\"5m\"` or `\"1h30m\"`.")]
        pub fn $name(mut self, duration: impl Into<String>) -> Self {
            self.0.timeouts[$index] = Some(duration.into());
            self
        }
    )*};
}

impl InvokeOptions {
    routing_options!(0);
}

impl ResourceOptions {
    routing_options!(0.routing);

    /// Providers for this resource and its descendants, each for its own package.
    pub fn providers(mut self, providers: impl IntoResources) -> Self {
        self.0.routing.providers.extend(providers.into_values().into_iter().filter_map(needed));
        self
    }

    /// Whether the engine refuses to delete the resource. If unset, it is the parent's.
    pub fn protect(mut self, protect: bool) -> Self {
        self.0.protection.protect = Some(protect);
        self
    }

    /// Whether deleting only removes the resource from the state. If unset, it is the parent's.
    pub fn retain_on_delete(mut self, retain: bool) -> Self {
        self.0.protection.retain_on_delete = Some(retain);
        self
    }

    /// Whether a replacement deletes the old resource first. If unset, the provider decides.
    pub fn delete_before_replace(mut self, delete_first: bool) -> Self {
        self.0.delete_before_replace = Some(delete_first);
        self
    }

    path_options! {
        /// Inputs whose changes are not applied.
        ignore_changes,
        /// Inputs whose changes replace the resource.
        replace_on_changes,
        /// Properties whose changes are shown without their values.
        hide_diffs,
        /// Top-level outputs to treat as secret, besides those that the schema marks.
        additional_secret_outputs,
    }

    timeout_options! {
        create_timeout 0 "create",
        update_timeout 1 "update",
        delete_timeout 2 "delete",
        read_timeout 3 "read",
    }

    /// What the resource used to be called, so that a new name, type or parent does not replace it.
    pub fn aliases(mut self, aliases: impl IntoIterator<Item = Alias>) -> Self {
        self.0.aliases.extend(aliases);
        self
    }

    /// Adopts the existing resource with this id instead of creating one.
    pub fn import(mut self, id: impl IntoOptional<String>) -> Self {
        self.0.import = given(id.into_value());
        self
    }

    /// A resource whose deletion takes this one with it, so that the provider need not be asked.
    pub fn deleted_with(mut self, resource: impl IntoOptional<Resource>) -> Self {
        self.0.deleted_with = needed(resource.into_value());
        self
    }

    /// Resources whose replacement replaces this one too.
    pub fn replace_with(mut self, resources: impl IntoResources) -> Self {
        self.0.replace_with.extend(resources.into_values().into_iter().filter_map(needed));
        self
    }

    /// A value whose change replaces the resource.
    pub fn replacement_trigger(mut self, trigger: impl IntoInput<Value>) -> Self {
        self.0.replacement_trigger = given(trigger.into_value());
        self
    }

    /// For a provider: pairs of a variable in Pulumi's environment, and the name under which the plugin sees it.
    pub fn env_var_mappings(mut self, names: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        self.0.env_var_mappings.extend(names.into_iter().map(|(from, to)| (from.into(), to.into())));
        self
    }
}

/// An earlier identity of a resource. Whatever is not set was as it is now.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Alias(pub(crate) Map<Value>);

macro_rules! alias_parts {
    ($($(#[$doc:meta])* $name:ident $key:literal $input:ty,)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $name: impl IntoInput<$input>) -> Self {
            self.with($key, $name.into_value())
        }
    )*};
}

impl Alias {
    /// An alias that differs in nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The alias that is this whole URN.
    pub fn urn(urn: impl IntoInput<String>) -> Self {
        Self::new().with("urn", urn.into_value())
    }

    alias_parts! {
        /// The earlier logical name.
        name "name" String,
        /// The token of the earlier type.
        token "type" String,
        /// The earlier stack.
        stack "stack" String,
        /// The earlier project.
        project "project" String,
        /// The earlier parent.
        parent "parent" Resource,
        /// The URN of the earlier parent.
        parent_urn "parent" String,
    }

    /// The resource had no parent but the stack.
    pub fn no_parent(self) -> Self {
        self.with("noParent", Value::Bool(true))
    }

    fn with(mut self, key: &str, value: Value) -> Self {
        self.0.insert(key.to_owned(), Role::Required.assign(value));
        self
    }
}
