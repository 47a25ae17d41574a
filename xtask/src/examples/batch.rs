//! Many examples as the modules of one package, so that they cost one run of the compiler.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::Result;
use cratewright::internal::program::{Example, Needs};
use indexmap::IndexSet;
use testkit::Workspace;

use crate::process;

pub struct Batch<'a> {
    /// The folder of the SDK crates, below the workspace's.
    folder: &'a str,
    takes: Box<dyn Fn(&Example) -> bool + 'a>,
    programs: IndexSet<String>,
    needs: Needs,
}

impl<'a> Batch<'a> {
    pub fn new(folder: &'a str, takes: impl Fn(&Example) -> bool + 'a) -> Self {
        Self { folder, takes: Box::new(takes), programs: IndexSet::new(), needs: Needs::default() }
    }

    /// The example's number, if the batch takes it.
    pub fn add(&mut self, example: &Example) -> Option<usize> {
        (self.takes)(example).then(|| {
            self.needs.extend(&example.needs);
            self.programs.insert_full(example.code.clone()).0
        })
    }

    pub fn len(&self) -> usize {
        self.programs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    /// Writes a library that holds every example as it is. Gives the package's name.
    pub fn write(&self, workspace: &Workspace) -> Result<String> {
        let programs = self
            .programs
            .iter()
            .enumerate()
            .map(|(number, code)| (number, code.replacen("\nfn main()", "\npub fn main()", 1)));
        self.package(workspace, "compiled", "lib.rs", "", &programs.collect())
    }

    /// Has Clippy check a package of examples. Variables keep the names that the source gives them, `foo` among them.
    pub fn lint(workspace: &Workspace, package: &str) -> Result<()> {
        let lints = ["--no-deps", "--", "-Dwarnings", "-Aclippy::disallowed_names"];
        process::run(workspace.cargo("clippy").args(["--quiet", "--package", package]).args(lints))
    }

    /// Writes a program that runs the examples with these numbers under the mock engine. Gives the package's name.
    pub fn write_runner(&self, workspace: &Workspace, library: &str, numbers: &IndexSet<usize>) -> Result<String> {
        let mocked = |number: &usize| {
            let start = "fn main() -> std::process::ExitCode {\n    pulumi::run(";
            (
                *number,
                self.programs[*number].replacen(
                    start,
                    "pub fn main(mock: crate::Mock) -> crate::Outcome {\n    pulumi::mock::Mock::run(mock, ",
                    1,
                ),
            )
        };
        let mut root =
            include_str!("runner.rs.in").replace("SDK", library) + "\nconst PROGRAMS: &[(usize, Program)] = &[\n";
        numbers.iter().try_for_each(|number| writeln!(root, "    ({number}, example_{number}::main),"))?;
        self.package(workspace, "run", "main.rs", &(root + "];\n"), &numbers.iter().map(mocked).collect())
    }

    fn package(
        &self,
        workspace: &Workspace,
        role: &str,
        root: &str,
        code: &str,
        modules: &HashMap<usize, String>,
    ) -> Result<String> {
        let name = format!("{}-{role}", self.folder);
        let mut manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\n");
        for (krate, features) in &self.needs.sdks {
            writeln!(
                manifest,
                "{krate} = {{ path = \"../{}/{krate}\", features = {:?} }}",
                self.folder,
                Vec::from_iter(features)
            )?;
        }
        self.needs.crates.iter().try_for_each(|(krate, version)| writeln!(manifest, "{krate} = \"{version}\""))?;
        workspace.write(format!("{name}/Cargo.toml"), &manifest);
        let mut code = code.to_owned();
        for number in (0..self.programs.len()).filter(|number| modules.contains_key(number)) {
            workspace.write(format!("{name}/src/example_{number}.rs"), &modules[&number]);
            writeln!(code, "pub mod example_{number};")?;
        }
        workspace.write(format!("{name}/src/{root}"), &code);
        Ok(name)
    }
}
