//! Shapes of schema, at any size, on which a careless step would compare everything with everything else.

use serde_json::{Map, Value, json};

pub struct Shape {
    /// The subcommand of `cratewright`.
    pub command: &'static str,
    pub size: usize,
    /// What the size counts.
    pub of: &'static str,
    /// The schemas that the command is given, at some size.
    pub schemas: fn(usize) -> Vec<Value>,
}

pub const SHAPES: [Shape; 6] = [
    Shape { command: "generate", size: 3_000, of: "modules", schemas: modules },
    Shape { command: "generate", size: 10_000, of: "descriptions that mention each other", schemas: mentions },
    Shape { command: "diff", size: 3_000, of: "renamed properties", schemas: renamed_properties },
    Shape { command: "diff", size: 30_000, of: "values of an enum, each replaced", schemas: replaced_values },
    Shape { command: "diff", size: 1_000, of: "chained modules", schemas: chained_modules },
    Shape { command: "reference", size: 1_000, of: "resources that share as many types", schemas: shared_types },
];

fn schema(resources: Value, types: Value) -> Value {
    json!({ "name": "p", "version": "1.0.0", "resources": resources, "types": types })
}

fn object(size: usize, entry: impl Fn(usize) -> (String, Value)) -> Value {
    (0..size).map(entry).collect::<Map<_, _>>().into()
}

fn resource(properties: Value) -> Value {
    json!({ "inputProperties": properties, "properties": properties })
}

/// Properties of which one holds that type.
fn holding(token: String) -> Value {
    json!({ "next": { "$ref": format!("#/types/{token}") } })
}

fn modules(size: usize) -> Vec<Value> {
    vec![schema(object(size, |n| (format!("p:m{n}:R"), resource(json!({ "name": { "type": "string" } })))), json!({}))]
}

fn mentions(size: usize) -> Vec<Value> {
    let property = |n| {
        let description = format!("Conflicts with `field_{}` and `absent_{n}`.", (n + 1) % size);
        (format!("field{n}"), json!({ "type": "string", "description": description }))
    };
    vec![schema(json!({ "p:m:R": resource(object(size, property)) }), json!({}))]
}

fn renamed_properties(size: usize) -> Vec<Value> {
    let properties = |ending| object(size, |n| (format!("field{n}{ending}"), json!({ "type": "string" })));
    ["", "Name"].map(|ending| schema(json!({ "p:m:R": resource(properties(ending)) }), json!({}))).into()
}

fn replaced_values(size: usize) -> Vec<Value> {
    let values = |prefix| Vec::from_iter((0..size).map(|n| json!({ "value": format!("{prefix}{n}") })));
    let types = |prefix| json!({ "p:m:E": { "type": "string", "enum": values(prefix) } });
    ["old", "new"].map(|prefix| schema(json!({ "p:m:R": resource(holding("p:m:E".into())) }), types(prefix))).into()
}

/// Each module's type holds that of the next, and the last link goes.
fn chained_modules(size: usize) -> Vec<Value> {
    let resources = object(size, |n| (format!("p:m{n}:R"), resource(holding(format!("p:m{n}:T")))));
    let types = |links| {
        let properties = |n| if n < links { holding(format!("p:m{}:T", n + 1)) } else { json!({}) };
        object(size, |n| (format!("p:m{n}:T"), json!({ "type": "object", "properties": properties(n) })))
    };
    [size - 1, size - 2].map(|links| schema(resources.clone(), types(links))).into()
}

fn shared_types(size: usize) -> Vec<Value> {
    let held = |n: usize| holding(format!("p:m:T{}", n % size));
    let types = object(size, |n| (format!("p:m:T{n}"), json!({ "type": "object", "properties": held(n + 1) })));
    vec![schema(object(size, |n| (format!("p:m:R{n}"), resource(held(n)))), types)]
}
