//! The copy of a runtime crate that generated crates share, from the source that the build script embedded.

use toml_edit::{DocumentMut, Item, value};

use crate::model::Engine;
use crate::write::Files;

/// Each file's path and text, the manifest first.
fn sources(engine: Engine) -> &'static [(&'static str, &'static str)] {
    match engine {
        Engine::Pulumi => include!(concat!(env!("OUT_DIR"), "/pulumi_runtime.rs")),
        Engine::Terraform => include!(concat!(env!("OUT_DIR"), "/terraform_runtime.rs")),
    }
}

fn manifest(engine: Engine) -> DocumentMut {
    sources(engine)[0].1.parse().expect("the runtime's manifest is valid")
}

/// The runtime's package name, which is also the name of its copy's folder.
pub fn runtime_package(engine: Engine) -> String {
    format!("cratewright-{}", engine.name())
}

/// The version of the runtime that generated code is written for.
pub fn runtime_version(engine: Engine) -> String {
    manifest(engine)["package"]["version"].as_str().expect("the runtime has a version").to_owned()
}

/// The runtime as a library alone: its tests stay behind.
pub fn runtime_files(engine: Engine) -> Files {
    let mut manifest = manifest(engine);
    for section in ["dev-dependencies", "test", "bench", "example"] {
        manifest.remove(section);
    }
    manifest["lib"]["test"] = value(false);
    manifest["lib"]["doctest"] = value(false);
    if let Item::Table(package) = &mut manifest["package"] {
        package.decor_mut().set_prefix("\n");
    }
    let mut files = Files::default();
    files.extend(sources(engine)[1..].iter().map(|(path, text)| ((*path).to_owned(), (*text).to_owned())));
    files.extend([
        ("Cargo.toml".to_owned(), manifest.to_string()),
        ("rustfmt.toml".to_owned(), super::RUSTFMT.to_owned()),
    ]);
    files
}
