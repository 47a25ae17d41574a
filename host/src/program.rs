//! The user's program: its options in `Pulumi.yaml`, which binary they select, and building it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pulumi::grpc::messages::Properties;
use serde::Deserialize;

use crate::cargo::{self, Metadata, Package, Target};
use crate::compile::Build;
use crate::manifest::Manifest;
use crate::proto::ProgramInfo;
use crate::{from_use, workspace};

/// `runtime.options` in `Pulumi.yaml`. A misspelt option is an error, since ignoring it could run another program.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    package: Option<String>,
    bin: Option<String>,
    profile: Option<String>,
    features: Vec<String>,
    binary: Option<PathBuf>,
    #[serde(rename = "used-by")]
    used_by: bool,
}

pub struct Program {
    /// The folder of `Pulumi.yaml`.
    pub root: PathBuf,
    /// The folder that `main` names, or else the root.
    pub dir: PathBuf,
    /// The source file that `main` names, if it names one.
    entry_point: Option<PathBuf>,
    options: Options,
}

impl Program {
    pub fn new(info: &ProgramInfo) -> Result<Self> {
        let options = pulumi::Value::Map(Properties::Encoded(&info.options).decode_plain()?);
        let options = Options::deserialize(options.to_json()).context("Pulumi.yaml: runtime.options")?;
        let builds = [&options.package, &options.bin, &options.profile].iter().any(|option| option.is_some());
        ensure!(
            options.binary.is_none() || !builds && options.features.is_empty() && !options.used_by,
            "Pulumi.yaml: runtime.options: `binary` is run as it is, so no other option can stand beside it"
        );
        let dir = PathBuf::from(&info.program_directory);
        let entry_point = Some(dir.join(&info.entry_point)).filter(|path| path.is_file());
        Ok(Self { root: PathBuf::from(&info.root_directory), dir, entry_point, options })
    }

    /// Whether the program was built elsewhere, so that there may be neither Cargo nor a manifest.
    pub fn is_prebuilt(&self) -> bool {
        self.options.binary.is_some()
    }

    pub fn generates_from_use(&self) -> bool {
        self.options.used_by
    }

    /// The workspace with the dependencies that it has on this platform.
    pub fn resolve(&self) -> Result<Metadata> {
        let platform = format!("--filter-platform={}", cargo::fact(&self.dir, "host")?);
        cargo::metadata(&self.dir, &[vec![platform], self.feature_arguments()].concat())
    }

    fn feature_arguments(&self) -> Vec<String> {
        let argument = |feature: &String| match &self.options.package {
            Some(package) if !feature.contains('/') => format!("--features={package}/{feature}"),
            _ => format!("--features={feature}"),
        };
        self.options.features.iter().map(argument).collect()
    }

    /// The manifest that the program's dependencies belong in. Cargo is asked only if it must be, because it cannot
    /// read a workspace whose SDKs are still to be generated.
    pub fn manifest_path(&self) -> Result<PathBuf> {
        let Options { package, bin, .. } = &self.options;
        let manifests = workspace::manifests(&self.dir);
        let mut packages = manifests.iter().filter(|it| it.is_package());
        let found = match (package, bin) {
            (Some(name), _) => packages.find(|it| it.name().is_ok_and(|it| it == name)),
            _ if self.entry_point.is_some() => packages.find(|it| self.dir.starts_with(it.dir())),
            _ => packages.clone().find(|it| it.dir() == self.dir).or_else(|| {
                let mut candidates = packages.filter(|it| it.has_binary(bin.as_deref()));
                candidates.next().filter(|_| candidates.next().is_none() && self.dir.join("Cargo.toml").is_file())
            }),
        };
        match found.map(Manifest::dir) {
            Some(dir) => Ok(dir.join("Cargo.toml")),
            None => Ok(self.select(&self.workspace()?)?.0.manifest_path.clone()),
        }
    }

