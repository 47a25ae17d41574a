//! The converted programs as the modules of one executable, so that their SDKs are compiled once.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use cratewright::Package;
use cratewright::generate::{Crate, Source};
use cratewright::usage::Usage;
use serde_json::Value;
use testkit::Workspace;

use super::Case;
use crate::sweep;

/// Builds the program of each case, and runs it in the case's `out`.
pub fn build_and_run(workspace: &Workspace, providers: &[Source<'_>], cases: &mut [Case]) -> Result<()> {
    write_package(workspace, providers, cases)?;
    let executable = loop {
        if let Some(executable) = build(workspace, cases)? {
            break executable;
        }
    };
    for (index, case) in cases.iter_mut().enumerate().filter(|(_, case)| case.failure.is_none()) {
        fs::create_dir(&case.out)?;
        let output = Command::new(&executable).arg(index.to_string()).current_dir(&case.out).output()?;
        if !output.status.success() {
            case.fail("run", testkit::printed(&output).trim());
        }
    }
    Ok(())
}

fn write_package(workspace: &Workspace, providers: &[Source<'_>], cases: &[Case]) -> Result<()> {
    // Modules of different folders have one name, so each binding's crate is numbered, and renamed where it is used.
    let (mut usage, mut bindings) = (Usage::default(), Vec::<(PathBuf, &Package, String)>::new());
    for (index, conversion) in cases.iter().enumerate().filter_map(|(index, it)| Some((index, it.conversion.as_ref()?)))
    {
        let mut program =
            format!("\n{}", conversion.program.files["src/main.rs"]).replacen("\nfn main", "\npub fn main", 1);
        usage.add_source(&index.to_string(), &program);
        for module in &conversion.modules {
            let folder = module.plugin.folder.clone().unwrap_or_default().canonicalize()?;
            let known = bindings.iter().position(|(other, package, _)| *other == folder && package.name == module.name);
            let number = known.unwrap_or(bindings.len());
            bindings.extend(known.is_none().then(|| (folder, module, format!("binding{number}"))));
            writeln!(program, "use binding{number} as {};", Source::from(module).crate_name().replace('-', "_"))?;
        }
        workspace.write(format!("converted/src/case{index}.rs"), &program);
    }
    let providers = providers.iter().map(|source| Source { used_by: Some(&usage), ..*source });
    let bindings = bindings.iter().map(|(_, module, name)| Source { crate_name: Some(name), ..Source::from(*module) });
    let generated = sweep::generate(workspace.dir().join("sdks"), providers.chain(bindings).map(Crate::new).collect())?;

    let mut manifest = format!(
        "[package]\nname = \"converted\"\nedition = \"2024\"\n\n[dependencies]\n\
         serde = {{ version = \"1\", features = [\"derive\"] }}\n\
         terraform = {{ package = \"cratewright-terraform\", path = {:?} }}\n",
        testkit::runtime().join("terraform")
    );
    generated.crates.iter().try_for_each(|it| writeln!(manifest, "{}", it.dependency_line("../sdks".as_ref())))?;
    workspace.write("converted/Cargo.toml", &manifest);
    Ok(())
}

/// The executable; or else `None`, after marking the cases that the compiler refuses or warns of.
fn build(workspace: &Workspace, cases: &mut [Case]) -> Result<Option<PathBuf>> {
    let (mut modules, mut arms) = (String::new(), String::new());
    for index in (0..cases.len()).filter(|index| cases[*index].failure.is_none()) {
        writeln!(modules, "mod case{index};")?;
        writeln!(arms, "        Some(\"{index}\") => case{index}::main(),")?;
    }
    let main = format!(
        "{modules}\nfn main() -> std::process::ExitCode {{\n    match std::env::args().nth(1).as_deref() {{\n{arms}        \
         _ => std::process::ExitCode::FAILURE,\n    }}\n}}\n"
    );
    workspace.write("converted/src/main.rs", &main);
    let output = workspace.cargo("build").args(["--package", "converted", "--message-format", "json"]).output()?;
    let (mut executable, mut refused, mut others) = (None, 0, String::new());
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let event: Value = serde_json::from_str(line)?;
        executable = event["executable"].as_str().map(PathBuf::from).or(executable);
        let message = &event["message"];
        let rendered = message["rendered"].as_str().unwrap_or_default();
        let number = rendered.split_once("/src/case").and_then(|(_, rest)| rest.split_once(".rs"));
        match number.and_then(|(number, _)| cases.get_mut(number.parse::<usize>().ok()?)) {
            Some(case) => {
                refused += 1;
                case.fail("compile", rendered.lines().take(12).collect::<Vec<_>>().join("\n"));
            }
            None => others += rendered,
        }
    }
    ensure!(executable.is_some() || refused > 0, "{others}{}", String::from_utf8_lossy(&output.stderr));
    Ok(executable)
}
