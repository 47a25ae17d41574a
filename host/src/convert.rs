//! GenerateProject and GenerateProgram: PCL as a Cargo project for `pulumi convert`, or as code for `pulumi import`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use cratewright::convert::{self, CargoProject, Converted, Crates, SourceFiles, YamlProject};
use cratewright::generate::{Job, Runtime, Supply, relative};
use cratewright::write;
use indexmap::IndexMap;
use serde::Deserialize;

use crate::loader::{self, Loaded, Loader};
use crate::proto::{Diagnostic, GenerateProgramRequest, GenerateProjectRequest, GenerateResponse, Position, Range};
use crate::sdk::{self, RUNTIME, write_file};
use crate::{template, yaml};

/// What `Pulumi.yaml` says about the program.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    packages: BTreeMap<String, loader::Declared>,
    config: BTreeMap<String, serde_json::Value>,
}

pub fn project(request: GenerateProjectRequest) -> Result<GenerateResponse> {
    let mut project: IndexMap<String, serde_json::Value> = serde_json::from_str(&request.project)?;
    let settings: Settings = serde_json::from_str(&request.project).context("Pulumi.yaml")?;
    let source = match yaml::folder(request.source_directory.as_ref(), &request.project)? {
        Some(dir) => Ok(YamlProject::read(&dir)?.source),
        None => SourceFiles::directory(request.source_directory.as_ref()),
    };
    let (packages, converted) = translate(source, &settings, &request.loader_target, |source, crates| {
        convert::project(source, crates, request.strict)
    })?;
    if converted.files.is_empty() {
        return Ok(respond(&converted.diagnostics, BTreeMap::new()));
    }

    let root = Path::new(&request.target_directory);
    let setting = |key| project.get(key).and_then(serde_json::Value::as_str);
    let dir = write::within(root, setting("main").unwrap_or_default()).context("Pulumi.yaml: main")?;
    // No SDK is published, so the project gets every one that it uses.
    let mut job = sdk::job(root.join(sdk::FOLDER), &packages, &request.local_dependencies, Supply::IfUsed);
    for krate in job.crates.iter_mut().filter(|krate| krate.supply == Supply::IfUsed) {
        if converted.needs.sdks.contains_key(&krate.source.crate_name()) {
            krate.supply = Supply::Generated;
        }
    }
    let files = layout(&dir, setting("name").context("the project has no name")?, &job)?.files(&converted);
    if job.runtime == Runtime::Copy {
        sdk::write_runtime(&sdk::runtime_of(root))?;
    }
    let generated = job.render()?;
    if !generated.folders.is_empty() {
        generated.write(&job.out)?;
    }
    // `sdks/` stays in version control: Pulumi.yaml need not list these packages, so nothing would generate them again.
    files.iter().try_for_each(|(name, text)| write_file(&dir, name, text))?;
    project.insert("runtime".to_owned(), "rust".into());
    write_file(root, "Pulumi.yaml", serde_saphyr::to_string(&project)?)?;
    Ok(respond(&converted.diagnostics, BTreeMap::new()))
}

/// The CLI prints one file of the response and drops the diagnostics, so the errors go into that file.
pub fn snippet(request: GenerateProgramRequest) -> Result<GenerateResponse> {
    let source = SourceFiles::files(&request.source);
    let (_, converted) = translate(source, &Settings::default(), &request.loader_target, convert::snippet)?;
    let mut files = converted.files;
    if files.is_empty() {
        let reasons: Vec<_> = converted.diagnostics.iter().map(ToString::to_string).collect();
        let comment = reasons.join("\n").lines().map(|line| format!("// {line}\n")).collect::<String>();
        files.insert("main.rs".to_owned(), format!("// These resources cannot be written in Rust:\n{comment}"));
    }
    Ok(respond(&converted.diagnostics, files))
}

/// Loads the packages that a program names, and lets `convert` translate it. One that cannot be loaded is an
/// error only if the translation cannot do without it.
fn translate(
    source: Result<SourceFiles, Vec<convert::Diagnostic>>,
    settings: &Settings,
    loader_target: &str,
    convert: impl FnOnce(&SourceFiles, &Crates<'_>) -> Converted,
) -> Result<(Vec<Loaded>, Converted)> {
    let mut source = match source {
        Ok(source) => source,
        Err(diagnostics) => return Ok((Vec::new(), Converted { diagnostics, ..Converted::default() })),
    };
    settings.config.iter().filter(|(_, value)| value["secret"] == true).for_each(|(key, _)| source.mark_secret(key));
    let (mut loader, mut missing) = (Loader::new(loader_target), Vec::new());
    for block in source.packages() {
        let loaded = match settings.packages.get(&block.name).filter(|_| block.version.is_none()) {
            Some(declared) => loader.load_declared(declared),
            None => loader.load_block(block),
        };
        missing.extend(loaded.err().map(|error| format!("{error:#}")));
    }
    let named = loader.count();
    let packages = loader.with_references()?;
    let sources: Vec<_> = packages.iter().map(Loaded::source).collect();
    let mut converted = convert(&source, &Crates::new(&sources[..named], &sources)?);
    let is_error = converted.files.is_empty();
    let cause = |message| convert::Diagnostic { is_error, message, file: String::new(), line: 0, column: 0 };
    converted.diagnostics.splice(..0, missing.into_iter().map(cause));
    Ok((packages, converted))
}

fn layout<'a>(dir: &Path, name: &'a str, job: &Job<'_>) -> Result<CargoProject<'a>> {
    let runtime = if let Runtime::Path(path) = &job.runtime { path.clone() } else { job.out.join(RUNTIME) };
    let mut project = template::layout(dir, name, &runtime)?;
    for krate in &job.crates {
        let name = krate.source.crate_name();
        let folder = match &krate.supply {
            Supply::Path(path) => path.clone(),
            _ => job.out.join(krate.folder.as_ref().unwrap_or(&name)),
        };
        project.sdks.insert(name, relative(&folder, dir)?);
    }
    Ok(project)
}

fn respond(diagnostics: &[convert::Diagnostic], source: BTreeMap<String, String>) -> GenerateResponse {
    let diagnostic = |it: &convert::Diagnostic| {
        let at = Position { line: it.line as u64, column: it.column as u64 };
        Diagnostic {
            severity: if it.is_error { Diagnostic::ERROR } else { Diagnostic::WARNING },
            summary: it.message.clone(),
            subject: (!it.file.is_empty()).then(|| Range { filename: it.file.clone(), start: at, end: at }),
        }
    };
    GenerateResponse { diagnostics: diagnostics.iter().map(diagnostic).collect(), source }
}
