//! The places that take an address and no other expression: `depends_on`, `replace_triggered_by`, `ignore_changes` ...

use std::collections::BTreeMap;

use super::{Renderer, text};
use crate::error::{Error, Result};
use crate::gather;
use crate::shape::{Nesting, Shape};
use crate::spelling;
use crate::stack::{Block, Content};
use crate::value::{Node, Root, Value};

/// One step from a resource towards one of its attributes.
enum Step {
    Property(String),
    /// A key or index, as it stands between the brackets.
    Index(String),
    /// The only item of a list or set.
    Only,
}

impl Renderer<'_> {
    /// The address of a whole block, whichever instance `target` is.
    pub fn block_address(&self, target: &Value) -> Result<String> {
        match target.node() {
            Node::Root(root) => Ok(self.own_address(root)?.to_owned()),
            Node::Raw(address) => Ok(address.clone()),
            _ => Err(Error::new(format_args!("takes resources and modules, and `{}` is neither", target.describe()))),
        }
    }

    /// The address of one instance if `target` names one, and otherwise that of its block.
    pub(super) fn instance_address(&self, target: &Value) -> Result<String> {
        match target.root().and_then(|root| root.key.as_ref()).filter(|key| !key.is_loop_key()) {
            Some(key) => Ok(format!("{}[{}]", self.block_address(target)?, self.index(key)?)),
            None => self.block_address(target),
        }
    }

    /// What may stand between the brackets of an address.
    fn index(&self, key: &Value) -> Result<String> {
        match key.node() {
            Node::String(key) => Ok(text::quoted(key)),
            Node::Number(index) => Ok(index.to_string()),
            Node::Key(each) => self.loop_variable(each, |scope| &scope.key),
            _ => Err(Error::new(format_args!(
                "an address takes only a literal or the key of its own loop as an index, and not `{}`",
                key.describe()
            ))),
        }
    }

    /// The addresses that the arguments of `replace_triggered_by` stand for.
    pub(super) fn all_triggers(&self, triggers: &[Value], blocks: &BTreeMap<String, Block>) -> Result<Vec<String>> {
        Ok(gather::try_list(triggers, |trigger| self.triggers(trigger, blocks))?.concat())
    }

    fn triggers(&self, trigger: &Value, blocks: &BTreeMap<String, Block>) -> Result<Vec<String>> {
        let (mut steps, mut value) = (Vec::new(), trigger);
        let root = loop {
            let (base, step) = match value.node() {
                Node::Raw(address) | Node::String(address) if steps.is_empty() => return Ok(vec![address.clone()]),
                Node::List(items) if steps.is_empty() => {
                    return self.all_triggers(items, blocks);
                }
                Node::Root(root) => match blocks.get(self.own_address(root)?).map(|block| &block.content) {
                    Some(Content::Local(value)) => (value, None),
                    _ => break root,
                },
                Node::Attribute(base, key) | Node::Splat(base, Some(key)) => (base, Some(Step::Property(key.clone()))),
                Node::Index(base, key, _) => (base, Some(Step::Index(self.index(key)?))),
                Node::Only(base, _) => (base, None),
                Node::Call(call) => match (call.name.as_str(), call.arguments.as_slice()) {
                    ("lookup", [base, key, _]) => (base, Some(Step::Index(self.index(key)?))),
                    ("one", [items]) => match items.node() {
                        Node::Call(list) if list.name == "tolist" => (&list.arguments[0], Some(Step::Only)),
                        _ => (items, None),
                    },
                    ("flatten" | "tostring" | "sensitive" | "nonsensitive", [base]) => (base, None),
                    _ => return Err(no_address(trigger)),
                },
                Node::Conditional(test, yes, no) => (guarded(test, yes, no).ok_or_else(|| no_address(trigger))?, None),
                _ => return Err(no_address(trigger)),
            };
            steps.extend(step);
            value = base;
        };
        if !is_managed(root) {
            return Err(no_address(trigger));
        }
        let key = root.key.as_ref().map(|key| self.index(key).map(|key| format!("[{key}]"))).transpose()?;
        steps.reverse();
        Ok(vec![format!("{}{}{}", root.address, key.unwrap_or_default(), path(steps, root.shape, false)?)])
    }
}

fn is_managed(root: &Root) -> bool {
    !["var.", "local.", "module.", "data.", "ephemeral."].iter().any(|section| root.address.starts_with(section))
}

