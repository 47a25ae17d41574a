//! Running as the process that `pulumi-language-rust` starts.
//!
//! The host passes addresses and names in the environment. The configuration holds secrets that the program's child
//! processes must not inherit, so the host gives it once, as a line of JSON, on a connection that ends when the host does.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::{env, fs, io, panic};

use crate::engine::{self, Program, Run, Settings, Transport, method};
use crate::error::inference::{self, DefaultsTo, IntoError};
use crate::grpc::{Client, Reply, Status};
use crate::pool::spawn_thread;
use crate::{Context, Error, Result, Value, output};

/// Tells the host that the failure has been reported.
const REPORTED: u8 = 32;

/// Runs a program under the Pulumi CLI, and waits for everything that it starts. Return the result from `main`.
///
/// The program is a closure that returns `pulumi::Result<()>`, or a function with any error type, such as anyhow's.
///
/// An `Err`, a panic on any thread, or a failure that nothing catches ends the run as failed, and then the engine deletes
/// nothing. This may be called inside an async runtime, but it blocks its thread.
#[must_use = "return this from `main`"]
pub fn run<E: IntoError<K>, K, P>(
    program: impl FnOnce(&Context) -> Result<(), E> + inference::Program<E, P> + DefaultsTo<Error, E>,
) -> ExitCode {
    run_boxed(Box::new(|ctx| program(ctx).map_err(E::into_error)))
}

fn run_boxed(program: Program<'_>) -> ExitCode {
    match deploy(program) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(REPORTED),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn deploy(program: Program<'_>) -> Result<bool> {
    let monitor = Client::connect(&variable("PULUMI_MONITOR")?)
        .map_err(|status| Error::new(status).context("cannot reach the Pulumi engine"))?;
    let connections = Connections { monitor, engine: OnceLock::new(), engine_address: variable("PULUMI_ENGINE")? };
    let finished = variable("PULUMI_RUST_FINISHED")?;
    let mut host = call_host().map_err(|error| error.context("cannot reach the language host"))?;
    let run = Run::new(settings(&mut host)?, Box::new(connections));
    exit_with_host(host)?;
    watch_panics(run.clone());

    if !engine::execute(&run, program) {
        return Ok(false);
    }
    // Without this file the host fails the run, so exit code 0 alone, as from `process::exit`, deletes nothing.
    fs::write(&finished, "").map_err(|error| Error::new(error).context(format_args!("cannot write {finished}")))?;
    Ok(engine::finish(&run))
}

fn variable(name: &str) -> Result<String> {
    env::var(name).map_err(|_| {
        Error::new(format_args!(
            "this is a Pulumi program: run it with `pulumi preview` or `pulumi up` ({name} is not set)"
        ))
    })
}

/// Connects with the address and the password that the host has put in the environment.
fn call_host() -> Result<BufReader<TcpStream>> {
    let invitation = env::var("PULUMI_RUST_HOST").unwrap_or_default();
    let too_old = || Error::new("pulumi-language-rust is older than this program's runtime: upgrade it");
    let (address, password) = invitation.split_once(' ').ok_or_else(too_old)?;
    let mut host = TcpStream::connect(address)?;
    host.write_all(format!("{password}\n").as_bytes())?;
    Ok(BufReader::new(host))
}

fn settings(host: &mut BufReader<TcpStream>) -> Result<Settings> {
    let mut line = String::new();
    host.read_line(&mut line)?;
    // The parser's own message could quote a secret.
    let unreadable = |_| Error::new("cannot read the configuration that the language host sent");
    let sent = Value::from(serde_json::from_str::<serde_json::Value>(&line).map_err(unreadable)?);
    Ok(Settings {
        organization: variable("PULUMI_ORGANIZATION").unwrap_or_default(),
        project: variable("PULUMI_PROJECT")?,
        stack: variable("PULUMI_STACK")?,
        root_directory: env::var_os("PULUMI_ROOT_DIRECTORY").unwrap_or_default().into(),
        preview: variable("PULUMI_DRY_RUN")? == "true",
        config: sent["config"].decode()?,
        secret_keys: sent["secretKeys"].decode::<Vec<String>>()?.into_iter().collect(),
        environment: None,
    })
}

/// Ends the process when the connection to the host closes, even if the host was killed.
fn exit_with_host(mut host: BufReader<TcpStream>) -> io::Result<()> {
    let watch = move || {
        let _ = io::copy(&mut host, &mut io::sink());
        std::process::exit(1);
    };
    spawn_thread("pulumi-host", watch)
}

/// Fails the run on a panic in any thread, even one that nobody joins, and keeps secrets out of the message.
fn watch_panics(run: Arc<Run>) {
    panic::set_hook(Box::new(move |panic| {
        if output::is_attempting() {
            return;
        }
        run.mark_failed();
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        eprintln!("panicked{place}: {}", run.redact(engine::describe_panic(panic.payload())));
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            eprintln!("{backtrace}");
        }
    }));
}

struct Connections {
    monitor: Client,
    /// Opened on first use, since most runs log nothing.
    engine: OnceLock<Result<Client, Status>>,
    engine_address: String,
}

impl Transport for Connections {
    fn send(&self, method: &'static str, request: Vec<u8>, done: Box<dyn FnOnce(Reply) + Send>) {
        if !method.starts_with(method::ENGINE_SERVICE) {
            return self.monitor.start(method, &request, done);
        }
        match self.engine.get_or_init(|| Client::connect(&self.engine_address)) {
            Ok(engine) => engine.start(method, &request, done),
            Err(status) => done(Err(status.clone())),
        }
    }
}
