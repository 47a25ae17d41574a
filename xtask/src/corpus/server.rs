//! `cargo xtask corpus --server`: random typed objects of every custom resource, on a real API server.
//!
//! Random values seldom meet a definition's patterns and CEL rules. So the objects first go to definitions without
//! those, which have to take and keep every one. Whatever the published definitions then refuse is for such a rule.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cratewright::internal::plan::{Plan, Source};
use cratewright::{Package, read};
use serde_json::{Value, json};
use testkit::{Cluster, Workspace, succeed};

use super::objects::{self, Random};
use crate::schemas::Entry;
use crate::{process, tools};

/// The keywords that no Rust type stands for.
const VALUE_RULES: &str = "allOf anyOf oneOf not format pattern minimum maximum exclusiveMinimum exclusiveMaximum \
    multipleOf minLength maxLength minItems maxItems minProperties maxProperties x-kubernetes-validations \
    x-kubernetes-list-type x-kubernetes-list-map-keys";

/// One object that the program declares.
struct Object {
    /// All that the program is to send.
    sent: Value,
    /// What a controller might report.
    status: Option<Value>,
    /// Its type as `kubectl` takes it: `PLURAL.VERSION.GROUP`.
    resource: String,
}

pub fn round_trips(sets: &[PathBuf], count: usize) -> Result<()> {
    let (tools, host) = (tools::find()?, process::build_host()?);
    for set in sets {
        let sandbox = tools.sandbox(&process::target_dir()?.join("cluster")).with_path(&host);
        let cluster = Cluster::start(sandbox).context("there is no cluster to use")?;
        let version = testkit::tools::KUBERNETES_PROVIDER_VERSION.parse().ok();
        let kubernetes = read::file(&testkit::tools::kubernetes_schema())?.with_version(version).package;
        round_trip(&cluster, set, kubernetes, count).with_context(|| set.display().to_string())?;
    }
    Ok(())
}

fn round_trip(cluster: &Cluster, set: &Path, kubernetes: Package, count: usize) -> Result<()> {
    let entry = Entry::of_folder(set, Some(kubernetes))?;
    cluster.kubectl(&["apply", "--server-side", "--filename", &set.to_string_lossy()]);
    let (work, printed) = (cluster.sandbox().work(), cluster.kubectl(&["get", "crd", "--output", "yaml"]));
    testkit::write(&work.join("printed.yaml"), &printed);
    let context = read::Context { name: Some(&entry.package.name), with: &entry.with };
    let reread = read::any(&work.join("printed.yaml"), context)?.package;
    let is_same = (&reread.resources, &reread.types) == (&entry.package.resources, &entry.package.types);
    ensure!(is_same, "what `kubectl get crd` prints gives another crate than the files do");

    let published: Value = serde_json::from_str(&cluster.kubectl(&["get", "crd", "--output", "json"]))?;
    let published = published["items"].as_array().context("`kubectl get` prints a list")?;
    let objects = build(&entry, published, count, &work)?;

    install(cluster, published, true);
    succeed(&mut pulumi(cluster, "stack init lenient"));
    succeed(&mut pulumi(cluster, "up --yes --skip-preview"));
    let state: Value = serde_json::from_str(&succeed(&mut pulumi(cluster, "stack export --show-secrets")))?;
    let declared = state["deployment"]["resources"].as_array().into_iter().flatten();
    let inputs = BTreeMap::from_iter(declared.filter_map(|one| Some((one["urn"].as_str()?.rsplit("::").next()?, one))));
    for (name, Object { sent, status, resource }) in &objects {
        let mut inputs =
            inputs.get(name.as_str()).with_context(|| format!("{name} is not deployed"))?["inputs"].clone();
        // The provider adds the namespace.
        inputs["metadata"] = json!({ "name": name });
        ensure!(revealed(inputs) == *sent, "{name} is not sent as it is built");
        if let Some(status) = status {
            let patch = json!({ "status": status }).to_string();
            cluster.kubectl(&["patch", resource, name, "--subresource=status", "--type=merge", "--patch", &patch]);
        }
    }
    succeed(&mut pulumi(cluster, "up --yes --skip-preview --refresh"));
    let decoded = serde_json::from_str::<Value>(&succeed(&mut pulumi(cluster, "stack output --json --show-secrets")))?;
    let (mut values, all) = (0, stored(cluster, &objects)?);
    ensure!(all.len() == objects.len(), "the server has only {} of {} objects", all.len(), objects.len());
    for (name, stored) in all {
        values += kept(&objects[&name].sent, &stored).context(name.clone())?;
        for (key, value) in stored.as_object().into_iter().flatten().filter(|(key, _)| *key != "metadata") {
            ensure!(decoded[format!("{name}.{key}")] == *value, "{name}.{key} is not decoded as the server has it");
        }
    }

    install(cluster, published, false);
    succeed(&mut pulumi(cluster, "stack init published"));
    pulumi(cluster, "up --yes --skip-preview --continue-on-error").output()?;
    let taken = stored(cluster, &objects)?;
    for (name, stored) in &taken {
        kept(&objects[name].sent, stored).context(name.clone())?;
    }
    ensure!(!taken.is_empty(), "the published definitions take no object at all");
    println!(
        "{}: {} objects of {} resources, with {values} values, are stored unpruned and decode. With the value rules, \
         the server takes {} of them.",
        entry.name,
        objects.len(),
        entry.package.resources.len(),
        taken.len()
    );
    Ok(())
}

