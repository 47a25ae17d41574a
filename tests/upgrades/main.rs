//! The report on a schema upgrade, and the manifest workflow around it.

mod advice;
mod corpus;
mod exact;
mod formats;
mod large;
mod pinned;
mod report;
mod usage;
mod workflow;

use std::fs;
use std::path::{Path, PathBuf};

use cratewright::Package;
use cratewright::diff::{self, CrateReport, Report, Usage};
use cratewright::read;
use serde_json::Value;

/// An empty folder for one test.
fn scratch(name: &str) -> PathBuf {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("upgrades").join(name);
    let _ = fs::remove_dir_all(&dir);
    fs::create_dir_all(&dir).unwrap();
    dir
}

fn package(schema: &Value) -> Package {
    read::bytes("schema", schema.to_string().as_bytes()).unwrap().package
}

fn compare(old: &Package, new: &Package, usage: Option<&Usage>) -> CrateReport {
    diff::between([old.into(), new.into()], [&[], &[]], usage).unwrap()
}

fn whole(report: CrateReport) -> Report {
    Report { crates: vec![report], ..Report::default() }
}

fn plain_text(report: &Report, list_docs: bool) -> String {
    anstream::adapter::strip_str(&diff::format::text(report, list_docs)).to_string()
}

/// `schema` with a JSON merge patch applied: objects are merged, `null` removes a key, and anything else replaces.
fn patched(schema: &Value, patch: Value) -> Value {
    let Value::Object(patch) = patch else { return patch };
    let mut merged = schema.as_object().cloned().unwrap_or_default();
    for (key, value) in patch {
        let old = merged.remove(&key).unwrap_or_default();
        if !value.is_null() {
            merged.insert(key, patched(&old, value));
        }
    }
    merged.into()
}

/// A small schema with one of most things.
fn kiln() -> Value {
    serde_json::from_str(include_str!("kiln.json")).unwrap()
}
