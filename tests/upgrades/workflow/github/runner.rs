//! Runs the scripts of a workflow as GitHub does, against a local git remote and a stand-in for GitHub's API.

use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};

use crate::workflow::User;
use crate::workflow::registry::Server;

/// GitHub's rule for the default token: a push must leave the workflows of a branch as they were, and a new branch has
/// to have those of the default one. The user's own pushes have no `TOKEN`.
const HOOK: &str = r#"#!/bin/sh
[ -n "$TOKEN" ] || exit 0
while read -r old new _; do
  case $new in 00000000*) continue ;; esac
  case $old in 00000000*) old=main ;; esac
  git diff --quiet "$old" "$new" -- .github/workflows || { echo 'refusing to update a workflow' >&2; exit 1; }
done
"#;

/// An xtask that has every subcommand. It hands them to the command, since building the library again would be slow.
const XTASK: &str = r#"fn main() {
    let status = std::process::Command::new(COMMAND).args(std::env::args_os().skip(1)).status().unwrap();
    std::process::exit(status.code().unwrap())
}"#;

/// The user's repository on GitHub.
pub struct GitHub<'u> {
    user: &'u User,
    pub api: Server,
}

/// What a job did.
#[derive(Default)]
pub struct Job {
    pub passed: bool,
    pub log: String,
    /// Each `NAME=VALUE` that a step gave as an output.
    pub outputs: String,
    /// The report, if it made one.
    pub report: String,
}

impl<'u> GitHub<'u> {
    /// Gives the user's repository an xtask, and an empty remote.
    pub fn new(user: &'u User) -> Self {
        user.git("init --quiet --bare --initial-branch=main ../origin");
        user.git("remote add origin ../origin");
        user.write("../origin/hooks/pre-receive", HOOK);
        fs::set_permissions(user.dir.join("origin/hooks/pre-receive"), fs::Permissions::from_mode(0o755)).unwrap();
        user.write("../xtask/Cargo.toml", "package = { name = 'their-xtask', edition = '2024' }\n[workspace]");
        user.write(
            "../xtask/src/main.rs",
            XTASK.replace("COMMAND", &format!("{:?}", env!("CARGO_BIN_EXE_cratewright"))),
        );
        fs::create_dir(user.dir.join("temp")).unwrap();
        fs::create_dir_all(testkit::Workspace::target_dir()).unwrap();
        symlink(testkit::Workspace::target_dir(), user.dir.join("temp/cratewright-target")).unwrap();
        Self { user, api: Server::start() }
    }

    /// Commits the user's work, and pushes it to a branch.
    pub fn push(&self, branch: &str) {
        self.user.commit();
        self.user.git(&format!("push --quiet --force origin HEAD:refs/heads/{branch}"));
    }

    /// Asks git about the remote.
    pub fn git(&self, arguments: &str) -> String {
        self.user.git(&format!("--git-dir=../origin {arguments}"))
    }

    /// Sets what the API answers at a path below the repository's.
    pub fn answer(&self, path: &str, body: Value) {
        self.api.set_json(&format!("/repos/acme/infra/{path}"), &body);
    }

    /// The method and path, and the body, of each request since the last call that changes something.
    pub fn changes(&self) -> Vec<(String, Value)> {
        let requests = self.api.requests();
        assert!(requests.iter().all(|request| request.contains("Authorization: Bearer the-token")));
        let change = |request: &String| {
            let line = request.split(" HTTP").next().unwrap().replace("/repos/acme/infra/", "");
            (line, serde_json::from_str(request.split_once("\n\n").unwrap().1).unwrap())
        };
        requests.iter().filter(|request| !request.starts_with("GET")).map(change).collect()
    }

