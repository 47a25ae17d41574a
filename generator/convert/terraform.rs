//! A Terraform configuration in its folder: its files, its local modules, and the versions that it has locked.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use semver::Version;

use super::paths::{leads_out, outside_paths};
use super::{Conversion, Converted, Crates, Diagnostic};
use crate::generate::{Source, relative};
use crate::model::{Engine, Package};
use crate::plan::Plan;
use crate::program::syntax::hcl::{self, Configuration};
use crate::program::syntax::tree::{Expr, Fault};
use crate::program::syntax::with_deep_stack;
use crate::program::terraform;
use crate::{Error, ErrorKind, Result, read};

/// The text of each file, by name.
type Files = BTreeMap<String, String>;

/// The files of the configuration in `dir`.
pub fn files(dir: &Path) -> Result<Files> {
    let entries = fs::read_dir(dir).map_err(|cause| Error::io("read it", dir, cause))?;
    let names = entries.flatten().filter(|it| !it.path().is_dir()).filter_map(|it| it.file_name().into_string().ok());
    let names = names.filter(|name| hcl::stem(name).is_some());
    names.map(|name| read::text(&dir.join(&name)).map(|text| (name, text))).collect()
}

/// The engine reads all the files of a folder as one configuration.
pub fn refuse_second_configuration(out: &Path) -> Result<()> {
    let Some(name) = files(out)?.into_keys().next() else { return Ok(()) };
    let message = "the engine would read this together with what the program writes; choose another `--out`";
    Err(ErrorKind::Conflict.error(message).in_file(out.join(name).display()))
}

pub fn convert(start: Conversion, mut files: Files, crates: &Crates<'_>) -> Result<Conversion, Vec<Error>> {
    let (dir, out) = (&start.dir, &start.out);
    let providers = crates.plans(Engine::Terraform);
    let in_dir = |error: Error| Error { file: error.file.map(|it| dir.join(it).display().to_string()), ..error };
    let nesting = |keyword: &str, ty: &str, path: &[&str]| terraform::nesting(&providers, keyword, ty, path);
    let mut configuration = Configuration::read(&files, &nesting).map_err(in_dir)?;

    let mut warnings = Vec::new();
    for (name, _) in files.iter().filter(|(_, text)| text.contains("\r\n") && text.contains("<<")) {
        let message = "its heredocs get Unix line ends. If it was applied with Windows ones, the plan will show that";
        warnings.push(in_dir(Error::new(message).in_file(name)));
    }
    let (before, mut faults) = (files.clone(), Vec::new());
    for path in with_deep_stack(|| outside_paths(&configuration)).into_iter().rev() {
        faults.extend(path.redirect(files.get_mut(&configuration.files[path.text.at.file]), dir, out)?);
    }
    warnings.extend(faults.into_iter().rev().map(|fault| in_dir(configuration.error(fault))));
    if files != before {
        configuration = Configuration::read(&files, &nesting).map_err(in_dir)?;
    }

    let modules = modules(&configuration, (dir, out), &providers, &mut warnings);
    let bindings = modules.iter().map(|module| Plan::new(module, &[])).collect::<Result<Vec<_>>>()?;
    let plans: Vec<_> = providers.iter().copied().chain(&bindings).collect();
    let translated = terraform::translate(&configuration, &plans);
    let errors = |faults: Vec<Fault>| Vec::from_iter(faults.into_iter().map(|it| in_dir(configuration.error(it))));
    let translated = translated.map_err(errors)?;
    let listed = |Fault { at, message }| {
        let file = dir.join(&configuration.files[at.file]).display().to_string();
        Diagnostic { is_error: false, message, file, line: at.line, column: at.column }
    };
    let mut raw: Vec<_> = translated.raw.into_iter().map(listed).collect();
    raw.dedup();
    drop(bindings);

    let main = [("src/main.rs".to_owned(), translated.main)].into();
    Ok(Conversion {
        engine: Engine::Terraform,
        program: Converted { files: main, needs: translated.needs, diagnostics: Vec::new() },
        name: read::name_of(dir),
        sources: files.into_keys().collect(),
        versions: versions(&configuration, dir)?,
        remote_modules: module_sources(&configuration).filter(|it| !is_local(it)).map(str::to_owned).collect(),
        raw,
        warnings,
        modules,
        ..start
    })
}

fn module_sources(root: &Configuration) -> impl Iterator<Item = &str> {
    root.all("module").filter_map(|call| call.attributes.get("source")?.as_text())
}

fn is_local(source: &str) -> bool {
    source.starts_with("./") || source.starts_with("../")
}

/// A binding for each folder that a `module` block calls. One that cannot be read is called without types.
fn modules(
    root: &Configuration,
    (dir, out): (&Path, &Path),
    taken: &[&Plan],
    warnings: &mut Vec<Error>,
) -> Vec<Package> {
    let mut modules: Vec<Package> = Vec::new();
    for source in module_sources(root).filter(|source| is_local(source)) {
        if modules.iter().any(|module| module.plugin.source.as_deref() == Some(source)) {
            continue;
        }
        // A folder within `dir` is not copied yet, and `out` may not exist.
        let is_outside = leads_out(source) || !dir.join(source).exists() && out.join(source).exists();
        let outside = relative(&out.join(source), dir).ok().filter(|_| is_outside);
        let folder = dir.join(outside.as_deref().unwrap_or(source.trim_start_matches("./")));
        let mut name = read::name_of(&folder);
        let packages = || taken.iter().map(|plan| plan.package).chain(&modules);
        let crate_name = |name: &str| {
            Source::from(&Package { name: name.into(), engine: Engine::Terraform, ..Package::default() }).crate_name()
        };
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name = read::name_from(&format!("module-{name}"));
        }
        let (usual, mut count) = (name.clone(), 1);
        while packages().any(|other| crate_name(&other.name) == crate_name(&name)) {
            count += 1;
            name = format!("{usual}-{count}");
        }
        match read::Kind::Module.gather(&folder, None).and_then(|(texts, _)| read::module(&texts, &name)) {
            Ok(read::Schema { mut package, .. }) => {
                (package.plugin.source, package.plugin.folder) = (Some(source.to_owned()), Some(folder));
                modules.push(package);
            }
            Err(error) => warnings.push(error),
        }
    }
    modules
}

/// The version of each provider, if the lock file or an exact constraint gives one.
fn versions(configuration: &Configuration, dir: &Path) -> Result<BTreeMap<String, Version>> {
    let pin = |address: &str, version: Option<&Expr>| {
        let version = read::version(version?.as_text()?.trim_start_matches(['=', ' '])).ok()?;
        Some((address.rsplit('/').next()?.to_lowercase(), version))
    };
    let required = configuration.required_providers().filter_map(|entry| match entry.value.literal_fields() {
        Ok(fields) => pin(fields.get("source").and_then(Expr::as_text).or(entry.name())?, fields.get("version")),
        Err(_) => pin(entry.name()?, Some(&entry.value)),
    });
    let mut versions: BTreeMap<_, _> = required.collect();
    let path = dir.join(".terraform.lock.hcl");
    if path.exists() {
        let lock = Configuration::parse(&read::text(&path)?).map_err(|it| Error::from(it).in_file(path.display()))?;
        versions.extend(lock.all("provider").filter_map(|it| pin(it.label(0), it.attributes.get("version"))));
    }
    Ok(versions)
}
