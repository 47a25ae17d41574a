//! Hooks and transforms: closures that the engine calls. They need the Cargo feature `callbacks`.

mod hooks;
pub(crate) mod messages;
mod transforms;

use std::borrow::Cow;
use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, OnceLock, Weak};

pub use hooks::{ErrorHook, Hook, HookEvent, HookOptions};
use messages::{CallbackInvokeRequest, CallbackInvokeResponse};
pub use transforms::{InvokeTransform, ResourceTransform};

use crate::engine::{Feature, Run, method};
use crate::grpc::{self, Call, Status};
use crate::task::lock;
use crate::typed::shape::Shape;
use crate::typed::spec::ResourceSpec;
use crate::wire::messages::{Callback, RegisterResourceRequest, ResourceHooksBinding};
use crate::wire::protobuf::{Message, decode, encode};
use crate::{Error, Result};

/// Gives the encoded response to an encoded request.
type Handler = Arc<dyn Fn(&Arc<Run>, &[u8]) -> Result<Vec<u8>> + Send + Sync>;

/// A run's closures, and the server through which the engine reaches them.
#[derive(Default)]
pub(crate) struct Callbacks {
    /// The server starts with the first closure.
    address: OnceLock<Result<String>>,
    /// A callback's token is its index.
    handlers: Mutex<Vec<Handler>>,
    /// The properties of each generated type that has been registered, by token, for the paths that transforms add.
    shapes: Mutex<Shapes>,
}

type Shapes = HashMap<Cow<'static, str>, fn() -> Shape>;

impl Callbacks {
    pub(crate) fn note_shape(&self, token: Cow<'static, str>, spec: &ResourceSpec, shape: fn() -> Shape) {
        let mut shapes = lock(&self.shapes);
        // A kind's own type knows more than a `CustomResource` with the same token does.
        if token == spec.token || !shapes.contains_key(&token) {
            shapes.insert(token, shape);
        }
    }
}

/// The hooks and transforms among a resource's options.
#[derive(Clone, Default)]
pub(crate) struct Bindings {
    hooks: Option<Box<ResourceHooksBinding>>,
    transforms: Vec<Handler>,
}

impl std::fmt::Debug for Bindings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bindings").field("hooks", &self.hooks).finish_non_exhaustive()
    }
}

impl Bindings {
    /// Adds the bindings to a `RegisterResource` request.
    pub(crate) fn write(&self, run: &Arc<Run>, request: &mut RegisterResourceRequest<'_>) -> Result<()> {
        request.hooks = self.hooks.as_deref().cloned();
        for transform in &self.transforms {
            run.require(Feature::Transforms, "transforms")?;
            request.transforms.push(expose(run, transform.clone())?);
        }
        Ok(())
    }
}

/// Makes a handler callable, and returns what names it.
fn expose(run: &Arc<Run>, handler: Handler) -> Result<Callback> {
    let address = run.callbacks.address.get_or_init(|| serve(Arc::downgrade(run))).clone()?;
    let mut handlers = lock(&run.callbacks.handlers);
    let token = handlers.len().to_string();
    handlers.push(handler);
    Ok(Callback { target: address, token, accepts_byte_string: true })
}

fn serve(run: Weak<Run>) -> Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = listener.local_addr()?.to_string();
    let handler = move |call: &mut Call| {
        let run = run.upgrade().ok_or_else(|| Status::new(Status::UNAVAILABLE, "the run has ended"))?;
        if call.path != method::CALLBACK {
            return Err(Status::new(Status::UNIMPLEMENTED, &call.path));
        }
        answer(&run, &call.request).map_err(|error| Status::new(Status::UNKNOWN, error.redacted(&run)))
    };
    // If the server stops, the engine's next call fails, and with it the resource.
    crate::pool::spawn_thread("pulumi-callbacks", move || drop(grpc::serve(listener, handler)))?;
    Ok(address)
}

fn answer(run: &Arc<Run>, request: &[u8]) -> Result<Vec<u8>> {
    let CallbackInvokeRequest { token, request } = decode(request)?;
    let index = token.parse::<usize>().ok();
    let handler = index.and_then(|index| lock(&run.callbacks.handlers).get(index).cloned());
    let reply = handler.ok_or_else(|| Error::new("there is no such callback"))?(run, request)?;
    Ok(encode(&CallbackInvokeResponse { response: &reply }))
}

/// Calls the program's closure on the server's thread.
fn protect<T>(closure: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(closure))
        .unwrap_or_else(|payload| Err(Error::new(crate::engine::describe_panic(&*payload)).context("it panicked")))
}

/// Tells the engine of a callback, and waits, so that it knows by the time a later resource needs it.
fn announce(run: &Arc<Run>, method: &'static str, request: &dyn Message<'_>) -> Result<()> {
    run.block_on(run.call(method, request)).map(drop).inspect_err(|error| run.fail(error))
}
