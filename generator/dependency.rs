//! How a program starts to depend on a generated crate: what `add`, `generate` and `pulumi package add` tell the user.

use crate::plan::{Source, names};
use crate::{Error, Package, Result};

/// So few features are listed by name.
const FEW: usize = 3;

/// A crate with no more modules than this compiles whole in about the time of one large module.
const SMALL: usize = 16;

/// The features that a program starts with, out of those that gate a module of the crate.
///
/// All are on, so that any program compiles, unless the crate is large and the user has not said which part they want
/// (`is_selection`). Compiling all of a cloud's modules takes minutes, so then none is on, and [`advice`] says what to do.
pub fn features<'a>(gating: &[&'a str], is_selection: bool) -> Vec<&'a str> {
    match gating.len() {
        0..=FEW => gating.to_vec(),
        count if is_selection || count <= SMALL => vec!["full"],
        _ => Vec::new(),
    }
}

/// What to tell a user for whom [`features`] turned nothing on. `None` if every module is there already.
pub fn advice(gating: &[&str], is_selection: bool) -> Option<String> {
    (!gating.is_empty() && features(gating, is_selection).is_empty()).then(|| {
        format!(
            "Each of its {} modules is a Cargo feature. Add those that you use to `features`: the crate's README.md \
             lists them, and the compiler names one that is missing.",
            gating.len()
        )
    })
}

/// `pulumi-NAMESPACE-NAME`: the name that tells a package's crate from that of a namesake in another namespace.
pub fn namespaced_name(package: &Package) -> String {
    let namespace = package.namespace().to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    Source::from(package).crate_name().replacen('-', &format!("-{namespace}-"), 1)
}

/// Checks that a program can depend on a crate of that name, and name it in a path.
pub(crate) fn check_name(name: &str) -> Result<()> {
    const TAKEN: [&str; 9] = [
        "alloc",
        "core",
        "proc_macro",
        "std",
        "test",
        "pulumi",
        "terraform",
        "cratewright_pulumi",
        "cratewright_terraform",
    ];
    let library = name.replace('-', "_");
    let is_spelled_well = library.starts_with(|c: char| c.is_ascii_alphabetic())
        && library.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let reason = if !is_spelled_well {
        "that begins with a letter, and has only letters, digits, `-` and `_`"
    } else if names::ident(&library, &[]) != library {
        "it is a keyword of Rust"
    } else if TAKEN.contains(&library.to_lowercase().as_str()) {
        "a library that programs use is called so"
    } else {
        return Ok(());
    };
    Err(Error::new(format!("{name:?} cannot be the name of a crate: {reason}")))
}
