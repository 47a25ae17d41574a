//! A resource of any type.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use crate::engine::{Function, Route, Run, token};
use crate::options::Protection;
use crate::output::{Absence, Dependencies, Outcome, Resolved};
use crate::secrets::PlainTexts;
use crate::task::{self, Promise, lock};
use crate::typed::input::{Accepts, SingleValue};
use crate::typed::rules::{Pass, Rules};
use crate::typed::spec::{Kind, ResourceSpec, TypedResource};
use crate::wire::messages::Urns;
use crate::wire::special;
use crate::{Error, Map, Output, Result, Value};

/// A resource, without its generated type. Dropping it has no effect on the deployment.
#[derive(Clone)]
pub struct Resource(Arc<Inner>);

struct Inner {
    run: Option<Arc<Run>>,
    /// Counts up in the order of construction.
    serial: u64,
    kind: Kind,
    token: String,
    name: String,
    label: Arc<str>,
    output_rules: OnceLock<&'static Rules>,
    state: Promise<Result<State>>,
    /// Present if the resource arrived as a reference, which has no outputs until they are asked for.
    fetched: Option<OnceLock<Arc<Promise<Result<State>>>>>,
    parent: OnceLock<Weak<Inner>>,
    /// Kept for local components only.
    members: Mutex<Members>,
}

/// What a local component stands for when something depends on it.
#[derive(Default)]
struct Members {
    children: Vec<Child>,
    /// The results of its `apply` closures, each of which may register more children.
    closures: Vec<Output<Value>>,
}

#[derive(Clone)]
pub(crate) struct Child {
    pub(crate) resource: Resource,
    /// Whether an `apply` closure registered it.
    pub(crate) late: bool,
}

/// What the engine said about a resource.
pub(crate) struct State {
    pub(crate) urn: String,
    /// `None` if it is unknown, or the resource is a component.
    pub(crate) id: Option<String>,
    /// With their marks on.
    pub(crate) outputs: Map<Value>,
    /// Whether outputs may be missing that an update would give: in a preview, or because the resource was skipped.
    pub(crate) incomplete: bool,
    pub(crate) property_dependencies: Map<Urns>,
    pub(crate) route: Route,
    pub(crate) protection: Protection,
    pub(crate) plain_texts: PlainTexts,
}

impl State {
    pub(crate) fn new(urn: String, id: Option<String>) -> Self {
        let (outputs, property_dependencies, route, protection, plain_texts) = Default::default();
        Self { urn, id, outputs, incomplete: false, property_dependencies, route, protection, plain_texts }
    }

    /// Whether a missing output is taken for unknown, and not for absent: the resource is yet to be created, or its
    /// provider is not configured and has said nothing. A component has no id that would tell.
    pub(crate) fn is_pending(&self, kind: Kind) -> bool {
        let unconfigured = self.outputs.is_empty() && !(kind.has_id() && self.route.provider.is_empty());
        self.incomplete && (unconfigured || kind.has_id() && self.id.is_none())
    }

    fn id(&self) -> Value {
        self.id.clone().map_or(Value::Unknown, Value::String)
    }
}

impl Drop for State {
    fn drop(&mut self) {
        // An output can refer to another resource, and that one's to a third.
        if self.outputs.values().any(|output| !matches!(output, Value::Bool(_) | Value::Number(_) | Value::String(_))) {
            task::drop_flat(std::mem::take(&mut self.outputs));
        }
    }
}

impl Resource {
    /// The type's token, such as `gcp:compute/network:Network`.
    pub fn token(&self) -> &str {
        &self.0.token
    }

    /// The logical name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The name by which the engine knows the resource.
    pub fn urn(&self) -> Output<String> {
        self.select("urn", |state| Value::String(state.urn.clone())).cast()
    }

    /// The name by which the provider knows the resource. A component has none.
    pub fn id(&self) -> Output<String> {
        self.select("id", if self.kind().has_id() { State::id } else { |_: &State| Value::Null }).cast()
    }

