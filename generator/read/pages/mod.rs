//! The Markdown pages of a Terraform provider, merged into its package.

use super::Texts;
use crate::model::Package;
use crate::{Error, Result};

/// Whether the file at `path`, below the provider's docs folder, is a page that [`merge`] reads.
pub fn is_page(path: &str) -> bool {
    path.ends_with(".md") || path.ends_with(".markdown")
}

/// Adds what the pages say to the package's descriptions. Gives a warning for each damaged place.
pub fn merge(_package: &mut Package, pages: &Texts) -> Result<Vec<Error>> {
    Err(Error::new("pages are not read yet").in_file(&pages.origin))
}
