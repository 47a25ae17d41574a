//! Run: builds the program, starts it, and judges how it ended.

use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result};
use pulumi::grpc::{Client, method};
use pulumi::mock::Severity;

use crate::channel::Channel;
use crate::children;
use crate::program::Program;
use crate::proto::{LogRequest, RunRequest, RunResponse};

/// The exit status by which the runtime says that it has reported its failure to the engine.
const REPORTED: i32 = 32;

/// Every failure goes into the response, where the CLI prints it as it is.
pub fn run(engine: &str, request: RunRequest) -> Result<RunResponse> {
    Ok(build_and_run(engine, &request).unwrap_or_else(|error| failure(format!("{error:#}"))))
}

fn build_and_run(engine: &str, request: &RunRequest) -> Result<RunResponse> {
    let program = Program::new(&request.info)?;
    let executable = build_with_progress(engine, &program)?;

    let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
    let finished = scratch.path().join("finished");
    let config = serde_json::json!({ "config": request.config, "secretKeys": request.config_secret_keys });
    let channel = Channel::open(config.to_string())?;
    let child = children::spawn(
        Command::new(executable)
            .args(&request.args)
            .current_dir(&request.pwd)
            .env("PULUMI_MONITOR", &request.monitor_address)
            .env("PULUMI_ENGINE", engine)
            .env("PULUMI_PROJECT", &request.project)
            .env("PULUMI_STACK", &request.stack)
            .env("PULUMI_ORGANIZATION", &request.organization)
            .env("PULUMI_ROOT_DIRECTORY", &program.root)
            .env("PULUMI_DRY_RUN", request.dry_run.to_string())
            .env("PULUMI_RUST_FINISHED", &finished)
            .env("PULUMI_RUST_HOST", channel.invitation())
            .stdin(Stdio::null()),
    )?;
    let status = child.wait()?;
    let mut response = judge(status, finished.exists());
    if status.code() == Some(1) && !channel.was_used() {
        response.error += ". If it could not read its configuration, its runtime is older than this host: run \
            `pulumi install`, or `cratewright codegen` where that wrote the runtime";
    }
    Ok(response)
}

/// A first build takes a while, so the stack's status line follows it.
fn build_with_progress(engine: &str, program: &Program) -> Result<std::path::PathBuf> {
    let mut client = None;
    program.build(|name| {
        let message = format!("Compiled {name}");
        let log = LogRequest { severity: Severity::Info as u64, message, ephemeral: true, ..LogRequest::default() };
        if let Ok(client) = client.get_or_insert_with(|| Client::connect(engine)) {
            let _ = client.call(method::LOG, &log);
        }
    })
}

/// Success lets the engine delete whatever was not registered, so it takes the runtime's word that nothing was cut short.
fn judge(status: ExitStatus, finished: bool) -> RunResponse {
    match status.code() {
        Some(0) if finished => RunResponse::default(),
        Some(0) => failure("the program exited before `pulumi::run` had finished, so nothing was deleted".to_owned()),
        Some(REPORTED) => RunResponse { error: String::new(), bail: true },
        _ => failure(format!("the program failed ({status})")),
    }
}

fn failure(error: String) -> RunResponse {
    RunResponse { error, bail: false }
}
