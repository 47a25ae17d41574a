//! Random objects of a custom resource, as JSON and as the Rust that builds them.
//!
//! Values come from the definition as the server prints it, and only names from the plan, so that a property which the
//! reader loses or mistypes stops the sweep.

use anyhow::{Context, Result, bail};
use cratewright::internal::plan::{ObjectId, Plan, Ty};
use fastrand::Rng;
use serde_json::{Map, Value, json};

/// Makes values for schemas.
pub struct Random {
    pub rng: Rng,
    /// The chance that an optional property is set.
    pub density: f32,
}

impl Random {
    /// The properties of an object, but for those `left_out`.
    pub fn properties(&mut self, schema: &Value, left_out: &[&str]) -> Map<String, Value> {
        let is_required = |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
        let mut object = Map::new();
        for (name, schema) in schema["properties"].as_object().into_iter().flatten() {
            let is_needed = is_required(name) && schema["default"].is_null();
            if !left_out.contains(&name.as_str()) && (is_needed || self.rng.f32() < self.density) {
                object.insert(name.clone(), self.value(schema));
            }
        }
        object
    }

    pub fn value(&mut self, schema: &Value) -> Value {
        let listed = schema["enum"].as_array().into_iter().flatten().filter(|value| !value.is_null());
        if let Some(value) = self.rng.choice(Vec::from_iter(listed)) {
            return value.clone();
        }
        let count = if self.density < 1.0 { self.rng.usize(1..3) } else { 1 };
        match schema["type"].as_str() {
            _ if schema["x-kubernetes-int-or-string"] == true && self.rng.bool() => self.rng.u8(1..100).into(),
            Some("boolean") => self.rng.bool().into(),
            Some("integer") => self.rng.u8(1..100).into(),
            Some("number") => (f64::from(self.rng.u8(..)) + 0.5).into(),
            Some("array") => (0..count).map(|_| self.value(&schema["items"])).collect(),
            Some("object") if schema["x-kubernetes-embedded-resource"] == true => {
                let mut object = self.properties(schema, &[]);
                let identity =
                    [("apiVersion", "v1".into()), ("kind", "Pod".into()), ("metadata", json!({ "name": "a" }))];
                object.extend(identity.map(|(name, value)| (name.to_owned(), value)));
                object.into()
            }
            Some("object") if schema["properties"].is_object() => self.properties(schema, &[]).into(),
            Some("object") => {
                let values = &schema["additionalProperties"];
                let is_open = !values.is_null() || schema["x-kubernetes-preserve-unknown-fields"] == true;
                (0..count).filter(|_| is_open).map(|_| (self.word(), self.value(values))).collect()
            }
            _ => self.word().into(),
        }
    }

    /// Eight letters, which most patterns take, and which are base64 too.
    fn word(&mut self) -> String {
        (0..8).map(|_| self.rng.lowercase()).collect()
    }
}

/// The calls of the setters that give an argument struct these properties.
pub fn setters(plan: &Plan<'_>, id: ObjectId, properties: &Map<String, Value>) -> Result<String> {
    let mut calls = String::new();
    for (wire, value) in properties {
        let field = plan[id].field(wire).with_context(|| format!("{} has no setter for {wire}", plan[id].token))?;
        let value = rust(plan, &field.ty, value).with_context(|| format!("{}.{wire}", plan[id].token))?;
        calls += &format!("\n.{}({value})", field.name);
    }
    Ok(calls)
}

/// A value in its most strictly typed form: never as a string for an enum, nor as JSON for an object.
fn rust(plan: &Plan<'_>, ty: &Ty, value: &Value) -> Result<String> {
    Ok(match (ty, value) {
        (Ty::Bool, Value::Bool(_)) | (Ty::Integer | Ty::Number, Value::Number(_)) => value.to_string(),
        (Ty::String, Value::String(text)) => format!("{text:?}"),
        (Ty::Any, _) => format!("pulumi::serde_json::json!({value})"),
        (Ty::List(item), Value::Array(items)) => {
            format!("[{}]", items.iter().map(|one| rust(plan, item, one)).collect::<Result<Vec<_>>>()?.join(", "))
        }
        (Ty::Map(item), Value::Object(entries)) => {
            let entries = entries.iter().map(|(key, one)| Ok(format!("({key:?}, {})", rust(plan, item, one)?)));
            format!("[{}]", entries.collect::<Result<Vec<_>>>()?.join(", "))
        }
        (Ty::Object(id), Value::Object(properties)) => {
            let args = plan[*id].args.as_ref().context("it cannot be written")?;
            format!("{}::new(){}", args.absolute(), setters(plan, *id, properties)?)
        }
        (Ty::Enum(id), _) => {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let variant = plan[*id].variants.iter().find(|variant| variant.model.value.to_string() == text);
            format!(
                "{}::{}",
                plan[*id].path.absolute(),
                variant.with_context(|| format!("no variant is {value}"))?.name
            )
        }
        (Ty::Union(id), Value::Number(_)) => format!("{}::Integer({value})", plan[*id].path.absolute()),
        (Ty::Union(id), Value::String(text)) => format!("{}::String({text:?}.into())", plan[*id].path.absolute()),
        _ => bail!("{value} is no {ty:?}"),
    })
}
