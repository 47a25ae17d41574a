//! GCP's examples beside their Python twins, and what those register with the official SDK.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, ensure};
use cratewright::internal::model::Package;
use cratewright::internal::plan::Plan;
use cratewright::internal::program::Example;
use serde_json::{Value, json};
use testkit::Workspace;

use super::RECORDED;
use super::batch::Batch;
use crate::schemas;
use crate::sweep::{descriptions, percent, string_outputs};

/// By owner and place among its YAML blocks, each with its number in the batch.
pub type Translations = BTreeMap<(String, usize), (Option<usize>, Example)>;

/// The least share of recorded examples that must register the same, in percent.
const AGREEING: usize = 99;

const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";
const SECRET: &str = "1b47061264138c4ac30d75fd1eb44270";

/// A difference that the translation makes on purpose: the schema's type, which the engine would convert to anyway.
const CONVERTED: &str = "a scalar has the schema's type, where Python sends it as written";

/// Prints how the translations' lengths compare with those of the Python before them.
pub fn lengths(package: &Package, translations: &Translations) -> Result<()> {
    let mut ratios = Vec::new();
    for (token, description) in descriptions(package) {
        let before_yaml = description.split("```yaml\n").map(|text| text.rsplit_once("```python\n"));
        for (index, python) in before_yaml.enumerate() {
            if let (Some((_, python)), Some((_, example))) = (python, translations.get(&(token.to_owned(), index))) {
                let lines = python.lines().take_while(|line| *line != "```").count();
                ratios.push(example.snippet.lines().count() as f64 / lines as f64);
            }
        }
    }
    ensure!(!ratios.is_empty(), "no example has a Python twin");
    ratios.sort_by(f64::total_cmp);
    let within = ratios.iter().filter(|ratio| **ratio <= 2.0).count();
    println!(
        "  lines against Python: median {:.2}, most {:.2}; {within} of {} are at most twice as long",
        ratios[ratios.len() / 2],
        ratios[ratios.len() - 1],
        ratios.len()
    );
    Ok(())
}

pub fn compare(
    plan: &Plan<'_>,
    translations: &Translations,
    batch: &Batch<'_>,
    workspace: &Workspace,
    is_sample: bool,
) -> Result<()> {
    let path = schemas::path(&format!("gcp/{RECORDED}.examples.jsonl.gz"));
    let mut records =
        cratewright::read::text(&path)?.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let translation = |record: &Value| {
        let key = (record["owner"].as_str()?.to_owned(), record["yamlIndex"].as_u64()? as usize);
        Some(translations.get(&key)?.0)
    };
    records.retain(|record| !is_sample || translation(record).flatten().is_some());
    let numbers = records.iter().filter_map(|record| translation(record).flatten()).collect();
    let package = batch.write_runner(workspace, &plan.library(), &numbers)?;
    workspace.write("strings.json", &string_outputs(plan).to_string());
    let printed = testkit::succeed(
        workspace.cargo("run").args(["--quiet", "--package", &package, "--"]).arg(workspace.dir().join("strings.json")),
    );
    let results = printed.lines().map(serde_json::from_str).collect::<Result<HashMap<usize, Value>, _>>()?;

    let mut classes: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut same = 0;
    for record in &records {
        let found = match translation(record).flatten().map(|number| &results[&number]) {
            None => vec![("not translated", String::new())],
            Some(Value::Object(result)) if result.contains_key("error") => {
                vec![("the run fails", result["error"].to_string())]
            }
            Some(result) => {
                let mut found = Vec::new();
                differences(&normal(record), &normal(result), "", &mut found);
                found
            }
        };
        same += usize::from(found.is_empty());
        for (class, detail) in found.into_iter().collect::<BTreeMap<_, _>>() {
            classes.entry(class).or_default().push(format!("{} {}: {detail}", record["owner"], record["title"]));
        }
    }
    let all = records.len();
    println!("  {same} of {all} register exactly what the official SDK does ({:.1}%)", percent(same, all));
    for (class, cases) in classes {
        println!("  {}: {class}", cases.len());
        cases.iter().take(25).for_each(|case| println!("      {case:.400}"));
    }
    ensure!(all > 0 && same * 100 >= all * AGREEING, "fewer than {AGREEING}% agree");
    Ok(())
}

