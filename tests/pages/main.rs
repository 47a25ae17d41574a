//! A provider's pages, merged into its crate. The provider and its pages are invented.

mod attribution;
mod damage;
mod examples;
mod merging;

use std::path::PathBuf;

use cratewright::generate::{Crate, Job};
use cratewright::internal::model::{Property, Shape};
use cratewright::read::{self, Schema, Texts};
use cratewright::write::Files;
use cratewright::{Error, Package};

fn fixture(name: &str) -> PathBuf {
    testkit::root().join("tests/pages").join(name)
}

fn bare() -> Schema {
    read::file(&fixture("pots.json")).unwrap().with_version(Some(read::version("1.2.0").unwrap()))
}

fn pots() -> Package {
    let schema = bare().with_pages(&fixture("docs")).unwrap();
    assert_eq!(schema.warnings, []);
    schema.package
}

fn merge(package: &mut Package, path: &str, text: &str) -> Result<Vec<Error>, Error> {
    read::pages::merge(package, &Texts { origin: "docs".into(), files: [(path.into(), text.into())].into() })
}

fn render(package: &Package) -> Files {
    Job::new("sdks", vec![Crate::new(package)]).render().unwrap().folders.remove("terraform-pots").unwrap()
}

/// The description of each property, by its path from its item's token on.
fn descriptions(package: &Package) -> std::collections::BTreeMap<String, &str> {
    let own = package.resources.iter().flat_map(|(token, item)| [(token, &item.inputs), (token, &item.outputs)]);
    let parameters = package.functions.iter().map(|(token, function)| (token, &function.inputs));
    let nested = package.types.iter().filter_map(|(token, ty)| match &ty.shape {
        Shape::Object(members) => Some((token, members)),
        Shape::Enum(_) => None,
    });
    let lists: Vec<(_, &Vec<Property>)> = own.chain(parameters).chain(nested).collect();
    let all = lists.into_iter().flat_map(|(token, list)| list.iter().map(move |property| (token, property)));
    all.map(|(token, property)| (format!("{token}.{}", property.name), property.docs.description.as_str())).collect()
}

/// The lines of a crate's source that are not docs.
fn code(files: &Files) -> Vec<&str> {
    let sources = files.iter().filter(|(path, _)| path.ends_with(".rs")).flat_map(|(_, text)| text.lines());
    sources.filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[track_caller]
fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected}\nis not in:\n{text}");
}
