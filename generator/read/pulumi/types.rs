//! Lowers types and properties, and checks every local reference.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::reference::{self, Reference, Target};
use super::spec::{DiscriminatorSpec, Entries, Kind, TypeSpec, entries};
use super::{docs, provider_token};
use crate::model::{Discriminator, Literal, NamedType, PackageRef, Property, Ref, Shape, Type, Union};
use crate::read::nearest;
use crate::{Error, Result};

const UNTYPED: &str = "expected `$ref`, `oneOf`, or a `type` of boolean, integer, number, string, array or object";

/// Each hint searches a whole list, so later warnings go without.
const MOST_HINTS: usize = 100;

/// A path of keys from the top of the schema. It is only spelled out for a message.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    parent: Option<&'a Place<'a>>,
    key: &'a str,
}

impl<'a> Place<'a> {
    pub const ROOT: Place<'static> = Place { parent: None, key: "#" };

    pub fn join(&'a self, key: &'a str) -> Self {
        Self { parent: Some(self), key }
    }

    pub fn error(&self, message: impl fmt::Display) -> Error {
        Error::new(message).at(self)
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parent {
            Some(parent) => write!(f, "{parent}/{}", self.key.escape_debug()),
            None => f.write_str(self.key),
        }
    }
}

/// What an entry of `types` turns out to be.
#[derive(Clone)]
pub enum Declared {
    Object,
    /// An enum of values of that type.
    Enum(Type),
    /// Another name for that primitive.
    Alias(Type),
}

/// What references can lead to, and the warnings about those that lead nowhere.
pub struct Scope {
    pub package: String,
    pub version: Option<semver::Version>,
    pub types: HashMap<String, Declared>,
    pub resources: HashSet<String>,
    pub external: BTreeMap<Ref, String>,
    /// The unions that have a discriminator, and its place. They are checked once every type is read.
    pub discriminators: Vec<(Union, String)>,
    pub warnings: Vec<Error>,
}

/// The model's type for a primitive kind.
pub fn primitive(kind: Option<Kind>) -> Option<Type> {
    match kind? {
        Kind::Boolean => Some(Type::Bool),
        Kind::Integer => Some(Type::Integer),
        Kind::Number => Some(Type::Number),
        Kind::String => Some(Type::String),
        Kind::Array | Kind::Object | Kind::Other => None,
    }
}

/// `value` as a literal of the primitive type `ty`, or of its own kind if `ty` is `Any`.
pub fn literal(value: &Value, ty: &Type) -> Option<Literal> {
    let whole = || value.as_i64().or(value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 9e15).map(|n| n as i64));
    match ty {
        Type::Bool => value.as_bool().map(Literal::Bool),
        Type::Integer => whole().map(Literal::Integer),
        Type::Number => value.as_f64().map(Literal::Number),
        Type::String => value.as_str().map(|text| Literal::String(text.to_owned())),
        Type::Any => [Type::Bool, Type::Integer, Type::Number, Type::String].iter().find_map(|ty| literal(value, ty)),
        _ => None,
    }
}

impl Scope {
    /// The properties of the object at `place`, which holds `specs` and `required` under those two keys.
    pub fn properties(
        &mut self,
        specs: Entries<TypeSpec>,
        required: Option<Vec<String>>,
        place: Place<'_>,
        [specs_key, required_key]: [&str; 2],
    ) -> Result<Vec<Property>> {
        let mut properties = Vec::with_capacity(specs.as_ref().map_or(0, |specs| specs.len()));
        for (name, spec) in entries(specs) {
            let property = self.property(spec, place.join(specs_key).join(&name))?;
            properties.push(Property { name, ..property });
        }
        for (index, name) in required.iter().flatten().enumerate() {
            match properties.binary_search_by(|property| property.name.cmp(name)) {
                Ok(found) => properties[found].required = true,
                Err(_) => {
                    let message = format!("{name:?} is not in `{specs_key}`{}", self.hint(name, &properties));
                    self.warnings.push(place.join(required_key).join(&index.to_string()).error(message));
                }
            }
        }
        Ok(properties)
    }

