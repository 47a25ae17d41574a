//! What answers the runtime's requests in a test. It runs on a thread of its own, as the real engine runs in another process.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, mpsc};

use super::{Behaviour, Deployment, Invocation, Log, Parameterization, Registration, Severity, requests};
use crate::engine::{Settings, Transport, describe_panic, method, token};
use crate::grpc::{Reply, Status};
use crate::output::outputs_in;
use crate::pool::spawn_thread;
use crate::task::lock;
use crate::wire::messages::{
    CallResponse, CheckFailure, DeploymentInfo, ExistsResourceRequest, ExistsResourceResponse, FAIL, Properties,
    ReadResourceRequest, ReadResourceResponse, RegisterPackageResponse, RegisterResourceOutputsRequest,
    RegisterResourceRequest, RegisterResourceResponse, ResourceInvokeResponse, SupportsFeatureRequest,
    SupportsFeatureResponse,
};
use crate::wire::protobuf::{decode, encode};
use crate::{Error, Map, Result, Value};

/// The newest feature that the mock has. It lacks output values in function and method calls.
const LAST_FEATURE: u64 = 15;

struct Request {
    method: &'static str,
    message: Vec<u8>,
    done: Box<dyn FnOnce(Reply) + Send>,
    /// The way back into the queue, until the request has been through the program's transforms.
    #[cfg_attr(not(feature = "callbacks"), expect(dead_code))]
    requeue: Option<mpsc::Sender<Request>>,
}

struct Connection {
    queue: mpsc::Sender<Request>,
    record: Arc<Mutex<Deployment>>,
}

impl Transport for Connection {
    fn send(&self, method: &'static str, message: Vec<u8>, done: Box<dyn FnOnce(Reply) + Send>) {
        if let Err(unsent) = self.queue.send(Request { method, message, done, requeue: Some(self.queue.clone()) }) {
            (unsent.0.done)(Err(Status::new(Status::UNKNOWN, "the mock engine has stopped")));
        }
    }

    fn note_declared_type(&self, token: &str, name: &str, declared: &'static str) {
        lock(&self.record).declared_types.insert((token.to_owned(), name.to_owned()), declared);
    }
}

pub(super) fn start(settings: Settings, behaviour: Behaviour, record: Arc<Mutex<Deployment>>) -> Box<dyn Transport> {
    let (queue, requests) = mpsc::channel::<Request>();
    let mut engine = Engine {
        settings,
        behaviour,
        record: record.clone(),
        packages: Vec::new(),
        by_urn: HashMap::new(),
        #[cfg(feature = "callbacks")]
        transforms: Default::default(),
    };
    // If the thread cannot start, every request fails.
    let _ = spawn_thread("pulumi-mock", move || requests.into_iter().for_each(|request| engine.receive(request)));
    Box::new(Connection { queue, record })
}

struct Engine {
    settings: Settings,
    behaviour: Behaviour,
    record: Arc<Mutex<Deployment>>,
    packages: Vec<Parameterization>,
    /// Indices into the recorded resources.
    by_urn: HashMap<String, usize>,
    #[cfg(feature = "callbacks")]
    transforms: super::transforms::Transforms,
}

impl Engine {
    fn receive(&mut self, request: Request) {
        #[cfg(feature = "callbacks")]
        let Some(request) = self.divert(request) else { return };
        (request.done)(match self.answer(request.method, &request.message) {
            Ok(Some(reply)) => Ok(reply.into()),
            Ok(None) => Err(Status::new(Status::UNIMPLEMENTED, request.method)),
            Err(error) => Err(Status::new(Status::UNKNOWN, error)),
        });
    }

    /// Takes a request through its transforms on another thread, since they may wait for other resources.
    #[cfg(feature = "callbacks")]
    fn divert(&self, request: Request) -> Option<Request> {
        let transforms = self.transforms.applying_to(request.method, &request.message);
        if transforms.is_empty() || request.requeue.is_none() {
            return Some(request);
        }
        let Request { method, message, done, requeue } = request;
        let apply = move |message: Vec<u8>, transform| super::transforms::apply(method, &message, &transform);
        let _ = spawn_thread("pulumi-mock", move || match transforms.into_iter().try_fold(message, apply) {
            Ok(message) => _ = requeue.map(|queue| queue.send(Request { method, message, done, requeue: None })),
            Err(error) => done(Err(Status::new(Status::UNKNOWN, error))),
        });
        None
    }

