//! The top level of the file.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::marks::Sensitivity;
use super::meta::put;
use super::secrets::SecretLiterals;
use super::secrets_file::{SecretsFile, Stamped};
use super::{JsonMap, Renderer, Unset, literal, print, text};
use crate::credentials::check_none_in_backend;
use crate::error::{Error, Result};
use crate::reference::stray;
use crate::stack::resource::Kind;
use crate::stack::{Block, Content, State};

/// The file's first entry, by which a later run knows that it may replace the file.
pub(crate) const NOTICE: &str = "Written by a Cratewright stack. Edit the Rust program, not this file.";

/// The sections in which blocks with the same labels make a list.
const LISTED: [&str; 4] = ["import", "moved", "provider", "removed"];

/// A stack as JSON.
pub(crate) struct Rendered {
    /// Each block's address, the keys under which it goes in the file, and its body.
    pub blocks: Vec<(String, Vec<String>, Json)>,
    /// The file without those blocks.
    rest: Json,
    /// The file of secrets, if there are any.
    secrets: Option<SecretsFile>,
    /// The addresses of the variables whose default is in that file.
    pub hidden_defaults: Vec<String>,
    pub warnings: Vec<String>,
}

impl Rendered {
    /// The text of the file, and that of the file of secrets.
    pub fn into_texts(self) -> (String, Option<Stamped>) {
        let mut json = self.rest;
        for (_, keys, body) in self.blocks {
            // Indexing makes the objects on the way, so no section is empty, which the engine would refuse.
            let place = keys.iter().fold(&mut json, |json, key| &mut json[key]);
            if LISTED.contains(&keys[0].as_str()) { push(place, body) } else { add(place, body) }
        }
        let secrets = self.secrets.map(|file| file.finish(&mut json));
        (print(json), secrets)
    }
}

/// Renders a stack for the file `STEM.tf.json` in `folder`.
pub(crate) fn render(state: &State, folder: &Path, stem: &str) -> Result<Rendered> {
    let secret_literals = SecretLiterals::of_stack(state);
    let mut document = Document {
        state,
        folder,
        renderer: Renderer {
            secrets_file: Some(SecretsFile::new(stem)),
            ..Renderer::new(Some(state.id), &secret_literals)
        },
        sensitivity: Sensitivity::new(&state.blocks),
        json: json!({ "//": NOTICE }),
    };
    let (mut errors, mut warnings, mut blocks) = (state.errors.clone(), Vec::new(), Vec::new());
    for (address, block) in &state.blocks {
        let rendered = stray::check_no_json_text(block).and_then(|()| document.block(address, block));
        match rendered.and_then(|(keys, body)| stray::check_no_marker(&body).map(|()| (keys, body))) {
            Ok((keys, body)) => blocks.push((address.clone(), keys, body)),
            Err(error) => errors.push(error.at(address)),
        }
        if let Content::Resource(resource) = &block.content {
            warnings.extend(resource.unused_provider().map(|warning| format!("{address}: {warning}")));
        }
    }
    errors.extend(document.state_changes().err());
    errors.extend(document.settings().err());
    errors.extend(stray::check_no_marker(&document.json).err());
    Error::check(&errors)?;
    let secrets = document.secrets()?;
    stray::check_none_displayed(state.id)?;
    let hidden_defaults = secret_literals.defaults.clone();
    Ok(Rendered { blocks, rest: document.json, secrets, hidden_defaults, warnings })
}

struct Document<'a> {
    state: &'a State,
    folder: &'a Path,
    renderer: Renderer<'a>,
    sensitivity: Sensitivity<'a>,
    /// The parts of the file that are not among the stack's blocks.
    json: Json,
}

