//! Registering and reading resources.

mod options;

use std::mem::take;
use std::sync::Arc;

use super::dependencies::Dependent;
use super::marshal::{self, Marshalled, Marshaller, Receiver};
use super::origin::Origin;
use super::{Feature, Route, Run, method};
use crate::options::Options;
use crate::output::refuse_debug_text;
use crate::resource::{Child, State};
use crate::secrets::{PlainTexts, SecretScope};
use crate::task::{self, BoxFuture};
use crate::typed::rules::{Pass, Rules};
use crate::typed::shape::Shape;
use crate::typed::spec::{Kind, ResourceSpec};
use crate::wire::messages::{
    Payload, ReadResourceRequest, ReadResourceResponse, RegisterResourceOutputsRequest, RegisterResourceRequest,
    RegisterResourceResponse, SUCCESS,
};
use crate::wire::protobuf::decode;
use crate::wire::special;
use crate::{Context, Error, Map, Resource, ResourceOptions, Result, Value};

/// A resource that the engine is about to hear of.
pub(crate) struct Registration {
    run: Arc<Run>,
    resource: Resource,
    /// The parent, unless an option names another. Only the stack has none.
    owner: Option<Resource>,
    spec: Option<&'static ResourceSpec>,
    shape: Option<fn() -> Shape>,
    /// An error is reported when the registration starts.
    inputs: Result<Map<Value>>,
    options: Box<Options>,
    secrets: SecretScope,
    /// Whether an `apply` closure registers it.
    late: bool,
}

/// What registering and reading have in common, resolved.
struct Prepared {
    dependent: Dependent,
    route: Route,
    inputs: Marshalled,
    dependencies: Vec<String>,
}

impl Prepared {
    fn parent(&self) -> Option<&State> {
        self.dependent.parent.as_ref()?.registered()
    }

    fn parent_urn(&self) -> &str {
        self.parent().map_or("", |parent| &parent.urn)
    }
}

impl Registration {
    pub(crate) fn root(run: &Arc<Run>) -> Self {
        let name = format!("{}-{}", run.settings.project, run.settings.stack);
        let resource = Resource::new(Some(run), super::token::STACK, &name, Kind::Local);
        let (options, secrets) = Default::default();
        Self {
            run: run.clone(),
            resource,
            owner: None,
            spec: None,
            shape: None,
            inputs: Ok(Map::new()),
            options,
            secrets,
            late: false,
        }
    }

    pub(crate) fn new(
        ctx: &Context,
        kind: Kind,
        token: &str,
        name: &str,
        inputs: Result<Map<Value>>,
        mut options: ResourceOptions,
    ) -> Self {
        options.0.replacement_trigger = options.0.replacement_trigger.take().map(|value| ctx.secrets().marked(value));
        Self {
            run: ctx.run().clone(),
            resource: Resource::new(Some(ctx.run()), token, name, kind),
            owner: Some(ctx.owner().clone()),
            spec: None,
            shape: None,
            inputs: check_name(ctx, name).and(inputs),
            options: options.0,
            secrets: ctx.secrets().clone(),
            late: ctx.is_late(),
        }
    }

    /// Adds what a generated type knows of the resource.
    pub(crate) fn typed(self, spec: &'static ResourceSpec, shape: fn() -> Shape) -> Self {
        Self { spec: Some(spec), shape: Some(shape), resource: self.resource.described_by(spec), ..self }
    }

    pub(crate) fn register(self) -> Resource {
        self.start(|registration| Box::pin(registration.send_register()))
    }

    pub(crate) fn read(self, id: Value) -> Resource {
        self.start(|registration| Box::pin(registration.send_read(id)))
    }

    /// Starts the work now. Nothing depends on anyone keeping the resource, or waiting for it.
    fn start(self, send: impl FnOnce(Self) -> BoxFuture<Result<State>>) -> Resource {
        let (run, resource) = (self.run.clone(), self.resource.clone());
        let (label, work) = (resource.label().clone(), send(self));
        let work = run.operation(label.clone(), async move { work.await.map_err(|error| error.context(label)) });
        let sink = resource.clone();
        resource.registration().will_be_set_by(task::spawn(async move { sink.registration().set(work.await) }));
        resource
    }

