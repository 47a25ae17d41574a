//! A gRPC client that needs no async runtime from its caller.

use std::sync::Arc;
use std::{io, net};

use bytes::Bytes;
use h2::client::{ResponseFuture, SendRequest};
use http::header::{CONTENT_TYPE, TE};
use http::uri::{Authority, Scheme};
use http::{HeaderMap, HeaderValue, Method, Request, Uri};
use tokio::net::TcpStream;
use tokio::runtime::{Builder, Handle};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::pace::Pace;
use super::{Reply, Status, WINDOW_SIZE, frame, read_message};
use crate::pool::spawn_thread;
use crate::wire::protobuf::{Message, encode};

/// One connection. A thread of its own carries any number of calls at once.
pub struct Client {
    calls: UnboundedSender<Call>,
    pace: Arc<Pace>,
}

struct Call {
    path: &'static str,
    request: Bytes,
    done: Box<dyn FnOnce(Reply) + Send>,
}

fn unavailable(error: impl std::fmt::Display) -> Status {
    Status::new(Status::UNAVAILABLE, error)
}

impl Client {
    /// Connects to `host:port`.
    pub fn connect(address: &str) -> Result<Self, Status> {
        let authority = Authority::try_from(address).map_err(unavailable)?;
        Self::open(authority).map_err(|error| unavailable(format_args!("{address}: {error}")))
    }

    fn open(authority: Authority) -> io::Result<Self> {
        let socket = net::TcpStream::connect(authority.as_str())?;
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        let pace = Arc::new(Pace::new());
        let pacer = pace.clone();
        // Each call in flight is a task.
        let idle = move || pacer.pause(Handle::current().metrics().num_alive_tasks());
        let runtime = Builder::new_current_thread().enable_io().on_thread_park(idle).build()?;
        let (sender, calls) = mpsc::unbounded_channel();
        spawn_thread("pulumi-grpc", move || runtime.block_on(carry(socket, authority, calls)))?;
        Ok(Self { calls: sender, pace })
    }

    /// Starts a call. `done` runs on the connection's thread, so it must not block.
    pub fn start(&self, path: &'static str, request: &[u8], done: Box<dyn FnOnce(Reply) + Send>) {
        if let Err(unsent) = self.calls.send(Call { path, request: frame(request), done }) {
            (unsent.0.done)(Err(unavailable("the connection is closed")));
        }
        self.pace.note_call();
    }

    /// Makes a call and waits for its reply.
    pub fn call(&self, path: &'static str, request: &dyn Message<'_>) -> Reply {
        let (sender, reply) = std::sync::mpsc::channel();
        self.start(path, &encode(request), Box::new(move |reply| drop(sender.send(reply))));
        reply.recv().map_err(unavailable)?
    }
}

async fn carry(socket: net::TcpStream, authority: Authority, mut calls: UnboundedReceiver<Call>) {
    let mut connection = handshake(socket).await;
    while let Some(Call { path, request, done }) = calls.recv().await {
        let sent = match &mut connection {
            Ok(sender) => send(sender, &authority, path, request).await,
            Err(status) => Err(status.clone()),
        };
        match sent {
            Ok(response) => drop(tokio::spawn(async move { done(receive(response).await) })),
            Err(status) => done(Err(status)),
        }
    }
}

async fn handshake(socket: net::TcpStream) -> Result<SendRequest<Bytes>, Status> {
    let mut settings = h2::client::Builder::new();
    settings.initial_window_size(WINDOW_SIZE).initial_connection_window_size(WINDOW_SIZE).enable_push(false);
    let (sender, connection) = settings.handshake(TcpStream::from_std(socket).map_err(unavailable)?).await?;
    tokio::spawn(connection);
    Ok(sender)
}

async fn send(
    sender: &mut SendRequest<Bytes>,
    authority: &Authority,
    path: &'static str,
    message: Bytes,
) -> Result<ResponseFuture, Status> {
    const GRPC: HeaderValue = HeaderValue::from_static("application/grpc");
    const TRAILERS: HeaderValue = HeaderValue::from_static("trailers");

    let mut request = Request::new(());
    let uri = Uri::builder().scheme(Scheme::HTTP).authority(authority.clone()).path_and_query(path).build();
    *request.uri_mut() = uri.map_err(|error| Status::new(Status::UNKNOWN, error))?;
    *request.method_mut() = Method::POST;
    request.headers_mut().insert(CONTENT_TYPE, GRPC);
    request.headers_mut().insert(TE, TRAILERS);

    std::future::poll_fn(|context| sender.poll_ready(context)).await?;
    let (response, mut body) = sender.send_request(request, false)?;
    // A server may answer before it has read the request, and then the response says why.
    let _ = body.send_data(message, true);
    Ok(response)
}

async fn receive(response: ResponseFuture) -> Reply {
    let (head, mut body) = response.await?.into_parts();
    // A call that fails at once has its status in the headers.
    if body.is_end_stream() || head.headers.contains_key("grpc-status") {
        return status(&head.headers).map(|()| Bytes::new());
    }
    let message = read_message(&mut body).await?;
    status(&body.trailers().await?.unwrap_or_default()).map(|()| message)
}

fn status(headers: &HeaderMap) -> Result<(), Status> {
    let code =
        headers.get("grpc-status").ok_or_else(|| Status::new(Status::UNKNOWN, "the reply has no gRPC status"))?;
    if code == "0" {
        return Ok(());
    }
    let message = headers.get("grpc-message").map_or(&[][..], HeaderValue::as_bytes);
    let code = code.to_str().ok().and_then(|code| code.parse().ok()).unwrap_or(Status::UNKNOWN);
    Err(Status::new(code, percent_encoding::percent_decode(message).decode_utf8_lossy()))
}
