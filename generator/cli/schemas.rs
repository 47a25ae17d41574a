//! The flags of every command that reads a schema.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::print;
use super::progress::during;
use crate::model::Package;
use crate::plan::Source;
use crate::{Result, read};

#[derive(clap::Args)]
pub struct SchemaFlags {
    /// Keeps only these items and the types that they reach, as in `compute.Network` or `storage.*`. Repeatable.
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Supplies a package that the schema or its examples refer to. Repeatable.
    #[arg(long, value_name = "SCHEMA")]
    with: Vec<PathBuf>,
}

impl SchemaFlags {
    /// Reads the command's own schemas and those of `--with`, side by side, and prints their warnings.
    pub fn read<const N: usize>(&self, own: [&Path; N]) -> Result<([Package; N], Vec<Package>)> {
        let paths: Vec<_> = own.into_iter().chain(self.with.iter().map(PathBuf::as_path)).collect();
        let read = |path: &&Path| during(format!("Reading {}", path.display()), || read::file(path));
        let schemas: Vec<_> = paths.par_iter().map(read).collect();
        let schemas = schemas.into_iter().collect::<Result<Vec<_>>>()?;
        print::warnings(schemas.iter().flat_map(|schema| &schema.warnings));
        let mut packages = schemas.into_iter().map(|schema| schema.package);
        Ok((own.map(|_| packages.next().expect("each path gave a package")), packages.collect()))
    }

    /// As much of `package` as `--only` keeps.
    pub fn source<'a>(&'a self, package: &'a Package) -> Source<'a> {
        Source { only: &self.only, ..package.into() }
    }
}
