//! New projects: the template for `pulumi new`, and the manifest that a program starts with.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use crate::manifest::{DependencySource, Manifest};
use crate::program::Program;
use crate::proto::TemplateRequest;
use crate::sdk::{self, RUNTIME};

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
        let manifest = manifest(&path, &request.project_name, &sdk::runtime_of(&program.root))?;
        fs::write(&path, manifest.text()).with_context(|| format!("cannot create {}", path.display()))?;
    }
    sdk::restore_runtime(&program)
}

/// The manifest of a program that depends on nothing but the runtime.
pub fn manifest(path: &Path, project: &str, runtime: &Path) -> Result<Manifest> {
    let text = format!(
        r#"[package]
name = "{}"
edition = "2024"
publish = false

[dependencies]
pulumi = {{ package = "{RUNTIME}" }}

# Debug information would double the time of a build.
[profile.dev]
debug = false
# The runtime does not change, and preparing to rebuild it in parts would take a quarter longer.
package.{RUNTIME}.incremental = false

# Remove this table and the one above to join a workspace in a folder above.
[workspace]
exclude = ["{}"]
"#,
        package_name(project),
        sdk::FOLDER,
    );
    let mut manifest = Manifest::parse(path, text)?;
    manifest.depend(RUNTIME, &DependencySource::Folder(runtime.to_owned()))?;
    Ok(manifest)
}

/// A name that Cargo accepts for a package with a binary, and that no dependency of a program has.
fn package_name(project: &str) -> String {
    let name = project.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let reserved =
        ["build", "deps", "examples", "incremental", RUNTIME].contains(&&*name) || name.starts_with("pulumi");
    if reserved || !name.starts_with(|c: char| c.is_ascii_alphabetic()) { format!("program-{name}") } else { name }
}

#[cfg(test)]
mod tests {
    #[test]
    fn project_names_become_package_names() {
        let cases = [("web", "web"), ("My.App_2", "my-app_2"), ("3tier", "program-3tier"), ("build", "program-build")];
        for (project, package) in cases {
            assert_eq!(super::package_name(project), package);
        }
    }
}
