//! The `terraform` block: where the state is kept, and which engines and providers will do.

use super::Stack;
use super::resource::Package;
use crate::error::Error;
use crate::input::IntoInput;
use crate::input::types::Map;
use crate::value::{Fields, Node, Value};

/// What a stack says in its `terraform` block. None of it can hold a reference.
#[derive(Default)]
pub(crate) struct Settings {
    pub packages: Vec<&'static Package>,
    /// Entries of `required_providers` that the program gave itself.
    pub required_providers: Fields,
    pub omit_required_providers: bool,
    /// In sorted order.
    pub required_versions: Vec<String>,
    /// The kind of backend, which is `None` for `cloud`, and its settings.
    pub backend: Option<(Option<String>, Value)>,
}

/// Where [`Stack::cloud`] runs. What is not set comes from the engine's `TF_CLOUD_` and `TF_WORKSPACE` variables, and
/// the token from its own configuration.
#[derive(Clone, Default)]
#[must_use]
pub struct Cloud {
    settings: Fields,
    workspaces: Fields,
}

impl Cloud {
    /// Nothing set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The service's host. OpenTofu has no default for it.
    pub fn hostname(mut self, hostname: impl Into<String>) -> Self {
        self.settings.insert("hostname".to_owned(), Value::new(hostname.into()));
        self
    }

    /// The organization that owns the workspaces.
    pub fn organization(mut self, name: impl Into<String>) -> Self {
        self.settings.insert("organization".to_owned(), Value::new(name.into()));
        self
    }

    /// The project that they are in.
    pub fn project(mut self, name: impl Into<String>) -> Self {
        self.workspaces.insert("project".to_owned(), Value::new(name.into()));
        self
    }

    /// Uses this one workspace.
    pub fn workspace(mut self, name: impl Into<String>) -> Self {
        self.workspaces.insert("name".to_owned(), Value::new(name.into()));
        self
    }

    /// Uses the workspaces that have all these tags: a list of names, or a map.
    pub fn tags(mut self, tags: impl IntoInput<Value>) -> Self {
        self.workspaces.insert("tags".to_owned(), tags.into_input());
        self
    }
}

impl Stack {
    /// Says where the state is kept: `backend("gcs", [("bucket", "states")])`.
    ///
    /// The settings are literals. A credential among them is an error: give that by the environment or `-backend-config`.
    pub fn backend(&self, kind: impl AsRef<str>, settings: impl IntoInput<Map<Value>>) {
        self.set_backend(Some(kind.as_ref().to_owned()), settings.into_input());
    }

    /// Keeps the state in HCP Terraform or a service like it, in place of a backend.
    pub fn cloud(&self, Cloud { mut settings, workspaces }: Cloud) {
        if workspaces.contains_key("name") && workspaces.contains_key("tags") {
            self.fail(Error::new("takes a `workspace` or `tags`, and not both").at("cloud"));
        }
        if !workspaces.is_empty() {
            settings.insert("workspaces".to_owned(), Node::Map(workspaces).into());
        }
        self.set_backend(None, Node::Map(settings).into());
    }

    fn set_backend(&self, kind: Option<String>, settings: Value) {
        if self.state.borrow_mut().settings.backend.replace((kind, settings)).is_some() {
            self.fail(Error::new("a stack has one backend or `cloud`, and this one has two"));
        }
    }

    /// Says which versions of the engine may run the configuration, such as `>= 1.8`. Each call adds a constraint.
    pub fn required_version(&self, constraint: impl Into<String>) {
        let (versions, constraint) = (&mut self.state.borrow_mut().settings.required_versions, constraint.into());
        if let Err(index) = versions.binary_search(&constraint) {
            versions.insert(index, constraint);
        }
    }

    /// Pins a provider that nothing in this stack uses, for a module or a `.tf` file beside it:
    /// `require(&terraform_random::PACKAGE)`.
    pub fn require(&self, package: &'static Package) {
        self.state.borrow_mut().settings.packages.push(package);
    }

    /// Writes this entry of `required_providers`, in place of a crate's pin if there is one:
    /// `required_provider("google", [("source", "hashicorp/google"), ("version", ">= 7")])`.
    pub fn required_provider(&self, name: impl AsRef<str>, entry: impl IntoInput<Map<Value>>) {
        let (name, entry) = (name.as_ref(), entry.into_input());
        if self.state.borrow_mut().settings.required_providers.insert(name.to_owned(), entry).is_some() {
            self.fail(Error::new("is declared twice").at(format_args!("required_providers.{name}")));
        }
    }

    /// Tells a provider about this configuration, as published modules do with their name.
    pub fn provider_meta(&self, provider: impl AsRef<str>, settings: impl IntoInput<Map<Value>>) {
        self.check_label("provider_meta", provider.as_ref());
        let keys = ["terraform", "provider_meta", provider.as_ref()];
        self.place(keys[1..].join("."), &keys, settings.into_input());
    }

    /// Leaves `required_providers` to another file in the same folder, since only one may have it.
    pub fn omit_required_providers(&self) {
        self.state.borrow_mut().settings.omit_required_providers = true;
    }
}