    fn workspace(&self) -> Result<Metadata> {
        cargo::metadata(&self.dir, &["--no-deps".to_owned()])
    }

    /// The binary to run. Running another one would delete the stack's resources, so this never guesses.
    pub fn select<'a>(&self, metadata: &'a Metadata) -> Result<(&'a Package, &'a Target)> {
        let Options { package, bin, .. } = &self.options;
        let members: Vec<_> =
            metadata.packages.iter().filter(|it| metadata.workspace_members.contains(&it.id)).collect();
        let all: Vec<_> = members.iter().flat_map(|&member| binaries(member).map(move |it| (member, it))).collect();
        let manifest = self.dir.join("Cargo.toml");
        let own = members.iter().find(|member| same_file(&member.manifest_path, &manifest));

        let mut found = all.clone();
        match (package, &self.entry_point, own) {
            (Some(name), ..) => found.retain(|(package, _)| package.name == *name),
            (None, None, Some(own)) => found.retain(|(package, _)| package.id == own.id),
            // Cargo looks in the folders above, whose programs belong to other projects unless one is asked for.
            (None, None, None) if bin.is_none() && !manifest.is_file() => found.clear(),
            _ => {}
        }
        if let Some(file) = &self.entry_point {
            found.retain(|(_, target)| same_file(&target.src_path, file));
        }
        if let Some(name) = bin {
            found.retain(|(_, target)| target.name == *name);
        } else if found.len() > 1 && found.iter().all(|(package, _)| package.id == found[0].0.id) {
            found.retain(|(package, target)| package.default_run.as_ref().is_none_or(|name| *name == target.name));
        }
        if let [only] = found[..] {
            return Ok(only);
        }
        let choices: String = all
            .iter()
            .map(|(package, target)| format!("\n  package: {}, bin: {}", package.name, target.name))
            .collect();
        ensure!(!choices.is_empty(), "the Cargo project at {} has no binary to run", self.dir.display());
        let problem = if found.is_empty() { "no binary is" } else { "several binaries could be" };
        bail!("{problem} this project's program; name one under `runtime.options` in Pulumi.yaml:{choices}")
    }

    /// The crates that are linked into the program, which leaves out those of tests, build scripts and other members.
    pub fn linked<'a>(&self, metadata: &'a Metadata, transitive: bool) -> Result<Vec<&'a Package>> {
        let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let edges: BTreeMap<_, _> = nodes.map(|node| (&node.id, &node.deps)).collect();
        let mut reached = BTreeSet::new();
        let mut pending = vec![&self.select(metadata)?.0.id];
        while let Some(id) = pending.pop() {
            for edge in edges.get(id).copied().into_iter().flatten() {
                let is_linked = edge.dep_kinds.iter().any(|it| it.kind.is_none());
                if is_linked && reached.insert(&edge.pkg) && transitive {
                    pending.push(&edge.pkg);
                }
            }
        }
        Ok(metadata.packages.iter().filter(|package| reached.contains(&package.id)).collect())
    }

    /// Builds the program unless it is prebuilt, telling `compiled` of each crate, and returns the executable.
    pub fn build(&self, compiled: impl FnMut(&str)) -> Result<PathBuf> {
        if let Some(binary) = &self.options.binary {
            let path = self.root.join(binary);
            ensure!(path.is_file(), "Pulumi.yaml: runtime.options.binary: there is no file {}", path.display());
            return Ok(path);
        }
        from_use::update(self)?;
        let workspace = &self.workspace()?;
        let (package, binary) = self.select(workspace)?;
        let profile = self.options.profile.as_deref().unwrap_or("dev");
        let feature_arguments = self.feature_arguments();
        Build { dir: &self.dir, workspace, package, binary, profile, feature_arguments }.run(compiled)
    }
}

fn binaries(package: &Package) -> impl Iterator<Item = &Target> {
    package.targets.iter().filter(|target| target.kind == ["bin"])
}

fn same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
