//! Translating programs: YAML examples, and PCL.

mod diagnostics;
mod examples;
mod fuzz;
mod running;

use cratewright::Package;
use cratewright::convert::{self, Converted, Diagnostic, Source};
use cratewright::internal::plan::Plan;

fn harbour() -> Package {
    cratewright::read::file(&testkit::root().join("tests/program/harbour.yaml")).unwrap().package
}

fn source(text: &str) -> Result<Source, Vec<Diagnostic>> {
    Source::files(&[("main.pp".to_owned(), text.to_owned())].into())
}

fn project(source: &Source, strict: bool) -> Converted {
    let package = harbour();
    convert::project(source, &[&Plan::new(&package, &[]).unwrap()], strict)
}
