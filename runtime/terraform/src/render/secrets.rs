//! Finding the literals that have to stay out of the configuration.
//!
//! A literal is secret if it can reach a sensitive or write-only attribute, `sensitive(..)`, a sensitive output, or is
//! the default of a sensitive variable. It goes to the [file of secrets](super::secrets_file).

use std::collections::{BTreeMap, HashSet};

use crate::credentials::CREDENTIALS;
use crate::error::{Error, Result};
use crate::shape::Shape;
use crate::stack::encryption::PLAIN_SETTINGS;
use crate::stack::resource::ResourceSpec;
use crate::stack::{Block, Content, State};
use crate::value::{Collect, Container, Fields, Node, Value};

/// Refuses text that we cannot rewrite, if it reads one of the `variables` whose default is secret.
pub(crate) fn check_unmentioned(text: &str, variables: &[String]) -> Result<()> {
    let goes_on = |rest: &str| rest.starts_with(|next: char| next.is_alphanumeric() || matches!(next, '_' | '-'));
    match variables.iter().find(|variable| text.split(variable.as_str()).skip(1).any(|rest| !goes_on(rest))) {
        None => Ok(()),
        Some(variable) => Err(Error::new(format_args!(
            "reads {variable}, whose default is secret and so reaches only the program's own references to it; read a \
             local that the program sets to the variable, or give the value in a `.tfvars` file"
        ))),
    }
}

/// Which part of a value reaches a secret place.
#[derive(Clone)]
enum Reach {
    /// All that is under this path, with its last step first. `None` is any key or index.
    Path(Vec<Option<String>>),
    /// The properties that this shape calls secret, at any depth.
    Shape(&'static Shape),
}

impl Reach {
    const WHOLE: Self = Self::Path(Vec::new());
    /// Beyond this a path stands for the whole value, so that the search ends even if locals refer to each other.
    const LONGEST_PATH: usize = 8;

    /// What reaches the place of a collection, if its part under `key` does.
    fn under(&self, key: Option<&String>) -> Self {
        match self {
            Self::Path(path) if path.len() < Self::LONGEST_PATH => Self::Path([&path[..], &[key.cloned()]].concat()),
            _ => self.anywhere(),
        }
    }

    /// What reaches the place of the part of a collection under `key`.
    fn inside(&self, key: Option<&String>) -> Option<Self> {
        match (self, key) {
            (Self::Path(path), _) => match path.split_last() {
                Some((Some(step), _)) if key.is_some_and(|key| key != step) => None,
                last => Some(Self::Path(last.map_or(Vec::new(), |(_, rest)| rest.to_vec()))),
            },
            (Self::Shape(shape), Some(key)) if shape.is_secret(key) => Some(Self::WHOLE),
            (Self::Shape(shape), key) => {
                Some(Self::Shape(key.and_then(|key| shape.nested(key)).map_or(shape, |(_, nested)| nested)))
            }
        }
    }

    /// The same for what a function or splat is given, whose parts may end up anywhere in its result.
    fn anywhere(&self) -> Self {
        if let Self::Shape(_) = self { self.clone() } else { Self::WHOLE }
    }

    fn identity(&self) -> (Vec<Option<String>>, usize) {
        match self {
            Self::Path(path) => (path.clone(), 0),
            Self::Shape(shape) => (Vec::new(), std::ptr::from_ref(*shape).addr()),
        }
    }
}

/// The literals that are secret, by their origin and not by their text.
#[derive(Default)]
pub(crate) struct SecretLiterals {
    /// Strings, numbers, and maps whose keys are secret.
    nodes: HashSet<usize>,
    /// The variables whose default is secret, by address.
    pub defaults: Vec<String>,
    /// Those among them whose type has an `any` in it.
    pub untyped_defaults: Vec<String>,
}

impl SecretLiterals {
    /// Those that `value` itself makes secret.
    pub fn within(value: &Value) -> Self {
        Self::search(vec![value], Vec::new(), &BTreeMap::new())
    }

    /// Those of a whole stack.
    pub fn of_stack(State { blocks, imports, .. }: &State) -> Self {
        let (mut values, mut reached) = (Vec::from_iter(imports.iter().map(|import| &import.id)), Vec::new());
        for block in blocks.values() {
            values.extend(block.values());
            match &block.content {
                Content::Output(value, options) if options.sensitive || options.ephemeral => {
                    reached.push((value, Reach::WHOLE))
                }
                Content::Variable(variable) if variable.sensitive || variable.ephemeral => {
                    reached.extend(variable.default.iter().map(|default| (default, Reach::WHOLE)));
                }
                Content::Resource(resource) => reach_untyped(resource.spec, &resource.options.arguments, &mut reached),
                Content::Module(module) => reach_untyped(module.spec, &module.options.inputs, &mut reached),
                other => {
                    if let Some(settings) = other.setting("encryption") {
                        reach_key_material(settings, &mut reached);
                    }
                    // Only OpenTofu reads a backend with expressions in it, and that can look a secret up too.
                    for settings in [other.setting("backend"), other.setting("cloud")] {
                        if let Some(settings) = settings.filter(|settings| !settings.is_literal()) {
                            reached.push((settings, Reach::Shape(&CREDENTIALS)));
                        }
                    }
                }
            }
        }
        let mut found = Self::search(values, reached, blocks);
        for (address, block) in blocks {
            let Content::Variable(variable) = &block.content else { continue };
            if Value::descendants(variable.default.iter().collect()).into_iter().any(|value| found.contains(value)) {
                found.defaults.push(address.clone());
                if variable.constraint.has_any() {
                    found.untyped_defaults.push(address.clone());
                }
            }
        }
        found
    }

