//! The Cargo project around a program, for `cratewright convert`, `pulumi convert` and `pulumi new` alike.

use std::collections::BTreeMap;

use toml_edit::{InlineTable, Value};

use super::{Converted, Needs};
use crate::model::Engine;
use crate::render;

/// What the engine keeps in a stack's folder, and what the program writes there.
const TERRAFORM_IGNORED: &str = "/.terraform
*.tfstate
*.tfstate.*
# `cargo run` writes these, and the second holds secrets.
/main.tf.json
/main.secrets.auto.tfvars.json
";

/// Where the parts of a project are. Paths start from the folder of its `Cargo.toml`.
#[derive(Debug, Clone)]
pub struct CargoProject<'a> {
    /// The project's name, which need not be one that Cargo accepts.
    pub name: &'a str,
    /// The engine that it is for.
    pub engine: Engine,
    /// The folder of its Rust source.
    pub source: &'a str,
    /// The folder of generated crates, which are no members of its workspace.
    pub generated: &'a str,
    /// The runtime's folder.
    pub runtime: String,
    /// The folder of each SDK, by the crate's name.
    pub sdks: BTreeMap<String, String>,
    /// Whether those have features. Crates that are generated from use have none.
    pub has_features: bool,
}

impl CargoProject<'_> {
    /// The program's files, with its `Cargo.toml` and `.gitignore`.
    pub fn files(&self, program: &Converted) -> BTreeMap<String, String> {
        let placed = |path: &str| path.replacen("src", self.source, 1);
        let mut files: BTreeMap<_, _> = program.files.iter().map(|(path, text)| (placed(path), text.clone())).collect();
        files.insert("Cargo.toml".to_owned(), self.manifest(&program.needs));
        let ignored = if self.engine == Engine::Terraform { TERRAFORM_IGNORED } else { "" };
        files.insert(".gitignore".to_owned(), format!("/target\n{ignored}"));
        files
    }

    /// The text of `Cargo.toml`.
    pub fn manifest(&self, needs: &Needs) -> String {
        let line = |name: &str, keys: &[(&str, &str)], features: Vec<&str>| {
            let mut table = InlineTable::from_iter(keys.iter().copied());
            table.extend((!features.is_empty()).then(|| ("features", Value::from_iter(features))));
            format!("{name} = {table}\n")
        };
        let runtime = render::runtime_package(self.engine);
        let keys = [("package", runtime.as_str()), ("path", &self.runtime)];
        let mut dependencies = line(self.engine.name(), &keys, needs.runtime_features.iter().copied().collect());
        for (name, folder) in &self.sdks {
            let Some(features) = needs.sdks.get(name) else { continue };
            let features = features.iter().filter(|_| self.has_features).map(String::as_str);
            dependencies += &line(name, &[("path", folder)], features.collect());
        }
        for (name, version) in &needs.crates {
            dependencies += &match *name {
                "serde" => line(name, &[("version", version)], vec!["derive"]),
                _ => format!("{name} = \"{version}\"\n"),
            };
        }
        let name = package_name(self.name, needs);
        let binary = match self.source {
            "src" => String::new(),
            folder => format!("[[bin]]\nname = \"{name}\"\npath = \"{folder}/main.rs\"\n\n"),
        };
        format!(
            r#"[package]
name = "{name}"
edition = "2024"
publish = false

{binary}[dependencies]
{dependencies}
# Debug information would double the time of a build.
[profile.dev]
debug = false
# The runtime does not change, and preparing to rebuild it in parts would take a quarter longer.
package.{runtime}.incremental = false

# Remove this table and the one above to join a workspace in a folder above.
[workspace]
exclude = ["{}"]
"#,
            self.generated
        )
    }
}

/// A name that Cargo accepts for a package with a binary, and that no dependency of a program has.
fn package_name(project: &str, needs: &Needs) -> String {
    let name = project.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let is_reserved = ["build", "deps", "examples", "incremental"].contains(&&*name)
        || ["cratewright", "pulumi", "terraform"].iter().any(|start| name.starts_with(start))
        || needs.crates.contains_key(&*name);
    if is_reserved || !name.starts_with(|c: char| c.is_ascii_alphabetic()) { format!("program-{name}") } else { name }
}

#[cfg(test)]
mod tests {
    #[test]
    fn project_names_become_package_names() {
        let cases = [("web", "web"), ("My.App_2", "my-app_2"), ("3tier", "program-3tier"), ("build", "program-build")];
        for (project, package) in cases {
            assert_eq!(super::package_name(project, &Default::default()), package);
        }
    }
}