    /// An output, by its wire name.
    pub fn output<T>(&self, key: &str) -> Output<T> {
        let (resource, key) = (self.clone(), key.to_owned());
        Output::pending(self.0.run.clone(), Box::pin(async move { resource.property(&key).await })).cast()
    }

    /// A reference to the resource.
    pub fn into_value(self) -> Value {
        Value::Resource(self)
    }

    /// A reference to the resource with this URN, for a mock to return. Components have no `id`.
    pub fn from_urn(urn: &str, id: Option<&str>) -> Self {
        Self::reference(None, urn.to_owned(), id.map(|id| Some(id.to_owned())))
    }

    /// The default value of a struct's field. Using it fails the run.
    pub fn placeholder() -> Self {
        let resource = Self::new(None, "", "", Kind::Custom);
        resource.0.state.set(Err(Error::new("a default value stands where a resource is needed")));
        resource
    }

    pub(crate) fn new(run: Option<&Arc<Run>>, token: &str, name: &str, kind: Kind) -> Self {
        Self(Arc::new(Inner::new(run, token, name, kind)))
    }

    /// A resource that the engine referred to. `id` is `None` for a component, and `Some(None)` if it is unknown.
    pub(crate) fn reference(run: Option<&Arc<Run>>, urn: String, id: Option<Option<String>>) -> Self {
        // urn:pulumi:<stack>::<project>::<types joined by $>::<name>
        let mut parts = urn.splitn(4, "::").skip(2);
        let token = parts.next().and_then(|types| types.rsplit('$').next()).unwrap_or_default();
        let kind = if id.is_some() { kind_of(token) } else { Kind::Component };
        let inner = Inner::new(run, token, parts.next().unwrap_or_default(), kind);
        let state = Promise::ready(Ok(State::new(urn, id.flatten().and_then(special::known_id))));
        Self(Arc::new(Inner { state, fetched: Some(OnceLock::new()), ..inner }))
    }

    pub(crate) fn described_by(self, spec: &ResourceSpec) -> Self {
        self.0.output_rules.get_or_init(|| spec.outputs);
        self
    }

    pub(crate) fn serial(&self) -> u64 {
        self.0.serial
    }

    pub(crate) fn kind(&self) -> Kind {
        self.0.kind
    }

    /// How errors name the resource.
    pub(crate) fn label(&self) -> &Arc<str> {
        &self.0.label
    }

    /// The engine's answer to the registration.
    pub(crate) fn registration(&self) -> &Promise<Result<State>> {
        &self.0.state
    }

    pub(crate) async fn state(&self) -> Result<&State> {
        (&self.0.state).await.as_ref().map_err(Error::clone)
    }

    /// The state, if it has arrived.
    pub(crate) fn registered(&self) -> Option<&State> {
        self.0.state.get()?.as_ref().ok()
    }

    /// The state with its outputs, which a reference has to fetch.
    pub(crate) async fn full_state(&self) -> Result<&State> {
        let state = self.state().await?;
        let (Some(fetched), Some(run)) = (&self.0.fetched, &self.0.run) else { return Ok(state) };
        let fetched = fetched.get_or_init(|| {
            let promise = Arc::new(Promise::new());
            let (sink, run, urn, label) = (promise.clone(), run.clone(), state.urn.clone(), self.label().clone());
            task::spawn(async move {
                sink.set(Function::fetch(&run, &urn).await.map_err(|error| run.suspect(error.context(label))));
            });
            promise
        });
        (&**fetched).await.as_ref().map_err(Error::clone)
    }

    /// An output that is picked from the state, and depends on this resource.
    pub(crate) fn select(&self, key: &str, pick: impl FnOnce(&State) -> Value + Send + 'static) -> Output<Value> {
        let (resource, key) = (self.clone(), key.to_owned());
        let selected = async move { Ok(resource.resolved(&key, pick(resource.state().await?), &[])) };
        Output::pending(self.0.run.clone(), Box::pin(selected))
    }

