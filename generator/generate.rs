//! The stages in order: plan each package, render its crate, and write the result beside a runtime.
//!
//! ```no_run
//! use cratewright::generate::{Crate, Job};
//!
//! let schema = cratewright::read::file("schema/random.json".as_ref())?;
//! let job = Job::new("sdks", vec![Crate::new(&schema.package)]);
//! job.render()?.write(&job.out)?;
//! # Ok::<(), cratewright::Error>(())
//! ```

use std::collections::BTreeMap;
use std::path::{self, Component, Path, PathBuf};

use semver::Version;

use crate::docs::Examples;
pub use crate::docs::{Tally, Untranslated};
use crate::model::{Engine, SchemaKind};
use crate::plan::Plan;
pub use crate::plan::Source;
use crate::render::{self, CrateOptions, Location};
use crate::write::{self, Difference, Files, Folders};
use crate::{Error, Result, dependency, read};

/// Crates to generate into one folder.
#[derive(Debug, Clone)]
pub struct Job<'a> {
    /// Receives a folder for each crate. Paths between crates are worked out from it.
    pub out: PathBuf,
    /// Where the crates find their runtime.
    pub runtime: Runtime,
    /// The packages, with those that they refer to.
    pub crates: Vec<Crate<'a>>,
}

/// Where generated crates find their runtime. A program can have only one.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Runtime {
    /// A copy that is written beside them.
    #[default]
    Copy,
    /// The runtime crate's folder, or one that holds it as `pulumi` or `cratewright-pulumi` (likewise for Terraform).
    Path(PathBuf),
    /// A git repository that has the runtime crate.
    Git {
        /// The repository's address.
        url: String,
        /// A commit or tag; by default the main branch.
        rev: Option<String>,
    },
    /// The published crate that meets this version requirement.
    Registry(String),
}

/// One package of a job.
#[derive(Debug, Clone)]
pub struct Crate<'a> {
    /// The package, how much of it is kept, and the crate's name.
    pub source: Source<'a>,
    /// The crate's version, if it is not to be the provider's.
    pub version: Option<Version>,
    /// The crate's licence, as an SPDX expression.
    pub license: Option<String>,
    /// Whether the job generates it.
    pub supply: Supply,
    /// Its folder within the output folder, if that is not to be the crate's name.
    pub folder: Option<String>,
}

/// How a package's crate comes to be.
#[derive(Debug, Clone, PartialEq)]
pub enum Supply {
    /// The job generates it.
    Generated,
    /// Generated only if another crate of the job uses it.
    IfUsed,
    /// It exists already, in that folder.
    Path(PathBuf),
    /// It is published, and meets that version requirement.
    Registry(String),
}

/// What a job renders.
#[derive(Debug, Default)]
pub struct Generated {
    /// The files of each crate, and of the runtime if it is a copy.
    pub folders: Folders,
    /// The crates, in the order in which they were generated.
    pub crates: Vec<Summary>,
    /// The faults in the schemas that generating worked around.
    pub warnings: Vec<Error>,
}

/// What a user is told of a generated crate.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Summary {
    /// Also the usual name of its folder.
    pub name: String,
    /// The crate's version.
    pub version: Version,
    /// How many resources it has, the provider among them.
    pub resources: usize,
    /// How many functions it has, without methods.
    pub functions: usize,
    /// Whether it holds only what was selected from its schema.
    pub is_selection: bool,
    /// Those of its features that gate something.
    pub features: Vec<String>,
    /// How many of the schema's examples became Rust, and why the others did not.
    pub examples: Tally,
}

impl Summary {
    /// The line for a program's `[dependencies]`, given the way from that program to the output folder.
    pub fn dependency_line(&self, out: &Path) -> String {
        let path = out.join(&self.name).to_string_lossy().replace(path::MAIN_SEPARATOR, "/");
        let mut dependency = toml_edit::InlineTable::from_iter([("path", path)]);
        let gating: Vec<_> = self.features.iter().map(String::as_str).collect();
        if !gating.is_empty() {
            dependency.insert("features", dependency::features(&gating, self.is_selection).into_iter().collect());
        }
        format!("{} = {dependency}", self.name)
    }
}

impl<'a> Crate<'a> {
    /// A crate that is generated, with the provider's version and the usual folder.
    pub fn new(source: impl Into<Source<'a>>) -> Self {
        Self { source: source.into(), version: None, license: None, supply: Supply::Generated, folder: None }
    }

    fn folder(&self) -> String {
        self.folder.clone().unwrap_or_else(|| self.source.crate_name())
    }

    fn crate_version(&self) -> Version {
        self.version.clone().or_else(|| self.source.package.version.clone()).unwrap_or(Version::new(0, 0, 0))
    }
}

impl<'a> Job<'a> {
    /// A job that writes a copy of the runtime beside its crates.
    pub fn new(out: impl Into<PathBuf>, crates: Vec<Crate<'a>>) -> Self {
        Self { out: out.into(), runtime: Runtime::Copy, crates }
    }

