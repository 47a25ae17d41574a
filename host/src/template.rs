//! New projects: the template for `pulumi new`, and the manifest that a program starts with.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use cratewright::Engine;
use cratewright::convert::{CargoProject, Needs};
use cratewright::generate::relative;

use crate::program::Program;
use crate::proto::TemplateRequest;
use crate::sdk;

const FILES: [(&str, &str); 3] = [
    ("Pulumi.yaml", include_str!("../template/Pulumi.yaml")),
    ("src/main.rs", include_str!("../template/src/main.rs")),
    (".gitignore", "/target\n# `pulumi install` generates these again.\n/sdks\n"),
];

/// Writes the template, so that `pulumi new` needs no checkout. It overwrites nothing.
pub fn write(dir: &Path) -> Result<()> {
    for (name, text) in FILES {
        let path = dir.join(name);
        let create = || {
            fs::create_dir_all(path.parent().unwrap_or(dir))?;
            if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
                return Ok(());
            }
            File::create_new(&path)?.write_all(text.as_bytes())
        };
        create().with_context(|| format!("cannot create {}", path.display()))?;
    }
    Ok(())
}

/// Gives a new project its manifest. A template cannot hold one, since not every project's name is a crate's name.
pub fn complete(request: TemplateRequest) -> Result<()> {
    let program = Program::new(&request.info)?;
    let path = program.dir.join("Cargo.toml");
    if !path.exists() {
        let project = layout(&program.dir, &request.project_name, &sdk::runtime_of(&program.root))?;
        fs::write(&path, project.manifest(&Needs::default()))
            .with_context(|| format!("cannot create {}", path.display()))?;
    }
    sdk::restore_runtime(&program)
}

/// Where the parts of the program in `dir` are, before it has an SDK.
pub fn layout<'a>(dir: &Path, name: &'a str, runtime: &Path) -> Result<CargoProject<'a>> {
    Ok(CargoProject {
        name,
        engine: Engine::Pulumi,
        source: "src",
        generated: sdk::FOLDER,
        runtime: relative(runtime, dir)?,
        sdks: Default::default(),
        has_features: true,
    })
}