    pub(crate) async fn property(&self, key: &str) -> Outcome {
        let state = self.full_state().await?;
        let preview = self.0.run.as_ref().is_some_and(|run| run.settings.preview);
        let mut value = match (state.outputs.get(key), key) {
            (None, "urn") => Value::String(state.urn.clone()),
            (None, "id") if self.kind().has_id() => state.id(),
            (None | Some(Value::Null), _) if state.is_pending(self.kind()) || state.incomplete && !preview => {
                Value::Unknown
            }
            (found, _) => found.cloned().unwrap_or_default(),
        };
        if let Some(rules) = self.0.output_rules.get().filter(|rules| !rules.0.is_empty()) {
            let mut entry = Map::from([(key.to_owned(), value)]);
            rules.apply(&mut entry, Pass::SecretsOnly)?;
            value = entry.remove(key).unwrap_or_default();
        }
        let resolved = self.resolved(key, value, state.property_dependencies.get(key).map_or(&[], |list| &list.urns));
        Ok(Resolved { absence: if preview { Absence::Doubtful } else { Absence::Certain }, ..resolved })
    }

    fn resolved(&self, key: &str, value: Value, also_from: &[String]) -> Resolved {
        let mut sources = vec![self.clone()];
        sources.extend(also_from.iter().map(|urn| Self::reference(None, urn.clone(), None)));
        let origin = format!("{}.{key}", self.label()).into();
        let mut resolved = Resolved { origin: Some(origin), ..Resolved::new(value, Dependencies::on(sources)) };
        self.registered().iter().for_each(|state| resolved.texts.remove(&state.plain_texts));
        resolved
    }

    pub(crate) fn adopt(&self, child: Child) {
        child.resource.0.parent.get_or_init(|| Arc::downgrade(&self.0));
        if self.has_members() {
            lock(&self.0.members).children.push(child);
        }
    }

    pub(crate) fn add_closure(&self, result: &Output<Value>) {
        if self.has_members() {
            lock(&self.0.members).closures.push(result.clone());
        }
    }

    /// Nothing waits for the whole stack, so its members need not be kept.
    fn has_members(&self) -> bool {
        self.kind() == Kind::Local && self.token() != token::STACK
    }

    pub(crate) fn children(&self) -> Vec<Child> {
        lock(&self.0.members).children.clone()
    }

    pub(crate) fn closure(&self, index: usize) -> Option<Output<Value>> {
        lock(&self.0.members).closures.get(index).cloned()
    }

    /// Whether this is `ancestor` or one of its descendants.
    pub(crate) fn is_within(&self, ancestor: &Self) -> bool {
        let parent = |inner: &Arc<Inner>| inner.parent.get()?.upgrade();
        std::iter::successors(Some(self.0.clone()), parent).any(|inner| Arc::ptr_eq(&inner, &ancestor.0))
    }
}

/// A number that is higher than that of any resource constructed so far.
pub(crate) fn next_serial() -> u64 {
    static CONSTRUCTED: AtomicU64 = AtomicU64::new(0);
    CONSTRUCTED.fetch_add(1, Ordering::Relaxed)
}

/// The kind of a resource that is not a component.
pub(crate) fn kind_of(token: &str) -> Kind {
    if token.starts_with(token::PROVIDER_PREFIX) { Kind::Provider } else { Kind::Custom }
}

impl Inner {
    fn new(run: Option<&Arc<Run>>, token: &str, name: &str, kind: Kind) -> Self {
        Self {
            run: run.cloned(),
            serial: next_serial(),
            kind,
            token: token.to_owned(),
            name: name.to_owned(),
            label: format!("{token} \"{name}\"").into(),
            output_rules: OnceLock::new(),
            state: Promise::new(),
            fetched: None,
            parent: OnceLock::new(),
            members: Mutex::default(),
        }
    }
}

impl SingleValue for Resource {
    type Kind = Self;

    fn into_value(self) -> Value {
        Value::Resource(self)
    }
}

impl<R: TypedResource> Accepts<R> for Resource {}

/// Resources are equal if they are the same one, or both have been registered under one URN.
impl PartialEq for Resource {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.registered().zip(other.registered()).is_some_and(|(a, b)| a.urn == b.urn)
    }
}

impl fmt::Debug for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.label())
    }
}
