//! Calling functions and methods.

use std::sync::Arc;

use super::marshal::{self, Marshalled, Marshaller, Receiver};
use super::register::send;
use super::route::provider_reference;
use super::{Feature, Route, Routing, Run, method, token};
use crate::output::{Dependencies, Outcome, Resolved};
use crate::resource::State;
use crate::task::BoxFuture;
use crate::typed::rules::{Pass, Rules};
use crate::typed::spec::{FunctionSpec, Kind, Package, Returns};
use crate::wire::{Message, Writer, special};
use crate::{Context, Error, InvokeOptions, Map, Output, Resource, Result, Value};

/// A call that is about to be made.
pub(crate) struct Function {
    run: Arc<Run>,
    owner: Resource,
    token: String,
    spec: Option<&'static FunctionSpec>,
    arguments: Result<Map<Value>>,
}

/// A call to a provider, with everything that it waits for resolved.
struct Prepared {
    parent_urn: String,
    route: Route,
    arguments: Marshalled,
    dependencies: marshal::Expanded,
}

impl Function {
    pub(crate) fn new(ctx: &Context, token: &str, arguments: Result<Map<Value>>) -> Self {
        let arguments = arguments.map(|arguments| ctx.mark_secrets(arguments));
        Self { run: ctx.run().clone(), owner: ctx.owner().clone(), token: token.to_owned(), spec: None, arguments }
    }

    pub(crate) fn typed(ctx: &Context, spec: &'static FunctionSpec, arguments: Map<Value>) -> Self {
        Self { spec: Some(spec), ..Self::new(ctx, spec.token, Ok(arguments)) }
    }

    pub(crate) fn invoke(self, options: InvokeOptions) -> Output<Value> {
        self.start(|function| Box::pin(function.send_invoke(options.0)))
    }

    pub(crate) fn call(self, receiver: &Resource) -> Output<Value> {
        self.start(|function| Box::pin(function.send_call(receiver.clone())))
    }

    /// Asks whether the resource exists whose type is this call's token, and whose state is its arguments.
    pub(crate) fn exists(self, package: Option<&'static Package>, id: Value, options: InvokeOptions) -> Output<Value> {
        self.start(|function| Box::pin(function.send_exists(package, id, options.0)))
    }

    /// Starts the call now. Its failure fails the run even if nobody uses the result, unless the program catches it.
    fn start(self, send: impl FnOnce(Self) -> BoxFuture<Outcome>) -> Output<Value> {
        let (run, label) = (self.run.clone(), format!("the call of {}", self.token));
        let (work, witness, origin) = (send(self), run.clone(), label.replacen("call", "result", 1));
        let outcome = async move {
            let resolved = work.await.map_err(|error| witness.suspect(error.context(label)))?;
            Ok(Resolved { origin: Some(origin.into()), ..resolved })
        };
        Output::pending(Some(run), Box::pin(outcome))
    }

    async fn marshal(&mut self, receiver: Receiver) -> Result<Marshalled> {
        let arguments = std::mem::replace(&mut self.arguments, Ok(Map::new()))?;
        let rules = self.spec.map_or(Rules::NONE, |spec| spec.inputs);
        let marshaller = Marshaller { run: &self.run, receiver, subject: None };
        marshaller.marshal(arguments, rules, Pass::All(&self.run.settings)).await
    }

    async fn prepare(&mut self, package: Option<&'static Package>, mut routing: Routing) -> Result<Prepared> {
        let parent = routing.parent(None).await?.unwrap_or_else(|| self.owner.clone());
        let state = parent.state().await?;
        let route = routing.route(&self.run, &self.token, package, Some(state)).await?;
        let mut arguments = self.marshal(Receiver::Provider).await?;
        arguments.resources.append(&mut marshal::explicit_dependencies(routing.depends_on).await?);
        let dependencies = marshal::expand(&arguments.resources, None).await?;
        let parent_urn = if parent.token() == token::STACK { String::new() } else { state.urn.clone() };
        Ok(Prepared { parent_urn, route, arguments, dependencies })
    }

    async fn send_invoke(mut self, routing: Routing) -> Outcome {
        let Prepared { parent_urn, route, arguments, dependencies } =
            self.prepare(self.spec.map(|spec| spec.package), routing).await?;
        let (run, marks) = (&self.run, arguments.marks());
        // The engine would drop an unknown argument without a word, and an old one would not wait for a dependency.
        if marks.value.is_none() || dependencies.pending && !run.supports(Feature::InvokeDependsOn) {
            return Ok(Resolved { value: None, ..marks });
        }
        let mut request = invoke_request(&self.token, &arguments.properties);
        request.string(3, &route.provider).string(4, &route.version).string(6, &route.download_url);
        request.string(9, &route.package_ref).strings(13, &dependencies.urns);
        if run.supports(Feature::InvokeParent) {
            request.string(15, &parent_urn);
        }
        let reply = send(run, method::INVOKE, request, &arguments.properties).await?;
        let reply = Message::parse(&reply)?;
        self.check_failures(&reply, 2, &arguments.properties)?;
        let result = reply.properties(1, Some(run))?;
        // This is how a provider whose own configuration is unknown answers.
        let unconfigured = result.is_empty() && run.settings.preview && !route.provider.is_empty();
        let value = if reply.flag(3) || unconfigured { Value::Unknown } else { self.shape(result)? };
        Ok(Resolved::new(value, Dependencies::default()).after(&marks))
    }

