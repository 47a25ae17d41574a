//! Restores what Pulumi's YAML converter leaves out of its PCL.
//!
//! Version 1.25 drops several options, and a resource's `name`, `get` and `defaultProvider`, all without a word. The
//! converted program would then delete a retained resource, or replace one. So the YAML source is read again, and
//! whatever the PCL lacks is added to it. What cannot be added refuses the conversion.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use hcl_edit::expr::{Expression, FuncCall, Object, ObjectKey};
use hcl_edit::structure::{Attribute, Block, Body};
use hcl_edit::{Decorate, Ident};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

/// The options of Pulumi YAML, which ignores their case, as PCL spells them.
const OPTIONS: &str = "additionalSecretOutputs aliases customTimeouts deleteBeforeReplace deletedWith dependsOn \
    hideDiffs ignoreChanges import parent pluginDownloadURL protect provider providers replaceOnChanges replaceWith \
    replacementTrigger retainOnDelete version";

/// The sections of a YAML program, each in the order of its entries.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Template {
    #[serde(alias = "Config")]
    config: Option<IndexMap<String, Value>>,
    #[serde(alias = "Configuration")]
    configuration: Option<IndexMap<String, Value>>,
    #[serde(alias = "Variables")]
    variables: Option<IndexMap<String, Value>>,
    #[serde(alias = "Resources")]
    resources: Option<IndexMap<String, Value>>,
    #[serde(alias = "Outputs")]
    outputs: Option<IndexMap<String, Value>>,
}

/// The completed files of the PCL program in `dir`, or `None` if it does not come from YAML. `project` is JSON.
pub fn restore(dir: &Path, project: &str) -> Result<Option<BTreeMap<String, String>>> {
    let project: Value = serde_json::from_str(project)?;
    let runtime = &project["runtime"];
    let is_here = |start: &PathBuf| start.canonicalize().ok() == dir.canonicalize().ok();
    // With `--from pcl` the CLI works in the program's own folder, whatever the project's runtime is.
    if *runtime != "yaml" && runtime["name"] != "yaml" || cli_folders().first().is_some_and(is_here) {
        return Ok(None);
    }
    ensure!(
        runtime["options"]["compiler"].is_null(),
        "Pulumi.yaml: Pulumi's converter drops options, and they cannot be restored through a `compiler`: save its \
         output as Main.yaml, and convert that"
    );
    let source = cli_folders().iter().find_map(|start| find_source(start, &project["name"])).context(
        "Pulumi's converter drops options, and the YAML program that they are restored from was not found: run \
         `pulumi convert` in its folder, without `--cwd`",
    )?;
    let template: Template = read_yaml(&source)?;
    let mut files = BTreeMap::new();
    for file in fs::read_dir(dir)?.flatten().filter(|file| file.path().extension().is_some_and(|it| it == "pp")) {
        let pcl = complete(&cratewright::read::text(&file.path())?, &template);
        files.insert(
            file.file_name().to_string_lossy().into_owned(),
            pcl.with_context(|| source.display().to_string())?,
        );
    }
    Ok(Some(files))
}

/// Where the CLI may be working. It does not say, and starts the host in the output folder.
fn cli_folders() -> Vec<PathBuf> {
    #[cfg(unix)]
    let of_parent = fs::read_link(format!("/proc/{}/cwd", std::os::unix::process::parent_id())).ok();
    #[cfg(not(unix))]
    let of_parent = None;
    of_parent.into_iter().chain(env::var_os("PWD").map(PathBuf::from)).collect()
}

/// The file that the converter has read, if the project at or above `start` is the one called `name`.
fn find_source(start: &Path, name: &Value) -> Option<PathBuf> {
    let mut files =
        start.ancestors().flat_map(|dir| ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"].map(|it| dir.join(it)));
    let file = files.find(|file| file.is_file())?;
    let project = read_yaml::<Value>(&file).ok().filter(|project| project["name"] == *name)?;
    let dir = file.parent()?.join(project["main"].as_str().unwrap_or_default());
    ["Main.json", "Main.yaml", "Pulumi.yaml"].map(|it| dir.join(it)).into_iter().find(|file| file.is_file())
}

fn read_yaml<T: for<'de> Deserialize<'de>>(file: &Path) -> Result<T> {
    // Pulumi YAML reads `no` and `on` as text.
    let options = serde_saphyr::options! { strict_booleans: true };
    serde_saphyr::from_str_with_options(&cratewright::read::text(file)?, options)
        .with_context(|| file.display().to_string())
}

fn complete(pcl: &str, template: &Template) -> Result<String> {
    let mut body: Body = pcl.parse().context("cannot read the PCL that Pulumi's converter made of it")?;
    let restorer = Restorer::new(&body, template)?;
    for (mut local, (name, value)) in body.attributes_mut().zip(entries(&template.variables)) {
        restorer.variable(local.value_mut(), value).with_context(|| format!("variables.{name}"))?;
    }
    for block in body.blocks_mut() {
        let Some(name) = logical_name(block) else { continue };
        let find = |section: &'_ Option<IndexMap<_, Value>>| section.as_ref()?.get(&name).cloned();
        match block.ident.as_str() {
            "resource" => {
                let resource = find(&template.resources).with_context(|| format!("there is no resource `{name}`"))?;
                restorer.resource(block, &resource).with_context(|| format!("resources.{name}"))?;
            }
            "config" => {
                let config = find(&template.config).or(find(&template.configuration)).unwrap_or_default();
                if field(&config, "secret") == true {
                    set(&mut block.body, "secret", true.into());
                }
            }
            _ => {}
        }
    }
    for (name, value) in entries(&template.outputs) {
        refuse_inner_dependencies(value).with_context(|| format!("outputs.{name}"))?;
    }
    Ok(body.to_string())
}

/// Writes parts of the YAML program as PCL.
struct Restorer<'a> {
    /// The identifier in PCL of each name in YAML.
    identifiers: BTreeMap<String, String>,
    /// The name of the resource that is marked `defaultProvider`, for each package that has one.
    default_providers: BTreeMap<&'a str, &'a str>,
}

