//! What a user's Rust source names. It decides what `generate --used-by` keeps, and which changes `diff --used-by` puts
//! down to a program.

mod paths;
mod resolve;
mod spot;
pub(crate) mod tokens;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{self, Path, PathBuf};

use proc_macro2::Delimiter;
use serde::Serialize;
use toml_edit::{DocumentMut, TableLike};

use self::paths::{Purpose, Written};
use self::spot::Outline;
pub(crate) use self::spot::Spot;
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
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
#[derive(Debug, Clone, Default)]
pub struct Usage {
    /// The folders that it was read from.
    pub(crate) dirs: Vec<PathBuf>,
    identifiers: HashMap<String, Vec<Mention>>,
    files: Vec<File>,
    /// The index of each file that is on disk, by its path without links.
    real_paths: BTreeMap<PathBuf, usize>,
    /// The names of the modules that the source declares.
    modules: HashSet<String>,
    /// Each `Cargo.toml`, with no tokens.
    manifests: Vec<File>,
    /// Each name under which a manifest takes a package that is called something else, and that package.
    renames: BTreeSet<(String, String)>,
    is_forgiving: bool,
    /// Has been fed the text of each Rust file.
    hasher: DefaultHasher,
}

#[derive(Debug, Clone)]
struct Mention {
    file: usize,
    token: usize,
    style: Style,
}

/// A Rust file or a manifest.
#[derive(Debug, Clone, Default)]
pub(crate) struct File {
    name: String,
    /// A Rust file's has any byte-order mark, and its own line endings.
    pub text: String,
    /// It is not UTF-8 on disk.
    is_decoded: bool,
    /// The byte at which each line but the first begins.
    lines: Vec<usize>,
    pub tokens: Tokens,
    paths: Vec<Written>,
    outline: Outline,
}

impl File {
    fn new(name: &str, text: &str) -> Self {
        let lines = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        Self { name: name.to_owned(), text: text.to_owned(), lines, ..Self::default() }
    }

    /// A Rust file, which need not compile.
    pub fn of_source(name: &str, text: &str) -> Self {
        let tokens = Tokens::of_source(text);
        let mut paths = paths::read(&tokens);
        paths.extend(paths::read(&Tokens::guess(&tokens.docs)));
        Self { outline: Outline::new(&tokens), tokens, paths, ..Self::new(name, text) }
    }

    fn location(&self, bytes: Range<usize>, path: String, origin: Origin) -> Location {
        let before = self.lines.partition_point(|start| *start <= bytes.start);
        let start = before.checked_sub(1).map_or(0, |line| self.lines[line]);
        let column = self.text[start..bytes.start].trim_start_matches('\u{feff}').chars().count() + 1;
        Location { file: self.name.clone(), line: before + 1, column, bytes, path, origin }
    }
}

impl Usage {
    /// Reads the `.rs` files in these folders, leaving out build output and generated crates.
    pub fn scan(dirs: &[PathBuf]) -> Result<Self> {
        let mut usage = Self { dirs: dirs.to_vec(), ..Self::default() };
        for dir in dirs {
            // A mistyped folder would otherwise empty a crate, or let every change pass `--deny`.
            if !usage.add_folder(dir)? {
                return Err(Error::new("there is no Rust source here").in_file(dir.display()));
            }
        }
        Ok(usage)
    }

