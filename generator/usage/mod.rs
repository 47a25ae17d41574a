//! What a user's Rust source names. It decides what `generate --used-by` keeps, and which changes `diff --used-by` puts
//! down to a program.

mod paths;
mod resolve;
pub(crate) mod tokens;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{self, Path, PathBuf};

use proc_macro2::Delimiter;
use serde::Serialize;
use toml_edit::{DocumentMut, TableLike};

use self::paths::Written;
use self::tokens::{Token, Tokens};
use crate::{Error, Result, read};

/// A place in a user's source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Location {
    /// The file's path, from the current folder.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// Where in the file the name is: the last segment of a path, or the whole literal of a property path.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// The path below the old crate that is used there, if any is.
    #[serde(skip)]
    pub path: String,
    /// How the place was found.
    #[serde(skip)]
    pub origin: Origin,
}

/// How a place was found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    /// The compiler named it.
    Compiler,
    /// The compiler named it, in the definition of a macro.
    Macro,
    /// It is a property path in a resource's options.
    OptionPath,
    /// It has the right name, and nothing more is known.
    #[default]
    Scanner,
}

impl Ord for Location {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (&self.file, self.line, self.column, &self.path).cmp(&(&other.file, other.line, other.column, &other.path))
    }
}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// How an identifier is used, as far as its neighbours tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// `.name(argument)`
    Setting,
    /// `.name()` or `.name`
    Reading,
    /// Anything else: a path, a pattern, an argument of a macro.
    Unknown,
}

/// The identifiers and paths in some Rust source, and what its Cargo manifests say.
#[derive(Debug, Default)]
pub struct Usage {
    identifiers: HashMap<String, Vec<(Location, Style)>>,
    /// The name of each file, and the paths that it writes.
    files: Vec<(String, Vec<Written>)>,
    /// The names of the modules that the source declares.
    modules: HashSet<String>,
    /// The name and text of each `Cargo.toml`.
    manifests: Vec<(String, String)>,
    /// Each name under which a manifest takes a package that is called something else, and that package.
    renames: BTreeSet<(String, String)>,
    is_forgiving: bool,
    /// Has been fed the text of each Rust file.
    hasher: DefaultHasher,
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
                    let text = read::text(&path)?;
                    usage.add_renames(&text);
                    usage.manifests.push((name, text));
                }
            }
            // The folder may be a package's `src`, and the package may take its dependencies from a workspace.
            let absolute = path::absolute(dir).map_err(|cause| Error::io("locate it", dir, cause))?;
            let above = absolute.ancestors().skip(1).filter_map(|folder| read::text(&folder.join("Cargo.toml")).ok());
            above.for_each(|text| usage.add_renames(&text));
            // A mistyped folder would otherwise empty a crate, or let every change pass `--deny`.
            if !found {
                return Err(Error::new("there is no Rust source here").in_file(dir.display()));
            }
        }
        Ok(usage)
    }

    /// Makes a path that the schema lacks a warning, and no error. An upgrade has to go through when it removes an item
    /// that the source still names.
    #[must_use]
    pub fn forgiving(self) -> Self {
        Self { is_forgiving: true, ..self }
    }

    /// A number that changes when the source does, so that a caller can skip generating again.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = self.hasher.clone();
        self.renames.hash(&mut hasher);
        hasher.finish()
    }

    /// Adds the text of one file, which need not compile. `file` names it in messages.
    pub fn add_source(&mut self, file: &str, text: &str) {
        text.hash(&mut self.hasher);
        let tokens = Tokens::of_source(text);
        for (index, (token, line)) in tokens.all.iter().enumerate() {
            let Token::Word(name) = token else { continue };
            let mentions = self.identifiers.entry(name.clone()).or_default();
            mentions
                .push((Location { file: file.to_owned(), line: *line, ..Location::default() }, style(&tokens, index)));
            if tokens.before(index, 1).is_some_and(|token| token.is_word("mod")) {
                self.modules.insert(name.clone());
            }
        }
        let mut written = paths::read(&tokens);
        written.extend(paths::read(&Tokens::guess(&tokens.docs)));
        self.files.push((file.to_owned(), written));
    }

    /// Notes each `NAME = { package = ".." }` of a manifest, in whichever table of dependencies.
    fn add_renames(&mut self, manifest: &str) {
        let Ok(document) = manifest.parse::<DocumentMut>() else { return };
        let mut tables: Vec<&dyn TableLike> = vec![document.as_table()];
        while let Some(table) = tables.pop() {
            for (name, inner) in table.iter().filter_map(|(name, item)| Some((name, item.as_table_like()?))) {
                let package = inner.get("package").and_then(|package| package.as_str());
                self.renames.extend(package.map(|package| (name.replace('-', "_"), package.to_owned())));
                tables.push(inner);
            }
        }
    }

    /// The Rust files that were read.
    pub fn rust_files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(file, _)| Path::new(file))
    }

    /// Every path, with its file.
    fn paths(&self) -> impl Iterator<Item = (&str, &Written)> {
        self.files.iter().flat_map(|(file, paths)| paths.iter().map(move |path| (file.as_str(), path)))
    }

    /// Where `name` is used in a way that may be `style`.
    pub(crate) fn mentions(&self, name: &str, style: Style) -> impl Iterator<Item = &Location> + use<'_> {
        let mentions = self.identifiers.get(name.trim_start_matches("r#")).into_iter().flatten();
        mentions.filter(move |(_, seen)| *seen == style || [*seen, style].contains(&Style::Unknown)).map(|(at, _)| at)
    }

    pub(crate) fn lines_naming(&self, name: &str) -> Vec<Location> {
        self.mentions(name, Style::Unknown).cloned().collect()
    }

    /// Where a manifest names the feature; `None` if no manifest was seen, so that any feature may be in use.
    pub(crate) fn feature(&self, feature: &str) -> Option<Vec<Location>> {
        let names = |line: &str| line.split(['"', '\'', '/']).any(|word| word == feature);
        let lines = self.manifests.iter().flat_map(|(file, text)| {
            let named = text.lines().enumerate().filter(|(_, line)| names(line));
            named.map(|(index, _)| Location { file: file.clone(), line: index + 1, ..Location::default() })
        });
        (!self.manifests.is_empty()).then(|| lines.collect())
    }
}

fn style(tokens: &Tokens, index: usize) -> Style {
    let is_dot = |distance| tokens.before(index, distance) == Some(&Token::Punct('.'));
    if tokens.are_guessed || !is_dot(1) || is_dot(2) {
        return Style::Unknown;
    }
    match (tokens.at(index + 1), tokens.at(index + 2)) {
        (Some(Token::Open(Delimiter::Parenthesis)), inside) if inside != Some(&Token::Close) => Style::Setting,
        // A macro may supply the arguments, and `::<T>` may stand before them.
        (Some(Token::Punct('$' | ':' | '#') | Token::Separator), _) => Style::Unknown,
        _ => Style::Reading,
    }
}

/// Hidden folders, Cargo's output, and what we wrote ourselves, which mentions every name there is.
fn is_someone_elses(path: &Path) -> bool {
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    hidden || path.join("CACHEDIR.TAG").exists() || crate::write::is_generated(path)
}
