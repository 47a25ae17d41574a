//! Calling functions and methods.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::dependencies::{Dependent, Expanded};
use super::marshal::{self, Marshalled, Marshaller, Receiver};
use super::origin::Origin;
use super::route::provider_reference;
use super::{Feature, Route, Routing, Run, method, token};
use crate::output::{Dependencies, Parts, Resolution, Resolved, outputs_in};
use crate::resource::State;
use crate::secrets::SecretScope;
use crate::task::BoxFuture;
use crate::typed::kubernetes;
use crate::typed::rules::{Pass, Rules};
use crate::typed::shape::Shape;
use crate::typed::spec::{FunctionSpec, Kind, Package, ResourceSpec, Returns};
use crate::wire::messages::{
    CallResponse, CheckFailure, ExistsResourceRequest, ExistsResourceResponse, Properties, ResourceCallRequest,
    ResourceInvokeRequest, ResourceInvokeResponse,
};
use crate::wire::protobuf::decode;
use crate::wire::special;
use crate::{Context, Error, InvokeOptions, Map, Output, Resource, Result, Value};

/// A call that is about to be made.
pub(crate) struct Function {
    run: Arc<Run>,
    dependent: Dependent,
    secrets: SecretScope,
    owner: Resource,
    token: String,
    spec: Option<&'static FunctionSpec>,
    /// The types of a method's arguments.
    argument_types: Option<fn() -> Shape>,
    arguments: Result<Map<Value>>,
}

/// A call to a provider, with everything that it waits for resolved.
struct PreparedCall {
    parent_urn: String,
    route: Route,
    arguments: Marshalled,
    /// The resources in the option `depends_on`.
    explicit: Vec<Resource>,
    dependencies: Expanded,
}

impl Function {
    pub(crate) fn new(ctx: &Context, token: &str, arguments: Result<Map<Value>>) -> Self {
        let dependent = Dependent::other(format!("the call of {token}").into(), Some(ctx.owner().clone()));
        let (run, secrets) = (ctx.run().clone(), ctx.secrets().clone());
        Self {
            run,
            dependent,
            secrets,
            owner: ctx.owner().clone(),
            token: token.to_owned(),
            spec: None,
            argument_types: None,
            arguments,
        }
    }

    pub(crate) fn typed(ctx: &Context, spec: &'static FunctionSpec, arguments: Map<Value>) -> Self {
        Self { spec: Some(spec), ..Self::new(ctx, spec.token, Ok(arguments)) }
    }

    pub(crate) fn with_argument_types(self, shape: fn() -> Shape) -> Self {
        Self { argument_types: Some(shape), ..self }
    }

    pub(crate) fn invoke(self, options: InvokeOptions) -> Output<Value> {
        self.start(|function| Box::pin(function.send_invoke(options.0)))
    }

    pub(crate) fn call(self, receiver: &Resource) -> Output<Value> {
        self.start(|function| Box::pin(function.send_call(receiver.clone())))
    }

    /// Asks whether a resource exists. Its type is the call's token, and its state the arguments.
    pub(crate) fn exists(
        ctx: &Context,
        spec: &'static ResourceSpec,
        id: Value,
        state: Result<Map<Value>>,
        options: InvokeOptions,
    ) -> Output<Value> {
        let lookup = state.and_then(|state| match spec.token_suffix {
            Some(_) => kubernetes::lookup(spec, state),
            None => Ok((spec.token.to_owned(), state)),
        });
        let function = match lookup {
            Ok((token, state)) => Self::new(ctx, &token, Ok(state)),
            Err(error) => Self::new(ctx, spec.token, Err(error)),
        };
        function.start(|function| Box::pin(function.send_exists(spec.package, id, options.0)))
    }

    /// Starts the call now. Its failure fails the run even if nobody uses the result, unless the program catches it.
    fn start(self, send: impl FnOnce(Self) -> BoxFuture<Result<Resolution>>) -> Output<Value> {
        let (run, label) = (self.run.clone(), self.dependent.label.clone());
        let (work, witness, origin) = (send(self), run.clone(), label.replacen("call", "result", 1));
        let outcome = async move {
            let mut source = work.await.map_err(|error| witness.suspect(error.context(label)))?;
            let (Resolution::Whole(marks) | Resolution::Parts(Parts { shared: marks, .. })) = &mut source;
            marks.origin = Some(origin.into());
            Ok(source)
        };
        Output::from_resolution(Some(run), Box::pin(outcome))
    }

