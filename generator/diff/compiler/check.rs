//! One `cargo check` of a mirror, and what the compiler says in it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{fs, iter};

use serde::Deserialize;

use super::mirror::Mirror;
use super::project::{Project, cargo, package_around};
use crate::{ErrorKind, Result};

/// Some bytes of a file, which is named without links.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: PathBuf,
    pub bytes: Range<usize>,
    /// It is in the definition of a macro.
    pub in_macro: bool,
}

/// A warning or an error.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Said {
    pub message: String,
    /// What the compiler writes under the span.
    pub label: Option<String>,
    /// Its own span, and then each call of a macro that led there. Only those in the project's packages are kept.
    pub spans: Vec<Span>,
}

#[derive(Default)]
pub struct Check {
    /// The warnings of deprecation.
    pub warnings: Vec<Said>,
    pub errors: Vec<Said>,
    /// The features that were on, by the name of each package's folder.
    pub features: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Deserialize)]
struct Line {
    manifest_path: PathBuf,
    message: Option<Diagnostic>,
    #[serde(default)]
    features: Vec<String>,
}

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
    level: String,
    rendered: Option<String>,
    spans: Vec<RawSpan>,
}

#[derive(Deserialize)]
struct RawSpan {
    file_name: PathBuf,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    label: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: RawSpan,
}

/// Checks every target of the project's programs. It is an error if Cargo fails for anything but their own source.
pub fn run(project: &Project, mirror: &Mirror<'_>, flags: &[&str]) -> Result<Check> {
    // Cargo and rustup find their settings from the current folder.
    let mut command = cargo(project.programs.first().filter(|_| project.programs.len() == 1).unwrap_or(&project.root));
    command.args(["check", "--all-targets", "--keep-going", "--message-format=json"]);
    command.arg("--manifest-path").arg(mirror.manifest()).arg("--target-dir").arg(&project.target_dir);
    command.args(project.programs.iter().flat_map(|dir| ["--package", &project.packages[dir].name]));
    command.args(flags).env("RUSTC_WORKSPACE_WRAPPER", mirror.wrapper());
    let failed = |why: &str| {
        let message = format!("`cargo check` failed before it could say what the program uses:\n{}", why.trim());
        ErrorKind::Tool.error(message).in_file(project.root.join("Cargo.toml").display())
    };
    let output = command.stdin(Stdio::null()).output().map_err(|cause| failed(&cause.to_string()))?;

    let (mut check, workspace) = (Check::default(), mirror.manifest().with_file_name(""));
    let mut files = BTreeMap::new();
    let mut own_file =
        |name: &Path| files.entry(name.to_owned()).or_insert_with(|| own_file(project, &workspace.join(name))).clone();
    // A macro may print anything, so a line that is not a message is no fault.
    for line in output.stdout.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok())
    {
        let folder = line.manifest_path.iter().nth_back(1).unwrap_or_default().to_string_lossy();
        check.features.entry(folder.into_owned()).or_default().extend(line.features);
        let Some(Diagnostic { message, level, rendered, spans }) = line.message else { continue };
        let (is_error, is_member) = (level.starts_with("error"), line.manifest_path.starts_with(&workspace));
        if is_error && !is_member {
            return Err(failed(&rendered.unwrap_or(message)));
        }
        // An error of several imports has a span for each.
        let mut primaries: Vec<_> = spans.iter().filter(|span| span.is_primary).map(Some).collect();
        primaries.resize(primaries.len().max(1), None);
        for primary in primaries.into_iter().filter(|_| is_member) {
            let spans = iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span)).filter_map(|span| {
                let (bytes, in_macro) = (span.byte_start..span.byte_end, span.expansion.is_some());
                Some(Span { file: own_file(&span.file_name)?, bytes, in_macro })
            });
            let label = primary.and_then(|span| span.label.clone());
            let said = Said { message: message.clone(), label, spans: spans.collect() };
            if is_error { &mut check.errors } else { &mut check.warnings }.push(said);
        }
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() && check.errors.is_empty() {
        return Err(failed(complaint.find("error").map_or(&complaint, |start| &complaint[start..])));
    }
    Ok(check)
}

/// The real path of a file that the user's packages have or generate, and not a library's.
fn own_file(project: &Project, path: &Path) -> Option<PathBuf> {
    let is_below = |dir: &PathBuf| path.starts_with(dir);
    let is_own = project.packages.keys().chain([&project.root, &project.target_dir]).any(is_below);
    fs::canonicalize(path).ok().filter(|_| is_own && !is_library(path))
}

/// Whether a file is in a crate that we wrote, or that Cargo fetched into a home folder within the project.
fn is_library(path: &Path) -> bool {
    package_around(path).is_some_and(|dir| crate::write::is_generated(dir) || dir.join(".cargo-ok").exists())
}
