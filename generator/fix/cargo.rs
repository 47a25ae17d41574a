//! How the user's packages depend on a generated crate, and the edits to the features that they ask for.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use crate::diff::project::{self, Package, Project};
use crate::diff::{CrateReport, Location, Phrase};
use crate::plan::Plan;
use crate::usage::Usage;
use crate::{Error, Result, generate};

const SECTIONS: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// A `Cargo.toml`.
struct Manifest {
    path: PathBuf,
    /// As on disk.
    text: String,
    document: DocumentMut,
    is_edited: bool,
}

/// The packages that a program's files are in.
pub struct Packages {
    projects: Vec<Project>,
    /// For each file, the folder of its package.
    owners: Vec<Option<PathBuf>>,
    /// Those that have been read so far, by their folders.
    manifests: BTreeMap<PathBuf, Manifest>,
}

impl Packages {
    /// Only the packages that depend on one of `crates` are of interest.
    pub fn around(usage: &Usage, files: &[&Path], crates: &BTreeSet<&str>) -> Result<Self> {
        let projects = if crates.is_empty() { Vec::new() } else { project::find(usage, crates)? };
        let owners = files.iter().map(|file| project::package_around(file).map(Path::to_owned)).collect();
        Ok(Self { projects, owners, manifests: BTreeMap::new() })
    }

    /// The crate's name in the file with this number.
    pub fn library(&self, file: usize, krate: &str) -> Option<String> {
        let dir = self.owners[file].as_ref()?;
        let package = self.projects.iter().find_map(|project| project.packages.get(dir))?;
        key(package, krate).map(|key| key.replace('-', "_"))
    }

    /// Gives each package the features that its source, in `texts`, needs of the new crate, and none that are gone. It
    /// says what it did.
    pub fn mend(&mut self, plan: &Plan<'_>, report: &CrateReport, texts: &[String]) -> Result<Vec<(Location, Phrase)>> {
        let (krate, mut done) = (&plan.crate_name, Vec::new());
        for project in &self.projects {
            // A crate from use has no feature but `full`.
            let is_from_use = project.packages.values().any(|it| it.name == *krate && it.features.len() == 1);
            for dir in &project.programs {
                let Some(key) = key(&project.packages[dir], krate) else { continue };
                let needed = if report.changes.iter().any(|change| change.path == "[features]") {
                    // All of it was compiled before.
                    BTreeSet::from(["full".to_owned()])
                } else if is_from_use {
                    BTreeSet::new()
                } else {
                    let own = texts.iter().zip(&self.owners).filter(|(_, owner)| owner.as_ref() == Some(dir));
                    gates(plan, key, own.map(|(text, _)| text))
                };
                let mut missing = missing(plan, project.packages[dir].features_of(krate).collect(), needed);
                // The workspace may list features too.
                for dir in [dir, &project.root] {
                    let manifest = match self.manifests.entry(dir.clone()) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(place) => place.insert(Manifest::read(dir.join("Cargo.toml"))?),
                    };
                    done.extend(manifest.edit(key, plan, std::mem::take(&mut missing)));
                }
            }
        }
        Ok(done)
    }

    /// Each manifest that was edited, with its text before and after.
    pub fn texts(&self) -> impl Iterator<Item = (PathBuf, [String; 2])> {
        self.manifests.values().filter(|it| it.is_edited).map(|it| (it.path.clone(), [it.text.clone(), it.edited()]))
    }
}

/// The name under which a package takes the crate.
fn key<'p>(package: &'p Package, krate: &str) -> Option<&'p str> {
    package.dependencies.iter().find(|it| it.name == krate).map(|it| it.key())
}

/// The features that gate what some source names, which knows the crate as `key`.
fn gates<'t>(plan: &Plan<'_>, key: &str, texts: impl Iterator<Item = &'t String>) -> BTreeSet<String> {
    let mut usage = Usage::default();
    usage.add_source("", &format!("use {} as {};", plan.library(), key.replace('-', "_")));
    texts.for_each(|text| usage.add_source("", text));
    let named = plan.paths_named_by(&usage);
    let items = plan.api().items().into_iter().filter(|item| named.contains(&item.path.in_crate().replace("r#", "")));
    items.filter_map(|item| plan.gate(&item.path.placement).map(str::to_owned)).collect()
}

