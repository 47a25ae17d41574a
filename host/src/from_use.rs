//! The option `used-by`: before each build, the SDKs in `sdks/` are generated again with only what the source names.
//!
//! Their manifests stay as they are, so every feature that a `Cargo.toml` turns on still exists.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cratewright::generate::{Job, Runtime, Supply};
use cratewright::usage::Usage;
use cratewright::{read, write};

use crate::cargo::Metadata;
use crate::loader::{Loaded, Loader};
use crate::manifest::Manifest;
use crate::program::Program;
use crate::{VERSION, sdk, share};

/// The folder of schemas, each named after its SDK's folder. A new SDK carries one, and `sdks/` has one while the option
/// is on.
const SCHEMAS: &str = ".schemas";

/// The file among them that says from which source the SDKs were last generated.
const STAMP: &str = "stamp";

/// Gives a new SDK the schemas that it was generated from. GeneratePackage is not told whether the option is on.
pub fn carry_schemas(sdk: &Path, packages: &[Loaded]) -> Result<()> {
    packages.iter().try_for_each(|it| sdk::write_file(sdk, &format!("{SCHEMAS}/{}.json", it.folder()), &it.schema))
}

/// Takes the schemas out of an SDK that is being linked, and keeps them if they are needed. `written` are the folders in
/// `sdks/` that it has filled; any other SDK there may be of another version.
pub fn keep_schemas(program: &Program, sdk: &Path, written: &[PathBuf]) -> Result<()> {
    let sdks = program.root.join(sdk::FOLDER);
    let (carried, kept) = (sdk.join(SCHEMAS), sdks.join(SCHEMAS));
    if program.generates_from_use() || kept.exists() {
        fs::create_dir_all(&kept).with_context(|| format!("cannot create {}", kept.display()))?;
        let _ = fs::remove_file(kept.join(STAMP));
        for schema in schemas_in(&carried) {
            let folder = sdks.join(schema.file_stem().unwrap_or_default());
            if written.contains(&folder) || !folder.exists() {
                fs::rename(&schema, kept.join(schema.file_name().unwrap_or_default()))?;
            }
        }
    }
    let _ = fs::remove_dir_all(carried);
    Ok(())
}

/// Brings the SDKs in step with the source, or makes them whole again if the option has been turned off.
pub fn update(program: &Program) -> Result<()> {
    let sdks = program.root.join(sdk::FOLDER);
    let kept = sdks.join(SCHEMAS);
    match (program.generates_from_use(), kept.exists()) {
        (false, false) => {}
        (true, false) => eprintln!("warning: `used-by` takes effect on a package once it is added or installed again"),
        (false, true) => {
            generate(&sdks, None)?;
            fs::remove_dir_all(&kept).with_context(|| format!("cannot remove {}", kept.display()))?;
        }
        (true, true) => {
            // The compiler reports a path that the schema lacks, and it must not stop `pulumi install`.
            let usage = Usage::scan(&dependents(&share::resolve(program)?, &sdks))?.forgiving();
            let stamp = format!("{VERSION} {:x}", usage.fingerprint());
            if fs::read_to_string(kept.join(STAMP)).ok().as_ref() != Some(&stamp) {
                // A run that is killed in between must not leave the stamp of the former source.
                let _ = fs::remove_file(kept.join(STAMP));
                generate(&sdks, Some(&usage))?;
                sdk::write_file(&kept, STAMP, stamp)?;
            }
        }
    }
    Ok(())
}

/// The folders of the packages that depend on a crate in `sdks`, directly or not.
fn dependents(metadata: &Metadata, sdks: &Path) -> Vec<PathBuf> {
    let is_sdk = |dir: &Path| dir.parent() == Some(sdks) && write::is_generated(dir);
    let own = metadata.packages.iter().filter(|it| is_sdk(it.dir()) && it.name != sdk::RUNTIME);
    let mut reached: BTreeSet<_> = own.map(|it| &it.id).collect();
    let nodes = || metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    while let Some(node) =
        nodes().find(|it| !reached.contains(&it.id) && it.deps.iter().any(|to| reached.contains(&to.pkg)))
    {
        reached.insert(&node.id);
    }
    let dirs = metadata.packages.iter().filter(|it| reached.contains(&it.id)).map(|it| it.dir().to_owned());
    dirs.filter(|dir| !is_sdk(dir)).collect()
}

fn generate(sdks: &Path, usage: Option<&Usage>) -> Result<()> {
    let mut loader = Loader::new("");
    for schema in schemas_in(&sdks.join(SCHEMAS)) {
        loader.read(&schema.display().to_string(), read::text(&schema)?.as_bytes())?;
    }
    let mut packages = loader.into_packages();
    let manifests: Vec<_> = packages.iter().map(|it| Manifest::in_folder(&sdks.join(it.folder())).ok()).collect();
    for (loaded, manifest) in packages.iter_mut().zip(&manifests) {
        // A schema may lack the version that it was asked for by.
        let version = manifest.as_ref().map(|it| sdk::unmarked(it.version())).filter(|version| *version != "0.0.0");
        loaded.package.version = loaded.package.version.take().or_else(|| read::version(version?).ok());
    }
    // These two say only what would go into the manifests.
    let (runtime, elsewhere) = (Runtime::Registry("*".to_owned()), Supply::Registry("*".to_owned()));
    let mut job = Job { runtime, ..sdk::job(sdks.to_owned(), &packages, &Default::default(), elsewhere) };
    for (krate, _) in job.crates.iter_mut().zip(&manifests).filter(|(_, manifest)| manifest.is_some()) {
        (krate.supply, krate.source.used_by) = (Supply::Generated, usage);
    }
    sdk::mark_versions(&mut job);
    let mut generated = job.render()?;
    for (folder, files) in &mut generated.folders {
        sdk::set_manifest(files, &read::text(&sdks.join(folder).join("Cargo.toml"))?);
    }
    generated.write(sdks)?;
    generated.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}

fn schemas_in(folder: &Path) -> BTreeSet<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "json")).collect()
}
