//! Finds where a user's Rust source mentions each identifier. It reads tokens, so it sees into macro calls and needs
//! no program that compiles.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::diff::Location;
use crate::docs::bare;
use crate::{Error, Result, read};

/// How an identifier is used, as far as its neighbours tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// `.name(argument)`
    Setting,
    /// `.name()` or `.name`
    Reading,
    /// Anything else: a path, a pattern, an argument of a macro.
    Unknown,
}

/// The identifiers in some Rust source, and the features that its Cargo manifests name.
#[derive(Debug, Default)]
pub struct Usage {
    identifiers: HashMap<String, Vec<(Location, Style)>>,
    /// The name and text of each `Cargo.toml`.
    manifests: Vec<(String, String)>,
}

impl Usage {
    /// Reads the `.rs` files in these folders, leaving out build output and generated crates.
    pub fn scan(dirs: &[PathBuf]) -> Result<Self> {
        let mut usage = Self::default();
        for dir in dirs {
            let mut found = false;
            let entries = walkdir::WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter();
            for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_someone_elses(entry.path())) {
                let path = match entry {
                    Ok(entry) if entry.file_type().is_dir() => continue,
                    Ok(entry) => entry.into_path(),
                    // A link that leads nowhere, or back up the tree, hides no source.
                    Err(cause) if cause.depth() > 0 && cause.path().is_some_and(Path::is_symlink) => continue,
                    Err(cause) => return Err(Error::new(format!("cannot read the source: {cause}"))),
                };
                let name = path.strip_prefix(".").unwrap_or(&path).display().to_string();
                if path.extension().is_some_and(|extension| extension == "rs") {
                    usage.add_source(&name, &read::text(&path)?);
                    found = true;
                } else if path.ends_with("Cargo.toml") {
                    usage.manifests.push((name, read::text(&path)?));
                }
            }
            // A mistyped folder would otherwise let every change pass `--deny`.
            if !found {
                return Err(
                    Error::new("there is no Rust source here to hold the changes against").in_file(dir.display())
                );
            }
        }
        Ok(usage)
    }

    pub fn add_source(&mut self, file: &str, text: &str) {
        match text.parse() {
            Ok(tokens) => self.add_tokens(file, tokens),
            // Half-written source still counts, word by word.
            Err(_) => {
                for (index, line) in text.lines().enumerate() {
                    for word in line.split(|c: char| !c.is_alphanumeric() && c != '_') {
                        self.add(word, file, index + 1, Style::Unknown);
                    }
                }
            }
        }
    }

    fn add_tokens(&mut self, file: &str, tokens: TokenStream) {
        let mut pending = vec![tokens];
        while let Some(tokens) = pending.pop() {
            let tokens: Vec<_> = tokens.into_iter().collect();
            for (index, token) in tokens.iter().enumerate() {
                match token {
                    TokenTree::Group(group) => pending.push(group.stream()),
                    TokenTree::Ident(name) => {
                        self.add(&name.to_string(), file, name.span().start().line, style(&tokens, index));
                    }
                    _ => {}
                }
            }
        }
    }

    fn add(&mut self, name: &str, file: &str, line: usize, style: Style) {
        let mentions = self.identifiers.entry(bare(name).to_owned()).or_default();
        mentions.push((Location { file: file.to_owned(), line }, style));
    }

    /// Where `name` is used in a way that may be `style`.
    pub(super) fn mentions(&self, name: &str, style: Style) -> impl Iterator<Item = &Location> + use<'_> {
        let mentions = self.identifiers.get(bare(name)).into_iter().flatten();
        mentions.filter(move |(_, seen)| *seen == style || [*seen, style].contains(&Style::Unknown)).map(|(at, _)| at)
    }

    pub(in crate::diff) fn lines_naming(&self, name: &str) -> Vec<Location> {
        self.mentions(name, Style::Unknown).cloned().collect()
    }

    /// Where a manifest names the feature; `None` if no manifest was seen, so that any feature may be in use.
    pub(super) fn feature(&self, feature: &str) -> Option<Vec<Location>> {
        let names = |line: &str| line.split(['"', '\'', '/']).any(|word| word == feature);
        let lines = self.manifests.iter().flat_map(|(file, text)| {
            let named = text.lines().enumerate().filter(|(_, line)| names(line));
            named.map(|(index, _)| Location { file: file.clone(), line: index + 1 })
        });
        (!self.manifests.is_empty()).then(|| lines.collect())
    }
}

fn style(tokens: &[TokenTree], index: usize) -> Style {
    let is_dot =
        |back| matches!(index.checked_sub(back).map(|at| &tokens[at]), Some(TokenTree::Punct(p)) if p.as_char() == '.');
    if !is_dot(1) || is_dot(2) {
        return Style::Unknown;
    }
    match tokens.get(index + 1) {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis && !group.stream().is_empty() => {
            Style::Setting
        }
        // A macro may supply the arguments, and `::<T>` may stand before them.
        Some(TokenTree::Punct(next)) if "$:#".contains(next.as_char()) => Style::Unknown,
        _ => Style::Reading,
    }
}

/// Hidden folders, Cargo's output, and what we wrote ourselves, which mentions every name there is.
fn is_someone_elses(path: &Path) -> bool {
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    hidden || path.join("CACHEDIR.TAG").exists() || crate::write::is_generated(path)
}