/// Those of `needed` that `listed` does not enable, at any remove.
fn missing<'p>(plan: &'p Plan<'_>, listed: Vec<&'p str>, mut needed: BTreeSet<String>) -> Vec<String> {
    let enabled = plan.enabled_by(listed);
    needed.retain(|name| !enabled.contains("full") && !enabled.contains(&**name));
    needed.into_iter().collect()
}

impl Manifest {
    fn read(path: PathBuf) -> Result<Self> {
        let text = fs::read_to_string(&path).map_err(|cause| Error::io("read it", &path, cause))?;
        let document = text.parse().map_err(|cause| Error::new(cause).in_file(path.display()))?;
        Ok(Self { path, text, document, is_edited: false })
    }

    /// Takes out the features of the dependency `key` that the new crate lacks, and puts `added` in its first entry.
    fn edit(&mut self, key: &str, plan: &Plan<'_>, added: Vec<String>) -> Vec<(Location, Phrase)> {
        let is_gone = |feature: &str| feature != "full" && !plan.features.contains_key(feature);
        let mut missing = Vec::from_iter(added.iter().map(String::as_str));
        let mut pending: Vec<(&str, &mut Item)> = vec![("", self.document.as_item_mut())];
        let (mut lists, mut entries) = (Vec::new(), Vec::new());
        while let Some((section, holder)) = pending.pop() {
            for (name, item) in holder.as_table_like_mut().into_iter().flat_map(TableLike::iter_mut) {
                match (section, SECTIONS.into_iter().position(|it| it == section)) {
                    ("features", _) => lists.extend(item.as_array_mut()),
                    (_, Some(rank)) if name == key => entries.push((rank, item)),
                    (_, Some(_)) => {}
                    _ => pending
                        .push((SECTIONS.into_iter().chain(["features"]).find(|it| name == *it).unwrap_or(""), item)),
                }
            }
        }
        let mut listed = BTreeSet::new();
        for list in lists {
            listed.extend(list.iter().filter_map(|value| passed_on(value, key)).map(str::to_owned));
            change(list, |value| passed_on(value, key).is_some_and(is_gone), Vec::new());
        }
        entries.sort_by_key(|(rank, entry)| (*rank, entry.get("workspace").is_none()));
        for (_, entry) in entries {
            let missing = std::mem::take(&mut missing);
            if let Some(list) = entry.as_table_like_mut().and_then(|entry| entry.get_mut("features")?.as_array_mut()) {
                listed.extend(list.iter().filter_map(Value::as_str).map(str::to_owned));
                change(list, |value| value.as_str().is_some_and(is_gone), missing);
            } else if !missing.is_empty() {
                add_list(entry, Array::from_iter(missing));
            }
        }

        let dropped = listed.iter().filter(|it| is_gone(it)).map(|it| Phrase::new("Took out the feature {}", [it]));
        let done = Vec::from_iter(dropped.chain(added.iter().map(|it| Phrase::new("Added the feature {}", [it]))));
        self.is_edited |= !done.is_empty();
        let is_entry = |line: &str| line.split([' ', '=', '.', '[', ']', '"']).any(|word| word == key);
        let line = self.text.lines().position(is_entry).unwrap_or_default() + 1;
        let file = generate::relative(&self.path, Path::new(".")).unwrap_or_else(|_| self.path.display().to_string());
        done.into_iter()
            .map(|edit| (Location { file: file.clone(), line, column: 1, ..Location::default() }, edit))
            .collect()
    }

    /// Its text after the edits, with the byte-order mark and the line endings that it had.
    fn edited(&self) -> String {
        let mark = if self.text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let text = format!("{mark}{}", self.document).replace("\r\n", "\n");
        if self.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
    }
}

/// The `storage` of `"gcp/storage"` or `"gcp?/storage"`.
fn passed_on<'v>(value: &'v Value, key: &str) -> Option<&'v str> {
    value.as_str()?.strip_prefix(key)?.trim_start_matches('?').strip_prefix('/')
}