    /// The encoded response, or `None` for a method that the mock lacks.
    fn answer(&mut self, method: &str, message: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(Some(match (method, &self.behaviour.features) {
            (method::REGISTER, _) if lock(&self.record).completed => {
                return Err(Error::new("the program has said that it is complete"));
            }
            (method::REGISTER, _) => self.register(decode(message)?)?,
            (method::READ, _) => self.read(decode(message)?)?,
            (method::INVOKE, _) => match requests::invoke(decode(message)?, &self.packages)? {
                invocation if self.comes_too_early(&invocation) => {
                    encode(&ResourceInvokeResponse { unknown: true, ..Default::default() })
                }
                invocation => {
                    let (result, failures) = self.invoke(invocation);
                    encode(&ResourceInvokeResponse {
                        returned: Properties::Borrowed(&result),
                        failures,
                        unknown: false,
                    })
                }
            },
            (method::CALL, _) => {
                let (result, failures) = self.invoke(requests::call(decode(message)?, &self.packages)?);
                encode(&CallResponse { returned: Properties::Borrowed(&result), failures, ..Default::default() })
            }
            (method::EXISTS, None) => encode(&self.exists(decode(message)?)?),
            (method::REGISTER_PACKAGE, _) => {
                let reference = self.packages.len().to_string();
                self.packages.push(requests::parameterization(decode(message)?));
                encode(&RegisterPackageResponse { reference })
            }
            (method::DEPLOYMENT_INFO, None) => {
                encode(&DeploymentInfo { supported_features: (0..=LAST_FEATURE).collect() })
            }
            (method::SUPPORTS_FEATURE, Some(features)) => {
                let SupportsFeatureRequest { id } = decode(message)?;
                encode(&SupportsFeatureResponse { has_support: features.contains(&id) })
            }
            _ => return Ok(self.take_note(method, message)?.then(Vec::new)),
        }))
    }

