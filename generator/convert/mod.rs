//! Terraform configurations and Pulumi programs as Rust.
//!
//! A [`Conversion`] makes a whole Cargo project of a folder, as `cratewright convert` does:
//!
//! ```no_run
//! use cratewright::convert::{Conversion, Crates, SchemaFile};
//!
//! let schemas = SchemaFile::read("schema.json".as_ref())?;
//! let sources: Vec<_> = schemas.iter().map(|file| (&file.schema.package).into()).collect();
//! match Conversion::new("infra".as_ref(), "infra-rs".as_ref(), &Crates::new(&sources, &sources)?) {
//!     Ok(conversion) => conversion.write(&schemas, &cratewright::workflow::Settings::from_env())?,
//!     Err(errors) => errors.iter().for_each(|error| eprintln!("{error}")),
//! }
//! # Ok::<(), cratewright::Error>(())
//! ```
//!
//! The language host has schemas and folders of its own, and uses the parts: [`project`] and [`CargoProject`].

mod cargo;
mod folder;
mod paths;
mod pulumi;
mod schemas;
mod terraform;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use semver::Version;
use toml_edit::Value;

pub use self::cargo::CargoProject;
use self::folder::Folder;
pub use self::pulumi::YamlProject;
pub use self::schemas::SchemaFile;
use crate::generate::Runtime;
use crate::model::{Engine, Package};
use crate::plan::Source;
pub use crate::program::convert::*;
use crate::workflow::{MANIFEST, Project, Settings};
use crate::{Error, Result, render, write};

/// A folder's program in Rust, which is not written yet.
#[derive(Default)]
pub struct Conversion {
    /// The engine that the program is for.
    pub engine: Engine,
    /// The Rust source, and what it depends on.
    pub program: Converted,
    /// Each place that has no typed form and is kept as it was written, with the reason.
    pub raw: Vec<Diagnostic>,
    /// The source of each module that is called without types, since it would have to be fetched.
    pub remote_modules: BTreeSet<String>,
    /// What the owner has to look at.
    pub warnings: Vec<Error>,
    /// The binding of each local module. `plugin.source` leads to it from the new project.
    #[doc(hidden)]
    pub modules: Vec<Package>,
    dir: PathBuf,
    out: PathBuf,
    name: String,
    /// The folder within both that holds the program; empty, or ending in `/`.
    main: String,
    /// The files that the program was read from, which the new project does not get.
    sources: Vec<String>,
    /// What it gets besides a crate.
    rewritten: BTreeMap<String, String>,
    /// The version that the source pins for each provider, by the package's name.
    versions: BTreeMap<String, Version>,
}

impl Conversion {
    /// Translates the Terraform configuration or Pulumi YAML project in `dir`, for a project in `out`.
    pub fn new(dir: &Path, out: &Path, crates: &Crates<'_>) -> Result<Self, Vec<Error>> {
        let start = Self { dir: dir.to_owned(), out: out.to_owned(), ..Self::default() };
        let files = terraform::files(dir)?;
        match (files.is_empty(), YamlProject::file_in(dir)) {
            (false, None) => terraform::convert(start, files, crates),
            (true, Some(_)) => pulumi::convert(start, crates),
            (false, Some(name)) => {
                let message = format!("this folder has both {name} and a Terraform configuration; move one of them");
                Err(Error::new(message).in_file(dir.display()).into())
            }
            (true, None) => {
                let mut message = "there is no `.tf`, `.tf.json` or `Pulumi.yaml` file in this folder".to_owned();
                if dir.join("cdktf.json").exists() || dir.join("stacks").exists() {
                    message += "; of CDKTF's output, convert one stack at a time: cdktf.out/stacks/NAME";
                }
                Err(Error::new(message).in_file(dir.display()).into())
            }
        }
    }

    /// Writes the project: the program, its SDKs and their manifest, and a copy of the folder's other files. It replaces
    /// nothing, and after an error nothing of it is left.
    pub fn write(&self, schemas: &[SchemaFile], settings: &Settings) -> Result<()> {
        if self.engine == Engine::Terraform && self.out.is_dir() {
            terraform::refuse_second_configuration(&self.out)?;
        }
        let is_left_out = |path: &str| {
            self.sources.iter().any(|source| source == path) || schemas.iter().any(|it| it.is_at(&self.dir.join(path)))
        };
        let mut folder = Folder::copy_of(&self.dir, &self.out, is_left_out)?;
        // A configuration often has a `src` of its own, whose archive must not gain a file.
        let [source, generated, pinned] = ["src", "generated", "schemas"].map(|name| folder.free(&self.main, name));
        let runtime = render::runtime_package(self.engine);
        let needs = &self.program.needs;
        let project = CargoProject {
            name: &self.name,
            engine: self.engine,
            source: &source,
            generated: &generated,
            runtime: format!("{generated}/{runtime}"),
            sdks: needs.sdks.keys().map(|name| (name.clone(), format!("{generated}/{name}"))).collect(),
            has_features: false,
        };
        let mut manifest = format!(
            "# `cratewright codegen` generates the SDKs again, with what the program then names.\n\
             format = 1\nout = {}\nused-by = {}\n",
            Value::from(&generated),
            Value::from(&source)
        );
        let used = schemas::used(schemas, self.engine, needs);
        for file in &used {
            let package = &file.schema.package;
            let path = format!("{pinned}/{}.json.gz", package.name);
            manifest += &entry(package, &path, package.version.as_ref().or(self.versions.get(&package.name)));
            folder.add(format!("{}{path}", self.main), file.packed())?;
        }
        let modules = self.modules.iter().filter(|it| needs.sdks.contains_key(&Source::from(*it).crate_name()));
        for module in modules.clone() {
            manifest += &entry(module, &format!("module:{}", module.plugin.source.as_deref().unwrap_or(".")), None);
        }
        for (path, text) in project.files(&self.program).into_iter().chain([(MANIFEST.to_owned(), manifest)]) {
            folder.add(format!("{}{path}", self.main), text.into_bytes())?;
        }
        for (path, text) in &self.rewritten {
            folder.add(path.clone(), text.clone().into_bytes())?;
        }

        let main = self.out.join(&self.main);
        let later = [generated.as_str(), "cratewright.lock"].map(|name| format!("{}{name}", self.main));
        folder.write(&self.out, &later, || {
            Project::open(&main.join(MANIFEST), settings)?.pinned()?.render()?.write()?;
            // The runtime comes with an SDK, and a program may need none.
            if used.is_empty() && modules.count() == 0 {
                write::sync(&main.join(&generated), &[(runtime, Runtime::files(self.engine))].into())?;
            }
            Ok(())
        })
    }
}

/// A package's table in the manifest.
fn entry(package: &Package, source: &str, version: Option<&Version>) -> String {
    let prefix = if package.engine == Engine::Terraform { "terraform-" } else { "" };
    let key = toml_edit::Key::new(format!("{prefix}{}", package.name));
    let version = version.map(|version| format!("version = \"{version}\"\n")).unwrap_or_default();
    format!("\n[packages.{key}]\nsource = {}\n{version}", Value::from(source))
}

/// Lets `?` serve a step that has one error, among steps that report many.
impl From<Error> for Vec<Error> {
    fn from(error: Error) -> Self {
        vec![error]
    }
}