    async fn marshal(&mut self, receiver: Receiver) -> Result<Marshalled> {
        let arguments = std::mem::replace(&mut self.arguments, Ok(Map::new()))?;
        let rules = self.spec.map_or(Rules::NONE, |spec| spec.inputs);
        let marshaller = Marshaller { run: &self.run, receiver, dependent: &self.dependent };
        let origin = Origin { secrets: &self.secrets, token: &self.token, shape: self.argument_types };
        marshaller.marshal(arguments, origin, rules, Pass::All(&self.run.settings)).await
    }

    async fn prepare(
        &mut self,
        receiver: Receiver,
        package: Option<&'static Package>,
        mut routing: Routing,
    ) -> Result<PreparedCall> {
        let parent = routing.parent(None).await?.unwrap_or_else(|| self.owner.clone());
        let state = parent.state().await?;
        let route = routing.route(&self.run, &self.token, package, Some(state)).await?;
        route.warn_if_misdirected(&self.run, &self.dependent.label);
        let mut arguments = self.marshal(receiver).await?;
        let explicit = marshal::explicit_dependencies(routing.depends_on).await?;
        arguments.resources.extend_from_slice(&explicit);
        let dependencies = self.dependent.expand(&self.run, &arguments.resources).await?;
        let parent_urn = if parent.token() == token::STACK { String::new() } else { state.urn.clone() };
        Ok(PreparedCall { parent_urn, route, arguments, explicit, dependencies })
    }

    async fn send_invoke(mut self, routing: Routing) -> Result<Resolution> {
        let PreparedCall { parent_urn, route, arguments, explicit, dependencies } =
            self.prepare(Receiver::Function, self.spec.map(|spec| spec.package), routing).await?;
        let (run, marks) = (&self.run, arguments.marks());
        // The engine would drop an unknown argument without a word, and an old one would not wait for a dependency.
        if marks.value.is_none() || dependencies.pending && !run.supports(Feature::InvokeDependsOn) {
            return Ok(Resolution::Whole(marks.unknown()));
        }
        let is_explicit = !route.provider.is_empty();
        let request = ResourceInvokeRequest {
            provider: route.provider,
            version: route.version,
            plugin_download_url: route.download_url,
            package_ref: route.package_ref,
            depends_on: dependencies.urns,
            parent: if run.supports(Feature::InvokeParent) { parent_urn } else { String::new() },
            accept_output_values: true,
            ..invoke_request(&self.token, &arguments.properties)
        };
        let reply = run.call_with(method::INVOKE, &request, &arguments.properties).await?;
        let reply: ResourceInvokeResponse<'_> = decode(&reply)?;
        self.check_failures(&reply.failures, &arguments.properties)?;
        if let Some(value) = self.in_parts(&reply.returned)?
            && arguments.are_tracked_in(&value).await
        {
            return Ok(Resolution::Parts(Parts {
                value,
                shared: Resolved::new(Value::Null, Dependencies::on(explicit)),
            }));
        }
        let mut result = reply.returned.decode(run)?;
        // For a provider that knows no secrets, the engine answers a secret argument by marking every result. The result
        // gets the arguments' mark anyway, and those marks would make each text in it a secret of its own.
        if self.secrets.is_secret() && marks.secret && result.values().all(Value::is_secret) {
            result.values_mut().for_each(|value| *value = special::unmarked(value));
        }
        // This is how a provider whose own configuration is unknown answers.
        let unconfigured = result.is_empty() && run.settings.preview && is_explicit;
        let value = if reply.unknown || unconfigured { Value::Unknown } else { self.shape(result)? };
        Ok(Resolution::Whole(Resolved::new(value, Dependencies::default()).after(&marks)))
    }

    async fn send_exists(mut self, package: &'static Package, id: Value, routing: Routing) -> Result<Resolution> {
        let (id, mut sources) = marshal::resolve_id(id, &self.secrets).await?;
        let PreparedCall { parent_urn, route, mut arguments, dependencies, .. } =
            self.prepare(Receiver::Provider, Some(package), routing).await?;
        arguments.resources.append(&mut sources);
        // The request has no place for dependencies, so the engine cannot hold it back as it does a function call.
        if dependencies.pending {
            return Ok(Resolution::Whole(
                Resolved::new(Value::Unknown, Dependencies::default()).after(&arguments.marks()),
            ));
        }
        let request = ExistsResourceRequest {
            token: self.token.clone(),
            id,
            parent: parent_urn,
            properties: Properties::Borrowed(&arguments.properties),
            provider: route.provider,
            version: route.version,
            plugin_download_url: route.download_url,
            package_ref: route.package_ref,
        };
        let reply = self.run.call_with(method::EXISTS, &request, &arguments.properties).await?;
        let reply: ExistsResourceResponse = decode(&reply)?;
        let value = if reply.unknown { Value::Unknown } else { Value::Bool(reply.exists) };
        Ok(Resolution::Whole(Resolved::new(value, Dependencies::default()).after(&arguments.marks())))
    }