    /// Serves a method whose response is empty. Returns whether the mock has it.
    fn take_note(&mut self, method: &str, message: &[u8]) -> Result<bool> {
        match method {
            method::REGISTER_OUTPUTS => self.register_outputs(decode(message)?)?,
            method::LOG => lock(&self.record).logs.push(requests::log(decode(message)?)),
            method::SHUTDOWN => lock(&self.record).completed = true,
            method::REQUIRE_VERSION if self.behaviour.features.is_none() => {}
            #[cfg(feature = "callbacks")]
            method::REGISTER_HOOK | method::REGISTER_ERROR_HOOK => {}
            #[cfg(feature = "callbacks")]
            method::REGISTER_TRANSFORM => self.transforms.of_stack.push(decode(message)?),
            #[cfg(feature = "callbacks")]
            method::REGISTER_INVOKE_TRANSFORM => self.transforms.of_invokes.push(decode(message)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn register(&mut self, request: RegisterResourceRequest<'_>) -> Result<Vec<u8>> {
        #[cfg(feature = "callbacks")]
        let transforms = self.transforms.along_lineage(&request);
        let accepts_secrets = request.accept_secrets;
        let mut resource = self.place(requests::registration(request, &self.packages)?)?;
        #[cfg(feature = "callbacks")]
        self.transforms.remember(&resource.urn, transforms);
        let mut reply = RegisterResourceResponse { urn: resource.urn.clone(), ..Default::default() };
        if resource.token == token::STACK {
            return Ok(encode(&reply));
        }
        if resource.custom && !self.settings.preview {
            resource.id = Some(resource.import.clone().unwrap_or_else(|| format!("{}-id", resource.name)));
        }
        let provided = (resource.custom || resource.remote).then(|| self.provide(&mut resource, accepts_secrets));
        match &provided {
            Some(Ok(outputs)) => {
                reply.id = resource.id.clone().unwrap_or_default();
                reply.object = Properties::Borrowed(outputs);
            }
            Some(Err(error)) => {
                let message =
                    error.clone().context(format_args!("{} \"{}\"", resource.token, resource.name)).to_string();
                let urn = Some(resource.urn.clone());
                lock(&self.record).logs.push(Log { severity: Severity::Error, message, urn });
                reply.result = FAIL;
            }
            None => {}
        }
        self.keep(resource);
        Ok(encode(&reply))
    }

    fn read(&mut self, request: ReadResourceRequest<'_>) -> Result<Vec<u8>> {
        let accepts_secrets = request.accept_secrets;
        let mut resource = self.place(requests::read(request, &self.packages)?)?;
        let outputs = if resource.id.is_some() { self.provide(&mut resource, accepts_secrets)? } else { Map::new() };
        let urn = resource.urn.clone();
        self.keep(resource);
        Ok(encode(&ReadResourceResponse { urn, properties: Properties::Borrowed(&outputs), ..Default::default() }))
    }

    /// A resource exists if reading it succeeds.
    fn exists(&mut self, request: ExistsResourceRequest<'_>) -> Result<ExistsResourceResponse> {
        let (token, id) = (request.token, crate::wire::special::known_id(request.id));
        let (inputs, unknown) = (Value::Map(request.properties.decode_plain()?), id.is_none());
        let mut resource = Registration { token, id, inputs, custom: true, read: true, ..Registration::default() };
        Ok(ExistsResourceResponse { exists: !unknown && self.provide(&mut resource, true).is_ok(), unknown })
    }

    /// Gives a resource its URN.
    fn place(&self, mut resource: Registration) -> Result<Registration> {
        let parent_type = resource.parent.as_ref().and_then(|urn| urn.split("::").nth(2));
        let parent_type = parent_type.filter(|parent| *parent != token::STACK);
        let lineage = parent_type.map(|parent| format!("{parent}$")).unwrap_or_default();
        let Settings { stack, project, .. } = &self.settings;
        resource.urn = format!("urn:pulumi:{stack}::{project}::{lineage}{}::{}", resource.token, resource.name);
        resource.parent = resource.parent.filter(|_| !lineage.is_empty());
        if self.by_urn.contains_key(&resource.urn) {
            return Err(Error::new(format_args!(
                "another resource has the URN {}: give it a unique name",
                resource.urn
            )));
        }
        Ok(resource)
    }

    fn keep(&mut self, resource: Registration) {
        let resources = &mut lock(&self.record).resources;
        self.by_urn.insert(resource.urn.clone(), resources.len());
        resources.push(resource);
    }

    /// Asks the test for a resource's outputs, and returns them as the program receives them.
    fn provide(&mut self, resource: &mut Registration, accepts_secrets: bool) -> Result<Map<Value>> {
        let types = [lock(&self.record).declared_type(resource), &resource.token];
        let given = types.iter().find_map(|ty| self.behaviour.outputs.get(&(ty.to_string(), resource.name.clone())));
        let mut added =
            ask(|| given.map_or_else(|| (self.behaviour.on_resource)(resource), |given| Ok(given.clone())))?;
        if let Some(id) = added.remove("id") {
            resource.id = id.as_str().map(str::to_owned);
        }
        let mut outputs = resource.inputs.as_map().cloned().unwrap_or_default();
        outputs.append(&mut added);
        outputs.retain(|_, output| !output.is_null());
        for name in &resource.additional_secret_outputs {
            outputs.get_mut(name).into_iter().for_each(Value::make_secret);
        }
        resource.outputs = Value::Map(outputs.clone());
        if !accepts_secrets {
            outputs.values_mut().for_each(|output| *output = crate::wire::special::unmarked(output));
        }
        Ok(outputs)
    }

    fn register_outputs(&mut self, request: RegisterResourceOutputsRequest<'_>) -> Result<()> {
        let (outputs, mut record) = (Value::Map(request.outputs.decode_plain()?), lock(&self.record));
        match self.by_urn.get(&request.urn) {
            Some(&index) => record.resources[index].outputs = outputs,
            None => record.exports = outputs,
        }
        Ok(())
    }

    /// Whether a call depends on a resource that a preview has not created, or its provider's inputs are unknown.
    fn comes_too_early(&self, invocation: &Invocation) -> bool {
        let record = lock(&self.record);
        let find = |urn: &str| Some(&record.resources[*self.by_urn.get(urn)?]);
        let provider = invocation.provider.as_ref().and_then(|reference| find(reference.rsplit_once("::")?.0));
        let mut unconfigured = false;
        provider.iter().for_each(|provider| provider.inputs.walk(&mut |part| unconfigured |= part.is_unknown()));
        let mut dependencies = invocation.dependencies.iter().filter_map(|urn| find(urn));
        self.settings.preview && (unconfigured || dependencies.any(|resource| resource.id.is_none()))
    }

    /// The result of a call, and the reasons for which it is refused.
    fn invoke(&mut self, invocation: Invocation) -> (Map<Value>, Vec<CheckFailure>) {
        if invocation.token == token::GET_RESOURCE
            && let Some(&index) = invocation.arguments["urn"].as_str().and_then(|urn| self.by_urn.get(urn))
        {
            let resource = &lock(&self.record).resources[index];
            let found = [("id", Value::new(&resource.id)), ("provider", Value::new(&resource.provider))];
            let entries = found.into_iter().chain([("state", resource.outputs.clone())]);
            return (entries.map(|(key, value)| (key.to_owned(), value)).collect(), Vec::new());
        }
        lock(&self.record).invocations.push(invocation.clone());
        match ask(|| (self.behaviour.on_invoke)(&invocation)) {
            Ok(result) => (result, Vec::new()),
            Err(error) => (Map::new(), vec![CheckFailure { property: String::new(), reason: error.to_string() }]),
        }
    }
}

/// Calls one of the test's handlers, which may hold assertions.
fn ask(handler: impl FnOnce() -> Result<Value>) -> Result<Map<Value>> {
    let answer = panic::catch_unwind(AssertUnwindSafe(handler));
    match answer.map_err(|payload| Error::new(describe_panic(&*payload)).context("the mock panicked"))?? {
        value if !outputs_in(&value).is_empty() => {
            Err(Error::new("the mock returned an output or an oversized integer; `Value::into_secret` marks a secret"))
        }
        Value::Null => Ok(Map::new()),
        Value::Map(entries) => Ok(entries),
        other => Err(other.mismatch("a map from the mock")),
    }
}
