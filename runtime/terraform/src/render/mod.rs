//! From a stack to JSON.
//!
//! The engine reads a JSON string in one of three ways, by its place: as a template (arguments, locals, outputs), as a
//! bare expression (`depends_on`, `provider` ...) or as a literal (a variable's default). Each has its method here.

mod block;
pub(crate) mod document;
mod expression;
mod object;
mod secrecy;
pub(crate) mod text;

use serde_json::Value as Json;

use crate::error::{Error, Result};
use crate::input::Input;
use crate::stack::resource::Package;
use crate::value::{Fields, Id, Node, Value};

type JsonMap = serde_json::Map<String, Json>;

/// The JSON that `value` is written as, without adding it to a stack. For arguments, that is the body of their block.
pub fn to_json(value: impl Input) -> Result<String> {
    let value = value.into_input();
    let mut renderer = Renderer::new(None);
    Ok(print(match value.node() {
        Node::Object(shape, fields) if !shape.every_key => renderer.body(fields, shape)?.into(),
        _ => renderer.template(&value, Unset::Omit)?,
    }))
}

fn print(mut json: Json) -> String {
    // Another crate in the program may have turned on `preserve_order`.
    json.sort_all_objects();
    format!("{json:#}\n")
}

/// What becomes of the keys of an object that are not set.
#[derive(Clone, Copy, PartialEq)]
enum Unset {
    /// They are left out, where the engine allows that.
    Omit,
    /// The object is written as the engine would hold it, so that references into it work.
    Fill,
}

/// The names of a loop's variables, while its body is rendered.
struct Scope {
    id: Id,
    key: String,
    item: String,
}

pub(crate) struct Renderer {
    /// The stack whose blocks may be referred to; `None` for any.
    stack: Option<Id>,
    scopes: Vec<Scope>,
    /// The address of the block that is called `self` here.
    own: Option<String>,
    /// The providers that what has been rendered needs.
    packages: Vec<&'static Package>,
}

impl Renderer {
    pub fn new(stack: Option<Id>) -> Self {
        Self { stack, scopes: Vec::new(), own: None, packages: Vec::new() }
    }

    /// For a place where strings, and the keys of maps, are templates.
    fn template(&mut self, value: &Value, unset: Unset) -> Result<Json> {
        Ok(match value.node() {
            Node::String(text) => text::template(text, true).into(),
            Node::Null | Node::Bool(_) | Node::Integer(_) | Node::Number(_) => literal(value, |text| Ok(text))?,
            Node::List(items) => items.iter().map(|item| self.template(item, unset)).collect::<Result<_>>()?,
            Node::Map(entries) => self.entries(entries, unset)?,
            Node::Object(shape, fields) => self.entries(&object::written(shape, fields, unset)?, unset)?,
            Node::Patch(_, value) => self.template(value, unset)?,
            Node::Template(parts) => self.interpolated(parts, text::template)?.into(),
            _ => format!("${{{}}}", self.expression(value)?).into(),
        })
    }

    fn entries(&mut self, entries: &Fields, unset: Unset) -> Result<Json> {
        let entry = |(key, value): (&String, _)| {
            Ok((text::template(key, true), self.template(value, unset).map_err(|error| error.at(key))?))
        };
        entries.iter().map(entry).collect()
    }

    fn interpolated(&mut self, parts: &[Value], escape: fn(&str, bool) -> String) -> Result<String> {
        let part = |(index, part): (usize, &Value)| match part.node() {
            Node::String(text) => Ok(escape(text, index + 1 == parts.len())),
            _ => Ok(format!("${{{}}}", self.expression(part)?)),
        };
        parts.iter().enumerate().map(part).collect()
    }

    /// Renders `body` with the variables of a loop in scope.
    fn within<T>(&mut self, scope: Scope, body: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(scope);
        let result = body(self);
        self.scopes.pop();
        result
    }

    /// Numbers the variables of the next loop by its depth, so that it hides none of an outer one.
    fn depth(&self) -> usize {
        self.scopes.len() + 1
    }
}

/// For a place where the engine evaluates nothing. `check` sees each string and key.
fn literal(value: &Value, check: fn(&str) -> Result<&str>) -> Result<Json> {
    let entries = |entries: &Fields| {
        let entry = |(key, value): (&String, _)| {
            Ok((check(key)?.to_owned(), literal(value, check).map_err(|error| error.at(key))?))
        };
        entries.iter().map(entry).collect::<Result<Json>>()
    };
    Ok(match value.node() {
        Node::Null => Json::Null,
        Node::Bool(value) => (*value).into(),
        Node::Integer(value) => (*value).into(),
        Node::Number(value) if value.is_finite() => (*value).into(),
        Node::Number(value) => return Err(Error::new(format_args!("the engine has no number {value}"))),
        Node::String(text) => check(text)?.into(),
        Node::List(items) => items.iter().map(|item| literal(item, check)).collect::<Result<_>>()?,
        Node::Map(fields) => entries(fields)?,
        Node::Object(shape, fields) => entries(&object::written(shape, fields, Unset::Fill)?)?,
        Node::Patch(_, value) => literal(value, check)?,
        _ => return Err(Error::new(format_args!("takes only literals, and `{value:?}` is an expression"))),
    })
}
