//! The mock's side of the conversation. It runs on a thread of its own, as the real engine runs in another process.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, mpsc};

use super::{Behaviour, Deployment, Invocation, Log, Parameterization, Registration, Severity, requests};
use crate::engine::{Settings, Transport, describe_panic, method, token};
use crate::grpc::{Reply, Status};
use crate::output::outputs_in;
use crate::pool::spawn_thread;
use crate::task::lock;
use crate::wire::{Message, Writer};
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

impl Transport for mpsc::Sender<Request> {
    fn send(&self, method: &'static str, message: Vec<u8>, done: Box<dyn FnOnce(Reply) + Send>) {
        if let Err(unsent) = mpsc::Sender::send(self, Request { method, message, done, requeue: Some(self.clone()) }) {
            (unsent.0.done)(Err(Status::new(Status::UNKNOWN, "the mock engine has stopped")));
        }
    }
}

pub(super) fn start(settings: Settings, behaviour: Behaviour, record: Arc<Mutex<Deployment>>) -> Box<dyn Transport> {
    let (sender, requests) = mpsc::channel::<Request>();
    let mut engine = Engine {
        settings,
        behaviour,
        record,
        packages: Vec::new(),
        by_urn: HashMap::new(),
        #[cfg(feature = "callbacks")]
        transforms: Default::default(),
    };
    // If the thread cannot start, every request fails.
    let _ = spawn_thread("pulumi-mock", move || requests.into_iter().for_each(|request| engine.receive(request)));
    Box::new(sender)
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
            Ok(Some(reply)) => Ok(reply.finish().into()),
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
        let apply = move |message, transform| super::transforms::apply(method, message, &transform);
        let _ = spawn_thread("pulumi-mock", move || match transforms.into_iter().try_fold(message, apply) {
            Ok(message) => _ = requeue.map(|queue| queue.send(Request { method, message, done, requeue: None })),
            Err(error) => done(Err(Status::new(Status::UNKNOWN, error))),
        });
        None
    }

    fn answer(&mut self, method: &str, message: &[u8]) -> Result<Option<Writer>> {
        let (request, mut reply) = (Message::parse(message)?, Writer::default());
        match (method, &self.behaviour.features) {
            (method::REGISTER, _) if lock(&self.record).completed => {
                return Err(Error::new("the program has said that it is complete"));
            }
            (method::REGISTER, _) => self.register(&request, &mut reply)?,
            (method::READ, _) => self.read(&request, &mut reply)?,
            (method::REGISTER_OUTPUTS, _) => self.register_outputs(&request)?,
            (method::INVOKE, _) => match requests::invoke(&request, &self.packages)? {
                invocation if self.comes_too_early(&invocation) => _ = reply.flag(3, true),
                invocation => self.invoke(invocation, 2, &mut reply)?,
            },
            (method::CALL, _) => self.invoke(requests::call(&request, &self.packages)?, 3, &mut reply)?,
            (method::EXISTS, None) => self.exists(&request, &mut reply)?,
            (method::REGISTER_PACKAGE, _) => {
                reply.string(1, &self.packages.len().to_string());
                self.packages.push(requests::parameterization(&request)?);
            }
            (method::LOG, _) => lock(&self.record).logs.push(requests::log(&request)),
            (method::SHUTDOWN, _) => lock(&self.record).completed = true,
            (method::REQUIRE_VERSION, None) => {}
            #[cfg(feature = "callbacks")]
            (method::REGISTER_HOOK | method::REGISTER_ERROR_HOOK, _) => {}
            #[cfg(feature = "callbacks")]
            (method::REGISTER_TRANSFORM, _) => self.transforms.of_stack.push(message.to_vec()),
            #[cfg(feature = "callbacks")]
            (method::REGISTER_INVOKE_TRANSFORM, _) => self.transforms.of_invokes.push(message.to_vec()),
            (method::DEPLOYMENT_INFO, None) => (0..=LAST_FEATURE).for_each(|feature| _ = reply.number(8, feature)),
            (method::SUPPORTS_FEATURE, Some(features)) => _ = reply.flag(1, features.contains(&request.string(1))),
            _ => return Ok(None),
        }
        Ok(Some(reply))
    }

    fn register(&mut self, request: &Message<'_>, reply: &mut Writer) -> Result<()> {
        let mut resource = self.place(requests::registration(request, &self.packages)?)?;
        reply.string(1, &resource.urn);
        #[cfg(feature = "callbacks")]
        self.transforms.remember(&resource.urn, request);
        if resource.token == token::STACK {
            return Ok(());
        }
        if resource.custom && !self.settings.preview {
            resource.id = Some(resource.import.clone().unwrap_or_else(|| format!("{}-id", resource.name)));
        }
        if resource.custom || resource.remote {
            match self.provide(&mut resource, request.flag(13)) {
                Ok(outputs) => reply.string(2, resource.id.as_deref().unwrap_or_default()).properties(3, &outputs),
                Err(error) => {
                    let message = error.context(format_args!("{} \"{}\"", resource.token, resource.name)).to_string();
                    let urn = Some(resource.urn.clone());
                    lock(&self.record).logs.push(Log { severity: Severity::Error, message, urn });
                    reply.number(7, 1)
                }
            };
        }
        self.keep(resource);
        Ok(())
    }

    fn read(&mut self, request: &Message<'_>, reply: &mut Writer) -> Result<()> {
        let mut resource = self.place(requests::read(request, &self.packages)?)?;
        reply.string(1, &resource.urn);
        if resource.id.is_some() {
            reply.properties(2, &self.provide(&mut resource, request.flag(9))?);
        }
        self.keep(resource);
        Ok(())
    }

    /// A resource exists if reading it succeeds.
    fn exists(&mut self, request: &Message<'_>, reply: &mut Writer) -> Result<()> {
        let (token, id) = (request.string(1), crate::wire::special::known_id(request.string(2)));
        let inputs = Value::Map(request.properties(4, None)?);
        let mut resource = Registration { token, id, inputs, custom: true, read: true, ..Registration::default() };
        reply
            .flag(2, resource.id.is_none())
            .flag(1, resource.id.is_some() && self.provide(&mut resource, true).is_ok());
        Ok(())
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
        let mut added = ask(&mut self.behaviour.on_resource, resource)?;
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

    fn register_outputs(&mut self, request: &Message<'_>) -> Result<()> {
        let (outputs, mut record) = (Value::Map(request.properties(2, None)?), lock(&self.record));
        match self.by_urn.get(&request.string(1)) {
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

    /// `failures` is the field in which a provider refuses a call.
    fn invoke(&mut self, invocation: Invocation, failures: u32, reply: &mut Writer) -> Result<()> {
        if invocation.token == token::GET_RESOURCE
            && let Some(&index) = invocation.arguments["urn"].as_str().and_then(|urn| self.by_urn.get(urn))
        {
            let resource = &lock(&self.record).resources[index];
            let found = [("id", Value::new(&resource.id)), ("provider", Value::new(&resource.provider))];
            let entries = found.into_iter().chain([("state", resource.outputs.clone())]);
            reply.properties(1, &entries.map(|(key, value)| (key.to_owned(), value)).collect());
            return Ok(());
        }
        lock(&self.record).invocations.push(invocation.clone());
        match ask(&mut self.behaviour.on_invoke, &invocation) {
            Ok(result) => reply.properties(1, &result),
            Err(error) => reply.message(failures, |failure| failure.string(2, &error.to_string())),
        };
        Ok(())
    }
}

/// Calls one of the test's handlers, which may hold assertions.
fn ask<T>(handler: &mut super::Handler<T>, question: &T) -> Result<Map<Value>> {
    let answer = panic::catch_unwind(AssertUnwindSafe(|| handler(question)));
    match answer.map_err(|payload| Error::new(describe_panic(&*payload)).context("the mock panicked"))?? {
        value if !outputs_in(&value).is_empty() => {
            Err(Error::new("the mock returned an output or an oversized integer; `Value::into_secret` marks a secret"))
        }
        Value::Null => Ok(Map::new()),
        Value::Map(entries) => Ok(entries),
        other => Err(other.mismatch("a map from the mock")),
    }
}
