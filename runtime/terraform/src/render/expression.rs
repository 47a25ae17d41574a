//! Values in the engine's expression syntax: what stands within `${}`.
//!
//! Everything is appended to one string, so that the time is linear in the length of the text.

use std::fmt::Write;

use super::{Renderer, Scope, Unset, literal, object, secrets, text};
use crate::deep::deeper;
use crate::error::{Error, Result};
use crate::value::{Call, Collect, Container, Fields, For, Loop, Node, Root, Value};

/// The longest expression. One that uses a part twice, again and again, would otherwise fill the memory.
const MOST_BYTES: usize = 16 << 20;

impl Renderer<'_> {
    pub fn expression(&mut self, value: &Value) -> Result<String> {
        let mut out = String::new();
        self.write(&mut out, value)?;
        Ok(out)
    }

    fn write(&mut self, out: &mut String, value: &Value) -> Result<()> {
        if out.len() > MOST_BYTES {
            return Err(Error::new(
                "this expression repeats its parts too often to be written: name them with `local`",
            ));
        }
        deeper(|| self.write_node(out, value))
    }

    fn write_node(&mut self, out: &mut String, value: &Value) -> Result<()> {
        match value.node() {
            Node::Number(_) | Node::String(_) if self.secret_literals.contains(value) => {
                *out += &self.hide(literal(value, |text| Ok(text))?);
            }
            Node::Null | Node::Bool(_) | Node::Number(_) | Node::Invalid(_) => {
                *out += &literal(value, |text| Ok(text))?.to_string();
            }
            Node::String(text) => *out += &text::quoted(text),
            Node::List(items) => self.write_all(out, "[", items, "]")?,
            Node::Map(entries) => self.write_object(out, entries, self.secret_literals.contains(value))?,
            Node::Object(shape, fields) => {
                self.write_object(out, &object::written(shape, fields, Unset::Fill)?, false)?
            }
            Node::Patch(_, value) => self.write(out, value)?,
            Node::Raw(text) => {
                secrets::check_unmentioned(text, &self.secret_literals.defaults)?;
                *out += text;
            }
            Node::Root(root) => self.write_root(out, root)?,
            Node::Key(each) => *out += &self.loop_variable(each, |scope| &scope.key)?,
            Node::Item(each) => *out += &self.loop_variable(each, |scope| &scope.item)?,
            Node::Attribute(base, key) => self.write_operand(out, base, &text::step(key))?,
            Node::Index(base, key, _) => {
                self.write_operand(out, base, "")?;
                self.write_all(out, "[", std::slice::from_ref(key), "]")?;
            }
            Node::Splat(base, key) => {
                self.write_operand(out, base, "[*]")?;
                out.extend(key.as_deref().map(text::step));
            }
            Node::Only(items, _) => self.write_all(out, "one(", std::slice::from_ref(items), ")")?,
            Node::Concat(lists) => {
                self.write_all(out, "concat(", &lists.iter().map(as_list).collect::<Vec<_>>(), ")")?
            }
            Node::Call(call) => self.write_call(out, call)?,
            Node::Template(parts) => {
                out.push('"');
                self.write_template(out, parts, text::unquoted)?;
                out.push('"');
            }
            Node::Conditional(test, yes, no) => {
                self.write_operand(out, test, " ? ")?;
                self.write_operand(out, yes, " : ")?;
                self.write_operand(out, no, "")?;
            }
            Node::Not(operand) => {
                out.push('!');
                self.write_operand(out, operand, "")?;
            }
            Node::Binary(left, operator, right) => {
                match left.node() {
                    // Operators group to the left, so a long sum needs no parentheses.
                    Node::Binary(_, inner, _) if inner == operator => self.write(out, left)?,
                    _ => self.write_operand(out, left, "")?,
                }
                let _ = write!(out, " {operator} ");
                self.write_operand(out, right, "")?;
            }
            Node::For(each) => self.write_for(out, each)?,
        }
        Ok(())
    }

    /// Writes an expression so that it keeps its meaning whatever is put around it, and then `after`.
    fn write_operand(&mut self, out: &mut String, value: &Value, after: &str) -> Result<()> {
        let (open, close) = if is_loose(value) { ("(", ")") } else { ("", "") };
        self.write_all(out, open, std::slice::from_ref(value), close)?;
        *out += after;
        Ok(())
    }

    /// Writes `values` with commas between them.
    fn write_all(&mut self, out: &mut String, open: &str, values: &[Value], close: &str) -> Result<()> {
        *out += open;
        for (index, value) in values.iter().enumerate() {
            *out += if index == 0 { "" } else { ", " };
            self.write(out, value)?;
        }
        *out += close;
        Ok(())
    }

    fn write_object(&mut self, out: &mut String, entries: &Fields, secret_keys: bool) -> Result<()> {
        out.push('{');
        for (index, (key, value)) in entries.iter().enumerate() {
            let written = if secret_keys { format!("({})", self.hide(key.as_str().into())) } else { text::quoted(key) };
            let _ = write!(out, "{}{written} = ", if index == 0 { "" } else { ", " });
            self.write(out, value).map_err(|error| if secret_keys { error } else { error.at(key) })?;
        }
        out.push('}');
        Ok(())
    }

    /// Writes the parts of a template, and of the templates among them.
    pub(super) fn write_template(
        &mut self,
        out: &mut String,
        parts: &[Value],
        escape: fn(&str, bool) -> String,
    ) -> Result<()> {
        // Neighbouring literals are escaped together, since `$` and `{` need it only side by side.
        let (mut text, mut left) = (String::new(), Vec::from_iter(parts.iter().rev()));
        while let Some(part) = left.pop() {
            match part.node() {
                Node::Template(inner) => left.extend(inner.iter().rev()),
                Node::String(more) if !self.secret_literals.contains(part) => text += more,
                _ => {
                    *out += &escape(&std::mem::take(&mut text), false);
                    self.write_all(out, "${", std::slice::from_ref(part), "}")?;
                }
            }
        }
        *out += &escape(&text, true);
        Ok(())
    }

    fn write_root(&mut self, out: &mut String, root: &Root) -> Result<()> {
        let address = self.own_address(root)?;
        if let Some(file) = self.secrets_file.as_ref().filter(|_| self.secret_literals.defaults.contains(&root.address))
        {
            let (default, unset) = (file.lookup(address), format!("{address} == null"));
            // A conditional converts the default to the variable's type, which is wrong if that is `any`.
            let _ = match self.secret_literals.untyped_defaults.contains(&root.address) {
                false => write!(out, "({unset} ? {default} : {address})"),
                true => write!(out, "[{default}, {address}][{unset} ? 0 : 1]"),
            };
        } else if self.own.as_deref() == Some(address) && root.key.as_ref().is_none_or(Value::is_loop_key) {
            *out += "self";
        } else {
            *out += address;
            if root.key.is_some() {
                self.write_all(out, "[", root.key.as_slice(), "]")?;
            }
        }
        Ok(())
    }

    /// Another stack may have a block of the same address, and the engine would take that one without a word.
    pub(super) fn own_address<'a>(&self, root: &'a Root) -> Result<&'a str> {
        if self.stack.is_some_and(|stack| stack != root.stack) {
            return Err(Error::new(format_args!("refers to {}, which belongs to another stack", root.address)));
        }
        Ok(&root.address)
    }

    pub(super) fn loop_variable(&self, each: &Loop, name: fn(&Scope) -> &String) -> Result<String> {
        match self.scopes.iter().rfind(|scope| scope.id == each.id) {
            Some(scope) => Ok(name(scope).clone()),
            None if self.stack.is_none() => Ok("each".to_owned()),
            None => Err(Error::new(
                "uses an item or a resource of a loop outside that loop; return the resource from the closure of \
                 `count` or `for_each`, and reach it with `at`, `get` or `map`",
            )),
        }
    }

    fn write_call(&mut self, out: &mut String, call: &Call) -> Result<()> {
        call.name.split("::").try_for_each(|part| text::check_name(part).map(drop))?;
        self.packages.extend(call.package);
        out.extend(call.package.map(|package| format!("provider::{}::", package.name)));
        *out += &call.name;
        self.write_all(out, "(", &call.arguments, if call.expand { "...)" } else { ")" })
    }

    fn write_for(&mut self, out: &mut String, For { each, body, filter, collect }: &For) -> Result<()> {
        if let Collect::Splat = collect {
            let scope = Scope { id: each.id, key: "*".to_owned(), item: String::new() };
            return self.within(scope, |this| this.write(out, body));
        }
        let (key, item) = (format!("k{}", self.depth()), format!("v{}", self.depth()));
        let (open, close) = if collect.key().is_some() { ("{", "}") } else { ("[", "]") };
        let _ = write!(out, "{open}for {key}, {item} in ");
        self.write_operand(out, &each.over, " : ")?;
        self.within(Scope { id: each.id, key, item }, |this| {
            if let Some(key) = collect.key() {
                this.write_operand(out, key, " => ")?;
            }
            this.write_operand(out, body, if let Collect::Groups(_) = collect { " ..." } else { "" })?;
            this.write_all(out, if filter.is_some() { " if " } else { "" }, filter.as_slice(), close)
        })
    }
}

/// Whether an operator or a step beside this expression would change its meaning.
fn is_loose(value: &Value) -> bool {
    match value.node() {
        // A step after a splat would apply to each item.
        Node::Conditional(..) | Node::Binary(..) | Node::Not(_) | Node::Splat(..) => true,
        Node::For(each) => matches!(each.collect, Collect::Splat),
        Node::Raw(text) => !text.split('.').all(text::is_name),
        Node::Patch(_, value) => is_loose(value),
        _ => false,
    }
}

/// A list, a set or null as a list, since `concat` refuses the other two.
fn as_list(value: &Value) -> Value {
    match value.node() {
        Node::List(_) | Node::For(_) => value.clone(),
        _ => {
            let each = Loop::new(value.clone().or_empty(Container::List), Container::Unknown);
            let item = each.item();
            each.list(item)
        }
    }
}
