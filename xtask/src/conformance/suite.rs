//! Drives `pulumi-test-language`, which holds an engine, fake providers and the test programs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use prost::Message;
use pulumi::grpc::Client;

const LIST: &str = "/pulumirpc.testing.LanguageTest/GetLanguageTests";
const PREPARE: &str = "/pulumirpc.testing.LanguageTest/PrepareLanguageTests";
const RUN: &str = "/pulumirpc.testing.LanguageTest/RunLanguageTest";

/// Only a program that hangs comes near this, even when its build is the first.
const TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Message)]
struct GetLanguageTestsResponse {
    #[prost(string, repeated, tag = 1)]
    tests: Vec<String>,
}

#[derive(Message)]
struct PrepareLanguageTestsRequest {
    #[prost(string, tag = 1)]
    language_plugin_name: String,
    #[prost(string, tag = 2)]
    language_plugin_target: String,
    #[prost(string, tag = 3)]
    snapshot_directory: String,
    #[prost(string, tag = 4)]
    temporary_directory: String,
    #[prost(string, tag = 5)]
    core_sdk_directory: String,
    #[prost(string, tag = 6)]
    core_sdk_version: String,
}

#[derive(Message)]
struct PrepareLanguageTestsResponse {
    #[prost(string, tag = 1)]
    token: String,
}

#[derive(Message)]
struct RunLanguageTestRequest {
    #[prost(string, tag = 1)]
    token: String,
    #[prost(string, tag = 2)]
    test: String,
}

#[derive(Message)]
struct RunLanguageTestResponse {
    #[prost(bool, tag = 1)]
    success: bool,
    #[prost(string, repeated, tag = 2)]
    messages: Vec<String>,
    #[prost(string, tag = 3)]
    stdout: String,
    #[prost(string, tag = 4)]
    stderr: String,
}

/// A running test server and host.
pub struct Suite {
    address: String,
    token: String,
    host_log: PathBuf,
    _processes: [Process; 2],
}

impl Suite {
    /// Starts both from `PATH`. Logs and snapshots go to `dir`, and projects to the current folder.
    pub fn start(dir: &Path) -> Result<Self> {
        // The snapshots derive from Pulumi's programs and are not kept, so they are written rather than compared.
        let mut runner =
            Process::start(Command::new("pulumi-test-language").env("PULUMI_ACCEPT", "1"), &dir.join("runner.log"))?;
        let mut address = String::new();
        runner.0.stdout.take().context("the runner has no pipe")?.read_to_string(&mut address)?;

        let host_log = dir.join("host.log");
        let mut host = Process::start(Command::new("pulumi-language-rust").arg(&address), &host_log)?;
        let mut port = String::new();
        let mut printed = BufReader::new(host.0.stdout.take().context("the host has no pipe")?);
        printed.read_line(&mut port)?;
        thread::spawn(move || std::io::copy(&mut printed, &mut std::io::sink()));

        let request = PrepareLanguageTestsRequest {
            language_plugin_name: "rust".to_owned(),
            language_plugin_target: format!("127.0.0.1:{}", port.trim()),
            snapshot_directory: dir.join("snapshots").display().to_string(),
            temporary_directory: env::current_dir()?.join("tests").display().to_string(),
            core_sdk_directory: testkit::root().join("runtime/pulumi").display().to_string(),
            core_sdk_version: env!("CARGO_PKG_VERSION").to_owned(),
        };
        let PrepareLanguageTestsResponse { token } = call(&address, PREPARE, &request)?;
        Ok(Self { address, token, host_log, _processes: [runner, host] })
    }

    /// Where the host's own messages, and so the compiler's warnings, are written.
    pub fn host_log(&self) -> &Path {
        &self.host_log
    }

    pub fn tests(&self) -> Result<Vec<String>> {
        let GetLanguageTestsResponse { mut tests } = call(&self.address, LIST, &())?;
        tests.sort();
        Ok(tests)
    }

    /// Runs one test. The error is all that it printed.
    pub fn run(&self, test: &str) -> Result<()> {
        let request = RunLanguageTestRequest { token: self.token.clone(), test: test.to_owned() };
        let (address, (sender, receiver)) = (self.address.clone(), mpsc::channel());
        thread::spawn(move || sender.send(call::<RunLanguageTestResponse>(&address, RUN, &request)));
        let response = receiver.recv_timeout(TIMEOUT).context("the test did not end")??;
        ensure!(response.success, "{}\n{}\n{}", response.messages.join("\n"), response.stdout, response.stderr);
        Ok(())
    }
}

fn call<Response: Message + Default>(address: &str, method: &'static str, request: &impl Message) -> Result<Response> {
    let response = Client::connect(address).and_then(|client| client.call(method, &request.encode_to_vec()));
    Ok(Response::decode(response.context(method)?)?)
}

/// A server that ends with this value.
struct Process(Child);

impl Process {
    fn start(command: &mut Command, log: &Path) -> Result<Self> {
        let child = command.stdout(Stdio::piped()).stderr(File::create(log)?).spawn();
        Ok(Self(child.with_context(|| format!("cannot start {}", command.get_program().display()))?))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