    async fn send_call(mut self, receiver: Resource) -> Result<Resolution> {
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
        let request = ResourceCallRequest {
            token: self.token.clone(),
            args: Properties::Borrowed(&arguments.properties),
            arg_dependencies: arguments.urns,
            provider: route.provider,
            version: route.version,
            plugin_download_url: route.download_url,
            package_ref: route.package_ref,
            accepts_byte_string: true,
            accept_output_values: self.run.supports(Feature::CallOutputValues),
        };
        let reply = self.run.call_with(method::CALL, &request, &arguments.properties).await?;
        let CallResponse { returned, mut return_dependencies, failures } = decode(&reply)?;
        self.check_failures(&failures, &arguments.properties)?;
        let result = returned.decode_with_outputs(&self.run)?;
        let parts = self.in_parts(&returned)?;
        if parts.is_some() {
            // The list is by top-level key, and so is too coarse where there are outputs that know better.
            return_dependencies.retain(|key, _| result.get(key).is_none_or(|value| outputs_in(value).is_empty()));
        }
        let named = Dependencies::on_urns(return_dependencies.into_values().flat_map(|list| list.urns));
        let dependencies = Dependencies::union(vec![named, Dependencies::on(vec![receiver])]);
        Ok(match parts {
            Some(value) => Resolution::Parts(Parts { value, shared: Resolved::new(Value::Null, dependencies) }),
            None if result.is_empty() && self.run.settings.preview => {
                Resolution::Whole(Resolved::new(Value::Unknown, dependencies))
            }
            None => Resolution::Whole(Resolved::new(self.shape(returned.decode(&self.run)?)?, dependencies)),
        })
    }

    /// The result with its output values as outputs, if it has any. The schema's secrets cannot be marked inside those,
    /// so a result that has some is taken as a whole.
    fn in_parts(&self, returned: &Properties<'_>) -> Result<Option<Value>> {
        if self.spec.is_some_and(|spec| !spec.outputs.0.is_empty()) {
            return Ok(None);
        }
        let value = self.shape(returned.decode_with_outputs(&self.run)?)?;
        Ok((!outputs_in(&value).is_empty()).then_some(value))
    }

    /// A provider refuses arguments in the reply, with the status OK.
    fn check_failures(&self, failures: &[CheckFailure], arguments: &Map<Value>) -> Result<()> {
        let mut reasons = Vec::new();
        for failure in failures {
            reasons.push(Error::new(&failure.reason).at_key(&failure.property).to_string());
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
        let reply = run.call(method::INVOKE, &invoke_request(token::GET_RESOURCE, &arguments)).await?;
        let mut result = decode::<ResourceInvokeResponse<'_>>(&reply)?.returned.decode(run)?;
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

fn invoke_request<'a>(token: &str, arguments: &'a Map<Value>) -> ResourceInvokeRequest<'a> {
    ResourceInvokeRequest {
        token: token.to_owned(),
        args: Properties::Borrowed(arguments),
        accept_resources: true,
        accepts_byte_string: true,
        ..ResourceInvokeRequest::default()
    }
}

impl Marshalled {
    /// The marks that a result takes from its arguments.
    fn marks(&self) -> Resolved {
        let marks = Resolved::new(Value::Map(self.properties.clone()), Dependencies::on(self.resources.clone()));
        Resolved { secret: self.properties.values().any(marshal::holds_secret), ..marks }
    }

    /// Whether the provider has shown that it follows each argument into the result, by leaving one out of some part.
    /// For one that does not, the engine gives every part all the dependencies, but not always the secrecy.
    async fn are_tracked_in(&self, result: &Value) -> bool {
        let mut urns = BTreeSet::new();
        for argument in self.properties.values() {
            argument.walk(&mut |part| {
                let listed = part["dependencies"].as_list().filter(|_| special::is_output_value(part));
                urns.extend(listed.into_iter().flatten().filter_map(Value::as_str));
            });
        }
        for output in outputs_in(result) {
            if output.outcome().await.as_ref().is_ok_and(|part| part.dependencies.resources().len() < urns.len()) {
                return true;
            }
        }
        false
    }
}
