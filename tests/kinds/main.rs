//! Terraform modules and Kubernetes custom resources, through every command that takes a schema.
//!
//! `site` is an invented module and `orchard` a set of invented definitions. `programs` holds what is compiled against
//! their crates.

mod commands;
mod corpus;
mod crds;
mod modules;

// Naming these here lets `cargo fmt` find them.
#[cfg(any())]
mod programs {
    mod orchard;
    mod site;
}

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cratewright::internal::model::Property;
use cratewright::{Package, read};
use testkit::{Workspace, succeed};

fn input(name: &str) -> PathBuf {
    testkit::root().join("tests/kinds").join(name)
}

/// An empty folder for the calling test.
fn scratch(name: &str) -> PathBuf {
    let test = std::thread::current().name().unwrap().replace("::", "-");
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kinds").join(test).join(name);
    let _ = fs::remove_dir_all(&dir);
    fs::create_dir_all(&dir).unwrap();
    dir
}

/// A copy of `site` or `orchard` in which each text is replaced once.
fn edited(name: &str, edits: &[(&str, &str)]) -> PathBuf {
    let mut files: Vec<_> =
        testkit::tree(&input(name)).into_iter().map(|(path, text)| (path, String::from_utf8(text).unwrap())).collect();
    for (old, new) in edits {
        let (_, text) = files.iter_mut().find(|(_, text)| text.contains(old)).expect(old);
        *text = text.replacen(old, new, 1);
    }
    let dir = scratch(name);
    files.iter().for_each(|(path, text)| testkit::write(&dir.join(path), text));
    dir
}

fn try_read(path: &Path) -> cratewright::Result<Package> {
    let with = [read::file(&input("kubernetes.yaml")).unwrap().package];
    read::any(path, read::Context { name: Some("named"), with: &with }).map(|schema| schema.package)
}

/// Why a folder with this one file cannot be read, without the folder's path.
fn refusal(file: &str, text: &str) -> String {
    let dir = scratch("refused");
    testkit::write(&dir.join(file), text);
    try_read(&dir).unwrap_err().to_string().replace(&format!("{}/", dir.display()), "")
}

#[track_caller]
fn property<'p>(properties: &'p [Property], name: &str) -> &'p Property {
    properties.iter().find(|property| property.name == name).expect(name)
}

/// A subcommand on these sources, with the Kubernetes package at hand.
fn cratewright(subcommand: &str, sources: &[&Path]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cratewright"));
    command.arg(subcommand).args(sources).arg("--with").arg(input("kubernetes.yaml"));
    command
}

/// `generate` into the workspace's folder `sdks`.
fn generate(workspace: &Workspace, source: &Path) -> Command {
    let mut command = cratewright("generate", &[source]);
    command.arg("--out").arg(workspace.dir().join("sdks")).arg("--runtime").arg(testkit::runtime());
    command
}

/// Builds and tests a package whose program is `programs/NAME.rs`. The Rust blocks of `page` are its other binaries.
fn build(workspace: &Workspace, name: &str, sdks: &[&str], page: &str) {
    workspace.package(name, sdks);
    workspace.write(format!("{name}/src/main.rs"), &fs::read_to_string(input(&format!("programs/{name}.rs"))).unwrap());
    for (index, code) in testkit::manual::snippets(page, "rust").iter().enumerate() {
        workspace.write(format!("{name}/src/bin/{name}-manual-{index}.rs"), code);
    }
    succeed(workspace.cargo("build").args(["--package", name]));
    let printed = succeed(workspace.cargo("test").args(["--package", name, "--bin", name]));
    assert!(!printed.contains("running 0 tests"), "{printed}");
}

fn binary(name: &str) -> PathBuf {
    Workspace::target_dir().join("debug").join(name)
}

/// What the compiler says of a program that must not compile.
fn errors(workspace: &Workspace, sdks: &[&str], main: &str) -> String {
    workspace.package("wrong", sdks);
    workspace.write("wrong/src/main.rs", main);
    testkit::fail(workspace.cargo("build").args(["--package", "wrong"]))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(words.contains(part), "{part:?} is not in:\n{text}");
    }
}
