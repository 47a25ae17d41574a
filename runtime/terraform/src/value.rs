//! The tree that every input and reference is: literals, and the expressions between them.
//!
//! Nothing here is text yet. How a node is spelled, and whether it may stand at all, depends on where it is used.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::input::IntoValue;
use crate::shape::Shape;
use crate::stack::resource::Package;

/// A literal or an expression of any type. It can stand for any input, and any input or reference can become one.
#[derive(Clone)]
pub struct Value(Arc<Node>);

pub(crate) type Fields = BTreeMap<String, Value>;

pub(crate) enum Node {
    Null,
    Bool(bool),
    Integer(i64),
    Number(f64),
    String(String),
    List(Vec<Value>),
    Map(Fields),
    /// Typed arguments, with only the keys that were set.
    Object(&'static Shape, Fields),
    /// A value that is to be added to the one before it, which has not come yet.
    Patch(Addition, Value),
    /// A mistake, reported where the value is used, since setters return no errors.
    Invalid(String),
    Raw(String),
    Root(Root),
    /// The key or the value of a loop's current item.
    Key(Loop),
    Item(Loop),
    Attribute(Value, String),
    /// `base[key]`, and what kind of collection the base is.
    Index(Value, Value, Container),
    /// `base[*]` or `base[*].key`.
    Splat(Value, Option<String>),
    /// The only item of a collection of at most one block, or null.
    Only(Value),
    /// Lists that are joined. Unlike a call, it can be taken apart into blocks.
    Concat(Vec<Value>),
    Call(Call),
    Template(Vec<Value>),
    Conditional(Value, Value, Value),
    Not(Value),
    Binary(Value, &'static str, Value),
    For(For),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Addition {
    Append,
    Merge,
}

/// Something that a stack declares: a resource, a variable, a module ...
#[derive(Clone)]
pub(crate) struct Root {
    pub stack: Id,
    pub address: String,
    /// Which instance, under `count` or `for_each`.
    pub key: Option<Value>,
    pub shape: &'static Shape,
}

pub(crate) struct Call {
    pub package: Option<&'static Package>,
    pub name: String,
    pub arguments: Vec<Value>,
    /// The last argument is a list of further arguments.
    pub expand: bool,
}

/// `[for ... : body if filter]`, or the same for a map, which keeps the keys.
pub(crate) struct For {
    pub each: Loop,
    pub body: Value,
    pub filter: Option<Value>,
    pub keyed: bool,
}

/// An iteration. Its variables get their names when it is rendered, so that the text does not depend on the order in
/// which a program made its loops.
#[derive(Clone)]
pub(crate) struct Loop {
    pub id: Id,
    pub over: Value,
    pub container: Container,
}

impl Loop {
    pub fn new(over: Value, container: Container) -> Self {
        Self { id: Id::new(), over, container }
    }

    pub fn key(&self) -> Value {
        Node::Key(self.clone()).into()
    }

    pub fn item(&self) -> Value {
        Node::Item(self.clone()).into()
    }

    /// The list of `body` for each item.
    pub fn list(self, body: Value) -> Value {
        Node::For(For { each: self, body, filter: None, keyed: false }).into()
    }

    /// The map from each key to `body`.
    pub fn map(self, body: Value) -> Value {
        Node::For(For { each: self, body, filter: None, keyed: true }).into()
    }
}

/// A kind of collection.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    List,
    Set,
    Map,
    Unknown,
}

impl Container {
    pub(crate) fn empty(self) -> Value {
        if self == Self::Map { Node::Map(Fields::new()).into() } else { Node::List(Vec::new()).into() }
    }
}

/// Tells stacks and loops apart. It never reaches the output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Id(u64);

impl Id {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Value {
    /// Forgets the type of a literal, a reference or arguments. `None` is null.
    pub fn new(value: impl IntoValue) -> Self {
        value.into_optional().unwrap_or_else(Self::null)
    }

    /// `null`, which for an argument is the same as leaving it out.
    pub fn null() -> Self {
        Node::Null.into()
    }

    pub(crate) fn node(&self) -> &Node {
        &self.0
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.node(), Node::Null)
    }

    /// The entries of a literal map or object.
    pub(crate) fn fields(&self) -> Option<&Fields> {
        match self.node() {
            Node::Map(fields) | Node::Object(_, fields) => Some(fields),
            Node::Patch(_, value) => value.fields(),
            _ => None,
        }
    }

    pub(crate) fn root(&self) -> Option<&Root> {
        if let Node::Root(root) = self.node() { Some(root) } else { None }
    }

    pub(crate) fn call(name: &str, arguments: impl Into<Vec<Value>>) -> Self {
        Node::Call(Call { package: None, name: name.to_owned(), arguments: arguments.into(), expand: false }).into()
    }

    pub(crate) fn equals_null(self) -> Self {
        Node::Binary(self, "==", Self::null()).into()
    }

    /// `fallback` if this is null, and otherwise `present`.
    pub(crate) fn if_null(&self, fallback: Value, present: Value) -> Self {
        Node::Conditional(self.clone().equals_null(), fallback, present).into()
    }

    /// A collection that may be null, as one that is empty instead.
    pub(crate) fn or_empty(self, container: Container) -> Self {
        match self.node() {
            Node::List(_) | Node::Map(_) | Node::Concat(_) | Node::For(_) | Node::Splat(..) => self,
            _ => self.if_null(container.empty(), self.clone()),
        }
    }

    /// An object that may be null, as a collection of at most one.
    pub(crate) fn as_items(&self) -> Self {
        match self.node() {
            Node::Null => Container::List.empty(),
            Node::Map(_) | Node::Object(..) => Node::List(vec![self.clone()]).into(),
            Node::Only(items) => items.clone(),
            Node::Patch(_, value) => value.as_items(),
            _ => Node::Splat(self.clone(), None).into(),
        }
    }
}

impl From<Node> for Value {
    fn from(node: Node) -> Self {
        Self(Arc::new(node))
    }
}

/// Shows the expression, in Terraform's syntax.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match crate::render::Renderer::new(None).expression(self) {
            Ok(text) => f.write_str(&text),
            Err(error) => write!(f, "<{error}>"),
        }
    }
}
