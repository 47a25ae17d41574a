//! Reading and editing a `Cargo.toml`, keeping its comments and layout.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use cratewright::generate::relative;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

/// The keys of a dependency that say where it comes from.
const SOURCE_KEYS: [&str; 7] = ["path", "version", "registry", "git", "branch", "tag", "rev"];

/// Where a dependency comes from.
#[derive(Debug, Clone)]
pub enum DependencySource {
    Folder(PathBuf),
    /// A registry or a git repository, as the keys that name it.
    Remote(Vec<(&'static str, String)>),
}

impl DependencySource {
    pub fn folder(&self) -> Option<&Path> {
        if let Self::Folder(dir) = self { Some(dir) } else { None }
    }
}

/// Whether Cargo takes two paths for the same, which it decides without following links.
pub fn is_same_folder(a: &Path, b: &Path) -> bool {
    relative(a, b).is_ok_and(|way| way.is_empty())
}

impl PartialEq for DependencySource {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Folder(a), Self::Folder(b)) => is_same_folder(a, b),
            (Self::Remote(a), Self::Remote(b)) => a == b,
            _ => false,
        }
    }
}

pub struct Manifest {
    path: PathBuf,
    original: String,
    pub document: DocumentMut,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, cratewright::read::text(path)?)
    }

    pub fn in_folder(dir: &Path) -> Result<Self> {
        Self::read(&dir.join("Cargo.toml"))
    }

    /// A manifest that belongs at `path`.
    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let document = text.parse().with_context(|| path.display().to_string())?;
        Ok(Self { path: path.to_owned(), original: text, document })
    }

    pub fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn is_package(&self) -> bool {
        self.document.contains_key("package")
    }

    pub fn name(&self) -> Result<&str> {
        self.package_key("name").with_context(|| format!("{}: there is no `package.name`", self.path.display()))
    }

    pub fn version(&self) -> &str {
        self.package_key("version").unwrap_or("0.0.0")
    }

    fn package_key(&self, key: &str) -> Option<&str> {
        self.document.get("package")?.get(key)?.as_str()
    }

    /// The features of an SDK that each stand for a module.
    pub fn modules(&self) -> Vec<&str> {
        let features = entries(self.document.get("features")).map(|(name, _)| name);
        features.filter(|name| !["default", "full"].contains(name)).collect()
    }

    /// Whether the package has the binary `name`, or any if that is `None`, as far as the usual places tell.
    pub fn has_binary(&self, name: Option<&str>) -> bool {
        let declared = self.document.get("bin").and_then(Item::as_array_of_tables).into_iter().flatten();
        let mut names: Vec<_> = declared.filter_map(|bin| Some(bin.get("name")?.as_str()?.to_owned())).collect();
        names.extend(self.name().ok().filter(|_| self.dir().join("src/main.rs").is_file()).map(str::to_owned));
        let files = fs::read_dir(self.dir().join("src/bin")).into_iter().flatten().flatten();
        names.extend(files.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_owned())));
        names.iter().any(|found| name.is_none_or(|name| name == found))
    }

    /// The key under which the profiles of this workspace root configure `package`. Cargo refuses a second one.
    pub fn profile_key_of(&self, package: &Self) -> Result<String> {
        let name = package.name()?;
        let mut keys = entries(self.document.get("profile")).flat_map(|(_, profile)| entries(profile.get("package")));
        let is_for_it = |key: &str| {
            key.split_once(['@', ':']).is_some_and(|(it, version)| it == name && package.version().starts_with(version))
        };
        Ok(keys.find(|(key, _)| is_for_it(key)).map_or(name, |(key, _)| key).to_owned())
    }

    /// A path in this manifest, with `..` resolved as Cargo does it.
    fn locate(&self, path: &str) -> PathBuf {
        Path::new(path).components().fold(self.dir().to_owned(), |mut located, part| {
            match part {
                Component::ParentDir => _ = located.pop(),
                Component::CurDir => {}
                part => located.push(part),
            }
            located
        })
    }

    /// Every `path` in any table: of dependencies of all kinds, of the workspace, and of patches.
    pub fn paths(&self) -> Vec<PathBuf> {
        let (mut pending, mut paths) = (vec![self.document.as_item()], Vec::new());
        while let Some(table) = pending.pop() {
            paths.extend(table.get("path").and_then(Item::as_str).map(|path| self.locate(path)));
            pending.extend(entries(Some(table)).map(|(_, entry)| entry));
        }
        paths
    }

    pub fn dependency_folders(&self) -> Vec<PathBuf> {
        self.dependencies().iter().filter_map(|(_, source)| Some(source.folder()?.to_owned())).collect()
    }

    /// Each dependency's package name and source. One that is inherited from the workspace is looked up there.
    pub fn dependencies(&self) -> Vec<(String, DependencySource)> {
        let resolve = |(key, entry): (&str, &Item)| {
            if entry.get("workspace").is_none() {
                return Some(self.dependency(key, entry));
            }
            let mut above = self.dir().ancestors().filter_map(|dir| Self::in_folder(dir).ok());
            let root = above.find(|manifest| manifest.document.contains_key("workspace"))?;
            Some(root.dependency(key, root.document["workspace"].get("dependencies")?.get(key)?))
        };
        let platforms = entries(self.document.get("target")).map(|(_, platform)| platform);
        let tables = [self.document.as_item()].into_iter().chain(platforms).map(|table| table.get("dependencies"));
        tables.flat_map(entries).filter_map(resolve).collect()
    }

    fn dependency(&self, key: &str, entry: &Item) -> (String, DependencySource) {
        let text = |key| entry.get(key).and_then(Item::as_str);
        let source = match (entry.as_str(), text("path")) {
            (Some(version), _) => DependencySource::Remote(vec![("version", version.to_owned())]),
            (None, Some(path)) => DependencySource::Folder(self.locate(path)),
            (None, None) => DependencySource::Remote(
                SOURCE_KEYS.iter().filter_map(|&key| Some((key, text(key)?.to_owned()))).collect(),
            ),
        };
        (package_name(key, entry).to_owned(), source)
    }

    pub fn source_of(&self, package: &str) -> Option<DependencySource> {
        self.dependencies().into_iter().find(|(name, _)| name == package).map(|(_, source)| source)
    }

    /// The name under which code uses the dependency `package`.
    pub fn key_of(&self, package: &str) -> Option<&str> {
        let mut dependencies = entries(self.document.get("dependencies"));
        dependencies.find(|(key, entry)| package_name(key, entry) == package).map(|(key, _)| key)
    }

    /// Makes `package` a dependency from `source`. An entry that it has keeps its name, features and comments, and so
    /// does one for the same folder, whose crate has been renamed.
    pub fn depend(&mut self, package: &str, source: &DependencySource) -> Result<&mut dyn TableLike> {
        let keys = match source {
            DependencySource::Folder(dir) => vec![("path", relative(dir, self.dir())?)],
            DependencySource::Remote(keys) => keys.clone(),
        };
        let malformed = || format!("{}: cannot add `{package}` to `dependencies`", self.path.display());
        let is_in_folder =
            |(key, entry): &(&str, &Item)| source.folder().is_some() && self.dependency(key, entry).1 == *source;
        let renamed = entries(self.document.get("dependencies")).find(is_in_folder).map(|(key, _)| key);
        let key = self.key_of(package).or(renamed).unwrap_or(package).to_owned();
        let unchanged = self.key_of(package).is_some() && self.source_of(package).as_ref() == Some(source);
        let table = self.document.entry("dependencies").or_insert_with(toml_edit::table);
        let entry = table.as_table_like_mut().with_context(malformed)?.entry(&key).or_insert(toml_edit::value("*"));
        if let Some(version) = entry.as_value_mut().filter(|value| value.is_str()) {
            let decor = version.decor().clone();
            *version = Value::InlineTable(if unchanged { keys.iter().cloned().collect() } else { InlineTable::new() });
            *version.decor_mut() = decor;
        }
        let entry = entry.as_table_like_mut().with_context(malformed)?;
        if !unchanged {
            let stale = SOURCE_KEYS.iter().chain(&["workspace"]).filter(|key| keys.iter().all(|(new, _)| new != *key));
            stale.for_each(|key| drop(entry.remove(key)));
            keys.into_iter().for_each(|(key, text)| set(entry, key, text));
            if key != package && entry.get("package").and_then(Item::as_str) != Some(package) {
                set(entry, "package", package.to_owned());
                entry.fmt();
            }
        }
        Ok(entry)
    }

    /// Has Cargo take `package` from `folder` in place of the repository or registry at `url`, unless it is patched already.
    pub fn patch(&mut self, url: &str, package: &str, folder: &Path) -> Result<()> {
        let entry = InlineTable::from_iter([("path", relative(folder, self.dir())?)]);
        let malformed = || format!("{}: cannot add `{package}` to `patch`", self.path.display());
        let mut heading = toml_edit::Table::new();
        heading.set_implicit(true);
        let patches = self.document.entry("patch").or_insert(heading.into()).as_table_like_mut();
        let patches = patches.with_context(malformed)?.entry(url).or_insert_with(toml_edit::table);
        patches.as_table_like_mut().with_context(malformed)?.entry(package).or_insert(entry.into());
        Ok(())
    }

    pub fn text(&self) -> String {
        let text = self.document.to_string();
        // The editor prints every line ending as a line feed.
        if self.original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    /// Replaces the file in one step, unless nothing has changed. Returns whether it did.
    pub fn save(&self) -> Result<bool> {
        let text = self.text();
        if text == self.original {
            return Ok(false);
        }
        let replace = || {
            let path = self.path.canonicalize()?;
            let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
            fs::write(&draft, &text)?;
            fs::set_permissions(&draft, path.metadata()?.permissions())?;
            draft.persist(path).map(|_| true).map_err(|failure| failure.error)
        };
        replace().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Turns on features of a dependency that has none.
pub fn enable<'a>(dependency: &mut dyn TableLike, features: impl IntoIterator<Item = &'a str>) {
    let features: toml_edit::Array = features.into_iter().collect();
    if !features.is_empty() {
        dependency.insert("features", toml_edit::value(features));
        dependency.fmt();
    }
}

/// Sets a key, keeping the spaces and the comment around its old value.
fn set(table: &mut dyn TableLike, key: &str, text: String) {
    let mut value = Value::from(text);
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}

fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table.and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter)
}