/// Takes values out of a list and puts others in, keeping its layout and its comments.
fn change(list: &mut Array, is_gone: impl Fn(&Value) -> bool, mut missing: Vec<&str>) {
    let before = |value: &Value| value.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default().to_owned();
    while let Some(at) = { list.iter().position(&is_gone) } {
        if !missing.is_empty() {
            list.replace(at, missing.remove(0));
            continue;
        }
        // A comment belongs to the value after it, even one that ends the line before.
        let gap = before(&list.remove(at));
        let comments = gap.rsplit_once('\n').map(|(comments, _)| comments);
        match (list.get_mut(at), comments) {
            (Some(next), Some(comments)) if before(next).contains('\n') => {
                let prefix = comments.to_owned() + &before(next);
                next.decor_mut().set_prefix(prefix);
            }
            (Some(next), _) => next.decor_mut().set_prefix(gap),
            (None, comments) => {
                list.set_trailing(
                    comments.unwrap_or_default().to_owned() + list.trailing().as_str().unwrap_or_default(),
                );
            }
        }
    }
    for feature in missing {
        let indent = list.iter().last().map(before).and_then(|gap| Some(gap.rsplit_once('\n')?.1.to_owned()));
        let trailing = list.trailing().as_str().unwrap_or_default().to_owned();
        match indent.zip(trailing.rsplit_once('\n')) {
            Some((indent, (comments, end))) => {
                list.push_formatted(Value::from(feature).decorated(format!("{comments}\n{indent}"), ""));
                list.set_trailing(format!("\n{end}"));
            }
            None => list.push(feature),
        }
    }
}

/// Gives a dependency its first features.
fn add_list(entry: &mut Item, features: Array) {
    if let Some(version) = entry.as_value_mut().filter(|value| value.is_str()) {
        let mut table = InlineTable::from_iter([("version", version.as_str().unwrap_or_default())]);
        *table.decor_mut() = version.decor().clone();
        *version = table.into();
    }
    entry["features"] = toml_edit::value(features);
    // The space before the closing brace would otherwise stay before the new comma.
    entry.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read;

    /// A manifest after `shed` is taken out of it, and `added` is put in.
    fn edited(text: &str, added: &[&str]) -> String {
        let schema =
            read::parse("", r#"{ "name": "yard", "resources": { "yard:store:Bin": {}, "yard:a:Bin": {} } }"#).unwrap();
        let (path, document) = ("Cargo.toml".into(), text.parse().unwrap());
        let mut manifest = Manifest { path, text: text.to_owned(), document, is_edited: false };
        manifest.edit(
            "sdk",
            &Plan::new(&schema.package, &[]).unwrap(),
            added.iter().map(|it| it.to_string()).collect(),
        );
        manifest.edited()
    }

    #[test]
    fn features_are_edited_in_every_form_of_dependency() {
        for [before, after] in [
            ["sdk = \"1\" # Ours.", "sdk = { version = \"1\", features = [\"a\"] } # Ours."],
            ["sdk = { path = \"x\" }", "sdk = { path = \"x\", features = [\"a\"] }"],
            ["sdk.workspace = true", "sdk.workspace = true\nsdk.features = [\"a\"]"],
            ["[dependencies.sdk]\npath = \"x\"", "[dependencies.sdk]\npath = \"x\"\nfeatures = [\"a\"]"],
            ["sdk.features = [\"shed\", \"store\"]", "sdk.features = [\"a\", \"store\"]"],
            ["sdk.features = [\"store\"]", "sdk.features = [\"store\", \"a\"]"],
            ["sdk.features = [\n  \"store\", # Bins.\n]", "sdk.features = [\n  \"store\", # Bins.\n  \"a\",\n]"],
        ] {
            assert_eq!(edited(&format!("[dependencies]\n{before}\n"), &["a"]), format!("[dependencies]\n{after}\n"));
        }
    }

    #[test]
    fn a_feature_that_is_gone_leaves_every_list_and_no_comment_does() {
        for [before, after] in [
            ["[features]\nall = [\"sdk?/shed\", \"other/shed\"]", "[features]\nall = [\"other/shed\"]"],
            [
                "[workspace.dependencies]\nsdk.features = [\n  \"store\", # Bins.\n  \"shed\",\n]",
                "[workspace.dependencies]\nsdk.features = [\n  \"store\", # Bins.\n]",
            ],
            [
                "[target.'cfg(unix)'.dev-dependencies]\nsdk.features = [\n  # All.\n  \"shed\",\n  \"store\",\n]",
                "[target.'cfg(unix)'.dev-dependencies]\nsdk.features = [\n  # All.\n  \"store\",\n]",
            ],
        ] {
            assert_eq!(edited(&format!("{before}\n"), &[]), format!("{after}\n"));
        }
    }
}
