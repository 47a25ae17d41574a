//! Running Cargo, and the parts of its output that the host reads.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::children;

/// What `cargo metadata` prints.
#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    pub workspace_members: Vec<String>,
    pub resolve: Option<Resolve>,
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    /// Where the compiled dependencies are kept, which is the target folder unless it is set.
    pub build_directory: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Package {
    pub id: String,
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
    pub default_run: Option<String>,
    pub metadata: serde_json::Value,
    pub features: BTreeMap<String, Vec<String>>,
    /// The registry or repository, and `None` for a package that is named by its path.
    pub source: Option<String>,
}

impl Package {
    pub fn dir(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// The source as `[patch]` names it, without a branch or revision.
    pub fn source_url(&self) -> Option<&str> {
        let source = self.source.as_deref()?;
        source.trim_start_matches("git+").trim_start_matches("registry+").split(['?', '#']).next()
    }
}

#[derive(Clone, Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
}

#[derive(Deserialize)]
pub struct Resolve {
    pub nodes: Vec<Node>,
}

#[derive(Deserialize)]
pub struct Node {
    pub id: String,
    pub deps: Vec<Edge>,
}

#[derive(Deserialize)]
pub struct Edge {
    pub pkg: String,
    pub dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
pub struct EdgeKind {
    /// `dev` or `build`, and `None` for a dependency that is linked into the program.
    pub kind: Option<String>,
}

/// A `compiler-artifact` line of a build's output.
#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: String,
    pub manifest_path: PathBuf,
    pub filenames: Vec<PathBuf>,
    pub target: Target,
    pub executable: Option<PathBuf>,
    /// Cargo took it from an earlier build.
    pub fresh: bool,
}

impl Artifact {
    /// Whether its package is named by a path.
    pub fn is_local(&self) -> bool {
        self.package_id.starts_with("path+")
    }
}

/// A Cargo command in `dir`. Build scripts and macros inherit its environment, so Pulumi's variables, which hold the
/// secrets passphrase and the access token, are left out.
pub fn command(dir: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(dir);
    for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PULUMI_")) {
        cargo.env_remove(name);
    }
    cargo
}

/// Runs a command, passing on each line of its output, and returns its messages. They are also the error if it fails.
pub fn stream(command: &mut Command, mut each_line: impl FnMut(String)) -> Result<String> {
    let child = children::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()))
        .context("Rust programs need Cargo on PATH")?;
    let (stdout, mut stderr) = child.take_stdout().zip(child.take_stderr()).context("the child has no pipes")?;
    let mut messages = Vec::new();
    thread::scope(|scope| {
        scope.spawn(|| io::copy(&mut stderr, &mut messages));
        for line in BufReader::new(stdout).split(b'\n').map_while(Result::ok) {
            each_line(String::from_utf8_lossy(&line).into_owned());
        }
    });
    let (status, messages) = (child.wait()?, String::from_utf8_lossy(&messages).into_owned());
    ensure!(status.success(), "Cargo failed ({status}):\n{}", messages.trim_end());
    Ok(messages)
}

fn lines(command: &mut Command) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    stream(command, |line| lines.push(line))?;
    Ok(lines)
}

pub fn metadata(dir: &Path, arguments: &[String]) -> Result<Metadata> {
    let printed = lines(command(dir).args(["metadata", "--quiet", "--format-version=1"]).args(arguments))?;
    serde_json::from_str(&printed.concat()).context("cannot read the output of `cargo metadata`")
}

/// A line of `cargo -vV`, such as `host` or `release`. The folder matters, because it may pin a toolchain.
pub fn fact(dir: &Path, name: &str) -> Result<String> {
    let printed = lines(command(dir).arg("-vV"))?;
    let value = printed.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    Ok(value.with_context(|| format!("`cargo -vV` printed no `{name}`"))?.trim().to_owned())
}
