//! However a program ends badly, the run fails, the stack loses nothing, no process stays and no secret shows.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::project::{HOST, Project, assert_contains, files};
use crate::takeover::state;

const PROGRAM: &str = include_str!("programs/faulty.rs");
const TOKEN: &str = "token-that-must-not-show";
const UP: &str = "up --yes --skip-preview";

/// Records its environment, as a dependency's build script could.
const BUILD_SCRIPT: &str = r#"fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    std::fs::write("build-environment", format!("{:?}", std::env::vars().collect::<Vec<_>>())).unwrap();
}"#;

/// A deployed stack, as it must stay.
struct Stack {
    project: Project,
    state: BTreeMap<String, Value>,
    secrets: Vec<String>,
}

impl Stack {
    fn deploy(name: &str) -> Option<Self> {
        let project = Project::rust(name, PROGRAM)?;
        project.write("build.rs", BUILD_SCRIPT);
        project.write("fault", "");
        project.pulumi(&format!("config set --secret token {TOKEN}"));
        let printed = project.pulumi("up --yes --diff");
        assert_contains(&printed, "a log line, with ");
        let secrets: Vec<_> = project.read("secrets.txt").split(' ').map(str::to_owned).collect();
        assert_eq!((&*secrets[0], secrets[1].len()), (TOKEN, 24));
        let stack = Self { state: state(&project), project, secrets };
        stack.assert_unharmed("success", &printed);
        Some(stack)
    }

    #[track_caller]
    fn assert_unharmed(&self, case: &str, printed: &str) {
        assert_eq!(state(&self.project), self.state, "{case} changed the stack:\n{printed}");
        assert_eq!(self.project.read("last.txt"), "kept", "{case}");
        let mut texts = files(&self.project.sandbox.state());
        assert!(texts.values().any(|text| text.contains("secrets.txt")), "the state was not found");
        texts.insert("the CLI's output".into(), printed.to_owned());
        texts.insert("the build script's environment".into(), self.project.read("build-environment"));
        for (place, text) in &texts {
            let mut secrets = self.secrets.iter().map(String::as_str).chain([testkit::PASSPHRASE]);
            assert!(!secrets.any(|secret| text.contains(secret)), "after {case}, a secret is in {place:?}:\n{text}");
        }
    }

    #[track_caller]
    fn assert_fails(&self, case: &str, arguments: &str, message: &str) {
        let printed = self.project.pulumi_fails(arguments);
        assert_contains(&printed, message);
        self.assert_unharmed(case, &printed);
    }
}

#[test]
#[ignore = "deploys with the real CLI"]
fn a_program_that_fails_deletes_nothing() {
    let Some(stack) = Stack::deploy("fails") else { return };
    let project = &stack.project;
    let unfinished = "exited before `pulumi::run` had finished";
    for (fault, message) in [
        ("error", "an error of the program's own"),
        ("panic", "a panic in main"),
        ("exit", unfinished),
        ("thread", "a panic on a thread"),
        ("invoke", "absent.txt"),
        ("closure error", "an error in a closure"),
        ("closure panic", "the program panicked"),
        ("closure exit", unfinished),
    ] {
        project.write("fault", fault);
        stack.assert_fails(fault, UP, message);
    }
    project.write("fault", "closure error");
    stack.assert_fails("going on after an error", &format!("{UP} --continue-on-error"), "an error in a closure");
    for marker in ["drop-the-status", "skip-the-runtime"] {
        project.write(marker, "");
        stack.assert_fails(marker, UP, unfinished);
    }
    project.write("src/main.rs", &PROGRAM.replace(".filename(\"last.txt\")", ""));
    stack.assert_fails("a compile error", UP, "filename` is not set");
}

#[test]
#[ignore = "deploys with the real CLI"]
fn an_interrupted_run_deletes_nothing_and_leaves_no_process() {
    let Some(stack) = Stack::deploy("killed") else { return };
    let project = &stack.project;
    project.write("fault", "hang");
    let (program, host) = ("killed", "pulumi-language-rust");
    for (signal, victim) in [("KILL", program), ("KILL", host), ("INT", "pulumi"), ("KILL", "pulumi")] {
        for marker in ["hanging", "status"] {
            let _ = fs::remove_file(project.dir.join(marker));
        }
        // The shell outlives the CLI, or the end of the PID namespace would hide the processes that it leaves.
        let script = format!("pulumi {UP} </dev/null >printed 2>&1; echo $? >ended; mv ended status; read _");
        let mut shell = project.command("sh").args(["-c", &script]).stdin(Stdio::piped()).spawn().unwrap();
        let ended = || project.dir.join("status").exists();
        wait_until("the program runs", || project.dir.join("hanging").exists() || ended());
        let id = process(project, victim).unwrap_or_else(|| panic!("no {victim}:\n{}", project.read("printed")));
        send(signal, &id);

        let case = format!("{signal} to {victim}");
        wait_until(&format!("the CLI ends after {case}"), ended);
        wait_until(&format!("no process is left after {case}"), || {
            process(project, program).or(process(project, host)).is_none()
        });
        shell.wait().unwrap();
        assert_ne!(project.read("status").trim(), "0", "{case}");
        stack.assert_unharmed(&case, &project.read("printed"));
    }
}

#[test]
fn the_host_obeys_an_interrupt_that_its_parent_ignores() {
    let engine = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", r#"trap '' INT; exec "$0" "$1""#, HOST]);
    let mut host = command.arg(engine.local_addr().unwrap().to_string()).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(host.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();

    send("INT", &host.id().to_string());
    wait_until("the host ends", || host.try_wait().unwrap().is_some());
    assert_eq!(host.wait().unwrap().code(), Some(1));
}

fn send(signal: &str, id: &str) {
    testkit::succeed(Command::new("sh").args(["-c", &format!("kill -{signal} {id}")]));
}

/// The id of the process that runs `executable` in the project's folder.
fn process(project: &Project, executable: &str) -> Option<String> {
    let is_it = |entry: &fs::DirEntry| {
        let link = |name| fs::read_link(entry.path().join(name)).unwrap_or_default();
        link("cwd") == project.dir && link("exe").ends_with(executable)
    };
    fs::read_dir("/proc").unwrap().flatten().find(is_it)?.file_name().into_string().ok()
}

/// The limit only turns a hang into a failure; it allows for a build that waits for the other tests' builds.
fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(600);
    while !done() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(100));
    }
}

#[test]
#[ignore = "deploys with the real CLI"]
fn standard_input_is_at_its_end() {
    let main = r#"fn main() -> std::process::ExitCode {
        let before = std::io::read_to_string(std::io::stdin()).unwrap();
        pulumi::run(|ctx| {
            let cat = std::process::Command::new("cat").stdin(std::process::Stdio::inherit()).output()?;
            ctx.export("read", (before.len() + cat.stdout.len()) as i64);
            Ok(())
        })
    }"#;
    let Some(project) = Project::shop("standard-input", main) else { return };
    let mut up = project.cli(UP).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the update ends", || up.try_wait().unwrap().is_some());
    assert_eq!(project.outputs()["read"], 0);
}
