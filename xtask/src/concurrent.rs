//! `cargo xtask concurrent`: rounds of `pulumi up` in two projects at once, in the layouts where Cargo mixes them up.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::SystemTime;

use anyhow::Result;
use testkit::{Sandbox, write_all};

use crate::{process, tools};

const PROJECTS: [&str; 2] = ["a", "b"];

/// Registers one component that is named after the code that runs, so that another project's code would delete it.
const MAIN: &str = r#"fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        std::fs::write("ran", NAMES.join(" "))?;
        ctx.component("test:index:Marker", &NAMES.join("-"), pulumi::ResourceOptions::new(), |_| Ok(()))
    })
}
"#;

#[derive(clap::Args)]
pub struct Concurrent {
    /// The number of rounds in each layout.
    #[arg(long, default_value_t = 200)]
    rounds: usize,
    /// The layouts to try.
    #[arg(default_values = ["one-workspace", "namesakes"])]
    layouts: Vec<Layout>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Layout {
    /// Two members of one workspace, each with `src/bin/deploy.rs`.
    OneWorkspace,
    /// Two workspaces with the same packages, as two worktrees have, and one target folder.
    Namesakes,
}

impl Concurrent {
    pub fn run(&self) -> Result<ExitCode> {
        let tools = tools::find()?;
        process::fetch_crates()?;
        let (host, target) = (process::build_host()?, process::target_dir()?);
        let mut all_right = true;
        for &layout in &self.layouts {
            let sandbox = tools.sandbox(&target.join(format!("concurrent/{layout:?}"))).with_path(&host);
            let wrong = self.count_wrong_runs(layout, &sandbox, &target.join("programs"))?;
            println!(
                "{layout:?}: {wrong} of {} runs went wrong, in {} rounds",
                self.rounds * PROJECTS.len(),
                self.rounds
            );
            all_right &= wrong == 0;
        }
        Ok(if all_right { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn count_wrong_runs(&self, layout: Layout, sandbox: &Sandbox, target: &Path) -> Result<usize> {
        let work = sandbox.work();
        let command = |name: &str, line: &str| -> Command {
            let mut words = line.split(' ');
            let mut command = sandbox.command(words.next().unwrap_or_default());
            command.args(words).current_dir(work.join(name)).env("CARGO_TARGET_DIR", target);
            command.stdout(Stdio::piped()).stderr(Stdio::piped());
            command
        };
        PROJECTS.iter().for_each(|name| write_project(layout, &work, name));
        for name in PROJECTS {
            testkit::succeed(&mut command(name, "pulumi install"));
            testkit::succeed(&mut command(name, "pulumi stack init dev"));
        }
        let mut wrong = 0;
        for round in 0..self.rounds {
            // A plain build runs beside the updates. Now and then its project's files are new, so that it compiles.
            let other = PROJECTS[round % PROJECTS.len()];
            if round % 5 == 1 {
                for file in ["src/lib.rs", "sdks/sdk/src/lib.rs"] {
                    File::options().write(true).open(work.join(other).join(file))?.set_modified(SystemTime::now())?;
                }
            }
            let build = command(other, "cargo build").spawn()?;
            let updates =
                PROJECTS.map(|name| command(name, "pulumi up --yes --skip-preview --non-interactive").spawn());
            for (name, update) in PROJECTS.into_iter().zip(updates) {
                let (output, record) = (update?.wait_with_output()?, work.join(name).join("ran"));
                let ran = fs::read_to_string(&record).unwrap_or_default();
                if !output.status.success() || ran != [name; 2].join(" ") {
                    println!("round {round}: `{name}` ran the code of {ran:?}\n{}", testkit::printed(&output));
                    wrong += 1;
                }
                fs::write(record, "")?;
            }
            build.wait_with_output()?;
        }
        Ok(wrong)
    }
}

/// Writes a project whose code says `name` twice: in the program's own package, and in an SDK.
fn write_project(layout: Layout, work: &Path, name: &str) {
    let workspace = "[profile.dev]\ndebug = false\n[workspace]\nresolver = '3'\n";
    let (package, sdk, rest) = match layout {
        Layout::OneWorkspace => {
            write_all(work, &[("Cargo.toml", &format!("{workspace}members = {PROJECTS:?}\n"))]);
            (name, format!("sdk-{name}"), String::new())
        }
        Layout::Namesakes => ("infra", "sdk".to_owned(), format!("{workspace}exclude = ['sdks']\n")),
    };
    // `pulumi install` writes it. It is outside every workspace, so all have one build of it.
    let runtime = work.with_file_name("sdks/cratewright-pulumi");
    let manifest = format!(
        "[package]\nname = '{package}'\nedition = '2024'\n[dependencies]\n\
         pulumi = {{ package = 'cratewright-pulumi', path = {runtime:?} }}\n\
         sdk = {{ package = '{sdk}', path = 'sdks/sdk' }}\n{rest}"
    );
    let library = format!("pub const NAME: &str = {name:?};\n");
    write_all(
        &work.join(name),
        &[
            ("Pulumi.yaml", &format!("name: {name}\nruntime: rust\n")),
            ("Cargo.toml", &manifest),
            ("src/lib.rs", &library),
            ("src/bin/deploy.rs", &format!("const NAMES: [&str; 2] = [{package}::NAME, sdk::NAME];\n{MAIN}")),
            ("sdks/sdk/Cargo.toml", &format!("[package]\nname = '{sdk}'\nedition = '2024'\n")),
            ("sdks/sdk/src/lib.rs", &library),
        ],
    );
}
