//! `cratewright.toml`: what to generate. It is the user's file, so edits keep its comments and layout.

use std::collections::BTreeMap;

use semver::{Version, VersionReq};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml_edit::{Array, Document, DocumentMut, Item, Table, TableLike, Value};

use super::source::SchemaSource;
use super::{fetch, stored};
use crate::generate::Runtime;
use crate::read::Kind;
use crate::{Error, ErrorKind, Result, dependency};

const TEMPLATE: &str = "\
# What `cratewright codegen` generates. Paths are relative to this file.
format = 1
out = \"generated\"
";

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default = "default_out")]
    pub out: String,
    /// A path is relative to the manifest.
    #[serde(default, deserialize_with = "runtime")]
    pub runtime: Runtime,
    /// What each package has that does not say otherwise.
    used_by: Option<UsedBy>,
    #[serde(default)]
    pub packages: BTreeMap<String, Entry>,
    /// The file as it was read.
    #[serde(skip)]
    pub text: String,
}

fn default_out() -> String {
    "generated".to_owned()
}

/// Where the generated crates find the runtime, in the words of a Cargo dependency.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `path`, a `git` or a `version`")]
struct RuntimeKeys {
    path: Option<String>,
    git: Option<String>,
    rev: Option<String>,
    version: Option<VersionReq>,
}

fn runtime<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Runtime, D::Error> {
    match RuntimeKeys::deserialize(deserializer)? {
        RuntimeKeys { path: Some(path), git: None, rev: None, version: None } => Ok(Runtime::Path(path.into())),
        RuntimeKeys { path: None, git: Some(url), rev, version: None } => Ok(Runtime::Git { url, rev }),
        RuntimeKeys { path: None, git: None, rev: None, version: Some(version) } => {
            Ok(Runtime::Registry(version.to_string()))
        }
        _ => Err(D::Error::custom("the runtime has either a `path`, a `git` with an optional `rev`, or a `version`")),
    }
}

/// The folders whose Rust source decides what a crate keeps.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged, expecting = "`used-by` is a folder, or a list of folders")]
enum UsedBy {
    One(String),
    Several(Vec<String>),
}

/// One package.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table with a `source`")]
pub struct Entry {
    pub source: SchemaSource,
    /// The provider's version.
    pub version: Option<Version>,
    /// Where a Terraform provider's pages are.
    pages: Option<String>,
    /// The name of a module or of custom resources, which have none of their own. It is taken from the key.
    #[serde(skip)]
    pub name: String,
    #[serde(default)]
    pub only: Vec<String>,
    used_by: Option<UsedBy>,
    pub crate_name: Option<String>,
    pub crate_version: Option<Version>,
    pub license: Option<String>,
    /// The crate is not generated: the crates that need it take it from a registry.
    pub published: Option<VersionReq>,
    /// In the order of their keys.
    #[serde(default, deserialize_with = "accepted")]
    pub accept: Vec<Accepted>,
}

/// `accept."CHANGE" = "REASON"`: a change to a deployment that the gate lets pass.
#[derive(Debug, Clone, PartialEq)]
pub struct Accepted {
    /// As the report names it.
    pub change: String,
    pub reason: String,
    /// Its line in the manifest.
    pub line: usize,
}

/// The lines are found afterwards, since a deserializer does not know them.
fn accepted<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Accepted>, D::Error> {
    let reasons = BTreeMap::<String, String>::deserialize(deserializer)?;
    Ok(reasons.into_iter().map(|(change, reason)| Accepted { change, reason, line: 0 }).collect())
}

impl Entry {
    pub fn of(source: &SchemaSource) -> Self {
        let source = source.clone();
        Self {
            source,
            version: None,
            pages: None,
            name: String::new(),
            only: Vec::new(),
            used_by: None,
            crate_name: None,
            crate_version: None,
            license: None,
            published: None,
            accept: Vec::new(),
        }
    }

    /// Its pages, as a source of their own: they are fetched, locked and cached like a schema, under [`pages_key`].
    pub fn pages(&self) -> Option<Self> {
        Some(self.pages_at(self.pages.as_ref()?))
    }

    /// Like [`Self::pages`], if they were at that address.
    pub fn pages_at(&self, address: &str) -> Self {
        let source = SchemaSource::Files(Kind::Pages, address.to_owned());
        Self { version: self.version.clone().filter(|_| source.needs_version()), ..Self::of(&source) }
    }

    /// The folders that its crate is generated for, relative to the manifest. With none, it has whole modules.
    pub fn used_by(&self) -> &[String] {
        match &self.used_by {
            None => &[],
            Some(UsedBy::One(folder)) => std::slice::from_ref(folder),
            Some(UsedBy::Several(folders)) => folders,
        }
    }
}

/// The key that the lock file has for a package's pages.
pub fn pages_key(key: &str) -> String {
    format!("{key}/pages")
}

impl Manifest {
    pub fn empty() -> Self {
        Self::parse("", TEMPLATE).expect("the template is a manifest")
    }