impl<'a> Restorer<'a> {
    fn new(body: &Body, template: &'a Template) -> Result<Self> {
        // A local has no logical name, but the converter keeps their order.
        let (names, locals) = (entries(&template.variables).map(|(name, _)| name.clone()), body.attributes());
        ensure!(names.clone().count() == body.attributes().count(), "Pulumi's converter has left out a variable");
        let mut identifiers: BTreeMap<_, _> = names.zip(locals.map(|local| local.key.as_str().to_owned())).collect();
        let declared = body.blocks().filter(|block| !block.has_ident("output"));
        identifiers.extend(declared.filter_map(|it| Some((logical_name(it)?, it.labels.first()?.as_str().to_owned()))));

        let defaults = entries(&template.resources).filter(|(_, it)| field(it, "defaultProvider") == true);
        let package = |resource| field(resource, "type").as_str()?.strip_prefix("pulumi:providers:");
        let default_providers = defaults.filter_map(|(name, it)| Some((package(it)?, name.as_str()))).collect();
        Ok(Self { identifiers, default_providers })
    }

    /// The options of a resource or a call by their names in PCL, with the default provider where none is given.
    fn options(&self, token: &Value, given: &Value) -> Result<BTreeMap<&'static str, Value>> {
        let mut options = BTreeMap::new();
        for (name, value) in given.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            let known = OPTIONS.split_whitespace().find(|known| known.eq_ignore_ascii_case(name));
            options.insert(known.with_context(|| format!("the option `{name}` cannot be converted"))?, value.clone());
        }
        let package = token.as_str().and_then(|token| token.split(':').next());
        if let Some(provider) = package.and_then(|package| self.default_providers.get(package)) {
            options.entry("provider").or_insert(format!("${{{provider}}}").into());
        }
        Ok(options)
    }

    fn resource(&self, block: &mut Block, resource: &Value) -> Result<()> {
        refuse_inner_dependencies(resource)?;
        if let name @ Value::String(_) = field(resource, "name") {
            set(&mut block.body, "__logicalName", literal(name.as_str().unwrap_or_default()).parse()?);
        }
        if let get @ Value::Object(_) = field(resource, "get") {
            let decor = block.ident.decor().clone();
            block.ident = Ident::new("read").into();
            *block.ident.decor_mut() = decor;
            set(&mut block.body, "id", self.expression(field(get, "id")).context("get.id")?);
            for (name, value) in field(get, "state").as_object().into_iter().flatten() {
                ensure!(Ident::try_new(name.as_str()).is_ok(), "get.state: `{name}` cannot be converted");
                set(&mut block.body, name, self.expression(value).with_context(|| format!("get.state.{name}"))?);
            }
        }
        let mut options =
            block.body.remove_blocks("options").pop().unwrap_or_else(|| Block::new(Ident::new("options")));
        for (name, value) in self.options(field(resource, "type"), field(resource, "options"))? {
            // The converter gives every resource the latest version that any of them names.
            if !options.body.has_attribute(name) || name == "version" && value.is_string() {
                set(&mut options.body, name, self.expression(&value).with_context(|| format!("options.{name}"))?);
            }
        }
        if !options.body.is_empty() {
            block.body.push(options);
        }
        Ok(())
    }

    /// Completes the options of a variable that is a function call.
    fn variable(&self, local: &mut Expression, value: &Value) -> Result<()> {
        let call = value.as_object().and_then(|object| object.iter().next());
        let (Some(invoke), Some((key, content))) = (invoke_of(local), call) else {
            return refuse_inner_dependencies(value);
        };
        refuse_inner_dependencies(content)?;
        let options = match key.to_lowercase().as_str() {
            "fn::invoke" => self.options(field(content, "function"), field(content, "options"))?,
            _ => self.options(&key.get("fn::".len()..).into(), &Value::Null)?,
        };
        for (name, value) in options.iter().filter(|(name, _)| ["dependsOn", "provider"].contains(name)) {
            if invoke.args.len() < 3 {
                invoke.args.push(Object::new());
            }
            let object =
                invoke.args.get_mut(2).and_then(Expression::as_object_mut).context("options: not an object")?;
            let value = self.expression(value).with_context(|| format!("options.{name}"))?;
            let mut completed: Vec<_> = object.iter().map(|(key, it)| (key.clone(), it.expr().clone())).collect();
            completed.retain(|(key, _)| key.as_ident().is_none_or(|key| key.as_str() != *name));
            completed.push((ObjectKey::from(Ident::new(*name)), value));
            *object = completed.into_iter().collect();
        }
        Ok(())
    }

    fn expression(&self, value: &Value) -> Result<Expression> {
        Ok(self.pcl(value)?.parse()?)
    }

    fn pcl(&self, value: &Value) -> Result<String> {
        Ok(match value {
            Value::String(text) => self.interpolate(text)?,
            Value::Array(items) => {
                format!("[{}]", items.iter().map(|it| self.pcl(it)).collect::<Result<Vec<_>>>()?.join(", "))
            }
            Value::Object(fields) => {
                let entry = |(key, value): (&String, _)| {
                    ensure!(
                        !key.to_lowercase().starts_with("fn::"),
                        "`{key}` cannot be converted here: make it a variable"
                    );
                    Ok(format!("{} = {}", literal(key), self.pcl(value)?))
                };
                format!("{{ {} }}", fields.iter().map(entry).collect::<Result<Vec<_>>>()?.join(", "))
            }
            scalar => scalar.to_string(),
        })
    }

    /// Text in which `${name.property}` is a reference and `$$` is a dollar sign.
    fn interpolate(&self, mut text: &str) -> Result<String> {
        let (mut parts, mut plain) = (Vec::new(), String::new());
        while let Some((before, after)) = text.split_once('$') {
            plain += before;
            if let Some((reference, rest)) = after.strip_prefix('{').and_then(|after| after.split_once('}')) {
                let (name, path) = reference.split_at(reference.find(['.', '[']).unwrap_or(reference.len()));
                let Some(identifier) = self.identifiers.get(name) else {
                    bail!("`${{{reference}}}` cannot be converted here: make it a variable");
                };
                parts.push((std::mem::take(&mut plain), format!("{identifier}{path}")));
                text = rest;
            } else {
                plain.push('$');
                text = after.strip_prefix('$').unwrap_or(after);
            }
        }
        plain += text;
        Ok(match &parts[..] {
            [(before, reference)] if before.is_empty() && plain.is_empty() => reference.clone(),
            _ => {
                let start = parts.iter().map(|(before, reference)| format!("{}${{{reference}}}", escape(before)));
                format!("\"{}{}\"", start.collect::<String>(), escape(&plain))
            }
        })
    }
}

