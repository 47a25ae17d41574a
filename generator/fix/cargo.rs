//! How the user's packages depend on a generated crate, and the edits to the features that they ask for.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use crate::diff::{Class, CrateReport, Location, Phrase};
use crate::plan::Plan;
use crate::usage::Usage;
use crate::{Error, Result, generate, read};

const SECTIONS: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// A `Cargo.toml`.
struct Manifest {
    path: PathBuf,
    /// As on disk.
    text: String,
    document: DocumentMut,
    is_edited: bool,
}

/// The manifests around a program's files.
pub struct Packages {
    manifests: Vec<Manifest>,
    /// For each file, the manifest of its package, and that of its workspace.
    owners: Vec<[Option<usize>; 2]>,
}

impl Packages {
    pub fn around(files: &[PathBuf]) -> Result<Self> {
        let mut packages = Self { manifests: Vec::new(), owners: Vec::new() };
        for file in files {
            let mut owners = [None; 2];
            for path in file.ancestors().skip(1).map(|folder| folder.join("Cargo.toml")).filter(|path| path.is_file()) {
                let known = packages.manifests.iter().position(|manifest| manifest.path == path);
                let at = known.unwrap_or(packages.manifests.len());
                packages.manifests.extend(known.is_none().then(|| Manifest::read(path)).transpose()?);
                owners[0].get_or_insert(at);
                if packages.manifests[at].document.contains_key("workspace") {
                    owners[1] = Some(at);
                    break;
                }
            }
            packages.owners.push(owners);
        }
        Ok(packages)
    }

    fn key(&self, [package, workspace]: [Option<usize>; 2], krate: &str) -> Option<String> {
        self.manifests[package?].key(krate, workspace.map(|at| &self.manifests[at]))
    }

    /// The crate's name in the file with this number.
    pub fn library(&self, file: usize, krate: &str) -> Option<String> {
        self.key(self.owners[file], krate).map(|key| key.replace('-', "_"))
    }

    /// Gives each package the features that its source, in `texts`, needs of the new crate, and none that are gone.
    pub fn mend(
        &mut self,
        plan: &Plan<'_>,
        report: &CrateReport,
        texts: &[String],
        done: &mut Vec<(Location, Phrase)>,
    ) {
        if report.count(Class::Build) == 0 {
            return;
        }
        for owners in BTreeSet::from_iter(self.owners.clone()) {
            let Some(key) = self.key(owners, &plan.crate_name) else { continue };
            let manifests = || owners.into_iter().flatten().map(|at| &self.manifests[at]);
            let listed = manifests().flat_map(|manifest| manifest.features(&key)).collect();
            let needed = if report.changes.iter().any(|change| change.path == "[features]") {
                // All of it was compiled before, and a crate from use has no other feature.
                BTreeSet::from(["full".to_owned()])
            } else if manifests().any(|manifest| manifest.is_featureless(&key)) {
                BTreeSet::new()
            } else {
                let own = texts.iter().zip(&self.owners).filter(|(_, other)| **other == owners);
                gates(plan, &key, own.map(|(text, _)| text))
            };
            let mut missing = missing(plan, listed, needed);
            for at in owners.into_iter().flatten() {
                done.extend(self.manifests[at].edit(&key, plan, std::mem::take(&mut missing)));
            }
        }
    }

    /// Each manifest that was edited, with its text before and after.
    pub fn texts(&self) -> impl Iterator<Item = (PathBuf, [String; 2])> {
        self.manifests.iter().filter(|it| it.is_edited).map(|it| (it.path.clone(), [it.text.clone(), it.edited()]))
    }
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

    /// The name under which the package, or else the workspace, takes the crate.
    fn key(&self, krate: &str, workspace: Option<&Self>) -> Option<String> {
        let inherited = workspace.and_then(|workspace| workspace.key(krate, None));
        let is_crate = |(key, entry): &(&str, &Item)| match entry.get("workspace").and(inherited.as_deref()) {
            Some(inherited) => *key == inherited,
            None => entry.get("package").and_then(Item::as_str).unwrap_or(key) == krate,
        };
        self.tables().flat_map(TableLike::iter).find(is_crate).map(|(key, _)| key.to_owned())
    }

    /// Its tables of dependencies, the usual one first.
    fn tables(&self) -> impl Iterator<Item = &dyn TableLike> {
        let root = self.document.as_item();
        let targets = root.get("target").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
        let holders = [root].into_iter().chain(targets.map(|(_, target)| target)).chain(root.get("workspace"));
        holders.flat_map(|holder| SECTIONS.into_iter().filter_map(|section| holder.get(section)?.as_table_like()))
    }

    /// The features of the dependency `key` that it names anywhere, its own `[features]` included.
    fn features(&self, key: &str) -> BTreeSet<&str> {
        let listed = self.tables().filter_map(|table| table.get(key)?.get("features")?.as_array()).flatten();
        let own = self.document.get("features").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
        let passed = own.filter_map(|(_, list)| list.as_array()).flatten().filter_map(|value| passed_on(value, key));
        listed.filter_map(Value::as_str).chain(passed).collect()
    }

    /// Whether the dependency is a crate in a folder that has no features, as one from use has not.
    fn is_featureless(&self, key: &str) -> bool {
        let features = |table: &dyn TableLike| {
            let path = self.path.with_file_name(table.get(key)?.get("path")?.as_str()?).join("Cargo.toml");
            Some(read::text(&path).ok()?.parse::<DocumentMut>().ok()?.get("features")?.as_table_like()?.len())
        };
        self.tables().find_map(features) == Some(1)
    }

    /// Takes out the features of the dependency `key` that the new crate lacks, and adds `missing` to its first entry.
    fn edit(&mut self, key: &str, plan: &Plan<'_>, added: Vec<String>) -> Vec<(Location, Phrase)> {
        let is_gone = |feature: &str| feature != "full" && !plan.features.contains_key(feature);
        let mut missing = Vec::from_iter(added.iter().map(String::as_str));
        let dropped = self.features(key).into_iter().filter(|feature| is_gone(feature));
        let dropped = dropped.map(|feature| Phrase::new("Took out the feature {}", [feature]));
        let done: Vec<_> =
            dropped.chain(missing.iter().map(|feature| Phrase::new("Added the feature {}", [feature]))).collect();
        self.is_edited |= !done.is_empty();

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
        for list in lists {
            change(list, |value| passed_on(value, key).is_some_and(is_gone), Vec::new());
        }
        entries.sort_by_key(|(rank, entry)| (*rank, entry.get("workspace").is_none()));
        for (_, entry) in entries {
            let missing = std::mem::take(&mut missing);
            if let Some(list) = entry.as_table_like_mut().and_then(|entry| entry.get_mut("features")?.as_array_mut()) {
                change(list, |value| value.as_str().is_some_and(is_gone), missing);
            } else if !missing.is_empty() {
                add_list(entry, Array::from_iter(missing));
            }
        }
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