    async fn prepare(&mut self, rules: &Rules, pass: Pass<'_>, mut resources: Vec<Resource>) -> Result<Prepared> {
        let (resource, routing) = (&self.resource, &mut self.options.routing);
        let parent = routing.parent(self.owner.take()).await?;
        if let Some(parent) = &parent {
            parent.adopt(Child { resource: resource.clone(), late: self.late });
        }
        let inputs = std::mem::replace(&mut self.inputs, Ok(Map::new()))?;
        let parent_state = match &parent {
            Some(parent) => Some(parent.state().await?),
            None => None,
        };
        let package = self.spec.map(|spec| spec.package);
        let route = routing.route(&self.run, resource.token(), package, parent_state).await?;
        if resource.kind() == Kind::Custom {
            route.warn_if_misdirected(&self.run, resource.label());
        }

        let receiver = match resource.kind() {
            Kind::Custom | Kind::Provider => Receiver::Provider,
            Kind::Component => Receiver::Program,
            Kind::Local => Receiver::State,
        };
        let dependent = Dependent::resource(resource, parent);
        let marshaller = Marshaller { run: &self.run, receiver, dependent: &dependent };
        let shape = self.shape.filter(|_| receiver == Receiver::Program);
        let origin = Origin { secrets: &self.secrets, token: resource.token(), shape };
        let mut inputs = marshaller.marshal(inputs, origin, rules, pass).await?;
        if resource.kind() == Kind::Provider {
            marshal::stringify_configuration(&mut inputs.properties);
        }
        resources.append(&mut inputs.resources);
        resources.append(&mut marshal::explicit_dependencies(take(&mut routing.depends_on)).await?);
        let dependencies = dependent.expand(&self.run, &resources).await?.urns;
        Ok(Prepared { dependent, route, inputs, dependencies })
    }

    fn secret_outputs(&self) -> Vec<String> {
        let declared = self.spec.map_or(Rules::NONE, |spec| spec.outputs).secret_names();
        let added = self.options.additional_secret_outputs.iter().map(String::as_str);
        let mut names: Vec<&str> = declared.map(|name| -> &str { name }).chain(added).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(str::to_owned).collect()
    }

    async fn send_register(mut self) -> Result<State> {
        let (run, kind) = (self.run.clone(), self.resource.kind());
        let rules = self.spec.map_or(Rules::NONE, |spec| spec.inputs);
        let mut prepared = self.prepare(rules, Pass::All(&run.settings), Vec::new()).await?;
        // In a box, it takes no room in the future of a resource that is still waiting for its inputs.
        let mut request = Box::new(RegisterResourceRequest {
            token: self.resource.token().to_owned(),
            name: self.resource.name().to_owned(),
            parent: prepared.parent_urn().to_owned(),
            custom: kind.has_id(),
            remote: kind == Kind::Component,
            dependencies: take(&mut prepared.dependencies),
            property_dependencies: take(&mut prepared.inputs.urns),
            additional_secret_outputs: self.secret_outputs(),
            provider: if kind == Kind::Local { String::new() } else { prepared.route.provider.clone() },
            providers: if kind.has_id() { Map::new() } else { Map::clone(&prepared.route.providers) },
            version: prepared.route.version.clone(),
            plugin_download_url: prepared.route.download_url.clone(),
            package_ref: prepared.route.package_ref.clone(),
            accept_secrets: true,
            accept_resources: true,
            accepts_byte_string: true,
            alias_specs: true,
            supports_partial_values: true,
            supports_result_reporting: true,
            ..RegisterResourceRequest::default()
        });
        let protection = self.write_options(&mut request, &prepared).await?;
        let trigger = self.replacement_trigger(&prepared).await?;
        request.replacement_trigger = trigger.as_ref().map_or(Payload::Absent, Payload::Borrowed);

        let mut sent = self.into_sent(prepared);
        request.object = Payload::Borrowed(&sent.inputs);
        let reply = run.call_with(method::REGISTER, &*request, &sent.inputs);
        // It has been sent, and the engine may take hours.
        drop(request);
        let reply = reply.await?;
        let reply: RegisterResourceResponse<'_> = decode(&reply)?;
        check_result(reply.result)?;
        let mut state = State::new(reply.urn, special::known_id(reply.id));
        state.outputs = reply.object.decode(&run)?;
        state.property_dependencies = reply.property_dependencies;
        state.protection = protection;
        // An older engine tells of a creation that `--target` skipped by the missing id alone.
        sent.incomplete |= reply.unknown || kind.has_id() && state.id.is_none();
        Ok(sent.complete(state))
    }