    /// Names the property that was probably meant.
    fn hint(&self, name: &str, properties: &[Property]) -> String {
        let names = properties.iter().map(|property| property.name.as_str());
        let nearest = (self.warnings.len() < MOST_HINTS).then(|| nearest(name, names)).flatten();
        nearest.map(|nearest| format!("; the nearest is {nearest:?}")).unwrap_or_default()
    }

    /// Warns of each discriminator that is a property of none of its union's objects.
    pub fn check_discriminators(&mut self, types: &BTreeMap<String, NamedType>) {
        for (union, place) in std::mem::take(&mut self.discriminators) {
            let objects = union.members.iter().filter_map(|member| match member {
                Type::Named(Ref { package: None, token }) => match &types[token].shape {
                    Shape::Object(properties) => Some(properties),
                    Shape::Enum(_) => None,
                },
                _ => None,
            });
            let objects: Vec<_> = objects.collect();
            let (Some(Discriminator { property: name, .. }), Some(first)) = (&union.discriminator, objects.first())
            else {
                continue;
            };
            if objects.iter().all(|properties| properties.binary_search_by(|other| other.name.cmp(name)).is_err()) {
                let message = format!("{name:?} is a property of no member of this union{}", self.hint(name, first));
                self.warnings.push(Error::new(message).at(place));
            }
        }
    }