/// A record or a result with its lists in one order, and with secrets as the records have them.
fn normal(run: &Value) -> Value {
    let items = |key: &str| run[key].as_array().into_iter().flatten();
    let registrations = items("registrations").map(|one| {
        let marked = one["inputs"].as_object().into_iter().flatten().filter(|(_, value)| value[SIGNATURE] == SECRET);
        let listed = one["secretInputs"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let secret: BTreeSet<&str> = marked.map(|(name, _)| name.as_str()).chain(listed).collect();
        (format!("{} {}", one["type"], one["name"]), json!({ "inputs": revealed(&one["inputs"]), "secret": secret }))
    });
    let mut invokes: Vec<Value> = items("invokes").map(|one| json!([one["token"], revealed(&one["args"])])).collect();
    invokes.sort_by_key(Value::to_string);
    let exports = Some(revealed(&run["exports"])).filter(|exports| !exports.is_null()).unwrap_or(json!({}));
    json!({ "count": items("registrations").count(), "resources": Value::from_iter(registrations), "invokes": invokes, "exports": exports })
}

fn revealed(value: &Value) -> Value {
    match value {
        Value::Object(_) if value[SIGNATURE] == SECRET => revealed(&value["value"]),
        Value::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), revealed(value))).collect(),
        Value::Array(items) => items.iter().map(revealed).collect(),
        other => other.clone(),
    }
}

fn differences(official: &Value, ours: &Value, path: &str, found: &mut Vec<(&'static str, String)>) {
    let parsed = |text: &str| serde_json::from_str::<Value>(text).ok();
    let class = match (official, ours) {
        _ if official == ours => return,
        (Value::Object(a), Value::Object(b)) => {
            let keys: BTreeSet<_> = a.keys().chain(b.keys()).collect();
            return keys
                .into_iter()
                .for_each(|key| differences(&official[key], &ours[key], &format!("{path}.{key}"), found));
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            return a.iter().zip(b).for_each(|(a, b)| differences(a, b, path, found));
        }
        // Encoded JSON differs in spacing and in the order of keys.
        (Value::String(a), Value::String(b))
            if a.starts_with(['{', '[']) && parsed(a).is_some() && parsed(a) == parsed(b) =>
        {
            return;
        }
        (Value::String(text), scalar @ (Value::Number(_) | Value::Bool(_)))
        | (scalar @ (Value::Number(_) | Value::Bool(_)), Value::String(text))
            if parsed(text).is_some_and(|read| {
                read == *scalar || read.as_f64().is_some_and(|number| Some(number) == scalar.as_f64())
            }) =>
        {
            CONVERTED
        }
        (Value::Array(items), one) | (one, Value::Array(items)) if items.len() == 1 && items[0] == *one => {
            "a value has the schema's shape, a list of one or its item, where Python sends it as written"
        }
        _ => "another difference",
    };
    found.push((class, format!("{path}: {official} in Python, {ours} in Rust")));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_change_to_a_registration_is_a_difference() {
        let run = |token: &str, name: &str, size: Value| json!({ "registrations": [{ "type": token, "name": name, "inputs": { "size": size } }], "invokes": [] });
        let classes = |ours: Value| {
            let mut found = Vec::new();
            differences(&normal(&run("p:A", "a", json!(1))), &normal(&ours), "", &mut found);
            Vec::from_iter(found.into_iter().map(|(class, _)| class))
        };
        assert_eq!(classes(run("p:A", "a", json!(1))), [""; 0]);
        assert_eq!(classes(run("p:A", "a", json!("1"))), [CONVERTED]);
        let secret = json!({ SIGNATURE: SECRET, "value": 1 });
        for changed in [
            run("p:B", "a", json!(1)),
            run("p:A", "b", json!(1)),
            run("p:A", "a", json!(2)),
            run("p:A", "a", secret),
            json!({}),
        ] {
            assert!(classes(changed).contains(&"another difference"));
        }
    }
}