    async fn send_read(mut self, id: Value) -> Result<State> {
        let run = self.run.clone();
        let (id, id_sources) = marshal::resolve_id(id, &self.secrets).await?;
        let rules = self.spec.map_or(Rules::NONE, |spec| spec.state);
        let mut prepared = self.prepare(rules, Pass::SecretsOnly, id_sources).await?;
        let mut request = ReadResourceRequest {
            id: id.clone(),
            token: self.resource.token().to_owned(),
            name: self.resource.name().to_owned(),
            parent: prepared.parent_urn().to_owned(),
            properties: Payload::Absent,
            dependencies: take(&mut prepared.dependencies),
            additional_secret_outputs: self.secret_outputs(),
            provider: prepared.route.provider.clone(),
            version: prepared.route.version.clone(),
            plugin_download_url: prepared.route.download_url.clone(),
            package_ref: prepared.route.package_ref.clone(),
            accept_secrets: true,
            accept_resources: true,
            accepts_byte_string: true,
        };
        let mut sent = self.into_sent(prepared);
        request.properties = Payload::Borrowed(&sent.inputs);
        let reply = run.call_with(method::READ, &request, &sent.inputs).await?;
        let reply: ReadResourceResponse<'_> = decode(&reply)?;
        check_result(reply.result)?;
        // What was asked for may be only a way to look the resource up, so a skipped read has no id.
        let id = special::known_id(reply.id).or(special::known_id(id)).filter(|_| !reply.unknown);
        let mut state = State::new(reply.urn, id);
        state.outputs = reply.properties.decode(&run)?;
        sent.incomplete |= state.id.is_none();
        Ok(sent.complete(state))
    }

    fn into_sent(self, prepared: Prepared) -> Sent {
        Sent {
            kind: self.resource.kind(),
            route: prepared.route,
            inputs: prepared.inputs.properties,
            plain_texts: prepared.inputs.plain_texts,
            secret_outputs: self.options.additional_secret_outputs,
            incomplete: self.run.settings.preview,
        }
    }
}

/// The little that is kept while the engine works, which it may do on thousands of resources at once.
struct Sent {
    kind: Kind,
    route: Route,
    inputs: Map<Value>,
    plain_texts: PlainTexts,
    secret_outputs: Vec<String>,
    /// See [`State::incomplete`].
    incomplete: bool,
}

impl Sent {
    fn complete(self, mut state: State) -> State {
        (state.route, state.incomplete, state.plain_texts) = (self.route, self.incomplete, self.plain_texts);
        if !state.is_pending(self.kind) && self.kind != Kind::Component {
            for (key, input) in self.inputs {
                let secret = self.secret_outputs.contains(&key);
                state.outputs.entry(key).or_insert(if secret { input.into_secret() } else { input });
            }
        }
        state
    }
}

impl Run {
    /// Whether the engine passes `protect` and `retain_on_delete` down to children. It learnt to before it had hooks.
    fn inherits_protection(&self) -> bool {
        self.supports(Feature::ResourceHooks)
    }
}

fn check_name(ctx: &Context, name: &str) -> Result<()> {
    refuse_debug_text(&Value::new(name)).map_err(|error| error.context("its name"))?;
    ctx.secrets().check_name(name)
}

/// A step that failed or was skipped fails whatever depends on it.
fn check_result(result: u64) -> Result<()> {
    if result == SUCCESS { Ok(()) } else { Err(Error::failed_step()) }
}

/// Sends the outputs of a local component, or the exports of the stack.
pub(crate) fn register_outputs(run: &Arc<Run>, owner: Resource, outputs: Map<Value>) {
    let label: Arc<str> = format!("the exports of {}", owner.label()).into();
    let (sender, context) = (run.clone(), label.clone());
    let dependent = Dependent::other(label.clone(), Some(owner.clone()));
    let work = async move {
        let marshaller = Marshaller { run: &sender, receiver: Receiver::State, dependent: &dependent };
        let mut outputs = outputs;
        for (key, value) in &mut outputs {
            refuse_debug_text(&Value::new(key)).map_err(|error| error.context("the name of an export"))?;
            match marshaller.resolve(value).await {
                // The run has failed already, and under `--continue-on-error` the other exports are still wanted.
                Err(error) if error.is_from_failed_step() => *value = Value::Unknown,
                result => drop(result.map_err(|error| error.at_key(key))?),
            }
        }
        let urn = owner.state().await?.urn.clone();
        let request = RegisterResourceOutputsRequest { urn, outputs: Payload::Borrowed(&outputs) };
        sender.call_with(method::REGISTER_OUTPUTS, &request, &outputs).await.map(drop)
    };
    run.start(label, async move { work.await.map_err(|error: Error| error.context(context)) });
}
