//! Values in the engine's expression syntax: what stands within `${}`.

use super::{Renderer, Scope, Unset, literal, object, text};
use crate::error::{Error, Result};
use crate::value::{Call, Container, Fields, For, Loop, Node, Root, Value};

impl Renderer {
    pub fn expression(&mut self, value: &Value) -> Result<String> {
        Ok(match value.node() {
            Node::Null | Node::Bool(_) | Node::Integer(_) | Node::Number(_) => {
                literal(value, |text| Ok(text))?.to_string()
            }
            Node::String(text) => text::quoted(text),
            Node::List(items) => format!("[{}]", self.expressions(items)?),
            Node::Map(entries) => self.object(entries)?,
            Node::Object(shape, fields) => self.object(&object::written(shape, fields, Unset::Fill)?)?,
            Node::Patch(_, value) => self.expression(value)?,
            Node::Invalid(message) => return Err(Error::new(message)),
            Node::Raw(text) => text.clone(),
            Node::Root(root) => self.root(root)?,
            Node::Key(each) => self.variable(each, |scope| &scope.key)?,
            Node::Item(each) => self.variable(each, |scope| &scope.item)?,
            Node::Attribute(base, key) => self.operand(base)? + &step(key),
            Node::Index(base, key, _) => format!("{}[{}]", self.operand(base)?, self.expression(key)?),
            Node::Splat(base, key) => {
                format!("{}[*]{}", self.operand(base)?, key.as_deref().map_or(String::new(), step))
            }
            Node::Only(items) => format!("one({})", self.expression(items)?),
            Node::Concat(lists) => {
                self.expression(&Value::call("concat", lists.iter().map(list).collect::<Vec<_>>()))?
            }
            Node::Call(call) => self.call(call)?,
            Node::Template(parts) => format!("\"{}\"", self.interpolated(parts, text::unquoted)?),
            Node::Conditional(test, yes, no) => {
                format!("{} ? {} : {}", self.operand(test)?, self.operand(yes)?, self.operand(no)?)
            }
            Node::Not(operand) => format!("!{}", self.operand(operand)?),
            Node::Binary(left, operator, right) => {
                format!("{} {operator} {}", self.operand(left)?, self.operand(right)?)
            }
            Node::For(each) => self.comprehension(each)?,
        })
    }

    /// An expression that keeps its meaning whatever is put around it.
    fn operand(&mut self, value: &Value) -> Result<String> {
        let text = self.expression(value)?;
        Ok(if is_loose(value) { format!("({text})") } else { text })
    }

    fn expressions(&mut self, values: &[Value]) -> Result<String> {
        Ok(values.iter().map(|value| self.expression(value)).collect::<Result<Vec<_>>>()?.join(", "))
    }

    fn object(&mut self, entries: &Fields) -> Result<String> {
        let entry = |(key, value): (&String, _)| {
            Ok(format!("{} = {}", text::quoted(key), self.expression(value).map_err(|error| error.at(key))?))
        };
        Ok(format!("{{{}}}", entries.iter().map(entry).collect::<Result<Vec<_>>>()?.join(", ")))
    }

    fn root(&mut self, root: &Root) -> Result<String> {
        let address = self.own_address(root)?;
        Ok(match &root.key {
            key if self.own.as_deref() == Some(address) && key.as_ref().is_none_or(is_loop_key) => "self".to_owned(),
            Some(key) => format!("{address}[{}]", self.expression(key)?),
            None => address.to_owned(),
        })
    }

    /// Another stack may have a block of the same address, and the engine would take that one without a word.
    fn own_address<'a>(&self, root: &'a Root) -> Result<&'a str> {
        if self.stack.is_some_and(|stack| stack != root.stack) {
            return Err(Error::new(format_args!("refers to {}, which belongs to another stack", root.address)));
        }
        Ok(&root.address)
    }

    /// The address of a whole block, whichever instance `target` is.
    pub(super) fn block_address(&mut self, target: &Value) -> Result<String> {
        match target.root() {
            Some(root) => Ok(self.own_address(root)?.to_owned()),
            None => self.expression(target),
        }
    }

    /// The address of one instance if `target` names one, and otherwise that of its block.
    pub(super) fn instance_address(&mut self, target: &Value) -> Result<String> {
        match target.root().and_then(|root| root.key.as_ref()) {
            Some(key) if is_loop_key(key) => self.block_address(target),
            _ => self.expression(target),
        }
    }

    fn variable(&self, each: &Loop, name: fn(&Scope) -> &String) -> Result<String> {
        match self.scopes.iter().rfind(|scope| scope.id == each.id) {
            Some(scope) => Ok(name(scope).clone()),
            None if self.stack.is_none() => Ok("each".to_owned()),
            None => Err(Error::new(
                "uses an item or a resource of a loop outside that loop; return the resource from the closure of \
                 `count` or `for_each`, and reach it with `at`, `get` or `map`",
            )),
        }
    }

    fn call(&mut self, call: &Call) -> Result<String> {
        call.name.split("::").try_for_each(|part| text::check_name(part).map(drop))?;
        self.packages.extend(call.package);
        let prefix = call.package.map_or(String::new(), |package| format!("provider::{}::", package.name));
        let ellipsis = if call.expand { "..." } else { "" };
        Ok(format!("{prefix}{}({}{ellipsis})", call.name, self.expressions(&call.arguments)?))
    }

    fn comprehension(&mut self, For { each, body, filter, keyed }: &For) -> Result<String> {
        let over = self.operand(&each.over)?;
        let (key, item) = (format!("k{}", self.depth()), format!("v{}", self.depth()));
        self.within(Scope { id: each.id, key: key.clone(), item: item.clone() }, |this| {
            let mut body = this.operand(body)?;
            if let Some(filter) = filter {
                body = format!("{body} if {}", this.expression(filter)?);
            }
            let head = format!("for {key}, {item} in {over}");
            Ok(if *keyed { format!("{{{head} : {key} => {body}}}") } else { format!("[{head} : {body}]") })
        })
    }
}

fn is_loop_key(key: &Value) -> bool {
    matches!(key.node(), Node::Key(_))
}

fn is_loose(value: &Value) -> bool {
    match value.node() {
        // A step after a splat would apply to each item.
        Node::Conditional(..) | Node::Binary(..) | Node::Not(_) | Node::Splat(..) => true,
        Node::Raw(text) => !text.split('.').all(text::is_name),
        Node::Patch(_, value) => is_loose(value),
        _ => false,
    }
}

fn step(key: &str) -> String {
    if text::is_name(key) { format!(".{key}") } else { format!("[{}]", text::quoted(key)) }
}

/// `concat` refuses null and sets.
fn list(value: &Value) -> Value {
    match value.node() {
        Node::List(_) | Node::For(_) => value.clone(),
        _ => {
            let each = Loop::new(value.clone().or_empty(Container::List), Container::Unknown);
            let item = each.item();
            each.list(item)
        }
    }
}
