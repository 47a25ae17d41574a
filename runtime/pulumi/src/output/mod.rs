//! Values that the engine tells later.

pub(crate) mod combine;
mod deferred;
mod dependencies;
pub(crate) mod format;
mod parts;
mod preview;
mod resolve;
mod transform;

use std::any::Any;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

pub use combine::{IntoOutput, Join, all, output, secret, to_json, unsecret};
pub use deferred::Resolver;
pub(crate) use dependencies::Dependencies;
pub(crate) use format::refuse_debug_text;
pub(crate) use parts::{Parts, Resolution};
pub(crate) use preview::{Absence, is_attempting};
pub(crate) use resolve::{Outcome, Resolved, Role, outputs_in, settle, substitute};

use crate::engine::Run;
use crate::task::{self, BoxFuture, Promise};
use crate::{Error, IntoInput, Map, Result, Value};

/// A value of type `T` that arrives later, along with whether it is secret and which resources it came from.
///
/// Pass it to an input as it is, or by reference. In a preview it may stay unknown, and then closures that need it do
/// not run. If `T` is an object, its fields are methods of the output: `cluster.master_auth().client_key()`.
// The methods of this type hide getters of the same name, so the generator escapes them. Keep them few.
pub struct Output<T> {
    node: Arc<Node>,
    role: Role,
    getters: OnceLock<Box<dyn Any + Send + Sync>>,
    holds: PhantomData<fn() -> T>,
}

struct Node {
    /// The run that answers for this output's failures. Constants have none.
    run: Option<Arc<Run>>,
    outcome: Promise<Outcome>,
    parts: OnceLock<Box<Parts>>,
    /// Whether [`unsecret`] returned it.
    from_unsecret: AtomicBool,
}

impl Node {
    fn new(run: Option<Arc<Run>>, outcome: Promise<Outcome>) -> Arc<Self> {
        Arc::new(Self { run, outcome, parts: OnceLock::new(), from_unsecret: AtomicBool::new(false) })
    }
}

impl<T> Output<T> {
    /// An output of anything that an input of type `T` takes. It resolves once all the outputs in it have.
    pub fn new(value: impl IntoInput<T>) -> Self {
        Output::<Value>::settled(value.into_value()).cast()
    }

    /// An output that is unknown.
    pub fn unknown() -> Self {
        Self::ready(None, Ok(Resolved::new(Value::Unknown, Dependencies::default())))
    }

    /// An output that fails whatever uses it.
    pub fn failed(error: impl Into<Error>) -> Self {
        Self::ready(None, Err(error.into()))
    }

    /// The same value as another type. Nothing is checked until a closure reads it.
    pub fn cast<U>(&self) -> Output<U> {
        Output::from_node(self.node.clone())
    }

    fn from_node(node: Arc<Node>) -> Self {
        Self { node, role: Role::Free, getters: OnceLock::new(), holds: PhantomData }
    }

    pub(crate) fn ready(run: Option<Arc<Run>>, outcome: Outcome) -> Self {
        Self::from_node(Node::new(run, Promise::ready(outcome)))
    }

    pub(crate) fn with_role(&self, role: Role) -> Output<Value> {
        Output { role, ..self.cast() }
    }

    pub(crate) fn getters<G: Send + Sync + 'static>(&self, make: fn(Output<Value>) -> G) -> &G {
        let getters = self.getters.get_or_init(|| Box::new(make(self.cast())));
        getters.downcast_ref().expect("an output has one type of getters")
    }
}

impl Output<Value> {
    /// The entry under `key` of a map or object, or that output of a resource. It is null if there is none.
    pub fn get(&self, key: impl Into<String>) -> Self {
        self.entry(key.into())
    }

    /// The item at `index` of a list. Using it fails if there is none.
    pub fn at(&self, index: usize) -> Self {
        self.rearrange(Some(format!("[{index}]")), move |list| match list.as_list() {
            Some(items) => items.get(index).cloned().ok_or_else(|| Error::new("the list has no such item")),
            None => Err(list.mismatch("a list")),
        })
    }

    pub(crate) fn outcome(&self) -> &Promise<Outcome> {
        &self.node.outcome
    }

    pub(crate) fn is_from_unsecret(&self) -> bool {
        self.node.from_unsecret.load(Ordering::Relaxed)
    }

    pub(crate) fn pending(run: Option<Arc<Run>>, outcome: BoxFuture<Outcome>) -> Self {
        Self::start(run, |node| async move { node.outcome.set(outcome.await) })
    }

    fn start<F: Future<Output = ()> + Send + 'static>(
        run: Option<Arc<Run>>,
        fill: impl FnOnce(Arc<Node>) -> F,
    ) -> Self {
        let node = Node::new(run, Promise::new());
        node.outcome.will_be_set_by(task::spawn(fill(node.clone())));
        Self::from_node(node)
    }

    /// The output that a value becomes once the outputs in it have resolved.
    pub(crate) fn settled(value: Value) -> Self {
        match value {
            Value::Output(output) if output.role != Role::Required => output.cast(),
            value => {
                let run = outputs_in(&value).iter().find_map(|output| output.node.run.clone());
                Self::pending(run, Box::pin(settle(value)))
            }
        }
    }

    /// Changes the outcome with a function of the runtime's own, which is quick and cannot panic.
    pub(crate) fn adjust(&self, change: impl FnOnce(Resolved) -> Outcome + Send + 'static) -> Self {
        let source = self.clone();
        Self::pending(self.node.run.clone(), Box::pin(async move { change(source.outcome().await.clone()?) }))
    }

    /// Like [`adjust`](Self::adjust), to [pick or move parts](Resolved::rearrange) of the value.
    pub(crate) fn rearrange(
        &self,
        step: Option<String>,
        change: impl FnOnce(&Value) -> Result<Value> + Send + 'static,
    ) -> Self {
        self.adjust(move |source| source.rearrange(step.as_deref(), change))
    }
}

impl<T> Output<Option<T>> {
    /// The value. Using it fails if it is absent.
    pub fn unwrap(&self) -> Output<T> {
        Output::<Value>::settled(Value::Output(self.with_role(Role::Required))).cast()
    }

    /// The value, or `fallback` if it is absent.
    pub fn unwrap_or(&self, fallback: impl IntoInput<T>) -> Output<T> {
        self.cast::<Value>().or(fallback.into_value()).cast()
    }
}

impl<T> Output<Vec<T>> {
    /// The item at `index`. Using it fails if there is none.
    pub fn at(&self, index: usize) -> Output<T> {
        self.cast::<Value>().at(index).cast()
    }
}

impl<T> Output<Option<Vec<T>>> {
    /// The item at `index`, if the list is there and has one.
    pub fn at(&self, index: usize) -> Output<Option<T>> {
        self.cast::<Value>().rearrange(Some(format!("[{index}]")), move |list| Ok(list[index].clone())).cast()
    }
}

impl<T> Output<Map<T>> {
    /// The entry under `key`, if there is one.
    pub fn get(&self, key: impl Into<String>) -> Output<Option<T>> {
        self.cast::<Value>().get(key).cast()
    }
}

impl<T> Output<Option<Map<T>>> {
    /// The entry under `key`, if the map is there and has one.
    pub fn get(&self, key: impl Into<String>) -> Output<Option<T>> {
        self.cast::<Value>().get(key).cast()
    }
}

impl<T> Clone for Output<T> {
    fn clone(&self) -> Self {
        Self { role: self.role, ..self.cast() }
    }
}

/// Outputs are equal if one is a clone of the other.
impl<T> PartialEq for Output<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.node, &other.node)
    }
}
