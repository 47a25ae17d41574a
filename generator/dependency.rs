//! How a program starts to depend on a generated crate: what `add`, `generate` and `pulumi package add` tell the user.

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
