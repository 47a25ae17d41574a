//! The properties and nested types of one resource or function.
//!
//! Equal blocks share a type, which is named by the shortest path to one of them. Nothing is shared between
//! resources, so a change to one never renames the types of another.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::spec::{Attribute, Attributes, Block, NestedBlock, Nesting, TypeSpec};
use crate::model::{Access, Docs, ItemName, LONGEST_TUPLE, NamedType, Property, Ref, Shape, Syntax, Type};
use crate::{Error, Result};

/// The three ways in which a schema describes an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source<'a> {
    Block(&'a Block),
    Nested(&'a Attributes),
    Members(&'a serde_json::Map<String, Value>),
}

pub(super) struct Types<'a> {
    owner: &'a str,
    module: Vec<String>,
    /// The path of the type that stands for each object.
    paths: HashMap<Source<'a>, String>,
    taken: HashSet<String>,
    /// Breadth first, so that an object is first met by its shortest path.
    pending: VecDeque<(String, Source<'a>)>,
}

impl<'a> Types<'a> {
    pub fn new(owner: &'a str, name: &ItemName) -> Self {
        let module = [&name.module[..], std::slice::from_ref(&name.name)].concat();
        Self { owner, module, paths: HashMap::new(), taken: HashSet::new(), pending: VecDeque::new() }
    }

    /// Every type that the properties so far reach, by token.
    pub fn finish(mut self) -> Result<Vec<(String, NamedType)>> {
        let mut types = Vec::new();
        while let Some((path, source)) = self.pending.pop_front() {
            let (properties, description) = match source {
                Source::Block(block) => (self.block(block, &path)?, block.description.as_str()),
                Source::Nested(attributes) => (self.attributes(attributes, &path)?, ""),
                Source::Members(members) => (self.members(members, &path)?, ""),
            };
            let name = ItemName { module: self.module.clone(), name: path.replace('.', "_") };
            let docs = docs(description, false, "");
            types.push((join(self.owner, &path), NamedType { name, docs, shape: Shape::Object(properties) }));
        }
        Ok(types)
    }

    pub fn block(&mut self, block: &'a Block, path: &str) -> Result<Vec<Property>> {
        let mut properties = self.attributes(&block.attributes, path)?;
        for (name, nested) in &block.block_types {
            if block.attributes.contains_key(name) {
                return Err(self.error(&join(path, name), "this is both an attribute and a block".to_owned()));
            }
            properties.push(self.nested_block(name, nested, &join(path, name)));
        }
        properties.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(properties)
    }

    fn nested_block(&mut self, name: &str, nested: &'a NestedBlock, path: &str) -> Property {
        let NestedBlock { nesting_mode, block, min_items, max_items } = nested;
        let object = self.object(Source::Block(block), path);
        // A collection of blocks is empty rather than null, and a group is there even if it is not written.
        let (ty, syntax, access) = match (nesting_mode, max_items) {
            (Nesting::List, 1) => (object, Syntax::BlockInList, Access::ReadWrite),
            (Nesting::Set, 1) => (object, Syntax::BlockInSet, Access::ReadWrite),
            (Nesting::Single, _) => (object, Syntax::Block, Access::ReadWrite),
            _ => (nest(*nesting_mode, object), Syntax::Block, Access::Computed),
        };
        Property {
            name: name.to_owned(),
            ty,
            docs: docs(&block.description, block.deprecated, &block.deprecation_message),
            required: *min_items > 0,
            access,
            syntax,
            ..Property::default()
        }
    }

    fn attributes(&mut self, attributes: &'a Attributes, path: &str) -> Result<Vec<Property>> {
        attributes.iter().map(|(name, attribute)| self.attribute(name, attribute, &join(path, name))).collect()
    }

    fn attribute(&mut self, name: &str, attribute: &'a Attribute, path: &str) -> Result<Property> {
        let (ty, syntax) = match (&attribute.nested_type, &attribute.ty) {
            (Some(nested), _) => {
                (nest(nested.nesting_mode, self.object(Source::Nested(&nested.attributes), path)), Syntax::Nested)
            }
            (None, Some(ty)) => (self.value(ty, path)?, Syntax::Attribute),
            (None, None) => {
                return Err(self.error(path, "this attribute has neither `type` nor `nested_type`".to_owned()));
            }
        };
        let access = match attribute {
            Attribute { write_only: true, .. } => Access::WriteOnly,
            Attribute { computed: true, optional: false, required: false, .. } => Access::ReadOnly,
            Attribute { computed: true, .. } => Access::Computed,
            _ => Access::ReadWrite,
        };
        Ok(Property {
            name: name.to_owned(),
            ty,
            docs: docs(&attribute.description, attribute.deprecated, &attribute.deprecation_message),
            required: attribute.required,
            secret: attribute.sensitive,
            access,
            syntax,
            ..Property::default()
        })
    }

    /// The schema does not say which members of an `object` type are required, or which may be null.
    fn members(&mut self, members: &'a serde_json::Map<String, Value>, path: &str) -> Result<Vec<Property>> {
        let mut members: Vec<_> = members.iter().collect();
        members.sort_by_key(|(name, _)| *name);
        let member = |(name, ty): (&String, &'a Value)| {
            let ty = self.value(ty, &join(path, name))?;
            Ok(Property {
                name: name.clone(),
                ty,
                access: Access::Computed,
                syntax: Syntax::Member,
                ..Property::default()
            })
        };
        members.into_iter().map(member).collect()
    }

    pub fn value(&mut self, ty: &'a TypeSpec, path: &str) -> Result<Type> {
        let (kind, inner) = match ty {
            Value::Array(parts) => (parts.first().and_then(Value::as_str), parts.get(1)),
            _ => (ty.as_str(), None),
        };
        Ok(match (kind.unwrap_or_default(), inner) {
            ("string", None) => Type::String,
            ("number", None) => Type::Number,
            ("bool", None) => Type::Bool,
            ("dynamic", None) => Type::Any,
            ("list", Some(item)) => nest(Nesting::List, self.value(item, path)?),
            ("set", Some(item)) => nest(Nesting::Set, self.value(item, path)?),
            ("map", Some(item)) => nest(Nesting::Map, self.value(item, path)?),
            ("object", Some(Value::Object(members))) => self.object(Source::Members(members), path),
            ("tuple", Some(Value::Array(items))) if (1..=LONGEST_TUPLE).contains(&items.len()) => {
                let item = |(index, item): (usize, _)| self.value(item, &join(path, &index.to_string()));
                Type::Tuple(items.iter().enumerate().map(item).collect::<Result<_>>()?)
            }
            ("tuple", Some(Value::Array(_))) => nest(Nesting::List, Type::Any),
            _ => return Err(self.error(path, format!("{ty} is not a type"))),
        })
    }

    fn object(&mut self, source: Source<'a>, path: &str) -> Type {
        let path = self.paths.entry(source).or_insert_with(|| {
            // Two paths read the same if a member of an `object` type has a dot in its name.
            let mut path = path.to_owned();
            while !self.taken.insert(path.clone()) {
                path.push('_');
            }
            self.pending.push_back((path.clone(), source));
            path
        });
        Type::Named(Ref { package: None, token: join(self.owner, path) })
    }

    fn error(&self, path: &str, message: String) -> Error {
        Error::new(message).at(join(self.owner, path))
    }
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

fn nest(nesting: Nesting, item: Type) -> Type {
    match nesting {
        Nesting::Single | Nesting::Group => item,
        Nesting::List => Type::List(Box::new(item)),
        Nesting::Set => Type::Set(Box::new(item)),
        Nesting::Map => Type::Map(Box::new(item)),
    }
}

/// OpenTofu prints that something is deprecated, but not why.
pub(super) fn docs(description: &str, deprecated: bool, message: &str) -> Docs {
    let deprecation = match message {
        "" => deprecated.then(|| "The provider has deprecated this.".to_owned()),
        message => Some(message.to_owned()),
    };
    Docs { description: description.to_owned(), deprecation }
}
