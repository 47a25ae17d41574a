//! Asks the compiler what a program uses, and whether it compiles against the new crates.
//!
//! The program is checked against probes of the new crates, which name all that it uses of them. Only if that fails is
//! it checked against those of the old ones too, for the uses that the errors hide.

mod check;
mod mirror;
mod probe;
pub mod project;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

pub use self::check::Said;
use self::check::Span;
use self::mirror::Mirror;
use self::probe::Probe;
pub use self::probe::{Used, last};
use self::project::Project;
use super::Comparison;
use crate::plan::Source;
use crate::usage::{Style, Usage};
use crate::{Error, Result, generate, read};

/// What the compiler says of the programs in a user's folders.
#[derive(Default)]
pub struct Answer {
    /// The user's folders, and all other source of those programs.
    pub usage: Usage,
    /// The folders in which there is no such program.
    pub loose: Vec<PathBuf>,
    /// How the programs depend on each changed crate that they do, by its new name.
    pub wants: BTreeMap<String, Wants>,
    /// The uses of the old crates, and those of the new.
    pub uses: [Vec<Use>; 2],
    /// The errors against the old crates, and those against the new.
    pub errors: [Vec<Said>; 2],
}

/// What the manifests of some programs say of one crate.
#[derive(Default)]
pub struct Wants {
    /// It has another name now, and they still have the old one.
    pub has_old_name: bool,
    /// The features that they may turn on.
    pub features: BTreeSet<String>,
    /// The features that other SDK crates may turn on.
    pub passed_on: BTreeSet<String>,
    /// The features of the crate on disk, if it is there.
    pub on_disk: Option<BTreeSet<String>>,
}

pub struct Use {
    pub used: Used,
    pub span: Span,
    /// The features that the program turned on in that crate.
    pub features: Arc<BTreeSet<String>>,
}

/// Asks about the Cargo projects in the folders of `usage`. `all` has every package before and after.
pub fn ask(usage: &Usage, changed: &[&Comparison<'_>], all: [&[Source<'_>]; 2]) -> Result<Answer> {
    let names = changed.iter().flat_map(|comparison| comparison.names()).collect();
    let projects = project::find(usage, &names)?;
    let mut answer = Answer { usage: usage.clone().forgiving(), ..Answer::default() };
    for dir in &usage.dirs {
        let real = read::real_path(dir)?;
        let mut programs = projects.iter().flat_map(|project| &project.programs);
        if !programs.any(|program| program.starts_with(&real) || real.starts_with(program)) {
            answer.loose.push(dir.clone());
        }
    }
    for project in &projects {
        answer.add_wants(project, changed);
        answer.add_project(project, changed, all)?;
    }
    Ok(answer)
}

impl Answer {
    fn add_wants(&mut self, project: &Project, changed: &[&Comparison<'_>]) {
        for [old, new] in changed.iter().map(|comparison| comparison.names()) {
            for name in [old, new].into_iter().filter(|name| project.dependencies_on(name).next().is_some()) {
                let wants = self.wants.entry(new.to_owned()).or_default();
                wants.has_old_name |= name != new;
                for package in project.packages.values() {
                    let is_sdk = crate::write::is_generated(package.dir());
                    let features = if is_sdk { &mut wants.passed_on } else { &mut wants.features };
                    features.extend(package.features_of(name).map(str::to_owned));
                    if package.name == name {
                        wants.on_disk.get_or_insert_default().extend(package.features.keys().cloned());
                    }
                }
            }
        }
    }

    fn add_project(&mut self, project: &Project, changed: &[&Comparison<'_>], all: [&[Source<'_>]; 2]) -> Result<()> {
        let (scratch, _turn) = scratch(project).map_err(|cause| Error::io("use it", &project.target_dir, cause))?;
        self.read_source(project, all)?;
        let features = project.programs.iter().map(|dir| &project.packages[dir]).flat_map(|package| {
            let own = package.features.keys().filter(|name| *name != "default");
            own.map(|name| format!("--features={}/{name}", package.name))
        });
        let features = Vec::from_iter(features);
        // Says whether the errors stand. Those of a `trial` do not if some have nothing to do with the upgrade.
        let mut pass = |flags: &[&str], is_trial: bool| -> Result<bool> {
            let mut check = |age| Side { project, scratch: &scratch, changed, age }.check(self, all[age], flags);
            let new = check(1)?;
            let old = if new.is_empty() { Vec::new() } else { check(0)? };
            let stands = !is_trial || !new.iter().any(|error| old.contains(error) && !self.errors[1].contains(error));
            if stands {
                self.errors[0].extend(old);
                self.errors[1].extend(new);
            }
            Ok(stands)
        };
        pass(&[], false)?;
        // Features may exclude each other. Each is then checked with the default ones, or else alone.
        if !features.is_empty() && !pass(&["--all-features"], true)? {
            for feature in &features {
                if !pass(&[feature], true)? {
                    pass(&[feature, "--no-default-features"], false)?;
                }
            }
        }
        // A file is checked once for each target that has it.
        let mut seen = HashSet::default();
        self.errors[1].retain(|error| seen.insert(error.clone()));
        Ok(())
    }

