//! What the mock engine saw. Values are as they were on the wire: wire names, with secrets and unknowns in place.

use std::collections::HashMap;
use std::fmt;

use crate::engine::Severity;
use crate::typed::spec::TypedResource;
use crate::{Map, Value};

/// Everything that a program asked of the engine.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Deployment {
    /// The resources, components and providers, without the stack itself. Each comes after those it depends on.
    pub resources: Vec<Registration>,
    /// The function and method calls.
    pub invocations: Vec<Invocation>,
    /// The stack's outputs, as a map. It is `Null` if the program failed before it could send them.
    pub exports: Value,
    /// The messages that were logged, errors included.
    pub logs: Vec<Log>,
    /// Whether the program told the engine that it was complete, after which a real one deletes what is not listed here.
    pub completed: bool,
    /// By token and name, the resources that the program declared as a type with another token, and that token.
    pub(super) declared_types: HashMap<(String, String), &'static str>,
}

impl Deployment {
    /// The resource with this logical name. If resources of several types share it, use [`resource_of`](Self::resource_of).
    ///
    /// # Panics
    ///
    /// Unless there is exactly one.
    #[track_caller]
    pub fn resource(&self, name: &str) -> &Registration {
        only(self.resources.iter(), name, "`resource_of::<Type>(name)` chooses by type")
    }

    /// The resource of type `R` with this logical name: `deployment.resource_of::<Bucket>("logs")`.
    ///
    /// # Panics
    ///
    /// Unless there is exactly one.
    #[track_caller]
    pub fn resource_of<R: TypedResource>(&self, name: &str) -> &Registration {
        only(self.resources_of::<R>(), name, "`resources_of::<Type>()` gives each with its parent")
    }

    /// The resources of type `R`. A Kubernetes `CustomResource` is of that type, and of its kind's own.
    pub fn resources_of<R: TypedResource>(&self) -> impl Iterator<Item = &Registration> + Clone {
        self.resources
            .iter()
            .filter(|resource| [&resource.token, self.declared_type(resource)].contains(&R::SPEC.token))
    }

    /// The token of the type by which the program declared a resource.
    pub(super) fn declared_type<'a>(&self, resource: &'a Registration) -> &'a str {
        self.declared_types.get(&(resource.token.clone(), resource.name.clone())).copied().unwrap_or(&resource.token)
    }

    /// The first resource with this token and logical name, if there is one. A component has no other type to go by.
    pub fn find(&self, token: &str, name: &str) -> Option<&Registration> {
        self.resources.iter().find(|resource| resource.token == token && resource.name == name)
    }
}

#[track_caller]
fn only<'a>(among: impl Iterator<Item = &'a Registration> + Clone, name: &str, advice: &str) -> &'a Registration {
    let found: Vec<_> = among.clone().filter(|resource| resource.name == name).collect();
    let urns: Vec<_> = found.iter().map(|resource| &resource.urn).collect();
    match found[..] {
        [only] => only,
        [] => panic!("no resource is named {name:?}, among {:?}", among.map(|it| &it.name).collect::<Vec<_>>()),
        _ => panic!("several resources are named {name:?}: {urns:?}; {advice}"),
    }
}

/// A run that failed. It displays as the errors that the user would see.
pub struct Failure {
    /// What happened all the same.
    pub deployment: Box<Deployment>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.deployment.logs.iter().filter(|log| log.severity == Severity::Error);
        f.write_str(&errors.map(|log| log.message.as_str()).collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

/// A resource that was registered or read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Registration {
    /// Its URN.
    pub urn: String,
    /// The token of its type.
    pub token: String,
    /// Its logical name.
    pub name: String,
    /// Its id, if it has one that is known.
    pub id: Option<String>,
    /// Whether it has a provider or is one, unlike a component.
    pub custom: bool,
    /// Whether it is a component that a provider constructs.
    pub remote: bool,
    /// Whether it was only read, as by `get`.
    pub read: bool,
    /// The URN of its parent, unless that is the stack.
    pub parent: Option<String>,
    /// Its inputs, as a map.
    pub inputs: Value,
    /// Its outputs, as a map. A local component's are its exports.
    pub outputs: Value,
    /// The URNs of all that it depends on, in order.
    pub dependencies: Vec<String>,
    /// The URNs that each input depends on.
    pub property_dependencies: Map<Vec<String>>,
    /// Its explicit provider, as `<urn>::<id>`.
    pub provider: Option<String>,
    /// A component's providers, by package.
    pub providers: Map<String>,
    /// The version of its plugin.
    pub version: Option<String>,
    /// Where its plugin is published.
    pub plugin_download_url: Option<String>,
    /// Its package, if that is parameterized. This takes the place of the two above.
    pub parameterization: Option<Parameterization>,
    /// The option `protect`.
    pub protect: Option<bool>,
    /// The option `retain_on_delete`.
    pub retain_on_delete: Option<bool>,
    /// The option `delete_before_replace`.
    pub delete_before_replace: Option<bool>,
    /// The option `ignore_changes`.
    pub ignore_changes: Vec<String>,
    /// The option `replace_on_changes`, with the schema's paths.
    pub replace_on_changes: Vec<String>,
    /// The option `hide_diffs`.
    pub hide_diffs: Vec<String>,
    /// The option `additional_secret_outputs`, with the schema's secrets.
    pub additional_secret_outputs: Vec<String>,
    /// Its aliases, with the schema's: each a URN, or a map of `name`, `type`, `stack`, `project`, `parent`, `noParent`.
    pub aliases: Vec<Value>,
    /// The option `import`.
    pub import: Option<String>,
    /// The URN in the option `deleted_with`.
    pub deleted_with: Option<String>,
    /// The URNs in the option `replace_with`.
    pub replace_with: Vec<String>,
    /// The option `replacement_trigger`.
    pub replacement_trigger: Value,
    /// The timeouts that were set, under `create`, `update`, `delete` and `read`.
    pub timeouts: Map<String>,
    /// The option `env_var_mappings`.
    pub env_var_mappings: Map<String>,
    /// The names of its hooks, under `before_create`, `after_create` and so on, and `on_error`.
    pub hooks: Map<Vec<String>>,
}

/// A function or method call.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Invocation {
    /// The function's token.
    pub token: String,
    /// The arguments, as a map. A method's receiver is `__self__`.
    pub arguments: Value,
    /// The URNs that the call depends on.
    pub dependencies: Vec<String>,
    /// The URN of its parent, unless that is the stack.
    pub parent: Option<String>,
    /// Its explicit provider, as `<urn>::<id>`.
    pub provider: Option<String>,
    /// The version of its plugin.
    pub version: Option<String>,
    /// Where its plugin is published.
    pub plugin_download_url: Option<String>,
    /// Its package, if that is parameterized.
    pub parameterization: Option<Parameterization>,
}

/// A package that another plugin serves.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Parameterization {
    /// The package's name.
    pub name: String,
    /// The package's version.
    pub version: String,
    /// The plugin's name.
    pub base_name: String,
    /// The plugin's version.
    pub base_version: String,
    /// Where the plugin is published.
    pub download_url: Option<String>,
    /// What the plugin is told.
    pub parameter: Vec<u8>,
    /// Whether the package adds to the plugin's own.
    pub extension: bool,
}

/// A logged message.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Log {
    /// How serious it is.
    pub severity: Severity,
    /// Its text.
    pub message: String,
    /// The resource that it is about.
    pub urn: Option<String>,
}