/// The converter drops `dependsOn` from every function call, and only a variable's own call can be found again.
fn refuse_inner_dependencies(value: &Value) -> Result<()> {
    ensure!(
        field(field(field(value, "fn::invoke"), "options"), "dependsOn").is_null(),
        "a function call with `dependsOn` cannot be converted here: make it a variable"
    );
    let (items, fields) =
        (value.as_array().into_iter().flatten(), value.as_object().into_iter().flat_map(|it| it.values()));
    items.chain(fields).try_for_each(refuse_inner_dependencies)
}

/// The call in `invoke(..)` or `invoke(..).property`.
fn invoke_of(expression: &mut Expression) -> Option<&mut FuncCall> {
    match expression {
        Expression::Traversal(traversal) => invoke_of(&mut traversal.expr),
        Expression::FuncCall(call) if call.name.name.as_str() == "invoke" => Some(call),
        _ => None,
    }
}

fn entries(section: &Option<IndexMap<String, Value>>) -> impl Iterator<Item = (&String, &Value)> + Clone {
    section.iter().flatten()
}

/// The value of a key in any case, or null.
fn field<'v>(object: &'v Value, name: &str) -> &'v Value {
    let found = object.as_object().into_iter().flatten().find(|(key, _)| key.eq_ignore_ascii_case(name));
    found.map_or(&Value::Null, |(_, value)| value)
}

fn logical_name(block: &Block) -> Option<String> {
    Some(block.body.get_attribute("__logicalName")?.value.as_str()?.to_owned())
}

fn set(body: &mut Body, name: &str, value: Expression) {
    body.remove_attribute(name);
    body.push(Attribute::new(Ident::new(name), value));
}

fn literal(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

/// Text as it is written between PCL's quotes.
fn escape(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].replace("${", "$${").replace("%{", "%%{")
}