    /// Reads one more folder, and says whether it has any Rust source.
    pub(crate) fn add_folder(&mut self, dir: &Path) -> Result<bool> {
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
            if path.extension().is_some_and(|extension| extension == "rs") {
                self.add_file(&path)?;
                found = true;
            } else if path.ends_with("Cargo.toml") {
                self.add_manifest(&path)?;
            }
        }
        // The folder may be a package's `src`, and the package may take its dependencies from a workspace.
        let absolute = path::absolute(dir).map_err(|cause| Error::io("locate it", dir, cause))?;
        let above = absolute.ancestors().skip(1).filter_map(|folder| read::text(&folder.join("Cargo.toml")).ok());
        above.for_each(|text| self.add_renames(&text));
        Ok(found)
    }

    /// Reads a Rust file, and says whether it was not read before.
    pub(crate) fn add_file(&mut self, path: &Path) -> Result<bool> {
        let real = read::real_path(path)?;
        let is_new = !self.real_paths.contains_key(&real);
        if is_new {
            self.real_paths.insert(real, self.files.len());
            // A byte-order mark stays, since the compiler counts its bytes.
            let text = fs::read_to_string(path);
            let is_decoded = text.is_err();
            self.add(File { is_decoded, ..File::of_source(&shown(path), &text.or_else(|_| read::text(path))?) });
        }
        Ok(is_new)
    }

    pub(crate) fn add_manifest(&mut self, path: &Path) -> Result<()> {
        let text = read::text(path)?;
        self.add_renames(&text);
        self.manifests.push(File::new(&shown(path), &text));
        Ok(())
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
        self.add(File::of_source(file, text));
    }

    fn add(&mut self, file: File) {
        file.text.hash(&mut self.hasher);
        let tokens = &file.tokens;
        for (index, (token, _)) in tokens.all.iter().enumerate() {
            let Token::Word(name) = token else { continue };
            let mentions = self.identifiers.entry(name.clone()).or_default();
            mentions.push(Mention { file: self.files.len(), token: index, style: style(tokens, index) });
            if tokens.before(index, 1).is_some_and(|token| token.is_word("mod")) {
                self.modules.insert(name.clone());
            }
        }
        self.files.push(file);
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

    /// The files on disk that the compiler could read, in the order of their paths without links.
    pub(crate) fn rust_files(&self) -> impl Iterator<Item = (&Path, &File)> {
        let files = self.real_paths.iter().map(|(path, index)| (&**path, &self.files[*index]));
        files.filter(|(_, file)| !file.is_decoded && !file.tokens.are_guessed)
    }

    /// Every path, with its file.
    fn paths(&self) -> impl Iterator<Item = (&str, &Written)> {
        self.files.iter().flat_map(|file| file.paths.iter().map(|path| (file.name.as_str(), path)))
    }

    /// The manifests in the folders that were read.
    pub(crate) fn manifests(&self) -> impl Iterator<Item = &Path> {
        self.manifests.iter().map(|file| Path::new(&file.name))
    }

    /// Whether a path that begins in an SDK crate or a runtime has that name in it.
    pub(crate) fn is_from_an_sdk(&self, name: &str) -> bool {
        let is_sdk = |first: &str| ["pulumi", "terraform"].contains(&first.split('_').next().unwrap_or_default());
        let mut paths = self.paths().filter_map(|(_, path)| path.expanded.as_ref());
        paths.any(|path| is_sdk(&path[0].0) && path.iter().any(|(segment, _)| segment == name))
    }

    /// `name`, and the names that are imported as that.
    pub(crate) fn originals<'u>(&'u self, name: &'u str) -> impl Iterator<Item = &'u str> {
        let imports = self.paths().filter(move |(_, path)| matches!(&path.purpose, Purpose::Import(it) if it == name));
        [name].into_iter().chain(imports.filter_map(|(_, path)| Some(path.segments.last()?.0.as_str())))
    }

    /// Where a manifest has `name` as a feature or a package; `None` if no manifest was seen.
    pub(crate) fn in_manifests(&self, name: &str) -> Option<Vec<Location>> {
        let places = self.manifests.iter().flat_map(|file| {
            let is_whole = move |(start, _): &(usize, &str)| {
                let (before, after) = (&file.text[..*start], &file.text[start + name.len()..]);
                (before.ends_with(['"', '\'', '/']) && after.starts_with(['"', '\'']))
                    || (before.ends_with(['\n', '.']) && after.starts_with([' ', '=', '.', ']']))
            };
            let place = |(start, _)| file.location(start..start + name.len(), String::new(), Origin::Scanner);
            file.text.match_indices(name).filter(is_whole).map(place)
        });
        (!self.manifests.is_empty()).then(|| BTreeSet::from_iter(places).into_iter().collect())
    }
}

fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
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
