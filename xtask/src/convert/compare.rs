//! Whether two configurations mean the same, as far as `validate` and `show -config -json` can tell.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::Value;

use super::engine::Examined;

/// The variable and the local through which a stack's secret literals are looked up.
pub const SECRETS: &str = "secrets_of_main";

/// Asks the engine for the value of a constant that is written as an expression.
type Evaluate<'a> = &'a dyn Fn(&Value) -> Result<Value>;

/// A line for each way in which what a program wrote differs from its source.
pub fn differences(before: &Examined, after: &Examined, evaluate: Evaluate<'_>) -> Vec<String> {
    let mut found = Vec::new();
    match (before, after) {
        _ if before.error.is_some() != after.error.is_some() || before.shown.is_some() != after.shown.is_some() => {
            found.push(format!("`validate` said {:?}, and now says {:?}", before.error, after.error));
        }
        (Examined { shown: Some(before), .. }, Examined { shown: Some(after), .. }) => {
            walk("", &comparable(before), &comparable(after), evaluate, &mut found);
        }
        _ => {}
    }
    found
}

/// A module with its resources by address, and without what may differ.
fn comparable(module: &Value) -> Value {
    let mut module = module.clone();
    let resources = module["resources"].as_array().into_iter().flatten();
    module["resources"] = resources.map(|it| (it["address"].as_str().unwrap_or_default(), it.clone())).collect();
    module["variables"]
        .as_object_mut()
        .into_iter()
        .for_each(|variables| variables.retain(|name, _| !name.contains(SECRETS)));
    for call in module["module_calls"].as_object_mut().into_iter().flat_map(|calls| calls.values_mut()) {
        // The program runs in another folder, so the way to a local module is another. What it finds there counts.
        call["source"] = Value::Null;
    }
    // A program declares each provider that it uses, where its source may leave one implied.
    let is_stated =
        |it: &Value| !it["expressions"].is_null() || !it["version_constraint"].is_null() || !it["alias"].is_null();
    module["provider_config"]
        .as_object_mut()
        .into_iter()
        .for_each(|providers| providers.retain(|_, provider| is_stated(provider)));
    for resource in module["resources"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
        let key = resource["provider_config_key"].as_str().and_then(|key| key.rsplit(':').next());
        resource["provider_config_key"] = key.into();
    }
    module
}

fn walk(path: &str, before: &Value, after: &Value, evaluate: Evaluate<'_>, found: &mut Vec<String>) {
    let is_expression = |it: &Value| it.get("constant_value").is_some() || it["references"].is_array();
    let is_same = match (before, after) {
        _ if path.starts_with(".module_calls.") && path.ends_with(".module") => {
            before["variables"] == after["variables"]
        }
        _ if path.ends_with(".default") && path.starts_with(".variables") => is_same_constant(before, after),
        _ if path.ends_with(".depends_on") => names(before) == names(after),
        // A `count` or `for_each` that calls a function on constants is left out, but JSON shows its text.
        (Value::Null, _) if path.ends_with("_expression") => {
            after["references"].is_null() && after.to_string().contains("${")
        }
        _ if is_expression(before) || is_expression(after) => is_same_expression(before, after, evaluate),
        (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
            let items = before.iter().zip(after).enumerate();
            items.for_each(|(at, (before, after))| walk(&format!("{path}[{at}]"), before, after, evaluate, found));
            true
        }
        (Value::Object(_), Value::Object(_)) | (Value::Object(_), Value::Null) | (Value::Null, Value::Object(_))
            if before.is_null() == after.is_null()
                || !path.starts_with(".resources.")
                || path.ends_with("expressions") =>
        {
            for key in
                [before, after].iter().filter_map(|it| it.as_object()).flat_map(|it| it.keys()).collect::<BTreeSet<_>>()
            {
                walk(&format!("{path}.{key}"), &before[key], &after[key], evaluate, found);
            }
            true
        }
        _ => before == after,
    };
    found.extend((!is_same).then(|| format!("{path} was {before}, and is {after}")));
}

fn names(list: &Value) -> BTreeSet<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).filter(|name| !name.contains(SECRETS)).collect()
}

/// `after` is from JSON, whose `constant_value` is just its text.
fn is_same_expression(before: &Value, after: &Value, evaluate: Evaluate<'_>) -> bool {
    let written = &after["constant_value"];
    match before.get("constant_value") {
        _ if names(&before["references"]) != names(&after["references"]) => false,
        Some(constant) if written.to_string().contains("${") || written.to_string().contains("%{") => {
            evaluate(written).is_ok_and(|value| is_same_constant(constant, &value))
        }
        Some(constant) => is_same_constant(constant, written),
        None => before.is_null() == written.is_null(),
    }
}

/// The engine converts a literal to its argument's type, and takes null for absent.
fn is_same_constant(before: &Value, after: &Value) -> bool {
    fn plain(value: &Value) -> Value {
        match value {
            Value::Bool(flag) => flag.to_string().into(),
            Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
            Value::Array(items) => items.iter().map(plain).collect(),
            Value::Object(fields) => {
                let fields: BTreeMap<_, _> = fields.iter().filter(|(_, value)| !value.is_null()).collect();
                fields.into_iter().map(|(key, value)| (key.clone(), plain(value))).collect()
            }
            other => other.clone(),
        }
    }
    plain(before) == plain(after)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_kind_of_change_is_seen() {
        let module = json!({
            "resources": [{ "address": "a.b", "depends_on": ["c.d"], "expressions": {
                "size": { "constant_value": 80 },
                "rule": [{ "name": { "references": ["var.x"], "constant_value": "${var.x}" } }],
                "flag": [{}],
            } }],
            "variables": { "x": { "default": "one" } },
        })
        .to_string();
        let examined = |text: &str| Examined { error: None, shown: serde_json::from_str(text).ok() };
        let before = examined(
            &module.replace(r#""constant_value":"${var.x}","#, "").replace(r#","constant_value":"${var.x}""#, ""),
        );
        let count = |from, to| differences(&before, &examined(&module.replace(from, to)), &|_| anyhow::bail!("")).len();
        assert_eq!(count("80", "\"80\""), 0);
        for (from, to) in
            [("80", "81"), ("a.b", "a.c"), ("c.d", "c.e"), ("var.x", "var.y"), ("one", "two"), ("[{}]", "[]")]
        {
            assert_ne!(count(from, to), 0, "{to}");
        }
    }
}