    fn property(&mut self, spec: TypeSpec, place: Place<'_>) -> Result<Property> {
        let ty = self.ty(&spec, place)?;
        let value = |value: &Option<Box<Value>>, key| {
            let Some(value) = value else { return Ok(None) };
            let mismatch = || place.join(key).error(format!("{value} is not a value of this property's type"));
            literal(value, &self.scalar(&ty)).map(Some).ok_or_else(mismatch)
        };
        Ok(Property {
            constant: value(&spec.r#const, "const")?,
            default: value(&spec.default, "default")?,
            environment: spec.default_info.and_then(|info| info.environment).unwrap_or_default(),
            docs: docs(spec.description, spec.deprecation_message),
            secret: spec.secret,
            replace_on_changes: spec.replace_on_changes,
            will_replace: spec.will_replace_on_changes,
            ty,
            ..Property::default()
        })
    }

    /// The type that a default or const of `ty` is read as.
    fn scalar(&self, ty: &Type) -> Type {
        match ty {
            Type::Plain(inner) => self.scalar(inner),
            Type::Named(Ref { package: None, token }) => match self.types.get(token) {
                Some(Declared::Enum(base)) => base.clone(),
                _ => ty.clone(),
            },
            Type::Named(_) | Type::Union(_) => Type::Any,
            _ => ty.clone(),
        }
    }

    pub fn ty(&mut self, spec: &TypeSpec, place: Place<'_>) -> Result<Type> {
        let ty = match (&spec.reference, spec.one_of.as_deref()) {
            (Some(text), _) => self.reference(text, spec, place)?,
            (None, Some(members @ [_, ..])) => self.union(members, spec.discriminator.as_deref(), place)?,
            (None, _) => self.inline(spec, place)?.ok_or_else(|| place.error(UNTYPED))?,
        };
        Ok(if spec.plain && !matches!(ty, Type::Plain(_)) { Type::Plain(Box::new(ty)) } else { ty })
    }

    fn inline(&mut self, spec: &TypeSpec, place: Place<'_>) -> Result<Option<Type>> {
        // Some published schemas leave out the `type` where the other key says it.
        Ok(match (spec.r#type, &spec.items, &spec.additional_properties) {
            (Some(Kind::Array) | None, Some(items), _) => {
                Some(Type::List(Box::new(self.ty(items, place.join("items"))?)))
            }
            (Some(Kind::Array), None, _) => return Err(place.error("an array needs `items`")),
            (Some(Kind::Object) | None, _, Some(values)) => {
                Some(Type::Map(Box::new(self.ty(values, place.join("additionalProperties"))?)))
            }
            (Some(Kind::Object), _, None) => Some(Type::Map(Box::new(Type::String))),
            (kind, ..) => primitive(kind),
        })
    }

    fn union(&mut self, specs: &[TypeSpec], tags: Option<&DiscriminatorSpec>, place: Place<'_>) -> Result<Type> {
        let mut members = Vec::new();
        for (index, spec) in specs.iter().enumerate() {
            // Whether outputs are taken is decided for the union as a whole.
            let found = match self.ty(spec, place.join("oneOf").join(&index.to_string()))?.unplain() {
                Type::Union(nested) => nested.members.clone(),
                member => vec![member.clone()],
            };
            for member in found {
                if !members.contains(&member) {
                    members.push(member);
                }
            }
        }
        if members.len() == 1 {
            return Ok(members.remove(0));
        }
        let place = place.join("discriminator");
        let discriminator = tags.map(|spec| self.discriminator(spec, &members, place));
        let union = Union { members, discriminator };
        if tags.is_some() {
            self.discriminators.push((union.clone(), place.join("propertyName").to_string()));
        }
        Ok(Type::Union(Box::new(union)))
    }

    fn discriminator(&mut self, spec: &DiscriminatorSpec, members: &[Type], place: Place<'_>) -> Discriminator {
        let mut mapping = BTreeMap::new();
        for (tag, text) in spec.mapping.iter().flatten() {
            let token = match reference::parse(text) {
                Some(Reference::Item { target: Target::Type(token), .. }) => token.into_owned(),
                _ => text.clone(),
            };
            if !members.iter().any(|member| matches!(member, Type::Named(target) if target.token == token)) {
                self.warnings.push(place.join("mapping").join(tag).error(format!("{text:?} is not in `oneOf`")));
            }
            mapping.insert(tag.clone(), token);
        }
        Discriminator { property: spec.property_name.clone(), mapping }
    }

    fn reference(&mut self, text: &str, spec: &TypeSpec, place: Place<'_>) -> Result<Type> {
        let (package, target) = match reference::parse(text) {
            Some(Reference::Builtin(ty)) => return Ok(ty),
            Some(Reference::Item { package, target }) => (package, target),
            None => return Err(place.error(format!("{text:?} is not a reference to a type or a resource"))),
        };
        // A file without a version cannot tell its own version from another, and means itself.
        let is_own =
            |name: &str, version: &_| name == self.package && self.version.as_ref().is_none_or(|v| v == version);
        let package = package.filter(|(name, version)| !is_own(name, version));
        let package = package.map(|(name, version)| Box::new(PackageRef { name: name.to_owned(), version }));
        let (is_type, token) = match target {
            Target::Type(token) => (true, token.into_owned()),
            Target::Resource(token) => (false, token.into_owned()),
            Target::Provider => (false, provider_token(package.as_ref().map_or(&self.package, |other| &other.name))),
        };
        let target = Ref { package, token };
        if target.package.is_some() {
            self.external.entry(target.clone()).or_insert_with(|| place.to_string());
            return Ok(if is_type { Type::Named(target) } else { Type::Resource(target) });
        }
        match self.types.get(&target.token) {
            Some(Declared::Alias(ty)) if is_type => Ok(ty.clone()),
            Some(_) if is_type => Ok(Type::Named(target)),
            _ if !is_type && self.resources.contains(&target.token) => Ok(Type::Resource(target)),
            _ => self.dangling(text, spec, place),
        }
    }

    /// Published schemas have references that lead nowhere, which their users cannot fix.
    fn dangling(&mut self, text: &str, spec: &TypeSpec, place: Place<'_>) -> Result<Type> {
        let any = || Box::new(Type::Any);
        let stand_in = match (spec.r#type, &spec.items, &spec.additional_properties) {
            (Some(Kind::Array), None, _) => Some(Type::List(any())),
            // Beside a reference, `object` means fields of any type, not the map of strings that it means alone.
            (Some(Kind::Object), _, None) => Some(Type::Map(any())),
            _ => self.inline(spec, place)?,
        };
        let outcome = if stand_in.is_some() { "the `type` beside it" } else { "the dynamic value" };
        self.warnings.push(place.error(format!("{text:?} leads to nothing that is generated; using {outcome}")));
        Ok(stand_in.unwrap_or(Type::Any))
    }
}