    /// Renders every crate. It writes nothing, and reads only the manifest of a [`Runtime::Path`].
    pub fn render(&self) -> Result<Generated> {
        let crates = self.by_name()?;
        let sources: Vec<_> = self.crates.iter().map(|krate| krate.source).collect();
        let mut pending: Vec<_> = self.crates.iter().filter(|krate| krate.supply == Supply::Generated).rev().collect();
        // A package that cannot be planned is only an error if its crate is wanted.
        let plans: BTreeMap<_, _> = sources.iter().map(Source::crate_name).zip(Plan::of_crates(&sources)).collect();
        let mut generated = Generated::default();
        while let Some(krate) = pending.pop() {
            if generated.folders.contains_key(&krate.folder()) {
                continue;
            }
            let plan = plans[&krate.source.crate_name()].as_ref().map_err(Error::clone)?;
            // A crate that is generated from use gains no dependency for the sake of an example.
            let is_at_hand = |other: &&Plan<'_>| krate.source.used_by.is_none() || plan.depends_on(&other.package.name);
            let examples = Examples::with(plan, plans.values().flatten().filter(is_at_hand));
            generated.add(plan, &examples, &self.options(krate, &crates)?, krate);
            let used = plan.uses.keys().cloned().chain(examples.needs().sdks.into_keys());
            pending.extend(used.map(|name| crates[&name]).filter(|used| used.supply == Supply::IfUsed));
            if self.runtime == Runtime::Copy {
                let engine = plan.package.engine;
                generated
                    .folders
                    .entry(render::runtime_package(engine))
                    .or_insert_with(|| render::runtime_files(engine));
            }
        }
        Ok(generated)
    }

    fn by_name(&self) -> Result<BTreeMap<String, &Crate<'a>>> {
        let mut crates = BTreeMap::new();
        for krate in &self.crates {
            let (name, package) = (krate.source.crate_name(), krate.source.package);
            dependency::check_name(&name).map_err(|error| error.in_file(&package.origin))?;
            if let Some(other) = crates.insert(name.clone(), krate) {
                let other = other.source.package;
                // Only a provider's name is its own. The others are named for their folders.
                let has_choice = [package, other].iter().any(|package| package.kind != SchemaKind::Provider);
                let hint = if has_choice { "; choose another name with `--name`" } else { "" };
                let message = format!("this and {} would both be the crate {name}{hint}", other.origin);
                return Err(Error::new(message).in_file(&package.origin));
            }
        }
        Ok(crates)
    }

    fn options(&self, krate: &Crate<'_>, crates: &BTreeMap<String, &Crate<'_>>) -> Result<CrateOptions> {
        let engine = krate.source.package.engine;
        let folder = self.out.join(krate.folder());
        let at = |target: &Path, version: String| {
            Ok::<_, Error>(Location::Path { path: relative(target, &folder)?, version })
        };
        let runtime = match &self.runtime {
            Runtime::Copy => at(&self.out.join(render::runtime_package(engine)), render::runtime_version(engine))?,
            Runtime::Path(path) => {
                let folder = read::runtime_folder(path, engine, &render::runtime_package(engine))?;
                at(&folder, render::runtime_version(engine))?
            }
            Runtime::Git { url, rev } => Location::Git { url: url.clone(), rev: rev.clone() },
            Runtime::Registry(version) => Location::Registry(version.clone()),
        };
        let mut locations = BTreeMap::new();
        for (name, other) in crates {
            let version = Version { build: semver::BuildMetadata::EMPTY, ..other.crate_version() }.to_string();
            let location = match &other.supply {
                Supply::Generated | Supply::IfUsed => at(&self.out.join(other.folder()), version)?,
                Supply::Path(path) => at(path, version)?,
                Supply::Registry(version) => Location::Registry(version.clone()),
            };
            locations.insert(name.clone(), location);
        }
        let module_folder =
            krate.source.package.plugin.folder.as_ref().map(|module| relative(module, &folder)).transpose()?;
        let (version, license) = (krate.crate_version(), krate.license.clone());
        Ok(CrateOptions { version, license, runtime, crates: locations, module_folder })
    }
}

impl Runtime {
    /// The files of a copy of that engine's runtime.
    pub fn files(engine: Engine) -> Files {
        render::runtime_files(engine)
    }
}

impl Generated {
    fn add(&mut self, plan: &Plan<'_>, examples: &Examples<'_>, options: &CrateOptions, krate: &Crate<'_>) {
        self.warnings.extend(plan.warnings.iter().cloned());
        if plan.package.version.is_none() && plan.package.kind == SchemaKind::Provider {
            let message = format!(
                "the provider's version is not known, so {} is version {} and pins none",
                plan.crate_name, options.version
            );
            self.warnings.push(Error::new(message).in_file(&plan.package.origin));
        }
        self.folders.insert(krate.folder(), render::crate_files(plan, examples, options));
        self.crates.push(Summary {
            name: plan.crate_name.clone(),
            version: options.version.clone(),
            resources: plan.resources.len(),
            functions: plan.functions.len(),
            is_selection: !krate.source.only.is_empty() || krate.source.used_by.is_some(),
            features: plan.gates().map(str::to_owned).collect(),
            examples: examples.tally(),
        });
    }

    /// Brings `out` up to date, and says what differed.
    pub fn write(&self, out: &Path) -> Result<Vec<Difference<'_>>> {
        write::sync(out, &self.folders)
    }

    /// Says what differs in `out`, and writes nothing.
    pub fn check(&self, out: &Path) -> Result<Vec<Difference<'_>>> {
        write::check(out, &self.folders)
    }
}

/// The way from `folder` to `target` as a manifest spells it. Like Cargo, this resolves `..` without following links.
pub fn relative(target: &Path, folder: &Path) -> Result<String> {
    let normal = |path: &Path| {
        let absolute = path::absolute(path).map_err(|cause| Error::io("locate it", path, cause))?;
        Ok::<_, Error>(absolute.components().fold(PathBuf::new(), |mut normal, part| {
            if part == Component::ParentDir {
                normal.pop();
            } else {
                normal.push(part);
            }
            normal
        }))
    };
    let target = normal(target)?;
    Ok(pathdiff::diff_paths(&target, normal(folder)?)
        .unwrap_or(target)
        .to_string_lossy()
        .replace(path::MAIN_SEPARATOR, "/"))
}
