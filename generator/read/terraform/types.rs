//! The properties and nested types of one resource or function.
//!
//! Each block has a type of its own, named by its path, so no other block can change its name. Only a huge resource
//! shares types, among its deep blocks.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::spec::{Attribute, Attributes, Block, NestedBlock, Nesting, TypeSpec};
use crate::model::{Access, Docs, ItemName, LONGEST_TUPLE, NamedType, Property, Ref, Shape, Syntax, Type};
use crate::{Error, Result};

/// The three ways in which a schema describes an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Body<'a> {
    Block(&'a Block),
    Nested(&'a Attributes),
    Members(&'a serde_json::Map<String, Value>),
}

/// A resource with more blocks than this repeats whole trees of them: AWS's firewall rules nest within themselves, and
/// its dashboards have 8,600 blocks in 400 forms. No resource of Azure or Google has 250.
const HUGE: usize = 500;

/// In a huge resource, blocks down to this depth still have a type each.
const UNSHARED_DEPTH: usize = 4;

pub(super) struct Types<'a> {
    owner: &'a str,
    module: Vec<String>,
    /// In a huge resource, the path of the first object with each body. Equal ones that are deep take its type.
    shared: Option<HashMap<Body<'a>, String>>,
    taken: HashSet<String>,
    /// Breadth first, so that an object is first met by its shortest path.
    pending: VecDeque<(String, Body<'a>)>,
}

impl<'a> Types<'a> {
    pub fn new(owner: &'a str, name: &ItemName) -> Self {
        Self { owner, module: name.module.clone(), shared: None, taken: HashSet::new(), pending: VecDeque::new() }
    }

    pub fn sharing_if_huge(self, resource: &Block) -> Self {
        Self { shared: (count_objects(resource) > HUGE).then(HashMap::new), ..self }
    }

    /// Every type that the properties so far reach, by token.
    pub fn finish(mut self) -> Result<Vec<(String, NamedType)>> {
        let mut types = Vec::new();
        while let Some((path, body)) = self.pending.pop_front() {
            let (properties, description) = match body {
                Body::Block(block) => (self.block(block, &path)?, block.description.0.as_str()),
                Body::Nested(attributes) => (self.attributes(attributes, &path)?, ""),
                Body::Members(members) => (self.members(members, &path)?, ""),
            };
            let name = ItemName { module: self.module.clone(), name: path.replace('.', "_") };
            let docs = docs(description, false, "");
            let owner = Some(self.owner.to_owned());
            types.push((join(self.owner, &path), NamedType { name, owner, docs, shape: Shape::Object(properties) }));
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
        let object = self.object(Body::Block(block), path);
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
            docs: docs(&block.description.0, block.deprecated, &block.deprecation_message.0),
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
                (nest(nested.nesting_mode, self.object(Body::Nested(&nested.attributes), path)), Syntax::Nested)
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
            docs: docs(&attribute.description.0, attribute.deprecated, &attribute.deprecation_message.0),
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
            ("object", Some(Value::Object(members))) => self.object(Body::Members(members), path),
            ("tuple", Some(Value::Array(items))) if (1..=LONGEST_TUPLE).contains(&items.len()) => {
                let item = |(index, item): (usize, _)| self.value(item, &join(path, &index.to_string()));
                Type::Tuple(items.iter().enumerate().map(item).collect::<Result<_>>()?)
            }
            ("tuple", Some(Value::Array(_))) => nest(Nesting::List, Type::Any),
            _ => return Err(self.error(path, format!("{ty} is not a type"))),
        })
    }

    fn object(&mut self, body: Body<'a>, path: &str) -> Type {
        let is_deep = path.matches('.').count() >= UNSHARED_DEPTH;
        let equal = self.shared.as_ref().filter(|_| is_deep).and_then(|shared| shared.get(&body).cloned());
        let path = equal.unwrap_or_else(|| {
            // Two paths read the same if a member of an `object` type has a dot in its name.
            let mut path = path.to_owned();
            while !self.taken.insert(path.clone()) {
                path.push('_');
            }
            self.pending.push_back((path.clone(), body));
            if let Some(shared) = &mut self.shared {
                shared.entry(body).or_insert_with(|| path.clone());
            }
            path
        });
        Type::Named(Ref { package: None, token: join(self.owner, &path) })
    }

    fn error(&self, path: &str, message: String) -> Error {
        Error::new(message).at(join(self.owner, path))
    }
}

/// How many objects are within `block` at any depth, in whichever of the three ways the schema describes them.
fn count_objects(block: &Block) -> usize {
    fn in_attributes(attributes: &Attributes) -> usize {
        let nested = attributes.values().filter_map(|attribute| attribute.nested_type.as_ref());
        let types = attributes.values().filter_map(|attribute| attribute.ty.as_ref());
        nested.map(|nested| 1 + in_attributes(&nested.attributes)).chain(types.map(in_type)).sum()
    }
    fn in_type(ty: &TypeSpec) -> usize {
        match ty {
            Value::Array(parts) => parts.iter().map(in_type).sum(),
            Value::Object(members) => 1 + members.values().map(in_type).sum::<usize>(),
            _ => 0,
        }
    }
    let blocks: usize = block.block_types.values().map(|nested| 1 + count_objects(&nested.block)).sum();
    blocks + in_attributes(&block.attributes)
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
