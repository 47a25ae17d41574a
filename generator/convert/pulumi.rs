//! A Pulumi YAML project in its folder: its settings, its program, and the configuration of its stacks.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::{Conversion, Crates, Diagnostic, SourceFiles};
use crate::model::Engine;
use crate::program::syntax::yaml;
use crate::{Error, Result, read, write};

/// A Pulumi project whose program is YAML.
pub struct YamlProject {
    /// The program.
    pub source: SourceFiles,
    /// The name and text of the project's file.
    file: (&'static str, String),
    settings: Value,
    /// The files that the program is in.
    files: Vec<String>,
}

impl YamlProject {
    /// The name of the project's file, if `dir` is a Pulumi project.
    pub fn file_in(dir: &Path) -> Option<&'static str> {
        ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"].into_iter().find(|name| dir.join(name).is_file())
    }

    /// Reads the project in `dir`.
    pub fn read(dir: &Path) -> Result<Self> {
        let name = Self::file_in(dir).unwrap_or("Pulumi.yaml");
        let (text, settings) = document(&dir.join(name))?;
        let refuse = |message: &str| Err(Error::new(message).in_file(dir.join(name).display()));
        let runtime = &settings["runtime"];
        if *runtime != "yaml" && runtime["name"] != "yaml" {
            return refuse("only a project whose `runtime` is `yaml` can be converted");
        } else if !runtime["options"]["compiler"].is_null() {
            return refuse("a `compiler` is not run: save its output as Main.yaml, and remove that option");
        }
        let main = main_folder(&settings);
        write::within(dir, &main)?;
        let programs = ["Main.json", "Main.yaml", "Pulumi.yaml"].map(|file| format!("{main}{file}"));
        let program = programs.into_iter().find(|file| dir.join(file).is_file()).filter(|file| file != name);
        let mut files = vec![(name.to_owned(), text.clone())];
        if let Some(file) = program {
            files.push((file.clone(), read::text(&dir.join(file))?));
        }
        let stacks = stack_keys(&dir.join(settings["stackConfigDir"].as_str().unwrap_or_default()))?;
        let source = SourceFiles::yaml(&files, settings["name"].as_str().unwrap_or_default(), &stacks);
        let source = source.map_err(|diagnostic| error(dir, diagnostic))?;
        Ok(Self { source, file: (name, text), settings, files: files.into_iter().map(|(name, _)| name).collect() })
    }

    /// The project's file for the Rust program: its settings and their comments, without the program.
    ///
    /// A package that is generated is pinned in the manifest, and `pulumi install` would put a second SDK in its place.
    /// The engine finds one in a folder or a repository only through `packages`, so there that stays.
    fn rust_settings(&self) -> String {
        let source = |entry: &Value| entry.as_str().or(entry["source"].as_str()).unwrap_or_default().to_owned();
        let mut packages = self.settings["packages"].as_object().into_iter().flat_map(|all| all.values());
        let needs_packages = packages.any(|entry| source(entry).starts_with('.') || source(entry).contains('/'));
        let is_kept = |key: &str| key == "config" || !yaml::is_section(key) && (key != "packages" || needs_packages);
        let mut text = String::new();
        for (key, written) in yaml::top_level(&self.file.1).into_iter().filter(|(key, _)| is_kept(key)) {
            text += &match written {
                _ if key == "runtime" => "runtime: rust\n".to_owned(),
                Some(written) => written,
                None => format!("{}: {}\n", Value::from(&*key), self.settings[&key]),
            };
        }
        text.trim_end().to_owned() + "\n"
    }
}

pub fn convert(start: Conversion, crates: &Crates<'_>) -> Result<Conversion, Vec<Error>> {
    let project = YamlProject::read(&start.dir)?;
    let mut program = super::project(&project.source, crates, false);
    let problems = program.diagnostics.drain(..).map(|diagnostic| error(&start.dir, diagnostic)).collect();
    if program.files.is_empty() {
        return Err(problems);
    }
    let pinned = project.source.packages().into_iter().filter_map(|package| {
        let declared = &project.settings["packages"][&package.name];
        // With parameters, the version is that of the plugin which serves the package.
        let declared = declared["version"]
            .as_str()
            .filter(|_| declared["parameters"].is_null())
            .or_else(|| declared.as_str().and_then(|source| Some(source.rsplit_once('@')?.1)));
        Some((package.name, read::version(declared.or(package.version.as_deref())?).ok()?))
    });
    Ok(Conversion {
        engine: Engine::Pulumi,
        program,
        warnings: problems,
        name: project.settings["name"].as_str().unwrap_or_default().to_owned(),
        main: main_folder(&project.settings),
        rewritten: [("Pulumi.yaml".to_owned(), project.rust_settings())].into(),
        versions: pinned.collect(),
        sources: project.files,
        ..start
    })
}

/// The folder of the program; empty, or ending in `/`.
fn main_folder(settings: &Value) -> String {
    let parts = settings["main"].as_str().unwrap_or_default().split_inclusive('/');
    parts.map(|part| part.trim_end_matches('/')).filter(|part| *part != ".").flat_map(|part| [part, "/"]).collect()
}

/// Each key that a stack's file sets, and whether any has it as a secret.
fn stack_keys(dir: &Path) -> Result<BTreeMap<String, bool>> {
    fn is_secret(value: &Value) -> bool {
        match value {
            Value::Object(fields) => {
                fields.len() == 1 && fields.contains_key("secure") || fields.values().any(is_secret)
            }
            Value::Array(items) => items.iter().any(is_secret),
            _ => false,
        }
    }
    let mut keys = BTreeMap::new();
    for path in std::fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let is_data = path.extension().is_some_and(|it| it == "yaml" || it == "yml" || it == "json");
        if is_data && path.file_stem().is_some_and(|stem| stem.to_string_lossy().starts_with("Pulumi.")) {
            for (key, value) in document(&path)?.1["config"].as_object().into_iter().flatten() {
                *keys.entry(key.clone()).or_default() |= is_secret(value);
            }
        }
    }
    Ok(keys)
}

/// A YAML or JSON file, as text and as data.
fn document(path: &Path) -> Result<(String, Value)> {
    let text = read::text(path)?.replace("\r\n", "\n").replace('\r', "\n");
    let documents = read::yaml::documents(&text).map_err(|error| error.in_file(path.display()))?;
    Ok((text, documents.into_iter().next().unwrap_or_default()))
}

fn error(dir: &Path, Diagnostic { message, file, line, column, .. }: Diagnostic) -> Error {
    Error::new(message).in_file(dir.join(file).display()).at(format!("line {line}, column {column}"))
}
