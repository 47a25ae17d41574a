//! From a stack to JSON.
//!
//! The engine reads a JSON string in one of three ways, by its place: as a template (arguments, locals, outputs), as a
//! bare expression (`depends_on`, `provider` ...) or as a literal (a variable's default). Each has its method here.

mod address;
mod block;
pub(crate) mod document;
mod expression;
mod marks;
mod meta;
mod object;
pub(crate) mod secrets;
pub(crate) mod secrets_file;
pub(crate) mod text;

use serde_json::Value as Json;

use self::secrets::SecretLiterals;
use self::secrets_file::SecretsFile;
use crate::deep::deeper;
use crate::error::{Error, Result};
use crate::gather;
use crate::input::Input;
use crate::reference::stray;
use crate::stack::resource::Package;
use crate::value::{Fields, Id, Node, Value};

type JsonMap = serde_json::Map<String, Json>;

/// The JSON that `value` is written as, without adding it to a stack. For arguments, that is the body of their block.
///
/// Secrets are shown as they were given, where a stack would write a lookup. This is for tests: for a property that
/// takes JSON text, use [`jsonencode`](crate::functions::jsonencode).
pub fn to_json(value: impl Input) -> Result<String> {
    let value = value.into_input();
    let no_secrets = SecretLiterals::default();
    let mut renderer = Renderer::new(None, &no_secrets);
    let text = print(match value.node() {
        Node::Object(shape, fields) if !shape.every_key => renderer.body(fields, shape)?.into(),
        _ => renderer.template(&value, Unset::Omit)?,
    });
    stray::made_json(&value, &text);
    Ok(text)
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

/// Turns values into JSON and into expressions.
pub(crate) struct Renderer<'a> {
    /// The stack whose blocks may be referred to; `None` for any.
    stack: Option<Id>,
    scopes: Vec<Scope>,
    /// The address of the block that is called `self` here.
    own: Option<String>,
    /// The providers that what has been rendered needs.
    packages: Vec<&'static Package>,
    secret_literals: &'a SecretLiterals,
    /// Where those go. Without it they are left out, for a message.
    secrets_file: Option<SecretsFile>,
}

impl<'a> Renderer<'a> {
    pub fn new(stack: Option<Id>, secret_literals: &'a SecretLiterals) -> Self {
        Self { stack, scopes: Vec::new(), own: None, packages: Vec::new(), secret_literals, secrets_file: None }
    }

    /// The expression that is written in place of a secret.
    fn hide(&mut self, secret: Json) -> String {
        self.secrets_file.as_mut().map_or_else(|| "<sensitive>".to_owned(), |file| file.add(secret))
    }

    /// For a place where strings, and the keys of maps, are templates.
    fn template(&mut self, value: &Value, unset: Unset) -> Result<Json> {
        let is_secret = self.secret_literals.contains(value);
        deeper(|| match value.node() {
            Node::String(text) if !is_secret => Ok(text::template(text, true).into()),
            Node::Null | Node::Bool(_) | Node::Number(_) if !is_secret => literal(value, |text| Ok(text)),
            Node::List(items) => gather::try_list(items, |item| self.template(item, unset)).map(Json::Array),
            Node::Map(entries) => self.entries(entries, is_secret, unset),
            Node::Object(shape, fields) => self.entries(&object::written(shape, fields, unset)?, false, unset),
            Node::Patch(_, value) => self.template(value, unset),
            Node::Template(parts) => {
                let mut out = String::new();
                self.write_template(&mut out, parts, text::template).map(|()| out.into())
            }
            _ => Ok(format!("${{{}}}", self.expression(value)?).into()),
        })
    }

    fn entries(&mut self, entries: &Fields, secret_keys: bool, unset: Unset) -> Result<Json> {
        gather::try_object(entries, |key, value| match secret_keys {
            true => Ok((format!("${{{}}}", self.hide(key.as_str().into())), self.template(value, unset)?)),
            false => Ok((text::template(key, true), self.template(value, unset).map_err(|error| error.at(key))?)),
        })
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
pub(crate) fn literal(value: &Value, check: fn(&str) -> Result<&str>) -> Result<Json> {
    let entries = |entries: &Fields| {
        gather::try_object(entries, |key, value| {
            Ok((check(key)?.to_owned(), literal(value, check).map_err(|error| error.at(key))?))
        })
    };
    Ok(match value.node() {
        Node::Null => Json::Null,
        Node::Bool(value) => (*value).into(),
        Node::Number(number) => number.clone().into(),
        Node::Invalid(message) => return Err(Error::new(message)),
        Node::String(text) => check(text)?.into(),
        Node::List(items) => Json::Array(gather::try_list(items, |item| literal(item, check))?),
        Node::Map(fields) => entries(fields)?,
        Node::Object(shape, fields) => entries(&object::written(shape, fields, Unset::Fill)?)?,
        Node::Patch(_, value) => literal(value, check)?,
        _ => return Err(Error::new(format_args!("takes only literals, and `{}` is an expression", value.describe()))),
    })
}
