//! A gRPC server whose handlers are ordinary blocking functions.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::{io, net};

use bytes::Bytes;
use h2::server::SendResponse;
use h2::{RecvStream, SendStream};
use http::{HeaderMap, HeaderValue, Request, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::net::{TcpListener, TcpStream};

use super::{Status, WINDOW_SIZE, frame, read_message};
use crate::pool::spawn_thread;

type Handler = dyn Fn(&mut Call) -> Result<Vec<u8>, Status> + Send + Sync;

/// One request, as its handler sees it.
#[derive(Debug)]
pub struct Call {
    /// The method, as `/package.Service/Method`.
    pub path: String,
    /// The encoded request message.
    pub request: Bytes,
    reply: SendStream<Bytes>,
}

impl Call {
    /// Sends a message ahead of the one that the handler returns, for a method that answers with a stream.
    pub fn send(&mut self, message: &[u8]) {
        // This fails only when the caller has gone, and then nobody is left to tell.
        let _ = self.reply.send_data(frame(message), false);
    }
}

/// Answers calls until the listener fails, running `handler` on a new thread for each.
pub fn serve(
    listener: net::TcpListener,
    handler: impl Fn(&mut Call) -> Result<Vec<u8>, Status> + Send + Sync + 'static,
) -> io::Result<()> {
    let handler: Arc<Handler> = Arc::new(handler);
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        loop {
            let (socket, _) = listener.accept().await?;
            tokio::spawn(connection(socket, handler.clone()));
        }
    })
}

async fn connection(socket: TcpStream, handler: Arc<Handler>) -> Option<()> {
    socket.set_nodelay(true).ok()?;
    let mut settings = h2::server::Builder::new();
    settings.initial_window_size(WINDOW_SIZE).initial_connection_window_size(WINDOW_SIZE);
    let mut connection = settings.handshake(socket).await.ok()?;
    loop {
        let (request, respond) = connection.accept().await?.ok()?;
        tokio::spawn(receive(request, respond, handler.clone()));
    }
}

async fn receive(request: Request<RecvStream>, mut respond: SendResponse<Bytes>, handler: Arc<Handler>) -> Option<()> {
    let path = request.uri().path().to_owned();
    let message = read_message(&mut request.into_body()).await;
    let head = Response::builder().header("content-type", "application/grpc").body(()).ok()?;
    let mut reply = respond.send_response(head, false).ok()?;
    match message {
        Ok(request) => {
            let call = Call { path, request, reply };
            // Without a thread the call is dropped, which resets its stream.
            spawn_thread("pulumi-call", move || answer(call, &*handler)).ok()
        }
        Err(status) => reply.send_trailers(trailers(status.code, &status.message)).ok(),
    }
}

fn answer(mut call: Call, handler: &Handler) {
    let trailers = match panic::catch_unwind(AssertUnwindSafe(|| handler(&mut call))) {
        Ok(Ok(message)) => {
            call.send(&message);
            trailers(0, "")
        }
        Ok(Err(status)) => trailers(status.code, &status.message),
        Err(_) => trailers(Status::UNKNOWN, &format!("the handler of {} panicked", call.path)),
    };
    let _ = call.reply.send_trailers(trailers);
}

fn trailers(code: u32, message: &str) -> HeaderMap {
    let message = HeaderValue::try_from(utf8_percent_encode(message, NON_ALPHANUMERIC).to_string());
    let mut trailers = HeaderMap::new();
    trailers.insert("grpc-status", code.into());
    trailers.insert("grpc-message", message.expect("percent-encoded text is a valid header"));
    trailers
}
