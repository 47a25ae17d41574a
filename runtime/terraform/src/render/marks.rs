//! Which values the engine will treat as sensitive.
//!
//! It refuses an output that is sensitive without saying so, and only at the end of an apply. Marks come from the
//! schema and from variables, and flow through locals and through the arguments of resources into their attributes.
//! Where the engine's rule is finer than the one here, a value counts as sensitive.

use std::collections::{BTreeMap, HashMap};

use crate::deep::deeper;
use crate::shape::{Nesting, Shape};
use crate::stack::{Block, Content};
use crate::value::{Container, Fields, Loop, Node, Root, Value};

/// The sensitive parts of a value. A list has the marks of all its items.
#[derive(Clone)]
enum Marks {
    Whole,
    /// The marks under each key that has any.
    Keys(BTreeMap<String, Marks>),
}

impl Marks {
    const NONE: Self = Self::Keys(BTreeMap::new());

    fn keys(keys: impl Iterator<Item = (String, Self)>) -> Self {
        let mut marked = BTreeMap::new();
        marked.extend(keys.filter(|(_, marks)| marks.any()));
        Self::Keys(marked)
    }

    fn of_shape(shape: &Shape) -> Self {
        let nested =
            shape.nested.iter().map(|(key, nesting, shape)| (*key, Self::of_shape(shape).held(Some(*nesting))));
        let secret = shape.secret.iter().map(|key| (*key, Self::Whole));
        Self::keys(nested.chain(secret).map(|(key, marks)| (key.to_owned(), marks)))
    }

    fn any(&self) -> bool {
        !matches!(self, Self::Keys(keys) if keys.is_empty())
    }

    fn spread(self) -> Self {
        if self.any() { Self::Whole } else { self }
    }

    /// A set takes the marks of its items.
    fn held(self, nesting: Option<Nesting>) -> Self {
        if nesting.is_some_and(Nesting::is_set) { self.spread() } else { self }
    }

    fn item(self, container: Container) -> Self {
        if container == Container::List { self } else { self.spread() }
    }

    /// The marks of the value itself, without those of its parts.
    fn outer(self) -> Self {
        if matches!(self, Self::Whole) { self } else { Self::NONE }
    }

    fn under(self, key: &str) -> Self {
        match self {
            Self::Whole => self,
            Self::Keys(keys) => keys.get(key).cloned().unwrap_or(Self::NONE),
        }
    }

    fn and(self, other: Self) -> Self {
        let (Self::Keys(mut keys), Self::Keys(more)) = (self, other) else { return Self::Whole };
        for (key, marks) in more {
            let old = keys.get(&key).cloned().unwrap_or(Self::NONE);
            keys.insert(key, old.and(marks));
        }
        Self::Keys(keys)
    }
}

/// Finds the marks of the values of one stack.
pub(super) struct Sensitivity<'a> {
    /// The stack's blocks, in the order of their addresses.
    contents: Vec<(&'a str, &'a Content)>,
    /// The marks found so far, by address and by a value's identity. The value is kept so that no other gets that.
    blocks: BTreeMap<String, Marks>,
    values: HashMap<usize, (Value, Marks)>,
}

impl<'a> Sensitivity<'a> {
    pub fn new(blocks: &'a BTreeMap<String, Block>) -> Self {
        let contents = blocks.iter().map(|(address, block)| (address.as_str(), &block.content)).collect();
        Self { contents, blocks: BTreeMap::new(), values: HashMap::new() }
    }

    pub fn is_sensitive(&mut self, value: &Value) -> bool {
        self.marks(value).any()
    }

    fn marks(&mut self, value: &Value) -> Marks {
        if let Some((_, marks)) = self.values.get(&value.identity()) {
            return marks.clone();
        }
        let marks = deeper(|| self.find_marks(value));
        self.values.insert(value.identity(), (value.clone(), marks.clone()));
        marks
    }

    fn find_marks(&mut self, value: &Value) -> Marks {
        match value.node() {
            Node::Null | Node::Bool(_) | Node::Number(_) | Node::String(_) => Marks::NONE,
            Node::Invalid(_) | Node::Raw(_) => Marks::NONE,
            Node::List(items) | Node::Concat(items) => self.all(items),
            Node::Map(fields) => self.fields(fields, &Shape::EMPTY),
            Node::Object(shape, fields) => self.fields(fields, shape),
            Node::Patch(_, value) | Node::Splat(value, None) => self.marks(value),
            Node::Root(root) => self.block(root).and(self.all(&root.key).spread()),
            Node::Key(each) if each.container != Container::Set => self.marks(&each.over).outer(),
            Node::Key(each) | Node::Item(each) => self.item(each),
            Node::Attribute(base, key) | Node::Splat(base, Some(key)) => self.marks(base).under(key),
            Node::Index(base, key, container) => self.marks(base).item(*container).and(self.marks(key).spread()),
            Node::Only(value, _) | Node::Not(value) => self.marks(value).spread(),
            Node::Call(call) => match call.name.as_str() {
                "sensitive" => Marks::Whole,
                "nonsensitive" => self.unmarked(&call.arguments),
                _ => self.all(&call.arguments).spread(),
            },
            Node::Template(parts) => self.all(parts).spread(),
            Node::Conditional(test, yes, no) => self.marks(test).spread().and(self.all([yes, no])),
            Node::Binary(left, _, right) => self.all([left, right]).spread(),
            Node::For(each) => {
                let key = each.collect.key();
                let body = self.marks(&each.body).item(if key.is_some() { Container::Map } else { Container::List });
                body.and(self.marks(&each.each.key())).and(self.all(&each.filter).and(self.all(key)).spread())
            }
        }
    }

    fn all<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Marks {
        values.into_iter().fold(Marks::NONE, |marks, value| marks.and(self.marks(value)))
    }

    fn item(&mut self, each: &Loop) -> Marks {
        self.marks(&each.over).item(each.container)
    }

    /// `nonsensitive` takes the mark off the value, and leaves those of its parts.
    fn unmarked(&mut self, arguments: &[Value]) -> Marks {
        match self.all(arguments) {
            Marks::Whole => Marks::NONE,
            parts => parts,
        }
    }

    fn fields(&mut self, fields: &Fields, shape: &Shape) -> Marks {
        Marks::keys(fields.iter().map(|(key, value)| (key.clone(), self.marks(value).held(shape.nesting(key)))))
    }

    fn block(&mut self, root: &Root) -> Marks {
        if let Some(marks) = self.blocks.get(&root.address) {
            return marks.clone();
        }
        // Edits can make a cycle, which is the engine's to report.
        let own = Marks::of_shape(root.shape);
        self.blocks.insert(root.address.clone(), own.clone());
        let index = self.contents.binary_search_by(|(address, _)| (*address).cmp(&root.address));
        let given = match index.ok().map(|index| self.contents[index].1) {
            Some(Content::Resource(resource)) => {
                self.marks(&resource.body).and(self.fields(&resource.options.arguments, root.shape))
            }
            Some(Content::Module(module)) => {
                self.all(module.options.inputs.values()).and(self.marks(&module.body)).spread()
            }
            Some(Content::Variable(variable)) if variable.sensitive => Marks::Whole,
            Some(Content::Local(value)) => self.marks(value),
            _ => Marks::NONE,
        };
        let marks = own.and(given);
        self.blocks.insert(root.address.clone(), marks.clone());
        marks
    }
}