/// Builds the program, and makes `project` a Pulumi project that runs it. The first object of each resource has every
/// property, and each later one has fewer.
fn build(entry: &Entry, definitions: &[Value], count: usize, project: &Path) -> Result<BTreeMap<String, Object>> {
    let (workspace, names) = (Workspace::new("server"), entry.crate_names());
    entry.generate(&workspace)?;
    let sources = [(&entry.package, &names[0]), (&entry.with[0], &names[1])]
        .map(|(package, name)| Source { crate_name: Some(name), ..package.into() });
    let plan = Plan::new(sources[0], &sources)?;
    let (mut objects, mut functions, mut rng) = (BTreeMap::new(), Vec::new(), fastrand::Rng::with_seed(1));
    for spec in definitions.iter().map(|definition| &definition["spec"]) {
        for version in spec["versions"].as_array().into_iter().flatten().filter(|version| version["served"] == true) {
            let [group, kind, plural, version_name] =
                [&spec["group"], &spec["names"]["kind"], &spec["names"]["plural"], &version["name"]]
                    .map(|text| text.as_str().unwrap_or_default());
            let token = format!("kubernetes:{group}/{version_name}:{kind}");
            let resource = plan.resource(&token).with_context(|| format!("the crate lacks {token}"))?;
            let schema = &version["schema"]["openAPIV3Schema"];
            for index in 0..count {
                let name = format!("{plural}-{version_name}-{index}");
                let mut random = Random { rng: rng.fork(), density: 1.0 / (1.0 + index as f32 / 2.0) };
                let mut sent = random.properties(schema, &["apiVersion", "kind", "metadata", "status"]);
                if let Some(spec) = schema["properties"].get("spec").filter(|_| !sent.contains_key("spec")) {
                    sent.insert("spec".to_owned(), random.value(spec));
                }
                sent.insert("metadata".to_owned(), json!({ "name": name }));
                let args = plan[resource.inputs].args.as_ref().context("a resource has arguments")?.absolute();
                let setters = objects::setters(&plan, resource.inputs, &sent)?;
                let mut body =
                    format!("let it = {}::new(ctx, {name:?}, {args}::new(){setters});", resource.path.absolute());
                for field in &plan[resource.outputs].fields {
                    // `map` decodes the value, and encodes what it is given back.
                    body += &format!("\nctx.export(\"{name}.{}\", it.{}().map(|it| it));", field.wire(), field.getter);
                }
                functions.push(body);
                sent.insert("apiVersion".to_owned(), format!("{group}/{version_name}").into());
                sent.insert("kind".to_owned(), kind.into());
                let status =
                    schema["properties"].get("status").filter(|_| !version["subresources"]["status"].is_null());
                let (status, resource) =
                    (status.map(|it| random.value(it)), format!("{plural}.{version_name}.{group}"));
                objects.insert(name, Object { sent: sent.into(), status, resource });
            }
        }
    }
    let program = format!("objects-{}", entry.name);
    let sdks = Vec::from_iter(names.iter().map(|name| format!("{}/{name}", entry.name)));
    workspace.package(&program, &[&sdks[0], &sdks[1]]);
    let calls = String::from_iter((0..functions.len()).map(|index| format!("object_{index}(ctx);\n")));
    let mut main = format!("#![allow(deprecated)]\nuse {}::pulumi;\n", plan.library());
    main += &format!("fn main() -> std::process::ExitCode {{\npulumi::run(|ctx| {{\n{calls}Ok(())\n}})\n}}\n");
    for (index, body) in functions.iter().enumerate() {
        main += &format!("fn object_{index}(ctx: &pulumi::Context) {{\n{body}\n}}\n");
    }
    workspace.write(format!("{program}/src/main.rs"), &main);
    process::run(workspace.cargo("build").args(["--quiet", "--package", &program]))?;
    let options = json!({ "binary": Workspace::target_dir().join("debug").join(program) });
    let settings = json!({ "name": "objects", "runtime": { "name": "rust", "options": options } });
    testkit::write(&project.join("Pulumi.yaml"), &settings.to_string());
    Ok(objects)
}