    /// Runs a job on a branch. `context` has the value of each `${{ .. }}` that differs between runs.
    pub fn run(&self, workflow: &str, job: &str, branch: &str, context: &[(&str, &str)]) -> Job {
        let (dir, temp) = (&self.user.dir, self.user.dir.join("temp"));
        let _ = fs::remove_dir_all(dir.join("checkout"));
        fs::create_dir(dir.join("checkout")).unwrap();
        for file in ["ENV", "PATH", "OUTPUT", "STEP_SUMMARY", "report.md"] {
            fs::write(temp.join(file), "").unwrap();
        }
        let yaml = |path: &str| serde_saphyr::from_str::<Value>(&self.git(&format!("show {branch}:{path}"))).unwrap();
        let workflow = yaml(&format!(".github/workflows/{workflow}"));
        let job = &workflow["jobs"][job];
        let steps = job["steps"].as_array().unwrap().iter().flat_map(|step| {
            let action = step["uses"].as_str().and_then(|uses| uses.strip_prefix("./"));
            let steps =
                action.map_or(json!([step]), |action| yaml(&format!("{action}/action.yml"))["runs"]["steps"].take());
            steps.as_array().unwrap().clone()
        });
        let mut context = BTreeMap::from_iter(context.iter().copied());
        context.extend([("github.token", "the-token"), ("secrets.UPGRADE_TOKEN || github.token", "the-token")]);

        let mut outcome = Job { passed: true, ..Job::default() };
        for step in steps {
            if step["uses"] == "actions/checkout@v5" {
                let (depth, url) = (step["with"]["fetch-depth"].as_u64().unwrap_or(1), dir.join("origin"));
                self.user.git(&format!("clone -q --depth={depth} -b {branch} file://{} ../checkout", url.display()));
            } else if step["uses"] == "actions/download-artifact@v4" && context.contains_key("artifact") {
                self.user.write("../checkout/artifact/report.md", context["artifact"]);
            } else if let Some(script) = step["run"].as_str().filter(|_| outcome.passed) {
                let folder = step.get("working-directory").unwrap_or(&workflow["defaults"]["run"]["working-directory"]);
                let mut bash = self.bash(script, dir.join("checkout").join(folder.as_str().unwrap_or(".")));
                for (name, value) in [job, &step].into_iter().filter_map(|it| it["env"].as_object()).flatten() {
                    let mut parts = value.as_str().unwrap().split("${{ ");
                    let start = parts.next().unwrap().to_owned();
                    let parts = parts.map(|part| part.split_once(" }}").unwrap());
                    bash.env(name, parts.fold(start, |text, (expression, rest)| text + context[expression] + rest));
                }
                let output = bash.output().unwrap();
                outcome.log += &testkit::printed(&output);
                outcome.passed = output.status.success();
            }
        }
        let read = |file| fs::read_to_string(temp.join(file)).unwrap();
        Job { outputs: read("OUTPUT"), report: read("report.md"), ..outcome }
    }

    fn bash(&self, script: &str, folder: PathBuf) -> std::process::Command {
        let temp = self.user.dir.join("temp");
        let read = |file| fs::read_to_string(temp.join(file)).unwrap();
        let mut bash = self.user.command("bash", "--noprofile --norc -eo pipefail -c");
        bash.arg(script).current_dir(&folder).env("RUNNER_TEMP", &temp).env("GITHUB_API_URL", &self.api.url);
        bash.envs(["ENV", "PATH", "OUTPUT", "STEP_SUMMARY"].map(|file| (format!("GITHUB_{file}"), temp.join(file))));
        bash.envs([
            ("GITHUB_REPOSITORY", "acme/infra"),
            ("GITHUB_REPOSITORY_OWNER", "acme"),
            ("GITHUB_REF_NAME", "main"),
        ]);
        bash.envs(read("ENV").lines().filter_map(|line| line.split_once('=')));
        let (added, shell) = (read("PATH").replace('\n', ":"), testkit::tools::SHELL.dir().join("bin"));
        bash.env("PATH", format!("{added}{}:{}", shell.display(), env::var("PATH").unwrap()));
        // This checkout's own alias is further up the folders, and the environment's comes before it.
        let xtask = cratewright::generate::relative(&self.user.dir.join("xtask/Cargo.toml"), &folder).unwrap();
        bash.env("CARGO_ALIAS_XTASK", format!("run --quiet --manifest-path {xtask} --"));
        // Cargo works offline, from the crates that building this workspace fetched.
        let home =
            |name, usual| (name, env::var_os(name).unwrap_or_else(|| env::home_dir().unwrap().join(usual).into()));
        bash.envs([home("CARGO_HOME", ".cargo"), home("RUSTUP_HOME", ".rustup")]).env("CARGO_NET_OFFLINE", "true");
        bash.envs(env::var_os("RUSTUP_TOOLCHAIN").map(|toolchain| ("RUSTUP_TOOLCHAIN", toolchain)));
        bash
    }
}
