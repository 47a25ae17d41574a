//! `pulumi-language-rust`: the plugin through which the Pulumi CLI builds, runs and generates Rust.

mod cargo;
mod channel;
mod children;
mod compile;
mod convert;
mod dependencies;
mod from_use;
mod history;
mod link;
mod loader;
mod manifest;
mod pack;
mod program;
mod proto;
mod run;
mod sdk;
mod service;
mod share;
mod template;
mod workspace;
mod yaml;

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{self, ExitCode};
use std::time::Duration;
use std::{env, io, thread};

use anyhow::{Context, Result, bail};

const VERSION: &str = env!("CARGO_PKG_VERSION");

const USAGE: &str = "\
The Pulumi language host for Rust. Keep it on PATH, and the Pulumi CLI starts it for a project with `runtime: rust`.

Usage:
  pulumi-language-rust template DIR   Write the project template, and print the path to give to `pulumi new`
  pulumi-language-rust --version";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match dispatch(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn dispatch(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["--help" | "-h"] => println!("{USAGE}"),
        ["--version" | "-V"] => println!("pulumi-language-rust {VERSION}"),
        ["template", dir] => {
            template::write(dir.as_ref())?;
            // Pulumi 3.277 crashes on a relative one.
            println!("{}", std::path::absolute(dir)?.display());
        }
        // Each version of the CLI passes other logging flags, but the engine's address is always last.
        [.., engine] if engine.contains(':') => serve(engine)?,
        _ => bail!("expected the address of a Pulumi engine\n\n{USAGE}"),
    }
    Ok(())
}

fn serve(engine: &str) -> Result<()> {
    // The CLI ends a plugin with an interrupt, and waits five seconds for one that stays. Without a handler, the host
    // would ignore it in a script's background job, as everything there does.
    ctrlc::set_handler(leave).context("cannot handle interrupts")?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on the loopback interface")?;
    println!("{}", listener.local_addr()?.port());
    let (watched, engine) = (engine.to_owned(), engine.to_owned());
    thread::spawn(move || exit_with_engine(&watched));
    Ok(pulumi::grpc::serve(listener, move |call| service::answer(&engine, call))?)
}

/// A CLI that is killed cannot stop its plugins, so the host leaves by itself when nothing listens for it any more.
fn exit_with_engine(engine: &str) {
    loop {
        thread::sleep(Duration::from_millis(500));
        if TcpStream::connect(engine).is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused) {
            leave();
        }
    }
}

fn leave() {
    children::kill_all();
    process::exit(1);
}
