//! Reading the outputs of another stack.

use std::marker::PhantomData;

use super::Stack;
use super::resource::Kind;
use crate::credentials::CREDENTIALS;
use crate::input::IntoInput;
use crate::input::types::Map;
use crate::reference::Ref;
use crate::value::{Fields, Node, Value};

/// Where another stack keeps its state. `T` is the type of its outputs: a struct for [`field!`](crate::field), or
/// [`Value`]. Only the engine checks that the state has them.
#[must_use]
pub struct RemoteState<T = Value>(Fields, PhantomData<T>);

impl<T> RemoteState<T> {
    /// The kind and the settings of that stack's backend. Here they may be references, and the usual names of
    /// credentials, such as `password` and `secret_key`, are secrets.
    pub fn new(backend: impl IntoInput<String>, settings: impl IntoInput<Map<Value>>) -> Self {
        Self(Fields::new(), PhantomData).set("backend", backend.into_input()).set("config", settings.into_input())
    }

    /// Reads this workspace, and not the default one.
    pub fn workspace(self, name: impl IntoInput<String>) -> Self {
        self.set("workspace", name.into_input())
    }

    /// Values for the outputs that the state lacks.
    pub fn defaults(self, values: impl IntoInput<Map<Value>>) -> Self {
        self.set("defaults", values.into_input())
    }

    fn set(mut self, key: &str, value: Value) -> Self {
        self.0.insert(key.to_owned(), value);
        self
    }
}

impl Stack {
    /// The outputs of another stack, as it was last applied.
    pub fn remote_state<T>(&self, label: impl AsRef<str>, state: RemoteState<T>) -> Ref<T> {
        let body = Node::Object(&CREDENTIALS, state.0).into();
        self.untyped(Kind::DataSource, "terraform_remote_state", label.as_ref(), body).output("outputs")
    }
}