    pub fn parse(origin: &str, text: &str) -> Result<Self> {
        let mut manifest = Self { text: text.to_owned(), ..stored::parse(origin, text)? };
        let mistake = |place: String, message: String| ErrorKind::Manifest.error(message).in_file(origin).at(place);
        if manifest.out.is_empty() {
            return Err(mistake("out".into(), "this is empty; name a folder, or leave it out".into()));
        }
        let document = Document::parse(text).map_err(Error::new)?;
        for (key, entry) in &mut manifest.packages {
            for accepted in &mut entry.accept {
                let span = document["packages"][key]["accept"][&accepted.change].span().unwrap_or_default();
                accepted.line = text[..span.start].matches('\n').count() + 1;
                if accepted.reason.trim().is_empty() {
                    let message = "an accepted change needs a reason".into();
                    return Err(mistake(format!("line {}", accepted.line), message));
                }
            }
            if entry.published.is_none() {
                entry.used_by = entry.used_by.take().or_else(|| manifest.used_by.clone());
            } else if !entry.used_by().is_empty() {
                return Err(mistake(
                    format!("packages.{key}.used-by"),
                    "a published crate is not generated from use".into(),
                ));
            }
            key.strip_prefix("terraform-").unwrap_or(key).clone_into(&mut entry.name);
            if matches!(entry.source, SchemaSource::Files(Kind::Pages, _)) {
                let message = "pages are no package; they go in the `pages` of a provider".into();
                return Err(mistake(format!("packages.{key}.source"), message));
            }
            if entry.pages.as_deref() == Some("") {
                let message = "this is empty; name a folder or a repository, or leave it out".into();
                return Err(mistake(format!("packages.{key}.pages"), message));
            }
            let mut sources = [entry.source.clone()].into_iter().chain(entry.pages().map(|pages| pages.source));
            if let Some(source) = sources.find(|source| source.needs_version() && entry.version.is_none()) {
                let message =
                    format!("the source `{}` needs a `version` beside it", fetch::public(&source.to_string()));
                return Err(mistake(format!("packages.{key}"), message));
            }
            if let Some(Err(error)) = entry.crate_name.as_deref().map(dependency::check_name) {
                return Err(mistake(format!("packages.{key}.crate-name"), error.message));
            }
        }
        Ok(manifest)
    }

    /// This manifest with that package's pin and selection, and the package itself if it is new.
    pub fn with(&self, key: &str, source: &SchemaSource, version: Option<&Version>, only: &[String]) -> Result<Self> {
        self.edited(key, |package| {
            set(package, "source", Some(source.to_string().into()));
            set(package, "version", version.map(|version| version.to_string().into()));
            if self.packages.get(key).map_or(&[][..], |entry| &entry.only) != only {
                select(package, only);
            }
        })
    }

    /// This manifest with one more setting of a package.
    pub fn with_key(&self, key: &str, setting: &str, value: Value) -> Result<Self> {
        self.edited(key, |package| set(package, setting, Some(value)))
    }

    fn edited(&self, key: &str, edit: impl FnOnce(&mut dyn TableLike)) -> Result<Self> {
        let mut document: DocumentMut = self.text.parse().map_err(Error::new)?;
        edit(table(table(document.as_table_mut(), "packages", true), key, false));
        let text = document.to_string().replace("\r\n", "\n");
        Self::parse("", &if self.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
    }
}

fn table<'t>(parent: &'t mut dyn TableLike, key: &str, implicit: bool) -> &'t mut dyn TableLike {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(implicit);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key).and_then(Item::as_table_like_mut).expect("the manifest was parsed with a table here")
}

/// Makes `only` hold these patterns. Those that stay keep their lines and comments.
fn select(package: &mut dyn TableLike, only: &[String]) {
    let Some(patterns) = package.get_mut("only").and_then(Item::as_array_mut) else {
        return set(package, "only", Some(only.iter().collect()));
    };
    let is = |value: &Value, pattern: &String| value.as_str() == Some(pattern);
    let unwanted = |patterns: &Array| patterns.iter().position(|value| !only.iter().any(|pattern| is(value, pattern)));
    while let Some(gone) = unwanted(patterns) {
        // What stands before a value is the end of the line before it, and then the lines of its own.
        let removed = patterns.remove(gone);
        let before = prefix(&removed);
        let after = patterns.get(gone).map_or_else(|| patterns.trailing().as_str().unwrap_or_default(), prefix);
        let joined = match (before.split_once('\n'), after.split_once('\n')) {
            (Some((line_end, _)), Some((_, own_lines))) => format!("{line_end}\n{own_lines}"),
            (None, Some(_)) => after.to_owned(),
            (None, None) if gone == patterns.len() => after.to_owned(),
            _ => before.to_owned(),
        };
        match patterns.get_mut(gone) {
            Some(next) => next.decor_mut().set_prefix(joined),
            None => patterns.set_trailing(joined),
        }
    }
    for pattern in only {
        if !patterns.iter().any(|value| is(value, pattern)) {
            patterns.push(pattern);
        }
    }
}

