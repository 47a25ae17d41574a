//! Translating programs: YAML examples, PCL, and Terraform configurations.

mod diagnostics;
mod examples;
mod fuzz;
mod running;
mod terraform;

use cratewright::Package;
use cratewright::convert::{self, Converted, Crates, Diagnostic, SourceFiles};

fn harbour() -> Package {
    cratewright::read::file(&testkit::root().join("tests/program/harbour.yaml")).unwrap().package
}

fn source(text: &str) -> Result<SourceFiles, Vec<Diagnostic>> {
    SourceFiles::files(&[("main.pp".to_owned(), text.to_owned())].into())
}

fn project(source: &SourceFiles, strict: bool) -> Converted {
    let package = harbour();
    convert::project(source, &Crates::new(&[(&package).into()], &[]).unwrap(), strict)
}
