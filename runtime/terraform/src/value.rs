//! The tree that every input and reference is: literals, and the expressions between them.
//!
//! Nothing here is text yet. How a node is spelled, and whether it may stand at all, depends on where it is used.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::input::IntoValue;
use crate::shape::Shape;
use crate::stack::resource::Package;

/// A literal or an expression of any type. It can stand for any input, and any input or reference can become one.
#[derive(Clone)]
pub struct Value(Arc<Tree>);

struct Tree {
    node: Node,
    /// How many levels of nodes it has.
    height: usize,
}

pub(crate) type Fields = BTreeMap<String, Value>;

pub(crate) enum Node {
    Null,
    Bool(bool),
    Number(serde_json::Number),
    String(String),
    List(Vec<Value>),
    Map(Fields),
    /// Typed arguments, with only the keys that were set.
    Object(&'static Shape, Fields),
    /// A value that is to be added to the one before it, which has not come yet.
    Patch(Addition, Value),
    /// A mistake, reported where the value is used, since setters return no errors.
    Invalid(String),
    /// An expression or address as the program typed it.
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
    /// The only item of a list or set of at most one block, or null.
    Only(Value, Container),
    /// Lists that are joined. Unlike a call, it can be taken apart into blocks.
    Concat(Vec<Value>),
    Call(Call),
    Template(Vec<Value>),
    Conditional(Value, Value, Value),
    Not(Value),
    Binary(Value, &'static str, Value),
    For(For),
}

impl Node {
    /// The values that it is made of.
    pub fn children(&self) -> Vec<&Value> {
        match self {
            Self::Null | Self::Bool(_) | Self::Number(_) | Self::String(_) | Self::Invalid(_) | Self::Raw(_) => vec![],
            Self::List(values) | Self::Concat(values) | Self::Template(values) => values.iter().collect(),
            Self::Map(fields) | Self::Object(_, fields) => fields.values().collect(),
            Self::Patch(_, value) | Self::Only(value, _) | Self::Not(value) => vec![value],
            Self::Attribute(base, _) | Self::Splat(base, _) => vec![base],
            Self::Root(root) => root.key.iter().collect(),
            Self::Key(each) | Self::Item(each) => vec![&each.over],
            Self::Index(left, right, _) | Self::Binary(left, _, right) => vec![left, right],
            Self::Call(call) => call.arguments.iter().collect(),
            Self::Conditional(test, yes, no) => vec![test, yes, no],
            Self::For(each) => {
                let mut children = vec![&each.each.over, &each.body];
                children.extend(each.filter.as_ref());
                children.extend(each.collect.key());
                children
            }
        }
    }
}

/// How a patch is added to the value before it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Addition {
    Append,
    /// Merging null changes nothing.
    Merge,
    /// The value is a conditional, and each of its branches replaces or adds as it would alone.
    ByBranch,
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

/// `[for ... : body if filter]`, or another way to collect a value for each item.
pub(crate) struct For {
    pub each: Loop,
    pub body: Value,
    pub filter: Option<Value>,
    pub collect: Collect,
}

pub(crate) enum Collect {
    List,
    /// `items[*].a.b`: the body is a path in which the loop's key is written `*`.
    Splat,
    /// A map with this key.
    Map(Value),
    /// A map with this key, of all the values that have it.
    Groups(Value),
}

impl Collect {
    pub fn key(&self) -> Option<&Value> {
        if let Self::Map(key) | Self::Groups(key) = self { Some(key) } else { None }
    }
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
        Node::For(For { each: self, body, filter: None, collect: Collect::List }).into()
    }

    /// The map from each key to `body`.
    pub fn map(self, body: Value) -> Value {
        Node::For(For { collect: Collect::Map(self.key()), each: self, body, filter: None }).into()
    }

    /// The list of `body`, which reads a collection at the loop's key and then goes on by properties and indexes.
    pub fn splat(self, body: Value) -> Value {
        if !self.starts_path(&body) {
            let message =
                "`splat` takes only properties and indexes of the item, and no block that may be absent: use `map`";
            return Node::Invalid(message.to_owned()).into();
        }
        Node::For(For { each: self, body, filter: None, collect: Collect::Splat }).into()
    }

    fn starts_path(&self, mut path: &Value) -> bool {
        let is_own = |key: &Value| matches!(key.node(), Node::Key(each) if each.id == self.id);
        // A splat may end the path. Any step after it would apply to each of its items.
        while let Node::For(For { body, collect: Collect::Splat, .. }) = path.node() {
            path = body;
        }
        loop {
            path = match path.node() {
                Node::Root(root) => return root.key.as_ref().is_some_and(is_own),
                Node::Index(_, key, _) if is_own(key) => return true,
                Node::Index(base, key, _) if key.is_loop_key() => base,
                Node::Index(base, key, _) if !Value::descendants(vec![key]).into_iter().any(is_own) => base,
                Node::Attribute(base, _) => base,
                _ => return false,
            };
        }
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

/// Tells stacks and loops apart, and which was made first. It never reaches the output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd)]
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
        &self.0.node
    }

    /// A number that only this value and its clones have, for as long as one of them lives.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// `values` and all that they are made of. A part that is used twice is gone through once.
    pub(crate) fn descendants(mut values: Vec<&Self>) -> Vec<&Self> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        while let Some(value) = values.pop() {
            if value.is_leaf() || seen.insert(value.identity()) {
                values.extend(value.node().children());
                found.push(value);
            }
        }
        found
    }

    /// The value for the rest of the program. That is what lets a reference be `Copy`.
    pub(crate) fn leak(self) -> &'static Self {
        Box::leak(Box::new(self))
    }

    /// Whether it is made of no other value.
    fn is_leaf(&self) -> bool {
        self.0.height == 1
    }

    pub(crate) fn is_loop_key(&self) -> bool {
        matches!(self.node(), Node::Key(_))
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
            Node::Only(items, _) => items.clone(),
            Node::Patch(_, value) => value.as_items(),
            _ => Node::Splat(self.clone(), None).into(),
        }
    }
}

impl From<Node> for Value {
    fn from(node: Node) -> Self {
        const TALLEST_DROPPED: usize = 64;
        let height = 1 + node.children().iter().map(|child| child.0.height).max().unwrap_or(0);
        let value = Self(Arc::new(Tree { node, height }));
        // Dropping a tree recurses through it, so a tall one is never dropped.
        if height > TALLEST_DROPPED {
            std::mem::forget(value.clone());
        }
        value
    }
}