    /// Reads the source of every package that leads to an SDK, since the probes have to have all that it names.
    fn read_source(&mut self, project: &Project, all: [&[Source<'_>]; 2]) -> Result<()> {
        let sdks: BTreeSet<_> = all.iter().copied().flatten().map(Source::crate_name).collect();
        let packages = project.dependents(|dependency| sdks.contains(&dependency.name));
        let packages = packages.iter().map(|dir| &project.packages[dir]).filter(|it| !sdks.contains(&it.name));
        self.usage.add_manifest(&shown(&project.root.join("Cargo.toml"))?)?;
        for package in packages {
            self.usage.add_manifest(&shown(&package.manifest_path)?)?;
            let folders = package.targets.iter().filter_map(|target| target.src_path.parent());
            for folder in BTreeSet::from_iter(folders) {
                self.usage.add_folder(&shown(folder)?)?;
            }
        }
        Ok(())
    }
}

/// A project, against the old crates or the new.
struct Side<'s, 'p> {
    project: &'s Project,
    scratch: &'s Path,
    changed: &'s [&'s Comparison<'p>],
    age: usize,
}

impl Side<'_, '_> {
    /// Adds the uses to `answer`, and gives the errors.
    fn check(&self, answer: &mut Answer, sources: &[Source<'_>], flags: &[&str]) -> Result<Vec<Said>> {
        let names = self.changed.iter().map(|comparison| comparison.names());
        let renamed: Vec<_> = names.map(|names| (names[1 - self.age], names[self.age])).collect();
        loop {
            let probes = probe::all(sources, &answer.usage)?;
            let mirror = Mirror::write(self.project, self.scratch, ["old", "new"][self.age], &probes, &renamed)?;
            let check = check::run(self.project, &mirror, flags)?;
            let mut has_read = false;
            let spans = check.errors.iter().chain(&check.warnings).flat_map(|said| &said.spans);
            for file in BTreeSet::from_iter(spans.map(|span| &span.file)) {
                has_read |= answer.usage.add_file(&shown(file)?)?;
            }
            // The probes lack what the scanner could not see: names in a build script's output, or that a macro makes.
            if !check.errors.is_empty() && (self.learn_names(&mut answer.usage, &probes, &check.errors) || has_read) {
                continue;
            }
            let features: BTreeMap<_, _> = check.features.into_iter().map(|(name, on)| (name, Arc::new(on))).collect();
            let uses = check.warnings.into_iter().filter_map(|warning| {
                let used = probe::used(&probes, &answer.usage, &warning.message)?;
                let features = features.get(&used.krate).cloned().unwrap_or_default();
                Some(Use { used, span: warning.spans.into_iter().next()?, features })
            });
            answer.uses[self.age].extend(uses);
            return Ok(check.errors);
        }
    }

    /// Makes `usage` name each item that an error names and the source does not, and says whether there was any.
    fn learn_names(&self, usage: &mut Usage, probes: &BTreeMap<String, Probe>, errors: &[Said]) -> bool {
        let quoted = errors.iter().flat_map(|error| error.message.split('`').skip(1).step_by(2)).map(last);
        let unseen: HashSet<_> = quoted.filter(|name| usage.mentions(name, Style::Unknown).next().is_none()).collect();
        let mut source = String::new();
        for inventory in self.changed.iter().map(|comparison| &comparison.inventories[self.age]) {
            let (library, probe) = (inventory.plan.library(), &probes[&inventory.plan.crate_name]);
            let lacking = inventory.entries.iter().filter(|it| unseen.contains(it.name()) && !probe.has(it.name()));
            source.extend(lacking.map(|entry| format!("use {library}::{};", entry.path)));
        }
        if !source.is_empty() {
            usage.add_source("", &source);
        }
        !source.is_empty()
    }
}

/// The project's own folder within its target folder, and a lock that keeps other runs out of it.
fn scratch(project: &Project) -> std::io::Result<(PathBuf, fs::File)> {
    // Cargo marks only a target folder that it made itself. Scanners and git have to pass over this one too.
    if !project.target_dir.exists() {
        fs::create_dir_all(&project.target_dir)?;
        fs::write(project.target_dir.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
        fs::write(project.target_dir.join(".gitignore"), "*\n")?;
    }
    let mut hasher = DefaultHasher::new();
    project.programs.hash(&mut hasher);
    let dir = project.target_dir.join(format!("cratewright/{:016x}", hasher.finish()));
    fs::create_dir_all(&dir)?;
    let turn = fs::File::create(dir.join("lock"))?;
    turn.lock()?;
    Ok((dir, turn))
}

/// A path as a report shows it: from the current folder.
fn shown(path: &Path) -> Result<PathBuf> {
    Ok(Path::new(".").join(generate::relative(path, Path::new("."))?))
}