/// Replaces the cluster's definitions, which deletes their objects.
fn install(cluster: &Cluster, definitions: &[Value], is_lenient: bool) {
    let items = definitions.iter().map(|definition| {
        let (metadata, mut spec) = (&definition["metadata"], definition["spec"].clone());
        for version in spec["versions"].as_array_mut().into_iter().flatten().filter(|_| is_lenient) {
            drop_value_rules(&mut version["schema"]["openAPIV3Schema"]);
        }
        let metadata = json!({ "name": metadata["name"], "annotations": metadata["annotations"] });
        json!({ "apiVersion": definition["apiVersion"], "kind": definition["kind"], "metadata": metadata, "spec": spec })
    });
    let documents = String::from_iter(items.map(|item| format!("{item}\n")));
    testkit::write(&cluster.sandbox().work().join("definitions.json"), &documents);
    cluster.kubectl(&["delete", "crd", "--all"]);
    cluster.kubectl(&["apply", "--server-side", "--filename", "definitions.json"]);
    cluster.kubectl(&["wait", "crd", "--all", "--for=condition=Established"]);
}

fn drop_value_rules(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| !VALUE_RULES.split(' ').any(|rule| rule == keyword));
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(drop_value_rules),
            ("items" | "additionalProperties", inner) => drop_value_rules(inner),
            _ => {}
        }
    }
}

fn pulumi(cluster: &Cluster, arguments: &str) -> Command {
    let mut command = cluster.sandbox().command("pulumi");
    command.arg("--non-interactive").args(arguments.split(' '));
    command
}

/// Those of the objects that the server has, each in its own version.
fn stored(cluster: &Cluster, objects: &BTreeMap<String, Object>) -> Result<BTreeMap<String, Value>> {
    let mut stored = BTreeMap::new();
    for resource in BTreeSet::from_iter(objects.values().map(|object| &object.resource)) {
        let list: Value = serde_json::from_str(&cluster.kubectl(&["get", resource, "--output", "json"]))?;
        for item in list["items"].as_array().into_iter().flatten() {
            let name = item["metadata"]["name"].as_str().unwrap_or_default();
            if objects.get(name).is_some_and(|object| object.resource == *resource) {
                stored.insert(name.to_owned(), item.clone());
            }
        }
    }
    Ok(stored)
}

/// A value of an exported stack, without the wrappers of its secrets.
fn revealed(value: Value) -> Value {
    match value {
        Value::Object(entries) => match entries.get("plaintext").and_then(Value::as_str) {
            Some(text) => revealed(serde_json::from_str(text).unwrap_or_default()),
            None => entries.into_iter().map(|(key, value)| (key, revealed(value))).collect(),
        },
        Value::Array(items) => items.into_iter().map(revealed).collect(),
        other => other,
    }
}

/// How many values were sent, if the server has them all. It may have more: defaults, and its own metadata.
fn kept(sent: &Value, stored: &Value) -> Result<usize> {
    match (sent, stored) {
        (Value::Object(sent), Value::Object(_)) => {
            sent.iter().map(|(key, value)| kept(value, &stored[key]).context(key.clone())).sum()
        }
        (Value::Array(sent), Value::Array(stored)) if sent.len() == stored.len() => {
            sent.iter().zip(stored).map(|(sent, stored)| kept(sent, stored)).sum()
        }
        _ if sent == stored => Ok(1),
        _ => anyhow::bail!("{sent} was sent, and the server has {stored}"),
    }
}
