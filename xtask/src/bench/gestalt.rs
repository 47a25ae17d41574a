//! The published pulumi_gestalt, set up as its documentation describes.

use std::path::PathBuf;

use anyhow::Result;
use testkit::write_all;

use crate::schemas;
use crate::tools::scratch;

pub const NAME: &str = "pulumi_gestalt 0.0.12";

const WORKSPACE: &str = "[workspace]\nmembers = [\"gcp\", \"generator\", \"program\"]\nresolver = \"3\"\n";

const LIBRARY: &str = r#"[package]
name = "gcp"
edition = "2024"

[dependencies]
bon = "3"
pulumi_gestalt_rust = "=0.0.12"

[build-dependencies]
pulumi_gestalt_build = "=0.0.12"
"#;

const BUILD_SCRIPT: &str = r#"fn main() {
    pulumi_gestalt_build::generate_from_schema_with_filter("../gcp.json".as_ref(), &["compute"]).unwrap();
}
"#;

const GENERATOR: &str = r#"[package]
name = "generator"
edition = "2024"

[dependencies]
pulumi_gestalt_build = "=0.0.12"
"#;

const GENERATOR_MAIN: &str = r#"fn main() {
    pulumi_gestalt_build::generate_from_schema("gcp.json".as_ref()).unwrap();
}
"#;

const PROGRAM: &str = r#"[package]
name = "program"
edition = "2024"

[dependencies]
gcp = { path = "../gcp" }
pulumi_gestalt_rust = "=0.0.12"
"#;

/// A workspace with `compute` as a library crate (`gcp`), a `program` on it, and a `generator` of the whole provider.
pub fn workspace() -> Result<PathBuf> {
    let dir = scratch("gestalt")?;
    let schema = cratewright::read::text(&schemas::release("gcp/gcp-7.21.0"))?;
    write_all(
        &dir,
        &[
            ("Cargo.toml", WORKSPACE),
            ("gcp.json", &schema),
            ("gcp/Cargo.toml", LIBRARY),
            ("gcp/build.rs", BUILD_SCRIPT),
            ("gcp/src/lib.rs", "pulumi_gestalt_rust::include_provider!(\"gcp\");\n"),
            ("generator/Cargo.toml", GENERATOR),
            ("generator/src/main.rs", GENERATOR_MAIN),
            ("program/Cargo.toml", PROGRAM),
            ("program/src/main.rs", include_str!("programs/gestalt.rs.txt")),
        ],
    );
    Ok(dir)
}