fn package_name<'a>(key: &'a str, entry: &'a Item) -> &'a str {
    entry.get("package").and_then(Item::as_str).unwrap_or(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(before: &str) -> String {
        let mut manifest = Manifest::parse(Path::new("/project/app/Cargo.toml"), before.to_owned()).unwrap();
        manifest.depend("pulumi-gcp", &DependencySource::Folder("/project/sdks/gcp".into())).unwrap();
        manifest.text()
    }

    #[test]
    fn linking_keeps_what_the_user_wrote_and_is_idempotent() {
        let cases = [
            ("[package]\n", "[package]\n\n[dependencies]\npulumi-gcp = { path = \"../sdks/gcp\" }\n"),
            (
                "# Top.\n[dependencies]\nz   = '1' # why\n\n# Next.\n[features]\n",
                "# Top.\n[dependencies]\nz   = '1' # why\npulumi-gcp = { path = \"../sdks/gcp\" }\n\n# Next.\n[features]\n",
            ),
            (
                "[dependencies]\r\nz = '1'\r\n",
                "[dependencies]\r\nz = '1'\r\npulumi-gcp = { path = \"../sdks/gcp\" }\r\n",
            ),
            (
                "[dependencies]\n# Cloud.\npulumi-gcp = \"7\" # pinned\n",
                "[dependencies]\n# Cloud.\npulumi-gcp = { path = \"../sdks/gcp\" } # pinned\n",
            ),
            (
                "[dependencies.gcp]\npackage = 'pulumi-gcp'\npath = 'old' # here\nversion = '6'\nfeatures = ['storage']\n",
                "[dependencies.gcp]\npackage = 'pulumi-gcp'\npath = \"../sdks/gcp\" # here\nfeatures = ['storage']\n",
            ),
            (
                "[dependencies]\npulumi-gcp={path='./../sdks/gcp/'}\n",
                "[dependencies]\npulumi-gcp={path='./../sdks/gcp/'}\n",
            ),
            (
                "[dependencies]\nold = { path = '../sdks/gcp', features = ['a'] }\n",
                "[dependencies]\nold = { path = \"../sdks/gcp\", features = ['a'], package = \"pulumi-gcp\" }\n",
            ),
        ];
        for (before, after) in cases {
            assert_eq!(link(before), after);
            assert_eq!(link(after), after);
        }
    }
}
