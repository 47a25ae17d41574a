//! The bodies of blocks. A nested block takes no expression, so one that depends on any becomes `dynamic`.

use serde_json::{Value as Json, json};

use super::{JsonMap, Renderer, Scope, Unset, object, text};
use crate::deep::deeper;
use crate::error::{Error, Result};
use crate::gather;
use crate::reference::projection::members;
use crate::shape::{Nesting, Shape};
use crate::value::{Collect, Container, Fields, For, Loop, Node, Value};

/// A part of the value of a block property: one block, or one for each item of a loop.
struct BlockGroup {
    each: Option<Loop>,
    /// The block's label, if the property is a map of blocks.
    label: Option<Value>,
    content: Value,
}

impl BlockGroup {
    fn fixed(content: &Value) -> Self {
        Self { each: None, label: None, content: content.clone() }
    }

    fn over(items: Value, container: Container) -> Self {
        let each = Loop::new(items, container);
        Self { label: (container == Container::Map).then(|| each.key()), content: each.item(), each: Some(each) }
    }

    /// The loop of a `dynamic` block. That of one fixed block runs once.
    fn looped(each: Option<Loop>) -> Loop {
        each.unwrap_or_else(|| Loop::new(Value::new([0]), Container::List))
    }

    /// The same blocks if `test` holds, and otherwise none.
    fn only_if(self, test: &Value) -> Self {
        let each = Self::looped(self.each);
        let over = Node::Conditional(test.clone(), each.over, each.container.empty()).into();
        Self { each: Some(Loop { over, ..each }), ..self }
    }
}

/// Takes the value of a block property apart.
fn groups(value: &Value, nesting: Nesting) -> Vec<BlockGroup> {
    let mut all = Vec::new();
    match (value.node(), nesting) {
        (Node::Null, _) => {}
        (Node::Patch(_, value), _) => return groups(value, nesting),
        (Node::Conditional(test, yes, no), _) => {
            for (branch, test) in [(yes, test.clone()), (no, Node::Not(test.clone()).into())] {
                for group in deeper(|| groups(branch, nesting)) {
                    all.push(group.only_if(&test));
                }
            }
        }
        (Node::List(items), _) => items.iter().for_each(|item| all.append(&mut groups(item, Nesting::Block))),
        (Node::Concat(lists), _) => lists.iter().for_each(|list| all.append(&mut groups(list, nesting))),
        (Node::For(For { each, body, filter: None, collect: collect @ (Collect::List | Collect::Map(_)) }), _) => {
            all.push(BlockGroup { label: collect.key().cloned(), each: Some(each.clone()), content: body.clone() });
        }
        (Node::Map(entries), Nesting::BlockMap) => {
            for (label, value) in entries {
                for group in groups(value, Nesting::Block) {
                    all.push(BlockGroup { label: Some(Value::new(label)), ..group });
                }
            }
        }
        (Node::Map(_) | Node::Object(..), _) => all.push(BlockGroup::fixed(value)),
        (_, Nesting::BlockMap) => all.push(BlockGroup::over(value.clone().or_empty(Container::Map), Container::Map)),
        (_, Nesting::BlockList | Nesting::BlockSet) => {
            all.push(BlockGroup::over(value.clone().or_empty(Container::List), Container::List));
        }
        _ => all.push(BlockGroup::over(value.as_items(), Container::List)),
    }
    all
}

impl Renderer<'_> {
    /// The attributes and nested blocks of one block.
    pub(super) fn body(&mut self, fields: &Fields, shape: &Shape) -> Result<JsonMap> {
        object::check_required(shape, fields)?;
        let (mut body, mut dynamic) = (JsonMap::new(), JsonMap::new());
        for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            text::check_name(key)?;
            let json = match shape.nested(key) {
                Some((nesting, shape)) if nesting.is_block() => {
                    let (mut fixed, mut looped) = (Vec::new(), Vec::new());
                    // The engine orders blocks by their place in the file, so only a set can have both forms.
                    let all = groups(value, nesting);
                    let keeps_fixed = nesting == Nesting::BlockSet || all.iter().all(|group| group.each.is_none());
                    for group in all {
                        if keeps_fixed && group.each.is_none() { fixed.push(group) } else { looped.push(group) }
                    }
                    if !looped.is_empty() {
                        let blocks = gather::try_list(&looped, |group| self.dynamic(group, shape));
                        dynamic.insert(key.clone(), blocks.map_err(|error| error.at(key))?.into());
                    }
                    if fixed.is_empty() {
                        continue;
                    }
                    self.fixed(&fixed, nesting, shape)
                }
                Some((nesting, shape)) => object::check_keys(value, nesting, shape)
                    .and_then(|()| self.template(&object::settable(value, nesting, shape), Unset::Omit)),
                None => self.template(value, Unset::Omit),
            };
            body.insert(key.clone(), json.map_err(|error| error.at(key))?);
        }
        if !dynamic.is_empty() && body.insert("dynamic".to_owned(), dynamic.into()).is_some() {
            return Err(Error::new("a property named `dynamic` cannot be set beside blocks that depend on references"));
        }
        Ok(body)
    }

    fn content(&mut self, content: &Value, shape: &Shape) -> Result<Json> {
        Ok(deeper(|| self.body(&members(content, shape, false), shape))?.into())
    }

    /// Blocks that depend on no loop or condition, in the form that their nesting wants.
    fn fixed(&mut self, groups: &[BlockGroup], nesting: Nesting, shape: &Shape) -> Result<Json> {
        let mut blocks = Vec::new();
        let mut labelled = JsonMap::new();
        for group in groups {
            let content = self.content(&group.content, shape)?;
            match group.label.as_ref().map(Value::node) {
                // A label is not a template.
                Some(Node::String(label)) => drop(labelled.insert(label.clone(), content)),
                _ => blocks.push(content),
            }
        }
        Ok(match nesting {
            Nesting::BlockMap => labelled.into(),
            Nesting::Block if blocks.len() == 1 => blocks.remove(0),
            _ => blocks.into(),
        })
    }

    fn dynamic(&mut self, group: &BlockGroup, shape: &Shape) -> Result<Json> {
        let each = BlockGroup::looped(group.each.clone());
        // The default iterator is the block's name, which could hide `var`, `local` or an outer block of that name.
        let iterator = format!("it{}", self.depth());
        let mut block = json!({ "for_each": self.template(&each.over, Unset::Fill)?, "iterator": iterator });
        self.within(Scope { id: each.id, key: format!("{iterator}.key"), item: format!("{iterator}.value") }, |this| {
            block["content"] = this.content(&group.content, shape)?;
            if let Some(label) = &group.label {
                block["labels"] = json!([this.template(label, Unset::Omit)?]);
            }
            Ok(block)
        })
    }
}
