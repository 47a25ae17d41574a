//! Embeds the source of the runtime crates, so that an installed command can write them out.
//!
//! `cargo package` leaves nested packages out, so a packaged `cratewright` gets the same files through the symbolic
//! links in `generator/embed`. A checkout reads `runtime/` itself, because Windows may not have made those links.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for name in ["pulumi", "terraform"] {
        let checkout = root.join("runtime").join(name);
        let list = if checkout.is_dir() {
            file_list(&checkout, "Cargo.toml")?
        } else {
            file_list(&root.join("generator/embed").join(name), "manifest.toml")?
        };
        fs::write(out.join(format!("{name}_runtime.rs")), list)?;
    }
    Ok(())
}

/// A Rust expression that lists the crate's files as `(path, text)`, the manifest first.
fn file_list(dir: &Path, manifest: &str) -> Result<String, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={}", dir.join("src").display());
    let mut list = format!("&[(\"Cargo.toml\", include_str!({:?})),", dir.join(manifest));
    for entry in walkdir::WalkDir::new(dir.join("src")).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(dir)?.to_string_lossy().replace('\\', "/");
            write!(list, "({name:?}, include_str!({:?})),", entry.path())?;
        }
    }
    Ok(list + "]")
}
