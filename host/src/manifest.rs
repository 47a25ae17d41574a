//! Reading and editing a `Cargo.toml`, keeping its comments and layout.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cratewright::generate::relative;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

/// The keys of a dependency that say where it comes from.
const SOURCE_KEYS: [&str; 7] = ["path", "version", "registry", "git", "branch", "tag", "rev"];

/// Where a dependency comes from.
#[derive(Debug, Clone)]
pub enum Source {
    Folder(PathBuf),
    /// A registry or a git repository, as the keys that name it.
    Remote(Vec<(&'static str, String)>),
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Folder(a), Self::Folder(b)) => relative(a, b).is_ok_and(|way| way.is_empty()),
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

    pub fn features(&self) -> Vec<&str> {
        entries(self.document.get("features")).map(|(name, _)| name).collect()
    }

    /// Each dependency's package name and source. One that is inherited from the workspace is looked up there.
    pub fn dependencies(&self) -> Vec<(String, Source)> {
        let resolve = |(key, entry): (&str, &Item)| {
            if entry.get("workspace").is_none() {
                return Some(self.dependency(key, entry));
            }
            let mut above = self.dir().ancestors().filter_map(|dir| Self::read(&dir.join("Cargo.toml")).ok());
            let root = above.find(|manifest| manifest.document.contains_key("workspace"))?;
            Some(root.dependency(key, root.document["workspace"].get("dependencies")?.get(key)?))
        };
        entries(self.document.get("dependencies")).filter_map(resolve).collect()
    }

    fn dependency(&self, key: &str, entry: &Item) -> (String, Source) {
        let text = |key| entry.get(key).and_then(Item::as_str);
        let source = match (entry.as_str(), text("path")) {
            (Some(version), _) => Source::Remote(vec![("version", version.to_owned())]),
            (None, Some(path)) => Source::Folder(self.dir().join(path)),
            (None, None) => {
                Source::Remote(SOURCE_KEYS.iter().filter_map(|&key| Some((key, text(key)?.to_owned()))).collect())
            }
        };
        (package_name(key, entry).to_owned(), source)
    }

    pub fn source_of(&self, package: &str) -> Option<Source> {
        self.dependencies().into_iter().find(|(name, _)| name == package).map(|(_, source)| source)
    }

    /// Makes `package` a dependency from `source`. An entry that it has keeps its name, features and comments.
    pub fn depend(&mut self, package: &str, source: &Source) -> Result<&mut dyn TableLike> {
        let unchanged = self.source_of(package).as_ref() == Some(source);
        let keys = match source {
            Source::Folder(dir) => vec![("path", relative(dir, self.dir())?)],
            Source::Remote(keys) => keys.clone(),
        };
        let malformed = || format!("{}: cannot add `{package}` to `dependencies`", self.path.display());
        let table = self.document.entry("dependencies").or_insert_with(toml_edit::table);
        let known = entries(Some(table)).find(|(key, entry)| package_name(key, entry) == package);
        let key = known.map_or(package, |(key, _)| key).to_owned();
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
        }
        Ok(entry)
    }

    pub fn text(&self) -> String {
        let text = self.document.to_string();
        // The editor prints every line ending as a line feed.
        if self.original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    /// Replaces the file in one step, unless nothing has changed.
    pub fn save(&self) -> Result<()> {
        let text = self.text();
        if text == self.original {
            return Ok(());
        }
        let replace = || {
            let path = self.path.canonicalize()?;
            let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
            fs::write(&draft, &text)?;
            fs::set_permissions(&draft, path.metadata()?.permissions())?;
            draft.persist(path).map(drop).map_err(|failure| failure.error)
        };
        replace().with_context(|| format!("cannot write {}", self.path.display()))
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
        manifest.depend("pulumi-gcp", &Source::Folder("/project/sdks/gcp".into())).unwrap();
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
        ];
        for (before, after) in cases {
            assert_eq!(link(before), after);
            assert_eq!(link(after), after);
        }
    }
}