    async fn send_exists(mut self, package: Option<&'static Package>, id: Value, routing: Routing) -> Outcome {
        let (id, mut sources) = marshal::resolve_id(id).await?;
        let Prepared { parent_urn, route, mut arguments, .. } = self.prepare(package, routing).await?;
        arguments.resources.append(&mut sources);
        let mut request = Writer::default();
        request.string(1, &self.token).string(2, &id).string(3, &parent_urn).properties(4, &arguments.properties);
        request.string(5, &route.provider).string(6, &route.version).string(7, &route.download_url);
        request.string(9, &route.package_ref);
        let reply = send(&self.run, method::EXISTS, request, &arguments.properties).await?;
        let reply = Message::parse(&reply)?;
        let value = if reply.flag(2) { Value::Unknown } else { Value::Bool(reply.flag(1)) };
        Ok(Resolved::new(value, Dependencies::default()).after(&arguments.marks()))
    }

    async fn send_call(mut self, receiver: Resource) -> Outcome {
        if let Ok(arguments) = &mut self.arguments {
            arguments.insert("__self__".to_owned(), Value::Resource(receiver.clone()));
        }
        let arguments = self.marshal(Receiver::Program).await?;
        let mut route = receiver.full_state().await?.route.clone();
        if route.version.is_empty() && route.package_ref.is_empty() {
            let plugin = Route::to_plugin(&self.run, self.spec.map(|spec| spec.package), None, None).await?;
            route = Route { provider: route.provider, ..plugin };
        }
        if receiver.kind() == Kind::Provider {
            route.provider = provider_reference(&receiver).await?.1;
        }
        let mut request = Writer::default();
        request.string(1, &self.token).properties(2, &arguments.properties).list_map(3, &arguments.urns);
        request.string(4, &route.provider).string(5, &route.version).string(13, &route.download_url);
        request.string(17, &route.package_ref).flag(20, true);

        let reply = send(&self.run, method::CALL, request, &arguments.properties).await?;
        let reply = Message::parse(&reply)?;
        self.check_failures(&reply, 3, &arguments.properties)?;
        let result = reply.properties(1, Some(&self.run))?;
        let value = if result.is_empty() && self.run.settings.preview { Value::Unknown } else { self.shape(result)? };
        let named = Dependencies::on_urns(reply.list_map(2)?.into_values().flatten());
        Ok(Resolved::new(value, Dependencies::union(vec![named, Dependencies::on(vec![receiver])])))
    }

    /// A provider refuses arguments in the reply, with the status OK.
    fn check_failures(&self, reply: &Message<'_>, field: u32, arguments: &Map<Value>) -> Result<()> {
        let mut reasons = Vec::new();
        for failure in reply.repeated(field) {
            let failure = Message::parse(failure)?;
            reasons.push(Error::new(failure.string(2)).at_key(&failure.string(1)).to_string());
        }
        if reasons.is_empty() {
            return Ok(());
        }
        self.run.expect_quoted(arguments);
        Err(Error::new(reasons.join("; ")))
    }

    /// Gives a result the shape and the secrets that its schema declares.
    fn shape(&self, mut result: Map<Value>) -> Result<Value> {
        let Some(spec) = self.spec else { return Ok(Value::Map(result)) };
        if spec.result == Returns::Single {
            let only = result.remove("res").or_else(|| Some(result.pop_first()?.1));
            result = only.map(|value| (String::new(), value)).into_iter().collect();
        }
        spec.outputs.apply(&mut result, Pass::SecretsOnly)?;
        Ok(match spec.result {
            Returns::Object => Value::Map(result),
            Returns::Single => result.remove("").unwrap_or_default(),
            Returns::Nothing => Value::Null,
        })
    }

    /// Asks the engine for the state of a resource that arrived as a reference.
    pub(crate) async fn fetch(run: &Arc<Run>, urn: &str) -> Result<State> {
        let arguments = Map::from([("urn".to_owned(), Value::String(urn.to_owned()))]);
        let reply = run.call(method::INVOKE, invoke_request(token::GET_RESOURCE, &arguments)).await?;
        let mut result = Message::parse(&reply)?.properties(1, Some(run))?;
        let mut text = |key| result.remove(key).and_then(|value| value.decode::<String>().ok()).unwrap_or_default();
        let mut state = State::new(urn.to_owned(), special::known_id(text("id")));
        state.route.provider = text("provider");
        state.incomplete = run.settings.preview;
        if let Some(Value::Map(outputs)) = result.remove("state") {
            state.outputs = outputs;
        }
        Ok(state)
    }
}

fn invoke_request(token: &str, arguments: &Map<Value>) -> Writer {
    // We take references and byte strings.
    Writer::with(|w| w.string(1, token).properties(2, arguments).flag(5, true).flag(12, true))
}

impl Marshalled {
    /// The marks that a result takes from its arguments.
    fn marks(&self) -> Resolved {
        Resolved::new(Value::Map(self.properties.clone()), Dependencies::on(self.resources.clone()))
    }
}