/// The value that a condition only guards against being absent, as `first` and `unwrap_or` do.
fn guarded<'a>(test: &Value, yes: &'a Value, no: &'a Value) -> Option<&'a Value> {
    let Node::Binary(tested, operator, _) = test.node() else { return None };
    let is_literal = Value::descendants(vec![yes]).iter().all(|part| part.root().is_none());
    match (*operator, tested.node(), yes.node()) {
        ("==", ..) if tested.identity() == no.identity() && is_literal => Some(no),
        (">", Node::Call(length), Node::Index(list, ..)) if length.name == "length" && no.is_null() => {
            Value::descendants(vec![tested]).iter().any(|part| part.identity() == list.identity()).then_some(yes)
        }
        _ => None,
    }
}

fn no_address(trigger: &Value) -> Error {
    Error::new(format_args!(
        "takes a resource or an attribute of one, and `{}` is neither; make it the `input` of a \
         `stack.resource(\"terraform_data\", ..)`, and pass that resource",
        trigger.describe()
    ))
}

/// A path of `ignore_changes` as the engine wants it. Without a shape, only its syntax is checked.
pub(super) fn ignored_path(written: &str, shape: Option<&'static Shape>) -> Result<String> {
    let malformed =
        || Error::new(format_args!("{written:?} is not a path such as `labels` or `rule[0].labels[\"a\"]`"));
    if matches!(written, "all" | "*") && shape.is_none_or(|shape| !shape.names().contains(&written)) {
        return Err(Error::new("to ignore every change, call `ignore_all_changes()`"));
    }
    let steps = parse(written).ok_or_else(malformed)?;
    let path = path(steps, shape.unwrap_or(&Shape::EMPTY), shape.is_some()).map_err(|error| error.at(written))?;
    path.strip_prefix('.').map(str::to_owned).ok_or_else(malformed)
}

fn parse(mut path: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    while !path.is_empty() {
        if let Some(inside) = path.strip_prefix('[') {
            let end = if inside.starts_with('"') { inside.find("\"]")? + 1 } else { inside.find(']')? };
            let index = &inside[..end];
            (index.starts_with('"') || index.parse::<u64>().is_ok()).then_some(())?;
            steps.push(Step::Index(index.to_owned()));
            path = &inside[end + 1..];
        } else {
            let rest = if steps.is_empty() { path } else { path.strip_prefix('.')? };
            let name = &rest[..rest.find(['.', '[']).unwrap_or(rest.len())];
            steps.push(match name.parse::<u64>() {
                _ if name.is_empty() || name == "*" => return None,
                Ok(_) => Step::Index(name.to_owned()),
                Err(_) => Step::Property(name.trim_start_matches("r#").to_owned()),
            });
            path = &rest[name.len()..];
        }
    }
    Some(steps)
}

/// The text of `steps` from an object of `shape`, with the `[0]` that Rust leaves out after a block of at most one.
///
/// With `check`, names are looked up in the shape, for as long as the path stays within blocks that it describes.
fn path(steps: Vec<Step>, shape: &'static Shape, check: bool) -> Result<String> {
    let mut text = String::new();
    // The shape of the objects that the path has reached, and the collection that still holds them.
    let (mut shape, mut held): (_, Option<Nesting>) = (Some(shape), None);
    let mut steps = steps.into_iter().peekable();
    while let Some(step) = steps.next() {
        if matches!(step, Step::Only) && steps.peek().is_none() {
            break;
        }
        if held.is_some_and(Nesting::is_set) {
            let set = text.trim_start_matches('.');
            return Err(Error::new(format_args!("`{set}` is a set, whose items have no address: name all of `{set}`")));
        }
        match (step, held.take()) {
            (Step::Index(index), _) => text += &format!("[{index}]"),
            (Step::Only, _) => text += "[0]",
            (Step::Property(label), Some(Nesting::BlockMap | Nesting::ObjectMap)) => text += &text::step(&label),
            (Step::Property(_), Some(Nesting::BlockList | Nesting::ObjectList)) => {
                let list = text.trim_start_matches('.');
                return Err(Error::new(format_args!("`{list}` is a list: name one item, as in `{list}[0]`")));
            }
            (Step::Property(name), wrapped) => {
                let name = match shape.filter(|_| check) {
                    Some(shape) => spelling::find(&name, &shape.names())?,
                    None => &name,
                };
                text += if wrapped.is_some() { "[0]" } else { "" };
                text += &text::step(name);
                let nested = shape.and_then(|shape| shape.nested(name));
                shape = nested.map(|(_, shape)| shape);
                held = nested
                    .map(|(nesting, _)| nesting)
                    .filter(|nesting| !matches!(nesting, Nesting::Block | Nesting::Object));
            }
        }
    }
    Ok(text)
}