    pub fn contains(&self, value: &Value) -> bool {
        !self.nodes.is_empty() && self.nodes.contains(&value.identity())
    }

    /// Finds the secret places among `values`, and follows each back to the literals that it may come from.
    fn search<'a>(
        values: Vec<&'a Value>,
        mut reached: Vec<(&'a Value, Reach)>,
        blocks: &'a BTreeMap<String, Block>,
    ) -> Self {
        for value in Value::descendants(values) {
            match value.node() {
                Node::Object(shape, _) if shape.may_hold_secrets() => reached.push((value, Reach::Shape(shape))),
                Node::Call(call) if call.name == "sensitive" => reached.push((value, Reach::WHOLE)),
                _ => {}
            }
        }
        let (mut found, mut seen) = (Self::default(), HashSet::new());
        while let Some((value, reach)) = reached.pop() {
            let is_scalar = matches!(value.node(), Node::Null | Node::Bool(_) | Node::Number(_) | Node::String(_));
            if !is_scalar && !seen.insert((value.identity(), reach.identity())) {
                continue;
            }
            let is_secret = match (value.node(), &reach) {
                (Node::String(text), Reach::Path(_)) => !text.is_empty(),
                (Node::Number(_), Reach::Path(_)) => true,
                (Node::Map(entries), Reach::Path(path)) => path.is_empty() && !entries.is_empty(),
                _ => false,
            };
            if is_secret {
                found.nodes.insert(value.identity());
            }
            sources(value, &reach, blocks, &mut |source, reach| reached.extend(reach.map(|reach| (source, reach))));
        }
        found
    }
}

/// Adds the arguments that were set by name, and that the schema calls secret, and the credentials of provisioners.
fn reach_untyped<'a>(spec: Option<&ResourceSpec>, arguments: &'a Fields, reached: &mut Vec<(&'a Value, Reach)>) {
    let reach = Reach::Shape(spec.map_or(&Shape::EMPTY, |spec| spec.shape));
    for (key, value) in arguments {
        reached.extend(reach.inside(Some(key)).map(|reach| (value, reach)));
        if matches!(key.as_str(), "connection" | "provisioner") {
            reached.push((value, Reach::Shape(&CREDENTIALS)));
        }
    }
}

/// Adds every setting within `encryption` that is not known to be plain. The names of settings stay as they are.
fn reach_key_material<'a>(settings: &'a Value, reached: &mut Vec<(&'a Value, Reach)>) {
    if let Node::List(items) = settings.node() {
        return items.iter().for_each(|item| reach_key_material(item, reached));
    }
    let Some(fields) = settings.fields() else { return reached.push((settings, Reach::WHOLE)) };
    for (name, value) in fields {
        if !PLAIN_SETTINGS.contains(&name.as_str()) {
            reach_key_material(value, reached);
        }
    }
}

/// Gives `add` each value that the reached part of `value` is made from. Conditions and indexes only choose.
fn sources<'a>(
    value: &'a Value,
    reach: &Reach,
    blocks: &'a BTreeMap<String, Block>,
    add: &mut dyn FnMut(&'a Value, Option<Reach>),
) {
    match value.node() {
        Node::List(items) => items.iter().for_each(|item| add(item, reach.inside(None))),
        Node::Map(fields) | Node::Object(_, fields) => {
            fields.iter().for_each(|(key, value)| add(value, reach.inside(Some(key))));
        }
        Node::For(each) => {
            let item = reach.inside(None);
            add(
                &each.body,
                if let Collect::Groups(_) = each.collect { item.and_then(|it| it.inside(None)) } else { item },
            );
            if let Some(key) = each.collect.key().filter(|_| matches!(reach, Reach::Path(path) if path.is_empty())) {
                add(key, Some(Reach::WHOLE));
            }
        }
        Node::Patch(_, value) => add(value, Some(reach.clone())),
        Node::Concat(lists) => lists.iter().for_each(|list| add(list, Some(reach.clone()))),
        Node::Conditional(_, yes, no) => [yes, no].into_iter().for_each(|branch| add(branch, Some(reach.clone()))),
        Node::Attribute(base, key) => add(base, Some(reach.under(Some(key)))),
        Node::Index(base, key, container) => match key.node() {
            Node::String(key) if *container == Container::Map => add(base, Some(reach.under(Some(key)))),
            _ => add(base, Some(reach.under(None))),
        },
        Node::Item(each) => add(&each.over, Some(reach.under(None))),
        Node::Key(each) if each.container == Container::List => {}
        Node::Key(each) => add(&each.over, Some(reach.anywhere())),
        Node::Root(root) => match blocks.get(&root.address).map(|block| &block.content) {
            Some(Content::Local(value)) => add(value, Some(reach.clone())),
            Some(Content::Variable(variable)) => {
                variable.default.iter().for_each(|value| add(value, Some(reach.clone())))
            }
            _ => {}
        },
        // The name of a file is no secret, though its text is.
        Node::Call(call) if call.name.starts_with("file") => {}
        node => node.children().into_iter().for_each(|child| add(child, Some(reach.anywhere()))),
    }
}
