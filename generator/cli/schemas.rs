//! The flags of every command that reads a schema.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::print;
use super::progress::during;
use crate::model::{Package, SchemaKind};
use crate::plan::Source;
use crate::read::{self, Context, Schema};
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct SchemaFlags {
    /// Keeps only these items and the types that they reach, as in `compute.Network` or `storage.*`. Repeatable.
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Supplies a package that the schema or its examples refer to, with its version if the file has none. Repeatable.
    #[arg(long, value_name = "SCHEMA[@VERSION]")]
    with: Vec<PathBuf>,
    /// Names the package of a module or of custom resource definitions. By default, the name of its folder or file.
    #[arg(long)]
    name: Option<String>,
    /// Takes a Terraform provider's descriptions and examples from the Markdown pages in this folder or repository.
    #[arg(long, value_name = "DIR")]
    pages: Option<PathBuf>,
}

impl SchemaFlags {
    /// Reads the command's own sources and those of `--with`, and prints their warnings.
    pub fn read<const N: usize>(&self, own: [&Path; N]) -> Result<([Package; N], Vec<Package>)> {
        self.read_as(own, None)
    }

    /// Like [`Self::read`], for sources that have this version.
    pub fn read_as<const N: usize>(
        &self,
        own: [&Path; N],
        version: Option<&semver::Version>,
    ) -> Result<([Package; N], Vec<Package>)> {
        let with = side_by_side(&self.with, supplied)?;
        // Two releases are one package, whatever their folders are called.
        let name = self.name.clone().or_else(|| own.last().map(|newest| read::name_of(newest)));
        let own = side_by_side(&own, |path| {
            let schema = read::any(path, Context { name: name.as_deref(), with: &with })?;
            if self.name.is_some() && schema.package.kind == SchemaKind::Provider {
                let message = "a provider's schema has a name of its own, so it takes no `--name`";
                return Err(Error::new(message).in_file(path.display()));
            }
            self.pages.iter().try_fold(schema.with_version(version.cloned()), |schema, dir| schema.with_pages(dir))
        })?;
        Ok((own.try_into().expect("each path gave a package"), with))
    }

    /// As much of `package` as `--only` keeps.
    pub fn source<'a>(&'a self, package: &'a Package) -> Source<'a> {
        Source { only: &self.only, ..package.into() }
    }
}

/// Splits `SCHEMA[@VERSION]`.
pub fn versioned(path: &Path) -> (&Path, Option<semver::Version>) {
    let parts = path.to_str().filter(|_| !path.exists()).and_then(|text| text.rsplit_once('@'));
    let parts = parts.and_then(|(path, version)| Some((Path::new(path), Some(read::version(version).ok()?))));
    parts.unwrap_or((path, None))
}

fn supplied(path: &Path) -> Result<Schema> {
    let (path, version) = versioned(path);
    Ok(read::any(path, Context::default())?.with_version(version))
}

fn side_by_side(
    paths: &[impl AsRef<Path> + Sync],
    read: impl Fn(&Path) -> Result<Schema> + Sync,
) -> Result<Vec<Package>> {
    let read = |path: &Path| during(format!("Reading {}", path.display()), || read(path));
    let schemas: Vec<_> = paths.par_iter().map(|path| read(path.as_ref())).collect();
    let schemas = schemas.into_iter().collect::<Result<Vec<_>>>()?;
    print::warnings(schemas.iter().flat_map(|schema| &schema.warnings));
    Ok(schemas.into_iter().map(|schema| schema.package).collect())
}