fn prefix(value: &Value) -> &str {
    value.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default()
}

/// Keeps the comment that follows the old value.
fn set(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (table.get_mut(key).and_then(Item::as_value_mut), value) {
        (Some(old), Some(new)) if old.is_str() && old.as_str() == new.as_str() => {}
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => drop(table.insert(key, Item::Value(new))),
        (_, None) => drop(table.remove(key)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every key of the first format. Later releases add their own manifest here, and never change this one.
    const FORMAT_1: &str = r#"format = 1
out = "sdks"
runtime = { git = "https://example.com/cratewright", rev = "v0.1.0" }

# Networks only.
[packages.gcp]
source = 'pulumi:gcp'
version = "7.13.0" # Held back.
only = ["compute.*"]
crate-name = "acme-gcp"
crate-version = "2.0.0"
license = "Apache-2.0"

[packages.std]
source = "std.json"
published = "2"
"#;

    fn pinned(text: &str, key: &str, version: &str) -> String {
        let manifest = Manifest::parse("manifest", text).unwrap();
        let only = manifest.packages.get(key).map(|entry| entry.only.clone()).unwrap_or_default();
        manifest.with(key, &SchemaSource::Registry(key.into()), Some(&version.parse().unwrap()), &only).unwrap().text
    }

    #[test]
    fn moving_a_pin_changes_nothing_else() {
        assert_eq!(pinned(FORMAT_1, "gcp", "7.14.1"), FORMAT_1.replace("7.13.0", "7.14.1"));
        let windows = FORMAT_1.replace('\n', "\r\n");
        assert_eq!(pinned(&windows, "gcp", "7.14.1"), windows.replace("7.13.0", "7.14.1"));
    }

    #[test]
    fn patterns_that_stay_keep_their_comments() {
        let selected = |only: &str, wanted: &[&str]| {
            let manifest = Manifest::parse("m", &format!("[packages.a]\nsource = 'a.json'\nonly = {only}\n")).unwrap();
            let wanted: Vec<_> = wanted.iter().map(ToString::to_string).collect();
            let text = manifest.with("a", &manifest.packages["a"].source, None, &wanted).unwrap().text;
            text.split_once("only = ").unwrap().1.trim_end().to_owned()
        };
        let lines = "[\n  'a', # A.\n  'b', # B.\n  # About c.\n  'c', # C.\n]";
        assert_eq!(selected(lines, &["a", "c"]), "[\n  'a', # A.\n  # About c.\n  'c', # C.\n]");
        assert_eq!(selected(lines, &["b"]), "[\n  'b', # B.\n]");
        assert_eq!(selected("['a', 'b', 'c'] # Ours.", &["b", "d"]), "['b', \"d\"] # Ours.");
    }

    #[test]
    fn a_package_joins_any_spelling_of_the_table() {
        let added = "\n[packages.tls]\nsource = \"pulumi:tls\"\nversion = \"5.0.0\"\n";
        assert_eq!(pinned(FORMAT_1, "tls", "5.0.0"), format!("{FORMAT_1}{added}"));
        for text in ["", "packages = { a = { source = 'a.json' } }", "packages.a.source = 'a.json'"] {
            let manifest = Manifest::parse("manifest", &pinned(text, "tls", "5.0.0")).unwrap();
            assert_eq!(manifest.packages.len(), 1 + usize::from(!text.is_empty()), "{}", manifest.text);
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        for (text, expected) in [
            ("out = ", "m: line 1 column 7: "),
            ("[packages.a]\nsource = 'a.json'\nolny = []", "m: line 3 column 1: unknown field `olny`"),
            ("[packages.a]\nsource = 'gs://a'", "m: line 2 column 10: the source `gs://a` should be a path"),
            ("[packages.a]\nsource = 'pulumi:a'", "m: packages.a: the source `pulumi:a` needs a `version`"),
            ("runtime = { path = 'a', version = '1' }", "m: line 1 column 11: the runtime has either"),
            (
                "[packages.a]\nsource = 'plugin:a b'",
                "m: line 2 column 10: the source `plugin:a b` should have the form",
            ),
            ("[packages.a]\nsource = 'a.json'\naccept.'b c' = ' '", "m: line 3: an accepted change needs a reason"),
            ("[packages.a]\nsource = 'a.json'\naccept.'b c' = true", "m: line 3 column 16: invalid type"),
            (
                "[packages.a]\nsource = 'a.json'\npages = 'https://b/c'",
                "m: packages.a: the source `pages:https://b/c` needs",
            ),
            ("[packages.a]\nsource = 'pages:docs'", "m: packages.a.source: pages are no package"),
            ("format = 2\nfuture = true", "m: this file has format 2"),
        ] {
            let error = Manifest::parse("m", text).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
