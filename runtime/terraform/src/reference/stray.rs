//! The text that `std`'s formatting makes of a reference, and keeping it out of a deployment.
//!
//! Such text would be written as a literal, so it starts with a marker, and a stack that holds the marker is refused.
//! Debug text may still be printed. `Display` has no use outside our `format!`, so that fails the stack wherever the
//! text goes, even into a hash. The text of `to_json` cannot have a marker, so it is remembered and looked for.

use std::cell::RefCell;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value as Json;

use crate::deep::deeper;
use crate::error::{Error, Result};
use crate::render::Renderer;
use crate::render::secrets::SecretLiterals;
use crate::stack::Block;
use crate::value::{Id, Node, Value};

/// All letters, so that it outlasts escaping, a change of case, and the cleaning up of a name.
pub(super) const MARKER: &str = "CratewrightRef";

const FIX: &str = "only the engine knows a reference's value, so build the string with `terraform::format!` and `{}`";

/// Until a marker has been written, one in a stack is the program's own text.
static MARKER_WRITTEN: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// When a reference was last displayed outside our `format!`, and its expression.
    static DISPLAYED: RefCell<Option<(Id, String)>> = const { RefCell::new(None) };
    /// What `to_json` has made of values with references in them.
    static JSON_TEXTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Records the text that `to_json` has made of `value`.
pub(crate) fn made_json(value: &Value, text: &str) {
    if text.contains("${") && !value.is_literal() {
        JSON_TEXTS.with_borrow_mut(|texts| texts.push(text.trim().to_owned()));
    }
}

/// Fails if a literal in `block` holds such a text.
pub(crate) fn check_no_json_text(block: &Block) -> Result<()> {
    JSON_TEXTS.with_borrow(|texts| {
        let holds_one =
            |value: &&Value| matches!(value.node(), Node::String(own) if texts.iter().any(|text| own.contains(text)));
        if texts.is_empty() || !Value::descendants(block.values()).iter().any(holds_one) {
            return Ok(());
        }
        Err(Error::new(
            "holds the text that `terraform::to_json` made of a reference, which is only for reading: for JSON that \
             the engine fills in, use `functions::jsonencode`",
        ))
    })
}

/// Records that `value` was displayed outside our `format!`, and returns its expression.
pub(super) fn displayed(value: &Value) -> String {
    MARKER_WRITTEN.store(true, Ordering::Relaxed);
    DISPLAYED.set(Some((Id::new(), value.describe())));
    value.describe()
}

/// Fails if this thread has displayed a reference outside our `format!` since `stack` was made.
pub(crate) fn check_none_displayed(stack: Id) -> Result<()> {
    DISPLAYED.with_borrow(|displayed| match displayed {
        Some((when, expression)) if *when > stack => Err(Error::new(format_args!(
            "`{expression}` was made into a Rust string: {FIX}, or print it with `{{:?}}`"
        ))),
        _ => Ok(()),
    })
}

/// Fails if any string or key in `json` has the marker.
pub(crate) fn check_no_marker(json: &Json) -> Result<()> {
    let check = |text: &str| match text.to_ascii_lowercase().contains(&MARKER.to_ascii_lowercase()) {
        true => Err(Error::new(format_args!("holds the debug text of a reference: {FIX}"))),
        false => Ok(()),
    };
    match json {
        _ if !MARKER_WRITTEN.load(Ordering::Relaxed) => Ok(()),
        Json::String(text) => check(text),
        Json::Array(items) => deeper(|| items.iter().try_for_each(check_no_marker)),
        Json::Object(entries) => entries.iter().try_for_each(|(key, value)| {
            check(key)?;
            deeper(|| check_no_marker(value)).map_err(|error| error.at(key))
        }),
        _ => Ok(()),
    }
}

impl Value {
    /// Whether it has no expression in it.
    pub(crate) fn is_literal(&self) -> bool {
        Self::descendants(vec![self]).iter().all(|part| {
            matches!(part.node(), Node::Null | Node::Bool(_) | Node::Number(_) | Node::String(_))
                || matches!(part.node(), Node::List(_) | Node::Map(_) | Node::Object(..) | Node::Patch(..))
        })
    }

    /// The expression in Terraform's syntax, without its secrets, for a message.
    pub(crate) fn describe(&self) -> String {
        describe(self, &SecretLiterals::within(self))
    }
}

fn describe(value: &Value, secrets: &SecretLiterals) -> String {
    Renderer::new(None, secrets).expression(value).unwrap_or_else(|error| format!("<{error}>"))
}

/// Shows literals as Rust would, sensitive ones as `<sensitive>`, and expressions as `CratewrightRef(var.zone)`.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Shown(self, &SecretLiterals::within(self)).fmt(f)
    }
}

struct Shown<'a>(&'a Value, &'a SecretLiterals);

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(value, secrets) = *self;
        match value.node() {
            _ if secrets.contains(value) => f.write_str("<sensitive>"),
            Node::Null => f.write_str("null"),
            Node::Bool(value) => value.fmt(f),
            Node::Number(number) => write!(f, "{number}"),
            Node::String(text) => text.fmt(f),
            Node::Patch(_, value) => Shown(value, secrets).fmt(f),
            Node::List(items) => f.debug_list().entries(items.iter().map(|item| Shown(item, secrets))).finish(),
            Node::Map(entries) => {
                f.debug_map().entries(entries.iter().map(|(key, value)| (key, Shown(value, secrets)))).finish()
            }
            Node::Object(_, fields) => {
                let mut map = f.debug_map();
                for (key, value) in fields {
                    map.entry(&format_args!("{key}"), &Shown(value, secrets));
                }
                map.finish()
            }
            _ => {
                MARKER_WRITTEN.store(true, Ordering::Relaxed);
                write!(f, "{MARKER}({})", describe(value, secrets))
            }
        }
    }
}