impl Document<'_> {
    /// The keys under which a block goes in the file, and its body.
    fn block(&mut self, address: &str, Block { label, content, repeat, check }: &Block) -> Result<(Vec<String>, Json)> {
        let (renderer, repeat, label) = (&mut self.renderer, repeat.as_deref(), label.as_str());
        renderer.secrets_file.iter_mut().for_each(|file| file.enter_block(address));
        let (keys, body): (&[&str], Json) = match content {
            Content::Resource(provider) if provider.kind == Kind::Provider => {
                let mut body =
                    renderer.arguments(provider, &["alias", "count", "depends_on", "for_each", "source", "version"])?;
                put(&mut body, "alias", Some(label).filter(|label| !label.is_empty()));
                (&["provider", &provider.name], body.into())
            }
            Content::Resource(resource) => {
                let body =
                    renderer.repeated(repeat, &|renderer| renderer.resource(resource, label, &self.state.blocks))?;
                match check {
                    Some(check) => (&["check", check, "data", &resource.name, label], body.into()),
                    None => (&[resource.kind.section(), &resource.name, label], body.into()),
                }
            }
            Content::Module(module) => (
                &["module", label],
                renderer.repeated(repeat, &|renderer| renderer.module(module, self.folder))?.into(),
            ),
            Content::Variable(variable) => (&["variable", label], renderer.input_variable(variable, address)?.into()),
            Content::Local(value) => (&["locals", label], renderer.template(value, Unset::Fill)?),
            Content::Output(value, options) => {
                let sensitive = options.sensitive || self.sensitivity.is_sensitive(value);
                (&["output", label], renderer.output(value, options, sensitive)?.into())
            }
            Content::Placed(keys, body) => {
                for name in ["backend", "cloud"] {
                    content.setting(name).map_or(Ok(()), |settings| check_none_in_backend(name, settings))?;
                }
                return Ok((keys.clone(), renderer.template(body, Unset::Omit)?));
            }
        };
        Ok((keys.iter().map(|key| (*key).to_owned()).collect(), body))
    }

    /// The file of secrets, if there are any.
    fn secrets(&mut self) -> Result<Option<SecretsFile>> {
        let Some(file) = self.renderer.secrets_file.take().filter(|file| !file.is_empty()) else { return Ok(None) };
        let name = &file.name;
        if ["var", "local"].iter().any(|section| self.state.blocks.contains_key(&format!("{section}.{name}"))) {
            return Err(Error::new(format_args!("the name {name:?} is taken by the stack's secrets")));
        }
        file.check_no_marker()?;
        Ok(Some(file))
    }

    /// `import`, `moved` and `removed`.
    fn state_changes(&mut self) -> Result<()> {
        self.renderer.secrets_file.iter_mut().for_each(|file| file.enter_block("import"));
        let mut changes = Vec::new();
        for import in &self.state.imports {
            changes.push(("import", self.renderer.import(import).map_err(|error| error.at("import"))?.into()));
        }
        for (from, to) in &self.state.moves {
            let to = self.renderer.instance_address(to).map_err(|error| error.at("moved"))?;
            changes.push(("moved", json!({ "from": from, "to": to })));
        }
        for from in &self.state.removals {
            // Without `destroy`, OpenTofu forgets the object and Terraform destroys it.
            changes.push(("removed", json!({ "from": from, "lifecycle": { "destroy": false } })));
        }
        // They are written in the order of their text, so that the program's order does not show.
        let mut sorted: Vec<(String, &str, Json)> = Vec::new();
        for (section, block) in changes {
            let text = print(block.clone());
            sorted.insert(sorted.partition_point(|(other, ..)| *other < text), (text, section, block));
        }
        for (_, section, block) in sorted {
            push(&mut self.json[section], block);
        }
        Ok(())
    }

    /// The `terraform` block. It comes last, when it is known which providers the others use.
    fn settings(&mut self) -> Result<()> {
        let (given, mut providers) = (&self.state.settings, JsonMap::new());
        for (name, entry) in &given.required_providers {
            let entry = text::check_name(name).and_then(|_| literal(entry, text::check_constant));
            providers.insert(name.clone(), entry.map_err(|error| error.at("required_providers"))?);
        }
        for package in given.packages.iter().chain(&self.renderer.packages) {
            if given.required_providers.contains_key(package.name) {
                continue;
            }
            let mut entry = JsonMap::new();
            put(&mut entry, "source", Some(package.source));
            put(&mut entry, "version", package.version);
            let entry = Json::from(entry);
            if let Some(other) = providers.insert(package.name.to_owned(), entry.clone()).filter(|old| *old != entry) {
                let message = format!("two crates pin it differently: {other} and {entry}");
                return Err(Error::new(message).at(format_args!("provider.{}", package.name)));
            }
        }
        let (mut settings, versions) = (JsonMap::new(), &given.required_versions);
        put(&mut settings, "required_providers", Some(providers).filter(|_| !given.omit_required_providers));
        put(&mut settings, "required_version", (!versions.is_empty()).then(|| versions.join(", ")));
        match &given.backend {
            Some((Some(kind), arguments)) => {
                check_none_in_backend("backend", arguments)?;
                let backend = text::check_name(kind).and_then(|_| literal(arguments, text::check_constant));
                put(&mut settings, "backend", Some(json!({ kind: backend.map_err(|error| error.at("backend"))? })));
            }
            Some((None, cloud)) => {
                let cloud = literal(cloud, text::check_constant).map_err(|error| error.at("cloud"))?;
                settings.insert("cloud".to_owned(), cloud);
            }
            None => {}
        }
        if !settings.is_empty() {
            self.json["terraform"] = settings.into();
        }
        Ok(())
    }
}

/// Puts `body` in its place, beside what other blocks have put there.
fn add(place: &mut Json, body: Json) {
    match (place, body) {
        (Json::Object(old), Json::Object(new)) => {
            for (key, body) in new {
                add(old.entry(key).or_insert(Json::Null), body);
            }
        }
        (place, body) => *place = body,
    }
}

fn push(list: &mut Json, item: Json) {
    match list {
        Json::Array(items) => items.push(item),
        _ => *list = json!([item]),
    }
}
