//! Compiles the program, so that the executable holds this project's code and no other's.
//!
//! Cargo names what it compiles after a package's path *within* its workspace, and judges it up to date by file times.
//! When two projects share a target folder, each therefore takes the other's `infra` or `sdks/gcp` for its own. Cargo
//! also links every binary called `deploy` to the same `debug/deploy`, where another build can replace it at any moment.
//!
//! So the executable goes to a folder of this program's own, while the compiled dependencies stay where a plain
//! `cargo build` has them. Whatever Cargo reuses from the workspace is then checked, and a package that cannot be shown
//! to come from here is *isolated*: compiled again under a name that depends on its absolute path.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cargo::{self, Artifact, Metadata, Package, Target};
use crate::history::{History, hash};
use crate::manifest::Manifest;

/// One binary of a workspace, and how it is to be compiled.
pub struct Build<'a> {
    /// Where Cargo runs, which decides its configuration and toolchain.
    pub dir: &'a Path,
    pub workspace: &'a Metadata,
    pub package: &'a Package,
    pub binary: &'a Target,
    pub profile: &'a str,
    pub feature_arguments: Vec<String>,
}

impl Build<'_> {
    /// Returns the executable, after telling `compiled` of each crate.
    pub fn run(&self, mut compiled: impl FnMut(&str)) -> Result<PathBuf> {
        let identity = (self.dir, &self.package.id, &self.binary.name, self.profile, &self.feature_arguments);
        let private = self.workspace.target_directory.join(format!("pulumi/{:016x}", hash(identity)));
        let mut history = History::read(&private);
        history.isolated.insert(self.package.manifest_path.clone());
        loop {
            let mut artifacts = Vec::new();
            let warnings = cargo::stream(&mut self.command(&private, &history)?, |line| {
                let Ok(artifact) = serde_json::from_str::<Artifact>(&line) else { return };
                if !artifact.fresh && artifact.target.kind != ["custom-build"] {
                    compiled(&artifact.target.name);
                }
                artifacts.push(artifact);
            });
            let is_program = |it: &&Artifact| it.package_id == self.package.id && it.target.name == self.binary.name;
            let executable = artifacts.iter().filter(is_program).find_map(|it| it.executable.as_deref());
            let doubtful: Vec<_> = artifacts
                .iter()
                .filter(|it| it.fresh && self.may_have_namesakes(it) && !history.isolated.contains(&it.manifest_path))
                .filter(|it| !is_from_here(it, executable).unwrap_or(false))
                .map(|it| it.manifest_path.clone())
                .collect();
            // Until there is no doubt a failure means nothing, since it may come from another project's library.
            if !doubtful.is_empty() {
                history.isolated.extend(doubtful);
                history.save(&private)?;
                continue;
            }
            eprint!("{}", warnings.context("cannot build the program")?);
            let executable =
                executable.with_context(|| format!("Cargo reported no executable for `{}`", self.binary.name))?;
            let local = artifacts.iter().filter(|it| it.is_local()).map(|it| it.manifest_path.clone());
            history.note_build(executable, local.collect());
            history.save(&private)?;
            return Ok(executable.to_owned());
        }
    }

    /// Cargo tells the other packages apart by their registry, repository or absolute path.
    fn may_have_namesakes(&self, artifact: &Artifact) -> bool {
        artifact.is_local() && artifact.manifest_path.starts_with(&self.workspace.workspace_root)
    }

    fn command(&self, private: &Path, history: &History) -> Result<Command> {
        let mut command = cargo::command(self.dir);
        command.args(["build", "--quiet", "--message-format=json-render-diagnostics", "--profile", self.profile]);
        command.args(["--package", &self.package.id, "--bin", &self.binary.name]).args(&self.feature_arguments);
        command.arg("--target-dir").arg(private);
        // Cargo before 1.91 has no build folder, and braces in the name of one would be read as a variable. In those
        // cases the dependencies go to the private folder too.
        let shared = self.workspace.build_directory.as_deref().filter(|dir| !dir.contains(['{', '}']));
        command.args(shared.map(|dir| format!("--config=build.build-dir={}", toml_edit::Value::from(dir))));

        let root = Manifest::read(&self.workspace.workspace_root.join("Cargo.toml"))?;
        let mut places: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for path in history.isolated.iter().filter(|path| path.exists()) {
            let package = Manifest::read(path)?;
            places.entry(root.profile_key_of(&package)?).or_default().push(package.dir().canonicalize()?);
        }
        for (key, places) in places {
            // Of the settings that can be given to one package, only this has enough values to stand for a path. It is
            // an upper limit, so all large values give the same code.
            let units = hash((places, history.restarted)) as u32 | 1 << 16;
            command.arg(format!("--config=profile.{}.package.{key:?}.codegen-units={units}", self.profile));
        }
        Ok(command)
    }
}

/// Whether a library that Cargo has reused was compiled from the source that it stands for.
///
/// The compiler records the absolute path of that source, after its length. A build script has no such record, and a
/// remapped path hides it; then the answer is no, which only costs a compilation.
fn is_from_here(artifact: &Artifact, executable: Option<&Path>) -> io::Result<bool> {
    let is_metadata = |file: &&PathBuf| file.extension().is_some_and(|extension| extension == "rmeta");
    let Some(path) = artifact.filenames.iter().find(is_metadata) else { return Ok(false) };
    let (mut file, mut metadata) = (File::open(path)?, Vec::new());
    file.read_to_end(&mut metadata)?;
    // Cargo has released its lock, so a file that is newer than the executable is not the one that went into it.
    if let Some(executable) = executable
        && file.metadata()?.modified()? >= executable.metadata()?.modified()?
    {
        return Ok(false);
    }
    let source = artifact.target.src_path.as_os_str().as_encoded_bytes();
    let length = match source.len() {
        short @ ..0x80 => vec![short as u8],
        long => vec![long as u8 | 0x80, (long >> 7) as u8],
    };
    Ok(memchr::memmem::find(&metadata, &[&length, source].concat()).is_some())
}
