//! From a plan to the text of a crate's files.
//!
//! Schema text never becomes code: it enters through [`syntax::literal`] or as a doc comment, and in no other way.

mod docs;
mod file;
pub(crate) mod layout;
mod lines;
mod manifest;
mod module;
mod pulumi;
mod runtime;
mod structs;
mod syntax;
mod terraform;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use self::manifest::{CrateOptions, Location};
pub use self::runtime::{runtime_files, runtime_package, runtime_version};
pub(crate) use self::syntax::literal;
use crate::docs::Examples;
use crate::plan::Plan;
use crate::write::Files;

/// Keeps `cargo fmt` from touching generated code.
const RUSTFMT: &str = "disable_all_formatting = true\n";

/// Every file of the crate, by its path within the crate's folder.
pub fn crate_files(plan: &Plan<'_>, examples: &Examples<'_>, options: &CrateOptions) -> Files {
    let docs = docs::Docs::new(plan, examples);
    let layout = layout::Layout::new(plan);
    let units: Vec<_> = layout.units().collect();
    let sources: BTreeMap<_, _> =
        units.par_iter().map(|unit| (unit.path.clone(), file::render(plan, &docs, &layout.twins, unit))).collect();
    let mut files = Files::default();
    files.extend(sources);
    files.extend(module::render(plan, &docs, &layout, options));
    files.extend([
        ("README.md".to_owned(), docs.readme()),
        ("Cargo.toml".to_owned(), manifest::render(plan, &examples.needs(), options)),
        ("rustfmt.toml".to_owned(), RUSTFMT.to_owned()),
    ]);
    files
}

/// Appends a template's text.
fn append(text: &mut String, template: &impl askama::Template) {
    template.render_into(text).expect("our templates only format what cannot fail");
}

/// A template's text.
pub(crate) fn rendered(template: &impl askama::Template) -> String {
    let mut text = String::new();
    append(&mut text, template);
    text
}

/// The text of a template that marks where its lines may break.
pub(crate) fn fitted(template: &impl askama::Template) -> String {
    let mut text = String::new();
    lines::fit(&rendered(template), &mut text);
    text
}
