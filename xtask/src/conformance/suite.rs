//! Drives `pulumi-test-language`, which holds an engine, fake providers and the test programs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use pulumi::grpc::Client;
use pulumi::grpc::protobuf::{Message, decode, messages};

const LIST: &str = "/pulumirpc.testing.LanguageTest/GetLanguageTests";
const PREPARE: &str = "/pulumirpc.testing.LanguageTest/PrepareLanguageTests";
const RUN: &str = "/pulumirpc.testing.LanguageTest/RunLanguageTest";

/// Only a program that hangs comes near this, even when its build is the first.
const TIMEOUT: Duration = Duration::from_secs(600);

messages! {
    struct GetLanguageTestsResponse {
        tests: Vec<String> = 1,
    }

    struct PrepareLanguageTestsRequest {
        language_plugin_name: String = 1,
        language_plugin_target: String = 2,
        snapshot_directory: String = 3,
        temporary_directory: String = 4,
        core_sdk_directory: String = 5,
        core_sdk_version: String = 6,
    }

    struct PrepareLanguageTestsResponse {
        token: String = 1,
    }

    struct RunLanguageTestRequest {
        token: String = 1,
        test: String = 2,
    }

    struct RunLanguageTestResponse {
        success: bool = 1,
        messages: Vec<String> = 2,
        stdout: String = 3,
        stderr: String = 4,
    }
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

fn call<Response>(address: &str, method: &'static str, request: &dyn Message<'_>) -> Result<Response>
where
    Response: for<'a> Message<'a> + Default,
{
    let response = Client::connect(address).and_then(|client| client.call(method, request));
    Ok(decode(&response.context(method)?)?)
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
